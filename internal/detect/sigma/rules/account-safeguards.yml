title: Account named like an administrator or a part of Windows
id: 81e1340d-bad3-43ec-a961-5feec92c59eb
status: experimental
author: Exhibit
level: medium
tags: [attack.t1136, attack.t1036.010]
logsource: {product: windows, service: security}
detection:
  event:
    SubjectUserSid|startswith: 'S-1-5-21-'
  sign_created:
    EventID: 4720
    TargetUserName|re|i:
      - 'adm[i1l]n($|[^i]|istr)|админ|^adm[._-]|[._-]adm$'
      - '^(system|root|guest.+|krbtgt.+|default.?(account|user).*|wdagutility.*|helpassistant.*|support_\d.*|(local|network).?service|trustedinstaller|svchost|windows.*|microsoft.*)$'
  sign_renamed:
    EventID: 4781
    NewTargetUserName|re|i:
      - 'adm[i1l]n($|[^i]|istr)|админ|^adm[._-]|[._-]adm$'
      - '^(system|root|guest.+|krbtgt.+|default.?(account|user).*|wdagutility.*|helpassistant.*|support_\d.*|(local|network).?service|trustedinstaller|svchost|windows.*|microsoft.*)$'
  usual_builtin:
    TargetSid: ['S-1-5-21-*-50?', 'S-1-5-21-*-51?', 'S-1-5-21-*-52?', 'S-1-5-32-*']
  usual_controller:
    TargetUserName|re: '^krbtgt_(\d+|AzureAD)$'
  condition: event and 1 of sign* and not 1 of usual*
fields: [TargetUserName, NewTargetUserName, TargetSid, SubjectUserName]
falsepositives:
  - A new administrator is given an account
---
title: Password or lockout policy weakened by a user
id: 7642a17c-4b2d-4052-9968-183bd45f5e3e
status: experimental
author: Exhibit
level: medium
tags: [attack.t1484, attack.t1556]
logsource: {product: windows, service: security}
detection:
  event:
    EventID: 4739
    SubjectUserSid|startswith: 'S-1-5-21-'
  sign_lockout:
    LockoutThreshold: '0'
  sign_length:
    MinPasswordLength: ['0', '1', '2', '3', '4', '5']
  sign_reversible:
    PasswordProperties: ['16', '17']
  condition: event and 1 of sign*
fields: [DomainName, SubjectUserName]
falsepositives:
  - A test machine being set up
---
title: Password or lockout policy weakened by command
id: a20034cd-aa30-4377-8703-3a052e7ec925
status: experimental
author: Exhibit
level: medium
tags: [attack.t1484, attack.t1556]
logsource: {product: windows, category: action}
detection:
  sign:
    Command|re:
      - 'net1? accounts .*-(lockoutthreshold:0|minpwlen:[0-5]) '
      - 'set-ad(defaultdomain|finegrained)passwordpolicy .*-(lockoutthreshold 0|complexityenabled[ :]\$?false|reversibleencryptionenabled[ :]\$?true) '
  condition: sign
falsepositives:
  - A test machine being set up
---
title: Right to stand in for an account written in the directory
id: f6f3ea31-95fe-4d46-9def-4cfa2a094439
status: experimental
description: These are the attributes for key credentials, mapped certificates and both kinds of constrained delegation, as logged where changed values are not.
author: Exhibit
level: medium
tags: [attack.t1098, attack.t1556]
logsource: {product: windows, service: security}
detection:
  sign:
    EventID: 4662
    AccessMask: '0x20'
    Properties|contains:
      - '5b47d60f-6090-40b2-9f37-2a4de88f3063'
      - '3f78c3e5-f79a-46bd-a0b8-9d18116ddc79'
      - '800d94d7-b7a1-42a1-b14d-7cae1423d07f'
      - '00fbf30c-91fe-11d1-aebc-0000f80367c1'
  usual:
    SubjectUserName: ['*$', 'MSOL_*']
  condition: sign and not usual
fields: [ObjectName, SubjectUserName]
falsepositives:
  - Setting up delegation, or enrolling a key for logons
---
title: Group policy linked to the whole domain, a site or the controllers
id: a31a5c31-b5e6-49aa-9b50-753f56bc0ef4
status: experimental
author: Exhibit
level: medium
tags: [attack.t1484.001]
logsource: {product: windows, service: security}
detection:
  event:
    EventID: 5136
    AttributeLDAPDisplayName: 'gPLink'
    OperationType: '%%14674'
    SubjectUserSid|startswith: 'S-1-5-21-'
  sign_class:
    ObjectClass: ['domainDNS', 'site']
  sign_controllers:
    ObjectDN|startswith: 'OU=Domain Controllers,'
  condition: event and 1 of sign*
