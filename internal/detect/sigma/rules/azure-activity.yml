title: Access raised to every Azure subscription
id: 4df9526b-8992-49d7-b197-6763359c8d58
status: experimental
author: Exhibit
level: medium
tags: [attack.t1098.003]
logsource: {product: azure, service: activitylogs}
detection:
  sign:
    operationName: 'Microsoft.Authorization/elevateAccess/action'
  condition: sign
falsepositives:
  - Recovering a subscription
---
# Owner, User Access Administrator, and Role Based Access Control Administrator.
title: Azure role assigned that can grant all others
id: 204aee2a-0c50-4177-882b-d85f68a5ed76
status: experimental
author: Exhibit
level: medium
tags: [attack.t1098.003]
logsource: {product: azure, service: activitylogs}
detection:
  sign:
    operationName: 'Microsoft.Authorization/roleAssignments/write'
    properties.requestbody|contains:
      ['8e3af657-a8ff-443c-a75c-2fe8c4bcb635', '18d7d88d-d35e-4fb5-a5c3-7773c20a72d9', f58310d9-a9f6-439a-9e8d-f62e7b41a168]
  sign_classic:
    operationName: ['Microsoft.Authorization/classicAdministrators/write', 'Microsoft.ManagedServices/registrationAssignments/write']
  condition: 1 of sign*
fields: [resourceId]
falsepositives:
  - A new owner
---
title: Azure role assigned or defined
id: f0e012a2-8bd1-429d-919f-80483c22fe4c
status: experimental
author: Exhibit
level: low
tags: [attack.t1098.003]
logsource: {product: azure, service: activitylogs}
detection:
  sign:
    operationName: ['Microsoft.Authorization/roleAssignments/write', 'Microsoft.Authorization/roleDefinitions/write']
  usual:
    properties.requestbody|contains:
      ['8e3af657-a8ff-443c-a75c-2fe8c4bcb635', '18d7d88d-d35e-4fb5-a5c3-7773c20a72d9', f58310d9-a9f6-439a-9e8d-f62e7b41a168]
  condition: sign and not usual
fields: [resourceId]
falsepositives:
  - Everyday administration
---
title: Command run on an Azure machine or cluster from outside it
id: d1cdafd6-9fd4-458a-aa70-da696950ef46
status: experimental
author: Exhibit
level: medium
tags: [attack.t1651]
logsource: {product: azure, service: activitylogs}
detection:
  sign:
    operationName|endswith: ['/runCommand/action', '/runCommands/write']
  sign_script:
    operationName|endswith: '/extensions/write'
    resourceId|contains: [CustomScript, VMAccess, enablevmaccess]
  sign_console:
    operationName: ['Microsoft.SerialConsole/serialPorts/connect/action', 'Microsoft.ContainerInstance/containerGroups/containers/exec/action']
  condition: 1 of sign*
fields: [resourceId]
falsepositives:
  - Administration without a logon
---
title: Azure disk or database exported
id: 954263d9-c1db-450d-9c61-0727ce7cff73
status: experimental
author: Exhibit
level: medium
tags: [attack.t1537]
logsource: {product: azure, service: activitylogs}
detection:
  sign:
    operationName:
      ['Microsoft.Compute/disks/beginGetAccess/action', 'Microsoft.Compute/snapshots/beginGetAccess/action',
       'Microsoft.Sql/servers/databases/export/action']
  condition: sign
fields: [resourceId]
falsepositives:
  - A migration, or a backup product
---
title: Azure logging removed
id: 566c10cb-1149-4311-8622-a42cef52c77c
status: experimental
author: Exhibit
level: medium
tags: [attack.t1685.002]
logsource: {product: azure, service: activitylogs}
detection:
  sign:
    operationName|endswith:
      ['/diagnosticSettings/delete', '/logProfiles/delete', '/flowLogs/delete', 'Microsoft.OperationalInsights/workspaces/delete',
       'Microsoft.OperationalInsights/workspaces/purge/action', '/dataCollectionRules/delete', 'Microsoft.Network/networkWatchers/delete']
  condition: sign
fields: [resourceId]
falsepositives:
  - An environment that is being torn down
---
title: Azure alert, policy or lock removed
id: 0a19bd8a-3c78-4b66-9ab0-2020c1b73edc
status: experimental
author: Exhibit
level: medium
tags: [attack.t1685]
logsource: {product: azure, service: activitylogs}
detection:
  sign:
    operationName:
      ['Microsoft.SecurityInsights/alertRules/delete', 'Microsoft.SecurityInsights/dataConnectors/delete',
       'Microsoft.Security/alertsSuppressionRules/write', 'Microsoft.Security/securityContacts/delete',
       'Microsoft.Insights/activityLogAlerts/delete', 'Microsoft.Authorization/policyAssignments/delete',
       'Microsoft.Authorization/policyExemptions/write', 'Microsoft.Authorization/locks/delete']
  sign_plan:
    operationName: 'Microsoft.Security/pricings/write'
    properties.requestbody|contains: '"Free"'
  condition: 1 of sign*
fields: [resourceId]
falsepositives:
  - Tuning, or a planned removal
