title: EC2 snapshot or image shared outside the account
id: acca49c6-c9d5-49d4-8f00-c20fa6e6e143
status: experimental
author: Exhibit
level: medium
tags: [attack.t1537]
logsource: {product: aws, service: cloudtrail}
detection:
  act:
    eventName: [ModifySnapshotAttribute, ModifyImageAttribute]
  sign:
    requestParameters.createVolumePermission.add.items.userId|exists: true
  sign_public:
    requestParameters.createVolumePermission.add.items.group: all
  sign_image:
    requestParameters.launchPermission.add.items.userId|exists: true
  sign_public_image:
    requestParameters.launchPermission.add.items.group: all
  sign_organisation:
    requestParameters.launchPermission.add.items.organizationArn|exists: true
  usual_service:
    userIdentity.invokedBy|endswith: '.amazonaws.com'
  condition: 1 of sign* and act and not usual_service
fields: [requestParameters.snapshotId, requestParameters.imageId]
falsepositives:
  - Sharing with a sister account or a scanner
---
title: Shared EBS snapshot used by another account
id: af5cb08f-0167-43c0-8b14-e0f9928b900e
status: experimental
author: Exhibit
level: medium
tags: [attack.t1537]
logsource: {product: aws, service: cloudtrail}
detection:
  sign:
    eventName: [SharedSnapshotCopyInitiated, SharedSnapshotVolumeCreated]
    userIdentity.accountId|fieldref|neq: recipientAccountId
  condition: sign
falsepositives:
  - A sister account or a scanner
---
title: Database snapshot shared outside the AWS account
id: 05e03307-db0b-422e-94aa-e349f42a800d
status: experimental
author: Exhibit
level: medium
tags: [attack.t1537]
logsource: {product: aws, service: cloudtrail}
detection:
  sign:
    eventName: [ModifyDBSnapshotAttribute, ModifyDBClusterSnapshotAttribute]
    requestParameters.valuesToAdd|exists: true
  sign_warehouse:
    eventName: [AuthorizeSnapshotAccess, AuthorizeDataShare]
  usual_service:
    userIdentity.invokedBy|endswith: '.amazonaws.com'
  condition: 1 of sign* and not usual_service
fields: [requestParameters.dBSnapshotIdentifier, requestParameters.dBClusterSnapshotIdentifier]
falsepositives:
  - Sharing with a sister account
---
title: AWS server or database exported to a bucket
id: 9e3f519f-20e9-4dce-9b72-6c7bd437ebdc
status: experimental
author: Exhibit
level: medium
tags: [attack.t1537, attack.t1213.006]
logsource: {product: aws, service: cloudtrail}
detection:
  sign:
    eventName: [CreateInstanceExportTask, ExportImage, CreateStoreImageTask, StartExportTask, ExportTableToPointInTime]
  usual_service:
    userIdentity.invokedBy|endswith: '.amazonaws.com'
  condition: sign and not usual_service
falsepositives:
  - A migration, or an export for analysis
---
title: RDS database made public or its master password reset
id: a8e0ede9-218f-470f-a7cd-99c44f5da8c4
status: experimental
author: Exhibit
level: medium
tags: [attack.t1098, attack.t1213.006]
logsource: {product: aws, service: cloudtrail}
detection:
  act:
    eventName: [ModifyDBInstance, ModifyDBCluster, RestoreDBInstanceFromDBSnapshot]
  sign:
    requestParameters.publiclyAccessible: 'true'
  sign_password:
    requestParameters.masterUserPassword|exists: true
  usual_service:
    userIdentity.invokedBy|endswith: '.amazonaws.com'
  condition: 1 of sign* and act and not usual_service
fields: [requestParameters.dBInstanceIdentifier, requestParameters.dBClusterIdentifier]
falsepositives:
  - A forgotten password
---
title: S3 bucket's policy admits another account or anyone
id: fec2b42f-a5b1-43e6-aa72-37b46069623e
status: experimental
author: Exhibit
level: medium
tags: [attack.t1537, attack.t1530]
logsource: {product: aws, service: cloudtrail}
detection:
  act:
    eventName: PutBucketPolicy
  sign:
    OtherAccount|exists: true
  anyone:
    requestParameters.bucketPolicy.Statement.Principal: '\*'
  anyone_aws:
    requestParameters.bucketPolicy.Statement.Principal.AWS: '\*'
  denies:
    requestParameters.bucketPolicy.Statement.Effect: Deny
  usual_service:
    userIdentity.invokedBy|endswith: '.amazonaws.com'
  condition: act and (sign or 1 of anyone* and not denies) and not usual_service
fields: [requestParameters.bucketName]
falsepositives:
  - A public web site, or a partner's access
