title: AWS secret read
id: 1ef32721-288f-471e-bda5-f986419210e3
name: aws_secret_read
status: experimental
author: Exhibit
level: informational
logsource: {product: aws, service: cloudtrail}
detection:
  sign:
    eventName: GetSecretValue
  usual_service:
    userIdentity.invokedBy|endswith: '.amazonaws.com'
  condition: sign and not usual_service
---
title: Many AWS secrets read by one identity
id: 436227e2-8c3c-49b9-bbc7-a960d5c7399f
status: experimental
author: Exhibit
level: medium
tags: [attack.t1555.006]
correlation:
  type: value_count
  rules: [aws_secret_read]
  group-by: [User]
  timespan: 10m
  condition: {field: requestParameters.secretId, gte: 10}
falsepositives:
  - An application that loads its secrets, or a deployment
---
title: Batch of AWS secrets read
id: bff9ed13-45bf-4b28-99a1-f22e183e7fbe
name: aws_secret_batch
status: experimental
author: Exhibit
level: informational
logsource: {product: aws, service: cloudtrail}
detection:
  sign:
    eventName: BatchGetSecretValue
  usual:
    requestParameters.filters.key|exists: true
  usual_service:
    userIdentity.invokedBy|endswith: '.amazonaws.com'
  condition: sign and not 1 of usual*
---
title: Secrets Manager emptied in batches
id: accb4254-829a-45e2-928d-4e971dd51a19
status: experimental
author: Exhibit
level: medium
tags: [attack.t1555.006]
correlation:
  type: event_count
  rules: [aws_secret_batch]
  group-by: [User]
  timespan: 10m
  condition: {gte: 3}
falsepositives:
  - An application that loads its secrets
---
title: AWS parameter decrypted
id: 25e5b011-35da-4d38-9c8d-76a8525018be
name: aws_parameter_read
status: experimental
author: Exhibit
level: informational
logsource: {product: aws, service: cloudtrail}
detection:
  sign:
    eventName: GetParameter
    requestParameters.withDecryption: 'true'
  usual:
    userAgent|contains: ['Terraform/', 'OpenTofu/', pulumi]
  usual_service:
    userIdentity.invokedBy|endswith: '.amazonaws.com'
  condition: sign and not 1 of usual*
---
title: Many AWS parameters decrypted one by one
id: b374e672-7773-4f96-b190-d6472cecea79
status: experimental
author: Exhibit
level: medium
tags: [attack.t1555.006]
correlation:
  type: value_count
  rules: [aws_parameter_read]
  group-by: [User]
  timespan: 5m
  condition: {field: requestParameters.name, gte: 20}
falsepositives:
  - An application that loads its settings, or a deployment
---
title: Start-up script of an EC2 instance read
id: c191fea2-dd7e-4dbe-a174-2a27cc21cb6a
name: aws_user_data_read
status: experimental
author: Exhibit
level: informational
logsource: {product: aws, service: cloudtrail}
detection:
  sign:
    eventName: DescribeInstanceAttribute
    requestParameters.attribute: userData
  usual:
    userAgent|contains: ['Terraform/', 'OpenTofu/', pulumi]
  usual_service:
    userIdentity.invokedBy|endswith: '.amazonaws.com'
  condition: sign and not 1 of usual*
---
title: Start-up scripts of several EC2 instances read
id: 25d3a739-7ecf-4e4c-bc83-32702596638a
status: experimental
author: Exhibit
level: medium
tags: [attack.t1552, attack.t1580]
correlation:
  type: value_count
  rules: [aws_user_data_read]
  group-by: [User]
  timespan: 10m
  condition: {field: requestParameters.instanceId, gte: 3}
falsepositives:
  - Posture tools
---
title: AWS call refused
id: 77c10858-a5da-4029-a347-7f316a9d0331
name: aws_call_refused
status: experimental
author: Exhibit
level: informational
logsource: {product: aws, service: cloudtrail}
detection:
  sign:
    errorCode|contains: [AccessDenied, UnauthorizedOperation]
  usual:
    sessionCredentialFromConsole: 'true'
  usual_service:
    userIdentity.invokedBy|endswith: '.amazonaws.com'
  condition: sign and not 1 of usual*
