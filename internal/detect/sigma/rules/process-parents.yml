title: Office application starts a script host
id: 685b3324-3322-5d9c-beef-42768f5db3f2
status: experimental
author: Exhibit
level: high
tags: [attack.t1204.002, attack.t1059, attack.t1566.001]
logsource: {product: windows, category: process_creation}
detection:
  sign:
    ParentImage|endswith: [
      '\winword.exe', '\excel.exe', '\powerpnt.exe', '\outlook.exe', '\onenote.exe', '\msaccess.exe', '\mspub.exe', '\visio.exe']
    Image|endswith: [
      '\cmd.exe', '\powershell.exe', '\pwsh.exe', '\wscript.exe', '\cscript.exe', '\mshta.exe', '\regsvr32.exe', '\certutil.exe',
      '\bitsadmin.exe', '\msbuild.exe', '\installutil.exe', '\regasm.exe', '\regsvcs.exe', '\cmstp.exe', '\odbcconf.exe', '\wmic.exe',
      '\msxsl.exe', '\schtasks.exe', '\forfiles.exe', '\scriptrunner.exe', '\curl.exe', '\msdt.exe']
  condition: sign
falsepositives:
  - Macros and add-ins in business use
---
title: Document reader starts an unexpected program
id: 089d3a4f-0bcb-4816-9820-e300c85dbedf
status: experimental
author: Exhibit
level: medium
tags: [attack.t1204.002, attack.t1203]
logsource: {product: windows, category: process_creation}
detection:
  sign1:
    ParentImage|endswith: [
      '\winword.exe', '\excel.exe', '\powerpnt.exe', '\outlook.exe', '\onenote.exe', '\msaccess.exe', '\mspub.exe', '\visio.exe']
    Image|endswith: [
      '\rundll32.exe', '\msiexec.exe', '\explorer.exe', '\control.exe', '\hh.exe', '\reg.exe', '\sc.exe', '\whoami.exe', '\net.exe',
      '\net1.exe', '\nltest.exe', '\systeminfo.exe', '\tasklist.exe', '\quser.exe', '\ipconfig.exe']
  sign2:
    ParentImage|endswith: [
      '\winword.exe', '\excel.exe', '\powerpnt.exe', '\outlook.exe', '\onenote.exe', '\msaccess.exe', '\mspub.exe', '\visio.exe',
      '\acrord32.exe', '\acrobat.exe', '\foxitreader.exe', '\foxitpdfreader.exe', '\wordpad.exe', '\hwp.exe']
    Image|contains: [
      '\users\public\', '\appdata\local\temp\', '\windows\temp\', '\perflogs\', '\windows\tasks\', '\$recycle.bin\', '\appdata\roaming\',
      '\programdata\']
  sign3:
    ParentImage|endswith: [
      '\acrord32.exe', '\acrobat.exe', '\foxitreader.exe', '\foxitpdfreader.exe', '\wordpad.exe', '\hwp.exe', '\winhlp32.exe']
    Image|endswith: [
      '\cmd.exe', '\powershell.exe', '\pwsh.exe', '\wscript.exe', '\cscript.exe', '\mshta.exe', '\regsvr32.exe', '\certutil.exe',
      '\bitsadmin.exe']
  condition: 1 of sign*
falsepositives:
  - Add-ins, and attachments that a user opens
---
title: Equation editor or image filter starts a program
id: e9afe208-da61-4d4f-bb7e-0822915db702
status: experimental
author: Exhibit
level: high
tags: [attack.t1203]
logsource: {product: windows, category: process_creation}
detection:
  sign:
    ParentImage|endswith: ['\eqnedt32.exe', '\fltldr.exe']
  usual:
    Image|endswith: ['\werfault.exe', '\conhost.exe']
  condition: sign and not usual
falsepositives:
  - None known
---
title: Browser starts a script host
id: 0475b812-4a32-4718-a255-9c1edebd3cbb
status: experimental
author: Exhibit
level: medium
tags: [attack.t1189, attack.t1204.001]
logsource: {product: windows, category: process_creation}
detection:
  sign1:
    ParentImage|endswith: [
      '\iexplore.exe', '\chrome.exe', '\msedge.exe', '\firefox.exe', '\microsoftedgecp.exe', '\brave.exe', '\opera.exe']
    Image|endswith: [
      '\powershell.exe', '\pwsh.exe', '\wscript.exe', '\cscript.exe', '\mshta.exe', '\regsvr32.exe', '\certutil.exe', '\bitsadmin.exe']
  sign2:
    ParentImage|endswith: ['\iexplore.exe', '\microsoftedgecp.exe']
    Image|endswith: '\cmd.exe'
  condition: 1 of sign*
falsepositives:
  - Downloads that a user opens
---
title: Web server starts a shell
id: c79b7db4-3b2c-5f04-9acf-eff0f0e8e259
status: experimental
author: Exhibit
level: high
tags: [attack.t1505.003, attack.t1190]
logsource: {product: windows, category: process_creation}
detection:
  sign:
    ParentImage|endswith: [
      '\w3wp.exe', '\httpd.exe', '\nginx.exe', '\php-cgi.exe', '\umworkerprocess.exe', '\umservice.exe', '\tomcat?.exe', '\tomcat1?.exe',
      '\ws_tomcatservice.exe', '\coldfusion.exe', '\caddy.exe']
    Image|endswith: [
      '\cmd.exe', '\powershell.exe', '\pwsh.exe', '\wscript.exe', '\cscript.exe', '\mshta.exe', '\regsvr32.exe', '\certutil.exe',
      '\bitsadmin.exe', '\whoami.exe', '\net.exe', '\net1.exe', '\nltest.exe', '\systeminfo.exe', '\tasklist.exe', '\quser.exe',
      '\ipconfig.exe', '\wmic.exe', '\schtasks.exe', '\reg.exe', '\curl.exe']
  usual:
    ParentImage|endswith: '\httpd.exe'
    CommandLine|contains: 'rotatelogs'
  condition: sign and not usual
falsepositives:
  - Web applications that run scripts by design
---
title: Java or another server starts a tool of intruders
id: c58fd53b-60be-4747-b987-95ffe68cbc57
status: experimental
author: Exhibit
level: medium
tags: [attack.t1190, attack.t1059]
logsource: {product: windows, category: process_creation}
detection:
  sign:
    ParentImage|endswith: ['\java.exe', '\javaw.exe', '\mysqld.exe', '\postgres.exe', '\redis-server.exe']
    Image|endswith: ['\whoami.exe', '\nltest.exe', '\certutil.exe', '\bitsadmin.exe', '\mshta.exe', '\regsvr32.exe', '\powershell.exe']
  condition: sign
falsepositives:
  - Build servers and applications that run scripts
---
title: SQL Server starts a shell
id: a7d7d90c-0d23-53ba-91ad-d1aec1f35cc7
status: experimental
author: Exhibit
level: high
tags: [attack.t1505.001, attack.t1059]
logsource: {product: windows, category: process_creation}
detection:
  sign:
    ParentImage|endswith: '\sqlservr.exe'
    Image|endswith: [
      '\cmd.exe', '\powershell.exe', '\pwsh.exe', '\wscript.exe', '\cscript.exe', '\mshta.exe', '\regsvr32.exe', '\certutil.exe',
      '\bitsadmin.exe', '\whoami.exe', '\net.exe', '\net1.exe', '\nltest.exe', '\systeminfo.exe', '\tasklist.exe', '\quser.exe',
      '\ipconfig.exe', '\rundll32.exe']
  condition: sign
falsepositives:
  - Maintenance jobs that use xp_cmdshell
---
title: WMI starts a shell
id: 5a5ba8a9-2f19-56bf-88c1-55e8bf85d014
status: experimental
author: Exhibit
level: medium
tags: [attack.t1047]
logsource: {product: windows, category: process_creation}
detection:
  sign:
    ParentImage|endswith: '\wmiprvse.exe'
  also1:
    Image|endswith: [
      '\cmd.exe', '\powershell.exe', '\pwsh.exe', '\wscript.exe', '\cscript.exe', '\mshta.exe', '\regsvr32.exe', '\certutil.exe',
      '\bitsadmin.exe', '\whoami.exe', '\net.exe', '\net1.exe', '\nltest.exe', '\systeminfo.exe', '\tasklist.exe', '\quser.exe',
      '\ipconfig.exe', '\rundll32.exe', '\msbuild.exe', '\schtasks.exe', '\reg.exe', '\calc.exe', '\notepad.exe']
  also2:
    Image|contains: ['\users\public\', '\appdata\local\temp\', '\windows\temp\', '\perflogs\', '\windows\tasks\', '\$recycle.bin\']
  usual:
    Image|endswith: '\dismhost.exe'
  condition: sign and 1 of also* and not usual
falsepositives:
  - Management agents
---
title: WMI subscription runs a script
id: 0d1095a4-bb1b-468a-8919-ed8ae598f57e
status: experimental
author: Exhibit
level: medium
tags: [attack.t1546.003, attack.t1047]
logsource: {product: windows, category: process_creation}
detection:
  sign1:
    ParentImage|endswith: '\scrcons.exe'
  sign2:
    Image|endswith: '\scrcons.exe'
  condition: 1 of sign*
falsepositives:
  - Management agents
---
title: Service manager starts a shell
id: abc0f4ae-b2dc-43b5-9847-ee80316964a0
status: experimental
author: Exhibit
level: high
tags: [attack.t1569.002, attack.t1543.003]
logsource: {product: windows, category: process_creation}
detection:
  sign:
    ParentImage|endswith: '\system32\services.exe'
    Image|endswith: ['\cmd.exe', '\powershell.exe', '\pwsh.exe', '\mshta.exe', '\wscript.exe', '\cscript.exe', '\regsvr32.exe']
  usual:
    CommandLine|contains: ':\program files'
  condition: sign and not usual
falsepositives:
  - Services that wrap a batch file
---
title: Task scheduler starts a script host or staged program
id: 0234bff4-2941-4c6c-8289-aa87aec6e8a0
status: experimental
author: Exhibit
level: medium
tags: [attack.t1053.005]
logsource: {product: windows, category: process_creation}
detection:
  sign1:
    ParentImage|endswith: '\taskeng.exe'
  sign2:
    ParentCommandLine|contains: ' -s schedule'
  also1:
    Image|endswith: ['\mshta.exe', '\regsvr32.exe', '\certutil.exe', '\bitsadmin.exe']
  also2:
    Image|contains: ['\users\public\', '\appdata\local\temp\', '\windows\temp\', '\perflogs\', '\windows\tasks\', '\$recycle.bin\']
  also3:
    Image|endswith: [
      '\cmd.exe', '\powershell.exe', '\pwsh.exe', '\wscript.exe', '\cscript.exe', '\mshta.exe', '\regsvr32.exe', '\certutil.exe',
      '\bitsadmin.exe', '\rundll32.exe']
    CommandLine|contains: [
      '\users\public\', '\appdata\local\temp\', '\windows\temp\', '\perflogs\', '\windows\tasks\', '\$recycle.bin\', '\appdata\', 'http',
      ' -enc', ' hidden', '>']
  condition: 1 of sign* and 1 of also*
falsepositives:
  - Maintenance tasks
---
title: Print spooler starts a shell
id: c4736860-2723-4d75-a9cb-d552a588137d
status: experimental
author: Exhibit
level: high
tags: [attack.t1068, attack.t1547.012, attack.t1574]
logsource: {product: windows, category: process_creation}
detection:
  sign:
    ParentImage|endswith: ['\spoolsv.exe', '\printisolationhost.exe']
    Image|endswith: [
      '\cmd.exe', '\powershell.exe', '\pwsh.exe', '\wscript.exe', '\cscript.exe', '\mshta.exe', '\certutil.exe', '\whoami.exe']
  usual:
    CommandLine|contains: [':\program files', '\spool\drivers\', 'route add', 'route.exe', 'netsh']
  condition: sign and not usual
falsepositives:
  - Printer drivers' installers
---
title: Part of Windows that runs no commands starts a shell
id: 4949a375-9670-4289-93bb-c5da8d49ca80
status: experimental
author: Exhibit
level: high
tags: [attack.t1055, attack.t1134.004, attack.t1068]
logsource: {product: windows, category: process_creation}
detection:
  sign:
    ParentImage|endswith: [
      '\csrss.exe', '\smss.exe', '\dwm.exe', '\lsm.exe', '\dns.exe', '\searchindexer.exe', '\searchprotocolhost.exe', '\audiodg.exe',
      '\fontdrvhost.exe', '\logonui.exe', '\consent.exe', '\ctfmon.exe', '\calc.exe', '\werfault.exe']
    Image|endswith: ['\cmd.exe', '\powershell.exe', '\pwsh.exe', '\mshta.exe', '\whoami.exe']
  condition: sign
falsepositives:
  - None known
---
title: Unlikely parent starts a shell
id: 07dcd967-cb1a-4083-b1a7-1620505ebf76
status: experimental
author: Exhibit
level: medium
tags: [attack.t1055, attack.t1134.004]
logsource: {product: windows, category: process_creation}
detection:
  sign1:
    ParentImage|endswith: [
      '\winlogon.exe', '\wininit.exe', '\notepad.exe', '\dllhost.exe', '\taskhost.exe', '\taskhostw.exe', '\wuauclt.exe', '\sihost.exe',
      '\msdtc.exe', '\vssvc.exe', '\mspaint.exe']
    Image|endswith: ['\cmd.exe', '\powershell.exe', '\pwsh.exe', '\mshta.exe', '\whoami.exe']
  sign2:
    ParentCommandLine|contains: [
      ' -k dcomlaunch', ' -k rpcss', ' -s termservice', ' -k termsvcs', ' -k localservice', ' -k networkservice', ' -s bits',
      ' -s seclogon']
    Image|endswith: ['\cmd.exe', '\powershell.exe', '\pwsh.exe', '\whoami.exe']
  sign3:
    ParentImage|endswith: '\svchost.exe'
    Image|endswith: ['\cmd.exe', '\powershell.exe']
    CommandLine|endswith: ['cmd.exe', 'cmd.exe"', 'cmd', 'powershell.exe', 'powershell.exe"']
  condition: 1 of sign*
falsepositives:
  - Logon scripts, file dialogs and COM servers of other products
---
title: Script host or proxy starts a shell
id: 454a1168-1955-4e56-a6b9-e8281a454fc3
status: experimental
author: Exhibit
level: medium
tags: [attack.t1059, attack.t1218]
logsource: {product: windows, category: process_creation}
detection:
  sign1:
    ParentImage|endswith: [
      '\mshta.exe', '\regsvr32.exe', '\hh.exe', '\cmstp.exe', '\installutil.exe', '\regasm.exe', '\regsvcs.exe', '\odbcconf.exe',
      '\msxsl.exe', '\wmic.exe', '\msdt.exe']
    Image|endswith: [
      '\cmd.exe', '\powershell.exe', '\pwsh.exe', '\mshta.exe', '\wscript.exe', '\cscript.exe', '\certutil.exe', '\bitsadmin.exe',
      '\schtasks.exe', '\rundll32.exe', '\whoami.exe', '\calc.exe']
  sign2:
    ParentImage|endswith: ['\wscript.exe', '\cscript.exe', '\rundll32.exe']
    Image|endswith: ['\powershell.exe', '\pwsh.exe', '\mshta.exe', '\certutil.exe', '\bitsadmin.exe', '\whoami.exe', '\calc.exe']
  sign3:
    ParentImage|endswith: ['\wscript.exe', '\cscript.exe', '\mshta.exe', '\regsvr32.exe', '\rundll32.exe']
    Image|contains: ['\users\public\', '\appdata\local\temp\', '\windows\temp\', '\perflogs\', '\windows\tasks\', '\$recycle.bin\']
  sign4:
    ParentImage|endswith: '\rundll32.exe'
    Image|endswith: ['\cmd.exe', '\wscript.exe']
  usual:
    ParentCommandLine|contains: ['zzzzinvokemanagedcustomaction', ':\program files', '\windows\ccm\']
    ParentImage|endswith: ['\rundll32.exe', '\wscript.exe', '\cscript.exe']
    CommandLine|contains: [':\program files', '\windows\ccm\']
  condition: 1 of sign* and not usual
falsepositives:
  - Logon scripts and installers
---
title: Installer's temporary program starts a shell
id: 5b820545-6830-4588-a836-7c476a584de7
status: experimental
author: Exhibit
level: medium
tags: [attack.t1218.007]
logsource: {product: windows, category: process_creation}
detection:
  sign:
    ParentImage|contains: '\windows\installer\msi*.tmp'
    Image|endswith: ['\cmd.exe', '\powershell.exe', '\whoami.exe']
  condition: sign
falsepositives:
  - Custom steps of installers
---
title: Part of Windows started by the wrong parent
id: 984d8c68-7ddc-418b-900a-31a5e5eafb52
status: experimental
author: Exhibit
level: medium
tags: [attack.t1036, attack.t1055.012]
logsource: {product: windows, category: process_creation}
detection:
  sign:
    Image|endswith: [
      '\svchost.exe', '\lsass.exe', '\services.exe', '\csrss.exe', '\winlogon.exe', '\wininit.exe', '\smss.exe', '\spoolsv.exe']
  also1:
    ParentImage|contains: ['c:\users\', '\temp\', '\perflogs\']
  also2:
    ParentImage|endswith: [
      '\cmd.exe', '\powershell.exe', '\pwsh.exe', '\wscript.exe', '\cscript.exe', '\mshta.exe', '\regsvr32.exe', '\certutil.exe',
      '\bitsadmin.exe', '\winword.exe', '\excel.exe', '\powerpnt.exe', '\outlook.exe', '\onenote.exe', '\msaccess.exe', '\mspub.exe',
      '\visio.exe', '\rundll32.exe', '\explorer.exe']
  condition: sign and 1 of also*
falsepositives:
  - Security products and sandboxes
---
title: Host program started with nothing to host
id: 04c10e58-0baf-4937-9c85-c42da56e0aa5
status: experimental
description: Attack frameworks start such a program only to put their own code in it.
author: Exhibit
level: medium
tags: [attack.t1055, attack.t1218.011]
logsource: {product: windows, category: process_creation}
detection:
  sign:
    Image|endswith: ['\rundll32.exe', '\svchost.exe', '\dllhost.exe', '\regsvr32.exe', '\werfault.exe', '\regsvcs.exe', '\regasm.exe']
    CommandLine|endswith: [
      'rundll32.exe', 'rundll32.exe"', 'svchost.exe', 'svchost.exe"', 'dllhost.exe', 'dllhost.exe"', 'regsvr32.exe', 'regsvr32.exe"',
      'werfault.exe', 'regsvcs.exe', 'regasm.exe']
  usual:
    Image|endswith: '\svchost.exe'
    ParentImage|startswith: ['c:\program files\', 'c:\program files (x86)\', 'c:\programdata\microsoft\windows defender\']
  condition: sign and not usual
falsepositives:
  - Faulty scripts
---
title: Program run from a staging folder
id: be2eed1a-c216-40a7-a867-f2749e644ecf
status: experimental
author: Exhibit
level: low
tags: [attack.t1204.002]
logsource: {product: windows, category: process_creation}
detection:
  sign:
    Image|contains: [
      '\users\\*\downloads\', '\users\\*\desktop\', '\appdata\local\temp\rar$', '\appdata\local\temp\7zo',
      '\appdata\local\temp\temp*.zip\', '\content.outlook\']
  condition: sign
falsepositives:
  - Installers and downloads
---
title: Program run from a folder where none belongs
id: 32dc13f0-9836-46f9-a4e9-e251b7568c92
status: experimental
author: Exhibit
level: medium
tags: [attack.t1036, attack.t1204.002]
logsource: {product: windows, category: process_creation}
detection:
  sign1:
    Image|contains: [
      '\users\public\', '\perflogs\', '\$recycle.bin\', '\windows\tasks\', '\windows\system32\tasks\', '\windows\fonts\',
      '\windows\debug\', '\windows\help\', '\windows\addins\', '\windows\tracing\', '\windows\media\', '\spool\drivers\color\',
      '\users\default\', '\system volume information\']
  sign2:
    Image|re|i: '^c:\\(programdata|users\\[^\\]+\\appdata\\(roaming|local|locallow))\\[^\\]+$'
  condition: 1 of sign*
falsepositives:
  - Portable tools
---
title: Downloaded or staged program starts a shell
id: 7aa4980f-abb0-4631-8665-0f81edb17623
status: experimental
author: Exhibit
level: medium
tags: [attack.t1204.002, attack.t1059]
logsource: {product: windows, category: process_creation}
detection:
  sign1:
    ParentImage|contains: [
      '\users\\*\downloads\', '\users\\*\desktop\', '\users\public\', '\perflogs\', '\windows\tasks\', '\$recycle.bin\']
  sign2:
    ParentImage|re|i: '^c:\\(programdata|temp|tmp|windows\\temp|users\\[^\\]+\\appdata\\(roaming|local\\temp))\\[^\\]+$'
  also1:
    Image|endswith: ['\whoami.exe', '\nltest.exe', '\systeminfo.exe', '\mshta.exe', '\certutil.exe', '\bitsadmin.exe']
  also2:
    Image|endswith: ['\cmd.exe', '\powershell.exe']
    CommandLine|re|i: '(cmd|powershell)(\.exe)?"?\s*$| -e(nc\w*)? |whoami|hidden'
  condition: 1 of sign* and 1 of also*
falsepositives:
  - Installers and portable tools
---
title: Program started by one that only passes commands on
id: d4919414-f51a-4987-95b2-2bfe34859587
status: experimental
author: Exhibit
level: medium
tags: [attack.t1202]
logsource: {product: windows, category: process_creation}
detection:
  sign1:
    ParentImage|endswith: [
      '\pcalua.exe', '\scriptrunner.exe', '\ftp.exe', '\wlrmdr.exe', '\diskshadow.exe', '\vshadow.exe', '\syncappvpublishingserver.exe',
      '\presentationhost.exe', '\infdefaultinstall.exe', '\runscripthelper.exe', '\tttracer.exe', '\workfolders.exe', '\stordiag.exe',
      '\sqlps.exe', '\verclsid.exe']
  sign2:
    ParentImage|endswith: ['\forfiles.exe', '\conhost.exe', '\wuauclt.exe', '\msbuild.exe']
    Image|endswith: ['\powershell.exe', '\mshta.exe', '\wscript.exe', '\rundll32.exe', '\regsvr32.exe', '\calc.exe', '\whoami.exe']
  usual1:
    Image|endswith: ['\conhost.exe', '\werfault.exe', '\runonce.exe']
  usual2:
    ParentImage|endswith: '\msbuild.exe'
    Image|endswith: ['\powershell.exe', '\regsvr32.exe']
  condition: 1 of sign* and not 1 of usual*
falsepositives:
  - Administration scripts and old applications
---
title: Shortcut or Run box starts a chain of commands
id: 345a8228-e01f-4e98-9af3-24f83d76686e
status: experimental
author: Exhibit
level: medium
tags: [attack.t1204.002, attack.t1059.003]
logsource: {product: windows, category: process_creation}
detection:
  sign:
    ParentImage|endswith: '\explorer.exe'
    Image|endswith: '\cmd.exe'
    CommandLine|re|i: '/[ckr] .*(powershell|mshta|wscript|cscript|rundll32|regsvr32|certutil|curl|findstr|\.vbs|\.js\b|start /(b|min))'
  condition: sign
falsepositives:
  - Administrators' shortcuts
