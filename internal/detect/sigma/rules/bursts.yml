title: One account added to many groups
id: 411cbb5f-5543-46a5-809e-d9dd9f33e7f4
status: experimental
author: Exhibit
level: medium
tags: [attack.t1098.007]
correlation:
  type: value_count
  rules: [member_added]
  group-by: [Computer, MemberSid]
  timespan: 1m
  condition: {field: TargetSid, gte: 8}
falsepositives:
  - Setting up a new colleague
---
title: Many accounts' passwords reset by one user
id: 73ab74e7-2e53-43e4-82df-779d76ee8a43
status: experimental
author: Exhibit
level: medium
tags: [attack.t1531, attack.t1098]
correlation:
  type: value_count
  rules: [password_set]
  group-by: [Computer, SubjectUserSid]
  timespan: 2m
  condition: {field: TargetSid, gte: 10}
falsepositives:
  - Importing accounts, and resets after an incident
---
title: 'Step: a ticket is issued for a service that runs as a user'
id: c453f617-ac04-403f-9c19-4f8843ebb5cf
name: user_service_ticket
status: experimental
author: Exhibit
level: informational
logsource: {product: windows, service: security}
detection:
  sign:
    EventID: 4769
    Status: '0x0'
  usual_service:
    ServiceName: ['*$', 'krbtgt*']
  condition: sign and not usual_service
---
title: Tickets taken for many service accounts
id: f3cc45d2-6e73-4068-94bb-97f43322b7e2
status: experimental
author: Exhibit
level: medium
tags: [attack.t1558.003]
correlation:
  type: value_count
  rules: [user_service_ticket]
  group-by: [TargetUserName, IpAddress]
  timespan: 1m
  condition: {field: ServiceName, gte: 8}
falsepositives:
  - Monitoring, and portals with many services behind them
---
title: 'Step: a user is issued a ticket for a computer'
id: a46db019-6f3d-4b13-974d-9e1c7e379f3c
name: host_ticket
status: experimental
author: Exhibit
level: informational
logsource: {product: windows, service: security}
detection:
  sign:
    EventID: 4769
    ServiceName|endswith: '$'
  usual:
    TargetUserName|contains: '$'
  condition: sign and not usual
---
title: Tickets taken for many computers
id: ec52faf5-a7ed-4c3b-9dd1-b6f0b92476c8
status: experimental
author: Exhibit
level: medium
tags: [attack.t1018, attack.t1087.002, attack.t1021]
correlation:
  type: value_count
  rules: [host_ticket]
  group-by: [TargetUserName, IpAddress]
  timespan: 1m
  condition: {field: ServiceName, gte: 12}
falsepositives:
  - Inventory and management tools
---
title: 'Step: a user reads an account or a directory object'
id: 02d68791-01d5-4b3a-a97e-ac8e9378c88f
name: object_read
status: experimental
author: Exhibit
level: informational
logsource: {product: windows, service: security}
detection:
  sign_sam:
    EventID: 4661
    ObjectType: ['SAM_USER', 'SAM_GROUP', 'SAM_ALIAS']
  sign_directory:
    EventID: 4662
    ObjectServer: 'DS'
    AccessMask: ['0x10', '0x4', '0x20000']
  usual:
    SubjectUserName|endswith: '$'
  condition: 1 of sign* and not usual
---
title: Many accounts or groups read by one user
id: e214888b-a807-44ae-b47f-4b0616de8e6d
status: experimental
author: Exhibit
level: medium
tags: [attack.t1087.002, attack.t1069.002]
correlation:
  type: value_count
  rules: [object_read]
  group-by: [Computer, SubjectUserSid]
  timespan: 1m
  condition: {field: ObjectName, gte: 25}
falsepositives:
  - Administration consoles and directory synchronisation
---
title: 'Step: a user opens a share'
id: 2e665724-919b-44c7-b01a-1273bd35a53e
name: share_opened
status: experimental
author: Exhibit
level: informational
logsource: {product: windows, service: security}
detection:
  sign:
    EventID: [5140, 5145]
  usual:
    SubjectUserName|endswith: '$'
  condition: sign and not usual
---
title: Many shares opened by one user
id: 05e78d10-11f6-4cec-a964-f3ed966f3082
status: experimental
author: Exhibit
level: medium
tags: [attack.t1135, attack.t1039]
correlation:
  type: value_count
  rules: [share_opened]
  group-by: [Computer, SubjectUserSid, IpAddress]
  timespan: 30s
  condition: {field: ShareName, gte: 8}
falsepositives:
  - Logon scripts that map drives, and backups
