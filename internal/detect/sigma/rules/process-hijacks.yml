title: AutoIt or AutoHotkey runs a script from a staging folder
id: fba19a50-4abc-4c16-8d55-899c1408efd0
status: experimental
author: Exhibit
level: medium
tags: [attack.t1059.010]
logsource: {product: windows, category: process_creation}
detection:
  sign_name:
    Image|endswith: ['\autoit3*.exe', '\autohotkey*.exe']
  sign_original:
    OriginalFileName: ['autoit3.exe', 'autohotkey.exe']
  also:
    CommandLine|contains:
      - '\users\public\'
      - '\perflogs\'
      - '\windows\tasks\'
      - '\windows\temp\'
      - '\appdata\local\temp\'
      - '\programdata\'
  condition: 1 of sign* and also
falsepositives:
  - Installers made with those tools
---
title: Console file from a download or a staging folder opened
id: eb36b969-9fec-4e06-a063-0435a0c06dca
status: experimental
author: Exhibit
level: medium
tags: [attack.t1218.014]
logsource: {product: windows, category: process_creation}
detection:
  sign:
    Image|endswith: '\mmc.exe'
    CommandLine|contains:
      - '\users\public\\*.msc'
      - '\perflogs\\*.msc'
      - '\windows\tasks\\*.msc'
      - '\windows\temp\\*.msc'
      - '\appdata\local\temp\\*.msc'
      - '\downloads\\*.msc'
  condition: sign
falsepositives:
  - A console that a colleague has sent
---
title: Browser or desktop app told to launch another program
id: caa1df41-7a84-4f59-a179-495e69b4531d
status: experimental
author: Exhibit
level: medium
tags: [attack.t1218.015]
logsource: {product: windows, category: action}
detection:
  sign:
    Command|re:
      - ' --(gpu-launcher|utility-cmd-prefix|renderer-cmd-prefix|browser-subprocess-path)=\S* ?(cmd|powershell|mshta|wscript|rundll32) '
  condition: sign
falsepositives:
  - Developers who debug such an app
---
title: ClickOnce application run from the web by command
id: 9bc55481-e791-4344-9903-d58fff1b7a10
status: experimental
author: Exhibit
level: medium
tags: [attack.t1127.002]
logsource: {product: windows, category: action}
detection:
  sign:
    Command|re: ['dfshim(\.dll)?, ?shopenverbapplication https?://\d+\.\d+\.\d+\.\d+']
  condition: sign
falsepositives:
  - Internal applications that are published by address
---
title: Script makes a shortcut that runs a shell
id: abdbc789-c63f-4178-b180-51ee039eac9e
status: experimental
author: Exhibit
level: medium
tags: [attack.t1547.009, attack.t1204.002]
logsource: {product: windows, category: ps_script}
detection:
  sign:
    ScriptBlockText|contains: '.createshortcut('
    ScriptBlockText|re|i: '\.targetpath\s*=.{0,80}(powershell|cmd\.exe|mshta|wscript|rundll32|\\users\\public\\)'
  condition: sign
falsepositives:
  - Scripts that prepare a desktop for administrators
---
title: Writable folder put first on the search path
id: 1cad0df9-f0ce-4ccd-a4e4-2c745bac7077
status: experimental
author: Exhibit
level: medium
tags: [attack.t1574.007]
logsource: {product: windows, category: action}
detection:
  sign_setting:
    Setting|re: '(?i)\\session manager\\environment\\path=[a-z]:\\(users|temp|windows\\temp|perflogs)\b'
  sign_command:
    Command|re: 'setx (-m )?path [a-z]:\\(users\\public|temp|windows\\temp|perflogs)\b'
  condition: 1 of sign*
falsepositives:
  - Careless installers
---
title: File written that Python runs at every start
id: 350e9051-657f-405a-8063-7d070abd4fb8
status: experimental
author: Exhibit
level: medium
tags: [attack.t1546.018]
logsource: {product: windows, category: file_event}
detection:
  sign:
    TargetFilename|endswith: ['\sitecustomize.py', '\usercustomize.py', '\site-packages\\*.pth']
    Image|endswith:
      - '\cmd.exe'
      - '\powershell.exe'
      - '\pwsh.exe'
      - '\wscript.exe'
      - '\cscript.exe'
      - '\mshta.exe'
      - '\rundll32.exe'
      - '\regsvr32.exe'
  condition: sign
falsepositives:
  - Scripts that set up Python