fields: [ObjectDN, AttributeValue, SubjectUserName]
falsepositives:
  - Rolling out a policy
---
title: Service account created that can inherit the rights of another
id: 19c39dd3-1aa4-4850-8091-783527f39d0b
status: experimental
author: Exhibit
level: medium
tags: [attack.t1136.002, attack.t1098]
logsource: {product: windows, service: security}
detection:
  sign:
    EventID: 5137
    ObjectClass: 'msDS-DelegatedManagedServiceAccount'
  condition: sign
fields: [ObjectDN, SubjectUserName]
falsepositives:
  - Moving a service to a delegated managed account
---
title: Deleted account or group brought back
id: 7c2de49e-ae0f-446c-b2b6-a697f46130b2
status: experimental
author: Exhibit
level: medium
tags: [attack.t1098, attack.t1078.002]
logsource: {product: windows, service: security}
detection:
  sign:
    EventID: 5138
    ObjectClass: ['user', 'computer', 'group']
  condition: sign
fields: [NewObjectDN, SubjectUserName]
falsepositives:
  - Undoing a mistake
---
title: Mailing list turned into a security group, or the reverse
id: 3f74853c-a581-4e48-9ce8-a959f8e6293e
status: experimental
author: Exhibit
level: low
tags: [attack.t1098.007]
logsource: {product: windows, service: security}
detection:
  sign:
    EventID: 4764
    SubjectUserSid|startswith: 'S-1-5-21-'
  condition: sign
fields: [TargetUserName, GroupTypeChange, SubjectUserName]
falsepositives:
  - Tidying up groups
---
title: Foreign group identifiers filtered from a logon
id: 2f8ce789-6b4e-4263-9415-db9b1a5e524d
status: experimental
author: Exhibit
level: low
tags: [attack.t1134.005]
logsource: {product: windows, service: security}
detection:
  sign:
    EventID: 4675
    SidList|contains: ['-512', '-519', '-500']
  condition: sign
fields: [TargetUserName, SidList]
falsepositives:
  - Accounts that were migrated between domains
---
title: Logon carries the groups that forged tickets have by default
id: bafa7212-2300-4b62-8c6e-43975434f7ec
status: experimental
author: Exhibit
level: medium
tags: [attack.t1558.001, attack.t1558.002]
logsource: {product: windows, service: security}
detection:
  sign:
    EventID: 4627
    LogonType: 3
    GroupMembership|contains|all: ['-512}', '-518}', '-519}', '-520}']
  usual:
    TargetUserSid|endswith: '-500'
  condition: sign and not usual
fields: [TargetUserName, TargetUserSid]
falsepositives:
  - An account that was copied from the first administrator
---
title: Directory refused a computer account that breaks its naming rules
id: a6be2cb4-a08e-4d74-8b2a-e65e0f6766cd
status: experimental
description: Windows logs these when it blocks the trick of CVE-2021-42278.
author: Exhibit
level: medium
tags: [attack.t1068, attack.t1136.002]
logsource: {product: windows, service: system}
detection:
  sign:
    EventID: [16990, 16991]
    Provider_Name: 'Microsoft-Windows-Directory-Services-SAM'
  condition: sign
falsepositives:
  - Old tools that join devices to the domain
---
title: Remote query of accounts refused
id: ed750dac-3e58-4522-bb6e-cdbd0865e8a0
status: experimental
author: Exhibit
level: low
tags: [attack.t1087.001, attack.t1069.001]
logsource: {product: windows, service: system}
detection:
  sign:
    EventID: [16965, 16969]
    Provider_Name: 'Microsoft-Windows-Directory-Services-SAM'
  condition: sign
fields: [ClientSID, ClientNetworkAddress]
falsepositives:
  - Inventory tools without the right to ask
---
title: Program searched the directory for secrets or weak accounts
id: db1eb8a2-c01d-4e83-a211-68eaffef54fd
status: experimental
author: Exhibit
level: medium
tags: [attack.t1087.002, attack.t1558]
logsource: {product: windows, service: ldap}
detection:
  sign:
    EventID: 30
    SearchFilter|contains:
      - ':=4194304'
      - ':=524288'
      - ':=16777216'
      - 'admincount=1'
      - 'ms-mcs-admpwd'
      - 'msds-allowedtodelegateto='
      - 'objectclass=pkicertificatetemplate)('
      - '(samaccounttype=805306368)(serviceprincipalname='
  condition: sign
fields: [DistinguishedName]
falsepositives:
  - Audits of the directory
