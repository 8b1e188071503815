title: User account created
id: f5ead6e6-9a3c-5771-943a-0b03e3a34da8
status: experimental
author: Exhibit
level: low
tags: [attack.t1136]
logsource: {product: windows, service: security}
detection:
  sign:
    EventID: 4720
  condition: sign
fields: [TargetUserName, TargetDomainName, TargetSid, SubjectUserName]
falsepositives:
  - Ordinary administration and setup
---
title: User account named like a computer
id: 070645bb-a8a1-5346-8472-18ac1c88e464
status: experimental
description: A trailing dollar sign hides a user from "net user". The account of a trust has one by right.
author: Exhibit
level: high
tags: [attack.t1136, attack.t1036, attack.t1564.002]
logsource: {product: windows, service: security}
detection:
  sign:
    EventID: 4720
    TargetUserName|endswith: '$'
  usual_home:
    TargetUserName: 'HomeGroupUser$'
  usual_trust:
    UserAccountControl|contains: '%%2086'
  condition: sign and not 1 of usual*
fields: [TargetUserName, TargetSid, SubjectUserName]
falsepositives:
  - None known
---
title: Computer account created
id: 245bac22-f7ce-4962-87e1-e91f2ac17d2d
status: experimental
author: Exhibit
level: low
tags: [attack.t1136.002]
logsource: {product: windows, service: security}
detection:
  sign:
    EventID: 4741
  usual:
    SubjectUserSid: ['S-1-5-18', 'S-1-5-7']
  condition: sign and not usual
fields: [TargetUserName, SubjectUserName]
falsepositives:
  - Joining a machine to the domain
---
title: Computer account created on an ordinary user's quota
id: ef967c61-64cb-42f7-b910-6f67d1f078af
status: experimental
author: Exhibit
level: medium
tags: [attack.t1136.002]
logsource: {product: windows, service: security}
detection:
  sign:
    EventID: [4741, 4673]
    PrivilegeList|contains: 'SeMachineAccountPrivilege'
  condition: sign
fields: [TargetUserName, SubjectUserName]
falsepositives:
  - Users who join their own machines
---
title: Account created by a computer's account
id: f38ccb92-bf6f-45b2-83f7-0bbed06f6e05
status: experimental
description: Code that runs as SYSTEM on another machine, or a relayed logon, acts under that machine's account.
author: Exhibit
level: medium
tags: [attack.t1136.002]
logsource: {product: windows, service: security}
detection:
  sign:
    EventID: [4720, 4741]
    SubjectUserSid|startswith: 'S-1-5-21-'
    SubjectUserName|endswith: '$'
  condition: sign
fields: [TargetUserName, SubjectUserName]
falsepositives:
  - Cluster and Exchange servers
---
title: Computer account renamed to pass for a user or controller
id: c53325be-5e80-422d-a23d-542b981deb40
status: experimental
description: Without its dollar sign, a computer's name lets it obtain another computer's tickets (CVE-2021-42278).
author: Exhibit
level: high
tags: [attack.t1078.002, attack.t1068, attack.t1098]
logsource: {product: windows, service: security}
detection:
  sign:
    EventID: 4781
    OldTargetUserName|endswith: '$'
    NewTargetUserName|exists: true
  usual:
    NewTargetUserName|endswith: '$'
  condition: sign and not usual
fields: [NewTargetUserName, OldTargetUserName, SubjectUserName]
falsepositives:
  - None known
---
title: Computer account has a name without its dollar sign
id: f2488f83-13eb-460a-9cfd-d0e896637748
status: experimental
author: Exhibit
level: medium
tags: [attack.t1036, attack.t1136.002, attack.t1098]
logsource: {product: windows, service: security}
detection:
  sign:
    EventID: [4741, 4742]
    SamAccountName: '?*'
  usual:
    SamAccountName: ['*$', '-']
  condition: sign and not usual
fields: [TargetUserName, SubjectUserName]
falsepositives:
  - Accounts made by scripts for Unix hosts
---
title: User renamed to look like a computer
id: 66178ec9-7c6a-4975-9f63-1f5591a5cd60
status: experimental
author: Exhibit
level: medium
tags: [attack.t1036, attack.t1564.002, attack.t1098]
logsource: {product: windows, service: security}
detection:
  sign:
    EventID: 4781
    NewTargetUserName|endswith: '$'
  usual:
    OldTargetUserName|endswith: '$'
  condition: sign and not usual
