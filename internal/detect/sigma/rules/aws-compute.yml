title: Windows administrator's password asked of EC2
id: 90c685a2-2dfc-450d-9b9c-b51a66048d41
status: experimental
author: Exhibit
level: medium
tags: [attack.t1555, attack.t1552]
logsource: {product: aws, service: cloudtrail}
detection:
  sign:
    eventName: [GetPasswordData, GetInstanceAccessDetails, DownloadDefaultKeyPair, GetRelationalDatabaseMasterUserPassword]
  usual_service:
    userIdentity.invokedBy|endswith: '.amazonaws.com'
  condition: sign and not usual_service
fields: [requestParameters.instanceId]
falsepositives:
  - The first logon to a new instance
---
title: Start-up script of an EC2 instance replaced
id: de54f6c2-4c17-457d-88f6-e06b363e2089
status: experimental
author: Exhibit
level: medium
tags: [attack.t1059.009, attack.t1578.005]
logsource: {product: aws, service: cloudtrail}
detection:
  sign:
    eventName: ModifyInstanceAttribute
  data:
    requestParameters.userData|exists: true
  data_value:
    requestParameters.userData.value|exists: true
  data_named:
    requestParameters.attribute: userData
  usual_service:
    userIdentity.invokedBy|endswith: '.amazonaws.com'
  condition: sign and 1 of data* and not usual_service
fields: [requestParameters.instanceId]
falsepositives:
  - Changing how a server is set up
---
title: Start-up script of a SageMaker notebook set
id: 66840da6-2fa0-4811-a9d4-6d12af779eb4
status: experimental
author: Exhibit
level: medium
tags: [attack.t1059.009, attack.t1546]
logsource: {product: aws, service: cloudtrail}
detection:
  sign:
    eventName: [CreateNotebookInstanceLifecycleConfig, UpdateNotebookInstanceLifecycleConfig, CreateStudioLifecycleConfig]
  sign_attach:
    eventName: UpdateNotebookInstance
    requestParameters.lifecycleConfigName|exists: true
  usual_service:
    userIdentity.invokedBy|endswith: '.amazonaws.com'
  condition: 1 of sign* and not usual_service
fields: [requestParameters.notebookInstanceLifecycleConfigName, requestParameters.notebookInstanceName]
falsepositives:
  - A data team's own set-up
---
title: Shell commands sent to servers through Systems Manager
id: 6b3f4b91-a2fb-4b76-a67c-470d6663d739
status: experimental
author: Exhibit
level: medium
tags: [attack.t1651]
logsource: {product: aws, service: cloudtrail}
detection:
  sign:
    eventName: SendCommand
    requestParameters.documentName|contains:
      [RunShellScript, RunPowerShellScript, RunRemoteScript, RunDocument, RunAnsiblePlaybook, ApplyAnsiblePlaybooks, RunSaltState]
  sign_standing:
    eventName: [CreateAssociation, UpdateAssociation]
    requestParameters.name|contains: [RunShellScript, RunPowerShellScript, RunRemoteScript]
  usual_service:
    userIdentity.invokedBy|endswith: '.amazonaws.com'
  condition: 1 of sign* and not usual_service
fields: [requestParameters.instanceIds]
falsepositives:
  - Administration without SSH
---
title: Session opened on an AWS server or container
id: 921bc669-c73b-4d32-b13c-da235b011ca4
status: experimental
author: Exhibit
level: low
tags: [attack.t1021.008]
logsource: {product: aws, service: cloudtrail}
detection:
  sign:
    eventName: [StartSession, ResumeSession, ExecuteCommand, CreatePresignedNotebookInstanceUrl, OpenTunnel]
    eventSource: [ssm.amazonaws.com, ecs.amazonaws.com, sagemaker.amazonaws.com, ec2-instance-connect.amazonaws.com]
  usual_service:
    userIdentity.invokedBy|endswith: '.amazonaws.com'
  condition: sign and not usual_service
fields: [requestParameters.target, requestParameters.documentName, requestParameters.command]
falsepositives:
  - Everyday administration
---
title: SSH key pushed to an EC2 instance
id: 80e0e09a-43d8-4ea2-800c-b2f21bf48246
status: experimental
author: Exhibit
level: medium
tags: [attack.t1021.008, attack.t1098.004]
logsource: {product: aws, service: cloudtrail}
detection:
  sign:
    eventName: [SendSSHPublicKey, SendSerialConsoleSSHPublicKey]
  condition: sign
fields: [requestParameters.instanceId, requestParameters.instanceOSUser]
falsepositives:
  - Administrators who use Instance Connect
