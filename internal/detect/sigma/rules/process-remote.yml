title: Program started through WinRM
id: ba3bcfdc-d27f-5a1e-b051-cefa5d361544
status: experimental
author: Exhibit
level: medium
tags: [attack.t1021.006]
logsource: {product: windows, category: process_creation}
detection:
  sign:
    ParentImage|endswith: ['\wsmprovhost.exe', '\winrshost.exe']
  usual:
    Image|endswith: ['\conhost.exe', '\csc.exe']
  condition: sign and not usual
falsepositives:
  - Remote administration
---
title: Remote shell session opened on this host
id: 9cded55c-5b61-4180-a862-62d183910c5b
status: experimental
author: Exhibit
level: low
tags: [attack.t1021.006]
logsource: {product: windows, category: process_creation}
detection:
  sign:
    Image|endswith: ['\wsmprovhost.exe', '\winrshost.exe']
  condition: sign
falsepositives:
  - Remote administration
---
title: Program started through PsExec
id: 0dec31a2-30a3-518c-8d19-d638c54fb6bd
status: experimental
author: Exhibit
level: medium
tags: [attack.t1569.002, attack.t1021.002]
logsource: {product: windows, category: process_creation}
detection:
  sign1:
    ParentImage|endswith: ['\psexesvc.exe', '\paexec-*.exe', '\remcomsvc.exe', '\csexecsvc.exe', '\winexesvc.exe']
  sign2:
    Image|endswith: [
      '\psexec.exe', '\psexec64.exe', '\paexec.exe', '\paexec-*.exe', '\psexesvc.exe', '\remcom.exe', '\remcomsvc.exe', '\csexec.exe',
      '\winexesvc.exe']
  sign3:
    OriginalFileName: ['psexec.c', 'psexesvc.exe', 'paexec.exe']
  condition: 1 of sign*
falsepositives:
  - Remote administration
---
title: Management console starts a shell over DCOM
id: d8d24c31-d043-5aef-ab78-167b5e70f265
status: experimental
author: Exhibit
level: high
tags: [attack.t1021.003]
logsource: {product: windows, category: process_creation}
detection:
  sign:
    ParentImage|endswith: '\mmc.exe'
    ParentCommandLine|contains: '-embedding'
    Image|endswith: [
      '\cmd.exe', '\powershell.exe', '\pwsh.exe', '\wscript.exe', '\cscript.exe', '\mshta.exe', '\regsvr32.exe', '\certutil.exe',
      '\bitsadmin.exe', '\whoami.exe', '\net.exe', '\net1.exe', '\nltest.exe', '\systeminfo.exe', '\tasklist.exe', '\quser.exe',
      '\ipconfig.exe', '\rundll32.exe']
  condition: sign
falsepositives:
  - Unusual snap-ins
---
title: Program that can run commands started through COM
id: 89e5cf1c-8900-4f1e-9323-c649441dfc74
status: experimental
author: Exhibit
level: medium
tags: [attack.t1021.003, attack.t1559.001]
logsource: {product: windows, category: process_creation}
detection:
  sign1:
    Image|endswith: ['\mshta.exe', '\mmc.exe']
    CommandLine|contains: '-embedding'
  sign2:
    ParentCommandLine|contains: ['explorer.exe /factory,', 'excel.exe* /automation -embedding']
    Image|endswith: [
      '\cmd.exe', '\powershell.exe', '\pwsh.exe', '\wscript.exe', '\cscript.exe', '\mshta.exe', '\regsvr32.exe', '\certutil.exe',
      '\bitsadmin.exe']
  condition: 1 of sign*
falsepositives:
  - Automation by management tools
---
title: Service runs from a staging folder or a share
id: 7b2c6330-36d0-49b7-b39f-5f66a9d527f0
status: experimental
author: Exhibit
level: medium
tags: [attack.t1569.002, attack.t1543.003]
logsource: {product: windows, category: process_creation}
detection:
  sign:
    ParentImage|endswith: '\system32\services.exe'
  also1:
    Image|contains: [
      '\users\public\', '\appdata\local\temp\', '\windows\temp\', '\perflogs\', '\windows\tasks\', '\$recycle.bin\', '\admin$\',
      '\desktop\', '\downloads\']
  also2:
    Image|re|i: '^c:\\windows\\[a-z]{8}\.exe$'
  also3:
    Image|endswith: '\rundll32.exe'
  usual:
    Image|endswith: '\psexesvc.exe'
  condition: sign and 1 of also* and not usual
falsepositives:
  - Installers and support tools
---
title: Shell started through SSH
id: 34abbad3-a36c-49ea-8c83-50ecf8212e44
status: experimental
author: Exhibit
level: low
tags: [attack.t1021.004]
logsource: {product: windows, category: process_creation}
detection:
  sign:
    ParentImage|endswith: ['\sshd.exe', '\sshd-session.exe']
    Image|endswith: ['\cmd.exe', '\powershell.exe', '\pwsh.exe']
  condition: sign
falsepositives:
  - Remote administration
---
title: Program run from another host's drive
id: be06f78d-0fb0-48bf-927f-c050ec27d2b3
status: experimental
author: Exhibit
level: medium
tags: [attack.t1570, attack.t1021]
logsource: {product: windows, category: process_creation}
detection:
  sign:
    Image|startswith: ['\\\\tsclient\', '\device\mup\tsclient\', '\\\\\*\admin$\', '\\\\\*\c$\', '\\\\\*\davwwwroot\', '\\\\\*@ssl']
  condition: sign
falsepositives:
  - Administrators' tools on a share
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
title: Folder shared
id: 66c6178e-6c5e-426f-a2b2-48bc906591ac
status: experimental
author: Exhibit
level: medium
tags: [attack.t1021.002]
logsource: {product: windows, category: action}
detection:
  sign1:
    Command|re: ['net1? share [^ ]+=', 'new-smbshare -', 'grant-smbshareaccess -']
  sign2:
    Setting|contains: '\lanmanserver\shares\'
  condition: 1 of sign*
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