fields: [NewTargetUserName, OldTargetUserName, SubjectUserName]
falsepositives:
  - None known
---
title: Built-in administrator or guest renamed
id: 66a8c805-60cf-4782-b647-42b005545e49
status: experimental
author: Exhibit
level: medium
tags: [attack.t1098, attack.t1078.001]
logsource: {product: windows, service: security}
detection:
  sign:
    EventID: 4781
    TargetSid: ['S-1-5-21-*-500', 'S-1-5-21-*-501']
  usual:
    SubjectUserSid: ['S-1-5-18', 'S-1-5-7']
  condition: sign and not usual
fields: [NewTargetUserName, OldTargetUserName, SubjectUserName]
falsepositives:
  - Hardening by hand
---
title: Account renamed
id: 3b94fe5c-7bb9-4256-b5cb-98c8ec7a7474
status: experimental
author: Exhibit
level: low
tags: [attack.t1098]
logsource: {product: windows, service: security}
detection:
  sign:
    EventID: 4781
  usual_setup:
    SubjectUserSid: ['S-1-5-18', 'S-1-5-7']
  usual_builtin:
    TargetSid|endswith: ['-500', '-501']
  condition: sign and not 1 of usual*
fields: [NewTargetUserName, OldTargetUserName, SubjectUserName]
falsepositives:
  - Ordinary administration
---
title: Account enabled
id: d1b49a66-c1aa-4e05-86db-9666ac27cecf
status: experimental
author: Exhibit
level: low
tags: [attack.t1098]
logsource: {product: windows, service: security}
detection:
  sign:
    EventID: 4722
  usual_setup:
    SubjectUserSid: ['S-1-5-18', 'S-1-5-7']
  usual_builtin:
    TargetSid|endswith: ['-500', '-501', '-503']
  condition: sign and not 1 of usual*
fields: [TargetUserName, TargetSid, SubjectUserName]
falsepositives:
  - Every new account
---
title: Dormant built-in account enabled
id: 2f44f7b4-e00b-448d-8064-c102e09b3ce8
status: experimental
author: Exhibit
level: medium
tags: [attack.t1078.001, attack.t1098]
logsource: {product: windows, service: security}
detection:
  event:
    EventID: 4722
  sign_guest:
    TargetSid|endswith: ['-501', '-503']
  sign_administrator:
    TargetSid|endswith: '-500'
  setup:
    SubjectUserSid: ['S-1-5-18', 'S-1-5-7']
  condition: event and (sign_guest or sign_administrator and not setup)
fields: [TargetUserName, SubjectUserName]
falsepositives:
  - Support work on a machine
---
title: Account or group deleted or disabled
id: 63f3b0d0-8bc5-4ecb-b0ad-bf6d3f1a9294
status: experimental
author: Exhibit
level: low
tags: [attack.t1531, attack.t1070.009]
logsource: {product: windows, service: security}
detection:
  sign:
    EventID: [4725, 4726, 4730, 4734, 4743, 4758]
  usual:
    SubjectUserSid: ['S-1-5-18', 'S-1-5-7']
  condition: sign and not usual
fields: [TargetUserName, SubjectUserName]
falsepositives:
  - People who leave
---
title: Account locked out
id: f2becac2-d549-5397-a67b-863dd56db16e
status: experimental
author: Exhibit
level: low
tags: [attack.t1110]
logsource: {product: windows, service: security}
detection:
  sign:
    EventID: 4740
  condition: sign
fields: [TargetUserName, TargetDomainName]
falsepositives:
  - Stale passwords
---
title: Password reset
id: 44bbeb4b-26e6-45c6-a251-5f322fb85f33
status: experimental
author: Exhibit
level: low
tags: [attack.t1098]
logsource: {product: windows, service: security}
detection:
  sign:
    EventID: 4724
  usual_setup:
    SubjectUserSid: ['S-1-5-18', 'S-1-5-7']
  usual_builtin:
    TargetSid|endswith: ['-500', '-502']
  condition: sign and not 1 of usual*
fields: [TargetUserName, SubjectUserName]
falsepositives:
  - The help desk, and every new account
