title: Encoded PowerShell command
id: b3007276-da08-5edd-a363-7bc53fd82f3b
status: experimental
author: Exhibit
level: medium
tags: [attack.t1059.001, attack.t1027]
logsource: {product: windows, category: action}
detection:
  sign:
    Command|re: ['(powershell|pwsh) (.* )?-e[a-z]* [a-z0-9+/]{20}', ' -enc(odedcommand)? [a-z0-9+/]{40}']
  condition: sign
falsepositives:
  - Management agents that encode their scripts
---
title: PowerShell started out of sight
id: 17c72703-e364-4c04-9ceb-36717aa674f7
status: experimental
author: Exhibit
level: medium
tags: [attack.t1059.001, attack.t1564.003]
logsource: {product: windows, category: action}
detection:
  sign:
    Command|re: '(powershell|pwsh) (.* )?-w[a-z]* (h[a-z]*|1) '
  usual:
    Command|contains: [' -file c:\program files', ' -file c:\windows\ccm', ' -file \\\\\*\netlogon\', ' -file \\\\\*\sysvol\']
  condition: sign and not usual
falsepositives:
  - Logon scripts and management agents
---
title: File downloaded by command
id: dea3b57a-9a4a-5f9e-a117-24099acd7ca9
status: experimental
author: Exhibit
level: medium
tags: [attack.t1105]
logsource: {product: windows, category: action}
detection:
  sign:
    Command|contains: [
      '.downloadstring ', '.downloadfile ', '.downloaddata ', '.downloadfileasync ', '.downloadstringasync ',
      'invoke-webrequest *-outfile ', ' iwr *http', ' wget *http', ' curl *http* -o', ' curl *-o *http', 'invoke-restmethod *-outfile ',
      'msxml2.xmlhttp', 'msxml2.serverxmlhttp', 'winhttp.winhttprequest']
  condition: sign
falsepositives:
  - Installation scripts
---
title: Script runs what it downloads
id: 319a7af6-5d13-5c13-9d57-26d82c50ee5e
status: experimental
author: Exhibit
level: medium
tags: [attack.t1059.001, attack.t1105]
logsource: {product: windows, category: action}
detection:
  sign:
    Command|re:
      - '[ =](iex|invoke-expression)\b.*(downloadstring|downloaddata|invoke-webrequest|invoke-restmethod| iwr | irm )'
      - '(downloadstring|downloaddata|invoke-webrequest|invoke-restmethod| iwr | irm ).*\| (iex|invoke-expression) '
  condition: sign
falsepositives:
  - Bootstrap scripts of package managers
---
title: Script fetched from a bare address or out of sight and run
id: d21c276b-0947-4f7e-b4a6-6dc2520bca5a
status: experimental
author: Exhibit
level: high
tags: [attack.t1059.001, attack.t1105]
logsource: {product: windows, category: action}
detection:
  sign:
    Command|re:
      - '[ =](iex|invoke-expression)\b.*(downloadstring|downloaddata|invoke-webrequest| iwr | irm ).*https?://\d+\.\d+\.\d+\.\d+'
      - '(downloadstring|invoke-webrequest| iwr | irm ).*https?://\d+\.\d+\.\d+\.\d+.*\| (iex|invoke-expression) '
      - ' -w[a-z]* (hidden|1) .*(iex|invoke-expression) .*downloadstring'
      - '\.downloaddata .*-bxor.*\| iex '
  condition: sign
falsepositives:
  - Authorised security testing
---
title: Script run from a folder that anyone can write
id: c3c70ac5-7f5f-5d24-8a8f-2e077235804a
status: experimental
author: Exhibit
level: medium
tags: [attack.t1059.005, attack.t1059.007]
logsource: {product: windows, category: process_creation}
detection:
  sign:
    Image|endswith: ['\wscript.exe', '\cscript.exe']
    CommandLine|contains: [
      '\users\public\', '\appdata\local\temp\', '\windows\temp\', '\perflogs\', '\windows\tasks\', '\$recycle.bin\', '\downloads\',
      '\appdata\roaming\', '\desktop\', '\content.outlook\', '.jse', '.vbe', '/e:', '.txt', 'http:', 'https:']
  condition: sign
fields: [CommandLine, ParentImage, User]
falsepositives:
  - Installers and logon scripts
---
title: Shell script run from a shared folder
id: 1a67a003-d5c0-4906-93ae-2c695b3b6df1
status: experimental
author: Exhibit
level: medium
tags: [attack.t1059.001, attack.t1059.003]
logsource: {product: windows, category: process_creation}
detection:
  sign:
    Image|endswith: ['\powershell.exe', '\pwsh.exe', '\cmd.exe']
    CommandLine|re|i: '(\\users\\public|\\perflogs|\\windows\\tasks|\$recycle\.bin)\\[^"]*\.(ps1|bat|cmd)\b'
  condition: sign
fields: [CommandLine, ParentImage, User]
falsepositives:
  - Administrators' own scripts
---
title: Shell or script host started
id: c8085e00-7140-4171-9420-444e611cf924
status: experimental
author: Exhibit
level: low
tags: [attack.t1059]
logsource: {product: windows, category: process_creation}
detection:
  sign:
    Image|endswith: ['\cmd.exe', '\powershell.exe', '\pwsh.exe', '\powershell_ise.exe', '\wscript.exe', '\cscript.exe']
    ParentImage|endswith: '\explorer.exe'
  condition: sign
fields: [Image, CommandLine, ParentImage, User]
falsepositives:
  - Users, administrators and logon scripts
---
title: Command disguised from readers
id: 0cab573b-a0ba-4632-9c66-465f88bf8b25
status: experimental
author: Exhibit
level: medium
tags: [attack.t1027.010, attack.t1059.003]
logsource: {product: windows, category: process_creation}
detection:
  sign:
    CommandLine|re:
      - '(\^\w.{0,3}){5}'
      - '(%\w+:~-?\d+,\d+%.*){3}'
      - '(\w`\w.*){3}'
      - '(?i)cmd.* /v[: /].*set .*!\w+:~'
      - '(?i)powershell.*( - *<|<.*\.\w+:\w)'
  condition: sign
fields: [CommandLine, ParentImage, User]
falsepositives:
  - Generated build scripts
---
title: Shell handed to a network connection
id: b74a7ecf-e19b-4a31-b199-4521fe433176
status: experimental
author: Exhibit
level: high
tags: [attack.t1059, attack.t1095]
logsource: {product: windows, category: action}
detection:
  sign:
    Command|re:
      - ' (nc|nc64|ncat|netcat) .*-(e|c|-exec) [^ ]* ?(cmd|powershell)'
      - ' socat .*exec:'
      - 'powercat .*-(e|ep|l) '
      - 'invoke-(powershelltcp|powershelludp|powershellicmp|conptyshell)'
      - 'python.*socket.*subprocess'
  condition: sign
falsepositives:
  - Authorised security testing
---
title: Command pasted into the Run box
id: c23d54cb-0c4c-4d51-ae55-29a4c25e3024
status: experimental
author: Exhibit
level: medium
tags: [attack.t1204.004]
logsource: {product: windows, category: action}
detection:
  sign:
    Setting|re: '(?i)\\runmru\\.=.*(powershell|mshta|curl|msiexec|cmd).*(http|hidden| -e)'
  condition: sign
fields: [TargetObject, Details]
falsepositives:
  - Administrators
---
title: Process created through WMI by command
id: 169d5b5d-9ed8-58fa-b63a-dabe0a4fb612
status: experimental
author: Exhibit
level: medium
tags: [attack.t1047]
logsource: {product: windows, category: action}
detection:
  sign:
    Command|contains: [
      'process call create', 'invoke-wmimethod *win32_process', 'invoke-cimmethod *win32_process', 'win32_process*.create ',
      'wmic *-node:* call ', 'winrm invoke create', 'invoke-wmiexec', 'wmiexec.', 'sharpwmi']
  condition: sign
falsepositives:
  - Administration scripts
---
title: Command sent to another host over WinRM
id: 3bb77e41-d33d-49bf-81da-d3eb9c044db1
status: experimental
author: Exhibit
level: medium
tags: [attack.t1021.006]
logsource: {product: windows, category: action}
detection:
  sign:
    Command|contains: [
      ' winrs *-r:', ' winrs *-remote:', 'invoke-command *-computername ', 'enter-pssession -c', 'new-pssession *-computername ',
      ' evil-winrm']
  condition: sign
falsepositives:
  - Remote administration
---
title: Remote management switched on
id: 7b29ba46-a2fa-4d2f-b7a1-247e87bc8530
status: experimental
author: Exhibit
level: low
tags: [attack.t1021.006, attack.t1021.004]
logsource: {product: windows, category: action}
detection:
  sign:
    Command|contains: ['enable-psremoting -', 'winrm quickconfig', 'winrm qc', 'set-item *trustedhosts', 'enable-wsmancredssp -']
  condition: sign
falsepositives:
  - Administrators
---
title: SSH server installed or started by command
id: 7b54f236-1b60-4e0a-bba2-2763bf5cbac5
status: experimental
author: Exhibit
level: medium
tags: [attack.t1021.004]
logsource: {product: windows, category: action}
detection:
  sign:
    Command|contains: [
      'add-windowscapability *openssh.server', '-add-capability *openssh.server', 'start-service sshd', 'start-service -name sshd',
      'set-service *sshd *automatic', 'install-sshd.ps1']
  condition: sign
falsepositives:
  - Administrators
---
title: COM object made on another host
id: d7202ee4-96a6-42d4-ba72-3bf840b17b78
status: experimental
author: Exhibit
level: medium
tags: [attack.t1021.003]
logsource: {product: windows, category: action}
detection:
  sign:
    Command|contains: [
      'mmc20.application', '.executeshellcommand ', '9ba05972-f6a8-11cf-a442-00a0c90a8f39', 'c08afd90-f2a1-11d1-8455-00a0c91f3880',
      'invoke-dcom', '.document.application.shellexecute', '.ddeinitiate ']
  condition: sign
falsepositives:
  - Administration scripts
---
title: Shell output sent to an administrative share
id: 0d5e9008-d745-5c8a-8011-b910db9c72ec
status: experimental
author: Exhibit
level: high
tags: [attack.t1021.002, attack.t1047]
logsource: {product: windows, category: process_creation}
detection:
  sign1:
    CommandLine|contains: ['>*\\\\127.0.0.1\\*$\', '>*\\\\localhost\\*$\', '>*\\\\%computername%\\*$\']
  sign2:
    CommandLine|re|i: ['cmd(\.exe)?"? /q /c .*1> ?\\windows\\temp\\\w+ 2>&1', 'cmd(\.exe)?"? /c .* > %?[a-z:]+%?\\temp\\[a-z]{8}\.tmp 2>&1']
  condition: 1 of sign*
fields: [CommandLine, ParentImage, User]
falsepositives:
  - Authorised security testing
---
title: Administrative share used by command
id: a1264ee4-36cd-470e-8f7e-a2226ed9e4da
status: experimental
author: Exhibit
level: medium
tags: [attack.t1021.002, attack.t1570]
logsource: {product: windows, category: action}
detection:
  sign:
    Command|re: '(net1? use|copy|copy-item|move|new-psdrive|new-smbmapping) .*\\\\[^ \\]+\\(admin|[c-e]|ipc)\$'
  condition: sign
falsepositives:
  - Administrators and deployment scripts
---
title: Network share connected or removed
id: 31e112b4-1937-4c1b-87f1-8132a293c493
status: experimental
author: Exhibit
level: low
tags: [attack.t1021.002, attack.t1070.005]
logsource: {product: windows, category: action}
detection:
  sign:
    Command|contains: ['net use *\\\\', 'net1 use *\\\\', 'net use * -d', 'net share * -d', 'new-smbmapping -']
  condition: sign
falsepositives:
  - Users and logon scripts
---
title: Folder shared by command
id: 66c6178e-6c5e-426f-a2b2-48bc906591ac
status: experimental
author: Exhibit
level: medium
tags: [attack.t1021.002]
logsource: {product: windows, category: action}
detection:
  sign:
    Command|re: ['net1? share [^ ]+=', 'new-smbshare -', 'grant-smbshareaccess -']
  condition: sign
falsepositives:
  - Administrators
---
title: Service or task controlled on another host
id: 58e77f5f-f8c8-474b-8c4a-6116e76a381d
status: experimental
author: Exhibit
level: medium
tags: [attack.t1021.002, attack.t1569.002, attack.t1053.005]
logsource: {product: windows, category: action}
detection:
  sign:
    Command|re:
      - ' sc \\\\[^ ]+ (create|config|start|failure) '
      - 'schtasks .*-(create|run|change) (.* )?-s '
      - 'schtasks -s .*-(create|run|change) '
      - ' at \\\\'
      - ' reg add \\\\'
      - 'invoke-(psexec|smbexec)'
      - ' (smbexec|atexec|dcomexec|psexec)\.py'
  condition: sign
falsepositives:
  - Remote administration
---
title: Desktop session taken over with tscon
id: 79f9b8cf-a252-5d37-bc56-5088a9d2a178
status: experimental
author: Exhibit
level: high
tags: [attack.t1563.002]
logsource: {product: windows, category: action}
detection:
  sign:
    Command|contains: ['tscon *-dest:', 'mstsc *-shadow:*-noconsentprompt', 'ts::remote', 'ts::multirdp']
  usual:
    Command|contains: '-dest:console'
  condition: sign and not usual
falsepositives:
  - Moving one's own session to the console
---
title: Session switched with tscon
id: 1f8c46b3-fec7-450d-8a91-770241dce12a
status: experimental
author: Exhibit
level: medium
tags: [attack.t1563.002]
logsource: {product: windows, category: process_creation}
detection:
  sign:
    Image|endswith: '\tscon.exe'
  condition: sign
fields: [Image, CommandLine, ParentImage, User]
falsepositives:
  - Moving one's own session to the console
---
title: Remote Desktop client started
id: de999814-02d0-420a-a9e7-f20b5946e1e9
status: experimental
author: Exhibit
level: low
tags: [attack.t1021.001]
logsource: {product: windows, category: action}
detection:
  sign:
    Command|contains: ['mstsc *-v:', 'cmdkey *:termsrv/']
  condition: sign
falsepositives:
  - Users and administrators
---
title: Port forwarding or tunnel set up
id: 09137959-c66a-5fab-a6cb-f0b0d80898b0
status: experimental
author: Exhibit
level: medium
tags: [attack.t1090, attack.t1572]
logsource: {product: windows, category: action}
detection:
  sign1:
    Command|re:
      - 'portproxy +(add|set) '
      - 'netsh i\w* p\w* a\w* v4'
      - ' (plink|ssh) (.* )?-[a-z]?[rld] ?([^ ]*:)?\d+[: ]'
      - ' (ngrok (tcp|http|start|authtoken)|chisel (client|server)|cloudflared (tunnel|access)|frpc -c|ligolo|revsocks|htran|devtunnel host|code tunnel) '
      - ' r:(\d+:)?socks '
      - ' -connect [^ ]+ -ignore-cert'
  sign2:
    Setting|contains: ['\portproxy\v4tov', '\portproxy\v6tov']
  condition: 1 of sign*
fields: [TargetObject, Details]
falsepositives:
  - Developers, containers and WSL
---
title: Tor or a tunnelling program started
id: 84b76536-448b-4ded-9c9e-b146222e973b
status: experimental
author: Exhibit
level: medium
tags: [attack.t1090.003, attack.t1572]
logsource: {product: windows, category: process_creation}
detection:
  sign:
    Image|endswith: [
      '\tor.exe', '\ngrok.exe', '\chisel.exe', '\frpc.exe', '\frps.exe', '\iox.exe', '\gost.exe', '\3proxy.exe', '\earthworm.exe',
      '\iodine.exe', '\dnscat*.exe']
  condition: sign
fields: [Image, CommandLine, ParentImage, User]
falsepositives:
  - Users who want privacy, and developers
---
title: Remote control software started
id: 09aaf7ea-0734-450c-85d7-aa5f6afcb882
status: experimental
author: Exhibit
level: low
tags: [attack.t1219.002]
logsource: {product: windows, category: process_creation}
detection:
  sign:
    Image|endswith: [
      '\anydesk.exe', '\teamviewer.exe', '\rustdesk.exe', '\screenconnect.clientservice.exe', '\ateraagent.exe', '\srservice.exe',
      '\meshagent.exe', '\client32.exe', '\rutserv.exe', '\aa_v3.exe', '\winvnc.exe', '\tvnserver.exe', '\tacticalrmm.exe']
  condition: sign
fields: [Image, CommandLine, ParentImage, User]
falsepositives:
  - Support staff
---
title: Remote control software set up unattended
id: ab105238-8b07-47c3-ac51-777ee18e3d7f
status: experimental
author: Exhibit
level: medium
tags: [attack.t1219.002]
logsource: {product: windows, category: action}
detection:
  sign:
    Command|contains: [
      'anydesk *--set-password', 'anydesk *--install *--silent', 'rustdesk *--password', 'rustdesk *--silent-install',
      'meshagent* -fullinstall', 'msiexec *integratorlogin=']
  condition: sign
falsepositives:
  - Deployment by support staff
---
title: SQL Server told to run commands or start unguarded
id: 88d52449-b6f3-4d68-9522-684bace42cd7
status: experimental
author: Exhibit
level: medium
tags: [attack.t1505.001]
logsource: {product: windows, category: action}
detection:
  sign:
    Command|contains: [
      'xp_cmdshell', 'sp_oacreate', 'sp_procoption', 'sqlservr *-m ', 'net start mssql* -m', 'net1 start mssql* -m',
      'sqlcmd *sp_addsrvrolemember', 'sqlcmd * -a ', 'sqlcmd *admin:', 'invoke-sqloscmd']
  condition: sign
falsepositives:
  - Database administrators
---
title: Disk image opened by command
id: e1e71083-9803-44c8-a8e9-1a4b1d177906
status: experimental
author: Exhibit
level: low
tags: [attack.t1553.005, attack.t1204.002]
logsource: {product: windows, category: action}
detection:
  sign:
    Command|contains: ['mount-diskimage *.iso', 'mount-diskimage *.img', 'mount-diskimage *.vhd']
  condition: sign
falsepositives:
  - Installing software
