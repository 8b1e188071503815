title: DNS server told to load a plug-in
id: 5d7d3332-aae6-4f8d-b12f-84826ba260c8
status: experimental
author: Exhibit
level: medium
tags: [attack.t1574.001, attack.t1505]
logsource: {product: windows}
detection:
  sign_setting:
    EventID: 541
    Setting: 'ServerLevelPluginDll'
  sign_loaded:
    EventID: [150, 770, 771]
    Channel: 'DNS Server'
  condition: 1 of sign*
fields: [NewValue, param1]
falsepositives:
  - DNS filtering products
---
title: DNS server's block list or logging changed
id: a77e7471-5355-4b9a-8334-dc1401f4dc9f
status: experimental
author: Exhibit
level: medium
tags: [attack.t1557, attack.t1685]
logsource: {product: windows, service: dns-server-audit}
detection:
  sign:
    EventID: 541
    Setting: ['GlobalQueryBlockList', 'EnableGlobalQueryBlockList', 'EventLogLevel', 'LogLevel', 'UseSystemEventLog', 'LogFilePath',
      'OperationsLogLevel*', 'EnableLogging*']
  condition: sign
fields: [Setting, NewValue]
falsepositives:
  - Setting up proxy discovery, and troubleshooting
---
title: DHCP server told to load a library
id: 6b4c6596-681f-4f60-b2a8-d02413851192
status: experimental
author: Exhibit
level: medium
tags: [attack.t1574.001, attack.t1505]
logsource: {product: windows, service: system}
detection:
  sign:
    EventID: [1031, 1032, 1033, 1034]
    Provider_Name: ['Microsoft-Windows-DHCP-Server', 'DhcpServer']
  condition: sign
fields: [Data]
falsepositives:
  - Address management products
---
title: Module added to the web server
id: 03cb3e48-76f4-468c-85bd-1f7b4072178d
status: experimental
author: Exhibit
level: medium
tags: [attack.t1505.004]
logsource: {product: windows, service: iis-configuration}
detection:
  sign:
    EventID: 29
    Configuration|contains: ['/system.webServer/globalModules/add', '/system.webServer/modules/add', '/system.webServer/isapiFilters/']
  usual:
    Security_UserID: 'S-1-5-18'
  condition: sign and not usual
fields: [Configuration, NewValue]
falsepositives:
  - Installing IIS features and applications
---
title: Web server's logging turned off
id: 4f1fa03e-b0fe-4a9d-b423-736395d668ac
status: experimental
author: Exhibit
level: medium
tags: [attack.t1685.001]
logsource: {product: windows, service: iis-configuration}
detection:
  sign:
    EventID: 29
    Configuration|endswith: '/httpLogging/@dontLog'
    NewValue: 'true'
  sign_site:
    EventID: 29
    Configuration|endswith: '/logFile/@enabled'
    NewValue: 'false'
  condition: 1 of sign*
fields: [Configuration]
falsepositives:
  - Sites that log elsewhere
---
title: Exchange made to write a web shell
id: 89147072-87b4-436a-a5a0-ec2a13e5a6bb
status: experimental
author: Exhibit
level: high
tags: [attack.t1505.003, attack.t1190]
logsource: {product: windows, service: msexchange-management}
detection:
  sign_directory:
    Data|contains|all: ['VirtualDirectory', '<script']
  writer:
    Data|contains: ['New-MailboxExportRequest', 'New-ExchangeCertificate']
  page:
    Data|contains: ['-FilePath*.aspx', '-FilePath*.ashx', '-RequestFile*.aspx', '-RequestFile*.ashx']
  condition: sign_directory or writer and page
fields: [Data]
falsepositives:
  - None known
---
title: Transport agent added to Exchange
id: 23e7da4a-6248-4411-b45f-f3960f05cd3b
status: experimental
author: Exhibit
level: medium
tags: [attack.t1505.002]
logsource: {product: windows, service: msexchange-management}
detection:
  sign:
    Data|contains: ['Install-TransportAgent', 'Enable-TransportAgent']
  condition: sign
fields: [Data]
falsepositives:
  - Mail filters and signature products
---
title: Exchange mailbox exported or forwarded
id: 90548fce-4ec8-417b-a6ca-b1de31ac17b5
status: experimental
author: Exhibit
level: medium
tags: [attack.t1114.002, attack.t1114.003]
logsource: {product: windows, service: msexchange-management}
detection:
  sign:
    Data|contains: ['New-MailboxExportRequest', '-ForwardingSmtpAddress', '-BlindCopyTo', '-RedirectMessageTo', '-ForwardTo']
  condition: sign
