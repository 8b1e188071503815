title: AWS console entered without a second factor
id: 417822d2-d62e-4891-ad5c-04eb90eff830
status: experimental
author: Exhibit
level: medium
tags: [attack.t1078.004]
logsource: {product: aws, service: cloudtrail}
detection:
  sign:
    eventName: ConsoleLogin
    responseElements.ConsoleLogin: Success
    additionalEventData.MFAUsed: 'No'
    userIdentity.type: [IAMUser, Root]
  condition: sign
falsepositives:
  - An account that was never given MFA
---
title: AWS root user signed in or recovered
id: 87668085-a451-4c31-9990-4c8b739c959d
status: experimental
author: Exhibit
level: medium
tags: [attack.t1078.004]
logsource: {product: aws, service: cloudtrail}
detection:
  sign:
    eventName: ConsoleLogin
    userIdentity.type: Root
    responseElements.ConsoleLogin: Success
    additionalEventData.MFAUsed: 'Yes'
  sign_recovery:
    eventName: [PasswordRecoveryRequested, PasswordRecoveryCompleted, AssumeRoot]
  condition: 1 of sign*
falsepositives:
  - The few tasks that only root can do
---
title: AWS root user acted with a permanent key
id: fc908537-bb00-42e9-b492-4588f2b9d717
status: experimental
author: Exhibit
level: medium
tags: [attack.t1078.004]
logsource: {product: aws, service: cloudtrail}
detection:
  sign:
    userIdentity.type: Root
    userIdentity.accessKeyId|startswith: AKIA
  usual_service:
    userIdentity.invokedBy|endswith: '.amazonaws.com'
  condition: sign and not usual_service
fields: [eventName]
falsepositives:
  - Old scripts
---
title: IAM user created
id: bc588026-da9e-4c11-9a34-8dbcb4daaf3a
status: experimental
author: Exhibit
level: low
tags: [attack.t1136.003]
logsource: {product: aws, service: cloudtrail}
detection:
  sign:
    eventSource: [iam.amazonaws.com, identitystore.amazonaws.com, sso-directory.amazonaws.com]
    eventName: CreateUser
  condition: sign
fields: [requestParameters.userName]
falsepositives:
  - New staff or a new application
---
title: AWS access key created by its owner
id: 2d665537-7956-44d8-bbe7-3e5b0db7d241
status: experimental
author: Exhibit
level: low
tags: [attack.t1098.001]
logsource: {product: aws, service: cloudtrail}
detection:
  sign:
    eventName: CreateAccessKey
  usual_other:
    requestParameters.userName|fieldref|neq: User
  usual_root:
    userIdentity.type: Root
  condition: sign and not 1 of usual*
fields: [responseElements.accessKey.accessKeyId]
falsepositives:
  - Rotating a key
---
title: AWS access key created for another user or by root
id: 73b86384-89f7-4470-84fa-a603d08949d1
status: experimental
author: Exhibit
level: medium
tags: [attack.t1098.001]
logsource: {product: aws, service: cloudtrail}
detection:
  act:
    eventName: CreateAccessKey
  sign:
    requestParameters.userName|fieldref|neq: User
  sign_root:
    userIdentity.type: Root
  condition: 1 of sign* and act
fields: [responseElements.accessKey.accessKeyId, requestParameters.userName]
falsepositives:
  - An administrator who sets up an application
---
title: Console password set for an IAM user
id: c9f349cc-da26-4977-8ff3-256ef5ee4dbe
status: experimental
author: Exhibit
level: medium
tags: [attack.t1098.001]
logsource: {product: aws, service: cloudtrail}
detection:
  sign:
    eventName: [CreateLoginProfile, UpdateLoginProfile]
  condition: sign
fields: [requestParameters.userName]
falsepositives:
  - New staff, or a forgotten password
---
title: Other lasting AWS credential added
id: 6a6f9d15-cd71-4cdb-8b70-e13e4439d218
status: experimental
author: Exhibit
level: low
tags: [attack.t1098.001]
logsource: {product: aws, service: cloudtrail}
detection:
  sign:
    eventName:
      [CreateServiceSpecificCredential, ResetServiceSpecificCredential, UploadSSHPublicKey, UploadSigningCertificate, CreateApiKey,
       CreateKeyPair, ImportKeyPair, UpdateAccessKey]
  condition: sign