---
title: Password of the built-in administrator or of krbtgt reset
id: 59d385aa-b063-49bd-abe9-b975f097e607
status: experimental
author: Exhibit
level: medium
tags: [attack.t1098]
logsource: {product: windows, service: security}
detection:
  sign:
    EventID: 4724
    TargetSid|endswith: ['-500', '-502']
  usual_setup:
    SubjectUserSid: ['S-1-5-18', 'S-1-5-7']
  usual_own:
    TargetSid|fieldref: SubjectUserSid
  condition: sign and not 1 of usual*
fields: [TargetUserName, SubjectUserName]
falsepositives:
  - Planned rotation
---
title: Password changed by someone other than its owner
id: 0ff35475-3435-4c3a-849c-4549ca781740
status: experimental
description: A change, unlike a reset, needs the old password or its hash.
author: Exhibit
level: medium
tags: [attack.t1098]
logsource: {product: windows, service: security}
detection:
  sign:
    EventID: 4723
    SubjectUserSid|startswith: 'S-1-5-21-'
  usual:
    TargetSid|fieldref: SubjectUserSid
  condition: sign and not usual
fields: [TargetUserName, SubjectUserName]
falsepositives:
  - A person with two accounts
---
title: Restore mode password set
id: b5aef500-be38-5811-a6e7-59a1933c9dd4
status: experimental
author: Exhibit
level: medium
tags: [attack.t1098]
logsource: {product: windows, service: security}
detection:
  sign:
    EventID: 4794
  condition: sign
fields: [SubjectUserName, Workstation]
falsepositives:
  - Promoting a controller, and planned rotation
---
title: Password hash of an account read
id: 309a779b-752f-4aac-b856-c4b04701c7d3
status: experimental
author: Exhibit
level: medium
tags: [attack.t1003]
logsource: {product: windows, service: security}
detection:
  sign:
    EventID: 4782
  condition: sign
fields: [TargetUserName, SubjectUserName]
falsepositives:
  - Migration of passwords between domains
---
title: Kerberos protection of an account weakened
id: 64f6951e-e96c-581a-b665-9d63e9f375f2
status: experimental
description: Pre-authentication was turned off, or the account was limited to DES.
author: Exhibit
level: medium
tags: [attack.t1098, attack.t1558.004]
logsource: {product: windows, service: security}
detection:
  sign:
    EventID: [4720, 4738, 4741, 4742]
    UserAccountControl|contains: ['%%2096', '%%2095']
  condition: sign
fields: [TargetUserName, SubjectUserName]
falsepositives:
  - Accounts for old Unix services
---
title: Account's password to be stored reversibly
id: a539efc6-1c1a-4a01-b66f-a2a77c6e7fe8
status: experimental
author: Exhibit
level: medium
tags: [attack.t1556.005, attack.t1098]
logsource: {product: windows, service: security}
detection:
  sign:
    EventID: [4720, 4738]
    UserAccountControl|contains: '%%2091'
  condition: sign
fields: [TargetUserName, SubjectUserName]
falsepositives:
  - Old dial-in and digest authentication
---
title: Safeguard removed from an account
id: 6de756f0-a23f-4d05-9602-a7ad36e57e0e
status: experimental
description: The password is no longer required or no longer expires, a smart card is no longer needed, or the account may now be delegated.
author: Exhibit
level: medium
tags: [attack.t1098]
logsource: {product: windows, service: security}
detection:
  sign:
    EventID: 4738
    UserAccountControl|contains: ['%%2082', '%%2089', '%%2060', '%%2062']
  usual_setup:
    SubjectUserSid: ['S-1-5-18', 'S-1-5-7']
  usual_new:
    UserAccountControl|contains: ['%%2048', '%%2050']
  condition: sign and not 1 of usual*
fields: [TargetUserName, SubjectUserName]
falsepositives:
  - Setting up accounts for services
---
title: Delegation granted to an account
id: 4413de51-4e84-589b-a6b4-d0a31184fbbb
status: experimental
author: Exhibit
level: medium
tags: [attack.t1098, attack.t1134]
logsource: {product: windows, service: security}
detection:
  sign_flag:
    EventID: [4720, 4738, 4741, 4742]
    UserAccountControl|contains: ['%%2093', '%%2098']
  sign_list:
    EventID: [4738, 4741, 4742]
    AllowedToDelegateTo|contains: '/'
  sign_attribute:
    EventID: 5136
    AttributeLDAPDisplayName: ['msDS-AllowedToActOnBehalfOfOtherIdentity', 'msDS-AllowedToDelegateTo']
  usual:
    SubjectUserSid: ['S-1-5-18', 'S-1-5-7']
  condition: 1 of sign* and not usual
