title: Scheduled task created by command
id: a1ed9fe5-b174-5060-9e04-bb667ca9734a
status: experimental
author: Exhibit
level: low
tags: [attack.t1053.005]
logsource: {product: windows, category: action}
detection:
  sign:
    Command|contains: ['schtasks *-create ', 'register-scheduledtask -', 'register-scheduledjob -', '.registertaskdefinition ']
  condition: sign
falsepositives:
  - Installers and administrators
---
title: Scheduled task made to run a script host
id: ec109cf6-abc7-5815-9d29-b2e2d2ece2a5
status: experimental
author: Exhibit
level: medium
tags: [attack.t1053.005]
logsource: {product: windows, category: action}
detection:
  sign:
    Command|re:
      - '(schtasks .*-(create|change) |new-scheduledtaskaction ).*( cmd |%comspec%|powershell|pwsh|mshta|wscript|cscript|regsvr32|rundll32|\\users\\public\\|\\temp\\|%temp%|%appdata%|\\perflogs\\)'
      - 'schtasks .*-create .*-sc (minute|once) .*-ru (system|nt authority)'
      - 'schtasks .*-create .*-xml [^ ]*\\users\\public\\'
  condition: sign
falsepositives:
  - Maintenance scripts
---
title: Job scheduled with at
id: 5b724bb4-618a-46c6-8b1e-836d0d66023f
status: experimental
author: Exhibit
level: medium
tags: [attack.t1053.002]
logsource: {product: windows, category: process_creation}
detection:
  sign:
    Image|endswith: '\at.exe'
    CommandLine|contains: ':'
  condition: sign
falsepositives:
  - Old scripts
---
title: Scheduled task hidden in the registry
id: 0c8d817b-289a-42a7-9bc5-637784226a90
status: experimental
author: Exhibit
level: high
tags: [attack.t1053.005, attack.t1564]
logsource: {product: windows, category: registry_delete}
detection:
  sign:
    TargetObject|contains: '\schedule\taskcache\tree\'
    TargetObject|endswith: ['\sd', '\index']
  usual:
    Image|endswith: [
      '\system32\svchost.exe', 'c:\windows\winsxs\\*\tiworker.exe', 'c:\windows\system32\poqexec.exe',
      'c:\windows\servicing\trustedinstaller.exe', 'c:\$windows.~bt\\*']
  condition: sign and not usual
fields: [TargetObject]
falsepositives:
  - None known
---
title: Scheduled task written straight into the registry
id: 2e27cd28-cb93-4d4e-9f9a-0de9aff44a35
status: experimental
author: Exhibit
level: medium
tags: [attack.t1053.005, attack.t1112]
logsource: {product: windows, category: action}
detection:
  sign:
    Setting|contains: '\schedule\taskcache\'
  usual:
    Image|endswith: [
      '\system32\svchost.exe', 'c:\windows\winsxs\\*\tiworker.exe', 'c:\windows\system32\poqexec.exe',
      'c:\windows\servicing\trustedinstaller.exe', 'c:\$windows.~bt\\*', 'system']
  condition: sign and not usual
fields: [TargetObject]
falsepositives:
  - Upgrades of Windows
---
title: Service created or redirected by command
id: a7404f12-b0ca-591f-a5fb-ba2635f5a485
status: experimental
author: Exhibit
level: medium
tags: [attack.t1543.003]
logsource: {product: windows, category: action}
detection:
  sign:
    Command|re:
      - ' sc .*(create|config) .*binpath ?='
      - 'new-service (-|[^ ]+ -)'
      - 'set-service .*-binarypathname'
      - ' nssm install '
      - 'wmic service .*call (create|change) '
  condition: sign
falsepositives:
  - Installers and administrators
---
title: Service set to run a command when it fails
id: b5acaecc-454f-492c-a617-e7ad75101382
status: experimental
author: Exhibit
level: medium
tags: [attack.t1543.003]
logsource: {product: windows, category: action}
detection:
  sign1:
    Command|contains: ' sc *failure *command='
  sign2:
    Setting|contains: '\failurecommand='
  usual:
    Setting|endswith: ['\failurecommand=', '\failurecommand=not used']
  condition: (sign1) or (sign2 and not usual)
fields: [TargetObject]
falsepositives:
  - Monitoring of services
