title: Administrator accounts looked up through SAM
id: 0d27210a-e082-5758-b06a-9072e954a1a1
status: experimental
author: Exhibit
level: medium
tags: [attack.t1087.002, attack.t1069.002]
logsource: {product: windows, service: security}
detection:
  sign:
    EventID: 4661
    ObjectType: ['SAM_USER', 'SAM_GROUP', 'SAM_ALIAS']
    ObjectName|endswith: ['-500', '-502', '-32-544', '-32-555', '-512', '-516', '-518', '-519', '-520', '-526', '-527', '-32-548', '-32-549',
      '-32-550', '-32-551']
  usual:
    SubjectUserName|endswith: '$'
  condition: sign and not usual
fields: [ObjectName, SubjectUserName]
falsepositives:
  - Inventory tools
---
title: Password policy read through SAM
id: 806785be-b5b8-4c7d-8b6c-3f535c87ddf1
status: experimental
author: Exhibit
level: informational
tags: [attack.t1201]
logsource: {product: windows, service: security}
detection:
  sign:
    EventID: 4661
    ObjectType: 'SAM_DOMAIN'
    AccessList|contains: '%%5392'
  usual:
    SubjectUserName|endswith: '$'
  condition: sign and not usual
fields: [ObjectName, SubjectUserName]
falsepositives:
  - Changing a password, and managing accounts
---
title: Local group's members listed from a shell or another host
id: 5ecff1cf-2b73-474e-8c31-83e99590af60
status: experimental
author: Exhibit
level: medium
tags: [attack.t1069.001, attack.t1087.001]
logsource: {product: windows, service: security}
detection:
  event:
    EventID: [4798, 4799]
  sign_local:
    CallerProcessName|contains: ['\net.exe', '\net1.exe', '\powershell.exe', '\pwsh.exe', '\cscript.exe', '\wscript.exe', '\wsmprovhost.exe',
      '\users\']
  sign_remote:
    CallerProcessId: '0x0'
  usual_machine:
    SubjectUserName|endswith: '$'
  usual_system:
    SubjectUserSid: ['S-1-5-18', 'S-1-5-19', 'S-1-5-20']
  condition: event and 1 of sign* and not 1 of usual*
fields: [TargetUserName, SubjectUserName, CallerProcessName]
falsepositives:
  - Inventory scripts
---
title: Accounts, sessions or shares queried from another host
id: 8e4fa6f9-05b5-4403-8942-240d48556848
status: experimental
author: Exhibit
level: informational
tags: [attack.t1087, attack.t1135, attack.t1049]
logsource: {product: windows, service: security}
detection:
  sign:
    EventID: 5145
    ShareName|endswith: '\ipc$'
    RelativeTargetName: ['samr', 'srvsvc', 'wkssvc']
  usual:
    SubjectUserName|endswith: '$'
  condition: sign and not usual
fields: [RelativeTargetName, SubjectUserName, IpAddress]
falsepositives:
  - Browsing the network
---
title: Directory searched for accounts that are easy to attack
id: 2965a7d4-3edc-4fb5-8296-b94343e4223b
status: experimental
author: Exhibit
level: medium
tags: [attack.t1087.002, attack.t1558]
logsource: {product: windows}
detection:
  sign:
    EventID: 1644
    Channel: 'Directory Service'
    Data|contains: ['userAccountControl&4194304', 'userAccountControl&524288', 'userAccountControl&16777216', 'servicePrincipalName=\*',
      'adminCount=1', 'ms-Mcs-AdmPwd=\*']
  condition: sign
fields: [Data]
falsepositives:
  - Security audits
---
title: Whole DNS zone handed out
id: a233986d-facc-4c61-b432-4f1fbe392b01
status: experimental
author: Exhibit
level: low
tags: [attack.t1590.002, attack.t1018, attack.t1016]
logsource: {product: windows, service: dns-server}
detection:
  sign:
    EventID: 6001
  condition: sign
fields: [param1, param2, param3]
falsepositives:
  - Secondary name servers
---
title: Request for a whole DNS zone refused
id: 79f41c5e-5a86-4742-865e-be9d64327375
status: experimental
author: Exhibit
level: medium
tags: [attack.t1590.002, attack.t1018, attack.t1016]
logsource: {product: windows, service: dns-server}
detection:
  sign:
    EventID: 6004
  condition: sign
fields: [param1, param2]
falsepositives:
  - A secondary server that is not listed
---
title: Domain trusts read by a user
id: 19d50a34-81ad-4dfe-9db8-a0f17e121c97
status: experimental
author: Exhibit
level: low
tags: [attack.t1482]
logsource: {product: windows, service: security}
detection:
  sign:
    EventID: 4662
    ObjectType|contains: ['bf967ab8-0de6-11d0-a285-00aa003049e2', 'trustedDomain']
  usual:
    SubjectUserName|endswith: '$'
  condition: sign and not usual
fields: [ObjectName, SubjectUserName]
falsepositives:
  - Administration tools
---
title: Audited account or group read by a user
id: 61ee9490-40e6-425e-a208-1ff3922b03e3
status: experimental
author: Exhibit
level: informational
tags: [attack.t1087.002, attack.t1069.002]
logsource: {product: windows, service: security}
detection:
  sign:
    EventID: 4662
    AccessMask: '0x10'
    ObjectType|contains: ['bf967aba-0de6-11d0-a285-00aa003049e2', 'bf967a9c-0de6-11d0-a285-00aa003049e2']
  usual:
    SubjectUserName|endswith: '$'
  condition: sign and not usual
fields: [ObjectName, SubjectUserName]
falsepositives:
  - Address books and administration tools
