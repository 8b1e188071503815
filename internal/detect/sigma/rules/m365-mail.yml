title: Inbox rule passes mail on
id: 6d2801c5-bcfb-4737-bb70-9fab07492641
status: experimental
author: Exhibit
level: medium
tags: [attack.t1114.003]
logsource: {product: m365, service: audit}
detection:
  sign:
    Operation: [New-InboxRule, Set-InboxRule, Enable-InboxRule]
  fwd_to:
    Parameters.ForwardTo|exists: true
  fwd_attached:
    Parameters.ForwardAsAttachmentTo|exists: true
  fwd_redirect:
    Parameters.RedirectTo|exists: true
  outlook:
    Operation: UpdateInboxRules
    OperationProperties.RuleActions|contains: [Forward, Redirect]
  condition: sign and 1 of fwd* or outlook
fields: [Parameters.Name, OperationProperties.RuleName]
falsepositives:
  - A user who forwards mail to a colleague
---
title: Inbox rule deletes or hides mail
id: 6281d614-c43d-4a91-aee9-5ec67b179210
status: experimental
author: Exhibit
level: medium
tags: [attack.t1564.008]
logsource: {product: m365, service: audit}
detection:
  sign:
    Operation: [New-InboxRule, Set-InboxRule, Enable-InboxRule]
  hides_deleted:
    Parameters.DeleteMessage: 'True'
  hides_soft:
    Parameters.SoftDeleteMessage: 'True'
  hides_folder:
    Parameters.MoveToFolder|contains: [RSS, Conversation, Archiv, Junk, Deleted, Gelöscht, supprimés, eliminad, Notes]
  hides_read:
    Parameters.MarkAsRead: 'True'
    Parameters.MoveToFolder|exists: true
  outlook:
    Operation: UpdateInboxRules
    OperationProperties.RuleActions|contains: Delete
  condition: sign and 1 of hides* or outlook
fields: [Parameters.Name, Parameters.SubjectContainsWords, Parameters.SubjectOrBodyContainsWords, Parameters.From]
falsepositives:
  - A user who silences a newsletter
---
title: Inbox rule has a name of only punctuation, or watches for fraud's words
id: d5673bca-f2da-492f-9c3b-4becc2742e67
status: experimental
author: Exhibit
level: medium
tags: [attack.t1564.008]
logsource: {product: m365, service: audit}
detection:
  act:
    Operation: [New-InboxRule, Set-InboxRule, Enable-InboxRule]
  sign:
    Parameters.Name|re: '^[\s.,;:_''-]+$'
  sign_subject:
    Parameters.SubjectContainsWords|contains: [invoice, payment, wire, phish, hack, password, suspicious, fraud, iban, rechnung, facture, factura]
  sign_either:
    Parameters.SubjectOrBodyContainsWords|contains:
      [invoice, payment, wire, phish, hack, password, suspicious, fraud, iban, rechnung, facture, factura]
  sign_body:
    Parameters.BodyContainsWords|contains: [invoice, payment, wire, phish, hack, password, suspicious, fraud, iban, rechnung, facture, factura]
  condition: 1 of sign* and act
fields: [Parameters.Name]
falsepositives:
  - A hurried user, or the accounts team
---
title: Inbox rule made, changed or removed
id: 07271229-9a67-433d-be20-041216e5a97c
status: experimental
author: Exhibit
level: low
tags: [attack.t1137.005]
logsource: {product: m365, service: audit}
detection:
  sign:
    Operation: [New-InboxRule, Set-InboxRule, Remove-InboxRule, Disable-InboxRule, New-SweepRule]
  usual_forward:
    Parameters.ForwardTo|exists: true
  usual_delete:
    Parameters.DeleteMessage: 'True'
  condition: sign and not 1 of usual*
fields: [Parameters.Name, ObjectId]
falsepositives:
  - Users sort their mail
---
title: Mailbox set to forward its mail
id: 0fb49327-08e6-41f5-ad4e-8b621656ca64
status: experimental
author: Exhibit
level: medium
tags: [attack.t1114.003]
logsource: {product: m365, service: audit}
detection:
  act:
    Operation: Set-Mailbox
  sign:
    Parameters.ForwardingSmtpAddress|contains: '@'
  sign_recipient:
    Parameters.ForwardingAddress|exists: true
  condition: 1 of sign* and act
