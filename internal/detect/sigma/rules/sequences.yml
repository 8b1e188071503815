title: 'Step: a user account is created'
id: c49e8578-65cf-4ce0-9849-eeb32e634307
name: user_made
status: experimental
author: Exhibit
level: informational
logsource: {product: windows, service: security}
detection:
  sign:
    EventID: 4720
  usual:
    SubjectUserSid: ['S-1-5-18', 'S-1-5-7']
  condition: sign and not usual
---
title: 'Step: an account is enabled'
id: 961b5632-2b69-4e97-a077-6cc38b3ef0c7
name: account_enabled
status: experimental
author: Exhibit
level: informational
logsource: {product: windows, service: security}
detection:
  sign:
    EventID: 4722
  condition: sign
---
title: 'Step: an account is deleted'
id: c7672ceb-53d3-4bd7-9539-08a07948d91a
name: account_deleted
status: experimental
author: Exhibit
level: informational
logsource: {product: windows, service: security}
detection:
  sign:
    EventID: [4726, 4743]
  condition: sign
---
title: 'Step: a computer account is created'
id: 393e96d6-a880-4808-90d2-289111087658
name: computer_made
status: experimental
author: Exhibit
level: informational
logsource: {product: windows, service: security}
detection:
  sign:
    EventID: 4741
  condition: sign
---
title: 'Step: an account becomes an administrator'
id: 9e572126-5485-429e-bb6c-aa22210a8bd7
name: made_administrator
status: experimental
author: Exhibit
level: informational
logsource: {product: windows, service: security}
detection:
  sign:
    EventID: [4728, 4732, 4756]
    TargetSid|endswith: ['-32-544', '-512', '-519']
  condition: sign
---
title: 'Step: a user adds a member to a group'
id: 61b3fa17-ebcc-4fcc-9539-573ead46f73e
name: member_added
status: experimental
author: Exhibit
level: informational
logsource: {product: windows, service: security}
detection:
  sign:
    EventID: [4728, 4732, 4756]
    SubjectUserSid|startswith: 'S-1-5-21-'
  usual:
    TargetSid|endswith: ['-513', '-32-545']
  condition: sign and not usual
---
title: 'Step: a group loses a member'
id: 41909a1c-715a-4de7-9f08-e6c3523a4c7c
name: member_removed
status: experimental
author: Exhibit
level: informational
logsource: {product: windows, service: security}
detection:
  sign:
    EventID: [4729, 4733, 4757]
  condition: sign
---
title: 'Step: a task is registered'
id: 91b59afc-3384-454d-9d8d-416f4d8d7d7d
name: task_made
status: experimental
author: Exhibit
level: informational
logsource: {product: windows}
detection:
  sign:
    EventID: [106, 4698]
    TaskName|exists: true
  usual:
    TaskName|startswith: '\Microsoft\'
  condition: sign and not usual
---
title: 'Step: a task is deleted'
id: b4666461-119c-41b1-b9f2-2c5d129cb882
name: task_deleted
status: experimental
author: Exhibit
level: informational
logsource: {product: windows}
detection:
  sign:
    EventID: [141, 4699]
    TaskName|exists: true
  condition: sign
---
title: 'Step: the account manager is called through its pipe'
id: 8964219b-3503-4348-af58-810d46accd1e
name: sam_pipe
status: experimental
author: Exhibit
level: informational
logsource: {product: windows, service: security}
detection:
  sign:
    EventID: 5145
    RelativeTargetName: 'samr'
  usual:
    SubjectUserName|endswith: '$'
  condition: sign and not usual
---
title: 'Step: a user resets a password'
id: 045c7aff-7ce1-4e03-8ea9-c88dc2eefcf4
name: password_set
status: experimental
author: Exhibit
level: informational
logsource: {product: windows, service: security}
detection:
  sign:
    EventID: 4724
    SubjectUserSid|startswith: 'S-1-5-21-'
  usual:
    TargetUserName|endswith: '$'
  condition: sign and not usual
---
title: 'Step: Netlogon refuses a computer'
id: d6a33c94-6532-4403-a950-5f4daa1b0716
name: netlogon_refused
status: experimental
author: Exhibit
level: informational
logsource: {product: windows, service: system}
detection:
  sign:
    EventID: 5805
    Provider_Name: 'NETLOGON'
  condition: sign
---
title: 'Step: a computer''s password is set anonymously'
id: 4f079320-1da2-423c-8050-be3a3961e7bc
name: anonymous_password
status: experimental
author: Exhibit
level: informational
logsource: {product: windows, service: security}
detection:
  sign:
    EventID: 4742
    SubjectUserSid: 'S-1-5-7'
    PasswordLastSet|contains: ':'
  condition: sign