---
title: Outside machine may join Systems Manager
id: f19e04fb-7c4e-410e-badf-5c52181081d6
status: experimental
author: Exhibit
level: medium
tags: [attack.t1219]
logsource: {product: aws, service: cloudtrail}
detection:
  sign:
    eventSource: ssm.amazonaws.com
    eventName: CreateActivation
  condition: sign
fields: [requestParameters.iamRole]
falsepositives:
  - Managing servers on the premises
---
title: EC2 instance with graphics or AI processors launched
id: 7e2e937b-de87-4159-868a-9f0d935d57ec
status: experimental
author: Exhibit
level: medium
tags: [attack.t1496.001, attack.t1578.002]
logsource: {product: aws, service: cloudtrail}
detection:
  act:
    eventName: [RunInstances, RequestSpotInstances]
  sign:
    requestParameters.instanceType|startswith: [p2., p3., p3dn., p4, p5, p6, g3, g4, g5, g6, dl1., dl2, trn, inf, f1., f2.]
  sign_spot:
    requestParameters.launchSpecification.instanceType|startswith: [p2., p3., p3dn., p4, p5, p6, g3, g4, g5, g6, dl1., dl2, trn, inf, f1., f2.]
  sign_huge:
    requestParameters.instanceType|endswith: ['.metal', '.24xlarge', '.32xlarge', '.48xlarge']
  usual_service:
    userIdentity.invokedBy|endswith: '.amazonaws.com'
  condition: 1 of sign* and act and not usual_service
fields: [awsRegion]
falsepositives:
  - Machine learning and rendering
---
title: EC2 instance launched by a person or a script
id: 2c82d60f-35f4-4086-b31d-8bba62b94114
status: experimental
author: Exhibit
level: low
tags: [attack.t1578.002]
logsource: {product: aws, service: cloudtrail}
detection:
  sign:
    eventName: [RunInstances, RequestSpotInstances, RequestSpotFleet, CreateFleet, CreateInstances]
  usual:
    requestParameters.instanceType|startswith: [p2., p3., p3dn., p4, p5, p6, g3, g4, g5, g6, dl1., dl2, trn, inf, f1., f2.]
  usual_service:
    userIdentity.invokedBy|endswith: '.amazonaws.com'
  condition: sign and not 1 of usual*
fields: [responseElements.instancesSet.items.instanceId, requestParameters.instanceType, awsRegion]
falsepositives:
  - Everyday work
---
title: Role of a running EC2 instance changed
id: cc6b8e99-da88-42ec-b0b7-97577820b655
status: experimental
author: Exhibit
level: low
tags: [attack.t1548.005]
logsource: {product: aws, service: cloudtrail}
detection:
  sign:
    eventName: [AssociateIamInstanceProfile, ReplaceIamInstanceProfileAssociation]
  usual_service:
    userIdentity.invokedBy|endswith: '.amazonaws.com'
  condition: sign and not usual_service
falsepositives:
  - Everyday administration
---
title: Snapshot or image made of an AWS disk or database
id: 43514d74-7e6a-47f0-81f6-ce10882338d5
status: experimental
author: Exhibit
level: low
tags: [attack.t1578.001]
logsource: {product: aws, service: cloudtrail}
detection:
  sign:
    eventName: [CreateSnapshot, CreateSnapshots, CopySnapshot, CreateImage, CreateDBSnapshot, CreateDBClusterSnapshot]
  usual_service:
    userIdentity.invokedBy|endswith: '.amazonaws.com'
  condition: sign and not usual_service
fields: [requestParameters.volumeId, requestParameters.instanceId, requestParameters.dBInstanceIdentifier]
falsepositives:
  - Backups
---
title: AWS disk or database restored from a snapshot
id: 14fa84ac-76ee-494a-a735-4a7067db818c
status: experimental
author: Exhibit
level: low
tags: [attack.t1578.004]
logsource: {product: aws, service: cloudtrail}
detection:
  sign:
    eventName: [CreateReplaceRootVolumeTask, RestoreDBInstanceFromDBSnapshot, RestoreDBClusterFromSnapshot, RestoreDBInstanceToPointInTime]
  usual_service:
    userIdentity.invokedBy|endswith: '.amazonaws.com'
  condition: sign and not usual_service
falsepositives:
  - Recovery, or a copy for testing
---
title: EC2 instance terminated by a person or a script
id: 2b77a1be-fa2c-4727-b8bf-31f509236cae
status: experimental
author: Exhibit
level: low
tags: [attack.t1578.003]
logsource: {product: aws, service: cloudtrail}
detection:
  sign:
    eventName: TerminateInstances
  usual_service:
    userIdentity.invokedBy|endswith: '.amazonaws.com'
  condition: sign and not usual_service
fields: [requestParameters.instancesSet.items.instanceId]
falsepositives:
  - Everyday work
