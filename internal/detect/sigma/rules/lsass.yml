title: LSASS dump through comsvcs
id: d73dc8a4-56f4-5d15-b0ae-5c647ba40bdb
status: experimental
author: Exhibit
level: high
tags: [attack.t1003.001]
logsource: {product: windows, category: action}
detection:
  sign:
    Command|re: ['comsvcs.*(minidump|#[+-]?0*24\b)', 'rundll32 .*[ ,](minidumpw?|#\+?0*24) .* full ']
  condition: sign
falsepositives:
  - A developer dumping another process
---
title: LSASS named to a dumping tool
id: 5b4e742b-bf22-5490-90a6-97c78966c029
status: experimental
author: Exhibit
level: high
tags: [attack.t1003.001]
logsource: {product: windows, category: action}
detection:
  sign:
    Command|contains: [
      'procdump*lsass', ' -ma *lsass', ' -mm *lsass', 'lsass* -ma ', 'lsass*.dmp', 'lsass*rdrleakdiag', 'createdump*lsass',
      'sqldumper*lsass', 'lsass*minidump', 'minidump*lsass', 'lsass*tttracer', 'lsass* -dump', 'dump* lsass ',
      'get-storagediagnosticinfo*-includelivedump']
  condition: sign
falsepositives:
  - Support staff diagnosing an LSASS fault
---
title: Memory of a process dumped by command
id: 79f1177c-dd41-4244-94b2-a049dc28fcaf
status: experimental
author: Exhibit
level: medium
tags: [attack.t1003.001]
logsource: {product: windows, category: process_creation}
detection:
  sign1:
    CommandLine|contains|windash: [' -fullmemdmp', ' -dumpfull ', '-accepteula -ma ', ' -ma -accepteula', ' 0x01100', ' 0x0110:40']
  sign2:
    Image|endswith: [
      '\procdump.exe', '\procdump64.exe', '\procdump64a.exe', '\dumpminitool.exe', '\dump64.exe', '\dotnet-dump.exe', '\tttracer.exe']
  sign3:
    OriginalFileName: 'procdump'
  sign4:
    Image|endswith: '\createdump.exe'
    CommandLine|contains|windash: [' -u ', ' --full']
  sign5:
    Image|endswith: ['\adplus.exe', '\cdb.exe', '\ntsd.exe']
    CommandLine|contains: [' -hang', ' -crash', '.dump']
  condition: 1 of sign*
falsepositives:
  - Developers and support staff
---
title: Process id of LSASS looked up
id: d25074f0-ab29-4158-8da9-7dfd95c78733
status: experimental
author: Exhibit
level: medium
tags: [attack.t1003.001, attack.t1057]
logsource: {product: windows, category: action}
detection:
  sign:
    Command|contains: [
      'get-process lsass', 'get-process -name lsass', ' ps lsass ', ' gps lsass ', 'tasklist *lsass', 'findstr *lsass',
      'getprocessesbyname lsass', 'wmic *process *lsass']
  condition: sign
falsepositives:
  - Administrators checking its load
