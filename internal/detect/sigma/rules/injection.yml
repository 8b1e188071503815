title: Thread started in another process by a script host or document
id: 904437bb-969b-476c-965f-13714a52a421
status: experimental
author: Exhibit
level: high
tags: [attack.t1055]
logsource: {product: windows, category: create_remote_thread}
detection:
  sign:
    SourceImage|endswith: [
      '\cmd.exe', '\powershell.exe', '\pwsh.exe', '\wscript.exe', '\cscript.exe', '\mshta.exe', '\regsvr32.exe', '\certutil.exe',
      '\bitsadmin.exe', '\winword.exe', '\excel.exe', '\powerpnt.exe', '\outlook.exe', '\onenote.exe', '\msaccess.exe', '\mspub.exe',
      '\visio.exe', '\msbuild.exe', '\installutil.exe', '\regasm.exe', '\regsvcs.exe', '\cmstp.exe', '\odbcconf.exe', '\wmic.exe',
      '\msxsl.exe', '\rundll32.exe']
  usual1:
    StartFunction: ['CtrlRoutine', 'EtwpNotificationThread', 'RtlpQueryProcessDebugInformationRemote']
  usual2:
    SourceImage|fieldref: 'TargetImage'
    SourceImage|endswith: [
      '\winword.exe', '\excel.exe', '\powerpnt.exe', '\outlook.exe', '\onenote.exe', '\msaccess.exe', '\mspub.exe', '\visio.exe']
  condition: sign and not 1 of usual*
fields: [StartModule]
falsepositives:
  - Security products
