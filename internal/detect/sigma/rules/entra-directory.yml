# Privileged Identity Management adds a member each time that an eligible one takes up a role.
title: Entra role given to an account or application
id: 089cc716-5734-4df7-a5b3-463027be5ab8
status: experimental
author: Exhibit
level: medium
tags: [attack.t1098.003]
logsource: {product: azure, service: auditlogs}
detection:
  sign:
    OperationName:
      ['Add member to role', 'Add eligible member to role', 'Add scoped member to role', 'Add member to role outside of PIM (permanent)',
       'Add member to role in PIM completed (permanent)', 'Add eligible member to role in PIM completed*',
       'Add role assignment to role definition']
  usual_activation:
    initiatedBy.app.displayName: MS-PIM
  usual_activation_unified:
    Actor.ID: MS-PIM
    UserId|startswith: ServicePrincipal_
  condition: sign and not 1 of usual*
fields: [TargetUserName, ModifiedProperties.Role.DisplayName.NewValue]
falsepositives:
  - A new administrator
---
title: Entra role taken from an account
id: ec8488cb-e7ac-498d-b5ae-498a865b90bd
status: experimental
author: Exhibit
level: medium
tags: [attack.t1531]
logsource: {product: azure, service: auditlogs}
detection:
  sign:
    OperationName: ['Remove member from role', 'Remove eligible member from role']
  usual_activation:
    initiatedBy.app.displayName: MS-PIM
  usual_activation_unified:
    Actor.ID: MS-PIM
    UserId|startswith: ServicePrincipal_
  condition: sign and not 1 of usual*
fields: [TargetUserName, ModifiedProperties.Role.DisplayName.OldValue]
falsepositives:
  - Staff who leave
---
title: Entra role defined, or the rules for taking it up changed
id: 9dc4a2f5-5e36-4afd-8b93-0391eabec073
status: experimental
author: Exhibit
level: medium
tags: [attack.t1098.003]
logsource: {product: azure, service: auditlogs}
detection:
  sign:
    OperationName:
      ['Add role definition', 'Update role definition', 'Update role setting in PIM', 'Disable PIM alert', 'Deactivate PIM alert',
       'Add member to restricted management administrative unit']
  condition: sign
fields: [targetResources.displayName]
falsepositives:
  - Designing roles
---
title: Eligible Entra role taken up
id: f612cc3f-aec0-4c3d-9ab9-0f06b963df24
status: experimental
author: Exhibit
level: low
tags: [attack.t1548.005]
logsource: {product: azure, service: auditlogs}
detection:
  sign:
    OperationName: 'Add member to role completed (PIM activation)'
  condition: sign
fields: [targetResources.displayName]
falsepositives:
  - An administrator at work
---
title: Entra account created, invited or restored
id: cd815eb4-2dbc-49c5-ae29-d6e79fddce15
status: experimental
author: Exhibit
level: low
tags: [attack.t1136.003]
logsource: {product: azure, service: auditlogs}
detection:
  sign:
    OperationName: ['Add user', 'Invite external user', 'Restore user']
  condition: sign
fields: [TargetUserName]
falsepositives:
  - New staff and guests
---
title: Member or owner added to an Entra group
id: 345eefa9-eed3-432a-bcb6-07fb09d6ff01
status: experimental
author: Exhibit
level: low
tags: [attack.t1098.003]
logsource: {product: azure, service: auditlogs}
detection:
  sign:
    OperationName: ['Add member to group', 'Add owner to group']
  condition: sign
fields: [TargetUserName, ModifiedProperties.Group.DisplayName.NewValue]
falsepositives:
  - Everyday administration
---
title: Entra account deleted or disabled
id: 9380e7ab-72cf-4469-a6b0-7820f0797c33
status: experimental
author: Exhibit
level: low
tags: [attack.t1531]
logsource: {product: azure, service: auditlogs}
detection:
  sign:
    OperationName: ['Delete user', 'Hard Delete user', 'Disable account']
  condition: sign
fields: [TargetUserName]
falsepositives:
  - Staff who leave
