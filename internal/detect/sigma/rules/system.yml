title: LSASS crashed
id: 0ce3bc2f-3739-45f2-9d28-f5d5bdb4b030
status: experimental
description: Code that is put into LSASS to read it, or an exploit against it, often brings it down.
author: Exhibit
level: medium
tags: [attack.t1003.001, attack.t1212]
logsource: {product: windows, service: application}
detection:
  sign_classic:
    EventID: 1000
    Provider_Name: 'Application Error'
    Data: 'lsass.exe'
  sign_named:
    EventID: 1000
    AppName: 'lsass.exe'
  sign_restart:
    EventID: 1015
    Data|endswith: '\lsass.exe'
  condition: 1 of sign*
fields: [Data, AppName]
falsepositives:
  - Faulty sign-in products and updates
---
title: Antivirus, Sysmon or the event log crashed
id: 5bc028bb-e374-4f2f-bb29-f372918410b1
status: experimental
author: Exhibit
level: medium
tags: [attack.t1685, attack.t1211]
logsource: {product: windows, service: application}
detection:
  event:
    EventID: 1000
    Provider_Name: 'Application Error'
  sign_classic:
    Data: &programs ['MsMpEng.exe', 'MsSense.exe', 'Sysmon.exe', 'Sysmon64.exe', 'svchost.exe_EventLog', 'wevtsvc.dll']
  sign_named:
    AppName: *programs
  condition: event and 1 of sign*
fields: [Data, AppName]
falsepositives:
  - Faults
---
title: Windows reported an attempt on a known flaw
id: 2d935530-ee37-4551-b5bb-210d6d5e3b22
status: experimental
author: Exhibit
level: medium
tags: [attack.t1203, attack.t1068]
logsource: {product: windows}
detection:
  sign:
    EventID: 1
    Provider_Name: ['Microsoft-Windows-Audit-CVE', 'Audit-CVE']
  condition: sign
fields: [CVEID, AdditionalDetails]
falsepositives:
  - Scanners that test for the flaw