---
title: Stray program starts a thread in memory that no file backs
id: aec90720-c878-4ed3-bb91-50ecb4125d6c
status: experimental
author: Exhibit
level: high
tags: [attack.t1055.002]
logsource: {product: windows, category: create_remote_thread}
detection:
  sign:
    SourceImage|contains: ['c:\users\', '\programdata\', '\temp\', '\tmp\', '\perflogs\', '\windows\tasks\', '\$recycle.bin\']
    TargetImage|startswith: 'c:\windows\'
  named:
    StartModule|contains: ['\', '.']
  usual:
    SourceImage|startswith: ['c:\program files\', 'c:\program files (x86)\', 'c:\programdata\microsoft\windows defender\']
  condition: sign and not named and not usual
fields: [StartAddress]
falsepositives:
  - Debuggers and game overlays
---
title: Thread started in another process
id: 8460450c-de2d-4089-822f-2ecf41d26a38
status: experimental
author: Exhibit
level: medium
tags: [attack.t1055]
logsource: {product: windows, category: create_remote_thread}
detection:
  sign:
    TargetImage|contains: '\'
  usual1:
    SourceImage|startswith: ['c:\program files\', 'c:\program files (x86)\', 'c:\programdata\microsoft\windows defender\']
  usual2:
    SourceImage|re|i: '^c:\\windows\\sys(tem32|wow64)\\(csrss|wininit|winlogon|services|svchost|dwm|werfault|vboxtray|rdpclip|wbem\\wmiprvse|compattelrunner)\.exe$'
  usual3:
    SourceImage: ['System', '*unknown process*']
  usual4:
    StartFunction: ['CtrlRoutine', 'EtwpNotificationThread', 'RtlpQueryProcessDebugInformationRemote', 'DbgUiRemoteBreakin']
  usual5:
    TargetImage|endswith: '\lsass.exe'
  condition: sign and not 1 of usual*
fields: [StartModule]
falsepositives:
  - Debuggers, security products and screen readers
---
title: Process opened for writing by code that no file backs
id: 510aa7fc-7af4-43ee-9f46-a367bce3e906
status: experimental
author: Exhibit
level: medium
tags: [attack.t1055]
logsource: {product: windows, category: process_access}
detection:
  sign:
    GrantedAccess|re|i: '[2367abef][8-9a-f]$'
    CallTrace|re|i: ['^unknown', '^[^|]*\|unknown', 'kernelbase\.dll\+[0-9a-f]+\|unknown']
  usual1:
    TargetImage|endswith: '\lsass.exe'
  usual2:
    SourceImage|fieldref: 'TargetImage'
  usual3:
    SourceImage|startswith: ['c:\program files\', 'c:\program files (x86)\', 'c:\programdata\microsoft\windows defender\']
  office:
    SourceImage|endswith: [
      '\winword.exe', '\excel.exe', '\powerpnt.exe', '\outlook.exe', '\onenote.exe', '\msaccess.exe', '\mspub.exe', '\visio.exe']
  condition: sign and (office or not 1 of usual*)
falsepositives:
  - Programs that compile code as they run
---
title: Stray program opens a part of Windows for writing
id: 34d39766-2b41-4469-8218-3c3d96a165a2
status: experimental
author: Exhibit
level: medium
tags: [attack.t1055, attack.t1134.001]
logsource: {product: windows, category: process_access}
detection:
  sign:
    TargetImage|endswith: [
      '\winlogon.exe', '\services.exe', '\svchost.exe', '\explorer.exe', '\spoolsv.exe', '\csrss.exe', '\wininit.exe', '\notepad.exe']
    GrantedAccess: [
      '0x1fffff', '0x1f0fff', '0x1f1fff', '0x1f3fff', '0x143a', '0x147a', '0x43a', '0x42a', '0x102a', '0x1028', '0x1438', '0x1c28']
  also1:
    SourceImage|contains: ['c:\users\', '\programdata\', '\temp\', '\tmp\', '\perflogs\', '\windows\tasks\', '\$recycle.bin\']
  also2:
    SourceImage|endswith: [
      '\rundll32.exe', '\regsvr32.exe', '\mshta.exe', '\wscript.exe', '\cscript.exe', '\msbuild.exe', '\installutil.exe', '\regasm.exe',
      '\regsvcs.exe', '\cmstp.exe', '\odbcconf.exe', '\wmic.exe', '\msxsl.exe']
  usual1:
    SourceImage|startswith: ['c:\program files\', 'c:\program files (x86)\', 'c:\programdata\microsoft\windows defender\']
  usual2:
    SourceImage|endswith: ['\procexp.exe', '\procexp64.exe', '\procmon.exe', '\procmon64.exe']
  condition: sign and 1 of also* and not 1 of usual*
falsepositives:
  - Diagnostic tools that open every process
---
title: Process opened by a direct system call
id: 03828246-20ba-47fc-82df-141e5f6cbd28
status: experimental
author: Exhibit
level: medium
tags: [attack.t1106, attack.t1055]
logsource: {product: windows, category: process_access}
detection:
  sign:
    CallTrace|re|i: '^[^|]*\.exe\+'
  usual1:
    SourceImage|startswith: [
      'c:\program files\', 'c:\program files (x86)\', 'c:\programdata\microsoft\windows defender\', 'c:\windows\system32\']
  usual2:
    CallTrace|startswith: 'c:\windows\system32\'
  usual3:
    TargetImage|endswith: '\lsass.exe'
  condition: sign and not 1 of usual*
falsepositives:
  - Security products and copy protection
---
title: Macro opens another process
id: fca701aa-1ce2-49a1-b9f9-45832b50407f
status: experimental
author: Exhibit
level: medium
tags: [attack.t1055, attack.t1204.002]
logsource: {product: windows, category: process_access}
detection:
  sign:
    CallTrace|contains: ['\vbe7.dll', '\vbe6.dll', '\vbeui.dll']
    GrantedAccess: ['0x1fffff', '0x1f0fff', '0x1f1fff', '0x1f3fff']
  condition: sign
falsepositives:
  - Macros in business use
---
title: Password manager or service host opened by a script host
id: 49cda938-c331-46eb-88cb-3df2c67e0cf2
status: experimental
author: Exhibit
level: medium
tags: [attack.t1555.005, attack.t1685.001]
logsource: {product: windows, category: process_access}
detection:
  sign1:
    TargetImage|endswith: ['\keepass.exe', '\keepassxc.exe', '\1password.exe', '\mstsc.exe']
    GrantedAccess|re|i: '[13579bdf].$'
    SourceImage|contains: [
      '\users\public\', '\appdata\local\temp\', '\windows\temp\', '\perflogs\', '\windows\tasks\', '\$recycle.bin\', '\powershell.exe',
      '\rundll32.exe', '\desktop\', '\downloads\']
  sign2:
    TargetImage|endswith: ['\svchost.exe', '\sysmon.exe', '\sysmon64.exe']
    GrantedAccess: ['0x1f3fff', '0x1fffff', '0x800']
    SourceImage|endswith: '\powershell.exe'
    CallTrace|contains: 'unknown'
  condition: 1 of sign*
falsepositives:
  - Administration scripts
---
title: Image of a running process replaced
id: ccac080b-9b9c-5d31-b4f0-197b44bdc21b
status: experimental
author: Exhibit
level: medium
tags: [attack.t1055.012]
logsource: {product: windows, category: process_tampering}
detection:
  sign:
    Type: 'Image is replaced'
  usual:
    Image|startswith: 'c:\program files'
  condition: sign and not usual
falsepositives:
  - Browsers, packers and updaters
---
title: Library with a system name loaded from a user's folder
id: a298cce2-16a5-4ae5-a997-9582e73f5e0c
status: experimental
author: Exhibit
level: medium
tags: [attack.t1574.001]
logsource: {product: windows, category: image_load}
detection:
  sign:
    ImageLoaded|endswith: [
      '\version.dll', '\winmm.dll', '\cryptbase.dll', '\cryptsp.dll', '\wtsapi32.dll', '\userenv.dll', '\uxtheme.dll', '\dwmapi.dll',
      '\propsys.dll', '\secur32.dll', '\sspicli.dll', '\netutils.dll', '\netapi32.dll', '\winhttp.dll', '\wininet.dll', '\iphlpapi.dll',
      '\profapi.dll', '\mpsvc.dll', '\mpclient.dll', '\amsi.dll', '\dismcore.dll', '\comctl32.dll', '\mscoree.dll', '\edputil.dll',
      '\ntmarta.dll', '\wer.dll', '\faultrep.dll', '\wwlib.dll', '\msimg32.dll', '\dui70.dll', '\duser.dll', '\srrstr.dll',
      '\wow64log.dll', '\oleacc.dll', '\linkinfo.dll', '\ntshrui.dll', '\cscapi.dll', '\winsta.dll', '\slc.dll', '\vcruntime140.dll',
      '\mscorsvc.dll', '\dbgcore.dll', '\elevationmanager.dll', '\osksupport.dll', '\iscsiexe.dll', '\wbemcomn.dll']
    ImageLoaded|contains: [
      'c:\users\', '\programdata\', '\temp\', '\tmp\', '\perflogs\', '\windows\tasks\', '\$recycle.bin\', ':\windows \']
  usual1:
    Signed: 'true'
  usual2:
    ImageLoaded|startswith: ['c:\program files\', 'c:\program files (x86)\', 'c:\programdata\microsoft\windows defender\']
  condition: sign and not 1 of usual*
fields: [Signed]
falsepositives:
  - Portable programs that carry such a library
---
title: Part of Windows loads an unsigned library
id: 58d0e64e-12f7-427c-a2b6-81a28f370734
status: experimental
author: Exhibit
level: medium
tags: [attack.t1574.001, attack.t1548.002]
logsource: {product: windows, category: image_load}
detection:
  sign:
    Image|startswith: 'c:\windows\'
    Signed: 'false'
  also1:
    ImageLoaded|contains: ['c:\users\', '\programdata\', '\temp\', '\tmp\', '\perflogs\', '\windows\tasks\', '\$recycle.bin\']
  also2:
    Image|endswith: [
      '\sysprep.exe', '\cliconfg.exe', '\migwiz.exe', '\mcx2prov.exe', '\pkgmgr.exe', '\dism.exe', '\consent.exe', '\winsat.exe',
      '\msdtc.exe', '\spoolsv.exe', '\svchost.exe', '\wmiprvse.exe', '\searchindexer.exe', '\dns.exe', '\mmc.exe']
    ImageLoaded|startswith: 'c:\windows\'
  usual1:
    Company|startswith: 'Microsoft'
  usual2:
    ImageLoaded|contains: ['\assembly\', '\driverstore\']
  usual3:
    Image|endswith: ['\msiexec.exe', '\powershell.exe', '\w3wp.exe', '\rundll32.exe', '\regsvr32.exe']
  usual4:
    Image|startswith: ['c:\windows\temp\', 'c:\windows\microsoft.net\']
  condition: sign and 1 of also* and not 1 of usual*
fields: [Signed]
falsepositives:
  - Drivers' helpers, and logs in which catalogues could not be checked
---
title: Rundll32 or regsvr32 loads an unsigned library from a user's folder
id: 65cff7a5-bd05-4f0e-9f36-49735e838dee
status: experimental
author: Exhibit
level: medium
tags: [attack.t1218.011, attack.t1218.010]
logsource: {product: windows, category: image_load}
detection:
  sign:
    Image|endswith: ['\rundll32.exe', '\regsvr32.exe']
    Signed: 'false'
    ImageLoaded|contains: [
      '\users\public\', '\appdata\local\temp\', '\windows\temp\', '\perflogs\', '\windows\tasks\', '\$recycle.bin\', '\downloads\',
      '\desktop\', '\appdata\roaming\']
  condition: sign
falsepositives:
  - Installers
---
title: Script engine or .NET loaded where it is seldom needed
id: bbb71913-5c0b-4c17-a5c1-d3920743775b
status: experimental
author: Exhibit
level: medium
tags: [attack.t1218, attack.t1220, attack.t1620]
logsource: {product: windows, category: image_load}
detection:
  sign1:
    Image|endswith: ['\wmic.exe', '\msxsl.exe', '\regsvr32.exe', '\cmstp.exe']
    ImageLoaded|endswith: ['\jscript.dll', '\jscript9.dll', '\scrobj.dll']
  sign2:
    Image|endswith: [
      '\wscript.exe', '\cscript.exe', '\mshta.exe', '\regsvr32.exe', '\wmic.exe', '\notepad.exe', '\spoolsv.exe', '\werfault.exe']
    ImageLoaded|endswith: ['\clr.dll', '\mscorwks.dll']
  condition: 1 of sign*
falsepositives:
  - Logon scripts that use .NET
---
title: Office loads the means to run WMI or tasks
id: d47f054d-12b4-4e0f-846c-ae7c9dac1e60
status: experimental
author: Exhibit
level: medium
tags: [attack.t1047, attack.t1204.002]
logsource: {product: windows, category: image_load}
detection:
  sign:
    Image|endswith: [
      '\winword.exe', '\excel.exe', '\powerpnt.exe', '\outlook.exe', '\onenote.exe', '\msaccess.exe', '\mspub.exe', '\visio.exe']
    ImageLoaded|endswith: ['\wbemdisp.dll', '\taskschd.dll', '\wshom.ocx']
  condition: sign
falsepositives:
  - Macros and add-ins in business use
---
title: Driver loaded from a writable folder
id: 962f07ef-37fe-54ba-be7a-e3f68de2b1f1
status: experimental
author: Exhibit
level: medium
tags: [attack.t1068, attack.t1543.003]
logsource: {product: windows, category: driver_load}
detection:
  sign1:
    ImageLoaded|contains: ['\users\', '\temp\', '\perflogs\']
  sign2:
    Signed: 'false'
  usual:
    ImageLoaded|contains: ['\system32\drivers\', '\driverstore\']
  condition: 1 of sign* and not usual
falsepositives:
  - Hardware and diagnostic tools
---
title: Driver known for abuse loaded
id: 966a5c39-d13d-494a-af76-044707f5b15e
status: experimental
author: Exhibit
level: medium
tags: [attack.t1068, attack.t1685]
logsource: {product: windows, category: driver_load}
detection:
  sign:
    ImageLoaded|endswith: [
      '\mimidrv.sys', '\rtcore64.sys', '\dbutil_2_3.sys', '\gdrv.sys', '\capcom.sys', '\iqvw64e.sys', '\mhyprot2.sys',
      '\kprocesshacker.sys', '\zamguard64.sys', '\zam64.sys', '\truesight.sys', '\winpmem*.sys', '\windivert*.sys']
  condition: sign
falsepositives:
  - Old tools of hardware makers
---
title: Remote Desktop's client library loaded by a stray program
id: 1964651b-538e-4258-a61c-2cc06e4e03f8
status: experimental
author: Exhibit
level: medium
tags: [attack.t1021.001]
logsource: {product: windows, category: image_load}
detection:
  sign:
    ImageLoaded|endswith: '\mstscax.dll'
  also1:
    Image|contains: [
      '\users\public\', '\appdata\local\temp\', '\windows\temp\', '\perflogs\', '\windows\tasks\', '\$recycle.bin\', '\desktop\',
      '\downloads\']
  also2:
    Image|endswith: [
      '\powershell.exe', '\pwsh.exe', '\wscript.exe', '\cscript.exe', '\mshta.exe', '\regsvr32.exe', '\rundll32.exe', '\msbuild.exe',
      '\installutil.exe', '\regasm.exe', '\regsvcs.exe', '\cmstp.exe', '\odbcconf.exe', '\wmic.exe', '\msxsl.exe']
  condition: sign and 1 of also*
falsepositives:
  - Portable connection managers
---
title: WMI loads what runs a subscription's command
id: 61fbdef3-d079-4d43-84ee-3869bbe1a09f
status: experimental
author: Exhibit
level: medium
tags: [attack.t1546.003]
logsource: {product: windows, category: image_load}
detection:
  sign1:
    Image|endswith: '\wmiprvse.exe'
    ImageLoaded|endswith: '\wbemcons.dll'
  sign2:
    Image|endswith: '\scrcons.exe'
    ImageLoaded|endswith: ['\vbscript.dll', '\jscript.dll']
  condition: 1 of sign*
falsepositives:
  - Management agents
---
title: Security product opened to be dumped, frozen or ended
id: d452a72e-0a93-4b3b-8dca-6cc353338e11
status: experimental
author: Exhibit
level: medium
tags: [attack.t1685]
logsource: {product: windows, category: process_access}
detection:
  sign:
    TargetImage|endswith: ['\msmpeng.exe', '\mssense.exe', '\sysmon.exe', '\sysmon64.exe']
    GrantedAccess: ['0x1fffff', '0x1f0fff', '0x1f3fff', '0x800', '0x1800', '0x1', '0x1001']
  also1:
    SourceImage|contains: [
      '\users\public\', '\appdata\local\temp\', '\windows\temp\', '\perflogs\', '\windows\tasks\', '\$recycle.bin\', '\desktop\',
      '\downloads\']
  also2:
    SourceImage|endswith: ['\werfaultsecure.exe', '\taskkill.exe', '\rundll32.exe']
  usual:
    SourceImage|endswith: ['\procexp.exe', '\procexp64.exe', '\procmon.exe', '\procmon64.exe']
  condition: sign and 1 of also* and not usual
falsepositives:
  - Crash reporting