---
title: Entra group, membership or application removed
id: 9eaba313-e6a3-4b67-9ac4-645f26d2a4a6
status: experimental
author: Exhibit
level: low
tags: [attack.t1531]
logsource: {product: azure, service: auditlogs}
detection:
  sign:
    OperationName:
      ['Remove member from group', 'Remove owner from group', 'Delete group', 'Delete application', 'Hard Delete application',
       'Remove service principal']
    User|contains: '@'
  condition: sign
fields: [TargetUserName, ModifiedProperties.Group.DisplayName.OldValue, targetResources.displayName]
falsepositives:
  - Everyday administration
---
title: Entra password reset by someone else
id: 71e6b65e-ab94-470e-929e-751a770d8158
status: experimental
author: Exhibit
level: medium
tags: [attack.t1098]
logsource: {product: azure, service: auditlogs}
detection:
  sign:
    OperationName: ['Reset user password', 'Reset password (by admin)', 'Set force change user password']
    User|contains: '@'
  usual:
    TargetUserName|fieldref: User
  usual_sync:
    User|startswith: [Sync_, 'fim_password_service@']
  condition: sign and not 1 of usual*
fields: [TargetUserName]
falsepositives:
  - The helpdesk
---
title: Guest made a member, or an account tied to another identity
id: 7a0ce3a7-4391-49af-af38-33b0ee1fca54
status: experimental
author: Exhibit
level: medium
tags: [attack.t1098, attack.t1556.007]
logsource: {product: azure, service: auditlogs}
detection:
  act:
    OperationName: 'Update user'
  sign:
    ModifiedProperties.UserType.OldValue|contains: Guest
    ModifiedProperties.UserType.NewValue|contains: Member
  sign_anchor:
    ModifiedProperties: [SourceAnchor, ImmutableId, CertificateUserIds]
  usual_sync:
    User|startswith: Sync_
  condition: 1 of sign* and act and not usual_sync
fields: [TargetUserName]
falsepositives:
  - A contractor who is hired, or a migration
---
title: Second factor turned off for an Entra account
id: ee946984-15e9-48e4-bf99-db46d9b0751f
status: experimental
author: Exhibit
level: medium
tags: [attack.t1556.006]
logsource: {product: azure, service: auditlogs}
detection:
  sign:
    OperationName: ['Disable Strong Authentication', 'Admin deleted security info', 'Create application password for user']
  sign_emptied:
    OperationName: 'Update user'
    ModifiedProperties.StrongAuthenticationRequirement.OldValue|contains: State
  usual:
    ModifiedProperties.StrongAuthenticationRequirement.NewValue|re: 'State\W+[12]'
  condition: 1 of sign* and not usual
fields: [TargetUserName]
falsepositives:
  - A lost phone, or a move to Conditional Access
---
title: Sign-in method set for an Entra account by an administrator
id: 669c2830-5be4-49d5-9a7e-f082cb35ad0f
status: experimental
author: Exhibit
level: medium
tags: [attack.t1556.006, attack.t1098.005]
logsource: {product: azure, service: auditlogs}
detection:
  sign:
    OperationName: ['Admin registered security info', 'Admin updated security info']
  condition: sign
fields: [TargetUserName, resultReason]
falsepositives:
  - A temporary pass for new staff
---
title: Sign-in method or device registered in Entra
id: 1ed4fd6b-1c11-40f0-a688-f83906d6d9af
status: experimental
author: Exhibit
level: low
tags: [attack.t1098.005]
logsource: {product: azure, service: auditlogs}
detection:
  sign:
    OperationName:
      ['User registered security info', 'User deleted security info', 'User changed default security info', 'Register device',
       'Add registered owner to device', 'Add FIDO2 security key', 'Add Windows Hello for Business credential',
       'Add passwordless phone sign-in credential']
  sign_methods:
    OperationName: 'Update user'
    ModifiedProperties: [StrongAuthenticationMethod, StrongAuthenticationUserDetails]
  condition: 1 of sign*
fields: [TargetUserName, resultReason]
falsepositives:
  - A new phone or computer
