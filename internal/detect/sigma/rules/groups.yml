title: Member added to a group
id: 87575860-28f1-45ab-87da-f14aa10b9b27
status: experimental
description: The groups and actors that the other rules leave out. Each new account joins the group 513 by itself.
author: Exhibit
level: low
tags: [attack.t1098.007]
logsource: {product: windows, service: security}
detection:
  sign:
    EventID: [4728, 4732, 4756]
  usual_promotion:
    SubjectUserSid: 'S-1-5-7'
  usual_default:
    TargetSid|endswith: ['-513', '-32-545', '-32-568']
  usual_powerful:
    TargetSid|endswith: ['-512', '-516', '-518', '-519', '-520', '-526', '-527', '-32-548', '-32-549', '-32-550', '-32-551']
  usual_named:
    TargetUserName: ['DnsAdmins', 'Organization Management', 'Exchange Trusted Subsystem', 'Exchange Windows Permissions', 'ESX Admins']
  local:
    TargetSid: ['S-1-5-32-544', 'S-1-5-32-555', 'S-1-5-32-562', 'S-1-5-32-578', 'S-1-5-32-580', 'S-1-5-32-573']
  system:
    SubjectUserSid: 'S-1-5-18'
  condition: sign and not 1 of usual* and (system or not local)
fields: [MemberSid, MemberName, TargetUserName, SubjectUserName]
falsepositives:
  - Ordinary administration
---
title: Member added to the local administrators
id: 280232e7-c549-5ee1-90d0-54b41a3db157
status: experimental
author: Exhibit
level: medium
tags: [attack.t1098.007, attack.t1078.003]
logsource: {product: windows, service: security}
detection:
  sign:
    EventID: 4732
    TargetSid: 'S-1-5-32-544'
  usual_setup:
    SubjectUserSid: ['S-1-5-18', 'S-1-5-7']
  usual_join:
    MemberSid|endswith: '-512'
  condition: sign and not 1 of usual*
fields: [MemberSid, MemberName, TargetUserName, SubjectUserName]
falsepositives:
  - Ordinary administration
---
title: Member added to a powerful domain group
id: 7842c029-6dce-5d76-8d0a-844e7c7908a1
status: experimental
description: Promotion fills these groups under the anonymous SID.
author: Exhibit
level: medium
tags: [attack.t1098.007, attack.t1078.002]
logsource: {product: windows, service: security}
detection:
  event:
    EventID: [4728, 4732, 4756]
  sign_sid:
    TargetSid|endswith: ['-512', '-516', '-518', '-519', '-520', '-526', '-527', '-32-548', '-32-549', '-32-550', '-32-551']
  sign_name:
    TargetUserName: ['DnsAdmins', 'Organization Management', 'Exchange Trusted Subsystem', 'Exchange Windows Permissions', 'ESX Admins']
  usual_sid:
    SubjectUserSid: 'S-1-5-7'
  usual_name:
    SubjectUserName: 'ANONYMOUS LOGON'
    SubjectUserSid: null
  condition: event and 1 of sign* and not 1 of usual*
fields: [MemberName, MemberSid, TargetUserName, SubjectUserName]
falsepositives:
  - Approved changes of role
---
title: Member added to a group that gives remote access
id: e5358986-68c3-4bc8-b880-64594f318614
status: experimental
author: Exhibit
level: medium
tags: [attack.t1098.007, attack.t1021]
logsource: {product: windows, service: security}
detection:
  sign:
    EventID: 4732
    TargetSid: ['S-1-5-32-555', 'S-1-5-32-562', 'S-1-5-32-578', 'S-1-5-32-580', 'S-1-5-32-573']
  usual:
    SubjectUserSid: ['S-1-5-18', 'S-1-5-7']
  condition: sign and not usual
fields: [MemberSid, MemberName, TargetUserName, SubjectUserName]
falsepositives:
  - Giving staff remote access
---
title: Guests or everyone made administrators
id: 33b48c9d-40dd-4402-bf4a-0b9eb3220fc6
status: experimental
author: Exhibit
level: high
tags: [attack.t1098.007, attack.t1078.001]
logsource: {product: windows, service: security}
detection:
  sign:
    EventID: [4728, 4732, 4756]
    TargetSid|endswith: ['-32-544', '-512', '-516', '-518', '-519', '-520', '-526', '-527', '-32-548', '-32-549', '-32-550', '-32-551']
    MemberSid: ['S-1-5-21-*-501', 'S-1-5-21-*-514', 'S-1-1-0', 'S-1-5-7']
  condition: sign