fields: [requestParameters.userName, requestParameters.keyName]
falsepositives:
  - A developer's own set-up
---
title: Administrator's rights granted in AWS
id: 77bc128b-b6d9-458d-b272-02dad15327d1
status: experimental
author: Exhibit
level: medium
tags: [attack.t1098.003]
logsource: {product: aws, service: cloudtrail}
detection:
  sign:
    eventName: [AttachUserPolicy, AttachRolePolicy, AttachGroupPolicy]
    requestParameters.policyArn|endswith:
      ['/AdministratorAccess', '/IAMFullAccess', '/PowerUserAccess', '/AWSOrganizationsFullAccess', '/AdministratorAccess-Amplify']
  sign_set:
    eventName: AttachManagedPolicyToPermissionSet
    requestParameters.managedPolicyArn|endswith: ['/AdministratorAccess', '/IAMFullAccess']
  sign_group:
    eventName: AddUserToGroup
    requestParameters.groupName|contains: admin
  condition: 1 of sign*
fields: [requestParameters.userName, requestParameters.roleName, requestParameters.groupName]
falsepositives:
  - A new administrator, or a deployment role
---
title: IAM policy written that allows everything
id: 2cd2acb5-bf82-4460-bac8-eeef062852dd
status: experimental
author: Exhibit
level: medium
tags: [attack.t1098.003]
logsource: {product: aws, service: cloudtrail}
detection:
  sign:
    eventName: [PutUserPolicy, PutRolePolicy, PutGroupPolicy, CreatePolicy, CreatePolicyVersion]
  allows_first:
    requestParameters.policyDocument|re: '"Allow"[^{}]*"Action"\s*:\s*(\[[^\]]*)?"(\*|\*:\*|iam:\*)"'
  allows_last:
    requestParameters.policyDocument|re: '"Action"\s*:\s*(\[[^\]]*)?"(\*|\*:\*|iam:\*)"[^{}]*"Allow"'
  condition: sign and 1 of allows*
fields: [requestParameters.policyName, requestParameters.userName, requestParameters.roleName]
falsepositives:
  - A deployment role
---
title: Rights of an AWS user or group extended
id: f74c69cd-ee73-4311-81b9-e3b4959ef0ce
status: experimental
author: Exhibit
level: low
tags: [attack.t1098.003]
logsource: {product: aws, service: cloudtrail}
detection:
  sign:
    eventName: [AttachUserPolicy, AttachGroupPolicy, PutUserPolicy, PutGroupPolicy, AddUserToGroup, CreateAccountAssignment, CreateGroupMembership]
  usual_admin:
    requestParameters.policyArn|endswith: ['/AdministratorAccess', '/IAMFullAccess', '/PowerUserAccess']
  usual_service:
    userIdentity.invokedBy|endswith: '.amazonaws.com'
  condition: sign and not 1 of usual*
fields: [requestParameters.userName, requestParameters.groupName, requestParameters.policyArn]
falsepositives:
  - Everyday administration
---
title: Limit on an AWS identity lifted
id: 04a842fc-a915-4593-a7e6-b19c3b9ec932
status: experimental
author: Exhibit
level: medium
tags: [attack.t1098.003]
logsource: {product: aws, service: cloudtrail}
detection:
  sign:
    eventName: [DeleteUserPermissionsBoundary, DeleteRolePermissionsBoundary, SetDefaultPolicyVersion]
  usual_service:
    userIdentity.invokedBy|endswith: '.amazonaws.com'
  condition: sign and not usual_service
fields: [requestParameters.userName, requestParameters.roleName, requestParameters.policyArn]
falsepositives:
  - Undoing a policy change
---
title: Who may assume an AWS role was changed
id: ed3ad8f9-336d-4e46-b165-cb2b1ac2f635
status: experimental
author: Exhibit
level: medium
tags: [attack.t1098.003]
logsource: {product: aws, service: cloudtrail}
detection:
  sign:
    eventName: UpdateAssumeRolePolicy
  usual_service:
    userIdentity.invokedBy|endswith: '.amazonaws.com'
  condition: sign and not usual_service
