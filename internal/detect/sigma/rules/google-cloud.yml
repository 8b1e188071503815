title: Google Cloud logs deleted or diverted
id: cae0fe04-a58f-4fc4-bca0-45e48f778736
status: experimental
author: Exhibit
level: medium
tags: [attack.t1685.002]
logsource: {product: gcp, service: gcp.audit}
detection:
  sign:
    protoPayload.methodName|endswith:
      ['.DeleteSink', '.UpdateSink', '.CreateExclusion', '.UpdateExclusion', ConfigServiceV2.DeleteBucket, '.DeleteLog']
  sign_audit:
    protoPayload.serviceData.policyDelta.auditConfigDeltas.action: REMOVE
  sign_exempt:
    protoPayload.serviceData.policyDelta.auditConfigDeltas.exemptedMember|exists: true
  condition: 1 of sign*
fields: [protoPayload.resourceName]
falsepositives:
  - Cutting the cost of logs
---
title: Key made for a Google service account
id: 0a9540ff-8024-4b03-8b79-14f0eb9298f9
status: experimental
author: Exhibit
level: medium
tags: [attack.t1098.001]
logsource: {product: gcp, service: gcp.audit}
detection:
  sign:
    protoPayload.methodName|endswith: ['.CreateServiceAccountKey', '.UploadServiceAccountKey', storage.hmacKeys.create]
  condition: sign
fields: [protoPayload.response.name, protoPayload.resourceName]
falsepositives:
  - An application that runs elsewhere
---
title: Google service account created
id: 01c833e5-ff1f-4821-8603-c796af40152a
status: experimental
author: Exhibit
level: low
tags: [attack.t1136.003]
logsource: {product: gcp, service: gcp.audit}
detection:
  sign:
    protoPayload.methodName|endswith: '.CreateServiceAccount'
  condition: sign
fields: [protoPayload.response.email]
falsepositives:
  - A new application
---
title: Powerful role granted in Google Cloud
id: 7ef11635-e205-4005-b66e-2c7b0d6ee045
status: experimental
author: Exhibit
level: medium
tags: [attack.t1098.003]
logsource: {product: gcp, service: gcp.audit}
detection:
  sign:
    protoPayload.serviceData.policyDelta.bindingDeltas.action: ADD
    protoPayload.serviceData.policyDelta.bindingDeltas.role|endswith:
      ['roles/owner', 'roles/editor', '.organizationAdmin', '.projectIamAdmin', '.securityAdmin', '.serviceAccountTokenCreator',
       '.serviceAccountKeyAdmin']
  sign_invite:
    protoPayload.methodName: InsertProjectOwnershipInvite
  usual:
    User|endswith: '@system.gserviceaccount.com'
  condition: 1 of sign* and not usual
fields: [TargetUserName, protoPayload.resourceName]
falsepositives:
  - A new administrator
---
title: Google Cloud resource opened to anyone or to a private address
id: 08ff4c26-055a-480f-87fc-ab0bbb1a9cec
status: experimental
author: Exhibit
level: medium
tags: [attack.t1530, attack.t1098.003]
logsource: {product: gcp, service: gcp.audit}
detection:
  sign:
    protoPayload.serviceData.policyDelta.bindingDeltas.action: ADD
    protoPayload.serviceData.policyDelta.bindingDeltas.member|endswith: [allUsers, allAuthenticatedUsers, '@gmail.com']
  condition: sign
fields: [protoPayload.resourceName]
falsepositives:
  - A public web site
---
title: Google Cloud disk, image or database shared or exported
id: b7684547-e09e-47d1-9693-36d35080a834
status: experimental
author: Exhibit
level: medium
tags: [attack.t1537]
logsource: {product: gcp, service: gcp.audit}
detection:
  sign:
    protoPayload.methodName|endswith:
      [compute.disks.setIamPolicy, compute.images.setIamPolicy, compute.snapshots.setIamPolicy, cloudsql.instances.export]
  condition: sign
fields: [protoPayload.resourceName]
falsepositives:
  - Sharing with a sister project
---
title: SSH key or start-up script set on Google Cloud machines
id: 663588a9-2e7b-417a-a853-197a5a69e538
status: experimental
author: Exhibit
level: medium
tags: [attack.t1098.004, attack.t1651]
logsource: {product: gcp, service: gcp.audit}
detection:
  sign:
    protoPayload.metadata.instanceMetadataDelta.addedMetadataKeys|contains: [ssh-keys, startup-script]
  sign_changed:
    protoPayload.metadata.instanceMetadataDelta.modifiedMetadataKeys|contains: startup-script
  sign_project:
    protoPayload.metadata.projectMetadataDelta.addedMetadataKeys|contains: [ssh-keys, startup-script]
  sign_project_changed:
    protoPayload.metadata.projectMetadataDelta.modifiedMetadataKeys|contains: [ssh-keys, startup-script]
  condition: 1 of sign*
fields: [protoPayload.resourceName]
falsepositives:
  - A first logon with gcloud