fields: [ObjectId, Parameters.DeliverToMailboxAndForward]
falsepositives:
  - Cover for someone who is away or has left
---
title: The organisation's mail copied or redirected
id: dcacba4c-0aae-4a1d-8ad1-119eaf7ce16a
status: experimental
author: Exhibit
level: medium
tags: [attack.t1114.003]
logsource: {product: m365, service: audit}
detection:
  sign:
    Operation: [New-TransportRule, Set-TransportRule]
    Parameters: [BlindCopyTo, RedirectMessageTo, CopyTo, AddToRecipients, RouteMessageOutboundConnector]
  sign_journal:
    Operation: [New-JournalRule, Set-JournalRule, Enable-JournalRule]
  condition: 1 of sign*
fields: [Parameters.Name, Parameters.BlindCopyTo, Parameters.RedirectMessageTo, Parameters.JournalEmailAddress]
falsepositives:
  - Archiving, or a mail gateway
---
title: Transport rule drops mail or lets it past the filters
id: 54a1b8a0-3ef8-46bf-bce5-f51edc856adc
status: experimental
author: Exhibit
level: medium
tags: [attack.t1564.008, attack.t1685]
logsource: {product: m365, service: audit}
detection:
  act:
    Operation: [New-TransportRule, Set-TransportRule]
  sign:
    Parameters.DeleteMessage: 'True'
  sign_trusted:
    Parameters.SetSCL: '-1'
  sign_header:
    Parameters: RemoveHeader
  condition: 1 of sign* and act
fields: [Parameters.Name]
falsepositives:
  - Blocking a campaign, or a phishing exercise
---
title: Forwarding to outside addresses allowed
id: e44c2040-3acf-43f1-b495-80f4e2cac995
status: experimental
author: Exhibit
level: medium
tags: [attack.t1114.003, attack.t1685]
logsource: {product: m365, service: audit}
detection:
  sign:
    Operation: [Set-RemoteDomain, New-RemoteDomain]
    Parameters.AutoForwardEnabled: 'True'
  sign_policy:
    Operation: [Set-HostedOutboundSpamFilterPolicy, New-HostedOutboundSpamFilterPolicy]
    Parameters.AutoForwardingMode: 'On'
  condition: 1 of sign*
falsepositives:
  - A business need
---
title: Mail connector or trusted domain added or changed
id: 3a3c6a83-efc9-400a-a8cf-08ae909f3bc7
status: experimental
author: Exhibit
level: medium
tags: [attack.t1496.004, attack.t1484.002]
logsource: {product: m365, service: audit}
detection:
  sign:
    Operation:
      [New-InboundConnector, Set-InboundConnector, New-OutboundConnector, Set-OutboundConnector, Add-FederatedDomain,
       New-OrganizationRelationship]
  usual_service:
    UserId|startswith: ['NT AUTHORITY', 'NT SERVICE']
  condition: sign and not usual_service
fields: [Parameters.Name, Parameters.SenderIPAddresses, Parameters.SmartHosts]
falsepositives:
  - A new gateway, scanner or partner
---
title: Right to read or send as another mailbox granted
id: 1e8acdb8-cb9d-4764-812a-06f4a07c767d
status: experimental
author: Exhibit
level: medium
tags: [attack.t1098.002]
logsource: {product: m365, service: audit}
detection:
  sign:
    Operation: [Add-MailboxPermission, Add-RecipientPermission]
  sign_behalf:
    Operation: Set-Mailbox
    Parameters.GrantSendOnBehalfTo|exists: true
  sign_directory:
    Operation: Add-ADPermission
    Parameters.ExtendedRights|contains: [Send-As, Receive-As]
  usual_service:
    UserId|startswith: ['NT AUTHORITY', 'NT SERVICE']
  condition: 1 of sign* and not usual_service
fields: [Parameters.User, Parameters.Trustee, Parameters.Identity, Parameters.AccessRights]
falsepositives:
  - Assistants and shared mailboxes