---
title: Service permissions rewritten
id: 243ba078-cab0-584f-983b-48ff9c4ea0a2
status: experimental
author: Exhibit
level: medium
tags: [attack.t1543.003, attack.t1574.011]
logsource: {product: windows, category: action}
detection:
  sign1:
    Setting|contains: '\services\\*\security\security='
    Image|endswith: ['\reg.exe', '\regedit.exe', '\cmd.exe', '\powershell.exe', '\pwsh.exe']
  sign2:
    Command|contains: [
      ' sdset ', 'set-service *-securitydescriptorsddl', 'subinacl *-service *-grant', 'set-acl *\currentcontrolset\services',
      'get-acl *\currentcontrolset\services']
  condition: 1 of sign*
falsepositives:
  - Hardening scripts
---
title: Service started or stopped by command
id: 210f85d9-b6cc-4cca-af40-f1b369539c00
status: experimental
author: Exhibit
level: low
tags: [attack.t1569.002, attack.t1489]
logsource: {product: windows, category: action}
detection:
  sign:
    Command|re: [' (sc|net) (start|stop|delete) [^ ]', '(stop|start)-service -name ']
  condition: sign
falsepositives:
  - Installers and administrators
---
title: Service's program set by hand in the registry
id: 8bf5b3fb-d9e6-4bfb-8233-b099cfc6d4ec
status: experimental
author: Exhibit
level: medium
tags: [attack.t1543.003, attack.t1574.011]
logsource: {product: windows, category: action}
detection:
  sign:
    Setting|contains: ['\services\\*\imagepath=', '\services\\*\servicedll=']
    Image|endswith: [
      '\reg.exe', '\regedit.exe', '\cmd.exe', '\powershell.exe', '\pwsh.exe', '\wscript.exe', '\cscript.exe', '\mshta.exe',
      '\regsvr32.exe', '\rundll32.exe']
  condition: sign
fields: [TargetObject]
falsepositives:
  - Installers of drivers
---
title: Accessibility program replaced or given a debugger
id: cce2c3d4-986a-591d-a69d-b1efea6b4428
status: experimental
author: Exhibit
level: high
tags: [attack.t1546.008]
logsource: {product: windows, category: action}
detection:
  sign1:
    Command|re: '(copy|copy-item|takeown|icacls| move| move-item| ren|rename|mklink)\b.*[ \\](sethc|utilman|osk|magnify|narrator|displayswitch|atbroker)( |\.exe)'
  sign2:
    Setting|re: '(?i)\\(sethc|utilman|osk|magnify|narrator|displayswitch|atbroker)\.exe\\debugger=.'
  condition: 1 of sign*
fields: [TargetObject]
falsepositives:
  - None known
---
title: Shell opened from the logon screen
id: 64ee9e5c-7dbb-4723-a9a6-a87a210afd94
status: experimental
author: Exhibit
level: high
tags: [attack.t1546.008]
logsource: {product: windows, category: process_creation}
detection:
  sign1:
    ParentImage|endswith: ['\winlogon.exe', '\utilman.exe', '\atbroker.exe']
    Image|endswith: ['\cmd.exe', '\powershell.exe', '\taskmgr.exe']
    CommandLine|contains: ['sethc.exe', 'utilman.exe', 'osk.exe', 'magnify.exe', 'narrator.exe', 'displayswitch.exe']
  sign2:
    Image|endswith: ['\sethc.exe', '\utilman.exe', '\osk.exe', '\magnify.exe', '\narrator.exe', '\displayswitch.exe', '\atbroker.exe']
    OriginalFileName: ['cmd.exe', 'powershell.exe', 'taskmgr.exe', 'explorer.exe']
  sign3:
    ParentImage|endswith: ['\sethc.exe', '\utilman.exe', '\osk.exe', '\magnify.exe', '\narrator.exe', '\displayswitch.exe']
    Image|endswith: [
      '\cmd.exe', '\powershell.exe', '\pwsh.exe', '\wscript.exe', '\cscript.exe', '\mshta.exe', '\regsvr32.exe', '\certutil.exe',
      '\bitsadmin.exe', '\whoami.exe', '\net.exe', '\net1.exe', '\nltest.exe', '\systeminfo.exe', '\tasklist.exe', '\quser.exe',
      '\ipconfig.exe']
  condition: 1 of sign*