---
title: S3 bucket or object made public by its access list
id: a5bd518c-52e3-4e72-b49d-45a121669449
status: experimental
author: Exhibit
level: medium
tags: [attack.t1530]
logsource: {product: aws, service: cloudtrail}
detection:
  act:
    eventName: [PutBucketAcl, PutObjectAcl, CreateBucket]
  sign:
    requestParameters.x-amz-acl: [public-read, public-read-write, authenticated-read]
  sign_grant:
    requestParameters.AccessControlPolicy.AccessControlList.Grant.Grantee.URI|endswith: ['/AllUsers', '/AuthenticatedUsers']
  condition: 1 of sign* and act
fields: [requestParameters.bucketName]
falsepositives:
  - A public web site
---
title: Block on public S3 access lifted
id: 2971e578-9233-4515-b8a0-646ca59e8f92
status: experimental
author: Exhibit
level: medium
tags: [attack.t1530, attack.t1685]
logsource: {product: aws, service: cloudtrail}
detection:
  sign:
    eventName: [DeleteBucketPublicAccessBlock, DeleteAccountPublicAccessBlock]
  sign_off:
    eventName: [PutBucketPublicAccessBlock, PutAccountPublicAccessBlock]
    requestParameters.PublicAccessBlockConfiguration.BlockPublicPolicy: 'false'
  usual_service:
    userIdentity.invokedBy|endswith: '.amazonaws.com'
  condition: 1 of sign* and not usual_service
fields: [requestParameters.bucketName]
falsepositives:
  - A public web site
---
title: S3 bucket set to copy itself elsewhere
id: b50d4c89-92f4-4f22-9372-696839b55320
status: experimental
author: Exhibit
level: medium
tags: [attack.t1537, attack.t1020]
logsource: {product: aws, service: cloudtrail}
detection:
  sign:
    eventName: PutBucketReplication
  usual_service:
    userIdentity.invokedBy|endswith: '.amazonaws.com'
  condition: sign and not usual_service
fields: [requestParameters.bucketName, requestParameters.ReplicationConfiguration.Rule.Destination.Bucket]
falsepositives:
  - Disaster recovery
---
title: AWS key, secret, queue or registry shared with another account
id: 6b4da072-84e7-43b1-926e-e488e59c6dea
status: experimental
author: Exhibit
level: medium
tags: [attack.t1537, attack.t1098]
logsource: {product: aws, service: cloudtrail}
detection:
  sign:
    eventName:
      [PutKeyPolicy, CreateGrant, PutResourcePolicy, SetRepositoryPolicy, PutRegistryPolicy, SetQueueAttributes, SetTopicAttributes,
       PutBackupVaultAccessPolicy, PutFileSystemPolicy, PutAccessPointPolicy, PutPermission]
    OtherAccount|exists: true
  sign_share:
    eventName: CreateResourceShare
    requestParameters.allowExternalPrincipals: 'true'
  sign_document:
    eventName: ModifyDocumentPermission
    requestParameters.accountIdsToAdd|exists: true
  usual_service:
    userIdentity.invokedBy|endswith: '.amazonaws.com'
  condition: 1 of sign* and not usual_service
falsepositives:
  - A sister account or a vendor
---
title: Secrets Manager asked for secrets in bulk
id: a3276d72-35d2-47a4-a418-05f29dc064c0
status: experimental
author: Exhibit
level: medium
tags: [attack.t1555.006]
logsource: {product: aws, service: cloudtrail}
detection:
  sign:
    eventName: BatchGetSecretValue
    requestParameters.filters.key|exists: true
  usual_service:
    userIdentity.invokedBy|endswith: '.amazonaws.com'
  condition: sign and not usual_service
falsepositives:
  - An application that loads its secrets by a filter
---
title: Whole tree of AWS parameters decrypted
id: d8b6e214-9e0d-45b1-8a85-58998db5a818
status: experimental
author: Exhibit
level: medium
tags: [attack.t1555.006]
logsource: {product: aws, service: cloudtrail}
detection:
  sign:
    eventName: GetParametersByPath
    requestParameters.path: '/'
    requestParameters.withDecryption: 'true'
  condition: sign
falsepositives:
  - An export for a migration
---
title: AWS parameters decrypted in batches with a user's own credentials
id: b711e84d-5aa1-4fcf-a649-6b0d29c0c1f9
status: experimental
author: Exhibit
level: medium
tags: [attack.t1555.006]
logsource: {product: aws, service: cloudtrail}
detection:
  sign:
    eventName: [GetParameters, GetParametersByPath]
    requestParameters.withDecryption: 'true'
    userIdentity.type: [IAMUser, Root]
  usual:
    requestParameters.path: '/'
  usual_service:
    userIdentity.invokedBy|endswith: '.amazonaws.com'
  condition: sign and not 1 of usual*
