title: Anonymous logon that names a domain
id: 70e7b2a0-80d3-4387-a789-ea5e9c2760ae
status: experimental
description: A null session of Windows' own has the system's authority as its domain. Tools that probe a host fill in the one that they were given.
author: Exhibit
level: medium
tags: [attack.t1087, attack.t1046]
logsource: {product: windows, service: security}
detection:
  sign:
    EventID: 4624
    TargetUserSid: 'S-1-5-7'
    LogonType: 3
    TargetDomainName: '?*'
  usual:
    TargetDomainName: ['NT *', 'NT-*', '* NT', '-']
  condition: sign and not usual
fields: [IpAddress, WorkstationName]
falsepositives:
  - Storage devices and Unix clients
---
title: Computer's account used at a desktop
id: 23300dec-c960-4f2c-88c7-afe4d6f397f8
status: experimental
author: Exhibit
level: medium
tags: [attack.t1078.002]
logsource: {product: windows, service: security}
detection:
  sign:
    EventID: 4624
    LogonType: 10
    TargetUserName|endswith: '$'
  condition: sign
fields: [TargetUserName, IpAddress]
falsepositives:
  - A user who is named like a computer
---
title: Remote Desktop logon made without sending a password
id: 87a914c8-d650-45c4-b013-83ac138fd2a7
status: experimental
description: In restricted mode a stolen hash is enough.
author: Exhibit
level: low
tags: [attack.t1021.001, attack.t1550.002]
logsource: {product: windows, service: security}
detection:
  sign:
    EventID: 4624
    LogonType: 10
    RestrictedAdminMode: '%%1842'
  condition: sign
falsepositives:
  - Administrators who use the restricted mode
---
title: Program in a staging folder logged an account on
id: 6f34ba38-89ef-42ea-8bff-9d9303cd68f1
status: experimental
author: Exhibit
level: medium
tags: [attack.t1134.003, attack.t1078]
logsource: {product: windows, service: security}
detection:
  sign:
    EventID: 4624
    LogonType: [2, 3, 4, 5, 8]
    LogonProcessName|startswith: 'Advapi'
    ProcessName|contains:
      - '\users\public\'
      - '\perflogs\'
      - '\windows\tasks\'
      - '\windows\temp\'
      - '\appdata\local\temp\'
      - '\downloads\'
      - '\desktop\'
  condition: sign
fields: [TargetUserName, SubjectUserName]
falsepositives:
  - Installers that test the password of a service account
---
title: Program in a staging folder used a powerful privilege
id: 1a37ec47-a64d-496e-b897-060aa9cbb9d4
status: experimental
author: Exhibit
level: medium
tags: [attack.t1134, attack.t1068]
logsource: {product: windows, service: security}
detection:
  event:
    ProcessName|contains: ['\users\public\', '\perflogs\', '\windows\tasks\', '\downloads\', '\desktop\']
  sign_used:
    EventID: [4673, 4674]
    PrivilegeList|contains: ['SeLoadDriver', 'SeCreateToken', 'SeAssignPrimaryToken', 'SeTrustedCredManAccess']
  sign_adjusted:
    EventID: 4703
    EnabledPrivilegeList|contains: ['SeLoadDriver', 'SeCreateToken', 'SeAssignPrimaryToken', 'SeTrustedCredManAccess', 'SeTcb']
  condition: event and 1 of sign*
fields: [SubjectUserName]
falsepositives:
  - Portable tools of administrators
---
title: File server refused a logon that was meant for another host
id: 761bbaf0-2d42-40f7-982c-e8ad3885f822
status: experimental
author: Exhibit
level: medium
tags: [attack.t1557.001]
logsource: {product: windows, service: security}
detection:
  sign:
    EventID: 5168
    SpnName|contains: '/'
  condition: sign
fields: [SubjectUserName, ServerNames]
falsepositives:
  - An alias that the server has not been told of
---
title: Host tried to reach a share on the Internet
id: e8073a31-567d-48d2-a130-96c10ab2c7f9
status: experimental
author: Exhibit
level: medium
tags: [attack.t1187, attack.t1021.002]
logsource: {product: windows}
detection:
  sign:
    EventID: [30803, 31001]
    Channel|contains: 'SmbClient'
    ServerName|re: '^\\*\d+\.\d+\.\d+\.\d+(\\|$)'
  usual:
    ServerName|re: '^\\*(10|127|192\.168|169\.254|172\.(1[6-9]|2\d|3[01])|100\.(6[4-9]|[7-9]\d|1[01]\d|12[0-7]))\.'
  condition: sign and not usual
falsepositives:
  - Networks that use public addresses inside
---
title: Remote Desktop client pointed at a local tunnel
id: f2382e0c-0d90-4848-a7f3-9a7df86fef74
status: experimental
author: Exhibit
level: medium
tags: [attack.t1021.001, attack.t1572]
logsource: {product: windows, service: terminalservices-rdpclient}
detection:
  sign:
    EventID: [1024, 1102]
    Value: ['127.*', 'localhost*', '::1']
  condition: sign
falsepositives:
  - Gateways and bastions that forward a local port
---
title: PowerShell session served for another host
id: 1003927f-05ed-4641-a6a4-cf53d6b77e1f
status: experimental
author: Exhibit
level: low
tags: [attack.t1021.006, attack.t1059.001]
logsource: {product: windows, category: ps_classic_start}
detection:
  sign:
    Data|contains: 'HostName=ServerRemoteHost*wsmprovhost'
  condition: sign
falsepositives:
  - Remote administration
---
title: Service or task set up by a call from another host
id: 78518d9a-272e-4d3b-a41b-87fe5520cf8d
status: experimental
description: Newer versions of these events name the calling process, and a remote caller has none.
author: Exhibit
level: medium
tags: [attack.t1021, attack.t1053.005, attack.t1543.003]
logsource: {product: windows, service: security}
detection:
  sign:
    EventID: [4697, 4698]
    ClientProcessId: 0
    SubjectUserSid|startswith: 'S-1-5-21-'
  usual:
    SubjectUserName|endswith: '$'
  condition: sign and not usual
fields: [TaskName, ServiceName, ServiceFileName, SubjectUserName]
falsepositives:
  - Tools that deploy software
---
title: WMI failed to start a program for a caller
id: ecc020e4-0cc6-4b46-a34d-236140156d31
status: experimental
author: Exhibit
level: medium
tags: [attack.t1047]
logsource: {product: windows, service: wmi}
detection:
  sign:
    EventID: 5858
    Operation|contains: 'Win32_Process::Create'
  condition: sign
fields: [ClientMachine, User]
falsepositives:
  - Management scripts
