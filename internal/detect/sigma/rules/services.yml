title: Service installed
id: b66e629c-a9df-48d3-943c-58c1d8379e5b
status: experimental
description: Windows makes a copy of some of its services for each user who logs on, and those are left out.
author: Exhibit
level: low
tags: [attack.t1543.003]
logsource: {product: windows}
detection:
  sign_system:
    EventID: 7045
    ImagePath|exists: true
  sign_security:
    EventID: 4697
    ServiceFileName|exists: true
  usual:
    ServiceType: ['0xe0', '0xd0', '0xf0']
  condition: 1 of sign* and not usual
fields: [ServiceName, ImagePath, ServiceFileName, AccountName, SubjectUserName]
falsepositives:
  - Installing software and drivers
---
title: Service made to hand its SYSTEM rights to a pipe
id: 9b1b0433-79fc-4bac-8fd6-59bbfb416bc2
status: experimental
description: Whoever listens on the pipe can then act as SYSTEM. This is how Meterpreter's and Cobalt Strike's getsystem work.
author: Exhibit
level: high
tags: [attack.t1134.001, attack.t1543.003]
logsource: {product: windows}
detection:
  sign_system:
    EventID: 7045
    ImagePath: &commands ['*echo*\pipe\\*', '*rundll32*.dll,a /p:*']
  sign_security:
    EventID: 4697
    ServiceFileName: *commands
  condition: 1 of sign*
fields: [ServiceName, SubjectUserName]
falsepositives:
  - None known
---
title: Service runs hidden code or a remote shell's commands
id: d20adc39-0e1e-4eb6-8274-1287ccda3a00
status: experimental
author: Exhibit
level: high
tags: [attack.t1569.002, attack.t1543.003, attack.t1021.002]
logsource: {product: windows}
detection:
  sign_system:
    EventID: 7045
    ImagePath|contains: &signs [' -enc ', ' -encodedcommand ', ' -e jab', ' -e sqb', ' -e aqb', 'frombase64string', 'downloadstring',
      'downloadfile', 'iex(', 'iex (', 'invoke-expression', 'scrobj.dll', 'javascript:', 'vbscript:', 'mshta http', 'mshta.exe http',
      '-urlcache', 'comsvcs*minidump', '\\\\127.0.0.1\', '\\\\localhost\', '\\\\%computername%\', '\admin$\', '%comspec% /q /c',
      '%comspec% /b /c', '%comspec% /c echo', 'cmd.exe /q /c']
  sign_security:
    EventID: 4697
    ServiceFileName|contains: *signs
  condition: 1 of sign*
fields: [ServiceName, SubjectUserName]
falsepositives:
  - None known
---
title: New service runs a shell
id: 066e4089-3f69-509b-9163-612b49121219
status: experimental
author: Exhibit
level: medium
tags: [attack.t1543.003, attack.t1569.002]
logsource: {product: windows}
detection:
  sign_system:
    EventID: 7045
    ImagePath|contains: &shells ['cmd.exe', 'cmd /', '%comspec%', 'powershell', 'pwsh', 'mshta', 'wscript', 'cscript', 'regsvr32',
      'rundll32', 'msiexec', 'certutil', 'bitsadmin', 'wmic', '.bat', '.cmd', '.vbs', '.ps1', 'net user', 'net localgroup']
  sign_security:
    EventID: 4697
    ServiceFileName|contains: *shells
  graver_system:
    ImagePath|contains: &graver ['\pipe\', '.dll,a /p:', ' -enc ', ' -encodedcommand ', ' -e jab', ' -e sqb', ' -e aqb', 'frombase64string',
      'downloadstring', 'downloadfile', 'iex(', 'iex (', 'invoke-expression', 'scrobj.dll', 'javascript:', 'vbscript:', 'mshta http',
      'mshta.exe http', '-urlcache', 'comsvcs*minidump', '%comspec% /c echo', '\admin$\', '%comspec% /q /c', '%comspec% /b /c',
      'cmd.exe /q /c']
  graver_security:
    ServiceFileName|contains: *graver
  condition: 1 of sign* and not 1 of graver*
fields: [ServiceName, SubjectUserName]
falsepositives:
  - Service wrappers and management agents
