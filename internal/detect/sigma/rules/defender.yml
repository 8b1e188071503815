title: Defender found malware
id: 1bfd13b7-40d8-5d51-8372-b2580cd71992
status: experimental
author: Exhibit
level: high
tags: [attack.t1204]
logsource: {product: windows, service: windefend}
detection:
  sign:
    EventID: [1006, 1116, 1015]
  usual:
    ThreatName|startswith: ['PUA:', 'Adware:', 'BrowserModifier:', 'SettingsModifier:', 'Misleading:', 'Program:', 'App:', 'Virus:DOS/EICAR']
  condition: sign and not usual
fields: [ThreatName, Path, ProcessName, DetectionUser]
falsepositives:
  - Test files
---
title: Defender found unwanted software or a test file
id: 54a5946e-0fdc-41d9-981f-c786745afb6d
status: experimental
author: Exhibit
level: medium
tags: [attack.t1204]
logsource: {product: windows, service: windefend}
detection:
  sign:
    EventID: [1006, 1116, 1015]
    ThreatName|startswith: ['PUA:', 'Adware:', 'BrowserModifier:', 'SettingsModifier:', 'Misleading:', 'Program:', 'App:', 'Virus:DOS/EICAR']
  condition: sign
fields: [ThreatName, Path, ProcessName, DetectionUser]
falsepositives:
  - Bundled installers, and tests of the antivirus
---
title: Defender named a tool for stealing passwords
id: 01e1c9e2-9837-4aa7-8430-10fcb20577f8
status: experimental
author: Exhibit
level: medium
tags: [attack.t1003]
logsource: {product: windows, service: windefend}
detection:
  sign:
    EventID: [1006, 1007, 1116, 1117]
    ThreatName|contains: ['mimikatz', 'mikatz', 'lsass', 'lazagne', 'pwdump', 'credump', 'dumpert', 'secretsdump', 'rubeus']
  condition: sign
fields: [ThreatName, Path, ProcessName]
falsepositives:
  - Security tests
---
title: Defender acted against a threat
id: f832e355-9fe8-4f21-af49-0254c83bdf44
status: experimental
author: Exhibit
level: low
tags: [attack.t1204]
logsource: {product: windows, service: windefend}
detection:
  sign:
    EventID: [1007, 1117]
  condition: sign
fields: [ThreatName, Path, ActionName]
falsepositives:
  - Test files
---
title: Defender failed to remove a threat, or it was restored
id: 1687665e-be90-4fb2-868a-9bec4ec3c2df
status: experimental
author: Exhibit
level: medium
tags: [attack.t1204, attack.t1685]
logsource: {product: windows, service: windefend}
detection:
  sign:
    EventID: [1008, 1009, 1118, 1119]
  condition: sign
fields: [ThreatName, Path, User]
falsepositives:
  - A file that was already gone, or wrongly flagged
---
title: Defender protection turned off
id: a8735b5d-6f92-581b-9bb8-f9e14899bb03
status: experimental
author: Exhibit
level: medium
tags: [attack.t1685]
logsource: {product: windows, service: windefend}
detection:
  sign:
    EventID: [5001, 5010, 5012]
  condition: sign
fields: [ProductName]
falsepositives:
  - Another antivirus taking over
---
title: Defender blocked a change to its settings
id: d56dd71e-8f9c-48b0-ad3c-0e80bed2bc09
status: experimental
author: Exhibit
level: medium
tags: [attack.t1685]
logsource: {product: windows, service: windefend}
detection:
  sign:
    EventID: 5013
  condition: sign
fields: [Value]
falsepositives:
  - Policy that conflicts with tamper protection
---
title: Defender exclusion added
id: 86b85bd1-8490-5039-a97b-0f42874a7a04
status: experimental
author: Exhibit
level: medium
tags: [attack.t1685, attack.t1564.012]
logsource: {product: windows, service: windefend}
detection:
  sign:
    EventID: 5007
    NewValue|contains: ['\exclusions\', '\ASROnlyExclusions\']
  condition: sign
fields: [NewValue]
falsepositives:
  - Administrators and installers
---
title: Defender setting weakened
id: ab6636c7-39ec-49df-ae6f-4cdd1ba229d3
status: experimental
author: Exhibit
level: medium
tags: [attack.t1685]
logsource: {product: windows, service: windefend}
detection:
  event:
    EventID: 5007
  sign_off:
    NewValue|endswith: ['\DisableRealtimeMonitoring = 0x1', '\DisableBehaviorMonitoring = 0x1', '\DisableIOAVProtection = 0x1',
      '\DisableScriptScanning = 0x1', '\DisableOnAccessProtection = 0x1', '\DisableBlockAtFirstSeen = 0x1', '\DisableAntiSpyware = 0x1',
      '\DisableAntiVirus = 0x1', '\DisableArchiveScanning = 0x1']
  sign_allowed:
    NewValue: '*DefaultAction\\* = 0x6'
  sign_tamper:
    OldValue|endswith: '\TamperProtection = 0x5'
    NewValue|endswith: ['\TamperProtection = 0x4', '\TamperProtection = 0x0']
  usual:
    NewValue|startswith: 'Default\'
  condition: event and 1 of sign* and not usual
fields: [NewValue, OldValue]
falsepositives:
  - Administrators, and another antivirus taking over
---
title: Defender stopped a risky act
id: f5aafdd1-f07a-43a5-99a6-fac9a7a9d131
status: experimental
description: Attack surface reduction and network protection. The rule for LSASS is left out, since many harmless programs meet it.
author: Exhibit
level: medium
tags: [attack.t1204]
logsource: {product: windows, service: windefend}
detection:
  sign:
    EventID: [1121, 1126]
  usual:
    ID: '9e6c4e1f-7d60-472f-ba1a-a39ef669e4b2'
  condition: sign and not usual
fields: [ProcessName, Path, ID, User]
falsepositives:
  - Macros and tools that the rules were not tuned for
---
title: Defender kept a shell or a user's program from LSASS
id: 10711c1a-4c32-4f58-9fd1-734f73d23f89
status: experimental
author: Exhibit
level: medium
tags: [attack.t1003.001]
logsource: {product: windows, service: windefend}
detection:
  sign:
    EventID: [1121, 1122]
    ID: '9e6c4e1f-7d60-472f-ba1a-a39ef669e4b2'
    ProcessName|contains: ['\cmd.exe', '\powershell.exe', '\powershell_ise.exe', '\pwsh.exe', '\wscript.exe', '\cscript.exe', '\mshta.exe',
      '\rundll32.exe', '\regsvr32.exe', '\users\public\', '\perflogs\', '\$recycle.bin\', '\windows\tasks\', '\windows\debug\',
      '\windows\tracing\', '\windows\fonts\', '\windows\help\', '\spool\drivers\color\', '%public%', '\desktop\', '\downloads\']
  condition: sign
fields: [ProcessName, User]
falsepositives:
  - Installers that list processes
