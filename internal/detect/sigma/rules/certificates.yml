title: Certificate requested in another's name
id: 17c8122f-6063-4e31-bd10-99b4e0d3d204
status: experimental
author: Exhibit
level: medium
tags: [attack.t1649]
logsource: {product: windows, service: security}
detection:
  sign:
    EventID: [4886, 4887, 4888, 4889]
    Attributes|contains|all: ['san:', 'upn=']
  condition: sign
fields: [Requester, Attributes, RequestId]
falsepositives:
  - Web servers with several names
---
title: Certificate template changed
id: ea29b0c0-427f-44c1-a35a-b291280eab2f
status: experimental
author: Exhibit
level: medium
tags: [attack.t1649, attack.t1098]
logsource: {product: windows, service: security}
detection:
  sign_authority:
    EventID: [4899, 4900]
  sign_directory:
    EventID: 5136
    ObjectClass: 'pKICertificateTemplate'
    AttributeLDAPDisplayName: ['msPKI-Certificate-Name-Flag', 'msPKI-Enrollment-Flag', 'pKIExtendedKeyUsage',
      'msPKI-Certificate-Application-Policy', 'msPKI-RA-Signature']
    OperationType: '%%14674'
  condition: 1 of sign*
fields: [TemplateInternalName, ObjectDN, SubjectUserName]
falsepositives:
  - Administration of templates
---
title: Certificate template lets the requester choose whom to log on as
id: 93cf9aa0-b6bf-4760-a6db-f00d302f8493
status: experimental
author: Exhibit
level: medium
tags: [attack.t1649]
logsource: {product: windows, service: security}
detection:
  sign:
    EventID: 4898
    TemplateContent|contains|all: ['CT_FLAG_ENROLLEE_SUPPLIES_SUBJECT', '1.3.6.1.5.5.7.3.2']
  condition: sign
fields: [TemplateInternalName]
falsepositives:
  - Templates with narrow permissions
---
title: Permissions on a certificate service changed
id: 01320a9e-72c3-4849-9032-d0a298eef59d
status: experimental
author: Exhibit
level: medium
tags: [attack.t1222, attack.t1649, attack.t1098]
logsource: {product: windows, service: security}
detection:
  sign:
    EventID: [4882, 4890, 5124]
  condition: sign
fields: [SubjectUserName, SecuritySettings, NewSecuritySettings]
falsepositives:
  - Delegating administration
---
title: Auditing of a certificate service changed
id: 92b04857-449b-4ebf-a81a-b936e2057b66
status: experimental
author: Exhibit
level: medium
tags: [attack.t1685.001]
logsource: {product: windows, service: security}
detection:
  sign_authority:
    EventID: 4885
  sign_responder:
    EventID: 5123
    PropertyName|contains: 'Audit'
  usual:
    AuditFilter: 127
  condition: 1 of sign* and not usual
fields: [SubjectUserName, AuditFilter, NewValue]
falsepositives:
  - Turning auditing on
---
title: Certificate authority's policy or trust changed
id: b491ec91-2c12-43fb-b562-b8dd52257544
status: experimental
author: Exhibit
level: medium
tags: [attack.t1649, attack.t1553.004]
logsource: {product: windows, service: security}
detection:
  sign_entry:
    EventID: 4891
    Entry: ['EditFlags', 'InterfaceFlags', 'DisableExtensionList', 'Active']
  sign_trust:
    EventID: 5136
    ObjectDN|startswith: 'CN=NTAuthCertificates,'
  condition: 1 of sign*
fields: [Entry, Value, ObjectDN, SubjectUserName]
falsepositives:
  - Setting up an authority
---
title: Certificate authority backed up, or an archived key taken
id: 347b49eb-8809-4dc8-8975-14f8d318bf85
status: experimental
author: Exhibit
level: medium
tags: [attack.t1649, attack.t1552.004]
logsource: {product: windows, service: security}
detection:
  sign:
    EventID: [4876, 4883]
  usual:
    SubjectUserSid: 'S-1-5-18'
  condition: sign and not usual
fields: [SubjectUserName, RequestId]
falsepositives:
  - Planned backups and key recovery
---
title: Rows deleted from a certificate authority's database
id: 723ca6ae-6ebb-4aa5-8ca4-72e2c9198c5a
status: experimental
author: Exhibit
level: medium
tags: [attack.t1070]
logsource: {product: windows, service: security}
detection:
  sign:
    EventID: 4896
  condition: sign