---
title: Lambda function opened to another account or to anyone
id: f7f81e67-cf3a-4aeb-803e-81c3c79064ec
status: experimental
author: Exhibit
level: medium
tags: [attack.t1648, attack.t1098]
logsource: {product: aws, service: cloudtrail}
detection:
  sign:
    eventName|startswith: [AddPermission, AddLayerVersionPermission]
    requestParameters.principal: '\*'
  sign_account:
    eventName|startswith: [AddPermission, AddLayerVersionPermission]
    OtherAccount|exists: true
  sign_url:
    eventName|startswith: [CreateFunctionUrlConfig, UpdateFunctionUrlConfig]
    requestParameters.authType: NONE
  service:
    eventSource: lambda.amazonaws.com
  condition: 1 of sign* and service
fields: [requestParameters.functionName, requestParameters.statementId]
falsepositives:
  - A public web hook, or a sister account
---
title: Layer added to an existing Lambda function
id: 6760a510-7084-4c8a-b026-f1f84c3cddfa
status: experimental
author: Exhibit
level: medium
tags: [attack.t1648, attack.t1546]
logsource: {product: aws, service: cloudtrail}
detection:
  sign:
    eventName|startswith: UpdateFunctionConfiguration
    requestParameters.layers|exists: true
  usual_service:
    userIdentity.invokedBy|endswith: '.amazonaws.com'
  condition: sign and not usual_service
fields: [requestParameters.functionName]
falsepositives:
  - Adding a monitoring agent or a library
---
title: Lambda function created or its code replaced
id: c5307bfd-ab2a-4e23-8cef-a2ade609995f
status: experimental
author: Exhibit
level: low
tags: [attack.t1648]
logsource: {product: aws, service: cloudtrail}
detection:
  sign:
    eventSource: lambda.amazonaws.com
    eventName|startswith: [CreateFunction2, UpdateFunctionCode]
  usual_by_user:
    eventName|startswith: UpdateFunctionCode
    userIdentity.type: [IAMUser, Root]
  usual_service:
    userIdentity.invokedBy|endswith: '.amazonaws.com'
  condition: sign and not 1 of usual*
fields: [requestParameters.functionName, requestParameters.role]
falsepositives:
  - Deployments
---
title: Lambda function's code replaced with a user's own credentials
id: a8f68aa2-7519-4e78-8252-0d24f78b9c61
status: experimental
author: Exhibit
level: medium
tags: [attack.t1648, attack.t1525]
logsource: {product: aws, service: cloudtrail}
detection:
  sign:
    eventName|startswith: UpdateFunctionCode
    userIdentity.type: [IAMUser, Root]
  usual_service:
    userIdentity.invokedBy|endswith: '.amazonaws.com'
  condition: sign and not usual_service
fields: [requestParameters.functionName]
falsepositives:
  - A developer or an old pipeline that deploys without a role
---
title: Glue development endpoint given a key or a role
id: 3477ce3e-7b4b-493c-8662-84a2ced1d566
status: experimental
author: Exhibit
level: medium
tags: [attack.t1548.005, attack.t1098.004]
logsource: {product: aws, service: cloudtrail}
detection:
  sign:
    eventSource: glue.amazonaws.com
    eventName: [CreateDevEndpoint, UpdateDevEndpoint]
  usual_service:
    userIdentity.invokedBy|endswith: '.amazonaws.com'
  condition: sign and not usual_service
fields: [requestParameters.endpointName, requestParameters.roleArn]
falsepositives:
  - A data engineer's own endpoint
---
title: Container image pushed or task defined in AWS
id: d491f141-50a3-4eba-881a-f8dd7525c369
status: experimental
author: Exhibit
level: low
tags: [attack.t1525, attack.t1610]
logsource: {product: aws, service: cloudtrail}
detection:
  sign:
    eventName: [PutImage, RegisterTaskDefinition, RegisterImage, ImportImage]
  usual_service:
    userIdentity.invokedBy|endswith: '.amazonaws.com'
  condition: sign and not usual_service
fields: [requestParameters.repositoryName, requestParameters.family, requestParameters.containerDefinitions.image]
falsepositives:
  - Deployments
---
title: ECS task defined to mine or to take its own credentials
id: ffa7a2b3-11f8-422d-bf18-23f45a786371
status: experimental
author: Exhibit
level: high
tags: [attack.t1610, attack.t1496.001]
logsource: {product: aws, service: cloudtrail}
detection:
  act:
    eventName: RegisterTaskDefinition
  sign:
    requestParameters.containerDefinitions.command|contains: ['stratum+tcp', xmrig, AWS_CONTAINER_CREDENTIALS_RELATIVE_URI, '/dev/tcp/*0>&1']
  sign_image:
    requestParameters.containerDefinitions.image|contains: [xmrig, cpuminer]
  condition: 1 of sign* and act
