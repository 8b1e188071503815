title: Firewall set to let everything in
id: 6c6aa451-9084-4afb-ae31-2c9d3fbbf857
status: experimental
description: Setting 17 is the default action for inbound traffic, and zero allows it.
author: Exhibit
level: medium
tags: [attack.t1686.003]
logsource: {product: windows, service: firewall-as}
detection:
  sign:
    EventID: [2003, 2082]
    SettingType: 17
    SettingValue: '00000000'
  condition: sign
fields: [Profiles, ModifyingUser, ModifyingApplication]
falsepositives:
  - Troubleshooting
---
title: Firewall rule deleted from a shell
id: 35631fe6-daac-40f0-b66e-392bffa3a137
status: experimental
author: Exhibit
level: low
tags: [attack.t1686.003]
logsource: {product: windows, service: firewall-as}
detection:
  sign:
    EventID: [2006, 2052]
    ModifyingApplication|endswith: ['\netsh.exe', '\powershell.exe', '\pwsh.exe']
  condition: sign
fields: [RuleName, ModifyingUser]
falsepositives:
  - Installers and removal scripts
---
title: Security product's connection blocked on its own host
id: 0fa84818-91af-4163-aef2-8f50e5114b8b
status: experimental
author: Exhibit
level: medium
tags: [attack.t1685, attack.t1686.003]
logsource: {product: windows, service: security}
detection:
  sign:
    EventID: 5157
    Direction: '%%14593'
    Application|endswith:
      - '\msmpeng.exe'
      - '\mssense.exe'
      - '\senseir.exe'
      - '\csfalconservice.exe'
      - '\sentinelagent.exe'
      - '\elastic-endpoint.exe'
      - '\winlogbeat.exe'
      - '\splunkd.exe'
  condition: sign
fields: [DestAddress, FilterRTID]
falsepositives:
  - A firewall that blocks all outbound traffic by default
---
title: Defender's guard of folders, networks or risky acts switched off
id: 33393009-133a-4b3a-b26d-009cf71e2dc0
status: experimental
author: Exhibit
level: medium
tags: [attack.t1685]
logsource: {product: windows, service: windefend}
detection:
  sign:
    EventID: 5007
    OldValue|endswith: ' = 0x1'
    NewValue: ['*\ASR\Rules\\* = 0x0', '*\EnableControlledFolderAccess = 0x0', '*\EnableNetworkProtection = 0x0']
  condition: sign
falsepositives:
  - A change of policy
---
title: Defender kept a shell from protected folders or the disk's sectors
id: 8f483f5b-9d09-47a5-b3e8-111328d7eb01
status: experimental
author: Exhibit
level: medium
tags: [attack.t1486, attack.t1561]
logsource: {product: windows, service: windefend}
detection:
  sign:
    EventID: [1123, 1127]
    ProcessName|contains:
      - '\cmd.exe'
      - '\powershell.exe'
      - '\pwsh.exe'
      - '\wscript.exe'
      - '\cscript.exe'
      - '\mshta.exe'
      - '\rundll32.exe'
      - '\regsvr32.exe'
      - '\users\public\'
      - '\perflogs\'
      - '\windows\tasks\'
  condition: sign
fields: [Path, User]
falsepositives:
  - A user's script that writes to Documents
---
title: Defender's record of detections erased by a user
id: b05dadd2-9aca-43b3-9718-0631ff1f4e99
status: experimental
author: Exhibit
level: medium
tags: [attack.t1070, attack.t1685]
logsource: {product: windows, service: windefend}
detection:
  sign:
    EventID: 1013
    SID|startswith: 'S-1-5-21-'
  condition: sign
fields: [User]
falsepositives:
  - A user who tidies the history
---
title: Key of a security policy made by a shell
id: f568cf5b-c93b-4350-9355-bf6e028dc93c
status: experimental
description: Group policy writes these keys as a rule. A log may show the key and not the value that was then set.
author: Exhibit
level: medium
tags: [attack.t1112, attack.t1685]
logsource: {product: windows, category: registry_add}
detection:
  sign:
    TargetObject|contains:
      - '\policies\microsoft\windows nt\terminal services'
      - '\policies\microsoft\windows defender'
      - '\policies\microsoft\windowsfirewall'
      - '\policies\microsoft\fve'
      - '\control\minint'
      - '\currentversion\silentprocessexit\'
      - '\winlogon\specialaccounts'
    Image|endswith: ['\reg.exe', '\cmd.exe', '\powershell.exe', '\pwsh.exe', '\wscript.exe', '\cscript.exe', '\mshta.exe']
  condition: sign
falsepositives:
  - Scripts that harden or prepare a machine
