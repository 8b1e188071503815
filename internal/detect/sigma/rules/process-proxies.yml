title: Mshta runs remote or inline script
id: 7aa115f8-a2af-5d47-a9b5-54e3c50642cb
status: experimental
author: Exhibit
level: high
tags: [attack.t1218.005]
logsource: {product: windows, category: action}
detection:
  sign:
    Command|contains: ['mshta *http:', 'mshta *https:', 'mshta *javascript:', 'mshta *vbscript:', 'mshta *about:', 'mshta *ftp:']
  condition: sign
falsepositives:
  - Old intranet applications
---
title: Mshta runs a file from a user's folder or a share
id: bdcdb072-3929-41f2-aacd-c73e6fc731e5
status: experimental
author: Exhibit
level: medium
tags: [attack.t1218.005]
logsource: {product: windows, category: process_creation}
detection:
  sign:
    Image|endswith: '\mshta.exe'
    CommandLine|contains: [
      'c:\users\', '\programdata\', '\temp\', '\tmp\', '\perflogs\', '\windows\tasks\', '\$recycle.bin\', ' \\\\', ' "\\\\']
  condition: sign
falsepositives:
  - Old installers
---
title: Regsvr32 runs a scriptlet
id: eb614276-b444-56ad-994a-1ff51ae7964b
status: experimental
author: Exhibit
level: high
tags: [attack.t1218.010]
logsource: {product: windows, category: action}
detection:
  sign:
    Command|contains: [' -i:*scrobj', ' -i:http', ' -i:ftp', 'regsvr32 *.sct ', 'scrobj* -i:']
  condition: sign
falsepositives:
  - Rare installers
---
title: Regsvr32 loads a staged or disguised library
id: a792af85-b643-4ce7-9702-50d17c3abd28
status: experimental
author: Exhibit
level: medium
tags: [attack.t1218.010]
logsource: {product: windows, category: process_creation}
detection:
  sign:
    Image|endswith: '\regsvr32.exe'
  also1:
    CommandLine|contains: [
      '\users\public\', '\appdata\local\temp\', '\windows\temp\', '\perflogs\', '\windows\tasks\', '\$recycle.bin\', ' \\\\',
      '\downloads\', '\desktop\']
  also2:
    CommandLine|re|i: ['\.(jpg|png|gif|txt|dat|tmp|bin|pdf|log)"?\s*$', '\\(programdata|roaming)\\[^\\]+$']
  condition: sign and 1 of also*
falsepositives:
  - Installers
---
title: Rundll32 runs script or proxies a program
id: dc20c932-9aae-5024-8290-364d91436f96
status: experimental
author: Exhibit
level: medium
tags: [attack.t1218.011]
logsource: {product: windows, category: process_creation}
detection:
  sign:
    Image|endswith: '\rundll32.exe'
  also1:
    CommandLine|contains: [
      'javascript:', 'vbscript:', 'runhtmlapplication', 'registerocx', 'shellexec_rundll', 'pcwutl*launchapplication', 'routethecall',
      'ieframe*openurl', 'shdocvw*openurl', 'url.dll*openurl', 'mshtml*printhtml*.hta', ' -sta {', ' /sta {', 'generatetypelib']
  also2:
    CommandLine|re|i:
      - 'fileprotocolhandler\s+"?(file:|[^:]*$|.*\.(exe|hta|vbs|js|bat|url)\b)'
      - '(launchinfsection|installhinfsection|setupinfobjectinstallaction).*(\\users\\|\\temp\\|\\programdata\\|advpack)'
      - 'launchinfsection\s+[^\\]*$'
  condition: sign and 1 of also*
falsepositives:
  - Old installers
---
title: Rundll32 loads a staged or disguised library
id: 2432ef01-7f8a-42f3-aba2-bc99627b0ccb
status: experimental
author: Exhibit
level: medium
tags: [attack.t1218.011]
logsource: {product: windows, category: process_creation}
detection:
  sign:
    Image|endswith: '\rundll32.exe'
    CommandLine|re|i:
      - 'rundll32(\.exe)?"?\s+["'']?([^,]*(\\users\\public\\|\\temp\\|\\perflogs\\|\\downloads\\|\\desktop\\|\\appdata\\roaming\\|\\windows\\tasks\\)|\\\\|[^,]*\\programdata\\[^\\,]+,|[^, ]+\.(jpg|png|gif|txt|dat|tmp|bin|log|db)"?[, ]|[^, ]+\.\w+:\w)'
      - ',\s*(#\d+\s*$|startw\b|dllregisterserver)'
  usual:
    CommandLine|contains: ['zzzzinvokemanagedcustomaction', ':\program files', 'edgehtml.dll']
  condition: sign and not usual
falsepositives:
  - Installers
---
title: Control panel item run from a user's folder
id: ebf44bec-a237-49fb-b4e9-cd80af98e6a9
status: experimental
author: Exhibit
level: medium
tags: [attack.t1218.002]
logsource: {product: windows, category: process_creation}
detection:
  sign:
    Image|endswith: ['\control.exe', '\rundll32.exe']
    CommandLine|re|i:
      - '(\\users\\|\\programdata\\|\\temp\\|\.\./).*\.cpl'
      - 'control_rundll.*(\\users\\|\\programdata\\|\\temp\\)'
      - '\.cpl:'
  condition: sign
falsepositives:
  - Settings of software installed for one user
---
title: Help file opened from a user's folder or the web
id: 5377b9cb-3b0f-451c-88cf-91c95cf2c5b8
status: experimental
author: Exhibit
level: medium
tags: [attack.t1218.001]
logsource: {product: windows, category: process_creation}
detection:
  sign:
    Image|endswith: '\hh.exe'
    CommandLine|contains: [
      'c:\users\', '\programdata\', '\temp\', '\tmp\', '\perflogs\', '\windows\tasks\', '\$recycle.bin\', 'http:', 'https:', '-decompile']
  condition: sign
falsepositives:
  - Manuals that a user downloads
---
title: Installer package run from the web
id: b9a484d6-624b-5ba2-baef-25b6c23bd54f
status: experimental
author: Exhibit
level: medium
tags: [attack.t1218.007]
logsource: {product: windows, category: action}
detection:
  sign:
    Command|re:
      - 'msiexec (.* )?-(i|package) ?https?:'
      - 'msiexec (.* )?-[yz] [^ ]*(\\users\\|\\temp\\|\\programdata\\)'
      - 'msiexec .*-i [^ ]+\.(png|jpg|txt|gif) '
  condition: sign
falsepositives:
  - Software deployment
---
title: Connection profile installed silently
id: df3126cc-feae-402c-ba80-56ce83b4d655
status: experimental
author: Exhibit
level: medium
tags: [attack.t1218.003, attack.t1548.002]
logsource: {product: windows, category: process_creation}
detection:
  sign:
    Image|endswith: '\cmstp.exe'
    CommandLine|contains|windash: [' -s', ' -au', ' -ni']
  condition: sign
falsepositives:
  - VPN clients
---
title: Trusted build or setup tool runs code from a writable folder
id: a81c8276-441a-526c-973c-b9ac1e3345a5
status: experimental
author: Exhibit
level: medium
tags: [attack.t1218.004, attack.t1218.009, attack.t1127.001]
logsource: {product: windows, category: process_creation}
detection:
  sign1:
    Image|endswith: [
      '\installutil.exe', '\regasm.exe', '\regsvcs.exe', '\msbuild.exe', '\odbcconf.exe', '\microsoft.workflow.compiler.exe', '\csi.exe',
      '\rcsi.exe', '\fsi.exe', '\dnx.exe', '\jsc.exe', '\ilasm.exe', '\aspnet_compiler.exe']
    CommandLine|contains: [
      '\users\public\', '\appdata\local\temp\', '\windows\temp\', '\perflogs\', '\windows\tasks\', '\$recycle.bin\', '\downloads\',
      '\desktop\']
  sign2:
    Image|endswith: '\installutil.exe'
    CommandLine|contains|all: ['logtoconsole=false', '/u']
  sign3:
    Image|endswith: '\msbuild.exe'
    CommandLine|endswith: ['.xml', '.txt', '.xml"', '.txt"']
  sign4:
    Image|endswith: '\microsoft.workflow.compiler.exe'
  sign5:
    Image|endswith: '\odbcconf.exe'
    CommandLine|contains: ['regsvr', '.rsp']
  usual:
    CommandLine|contains: ['odbcconf.rsp', 'odbcconf.tmp']
  condition: 1 of sign* and not usual
falsepositives:
  - Developers and installers
---
title: Style sheet run as a script
id: abc03804-27d8-4999-a4e7-420dd2456140
status: experimental
author: Exhibit
level: medium
tags: [attack.t1220]
logsource: {product: windows, category: action}
detection:
  sign:
    Command|re: ['wmic .*-format: ?(https?:|\\\\|[^ ]*\.xsl)', ' msxsl .']
  condition: sign
falsepositives:
  - Reports with a format of their own
---
title: Windows program used to start another
id: bc40705e-aa80-425e-8441-92c74e9ed434
status: experimental
author: Exhibit
level: medium
tags: [attack.t1202, attack.t1218]
logsource: {product: windows, category: action}
detection:
  sign:
    Command|contains: [
      ' pcalua *-a ', ' forfiles *-c *.exe', ' forfiles *-m *-c ', ' scriptrunner *-appvscript', ' conhost --headless', ' wlrmdr *-u ',
      ' wsl -e ', ' wsl --exec', ' bash -c *cmd', ' ftp -s:', ' diskshadow -s ', ' wuauclt *-updatedeploymentprovider *\users\',
      ' wuauclt *-updatedeploymentprovider *\programdata\', ' wuauclt *-updatedeploymentprovider *\temp\', ' infdefaultinstall *.inf',
      ' presentationhost *.xbap', ' register-cimprovider -path', ' rasautou -d', ' verclsid *-s *-c *scriptlet', ' xwizard runwizard',
      ' bginfo *.bgi *-popup', ' msdeploy *runcommand', ' sqlps *-noprofile', ' vsjitdebugger *\users\', ' cmdl32 *-vpn *-lan',
      ' gpscript -logon', ' gpscript -startup', ' ie4uinit -basesettings', ' certoc -loaddll', ' devtoolslauncher launchfor',
      ' agentexecutor -powershell *\users\', ' control *../', ' ttdinject *-launch', ' cdb -cf ', ' tracker -d ',
      ' ssh *proxycommand=cmd', ' ssh *proxycommand=powershell', ' sftp *proxycommand=', ' scp *proxycommand=cmd', ' ssh *localcommand=',
      ' explorer -root,*.exe', ' pcwrun *\users\', ' cmd *../../', ' runexehelper ', ' atbroker -start', ' update *--processstart *..\',
      ' extexport *\', ' dxcap -c ', ' mftrace ', ' stordiag ', ' workfolders ', ' desktopimgdownldr *-lockscreenurl:http']
  usual:
    Command|contains: ['forfiles * -d -', 'forfiles * -d +']
  condition: sign and not usual
falsepositives:
  - Administration scripts
---
title: Script that comes with Windows used to run another
id: a47f774f-3c84-4871-96cd-bf260d513687
status: experimental
author: Exhibit
level: medium
tags: [attack.t1216.001, attack.t1216.002]
logsource: {product: windows, category: action}
detection:
  sign:
    Command|contains: [
      'syncappvpublishingserver* ; ', 'pubprn*script:', 'cl_invocation.ps1 *syncinvoke', 'cl_loadassembly.ps1 *loadassemblyfrompath',
      'cl_mutexverifiers.ps1 *runaftercancel', 'manage-bde.wsf *comspec', 'comspec=*manage-bde.wsf', 'pester.bat * ; ',
      'getobject script:']
  condition: sign
falsepositives:
  - Application virtualisation
---
title: Troubleshooter made to run a command
id: e21daeb5-578f-4a69-b9c9-fe3e31987447
status: experimental
author: Exhibit
level: high
tags: [attack.t1203, attack.t1218]
logsource: {product: windows, category: process_creation}
detection:
  sign:
    Image|endswith: '\msdt.exe'
    CommandLine|contains: ['it_browseforfile*$(', 'it_browseforfile*../', 'ms-msdt:*it_rebrowseforfile']
  condition: sign
falsepositives:
  - None known
---
title: Library injected with mavinject
id: ead9cb66-ce84-4f0b-960b-b67fc475e09c
status: experimental
author: Exhibit
level: high
tags: [attack.t1218.013, attack.t1055.001]
logsource: {product: windows, category: action}
detection:
  sign:
    Command|contains: ' -injectrunning '
  usual:
    Command|contains: 'appvisvsubsystems'
  condition: sign and not usual
falsepositives:
  - Application virtualisation
---
title: Certutil downloads or decodes a file
id: a546d06e-3d9b-584d-a2f0-6b601620c005
status: experimental
author: Exhibit
level: medium
tags: [attack.t1105, attack.t1140]
logsource: {product: windows, category: action}
detection:
  sign:
    Command|re: ['certutil (.* )?-(urlcache|verifyctl|decode|decodehex|encode|encodehex) ', ' -urlcache .*-split']
  condition: sign
falsepositives:
  - Certificate administration
---
title: Windows program used to fetch or smuggle a file
id: 172f3a5b-cb08-4378-9f5f-e1e9c993af13
status: experimental
author: Exhibit
level: medium
tags: [attack.t1105]
logsource: {product: windows, category: action}
detection:
  sign:
    Command|contains: [
      'mpcmdrun *-downloadfile', 'certreq *-post ', 'certoc *-getcacaps', 'imewdbld *http', ' finger *@', ' replace \\\\\* -a',
      ' expand \\\\', ' extrac32 *-c *\\\\', ' esentutl *-y \\\\', ' print -d:*\\\\', ' findstr -v -l *\\\\', ' ieexec http',
      'configsecuritypolicy *http', 'msoxmled *http', 'protocolhandler *http', ' tftp *-i * get ']
  condition: sign
falsepositives:
  - Administrators
---
title: BITS job made by command
id: 2c087fbb-bffc-5550-b8bf-b0b8e38f4322
status: experimental
author: Exhibit
level: medium
tags: [attack.t1197, attack.t1105]
logsource: {product: windows, category: action}
detection:
  sign:
    Command|re:
      - 'bitsadmin (.* )?-(transfer|addfile|setnotifycmdline|create|resume|setminretrydelay) '
      - 'start-bitstransfer (-|http|\$)'
      - 'add-bitsfile -'
  condition: sign
falsepositives:
  - Old deployment scripts
---
title: Code compiled by a script host or from a shared folder
id: 37def74a-37fc-4637-bec9-8e3f3c5207b1
status: experimental
author: Exhibit
level: medium
tags: [attack.t1027.004]
logsource: {product: windows, category: process_creation}
detection:
  sign:
    Image|endswith: ['\csc.exe', '\vbc.exe']
  also1:
    ParentImage|endswith: [
      '\wscript.exe', '\cscript.exe', '\mshta.exe', '\winword.exe', '\excel.exe', '\powerpnt.exe', '\outlook.exe', '\onenote.exe',
      '\msaccess.exe', '\mspub.exe', '\visio.exe']
  also2:
    CommandLine|contains: ['\users\public\', '\perflogs\', '\windows\tasks\']
  condition: sign and 1 of also*
falsepositives:
  - Developers
---
title: Often abused program started, with no arguments logged
id: 08320ea8-133f-44e8-8e18-b2117fc63ff5
status: experimental
author: Exhibit
level: low
tags: [attack.t1218]
logsource: {product: windows, category: action}
detection:
  sign:
    Command|endswith: [
      '\ mshta ', '\ cmstp ', '\ certutil ', '\ bitsadmin ', '\ installutil ', '\ regasm ', '\ regsvcs ', '\ mavinject ', '\ odbcconf ']
  condition: sign
falsepositives:
  - Administrators and installers