fields: [requestParameters.family]
falsepositives:
  - A security test
---
title: Copy of a VPC's traffic set up
id: 1e716726-1347-4d7f-87bf-bb24187e2846
status: experimental
author: Exhibit
level: medium
tags: [attack.t1040, attack.t1020.001]
logsource: {product: aws, service: cloudtrail}
detection:
  sign:
    eventName: [CreateTrafficMirrorSession, CreateTrafficMirrorTarget]
  usual_service:
    userIdentity.invokedBy|endswith: '.amazonaws.com'
  condition: sign and not usual_service
falsepositives:
  - Feeding a network sensor
---
title: Access to Bedrock's models requested
id: 9f579d43-d229-4285-ad17-2feee0150d0f
status: experimental
author: Exhibit
level: medium
tags: [attack.t1496.004]
logsource: {product: aws, service: cloudtrail}
detection:
  sign:
    eventName: [PutUseCaseForModelAccess, PutFoundationModelEntitlement, CreateFoundationModelAgreement, CreateProvisionedModelThroughput]
  usual_service:
    userIdentity.invokedBy|endswith: '.amazonaws.com'
  condition: sign and not usual_service
fields: [requestParameters.modelId]
falsepositives:
  - A team that starts to use them
---
title: Bedrock's models tried without the right, or with a permanent key
id: 0730ca79-e16b-4625-b6f2-efc2988418df
status: experimental
author: Exhibit
level: medium
tags: [attack.t1496.004]
logsource: {product: aws, service: cloudtrail}
detection:
  act:
    eventSource|startswith: bedrock
    eventName|startswith: [InvokeModel, Converse]
  sign:
    errorCode|contains: [AccessDenied, Validation]
  sign_key:
    userIdentity.accessKeyId|startswith: AKIA
  condition: 1 of sign* and act
fields: [requestParameters.modelId, awsRegion]
falsepositives:
  - A developer who tries them out
---
title: AWS mail or text sending opened up
id: 0ae4f88b-591f-47d3-961a-aeaf37fa660c
status: experimental
author: Exhibit
level: medium
tags: [attack.t1496.004, attack.t1496.003]
logsource: {product: aws, service: cloudtrail}
detection:
  sign:
    eventSource: ses.amazonaws.com
    eventName:
      [PutAccountDetails, UpdateAccountSendingEnabled, PutAccountSendingAttributes, VerifyEmailIdentity, VerifyEmailAddress,
       VerifyDomainIdentity, CreateEmailIdentity, PutIdentityPolicy]
  sign_text:
    eventName: SetSMSAttributes
  usual_service:
    userIdentity.invokedBy|endswith: '.amazonaws.com'
  condition: 1 of sign* and not usual_service
fields: [requestParameters.emailAddress, requestParameters.emailIdentity, requestParameters.domain]
falsepositives:
  - Setting up a mailing service
---
title: Limits on AWS mail or text sending looked up
id: 469693f0-cc7b-4cac-b6ac-fb6134d0f56c
status: experimental
author: Exhibit
level: low
tags: [attack.t1526]
logsource: {product: aws, service: cloudtrail}
detection:
  sign:
    eventSource: ses.amazonaws.com
    eventName: [GetSendQuota, GetAccountSendingEnabled, GetAccount]
  sign_text:
    eventName: [GetSMSAttributes, GetSMSSandboxAccountStatus]
  usual_service:
    userIdentity.invokedBy|endswith: '.amazonaws.com'
  condition: 1 of sign* and not usual_service
falsepositives:
  - Monitoring of a mailing service
---
title: Domain unlocked or moved away from Route 53
id: b81cc2f9-fc6b-4f18-8323-5360d7af16bf
status: experimental
author: Exhibit
level: medium
tags: [attack.t1584.001]
logsource: {product: aws, service: cloudtrail}
detection:
  sign:
    eventName:
      [DisableDomainTransferLock, TransferDomainToAnotherAwsAccount, RetrieveDomainAuthCode, UpdateDomainNameservers, DisableHostedZoneDNSSEC]
  condition: sign
fields: [requestParameters.domainName]
falsepositives:
  - A planned change of registrar
---
title: DNS records changed in Route 53
id: 89171394-f6a7-4e02-be4e-b97551dbc1fa
status: experimental
author: Exhibit
level: low
tags: [attack.t1584.002]
logsource: {product: aws, service: cloudtrail}
detection:
  sign:
    eventName: [ChangeResourceRecordSets, AssociateVPCWithHostedZone, DeleteHostedZone]
  usual_service:
    userIdentity.invokedBy|endswith: '.amazonaws.com'
  condition: sign and not usual_service
fields: [requestParameters.changeBatch.changes.resourceRecordSet.name]
falsepositives:
  - Deployments