---
title: Account created, enabled and soon deleted
id: 037235cd-8e37-4d41-8b33-65fc20fd01a6
status: experimental
description: Windows itself deletes a new account whose password is refused, but never enables that one.
author: Exhibit
level: medium
tags: [attack.t1136, attack.t1070.009]
correlation:
  type: temporal_ordered
  rules: [user_made, account_enabled, account_deleted]
  group-by: [Computer, TargetSid]
  timespan: 1h
falsepositives:
  - Tests, and mistakes put right
---
title: Computer account created and soon deleted
id: 7d14d57b-0072-4a2a-b470-c7d57af06907
status: experimental
author: Exhibit
level: medium
tags: [attack.t1136.002, attack.t1070.009]
correlation:
  type: temporal_ordered
  rules: [computer_made, account_deleted]
  group-by: [Computer, TargetSid]
  timespan: 1h
falsepositives:
  - A join that failed
---
title: New account made an administrator at once
id: 85f9a085-5c31-4a98-9343-c325468739ac
status: experimental
author: Exhibit
level: medium
tags: [attack.t1136, attack.t1098.007]
correlation:
  type: temporal_ordered
  rules: [user_made, made_administrator]
  group-by: [Computer, account]
  timespan: 10m
  aliases:
    account: {user_made: TargetSid, made_administrator: MemberSid}
falsepositives:
  - Setting up an administrator
---
title: Member added to a group and soon removed
id: d2f38678-94f7-408f-ae4c-689b8856c199
status: experimental
author: Exhibit
level: medium
tags: [attack.t1098.007, attack.t1070.009]
correlation:
  type: temporal_ordered
  rules: [member_added, member_removed]
  group-by: [Computer, TargetSid, MemberSid]
  timespan: 15m
falsepositives:
  - Rights granted for one task, and mistakes put right
---
title: Task registered and deleted within a minute
id: f4a6ff33-9200-4dd4-b6a2-acb73a092392
status: experimental
description: This is how remote tools run one command through the scheduler.
author: Exhibit
level: medium
tags: [attack.t1053.005, attack.t1070.009]
correlation:
  type: temporal_ordered
  rules: [task_made, task_deleted]
  group-by: [Computer, TaskName]
  timespan: 1m
falsepositives:
  - Installers that start a program once through a task
---
title: Password reset through the account manager's pipe
id: 5363ecee-055d-42bb-b602-b6682c9741a4
status: experimental
author: Exhibit
level: medium
tags: [attack.t1098]
correlation:
  type: temporal_ordered
  rules: [sam_pipe, password_set]
  group-by: [Computer, SubjectLogonId]
  timespan: 1m
falsepositives:
  - Resets with the net command or with older consoles
---
title: Computer's password set anonymously as Netlogon refused it
id: 512c5986-3a0c-4021-b8d6-6aecab1cd96b
status: experimental
description: The attack on CVE-2020-1472 fails many times, and then empties a controller's password.
author: Exhibit
level: medium
tags: [attack.t1210, attack.t1068]
correlation:
  type: temporal
  rules: [netlogon_refused, anonymous_password]
  group-by: [Computer]
  timespan: 1m
falsepositives:
  - A machine with a stale password, while another renews its own
---
title: Account created and soon deleted from another session
id: bc8a9a5c-fffb-4a49-a853-c295bd1a4d3a
status: experimental
description: When a password is refused, Windows itself deletes the new account, but in the session that made it.
author: Exhibit
level: medium
tags: [attack.t1136, attack.t1070.009]
correlation:
  type: value_count
  rules: [user_made, account_deleted]
  group-by: [Computer, TargetSid]
  timespan: 15m
  condition: {field: SubjectLogonId, gte: 2}
falsepositives:
  - A mistake put right
---
title: 'Step: a service is installed'
id: 0b1ee7fb-f3c1-46d6-9b7a-b637ad46aa80
name: service_made
status: experimental
author: Exhibit
level: informational
logsource: {product: windows, service: system}
detection:
  sign:
    EventID: 7045
    ServiceName|exists: true
  condition: sign
---
title: 'Step: a service does not answer at its start'
id: 42a19851-daee-49cf-89a3-71a7d4321d22
name: service_silent
status: experimental
author: Exhibit
level: informational
logsource: {product: windows, service: system}
detection:
  sign:
    EventID: 7009
    param2|exists: true
  condition: sign
---
title: New service ran a program that is no service
id: 591ff771-ce6a-4ba2-8542-377cb44ca038
status: experimental
description: A plain command runs as SYSTEM all the same, but never reports to the service manager.
author: Exhibit
level: medium
tags: [attack.t1569.002, attack.t1543.003]
correlation:
  type: temporal_ordered
  rules: [service_made, service_silent]
  group-by: [Computer, service]
  timespan: 1m
  aliases:
    service: {service_made: ServiceName, service_silent: param2}
falsepositives:
  - A faulty installer
