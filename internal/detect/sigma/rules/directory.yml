title: Directory replication requested by a user
id: 943f786c-a5fb-59d0-a026-ffecae2e8fa6
status: experimental
description: 'Only the rights that hand over secrets: many tools need the plain right to read changes.'
author: Exhibit
level: high
tags: [attack.t1003.006]
logsource: {product: windows, service: security}
detection:
  sign:
    EventID: 4662
    Properties|contains: ['1131f6ad-9c07-11d1-f79f-00c04fc2dcd2', '89e95b76-444d-4c62-991a-0facbeda640c']
  usual_name:
    SubjectUserName: ['*$', 'MSOL_*']
  usual_system:
    SubjectUserSid: 'S-1-5-18'
  condition: sign and not 1 of usual*
fields: [SubjectUserName, SubjectDomainName]
falsepositives:
  - Directory synchronisation accounts
---
title: Directory changes requested by a user
id: fceb861a-90aa-44ac-afc4-b4fcbcd6c871
status: experimental
author: Exhibit
level: medium
tags: [attack.t1003.006]
logsource: {product: windows, service: security}
detection:
  sign:
    EventID: 4662
    Properties|contains: '1131f6aa-9c07-11d1-f79f-00c04fc2dcd2'
  usual_name:
    SubjectUserName: ['*$', 'MSOL_*']
  usual_system:
    SubjectUserSid: 'S-1-5-18'
  condition: sign and not 1 of usual*
fields: [SubjectUserName, SubjectDomainName]
falsepositives:
  - Products that keep a copy of the directory
---
title: Replication partners changed by a user
id: b5121021-29ed-49cb-82e6-7dd12bf88fa8
status: experimental
description: The rights to add a replica, and to manage the topology.
author: Exhibit
level: medium
tags: [attack.t1207]
logsource: {product: windows, service: security}
detection:
  sign:
    EventID: 4662
    Properties|contains: ['9923a32a-3607-11d2-b9be-0000f87a36b2', '1131f6ac-9c07-11d1-f79f-00c04fc2dcd2']
  usual:
    SubjectUserName|endswith: '$'
  condition: sign and not usual
fields: [SubjectUserName]
falsepositives:
  - Promoting or demoting a controller
---
title: Computer given the replication service name
id: d3e5d2f3-9641-5770-9d2d-730e9824fc7c
status: experimental
author: Exhibit
level: medium
tags: [attack.t1207, attack.t1098]
logsource: {product: windows, service: security}
detection:
  sign_account:
    EventID: 4742
    ServicePrincipalNames|contains: ['GC/', 'E3514235-4B06-11D1-AB04-00C04FC2DCD2']
  sign_attribute:
    EventID: 5136
    AttributeLDAPDisplayName: 'servicePrincipalName'
    AttributeValue|startswith: ['GC/', 'E3514235-4B06-11D1-AB04-00C04FC2DCD2']
  usual_machine:
    SubjectUserName|endswith: '$'
  usual_controller:
    ServicePrincipalNames|contains: 'ldap/'
  condition: 1 of sign* and not 1 of usual*
fields: [TargetUserName, ObjectDN, SubjectUserName]
falsepositives:
  - Promoting or renaming a domain controller
---
title: Domain controller registered or removed by a user
id: 865c7958-d1ab-46d9-b0d1-3fb6a70754b0
status: experimental
author: Exhibit
level: medium
tags: [attack.t1207]
logsource: {product: windows, service: security}
detection:
  sign:
    EventID: [5137, 5141]
    ObjectClass: ['nTDSDSA', 'server']
  usual:
    SubjectUserName|endswith: '$'
  condition: sign and not usual
fields: [ObjectDN, SubjectUserName]
falsepositives:
  - Promoting or demoting a controller
---
title: Permissions on a directory object changed
id: 6a71012a-eb3e-5ebf-854c-1eaf8667bb13
status: experimental
author: Exhibit
level: medium
tags: [attack.t1222.001, attack.t1098]
logsource: {product: windows, service: security}
detection:
  sign_value:
    EventID: 5136
    AttributeLDAPDisplayName: 'nTSecurityDescriptor'
  sign_access:
    EventID: 4662
    ObjectServer: 'DS'
    AccessMask: ['0x40000', '0x80000', '0xc0000']
  usual_system:
    SubjectUserSid: ['S-1-5-18', 'S-1-5-7']
  usual_old:
    OperationType: '%%14675'
  usual_domain:
    ObjectClass: 'domainDNS'
  usual_template:
    ObjectDN|startswith: 'CN=AdminSDHolder,'
  condition: 1 of sign* and not 1 of usual*
fields: [ObjectDN, ObjectName, SubjectUserName]
falsepositives:
  - Delegating administration
