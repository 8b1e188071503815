title: Auto-elevating program starts a shell
id: 223066b1-707c-53e4-bb7b-f5d2979d78e9
status: experimental
author: Exhibit
level: high
tags: [attack.t1548.002]
logsource: {product: windows, category: process_creation}
detection:
  sign:
    ParentImage|endswith: [
      '\fodhelper.exe', '\computerdefaults.exe', '\eventvwr.exe', '\sdclt.exe', '\wsreset.exe', '\slui.exe', '\changepk.exe',
      '\compmgmtlauncher.exe', '\pkgmgr.exe', '\cliconfg.exe', '\migwiz.exe', '\mcx2prov.exe', '\winsat.exe', '\iscsicpl.exe',
      '\dccw.exe', '\msconfig.exe', '\systempropertiesadvanced.exe', '\systempropertiesprotection.exe', '\systempropertieshardware.exe',
      '\systempropertiescomputername.exe', '\systempropertiesremote.exe', '\systempropertiesperformance.exe', '\wusa.exe']
    Image|endswith: [
      '\cmd.exe', '\powershell.exe', '\pwsh.exe', '\wscript.exe', '\cscript.exe', '\mshta.exe', '\regsvr32.exe', '\certutil.exe',
      '\bitsadmin.exe']
  usual:
    ParentImage|endswith: '\msconfig.exe'
    CommandLine|contains: ' /k '
  condition: sign and not usual
falsepositives:
  - None known
---
title: Auto-elevating program starts a program it has no use for
id: 46b1c054-7e60-43e7-922c-85cc82d7748a
status: experimental
author: Exhibit
level: medium
tags: [attack.t1548.002]
logsource: {product: windows, category: process_creation}
detection:
  sign1:
    ParentImage|endswith: [
      '\fodhelper.exe', '\computerdefaults.exe', '\eventvwr.exe', '\wsreset.exe', '\changepk.exe', '\compmgmtlauncher.exe',
      '\cliconfg.exe', '\consent.exe']
  sign2:
    ParentImage|endswith: '\sdclt.exe'
    Image|endswith: '\control.exe'
    IntegrityLevel: 'High'
  sign3:
    ParentImage|endswith: [
      '\sysprep.exe', '\dism.exe', '\dismhost.exe', '\mmc.exe', '\taskmgr.exe', '\perfmon.exe', '\cleanmgr.exe', '\control.exe',
      '\osk.exe', '\netplwiz.exe']
    Image|endswith: ['\cmd.exe', '\powershell.exe']
    IntegrityLevel: 'High'
  usual:
    Image|endswith: ['\mmc.exe', '\werfault.exe', '\conhost.exe', '\slui.exe', '\systemsettings.exe', '\winstore.app.exe']
  condition: 1 of sign* and not usual
falsepositives:
  - Repair and set-up tools
---
title: Elevated COM object starts a program
id: d8fb52bf-5ed8-4f3d-a911-7202d10f9e9a
status: experimental
description: The ids are those of CMSTPLUA, CMLUAUTIL, the colour management proxy, the security centre and the Internet Explorer add-on installer.
author: Exhibit
level: high
tags: [attack.t1548.002, attack.t1218.003]
logsource: {product: windows, category: process_creation}
detection:
  sign:
    ParentImage|endswith: '\dllhost.exe'
    ParentCommandLine|contains: [
      '{3e5fc7f9-9a51-4367-9063-a120244fbec7}', '{3e000d72-a845-4cd9-bd83-80c07c3b881f}', '{d2e7041b-2927-42fb-8e9f-7ce93b6dc937}',
      '{e9495b87-d950-4ab5-87a5-ff6d70bf3e90}', '{bdb57ff2-79b9-4205-9447-f5fe85f37312}']
  usual:
    Image|endswith: ['\werfault.exe', '\dccw.exe']
  condition: sign and not usual
falsepositives:
  - Connection profiles of old VPN clients
