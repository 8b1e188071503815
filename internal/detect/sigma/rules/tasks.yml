title: Scheduled task registered
id: f1649985-00da-4ee8-8383-cc5bd8213c27
status: experimental
author: Exhibit
level: low
tags: [attack.t1053.005]
logsource: {product: windows}
detection:
  sign_security:
    EventID: 4698
    TaskName|exists: true
  sign_scheduler:
    EventID: 106
    Channel|contains: 'TaskScheduler'
  own:
    TaskName|startswith: '\Microsoft\Windows\'
  system_security:
    SubjectUserSid: ['S-1-5-18', 'S-1-5-19', 'S-1-5-20']
  system_scheduler:
    UserContext: ['S-1-5-18', '*$', '*\SYSTEM']
  condition: 1 of sign* and not (own and 1 of system*)
fields: [TaskName, SubjectUserName, UserContext]
falsepositives:
  - Installing software
---
title: Scheduled task changed or deleted by a user
id: 2595cc02-52a6-4ad3-87fb-ea50d0d05457
status: experimental
author: Exhibit
level: low
tags: [attack.t1053.005]
logsource: {product: windows, service: security}
detection:
  sign:
    EventID: [4699, 4702]
    SubjectUserSid|startswith: 'S-1-5-21-'
  condition: sign
fields: [TaskName, SubjectUserName]
falsepositives:
  - Updaters
