title: CloudTrail logging stopped
id: b3dc9580-c653-4c38-a6ab-2cfd67db96ec
status: experimental
author: Exhibit
level: high
tags: [attack.t1685.002]
logsource: {product: aws, service: cloudtrail}
detection:
  sign:
    eventSource: cloudtrail.amazonaws.com
    eventName: [StopLogging, StopEventDataStoreIngestion]
  usual_service:
    userIdentity.invokedBy|endswith: '.amazonaws.com'
  condition: sign and not usual_service
fields: [requestParameters.name]
falsepositives:
  - A trail that is being retired
---
title: CloudTrail trail or its store deleted
id: f1022f68-c847-4dd2-9c54-c997a2d7b172
status: experimental
author: Exhibit
level: medium
tags: [attack.t1685.002]
logsource: {product: aws, service: cloudtrail}
detection:
  sign:
    eventSource: cloudtrail.amazonaws.com
    eventName: [DeleteTrail, DeleteEventDataStore, DeleteChannel, DeregisterOrganizationDelegatedAdmin]
  usual_service:
    userIdentity.invokedBy|endswith: '.amazonaws.com'
  condition: sign and not usual_service
fields: [requestParameters.name]
falsepositives:
  - An environment that is being torn down
---
title: What CloudTrail records, or where, was changed
id: 27f8f361-ce30-46a5-9f95-cbb654259055
status: experimental
author: Exhibit
level: medium
tags: [attack.t1685.002]
logsource: {product: aws, service: cloudtrail}
detection:
  sign:
    eventSource: cloudtrail.amazonaws.com
    eventName: [UpdateTrail, PutEventSelectors, PutInsightSelectors, UpdateEventDataStore]
  usual_service:
    userIdentity.invokedBy|endswith: '.amazonaws.com'
  condition: sign and not usual_service
fields: [requestParameters.trailName, requestParameters.name, requestParameters.eventSelectors.includeManagementEvents, requestParameters.eventSelectors.readWriteType, requestParameters.s3BucketName]
falsepositives:
  - Setting up a trail, or cutting its cost
---
title: AWS network or service logging turned off
id: 69c86449-8164-4868-ab75-ca793361c856
status: experimental
author: Exhibit
level: medium
tags: [attack.t1685.002]
logsource: {product: aws, service: cloudtrail}
detection:
  sign:
    eventName:
      [DeleteFlowLogs, DeleteResolverQueryLogConfig, DisassociateResolverQueryLogConfig, DeleteQueryLoggingConfig,
       DeleteModelInvocationLoggingConfiguration, DeleteLoggingConfiguration, DeleteRealtimeLogConfig, DisableLogging, DeleteDataLake,
       DeleteAwsLogSource]
  sign_cluster:
    eventName: UpdateClusterConfig
    requestParameters.logging.clusterLogging.enabled: 'false'
    requestParameters.logging.clusterLogging.types: [audit, authenticator]
  usual_service:
    userIdentity.invokedBy|endswith: '.amazonaws.com'
  condition: 1 of sign* and not usual_service
fields: [requestParameters.DeleteFlowLogsRequest.FlowLogId.content, requestParameters.resolverQueryLogConfigId]
falsepositives:
  - An environment that is being torn down
---
title: Access logging of an S3 bucket turned off
id: 0ea72d24-520a-484b-97d0-f5e9498dfcae
status: experimental
author: Exhibit
level: medium
tags: [attack.t1685.002]
logsource: {product: aws, service: cloudtrail}
detection:
  sign:
    eventName: PutBucketLogging
    requestParameters.bucketName|exists: true
  usual:
    requestParameters.BucketLoggingStatus.LoggingEnabled.TargetBucket|exists: true
  usual_service:
    userIdentity.invokedBy|endswith: '.amazonaws.com'
  condition: sign and not 1 of usual*
falsepositives:
  - Cutting the cost of logs
---
title: CloudWatch logs, alarms or event rules removed
id: 472eac6d-e44e-4b56-8fd8-9fbb6ba8a472
status: experimental
author: Exhibit
level: low
tags: [attack.t1685.002]
logsource: {product: aws, service: cloudtrail}
detection:
  sign:
    eventSource: [logs.amazonaws.com, monitoring.amazonaws.com, events.amazonaws.com]
    eventName:
      [DeleteLogGroup, DeleteLogStream, DeleteSubscriptionFilter, DeleteMetricFilter, DeleteAlarms, DisableAlarmActions, DeleteRule, DisableRule,
       RemoveTargets]
  usual_service:
    userIdentity.invokedBy|endswith: '.amazonaws.com'
  condition: sign and not usual_service