---
title: Handler hijacked to bypass UAC
id: b5969141-5892-5143-b75d-ac4c90507bb3
status: experimental
author: Exhibit
level: high
tags: [attack.t1548.002, attack.t1112]
logsource: {product: windows, category: action}
detection:
  sign1:
    Setting|contains: [
      '\ms-settings\shell\open\command\', '\ms-settings\curver\', '\mscfile\shell\open\command\', '\exefile\shell\runas\command\',
      '\exefile\shell\open\command\', '\folder\shell\open\command\', '\launcher.systemsettings\shell\open\command\',
      '\appx82a6gwre4fdg3bt635tn5ctqjf8msdd2\shell\open\command\\*=*.exe', '\app paths\control.exe\', '\environment\windir=',
      '\environment\systemroot=']
    Setting|startswith: 'hku\'
  sign2:
    Setting|contains: '\icm\calibration\displaycalibrator='
  usual:
    Setting|endswith: ['\environment\windir=%systemroot%', '\system32\dccw.exe']
  condition: 1 of sign* and not usual
falsepositives:
  - None known
---
title: Key used to bypass UAC made or removed
id: 2bc58c84-0469-4f6e-9561-3585a4ca98b3
status: experimental
author: Exhibit
level: medium
tags: [attack.t1548.002]
logsource: {product: windows, category: registry_event}
detection:
  sign:
    TargetObject|startswith: 'hku\'
    TargetObject|contains: [
      'classes\ms-settings\shell', 'classes\mscfile\shell', 'classes\exefile\shell\runas', '\shell\open\command\symboliclinkvalue',
      '\environment\windir']
    EventType: ['CreateKey', 'DeleteKey', 'DeleteValue', 'RenameKey']
  condition: sign
falsepositives:
  - None known
---
title: Command shaped to bypass UAC
id: 474157d7-c209-428e-a7ac-0b45c4734c1f
status: experimental
author: Exhibit
level: high
tags: [attack.t1548.002]
logsource: {product: windows, category: action}
detection:
  sign:
    Command|contains: [
      'wusa * -extract:*\system32', 'wusa * -extract:*\windows\ehome', 'schtasks *-run *\diskcleanup\silentcleanup -i',
      'invoke-bypassuac', 'invoke-eventvwrbypass', 'invoke-fodhelperbypass', 'invoke-wscriptbypassuac', 'invoke-envbypass', ' akagi32 ',
      ' akagi64 ', 'uacme ']
  condition: sign
falsepositives:
  - None known
---
title: Disk clean-up task runs another program
id: 1c730b6c-9a22-4d4b-8171-cc4822308c18
status: experimental
author: Exhibit
level: high
tags: [attack.t1548.002]
logsource: {product: windows, category: process_creation}
detection:
  sign:
    CommandLine|contains: '\system32\cleanmgr.exe /autoclean'
  usual:
    Image|endswith: ':\windows\system32\cleanmgr.exe'
  condition: sign and not usual
falsepositives:
  - None known