---
title: Add-in for Office registered by a shell
id: 64ebe39b-09a9-49fa-b064-fc799c448cd2
status: experimental
author: Exhibit
level: medium
tags: [attack.t1137.006]
logsource: {product: windows, category: action}
detection:
  sign:
    Setting|re: '(?i)\\office\\[^=]*(\\addins\\[^=]*\\(loadbehavior|manifest)=|\\excel\\options\\open\d*=)'
    Image|endswith: ['\reg.exe', '\cmd.exe', '\powershell.exe', '\pwsh.exe', '\wscript.exe', '\cscript.exe', '\mshta.exe']
  condition: sign
falsepositives:
  - Logon scripts that roll out an add-in
---
title: Browser extension forced on users by a shell
id: 48869384-e19a-4534-bd50-3c0da7106448
status: experimental
author: Exhibit
level: medium
tags: [attack.t1176.001]
logsource: {product: windows, category: action}
detection:
  sign:
    Setting|contains: '\extensioninstallforcelist\'
    Image|endswith: ['\reg.exe', '\cmd.exe', '\powershell.exe', '\pwsh.exe', '\wscript.exe', '\cscript.exe', '\mshta.exe']
  condition: sign
falsepositives:
  - Management scripts
---
title: Seldom used hook for loading a program set
id: 51c59d00-332c-406e-b9f5-a221038c59f3
status: experimental
author: Exhibit
level: medium
tags: [attack.t1546, attack.t1112]
logsource: {product: windows, category: action}
detection:
  sign:
    Setting|contains:
      - '\aedebug\debugger='
      - '\windows error reporting\hangs\debugger='
      - '\windows error reporting\reflectdebugger='
      - '\.netframework\dbgmanageddebugger='
      - '\winlogon\mpnotify='
      - '\wds\rdpwd\startupprograms='
      - '\accessibility\ats\\*\startexe='
      - '\htmlhelp author\location='
      - '\control\contentindex\language\\*\dlloverridepath='
      - '\terminal server\addins\\*\path='
      - '\group policy\scripts\\*\script='
      - '\winlogon\gpextensions\\*\dllname='
    Image|endswith:
      - '\reg.exe'
      - '\cmd.exe'
      - '\powershell.exe'
      - '\pwsh.exe'
      - '\wscript.exe'
      - '\cscript.exe'
      - '\mshta.exe'
      - '\regedit.exe'
  usual:
    Setting|endswith: ['=', '=rdpclip']
  condition: sign and not usual
falsepositives:
  - Developers who set up a debugger
---
title: Logon notice changed to speak of a ransom
id: 6c2cedd4-db77-4454-a576-d90c0082f935
status: experimental
author: Exhibit
level: high
tags: [attack.t1491.001, attack.t1486]
logsource: {product: windows, category: action}
detection:
  sign:
    Setting|re: '(?i)\\legalnotice(text|caption)=.*(ransom\b|bitcoin|\.onion|files (are|have been) encrypted)'
  condition: sign
falsepositives:
  - An exercise
---
title: BitLocker allowed without a security chip by a shell
id: 6f0b5f9c-3407-41ae-83ac-5c0258b0ee42
status: experimental
author: Exhibit
level: medium
tags: [attack.t1486, attack.t1112]
logsource: {product: windows, category: action}
detection:
  sign:
    Setting|endswith: '\fve\enablebdewithnotpm=1'
    Image|endswith: ['\reg.exe', '\cmd.exe', '\powershell.exe', '\pwsh.exe', '\wscript.exe', '\cscript.exe', '\mshta.exe']
  condition: sign
falsepositives:
  - Encrypting a virtual machine
---
title: Disk's sectors overwritten by command
id: 3abb9f19-5ed2-4959-9335-e81452f30f12
status: experimental
author: Exhibit
level: medium
tags: [attack.t1561.002, attack.t1561.001]
logsource: {product: windows, category: action}
detection:
  sign:
    Command|re: [' dd .*of=\\\\\.\\physicaldrive', '(createfile|filestream|file\]::open\w*) .*\\\\\.\\physicaldrive\d.*write']
  condition: sign
falsepositives:
  - Writing an image to a disk