---
title: One identity was refused many different AWS calls
id: 2daaad74-7972-47b5-a7e2-19f5ce0f2ea3
status: experimental
author: Exhibit
level: medium
tags: [attack.t1580, attack.t1526]
correlation:
  type: value_count
  rules: [aws_call_refused]
  group-by: [User]
  timespan: 10m
  condition: {field: eventName, gte: 8}
falsepositives:
  - A user with few rights who opens the console
---
title: AWS role refused
id: 91445d10-e8f1-4120-8c01-905ce3de0b2e
name: aws_role_refused
status: experimental
author: Exhibit
level: informational
logsource: {product: aws, service: cloudtrail}
detection:
  sign:
    eventName: AssumeRole
    errorCode: AccessDenied
  usual_service:
    userIdentity.invokedBy|endswith: '.amazonaws.com'
  condition: sign and not usual_service
---
title: Many AWS roles tried and refused
id: 38f1ded5-0806-4479-87fe-9dbd1a8f3a80
status: experimental
author: Exhibit
level: medium
tags: [attack.t1548.005, attack.t1087.004]
correlation:
  type: value_count
  rules: [aws_role_refused]
  group-by: [User]
  timespan: 10m
  condition: {field: errorMessage, gte: 5}
falsepositives:
  - A broken script
---
title: An EC2 instance's role listed resources
id: afcf4764-c8d1-45ae-9128-e37b5e1384c7
name: aws_instance_listing
status: experimental
author: Exhibit
level: informational
logsource: {product: aws, service: cloudtrail}
detection:
  sign:
    userIdentity.arn|contains: ':assumed-role/*/i-'
    eventName:
      [GetCallerIdentity, ListBuckets, ListUsers, ListRoles, GetAccountSummary, GetAccountAuthorizationDetails, DescribeInstances,
       DescribeSnapshots, DescribeTrails, ListDetectors, ListSecrets, 'ListFunctions*', DescribeDBInstances, DescribeOrganization, ListKeys]
  condition: sign
---
title: An EC2 instance's role surveyed the account
id: 21ca9dc6-2023-4080-87f8-36d9553eb9e9
status: experimental
author: Exhibit
level: medium
tags: [attack.t1580, attack.t1552.005]
correlation:
  type: value_count
  rules: [aws_instance_listing]
  group-by: [userIdentity.arn]
  timespan: 10m
  condition: {field: eventName, gte: 4}
falsepositives:
  - An inventory or build server
---
title: An EC2 instance's role called AWS
id: 3ba2e941-0d39-4b06-961b-084628c65940
name: aws_instance_call
status: experimental
author: Exhibit
level: informational
logsource: {product: aws, service: cloudtrail}
detection:
  sign:
    userIdentity.arn|contains: ':assumed-role/*/i-'
    SourceIp|cidr: '0.0.0.0/0'
  usual:
    vpcEndpointId|exists: true
  usual_private:
    SourceIp|cidr: ['10.0.0.0/8', '172.16.0.0/12', '192.168.0.0/16']
  usual_service:
    userIdentity.invokedBy|endswith: '.amazonaws.com'
  condition: sign and not 1 of usual*
---
title: An EC2 instance's credentials used from several addresses
id: 3f503fba-0211-4f68-a4e4-68c28ad42825
status: experimental
author: Exhibit
level: medium
tags: [attack.t1552.005, attack.t1078.004]
correlation:
  type: value_count
  rules: [aws_instance_call]
  group-by: [userIdentity.accessKeyId]
  timespan: 6h
  condition: {field: SourceIp, gte: 2}
falsepositives:
  - An instance behind several gateways
