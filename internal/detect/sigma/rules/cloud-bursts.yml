title: SharePoint file downloaded
id: e72e29da-45dc-4f38-833f-645f090c10a8
name: m365_download
status: experimental
author: Exhibit
level: informational
logsource: {product: m365, service: audit}
detection:
  sign:
    Operation: FileDownloaded
  condition: sign
---
title: Many files downloaded from SharePoint or OneDrive
id: 7815dee4-8c4e-458c-b65e-6bdacf839765
status: experimental
author: Exhibit
level: medium
tags: [attack.t1213.002, attack.t1530]
correlation:
  type: value_count
  rules: [m365_download]
  group-by: [User]
  timespan: 15m
  condition: {field: ObjectId, gte: 100}
falsepositives:
  - Someone who takes a folder along on a trip
---
title: SharePoint file deleted for good
id: bd918741-629a-441a-a874-6109dbd108f9
name: m365_purge
status: experimental
author: Exhibit
level: informational
logsource: {product: m365, service: audit}
detection:
  sign:
    Operation: [FileDeletedFirstStageRecycleBin, FileDeletedSecondStageRecycleBin, FileVersionsAllDeleted]
  usual:
    UserId: ['app@sharepoint', 'SHAREPOINT\system']
  condition: sign and not usual
---
title: Many files deleted for good from SharePoint or OneDrive
id: 60db6535-a502-48b9-b7da-76304ba6d81d
status: experimental
author: Exhibit
level: medium
tags: [attack.t1485]
correlation:
  type: event_count
  rules: [m365_purge]
  group-by: [User]
  timespan: 15m
  condition: {gte: 100}
falsepositives:
  - Tidying up
---
title: Another's mailbox read
id: eaa17a47-4ab7-4d88-872e-454e3543d2eb
name: m365_mailbox_read
status: experimental
author: Exhibit
level: informational
logsource: {product: m365, service: audit}
detection:
  sign:
    Operation: [MailItemsAccessed, FolderBind]
    MailboxOwnerUPN|fieldref|neq: UserId
  condition: sign
---
title: Many mailboxes read by one identity
id: 5994ae71-b0e3-4981-a8a2-619a369a048e
status: experimental
author: Exhibit
level: medium
tags: [attack.t1114.002]
correlation:
  type: value_count
  rules: [m365_mailbox_read]
  group-by: [User]
  timespan: 1h
  condition: {field: MailboxOwnerUPN, gte: 10}
falsepositives:
  - Backup and archiving applications
---
title: Entra account removed by a person
id: a3fb2d3c-8098-4f41-a70d-4051c3326725
name: entra_removed
status: experimental
author: Exhibit
level: informational
logsource: {product: azure, service: auditlogs}
detection:
  sign:
    OperationName: ['Delete user', 'Hard Delete user', 'Disable account']
    User|contains: '@'
  usual:
    User|startswith: Sync_
  condition: sign and not usual
---
title: Several Entra accounts deleted or disabled at once
id: ff3e67db-1606-4b82-8e36-26c808e16f8b
status: experimental
author: Exhibit
level: medium
tags: [attack.t1531]
correlation:
  type: event_count
  rules: [entra_removed]
  group-by: [User]
  timespan: 10m
  condition: {gte: 5}
falsepositives:
  - The end of a contract or a school year
---
title: Entra's second factor failed
id: a33f9d9b-2353-4ee9-8a47-980a300f5eef
name: entra_factor_failed
status: experimental
author: Exhibit
level: informational
logsource: {product: azure, service: signinlogs}
detection:
  sign:
    ResultType: 500121
  condition: sign
---
title: Entra's second factor failed again and again
id: 5d9b50e3-ad2c-4f3c-8068-1eac9d1ed866
status: experimental
author: Exhibit
level: medium
tags: [attack.t1621]
correlation:
  type: event_count
  rules: [entra_factor_failed]
  group-by: [User]
  timespan: 30m
  condition: {gte: 5}
falsepositives:
  - A user whose phone is not at hand
---
title: Okta's prompt refused
id: 3bab61bf-1411-4612-a7b4-a961401ce31b
name: okta_prompt_refused
status: experimental
author: Exhibit
level: informational
logsource: {product: okta, service: okta}
detection:
  sign:
    eventType: user.mfa.okta_verify.deny_push
  sign_engine:
    eventType: user.authentication.auth_via_mfa
    outcome.result: FAILURE
    debugContext.debugData.factor|contains: PUSH
  condition: 1 of sign*
---
title: Okta's prompts refused again and again
id: d5d62a14-2edb-471d-a6aa-925e33d05fb8
status: experimental
author: Exhibit
level: medium
tags: [attack.t1621]
correlation:
  type: event_count
  rules: [okta_prompt_refused]
  group-by: [User]
  timespan: 30m
  condition: {gte: 3}
falsepositives:
  - A user whose phone is not at hand
---
title: Long name looked up
id: 219a5ecc-235c-462d-b328-f2b745aba229
name: dns_long_name
status: experimental
author: Exhibit
level: informational
logsource: {category: dns}
detection:
  sign:
    query|re: '^[^.]{40,}\.[^.]{20,}\.'
  condition: sign
---
title: Many long names looked up by one machine, as in a DNS tunnel
id: 56034b24-838b-42da-ba28-7226f17ae424
status: experimental
author: Exhibit
level: medium
tags: [attack.t1071.004, attack.t1572]
correlation:
  type: value_count
  rules: [dns_long_name]
  group-by: [SourceIp]
  timespan: 10m
  condition: {field: query, gte: 50}
falsepositives:
  - Security products that look up hashes
---
title: Entra accepted a password
id: 53d38b0a-8909-48ae-b02e-139d84588969
name: entra_password_accepted
status: experimental
author: Exhibit
level: informational
logsource: {product: azure, service: signinlogs}
detection:
  sign:
    ResultType: [0, 50074, 50076, 50079, 50140, 53003]
    userAgent|startswith: 'Mozilla/'
  condition: sign
---
# Posing as one device after another finds the one for which no second factor is asked.
title: One Entra password tried as many kinds of device
id: aca8c156-6e34-421c-844c-479b36ce2056
status: experimental
author: Exhibit
level: medium
tags: [attack.t1078.004, attack.t1556.009]
correlation:
  type: value_count
  rules: [entra_password_accepted]
  group-by: [User, SourceIp]
  timespan: 1m
  condition: {field: userAgent, gte: 5}
falsepositives:
  - Testing Conditional Access