fields: [requestParameters.logGroupName, requestParameters.alarmNames, requestParameters.name]
falsepositives:
  - Everyday clean-up
---
title: CloudWatch group of audit logs deleted or shortened
id: 180a2209-fb0a-44f9-baf6-15f52252e7af
status: experimental
author: Exhibit
level: medium
tags: [attack.t1685.002]
logsource: {product: aws, service: cloudtrail}
detection:
  sign:
    eventName: [DeleteLogGroup, DeleteLogStream]
  sign_short:
    eventName: PutRetentionPolicy
    requestParameters.retentionInDays|lte: 3
  audit:
    requestParameters.logGroupName|contains: [trail, audit, security, guardduty]
  usual_service:
    userIdentity.invokedBy|endswith: '.amazonaws.com'
  condition: 1 of sign* and audit and not usual_service
falsepositives:
  - An environment that is being torn down
---
title: S3 objects set to expire within days
id: 0bfa8cc3-81df-49e1-af5a-fec55829d399
status: experimental
author: Exhibit
level: medium
tags: [attack.t1485.001, attack.t1685.002]
logsource: {product: aws, service: cloudtrail}
detection:
  sign:
    eventName: [PutBucketLifecycle, PutBucketLifecycleConfiguration]
    requestParameters.LifecycleConfiguration.Rule.Expiration.Days|lte: 3
  usual_service:
    userIdentity.invokedBy|endswith: '.amazonaws.com'
  condition: sign and not usual_service
fields: [requestParameters.bucketName]
falsepositives:
  - A bucket for scratch files
---
title: AWS Config recording stopped or removed
id: 87251e72-b534-4871-9f1a-0485a47ecb42
status: experimental
author: Exhibit
level: medium
tags: [attack.t1685.002]
logsource: {product: aws, service: cloudtrail}
detection:
  sign:
    eventSource: config.amazonaws.com
    eventName:
      [StopConfigurationRecorder, DeleteConfigurationRecorder, DeleteDeliveryChannel, DeleteConfigurationAggregator, DeleteConfigRule,
       DeleteOrganizationConfigRule, DeleteConformancePack]
  usual_service:
    userIdentity.invokedBy|endswith: '.amazonaws.com'
  condition: sign and not usual_service
falsepositives:
  - Moving the account under central management
---
title: GuardDuty turned off or cut from its administrator
id: 7beca97f-bbce-46d7-91e2-b42ac7466bb5
status: experimental
author: Exhibit
level: medium
tags: [attack.t1685]
logsource: {product: aws, service: cloudtrail}
detection:
  service:
    eventSource: guardduty.amazonaws.com
  sign:
    eventName:
      [DeleteDetector, DeleteMembers, DisassociateMembers, StopMonitoringMembers, DisassociateFromMasterAccount,
       DisassociateFromAdministratorAccount, DeletePublishingDestination, DisableOrganizationAdminAccount, DeleteMalwareProtectionPlan]
  sign_off:
    eventName: UpdateDetector
    requestParameters.enable: 'false'
  sign_feature:
    eventName: [UpdateDetector, UpdateMemberDetectors]
    requestParameters.features.status: DISABLED
  usual_service:
    userIdentity.invokedBy|endswith: '.amazonaws.com'
  condition: 1 of sign* and service and not usual_service
fields: [requestParameters.detectorId]
falsepositives:
  - Moving the account under central management
---
title: GuardDuty told to trust addresses or hide findings
id: 4a9f3db5-0bb6-43c4-b023-8ed87ae382d1
status: experimental
author: Exhibit
level: medium
tags: [attack.t1685]
logsource: {product: aws, service: cloudtrail}
detection:
  service:
    eventSource: guardduty.amazonaws.com
  sign:
    eventName: [CreateIPSet, UpdateIPSet, DeleteThreatIntelSet, CreateTrustedEntitySet, UpdateTrustedEntitySet]
  sign_filter:
    eventName: [CreateFilter, UpdateFilter]
    requestParameters.action: ARCHIVE
  condition: 1 of sign* and service
fields: [requestParameters.name, requestParameters.location]
falsepositives:
  - Tuning by the security team
