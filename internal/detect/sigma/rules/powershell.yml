title: Script tampers with AMSI
id: 0718848d-ad51-5119-afc2-8211e128f853
status: experimental
author: Exhibit
level: high
tags: [attack.t1685, attack.t1059.001]
logsource: {product: windows, category: action}
detection:
  sign:
    Command|contains: [
      'amsiinitfailed', 'amsiscanbuffer', 'automation.amsiutils', 'amsi+utils', 'ams+iutils', 'getfield amsicontext',
      'getfield amsisession', 'tracing.psetwlogprovider', 'getfield cachedgrouppolicysettings', 'getprocaddress *etweventwrite']
  condition: sign
falsepositives:
  - Authorised security testing
---
title: Script names an attack framework's function
id: 91a02a4e-e466-521f-a5ed-84e9fcc87825
status: experimental
author: Exhibit
level: high
tags: [attack.t1059.001]
logsource: {product: windows, category: action}
detection:
  sign:
    Command|re:
      - 'invoke-(shellcode|reflectivepeinjection|dllinjection|psinject|ninjacopy|empire|obfuscation|phant0m|credentialinjection|powerdump|sharploader|seatbelt|winpwn|userhunter|sharefinder|aclscanner|backdoorlnk)'
      - '(get-passhashes|get-lsasecret|install-ssp|new-elevatedpersistenceoption|add-persistence|powersploit|nishang)\b'
  condition: sign
falsepositives:
  - Authorised security testing, and scripts that look for these names
---
title: Script uses Mimikatz
id: e312ef86-646e-4b12-ad71-207b6e8722e9
status: experimental
author: Exhibit
level: high
tags: [attack.t1003, attack.t1059.001]
logsource: {product: windows, category: ps_script}
detection:
  sign:
    ScriptBlockText|contains: ['invoke-mimikatz', 'sekurlsa::', 'lsadump::', 'invoke-safetykatz']
  condition: sign
falsepositives:
  - Authorised security testing, and scripts that look for these names
---
title: Script places code in memory
id: e65f2d81-8b49-5cce-bcc8-49f87bc57ad9
status: experimental
author: Exhibit
level: high
tags: [attack.t1055, attack.t1620]
logsource: {product: windows, category: ps_script}
detection:
  sign:
    ScriptBlockText|contains: ['virtualalloc', 'ntallocatevirtualmemory']
  also:
    ScriptBlockText|contains: [
      'createthread', 'createremotethread', 'writeprocessmemory', 'getdelegateforfunctionpointer', 'queueuserapc', 'ntcreatethreadex']
  condition: sign and also
falsepositives:
  - Scripts that wrap native libraries
---
title: Script loads a program from memory
id: 8711e5a7-1c1c-410d-9574-fdb976f3b722
status: experimental
author: Exhibit
level: medium
tags: [attack.t1620, attack.t1059.001]
logsource: {product: windows, category: action}
detection:
  sign:
    Command|re:
      - '(assembly\]::load|currentdomain\.load) .*(frombase64string|downloaddata|readallbytes|\[byte\[\]\])'
      - '\.entrypoint\.invoke '
  condition: sign
falsepositives:
  - Scripts that carry a library of their own
---
title: Script unpacks hidden code and runs it
id: 929dedee-ae10-4f5c-889b-594e35fd8064
status: experimental
author: Exhibit
level: high
tags: [attack.t1027, attack.t1140, attack.t1059.001]
logsource: {product: windows, category: action}
detection:
  sign:
    Command|re:
      - '([ =]iex |invoke-expression |scriptblock\]::create ).*(gzipstream|deflatestream|-bxor)'
      - '(gzipstream|deflatestream|-bxor).*\| (iex|invoke-expression) '
      - '\$(shellid|pshome|env:comspec)\[ ?\d+ ?[\],].{0,30}(\+|-join)'
      - 'verbosepreference.{0,16}\[1,3\]'
      - ' (gv|variable) \*mdr\* '
  condition: sign
falsepositives:
  - Packed deployment scripts
---
title: Script is written to be unreadable
id: b721d08f-6dd6-49eb-93ce-c8a3359393dc
status: experimental
author: Exhibit
level: medium
tags: [attack.t1027.010, attack.t1059.001]
logsource: {product: windows, category: action}
detection:
  sign:
    Command|re:
      - '([ =]iex|invoke-expression)\b.*(frombase64string|\$env:\w+ $|get-itemproperty| gp |get-clipboard)'
      - 'frombase64string.*\| (iex|invoke-expression) '
      - '(\[char\] ?\d+ ?\+ ?){4}'
      - ' \d+ \d+ \d+ \d+ -f ?[^ ]+,'
      - '\[char\[\]\] (\d+, ?){12}'
  condition: sign
falsepositives:
  - Generated scripts
---
title: Script opens a shell over a socket
id: 5766e2dd-563f-5458-a31f-663803db6b36
status: experimental
author: Exhibit
level: high
tags: [attack.t1059.001, attack.t1095]
logsource: {product: windows, category: ps_script}
detection:
  sign:
    ScriptBlockText|contains: ['sockets.tcpclient', 'sockets.tcplistener']
    ScriptBlockText|contains|all: ['getstream', '.read', '.write']
    ScriptBlockText|re|i: '(iex|invoke-expression)[ (]+(-command )?\$\w+.{0,24}(2>&1|out-string)'
  condition: sign
falsepositives:
  - Network test scripts
