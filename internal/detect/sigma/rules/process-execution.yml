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
      'invoke-webrequest *-outfile ', ' iwr *http', ' wget *http', ' curl *http* -o ', ' curl *http* --output', ' curl -o *http',
      ' curl * -o *http', ' curl *--output *http', 'invoke-restmethod *-outfile ', 'msxml2.xmlhttp', 'msxml2.serverxmlhttp',
      'winhttp.winhttprequest']
  usual:
    Command|contains: [' -o -dev/null ', ' -o nul ']
  condition: sign and not usual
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
  sign1:
    Image|endswith: ['\powershell.exe', '\pwsh.exe', '\cmd.exe']
    CommandLine|re|i: '(\\users\\public|\\perflogs|\\windows\\tasks|\$recycle\.bin)\\[^"]*\.(ps1|bat|cmd)\b'
  sign2:
    Image|endswith: '\cmd.exe'
    CommandLine|contains: ' /q /c *\windows\temp\\*.bat'
  condition: 1 of sign*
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
falsepositives:
  - Administrators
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
---
title: Interpreter runs code that is packed into its command line
id: 916b52c6-be8c-48a3-8c9d-b316eb493e0f
status: experimental
author: Exhibit
level: medium
tags: [attack.t1059.006, attack.t1027]
logsource: {product: windows, category: action}
detection:
  sign:
    Command|re:
      - '(python[\d.w]*|py) (.* )?-c .*(b64decode|urlopen|zlib\.decompress)'
      - 'node (-e|--eval) .*child_process'
      - 'php -r .*(base64_decode|fsockopen)'
  condition: sign
falsepositives:
  - Build scripts
---
title: Browser started with a stray extension or under remote control
id: c1ab6d4d-52e4-4f61-9a5d-5f4e2842dbdd
status: experimental
author: Exhibit
level: medium
tags: [attack.t1176.001, attack.t1185]
logsource: {product: windows, category: action}
detection:
  sign:
    Command|re:
      - '--load-extension=[^ ]*(\\temp\\|\\appdata\\|\\programdata\\|\\public\\)'
      - '(chrome|msedge|brave) .*--headless.*(--dump-dom|--remote-debugging-)'
  condition: sign
falsepositives:
  - Web developers and test runners
---
title: Linux subsystem or a hidden virtual machine set up
id: fdcd34f4-ef8b-4d02-ad0a-9876ce4beaac
status: experimental
author: Exhibit
level: medium
tags: [attack.t1564.006]
logsource: {product: windows, category: action}
detection:
  sign:
    Command|contains: [
      'enable-feature *subsystem-linux', 'enable-windowsoptionalfeature *subsystem-linux', ' wsl --install', ' wsl --import',
      'qemu-system* -nographic', 'vboxmanage startvm *headless']
  condition: sign
falsepositives:
  - Developers
---
title: Registry changed through WMI
id: 62b47e35-c22f-4bd6-b71e-bcf29c71e04b
status: experimental
author: Exhibit
level: medium
tags: [attack.t1047, attack.t1112]
logsource: {product: windows, category: action}
detection:
  sign:
    Command|re: 'stdregprov.* (call|-name|-methodname) (set|create|delete)'
  condition: sign
falsepositives:
  - Management scripts
