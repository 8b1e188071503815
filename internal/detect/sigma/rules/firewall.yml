title: Firewall turned off
id: b0350aea-7e87-42c0-beae-0f6915ed28cd
status: experimental
author: Exhibit
level: medium
tags: [attack.t1686.003]
logsource: {product: windows}
detection:
  sign_firewall:
    EventID: [2003, 2082]
    Channel|contains: 'Firewall'
    SettingType: 1
    SettingValue: '00000000'
  sign_security:
    EventID: 4950
    SettingType|contains: ['firewall', 'pare-feu']
    SettingValue: ['No', 'Nein', 'Non', 'Não', 'Nee', 'Нет']
  condition: 1 of sign*
fields: [Profiles, ProfileChanged, ModifyingUser, ModifyingApplication]
falsepositives:
  - Troubleshooting, and another firewall taking over
---
title: Firewall opened from a shell, or for a program in a writable folder
id: e0d901a6-f201-4f0b-9ddf-44bd9ae3ab75
status: experimental
author: Exhibit
level: medium
tags: [attack.t1686.003]
logsource: {product: windows, service: firewall-as}
detection:
  event:
    EventID: [2004, 2071, 2097]
    Action: 3
  sign_program:
    ApplicationPath|contains: ['\users\public\', '\perflogs\', '\$recycle.bin\', '\windows\tasks\', '\windows\debug\', '\windows\tracing\',
      '\windows\fonts\', '\windows\help\', '\spool\drivers\color\', '%public%', '\temp\']
  sign_shell:
    Direction: 1
    ModifyingApplication|endswith: ['\netsh.exe', '\powershell.exe', '\pwsh.exe', '\cscript.exe', '\wscript.exe']
  usual:
    ApplicationPath|contains: [':\Program Files', '%ProgramFiles']
  condition: event and 1 of sign* and not usual
fields: [RuleName, ApplicationPath, LocalPorts, ModifyingUser, ModifyingApplication]
falsepositives:
  - Installers that call netsh
---
title: Firewall rule added or changed by a user
id: 39efc580-36f9-497a-b2c5-05b42a26adbd
status: experimental
author: Exhibit
level: low
tags: [attack.t1686.003]
logsource: {product: windows, service: firewall-as}
detection:
  sign:
    EventID: [2004, 2005, 2071, 2073, 2097, 2099]
    Action: 3
    Direction: 1
    ModifyingUser|startswith: 'S-1-5-21-'
  condition: sign
fields: [RuleName, ApplicationPath, LocalPorts, ModifyingUser, ModifyingApplication]
falsepositives:
  - Installing roles and software
---
title: Firewall's rules wiped or reset by a user
id: fc0bf556-18fe-4cbf-a1f3-a5563e83cc07
status: experimental
author: Exhibit
level: medium
tags: [attack.t1686.003]
logsource: {product: windows, service: firewall-as}
detection:
  sign:
    EventID: [2032, 2033, 2059, 2060]
    ModifyingUser|startswith: 'S-1-5-21-'
  condition: sign
fields: [ModifyingUser, ModifyingApplication]
falsepositives:
  - Troubleshooting
---
title: Security product cut off from the network
id: 4edb04dd-be7d-4838-ab73-4615b20a6949
status: experimental
author: Exhibit
level: high
tags: [attack.t1685, attack.t1686.003]
logsource: {product: windows, service: firewall-as}
detection:
  sign:
    EventID: [2004, 2071, 2097]
    Action: 2
    Direction: 2
    ApplicationPath|endswith: ['\MsMpEng.exe', '\MsSense.exe', '\SenseIR.exe', '\CSFalconService.exe', '\SentinelAgent.exe',
      '\elastic-agent.exe', '\winlogbeat.exe', '\splunkd.exe']
    ModifyingApplication|endswith: ['\netsh.exe', '\WmiPrvSE.exe', '\powershell.exe', '\mmc.exe']
  condition: sign
fields: [RuleName, ApplicationPath, ModifyingApplication]
falsepositives:
  - None known
---
title: Script host or system tool connected to the Internet
id: 5084b222-7af6-417a-8eb0-4b1af5150846
status: experimental
author: Exhibit
level: medium
tags: [attack.t1071, attack.t1218]
logsource: {product: windows, service: security}
detection:
  sign:
    EventID: 5156
    Direction: '%%14593'
    Application|endswith: ['\mshta.exe', '\regsvr32.exe', '\wscript.exe', '\cscript.exe', '\certutil.exe', '\msbuild.exe',
      '\installutil.exe', '\regasm.exe', '\cmstp.exe', '\wmic.exe']
  usual:
    DestAddress|cidr: ['10.0.0.0/8', '172.16.0.0/12', '192.168.0.0/16', '127.0.0.0/8', '169.254.0.0/16', '100.64.0.0/10', '::1/128',
      'fe80::/10', 'fc00::/7']
  condition: sign and not usual
fields: [Application, DestAddress, DestPort]
falsepositives:
  - Scripts that fetch updates
---
title: Kerberos spoken by a program in a user's folder or a shell
id: 4f5a63b7-a759-474d-a3ed-4d32179035ae
status: experimental
description: On Windows, the LSA speaks Kerberos for every program.
author: Exhibit
level: medium
tags: [attack.t1558, attack.t1550.003]
logsource: {product: windows, service: security}
detection:
  sign:
    EventID: 5156
    Direction: '%%14593'
    DestPort: 88
    Application|contains: ['\cmd.exe', '\powershell.exe', '\powershell_ise.exe', '\pwsh.exe', '\wscript.exe', '\cscript.exe', '\mshta.exe',
      '\rundll32.exe', '\regsvr32.exe', '\users\', '\temp\']
  condition: sign
fields: [Application, DestAddress]
falsepositives:
  - Java programs and browsers installed for one user
---
title: Shell listens for connections
id: 210a4a32-c3e2-4c80-8a31-e9b6a9e98775
status: experimental
author: Exhibit
level: medium
tags: [attack.t1095, attack.t1571]
logsource: {product: windows, service: security}
detection:
  sign:
    EventID: 5154
    Application|endswith: ['\cmd.exe', '\powershell.exe', '\powershell_ise.exe', '\pwsh.exe', '\wscript.exe', '\cscript.exe', '\mshta.exe',
      '\rundll32.exe', '\regsvr32.exe', '\nc.exe', '\nc64.exe', '\ncat.exe', '\plink.exe']
  condition: sign
fields: [Application, SourcePort]
falsepositives:
  - Test servers written as scripts
---
title: Firewall opened to every program and port
id: 2f643a68-dba1-4f76-9119-64977e3964a3
status: experimental
author: Exhibit
level: medium
tags: [attack.t1686.003]
logsource: {product: windows, service: firewall-as}
detection:
  sign:
    EventID: [2004, 2005, 2071, 2073, 2097, 2099]
    Action: 3
    Direction: 1
    Protocol: 256
    RemoteAddresses: '\*'
    ApplicationPath: null
    ServiceName: null
    ModifyingUser|startswith: 'S-1-5-21-'
  condition: sign
fields: [RuleName, ModifyingUser, ModifyingApplication]
falsepositives:
  - Troubleshooting
---
title: Firewall given a new rule for remote control
id: 33ed4208-08aa-4435-9073-1b9e3e722ee6
status: experimental
description: Windows' own rules for these ports are left out.
author: Exhibit
level: medium
tags: [attack.t1686.003, attack.t1021]
logsource: {product: windows, service: firewall-as}
detection:
  sign:
    EventID: [2004, 2071, 2097]
    Action: 3
    Direction: 1
    LocalPorts: ['22', '23', '3389', '4444', '5900', '5985', '5986']
    ModifyingUser|startswith: 'S-1-5-21-'
  usual:
    EmbeddedContext|startswith: '@FirewallAPI.dll'
  condition: sign and not usual
fields: [RuleName, LocalPorts, ModifyingUser, ModifyingApplication]
falsepositives:
  - Setting up remote administration
---
title: Setting of a firewall profile changed
id: bada34ee-4b35-4a33-b895-9ec492c8f225
status: experimental
author: Exhibit
level: low
tags: [attack.t1686.003]
logsource: {product: windows}
detection:
  sign_firewall:
    EventID: [2003, 2082]
    Channel|contains: 'Firewall'
    ModifyingUser|startswith: 'S-1-5-21-'
  sign_security:
    EventID: 4950
    SettingType|exists: true
  usual:
    SettingValue: '00000000'
    SettingType: [1, 17]
  condition: 1 of sign* and not usual
fields: [SettingType, SettingValueString, SettingValue, ModifyingUser, ModifyingApplication]
falsepositives:
  - Administration
