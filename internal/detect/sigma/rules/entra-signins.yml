title: Entra sign-in by a tool for attack or reconnaissance
id: 32ad62ab-0fd6-4296-a112-98105c1a9411
status: experimental
author: Exhibit
level: medium
tags: [attack.t1078.004, attack.t1087.004]
logsource: {product: azure, service: signinlogs}
detection:
  sign:
    userAgent|contains: [azurehound, roadtools, roadrecon, roadtx, AADInternals, TeamFiltration, o365spray, MSOLSpray, GraphRunner, fasthttp]
  condition: sign
falsepositives:
  - An agreed security test
---
title: A person's Entra password accepted from a script
id: f27dfa33-6335-456d-9f6a-fae0558aea44
status: experimental
author: Exhibit
level: medium
tags: [attack.t1078.004]
logsource: {product: azure, service: signinlogs}
detection:
  sign:
    ResultType: [0, 50074, 50076, 50079, 50140, 50158]
    User|contains: '@'
    userAgent|contains: [python-requests, python-httpx, aiohttp, 'axios/', node-fetch, Go-http-client, 'curl/', 'WindowsPowerShell/', ' PowerShell/']
  condition: sign
fields: [appDisplayName, appId]
falsepositives:
  - An administrator's own script
---
title: Entra sign-in with a code typed on another device
id: f6c4d05d-e7e8-48d6-873c-39bfa017f1bb
status: experimental
author: Exhibit
level: medium
tags: [attack.t1528, attack.t1566.002]
logsource: {product: azure, service: signinlogs}
detection:
  sign:
    ResultType: 0
  flow:
    authenticationProtocol: deviceCode
  flow_unified:
    RequestType: 'Cmsi:Cmsi'
  condition: sign and 1 of flow*
fields: [appDisplayName, appId]
falsepositives:
  - Command-line tools and meeting-room devices
---
title: Entra sign-in by a protocol that has no second factor
id: 5dc5e6cb-51ef-41dc-bffd-f862832a029c
status: experimental
author: Exhibit
level: medium
tags: [attack.t1078.004]
logsource: {product: azure, service: signinlogs}
detection:
  act:
    ResultType: 0
  sign:
    ClientApp: [IMAP4, POP3, IMAP, POP, 'Other clients', 'Exchange Web Services', 'MAPI Over HTTP']
  sign_agent:
    userAgent: [BAV2ROPC, CBAinPROD, CBAinTAR]
  sign_flow:
    authenticationProtocol: ropc
  condition: 1 of sign* and act
falsepositives:
  - Scanners and old mail clients
---
title: Entra let in a sign-in that it rated as risky
id: 135b0a42-dab2-4f3a-8624-513e6f4a0749
status: experimental
author: Exhibit
level: medium
tags: [attack.t1078.004]
logsource: {product: azure, service: signinlogs}
detection:
  sign:
    ResultType: 0
    riskLevelDuringSignIn: [high, medium]
  condition: sign
fields: [riskEventTypes_v2, location.countryOrRegion]
falsepositives:
  - Travel, or a new VPN
---
title: Entra sign-in stopped at its second factor or by policy
id: ebe4a7db-ac2b-4d88-8343-756a73f61e55
status: experimental
author: Exhibit
level: low
tags: [attack.t1078.004]
logsource: {product: azure, service: signinlogs}
detection:
  sign:
    ResultType: [500121, 53003, 530032]
  condition: sign
fields: [ResultDescription]
falsepositives:
  - A missed prompt, or a private device
---
title: Directory synchronisation account used for something else
id: 2859e005-ccf8-49a0-8f9c-2a4c6bd21601
status: experimental
author: Exhibit
level: high
tags: [attack.t1078.004, attack.t1556.007]
logsource: {product: azure, service: signinlogs}
detection:
  sign:
    User|startswith: Sync_
    ResultType: 0
    appId:
      ['1950a258-227b-4e31-a9cf-717495945fc2', '04b07795-8ddb-461a-bbee-02f9e1bf7b46', c44b4083-3bb0-49c1-b47d-974e53cbdf3c,
       '14d82eec-204b-4c2f-b7e8-296a70dab67e']
  condition: sign
falsepositives:
  - Hardly any
---
title: Entra detected a stolen token or a known attacker
id: f9c00051-afae-424c-97e5-2e20e443c58c
status: experimental
author: Exhibit
level: high
tags: [attack.t1078.004, attack.t1550.004]
logsource: {product: azure, service: riskdetection}
detection:
  sign:
    riskEventType: [attackerinTheMiddle, attemptedPrtAccess, tokenIssuerAnomaly, nationStateIP, adminConfirmedUserCompromised]
  condition: sign
fields: [riskLevel]
falsepositives:
  - Microsoft's detection can be wrong
---
title: Entra detected a risk to an account
id: e4ba2353-e7b9-444c-adb4-80d6a3cc0af7
status: experimental
author: Exhibit
level: medium
tags: [attack.t1078.004]
logsource: {product: azure, service: riskdetection}
detection:
  sign:
    riskLevel: [high, medium]
  usual:
    riskEventType: [attackerinTheMiddle, attemptedPrtAccess, tokenIssuerAnomaly, nationStateIP, adminConfirmedUserCompromised]
  condition: sign and not usual
fields: [riskEventType]
falsepositives:
  - Travel, or a new VPN