---
title: Service installed from a temporary, shared or remote folder
id: b6b9e922-96f3-4acd-979a-9afc65b500fe
status: experimental
author: Exhibit
level: medium
tags: [attack.t1543.003, attack.t1569.002]
logsource: {product: windows}
detection:
  sign_system:
    EventID: 7045
    ImagePath|contains: &folders ['\users\public\', '\perflogs\', '\$recycle.bin\', '\windows\tasks\', '\windows\debug\',
      '\windows\tracing\', '\windows\fonts\', '\windows\help\', '\spool\drivers\color\', '%public%', '\temp\', '\tmp\', '%temp%', '%tmp%',
      '\downloads\', '\desktop\', '\appdata\', ':\users\']
  sign_security:
    EventID: 4697
    ServiceFileName|contains: *folders
  sign_remote_system:
    EventID: 7045
    ImagePath|re: &remote '^"?\\\\\w'
  sign_remote_security:
    EventID: 4697
    ServiceFileName|re: *remote
  condition: 1 of sign*
fields: [ServiceName, SubjectUserName]
falsepositives:
  - Portable utilities and their drivers
---
title: Service's program was dropped through the ADMIN$ share
id: a0e3c7f3-eb9a-4926-a551-568ad731eefe
status: experimental
description: That share is the Windows folder itself, and remote tools name their file there by the variable.
author: Exhibit
level: medium
tags: [attack.t1569.002, attack.t1021.002, attack.t1543.003]
logsource: {product: windows}
detection:
  sign_system:
    EventID: 7045
    ImagePath|re|i: &path '^"?%(systemroot|windir)%\\[^\\]+\.exe'
  sign_security:
    EventID: 4697
    ServiceFileName|re|i: *path
  condition: 1 of sign*
fields: [ServiceName, SubjectUserName]
falsepositives:
  - Agents that are pushed to a machine
---
title: Service of a remote execution or dumping tool
id: 4fa49083-408c-54cc-b8a1-3589bc098758
status: experimental
author: Exhibit
level: medium
tags: [attack.t1569.002, attack.t1021.002, attack.t1543.003]
logsource: {product: windows}
detection:
  sign_installed:
    EventID: [7045, 4697]
    ServiceName|startswith: &tools ['psexe', 'paexec', 'remcom', 'winexesvc', 'csexec', 'btobto', 'xcmdsvc']
  sign_state:
    EventID: [7036, 7000, 7009]
    param1|startswith: *tools
  condition: 1 of sign*
fields: [ServiceName, ImagePath, ServiceFileName, SubjectUserName]
falsepositives:
  - Administrators who use PsExec
---
title: Service or driver of a password stealer
id: 93a94a87-bcf8-4322-abba-2e94eb2df579
status: experimental
author: Exhibit
level: high
tags: [attack.t1003, attack.t1543.003]
logsource: {product: windows}
detection:
  sign_name:
    EventID: [7045, 4697]
    ServiceName|contains: &tools ['mimidrv', 'mimikatz', 'pwdump', 'fgexec', 'cachedump', 'gsecdump', 'wceservice', 'wce service', 'dumpsvc',
      'krbscm']
  sign_system:
    EventID: 7045
    ImagePath|contains: *tools
  sign_security:
    EventID: 4697
    ServiceFileName|contains: *tools
  condition: 1 of sign*
fields: [ServiceName, ImagePath, ServiceFileName, SubjectUserName]
falsepositives:
  - Security tests
---
title: Service takes over another user's desktop
id: d1bf541b-83b2-4343-a311-757d58f6f474
status: experimental
author: Exhibit
level: high
tags: [attack.t1563.002, attack.t1543.003]
logsource: {product: windows}
detection:
  sign_system:
    EventID: 7045
    ImagePath: &commands ['*tscon *', '*tscon.exe*']
  sign_security:
    EventID: 4697
    ServiceFileName: *commands
  condition: 1 of sign*
fields: [ServiceName, SubjectUserName]
falsepositives:
  - None known
---
title: Driver installed that is known to give away the kernel
id: 26fdd11a-29d5-4bda-b9dd-c2dc42d54819
status: experimental
author: Exhibit
level: medium
tags: [attack.t1068, attack.t1543.003, attack.t1685]
logsource: {product: windows}
detection:
  sign_system:
    EventID: 7045
    ImagePath|contains: &drivers ['rtcore64', 'dbutil_2_3', 'dbutildrv', '\gdrv.sys', 'iqvw64', 'capcom.sys', 'kprocesshacker', 'mhyprot',
      'zamguard', 'zam64', 'truesight.sys', '\procexp.sys', 'winring0', 'asio64', 'viragt64', 'gmer', 'pchunter', 'windivert']
  sign_security:
    EventID: 4697
    ServiceFileName|contains: *drivers
  condition: 1 of sign*
fields: [ServiceName, SubjectUserName]
falsepositives:
  - The utilities that these drivers belong to
---
title: Remote control or tunnel program installed as a service
id: 5021569c-1ce1-48e5-b21c-a2f94f0c9ef0
status: experimental
author: Exhibit
level: medium
tags: [attack.t1219, attack.t1543.003]
logsource: {product: windows}
detection:
  sign_system:
    EventID: 7045
    ImagePath|contains: &programs ['anydesk', 'teamviewer', 'screenconnect', 'ateraagent', 'splashtop', 'rustdesk', 'meshagent',
      'client32.exe', 'rutserv', 'ammyy', 'tvnserver', 'winvnc', 'dwagsvc', 'tacticalrmm', 'ngrok', 'cloudflared', 'chisel', '\frpc',
      'plink', '\tor.exe']
  sign_security:
    EventID: 4697
    ServiceFileName|contains: *programs
  condition: 1 of sign*
fields: [ServiceName, SubjectUserName]
falsepositives:
  - The help desk's own tools
---
title: Packet capture driver installed
id: 0fb0293a-3f4f-4ba1-b7db-64ebbc237407
status: experimental
author: Exhibit
level: low
tags: [attack.t1040]
logsource: {product: windows}
detection:
  sign_system:
    EventID: 7045
    ImagePath|endswith: &drivers ['\npf.sys', '\npcap.sys', '\usbpcap.sys']
  sign_security:
    EventID: 4697
    ServiceFileName|endswith: *drivers
  condition: 1 of sign*
fields: [ServiceName, SubjectUserName]
falsepositives:
  - Wireshark and Nmap
---
title: Service named like a part of Windows runs from elsewhere
id: 1a3e6bff-f6cd-41b6-8555-40f3b38c941a
status: experimental
author: Exhibit
level: high
tags: [attack.t1036.005, attack.t1543.003]
logsource: {product: windows}
detection:
  sign_system:
    EventID: 7045
    ImagePath|contains: &names ['\svchost.exe', '\lsass.exe', '\csrss.exe', '\smss.exe', '\winlogon.exe', '\spoolsv.exe']
  sign_security:
    EventID: 4697
    ServiceFileName|contains: *names
  usual_system:
    ImagePath|contains: &folders ['\system32\', '\syswow64\']
  usual_security:
    ServiceFileName|contains: *folders
  condition: 1 of sign* and not 1 of usual*
fields: [ServiceName, SubjectUserName]
falsepositives:
  - None known
---
title: Security service disabled
id: 42f8129b-18e8-5baa-ade2-525c187899be
status: experimental
description: 'The start type is in the system''s language: these are the words for "disabled".'
author: Exhibit
level: medium
tags: [attack.t1685, attack.t1489]
logsource: {product: windows, service: system}
detection:
  sign:
    EventID: 7040
    param3|startswith: ['disabled', 'deaktiviert', 'désactivé', 'deshabilitado', 'disabilitat', 'desativado', 'desabilitado',
      'uitgeschakeld', 'wyłączon', 'отключен', 'inaktiver', 'devre dışı', '無効', '禁用', '已禁用', '사용 안 함']
    param4: ['eventlog', 'windefend', 'wdnissvc', 'wdfilter', 'mpssvc', 'bfe', 'sense', 'sysmon*', 'wscsvc', 'securityhealthservice',
      'wecsvc', 'vss', 'wbengine', 'csfalcon*', 'sentinelagent', 'splunkforwarder', 'winlogbeat', 'nxlog']
  condition: sign
fields: [param1, param4, param3]
falsepositives:
  - Another product taking over
---
title: Service for remote access enabled
id: 12590aee-7274-4ec7-8b82-af794e42a96f
status: experimental
author: Exhibit
level: low
tags: [attack.t1021, attack.t1543.003]
logsource: {product: windows, service: system}
detection:
  sign:
    EventID: 7040
    param4: ['RemoteRegistry', 'TermService', 'WinRM', 'sshd', 'TlntSvr', 'RemoteAccess']
  condition: sign
fields: [param4, param1, param3]
falsepositives:
  - Setting up remote administration
---
title: Protective service ended unexpectedly
id: 5dc8d4d5-8d6a-492d-859f-f54fee4ff7e3
status: experimental
description: 'The service''s own name, which is in no language, is in Binary as UTF-16: EventLog, WinDefend, Sysmon and mpssvc.'
author: Exhibit
level: medium
tags: [attack.t1685, attack.t1489]
logsource: {product: windows, service: system}
detection:
  event:
    EventID: [7031, 7034]
  sign_shown:
    param1|contains: ['defender', 'sysmon', 'event log', 'firewall', 'antivirus', 'antimalware']
  sign_key:
    Binary|startswith: ['4500760065006E0074004C006F006700', '570069006E0044006500660065006E006400', '5300790073006D006F006E00',
      '6D0070007300730076006300']
  condition: event and 1 of sign*
fields: [param1]
falsepositives:
  - Faults and updates
---
title: Services or their manager opened for change by a user
id: e2be740d-f7a0-4bc7-b4fe-240b42ee9fa6
status: experimental
author: Exhibit
level: low
tags: [attack.t1543.003, attack.t1569.002]
logsource: {product: windows, service: security}
detection:
  sign:
    EventID: [4656, 4674]
    ObjectType: ['SC_MANAGER OBJECT', 'SERVICE OBJECT']
    AccessMask: ['0xf003f', '0xf01ff', '983103', '983551']
  usual:
    SubjectUserSid: ['S-1-5-18', 'S-1-5-19', 'S-1-5-20']
  condition: sign and not usual
fields: [ObjectName, SubjectUserName, ProcessName]
falsepositives:
  - Administration of services
---
title: Permissions on a service changed
id: 8a75c27b-8cde-42e6-b0d7-376bb0a7d588
status: experimental
author: Exhibit
level: medium
tags: [attack.t1543.003, attack.t1574.011, attack.t1222.001]
logsource: {product: windows, service: security}
detection:
  event:
    ObjectType: ['SERVICE OBJECT', 'SC_MANAGER OBJECT']
  sign_changed:
    EventID: 4670
  sign_opened:
    EventID: 4674
    AccessMask|contains: '%%1539'
  usual:
    SubjectUserSid: ['S-1-5-18', 'S-1-5-19', 'S-1-5-20']
  condition: event and 1 of sign* and not usual
fields: [ObjectName, SubjectUserName, NewSd]
falsepositives:
  - Installers
---
title: Service with a name of random letters
id: 107a47bb-e3d6-422d-87ac-54c839a5ccc0
status: experimental
description: Metasploit and others make up 16 letters. Their program often never answers, which leaves a time-out when nothing else is left.
author: Exhibit
level: medium
tags: [attack.t1569.002, attack.t1543.003]
logsource: {product: windows}
detection:
  sign_installed:
    EventID: [7045, 4697]
    ServiceName|re: &letters '^[A-Za-z]{16}$'
  sign_failed:
    EventID: 7000
    param1|re: *letters
  sign_late:
    EventID: 7009
    param2|re: *letters
  usual_installed:
    ServiceName|re: &words '^([a-z]+|[A-Z]+|[a-z]*([A-Z]{1,5}[a-z]{2,})+[A-Z]*)$'
  usual_failed:
    param1|re: *words
  usual_late:
    param2|re: *words
  condition: 1 of sign* and not 1 of usual*
fields: [ServiceName, ImagePath, ServiceFileName]
falsepositives:
  - Names made by an installer
---
title: Service installed with no folder for its program
id: 9ac42931-6429-4b3a-a1de-2848ea94c6c3
status: experimental
description: Installers give a whole path.
author: Exhibit
level: medium
tags: [attack.t1543.003]
logsource: {product: windows}
detection:
  sign_system:
    EventID: 7045
    ImagePath|re|i: &bare '^"?[^\\/% ]+\.exe"?$'
  sign_security:
    EventID: 4697
    ServiceFileName|re|i: *bare
  condition: 1 of sign*
fields: [ServiceName, SubjectUserName]
falsepositives:
  - Services made by hand
---
title: SSH server installed
id: 9e3feb0e-9665-4eab-8f2b-f7be5acbbde6
status: experimental
author: Exhibit
level: medium
tags: [attack.t1021.004, attack.t1543.003]
logsource: {product: windows}
detection:
  sign_system:
    EventID: 7045
    ImagePath|contains: '\sshd.exe'
  sign_security:
    EventID: 4697
    ServiceFileName|contains: '\sshd.exe'
  condition: 1 of sign*
fields: [ServiceName, SubjectUserName]
falsepositives:
  - Hosts that are managed over SSH