fields: [Data]
falsepositives:
  - Legal holds, and people who leave
---
title: Rights to mailboxes granted in Exchange
id: 547a3d36-ce1b-4930-8621-b4b1d2c12aea
status: experimental
author: Exhibit
level: medium
tags: [attack.t1098.002]
logsource: {product: windows, service: msexchange-management}
detection:
  sign:
    Data|contains: ['Add-MailboxPermission', 'New-ManagementRoleAssignment', 'Add-RoleGroupMember', 'Add-ADPermission']
  condition: sign
fields: [Data]
falsepositives:
  - Shared mailboxes
---
title: Web application was sent a forged view state
id: 63141aaf-f11f-4a8c-bf4e-03b148956101
status: experimental
author: Exhibit
level: medium
tags: [attack.t1190]
logsource: {product: windows, service: application}
detection:
  sign:
    EventID: 1316
    Provider_Name|startswith: 'ASP.NET'
    Data|contains: '/wEy'
  condition: sign
fields: [Data]
falsepositives:
  - Servers of one farm with different keys
---
title: Exchange's auditing or malware filter turned off
id: d5769572-c4de-42b8-a831-255f4af5aaae
status: experimental
author: Exhibit
level: medium
tags: [attack.t1685]
logsource: {product: windows, service: msexchange-management}
detection:
  sign:
    Data|contains:
      - 'Set-AdminAuditLogConfig'
      - 'Set-MailboxAuditBypassAssociation'
      - '-AuditEnabled "False"'
      - 'Disable-MalwareFilterRule'
      - '-BypassFiltering "True"'
      - 'Disable-TransportAgent'
  condition: sign
fields: [Data]
falsepositives:
  - Troubleshooting and set-up
---
title: Exchange told to search or purge mailboxes, or to forget an export
id: 1347fad7-1af1-40a8-aed6-3859d66c8c69
status: experimental
author: Exhibit
level: medium
tags: [attack.t1114.002, attack.t1070.008]
logsource: {product: windows, service: msexchange-management}
detection:
  sign:
    Data|contains: ['Search-Mailbox', 'New-MailboxSearch', 'New-ComplianceSearchAction', 'Remove-MailboxExportRequest']
  condition: sign
fields: [Data]
falsepositives:
  - Legal requests, and removing a phishing message
---
title: Handler added to the web server
id: 26079429-5950-43f8-b6c0-9718f561af84
status: experimental
author: Exhibit
level: medium
tags: [attack.t1505.004]
logsource: {product: windows, service: iis-configuration}
detection:
  sign:
    EventID: 29
    Configuration|contains: '/system.webServer/handlers/add'
  usual:
    Security_UserID: 'S-1-5-18'
  condition: sign and not usual
fields: [Configuration, NewValue]
falsepositives:
  - Installing a web application
---
title: DNS zone deleted, or the server's forwarders replaced
id: c7ed26e8-8600-4cfe-8904-8ef292608326
status: experimental
author: Exhibit
level: low
tags: [attack.t1565.001, attack.t1557]
logsource: {product: windows, service: dns-server-audit}
detection:
  sign:
    EventID: [513, 537]
  condition: sign
falsepositives:
  - Administration of DNS
---
title: AD FS's database opened by a shell or a stray program
id: ee76af49-cf49-42af-a4a9-a59aa50aec4d
status: experimental
author: Exhibit
level: medium
tags: [attack.t1552.004, attack.t1606.002]
logsource: {product: windows, category: pipe_created}
detection:
  sign:
    PipeName|contains: '##wid\tsql\query'
    Image|contains:
      - '\cmd.exe'
      - '\powershell.exe'
      - '\pwsh.exe'
      - '\wscript.exe'
      - '\cscript.exe'
      - '\mshta.exe'
      - '\rundll32.exe'
      - '\regsvr32.exe'
      - '\users\public\'
      - '\perflogs\'
      - '\windows\tasks\'
      - '\windows\temp\'
      - '\appdata\local\temp\'
      - '\downloads\'
      - '\desktop\'
  condition: sign
falsepositives:
  - Maintenance of the database for AD FS or for updates
---
title: Tool started that takes AD FS's keys or forges its tokens
id: 04ac6f34-2204-4b78-b0a3-27a418aa43ee
status: experimental
author: Exhibit
level: high
tags: [attack.t1606.002, attack.t1552.004]
logsource: {product: windows, category: action}
detection:
  sign:
    Command|re:
      - ' (export-aadintadfs\w+|new-aadintsaml2?token|convertto-aadintbackdoor|install-aadintptaspy) '
      - ' adfs(dump|spoof)(\.py)? '
  condition: sign
falsepositives:
  - A test of security