---
title: 'Step: a user opens a pipe that answers questions about a host'
id: 5a75eb58-af0f-433d-9835-799a5108e90e
name: query_pipe
status: experimental
author: Exhibit
level: informational
logsource: {product: windows, service: security}
detection:
  sign:
    EventID: 5145
    RelativeTargetName: ['samr', 'lsarpc', 'srvsvc', 'wkssvc', 'winreg']
  usual:
    SubjectUserName|endswith: '$'
  condition: sign and not usual
---
title: Host surveyed through several of its pipes
id: 20bf03db-8623-49ae-8ac5-472248d4a095
status: experimental
author: Exhibit
level: medium
tags: [attack.t1087, attack.t1069, attack.t1049]
correlation:
  type: value_count
  rules: [query_pipe]
  group-by: [Computer, SubjectUserSid, IpAddress]
  timespan: 30s
  condition: {field: RelativeTargetName, gte: 4}
falsepositives:
  - Inventory tools and vulnerability scanners
---
title: 'Step: a remote desktop connection is accepted'
id: cab457ad-521c-4d80-9a14-cb94f88b5b77
name: remote_desktop
status: experimental
author: Exhibit
level: informational
logsource: {product: windows}
detection:
  sign:
    EventID: 1149
    Channel|contains: 'RemoteConnectionManager'
  condition: sign
---
title: One account opened desktops on many hosts
id: 620385c2-d128-4c6d-8b0a-a1e459b6d081
status: experimental
author: Exhibit
level: medium
tags: [attack.t1021.001, attack.t1078]
correlation:
  type: value_count
  rules: [remote_desktop]
  group-by: [Param1, Param3]
  timespan: 10m
  condition: {field: Computer, gte: 5}
falsepositives:
  - Administrators with a connection manager
---
title: 'Step: the firewall blocks an incoming packet'
id: 8828b6e3-59fa-4798-bf38-62aa4c6516ab
name: inbound_blocked
status: experimental
author: Exhibit
level: informational
logsource: {product: windows, service: security}
detection:
  sign:
    EventID: [5152, 5157]
    Direction: '%%14592'
    Protocol: 6
  condition: sign
---
title: Many ports tried from one address
id: 3da69be1-01bd-4bf2-98f6-c9e301250c58
status: experimental
author: Exhibit
level: medium
tags: [attack.t1046]
correlation:
  type: value_count
  rules: [inbound_blocked]
  group-by: [Computer, SourceAddress]
  timespan: 1m
  condition: {field: DestPort, gte: 30}
falsepositives:
  - Vulnerability scanners
---
title: 'Step: a service''s start type changes'
id: 4a13832c-2b9e-418c-a95f-abd5d19eb808
name: start_changed
status: experimental
author: Exhibit
level: informational
logsource: {product: windows, service: system}
detection:
  sign:
    EventID: 7040
    Security_UserID|startswith: 'S-1-5-21-'
  condition: sign
---
title: Start of many services changed at once
id: cdaa35c9-3ca5-4089-8068-d5d0f0b10952
status: experimental
author: Exhibit
level: medium
tags: [attack.t1489]
correlation:
  type: value_count
  rules: [start_changed]
  group-by: [Computer, Security_UserID]
  timespan: 1m
  condition: {field: param4, gte: 15}
falsepositives:
  - Hardening and tuning scripts
---
title: 'Step: a user disables or deletes an account'
id: b40d9a99-d209-4b46-9aef-17ab1a61c881
name: account_removed
status: experimental
author: Exhibit
level: informational
logsource: {product: windows, service: security}
detection:
  sign:
    EventID: [4725, 4726]
    SubjectUserSid|startswith: 'S-1-5-21-'
  condition: sign
---
title: Many accounts disabled or deleted by one user
id: 97055c12-5f8c-4005-90e1-94fc1579e562
status: experimental
author: Exhibit
level: medium
tags: [attack.t1531]
correlation:
  type: value_count
  rules: [account_removed]
  group-by: [Computer, SubjectUserSid]
  timespan: 2m
  condition: {field: TargetSid, gte: 10}
falsepositives:
  - Clearing out unused accounts
---
title: Many accounts created by one user
id: 54307168-2ce1-4b32-91a6-478ed375801d
status: experimental
author: Exhibit
level: medium
tags: [attack.t1136]
correlation:
  type: value_count
  rules: [user_made]
  group-by: [Computer, SubjectUserSid]
  timespan: 1m
  condition: {field: TargetSid, gte: 15}
falsepositives:
  - An import of new staff
---
title: 'Step: an account is locked out'
id: 2abc4283-84e8-44f0-a007-59bce61aadea
name: locked_out
status: experimental
author: Exhibit
level: informational
logsource: {product: windows, service: security}
detection:
  sign:
    EventID: 4740
  condition: sign