---
title: Setting of a defence deleted by command
id: 039a5b98-0129-46c4-bd22-5b2c9866e758
status: experimental
author: Exhibit
level: medium
tags: [attack.t1685, attack.t1112]
logsource: {product: windows, category: action}
detection:
  sign:
    Command|re:
      - '(reg delete|remove-itemproperty|remove-item) .*(runasppl|lsacfgflags|\\amsi\\providers|scriptblocklogging|\\services\\(windefend|sense|sysmon)|\\policies\\microsoft\\windows defender)'
  condition: sign
falsepositives:
  - Troubleshooting
---
title: Signing or encryption of network logons relaxed
id: cfc944cc-5222-4ff6-8201-bd64ac11f151
status: experimental
author: Exhibit
level: medium
tags: [attack.t1689, attack.t1557.001]
logsource: {product: windows, category: action}
detection:
  sign_setting:
    Setting|endswith:
      - '\requiresecuritysignature=0'
      - '\ldapserverintegrity=0'
      - '\ldapenforcechannelbinding=0'
      - '\requiresignorseal=0'
      - '\allowinsecureguestauth=1'
      - '\enableplaintextpassword=1'
      - '\lanmanserver\parameters\smb1=1'
      - '\strongcertificatebindingenforcement=0'
      - '\ntlmminclientsec=0'
      - '\allowencryptionoracle=2'
    Image|endswith:
      - '\reg.exe'
      - '\cmd.exe'
      - '\powershell.exe'
      - '\pwsh.exe'
      - '\wscript.exe'
      - '\cscript.exe'
      - '\mshta.exe'
      - '\regedit.exe'
  sign_command:
    Command|re: 'set-smb(server|client)configuration .*-(requiresecuritysignature[ :]\$?false|enablesmb1protocol[ :]\$?true|enableinsecureguestlogons[ :]\$?true)'
  condition: 1 of sign*
falsepositives:
  - Making an old device work
---
title: Event log shrunk, moved or locked in the registry
id: 7d202907-ffaa-41e7-9fe0-51af1ea88091
status: experimental
author: Exhibit
level: medium
tags: [attack.t1685.001, attack.t1112]
logsource: {product: windows, category: action}
detection:
  sign:
    Setting|re: '(?i)\\(eventlog\\(security|system|application)\\(maxsize=\d{1,7}$|file=|retention=4294967295)|winevt\\channels\\[^=]*\\(channelaccess=|enabled=0$))'
    Image|endswith:
      - '\reg.exe'
      - '\cmd.exe'
      - '\powershell.exe'
      - '\pwsh.exe'
      - '\wscript.exe'
      - '\cscript.exe'
      - '\mshta.exe'
      - '\regedit.exe'
  condition: sign
falsepositives:
  - Setting up the forwarding of events
---
title: Windows' defences against exploits switched off by command
id: b596d4ba-974f-467d-aad0-296dc40b5f99
status: experimental
author: Exhibit
level: medium
tags: [attack.t1685]
logsource: {product: windows, category: action}
detection:
  sign:
    Command|re:
      - 'set-processmitigation .*-disable '
      - 'bcdedit .*(nx alwaysoff|hypervisorlaunchtype off|vsmlaunchtype off|disable-lsa-iso|disableelamdrivers (on|yes))'
      - 'citool .*(--remove-policy|-rp) '
      - '(add|set)-mppreference .*-attacksurfacereductionrules_actions (disabled|0) '
  condition: sign
falsepositives:
  - Making room for another hypervisor or an old program
---
title: Boot loader replaced or its partition opened
id: 6d834f06-86c6-4bb8-ad15-98646d7f7a9e
status: experimental
author: Exhibit
level: medium
tags: [attack.t1542.003]
logsource: {product: windows, category: action}
detection:
  sign:
    Command|re:
      - 'bcdedit .*-set bootmgr path '
      - ' mountvol [a-z]: -s '
      - '(copy|move|copy-item| ren) .*\\efi\\(microsoft\\)?boot\\'
  condition: sign
falsepositives:
  - Repairing a boot, or installing a second system
---
title: Sleep or hibernation switched off by command
id: 037b42fa-0290-4667-922b-ed354ab8f2c1
status: experimental
author: Exhibit
level: low
tags: [attack.t1653]
logsource: {product: windows, category: action}
detection:
  sign:
    Command|re: ['powercfg .*(-(change|x) -?(standby|hibernate)-timeout-[ad]c 0|-h(ibernate)? off)']
  condition: sign
falsepositives:
  - Setting up a server or a kiosk
---
title: Web traffic sent to a proxy script at a bare address or in a file
id: f958d54a-5102-4088-b284-43b9395c4223
status: experimental
author: Exhibit
level: medium
tags: [attack.t1090, attack.t1557]
logsource: {product: windows}
detection:
  sign:
    EventID: 5600
    Channel|contains: 'WinINet'
    pwszAutoConfigUrl|re|i: '^(file:|https?://\d+\.\d+\.\d+\.\d+[:/])'
  condition: sign
falsepositives:
  - Clients of a VPN or a web filter