---
title: Data sent to a webhook, a paste site or a chat bot by command
id: f90c2f4e-f388-467e-9d1f-243a6107c8bd
status: experimental
author: Exhibit
level: medium
tags: [attack.t1567.004, attack.t1567.003]
logsource: {product: windows, category: action}
detection:
  sign:
    Command|re:
      - ' (curl|iwr|irm|invoke-webrequest|invoke-restmethod) .*(discord(app)?\.com/api/webhooks|api\.telegram\.org/bot|webhook\.site|pastebin\.com/api|transfer\.sh)'
  condition: sign
falsepositives:
  - Scripts that send notices
---
title: Commands or data carried in DNS by a script
id: 998646a2-ccbb-476d-8d6b-51bff52c4b19
status: experimental
author: Exhibit
level: medium
tags: [attack.t1071.004, attack.t1048.003]
logsource: {product: windows, category: action}
detection:
  sign:
    Command|re:
      - '(nslookup .*-(q|type|querytype)=txt|resolve-dnsname .*-type txt).*(iex|invoke-expression|frombase64string)'
      - '(iex|invoke-expression) .*(nslookup|resolve-dnsname) '
      - ' (start-dnscat2|invoke-dnsexfiltrator) '
  condition: sign
falsepositives:
  - None known
---
title: VNC server given a password or a viewer to call
id: d4f5e291-9f07-4bf7-93c2-d7787ebfd747
status: experimental
author: Exhibit
level: medium
tags: [attack.t1021.005, attack.t1219.002]
logsource: {product: windows, category: action}
detection:
  sign:
    Command|re: [' (winvnc|tvnserver|vncserver) .*-(connect|autoreconnect) ', 'msiexec .*vnc.* set_password=1']
  condition: sign
falsepositives:
  - The help desk
---
title: Deployment server told to run a command on its clients
id: eef2b8a4-be32-4913-8a9e-d8698d963d12
status: experimental
author: Exhibit
level: low
tags: [attack.t1072]
logsource: {product: windows, category: action}
detection:
  sign:
    Command|re: [' (new-cmscript|invoke-cmscript) -', ' pdqdeploy deploy ']
  condition: sign
falsepositives:
  - Administrators who deploy software
---
title: Group policy given a setting, a link or an editor by command
id: 4041056c-0cbd-43d0-972d-7cfe96b31f26
status: experimental
author: Exhibit
level: medium
tags: [attack.t1484.001]
logsource: {product: windows, category: action}
detection:
  sign:
    Command|re:
      - ' set-gppermissions? .*gpoedit'
      - ' set-gp(pref)?registryvalue .*(\\run|windows defender|\\lsa|\\terminal serv)'
      - ' new-gpo .*\| new-gplink '
  condition: sign
falsepositives:
  - Administrators who script their policies
---
title: Cached domain logons read from the registry
id: 886ffd1e-cd74-44df-a2fb-7f6a699e1bcf
status: experimental
author: Exhibit
level: medium
tags: [attack.t1003.005]
logsource: {product: windows, category: action}
detection:
  sign:
    Command|re: ['(reg query|get-itemproperty|get-item) .*\\security\\cache']
  condition: sign
falsepositives:
  - Troubleshooting
---
title: PowerShell started inside a program that has no use for it
id: 50e3cbf6-bb7d-428a-ab6b-dc3b23d9c4ce
status: experimental
author: Exhibit
level: medium
tags: [attack.t1059.001, attack.t1218]
logsource: {product: windows, category: ps_classic_start}
detection:
  sign:
    Data|re|i: 'HostApplication="?[^\s"]*\b(rundll32|regsvr32|mshta|wscript|cscript|msbuild|installutil|regasm|notepad|spoolsv|werfault)\.exe'
  condition: sign
falsepositives:
  - Installers and builds that run scripts
---
title: Host looked up a mining pool, a tunnel or Tor
id: 54df21f1-0d61-4d16-89d4-85963e33296f
status: experimental
author: Exhibit
level: medium
tags: [attack.t1496.001, attack.t1572]
logsource: {product: windows}
detection:
  event:
    EventID: [22, 3008]
  sign:
    QueryName|endswith:
      - 'supportxmr.com'
      - 'moneroocean.stream'
      - 'c3pool.com'
      - 'nanopool.org'
      - 'hashvault.pro'
      - '2miners.com'
      - '.ngrok-agent.com'
      - '.serveo.net'
      - '.localhost.run'
      - '.portmap.io'
      - '.gsocket.io'
      - '.tor2web.org'
      - '.onion.ws'
      - '.onion.ly'
  condition: event and sign
fields: [Image]
falsepositives:
  - Developers who publish a test site
