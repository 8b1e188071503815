title: Account added by command
id: 71795e15-9bbd-512c-acf6-64862cf6a757
status: experimental
author: Exhibit
level: medium
tags: [attack.t1136.001, attack.t1136.002]
logsource: {product: windows, category: action}
detection:
  sign:
    Command|re: ['net1? users? .*-add? ', 'new-localuser (-|[^ ]+ -)', 'new-aduser (-|[^ ]+ -)', 'dsadd user ', '\.create user,']
  condition: sign
falsepositives:
  - Administrators
---
title: Account made to pass for a computer or hidden from lists
id: 83a5d479-cf4e-41c0-8fee-370ad8fd63bd
status: experimental
author: Exhibit
level: high
tags: [attack.t1136, attack.t1564.002]
logsource: {product: windows, category: action}
detection:
  sign1:
    Command|re: ['net1? users? [^ ]+\$ .*-add', 'new-localuser (-name )?[^ $]+\$ ']
  sign2:
    Setting|contains: '\sam\domains\account\users\names\\*$\'
  condition: 1 of sign*
falsepositives:
  - Kiosks and service accounts
---
title: Account hidden from the logon screen
id: 089bc2db-09c5-4f55-b420-d874f2a8a389
status: experimental
author: Exhibit
level: medium
tags: [attack.t1564.002]
logsource: {product: windows, category: action}
detection:
  sign:
    Setting|contains: '\specialaccounts\userlist\\*=0'
  condition: sign
falsepositives:
  - Service accounts of some products
---
title: Local account recorded in the registry
id: b371c681-4782-4617-a87c-2163b4fa809f
status: experimental
author: Exhibit
level: low
tags: [attack.t1136.001]
logsource: {product: windows, category: action}
detection:
  sign:
    Setting|contains: '\sam\domains\account\users\names\'
  condition: sign
falsepositives:
  - Administrators
---
title: Account's record changed behind the back of Windows
id: 9460eb98-f783-48fe-b449-00b37a436f23
status: experimental
author: Exhibit
level: high
tags: [attack.t1098, attack.t1078.003]
logsource: {product: windows, category: action}
detection:
  sign:
    Setting|contains: ['\sam\domains\account\users\\*\f=', '\sam\domains\account\users\\*\v=']
  usual:
    Image|endswith: [
      '\system32\lsass.exe', 'c:\windows\winsxs\\*\tiworker.exe', 'c:\windows\system32\poqexec.exe',
      'c:\windows\servicing\trustedinstaller.exe', 'c:\$windows.~bt\\*']
  condition: sign and not usual
fields: [TargetObject]
falsepositives:
  - None known
---
title: Member added to a powerful group by command
id: a8b76a31-dc2c-5392-ab80-70b8ec0291eb
status: experimental
description: The names are those of the administrators' and remote users' groups in the common languages of Windows.
author: Exhibit
level: medium
tags: [attack.t1098.007]
logsource: {product: windows, category: action}
detection:
  sign:
    Command|re: '(net1? (local)?group|add-localgroupmember|add-adgroupmember|dsmod group) .*(admin|админ|rendszergazd|järjestelmänvalvoj|yönetici|beheerder|správci|διαχειριστ|管理|remot|distance|удал[её]нн|zdaln|extern bureaublad|uzak masa|operator|opérateur|operador|s-1-5-32-5(44|51|55|80))'
  also:
    Command|contains: [' -add', 'add-localgroupmember', 'add-adgroupmember']
  condition: sign and also
falsepositives:
  - Administrators
---
title: Member added to a group by command
id: 1514e978-f53e-4624-9336-2e3ac041de5c
status: experimental
author: Exhibit
level: low
tags: [attack.t1098.007]
logsource: {product: windows, category: action}
detection:
  sign:
    Command|re: ['net1? (local)?group .* -add ', 'add-(local|ad)groupmember (-|[^ ]+ -)']
  graver:
    Command|re: '(net1? (local)?group|add-localgroupmember|add-adgroupmember|dsmod group) .*(admin|админ|rendszergazd|järjestelmänvalvoj|yönetici|beheerder|správci|διαχειριστ|管理|remot|distance|удал[её]нн|zdaln|extern bureaublad|uzak masa|operator|opérateur|operador|s-1-5-32-5(44|51|55|80))'
  condition: sign and not graver
falsepositives:
  - Administrators
---
title: Account enabled or its password set by command
id: 3acb292e-50fa-42ec-bce6-d18e16384445
status: experimental
author: Exhibit
level: medium
tags: [attack.t1098]
logsource: {product: windows, category: action}
detection:
  sign:
    Command|re:
      - 'net1? users? .*-(active:y|expires:never|passwordreq:no)'
      - 'net1? users? [^ -][^ ]* [^ &|;>2-][^ ]* (-domain )?$'
      - 'useraccount\b.*(passwordexpires=false| rename )'
      - '(enable-localuser|rename-localuser|set-adaccountpassword|set-domainuserpassword) -'
      - 'set-localuser .*-password'
      - 'lsadump::(setntlm|changentlm)'
  condition: sign
falsepositives:
  - Help desk work
---
title: Account removed or disabled by command
id: efa151c0-864a-4adc-b8e7-f0c8df9cc4ef
status: experimental
author: Exhibit
level: low
tags: [attack.t1531]
logsource: {product: windows, category: action}
detection:
  sign:
    Command|re:
      - 'net1? (users?|localgroup|group) .*-(del|delete|active:no) '
      - '(remove-localuser|remove-aduser|disable-adaccount|disable-localuser) -'
  condition: sign
falsepositives:
  - Administrators
---
title: Directory rights or Kerberos settings changed by command
id: aeb5572e-c83b-4197-a3e0-c49a339766e0
status: experimental
author: Exhibit
level: medium
tags: [attack.t1098, attack.t1484]
logsource: {product: windows, category: action}
detection:
  sign:
    Command|contains: [
      'setspn -a ', 'setspn -s ', 'setspn -u -', 'add-domainobjectacl ', 'add-objectacl ', 'set-domainobject ', 'dsacls * -g ',
      'set-adaccountcontrol *-doesnotrequirepreauth', 'set-adaccountcontrol *-trusted', '-principalsallowedtodelegatetoaccount ',
      'set-aduser *-serviceprincipalnames', 'new-machineaccount ', '-allowreversiblepasswordencryption *true', 'sharpgpoabuse',
      'new-gpoimmediatetask', 'netdom trust *-enablesidhistory:y', 'netdom trust *-quarantine:n']
  condition: sign
falsepositives:
  - Domain administrators
---
title: Local administrators changed in the registry
id: 9b042911-4bcc-4635-8268-36229ad125d3
status: experimental
author: Exhibit
level: medium
tags: [attack.t1098.007]
logsource: {product: windows, category: action}
detection:
  sign:
    Setting|contains: '\sam\domains\builtin\aliases\00000220\c='
  condition: sign
fields: [TargetObject]
falsepositives:
  - Administrators and group policy
---
title: Key of a local account named like a computer made or removed
id: 115c1fa8-0d84-4018-b6e5-7e38fc77fc3b
status: experimental
author: Exhibit
level: high
tags: [attack.t1136.001, attack.t1564.002]
logsource: {product: windows, category: registry_event}
detection:
  sign:
    TargetObject|contains: '\sam\domains\account\users\names\'
    TargetObject|endswith: '$'
  condition: sign
falsepositives:
  - None known