---
title: LSASS read by code that hides where it runs from
id: 6d9d1c42-bf0c-477a-a29f-e01eacf9246c
status: experimental
description: The call comes from memory that no file backs, or enters the kernel without passing through ntdll.
author: Exhibit
level: high
tags: [attack.t1003.001, attack.t1055]
logsource: {product: windows, category: process_access}
detection:
  sign:
    TargetImage|endswith: '\lsass.exe'
    GrantedAccess|re|i: '[1-9a-f].$'
  also1:
    CallTrace|re|i: ['^unknown', '^[^|]*\|unknown', '(kernelbase|kernel32)\.dll\+[0-9a-f]+\|unknown']
  also2:
    CallTrace|contains: '+'
    CallTrace|re|i: '^([d-z]:|\\\\|c:\\(users|programdata|temp|perflogs|windows\\(temp|tasks))\\|[^|]*\.exe\+)'
  usual1:
    SourceImage|startswith: [
      'c:\program files\', 'c:\program files (x86)\', 'c:\programdata\microsoft\windows defender\', 'c:\windowsazure\',
      'c:\packages\plugins\', 'c:\windows\ccm\']
    CallTrace|contains: ['\microsoft.net\', '\assembly\', '\coreclr.dll']
  usual2:
    SourceImage|startswith: [
      'c:\program files\', 'c:\program files (x86)\', 'c:\programdata\microsoft\windows defender\', 'c:\windowsazure\',
      'c:\packages\plugins\', 'c:\windows\ccm\', 'c:\windows\system32\windowspowershell\', 'c:\windows\system32\wsmprovhost.exe',
      'c:\windows\system32\sdiagnhost.exe']
    GrantedAccess: ['0x1410', '0x410', '0x1f3fff', '0x101410']
  usual3:
    SourceImage|startswith: ['c:\programdata\microsoft\windows defender\', 'c:\program files\windows defender']
  condition: sign and 1 of also* and not 1 of usual*
falsepositives:
  - Security products that inject their own code
---
title: LSASS opened as credential thieves open it
id: 331ace1b-8a53-4868-889e-986ba2d7771a
status: experimental
description: >-
  The rights to read and write its memory or to fork it, asked for by a script host or a program that is not installed.
  Listing a process's modules also asks for all rights, through kernel32 and then ntdll, and is left out.
author: Exhibit
level: high
tags: [attack.t1003.001]
logsource: {product: windows, category: process_access}
detection:
  sign1:
    TargetImage|endswith: '\lsass.exe'
    GrantedAccess: [
      '0x1010', '0x1018', '0x1038', '0x1438', '0x143a', '0x1418', '0x10', '0x1fffff', '0x1f0fff', '0x1f1fff', '0x1f2fff', '0x1f3fff',
      '0x1050', '0x1450', '0x80', '0x1080', '0x1480', '0x14c0', '0x10c0', '0x4c0', '0x1490', '0x1090']
  sign2:
    TargetImage|endswith: '\lsass.exe'
    GrantedAccess|re|i: '[13-9a-f].$'
    CallTrace|re|i: '^[^|]*\\ntdll\.dll\+[0-9a-f]+\|[^|]*\.exe\+'
  host:
    SourceImage|endswith: [
      '\rundll32.exe', '\regsvr32.exe', '\mshta.exe', '\wscript.exe', '\cscript.exe', '\cmd.exe', '\notepad.exe', '\dllhost.exe',
      '\rdrleakdiag.exe', '\sqldumper.exe', '\createdump.exe', '\msbuild.exe', '\installutil.exe', '\regasm.exe', '\regsvcs.exe',
      '\cmstp.exe', '\odbcconf.exe', '\wmic.exe', '\msxsl.exe', '\winword.exe', '\excel.exe', '\powerpnt.exe', '\outlook.exe',
      '\onenote.exe', '\msaccess.exe', '\mspub.exe', '\visio.exe']
  installed:
    SourceImage|startswith: [
      'c:\windows\system32\', 'c:\windows\syswow64\', 'c:\windows\winsxs\', 'c:\program files\', 'c:\program files (x86)\',
      'c:\programdata\microsoft\windows defender\', 'c:\windows\sysmon', 'c:\windowsazure\', 'c:\windows\ccm\', 'c:\packages\plugins\',
      'c:\windows\microsoft.net\', 'c:\windows\explorer.exe']
  usual1:
    CallTrace|contains: ['dbghelp.dll', 'dbgcore.dll', 'comsvcs.dll', '\system.ni.dll']
  usual2:
    SourceImage|endswith: [
      '\procexp.exe', '\procexp64.exe', '\procmon.exe', '\procmon64.exe', '\handle.exe', '\handle64.exe', '\processhacker.exe',
      '\systeminformer.exe', '\mrt.exe', '\mpsigstub.exe']
  usual3:
    GrantedAccess: '0x1fffff'
    CallTrace|re|i: '^([^|]*\\ntdll\.dll\+\w+\|){2}[^|]*\\kernel32\.dll'
  condition: 1 of sign* and (host or not installed) and not 1 of usual*
falsepositives:
  - Diagnostic tools that open every process with all rights
---
title: LSASS opened with the right to read its memory
id: b8ee0041-e997-5cda-8bc9-5fa62247643f
status: experimental
author: Exhibit
level: medium
tags: [attack.t1003.001]
logsource: {product: windows, category: process_access}
detection:
  sign:
    TargetImage|endswith: '\lsass.exe'
    GrantedAccess|re|i: '[13-9a-f][0-9a-f]$'
  usual1:
    CallTrace|contains: ['dbghelp.dll', 'dbgcore.dll', 'comsvcs.dll']
  usual2:
    SourceImage|startswith: [
      'c:\program files\', 'c:\program files (x86)\', 'c:\programdata\microsoft\windows defender\', 'c:\windowsazure\', 'c:\windows\ccm\',
      'c:\packages\plugins\']
  usual3:
    SourceImage|re|i: '^c:\\windows\\(sysmon(64)?|sys(tem32|wow64)\\(csrss|wininit|svchost|services|lsm|lsass|smss|msiexec|mrt|vboxservice|wbem\\wmiprvse))\.exe$'
  condition: sign and not 1 of usual*
falsepositives:
  - Security products, and tools that inspect every process
---
title: LSASS opened by a dump library
id: b20c849c-6dff-53f4-b96c-7ae5f838cb91
status: experimental
author: Exhibit
level: high
tags: [attack.t1003.001]
logsource: {product: windows, category: process_access}
detection:
  sign:
    TargetImage|endswith: '\lsass.exe'
    CallTrace|contains: ['dbghelp.dll', 'dbgcore.dll', 'comsvcs.dll', 'rdrleakdiag', 'ttdrecord', '\seclogon.dll', '_ctypes.pyd']
  usual:
    CallTrace|contains: '\seclogon.dll'
    GrantedAccess: ['0x1000', '0x1400', '0x100000']
  condition: sign and not usual
falsepositives:
  - Crash reporting for LSASS
---
title: LSASS cloned or made to start a program
id: 3b231886-29ec-4af9-91ec-b49276c8bb4f
status: experimental
author: Exhibit
level: high
tags: [attack.t1003.001, attack.t1134.004]
logsource: {product: windows, category: process_creation}
detection:
  sign:
    ParentImage|endswith: '\system32\lsass.exe'
    Image|endswith: [
      '\lsass.exe', '\rundll32.exe', '\cmd.exe', '\powershell.exe', '\pwsh.exe', '\wscript.exe', '\cscript.exe', '\mshta.exe',
      '\regsvr32.exe', '\certutil.exe', '\bitsadmin.exe']
  condition: sign
falsepositives:
  - Password filters that run a helper
---
title: LSASS set to be dumped by error reporting
id: e57f61fe-0e92-4a3a-9e16-d6d61c3ed832
status: experimental
author: Exhibit
level: high
tags: [attack.t1003.001]
logsource: {product: windows, category: action}
detection:
  sign:
    Setting|contains: ['\silentprocessexit\lsass.exe\', '\localdumps\lsass.exe\', '\image file execution options\lsass.exe\globalflag=']
  condition: sign
falsepositives:
  - Support staff diagnosing an LSASS fault
---
title: Error reporting told that a process left silently
id: 1c2083a9-1be5-432d-8b54-0fa213bb1c3f
status: experimental
author: Exhibit
level: medium
tags: [attack.t1003.001]
logsource: {product: windows, category: process_creation}
detection:
  sign:
    Image|endswith: '\werfault.exe'
    CommandLine|contains: ' -s -t * -i * -e '
  condition: sign
falsepositives:
  - Developers who monitor why a program ends
---
title: LSASS dump written
id: 288125cb-20bd-59c2-8fcb-8e307fd8749a
status: experimental
author: Exhibit
level: high
tags: [attack.t1003.001]
logsource: {product: windows, category: file_event}
detection:
  sign:
    TargetFilename|re|i: ['\\lsass[^\\]*\.(dmp|mdmp|zip|rar|7z|dump|bin|gz|run)$', '\\(dumpert|nanodump|sqldmpr0001)[^\\]*\.dmp$']
  condition: sign
falsepositives:
  - Crash reporting for LSASS
---
title: Memory dump written outside the crash folders
id: ed1323ea-213a-43ef-9f2d-016079ee1887
status: experimental
author: Exhibit
level: medium
tags: [attack.t1003.001]
logsource: {product: windows, category: file_event}
detection:
  sign1:
    TargetFilename|endswith: ['.dmp', '.mdmp', '.dump']
    Image|endswith: [
      '\powershell.exe', '\pwsh.exe', '\wscript.exe', '\cscript.exe', '\mshta.exe', '\regsvr32.exe', '\rundll32.exe', '\cmd.exe',
      '\taskmgr.exe', '\rdrleakdiag.exe', '\procdump.exe', '\procdump64.exe', '\tttracer.exe']
  sign2:
    TargetFilename|endswith: ['.dmp', '.mdmp', '.dump']
    Image|contains: [
      '\users\public\', '\appdata\local\temp\', '\windows\temp\', '\perflogs\', '\windows\tasks\', '\$recycle.bin\', '\downloads\',
      '\desktop\']
  usual:
    TargetFilename|contains: ['\lsass', '\crashpad\', '\crashdumps\', '\crash reports\']
  condition: 1 of sign* and not usual
falsepositives:
  - Developers and support staff
---
title: Dump library loaded by a script host or stray program
id: ddba153d-392f-4446-8796-ab38136c033b
status: experimental
author: Exhibit
level: medium
tags: [attack.t1003.001]
logsource: {product: windows, category: image_load}
detection:
  sign1:
    ImageLoaded|endswith: ['\dbgcore.dll', '\comsvcs.dll']
    Image|endswith: [
      '\rundll32.exe', '\regsvr32.exe', '\wscript.exe', '\cscript.exe', '\mshta.exe', '\msbuild.exe', '\installutil.exe', '\regasm.exe',
      '\regsvcs.exe', '\cmstp.exe', '\odbcconf.exe', '\wmic.exe', '\msxsl.exe']
  sign2:
    ImageLoaded|endswith: '\dbgcore.dll'
    Image|contains: ['\users\public\', '\perflogs\', '\windows\tasks\', '\desktop\']
  condition: 1 of sign*
falsepositives:
  - Programs that report their own crashes
---
title: Renamed dump library loaded
id: 240a4e8a-649b-4826-9fd6-a3156825eebd
status: experimental
author: Exhibit
level: high
tags: [attack.t1003.001, attack.t1036.003]
logsource: {product: windows, category: image_load}
detection:
  sign:
    OriginalFileName: 'comsvcs.dll'
  usual:
    ImageLoaded|endswith: '\comsvcs.dll'
  condition: sign and not usual
falsepositives:
  - None known
---
title: Thread started in LSASS
id: edbdc736-ba07-5df3-8313-0306de85af39
status: experimental
author: Exhibit
level: high
tags: [attack.t1003.001, attack.t1055]
logsource: {product: windows, category: create_remote_thread}
detection:
  sign:
    TargetImage|endswith: '\lsass.exe'
  usual1:
    SourceImage|endswith: ['\system32\csrss.exe', '\system32\wininit.exe']
  usual2:
    SourceImage|startswith: ['c:\program files\', 'c:\program files (x86)\', 'c:\programdata\microsoft\windows defender\']
  condition: sign and not 1 of usual*
fields: [StartModule]
falsepositives:
  - Security products
---
title: Unsigned library loaded into LSASS
id: 362d60fa-0e57-5adf-8edf-77e7538afa75
status: experimental
author: Exhibit
level: high
tags: [attack.t1547.005, attack.t1556.002, attack.t1003.001]
logsource: {product: windows, category: image_load}
detection:
  sign:
    Image|endswith: '\lsass.exe'
    Signed: 'false'
  usual1:
    ImageLoaded|startswith: ['c:\program files\', 'c:\program files (x86)\', 'c:\programdata\microsoft\windows defender\']
  usual2:
    Company: 'Microsoft Corporation'
    ImageLoaded|startswith: ['c:\windows\system32\', 'c:\windows\syswow64\', 'c:\windows\winsxs\']
  condition: sign and not 1 of usual*
falsepositives:
  - Password filters and smart card software
---
title: LSASS writes a program or a log of passwords
id: 4f8c2244-4f6c-4a7c-93bb-f6e156bf9ca6
status: experimental
author: Exhibit
level: high
tags: [attack.t1003.001, attack.t1547.005]
logsource: {product: windows, category: file_event}
detection:
  sign1:
    Image|endswith: '\system32\lsass.exe'
    TargetFilename|endswith: ['.dmp', '.exe', '.dll', '.bat', '.ps1']
  sign2:
    Image|endswith: '\system32\lsass.exe'
    TargetFilename|contains: ['\users\public\', '\perflogs\']
  sign3:
    TargetFilename|endswith: ['\mimilsa.log', '\kiwissp.log']
  condition: 1 of sign*
fields: [TargetFilename]
falsepositives:
  - Authentication products
---
title: Script dumps process memory
id: b0ef92dd-5b74-532c-a8fc-4974b32e5606
status: experimental
author: Exhibit
level: high
tags: [attack.t1003.001]
logsource: {product: windows, category: action}
detection:
  sign:
    Command|contains: ['minidumpwritedump', 'out-minidump', 'invoke-nanodump', 'invoke-handlekatz']
  condition: sign
falsepositives:
  - Diagnostic scripts
---
title: Clear-text passwords enabled for WDigest
id: 03105da9-c515-5b0b-acde-1714afaa9c4c
status: experimental
author: Exhibit
level: high
tags: [attack.t1112, attack.t1003.001]
logsource: {product: windows, category: action}
detection:
  sign:
    Setting|endswith: '\uselogoncredential=1'
  condition: sign
falsepositives:
  - Old applications that need digest authentication
---
title: Protection of credentials weakened
id: 991e8655-1803-4f10-ac42-25f0f099fff0
status: experimental
author: Exhibit
level: medium
tags: [attack.t1112, attack.t1685, attack.t1003]
logsource: {product: windows, category: action}
detection:
  sign:
    Setting|endswith: [
      '\runasppl=0', '\lsacfgflags=0', '\disablerestrictedadmin=0', '\nolmhash=0', '\lmcompatibilitylevel=0', '\lmcompatibilitylevel=1',
      '\lmcompatibilitylevel=2', '\dsrmadminlogonbehavior=2', '\limitblankpassworduse=0', '\everyoneincludesanonymous=1',
      '\disablepasswordchange=1', '\refusepasswordchange=1', '\allowtgtsessionkey=1']
  condition: sign
falsepositives:
  - Group policy, and old applications
---
title: Package added to the local security authority
id: 3eece3fe-3910-5c3d-8f92-163c6869c9a6
status: experimental
author: Exhibit
level: medium
tags: [attack.t1547.005, attack.t1556.002, attack.t1547.008]
logsource: {product: windows, category: action}
detection:
  sign:
    Setting|contains: [
      '\security packages=', '\notification packages=', '\authentication packages=', '\lsadbextpt=', '\directoryserviceextpt=',
      '\lsaextensionconfig\\*\extensions=', '\securityproviders\securityproviders=']
  usual:
    Image|endswith: [
      '\system32\lsass.exe', '\system32\msiexec.exe', '\system32\services.exe', 'c:\windows\winsxs\\*\tiworker.exe',
      'c:\windows\system32\poqexec.exe', 'c:\windows\servicing\trustedinstaller.exe', 'c:\$windows.~bt\\*']
  condition: sign and not usual
fields: [TargetObject]
falsepositives:
  - Authentication products and upgrades
---
title: Network provider added that is told every password
id: 484b0578-582e-4646-8188-93720fd50359
status: experimental
author: Exhibit
level: medium
tags: [attack.t1556.008, attack.t1003]
logsource: {product: windows, category: action}
detection:
  sign:
    Setting|contains: ['\networkprovider\providerpath=', '\networkprovider\order\providerorder=']
  usual:
    Image|endswith: [
      '\system32\msiexec.exe', '\system32\services.exe', '\system32\svchost.exe', '\system32\drvinst.exe',
      'c:\windows\winsxs\\*\tiworker.exe', 'c:\windows\system32\poqexec.exe', 'c:\windows\servicing\trustedinstaller.exe',
      'c:\$windows.~bt\\*']
  condition: sign and not usual
fields: [TargetObject]
falsepositives:
  - VPN, virtualisation and file sharing clients