fields: [requestParameters.roleName, OtherAccount, requestParameters.policyDocument]
falsepositives:
  - Onboarding a vendor or a pipeline
---
title: AWS role created for another account or for anyone
id: 12f2fead-92e1-44c1-96d9-fd14471861ff
status: experimental
author: Exhibit
level: medium
tags: [attack.t1098.003, attack.t1199]
logsource: {product: aws, service: cloudtrail}
detection:
  act:
    eventName: CreateRole
  sign:
    OtherAccount|exists: true
  sign_anyone:
    requestParameters.assumeRolePolicyDocument|re: '"(AWS|Principal)"\s*:\s*\[?\s*"\*"'
  usual_service:
    userIdentity.invokedBy|endswith: '.amazonaws.com'
  condition: 1 of sign* and act and not usual_service
fields: [requestParameters.roleName]
falsepositives:
  - Onboarding a vendor, or a role for a sister account
---
title: Outside identity provider trusted by AWS
id: 13c8f210-7403-4f94-b2aa-c69b05d8442a
status: experimental
author: Exhibit
level: medium
tags: [attack.t1484.002]
logsource: {product: aws, service: cloudtrail}
detection:
  sign:
    eventName:
      [CreateSAMLProvider, UpdateSAMLProvider, CreateOpenIDConnectProvider, UpdateOpenIDConnectProviderThumbprint,
       AddClientIDToOpenIDConnectProvider, CreateTrustAnchor, UpdateTrustAnchor, CreateTrustedTokenIssuer,
       EnableExternalIdPConfigurationForDirectory, UpdateExternalIdPConfigurationForDirectory, AssociateIdentityProviderConfig]
  usual_service:
    userIdentity.invokedBy|endswith: '.amazonaws.com'
  condition: sign and not usual_service
fields: [requestParameters.name, requestParameters.url, requestParameters.sAMLProviderArn]
falsepositives:
  - Setting up single sign-on or a pipeline
---
title: Second factor removed from an AWS user
id: b9aa8d9a-f198-4b6d-b9c9-6e654fc80790
status: experimental
author: Exhibit
level: medium
tags: [attack.t1556.006]
logsource: {product: aws, service: cloudtrail}
detection:
  sign:
    eventName: [DeactivateMFADevice, DeleteMfaDeviceForUser]
  condition: sign
fields: [requestParameters.userName]
falsepositives:
  - A lost phone
---
title: Second factor added to an AWS user
id: 2943e8a8-b4cd-45f7-b807-a7c2d8976fe7
status: experimental
author: Exhibit
level: low
tags: [attack.t1098.005]
logsource: {product: aws, service: cloudtrail}
detection:
  sign:
    eventName: EnableMFADevice
  condition: sign
fields: [requestParameters.serialNumber, requestParameters.userName]
falsepositives:
  - A new phone
---
title: AWS password rules removed
id: d8e32d11-4acf-43bf-86b9-5360952c5661
status: experimental
author: Exhibit
level: medium
tags: [attack.t1556]
logsource: {product: aws, service: cloudtrail}
detection:
  sign:
    eventName: DeleteAccountPasswordPolicy
  condition: sign
falsepositives:
  - A move to single sign-on
---
# Such a session outlives the key's deactivation, and can open the console.
title: Federated AWS session made from a user's key
id: bca0072f-2b0c-42f4-be8c-be121f3bc11e
status: experimental
author: Exhibit
level: medium
tags: [attack.t1550.001, attack.t1098.001]
logsource: {product: aws, service: cloudtrail}
detection:
  sign:
    eventName: GetFederationToken
    eventSource: sts.amazonaws.com
  sign_console:
    eventName: [GetSigninToken, ConsoleLogin]
    userIdentity.type: FederatedUser
  condition: 1 of sign*
fields: [requestParameters.name, requestParameters.policy]
falsepositives:
  - An identity broker