---
title: Web proxy set from a shell
id: ce22a7d9-7d50-4a38-9371-dfd35e32a562
status: experimental
author: Exhibit
level: medium
tags: [attack.t1090, attack.t1557]
logsource: {product: windows, category: action}
detection:
  sign:
    Setting|contains: ['\internet settings\autoconfigurl=', '\internet settings\proxyserver=']
    Image|endswith: ['\reg.exe', '\cmd.exe', '\powershell.exe', '\pwsh.exe', '\wscript.exe', '\cscript.exe', '\mshta.exe']
  condition: sign
falsepositives:
  - Logon scripts
---
title: Root certificate written to the registry by a shell
id: 6a70b902-c202-464e-a2d5-72a48cd69c45
status: experimental
author: Exhibit
level: medium
tags: [attack.t1553.004]
logsource: {product: windows, category: action}
detection:
  sign:
    Setting|contains: '\systemcertificates\root\certificates\\*\blob='
    Image|endswith:
      - '\reg.exe'
      - '\cmd.exe'
      - '\powershell.exe'
      - '\pwsh.exe'
      - '\wscript.exe'
      - '\cscript.exe'
      - '\mshta.exe'
      - '\certutil.exe'
  condition: sign
falsepositives:
  - Installing a company's own authority
---
title: Linux subsystem turned on
id: 4170f843-a3a0-4315-ad8b-3fd971efcfbe
status: experimental
author: Exhibit
level: low
tags: [attack.t1564.006]
logsource: {product: windows}
detection:
  sign:
    EventID: 7
    Provider_Name: 'Microsoft-Windows-Servicing'
    UpdateName: 'Microsoft-Windows-Subsystem-Linux'
  condition: sign
falsepositives:
  - Developers
---
title: Service or component that exploits aim at crashed
id: 4943df29-d0fe-4ae4-9646-cfcf046cbbff
status: experimental
author: Exhibit
level: medium
tags: [attack.t1210, attack.t1203]
logsource: {product: windows, service: application}
detection:
  event:
    EventID: 1000
    Provider_Name: 'Application Error'
  sign_classic:
    Data: ['dns.exe', 'EQNEDT32.EXE', 'svchost.exe_TermService']
  sign_named:
    AppName: ['dns.exe', 'EQNEDT32.EXE', 'svchost.exe_TermService']
  condition: event and 1 of sign*
falsepositives:
  - Faults in those programs
---
title: Remote control program installed from a package
id: c5ca9886-a777-4301-9b21-b193d60f973a
status: experimental
author: Exhibit
level: medium
tags: [attack.t1219.002]
logsource: {product: windows, service: application}
detection:
  sign:
    EventID: 1033
    Provider_Name: 'MsiInstaller'
    Data|contains:
      - 'anydesk'
      - 'screenconnect'
      - 'ateraagent'
      - 'splashtop'
      - 'rustdesk'
      - 'netsupport'
      - 'tightvnc'
      - 'ultravnc'
      - 'remote utilities'
  condition: sign
falsepositives:
  - Tools of the help desk
---
title: Office asked whether a document may start a shell
id: b90f9d01-f32d-4ed1-9622-c947e17392fb
status: experimental
author: Exhibit
level: medium
tags: [attack.t1559.002, attack.t1204.002]
logsource: {product: windows, service: office-alerts}
detection:
  sign:
    EventID: 300
    Data|contains: ['cmd.exe', 'powershell', 'mshta.exe']
  condition: sign
falsepositives:
  - A message that quotes such a name
---
title: Driver installed from outside the system and program folders
id: ce21c9ba-0136-47ae-8be6-1702669d1a49
status: experimental
author: Exhibit
level: medium
tags: [attack.t1543.003, attack.t1014]
logsource: {product: windows}
detection:
  sign_system:
    EventID: 7045
    ImagePath: '*:\\*.sys'
  sign_security:
    EventID: 4697
    ServiceFileName: '*:\\*.sys'
  usual_system:
    ImagePath|contains: [':\windows\', ':\program files', ':\programdata\microsoft\', ':\users\', '\temp\']
  usual_security:
    ServiceFileName|contains: [':\windows\', ':\program files', ':\programdata\microsoft\', ':\users\', '\temp\']
  condition: 1 of sign* and not 1 of usual*
fields: [ServiceName]
falsepositives:
  - Portable tools for hardware
---
title: Printer pointed at a file that can be run
id: eefd0621-2462-49dd-8dcd-09a721b4d04f
status: experimental
description: The sixth value is the job's port, which the spooler writes to as SYSTEM.
author: Exhibit
level: medium
tags: [attack.t1068, attack.t1547.010]
logsource: {product: windows, service: printservice-operational}
detection:
  sign:
    EventID: 307
    Param6|endswith: ['.dll', '.exe', '.bat', '.ps1', '.vbs']
  condition: sign
fields: [Param3, Param5]
falsepositives:
  - None known