---
title: Google Cloud firewall opened to the whole internet on a sensitive port
id: d35bf47c-97db-4b2d-900c-905fb0420e0d
status: experimental
author: Exhibit
level: medium
tags: [attack.t1686.001]
logsource: {product: gcp, service: gcp.audit}
detection:
  act:
    protoPayload.methodName|endswith: [compute.firewalls.insert, compute.firewalls.patch, compute.firewalls.update]
    protoPayload.request.sourceRanges: '0.0.0.0/0'
  sign:
    protoPayload.request.alloweds.ports: [22, 445, 1433, 3306, 3389, 5432, 6379, '0-65535', '1-65535']
  sign_all:
    protoPayload.request.alloweds.IPProtocol: all
  condition: 1 of sign* and act
fields: [protoPayload.resourceName]
falsepositives:
  - A bastion
---
title: Google Cloud project moved or its guardrails removed
id: f81da6b9-276a-4f70-ad00-d9d79ad2cd2c
status: experimental
author: Exhibit
level: medium
tags: [attack.t1666]
logsource: {product: gcp, service: gcp.audit}
detection:
  sign:
    protoPayload.methodName|endswith: [MoveProject, '.DeletePolicy', ClearOrgPolicy, '.DeleteServicePerimeter', '.DeleteAccessPolicy', DeleteLien]
  condition: sign
fields: [protoPayload.resourceName]
falsepositives:
  - Reorganising projects
---
title: Outside identity provider trusted by Google Cloud
id: 04e1ff47-d3c0-4fbc-a8ee-510a3f6bb628
status: experimental
author: Exhibit
level: medium
tags: [attack.t1484.002]
logsource: {product: gcp, service: gcp.audit}
detection:
  sign:
    protoPayload.methodName|endswith: ['.CreateWorkloadIdentityPoolProvider', '.UpdateWorkloadIdentityPoolProvider', '.CreateWorkforcePoolProvider']
  condition: sign
fields: [protoPayload.resourceName]
falsepositives:
  - Setting up a pipeline
---
title: Person acted as a Google service account
id: 43072963-6900-4afe-814a-4db9ba7ab75b
status: experimental
author: Exhibit
level: low
tags: [attack.t1548.005]
logsource: {product: gcp, service: gcp.audit}
detection:
  sign:
    protoPayload.methodName|endswith: [GenerateAccessToken, SignJwt, SignBlob]
  usual:
    User|endswith: '.gserviceaccount.com'
  condition: sign and not usual
fields: [protoPayload.request.name]
falsepositives:
  - Working without keys
---
title: Google Cloud machine with graphics processors launched
id: 2ec6cc43-3336-4b08-a316-046764a05f4c
status: experimental
author: Exhibit
level: medium
tags: [attack.t1496.001, attack.t1578.002]
logsource: {product: gcp, service: gcp.audit}
detection:
  sign:
    protoPayload.methodName|endswith: compute.instances.insert
    protoPayload.request.guestAccelerators.acceleratorType|exists: true
  usual:
    User|endswith: '@cloudservices.gserviceaccount.com'
  condition: sign and not usual
fields: [protoPayload.resourceName]
falsepositives:
  - Machine learning
---
title: Google Cloud storage, database or key destroyed
id: d677166b-3b5f-4aec-9bc1-f6d437210c18
status: experimental
author: Exhibit
level: low
tags: [attack.t1485]
logsource: {product: gcp, service: gcp.audit}
detection:
  sign:
    protoPayload.methodName|endswith:
      [storage.buckets.delete, cloudsql.instances.delete, compute.snapshots.delete, DestroyCryptoKeyVersion, DeleteProject]
  condition: sign
fields: [protoPayload.resourceName]
falsepositives:
  - Everyday clean-up
---
title: Full control of a Kubernetes cluster granted, or a privileged pod made
id: a04e9231-debc-41e1-bfe2-bdcd225735cd
status: experimental
author: Exhibit
level: medium
tags: [attack.t1098.006, attack.t1611]
logsource: {product: gcp, service: gcp.audit}
detection:
  sign:
    protoPayload.methodName|endswith: '.clusterrolebindings.create'
    protoPayload.request.roleRef.name: cluster-admin
  sign_pod:
    protoPayload.methodName|endswith: '.pods.create'
    protoPayload.request.spec.containers.securityContext.privileged: 'true'
  usual:
    User|startswith: 'system:'
  condition: 1 of sign* and not usual
fields: [protoPayload.resourceName]
falsepositives:
  - Installing a cluster's add-on
---
title: Command run inside a Kubernetes pod
id: fb73c399-781c-47a2-aec1-bfe664ab6e33
status: experimental
author: Exhibit
level: low
tags: [attack.t1609]
logsource: {product: gcp, service: gcp.audit}
detection:
  sign:
    protoPayload.methodName|contains: ['.pods.exec.', '.pods.attach.']
  condition: sign
fields: [protoPayload.resourceName]
falsepositives:
  - Debugging