---
title: Temporary AWS credentials made from a permanent key
id: f52118be-5a97-459a-93dd-77c706c952fc
status: experimental
author: Exhibit
level: low
tags: [attack.t1550.001]
logsource: {product: aws, service: cloudtrail}
detection:
  sign:
    eventName: GetSessionToken
    userIdentity.type: [IAMUser, Root]
  condition: sign
falsepositives:
  - Working with MFA on the command line
---
title: An EC2 instance's role used to manage or list identities
id: 9f29322d-9ba8-4d05-8799-2dfce48500c4
status: experimental
author: Exhibit
level: medium
tags: [attack.t1552.005, attack.t1078.004]
logsource: {product: aws, service: cloudtrail}
detection:
  sign:
    userIdentity.arn|contains: ':assumed-role/*/i-'
    userIdentity.type: AssumedRole
    eventName:
      [CreateUser, CreateAccessKey, CreateLoginProfile, AttachUserPolicy, PutUserPolicy, ListUsers, ListRoles, ListAccessKeys, GetAccountSummary,
       GetAccountAuthorizationDetails, ConsoleLogin, GetSigninToken]
  condition: sign
falsepositives:
  - A build or administration server
---
title: AWS user, key or password removed
id: 15daaed5-09c7-49c0-8cad-c65d2a3b381c
status: experimental
author: Exhibit
level: low
tags: [attack.t1531]
logsource: {product: aws, service: cloudtrail}
detection:
  sign:
    eventSource: iam.amazonaws.com
    eventName: [DeleteUser, DeleteLoginProfile, DeleteAccessKey, RemoveUserFromGroup]
  condition: sign
fields: [requestParameters.userName]
falsepositives:
  - Staff who leave
---
title: Access to an EKS cluster granted or opened
id: a2ce610d-6129-4b49-bd23-2914d1179fc4
status: experimental
author: Exhibit
level: medium
tags: [attack.t1098.006]
logsource: {product: aws, service: cloudtrail}
detection:
  sign:
    eventName: AssociateAccessPolicy
    requestParameters.policyArn|contains: AdminPolicy
  sign_open:
    eventName: UpdateClusterConfig
    requestParameters.resourcesVpcConfig.publicAccessCidrs: '0.0.0.0/0'
  usual_service:
    userIdentity.invokedBy|endswith: '.amazonaws.com'
  condition: 1 of sign* and not usual_service
fields: [requestParameters.principalArn, requestParameters.name]
falsepositives:
  - A new cluster administrator
---
title: Identity given an entry to an EKS cluster
id: 1b23b6ec-5357-4de4-b930-c876a9e2682b
status: experimental
author: Exhibit
level: low
tags: [attack.t1098.006]
logsource: {product: aws, service: cloudtrail}
detection:
  sign:
    eventName: [CreateAccessEntry, CreatePodIdentityAssociation]
  usual_service:
    userIdentity.invokedBy|endswith: '.amazonaws.com'
  condition: sign and not usual_service
fields: [requestParameters.principalArn]
falsepositives:
  - A new developer or node group
---
title: AWS called from an attack tool or system
id: 1f04bbbc-072b-4a7f-a8ab-c901f110d89d
status: experimental
author: Exhibit
level: medium
tags: [attack.t1078.004, attack.t1580]
logsource: {product: aws, service: cloudtrail}
detection:
  sign:
    userAgent|contains: [kali, parrot, pentoo, blackarch, pacu, trufflehog, cloudfox, 'scout suite', scoutsuite, weirdaal, enumerate-iam]
  condition: sign
fields: [eventName]
falsepositives:
  - An agreed security test
---
title: All of an AWS account's rights or credentials listed
id: 99d97c34-0e76-4f3d-845a-93516c03a2c1
status: experimental
author: Exhibit
level: low
tags: [attack.t1087.004, attack.t1069.003]
logsource: {product: aws, service: cloudtrail}
detection:
  sign:
    eventName: [GetAccountAuthorizationDetails, GenerateCredentialReport, GetCredentialReport, SimulatePrincipalPolicy]
  usual_service:
    userIdentity.invokedBy|endswith: '.amazonaws.com'
  condition: sign and not usual_service
falsepositives:
  - Audits and posture tools
