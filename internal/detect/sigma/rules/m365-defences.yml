title: Microsoft 365's audit log turned off
id: fa715266-6e4f-4a64-a799-ef5f5a0ff633
status: experimental
author: Exhibit
level: high
tags: [attack.t1685.002]
logsource: {product: m365, service: audit}
detection:
  act:
    Operation: [Set-AdminAuditLogConfig, Set-OrganizationConfig]
  sign:
    Parameters.UnifiedAuditLogIngestionEnabled: 'False'
  sign_admin:
    Parameters.AdminAuditLogEnabled: 'False'
  sign_mailboxes:
    Parameters.AuditDisabled: 'True'
  condition: 1 of sign* and act
falsepositives:
  - Hardly any
---
title: Auditing of a mailbox bypassed or cut back
id: 5b869b3e-5eb3-4ea0-9ef2-ad563d1c992a
status: experimental
author: Exhibit
level: medium
tags: [attack.t1685.002]
logsource: {product: m365, service: audit}
detection:
  sign:
    Operation: Set-MailboxAuditBypassAssociation
    Parameters.AuditBypassEnabled: 'True'
  sign_off:
    Operation: Set-Mailbox
    Parameters.AuditEnabled: 'False'
  sign_scope:
    Operation: Set-Mailbox
    Parameters: [AuditLogAgeLimit, AuditOwner, AuditDelegate, AuditAdmin]
  sign_policy:
    Operation: [Remove-UnifiedAuditLogRetentionPolicy, Set-UnifiedAuditLogRetentionPolicy]
  usual_service:
    UserId|startswith: ['NT AUTHORITY', 'NT SERVICE']
  condition: 1 of sign* and not usual_service
fields: [ObjectId, Parameters.AuditLogAgeLimit]
falsepositives:
  - A busy service account, or a script that sets what is audited
---
title: Mail filter, alert or data-loss policy removed or turned off
id: 696973b6-ab37-4762-b823-ccf119d82e5a
status: experimental
author: Exhibit
level: medium
tags: [attack.t1685]
logsource: {product: m365, service: audit}
detection:
  removes:
    Operation|startswith: [Remove-, Disable-]
  changes:
    Operation|startswith: Set-
  off_enabled:
    Parameters.Enabled: 'False'
  off_enable:
    Parameters.Enable: 'False'
  off_disabled:
    Parameters.Disabled: 'True'
  off_mode:
    Parameters.Mode: Disable
  off_links:
    Parameters.EnableSafeLinksForEmail: 'False'
  off_files:
    Parameters.EnableFileFilter: 'False'
  off_purge:
    Parameters.ZapEnabled: 'False'
  off_sites:
    Parameters.EnableATPForSPOTeamsODB: 'False'
  policy:
    Operation|contains:
      [AntiPhish, SafeLinks, SafeAttachment, MalwareFilter, HostedContentFilter, HostedOutboundSpamFilter, DlpCompliance, DlpPolicy,
       ProtectionAlert, ActivityAlert, AtpPolicy, ProtectionPolicyRule, DkimSigningConfig, TransportRule, InsiderRiskPolicy, SupervisoryReview]
  usual_service:
    UserId|startswith: ['NT AUTHORITY', 'NT SERVICE']
  condition: policy and (removes or changes and 1 of off*) and not usual_service
fields: [ObjectId]
falsepositives:
  - Replacing a policy
---
title: Senders or addresses exempted from mail filters
id: dd69b12b-6bc7-4aa6-b537-d4cb4d83766a
status: experimental
author: Exhibit
level: medium
tags: [attack.t1685]
logsource: {product: m365, service: audit}
detection:
  sign:
    Operation: [Set-HostedContentFilterPolicy, Set-HostedConnectionFilterPolicy]
    Parameters: [AllowedSenders, AllowedSenderDomains, IPAllowList]
  sign_list:
    Operation: New-TenantAllowBlockListItems
    Parameters.Allow: 'True'
  sign_override:
    Operation: [New-PhishSimOverridePolicy, New-ExoPhishSimOverrideRule, New-SecOpsOverridePolicy]
  usual_service:
    UserId|startswith: ['NT AUTHORITY', 'NT SERVICE']
  condition: 1 of sign* and not usual_service
falsepositives:
  - Mending a false alarm
---
title: Hold or retention of mail and files lifted
id: 6f2ff097-8c2d-4974-9c5d-411c8b7727bf
status: experimental
author: Exhibit
level: medium
tags: [attack.t1070.008, attack.t1490]
logsource: {product: m365, service: audit}
detection:
  sign:
    Operation:
      [Remove-RetentionCompliancePolicy, Remove-RetentionComplianceRule, Remove-CaseHoldPolicy, Remove-CaseHoldRule, Remove-RetentionPolicy,
       HoldRemoved]
  mailbox:
    Operation: Set-Mailbox
  off_hold:
    Parameters.LitigationHoldEnabled: 'False'
  off_recovery:
    Parameters.SingleItemRecoveryEnabled: 'False'
  off_days:
    Parameters.RetainDeletedItemsFor: [0, '00:00:00', '0.00:00:00']
  usual_service:
    UserId|startswith: ['NT AUTHORITY', 'NT SERVICE']
  condition: (sign or mailbox and 1 of off*) and not usual_service
fields: [ObjectId]
falsepositives:
  - The end of a legal matter