---
title: Package installed from the web or a shared folder
id: f9fd9df1-0275-4ff9-9c09-21e966f0ee4b
status: experimental
author: Exhibit
level: medium
tags: [attack.t1218.007]
logsource: {product: windows, service: application}
detection:
  sign:
    EventID: 1040
    Provider_Name: 'MsiInstaller'
    Data|contains: ['://', '\users\public\', '\perflogs\', '\$recycle.bin\', '\windows\tasks\', '\windows\debug\', '\windows\tracing\',
      '\windows\fonts\', '\windows\help\', '\spool\drivers\color\', '%public%']
  condition: sign
fields: [Data]
falsepositives:
  - Deployment from a web server
---
title: Security product uninstalled
id: f0e1fdaf-5cb1-416b-90a9-10cb2ce9d9d5
status: experimental
author: Exhibit
level: medium
tags: [attack.t1685]
logsource: {product: windows, service: application}
detection:
  sign:
    EventID: 1034
    Provider_Name: 'MsiInstaller'
    Data|contains: ['antivirus', 'anti-virus', 'endpoint protection', 'endpoint security', 'crowdstrike', 'sentinel agent', 'carbon black',
      'cortex xdr', 'wazuh agent', 'universalforwarder']
  condition: sign
fields: [Data]
falsepositives:
  - Upgrades, and a change of product
---
title: Catalogue of backups deleted
id: 0b16f40f-74f6-4654-8c18-ccbb8272e88f
status: experimental
author: Exhibit
level: medium
tags: [attack.t1490]
logsource: {product: windows, service: application}
detection:
  sign:
    EventID: 524
    Provider_Name: 'Microsoft-Windows-Backup'
  condition: sign
fields: [Security_UserID]
falsepositives:
  - Repairing Windows Backup
---
title: Hive of password hashes opened from a temporary folder
id: 6be47ee5-3707-42ec-b7a8-e9915269c493
status: experimental
author: Exhibit
level: medium
tags: [attack.t1003.002]
logsource: {product: windows, service: system}
detection:
  sign:
    EventID: 16
    Provider_Name: 'Microsoft-Windows-Kernel-General'
    HiveName|contains: ['\Temp\SAM', '\Temp\SECURITY']
  condition: sign
fields: [HiveName]
falsepositives:
  - Offline servicing
---
title: Sysmon's driver unloaded
id: b8f75ccc-2b7e-416d-9ae5-e83e89113690
status: experimental
author: Exhibit
level: medium
tags: [attack.t1685]
logsource: {product: windows, service: system}
detection:
  sign:
    EventID: 1
    Provider_Name: 'Microsoft-Windows-FilterManager'
    DeviceName: 'SysmonDrv'
  condition: sign
fields: [DeviceName]
falsepositives:
  - Upgrading or removing Sysmon
---
title: Machine shut down from a shell or another host
id: 2eb5eb97-d8b0-4af6-81ed-36724cb6be08
status: experimental
author: Exhibit
level: low
tags: [attack.t1529]
logsource: {product: windows, service: system}
detection:
  sign:
    EventID: 1074
    param1|contains: ['\shutdown.exe', '\wmiprvse.exe', '\wininit.exe']
  condition: sign
fields: [param1, param5, param7]
falsepositives:
  - Administration
---
title: Remote Desktop dropped a malformed connection
id: cfddb890-138b-4cfd-9cc8-b1a9dcad566d
status: experimental
author: Exhibit
level: low
tags: [attack.t1210]
logsource: {product: windows, service: system}
detection:
  sign:
    EventID: [50, 56]
    Provider_Name: 'TermDD'
  condition: sign
fields: [Data]
falsepositives:
  - Scanners and broken networks
---
title: Program refused permission to start a component used for remote execution
id: ad075f73-9017-46b0-9b81-1b31d39739ca
status: experimental
description: The classes are MMC20.Application, ShellWindows and ShellBrowserWindow.
author: Exhibit
level: medium
tags: [attack.t1021.003]
logsource: {product: windows, service: system}
detection:
  sign:
    EventID: 10016
    param4|contains: ['49B2791A-B1AE-4C90-9B8E-E860BA07F889', '9BA05972-F6A8-11CF-A442-00A0C90A8F39', 'C08AFD90-F2A1-11D1-8455-00A0C91F3880']
  condition: sign
fields: [param4, param7, param9]
falsepositives:
  - Misconfigured management tools
---
title: WMI set to run a command or script on an event
id: 155d7ed1-baa1-4b5e-ad32-76b223878a2d
status: experimental
author: Exhibit
level: medium
tags: [attack.t1546.003]
logsource: {product: windows, service: wmi}
detection:
  sign:
    EventID: 5861
    CONSUMER|startswith: ['CommandLineEventConsumer', 'ActiveScriptEventConsumer']
  usual:
    PossibleCause|contains|all: ['KernCap.vbs', 'C:\\\\tools\\\\kernrate']
  condition: sign and not usual
fields: [CONSUMER, ESS, PossibleCause]
falsepositives:
  - Management products
---
title: WMI loaded a provider from a writable folder
id: 2f90c59d-fa84-4f82-ac06-7399f19de308
status: experimental
author: Exhibit
level: medium
tags: [attack.t1047, attack.t1546.003]
logsource: {product: windows, service: wmi}
detection:
  sign:
    EventID: 5857
    ProviderPath|contains: ['\users\public\', '\perflogs\', '\$recycle.bin\', '\windows\tasks\', '\windows\debug\', '\windows\tracing\',
      '\windows\fonts\', '\windows\help\', '\spool\drivers\color\', '%public%', '\temp\', '\tmp\', '%temp%', '%tmp%', '\downloads\',
      '\desktop\', '\appdata\']
  condition: sign
fields: [ProviderName, ProviderPath]
falsepositives:
  - Hardware utilities
---
title: Background transfer made from a shell
id: c2782e9f-8f74-4362-b1b6-945657266575
status: experimental
author: Exhibit
level: medium
tags: [attack.t1197, attack.t1105]
logsource: {product: windows, service: bits-client}
detection:
  sign:
    EventID: 3
    processPath|endswith: ['\bitsadmin.exe', '\cmd.exe', '\powershell.exe', '\powershell_ise.exe', '\pwsh.exe', '\wscript.exe',
      '\cscript.exe', '\mshta.exe', '\rundll32.exe', '\regsvr32.exe']
  condition: sign
fields: [jobTitle, jobOwner, processPath]
falsepositives:
  - Administrators' download scripts
---
title: Background transfer of a script, or with a bare address or a sharing site
id: c1319059-af97-4372-80d8-e2188dffc2dc
status: experimental
author: Exhibit
level: medium
tags: [attack.t1197, attack.t1105]
logsource: {product: windows, service: bits-client}
detection:
  sign_address:
    EventID: [59, 60, 61]
    url|re: '^https?://\d+\.\d+\.\d+\.\d+[:/]'
  sign_site:
    EventID: [59, 60, 61]
    url|contains:
      - 'githubusercontent.com'
      - 'pastebin.com'
      - 'transfer.sh'
      - 'cdn.discordapp.com'
      - 'dropboxusercontent.com'
      - '.ngrok'
      - 'trycloudflare.com'
  sign_script:
    EventID: [59, 60, 61]
    url|endswith: ['.ps1', '.bat', '.vbs', '.hta', '.sct', '.scr']
  sign_folder:
    EventID: 16403
    LocalName|contains: ['\users\public\', '\perflogs\', '\$recycle.bin\', '\windows\tasks\', '\windows\debug\', '\windows\tracing\',
      '\windows\fonts\', '\windows\help\', '\spool\drivers\color\', '%public%']
  usual:
    url|contains: ['/filestreamingservice/', '/SMS_DP_', '/SMS_MP', '/CCM_', ':8530/', ':8531/']
  condition: 1 of sign* and not usual
fields: [url, name, RemoteName, LocalName, jobTitle]
falsepositives:
  - Update servers that are reached by address
---
title: Background transfer under a tool's default name
id: aac72f8d-ef66-401f-92ad-c4444074d12e
status: experimental
author: Exhibit
level: medium
tags: [attack.t1197, attack.t1105]
logsource: {product: windows, service: bits-client}
detection:
  sign:
    EventID: 59
    name: 'BITS Transfer'
  condition: sign
fields: [name, url]
falsepositives:
  - Administrators' download scripts
---
title: Print spooler given a library that is no printer driver
id: 5a9ceb7a-798f-43e5-8e8a-e7f8a2c01383
status: experimental
description: Attacks on the spooler (CVE-2021-34527) have it load their library, and borrow a system file to stand for the driver.
author: Exhibit
level: medium
tags: [attack.t1068, attack.t1547.012, attack.t1574.001]
logsource: {product: windows}
detection:
  sign_plugin:
    EventID: 808
    Channel|contains: 'PrintService'
    ErrorCode: ['0x45a', '0x7e', '0xc1']
  sign_driver:
    EventID: 316
    Channel|contains: 'PrintService'
    Param4|contains: ['kernelbase.dll', 'kernel32.dll', 'ntdll.dll', 'winhttp.dll']
  usual:
    PluginDllName|endswith: '\PrintConfig.dll'
  sign_queue:
    EventID: 354
    Channel|contains: 'PrintService'
    Param2: '\\\\?*.dll'
  condition: 1 of sign* and not usual
fields: [PluginDllName, Context, Param1, Param4]
falsepositives:
  - Broken printer drivers
---
title: Printer driver added
id: 92d8b79a-ba17-42cb-be4d-5498a2d3ff33
status: experimental
author: Exhibit
level: low
tags: [attack.t1547.012]
logsource: {product: windows, service: printservice-operational}
detection:
  sign:
    EventID: 316
  condition: sign
fields: [Param1, Param4]
falsepositives:
  - Installing a printer
---
title: Unsigned library refused by the spooler or LSASS
id: 6433efaf-d6e2-4a4e-acda-8759642ca510
status: experimental
author: Exhibit
level: medium
tags: [attack.t1547.012, attack.t1547.005]
logsource: {product: windows}
detection:
  sign_spooler:
    EventID: [11, 12]
    Channel|contains: 'Security-Mitigations'
    ProcessPath|endswith: '\spoolsv.exe'
  sign_lsass:
    EventID: [3033, 3063]
    ProcessNameBuffer|endswith: '\lsass.exe'
  usual:
    FileNameBuffer|contains: '\Program Files'
  condition: 1 of sign* and not usual
fields: [ImageName, FileNameBuffer]
falsepositives:
  - Old printer drivers and sign-in products
---
title: Unsigned, revoked or banned driver met
id: 1cf82490-83e1-4ce0-a9a5-5aeee61efe65
status: experimental
author: Exhibit
level: medium
tags: [attack.t1553.006, attack.t1068]
logsource: {product: windows, service: codeintegrity-operational}
detection:
  sign_check:
    EventID: [3001, 3004, 3021, 3023]
    FileNameBuffer|endswith: '.sys'
  sign_policy:
    EventID: 3077
    FileName|endswith: '.sys'
  condition: 1 of sign*
fields: [FileNameBuffer, FileName]
falsepositives:
  - Old hardware's drivers
---
title: Program or script stopped by application control
id: a73b6f5b-1587-41ed-805f-3aa2872ebe3c
status: experimental
author: Exhibit
level: medium
tags: [attack.t1204.002]
logsource: {product: windows}
detection:
  sign_applocker:
    EventID: [8004, 8007]
    Channel|contains: 'AppLocker'
  sign_restriction:
    EventID: [865, 866, 867, 868, 882]
    Provider_Name: 'Microsoft-Windows-SoftwareRestrictionPolicies'
  usual:
    FilePath|contains: '__PSScriptPolicyTest'
  condition: 1 of sign* and not usual
fields: [FilePath, TargetUser, Data]
falsepositives:
  - Software that is not yet approved
---
title: BitLocker given a password as its key
id: 39edf7f3-f83b-4b86-a653-744f3ab0cc10
status: experimental
description: Managed machines use the TPM and a recovery key. Extortion uses a password that only the intruder knows.
author: Exhibit
level: medium
tags: [attack.t1486]
logsource: {product: windows, service: bitlocker}
detection:
  sign:
    EventID: 775
    ProtectorType: ['0x8', '8']
  condition: sign
fields: [VolumeMountPoint, Security_UserID]
falsepositives:
  - Encrypting a removable drive
---
title: BitLocker encryption started, or a key removed
id: d1aad61c-b38e-4ab8-80f8-77f6a0ce644c
status: experimental
author: Exhibit
level: low
tags: [attack.t1486]
logsource: {product: windows, service: bitlocker}
detection:
  sign:
    EventID: [768, 776]
  condition: sign
fields: [VolumeMountPoint, Security_UserID]
falsepositives:
  - Setting up a machine
---
title: Disk image from a download or a mail mounted
id: 2453f0d9-cddc-4346-b7b3-f5d223909969
status: experimental
author: Exhibit
level: medium
tags: [attack.t1553.005, attack.t1204.002]
logsource: {product: windows, service: vhdmp}
detection:
  event:
    EventID: [1, 12]
  sign_name:
    VhdFileName: &images ['*\Downloads\\*.iso', '*\Downloads\\*.img', '*\Temp\\*.iso', '*\Temp\\*.img', '*\Content.Outlook\\*']
  sign_file:
    VhdFile: *images
  condition: event and 1 of sign*
fields: [VhdFileName, VhdFile]
falsepositives:
  - Installing software from an image
---
title: Autostart entry ran a script or a program from a shared folder
id: 1be6dcfc-21c3-4ee4-a732-6be6164d03bc
status: experimental
author: Exhibit
level: medium
tags: [attack.t1547.001]
logsource: {product: windows, service: shell-core}
detection:
  sign:
    EventID: 9707
    Command|contains: [' -enc ', ' -encodedcommand ', ' -e jab', ' -e sqb', ' -e aqb', 'frombase64string', 'downloadstring', 'downloadfile',
      'iex(', 'iex (', 'invoke-expression', 'scrobj.dll', 'javascript:', 'vbscript:', 'mshta http', 'mshta.exe http', '-urlcache',
      'comsvcs*minidump', '\users\public\', '\perflogs\', '\$recycle.bin\', '\windows\tasks\', '\windows\debug\', '\windows\tracing\',
      '\windows\fonts\', '\windows\help\', '\spool\drivers\color\', '%public%', 'mshta', 'wscript', 'powershell']
  condition: sign
fields: [Command]
falsepositives:
  - Logon scripts
---
title: Compatibility fix from a custom database applied
id: 3217b16f-4544-43b2-a795-1c22c859e5f3
status: experimental
author: Exhibit
level: low
tags: [attack.t1546.011]
logsource: {product: windows, service: application-experience}
detection:
  sign:
    EventID: [500, 505]
    FixName: ['InjectDll', 'RedirectEXE']
  condition: sign
fields: [ExePath, FixName]
falsepositives:
  - Old business programs
---
title: Protective feature of Windows removed
id: e3c2118c-e6fe-459b-b1fa-39a31557be85
status: experimental
author: Exhibit
level: medium
tags: [attack.t1685]
logsource: {product: windows}
detection:
  sign:
    EventID: 8
    Provider_Name: 'Microsoft-Windows-Servicing'
    UpdateName|startswith: ['Windows-Defender', 'IsolatedUserMode', 'BitLocker']
  usual:
    UpdateName|contains: ['Definitions', 'ApplicationGuard']
  condition: sign and not usual
fields: [UpdateName, Client]
falsepositives:
  - Servers that get another antivirus
---
title: Old or remote-access feature of Windows turned on
id: 5d712aec-52cb-4ee6-b729-6134f8ffe217
status: experimental
author: Exhibit
level: low
tags: [attack.t1689, attack.t1021]
logsource: {product: windows}
detection:
  sign:
    EventID: 7
    Provider_Name: 'Microsoft-Windows-Servicing'
    UpdateName|startswith: ['SMB1Protocol', 'MicrosoftWindowsPowerShellV2', 'Telnet', 'TFTP', 'OpenSSH']
  condition: sign
fields: [UpdateName, Client]
falsepositives:
  - Old programs and devices
---
title: Web proxy set for a user
id: 14c94119-b2cd-4db5-9e51-b917fa97d519
status: experimental
author: Exhibit
level: low
tags: [attack.t1090, attack.t1557]
logsource: {product: windows}
detection:
  event:
    EventID: 5600
    Channel|contains: 'WinINet'
  sign_proxy:
    pwszProxy: '?*'
  sign_script:
    pwszAutoConfigUrl: '?*'
  graver:
    pwszAutoConfigUrl|re|i: '^(file:|https?://\d+\.\d+\.\d+\.\d+[:/])'
  condition: event and 1 of sign* and not graver
fields: [pwszProxy, pwszAutoConfigUrl, Security_UserID]
falsepositives:
  - Company proxies and VPN clients