---
title: AWS security service turned off
id: 717cca07-930a-483f-a891-6a9d0e4e2129
status: experimental
author: Exhibit
level: medium
tags: [attack.t1685]
logsource: {product: aws, service: cloudtrail}
detection:
  sign:
    eventName:
      [DisableSecurityHub, DisableSecurityHubV2, BatchDisableStandards, DisableImportFindingsForProduct, DisableMacie, DeleteAnalyzer,
       DeleteGuardrail]
  sign_member:
    eventSource: [securityhub.amazonaws.com, macie2.amazonaws.com, detective.amazonaws.com, inspector2.amazonaws.com, shield.amazonaws.com]
    eventName:
      [Disable, DeleteGraph, DeleteMembers, DisassociateMembers, DisassociateFromMasterAccount, DisassociateFromAdministratorAccount,
       DeleteProtection, DeleteInsight]
  usual_service:
    userIdentity.invokedBy|endswith: '.amazonaws.com'
  condition: 1 of sign* and not usual_service
falsepositives:
  - Moving the account under central management
---
title: AWS security findings archived or suppressed
id: 50af0104-0e2f-4682-aee7-8478e445e557
status: experimental
author: Exhibit
level: low
tags: [attack.t1685]
logsource: {product: aws, service: cloudtrail}
detection:
  sign:
    eventName: [ArchiveFindings, CreateArchiveRule]
  sign_hub:
    eventName: BatchUpdateFindings
    requestParameters.Workflow.Status: SUPPRESSED
  condition: 1 of sign*
falsepositives:
  - Everyday triage
---
title: AWS account taken out of its organisation
id: 385eb93d-2e79-4a2e-91b3-a779f6c70103
status: experimental
author: Exhibit
level: high
tags: [attack.t1666]
logsource: {product: aws, service: cloudtrail}
detection:
  sign:
    eventSource: organizations.amazonaws.com
    eventName: LeaveOrganization
  condition: sign
falsepositives:
  - An account that was sold or handed over
---
title: AWS organisation or its guardrails changed
id: 8eb216a4-593f-4343-a5d9-356449248602
status: experimental
author: Exhibit
level: medium
tags: [attack.t1666]
logsource: {product: aws, service: cloudtrail}
detection:
  sign:
    eventSource: organizations.amazonaws.com
    eventName:
      [RemoveAccountFromOrganization, DeleteOrganization, MoveAccount, InviteAccountToOrganization, AcceptHandshake, CreateAccount, CloseAccount,
       DetachPolicy, DeletePolicy, UpdatePolicy, DisablePolicyType, DisableAWSServiceAccess, RegisterDelegatedAdministrator]
  usual_service:
    userIdentity.invokedBy|endswith: '.amazonaws.com'
  condition: sign and not usual_service
fields: [requestParameters.accountId, requestParameters.policyId, requestParameters.targetId, requestParameters.servicePrincipal]
falsepositives:
  - Reorganising accounts
---
title: Security group opened to the whole internet on a sensitive port
id: 61b61190-710a-4f7c-9fc5-00bd25a449c2
status: experimental
author: Exhibit
level: medium
tags: [attack.t1686.001]
logsource: {product: aws, service: cloudtrail}
detection:
  act:
    eventName: [AuthorizeSecurityGroupIngress, ModifySecurityGroupRules]
  anyone_list:
    requestParameters.ipPermissions.items.ipRanges.items.cidrIp|endswith: ['/0', '/1']
  anyone_v6:
    requestParameters.ipPermissions.items.ipv6Ranges.items.cidrIpv6: '::/0'
  anyone_plain:
    requestParameters.cidrIp|endswith: ['/0', '/1']
  anyone_edit:
    requestParameters.ModifySecurityGroupRulesRequest.SecurityGroupRule.SecurityGroupRule.CidrIpv4|endswith: ['/0', '/1']
  port_list:
    requestParameters.ipPermissions.items.fromPort:
      ['-1', 0, 1, 21, 22, 23, 135, 445, 1433, 1521, 2049, 2375, 2376, 2379, 3306, 3389, 5432, 5900, 5985, 5986, 6379, 9200, 10250, 11211, 27017]
  port_all:
    requestParameters.ipPermissions.items.ipProtocol: '-1'
  port_plain:
    requestParameters.fromPort:
      ['-1', 0, 1, 21, 22, 23, 135, 445, 1433, 1521, 2049, 2375, 2376, 2379, 3306, 3389, 5432, 5900, 5985, 5986, 6379, 9200, 10250, 11211, 27017]
  port_plain_all:
    requestParameters.ipProtocol: '-1'
  port_edit:
    requestParameters.ModifySecurityGroupRulesRequest.SecurityGroupRule.SecurityGroupRule.FromPort:
      ['-1', 0, 1, 21, 22, 23, 135, 445, 1433, 1521, 2049, 2375, 2376, 2379, 3306, 3389, 5432, 5900, 5985, 5986, 6379, 9200, 10250, 11211, 27017]
  condition: act and 1 of anyone* and 1 of port*