---
title: Script opens a named pipe
id: a1db953f-9971-45fd-9073-017b2f82e1da
status: experimental
author: Exhibit
level: medium
tags: [attack.t1559, attack.t1059.001]
logsource: {product: windows, category: action}
detection:
  sign:
    Command|contains: 'pipes.namedpipeserverstream'
  condition: sign
falsepositives:
  - Scripts that talk to a local service
---
title: Script records keys
id: 79760c22-3bbe-4821-8124-6ed337bd5fa3
status: experimental
author: Exhibit
level: high
tags: [attack.t1056.001]
logsource: {product: windows, category: action}
detection:
  sign:
    Command|contains: ['get-keystrokes', '::getasynckeystate', '::setwindowshookex 13', 'start-keylogger']
  condition: sign
falsepositives:
  - Scripts that wait for a hot key
---
title: Screen, sound or clipboard captured
id: 69d3f2ef-1bae-400a-bc52-1b88ca0e211e
status: experimental
author: Exhibit
level: medium
tags: [attack.t1113, attack.t1123, attack.t1115]
logsource: {product: windows, category: action}
detection:
  sign:
    Command|contains: [
      '.copyfromscreen ', 'get-timedscreenshot', 'psr *-start *-gui 0', 'get-microphoneaudio', 'soundrecorder -file',
      'get-clipboardcontents', 'clipboard]::gettext', 'savescreenshot']
  condition: sign
falsepositives:
  - Support staff and test scripts
---
title: PowerShell 2 engine started by a newer host
id: 237bfc4b-0196-5004-b067-358ba624a44a
status: experimental
author: Exhibit
level: medium
tags: [attack.t1689, attack.t1059.001]
logsource: {product: windows, category: ps_classic_start}
detection:
  sign:
    Data|contains: 'EngineVersion=2.'
  usual:
    Data|contains: 'HostVersion=2.'
  condition: sign and not usual
falsepositives:
  - Old management software
---
title: Old PowerShell asked for by command
id: d2879f0a-ae00-403d-a757-dbf635855dc8
status: experimental
author: Exhibit
level: medium
tags: [attack.t1689, attack.t1059.001]
logsource: {product: windows, category: action}
detection:
  sign:
    Command|re: 'powershell (.* )?-v[a-z]* 2(\.0)? '
  condition: sign
falsepositives:
  - Old management software
---
title: PowerShell's engine loaded by another program
id: e29759c8-6dec-4e91-bd2a-2cf0bfe3feb7
status: experimental
author: Exhibit
level: medium
tags: [attack.t1059.001, attack.t1218]
logsource: {product: windows, category: image_load}
detection:
  sign:
    ImageLoaded|endswith: ['\system.management.automation.dll', '\system.management.automation.ni.dll']
  also1:
    Image|endswith: [
      '\rundll32.exe', '\regsvr32.exe', '\mshta.exe', '\wscript.exe', '\cscript.exe', '\notepad.exe', '\explorer.exe', '\spoolsv.exe',
      '\lsass.exe', '\winlogon.exe', '\calc.exe', '\werfault.exe', '\msbuild.exe', '\installutil.exe', '\regasm.exe', '\regsvcs.exe',
      '\cmstp.exe', '\odbcconf.exe', '\wmic.exe', '\msxsl.exe', '\winword.exe', '\excel.exe', '\powerpnt.exe', '\outlook.exe',
      '\onenote.exe', '\msaccess.exe', '\mspub.exe', '\visio.exe']
  also2:
    Image|contains: ['\users\public\', '\downloads\', '\desktop\', '\perflogs\']
  condition: sign and 1 of also*
falsepositives:
  - Management tools built on PowerShell
---
title: PowerShell hosted by a program that has no use for it
id: 8ca5e09a-5b75-4f0b-a9b6-346dce767b02
status: experimental
author: Exhibit
level: medium
tags: [attack.t1059.001, attack.t1055]
logsource: {product: windows, category: pipe_created}
detection:
  sign:
    PipeName|startswith: '\pshost.'
  also1:
    Image|endswith: [
      '\rundll32.exe', '\regsvr32.exe', '\mshta.exe', '\wscript.exe', '\cscript.exe', '\notepad.exe', '\explorer.exe', '\spoolsv.exe',
      '\lsass.exe', '\winlogon.exe', '\calc.exe', '\werfault.exe', '\msbuild.exe', '\installutil.exe', '\regasm.exe', '\regsvcs.exe',
      '\cmstp.exe', '\odbcconf.exe', '\wmic.exe', '\msxsl.exe', '\winword.exe', '\excel.exe', '\powerpnt.exe', '\outlook.exe',
      '\onenote.exe', '\msaccess.exe', '\mspub.exe', '\visio.exe']
  also2:
    Image|contains: ['\users\public\', '\downloads\', '\desktop\', '\perflogs\']
  condition: sign and 1 of also*
falsepositives:
  - Management tools built on PowerShell
---
title: Command history turned off or erased
id: 85419c46-d2f9-4a05-ad8c-111b1e94d57c
status: experimental
author: Exhibit
level: medium
tags: [attack.t1070.003, attack.t1690]
logsource: {product: windows, category: action}
detection:
  sign:
    Command|re:
      - 'historysavestyle savenothing'
      - '(remove-item| del | rm |clear-content).*(consolehost_history|historysavepath)'
      - 'remove-module (-name )?psreadline'
  condition: sign
falsepositives:
  - Users who typed a secret
