title: File hidden by command
id: 1f03f200-5c32-4527-b05b-3abef24aa8d5
status: experimental
author: Exhibit
level: low
tags: [attack.t1564.001]
logsource: {product: windows, category: action}
detection:
  sign:
    Command|contains: ['attrib *+h', 'attrib *+s']
  condition: sign
falsepositives:
  - Installers
---
title: Code hidden in or run from a file's stream
id: 9d5ce437-85dc-41b2-8f22-1e12ded46cf9
status: experimental
author: Exhibit
level: medium
tags: [attack.t1564.004]
logsource: {product: windows, category: action}
detection:
  sign:
    Command|re:
      - '(>|type |esentutl |extrac32 |makecab |expand |wscript |cscript |rundll32 |process call create |start ).*\.\w{2,4}:\w+(\.(dll|vbs|js|ps1|bat|hta|cab)| $)'
      - '(set|add)-content .*-stream [^z]'
  usual:
    Command|contains: '://'
  condition: sign and not usual
falsepositives:
  - None known
---
title: System program name outside the Windows folder
id: 152f1b26-c43f-566f-94c3-47a6f44f466a
status: experimental
author: Exhibit
level: high
tags: [attack.t1036.005]
logsource: {product: windows, category: process_creation}
detection:
  sign:
    Image|endswith: [
      '\svchost.exe', '\lsass.exe', '\csrss.exe', '\services.exe', '\winlogon.exe', '\smss.exe', '\wininit.exe', '\spoolsv.exe',
      '\lsm.exe', '\taskhost.exe', '\taskhostw.exe', '\dllhost.exe', '\rundll32.exe', '\wmiprvse.exe', '\runtimebroker.exe',
      '\sihost.exe', '\userinit.exe', '\lsaiso.exe']
  usual1:
    Image|contains: [
      '\windows\system32\', '\windows\syswow64\', '\windows\winsxs\', '\systemroot\system32\', '\winnt\system32\', '\windows\sysnative\']
  usual2:
    Image|startswith: ['c:\program files\', 'c:\program files (x86)\', 'c:\programdata\microsoft\windows defender\', '%']
  condition: sign and not 1 of usual*
falsepositives:
  - Mounted Windows images
---
title: Program named to be mistaken for another file
id: f193c303-84ca-45e7-96e7-9632057a3876
status: experimental
author: Exhibit
level: high
tags: [attack.t1036.007, attack.t1036.002, attack.t1036.005]
logsource: {product: windows, category: process_creation}
detection:
  sign:
    Image|re|i:
      - '\.(pdf|docx?|xlsx?|pptx?|rtf|txt|jpe?g|png|gif|mp[34]) *\.(exe|scr|com|pif)$'
      - '\x{202e}'
      - 'â€®'
      - ' {6}\.exe$'
      - '\\(svch0st|scvhost|svhost|svchosts|svchost32|lsas|lsasss|1sass|csrs|cssrs|expl0rer|explorer32|winlogin|rundl132|spoolsvc)\.exe$'
  condition: sign
falsepositives:
  - None known
---
title: Program run under an ending that is not a program's
id: f02846ae-c549-47bf-804e-a1d6fe2116af
status: experimental
author: Exhibit
level: medium
tags: [attack.t1036.008]
logsource: {product: windows, category: process_creation}
detection:
  sign1:
    Image|endswith: ['.txt', '.jpg', '.png', '.gif', '.pdf', '.log', '.doc', '.docx', '.pif', '.ini']
  sign2:
    Image|re|i: '\.\w+:[^\\]+$'
  sign3:
    Image|endswith: '.scr'
    Image|contains: ['c:\users\', '\programdata\', '\temp\', '\tmp\', '\perflogs\', '\windows\tasks\', '\$recycle.bin\']
  condition: 1 of sign*
falsepositives:
  - Installers
---
title: Renamed copy of an often abused tool
id: 2121001e-c61a-541a-8102-68799dbfe88c
status: experimental
author: Exhibit
level: high
tags: [attack.t1036.003]
logsource: {product: windows, category: process_creation}
detection:
  sign:
    OriginalFileName: [
      'powershell.exe', 'cmd.exe', 'rundll32.exe', 'certutil.exe', 'mshta.exe', 'wscript.exe', 'cscript.exe', 'regsvr32.exe', 'wmic.exe',
      'bitsadmin.exe', 'cmstp.exe', 'psexec.c', 'procdump', 'adfind.exe', 'rclone.exe', 'whoami.exe', 'net.exe', 'reg.exe',
      'schtasks.exe', 'vssadmin.exe', 'ntdsutil.exe', 'msxsl.exe']
  usual1:
    Image|endswith: [
      '\powershell.exe', '\cmd.exe', '\rundll32.exe', '\certutil.exe', '\mshta.exe', '\wscript.exe', '\cscript.exe', '\regsvr32.exe',
      '\wmic.exe', '\bitsadmin.exe', '\cmstp.exe', '\psexec*.exe', '\procdump*.exe', '\adfind.exe', '\rclone.exe', '\whoami.exe',
      '\net.exe', '\reg.exe', '\schtasks.exe', '\vssadmin.exe', '\ntdsutil.exe', '\msxsl.exe']
  usual2:
    Image|startswith: ['c:\program files\', 'c:\program files (x86)\', 'c:\programdata\microsoft\windows defender\']
  condition: sign and not 1 of usual*
fields: [OriginalFileName]
falsepositives:
  - Products that ship a renamed copy
---
title: Program of Windows copied or run out of its place
id: e022a076-be6f-4790-9583-feae8d422bea
status: experimental
author: Exhibit
level: medium
tags: [attack.t1036.003, attack.t1574.001]
logsource: {product: windows, category: process_creation}
detection:
  sign1:
    Product|startswith: 'Microsoft*Windows*Operating System'
    Image|contains: ['\users\public\', '\appdata\roaming\', '\perflogs\', '\windows\tasks\', '\desktop\']
  sign2:
    CommandLine|re|i: '(copy|copy-item) .*\\(system32|syswow64)\\[^ ]*(cmd|powershell|rundll32|certutil|mshta|wscript|cscript|regsvr32|bitsadmin)\.exe'
  condition: 1 of sign*
falsepositives:
  - Installers that carry such a copy