---
title: Program run from a look-alike of the Windows folder
id: f97bd881-5574-4985-b464-523195afd5d9
status: experimental
author: Exhibit
level: high
tags: [attack.t1548.002, attack.t1036.005]
logsource: {product: windows, category: process_creation}
detection:
  sign1:
    Image|contains: [':\windows \', '\system32 \']
  sign2:
    CommandLine|contains: ':\windows \system32'
  condition: 1 of sign*
falsepositives:
  - None known
---
title: File planted for an auto-elevating program
id: 9bafb4ae-a3d4-4d92-9a91-4352437df01a
status: experimental
author: Exhibit
level: high
tags: [attack.t1548.002, attack.t1574.001]
logsource: {product: windows, category: file_event}
detection:
  sign1:
    TargetFilename|contains: [
      ':\windows \', '\system32\\*.exe.local\', '\appdata\local\microsoft\event viewer\recentviews',
      '\appdata\local\microsoft\windowsapps\\*.dll']
  sign2:
    TargetFilename|endswith: ['.dll', '.exe', '.manifest']
    TargetFilename|startswith: ['c:\windows\system32\', 'c:\windows\syswow64\', 'c:\windows\ehome\', 'c:\windows\microsoft.net\']
    Image|endswith: '\wusa.exe'
  usual:
    Image|endswith: [
      '\mmc.exe', 'c:\windows\winsxs\\*\tiworker.exe', 'c:\windows\system32\poqexec.exe', 'c:\windows\servicing\trustedinstaller.exe',
      'c:\$windows.~bt\\*']
  condition: 1 of sign* and not usual
fields: [TargetFilename]
falsepositives:
  - None known
---
title: User Account Control weakened
id: 11bb234a-99e1-437a-b830-b053b1a2d13a
status: experimental
author: Exhibit
level: medium
tags: [attack.t1548.002, attack.t1112]
logsource: {product: windows, category: action}
detection:
  sign:
    Setting|endswith: [
      '\enablelua=0', '\consentpromptbehavioradmin=0', '\promptonsecuredesktop=0', '\localaccounttokenfilterpolicy=1',
      '\alwaysinstallelevated=1', '\uacdisablenotify=1']
  condition: sign
falsepositives:
  - Group policy, and builds of test machines
---
title: Shell writes to a named pipe
id: 8e8fc8bc-0c86-5206-9c16-b41e2be82edc
status: experimental
author: Exhibit
level: high
tags: [attack.t1134.001]
logsource: {product: windows, category: process_creation}
detection:
  sign:
    CommandLine|contains: 'echo *>*\\\\.\pipe\'
  condition: sign
falsepositives:
  - Scripts that talk to a local service
---
title: Service account's program starts a shell as SYSTEM
id: 9531dbf0-dd3d-4cca-b6d7-7eeda1b54b47
status: experimental
description: Sysmon names accounts in the language of Windows, so these are the common spellings of the two service accounts.
author: Exhibit
level: high
tags: [attack.t1134.001, attack.t1134.002, attack.t1068]
logsource: {product: windows, category: process_creation}
detection:
  sign:
    IntegrityLevel: 'System'
    User|endswith: ['\system', '\système', '\sistema', '\система']
    ParentUser|contains: [
      '\network service', '\local service', 'iis apppool\', 'nt service\', '\netzwerkdienst', '\lokaler dienst', '\service réseau',
      '\service local', '\servicio de red', '\servicio local']
    Image|endswith: [
      '\cmd.exe', '\powershell.exe', '\pwsh.exe', '\wscript.exe', '\cscript.exe', '\mshta.exe', '\regsvr32.exe', '\certutil.exe',
      '\bitsadmin.exe', '\whoami.exe', '\rundll32.exe']
  usual:
    ParentImage|endswith: '\wbem\wmiprvse.exe'
  condition: sign and not usual
fields: [ParentUser]
falsepositives:
  - None known
---
title: Shell started as SYSTEM by a user's program
id: 98909a2c-e4df-4230-97cc-99cc228dfbb2
status: experimental
author: Exhibit
level: medium
tags: [attack.t1134.002, attack.t1068]
logsource: {product: windows, category: process_creation}
detection:
  sign:
    IntegrityLevel: 'System'
    Image|endswith: ['\cmd.exe', '\powershell.exe', '\pwsh.exe']
  also1:
    ParentImage|startswith: 'c:\users\'
  also2:
    CommandLine|endswith: ['cmd.exe', 'cmd.exe"', 'cmd', 'powershell.exe', 'powershell.exe"', 'powershell']
  usual:
    ParentImage|startswith: ['c:\program files\', 'c:\program files (x86)\', 'c:\programdata\microsoft\windows defender\']
  condition: sign and 1 of also* and not usual
falsepositives:
  - Installers, and support tools
---
title: SYSTEM asks who it is
id: 461ecf4f-9184-467d-8b45-75bb35e091f0
status: experimental
author: Exhibit
level: medium
tags: [attack.t1033, attack.t1134]
logsource: {product: windows, category: process_creation}
detection:
  sign:
    Image|endswith: '\whoami.exe'
    IntegrityLevel: 'System'
  condition: sign
falsepositives:
  - Monitoring agents
---
title: Tool started that steals a token or seeks a way to elevate
id: 4833e70e-26b9-42ce-88a1-bb227a900986
status: experimental
author: Exhibit
level: high
tags: [attack.t1134, attack.t1068]
logsource: {product: windows, category: action}
detection:
  sign1:
    Command|re: '(juicy|rogue|sweet|rotten|god|bad|efs|local|generic|hot|sharpefs|coerced)potato'
  sign2:
    Command|contains: [
      'printspoofer', 'roguewinrm', 'invoke-tokenmanipulation', 'invoke-tokenduplication', ' list_tokens -', ' incognito execute',
      'token::elevate', 'invoke-allchecks', 'invoke-privesccheck', 'invoke-privescaudit', ' winpeas', ' sharpup ', 'invoke-serviceabuse',
      'invoke-nightmare', 'invoke-ms16', 'get-system -', '::createprocessfromparent', ' tokenvator']
  condition: 1 of sign*
falsepositives:
  - Authorised security testing
---
title: Script borrows the token of another process
id: 88e4d66f-ace3-47d7-8402-6ff154401dd5
status: experimental
author: Exhibit
level: medium
tags: [attack.t1134.001, attack.t1134.002]
logsource: {product: windows, category: ps_script}
detection:
  sign1:
    ScriptBlockText|contains: ['duplicatetoken', 'impersonateloggedonuser', 'impersonatenamedpipeclient']
    ScriptBlockText|contains|all: ['openprocesstoken', 'dllimport']
  sign2:
    ScriptBlockText|contains|all: ['updateprocthreadattribute', 'createprocess']
  condition: 1 of sign*
falsepositives:
  - Deployment scripts that start a program in a user's session
---
title: Program started as another account
id: 16339c77-5b0c-4da1-a4fe-3084e6ade707
status: experimental
author: Exhibit
level: low
tags: [attack.t1134.002, attack.t1078]
logsource: {product: windows, category: action}
detection:
  sign:
    Command|contains: [' runas *-user:', 'start-process *-credential ']
  condition: sign
falsepositives:
  - Administrators
---
title: Program started with borrowed or all-powerful rights
id: 68016b26-0c6c-4fcf-aa5f-237c01dec84d
status: experimental
author: Exhibit
level: medium
tags: [attack.t1134.002, attack.t1134.003]
logsource: {product: windows, category: action}
detection:
  sign:
    Command|re:
      - ' runas .*-(netonly|savecred) '
      - '(psexec|psexec64|paexec) (.* )?-s '
      - ' (nsudo\w*|advancedrun|nircmdc?) .*(-u:[ts]|-runas [48]|runassystem)'
  condition: sign
falsepositives:
  - Administrators
---
title: Pipe made to catch a privileged client
id: 3d9b49c0-b25f-487e-ba81-b920665be1e0
status: experimental
author: Exhibit
level: high
tags: [attack.t1134.001, attack.t1068]
logsource: {product: windows, category: pipe_created}
detection:
  sign:
    PipeName|contains: ['\pipe\spoolss', '\pipe\srvsvc', '\pipe\epmapper', '\pipe\lsarpc', '\pipe\efsrpc']
  usual:
    PipeName|startswith: '\pipe\'
  condition: sign and not usual
falsepositives:
  - None known
---
title: Library planted among printer drivers
id: 7ed2ecaf-7816-4c07-97bf-bfafc9ce84c9
status: experimental
author: Exhibit
level: medium
tags: [attack.t1068, attack.t1547.012]
logsource: {product: windows, category: file_event}
detection:
  sign:
    TargetFilename|contains: ['\spool\drivers\x64\3\old\\*.dll', '\spool\drivers\x64\3\new\\*.dll', '\spool\prtprocs\\*.dll']
  condition: sign
fields: [TargetFilename]
falsepositives:
  - Installing a printer
---
title: Printer port or driver pointed at a file
id: 3a99f3b7-eec3-443d-a60a-1d6f1bff9267
status: experimental
author: Exhibit
level: high
tags: [attack.t1068, attack.t1547.010, attack.t1574]
logsource: {product: windows, category: action}
detection:
  sign1:
    Setting|re:
      - '(?i)\\currentversion\\ports\\.*\.(dll|exe|bat|ps1)='
      - '(?i)\\print\\environments\\.*\\(configuration file|data file)=(kernelbase\.dll|ntdll\.dll|\\\\)'
      - '(?i)\\print\\environments\\.*(mimikatz|\\qms 810)'
  sign2:
    Command|re: 'add-printerport .*\.(dll|exe) '
  condition: 1 of sign*
fields: [TargetObject]
falsepositives:
  - None known
---
title: Weak permissions on services sought
id: 6e59e264-3f9a-4d8f-8b67-5fc936bb2414
status: experimental
author: Exhibit
level: medium
tags: [attack.t1574.010, attack.t1007]
logsource: {product: windows, category: action}
detection:
  sign:
    Command|re: ['accesschk(64)? .*-[a-z]*w', 'wmic service .*pathname.*findstr', 'reg query .*alwaysinstallelevated']
  condition: sign
falsepositives:
  - Audits
---
title: Program at a path that an unquoted service would run
id: a843803b-cb51-4af9-acaa-ed46f6a8014d
status: experimental
author: Exhibit
level: high
tags: [attack.t1574.009]
logsource: {product: windows, category: process_creation}
detection:
  sign:
    Image|endswith: [':\program.exe', ':\program files\common.exe', ':\program files (x86)\common.exe']
  condition: sign
falsepositives:
  - None known
---
title: Program in a user's folder runs as SYSTEM
id: cfe7c036-5d0b-45ac-8d63-9654b27fb820
status: experimental
author: Exhibit
level: medium
tags: [attack.t1134, attack.t1068]
logsource: {product: windows, category: process_creation}
detection:
  sign:
    IntegrityLevel: 'System'
    Image|contains: ['\users\\*\desktop\', '\users\\*\downloads\', '\users\\*\documents\', '\users\public\', '\appdata\roaming\']
  condition: sign
falsepositives:
  - Installers and support tools
---
title: Service account starts a tool of intruders
id: b96337cb-44cc-4b3e-9c97-21a337baf253
status: experimental
author: Exhibit
level: medium
tags: [attack.t1505.003, attack.t1068]
logsource: {product: windows, category: process_creation}
detection:
  sign:
    User|contains: ['iis apppool\', '\iusr', 'nt service\mssql', '\network service', '\local service']
    Image|endswith: ['\whoami.exe', '\nltest.exe', '\certutil.exe', '\bitsadmin.exe', '\mshta.exe']
  usual:
    ParentImage|endswith: ['\w3wp.exe', '\sqlservr.exe']
  condition: sign and not usual
falsepositives:
  - Monitoring agents
---
title: Service reconfigured by an account without elevation
id: 73f8df8b-5177-4bd1-b976-517481d5d254
status: experimental
author: Exhibit
level: medium
tags: [attack.t1574.011, attack.t1543.003]
logsource: {product: windows, category: process_creation}
detection:
  sign:
    IntegrityLevel: 'Medium'
    Image|endswith: ['\sc.exe', '\reg.exe']
    CommandLine|contains: ['config*binpath', 'failure*command', 'add*\services\\*imagepath', 'add*\services\\*servicedll']
  condition: sign
falsepositives:
  - Commands that fail for lack of rights
---
title: Printer added from a server on the internet
id: a9d1d13d-95fc-4787-a2a0-2dc5a95cf787
status: experimental
author: Exhibit
level: medium
tags: [attack.t1068, attack.t1574]
logsource: {product: windows, category: action}
detection:
  sign:
    Command|re: 'printui.* -in .*\\\\[^ \\]+\.(com|net|org|io|ru|cn|xyz)\\'
  condition: sign
falsepositives:
  - Print servers known by their full name
---
title: Library run to hand its token to a named pipe
id: c23ca1f7-9575-4584-873b-170f33e2c161
status: experimental
author: Exhibit
level: high
tags: [attack.t1134.001, attack.t1218.011]
logsource: {product: windows, category: process_creation}
detection:
  sign:
    CommandLine|contains: 'rundll32*.dll,a /p:'
  condition: sign
falsepositives:
  - Authorised security testing