fields: [requestParameters.names, requestParameters.path]
falsepositives:
  - A developer who runs an application locally
---
title: AWS secret read with a user's own credentials
id: bfbbb6a8-9136-4d47-843f-7a74659eedcc
status: experimental
author: Exhibit
level: low
tags: [attack.t1555.006]
logsource: {product: aws, service: cloudtrail}
detection:
  sign:
    eventName: GetSecretValue
    userIdentity.type: [IAMUser, Root, FederatedUser]
  usual_service:
    userIdentity.invokedBy|endswith: '.amazonaws.com'
  condition: sign and not usual_service
fields: [requestParameters.secretId]
falsepositives:
  - Developers and old applications
---
title: S3 objects rewritten under a key that AWS does not hold
id: be5823da-4a9f-44f0-9f85-80fc36a70574
status: experimental
author: Exhibit
level: medium
tags: [attack.t1486]
logsource: {product: aws, service: cloudtrail}
detection:
  act:
    eventName: [CopyObject, PutObject]
  sign:
    requestParameters.x-amz-server-side-encryption-customer-algorithm|exists: true
  sign_applied:
    additionalEventData.SSEApplied: SSE_C
  condition: 1 of sign* and act
fields: [requestParameters.bucketName, requestParameters.key]
falsepositives:
  - An application that brings its own keys
---
title: Ransom note put in an S3 bucket
id: a06b554f-20c3-4e25-af50-e1bbf4885810
status: experimental
author: Exhibit
level: medium
tags: [attack.t1486, attack.t1485]
logsource: {product: aws, service: cloudtrail}
detection:
  sign:
    eventName: PutObject
    requestParameters.key|contains:
      ['ransom*.txt', 'ransom*.htm', 'how*decrypt', 'how*recover*files', 'how*restore*files', 'decrypt*instructions', 'restore*your*files',
       'recover*your*data']
  condition: sign
fields: [requestParameters.bucketName]
falsepositives:
  - Papers about ransomware
---
title: KMS key disabled, set for deletion or fed from outside
id: 496cd0e3-46c1-4128-af12-75c8d5a299f3
status: experimental
author: Exhibit
level: medium
tags: [attack.t1486, attack.t1485]
logsource: {product: aws, service: cloudtrail}
detection:
  service:
    eventSource: kms.amazonaws.com
  sign:
    eventName: [ScheduleKeyDeletion, DisableKey, ImportKeyMaterial, DeleteImportedKeyMaterial, CreateCustomKeyStore, DisconnectCustomKeyStore]
  sign_lockout:
    requestParameters.bypassPolicyLockoutSafetyCheck: 'true'
  usual_service:
    userIdentity.invokedBy|endswith: '.amazonaws.com'
  condition: 1 of sign* and service and not usual_service
fields: [requestParameters.keyId]
falsepositives:
  - Retiring a key
---
title: AWS backups or old versions given up
id: 06c08ce7-e469-4160-811e-f369e5bb96d5
status: experimental
author: Exhibit
level: medium
tags: [attack.t1490]
logsource: {product: aws, service: cloudtrail}
detection:
  sign:
    eventName:
      [DeleteBackupVault, DeleteBackupPlan, DeleteRecoveryPoint, DeleteBackupVaultLockConfiguration, DeleteBackupVaultAccessPolicy,
       DeleteDBInstanceAutomatedBackup, UnlockSnapshot]
  sign_versions:
    eventName: PutBucketVersioning
    requestParameters.VersioningConfiguration.Status: Suspended
  sign_database:
    eventName: [ModifyDBInstance, ModifyDBCluster]
    requestParameters.backupRetentionPeriod: 0
  usual_service:
    userIdentity.invokedBy|endswith: '.amazonaws.com'
  condition: 1 of sign* and not usual_service
fields: [requestParameters.bucketName, requestParameters.backupVaultName, requestParameters.dBInstanceIdentifier]
falsepositives:
  - Cutting the cost of storage
---
title: AWS storage or database deleted
id: 3a2db204-e5f0-4b75-a811-1b0b73b40d72
status: experimental
author: Exhibit
level: low
tags: [attack.t1485]
logsource: {product: aws, service: cloudtrail}
detection:
  sign:
    eventName:
      [DeleteBucket, DeleteDBInstance, DeleteDBCluster, DeleteTable, DeleteFileSystem, DeleteVolume, DeleteSnapshot, DeleteDBSnapshot,
       DeleteDBClusterSnapshot, DeleteCluster, DeleteRepository]
  usual_service:
    userIdentity.invokedBy|endswith: '.amazonaws.com'
  condition: sign and not usual_service
fields: [requestParameters.bucketName, requestParameters.dBInstanceIdentifier, requestParameters.tableName, requestParameters.snapshotId]
falsepositives:
  - Everyday clean-up