---
title: Permissions on the whole domain changed
id: 1b847f5b-9b4d-4c25-82a9-03c2f5ee779e
status: experimental
author: Exhibit
level: medium
tags: [attack.t1222.001, attack.t1098, attack.t1484]
logsource: {product: windows, service: security}
detection:
  sign:
    EventID: 5136
    AttributeLDAPDisplayName: 'nTSecurityDescriptor'
    ObjectClass: 'domainDNS'
  usual_system:
    SubjectUserSid: ['S-1-5-18', 'S-1-5-7']
  usual_old:
    OperationType: '%%14675'
  condition: sign and not 1 of usual*
fields: [ObjectDN, SubjectUserName]
falsepositives:
  - Installing Exchange or directory synchronisation
---
title: Template for administrators' permissions changed
id: 169b3122-1379-4dd8-84ec-4cfc85a8a4b7
status: experimental
description: AdminSDHolder's permissions are copied to every protected account each hour.
author: Exhibit
level: medium
tags: [attack.t1098, attack.t1222.001]
logsource: {product: windows, service: security}
detection:
  sign:
    EventID: 5136
    ObjectDN|startswith: 'CN=AdminSDHolder,'
  usual_system:
    SubjectUserSid: ['S-1-5-18', 'S-1-5-7']
  usual_old:
    OperationType: '%%14675'
  condition: sign and not 1 of usual*
fields: [ObjectDN, AttributeLDAPDisplayName, SubjectUserName]
falsepositives:
  - Installing Exchange, and hardening
---
title: Service name added to a user
id: 6825f184-77bd-41fd-b015-be9802ed253b
status: experimental
author: Exhibit
level: medium
tags: [attack.t1098, attack.t1558.003]
logsource: {product: windows, service: security}
detection:
  sign:
    EventID: 5136
    ObjectClass: 'user'
    AttributeLDAPDisplayName: 'servicePrincipalName'
  usual:
    OperationType: '%%14675'
  condition: sign and not usual
fields: [ObjectDN, AttributeValue, SubjectUserName]
falsepositives:
  - Setting up a service
---
title: Key or certificate for logging on added to an account
id: 31ef1f9f-323f-4a63-8701-917d3fe7e7ed
status: experimental
author: Exhibit
level: medium
tags: [attack.t1098, attack.t1556]
logsource: {product: windows, service: security}
detection:
  sign:
    EventID: 5136
    AttributeLDAPDisplayName: ['msDS-KeyCredentialLink', 'altSecurityIdentities']
  usual_old:
    OperationType: '%%14675'
  usual_sync:
    SubjectUserName|startswith: 'MSOL_'
  condition: sign and not 1 of usual*
fields: [ObjectDN, SubjectUserName]
falsepositives:
  - Windows Hello, and mapping smart cards
---
title: Sensitive attribute of an account changed
id: d975b478-fe51-4ac7-b829-2d8942694e89
status: experimental
author: Exhibit
level: medium
tags: [attack.t1098]
logsource: {product: windows, service: security}
detection:
  sign:
    EventID: 5136
    AttributeLDAPDisplayName: ['sIDHistory', 'scriptPath', 'msTSInitialProgram', 'primaryGroupID', 'adminCount', 'msDS-GroupMSAMembership',
      'msDS-ManagedAccountPrecededByLink', 'msDS-RevealOnDemandGroup', 'msDS-NeverRevealGroup', 'msDS-AdditionalSamAccountName',
      'userPassword', 'unixUserPassword']
  usual_system:
    SubjectUserSid: ['S-1-5-18', 'S-1-5-7']
  usual_old:
    OperationType: '%%14675'
  condition: sign and not 1 of usual*
fields: [ObjectDN, AttributeValue, SubjectUserName]
falsepositives:
  - Administration of accounts
---
title: Account's flags or a group's members changed in the directory
id: a2911a78-5106-4319-a8c7-a18e8bcab426
status: experimental
author: Exhibit
level: low
tags: [attack.t1098]
logsource: {product: windows, service: security}
detection:
  sign:
    EventID: 5136
    AttributeLDAPDisplayName: ['userAccountControl', 'member', 'sAMAccountName', 'msDS-SupportedEncryptionTypes', 'servicePrincipalName']
    OperationType: '%%14674'
  usual_machine:
    SubjectUserName|endswith: '$'
  usual_spn:
    ObjectClass: 'user'
    AttributeLDAPDisplayName: 'servicePrincipalName'
  condition: sign and not 1 of usual*
fields: [ObjectDN, AttributeValue, SubjectUserName]
falsepositives:
  - Ordinary administration
