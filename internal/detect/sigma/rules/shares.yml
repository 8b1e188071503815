title: Program written to an administrative share
id: 369a78c6-e90c-584f-8427-7129b5f579b1
status: experimental
author: Exhibit
level: medium
tags: [attack.t1021.002, attack.t1570]
logsource: {product: windows, service: security}
detection:
  sign:
    EventID: 5145
    ShareName|endswith: '$'
    RelativeTargetName|endswith: ['.exe', '.dll', '.sys', '.bat', '.cmd', '.ps1', '.vbs', '.js', '.hta', '.msi', '.scr', '.mof']
    AccessList|contains: '%%4417'
  share:
    ShareName|endswith: ['\admin$', '\\?$']
  condition: sign and share
fields: [RelativeTargetName, SubjectUserName, IpAddress]
falsepositives:
  - Software deployment
---
title: Administrative share opened by a user
id: a0ef363a-7571-45d4-a1cc-98abc65d5882
status: experimental
author: Exhibit
level: low
tags: [attack.t1021.002]
logsource: {product: windows, service: security}
detection:
  sign:
    EventID: 5140
    ShareName|endswith: ['\admin$', '\\?$']
  usual_machine:
    SubjectUserName|endswith: '$'
  usual_refused:
    Keywords: '0x8010000000000000'
  condition: sign and not 1 of usual*
fields: [ShareName, SubjectUserName, IpAddress]
falsepositives:
  - Administration and backups
---
title: Services or tasks controlled from another host
id: 464eac91-c3cb-54a7-820e-8c4c59cf8e1c
status: experimental
author: Exhibit
level: medium
tags: [attack.t1021.002, attack.t1569.002]
logsource: {product: windows, service: security}
detection:
  sign:
    EventID: 5145
    ShareName|endswith: '\ipc$'
    RelativeTargetName: ['svcctl', 'psexesvc*', 'remcom*', 'paexec*', 'csexec*', 'ahexec*', '*-stdin', '*-stdout', '*-stderr']
  condition: sign
fields: [RelativeTargetName, SubjectUserName, IpAddress]
falsepositives:
  - Remote administration and monitoring
---
title: Task scheduler called from another host
id: 1525d899-95f8-471a-8b66-1756cd319c6b
status: experimental
author: Exhibit
level: medium
tags: [attack.t1053.005, attack.t1021.002]
logsource: {product: windows, service: security}
detection:
  sign:
    EventID: 5145
    ShareName|endswith: '\ipc$'
    RelativeTargetName: 'atsvc'
  condition: sign
fields: [RelativeTargetName, SubjectUserName, IpAddress]
falsepositives:
  - Remote administration
---
title: Registry opened from another host
id: 60b8212c-f03b-4a86-a4cc-254fb8d520cd
status: experimental
author: Exhibit
level: low
tags: [attack.t1012, attack.t1112, attack.t1021.002]
logsource: {product: windows, service: security}
detection:
  sign:
    EventID: 5145
    ShareName|endswith: '\ipc$'
    RelativeTargetName: 'winreg'
  usual:
    SubjectUserName|endswith: '$'
  condition: sign and not usual
fields: [RelativeTargetName, SubjectUserName, IpAddress]
falsepositives:
  - Monitoring and inventory
---
title: Output of a remote command fetched through a share
id: 3fd437df-ae07-4f05-b597-f20ac48face3
status: experimental
description: Impacket's remote shells write to a file that is named __output, or by two underscores and the time.
author: Exhibit
level: high
tags: [attack.t1021.002, attack.t1047, attack.t1569.002]
logsource: {product: windows, service: security}
detection:
  sign:
    EventID: 5145
    ShareName|endswith: ['\admin$', '\c$']
    RelativeTargetName|re: '^\\?__(output|\d{4,}[.\d]*)'
  condition: sign
fields: [RelativeTargetName, SubjectUserName, IpAddress]
falsepositives:
  - None known
---
title: Saved registry hive fetched through a share
id: 4330c618-23a8-4ff0-a99e-f5114fd7b16f
status: experimental
description: Remote dumpers have the registry service save a hive under eight random letters, and then read that file.
author: Exhibit
level: medium
tags: [attack.t1003.002, attack.t1003.004, attack.t1021.002]
logsource: {product: windows, service: security}
detection:
  sign:
    EventID: 5145
    ShareName|endswith: '\admin$'
    RelativeTargetName|re|i: '^(system32|temp)\\[a-z]{8}\.tmp$'
  condition: sign
fields: [RelativeTargetName, SubjectUserName, IpAddress]
falsepositives:
  - Deployment tools that use such names
---
title: Store of passwords reached through a share
id: a5c26db6-0898-475e-82da-928e9977b3c2
status: experimental
author: Exhibit
level: medium
tags: [attack.t1003, attack.t1039]
logsource: {product: windows, service: security}
detection:
  sign:
    EventID: 5145
    RelativeTargetName|endswith: ['ntds.dit', '\config\sam', '\config\security', '\config\system', 'lsass*.dmp', 'lsass*.zip', 'sam.save',
      'sam.hiv', 'security.save', '.kirbi']
  condition: sign