fields: [SubjectUserName, Filter, RowsDeleted]
falsepositives:
  - Pruning expired requests
---
title: Revocation responder stopped or reconfigured
id: 990f19a4-c288-41dd-8ea1-d480b82528e7
status: experimental
author: Exhibit
level: low
tags: [attack.t1553]
logsource: {product: windows, service: security}
detection:
  sign:
    EventID: [5121, 5122, 5123]
  usual:
    PropertyName|contains: 'Audit'
  condition: sign and not usual
fields: [SubjectUserName, CAConfigurationId, PropertyName, NewValue]
falsepositives:
  - Maintenance
---
title: Certificate exported with its private key
id: 41f736b0-44d3-494b-acdd-a552b7ac2280
status: experimental
author: Exhibit
level: medium
tags: [attack.t1552.004, attack.t1649]
logsource: {product: windows}
detection:
  sign:
    EventID: 1007
    Channel|contains: 'CertificateServicesClient-Lifecycle'
  condition: sign
fields: [SubjectName, AccountName, ProcessName]
falsepositives:
  - Moving a certificate to another server
---
title: Key that protects AD FS's certificates read
id: fa1a3d8e-842d-4939-b147-baf2ffc0d5d7
status: experimental
description: AD FS keeps that key in the thumbnailPhoto of a contact.
author: Exhibit
level: medium
tags: [attack.t1552.004, attack.t1606.002]
logsource: {product: windows, service: security}
detection:
  sign:
    EventID: 4662
    ObjectType|contains: ['5cb41ed0-0e4c-11d0-a286-00aa003049e2', 'contact']
    Properties|contains: '8d3bca50-1d7e-11d0-a081-00aa006c33ed'
  usual:
    SubjectUserName|endswith: '$'
  condition: sign and not usual
fields: [ObjectName, SubjectUserName]
falsepositives:
  - AD FS's own account, and programs that show contacts' pictures
---
title: AD FS configuration changed
id: 9788cd23-c776-4fad-9d62-3bcdc0e5dbe4
status: experimental
author: Exhibit
level: medium
tags: [attack.t1484.002, attack.t1556.007]
logsource: {product: windows}
detection:
  sign:
    EventID: 307
    Provider_Name|startswith: 'AD FS'
  condition: sign
fields: [Data]
falsepositives:
  - Adding an application or a partner
---
title: Certificate's private key taken up by a shell or an export tool
id: cdbdd8bb-46be-4c29-9499-a14eaff969dd
status: experimental
author: Exhibit
level: medium
tags: [attack.t1552.004, attack.t1649]
logsource: {product: windows, service: capi2}
detection:
  sign:
    EventID: 70
    EventAuxInfo.ProcessName: ['powershell.exe', 'pwsh.exe', 'certutil.exe', 'rundll32.exe', 'mimikatz*']
  condition: sign
fields: [Certificate.subjectName, Security_UserID]
falsepositives:
  - Scripts that sign or authenticate with a certificate
---
title: Program searched the directory for the key to AD FS's certificates
id: 0feebd60-2cc3-414f-96c9-71e50f74f029
status: experimental
description: Defender for Endpoint names the program, which tells AD FS's own searches apart. Windows' log does not.
author: Exhibit
level: high
tags: [attack.t1552.004, attack.t1606.002]
logsource: {product: windows, service: ldap}
detection:
  sign:
    EventID: 30
    DistinguishedName|contains: 'CN=ADFS,'
    AttributeList|contains: 'thumbnailPhoto'
    Image|contains: '\'
  usual:
    Image|startswith: 'c:\windows\adfs\'
  condition: sign and not usual
fields: [Image, SearchFilter, SubjectUserName]
falsepositives:
  - A backup of the federation service
---
title: Certificate authority's safeguards lowered by command
id: 96a715d9-f145-4a75-8bde-35e996ec433e
status: experimental
author: Exhibit
level: medium
tags: [attack.t1649, attack.t1685]
logsource: {product: windows, category: action}
detection:
  sign:
    Command|re:
      - 'certutil .*-setreg .*(\+editf_attributesubjectaltname2|-if_enforceencrypticertrequest|disableextensionlist|auditfilter 0 )'
      - 'certutil .*-deleterow '
  condition: sign
falsepositives:
  - Old instructions for enrolling web servers
