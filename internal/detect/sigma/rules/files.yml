title: Program or script put in a Startup folder
id: 1ea261b8-f6b7-5cbd-a416-4c1b6608e9e2
status: experimental
author: Exhibit
level: medium
tags: [attack.t1547.001, attack.t1547.009]
logsource: {product: windows, category: file_event}
detection:
  sign:
    TargetFilename|contains: '\start menu\programs\startup\'
    TargetFilename|endswith: [
      '.exe', '.dll', '.scr', '.bat', '.cmd', '.ps1', '.vbs', '.vbe', '.js', '.jse', '.wsf', '.hta', '.lnk', '.url', '.jar']
  usual:
    TargetFilename|endswith: '.lnk'
    Image|endswith: ['\system32\msiexec.exe', '\onenote.exe']
  condition: sign and not usual
fields: [TargetFilename]
falsepositives:
  - Installers
---
title: Server page written by a web server or shell
id: 064f6f4e-e0b0-54d8-ba96-a22a3ba9c6b3
status: experimental
author: Exhibit
level: high
tags: [attack.t1505.003]
logsource: {product: windows, category: file_event}
detection:
  sign:
    TargetFilename|endswith: ['.aspx', '.ashx', '.asmx', '.asp', '.jsp', '.jspx', '.php']
    Image|endswith: ['\w3wp.exe', '\cmd.exe', '\certutil.exe', '\sqlservr.exe', '\msexchangemailboxreplication.exe', '\umworkerprocess.exe']
    TargetFilename|contains: ['\wwwroot\', '\httpproxy\', '\htdocs\', '\webapps\', '\clientaccess\', '\template\layouts\']
  condition: sign
fields: [TargetFilename]
falsepositives:
  - Deployments
---
title: Server page written by a script or from another host
id: 5a93741c-9044-47c9-8e01-1566ec9f8606
status: experimental
author: Exhibit
level: medium
tags: [attack.t1505.003]
logsource: {product: windows, category: file_event}
detection:
  sign:
    TargetFilename|endswith: ['.aspx', '.ashx', '.asmx', '.asp', '.jsp', '.jspx', '.php']
    Image|endswith: ['\powershell.exe', '\pwsh.exe', 'system']
    TargetFilename|contains: ['\wwwroot\', '\httpproxy\', '\htdocs\', '\webapps\']
  condition: sign
fields: [TargetFilename]
falsepositives:
  - Deployments
---
title: Accessibility program overwritten
id: 7d1eed6a-29da-5250-8fe4-fbb37bea5862
status: experimental
author: Exhibit
level: high
tags: [attack.t1546.008]
logsource: {product: windows, category: file_event}
detection:
  sign:
    TargetFilename|startswith: 'c:\windows\system32\'
    TargetFilename|endswith: [
      '\sethc.exe', '\utilman.exe', '\osk.exe', '\magnify.exe', '\narrator.exe', '\displayswitch.exe', '\atbroker.exe']
  usual:
    Image|endswith: [
      'c:\windows\winsxs\\*\tiworker.exe', 'c:\windows\system32\poqexec.exe', 'c:\windows\servicing\trustedinstaller.exe',
      'c:\$windows.~bt\\*']
  condition: sign and not usual
fields: [TargetFilename]
falsepositives:
  - Servicing by an unusual installer
---
title: Program written from another host
id: 9330fdaf-d361-4a02-9a28-9e74d4b5e2b9
status: experimental
author: Exhibit
level: medium
tags: [attack.t1570, attack.t1021.002]
logsource: {product: windows, category: file_event}
detection:
  sign1:
    Image: 'System'
    TargetFilename|endswith: ['.exe', '.dll', '.scr', '.bat', '.cmd', '.ps1', '.vbs', '.vbe', '.js', '.jse', '.wsf', '.hta']
    TargetFilename|contains: ['c:\windows\', '\users\public\', '\programdata\', '\perflogs\', '\temp\']
  sign2:
    Image|endswith: '\mstsc.exe'
    TargetFilename|contains: '\startup\'
  usual:
    TargetFilename|contains: ['\sysvol\', '\windows\csc\', '\system32\drivers\']
  condition: 1 of sign* and not usual
falsepositives:
  - Software deployment
---
title: Document or script host writes a program
id: e8a3c600-2dce-45d6-a8aa-f09172b6f48e
status: experimental
author: Exhibit
level: medium
tags: [attack.t1204.002, attack.t1105]
logsource: {product: windows, category: file_event}
detection:
  sign:
    Image|endswith: [
      '\winword.exe', '\excel.exe', '\powerpnt.exe', '\mspub.exe', '\eqnedt32.exe', '\acrord32.exe', '\mshta.exe', '\wscript.exe',
      '\cscript.exe', '\certutil.exe', '\regsvr32.exe', '\hh.exe', '\wmic.exe']
    TargetFilename|endswith: ['.exe', '.dll', '.scr', '.bat', '.ps1', '.vbs', '.vbe', '.jse', '.wsf', '.hta', '.sct']
  usual:
    TargetFilename|contains: ['\assembly\', ':\program files']
  condition: sign and not usual
falsepositives:
  - Attachments that a user saves
---
title: Program written to a folder where none belongs
id: c8c25377-395b-454e-b26c-01d10769d53d
status: experimental
author: Exhibit
level: medium
tags: [attack.t1105, attack.t1074.001]
logsource: {product: windows, category: file_event}
detection:
  sign:
    TargetFilename|contains: [
      '\users\public\', '\perflogs\', '\windows\tasks\', '\spool\drivers\color\', '\windows\debug\', '\windows\tracing\',
      '\windows\fonts\']
    TargetFilename|endswith: ['.exe', '.dll', '.scr', '.bat', '.cmd', '.ps1', '.vbs', '.vbe', '.js', '.jse', '.wsf', '.hta']
  condition: sign
falsepositives:
  - Portable tools
---
title: Library planted where Windows looks for a missing one
id: 767812b9-6392-40e6-a9f4-80c8da91aeab
status: experimental
author: Exhibit
level: high
tags: [attack.t1574.001]
logsource: {product: windows, category: file_event}
detection:
  sign:
    TargetFilename|startswith: 'c:\windows\'
    TargetFilename|endswith: [
      '\system32\wlbsctrl.dll', '\system32\tsmsisrv.dll', '\system32\tsvipsrv.dll', '\system32\wow64log.dll',
      '\system32\windowscoredeviceinfo.dll', '\system32\ualapi.dll', '\system32\sprintcsp.dll', '\system32\phoneinfo.dll',
      '\system32\oci.dll', '\wbem\wbemcomn.dll', '\sysprep\cryptbase.dll', '\sysprep\shcore.dll', '\ehome\cryptbase.dll',
      '\migwiz\cryptbase.dll', '\system32\ntwdblib.dll', '\system32\dismcore.dll', 'c:\windows\fxsst.dll', 'c:\windows\ntshrui.dll',
      'c:\windows\linkinfo.dll']
  usual:
    Image|endswith: [
      'c:\windows\winsxs\\*\tiworker.exe', 'c:\windows\system32\poqexec.exe', 'c:\windows\servicing\trustedinstaller.exe',
      'c:\$windows.~bt\\*', '\system32\msiexec.exe']
  condition: sign and not usual
fields: [TargetFilename]
falsepositives:
  - None known
---
title: Program put into the system folder by a shell or stray program
id: 11d7c06f-4ef4-492c-aead-2d1e0ab85abb
status: experimental
author: Exhibit
level: medium
tags: [attack.t1574.001, attack.t1036.005]
logsource: {product: windows, category: file_event}
detection:
  sign:
    TargetFilename|startswith: ['c:\windows\system32\', 'c:\windows\syswow64\']
    TargetFilename|endswith: ['.dll', '.exe']
  also1:
    Image|endswith: [
      '\cmd.exe', '\powershell.exe', '\pwsh.exe', '\dllhost.exe', '\explorer.exe', '\xcopy.exe', '\wscript.exe', '\cscript.exe']
  also2:
    Image|contains: ['\users\public\', '\desktop\', '\perflogs\']
  usual:
    TargetFilename|contains: '\config\systemprofile\'
  condition: sign and 1 of also* and not usual
fields: [TargetFilename]
falsepositives:
  - Installers
---
title: File given the name of a part of Windows or a false ending
id: 8bd947f0-1170-471a-a08d-9e3d265f8165
status: experimental
author: Exhibit
level: medium
tags: [attack.t1036.005, attack.t1036.007]
logsource: {product: windows, category: file_event}
detection:
  sign1:
    TargetFilename|endswith: [
      '\svchost.exe', '\lsass.exe', '\csrss.exe', '\winlogon.exe', '\smss.exe', '\services.exe', '\rundll32.exe', '\spoolsv.exe']
    TargetFilename|contains: ['c:\users\', '\programdata\', '\temp\', '\tmp\', '\perflogs\', '\windows\tasks\', '\$recycle.bin\']
  sign2:
    TargetFilename|re|i:
      - '\.(pdf|docx?|xlsx?|jpg|png|txt) *\.(exe|scr|js|vbs|hta|bat)$'
      - '\\(downloads|temp)\\.*\.(pdf|docx?|xlsx?)\.lnk$'
      - '\x{202e}'
  usual:
    TargetFilename|contains: ['\windows\system32\', '\windows\syswow64\', '\winsxs\']
  condition: 1 of sign* and not usual
falsepositives:
  - Copies of a Windows image
---
title: File that Office loads at start written
id: 7c2a81d4-7832-4538-a166-3d85ed43a23b
status: experimental
author: Exhibit
level: medium
tags: [attack.t1137.001, attack.t1137.006]
logsource: {product: windows, category: file_event}
detection:
  sign:
    TargetFilename|contains: [
      '\microsoft\word\startup\', '\microsoft\excel\xlstart\', '\microsoft\addins\', '\microsoft\outlook\vbaproject.otm',
      '\microsoft\templates\normal.dotm']
    TargetFilename|endswith: ['.dotm', '.wll', '.xll', '.xlam', '.xla', '.xlsm', '.xlsb', '.ppam', '.otm']
  usual:
    Image|endswith: [
      '\winword.exe', '\excel.exe', '\powerpnt.exe', '\outlook.exe', '\onenote.exe', '\msaccess.exe', '\mspub.exe', '\visio.exe',
      '\system32\msiexec.exe']
  condition: sign and not usual
fields: [TargetFilename]
falsepositives:
  - Installing an add-in or a template
---
title: PowerShell profile written
id: d502addd-3483-4887-862e-5309524aebf0
status: experimental
author: Exhibit
level: medium
tags: [attack.t1546.013]
logsource: {product: windows, category: file_event}
detection:
  sign:
    TargetFilename|endswith: ['powershell\profile.ps1', '\v1.0\profile.ps1', '\microsoft.powershell_profile.ps1']
  usual:
    Image|endswith: [
      'c:\windows\winsxs\\*\tiworker.exe', 'c:\windows\system32\poqexec.exe', 'c:\windows\servicing\trustedinstaller.exe',
      'c:\$windows.~bt\\*']
  condition: sign and not usual
fields: [TargetFilename]
falsepositives:
  - Users who set up their shell
---
title: Key for SSH logons or hosts file written
id: 50f64aa7-bce5-4a33-bc7b-fce5f93ae1ee
status: experimental
author: Exhibit
level: medium
tags: [attack.t1098.004, attack.t1565.001]
logsource: {product: windows, category: file_event}
detection:
  sign:
    TargetFilename|endswith: ['\administrators_authorized_keys', '\.ssh\authorized_keys', '\drivers\etc\hosts']
  usual1:
    Image|startswith: 'c:\program files\docker\'
  usual2:
    Image|endswith: [
      'c:\windows\winsxs\\*\tiworker.exe', 'c:\windows\system32\poqexec.exe', 'c:\windows\servicing\trustedinstaller.exe',
      'c:\$windows.~bt\\*']
  condition: sign and not 1 of usual*
fields: [TargetFilename]
falsepositives:
  - Administrators, and VPN or container software
---
title: File of a scheduled task written
id: cd3681e7-d0f5-4b19-8c5f-c2e0733d9344
status: experimental
author: Exhibit
level: low
tags: [attack.t1053.005]
logsource: {product: windows, category: file_event}
detection:
  sign:
    TargetFilename|startswith: 'c:\windows\system32\tasks\'
  usual:
    TargetFilename|contains: '\tasks\microsoft\'
  condition: sign and not usual
fields: [TargetFilename]
falsepositives:
  - Installers and updates
---
title: Trace of a remote execution tool written
id: ad119fec-2ce5-4f38-93b0-8aed1d082e98
status: experimental
author: Exhibit
level: medium
tags: [attack.t1569.002, attack.t1021.002]
logsource: {product: windows, category: file_event}
detection:
  sign:
    TargetFilename|re|i:
      - '^c:\\windows\\(psexesvc\.exe|psexec-.*\.key|paexec-.*\.exe|remcomsvc\.exe|__\d{9,}\.\d+|temp\\execute\.bat)$'
      - '^c:\\__output$'
  condition: sign
falsepositives:
  - Remote administration
---
title: Script host leaves a trace of running .NET
id: c56f0420-d9cf-49d4-a00e-35b855705a19
status: experimental
author: Exhibit
level: medium
tags: [attack.t1620, attack.t1218]
logsource: {product: windows, category: file_event}
detection:
  sign:
    TargetFilename|contains: '\usagelogs\'
    TargetFilename|endswith: [
      '\mshta.exe.log', '\wscript.exe.log', '\cscript.exe.log', '\regsvr32.exe.log', '\wmic.exe.log', '\svchost.exe.log',
      '\notepad.exe.log', '\cmstp.exe.log']
  condition: sign
falsepositives:
  - Logon scripts that use .NET
---
title: Program or script downloaded
id: 65be467c-f876-40f2-8982-d6c8113396db
status: experimental
author: Exhibit
level: low
tags: [attack.t1105, attack.t1204.002]
logsource: {product: windows, category: create_stream_hash}
detection:
  sign:
    TargetFilename|endswith: [
      '.exe:zone.identifier', '.scr:zone.identifier', '.hta:zone.identifier', '.vbs:zone.identifier', '.js:zone.identifier',
      '.lnk:zone.identifier', '.iso:zone.identifier', '.ps1:zone.identifier', '.bat:zone.identifier', '.msi:zone.identifier',
      '.dll:zone.identifier']
  condition: sign
fields: [Contents]
falsepositives:
  - Downloads by users
---
title: Program hidden in a file's stream
id: cf2c9447-f06a-48a5-b056-612429f34434
status: experimental
author: Exhibit
level: medium
tags: [attack.t1564.004]
logsource: {product: windows, category: create_stream_hash}
detection:
  sign:
    TargetFilename|re|i: '[^\\]{2}:[^\\]*\.(exe|dll|vbs|js|ps1|bat|hta)$'
  condition: sign
falsepositives:
  - None known
---
title: Program's date of creation changed
id: aa3b1284-4ea3-40ac-a980-904351e0e128
status: experimental
author: Exhibit
level: medium
tags: [attack.t1070.006]
logsource: {product: windows, category: file_change}
detection:
  sign:
    TargetFilename|endswith: [
      '.exe', '.dll', '.scr', '.bat', '.cmd', '.ps1', '.vbs', '.vbe', '.js', '.jse', '.wsf', '.hta', '.aspx', '.sys']
  also1:
    Image|endswith: ['\powershell.exe', '\pwsh.exe', '\cmd.exe', '\rundll32.exe', '\w3wp.exe', '\wscript.exe', '\cscript.exe']
  also2:
    Image|contains: ['\users\public\', '\desktop\', '\perflogs\', '\appdata\roaming\']
  usual:
    TargetFilename|contains: [':\program files', '\chocolatey\', '\windowspowershell\modules\']
  condition: sign and 1 of also* and not usual
fields: [CreationUtcTime, PreviousCreationUtcTime]
falsepositives:
  - Installers and archive tools
---
title: Log file or record of programs deleted
id: db10a99f-f2b2-46e6-924a-7c20dfefae4f
status: experimental
author: Exhibit
level: medium
tags: [attack.t1070.004, attack.t1685.005]
logsource: {product: windows, category: file_delete}
detection:
  sign:
    TargetFilename|contains: ['\winevt\logs\\*.evtx', '\windows\prefetch\\*.pf', '\inetpub\logs\\*.log', '\consolehost_history.txt']
  usual:
    Image|endswith: [
      '\system32\svchost.exe', '\system32\cleanmgr.exe', 'c:\windows\winsxs\\*\tiworker.exe', 'c:\windows\system32\poqexec.exe',
      'c:\windows\servicing\trustedinstaller.exe', 'c:\$windows.~bt\\*']
  condition: sign and not usual
falsepositives:
  - Clean-up tools
---
title: Configuration of a mail or web server's modules written by hand
id: 904e6ebb-e3cc-4cb6-a0b1-7bb48e8a654a
status: experimental
author: Exhibit
level: medium
tags: [attack.t1505.002, attack.t1505.004]
logsource: {product: windows, category: file_event}
detection:
  sign:
    TargetFilename|endswith: [
      '\transportroles\shared\agents.config', '\inetsrv\config\applicationhost.config', '\cmdletextensionagents\scriptingagentconfig.xml']
    Image|endswith: ['\cmd.exe', '\notepad.exe', '\notepad++.exe', '\explorer.exe', '\xcopy.exe', 'system']
  condition: sign
fields: [TargetFilename]
falsepositives:
  - Administrators of that server
---
title: Compatibility shim written
id: e14b1b2d-619f-4f67-aafa-ff8a8bf3f9ed
status: experimental
author: Exhibit
level: medium
tags: [attack.t1546.011]
logsource: {product: windows, category: file_event}
detection:
  sign:
    TargetFilename|contains: '\apppatch\custom*.sdb'
  usual:
    Image|endswith: [
      'c:\windows\winsxs\\*\tiworker.exe', 'c:\windows\system32\poqexec.exe', 'c:\windows\servicing\trustedinstaller.exe',
      'c:\$windows.~bt\\*']
  condition: sign and not usual
fields: [TargetFilename]
falsepositives:
  - Fixes for old applications
---
title: Script or task added to a group policy
id: 18eeda58-b91d-47bb-bd33-9c23a7d82300
status: experimental
author: Exhibit
level: medium
tags: [attack.t1484.001, attack.t1037]
logsource: {product: windows, category: file_event}
detection:
  sign:
    TargetFilename|contains: ['\sysvol\\*\policies\', '\system32\grouppolicy\']
    TargetFilename|endswith: ['\scripts.ini', '\psscripts.ini', '\scheduledtasks.xml', '.bat', '.ps1', '.vbs', '.exe']
  usual:
    Image|endswith: ['\dfsrs.exe', '\ntfrs.exe', '\svchost.exe']
  condition: sign and not usual
fields: [TargetFilename]
falsepositives:
  - Administrators of group policy
---
title: File of a known attack tool written
id: 0b3a7924-1479-40a6-85cb-ac0e6e114038
status: experimental
author: Exhibit
level: medium
tags: [attack.t1588.002, attack.t1105]
logsource: {product: windows, category: file_event}
detection:
  sign:
    TargetFilename|endswith: [
      '\mimikatz.exe', '\rubeus.exe', '\sharphound.exe', '\lazagne.exe', '\safetykatz.exe', '\nanodump*.exe', '\seatbelt.exe',
      '\winpeas*.exe', '\printspoofer*.exe', '\juicypotato*.exe', '\kekeo.exe', '\nxc.exe', '\crackmapexec.exe', '\mimidrv.sys',
      '\mimilib.dll', '\mimispool.dll', '\powerview.ps1', '\powerup.ps1', '\invoke-mimikatz.ps1', '\sharphound.ps1']
  condition: sign
falsepositives:
  - Authorised security testing
---
title: Program written by PowerShell or a transfer tool
id: 88d664f9-cc6e-499c-8890-26b67faf95b1
status: experimental
author: Exhibit
level: low
tags: [attack.t1105]
logsource: {product: windows, category: file_event}
detection:
  sign:
    Image|endswith: ['\powershell.exe', '\pwsh.exe', '\curl.exe', '\bitsadmin.exe']
    TargetFilename|endswith: ['.exe', '.dll', '.scr', '.vbs', '.hta', '.bat']
  usual:
    TargetFilename|re|i: '\\temp\\(\w{8}\\)?\w{8}\.dll$'
  condition: sign and not usual
falsepositives:
  - Installation scripts
