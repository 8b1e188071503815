title: Service ticket issued with RC4
id: eee9a708-4336-57f2-9236-ea0734f9de43
status: experimental
author: Exhibit
level: medium
tags: [attack.t1558.003]
logsource: {product: windows, service: security}
detection:
  sign:
    EventID: 4769
    TicketEncryptionType: ['0x17', '0x18', '0x1', '0x3']
    Status: '0x0'
  usual:
    ServiceName: ['*$', 'krbtgt*']
  condition: sign and not usual
fields: [ServiceName, TargetUserName, IpAddress]
falsepositives:
  - Services that support nothing newer
---
title: Ticket issued without pre-authentication
id: 26357b78-84b5-5081-923a-2ccf704421a1
status: experimental
author: Exhibit
level: medium
tags: [attack.t1558.004]
logsource: {product: windows, service: security}
detection:
  sign:
    EventID: 4768
    PreAuthType: 0
    Status: '0x0'
  condition: sign
fields: [TargetUserName, IpAddress]
falsepositives:
  - Accounts set up so on purpose
---
title: Logon ticket obtained with an RC4 key
id: 788ca8e0-e6ac-49f8-be44-2527b9991984
status: experimental
description: An account's RC4 key is its NTLM hash, so this is how a stolen hash becomes a ticket.
author: Exhibit
level: medium
tags: [attack.t1550.002, attack.t1558]
logsource: {product: windows, service: security}
detection:
  event:
    EventID: 4768
    Status: '0x0'
    PreAuthType: 2
  sign_ticket:
    TicketEncryptionType: '0x17'
  sign_proof:
    PreAuthEncryptionType: '0x17'
  usual:
    TargetUserName|endswith: '$'
  condition: event and 1 of sign* and not usual
fields: [TargetUserName, IpAddress]
falsepositives:
  - Clients older than Windows Vista
---
title: Kerberos ticket requested with options that Windows does not use
id: 531e6149-15ef-4e07-86df-bf60374a4bc4
status: experimental
author: Exhibit
level: medium
tags: [attack.t1558, attack.t1550.003]
logsource: {product: windows, service: security}
detection:
  sign_logon:
    EventID: 4768
    TicketOptions: ['0x50800000', '0x40800010']
    Status: '0x0'
  sign_service:
    EventID: 4769
    TicketOptions: ['0x40810010', '0x40800010', '0x40800018']
    Status: '0x0'
  usual:
    ServiceName: 'krbtgt'
    EventID: 4769
  condition: 1 of sign* and not usual
fields: [TargetUserName, ServiceName, IpAddress]
falsepositives:
  - Java and Unix clients
---
title: Ticket presented whose realm is in lower case
id: 566f2d3a-8df6-4d07-a127-2a3b65ec1a07
status: experimental
description: A controller writes the realm of its own tickets in capitals. A forged ticket has it as its maker typed it.
author: Exhibit
level: medium
tags: [attack.t1558.001, attack.t1550.003]
logsource: {product: windows, service: security}
detection:
  sign:
    EventID: 4769
    TargetDomainName|re: '^[a-z0-9.-]*[a-z][a-z0-9.-]*$'
  condition: sign
fields: [TargetUserName, ServiceName, IpAddress]
falsepositives:
  - Realms that were set up in lower case
---
title: Kerberos ticket failed its integrity check
id: ff546e3c-d80f-427a-92a8-025e03fcf808
status: experimental
author: Exhibit
level: medium
tags: [attack.t1558.001, attack.t1550.003]
logsource: {product: windows, service: security}
detection:
  sign:
    EventID: [4769, 4770]
    Status: ['0x1f', '0x29']
  condition: sign
fields: [TargetUserName, ServiceName, IpAddress]
falsepositives:
  - Tickets from before a reset of krbtgt
---
title: Ticket obtained on behalf of another user
id: 185c877e-d091-44e4-9ea7-b106fe6b3e31
status: experimental
author: Exhibit
level: low
tags: [attack.t1550.003, attack.t1558]
logsource: {product: windows, service: security}
detection:
  sign:
    EventID: 4769
    TransmittedServices|contains: '@'
  condition: sign
fields: [TargetUserName, ServiceName, TransmittedServices, IpAddress]
falsepositives:
  - Services that use constrained delegation
---
title: Built-in administrator logged on with a certificate
id: 3e5199ac-81dc-4a51-8d7e-bd3dddc84922
status: experimental
author: Exhibit
level: medium
tags: [attack.t1649, attack.t1550.003]
logsource: {product: windows, service: security}
detection:
  sign:
    EventID: 4768
    PreAuthType: [15, 16]
    TargetSid|endswith: '-500'
  condition: sign
fields: [TargetUserName, IpAddress, CertIssuerName, CertThumbprint]
falsepositives:
  - Smart cards for that account
---
title: Kerberos found a ticket or certificate that does not fit its account
id: e798c84f-1b5e-4e85-aeb3-d5b618ed0023
status: experimental
author: Exhibit
level: medium
tags: [attack.t1558, attack.t1649]
logsource: {product: windows, service: system}
detection:
  sign:
    EventID: [38, 39, 40, 41]
    Provider_Name: ['Microsoft-Windows-Kerberos-Key-Distribution-Center', 'KDC']
  condition: sign
fields: [AccountName]
falsepositives:
  - Controllers at different patch levels, and old certificates
---
title: Insecure Netlogon channel attempted
id: f658cc97-fa13-430f-88d1-58e827c320f5
status: experimental
description: The attack on CVE-2020-1472 needs such a channel.
author: Exhibit
level: medium
tags: [attack.t1210, attack.t1068]
logsource: {product: windows, service: system}
detection:
  sign:
    EventID: [5827, 5828, 5829]
    Provider_Name: 'NETLOGON'
  condition: sign
fields: [Data]
falsepositives:
  - Old devices that lack secure RPC
---
title: Computer failed to prove itself to Netlogon
id: 63e14ff9-57c1-498e-9682-04557cac4559
status: experimental
author: Exhibit
level: low
tags: [attack.t1210]
logsource: {product: windows, service: system}
detection:
  sign:
    EventID: [5805, 5723]
    Provider_Name: 'NETLOGON'
  condition: sign
fields: [Data]
falsepositives:
  - Machines restored from an old image
