title: Event log cleared by command
id: 15bb8a89-667f-5fb5-b36d-2339172ad4b9
status: experimental
author: Exhibit
level: high
tags: [attack.t1685.005]
logsource: {product: windows, category: action}
detection:
  sign:
    Command|re:
      - 'wevtutil (cl|clear-log) (security|system|application|windows powershell|[^ ]*(sysmon|powershell|terminalservices|windows defender))'
      - '(clear|remove)-eventlog (-logname )?(security|system|application|windows powershell|microsoft-)'
      - 'nteventlog .*cleareventlog'
      - '( del |remove-item ).*\\winevt\\logs'
  condition: sign
falsepositives:
  - Preparing a machine image
---
title: Some log cleared by command
id: 02b1028c-ae39-54ba-9a1d-ea494565ea5d
status: experimental
author: Exhibit
level: medium
tags: [attack.t1685.005]
logsource: {product: windows, category: action}
detection:
  sign1:
    Command|contains: ['clear-eventlog *$', 'remove-eventlog *$', '.clearlog ', '.cleareventlog ', 'clear-winevent ']
  sign2:
    Command|contains: ['wevtutil cl ', 'wevtutil clear-log ']
  core:
    Command|re: 'wevtutil (cl|clear-log) (security|system|application|windows powershell|[^ ]*(sysmon|powershell|terminalservices|windows defender))'
  condition: sign1 or (sign2 and not core)
falsepositives:
  - Clean-up scripts
---
title: Auditing turned off by command
id: 7d6c45a4-a6bc-59d8-8e63-76e83300a24c
status: experimental
author: Exhibit
level: high
tags: [attack.t1685.001]
logsource: {product: windows, category: action}
detection:
  sign:
    Command|re:
      - 'auditpol .*(-success:disable .*-failure:disable|-failure:disable .*-success:disable|-clear |-remove )'
      - '(logman (stop|delete|update)|remove-etwtraceprovider|stop-etwtracesession) .*(eventlog-|sysmon|defender)'
      - 'wevtutil (sl|set-log) .*(security|sysmon|powershell|defender).*-(e|enabled):false'
      - 'event::(drop|clear)'
  condition: sign
falsepositives:
  - Administrators tuning the audit policy
---
title: Logging reduced
id: 14e3f70c-afa5-45d7-a33a-bf146298bd3a
status: experimental
author: Exhibit
level: medium
tags: [attack.t1685.001]
logsource: {product: windows, category: action}
detection:
  sign1:
    Command|re:
      - 'auditpol .*(:disable|-restore )'
      - 'wevtutil (sl|set-log) .*-((e|enabled):false|(ms|maxsize):\d{1,7} |ca:)'
      - 'appcmd .*dontlog:true'
      - 'limit-eventlog -'
  sign2:
    Setting|endswith: [
      '\enablescriptblocklogging=0', '\enablemodulelogging=0', '\enabletranscripting=0', '\etwenabled=0', '\complus_etwenabled=0',
      '\processcreationincludecmdline_enabled=0', '\services\eventlog\start=4', '\autologger\eventlog-*\start=0',
      '\autologger\eventlog-security\\*enabled=0', '\channels\\*sysmon*\enabled=0', '\channels\\*powershell/operational\enabled=0',
      '\channels\\*defender/operational\enabled=0']
  sign3:
    Setting|contains: ['\control\minint', '\services\eventlog\security\customsd=']
  sign4:
    Command|contains: ['reg add *\control\minint', 'new-item *\control\minint']
  condition: 1 of sign*
falsepositives:
  - Administrators tuning their logs
---
title: Logs or the audit policy read by command
id: 362ea9f6-8a21-46cf-a85c-c90536197bf6
status: experimental
author: Exhibit
level: low
tags: [attack.t1654, attack.t1082]
logsource: {product: windows, category: action}
detection:
  sign:
    Command|contains: ['auditpol -get', 'auditpol -list', 'auditpol -backup', 'wevtutil qe ', 'wevtutil epl ', 'wevtutil el ']
  condition: sign
falsepositives:
  - Administrators
