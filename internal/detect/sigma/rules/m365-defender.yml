title: Defender saw a search for the key that protects AD FS's certificates
id: 984bdfcd-e597-48c8-ab1b-055a00bf1f31
status: experimental
author: Exhibit
level: high
tags: [attack.t1552.004, attack.t1606.002]
logsource: {product: m365, service: defender}
detection:
  sign:
    ActionType: [LdapSearch, 'LDAP query']
  words:
    '|all': ['CN=ADFS', thumbnailPhoto]
  usual:
    InitiatingProcessFolderPath|startswith: 'c:\windows\adfs\'
  condition: sign and words and not usual
fields: [InitiatingProcessFileName, Computer]
falsepositives:
  - A backup of the federation service
---
title: Defender saw a user's account replicate the directory
id: 9b578844-76fe-4396-a294-0f7d37f7f6c7
status: experimental
author: Exhibit
level: high
tags: [attack.t1003.006]
logsource: {product: m365, service: defender}
detection:
  sign:
    ActionType: 'Directory Services replication'
    AccountName|exists: true
  usual:
    AccountName: ['*$', 'MSOL_*']
  condition: sign and not usual
fields: [Computer, DestinationDeviceName]
falsepositives:
  - A synchronisation service with an account of its own