---
title: Forest-wide security setting changed
id: b9bee2b5-36d1-481a-8303-b99204661cd7
status: experimental
author: Exhibit
level: medium
tags: [attack.t1484, attack.t1222.001, attack.t1098]
logsource: {product: windows, service: security}
detection:
  sign_attribute:
    EventID: 5136
    AttributeLDAPDisplayName: ['dSHeuristics', 'defaultSecurityDescriptor', 'searchFlags', 'ms-DS-MachineAccountQuota']
  sign_right:
    EventID: [5136, 5137, 5141]
    ObjectClass: 'controlAccessRight'
  usual:
    SubjectUserSid: ['S-1-5-18', 'S-1-5-7']
  condition: 1 of sign* and not usual
fields: [ObjectDN, AttributeValue, SubjectUserName]
falsepositives:
  - Extending the schema, and hardening
---
title: Group policy changed
id: 6d6e8956-29b3-5810-85ac-da12bfeb8f92
status: experimental
author: Exhibit
level: low
tags: [attack.t1484.001]
logsource: {product: windows, service: security}
detection:
  sign_object:
    EventID: [5136, 5137, 5141]
    ObjectClass: 'groupPolicyContainer'
  sign_link:
    EventID: 5136
    AttributeLDAPDisplayName: 'gPLink'
  usual_kinds:
    AttributeLDAPDisplayName: ['gPCMachineExtensionNames', 'gPCUserExtensionNames', 'gPCFileSysPath']
  usual_default:
    ObjectDN|startswith: ['CN={31B2F340-016D-11D2-945F-00C04FB984F9}', 'CN={6AC1786C-016F-11D2-945F-00C04FB984F9}']
  usual_wide:
    ObjectClass: ['domainDNS', 'site']
    SubjectUserSid|startswith: 'S-1-5-21-'
  condition: 1 of sign* and not 1 of usual*
fields: [ObjectDN, AttributeLDAPDisplayName, SubjectUserName]
falsepositives:
  - Ordinary administration
---
title: Group policy given new kinds of settings or another folder
id: f6c8f365-e94c-4299-9297-bb17c3ed4d6d
status: experimental
author: Exhibit
level: medium
tags: [attack.t1484.001]
logsource: {product: windows, service: security}
detection:
  sign:
    EventID: 5136
    AttributeLDAPDisplayName: ['gPCMachineExtensionNames', 'gPCUserExtensionNames', 'gPCFileSysPath']
  usual_system:
    SubjectUserSid: ['S-1-5-18', 'S-1-5-7']
  usual_old:
    OperationType: '%%14675'
  condition: sign and not 1 of usual*
fields: [ObjectDN, AttributeValue, SubjectUserName]
falsepositives:
  - Writing a new policy
---
title: Task, script or rights written into a group policy
id: 274567ce-8f72-4c2f-bd52-17b31b3416a3
status: experimental
author: Exhibit
level: medium
tags: [attack.t1484.001]
logsource: {product: windows, service: security}
detection:
  sign:
    EventID: 5145
    ShareName|endswith: ['\SYSVOL', '\NETLOGON']
    RelativeTargetName|endswith: ['ScheduledTasks.xml', 'Groups.xml', 'Services.xml', 'Files.xml', 'scripts.ini', 'GptTmpl.inf', '.bat',
      '.cmd', '.ps1', '.vbs', '.exe', '.dll']
    AccessList|contains: '%%4417'
  condition: sign
fields: [RelativeTargetName, SubjectUserName, IpAddress]
falsepositives:
  - Editing a policy
---
title: Domain trust created
id: f7657a92-bf7b-503a-bff6-c1ce2bad4e8a
status: experimental
author: Exhibit
level: medium
tags: [attack.t1484.002]
logsource: {product: windows, service: security}
detection:
  sign:
    EventID: [4706, 4865]
  condition: sign
fields: [DomainName, SubjectUserName]
falsepositives:
  - Planned trusts
---
title: Domain trust changed or removed
id: 4de65a78-4265-4c1b-b1bc-18a3770539c4
status: experimental
description: Windows changes a trust's password by itself, under the anonymous SID.
author: Exhibit
level: medium
tags: [attack.t1484.002]
logsource: {product: windows, service: security}
detection:
  sign:
    EventID: [4707, 4716, 4866, 4867]
  usual:
    SubjectUserSid: ['S-1-5-18', 'S-1-5-7']
  condition: sign and not usual
fields: [DomainName, DomainSid, SubjectUserName, SidFilteringEnabled]
falsepositives:
  - Planned changes to trusts
---
title: Domain backup key read
id: cf84f575-9fe5-5f5e-9713-56ceee5830b5
status: experimental
author: Exhibit
level: high
tags: [attack.t1003.004, attack.t1555]
logsource: {product: windows, service: security}
detection:
  sign:
    EventID: 4662
    ObjectType: 'SecretObject'
    ObjectName|contains: 'BCKUPKEY'
  usual:
    SubjectUserSid: ['S-1-5-18', 'S-1-5-19', 'S-1-5-20']
  condition: sign and not usual
