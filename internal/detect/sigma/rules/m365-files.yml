title: Administrator added to a SharePoint site or OneDrive
id: 49e4b0de-f610-4ded-8987-98aa43834d27
status: experimental
author: Exhibit
level: medium
tags: [attack.t1098.003, attack.t1213.002]
logsource: {product: m365, service: audit}
detection:
  sign:
    Operation: SiteCollectionAdminAdded
  usual_service:
    UserId: ['app@sharepoint', 'SHAREPOINT\system']
  condition: sign and not usual_service
fields: [TargetUserOrGroupName, ObjectId]
falsepositives:
  - Handing over the files of someone who left
---
title: File shared with anyone or with a guest
id: 1ddb8387-1981-42f3-bcb2-d78e12f8b4b0
status: experimental
author: Exhibit
level: low
tags: [attack.t1567, attack.t1213.002]
logsource: {product: m365, service: audit}
detection:
  sign:
    Operation: [AnonymousLinkCreated, AnonymousLinkUpdated, SharingInvitationCreated]
  sign_guest:
    Operation: [SharingSet, AddedToSecureLink]
    TargetUserOrGroupType: Guest
  condition: 1 of sign*
fields: [ObjectId, TargetUserOrGroupName]
falsepositives:
  - Everyday sharing
---
title: SharePoint's rules for sharing or devices changed
id: 86031811-54f3-4972-a0d7-fde27cd14087
status: experimental
author: Exhibit
level: medium
tags: [attack.t1484]
logsource: {product: m365, service: audit}
detection:
  sign:
    Operation: [SharingPolicyChanged, DeviceAccessPolicyChanged, NetworkAccessPolicyChanged, ExemptUserAgentSet]
  usual_service:
    UserId: ['app@sharepoint', 'SHAREPOINT\system']
  condition: sign and not usual_service
fields: [ObjectId]
falsepositives:
  - A change of policy
---
title: Malware found in SharePoint or OneDrive
id: b86fb367-aa5a-41d8-9e9a-049e968769d6
status: experimental
author: Exhibit
level: medium
tags: [attack.t1080]
logsource: {product: m365, service: audit}
detection:
  sign:
    Operation: FileMalwareDetected
  condition: sign
fields: [ObjectId, VirusInfo]
falsepositives:
  - A test file
---
title: SharePoint or mail searched for passwords
id: 62613a75-e3c7-4313-929a-f507010903f5
status: experimental
author: Exhibit
level: medium
tags: [attack.t1552, attack.t1213.002]
logsource: {product: m365, service: audit}
detection:
  act:
    Operation: [SearchQueryInitiatedSharePoint, SearchQueryInitiatedExchange, SearchQueryPerformed]
  sign:
    QueryText|contains: [password, passwort, contraseña, 'mot de passe', credential, secret_key, 'private key', kdbx, id_rsa]
  sign_site:
    SearchQueryText|contains: [password, passwort, contraseña, 'mot de passe', credential, secret_key, 'private key', kdbx, id_rsa]
  condition: 1 of sign* and act
falsepositives:
  - Someone who looks for the password policy
---
title: Files fetched from SharePoint by a copying tool or script
id: c90421e9-055e-48bf-a542-8f51d2bc7da4
status: experimental
author: Exhibit
level: medium
tags: [attack.t1213.002, attack.t1530]
logsource: {product: m365, service: audit}
detection:
  sign:
    Operation: [FileDownloaded, FileSyncDownloadedFull]
    UserAgent|contains: [rclone, python-requests, python-httpx, aiohttp, PowerShell, 'curl/', Go-http-client]
  condition: sign
fields: [ObjectId]
falsepositives:
  - A migration or a backup
---
title: Teams opened to outsiders or to any app
id: a2c2b542-9c7c-452a-a4fe-afaf0f898817
status: experimental
author: Exhibit
level: medium
tags: [attack.t1484]
logsource: {product: m365, service: audit}
detection:
  sign:
    Operation: [Set-CsTenantFederationConfiguration, Set-CsExternalAccessPolicy]
  sign_setting:
    Operation: TeamsTenantSettingChanged
    Name|contains: [guest, external, sideload, federat]
  sign_admin:
    Operation: TeamsAdminAction
    CmdletName|contains: [TenantFederation, ExternalAccess]
  condition: 1 of sign*
fields: [NewValue]
falsepositives:
  - Work with a partner
---
title: App, bot or connector added to Teams
id: 4ad4b0ef-0e17-459d-91fb-f82e92d103a3
status: experimental
author: Exhibit
level: low
tags: [attack.t1671]
logsource: {product: m365, service: audit}
detection:
  sign:
    Workload: MicrosoftTeams
    Operation: [AppInstalled, BotAddedToTeam, ConnectorAdded, AppPublishedToCatalog]
  condition: sign
fields: [AddOnName]
falsepositives:
  - Everyday use
---
title: Power Automate flow made or changed
id: 783f000f-1843-442d-a8cb-9c762abcf7c3
status: experimental
author: Exhibit
level: low
tags: [attack.t1648, attack.t1020]
logsource: {product: m365, service: audit}
detection:
  sign:
    Operation: [CreateFlow, EditFlow]
  condition: sign
fields: [FlowConnectorNames]
falsepositives:
  - Everyday automation
---
title: Microsoft 365 raised an alert of its own
id: cc9beb28-0959-4914-9400-c98f15de9ff4
status: experimental
author: Exhibit
level: medium
tags: [attack.t1078.004]
logsource: {product: m365, service: audit}
detection:
  sign:
    Operation: AlertTriggered
    Severity: [High, Medium]
    Category: [ThreatManagement, AccessGovernance, MailFlow]
  condition: sign
fields: [Name]
falsepositives:
  - See the alert
