title: SQL Server option for running outside code switched
id: a808aeea-4d1a-46d8-a5f9-3d797f32de8f
status: experimental
author: Exhibit
level: medium
tags: [attack.t1505.001, attack.t1059]
logsource: {product: windows, service: application}
detection:
  sign:
    EventID: 15457
    Data: ['xp_cmdshell', 'Ole Automation Procedures', 'clr enabled', 'clr strict security', 'Ad Hoc Distributed Queries',
      'external scripts enabled', 'scan for startup procs']
  on:
    Data: '1'
  condition: sign and on
fields: [Data]
falsepositives:
  - Administrators and installers
---
title: SQL Server refused to run an operating system command
id: bf52826e-8eb1-498d-b8a7-8af1599c4cde
status: experimental
author: Exhibit
level: medium
tags: [attack.t1505.001, attack.t1059]
logsource: {product: windows, service: application}
detection:
  sign:
    EventID: 15281
    Data|contains: ['xp_cmdshell', 'sp_OA', 'OpenRowset']
  condition: sign
fields: [Data]
falsepositives:
  - Old maintenance jobs
---
title: SQL Server told to run outside code
id: 14db8869-6d6e-4ec6-ad56-681f7728856c
status: experimental
author: Exhibit
level: medium
tags: [attack.t1505.001, attack.t1059]
logsource: {product: windows}
detection:
  sign:
    EventID: 33205
    Data|contains: ['xp_cmdshell', 'sp_OACreate', 'sp_addextendedproc', 'sp_procoption', 'sp_execute_external_script', 'create assembly',
      'xp_regwrite', 'trustworthy on']
  condition: sign
fields: [Data]
falsepositives:
  - Maintenance jobs
---
title: SQL Server runs a procedure at start, or trusts a database
id: 5b966e7a-df21-4676-851b-f59926de8d33
status: experimental
author: Exhibit
level: medium
tags: [attack.t1505.001]
logsource: {product: windows, service: application}
detection:
  sign_startup:
    EventID: 17135
  sign_trust:
    EventID: 5084
    Data|all: ['TRUSTWORTHY', 'ON']
  usual:
    Data: ['sp_ssis_startup', 'sp_MSrepl_startup', 'msdb']
  condition: 1 of sign* and not usual
fields: [Data]
falsepositives:
  - Replication, and some business programs
---
title: SQL Server's auditing changed or stopped
id: e6591a9f-e7f3-4420-8335-070dcc379df1
status: experimental
author: Exhibit
level: medium
tags: [attack.t1685]
logsource: {product: windows}
detection:
  event:
    EventID: 33205
  sign_statement:
    Data|contains:
      - 'alter server audit'
      - 'drop server audit'
      - 'alter database audit'
      - 'drop database audit'
      - 'sp_trace_setstatus'
      - 'sp_configure*default trace enabled'', 0'
      - 'sp_configure*c2 audit mode'', 0'
  sign_session:
    Data|contains|all: ['action_id:AUSC', 'destroyed']
  usual:
    Data|contains: ['state = on', 'state=on']
  condition: event and 1 of sign* and not usual
fields: [Data]
falsepositives:
  - Setting up auditing
---
title: Member added to a role in SQL Server
id: d38ed42a-d5bc-47f4-ae9d-063e6ce9aaae
status: experimental
author: Exhibit
level: medium
tags: [attack.t1098]
logsource: {product: windows}
detection:
  sign:
    EventID: 33205
    Data|contains:
      - 'action_id:APRL'
      - 'grant control'
      - 'grant impersonate'
      - 'grant alter any'
      - 'sp_addsrvrolemember'
      - 'alter server role*add member'
  condition: sign
fields: [Data]
falsepositives:
  - Administration of databases
---
title: Login or user created in SQL Server
id: 2fb5c8d2-2abf-4985-afb9-330f82f602d0
status: experimental
author: Exhibit
level: medium
tags: [attack.t1136, attack.t1098]
logsource: {product: windows}
detection:
  sign:
    EventID: 33205
    Data|contains: ['create login', 'create user', 'sp_addlogin', 'sp_grantlogin']
  condition: sign
fields: [Data]
falsepositives:
  - Administration of databases
---
title: SQL Server login enabled, renamed or given a new password
id: 41aba45a-3e1d-4a3a-af19-982902d570bd
status: experimental
author: Exhibit
level: medium
tags: [attack.t1098, attack.t1078]
logsource: {product: windows}
detection:
  sign:
    EventID: 33205
    Data|contains: ['action_id:LGEA', 'action_id:PWR', 'action_id:LGNM', 'action_id:PWU']
  condition: sign
fields: [Data]
falsepositives:
  - Administration of databases
---
title: SQL Server login or membership removed
id: ab0eb342-ea75-4006-95ba-fab98c70a5dc
status: experimental
author: Exhibit
level: low
tags: [attack.t1531, attack.t1098]
logsource: {product: windows}
detection:
  sign:
    EventID: 33205
    Data|contains: ['action_id:LGDA', 'action_id:DPRL', 'drop login', 'drop user']
  condition: sign
fields: [Data]
falsepositives:
  - Administration of databases
---
title: SQL Server's built-in administrator logged on
id: 9b191712-e5f6-4717-82e5-6ee3734b0c0e
status: experimental
author: Exhibit
level: low
tags: [attack.t1078.001]
logsource: {product: windows}
detection:
  sign_log:
    EventID: [18453, 18454]
    Data: 'sa'
  sign_audit:
    EventID: 33205
    Data|re: '(?s)action_id:LGIS.*server_principal_sid:01\s'
  condition: 1 of sign*