fields: [TargetUserName, ObjectDN, SubjectUserName]
falsepositives:
  - Setting up a service
---
title: SID history added
id: 65301434-4a79-5ad1-a5cc-73e597e438c3
status: experimental
author: Exhibit
level: high
tags: [attack.t1134.005]
logsource: {product: windows, service: security}
detection:
  sign_event:
    EventID: [4765, 4766]
  sign_field:
    EventID: [4738, 4742, 4735, 4737, 4755]
    SidHistory|contains: 'S-1-'
  condition: 1 of sign*
fields: [TargetUserName, SubjectUserName, SidList]
falsepositives:
  - Domain migrations
---
title: Account's primary group set to an administrators' group
id: df37e963-44b3-415d-b809-460745174165
status: experimental
description: Such a member is missing from the group's own list.
author: Exhibit
level: medium
tags: [attack.t1098.007]
logsource: {product: windows, service: security}
detection:
  sign:
    EventID: [4720, 4738]
    PrimaryGroupId: [512, 516, 518, 519]
  condition: sign
fields: [TargetUserName, SubjectUserName]
falsepositives:
  - Accounts for Unix or Mac clients
---
title: Computer account turned into a controller's
id: 019791bd-c36b-466e-8178-1613f37ac402
status: experimental
author: Exhibit
level: medium
tags: [attack.t1098, attack.t1207]
logsource: {product: windows, service: security}
detection:
  sign:
    EventID: [4738, 4741, 4742]
    UserAccountControl|contains: '%%2088'
  usual:
    SubjectUserSid: ['S-1-5-18', 'S-1-5-7']
  condition: sign and not usual
fields: [TargetUserName, SubjectUserName]
falsepositives:
  - Promoting a domain controller
---
title: Logon script of an account points elsewhere
id: 465175a6-8400-443f-807c-a1305110224c
status: experimental
author: Exhibit
level: medium
tags: [attack.t1037.003, attack.t1098]
logsource: {product: windows, service: security}
detection:
  sign:
    EventID: 4738
    ScriptPath|contains: ['\\\\', ':\', '.exe', '.ps1', '.hta']
  condition: sign
fields: [TargetUserName, SubjectUserName]
falsepositives:
  - Scripts kept outside NETLOGON
---
title: Account's details changed by a user
id: 2863b1c7-278d-4808-90f6-a51759c5168d
status: experimental
author: Exhibit
level: informational
tags: [attack.t1098]
logsource: {product: windows, service: security}
detection:
  sign:
    EventID: [4738, 4742]
    SubjectUserSid|startswith: 'S-1-5-21-'
  usual:
    SubjectUserName|endswith: '$'
  condition: sign and not usual
fields: [TargetUserName, SubjectUserName, UserAccountControl]
falsepositives:
  - Ordinary administration
---
title: Computer's service names or DNS name changed by a user
id: 3ed1bbac-f4a0-485d-87ed-d9c4daff9374
status: experimental
author: Exhibit
level: low
tags: [attack.t1098]
logsource: {product: windows, service: security}
detection:
  event:
    EventID: 4742
    SubjectUserSid|startswith: 'S-1-5-21-'
  sign_services:
    ServicePrincipalNames|contains: ['/', '%%1793']
  sign_name:
    DnsHostName|contains: '.'
  usual:
    SubjectUserName|endswith: '$'
  condition: event and 1 of sign* and not usual
fields: [TargetUserName, SubjectUserName, DnsHostName, ServicePrincipalNames]
falsepositives:
  - Joining or renaming a machine
---
title: Local account created by a domain's user
id: 80306666-bd3a-46b8-8fed-a3d6f4db3dd8
status: experimental
description: A domain's machines seldom need accounts of their own, and such an account outlives any reset in the domain.
author: Exhibit
level: medium
tags: [attack.t1136.001]
logsource: {product: windows, service: security}
detection:
  sign:
    EventID: 4720
    SubjectUserSid|startswith: 'S-1-5-21-'
    SubjectDomainName: '?*'
    TargetDomainName: '?*'
    UserPrincipalName: '-'
  usual:
    TargetDomainName|fieldref: SubjectDomainName
  condition: sign and not usual
fields: [TargetUserName, TargetDomainName, SubjectUserName, SubjectDomainName]
falsepositives:
  - Installers that make an account for their service