---
title: Mail or files searched across the organisation, or exported
id: 4e866124-2372-4d51-a955-3cbbdc5689d3
status: experimental
author: Exhibit
level: medium
tags: [attack.t1114.002, attack.t1213]
logsource: {product: m365, service: audit}
detection:
  sign:
    Operation:
      [New-ComplianceSearch, Start-ComplianceSearch, New-ComplianceSearchAction, SearchCreated, SearchStarted, SearchExported,
       SearchExportDownloaded, SearchPreviewed, PreviewItemDownloaded, PurviewSearchAdded, PurviewSearchExportJobSubmitted,
       ReviewSetExportJobSubmitted, New-MailboxSearch, Search-Mailbox, New-MailboxExportRequest, New-MailboxRestoreRequest]
  condition: sign
fields: [ObjectId, Query, ExchangeLocations]
falsepositives:
  - Legal discovery
---
title: Mail purged by a search
id: 46f815be-275c-48a1-9320-b4fbb7ee22a3
status: experimental
author: Exhibit
level: medium
tags: [attack.t1070.008]
logsource: {product: m365, service: audit}
detection:
  sign:
    Operation: SearchResultsPurged
  sign_switch:
    Operation: [Search-Mailbox, New-ComplianceSearchAction]
    Parameters|contains: [DeleteContent, Purge]
  condition: 1 of sign*
falsepositives:
  - Taking a phishing mail back
---
title: Add-in installed in a mailbox
id: 1f7d839b-7b72-4961-8e6f-58f6ddd04d83
status: experimental
author: Exhibit
level: medium
tags: [attack.t1137.006]
logsource: {product: m365, service: audit}
detection:
  sign:
    Operation: New-App
    Workload: Exchange
  usual_service:
    UserId|startswith: ['NT AUTHORITY', 'NT SERVICE']
  condition: sign and not usual_service
fields: [ObjectId, Parameters.Url]
falsepositives:
  - Rolling out an add-in
---
title: Mailbox read by an application through Microsoft's API
id: e1a8072d-1a85-4f78-ae19-86980e400326
status: experimental
author: Exhibit
level: low
tags: [attack.t1114.002]
logsource: {product: m365, service: audit}
detection:
  sign:
    Operation: MailItemsAccessed
    ClientInfoString|startswith: ['Client=REST;', 'Client=WebServices;']
  usual:
    ClientAppId: null
  condition: sign and not usual
fields: [MailboxOwnerUPN, ClientAppId]
falsepositives:
  - Backup, archiving and helpdesk applications
---
title: Mailbox read so fast that Exchange stopped recording it
id: 29d8c57c-9773-439e-b552-a5fbe4d5adb0
status: experimental
author: Exhibit
level: medium
tags: [attack.t1114.002]
logsource: {product: m365, service: audit}
detection:
  sign:
    Operation: MailItemsAccessed
    OperationProperties.IsThrottled: 'True'
  condition: sign
fields: [MailboxOwnerUPN]
falsepositives:
  - A migration or a first backup
---
title: Mail sent in another's name
id: cbf7f11e-d4c0-4b8d-b8c8-e294667dd89d
status: experimental
author: Exhibit
level: low
tags: [attack.t1684.001]
logsource: {product: m365, service: audit}
detection:
  sign:
    Operation: [SendAs, SendOnBehalf]
  condition: sign
fields: [SendAsUserSmtp, Item.Subject]
falsepositives:
  - Assistants and shared mailboxes
---
title: Exchange's remote shell or an application's access to mailboxes widened
id: 48961c8a-48c9-47d6-a1df-2c4f39da1605
status: experimental
author: Exhibit
level: medium
tags: [attack.t1098.002, attack.t1059.009]
logsource: {product: m365, service: audit}
detection:
  sign:
    Operation: Set-User
    Parameters.RemotePowerShellEnabled: 'True'
  sign_application:
    Operation: [Remove-ApplicationAccessPolicy, New-ServicePrincipal]
  usual_service:
    UserId|startswith: ['NT AUTHORITY', 'NT SERVICE']
  condition: 1 of sign* and not usual_service
fields: [ObjectId]
falsepositives:
  - A new administrator or application
---
title: Senders blocked or trusted for one mailbox by a command
id: 6d3aa31f-d789-4310-8879-a2834dd0c963
status: experimental
author: Exhibit
level: low
tags: [attack.t1564.008]
logsource: {product: m365, service: audit}
detection:
  sign:
    Operation: Set-MailboxJunkEmailConfiguration
    Parameters: [BlockedSendersAndDomains, TrustedSendersAndDomains]
  condition: sign
fields: [ObjectId, Parameters.BlockedSendersAndDomains]
falsepositives:
  - Users tend their lists
---
title: Sender released after being blocked for spam
id: dd9b67f2-c7be-4376-a755-4e52e0981547
status: experimental
author: Exhibit
level: medium
tags: [attack.t1685, attack.t1496.004]
logsource: {product: m365, service: audit}
detection:
  sign:
    Operation: [Remove-BlockedSenderAddress, Remove-BlockedConnector]
  condition: sign
fields: [Parameters.SenderAddress]
falsepositives:
  - The end of an incident
---
title: Mailbox removed
id: d48476e0-33f1-4085-b6eb-54150245287b
status: experimental
author: Exhibit
level: low
tags: [attack.t1531]
logsource: {product: m365, service: audit}
detection:
  sign:
    Operation: [Remove-Mailbox, Disable-Mailbox]
  usual_service:
    UserId|startswith: ['NT AUTHORITY', 'NT SERVICE']
  condition: sign and not usual_service
fields: [ObjectId]
falsepositives:
  - Staff who leave