fields: [ObjectName, SubjectUserName]
falsepositives:
  - Backups of a domain controller
---
title: LSA secret read by a user
id: 0725dfcc-9c33-4d5e-9176-8ec1fe1abe82
status: experimental
author: Exhibit
level: medium
tags: [attack.t1003.004]
logsource: {product: windows, service: security}
detection:
  sign:
    EventID: 4662
    ObjectType: 'SecretObject'
    AccessMask: '0x2'
  usual_system:
    SubjectUserSid: ['S-1-5-18', 'S-1-5-19', 'S-1-5-20']
  usual_backup:
    ObjectName|contains: 'BCKUPKEY'
  condition: sign and not 1 of usual*
fields: [ObjectName, SubjectUserName]
falsepositives:
  - Installers that store a service's password
---
title: Secret kept in the directory read by a user
id: e4ed1b57-16a1-4a51-8b20-55b12d63933c
status: experimental
description: A managed account's password, a key distribution root key, a BitLocker recovery password or roaming credentials.
author: Exhibit
level: medium
tags: [attack.t1555, attack.t1552]
logsource: {product: windows, service: security}
detection:
  sign:
    EventID: 4662
    AccessMask: ['0x10', '0x100']
    Properties|contains: ['e362ed86-b728-0842-b27d-2dea7a9df218', '26627c27-08a2-0a40-a1b1-8dce85b42993',
      '43061ac1-c8ad-4ccc-b785-2bfac20fc60a', 'b3f93023-9239-4f7c-b99c-6745d87adbc2']
  usual_machine:
    SubjectUserName|endswith: '$'
  usual_refused:
    Keywords: '0x8010000000000000'
  condition: sign and not 1 of usual*
fields: [ObjectName, SubjectUserName]
falsepositives:
  - The help desk, when it looks up a recovery key
---
title: Name for proxy discovery, or a wildcard, added to DNS
id: 9c48d2e8-c575-4875-8537-13b3e33a4738
status: experimental
author: Exhibit
level: medium
tags: [attack.t1557]
logsource: {product: windows}
detection:
  sign_directory:
    EventID: 5137
    ObjectClass: 'dnsNode'
    ObjectDN|startswith: ['DC=\*,', 'DC=wpad,', 'DC=isatap,']
  sign_server:
    EventID: [515, 519]
    Channel|contains: 'DNS'
    NAME|startswith: ['\*', 'wpad', 'isatap']
  condition: 1 of sign*
fields: [ObjectDN, NAME, Zone, SubjectUserName]
falsepositives:
  - Setting up a proxy, or reserving the name
---
title: DNS name made to redirect Kerberos
id: 7b536e92-1fad-45fb-a13f-a25be2b3122a
status: experimental
description: The name ends in marshalled target information, which makes a client ask for a ticket to another host.
author: Exhibit
level: high
tags: [attack.t1557, attack.t1187]
logsource: {product: windows, service: security}
detection:
  sign:
    EventID: [5136, 5137]
    ObjectClass: 'dnsNode'
    ObjectDN|contains: '1UWhRCAAAAA'
  condition: sign
fields: [ObjectDN, SubjectUserName]
falsepositives:
  - None known
---
title: Directory database mounted or copied
id: c783affa-e6c1-47ed-a058-1c81bad8599f
status: experimental
author: Exhibit
level: medium
tags: [attack.t1003.003]
logsource: {product: windows, service: application}
detection:
  sign:
    EventID: [325, 326, 327, 216]
    Provider_Name: 'ESENT'
    Data|endswith: '.dit'
  own:
    Data: 'lsass'
  elsewhere:
    Data|contains: ['\users\public\', '\perflogs\', '\$recycle.bin\', '\windows\tasks\', '\windows\debug\', '\windows\tracing\',
      '\windows\fonts\', '\windows\help\', '\spool\drivers\color\', '%public%', '\temp\', '\tmp\', '%temp%', '%tmp%', '\downloads\',
      '\desktop\']
  condition: sign and (elsewhere or not own)
fields: [Data]
falsepositives:
  - Making media to promote a controller
---
title: Default policy of the domain or its controllers edited
id: 81acbfa3-0af2-482c-aead-fe49cde9c31c
status: experimental
author: Exhibit
level: medium
tags: [attack.t1484.001]
logsource: {product: windows, service: security}
detection:
  sign:
    EventID: 5136
    ObjectDN|startswith: ['CN={31B2F340-016D-11D2-945F-00C04FB984F9}', 'CN={6AC1786C-016F-11D2-945F-00C04FB984F9}']
    OperationType: '%%14674'
  usual:
    SubjectUserSid: ['S-1-5-18', 'S-1-5-7']
  condition: sign and not usual
fields: [ObjectDN, AttributeLDAPDisplayName, SubjectUserName]
falsepositives:
  - Changing the password or audit policy