---
title: Many accounts locked out within minutes
id: f07789aa-d0b2-4d5f-841d-19d8cd61b9f1
status: experimental
author: Exhibit
level: medium
tags: [attack.t1531, attack.t1110]
correlation:
  type: value_count
  rules: [locked_out]
  group-by: [Computer]
  timespan: 5m
  condition: {field: TargetUserName, gte: 5}
falsepositives:
  - A large domain on the morning after passwords expired
---
title: 'Step: a user opens an administrative share'
id: 5a9f16df-fb50-4941-bf6a-d597ecf46d21
name: admin_share_opened
status: experimental
author: Exhibit
level: informational
logsource: {product: windows, service: security}
detection:
  sign:
    EventID: 5140
    ShareName|endswith: ['\admin$', '\\?$']
  usual:
    SubjectUserName|endswith: '$'
  condition: sign and not usual
---
title: Administrative shares of many hosts opened by one user
id: aa231921-cf8b-404c-b117-3a6903025fc9
status: experimental
author: Exhibit
level: medium
tags: [attack.t1021.002, attack.t1135]
correlation:
  type: value_count
  rules: [admin_share_opened]
  group-by: [SubjectUserSid, IpAddress]
  timespan: 5m
  condition: {field: Computer, gte: 5}
falsepositives:
  - Tools that deploy software or take an inventory
---
title: 'Step: a user gives another account''s password to a host'
id: c16e64bd-77ab-4340-8ed2-9539d908b744
name: password_given
status: experimental
author: Exhibit
level: informational
logsource: {product: windows, service: security}
detection:
  sign:
    EventID: 4648
    SubjectUserSid|startswith: 'S-1-5-21-'
  usual:
    TargetServerName: 'localhost'
  condition: sign and not usual
---
title: Another account's password given to many hosts
id: 510aa83c-f547-4b47-8f81-45fc691fc16c
status: experimental
author: Exhibit
level: medium
tags: [attack.t1021, attack.t1078]
correlation:
  type: value_count
  rules: [password_given]
  group-by: [Computer, TargetUserName]
  timespan: 2m
  condition: {field: TargetServerName, gte: 8}
falsepositives:
  - Scripts that administer many hosts
---
title: 'Step: a program connects to a port of administration'
id: bc538094-94bc-45f2-9679-eca24353758f
name: admin_port
status: experimental
author: Exhibit
level: informational
logsource: {product: windows, category: network_connection}
detection:
  sign:
    Initiated: 'true'
    DestinationPort: [22, 135, 139, 445, 1433, 3389, 5900, 5985]
  usual:
    Image|startswith: ['c:\program files', 'c:\windows\system32\svchost.exe', 'c:\windows\system32\lsass.exe']
  condition: sign and not usual
---
title: One program reached the administration ports of many hosts
id: c6c73962-1961-4382-9a9e-654a3d96f8a0
status: experimental
author: Exhibit
level: medium
tags: [attack.t1046, attack.t1018]
correlation:
  type: value_count
  rules: [admin_port]
  group-by: [Computer, Image]
  timespan: 1m
  condition: {field: DestinationIp, gte: 20}
falsepositives:
  - Monitoring and inventory
---
title: 'Step: a user deletes an object of the directory'
id: 1b1f707b-96c6-4304-aa45-d1932cf63b2e
name: object_deleted
status: experimental
author: Exhibit
level: informational
logsource: {product: windows, service: security}
detection:
  sign:
    EventID: 5141
    SubjectUserSid|startswith: 'S-1-5-21-'
  usual:
    ObjectClass: 'dnsNode'
  condition: sign and not usual
---
title: Many objects of the directory deleted by one user
id: 9fc2c66e-4cfd-496d-93fe-71656f615349
status: experimental
author: Exhibit
level: medium
tags: [attack.t1485, attack.t1531]
correlation:
  type: value_count
  rules: [object_deleted]
  group-by: [Computer, SubjectUserSid]
  timespan: 2m
  condition: {field: ObjectDN, gte: 25}
falsepositives:
  - Clearing out a department that has closed
---
title: 'Step: a command stops a service or ends a program'
id: 10590d3a-1f13-4c45-bd1e-ece8e5e151e9
name: stop_command
status: experimental
author: Exhibit
level: informational
logsource: {product: windows, category: process_creation}
detection:
  sign:
    Image|endswith: ['\net.exe', '\sc.exe', '\taskkill.exe']
    CommandLine|contains: [' stop ', ' /im ']
  condition: sign
---
title: Many services or programs stopped by command
id: 69246882-c963-4659-ac23-4d2b2de24e7f
status: experimental
author: Exhibit
level: medium
tags: [attack.t1489]
correlation:
  type: value_count
  rules: [stop_command]
  group-by: [Computer]
  timespan: 1m
  condition: {field: CommandLine, gte: 15}
falsepositives:
  - Scripts that prepare a server for maintenance