---
title: Defender weakened by command
id: b3c6f765-d000-5e8a-b03b-8138a1d5254a
status: experimental
author: Exhibit
level: high
tags: [attack.t1685]
logsource: {product: windows, category: action}
detection:
  sign:
    Command|re:
      - 'set-mppreference .*-(disable(realtimemonitoring|behaviormonitoring|ioavprotection|scriptscanning|blockatfirstseen|intrusionpreventionsystem)|drtm)[ :](\$?true|1)'
      - 'set-mppreference .*threatdefaultaction (allow|6)'
      - 'mpcmdrun .*-removedefinitions -all'
      - '(uninstall-windowsfeature|remove-windowsfeature|-disable-feature|disable-windowsoptionalfeature) .*windows-defender'
  condition: sign
falsepositives:
  - Test machines, and another antivirus taking over
---
title: Defender told to overlook something
id: 1550ffa5-5449-44f1-b2c7-00acbb99b764
status: experimental
author: Exhibit
level: medium
tags: [attack.t1685, attack.t1564.012]
logsource: {product: windows, category: action}
detection:
  sign1:
    Command|re:
      - '(add|set)-mppreference .*-(exclusion|attacksurfacereductiononlyexclusions|disable\w+[ :](\$?true|1)|mapsreporting (0|disabled)|enablecontrolledfolderaccess (0|disabled))'
      - 'msft_mppreference call '
  sign2:
    Setting|contains: '\windows defender\exclusions\'
  condition: 1 of sign*
falsepositives:
  - Administrators and installers adding exclusions
