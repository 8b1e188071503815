title: Second factor removed from an Okta account
id: 41df9064-af32-46dd-a557-633d55802f70
status: experimental
author: Exhibit
level: medium
tags: [attack.t1556.006]
logsource: {product: okta, service: okta}
detection:
  sign:
    eventType: [user.mfa.factor.deactivate, user.mfa.factor.reset_all, user.mfa.factor.suspend, user.mfa.attempt_bypass]
  condition: sign
fields: [TargetUserName]
falsepositives:
  - A lost phone
---
title: Second factor added to an Okta account
id: 937c9b0e-e031-414e-b117-d7d54dd3f382
status: experimental
author: Exhibit
level: low
tags: [attack.t1098.005]
logsource: {product: okta, service: okta}
detection:
  sign:
    eventType: [user.mfa.factor.activate, device.enrollment.create]
  condition: sign
fields: [TargetUserName]
falsepositives:
  - A new phone
---
title: Kind of second factor turned off for all of Okta
id: 11acc2a7-5286-4e01-b4c0-bc0d62fbcb8a
status: experimental
author: Exhibit
level: medium
tags: [attack.t1556.006]
logsource: {product: okta, service: okta}
detection:
  sign:
    eventType: [system.mfa.factor.deactivate, security.authenticator.lifecycle.deactivate]
  condition: sign
fields: [target.displayName]
falsepositives:
  - Retiring a weak factor
---
title: Administrator's rights granted in Okta
id: 6d41550b-1700-4a23-8449-1836223fdc70
status: experimental
author: Exhibit
level: medium
tags: [attack.t1098.003]
logsource: {product: okta, service: okta}
detection:
  sign:
    eventType: [user.account.privilege.grant, group.privilege.grant, iam.resourceset.bindings.add]
  condition: sign
fields: [TargetUserName, debugContext.debugData.privilegeGranted]
falsepositives:
  - A new administrator
---
title: Token or secret for Okta's API made
id: 9702c392-b4ad-412c-95c0-310e14264b95
status: experimental
author: Exhibit
level: medium
tags: [attack.t1098.001]
logsource: {product: okta, service: okta}
detection:
  sign:
    eventType: [system.api_token.create, app.oauth2.credentials.lifecycle.create, app.oauth2.admin.consent.grant]
  condition: sign
fields: [target.displayName]
falsepositives:
  - A new integration
---
title: Outside identity provider trusted by Okta
id: 0a5bdd65-445f-4da4-82b6-14a50bc7f73c
status: experimental
author: Exhibit
level: medium
tags: [attack.t1484.002]
logsource: {product: okta, service: okta}
detection:
  sign:
    eventType: [system.idp.lifecycle.create, system.idp.lifecycle.update, system.idp.lifecycle.activate, system.idp.key.create]
  condition: sign
fields: [target.displayName]
falsepositives:
  - Federation with a partner
---
title: Okta's sign-in rules or network zones changed
id: beb4d1c7-1b98-4654-9897-a7760ba4a344
status: experimental
author: Exhibit
level: medium
tags: [attack.t1556.009]
logsource: {product: okta, service: okta}
detection:
  sign:
    eventType:
      [policy.lifecycle.deactivate, policy.lifecycle.delete, policy.rule.deactivate, policy.rule.delete, policy.rule.update,
       application.policy.sign_on.update, application.policy.sign_on.rule.delete, zone.deactivate, zone.delete, zone.update,
       zone.remove_blacklist, security.threat.configuration.update]
  condition: sign
fields: [target.displayName]
falsepositives:
  - Tuning the policies
---
title: Stream of Okta's log stopped
id: 56f5b966-c26e-40ee-a432-6255296109c4
status: experimental
author: Exhibit
level: medium
tags: [attack.t1685.002]
logsource: {product: okta, service: okta}
detection:
  sign:
    eventType: [system.log_stream.lifecycle.deactivate, system.log_stream.lifecycle.delete, event_hook.deactivated, event_hook.deleted]
  condition: sign