---
title: AWS resources listed
id: 47458106-66e8-4213-a126-df454385ebf6
name: aws_listing
status: experimental
author: Exhibit
level: informational
logsource: {product: aws, service: cloudtrail}
detection:
  sign:
    eventName:
      [ListBuckets, ListUsers, ListRoles, ListGroups, ListPolicies, ListAccessKeys, ListAttachedUserPolicies, ListUserPolicies,
       GetAccountSummary, GetAccountAuthorizationDetails, DescribeInstances, DescribeSnapshots, DescribeTrails, ListDetectors, ListSecrets,
       DescribeParameters, 'ListFunctions*', DescribeDBInstances, DescribeOrganization, ListAccounts, ListKeys, ListTables, ListClusters,
       ListHostedZones, DescribeRepositories, ListStacks, ListIdentities]
  usual:
    userAgent|contains: ['Terraform/', 'OpenTofu/', pulumi]
  usual_console:
    sessionCredentialFromConsole: 'true'
  usual_service:
    userIdentity.invokedBy|endswith: '.amazonaws.com'
  condition: sign and not 1 of usual*
---
title: AWS account surveyed across its services
id: 3d8cddf8-1e89-4c85-9537-a1be88507c72
status: experimental
author: Exhibit
level: medium
tags: [attack.t1580, attack.t1526, attack.t1087.004]
correlation:
  type: value_count
  rules: [aws_listing]
  group-by: [User]
  timespan: 10m
  condition: {field: eventName, gte: 10}
falsepositives:
  - Audits and posture tools
---
title: AWS mail service looked at
id: 8b624ab6-de6b-47b0-89f2-20bea34bacdc
name: aws_mail_survey
status: experimental
author: Exhibit
level: informational
logsource: {product: aws, service: cloudtrail}
detection:
  sign:
    eventSource: ses.amazonaws.com
    eventName:
      [GetSendQuota, GetAccountSendingEnabled, GetAccount, ListIdentities, ListEmailIdentities, ListVerifiedEmailAddresses,
       GetIdentityVerificationAttributes]
  usual_console:
    sessionCredentialFromConsole: 'true'
  usual_service:
    userIdentity.invokedBy|endswith: '.amazonaws.com'
  condition: sign and not 1 of usual*
---
title: AWS mail service sized up for sending
id: 432d8b27-ca5a-43b7-a41a-f6721281ffb7
status: experimental
author: Exhibit
level: medium
tags: [attack.t1526, attack.t1496.004]
correlation:
  type: value_count
  rules: [aws_mail_survey]
  group-by: [User]
  timespan: 10m
  condition: {field: eventName, gte: 3}
falsepositives:
  - Setting up a mailing service
---
title: Systems Manager session asked for
id: 363805a3-2fe8-4f60-a465-847cf17d15b9
name: aws_session
status: experimental
author: Exhibit
level: informational
logsource: {product: aws, service: cloudtrail}
detection:
  sign:
    eventSource: ssm.amazonaws.com
    eventName: StartSession
  condition: sign
---
title: Sessions opened on several AWS servers in quick succession
id: 67e487c3-ba42-459d-b8cc-b4e20cbcbf28
status: experimental
author: Exhibit
level: medium
tags: [attack.t1021.008, attack.t1651]
correlation:
  type: value_count
  rules: [aws_session]
  group-by: [User]
  timespan: 5m
  condition: {field: requestParameters.target, gte: 3}
falsepositives:
  - Ansible over Systems Manager
---
title: EC2 instance asked for
id: ec84c506-acb3-43b9-9252-3205cd103327
name: aws_launch
status: experimental
author: Exhibit
level: informational
logsource: {product: aws, service: cloudtrail}
detection:
  sign:
    eventName: [RunInstances, RequestSpotInstances, CreateFleet]
  usual_service:
    userIdentity.invokedBy|endswith: '.amazonaws.com'
  condition: sign and not usual_service
---
title: EC2 instances launched in several regions
id: 139d8e2a-24fc-470d-a231-b8b4f6edff2f
status: experimental
author: Exhibit
level: medium
tags: [attack.t1535, attack.t1496.001]
correlation:
  type: value_count
  rules: [aws_launch]
  group-by: [User]
  timespan: 1h
  condition: {field: awsRegion, gte: 4}