---
title: User reported a sign-in prompt as fraud
id: e7a78530-75ba-498b-9468-8ffb72c7fc52
status: experimental
author: Exhibit
level: medium
tags: [attack.t1621]
logsource: {product: azure, service: auditlogs}
detection:
  sign:
    OperationName|startswith: ['Fraud reported', 'Suspicious activity reported']
  condition: sign
falsepositives:
  - A mistaken tap
---
title: Conditional Access policy or trusted place changed
id: fbfc5824-b3b3-4faf-9deb-27890aac4b7e
status: experimental
author: Exhibit
level: medium
tags: [attack.t1556.009]
logsource: {product: azure, service: auditlogs}
detection:
  sign:
    OperationName:
      ['Delete conditional access policy', 'Update conditional access policy', 'Add named location', 'Update named location',
       'Update security defaults']
  sign_unified:
    OperationName: ['Update policy', 'Delete policy']
    ModifiedProperties: PolicyDetail
  condition: 1 of sign*
fields: [targetResources.displayName]
falsepositives:
  - Tuning the policies
---
title: Entra's rules for consent, guests or sign-in methods changed
id: 87f1b2bc-c8ba-4088-9dcc-b402eaa6cb25
status: experimental
author: Exhibit
level: medium
tags: [attack.t1484, attack.t1556]
logsource: {product: azure, service: auditlogs}
detection:
  sign:
    OperationName:
      ['Update authorization policy', 'Authentication Methods Policy Update', 'Authentication Methods Policy Reset',
       'Add permission grant policy', 'Update permission grant policy', 'Set password policy', 'Set device registration policies']
  condition: sign
fields: [ModifiedProperties]
falsepositives:
  - A change of policy
---
title: Federation of an Entra domain changed
id: 644e033f-a901-4734-9121-ce416a12043c
status: experimental
author: Exhibit
level: high
tags: [attack.t1484.002]
logsource: {product: azure, service: auditlogs}
detection:
  sign:
    OperationName: ['Set domain authentication', 'Set federation settings on domain']
  condition: sign
fields: [targetResources.displayName, ObjectId, ModifiedProperties.IssuerUri.NewValue]
falsepositives:
  - Setting up federation, which is rare
---
title: Domain, partner or certificate authority trusted by Entra
id: 5ed3d4ef-cdac-4ef4-93b8-067152221266
status: experimental
author: Exhibit
level: medium
tags: [attack.t1484.002, attack.t1199]
logsource: {product: azure, service: auditlogs}
detection:
  sign:
    OperationName:
      ['Add unverified domain', 'Add verified domain', 'Add domain to company', 'Verify domain', 'Add partner to company',
       'Add a partner to cross-tenant access setting', 'Update a partner cross-tenant access setting',
       'Update the company default cross-tenant access setting', '* a partner cross-tenant identity sync setting',
       'Add Certificat*BasedAuthConfiguration', 'Add kerberos domain']
  condition: sign
fields: [targetResources.displayName, ObjectId]
falsepositives:
  - A new brand, reseller or merger
---
title: Link between Entra and the local directory changed
id: e852fad4-e718-4359-bed1-e23e056cde83
status: experimental
author: Exhibit
level: medium
tags: [attack.t1556.007]
logsource: {product: azure, service: auditlogs}
detection:
  sign:
    OperationName:
      ['Set DirSyncEnabled flag', 'Set DirSync feature', 'Register connector', 'Enable passthrough authentication', 'Enable Desktop Sso*']
  condition: sign
falsepositives:
  - Setting up Entra Connect
---
title: Secret or certificate added to an Entra application
id: 834cef88-7453-4ace-8da7-be3ab973938b
status: experimental
author: Exhibit
level: medium
tags: [attack.t1098.001]
logsource: {product: azure, service: auditlogs}
detection:
  sign:
    OperationName: ['Add service principal credentials', 'Update application*Certificates and secrets management']
  sign_federated:
    OperationName: ['Update application', 'Update service principal']
    ModifiedProperties: FederatedIdentityCredentials
  usual_identity:
    initiatedBy.app.displayName: 'Managed Service Identity'
  usual_identity_unified:
    Actor.ID: 'Managed Service Identity'
    UserId|startswith: ServicePrincipal_
  condition: 1 of sign* and not 1 of usual*
