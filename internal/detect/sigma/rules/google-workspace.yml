title: Administrator's rights granted in Google Workspace
id: 1e632c71-05ec-4683-9a01-8d1955d8bf34
status: experimental
author: Exhibit
level: medium
tags: [attack.t1098.003]
logsource: {product: gcp, service: google_workspace.admin}
detection:
  sign:
    eventName: [GRANT_ADMIN_PRIVILEGE, GRANT_DELEGATED_ADMIN_PRIVILEGES, ASSIGN_ROLE, ADD_PRIVILEGE]
  condition: sign
fields: [TargetUserName, events.parameters.ROLE_NAME]
falsepositives:
  - A new administrator
---
title: Application trusted with all of a Workspace's accounts
id: f98b3d13-525f-4768-8d69-1c0cefceecf6
status: experimental
author: Exhibit
level: medium
tags: [attack.t1671, attack.t1098.003]
logsource: {product: gcp, service: google_workspace.admin}
detection:
  sign:
    eventName: [AUTHORIZE_API_CLIENT_ACCESS, ADD_TO_TRUSTED_OAUTH2_APPS]
  condition: sign
fields: [events.parameters.API_CLIENT_NAME, events.parameters.API_SCOPES]
falsepositives:
  - A backup or migration product
---
title: Two-step verification weakened in Google Workspace
id: 1336dfc7-26ee-464b-84ba-e63a9b0fca76
status: experimental
author: Exhibit
level: medium
tags: [attack.t1556.006]
logsource: {product: gcp, service: google_workspace.admin}
detection:
  sign:
    eventName: [TURN_OFF_2_STEP_VERIFICATION, UNENROLL_USER_FROM_STRONG_AUTH, GENERATE_2SV_SCRATCH_CODES, REVOKE_SECURITY_KEY]
  sign_policy:
    eventName: [ENFORCE_STRONG_AUTHENTICATION, ALLOW_STRONG_AUTHENTICATION]
    new_value: 'false'
  condition: 1 of sign*
fields: [TargetUserName]
falsepositives:
  - A lost phone
---
title: Single sign-on or trusted domains of a Workspace changed
id: 8b139caf-b33c-43c9-9904-b07fb77c542b
status: experimental
author: Exhibit
level: medium
tags: [attack.t1484.002]
logsource: {product: gcp, service: google_workspace.admin}
detection:
  sign:
    eventName: [CHANGE_SSO_SETTINGS, TOGGLE_SSO_ENABLED, ADD_TRUSTED_DOMAINS, INBOUND_SSO_PROFILE_CREATED, INBOUND_SSO_PROFILE_UPDATED]
  condition: sign
falsepositives:
  - Setting up federation
---
title: Workspace mail monitored, or data exported or handed over
id: 87b1fa45-23f3-4002-8995-e49ccf5390e6
status: experimental
author: Exhibit
level: medium
tags: [attack.t1114.002, attack.t1537]
logsource: {product: gcp, service: google_workspace.admin}
detection:
  sign:
    eventName: [CREATE_EMAIL_MONITOR, REQUEST_MAILBOX_DUMP, CREATE_DATA_TRANSFER_REQUEST, CUSTOMER_TAKEOUT_CREATED]
  condition: sign
fields: [TargetUserName]
falsepositives:
  - Legal discovery, or someone who left
---
title: Workspace account created or its password set
id: 4464ed02-7ef1-4482-84f9-9f3199e53fc9
status: experimental
author: Exhibit
level: low
tags: [attack.t1136.003, attack.t1098]
logsource: {product: gcp, service: google_workspace.admin}
detection:
  sign:
    eventName: [CREATE_USER, UNDELETE_USER, UNSUSPEND_USER, CHANGE_PASSWORD, ADD_RECOVERY_EMAIL, ADD_RECOVERY_PHONE]
  condition: sign
fields: [TargetUserName]
falsepositives:
  - The helpdesk
---
title: Google flagged a sign-in or an account as taken over
id: 97ce7e95-ffc1-47b5-9081-a8e73f29508e
status: experimental
author: Exhibit
level: medium
tags: [attack.t1078.004]
logsource: {product: gcp, service: google_workspace.login}
detection:
  sign:
    eventName:
      [suspicious_login, suspicious_login_less_secure_app, suspicious_programmatic_login, account_disabled_hijacked,
       account_disabled_password_leak, user_signed_out_due_to_suspicious_session_cookie, gov_attack_warning]
  condition: sign
fields: [TargetUserName]
falsepositives:
  - Travel, or a new device
---
title: Google user turned off two-step verification
id: 7031b3bf-d964-46a1-9fda-e1c4a8dab6fd
status: experimental
author: Exhibit
level: medium
tags: [attack.t1556.006]
logsource: {product: gcp, service: google_workspace.login}
detection:
  sign:
    eventName: ['2sv_disable', titanium_unenroll]
  condition: sign
falsepositives:
  - A change of phone
---
title: Gmail set to forward outside the domain
id: 563c924f-25be-44d9-aaca-7443f38c91aa
status: experimental
author: Exhibit
level: medium
tags: [attack.t1114.003]
logsource: {product: gcp, service: google_workspace.login}
detection:
  sign:
    eventName: email_forwarding_out_of_domain
  condition: sign
fields: [events.parameters.email_forwarding_destination_address]
falsepositives:
  - A user who reads mail elsewhere