---
title: Mail folder opened to others
id: 62a4818a-a147-4ce1-9ce1-48194f6b5384
status: experimental
author: Exhibit
level: medium
tags: [attack.t1098.002]
logsource: {product: m365, service: audit}
detection:
  sign:
    Operation: [Add-MailboxFolderPermission, Set-MailboxFolderPermission]
  sign_client:
    Operation: [AddFolderPermissions, ModifyFolderPermissions]
    Item.ParentFolder.MemberUpn: [Everyone, Default, Anonymous]
    Item.ParentFolder.MemberRights|contains: ReadAny
  usual_calendar:
    Parameters.Identity|contains: ['\Calend', '\Kalend', '\Agenda']
  usual_client_calendar:
    Item.ParentFolder.Name|contains: [Calend, Kalend, Agenda]
  usual_none:
    Parameters.AccessRights: [None, AvailabilityOnly, LimitedDetails]
  usual_service:
    UserId|startswith: ['NT AUTHORITY', 'NT SERVICE']
  condition: 1 of sign* and not 1 of usual*
fields: [Parameters.Identity, Parameters.User, Parameters.AccessRights]
falsepositives:
  - A team that shares a folder
---
title: Exchange or compliance role granted
id: ff421ecf-f9ca-47be-99c1-05ce66ad6ce1
status: experimental
author: Exhibit
level: medium
tags: [attack.t1098.003, attack.t1098.002]
logsource: {product: m365, service: audit}
detection:
  sign:
    Operation:
      [New-ManagementRoleAssignment, Add-RoleGroupMember, Update-RoleGroupMember, New-RoleGroup, New-ManagementRole, Add-ManagementRoleEntry,
       Add-eDiscoveryCaseAdmin, Update-eDiscoveryCaseAdmin, CaseAdminAdded, CaseAdminUpdated]
  usual_service:
    UserId|startswith: ['NT AUTHORITY', 'NT SERVICE']
  condition: sign and not usual_service
fields: [Parameters.Member, Parameters.Members, Parameters.User, Parameters.Role, Parameters.Roles, Parameters.Identity]
falsepositives:
  - A new administrator, or a migration tool
---
title: Exchange administrator's role taken away
id: fa7ede7b-07af-4e2b-b0bd-ea2c1280a308
status: experimental
author: Exhibit
level: medium
tags: [attack.t1531]
logsource: {product: m365, service: audit}
detection:
  sign:
    Operation: [Remove-RoleGroupMember, Remove-RoleGroup, Remove-ManagementRoleAssignment]
  usual_service:
    UserId|startswith: ['NT AUTHORITY', 'NT SERVICE']
  condition: sign and not usual_service
fields: [Parameters.Member, Parameters.Identity]
falsepositives:
  - Staff who leave
---
title: Further ways into a mailbox, or plain passwords, allowed
id: 29206f1d-84ed-4475-a752-53ef0d33bc25
status: experimental
author: Exhibit
level: medium
tags: [attack.t1114.002, attack.t1556]
logsource: {product: m365, service: audit}
detection:
  act:
    Operation: [Set-CASMailbox, Set-CASMailboxPlan, Set-TransportConfig]
  sign_pop:
    Parameters.PopEnabled: 'True'
  sign_imap:
    Parameters.ImapEnabled: 'True'
  sign_services:
    Parameters.EwsEnabled: 'True'
  sign_phones:
    Parameters.ActiveSyncEnabled: 'True'
  sign_web:
    Parameters.OWAEnabled: 'True'
  sign_smtp:
    Parameters.SmtpClientAuthenticationDisabled: 'False'
  basic:
    Operation: [Set-AuthenticationPolicy, New-AuthenticationPolicy]
    Parameters|startswith: AllowBasicAuth
  modern_off:
    Operation: Set-OrganizationConfig
    Parameters.OAuth2ClientProfileEnabled: 'False'
  usual_service:
    UserId|startswith: ['NT AUTHORITY', 'NT SERVICE']
  condition: (act and 1 of sign* or basic or modern_off) and not usual_service
fields: [ObjectId]
falsepositives:
  - A scanner or an old client