fields: [targetResources.displayName, ObjectId, ModifiedProperties.KeyDescription.NewValue]
falsepositives:
  - Rotating an application's secret
---
title: Application allowed to read mail or files, or to manage the directory
id: c855c861-3c71-4e08-8ceb-3fdc6e163317
status: experimental
author: Exhibit
level: medium
tags: [attack.t1528, attack.t1098.003]
logsource: {product: azure, service: auditlogs}
detection:
  sign:
    OperationName: 'Consent to application'
    ModifiedProperties.ConsentAction.Permissions.NewValue|contains:
      [Mail.Read, Mail.Send, MailboxSettings.ReadWrite, EWS.AccessAsUser, full_access_as_app, IMAP.AccessAsUser, 'Files.Read*.All',
       'Sites.Read*.All', Sites.FullControl, Notes.Read.All, Chat.Read, Directory.ReadWrite, Directory.AccessAsUser, RoleManagement.ReadWrite,
       AppRoleAssignment.ReadWrite, Application.ReadWrite, User.ReadWrite.All, Domain.ReadWrite, Policy.ReadWrite,
       UserAuthenticationMethod.ReadWrite, Exchange.ManageAsApp]
  sign_delegated:
    OperationName: ['Add delegated permission grant', 'Add OAuth2PermissionGrant']
    ModifiedProperties.DelegatedPermissionGrant.Scope.NewValue|contains:
      [Mail.Read, Mail.Send, MailboxSettings.ReadWrite, EWS.AccessAsUser, full_access_as_app, IMAP.AccessAsUser, 'Files.Read*.All',
       'Sites.Read*.All', Sites.FullControl, Notes.Read.All, Chat.Read, Directory.ReadWrite, Directory.AccessAsUser, RoleManagement.ReadWrite,
       AppRoleAssignment.ReadWrite, Application.ReadWrite, User.ReadWrite.All, Domain.ReadWrite, Policy.ReadWrite,
       UserAuthenticationMethod.ReadWrite, Exchange.ManageAsApp]
  sign_role:
    OperationName: 'Add app role assignment to service principal'
    ModifiedProperties.AppRole.Value.NewValue|contains:
      [Mail.Read, Mail.Send, MailboxSettings.ReadWrite, EWS.AccessAsUser, full_access_as_app, IMAP.AccessAsUser, 'Files.Read*.All',
       'Sites.Read*.All', Sites.FullControl, Notes.Read.All, Chat.Read, Directory.ReadWrite, Directory.AccessAsUser, RoleManagement.ReadWrite,
       AppRoleAssignment.ReadWrite, Application.ReadWrite, User.ReadWrite.All, Domain.ReadWrite, Policy.ReadWrite,
       UserAuthenticationMethod.ReadWrite, Exchange.ManageAsApp]
  condition: 1 of sign*
fields: [ModifiedProperties.ServicePrincipal.ObjectID.NewValue, targetResources.displayName, ObjectId]
falsepositives:
  - An application that the organisation bought
---
title: Consent given to an application for the whole organisation
id: 2d211eaf-61df-4dc6-baa2-e10a07c5a762
status: experimental
author: Exhibit
level: medium
tags: [attack.t1671, attack.t1550.001]
logsource: {product: azure, service: auditlogs}
detection:
  sign:
    OperationName: 'Consent to application'
    ModifiedProperties.ConsentContext.OnBehalfOfAll.NewValue|contains: 'True'
  usual:
    ModifiedProperties.ConsentAction.Permissions.NewValue|contains:
      [Mail.Read, Mail.Send, MailboxSettings.ReadWrite, EWS.AccessAsUser, full_access_as_app, IMAP.AccessAsUser, 'Files.Read*.All',
       'Sites.Read*.All', Sites.FullControl, Notes.Read.All, Chat.Read, Directory.ReadWrite, Directory.AccessAsUser, RoleManagement.ReadWrite,
       AppRoleAssignment.ReadWrite, Application.ReadWrite, User.ReadWrite.All, Domain.ReadWrite, Policy.ReadWrite,
       UserAuthenticationMethod.ReadWrite, Exchange.ManageAsApp]
  condition: sign and not usual