falsepositives:
  - A deployment across regions
---
title: S3 object deleted
id: f4eb29c8-ca1e-441b-9fd0-2ae45c364986
name: aws_object_deleted
status: experimental
author: Exhibit
level: informational
logsource: {product: aws, service: cloudtrail}
detection:
  sign:
    eventName: [DeleteObject, DeleteObjects]
    userIdentity.type: [IAMUser, Root, FederatedUser]
  usual_service:
    userIdentity.invokedBy|endswith: '.amazonaws.com'
  condition: sign and not usual_service
---
title: Many S3 objects deleted by one identity
id: f3eabf39-aeb1-43b5-9e4d-76967ca9f4ea
status: experimental
author: Exhibit
level: medium
tags: [attack.t1485]
correlation:
  type: event_count
  rules: [aws_object_deleted]
  group-by: [User, requestParameters.bucketName]
  timespan: 5m
  condition: {gte: 30}
falsepositives:
  - Clean-up jobs
---
title: S3 object downloaded
id: b71eb1fd-6251-41e0-a98f-4195bf7b2d36
name: aws_object_read
status: experimental
author: Exhibit
level: informational
logsource: {product: aws, service: cloudtrail}
detection:
  sign:
    eventName: GetObject
    userIdentity.type: [IAMUser, Root, FederatedUser]
  usual_service:
    userIdentity.invokedBy|endswith: '.amazonaws.com'
  condition: sign and not usual_service
---
title: Many S3 objects downloaded with a user's own credentials
id: e20b6f85-3bed-49e8-9e62-a616527e827b
status: experimental
author: Exhibit
level: medium
tags: [attack.t1530]
correlation:
  type: value_count
  rules: [aws_object_read]
  group-by: [User]
  timespan: 5m
  condition: {field: requestParameters.key, gte: 100}
falsepositives:
  - Synchronising a folder
---
title: AWS store or user deleted
id: d255d041-e93d-44de-b5f3-dd57792a779c
name: aws_store_deleted
status: experimental
author: Exhibit
level: informational
logsource: {product: aws, service: cloudtrail}
detection:
  sign:
    eventName:
      [DeleteBucket, DeleteDBInstance, DeleteDBCluster, DeleteTable, DeleteFileSystem, DeleteSnapshot, DeleteDBSnapshot, DeleteUser,
       DeleteLoginProfile, DeleteSecret]
  usual:
    userAgent|contains: ['Terraform/', 'OpenTofu/', pulumi]
  usual_service:
    userIdentity.invokedBy|endswith: '.amazonaws.com'
  condition: sign and not 1 of usual*
---
title: Many AWS stores or users deleted by one identity
id: 355e4449-cdf2-4f12-8ed4-9d6a176f51ec
status: experimental
author: Exhibit
level: medium
tags: [attack.t1485, attack.t1531]
correlation:
  type: event_count
  rules: [aws_store_deleted]
  group-by: [User]
  timespan: 10m
  condition: {gte: 10}
falsepositives:
  - An environment that is being torn down
---
title: Versions of S3 objects listed
id: c3f4d0b1-b061-48a1-afb3-f228a08bd694
name: aws_versions_listed
status: experimental
author: Exhibit
level: informational
logsource: {product: aws, service: cloudtrail}
detection:
  sign:
    eventName: [ListObjectVersions, GetBucketObjectVersions]
  usual:
    userAgent|contains: ['Terraform/', 'OpenTofu/', pulumi]
  condition: sign and not usual
---
title: Every version in an S3 bucket listed, and objects then deleted
id: 7f64db19-9cfd-4322-a2ac-58a5a55a12ca
status: experimental
author: Exhibit
level: medium
tags: [attack.t1485, attack.t1490]
correlation:
  type: temporal_ordered
  rules: [aws_versions_listed, aws_object_deleted]
  group-by: [User, requestParameters.bucketName]
  timespan: 10m
falsepositives:
  - Emptying a bucket before it is removed