fields: [Data]
falsepositives:
  - Programs that were set up with that login
---
title: Logon to SQL Server tried with a disabled login
id: d6ec235a-beb7-46f4-bb00-812725d63cab
status: experimental
author: Exhibit
level: medium
tags: [attack.t1078.001, attack.t1110]
logsource: {product: windows, service: application}
detection:
  sign:
    EventID: 18470
  condition: sign
fields: [Data]
falsepositives:
  - Programs with an old setting
---
title: SQL Server started for one user alone
id: 1f924aba-b338-433b-abc9-87f84acb9d79
status: experimental
description: In this mode every local administrator is an administrator of the server. Setup uses it too, and names itself.
author: Exhibit
level: medium
tags: [attack.t1098, attack.t1548]
logsource: {product: windows, service: application}
detection:
  sign:
    EventID: 17115
    Data|re: '(?m)^\s*[-/][mf](\s|$|"|SQLCMD)'
  usual:
    Data|contains: 'SqlSetup'
  condition: sign and not usual
fields: [Data]
falsepositives:
  - Recovery of a database or of a lost password
---
title: SQL Server's password hashes read
id: 63aed8ce-6783-4953-af21-20b71d5f3dd0
status: experimental
author: Exhibit
level: medium
tags: [attack.t1003, attack.t1555]
logsource: {product: windows}
detection:
  sign:
    EventID: 33205
    Data|contains: ['password_hash', 'sysxlgns', 'syslnklgns', "'PasswordHash'"]
  condition: sign
fields: [Data]
falsepositives:
  - Moving logins to another server
---
title: SQL Server told to reach a network share
id: 9e05ce9a-202b-4df2-903f-771ab0b0b9b1
status: experimental
author: Exhibit
level: medium
tags: [attack.t1187]
logsource: {product: windows}
detection:
  sign:
    EventID: 33205
    Data|contains: ['xp_dirtree*\\\\', 'xp_fileexist*\\\\', 'xp_subdirs*\\\\']
  condition: sign
fields: [Data]
falsepositives:
  - Backups to a file server
---
title: Database dropped from SQL Server
id: 51fb592c-f50a-4873-9a2c-369a6283aae4
status: experimental
author: Exhibit
level: medium
tags: [attack.t1485]
logsource: {product: windows}
detection:
  sign:
    EventID: 33205
    Data|contains: 'drop database '
  usual:
    Data|contains: 'drop database audit'
  condition: sign and not usual
fields: [Data]
falsepositives:
  - Administration of databases
---
title: SQL Server's audit shows a logon tried with a disabled login
id: 3ed67491-bcae-4796-8366-915efc68105a
status: experimental
description: State 7 is a disabled login with a wrong password, and error 18470 one with the right password.
author: Exhibit
level: medium
tags: [attack.t1078.001, attack.t1110]
logsource: {product: windows}
detection:
  event:
    EventID: 33205
    Data|contains: 'action_id:LGIF'
  sign:
    Data|contains: ['<state>7</state>', '<error>0x00004826</error>']
  condition: event and sign
falsepositives:
  - A program that still has the old login
---
title: SQL Server loaded the means to run commands
id: 09fae64c-27f6-4a1e-9cc9-09807f9463d2
status: experimental
author: Exhibit
level: medium
tags: [attack.t1505.001, attack.t1059]
logsource: {product: windows, service: application}
detection:
  sign:
    EventID: 8128
    Data: ['xp_cmdshell', 'sp_OACreate']
  condition: sign
falsepositives:
  - Old jobs that call the shell
---
title: SQL Server given a job that runs commands, or a link to another server
id: 4c12236a-0897-4a49-b5cf-0e6cbb3ecd77
status: experimental
author: Exhibit
level: medium
tags: [attack.t1505.001, attack.t1053]
logsource: {product: windows}
detection:
  sign:
    EventID: 33205
    Data|contains:
      - 'sp_add_jobstep*CmdExec'
      - 'sp_add_jobstep*PowerShell'
      - 'sp_addlinkedserver'
      - 'sp_addlinkedsrvlogin'
      - 'sp_add_trusted_assembly'
      - ' on all server*for logon'
  condition: sign
falsepositives:
  - Administration of the database
---
title: SQL Server user acted as its administrator
id: a56386e9-8768-4af2-82bf-5fdb24ba619a
status: experimental
author: Exhibit
level: medium
tags: [attack.t1078.001, attack.t1548]
logsource: {product: windows}
detection:
  sign:
    EventID: 33205
    Data|re|i: 'exec(ute)? as (login ?= ?n?''sa''|user ?= ?n?''dbo'')'
  condition: sign
falsepositives:
  - Deployment scripts
---
title: Database backed up to a folder that anyone can read
id: 87c1488b-8a34-4d0b-9069-dee1ec934382
status: experimental
author: Exhibit
level: medium
tags: [attack.t1213.006, attack.t1074.001]
logsource: {product: windows}
detection:
  sign_log:
    EventID: 18264
  sign_audit:
    EventID: 33205
    Data|contains: 'backup database'
  also:
    Data|contains: ['\users\public\', '\perflogs\', '\windows\tasks\', '\windows\temp\', '\wwwroot\']
  condition: 1 of sign* and also
falsepositives:
  - A copy made in a hurry