fields: [MemberSid, TargetUserName, SubjectUserName]
falsepositives:
  - None known
---
title: Account added itself to a group
id: f878ed43-c7d7-4b29-97ff-f8af99eeec3a
status: experimental
author: Exhibit
level: medium
tags: [attack.t1098.007]
logsource: {product: windows, service: security}
detection:
  sign:
    EventID: [4728, 4732, 4756]
    MemberSid|fieldref: SubjectUserSid
  usual:
    SubjectUserSid: ['S-1-5-18', 'S-1-5-7']
  condition: sign and not usual
fields: [MemberSid, MemberName, TargetUserName, SubjectUserName]
falsepositives:
  - Administrators, and installers that make a group for their users
---
title: Group's members changed by another computer's account
id: ddc89f8e-fca1-422e-b96d-da01fa9f48f5
status: experimental
author: Exhibit
level: medium
tags: [attack.t1098.007]
logsource: {product: windows, service: security}
detection:
  sign:
    EventID: [4728, 4732, 4756]
    SubjectUserSid|startswith: 'S-1-5-21-'
    SubjectUserName|endswith: '$'
  condition: sign
fields: [MemberSid, MemberName, TargetUserName, SubjectUserName]
falsepositives:
  - Exchange servers
---
title: Administrator removed from a group
id: 2d13988e-d4f7-4668-ae8c-99ae625b688a
status: experimental
author: Exhibit
level: low
tags: [attack.t1531, attack.t1098]
logsource: {product: windows, service: security}
detection:
  sign:
    EventID: [4729, 4733, 4757]
    TargetSid|endswith: ['-32-544', '-525', '-512', '-516', '-518', '-519', '-520', '-526', '-527', '-32-548', '-32-549', '-32-550', '-32-551']
  usual:
    SubjectUserSid: ['S-1-5-18', 'S-1-5-7']
  condition: sign and not usual
fields: [MemberSid, MemberName, TargetUserName, SubjectUserName]
falsepositives:
  - Changes of role
---
title: Dangerous privilege granted
id: f98ee3c3-219d-5254-8be5-ac1cee2b9bd5
status: experimental
author: Exhibit
level: medium
tags: [attack.t1098, attack.t1134]
logsource: {product: windows, service: security}
detection:
  sign:
    EventID: 4704
    PrivilegeList|contains: ['SeDebug', 'SeTcb', 'SeEnableDelegation', 'SeLoadDriver', 'SeCreateToken', 'SeBackup', 'SeRestore',
      'SeTakeOwnership', 'SeImpersonate', 'SeAssignPrimaryToken', 'SeSecurity', 'SeTrustedCredManAccess', 'SeSyncAgent', 'SeRelabel',
      'SeManageVolume']
  usual_system:
    SubjectUserSid: 'S-1-5-18'
  usual_service:
    TargetSid|startswith: ['S-1-5-80-', 'S-1-5-82-']
  condition: sign and not 1 of usual*
fields: [TargetSid, SubjectUserName]
falsepositives:
  - Installing a service
---
title: Right to log on granted, or a ban lifted
id: f7090ad8-da49-4ea0-bd46-596364df9744
status: experimental
author: Exhibit
level: medium
tags: [attack.t1098, attack.t1134]
logsource: {product: windows, service: security}
detection:
  sign_granted:
    EventID: 4717
    AccessGranted: ['SeRemoteInteractiveLogonRight', 'SeInteractiveLogonRight', 'SeNetworkLogonRight']
  sign_lifted:
    EventID: 4718
    AccessRemoved|startswith: 'SeDeny'
  usual:
    SubjectUserSid: ['S-1-5-18', 'S-1-5-7']
  condition: 1 of sign* and not usual
fields: [TargetSid, SubjectUserName]
falsepositives:
  - Changes to local policy
---
title: Security group created by a user
id: c66237cc-3d61-4e5b-bc23-da486b8d9bac
status: experimental
author: Exhibit
level: low
tags: [attack.t1098.007, attack.t1136]
logsource: {product: windows, service: security}
detection:
  sign:
    EventID: [4727, 4731, 4754]
  usual:
    SubjectUserSid: ['S-1-5-18', 'S-1-5-7']
  condition: sign and not usual
fields: [TargetUserName, SubjectUserName]
falsepositives:
  - Ordinary administration, and installers
