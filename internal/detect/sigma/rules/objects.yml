title: Audited read of LSASS memory
id: dbd1e636-6564-5684-9d6c-6b9624683948
status: experimental
author: Exhibit
level: high
tags: [attack.t1003.001]
logsource: {product: windows, service: security}
detection:
  sign:
    EventID: [4656, 4663]
    ObjectName|endswith: '\lsass.exe'
    AccessList|contains: '%%4484'
  usual_product:
    ProcessName|contains: [':\Program Files', ':\ProgramData\Microsoft\Windows Defender\', ':\Windows\Sysmon', ':\Windows\CCM\', ':\WindowsAzure\']
  usual_windows:
    ProcessName|endswith: ['\wbem\wmiprvse.exe', '\System32\svchost.exe', '\System32\csrss.exe', '\System32\wininit.exe',
      '\System32\lsass.exe', '\System32\services.exe', '\System32\MRT.exe', '\System32\msiexec.exe', '\SysWOW64\msiexec.exe',
      '\System32\taskhostw.exe', '\System32\perfmon.exe', '\System32\lsm.exe']
  listing:
    AccessMask: ['0x1410', '0x10']
  graver_program:
    ProcessName|contains: ['\users\public\', '\perflogs\', '\$recycle.bin\', '\windows\tasks\', '\windows\debug\', '\windows\tracing\',
      '\windows\fonts\', '\windows\help\', '\spool\drivers\color\', '%public%', '\rundll32.exe', '\procdump', '\cscript.exe', '\wscript.exe']
  graver_system:
    SubjectUserSid: 'S-1-5-18'
    ProcessName|contains: ':\Users\'
  usual_viewer:
    ProcessName|endswith: '\System32\taskmgr.exe'
  condition: sign and not 1 of usual* and (1 of graver* or not listing)
fields: [ProcessName, SubjectUserName, AccessMask]
falsepositives:
  - Security and monitoring products
---
title: Store of password hashes opened by a user's program
id: 559955a7-f6dc-40cb-9645-65e93fb59f18
status: experimental
author: Exhibit
level: medium
tags: [attack.t1003.002, attack.t1003.004, attack.t1003.003]
logsource: {product: windows, service: security}
detection:
  event:
    EventID: [4656, 4663]
  sign_key:
    ObjectName|startswith: ['\REGISTRY\MACHINE\SAM', '\REGISTRY\MACHINE\SECURITY']
  sign_file:
    ObjectName|endswith: ['\config\SAM', '\config\SECURITY', '\ntds.dit']
  sign_boot_key:
    ObjectName|endswith: ['\Control\Lsa\JD', '\Control\Lsa\Skew1', '\Control\Lsa\GBG']
  usual_windows:
    ProcessName|endswith: ['\System32\lsass.exe', '\System32\svchost.exe', '\System32\services.exe', '\System32\VSSVC.exe',
      '\System32\wbengine.exe', '\TiWorker.exe', '\System32\CompatTelRunner.exe']
  usual_product:
    ProcessName|contains: [':\Program Files', ':\ProgramData\Microsoft\Windows Defender\']
  condition: event and 1 of sign* and not 1 of usual*
fields: [ObjectName, ProcessName, SubjectUserName]
falsepositives:
  - Backup programs
---
title: Memory dump of LSASS or a stolen ticket on disk
id: 21550eee-026e-4c77-8c5c-6b2feddb0b39
status: experimental
author: Exhibit
level: high
tags: [attack.t1003.001]
logsource: {product: windows, service: security}
detection:
  sign:
    EventID: [4656, 4663]
    ObjectName|endswith: ['\lsass*.dmp', '.kirbi', '\mimilsa.log', '\kiwissp.log']
    AccessList|contains: ['%%4417', '%%4418']
  usual:
    ProcessName|endswith: '\System32\WerFault.exe'
  condition: sign and not usual
fields: [ObjectName, ProcessName, SubjectUserName]
falsepositives:
  - Dumps made for Microsoft's support
---
title: Browser's saved passwords opened by another program
id: a1a496ff-0a1f-428d-bd75-6a8e8fe8c4c4
status: experimental
author: Exhibit
level: medium
tags: [attack.t1555.003, attack.t1539]
logsource: {product: windows, service: security}
detection:
  sign:
    EventID: [4656, 4663]
    ObjectName|endswith: ['\Login Data', '\Network\Cookies', '\Default\Cookies', '\logins.json', '\key3.db', '\key4.db', '\cookies.sqlite']
  usual:
    ProcessName|contains: [':\Program Files', ':\ProgramData\Microsoft\Windows Defender\', '\Application\chrome.exe', '\opera.exe',
      '\System32\SearchProtocolHost.exe', '\System32\svchost.exe']
  condition: sign and not usual
fields: [ObjectName, ProcessName, SubjectUserName]
falsepositives:
  - Backup programs, and importing into another browser
---
title: Keys or saved credentials opened from a shell or a user's folder
id: d9e4fdd5-2243-43c6-aa1e-582f7288e50e
status: experimental
author: Exhibit
level: medium
tags: [attack.t1552.004, attack.t1555.004]
logsource: {product: windows, service: security}
detection:
  sign:
    EventID: [4656, 4663]
    ObjectName|contains: ['\Microsoft\Protect\', '\Microsoft\Credentials\', '\Microsoft\Vault\', '\.ssh\id_', '\.aws\credentials', '.kdbx']
    ProcessName|contains: ['\cmd.exe', '\powershell.exe', '\powershell_ise.exe', '\pwsh.exe', '\wscript.exe', '\cscript.exe', '\mshta.exe',
      '\rundll32.exe', '\regsvr32.exe', '\users\public\', '\perflogs\', '\$recycle.bin\', '\windows\tasks\', '\windows\debug\',
      '\windows\tracing\', '\windows\fonts\', '\windows\help\', '\spool\drivers\color\', '%public%', '\temp\', '\tmp\', '%temp%', '%tmp%',
      '\downloads\', '\desktop\']
  condition: sign
fields: [ObjectName, ProcessName, SubjectUserName]
falsepositives:
  - Backup scripts
---
title: Saved credentials backed up or restored
id: c55287f4-296f-4bfe-a016-1435c7644f88
status: experimental
author: Exhibit
level: medium
tags: [attack.t1555.004]
logsource: {product: windows, service: security}
detection:
  sign:
    EventID: [5376, 5377]
  condition: sign
fields: [SubjectUserName, BackupFileName]
falsepositives:
  - Moving to a new machine
---
title: Saved web password read from the vault
id: 03b0c22a-4874-4158-9243-581bd53b4496
status: experimental
author: Exhibit
level: low
tags: [attack.t1555.004]
logsource: {product: windows, service: security}
detection:
  sign:
    EventID: 5382
    Resource|contains: '://'
  condition: sign
fields: [Resource, Identity, SubjectUserName]
falsepositives:
  - The browser, when it fills in a form
---
title: Key to a user's secrets recovered from a controller
id: 7974ebae-41d3-4bad-866c-bb2d10d0986a
status: experimental
author: Exhibit
level: low
tags: [attack.t1555]
logsource: {product: windows, service: security}
detection:
  sign:
    EventID: 4693
  condition: sign
fields: [SubjectUserName, MasterKeyId, RecoveryServer]
falsepositives:
  - The first logon after a password reset
---
title: Domain's key for recovering secrets called from another host
id: ba5c54b7-1f82-4189-a3ad-547f834f2b1f
status: experimental
author: Exhibit
level: low
tags: [attack.t1555, attack.t1003.004]
logsource: {product: windows, service: security}
detection:
  sign:
    EventID: 5145
    RelativeTargetName: 'protected_storage'
  condition: sign
fields: [SubjectUserName, IpAddress]
falsepositives:
  - Clients that back up their own keys
---
title: Logon screen's helper program replaced
id: f4578383-b063-4339-b156-ecc04f4b0000
status: experimental
author: Exhibit
level: high
tags: [attack.t1546.008]
logsource: {product: windows, service: security}
detection:
  sign:
    EventID: [4656, 4663]
    ObjectName|endswith: ['\System32\sethc.exe', '\System32\utilman.exe', '\System32\osk.exe', '\System32\magnify.exe',
      '\System32\narrator.exe', '\System32\DisplaySwitch.exe', '\System32\AtBroker.exe']
    AccessList|contains: ['%%4417', '%%1537', '%%1539', '%%1540']
    ProcessName|endswith: ['\cmd.exe', '\powershell.exe', '\powershell_ise.exe', '\pwsh.exe', '\wscript.exe', '\cscript.exe', '\mshta.exe',
      '\rundll32.exe', '\regsvr32.exe', '\takeown.exe', '\icacls.exe', '\xcopy.exe', '\robocopy.exe']
  condition: sign
fields: [ObjectName, ProcessName, SubjectUserName]
falsepositives:
  - None known
---
title: Permissions on a system file or key changed by a user
id: ec82b5fc-46a7-4b56-b400-b8c64fd0cf51
status: experimental
author: Exhibit
level: medium
tags: [attack.t1222.001]
logsource: {product: windows, service: security}
detection:
  sign:
    EventID: 4670
    ObjectType: ['File', 'Key']
    ObjectName|contains: [':\Windows\System32\', ':\Windows\NTDS', ':\Windows\SYSVOL', '\REGISTRY\MACHINE\SYSTEM\', '\REGISTRY\MACHINE\SAM',
      '\REGISTRY\MACHINE\SECURITY']
  usual:
    SubjectUserSid: ['S-1-5-18', 'S-1-5-19', 'S-1-5-20']
  condition: sign and not usual
fields: [ObjectName, SubjectUserName, ProcessName, NewSd]
falsepositives:
  - Installers, and repairs by hand
---
title: Hosts file written by a shell or editor
id: a64c9486-0d15-4cdb-904b-ba9a6d6c111c
status: experimental
author: Exhibit
level: medium
tags: [attack.t1565.001]
logsource: {product: windows, service: security}
detection:
  sign:
    EventID: 4663
    ObjectName|endswith: '\drivers\etc\hosts'
    AccessList|contains: ['%%4417', '%%4418']
  usual:
    ProcessName|contains: ':\Program Files'
  condition: sign and not usual
fields: [ObjectName, ProcessName, SubjectUserName]
falsepositives:
  - Developers and administrators
---
title: Audited use of Windows remote management
id: ce77216e-4ca8-44c8-8de1-317ac449662c
status: experimental
author: Exhibit
level: low
tags: [attack.t1021.006]
logsource: {product: windows, service: security}
detection:
  sign_shell:
    EventID: [4656, 4663, 4674]
    ProcessName|endswith: ['\wsmprovhost.exe', '\winrshost.exe']
  sign_listener:
    EventID: 4656
    ObjectServer|startswith: 'WS-Management'
  usual:
    SubjectUserSid: ['S-1-5-18', 'S-1-5-19', 'S-1-5-20']
  condition: 1 of sign* and not usual
fields: [ObjectName, SubjectUserName]
falsepositives:
  - Administration through WinRM
---
title: Method of WMI called from another host
id: a927fa83-aa70-4f7e-943c-dc07f3c200d8
status: experimental
author: Exhibit
level: low
tags: [attack.t1047]
logsource: {product: windows, service: security}
detection:
  sign:
    EventID: 4662
    ObjectServer: 'WMI'
    AdditionalInfo|contains: 'Remote Execute'
  condition: sign
fields: [AdditionalInfo2, ObjectName, SubjectUserName]
falsepositives:
  - Management products
---
title: Event subscription written to WMI
id: f018ed45-c7e0-4698-a327-99a9071c3bab
status: experimental
author: Exhibit
level: medium
tags: [attack.t1546.003]
logsource: {product: windows, service: security}
detection:
  sign:
    EventID: 4662
    ObjectServer: 'WMI'
    ObjectName|contains: 'subscription'
    AdditionalInfo|contains: 'Write'
  usual:
    SubjectUserSid: ['S-1-5-18', 'S-1-5-19', 'S-1-5-20']
  condition: sign and not usual
fields: [AdditionalInfo2, ObjectName, SubjectUserName]
falsepositives:
  - Management products
---
title: Storage device plugged in
id: 7e33016c-4130-43d9-a4c7-824dc789a52d
status: experimental
author: Exhibit
level: low
tags: [attack.t1091, attack.t1052.001, attack.t1200]
logsource: {product: windows, service: security}
detection:
  sign:
    EventID: 6416
    DeviceId|startswith: 'USBSTOR\'
  condition: sign
fields: [DeviceDescription, DeviceId]
falsepositives:
  - Everyday use of USB drives
---
title: LSASS read by Task Manager, or as programs that list processes read it
id: 01d14985-3023-4ca9-8068-7bb2f41f6e25
status: experimental
author: Exhibit
level: medium
tags: [attack.t1003.001]
logsource: {product: windows, service: security}
detection:
  event:
    EventID: [4656, 4663]
    ObjectName|endswith: '\lsass.exe'
    AccessList|contains: '%%4484'
  viewer:
    ProcessName|endswith: '\System32\taskmgr.exe'
  listing:
    AccessMask: '0x1410'
  reading:
    AccessMask: '0x10'
  usual_product:
    ProcessName|contains: [':\Program Files', ':\ProgramData\Microsoft\Windows Defender\', ':\Windows\Sysmon', ':\Windows\CCM\', ':\WindowsAzure\']
  usual_windows:
    ProcessName|endswith: ['\wbem\wmiprvse.exe', '\System32\svchost.exe', '\System32\csrss.exe', '\System32\wininit.exe',
      '\System32\lsass.exe', '\System32\services.exe', '\System32\MRT.exe', '\System32\msiexec.exe', '\SysWOW64\msiexec.exe',
      '\System32\taskhostw.exe', '\System32\perfmon.exe', '\System32\lsm.exe']
  graver_program:
    ProcessName|contains: ['\users\public\', '\perflogs\', '\$recycle.bin\', '\windows\tasks\', '\windows\debug\', '\windows\tracing\',
      '\windows\fonts\', '\windows\help\', '\spool\drivers\color\', '%public%', '\rundll32.exe', '\procdump', '\cscript.exe', '\wscript.exe']
  graver_system:
    SubjectUserSid: 'S-1-5-18'
    ProcessName|contains: ':\Users\'
  condition: event and (viewer and not listing or not viewer and (listing or reading)) and not 1 of usual* and not 1 of graver*
fields: [ProcessName, SubjectUserName, AccessMask]
falsepositives:
  - Process viewers and installers
---
title: Audited write of a program to a Startup folder
id: 23c4f1cb-ea56-463f-bbce-fae6973eb881
status: experimental
author: Exhibit
level: medium
tags: [attack.t1547.001]
logsource: {product: windows, service: security}
detection:
  sign:
    EventID: 4663
    ObjectName|contains: '\Programs\Startup\'
    ObjectName|endswith: ['.exe', '.dll', '.scr', '.bat', '.cmd', '.ps1', '.vbs', '.js', '.hta']
    AccessList|contains: '%%4417'
  condition: sign
fields: [ObjectName, ProcessName, SubjectUserName]
falsepositives:
  - Logon scripts put there by hand
---
title: Audited deletion of an event log's file
id: d74de1f0-2036-44b3-aa5e-19c0ba4084bb
status: experimental
author: Exhibit
level: medium
tags: [attack.t1685.005, attack.t1070.004]
logsource: {product: windows, service: security}
detection:
  sign:
    EventID: 4663
    ObjectName: '*\winevt\Logs\\*.evtx'
    AccessList|contains: '%%1537'
    SubjectUserSid|startswith: 'S-1-5-21-'
  condition: sign
fields: [ProcessName, SubjectUserName]
falsepositives:
  - Freeing space on a disk
---
title: Hard link made between a user's folder and a system file
id: 76421c91-bd93-46cf-8f02-6f0e500a0fd2
status: experimental
description: A service that then writes to the link changes the system file for the user.
author: Exhibit
level: medium
tags: [attack.t1068, attack.t1574]
logsource: {product: windows, service: security}
detection:
  event:
    EventID: 4664
    SubjectUserSid|startswith: 'S-1-5-21-'
  sign:
    FileName|contains: [':\Windows\', ':\Program Files']
    LinkName|contains: [':\Users\', ':\ProgramData\', ':\Windows\Tasks\', ':\Windows\Temp\']
  usual:
    FileName|contains: ['\Windows\Temp\', '\Windows\Fonts\']
  condition: event and sign and not usual
fields: [SubjectUserName]
falsepositives:
  - Package managers that link files to save space
---
title: Shadow copy made with a command-line tool
id: f583a6e7-cd36-4799-bacc-82fd46b3e68b
status: experimental
author: Exhibit
level: medium
tags: [attack.t1003.003, attack.t1006]
logsource: {product: windows, service: security}
detection:
  sign:
    EventID: 8222
    Data|endswith: ['\vssadmin.exe', '\ntdsutil.exe', '\esentutl.exe', '\vshadow.exe', '\diskshadow.exe']
  condition: sign
falsepositives:
  - Backup scripts