---
title: Scheduled task runs a script host
id: e6b58c3a-5ebb-567f-a679-bf4bfa92107c
status: experimental
author: Exhibit
level: medium
tags: [attack.t1053.005]
logsource: {product: windows, service: security}
detection:
  sign_created:
    EventID: [4698, 4702]
    TaskContent|contains: &signs ['cmd.exe', 'cmd /', '%comspec%', 'powershell', 'pwsh', 'mshta', 'wscript', 'cscript', 'regsvr32', '>cmd<',
      'rundll32', 'certutil', 'bitsadmin', '.bat<', '.cmd<', '.ps1', '.js<', '.vbs<', '.hta<', '\users\public\', '\perflogs\',
      '\$recycle.bin\', '\windows\tasks\', '\windows\debug\', '\windows\tracing\', '\windows\fonts\', '\windows\help\',
      '\spool\drivers\color\', '%public%', '\temp\']
  sign_changed:
    EventID: 4702
    TaskContentNew|contains: *signs
  usual:
    TaskName|startswith: '\Microsoft\Windows\'
    SubjectUserName|endswith: '$'
  condition: 1 of sign* and not usual
fields: [TaskName, SubjectUserName]
falsepositives:
  - Maintenance scripts
---
title: Scheduled task runs hidden code or a remote shell's commands
id: 13b0d782-1fbc-4828-a07f-9cecd974c253
status: experimental
author: Exhibit
level: high
tags: [attack.t1053.005, attack.t1059]
logsource: {product: windows, service: security}
detection:
  sign_created:
    EventID: 4698
    TaskContent|contains: &signs ['frombase64string', 'downloadstring', 'scrobj.dll', 'javascript:', 'vbscript:', 'comsvcs*minidump',
      '\admin$\', '\temp\\*.tmp 2&gt;&amp;1', '\temp\\*.tmp 2>&1']
  sign_changed:
    EventID: 4702
    TaskContentNew|contains: *signs
  condition: 1 of sign*
fields: [TaskName, SubjectUserName]
falsepositives:
  - None known
---
title: Job scheduled with the old at service
id: b80fcbe9-0d9e-4157-8421-91c96d8971eb
status: experimental
author: Exhibit
level: medium
tags: [attack.t1053.002]
logsource: {product: windows}
detection:
  sign:
    EventID: [106, 4698]
    TaskName|re: '^\\At\d+$'
  condition: sign
fields: [TaskName, SubjectUserName, UserContext]
falsepositives:
  - Old scripts
---
title: Task for protection or backup disabled or deleted
id: 33ba0651-bc8d-48de-8c74-86987fc592ce
status: experimental
author: Exhibit
level: medium
tags: [attack.t1685, attack.t1490]
logsource: {product: windows}
detection:
  sign:
    EventID: [141, 142, 4699, 4701]
    TaskName|startswith: ['\Microsoft\Windows\Windows Defender\', '\Microsoft\Windows\SystemRestore\', '\Microsoft\Windows\WindowsBackup\',
      '\Microsoft\Windows\ExploitGuard\', '\Microsoft\Windows\BitLocker\']
  usual_security:
    SubjectUserSid: ['S-1-5-18', 'S-1-5-19', 'S-1-5-20']
  usual_scheduler:
    Security_UserID: 'S-1-5-18'
    UserName: ['*$', '*SYST*', 'S-1-5-18']
  condition: sign and not 1 of usual*
fields: [TaskName, SubjectUserName, UserName]
falsepositives:
  - Another product taking over
---
title: Task starts a script host
id: 4d2e8cc0-9d21-5940-ba50-963f521dbbb1
status: experimental
author: Exhibit
level: low
tags: [attack.t1053.005]
logsource: {product: windows, service: taskscheduler}
detection:
  sign:
    EventID: 129
    Path|contains: ['powershell', 'pwsh', 'mshta', 'wscript', 'cscript', 'cmd.exe', 'regsvr32']
  usual:
    TaskName|startswith: '\Microsoft\'
  condition: sign and not usual
fields: [TaskName]
falsepositives:
  - Maintenance scripts
---
title: Task starts a program from a writable folder
id: 6ad74504-3069-51eb-84c8-1046975f1217
status: experimental
author: Exhibit
level: medium
tags: [attack.t1053.005]
logsource: {product: windows, service: taskscheduler}
detection:
  sign:
    EventID: 129
    Path|contains: ['\users\public\', '\perflogs\', '\$recycle.bin\', '\windows\tasks\', '\windows\debug\', '\windows\tracing\',
      '\windows\fonts\', '\windows\help\', '\spool\drivers\color\', '%public%', '\appdata\local\temp\', '\windows\temp\']
  sign_action:
    EventID: 200
    ActionName|contains:
      - '\users\public\'
      - '\perflogs\'
      - '\$recycle.bin\'
      - '\windows\tasks\'
      - '\windows\debug\'
      - '\windows\tracing\'
      - '\windows\fonts\'
      - '\windows\help\'
      - '\spool\drivers\color\'
      - '%public%'
      - '\appdata\local\temp\'
      - '\windows\temp\'
  condition: 1 of sign*
fields: [TaskName]
falsepositives:
  - Updaters
---
title: Task made by a user runs an unprotected program as SYSTEM
id: 01427f16-42ac-436f-94ea-6bc32bb79b08
status: experimental
author: Exhibit
level: medium
tags: [attack.t1053.005]
logsource: {product: windows, service: security}
detection:
  sign:
    EventID: 4698
    SubjectUserSid|startswith: 'S-1-5-21-'
    TaskContent|contains: ['<UserId>S-1-5-18<', '<UserId>SYSTEM<', '\SYSTEM</UserId>']
  usual:
    TaskContent|contains: [':\Program Files', '%ProgramFiles', '\System32\', '<ComHandler>']
  condition: sign and not usual
fields: [TaskName, SubjectUserName]
falsepositives:
  - Programs that are installed outside Program Files
---
title: Task put among Windows' own by a user
id: a0e87ff5-6328-4504-ac48-93cc6c9713b7
status: experimental
author: Exhibit
level: medium
tags: [attack.t1053.005, attack.t1036.004]
logsource: {product: windows, service: security}
detection:
  sign:
    EventID: 4698
    TaskName|startswith: '\Microsoft\Windows\'
    TaskContent|contains: '<Command>'
    SubjectUserSid|startswith: 'S-1-5-21-'
  usual:
    SubjectUserName|endswith: '$'
  condition: sign and not usual
fields: [TaskName, SubjectUserName]
falsepositives:
  - Features of Windows that a user sets up, such as backup
