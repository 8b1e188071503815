title: Run key points at a script host or writable folder
id: 329e0457-38a9-59fc-99df-530e9eec9079
status: experimental
author: Exhibit
level: medium
tags: [attack.t1547.001]
logsource: {product: windows, category: action}
detection:
  sign:
    Setting|re: '(?i)\\currentversion\\(run|runonce|runonceex|runservices|policies\\explorer\\run)\\[^=]*=.*(cmd\.exe|cmd [/-]c|%comspec%|powershell|pwsh|mshta|wscript|cscript|regsvr32|rundll32|\\users\\public\\|\\temp\\|%temp%|\\perflogs\\|\\downloads\\|\\desktop\\|\\windows\\tasks\\|\\(programdata|roaming)\\[^\\]+$|\.(vbs|js|bat|hta|ps1)\b)'
  usual:
    Setting|contains: ['\runonce\\*cmd.exe*/q /c rmdir /s /q', '\runonce\\*cmd.exe*/q /c del /q']
  condition: sign and not usual
fields: [TargetObject]
falsepositives:
  - Installers that finish after a restart
---
title: Run key set by command
id: 031ec2ea-3ae8-5870-a044-727fcb44f514
status: experimental
author: Exhibit
level: medium
tags: [attack.t1547.001]
logsource: {product: windows, category: action}
detection:
  sign:
    Setting|contains: ['\currentversion\run\', '\currentversion\runonce\', '\currentversion\runonceex\']
    Image|endswith: [
      '\reg.exe', '\cmd.exe', '\powershell.exe', '\pwsh.exe', '\wscript.exe', '\cscript.exe', '\mshta.exe', '\regsvr32.exe',
      '\rundll32.exe', '\winword.exe', '\excel.exe', '\powerpnt.exe', '\outlook.exe', '\onenote.exe', '\msaccess.exe', '\mspub.exe',
      '\visio.exe']
  condition: sign
fields: [TargetObject]
falsepositives:
  - Installers
---
title: Program set to start at logon
id: 74fb9e15-7c13-49a1-bbfd-188c5953fb61
status: experimental
author: Exhibit
level: low
tags: [attack.t1547.001]
logsource: {product: windows, category: action}
detection:
  sign:
    Setting|contains: ['\currentversion\run\', '\currentversion\runonce\']
  condition: sign
fields: [TargetObject]
falsepositives:
  - Installers
---
title: Seldom used way to start at logon set
id: 7c757a3e-05d7-404d-9ba4-55ab87419604
status: experimental
author: Exhibit
level: medium
tags: [attack.t1547.001, attack.t1037.001]
logsource: {product: windows, category: action}
detection:
  sign1:
    Setting|re: '(?i)(\\userinitmprlogonscript|\\currentversion\\windows\\(load|run)|\\policies\\explorer\\run\\[^=]*|\\runonceex\\[^=]*|\\runservices(once)?\\[^=]*|\\command processor\\autorun|\\policies\\system\\shell|\\winlogon\\(taskman|appsetup|ginadll|notify\\[^=]*dllname)|\\session manager\\(setupexecute|execute)|\\rdp-tcp\\initialprogram|\\telemetrycontroller\\[^=]*\\command)=.'
  sign2:
    Setting|contains: ['\session manager\bootexecute=', 'shell folders\startup=', 'shell folders\common startup=']
  usual1:
    Setting|endswith: ['\start menu\programs\startup', 'autochk *', '\bootexecute=binary data']
  usual2:
    Image|endswith: [
      'c:\windows\winsxs\\*\tiworker.exe', 'c:\windows\system32\poqexec.exe', 'c:\windows\servicing\trustedinstaller.exe',
      'c:\$windows.~bt\\*']
  condition: 1 of sign* and not 1 of usual*
fields: [TargetObject]
falsepositives:
  - Logon scripts of older networks
---
title: Winlogon shell or userinit changed
id: 119d1f02-031c-5413-be26-4d3edaf4d708
status: experimental
author: Exhibit
level: high
tags: [attack.t1547.004]
logsource: {product: windows, category: action}
detection:
  sign:
    Setting|contains: ['\winlogon\shell=', '\winlogon\userinit=']
  usual:
    Setting|endswith: [
      '\shell=explorer.exe', '\userinit=c:\windows\system32\userinit.exe,', '\userinit=c:\windows\system32\userinit.exe',
      '\userinit=userinit.exe', '\userinit=userinit.exe,', '=']
  condition: sign and not usual
fields: [TargetObject]
falsepositives:
  - Kiosks
---
title: Debugger attached to a program's start or exit
id: 32fb3639-dd8e-5ea8-95ee-8b8f63dd3dbb
status: experimental
author: Exhibit
level: high
tags: [attack.t1546.012]
logsource: {product: windows, category: action}
detection:
  sign:
    Setting|contains: [
      '\image file execution options\\*\debugger=', '\silentprocessexit\\*\monitorprocess=',
      '\image file execution options\\*\verifierdlls=']
  usual:
    Setting|endswith: ['=', 'vsjitdebugger.exe', '\taskmgr.exe\debugger=*\procexp*']
  condition: sign and not usual
fields: [TargetObject]
falsepositives:
  - Developers, and Task Manager replacements
---
title: Service in the registry points at a shell
id: b919428b-e8f2-5c7c-b784-c13b4d94a280
status: experimental
author: Exhibit
level: high
tags: [attack.t1543.003, attack.t1569.002, attack.t1112]
logsource: {product: windows, category: action}
detection:
  sign:
    Setting|re: '(?i)\\services\\[^=]*\\(imagepath|failurecommand|servicedll)=.*(cmd\.exe|cmd [/-]c|%comspec%|powershell |powershell\.exe|mshta|wscript|cscript|regsvr32|\\users\\public\\|\\admin\$\\)'
  usual:
    Setting|contains: ':\program files'
  condition: sign and not usual
fields: [TargetObject]
falsepositives:
  - Service wrappers
---
title: Service in the registry points at a stray file
id: 931325d5-c594-434e-8886-fd54c6861a5b
status: experimental
author: Exhibit
level: medium
tags: [attack.t1543.003]
logsource: {product: windows, category: action}
detection:
  sign1:
    Setting|re: '(?i)\\services\\[^=]*\\(imagepath|servicedll)=.*(\\users\\|\\temp\\|\\perflogs\\|\\programdata\\[^\\]+$|rundll32)'
  sign2:
    Setting|contains: '\services\\*\imagepath=*:\\*.sys'
  usual:
    Setting|contains: [':\windows\system32\', ':\program files', ':\programdata\microsoft\']
  condition: sign1 or (sign2 and not usual)
fields: [TargetObject]
falsepositives:
  - Drivers of diagnostic tools
---
title: Service registered
id: 764488d4-7798-4bdf-b6d7-e57c87508afc
status: experimental
author: Exhibit
level: low
tags: [attack.t1543.003]
logsource: {product: windows, category: action}
detection:
  sign:
    Setting|contains: '\services\\*\imagepath='
  usual:
    Setting|contains: ['system32\', ':\program files', '\windows defender\']
  condition: sign and not usual
fields: [TargetObject]
falsepositives:
  - Installers and updates
---
title: Library registered to load into every program
id: 5f8ecc9f-a85b-5956-a493-72052ce2ab6c
status: experimental
author: Exhibit
level: medium
tags: [attack.t1546.010, attack.t1546.009]
logsource: {product: windows, category: action}
detection:
  sign:
    Setting|contains: ['\appinit_dlls=', '\session manager\appcertdlls\', '\loadappinit_dlls=1']
  usual:
    Setting|endswith: '='
  condition: sign and not usual
fields: [TargetObject]
falsepositives:
  - Old security products
---
title: Library registered with the spooler, the clock or netsh
id: 60ecff64-bdf6-4ef8-91fe-aa39f6a5bae7
status: experimental
author: Exhibit
level: medium
tags: [attack.t1547.010, attack.t1547.003, attack.t1546.007]
logsource: {product: windows, category: action}
detection:
  sign:
    Setting|contains: [
      '\print\monitors\\*\driver=', '\print processors\\*\driver=', '\timeproviders\\*\dllname=', '\software\microsoft\netsh\',
      '\winsock2\parameters\autodialdll=']
  usual1:
    Setting|endswith: [
      '=', '=localspl.dll', '=tcpmon.dll', '=usbmon.dll', '=wsdmon.dll', '=apmon.dll', '=appmon.dll', '=fxsmon.dll', '=winprint.dll',
      '\system32\w32time.dll', '\system32\vmictimeprovider.dll', '\system32\rasadhlp.dll']
  usual2:
    Image|endswith: [
      'c:\windows\winsxs\\*\tiworker.exe', 'c:\windows\system32\poqexec.exe', 'c:\windows\servicing\trustedinstaller.exe',
      'c:\$windows.~bt\\*']
  condition: sign and not 1 of usual*
fields: [TargetObject]
falsepositives:
  - Printer drivers and network software
---
title: COM class pointed at a script or staged library
id: de87a55e-409d-47f0-8c13-127a7b9f8835
status: experimental
author: Exhibit
level: medium
tags: [attack.t1546.015]
logsource: {product: windows, category: action}
detection:
  sign1:
    Setting|re:
      - '(?i)\\clsid\\[^=]*\\((inprocserver32|localserver32)\\\(default\)=.*(\\users\\public\\|\\temp\\|\\perflogs\\|\\desktop\\|\\downloads\\|scrobj\.dll|powershell|cmd\.exe|mshta|\\(programdata|roaming)\\[^\\]+$)|scriptleturl\\)'
      - '(?i)\\typelib\\[^=]*=script:'
  sign2:
    Setting|contains: ['\clsid\\*\treatas\', '\clsid\\*\inprocserver32\(default)=']
    Setting|startswith: 'hku\'
    Image|endswith: ['\reg.exe', '\cmd.exe', '\powershell.exe', '\pwsh.exe', '\wscript.exe', '\cscript.exe', '\mshta.exe']
  condition: 1 of sign*
fields: [TargetObject]
falsepositives:
  - Software installed for one user
---
title: File type or screen saver pointed at a script host
id: 6ba422cd-54a0-49db-a4af-a0d86c31f0df
status: experimental
author: Exhibit
level: medium
tags: [attack.t1546.001, attack.t1546.002]
logsource: {product: windows, category: action}
detection:
  sign:
    Setting|re:
      - '(?i)\\(txtfile|exefile|batfile|comfile|lnkfile|htmlfile|regfile)\\shell\\open\\command\\[^=]*=.*(cmd|powershell|mshta|wscript|\\users\\|\\temp\\|\\programdata\\)'
      - '(?i)\\scrnsave\.exe=.*(\\users\\|\\temp\\|\\programdata\\|\.exe)'
  condition: sign
fields: [TargetObject]
falsepositives:
  - Tools that add to the context menu
---
title: Active Setup told to run a script or staged program
id: 1ee93505-1627-4e6e-a455-3549ca16bfcf
status: experimental
author: Exhibit
level: medium
tags: [attack.t1547.014]
logsource: {product: windows, category: action}
detection:
  sign:
    Setting|re: '(?i)\\installed components\\[^=]*\\stubpath=.*(cmd|powershell|mshta|wscript|\\users\\|\\temp\\|\\programdata\\)'
  condition: sign
fields: [TargetObject]
falsepositives:
  - Packaged software
---
title: Profiler set to load into .NET programs
id: 8c8f29cc-7a8d-40c0-a9be-3b2c3ba421d3
status: experimental
author: Exhibit
level: medium
tags: [attack.t1574.012, attack.t1574.014]
logsource: {product: windows, category: action}
detection:
  sign:
    Setting|contains: [
      '\cor_profiler_path=', '\coreclr_profiler_path=', '\environment\cor_profiler=', '\dotnet_startup_hooks=', '\appdomain_manager_asm=']
  usual:
    Setting|contains: ':\program files'
  condition: sign and not usual
fields: [TargetObject]
falsepositives:
  - Performance monitoring
---
title: Office set to load code or to trust macros
id: bc4f2e6d-5e89-473d-b329-e8a2bbad6a77
status: experimental
author: Exhibit
level: medium
tags: [attack.t1137.002, attack.t1137.004, attack.t1112]
logsource: {product: windows, category: action}
detection:
  sign1:
    Setting|contains: ['\office test\special\perf', '\outlook\webview\\*\url=', '\outlook\today\userdefinedurl=']
  sign2:
    Setting|endswith: [
      '\vbawarnings=1', '\accessvbom=1', '\outlook\security\level=1', '\loadmacroprovideronboot=1', '\enableunsafeclientmailrules=1',
      '\protectedview\disable*=1', '\blockcontentexecutionfrominternet=0', '\allowdde=2']
  condition: 1 of sign*
fields: [TargetObject]
falsepositives:
  - Group policy, and developers of add-ins
---
title: User let a document run its macros
id: b0cc3f33-513f-4113-8587-700d619ea4ed
status: experimental
author: Exhibit
level: low
tags: [attack.t1204.002]
logsource: {product: windows, category: action}
detection:
  sign:
    Setting|contains: '\trusted documents\trustrecords\'
  condition: sign
falsepositives:
  - Documents in business use
---
title: Protection switched off in the registry
id: e54c56a4-63cd-572f-9561-7ebceda5fb03
status: experimental
author: Exhibit
level: medium
tags: [attack.t1112, attack.t1685]
logsource: {product: windows, category: action}
detection:
  sign:
    Setting|endswith: [
      '\enablevirtualizationbasedsecurity=0', '\hypervisorenforcedcodeintegrity\enabled=0', '\submitsamplesconsent=2',
      '\enablecontrolledfolderaccess=0', '\enablenetworkprotection=0', '\puaprotection=0', '\services\wscsvc\start=4',
      '\services\securityhealthservice\start=4', '\services\mpssvc\start=4', '\amsienable=0', '\enablesmartscreen=0',
      '\smartscreenenabled=off', '\disabletaskmgr=1', '\disableregistrytools=1', '\disablecmd=1', '\disablecmd=2',
      '\vulnerabledriverblocklistenable=0', '\savezoneinformation=1', '\windows defender security center\\*disablenotifications=1',
      '\spynetreporting=0', '\restrictdriverinstallationtoadministrators=0', '\nowarningnoelevationoninstall=1', '\__pslockdownpolicy=0',
      '\safedllsearchmode=0']
  condition: sign
falsepositives:
  - Group policy
---
title: Key of a defence removed
id: 31dbfd6a-b8a1-4903-8085-d0288ff4cfea
status: experimental
author: Exhibit
level: medium
tags: [attack.t1685, attack.t1112]
logsource: {product: windows, category: registry_delete}
detection:
  sign:
    TargetObject|contains:
      - '\microsoft\amsi\providers\{'
      - '\scriptblocklogging'
      - '\services\sysmon'
      - '\lsa\runasppl'
      - '\lsacfgflags'
      - '\services\eventlog\security'
      - '\control\safeboot\minimal'
      - '\control\safeboot\network'
  usual1:
    Image|endswith: [
      '\system32\svchost.exe', '\system32\services.exe', '\system32\msiexec.exe', 'c:\windows\winsxs\\*\tiworker.exe',
      'c:\windows\system32\poqexec.exe', 'c:\windows\servicing\trustedinstaller.exe', 'c:\$windows.~bt\\*']
  usual2:
    Image|startswith: ['c:\program files\', 'c:\program files (x86)\', 'c:\programdata\microsoft\windows defender\']
  condition: sign and not 1 of usual*
falsepositives:
  - Removing a security product
---
title: PowerShell allowed to run any script
id: 2d00debd-9ae3-4f4f-a455-4397719ac669
status: experimental
author: Exhibit
level: low
tags: [attack.t1059.001, attack.t1112]
logsource: {product: windows, category: action}
detection:
  sign1:
    Setting|endswith: ['\executionpolicy=unrestricted', '\executionpolicy=bypass']
  sign2:
    Command|contains: ['set-executionpolicy *unrestricted', 'set-executionpolicy *bypass']
  condition: 1 of sign*
falsepositives:
  - Administrators and installers
---
title: Checking of signatures redirected
id: 138f75bf-7290-43ed-8ed3-2f57644ab1af
status: experimental
author: Exhibit
level: medium
tags: [attack.t1553.003]
logsource: {product: windows, category: action}
detection:
  sign:
    Setting|contains: ['\cryptsipdllverifyindirectdata\', '\cryptsipdllgetsigneddatamsg\', '\providers\trust\finalpolicy\']
  usual1:
    Setting|contains: [':\program files', ':\windows\sys']
  usual2:
    Setting|re: '(?i)(funcname|function)=|dll=[^\\]*$'
  hand:
    Image|endswith: ['\reg.exe', '\regedit.exe', '\cmd.exe', '\powershell.exe', '\pwsh.exe']
  condition: sign and (hand or not 1 of usual*)
falsepositives:
  - Software that signs files of its own kind
---
title: Remote Desktop switched on
id: 1c4224e4-4709-531f-83df-4b4834f3333e
status: experimental
author: Exhibit
level: medium
tags: [attack.t1021.001, attack.t1112]
logsource: {product: windows, category: action}
detection:
  sign1:
    Setting|endswith: '\fdenytsconnections=0'
  sign2:
    Command|contains: 'setallowtsconnections 1'
  condition: 1 of sign*
falsepositives:
  - Administrators
---
title: Remote Desktop moved, shadowed or left unguarded
id: 7e789663-bd1c-44ba-ab82-dcaff0b8b097
status: experimental
author: Exhibit
level: medium
tags: [attack.t1021.001, attack.t1112, attack.t1563.002]
logsource: {product: windows, category: action}
detection:
  sign1:
    Setting|endswith: [
      '\rdp-tcp\userauthentication=0', '\rdp-tcp\securitylayer=0', '\fsinglesessionperuser=0', '\terminal services\shadow=1',
      '\terminal services\shadow=3', '\fallowunsolicited=1', '\terminal services\shadow=2', '\terminal services\shadow=4']
  sign2:
    Setting|contains: ['\rdp-tcp\portnumber=', '\termservice\parameters\servicedll=']
  sign3:
    Command|contains: 'rdpwinst '
  usual:
    Setting|endswith: ['\portnumber=3389', '\system32\termsrv.dll']
  condition: ((sign1 or sign2) and not usual) or sign3
falsepositives:
  - Administrators
---
title: Shares or pipes opened to anonymous users
id: ee47d602-4e6c-4fe1-97e4-f650b47fb17c
status: experimental
author: Exhibit
level: medium
tags: [attack.t1112, attack.t1021.002]
logsource: {product: windows, category: action}
detection:
  sign:
    Setting|contains: ['\nullsessionpipes=', '\nullsessionshares=', '\restrictnullsessaccess=0']
  usual:
    Image|endswith: [
      '\system32\lsass.exe', '\system32\services.exe', '\system32\svchost.exe', 'c:\windows\winsxs\\*\tiworker.exe',
      'c:\windows\system32\poqexec.exe', 'c:\windows\servicing\trustedinstaller.exe', 'c:\$windows.~bt\\*']
  condition: sign and not usual
falsepositives:
  - Old applications
---
title: Script or program stored in the registry
id: 370c494b-894f-492d-8ac5-0d9ed117efab
status: experimental
author: Exhibit
level: medium
tags: [attack.t1027.011, attack.t1112]
logsource: {product: windows, category: action}
detection:
  sign:
    Setting|contains: [
      '=tvqqaamaaaa', '=tvpqaaiaaaa', '=sqbfafga', '=jab*a*a*a*a*a*a*a*a*a*a*a*a', '=h4siaaaa', '=*frombase64string', '=*downloadstring',
      '=*new activexobject']
  condition: sign
falsepositives:
  - None known
---
title: Licence of a Sysinternals tool for intrusion accepted
id: 025836c0-e5bf-4d7b-836b-452aee9059fb
status: experimental
author: Exhibit
level: low
tags: [attack.t1588.002]
logsource: {product: windows, category: action}
detection:
  sign:
    Setting|contains: [
      '\sysinternals\psexec\eula', '\sysinternals\procdump\eula', '\sysinternals\sdelete\eula',
      '\sysinternals\active directory explorer\eula']
  condition: sign
falsepositives:
  - Administrators