fields: [target.displayName]
falsepositives:
  - A move to another collector
---
title: Okta session opened as someone else
id: 8975e3b8-d36d-4f42-bccf-4fc003cae167
status: experimental
author: Exhibit
level: medium
tags: [attack.t1078.004]
logsource: {product: okta, service: okta}
detection:
  sign:
    eventType: [user.session.impersonation.initiate, user.session.impersonation.grant]
  condition: sign
falsepositives:
  - Okta's support at work
---
title: Okta or its user reported an attack on the account
id: 7bc110dc-1030-4d75-ba18-0a36097a2334
status: experimental
author: Exhibit
level: medium
tags: [attack.t1078.004]
logsource: {product: okta, service: okta}
detection:
  sign:
    eventType: [user.account.report_suspicious_activity_by_enduser, security.session.detect_client_roaming, security.breached_credential.detected]
  sign_phish:
    eventType: user.authentication.auth_via_mfa
    outcome.reason|contains: phishing
  condition: 1 of sign*
falsepositives:
  - A mistaken report, or travel
---
title: Okta took a request for part of a guessing campaign
id: 8e429b24-335c-438d-8df9-90825a1098ec
status: experimental
author: Exhibit
level: low
tags: [attack.t1110]
logsource: {product: okta, service: okta}
detection:
  sign:
    eventType: [security.threat.detected, security.attack.start, user.account.lock]
  condition: sign
falsepositives:
  - Every public tenant sees these
---
title: Okta entered through an anonymising proxy
id: 5112f320-fcdd-4a22-b4a4-48290777018c
status: experimental
author: Exhibit
level: medium
tags: [attack.t1078.004, attack.t1090.003]
logsource: {product: okta, service: okta}
detection:
  sign:
    eventType: [user.session.start, user.session.access_admin_app]
    outcome.result: SUCCESS
    securityContext.isProxy: 'true'
  condition: sign
falsepositives:
  - A private VPN
---
title: Okta account created
id: 7fe5ff24-8e13-45ad-860f-3b5bf989b495
status: experimental
author: Exhibit
level: low
tags: [attack.t1136.003]
logsource: {product: okta, service: okta}
detection:
  sign:
    eventType: [user.lifecycle.create, user.lifecycle.reactivate]
  condition: sign
fields: [TargetUserName]
falsepositives:
  - New staff
---
title: Okta password reset, or access to an application changed
id: 3b6cd591-6f83-47fe-937b-69fd001d56d8
status: experimental
author: Exhibit
level: low
tags: [attack.t1098]
logsource: {product: okta, service: okta}
detection:
  sign:
    eventType: [user.account.reset_password, application.user_membership.add, application.user_membership.change_username, group.user_membership.add]
  condition: sign
fields: [TargetUserName]
falsepositives:
  - The helpdesk
---
title: Okta account or its rights taken away
id: 371b419a-093d-4b1c-adf9-416da496f0b1
status: experimental
author: Exhibit
level: low
tags: [attack.t1531]
logsource: {product: okta, service: okta}
detection:
  sign:
    eventType: [user.lifecycle.deactivate, user.lifecycle.suspend, user.lifecycle.delete.initiated, user.account.privilege.revoke]
  condition: sign
fields: [TargetUserName]
falsepositives:
  - Staff who leave
---
title: Stored password or secret shown by Okta
id: 673e58c0-44ba-4d75-b774-cdc690c9ba0b
status: experimental
author: Exhibit
level: low
tags: [attack.t1555.006]
logsource: {product: okta, service: okta}
detection:
  sign:
    eventType: [application.user_membership.show_password, app.oauth2.client.read_client_secret, system.idp.lifecycle.read_client_secret]
  condition: sign
fields: [target.displayName]
falsepositives:
  - A user or an administrator who needs it
