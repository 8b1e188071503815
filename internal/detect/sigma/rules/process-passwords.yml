title: Stored credentials listed
id: ce9552b1-20b3-5ad6-b990-43eeb534e01e
status: experimental
author: Exhibit
level: medium
tags: [attack.t1555.004]
logsource: {product: windows, category: action}
detection:
  sign:
    Command|contains: [
      'cmdkey -l', 'vaultcmd -list', 'keymgr*krshowkeymgr', 'credentials.passwordvault', 'get-vaultcredential', 'credenumerate',
      'get-storedcredential', 'vault::', '\microsoft\credentials', '\microsoft\protect\s-1-']
  condition: sign
falsepositives:
  - Help desk work on saved logons
---
title: Passwords or cookies of a browser or password manager touched
id: 3d3d8b10-2d52-4b73-9617-43e495e41718
status: experimental
author: Exhibit
level: medium
tags: [attack.t1555.003, attack.t1555.005, attack.t1539]
logsource: {product: windows, category: action}
detection:
  sign:
    Command|contains: [
      '\login data ', '\network\cookies ', '\default\cookies ', '\user data\local state ', '\logins.json', '\key4.db', '\key3.db',
      '\cookies.sqlite', '*.kdbx', 'get-chromedump', 'invoke-sessiongopher', ' --remote-debugging-port* --user-data-dir=*\user data']
  condition: sign
falsepositives:
  - Moving a profile to a new machine
---
title: Copy of a browser's passwords written
id: b8d546b8-768f-473f-af68-546e793ea150
status: experimental
author: Exhibit
level: medium
tags: [attack.t1555.003]
logsource: {product: windows, category: file_event}
detection:
  sign:
    TargetFilename|endswith: ['\login data', '\logins.json', '\key4.db', '\cookies.sqlite']
    TargetFilename|contains: [
      '\users\public\', '\appdata\local\temp\', '\windows\temp\', '\perflogs\', '\windows\tasks\', '\$recycle.bin\', '\programdata\']
  usual:
    Image|startswith: ['c:\program files\', 'c:\program files (x86)\', 'c:\programdata\microsoft\windows defender\']
  condition: sign and not usual
falsepositives:
  - Backups and profile moves
---
title: Search for stored passwords
id: 11b86ac6-c46e-5aa6-9758-3e7a00e8223e
status: experimental
author: Exhibit
level: medium
tags: [attack.t1552.001, attack.t1552.002, attack.t1552.003]
logsource: {product: windows, category: action}
detection:
  sign1:
    Command|re:
      - '(findstr|select-string| sls | find) .*(passw|pwd|credential)'
      - 'reg query .*(passw|\\putty\\sessions|\\winscp|vnc|\\winlogon )'
      - '( dir | gci |get-childitem| where | type |get-content).*(\*pass|\*cred|unattend\.xml|sysprep\.inf|id_rsa|\.aws\\credentials|consolehost_history)'
  sign2:
    Command|contains: [
      'wlan *key=clear', 'appcmd *list *password', 'appcmd *list apppool*-text:', 'aspnet_regiis *-pd', 'veeam*.credentials']
  condition: 1 of sign*
falsepositives:
  - Audits of configuration files
---
title: Passwords sought in group policy files
id: f9a39a2c-80e7-486b-836a-6f3bc944eb9c
status: experimental
author: Exhibit
level: high
tags: [attack.t1552.006]
logsource: {product: windows, category: action}
detection:
  sign:
    Command|contains: ['findstr *cpassword', 'select-string *cpassword', 'get-gpppassword', 'get-cachedgpppassword', 'get-gppautologon']
  condition: sign
falsepositives:
  - Audits for that weakness
---
title: Passwords of managed accounts or recovery keys read
id: ff00de88-c06c-411d-a339-8180022670f8
status: experimental
author: Exhibit
level: medium
tags: [attack.t1555, attack.t1552]
logsource: {product: windows, category: action}
detection:
  sign:
    Command|contains: [
      'get-admpwdpassword ', 'get-lapsadpassword ', 'ms-mcs-admpwd', 'get-lapspasswords', '-properties *msds-managedpassword ',
      'msfve-recoverypassword', 'get-aadintsynccredentials']
  condition: sign
falsepositives:
  - Help desk work
---
title: Private key of a certificate exported
id: 135c2bc7-4e6b-4ff4-bbf9-0527b302012c
status: experimental
author: Exhibit
level: medium
tags: [attack.t1552.004, attack.t1649]
logsource: {product: windows, category: action}
detection:
  sign:
    Command|contains: [
      'export-pfxcertificate -', '| export-pfxcertificate', 'certutil *-exportpfx', 'certutil *-backupkey', 'backup-caroleservice -',
      'crypto::certificates', 'crypto::capi']
  condition: sign
falsepositives:
  - Moving a certificate to another server
---
title: Script asks for a password with a false prompt
id: 978a676d-2fae-45dd-ad5d-f75811f1156f
status: experimental
author: Exhibit
level: medium
tags: [attack.t1056.002]
logsource: {product: windows, category: action}
detection:
  sign:
    Command|contains: ['.promptforcredential ', 'creduipromptfor', 'invoke-credentialsphish', 'invoke-loginprompt']
  condition: sign
falsepositives:
  - Scripts for administrators
---
title: Tool started that tries passwords on many accounts
id: ded566a7-192e-4c46-bd37-f3f00947946a
status: experimental
author: Exhibit
level: high
tags: [attack.t1110.003]
logsource: {product: windows, category: action}
detection:
  sign:
    Command|contains: [
      'invoke-domainpasswordspray', 'invoke-spray', 'invoke-msolspray', ' brute -password', ' spray -password', ' passwordspray ',
      ' crackmapexec ', ' nxc smb ', ' netexec ', ' nlbrute']
  condition: sign
falsepositives:
  - Authorised security testing
---
title: Files searched for secrets with a scanner
id: 4d1ce378-679e-442e-80e8-7c96f6cf96fa
status: experimental
author: Exhibit
level: medium
tags: [attack.t1552.001]
logsource: {product: windows, category: action}
detection:
  sign:
    Command|contains: [' trufflehog ', ' snaffler ', ' gitleaks ', ' lazagne ', ' sharpcloud ', ' credentialfileview ']
  condition: sign
falsepositives:
  - Developers and audits
---
title: Logon saved with its password on a command line
id: 288608e8-9746-40e3-a804-0183a0f17ec0
status: experimental
author: Exhibit
level: low
tags: [attack.t1078, attack.t1555.004]
logsource: {product: windows, category: action}
detection:
  sign:
    Command|contains: 'cmdkey *-pass:'
  condition: sign
falsepositives:
  - Scripts that map drives
