title: Security log cleared
id: b9b23216-b819-5e11-8d4d-0bd163a00168
status: experimental
author: Exhibit
level: high
tags: [attack.t1685.005]
logsource: {product: windows, service: security}
detection:
  sign:
    EventID: 1102
    Provider_Name: 'Microsoft-Windows-Eventlog'
  usual:
    SubjectUserSid: 'S-1-5-18'
  condition: sign and not usual
fields: [SubjectUserName, SubjectDomainName]
falsepositives:
  - Preparing a machine image by hand
---
title: Security log cleared by the system's account
id: b48577bf-b34d-4bd6-8579-b1d33691ddfd
status: experimental
author: Exhibit
level: medium
tags: [attack.t1685.005]
logsource: {product: windows, service: security}
detection:
  sign:
    EventID: 1102
    Provider_Name: 'Microsoft-Windows-Eventlog'
    SubjectUserSid: 'S-1-5-18'
  condition: sign
fields: [SubjectUserName]
falsepositives:
  - Sysprep and other tools that prepare an image
---
title: Event log cleared
id: 14bce2ef-4c9f-5712-a560-0482f807d998
status: experimental
author: Exhibit
level: medium
tags: [attack.t1685.005]
logsource: {product: windows, service: system}
detection:
  sign:
    EventID: 104
    Provider_Name: 'Microsoft-Windows-Eventlog'
  condition: sign
fields: [Channel, SubjectUserName]
falsepositives:
  - Preparing a machine image
---
title: Audit category turned off
id: 8dd7951c-4c4a-5dfb-914c-3874d6f4f41a
status: experimental
author: Exhibit
level: medium
tags: [attack.t1685.001]
logsource: {product: windows, service: security}
detection:
  sign:
    EventID: 4719
    AuditPolicyChanges|contains: ['%%8448', '%%8450']
  condition: sign
fields: [SubcategoryGuid, SubjectUserName]
falsepositives:
  - Changes to group policy
---
title: Auditing's own settings changed
id: b9cba338-c124-406e-a650-58fc610fb10b
status: experimental
description: The policy for one user, the permissions on the audit policy, or whether the machine stops when it cannot audit.
author: Exhibit
level: medium
tags: [attack.t1685.001]
logsource: {product: windows, service: security}
detection:
  sign_policy:
    EventID: [4715, 4912]
  sign_crash:
    EventID: 4906
    CrashOnAuditFailValue: 0
  condition: 1 of sign*
fields: [SubjectUserName, TargetUserSid, SidList, AuditPolicyChanges]
falsepositives:
  - Hardening
---
title: List of specially watched groups changed
id: e941dd63-3323-4b04-b336-5369065ae3a1
status: experimental
author: Exhibit
level: low
tags: [attack.t1685.001]
logsource: {product: windows, service: security}
detection:
  sign:
    EventID: 4908
  condition: sign
fields: [SidList]
falsepositives:
  - Hardening
---
title: Auditing of an object changed by a user
id: c6cbd6f7-6ca6-4714-80ab-3065d44bce01
status: experimental
author: Exhibit
level: low
tags: [attack.t1685.001, attack.t1222.001]
logsource: {product: windows, service: security}
detection:
  sign:
    EventID: [4817, 4907]
  usual:
    SubjectUserSid: ['S-1-5-18', 'S-1-5-19', 'S-1-5-20']
  condition: sign and not usual
fields: [ObjectName, SubjectUserName, ProcessName, NewSd]
falsepositives:
  - Setting up auditing
---
title: Security log is full
id: c608fbdc-3382-401d-a6bd-812494fb94e2
status: experimental
author: Exhibit
level: low
tags: [attack.t1685.001]
logsource: {product: windows, service: security}
detection:
  sign:
    EventID: 1104
    Provider_Name: 'Microsoft-Windows-Eventlog'
  condition: sign
falsepositives:
  - A log that is too small
---
title: Clock set by a user
id: 25074fab-2548-47f8-8c0c-a74cf166ccf9
status: experimental
author: Exhibit
level: medium
tags: [attack.t1070.006]
logsource: {product: windows, service: security}
detection:
  sign:
    EventID: 4616
    SubjectUserSid|startswith: 'S-1-5-21-'
  usual:
    ProcessName|endswith: ['\System32\SystemSettingsAdminFlows.exe', '\System32\dllhost.exe', '\System32\rundll32.exe', '\System32\oobe\msoobe.exe']
  condition: sign and not usual
fields: [SubjectUserName, PreviousTime, NewTime, ProcessName]
falsepositives:
  - Correcting a wrong clock
---
title: Password or lockout policy changed by a user
id: bd4ee8ab-d701-43ca-a4dd-ce997cdc14e7
status: experimental
author: Exhibit
level: low
tags: [attack.t1484, attack.t1556]
logsource: {product: windows, service: security}
detection:
  sign:
    EventID: [4713, 4739]
    SubjectUserSid|startswith: 'S-1-5-21-'
  graver_lockout:
    LockoutThreshold: '0'
  graver_length:
    MinPasswordLength: ['0', '1', '2', '3', '4', '5']
  graver_reversible:
    PasswordProperties: ['16', '17']
  condition: sign and not 1 of graver*