fields: [RelativeTargetName, ShareName, SubjectUserName, IpAddress]
falsepositives:
  - Backups over the network
---
title: Saved passwords or keys reached through an administrative share
id: 0d35935f-81b4-488e-9336-a0a5dd5ee51d
status: experimental
author: Exhibit
level: medium
tags: [attack.t1555, attack.t1552.001]
logsource: {product: windows, service: security}
detection:
  sign:
    EventID: 5145
    ShareName|endswith: ['\admin$', '\\?$']
    RelativeTargetName|contains: ['\Microsoft\Credentials', '\Microsoft\Protect', '\Microsoft\Vault', '\Login Data', '\logins.json',
      '\key4.db', '.kdbx', '\.ssh\', '\.aws\', 'unattend.xml']
  condition: sign
fields: [RelativeTargetName, SubjectUserName, IpAddress]
falsepositives:
  - Copying a profile to a new machine
---
title: File placed in a Startup folder from another host
id: 6a481235-d04d-4fee-9570-8156b2d308a7
status: experimental
author: Exhibit
level: medium
tags: [attack.t1547.001, attack.t1021.002]
logsource: {product: windows, service: security}
detection:
  sign:
    EventID: 5145
    ShareName|endswith: '\\?$'
    RelativeTargetName|contains: '\Programs\Startup\'
    AccessList|contains: '%%4417'
  usual:
    RelativeTargetName|endswith: ['desktop.ini', '.lnk']
  condition: sign and not usual
fields: [RelativeTargetName, SubjectUserName, IpAddress]
falsepositives:
  - Deployment by hand
---
title: Pipe opened that can force a host to authenticate
id: 38231b43-c91c-4ab0-9733-dcadf0e82d45
status: experimental
author: Exhibit
level: medium
tags: [attack.t1187]
logsource: {product: windows, service: security}
detection:
  sign_pipe:
    EventID: 5145
    ShareName|endswith: '\ipc$'
    RelativeTargetName: ['efsrpc', 'FssagentRpc', 'netdfs']
  usual:
    SubjectUserName|endswith: '$'
  condition: sign_pipe and not usual
fields: [RelativeTargetName, SubjectUserName, IpAddress]
falsepositives:
  - Remote management of encrypted files, DFS or shadow copies
---
title: Print spooler called from another host
id: 2bb2beaf-6102-4dc7-a8b1-75cd79627161
status: experimental
author: Exhibit
level: low
tags: [attack.t1187, attack.t1210]
logsource: {product: windows, service: security}
detection:
  sign:
    EventID: 5145
    ShareName|endswith: '\ipc$'
    RelativeTargetName: 'spoolss'
  condition: sign
fields: [RelativeTargetName, SubjectUserName, IpAddress]
falsepositives:
  - Printing
---
title: Pipe of an attack tool opened from another host
id: 3394c8b4-6982-4f80-8a47-6c5cedf25251
status: experimental
author: Exhibit
level: high
tags: [attack.t1021.002, attack.t1090.001]
logsource: {product: windows, service: security}
detection:
  sign:
    EventID: 5145
    ShareName|endswith: '\ipc$'
    RelativeTargetName: ['msagent_??', 'msagent_????', 'MSSE-*-server', 'postex_*', 'status_??', 'gruntsvc', 'lsadump*', 'cachedump*',
      'wceservicepipe']
  condition: sign
fields: [RelativeTargetName, SubjectUserName, IpAddress]
falsepositives:
  - None known
---
title: Folder shared on the network
id: 046987c0-ef24-435d-a833-0d45cb99d247
status: experimental
author: Exhibit
level: low
tags: [attack.t1021.002, attack.t1074]
logsource: {product: windows, service: security}
detection:
  sign:
    EventID: 5142
  usual:
    ShareName|endswith: ['\admin$', '\ipc$', '\\?$']
  condition: sign and not usual
fields: [ShareName, ShareLocalPath, SubjectUserName]
falsepositives:
  - Setting up a file server
---
title: Whole drive, system folder or hidden share offered by a user
id: f449d69f-0ef9-4373-be0f-44b51113c1de
status: experimental
author: Exhibit
level: medium
tags: [attack.t1021.002, attack.t1039]
logsource: {product: windows, service: security}
detection:
  sign_hidden:
    EventID: 5142
    ShareName|endswith: '$'
  sign_path:
    EventID: 5142
    ShareLocalPath: ['?:\', '?:\Windows*', '?:\Users\Public*', '?:\PerfLogs*', '*\Temp', '*HarddiskVolumeShadowCopy*']
  usual:
    SubjectUserSid: 'S-1-5-18'
  condition: 1 of sign* and not usual
fields: [ShareName, ShareLocalPath, SubjectUserName]
falsepositives:
  - Careless administration
---
title: Permissions on a share changed
id: 3f1656f5-5ead-40fa-9a6e-f303ee93c109
status: experimental
author: Exhibit
level: medium
tags: [attack.t1222.001]
logsource: {product: windows, service: security}
detection:
  sign:
    EventID: 5143
  usual_same:
    NewSD|fieldref: OldSD
  usual_system:
    SubjectUserSid: 'S-1-5-18'
  condition: sign and not 1 of usual*
fields: [ShareName, SubjectUserName, NewSD]
falsepositives:
  - Administration of a file server
---
title: Administrative share removed
id: da9cbf74-6878-445e-8b99-cabb5b123d59
status: experimental
author: Exhibit
level: medium
tags: [attack.t1070.005]
logsource: {product: windows, service: security}
detection:
  sign:
    EventID: 5144
    ShareName|endswith: ['\admin$', '\\?$']
  usual:
    SubjectUserSid: 'S-1-5-18'
  condition: sign and not usual
fields: [ShareName, SubjectUserName]
falsepositives:
  - Hardening
---
title: Administrative share refused to a user
id: 6e03df79-c337-4701-9c56-e840a0c72f84
status: experimental
description: Tools try these shares to learn where an account is an administrator.
author: Exhibit
level: medium
tags: [attack.t1021.002, attack.t1135]
logsource: {product: windows, service: security}
detection:
  sign:
    EventID: [5140, 5145]
    ShareName|endswith: ['\admin$', '\\?$']
    Keywords: '0x8010000000000000'
  usual:
    SubjectUserName|endswith: '$'
  condition: sign and not usual
fields: [ShareName, SubjectUserName, IpAddress]
falsepositives:
  - People who try a path that they may not open
---
title: Group policy file that can hold a password read by a user
id: 11b6f67f-7ad7-4c06-99ea-89964ea27057
status: experimental
description: Only computers need the machine half of a policy.
author: Exhibit
level: medium
tags: [attack.t1552.006]
logsource: {product: windows, service: security}
detection:
  sign:
    EventID: 5145
    ShareName|endswith: '\SYSVOL'
    RelativeTargetName|contains: '\Machine\Preferences\'
    RelativeTargetName|endswith: ['\Groups.xml', '\Services.xml', '\ScheduledTasks.xml', '\DataSources.xml']
  usual_machine:
    SubjectUserName|endswith: '$'
  usual_written:
    AccessList|contains: '%%4417'
  condition: sign and not 1 of usual*
fields: [SubjectUserName, IpAddress]
falsepositives:
  - An administrator who opens the policy in its editor
---
title: File planted on a share that makes its visitors log on elsewhere
id: aefe88e9-a3b4-4a26-80b1-805a0e6548a0
status: experimental
author: Exhibit
level: medium
tags: [attack.t1080, attack.t1187]
logsource: {product: windows, service: security}
detection:
  sign:
    EventID: 5145
    RelativeTargetName|endswith: ['.scf', '.searchConnector-ms', '.SettingContent-ms']
    AccessList|contains: '%%4417'
  condition: sign
fields: [ShareName, SubjectUserName, IpAddress]
falsepositives:
  - Copies of old profiles
---
title: Server page written through an administrative share
id: 354b057f-0323-4eca-ad60-4079f6e15fd0
status: experimental
author: Exhibit
level: medium
tags: [attack.t1505.003, attack.t1021.002]
logsource: {product: windows, service: security}
detection:
  sign:
    EventID: 5145
    ShareName|endswith: ['\admin$', '\\?$']
    RelativeTargetName|endswith: ['.aspx', '.ashx', '.asmx', '.asp', '.jsp', '.php']
    AccessList|contains: '%%4417'
  condition: sign
fields: [RelativeTargetName, SubjectUserName, IpAddress]
falsepositives:
  - Publishing a site by hand
---
title: Mailbox file reached through an administrative share
id: 5a241ffb-c0f7-49f7-8ada-c2fb0a4e8afa
status: experimental
author: Exhibit
level: medium
tags: [attack.t1114.001, attack.t1039]
logsource: {product: windows, service: security}
detection:
  sign:
    EventID: 5145
    ShareName|endswith: ['\admin$', '\\?$']
    RelativeTargetName|endswith: ['.pst', '.ost']
  usual:
    SubjectUserName|endswith: '$'
  condition: sign and not usual
fields: [SubjectUserName, IpAddress]
falsepositives:
  - Moving a user to a new computer
---
title: File server's own log shows an administrative share refused
id: a5b9354d-e5c4-42cd-80a7-f903193816ed
status: experimental
author: Exhibit
level: medium
tags: [attack.t1021.002, attack.t1135]
logsource: {product: windows, service: smbserver-security}
detection:
  sign:
    EventID: 1006
    ShareName|endswith: ['\admin$', '\\?$']
  usual:
    UserName|endswith: '$'
  condition: sign and not usual
fields: [UserName, ClientName]
falsepositives:
  - Inventory tools without the right to enter