falsepositives:
  - None known
---
title: WMI subscription made by command
id: 903f6a01-b95c-5cdb-8e4b-ae3dc1803b73
status: experimental
author: Exhibit
level: medium
tags: [attack.t1546.003]
logsource: {product: windows, category: action}
detection:
  sign:
    Command|contains: [
      'commandlineeventconsumer', 'activescripteventconsumer', '__filtertoconsumerbinding', 'wmic *__eventfilter create',
      'mofcomp *\users\', 'mofcomp *\temp\']
  usual:
    Command|contains: ['get-wmiobject *-class __filtertoconsumerbinding', 'get-ciminstance *__filtertoconsumerbinding']
  condition: sign and not usual
falsepositives:
  - Management agents
---
title: Compatibility shim installed
id: fd66455a-f9de-4c21-912a-a451231ac178
status: experimental
author: Exhibit
level: medium
tags: [attack.t1546.011]
logsource: {product: windows, category: action}
detection:
  sign1:
    Command|contains: 'sdbinst *.sdb'
  sign2:
    Setting|contains: ['\appcompatflags\installedsdb\\*\databasepath=', '\appcompatflags\custom\']
  usual:
    Command|contains: [':\program files', 'iisexpressshim']
  condition: (sign1 and not usual) or sign2
fields: [TargetObject]
falsepositives:
  - Fixes for old applications
---
title: Module added to a web, mail or name server
id: 94ebdad0-23b3-4c98-b551-d8d878b95ead
status: experimental
author: Exhibit
level: medium
tags: [attack.t1505.004, attack.t1505.002, attack.t1574.001]
logsource: {product: windows, category: action}
detection:
  sign1:
    Command|contains: [
      'appcmd *install module', 'appcmd *add module', 'new-webglobalmodule -', 'new-webmanagedmodule -', 'install-transportagent -',
      'enable-transportagent -', 'dnscmd *-serverlevelplugindll', 'gacutil *-i *\users\']
  sign2:
    Setting|contains: ['\serverlevelplugindll=', '\dhcpserver\parameters\calloutdlls=']
  condition: 1 of sign*
fields: [TargetObject]
falsepositives:
  - Installing a server's extension
---
title: Netsh helper or file handler set by command
id: 328955ee-a99d-4443-9977-49eff0e62e82
status: experimental
author: Exhibit
level: medium
tags: [attack.t1546.007, attack.t1546.001]
logsource: {product: windows, category: action}
detection:
  sign:
    Command|contains: ['netsh *add helper ', ' ftype *=', ' assoc .*=']
  condition: sign
falsepositives:
  - Installers and administrators
---
title: Scheduled task run, changed or removed by command
id: 4e10da6a-7648-4a4a-9c17-5e9001c48f96
status: experimental
author: Exhibit
level: low
tags: [attack.t1053.005]
logsource: {product: windows, category: action}
detection:
  sign:
    Command|re: ['schtasks (.* )?-(run|change|delete) ', '(start|set|unregister)-scheduledtask -']
  condition: sign
falsepositives:
  - Installers and administrators
---
title: Start of a service changed by command
id: 9a4e160d-8e55-46e7-b0fb-d8173aab5fa5
status: experimental
author: Exhibit
level: low
tags: [attack.t1543.003, attack.t1489]
logsource: {product: windows, category: action}
detection:
  sign:
    Command|re: [' sc .*config .*start ?=', 'set-service .*-startuptype']
  condition: sign
falsepositives:
  - Installers and administrators
---
title: Rights to manage this host remotely rewritten
id: d8a13d4b-5600-4304-9a61-8ba43d4df6c3
status: experimental
author: Exhibit
level: medium
tags: [attack.t1021.006, attack.t1098]
logsource: {product: windows, category: action}
detection:
  sign:
    Command|contains: [
      'set-pssessionconfiguration *-securitydescriptor', 'set-pssessionconfiguration *-showsecuritydescriptorui',
      'register-pssessionconfiguration *-runascredential', 'set-remotewmi ', 'set-remotepsremoting ', 'add-remoteregbackdoor',
      'winrm set *allowunencrypted=true', 'set-item *allowunencrypted *true']
  condition: sign
falsepositives:
  - Delegating administration