fields: [DomainPolicyChanged, SubjectUserName, MinPasswordLength, LockoutThreshold]
falsepositives:
  - Changes to local policy
---
title: Windows started with driver checks off
id: 6b876fd3-bdb3-45f8-9d38-cac673bab504
status: experimental
author: Exhibit
level: medium
tags: [attack.t1553.006]
logsource: {product: windows, service: security}
detection:
  event:
    EventID: 4826
  sign_test:
    TestSigning: '%%1842'
  sign_integrity:
    DisableIntegrityChecks: '%%1842'
  sign_debugger:
    KernelDebug: '%%1842'
  condition: event and 1 of sign*
fields: [LoadOptions]
falsepositives:
  - Machines on which drivers are developed
---
title: Unfamiliar package loaded into the logon system
id: 2c1a6aad-cfd5-4ebd-8d84-978509e8f53b
status: experimental
author: Exhibit
level: medium
tags: [attack.t1547.005, attack.t1547.002, attack.t1556.002]
logsource: {product: windows, service: security}
detection:
  sign_security:
    EventID: 4622
    SecurityPackageName: '?*'
  sign_notification:
    EventID: 4614
    NotificationPackageName: '?*'
  sign_authentication:
    EventID: 4610
    AuthenticationPackageName: '?*'
  usual_security:
    SecurityPackageName|contains: ['\system32\lsasrv.dll', '\system32\negoexts.dll', '\system32\kerberos.dll', '\system32\msv1_0.dll',
      '\system32\tspkg.dll', '\system32\pku2u.dll', '\system32\cloudap.dll', '\system32\wdigest.dll', '\system32\schannel.dll',
      '\system32\livessp.dll', '\system32\sfapm.dll', '\system32\pwdssp.dll', '\system32\credssp.dll']
  usual_notification:
    NotificationPackageName: ['scecli', 'rassfm', 'kdcsvc', 'wdigest', 'kdcpw']
  usual_authentication:
    AuthenticationPackageName|contains: '\system32\msv1_0.dll'
  condition: 1 of sign* and not 1 of usual*
fields: [SecurityPackageName, NotificationPackageName, AuthenticationPackageName]
falsepositives:
  - Password filters and sign-in products
---
title: Unfamiliar logon process registered
id: 4f8018ea-e10c-4df4-a927-2327f1f51438
status: experimental
description: Tools that read or inject other users' tickets must first register with the LSA.
author: Exhibit
level: medium
tags: [attack.t1558, attack.t1550.003]
logsource: {product: windows, service: security}
detection:
  sign:
    EventID: 4611
    LogonProcessName: '?*'
  usual:
    LogonProcessName: ['Winlogon', 'Winlogon\\*', 'Secondary Logon Service', 'ConsentUI', 'CredProvConsent', 'CredPro*', 'HTTP.SYS',
      'KSecDD', 'LAN Manager Workstation Service', 'CHAP', 'DCOMSCM', 'RASMAN', 'Schannel', 'scecli', 'UserManager', 'IKE', 'IAS',
      'Kerberos', 'Negotiat*', 'Authz', 'OOBE', 'sshd*', 'LogonUI*', 'Wininit', 'Inetinfo*', 'WLIDSvc', 'CloudAP*']
  condition: sign and not usual
fields: [LogonProcessName, SubjectUserName]
falsepositives:
  - Sign-in and backup products
---
title: Program refused the right to register as a logon process
id: 77dcdb2a-19b2-4080-8bc2-05c7aa1cd3c8
status: experimental
author: Exhibit
level: medium
tags: [attack.t1558, attack.t1134]
logsource: {product: windows, service: security}
detection:
  sign:
    EventID: 4673
    Service|startswith: 'LsaRegisterLogonProcess'
    Keywords: '0x8010000000000000'
  condition: sign
fields: [ProcessName, SubjectUserName]
falsepositives:
  - Old sign-in helpers
---
title: Debug privilege turned on by a program outside Windows
id: 4d1c8e85-3d53-446c-a8bc-227dd41e4ce0
status: experimental
author: Exhibit
level: medium
tags: [attack.t1134]
logsource: {product: windows, service: security}
detection:
  sign_adjusted:
    EventID: 4703
    EnabledPrivilegeList|contains: 'SeDebugPrivilege'
  sign_used:
    EventID: [4673, 4674]
    PrivilegeList|contains: 'SeDebugPrivilege'
  usual_path:
    ProcessName|contains: [':\Windows\System32\', ':\Windows\SysWOW64\', ':\Windows\WinSxS\', ':\Windows\explorer.exe', ':\Program Files',
      ':\ProgramData\Microsoft\']
  usual_system:
    SubjectUserSid: ['S-1-5-18', 'S-1-5-19', 'S-1-5-20']
  condition: 1 of sign* and not 1 of usual*
fields: [ProcessName, SubjectUserName]
falsepositives:
  - Debuggers and system utilities
