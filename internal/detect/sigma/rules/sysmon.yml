title: Named pipe of a known attack tool
id: 15b56226-6dd3-546c-b261-7d498f157e28
status: experimental
author: Exhibit
level: high
tags: [attack.t1055, attack.t1021.002]
logsource: {product: windows, category: pipe_created}
detection:
  sign:
    PipeName|startswith: [
      '\msse-', '\postex_', '\msagent_', '\status_', '\remcom_', '\csexecsvc', '\lsadump', '\cachedump', '\wceservicepipe', '\gruntsvc',
      '\roguepotato', '\juicypotato', '\imposecost']
  condition: sign
falsepositives:
  - Authorised security testing
---
title: Named pipe of a remote execution tool
id: 4cc7468d-f2f1-4686-8b7c-c47c3adc8665
status: experimental
author: Exhibit
level: medium
tags: [attack.t1569.002, attack.t1021.002]
logsource: {product: windows, category: pipe_created}
detection:
  sign1:
    PipeName|startswith: ['\psexesvc', '\paexec', '\ahexec']
  sign2:
    PipeName|endswith: ['-stdin', '-stdout', '-stderr']
  usual:
    Image|startswith: ['c:\program files\', 'c:\program files (x86)\', 'c:\programdata\microsoft\windows defender\']
  condition: 1 of sign* and not usual
falsepositives:
  - Remote administration
---
title: Script host or stray program opens a pipe of its own
id: 8d74f636-3c22-407f-9151-cabbf20f81cd
status: experimental
author: Exhibit
level: low
tags: [attack.t1559]
logsource: {product: windows, category: pipe_created}
detection:
  sign1:
    Image|endswith: ['\rundll32.exe', '\regsvr32.exe', '\mshta.exe']
  sign2:
    Image|contains: ['\users\public\', '\perflogs\']
  usual:
    PipeName|contains: ['anonymous pipe', '\wkssvc', '\srvsvc', '\lsass']
  condition: 1 of sign* and not usual
falsepositives:
  - Installers and scripts
---
title: Program that rarely uses the network connects out
id: af124b8d-b015-54bd-9c98-70ed648745b8
status: experimental
author: Exhibit
level: medium
tags: [attack.t1218, attack.t1105]
logsource: {product: windows, category: network_connection}
detection:
  sign:
    Image|endswith: [
      '\regsvr32.exe', '\mshta.exe', '\certutil.exe', '\cmstp.exe', '\installutil.exe', '\regasm.exe', '\regsvcs.exe', '\msxsl.exe',
      '\odbcconf.exe', '\notepad.exe', '\calc.exe', '\mspaint.exe', '\hh.exe', '\eqnedt32.exe', '\wscript.exe', '\cscript.exe']
    Initiated: 'true'
  condition: sign
falsepositives:
  - Certificate checks and old intranet tools
---
title: Proxy or staged program connects to the internet
id: 5ef456c8-5c76-46f9-b40e-442018630d9b
status: experimental
author: Exhibit
level: medium
tags: [attack.t1071, attack.t1105]
logsource: {product: windows, category: network_connection}
detection:
  sign1:
    Image|endswith: ['\rundll32.exe', '\msbuild.exe', '\wmic.exe', '\cmd.exe', '\winlogon.exe']
  sign2:
    Image|contains: ['\users\public\', '\perflogs\', '\windows\tasks\', '\$recycle.bin\']
  also:
    Initiated: 'true'
  usual1:
    DestinationIp|cidr: [
      '10.0.0.0/8', '172.16.0.0/12', '192.168.0.0/16', '127.0.0.0/8', '169.254.0.0/16', '::1/128', 'fe80::/10', 'fc00::/7']
  usual2:
    Image|endswith: ['\rundll32.exe', '\msbuild.exe']
    DestinationPort: 443
  condition: 1 of sign* and also and not 1 of usual*
falsepositives:
  - Installers and developers' tools
---
title: PowerShell or a downloaded program connects out
id: a9ddf5e8-28af-4d92-b4bd-682ce5f5c407
status: experimental
author: Exhibit
level: low
tags: [attack.t1071]
logsource: {product: windows, category: network_connection}
detection:
  sign1:
    Image|endswith: ['\powershell.exe', '\pwsh.exe', '\rundll32.exe']
  sign2:
    Image|contains: ['\downloads\', '\desktop\', '\temp\']
  also:
    Initiated: 'true'
  condition: 1 of sign* and also
falsepositives:
  - Administration scripts and installers
---
title: Connection to a port that attack tools listen on
id: 966d368a-ad5e-4236-9433-07df6249cdec
status: experimental
author: Exhibit
level: medium
tags: [attack.t1571]
logsource: {product: windows, category: network_connection}
detection:
  sign:
    DestinationPort: [4444, 4445, 1337, 31337, 50050, 9050, 9150]
    Initiated: 'true'
  usual:
    Image|startswith: ['c:\program files\', 'c:\program files (x86)\', 'c:\programdata\microsoft\windows defender\']
  condition: sign and not usual
falsepositives:
  - Test servers
---
title: Remote Desktop reached through a tunnel
id: e68d6882-cf19-48c2-a12e-9250642ee27a
status: experimental
author: Exhibit
level: medium
tags: [attack.t1572, attack.t1021.001]
logsource: {product: windows, category: network_connection}
detection:
  sign1:
    DestinationPort: 3389
    DestinationIp|cidr: ['127.0.0.0/8', '::1/128']
  sign2:
    SourcePort: 3389
    DestinationIp|cidr: ['127.0.0.0/8', '::1/128']
  condition: 1 of sign*
falsepositives:
  - Gateways and support tools
---
title: Stray program speaks a protocol of remote administration
id: 84221cbe-7188-4867-8821-b77b7a40e1b5
status: experimental
author: Exhibit
level: medium
tags: [attack.t1021, attack.t1087.002]
logsource: {product: windows, category: network_connection}
detection:
  sign1:
    DestinationPort: [445, 135, 3389, 5985, 5986, 389, 636, 9389]
    Initiated: 'true'
    Image|contains: ['c:\users\', '\programdata\', '\temp\', '\tmp\', '\perflogs\', '\windows\tasks\', '\$recycle.bin\']
  sign2:
    DestinationPort: [445, 3389]
    Initiated: 'true'
    Image|endswith: [
      '\powershell.exe', '\pwsh.exe', '\wscript.exe', '\cscript.exe', '\mshta.exe', '\regsvr32.exe', '\rundll32.exe', '\plink.exe',
      '\ssh.exe']
  usual:
    Image|startswith: ['c:\program files\', 'c:\program files (x86)\', 'c:\programdata\microsoft\windows defender\']
  condition: 1 of sign* and not usual
falsepositives:
  - Scanners and administrators' tools
---
title: Script host asks for a paste, tunnel or file drop site
id: d458bc51-7019-45ad-b89f-4b31dfe4a29c
status: experimental
author: Exhibit
level: medium
tags: [attack.t1102, attack.t1567]
logsource: {product: windows, category: dns_query}
detection:
  sign:
    QueryName|endswith: [
      'pastebin.com', 'paste.ee', 'transfer.sh', 'file.io', 'temp.sh', 'gofile.io', 'mega.nz', 'mega.co.nz', 'ngrok.io', 'ngrok-free.app',
      'ngrok.com', 'trycloudflare.com', 'api.telegram.org', 'cdn.discordapp.com', 'webhook.site', '.onion', 'duckdns.org', 'interact.sh',
      'oast.fun', 'burpcollaborator.net']
  also1:
    Image|endswith: [
      '\powershell.exe', '\pwsh.exe', '\wscript.exe', '\cscript.exe', '\mshta.exe', '\regsvr32.exe', '\rundll32.exe', '\certutil.exe',
      '\curl.exe', '\w3wp.exe', '\java.exe']
  also2:
    Image|contains: ['\users\public\', '\appdata\local\temp\', '\windows\temp\', '\perflogs\', '\windows\tasks\', '\$recycle.bin\']
  condition: sign and 1 of also*
falsepositives:
  - Developers
---
title: WMI consumer or binding created
id: 6ecf8d87-33a0-583e-b79e-ad17771afdfe
status: experimental
author: Exhibit
level: medium
tags: [attack.t1546.003]
logsource: {product: windows, category: wmi_event}
detection:
  sign:
    EventID: [19, 20, 21]
    Operation: ['Created', 'Modified']
  condition: sign
fields: [Name]
falsepositives:
  - Management agents
---
title: Sysmon stopped
id: 850d9f79-f2dc-4c95-acad-27f8215374de
status: experimental
author: Exhibit
level: low
tags: [attack.t1685]
logsource: {product: windows, category: sysmon_status}
detection:
  sign:
    State: 'Stopped'
  condition: sign
falsepositives:
  - Shutdowns and upgrades
---
title: Downloaded program calls an unusual port
id: d228eba8-5cf4-4f7e-9d60-68b270af6fa9
status: experimental
author: Exhibit
level: medium
tags: [attack.t1204.002, attack.t1571]
logsource: {product: windows, category: network_connection}
detection:
  sign:
    Image|contains: ['\users\\*\downloads\', '\users\\*\desktop\']
    Initiated: 'true'
    Protocol: 'tcp'
  usual1:
    DestinationPort: [80, 443, 53, 22, 88, 135, 389, 445, 636, 3389, 5985, 5986, 9389]
  usual2:
    DestinationIp|cidr: ['127.0.0.0/8', '::1/128']
  condition: sign and not 1 of usual*
falsepositives:
  - Portable clients and games
---
title: Script host or console takes a connection from another host
id: 4a57cab5-7a02-4df5-b9e9-e5793e5ea429
status: experimental
author: Exhibit
level: medium
tags: [attack.t1021.003, attack.t1095]
logsource: {product: windows, category: network_connection}
detection:
  sign:
    Image|endswith: [
      '\mmc.exe', '\mshta.exe', '\powershell.exe', '\cmd.exe', '\rundll32.exe', '\regsvr32.exe', '\wscript.exe', '\cscript.exe',
      '\excel.exe', '\winword.exe']
    Initiated: 'false'
    Protocol: 'tcp'
  usual1:
    SourceIp|cidr: ['127.0.0.0/8', '::1/128']
  usual2:
    SourcePort: [80, 443, 135, 389, 445, 636, 3268, 9389, 5985]
  condition: sign and not 1 of usual*
falsepositives:
  - Administration over DCOM, and test servers
---
title: Web server connects to a port of remote administration
id: 1cdf7e10-796d-458f-a371-5e0772c30333
status: experimental
author: Exhibit
level: medium
tags: [attack.t1090, attack.t1505.003]
logsource: {product: windows, category: network_connection}
detection:
  sign:
    Image|endswith: ['\w3wp.exe', '\httpd.exe', '\php-cgi.exe', '\tomcat?.exe', '\tomcat1?.exe']
    Initiated: 'true'
    DestinationPort: [3389, 445, 22]
  condition: sign
falsepositives:
  - Management portals
---
title: Pipe for services, tasks or the registry opened from another host
id: e46bc64a-ffda-42ba-8474-eb0ce0e1439f
status: experimental
author: Exhibit
level: medium
tags: [attack.t1021.002, attack.t1569.002]
logsource: {product: windows, category: pipe_created}
detection:
  sign:
    Image: 'System'
    PipeName: ['\svcctl', '\ntsvcs', '\atsvc', '\winreg']
  condition: sign
falsepositives:
  - Remote administration and inventories
---
title: Pipe for accounts, sessions or shares opened from another host
id: 5c6594a7-5c06-4f89-af14-a89ca9129755
status: experimental
author: Exhibit
level: low
tags: [attack.t1087, attack.t1135]
logsource: {product: windows, category: pipe_created}
detection:
  sign:
    Image: 'System'
    PipeName: ['\samr', '\srvsvc', '\wkssvc']
  condition: sign
falsepositives:
  - Ordinary use of a server
---
title: Program that rarely uses the network looks up a name
id: c95f7e46-4e47-4a8e-98c7-2f252ab6475a
status: experimental
author: Exhibit
level: medium
tags: [attack.t1218, attack.t1071.004]
logsource: {product: windows, category: dns_query}
detection:
  sign:
    Image|endswith: [
      '\regsvr32.exe', '\mshta.exe', '\cmstp.exe', '\installutil.exe', '\regasm.exe', '\regsvcs.exe', '\msxsl.exe', '\eqnedt32.exe',
      '\hh.exe']
    QueryName|contains: '.'
  condition: sign
falsepositives:
  - Old intranet tools
