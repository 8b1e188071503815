title: Logon with separate network credentials
id: e741a70c-103f-57b1-aff0-1a43494c1001
status: experimental
author: Exhibit
level: medium
tags: [attack.t1550.002, attack.t1134.003]
logsource: {product: windows, service: security}
detection:
  sign_secondary:
    EventID: 4624
    LogonType: 9
    LogonProcessName: 'seclogo'
  sign_token:
    EventID: 4624
    LogonType: 9
    LogonProcessName|startswith: 'Advapi'
    ProcessName|contains: ['\cmd.exe', '\powershell.exe', '\powershell_ise.exe', '\pwsh.exe', '\wscript.exe', '\cscript.exe', '\mshta.exe',
      '\rundll32.exe', '\regsvr32.exe', '\users\', '\temp\']
  condition: 1 of sign*
fields: [TargetUserName, TargetOutboundUserName, TargetOutboundDomainName, ProcessName]
falsepositives:
  - runas /netonly
---
title: Program started under another account
id: d39f73c9-1c7d-4f74-80a7-eb06304468ff
status: experimental
author: Exhibit
level: low
tags: [attack.t1134.002, attack.t1078]
logsource: {product: windows, service: security}
detection:
  sign:
    EventID: 4624
    LogonType: 2
    LogonProcessName: 'seclogo'
  condition: sign
fields: [TargetUserName, SubjectUserName]
falsepositives:
  - Administrators who use runas
---
title: Another account's password used from a shell or remote tool
id: d298b42f-f623-4d61-9040-7f54d3c0c146
status: experimental
author: Exhibit
level: medium
tags: [attack.t1078, attack.t1021]
logsource: {product: windows, service: security}
detection:
  sign:
    EventID: 4648
    ProcessName|contains: ['\cmd.exe', '\powershell.exe', '\powershell_ise.exe', '\pwsh.exe', '\wscript.exe', '\cscript.exe', '\mshta.exe',
      '\rundll32.exe', '\regsvr32.exe', '\wmic.exe', '\net.exe', '\net1.exe', '\sc.exe', '\schtasks.exe', '\reg.exe', '\winrs.exe', '\psexe',
      '\paexec', '\users\public\']
  usual:
    TargetUserName|endswith: '$'
  condition: sign and not usual
fields: [TargetUserName, TargetServerName, SubjectUserName, ProcessName]
falsepositives:
  - Administrators' scripts
---
title: Remote Desktop reached through a local tunnel
id: 2196bd86-fdbf-4121-8b94-7a231fe99587
status: experimental
author: Exhibit
level: medium
tags: [attack.t1021.001, attack.t1572, attack.t1090]
logsource: {product: windows}
detection:
  sign_logon:
    EventID: 4624
    LogonType: 10
    IpAddress: ['127.*', '::1', '::ffff:127.*']
  sign_session:
    EventID: [21, 25]
    Channel|contains: 'LocalSessionManager'
    Address: ['127.*', '::1', '::ffff:127.*', '::%16777216']
  sign_connection:
    EventID: 1149
    Param3: ['127.*', '::1', '::ffff:127.*', '::%16777216']
  sign_transport:
    EventID: 131
    Channel|contains: 'RdpCoreTS'
    ClientIP|startswith: ['127.', '[::1]']
  sign_reconnected:
    EventID: 4778
    ClientAddress: ['127.*', '::1', '::ffff:127.*']
  sign_filter:
    EventID: 5156
    DestPort: 3389
    DestAddress: ['127.*', '::1', '::ffff:127.*']
  condition: 1 of sign*
fields: [TargetUserName, User, Param1, AccountName, Application]
falsepositives:
  - Local gateways, and clouds' management agents
---
title: Remote Desktop logon
id: 8754b0b6-2716-4bee-9aff-df3ff82d66ac
status: experimental
author: Exhibit
level: low
tags: [attack.t1021.001, attack.t1078]
logsource: {product: windows}
detection:
  sign_logon:
    EventID: 4624
    LogonType: 10
  sign_connection:
    EventID: 1149
    Channel|contains: 'RemoteConnectionManager'
  condition: 1 of sign*
fields: [TargetUserName, IpAddress, Param1, Param3]
falsepositives:
  - Remote work and administration
---
title: Remote Desktop session taken up again
id: c6fb11df-7882-43da-9a05-c5375586bfbc
status: experimental
author: Exhibit
level: low
tags: [attack.t1021.001, attack.t1563.002]
logsource: {product: windows, service: security}
detection:
  sign:
    EventID: 4778
    SessionName|startswith: 'RDP'
  condition: sign
fields: [AccountName, ClientName, ClientAddress]
falsepositives:
  - People who reconnect
---
title: Remote Desktop connection made from this host
id: 55c481ec-da0c-426c-bb5b-6d3d9997a0ca
status: experimental
author: Exhibit
level: low
tags: [attack.t1021.001]
logsource: {product: windows}
detection:
  sign:
    EventID: 1024
    Channel|contains: 'RDPClient'
  condition: sign
fields: [Value]
falsepositives:
  - Administration
---
title: Another user's desktop watched or controlled
id: 3be20778-5788-4516-b9a4-31b6ddad9b2c
status: experimental
author: Exhibit
level: medium
tags: [attack.t1563.002, attack.t1021.001]
logsource: {product: windows}
detection:
  sign:
    EventID: [20503, 20506, 20504, 20507, 20508]
    Channel|contains: 'RemoteConnectionManager'
  condition: sign
fields: [Param1, Param2, Param3]
falsepositives:
  - The help desk
---
title: Valid account refused Remote Desktop access
id: 9d652cec-026c-48f8-ad0c-35780b03d360
status: experimental
author: Exhibit
level: medium
tags: [attack.t1021.001, attack.t1078]
logsource: {product: windows, service: security}
detection:
  sign:
    EventID: 4825
  condition: sign
fields: [AccountName, ClientAddress]
falsepositives:
  - People who try the wrong server
---
title: Logon refused by a restriction on the account
id: 09e2326e-ecbc-4997-bd8a-a5b67dda9ee4
status: experimental
author: Exhibit
level: medium
tags: [attack.t1078]
logsource: {product: windows, service: security}
detection:
  sign_hours:
    EventID: 4625
    SubStatus: ['0xc000006f', '0xc0000070']
  sign_policy:
    EventID: [4625, 4776]
    Status: ['0xc000006f', '0xc0000070', '0xc0000413']
  sign_restricted:
    EventID: 4625
    Status: '0xc000006e'
    SubStatus: ['0x0', '0xc000006e']
  sign_silo:
    EventID: [4820, 4821, 4823]
  condition: 1 of sign*
fields: [TargetUserName, IpAddress, WorkstationName]
falsepositives:
  - People who do not know their limits
---
title: Logon tried with a disabled, expired or barred account
id: 6e09f488-8127-4789-a5b8-ea413d1df457
status: experimental
author: Exhibit
level: low
tags: [attack.t1078]
logsource: {product: windows, service: security}
detection:
  event:
    EventID: 4625
  sign_account:
    SubStatus: ['0xc0000072', '0xc0000193']
  sign_type:
    Status: '0xc000015b'
  condition: event and 1 of sign*
fields: [TargetUserName, IpAddress, WorkstationName]
falsepositives:
  - Forgotten services and devices
---
title: Remote logon refused for a wrong name or password
id: fecf18ad-0146-5666-82f2-1bcd2d14951c
status: experimental
author: Exhibit
level: informational
tags: [attack.t1110]
logsource: {product: windows, service: security}
detection:
  sign1:
    EventID: 4625
    LogonType: [3, 8, 10]
    SubStatus: ['0xc000006a', '0xc0000064']
  sign2:
    EventID: 4771
    Status: '0x18'
  sign3:
    EventID: 4768
    Status: '0x6'
  condition: 1 of sign*
fields: [TargetUserName, IpAddress, WorkstationName]
falsepositives:
  - 'Typing mistakes and stale passwords: only many of them mean something'
---
title: Guest account logged on
id: b1850a1e-1cb9-4a39-b7b5-388dc5828df5
status: experimental
author: Exhibit
level: medium
tags: [attack.t1078.001]
logsource: {product: windows, service: security}
detection:
  sign:
    EventID: 4624
    TargetUserSid: 'S-1-5-21-*-501'
  condition: sign
fields: [TargetUserName, LogonType, IpAddress]
falsepositives:
  - Open file sharing at home
---
title: Built-in administrator logged on over the network with NTLM
id: b28a16e5-142f-49a9-b2c5-dcce1915ab47
status: experimental
author: Exhibit
level: low
tags: [attack.t1550.002, attack.t1078]
logsource: {product: windows, service: security}
detection:
  sign:
    EventID: 4624
    LogonType: 3
    AuthenticationPackageName: 'NTLM'
    TargetUserSid: 'S-1-5-21-*-500'
  condition: sign
fields: [TargetUserName, IpAddress, WorkstationName]
falsepositives:
  - Administration by address, or outside a domain
---
title: Logon relayed back to the same host
id: 7cb65296-782d-4eb5-85b9-1e679eb4eeae
status: experimental
description: A privileged account arrives from the loopback address with Kerberos, as it does when a local relay raises its rights.
author: Exhibit
level: medium
tags: [attack.t1557.001, attack.t1068]
logsource: {product: windows, service: security}
detection:
  sign:
    EventID: 4624
    LogonType: 3
    AuthenticationPackageName: 'Kerberos'
    IpAddress: '127.0.0.1'
    TargetUserSid: 'S-1-5-21-*-500'
  usual:
    IpPort: 0
  condition: sign and not usual
fields: [TargetUserName, IpAddress, IpPort]
falsepositives:
  - Services that call themselves by a full name
---
title: Password accepted with NTLM's broken first version
id: 0f23b958-373a-4910-9177-7a9a6505c507
status: experimental
author: Exhibit
level: low
tags: [attack.t1557.001, attack.t1689]
logsource: {product: windows, service: security}
detection:
  sign:
    EventID: 4624
    LmPackageName: ['NTLM V1', 'LM']
    TargetUserSid|startswith: 'S-1-5-21-'
  condition: sign
fields: [TargetUserName, IpAddress, WorkstationName]
falsepositives:
  - Old devices
---
title: Replayed authentication refused
id: 485ed92d-1948-4e9f-9d66-d7fc0b8b29bd
status: experimental
author: Exhibit
level: medium
tags: [attack.t1550.003, attack.t1557]
logsource: {product: windows, service: security}
detection:
  sign:
    EventID: 4649
  condition: sign
fields: [TargetUserName, WorkstationName]
falsepositives:
  - Faults in the network
---
title: SSH logon accepted
id: edad576b-b881-4f89-beb1-4599fb3694d5
status: experimental
author: Exhibit
level: low
tags: [attack.t1021.004, attack.t1133]
logsource: {product: windows, service: openssh}
detection:
  sign:
    payload|startswith: 'Accepted '
  condition: sign
fields: [payload]
falsepositives:
  - Administration
---
title: SSH server began to listen
id: ae36df07-5f21-4250-965e-e8442ea973da
status: experimental
author: Exhibit
level: low
tags: [attack.t1021.004, attack.t1133]
logsource: {product: windows, service: openssh}
detection:
  sign:
    payload|startswith: 'Server listening on'
  condition: sign
fields: [payload]
falsepositives:
  - Hosts that are managed over SSH
---
title: Remote shell opened through WinRM
id: 15b6ee78-3b8c-4523-8633-726ff8e4bddd
status: experimental
author: Exhibit
level: low
tags: [attack.t1021.006]
logsource: {product: windows}
detection:
  sign_server:
    EventID: 91
    Channel|contains: 'WinRM'
    resourceUri|contains: ['/shell/cmd', '/Microsoft.PowerShell']
  sign_client:
    EventID: 6
    Channel|contains: 'WinRM'
    connection|contains: '/wsman'
  usual:
    connection|startswith: 'localhost'
  condition: 1 of sign* and not usual
fields: [resourceUri, connection]
falsepositives:
  - Server Manager and other administration
---
title: Credentials sent to a share on the Internet
id: 613214ce-8cdd-49d0-a0f1-ea50794ba97a
status: experimental
author: Exhibit
level: medium
tags: [attack.t1187]
logsource: {product: windows}
detection:
  sign:
    EventID: 8001
    Channel|contains: 'NTLM'
    TargetName|re: '^cifs/\d+\.\d+\.\d+\.\d+$'
  usual:
    TargetName|re: '/(10|127|192\.168|169\.254|172\.(1[6-9]|2\d|3[01]))\.'
  condition: sign and not usual
fields: [TargetName, UserName, ProcessName]
falsepositives:
  - Cloud file shares reached by address
---
title: File server offered an insecure guest logon
id: e63488f6-a076-4595-b84d-210a14267ad7
status: experimental
author: Exhibit
level: low
tags: [attack.t1021.002, attack.t1187]
logsource: {product: windows, service: smbclient-security}
detection:
  sign:
    EventID: 31017
  condition: sign
fields: [ServerName, UserName]
falsepositives:
  - Home storage devices
---
title: Anonymous NTLM logon from the host itself
id: 3c92874b-4b30-4f24-ba06-62065bec8af7
status: experimental
description: Tools that raise a service's rights to SYSTEM reflect an authentication through the loopback address.
author: Exhibit
level: medium
tags: [attack.t1134.001, attack.t1557.001]
logsource: {product: windows, service: security}
detection:
  sign:
    EventID: 4624
    LogonType: 3
    AuthenticationPackageName: 'NTLM'
    IpAddress: ['127.*', '::1', '::ffff:127.*']
    TargetUserSid: ['S-1-5-7', 'S-1-5-18']
  condition: sign
fields: [IpAddress, IpPort]
falsepositives:
  - Local services that connect without credentials
---
title: Share opened with another account's password
id: 17e7a02f-0aa2-4a7d-9b91-d772e390d470
status: experimental
author: Exhibit
level: low
tags: [attack.t1021.002, attack.t1078]
logsource: {product: windows, service: security}
detection:
  sign:
    EventID: 4648
    TargetInfo|startswith: 'cifs/'
  usual_same:
    TargetUserName|fieldref: SubjectUserName
  usual_machine:
    TargetUserName|endswith: '$'
  condition: sign and not 1 of usual*
fields: [TargetUserName, TargetServerName, SubjectUserName]
falsepositives:
  - Mapping a drive
---
title: User gave a password to a Windows service on the Internet
id: 3643ce02-a017-4169-945a-69b3c346576c
status: experimental
author: Exhibit
level: medium
tags: [attack.t1187, attack.t1021.002]
logsource: {product: windows, service: security}
detection:
  sign:
    EventID: 4648
    IpPort: [135, 139, 445]
    IpAddress|cidr: '0.0.0.0/0'
  usual:
    IpAddress|cidr: ['10.0.0.0/8', '172.16.0.0/12', '192.168.0.0/16', '127.0.0.0/8', '169.254.0.0/16', '100.64.0.0/10', '::1/128',
      'fe80::/10', 'fc00::/7']
  condition: sign and not usual
fields: [TargetUserName, TargetServerName, IpAddress, SubjectUserName]
falsepositives:
  - File shares in a cloud, and networks that use public addresses
---
title: Member of a specially watched group logged on
id: 32c19d2e-25c0-42ff-8e21-5017d593551e
status: experimental
author: Exhibit
level: low
tags: [attack.t1078]
logsource: {product: windows, service: security}
detection:
  sign:
    EventID: 4964
  condition: sign
fields: [TargetUserName, SidList]
falsepositives:
  - Administrators at work
---
title: Remote Desktop client opened the server's internal channel
id: be3e5fd1-5221-4853-b2da-65c516b4a01f
status: experimental
description: No client has a reason to ask for MS_T120, through which CVE-2019-0708 is reached.
author: Exhibit
level: medium
tags: [attack.t1210]
logsource: {product: windows}
detection:
  sign:
    EventID: 148
    Channel|contains: 'RdpCoreTS'
    ChannelName: 'MS_T120'
  condition: sign
fields: [ChannelName]
falsepositives:
  - Scanners that test for the flaw