---
title: Azure firewall removed or a way in opened
id: 58c42ea8-eb66-4308-bdf4-b657722358b0
status: experimental
author: Exhibit
level: medium
tags: [attack.t1686.001]
logsource: {product: azure, service: activitylogs}
detection:
  sign:
    operationName:
      ['Microsoft.Network/azureFirewalls/delete', 'Microsoft.Network/firewallPolicies/delete',
       'Microsoft.Network/bastionHosts/createShareableLinks/action']
  sign_open:
    operationName|endswith: '/securityRules/write'
    properties.requestbody|contains|all: ['"Inbound"', '"Allow"']
    properties.requestbody|re|i: '"sourceAddressPrefix":\s*"(\*|0\.0\.0\.0/0|Internet)"'
    properties.requestbody|re: 'PortRanges?":\s*\[?"(\*|22|445|1433|3306|3389|5432|598[56])"'
  condition: 1 of sign*
fields: [resourceId]
falsepositives:
  - Planned network work
---
title: Azure network rule changed
id: f862ed6d-2db4-408f-96d3-2b2436187ab7
status: experimental
author: Exhibit
level: low
tags: [attack.t1686.001]
logsource: {product: azure, service: activitylogs}
detection:
  sign:
    operationName|endswith: ['/firewallRules/write', '/securityRules/delete', '/networkSecurityGroups/delete', '/virtualNetworkPeerings/write']
  condition: sign
fields: [resourceId]
falsepositives:
  - Everyday network work
---
title: Keys of an Azure service listed
id: c40a1527-26bf-4fbe-831f-081993ad6c37
status: experimental
author: Exhibit
level: low
tags: [attack.t1552]
logsource: {product: azure, service: activitylogs}
detection:
  sign:
    operationName|endswith:
      ['/listKeys/action', '/listAccountSas/action', '/listCredentials/action', '/listClusterAdminCredential/action',
       '/listConnectionStrings/action', '/publishxml/action', '/regenerateKey/action']
    User|contains: '@'
  condition: sign
fields: [resourceId]
falsepositives:
  - The portal and deployments do this often
---
title: Access to an Azure key vault or managed identity extended
id: 1d805134-d9bc-4a1e-b574-8401bb6ebd5b
status: experimental
author: Exhibit
level: medium
tags: [attack.t1555.006, attack.t1098.001]
logsource: {product: azure, service: activitylogs}
detection:
  sign:
    operationName:
      ['Microsoft.KeyVault/vaults/accessPolicies/write', 'Microsoft.ManagedIdentity/userAssignedIdentities/federatedIdentityCredentials/write']
    User|contains: '@'
  condition: sign
fields: [resourceId]
falsepositives:
  - Onboarding an application
---
title: Azure runbook or its web hook written
id: 8d73bc17-7728-47cb-9b88-25699dd39f30
status: experimental
author: Exhibit
level: medium
tags: [attack.t1648]
logsource: {product: azure, service: activitylogs}
detection:
  sign:
    operationName|startswith: 'Microsoft.Automation/automationAccounts/'
    operationName|endswith: ['/runbooks/publish/action', '/webhooks/write', '/webhooks/action', '/hybridRunbookWorkerGroups/write']
  condition: sign
fields: [resourceId]
falsepositives:
  - Automation by administrators
---
title: Azure storage opened to anyone
id: 845f7b85-a1fe-439e-97a8-c4d6aa30c753
status: experimental
author: Exhibit
level: medium
tags: [attack.t1530]
logsource: {product: azure, service: activitylogs}
detection:
  sign:
    operationName|startswith: 'Microsoft.Storage/storageAccounts/'
    properties.requestbody|re|i: '"publicAccess":\s*"(Blob|Container)"'
  condition: sign
fields: [resourceId]
falsepositives:
  - A public web site
---
title: Azure backups or key vault destroyed
id: fb9ed174-6e67-424c-ae08-e480419d8b9b
status: experimental
author: Exhibit
level: medium
tags: [attack.t1490, attack.t1485]
logsource: {product: azure, service: activitylogs}
detection:
  sign:
    operationName|endswith:
      ['/protectedItems/delete', 'Microsoft.RecoveryServices/vaults/delete', '/backupInstances/delete', '/restorePointCollections/delete',
       '/immutabilityPolicies/delete', '/deletedVaults/purge/action']
    User|contains: '@'
  condition: sign
fields: [resourceId]
falsepositives:
  - A planned removal
---
title: Azure machine or snapshot written
id: 4d981122-3758-4c32-9b70-51911287ddef
status: experimental
author: Exhibit
level: low
tags: [attack.t1578]
logsource: {product: azure, service: activitylogs}
detection:
  sign:
    operationName: ['Microsoft.Compute/virtualMachines/write', 'Microsoft.Compute/virtualMachines/delete', 'Microsoft.Compute/snapshots/write']
    User|contains: '@'
  condition: sign
fields: [resourceId]
falsepositives:
  - Everyday work
---
title: Server registered for AD FS health reporting
id: 5682ee45-0bb7-4bf9-87f5-ebf752c82c05
status: experimental
author: Exhibit
level: medium
tags: [attack.t1556.007]
logsource: {product: azure, service: activitylogs}
detection:
  sign:
    operationName|startswith: 'Microsoft.ADHybridHealthService/services/'
    operationName|endswith: ['/servicemembers/action', '/delete']
  condition: sign
falsepositives:
  - A new federation server