fields: [requestParameters.groupId]
falsepositives:
  - A bastion, or a hurried administrator
---
title: AWS network rules or paths changed
id: 4f489140-3368-4c18-be6b-d6494d46a8c7
status: experimental
author: Exhibit
level: low
tags: [attack.t1686.001]
logsource: {product: aws, service: cloudtrail}
detection:
  sign:
    eventName:
      [CreateNetworkAclEntry, ReplaceNetworkAclEntry, DeleteNetworkAclEntry, DeleteNetworkAcl, CreateVpcPeeringConnection,
       AcceptVpcPeeringConnection, AuthorizeDBSecurityGroupIngress, OpenInstancePublicPorts, PutInstancePublicPorts, CreateClientVpnEndpoint]
  usual_service:
    userIdentity.invokedBy|endswith: '.amazonaws.com'
  condition: sign and not usual_service
falsepositives:
  - Everyday network work
---
title: AWS web or network firewall removed
id: 4fa134c2-a846-415c-929b-1da61c99193e
status: experimental
author: Exhibit
level: medium
tags: [attack.t1686.001]
logsource: {product: aws, service: cloudtrail}
detection:
  sign:
    eventName: [DeleteWebACL, DisassociateWebACL, DeleteFirewall, DeleteFirewallPolicy, DisassociateFirewallRuleGroup, DeleteFirewallRuleGroup]
  usual_service:
    userIdentity.invokedBy|endswith: '.amazonaws.com'
  condition: sign and not usual_service
falsepositives:
  - An environment that is being torn down
---
title: AWS region enabled or quota raised
id: 46eb1123-3091-4d1b-86a2-e08f82c228fd
status: experimental
author: Exhibit
level: medium
tags: [attack.t1535, attack.t1578.005]
logsource: {product: aws, service: cloudtrail}
detection:
  sign:
    eventName: [EnableRegion, RequestServiceQuotaIncrease]
  usual_service:
    userIdentity.invokedBy|endswith: '.amazonaws.com'
  condition: sign and not usual_service
fields: [requestParameters.RegionName, requestParameters.serviceCode, requestParameters.quotaCode]
falsepositives:
  - Planned growth
---
title: Default protection of EC2 disks or metadata weakened
id: 0eb10e6f-6e47-48b4-8d28-37c865437d8b
status: experimental
author: Exhibit
level: medium
tags: [attack.t1578.005]
logsource: {product: aws, service: cloudtrail}
detection:
  sign:
    eventName: [DisableEbsEncryptionByDefault, DisableSnapshotBlockPublicAccess, DisableImageBlockPublicAccess, EnableSerialConsoleAccess]
  sign_metadata:
    eventName: ModifyInstanceMetadataOptions
    requestParameters.ModifyInstanceMetadataOptionsRequest.HttpTokens: optional
  usual_service:
    userIdentity.invokedBy|endswith: '.amazonaws.com'
  condition: 1 of sign* and not usual_service
falsepositives:
  - Old software that needs it
---
title: AWS account's contacts or cost alerts changed
id: ed2de438-4df9-495f-9d55-e7e6eca049fb
status: experimental
author: Exhibit
level: medium
tags: [attack.t1098]
logsource: {product: aws, service: cloudtrail}
detection:
  sign:
    eventName:
      [PutAlternateContact, DeleteAlternateContact, PutContactInformation, StartPrimaryEmailUpdate, AcceptPrimaryEmailUpdate,
       UpdateAccountEmailAddress, DeleteBudget, DeleteAnomalyMonitor, DeleteAnomalySubscription]
  usual_service:
    userIdentity.invokedBy|endswith: '.amazonaws.com'
  condition: sign and not usual_service
falsepositives:
  - A change of staff