fields: [targetResources.displayName, ObjectId]
falsepositives:
  - An application that the organisation bought
---
title: Entra application registered or consented to
id: 4a5478bb-33cf-4acc-bda8-d766b3356a5d
status: experimental
author: Exhibit
level: low
tags: [attack.t1671]
logsource: {product: azure, service: auditlogs}
detection:
  sign:
    OperationName: ['Add application', 'Add service principal']
    User|contains: '@'
  sign_consent:
    OperationName: 'Consent to application'
    ModifiedProperties.ConsentContext.OnBehalfOfAll.NewValue|contains: 'False'
  condition: 1 of sign*
fields: [targetResources.displayName, ModifiedProperties.DisplayName.NewValue, ObjectId]
falsepositives:
  - Everyday use
---
title: Entra application's permissions, reply address or audience changed
id: 37961904-5666-45ba-bbbc-c8f52ea253ca
status: experimental
author: Exhibit
level: medium
tags: [attack.t1671, attack.t1098.003]
logsource: {product: azure, service: auditlogs}
detection:
  sign:
    OperationName: 'Update application'
    ModifiedProperties: [RequiredResourceAccess, AppAddress, AvailableToOtherTenants]
    User|contains: '@'
  condition: sign
fields: [targetResources.displayName, ObjectId]
falsepositives:
  - Developers at work
---
title: Another account made owner of an Entra application
id: fb4c2f90-ec15-4cca-bb0e-edbfd1bd59d2
status: experimental
author: Exhibit
level: medium
tags: [attack.t1098.001]
logsource: {product: azure, service: auditlogs}
detection:
  sign:
    OperationName: ['Add owner to application', 'Add owner to service principal']
    TargetUserName|fieldref|neq: User
  condition: sign
fields: [TargetUserName, ModifiedProperties.Application.DisplayName.NewValue]
falsepositives:
  - Handing an application over
---
# The unified log puts a long change in its details, as JSON within JSON.
title: Licence for advanced auditing taken from an account
id: d0590a5d-7f0d-4e80-8ab9-0516bc4f65d2
status: experimental
author: Exhibit
level: medium
tags: [attack.t1685.002]
logsource: {product: azure, service: auditlogs}
detection:
  act:
    OperationName: ['Update user', 'Change user license']
  sign_plan:
    ModifiedProperties.AssignedLicense.NewValue|re: 'DisabledPlans=\[[^\]]*M365_ADVANCED_AUDITING'
  usual:
    ModifiedProperties.AssignedLicense.OldValue|re: 'DisabledPlans=\[[^\]]*M365_ADVANCED_AUDITING'
  sign_details:
    ExtendedProperties.additionalDetails|re: 'NewValue[^{}]*DisabledPlans=\[[^\]]*M365_ADVANCED_AUDITING'
  usual_details:
    ExtendedProperties.additionalDetails|re: 'DisabledPlans=\[[^\]]*M365_ADVANCED_AUDITING[^{}]*NewValue'
  condition: 1 of sign* and act and not 1 of usual*
fields: [TargetUserName]
falsepositives:
  - A change of licences
---
title: Disk key or local administrator's password read from Entra
id: 9e92b497-6614-41ad-8733-2a8830d26b0e
status: experimental
author: Exhibit
level: low
tags: [attack.t1555.006]
logsource: {product: azure, service: auditlogs}
detection:
  sign:
    OperationName: ['Read BitLocker key', 'Reveal local administrator password', 'Recover device local administrator password']
  condition: sign
fields: [targetResources.displayName]
falsepositives:
  - The helpdesk
---
title: Entra administrator took control of all Azure subscriptions
id: 5c75fbe9-454e-4553-bc96-2beea7aa7a7a
status: experimental
author: Exhibit
level: medium
tags: [attack.t1098.003]
logsource: {product: azure, service: auditlogs}
detection:
  sign:
    OperationName|contains: 'elevated their access to User Access Administrator'
  condition: sign
falsepositives:
  - Recovering a subscription