---
title: Defender turned off in the registry
id: c9783c3e-8722-5cde-a356-49e9c8f492ae
status: experimental
author: Exhibit
level: high
tags: [attack.t1685, attack.t1112]
logsource: {product: windows, category: action}
detection:
  sign:
    Setting|re:
      - '(?i)windows defender\\.*(disable(antispyware|antivirus|realtimemonitoring|behaviormonitoring|ioavprotection|onaccessprotection)=1|tamperprotection=0)$'
      - '(?i)\\services\\(windefend|wdfilter|wdboot|wdnissvc|sense|sysmon(64|drv)?)\\start=4$'
  usual1:
    Image|endswith: [
      '\system32\svchost.exe', '\system32\services.exe', 'c:\windows\winsxs\\*\tiworker.exe', 'c:\windows\system32\poqexec.exe',
      'c:\windows\servicing\trustedinstaller.exe', 'c:\$windows.~bt\\*']
  usual2:
    Image|startswith: ['c:\program files\', 'c:\program files (x86)\', 'c:\programdata\microsoft\windows defender\']
  condition: sign and not 1 of usual*
falsepositives:
  - Another antivirus taking over
---
title: Security service stopped by command
id: 6f2fb0a0-f91a-50ba-a4f3-5adcfa123a88
status: experimental
author: Exhibit
level: high
tags: [attack.t1685, attack.t1489]
logsource: {product: windows, category: action}
detection:
  sign:
    Command|re:
      - '( (sc|net1?) (stop|delete|pause)|stop-service( -name)?|taskkill .*-im|stop-process( -name)?|pskill|pssuspend) (windefend|msmpeng|mssense|sense|wdnissvc|sysmon(64|drv)?|eventlog|mpssvc|wscsvc|securityhealthservice|csfalconservice|sentinelagent|sepmasterservice|mcshield|savservice|ekrn|avp|cylancesvc) '
      - '( sc config|set-service( -name)?) (windefend|sense|wdnissvc|sysmon(64|drv)?|eventlog|mpssvc|wscsvc) .*disabled'
      - 'fltmc unload (sysmon|wdfilter|csagent|sentinel)'
  condition: sign
falsepositives:
  - Upgrades of the product
---
title: Security product removed or reconfigured by command
id: c63cade1-aad2-42e0-98d1-52f1169715ec
status: experimental
author: Exhibit
level: medium
tags: [attack.t1685]
logsource: {product: windows, category: action}
detection:
  sign:
    Command|re:
      - 'sysmon(64)? -u '
      - 'fltmc (unload|detach) '
      - 'wmic .*product .*(virus|security|defender|endpoint|protection|sophos|eset|kaspersky|mcafee|symantec|avast|avg|malware).* call uninstall'
      - 'wmic .*service .*(defend|sophos|eset|kaspersky|mcafee|symantec|sysmon).* (call (stopservice|changestartmode)|delete)'
      - 'werfaultsecure .*-encfile .*-type 268310'
      - 'schtasks .*-(disable|delete) .*\\windows\\(windows defender|systemrestore|exploitguard)'
      - 'schtasks .*\\windows\\(windows defender|systemrestore|exploitguard).*-(disable|delete) '
      - 'set-applockerpolicy -'
  condition: sign
falsepositives:
  - Upgrades of the product
---
title: Firewall turned off by command
id: f3829a5d-9997-5096-aae3-f8fdce5e93d2
status: experimental
author: Exhibit
level: medium
tags: [attack.t1686.003]
logsource: {product: windows, category: action}
detection:
  sign1:
    Command|re:
      - 'netsh .*firewall .*(state off|opmode (mode=)?disable|firewallpolicy allowinbound)'
      - 'set-netfirewallprofile .*-enabled[ :](\$?false|0)'
  sign2:
    Setting|endswith: '\enablefirewall=0'
  condition: 1 of sign*
falsepositives:
  - Troubleshooting
---
title: Firewall rule changed by command
id: 57d30e98-a54e-48b8-9239-d73ee87ee74e
status: experimental
author: Exhibit
level: low
tags: [attack.t1686.003]
logsource: {product: windows, category: action}
detection:
  sign:
    Command|re: ['netsh .*firewall (add|set|delete) ', '(new|set|remove|enable|disable)-netfirewallrule -']
  graver:
    Command|re: '(netsh .*firewall (add|set) |(new|enable)-netfirewallrule ).*([= ](3389|5985|5986|445|22|5900) |remote ?desktop|\\users\\public\\|\\temp\\)'
  condition: sign and not graver
falsepositives:
  - Installers and administrators
---
title: Firewall opened for remote control or a staged program
id: 4d1fc457-3141-47b6-9c91-83c618a3ceb5
status: experimental
author: Exhibit
level: medium
tags: [attack.t1686.003]
logsource: {product: windows, category: action}
detection:
  sign:
    Command|re: '(netsh .*firewall (add|set) |(new|enable)-netfirewallrule ).*([= ](3389|5985|5986|445|22|5900) |remote ?desktop|\\users\\public\\|\\temp\\)'
  condition: sign
falsepositives:
  - Administrators
---
title: Boot settings weakened
id: 958cfc2c-1acf-484f-9363-e4260fa31f0a
status: experimental
author: Exhibit
level: medium
tags: [attack.t1553.006, attack.t1688]
logsource: {product: windows, category: action}
detection:
  sign1:
    Command|re:
      - 'bcdedit .*(testsigning (on|yes)|nointegritychecks (on|yes)|disable_integrity_checks|safeboot (minimal|network))'
      - 'reg add .*\\safeboot\\'
  sign2:
    Setting|contains: '\control\safeboot\'
    Image|endswith: ['\reg.exe', '\cmd.exe', '\powershell.exe', '\pwsh.exe']
  condition: 1 of sign*
falsepositives:
  - Driver developers, and repairs
---
title: Change journal deleted or free space wiped
id: 4651bcfe-17c1-5e1f-a952-fc921bf4f35d
status: experimental
author: Exhibit
level: medium
tags: [attack.t1070, attack.t1485]
logsource: {product: windows, category: action}
detection:
  sign:
    Command|contains: [
      'fsutil usn deletejournal', ' cipher -w', 'fsutil file setzerodata', ' sdelete -', ' sdelete64 -', ' sdelete *:\', ' sdelete64 *:\']
  condition: sign
falsepositives:
  - Disk maintenance
---
title: Program deletes itself or its traces
id: 9ff6b40d-dca1-402a-98d5-8a4ba28212d9
status: experimental
author: Exhibit
level: medium
tags: [attack.t1070.004, attack.t1070.007]
logsource: {product: windows, category: action}
detection:
  sign:
    Command|re:
      - 'cmd .*(ping|timeout|choice) .*& (del|erase)\b.*( -f | -q )'
      - '( del |remove-item ).*(\\prefetch\\|\\recent\\|\\inetpub\\logs)'
      - 'reg delete .*(\\runmru|\\terminal server client)'
  condition: sign
falsepositives:
  - Uninstallers
---
title: File's dates set by a script
id: a3ebe6ba-93e3-47d8-83e6-8c67bfc8a3d6
status: experimental
author: Exhibit
level: medium
tags: [attack.t1070.006]
logsource: {product: windows, category: action}
detection:
  sign:
    Command|re: ['\.(creationtime|lastwritetime|lastaccesstime)(utc)? ?= ?[^=]', '::set(creation|lastwrite|lastaccess)time', ' timestomp ']
  condition: sign
falsepositives:
  - Scripts that restore files
---
title: System clock set by command
id: 1ef08620-4836-4783-9c28-2c06fabb6b52
status: experimental
author: Exhibit
level: low
tags: [attack.t1070.006]
logsource: {product: windows, category: action}
detection:
  sign:
    Command|re: [' set-date (-|\d)', 'cmd .*-c (date|time) \d']
  condition: sign
falsepositives:
  - Administrators
---
title: Mark of the web removed
id: 417c5d10-12ed-41ce-94ed-8cdc99d62e7c
status: experimental
author: Exhibit
level: low
tags: [attack.t1553.005]
logsource: {product: windows, category: action}
detection:
  sign:
    Command|contains: ['unblock-file -', '| unblock-file', 'remove-item *zone.identifier']
  condition: sign
falsepositives:
  - Users who trust a download
---
title: Permissions on files opened up or taken over
id: d5f2ffc2-fd62-4ed8-b9b3-14565676ed9c
status: experimental
author: Exhibit
level: low
tags: [attack.t1222.001]
logsource: {product: windows, category: action}
detection:
  sign:
    Command|re: ['[ i]cacls .*-(grant|g|deny|setowner|reset)\b', 'takeown .*-f ']
  condition: sign
falsepositives:
  - Installers and administrators
---
title: Root certificate installed by command
id: 021767a8-9591-4284-affc-eae97c4e3ac5
status: experimental
author: Exhibit
level: medium
tags: [attack.t1553.004]
logsource: {product: windows, category: action}
detection:
  sign:
    Command|re: ['certutil .*-addstore (.* )?root ', 'import-certificate .*\\root ', 'certmgr .*-add .* root ']
  condition: sign
falsepositives:
  - Company authorities, and developers
---
title: Registry changed by command
id: dd6db852-6ced-4134-9324-47b80a1bb039
status: experimental
author: Exhibit
level: low
tags: [attack.t1112]
logsource: {product: windows, category: process_creation}
detection:
  sign1:
    Image|endswith: '\reg.exe'
    CommandLine|contains: [' add ', ' delete ', ' import ', ' restore ', ' load ']
  sign2:
    Image|endswith: ['\regedit.exe', '\regini.exe']
    CommandLine|contains: ['.reg', '.ini']
  condition: 1 of sign*
falsepositives:
  - Installers and administrators
---
title: Links to remote files allowed
id: e7f57152-2901-4451-9556-d1ba88f14a95
status: experimental
author: Exhibit
level: medium
tags: [attack.t1222.001]
logsource: {product: windows, category: action}
detection:
  sign:
    Command|contains: ['symlinkevaluation *r2l:1', 'symlinkevaluation *r2r:1']
  condition: sign
falsepositives:
  - File servers
---
title: Name resolution or the web proxy redirected
id: 506456ae-bcf2-48fc-bf30-94d365e7442e
status: experimental
author: Exhibit
level: medium
tags: [attack.t1557, attack.t1565.001]
logsource: {product: windows, category: action}
detection:
  sign:
    Command|re:
      - '(>|add-content|set-content|out-file|copy) ?.*\\drivers\\etc\\hosts '
      - 'dnscmd .*(-enableglobalqueryblocklist 0|-globalqueryblocklist )'
      - 'set-dnsserverglobalqueryblocklist -'
      - 'add-dnsclientnrptrule -'
      - 'netsh winhttp set proxy'
  condition: sign
falsepositives:
  - Network administrators and developers
---
title: Windows Update switched off
id: c2af1480-dedc-40d5-995a-586feed77115
status: experimental
author: Exhibit
level: low
tags: [attack.t1685]
logsource: {product: windows, category: action}
detection:
  sign1:
    Command|re: '(sc config|set-service) .*wuauserv .*disabled'
  sign2:
    Setting|endswith: ['\noautoupdate=1', '\services\wuauserv\start=4', '\disablewindowsupdateaccess=1']
  condition: 1 of sign*
falsepositives:
  - Test machines and images
---
title: Tool started that blinds security products
id: 819185f3-1853-406a-b7e7-e908b407b575
status: experimental
author: Exhibit
level: high
tags: [attack.t1685]
logsource: {product: windows, category: action}
detection:
  sign:
    Command|contains: [
      ' edrsilencer ', ' blockedr ', ' edrsandblast ', ' backstab -', ' pplkiller ', ' defendnot', ' dcontrol -d', 'invoke-phant0m',
      ' eventcleaner ']
  condition: sign
falsepositives:
  - Authorised security testing
