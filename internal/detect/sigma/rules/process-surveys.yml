title: Time, language or place of the host looked up
id: 4665caa3-5be1-4b14-a836-c1425f821be9
status: experimental
author: Exhibit
level: low
tags: [attack.t1124, attack.t1614.001]
logsource: {product: windows, category: action}
detection:
  sign:
    Command|re:
      - 'net1? time '
      - 'w32tm -tz '
      - 'tzutil -g '
      - 'reg query .*\\nls\\language'
      - ' get-(winsystemlocale|winhomelocation|winuserlanguagelist) '
  condition: sign
falsepositives:
  - Logon and inventory scripts
---
title: Devices, drivers or disks listed
id: 39a8afea-e616-453a-8e3d-67f517ca81b8
status: experimental
author: Exhibit
level: low
tags: [attack.t1120, attack.t1652, attack.t1680]
logsource: {product: windows, category: action}
detection:
  sign:
    Command|re:
      - 'pnputil -enum-'
      - ' fltmc (filters |instances |$)'
      - 'wmic (path win32_(pnpentity|usb\w+)|diskdrive|sysdriver) '
      - 'reg query .*\\usbstor'
  condition: sign
falsepositives:
  - Inventory and troubleshooting
---
title: Wireless networks listed
id: 27b4de37-e762-4a07-bc03-37f96fab7d6b
status: experimental
author: Exhibit
level: low
tags: [attack.t1016.002]
logsource: {product: windows, category: action}
detection:
  sign:
    Command|re: ['netsh wlan show (profiles?|networks) ']
  condition: sign
falsepositives:
  - Troubleshooting
---
title: Open windows listed
id: a4e18eb9-4e99-47aa-8d7b-58177f856adc
status: experimental
author: Exhibit
level: low
tags: [attack.t1010]
logsource: {product: windows, category: action}
detection:
  sign:
    Command|re: ['get-process .*mainwindowtitle', 'tasklist .*-fi windowtitle']
  condition: sign
falsepositives:
  - Scripts that wait for a program
---
title: Virtual machines or backups listed
id: bbff0f87-fab0-45bf-8220-9a2ec455fe5e
status: experimental
author: Exhibit
level: low
tags: [attack.t1673, attack.t1518.002]
logsource: {product: windows, category: action}
detection:
  sign:
    Command|re:
      - 'vboxmanage list '
      - ' vmrun .*list '
      - 'wbadmin get '
      - 'vssadmin list shadows'
      - ' get-vbr(job|backup|backuprepository) '
  condition: sign
falsepositives:
  - Administration of backups and hosts
---
title: Host tested for being a sandbox
id: 76c84e43-d351-447e-b058-bf93521cfd93
status: experimental
author: Exhibit
level: medium
tags: [attack.t1497.001]
logsource: {product: windows, category: action}
detection:
  sign:
    Command|re:
      - '(wmic|get-wmiobject|gwmi|get-ciminstance|systeminfo|tasklist|reg query) .*(findstr|find|-match|-like) .*(vbox|virtualbox|qemu|sandbox|wireshark|procmon)'
      - 'msacpi_thermalzonetemperature.*(exit|-eq \$null)'
  condition: sign
falsepositives:
  - Scripts that choose which drivers to install
---
title: Host's public address looked up by command
id: 1c3ab249-f060-4052-a448-bb304a79762e
status: experimental
author: Exhibit
level: low
tags: [attack.t1016.001]
logsource: {product: windows, category: action}
detection:
  sign:
    Command|re:
      - ' (curl|wget|iwr|irm|invoke-webrequest|invoke-restmethod|nslookup) .*(ipify\.org|ifconfig\.me|icanhazip\.com|ipinfo\.io|ip-api\.com|myip\.opendns\.com)'
  condition: sign
falsepositives:
  - Troubleshooting, and dynamic DNS
---
title: Browser's history or bookmarks read by command
id: 2903163b-9cd8-4041-a283-1e24a0a6ba66
status: experimental
author: Exhibit
level: medium
tags: [attack.t1217]
logsource: {product: windows, category: action}
detection:
  sign:
    Command|re:
      - ' (copy|xcopy|copy-item|type|get-content|dir|where|get-childitem|esentutl) .*(\\user data\\[^\\]+\\(history|bookmarks)|places\.sqlite)'
  condition: sign
falsepositives:
  - Moving a profile
---
title: Mail or the address book read by a script
id: 334e06fa-b5d8-4a96-ae40-3df30ead43c9
status: experimental
author: Exhibit
level: medium
tags: [attack.t1114.001, attack.t1087.003]
logsource: {product: windows, category: action}
detection:
  sign:
    Command|re:
      - '\.getdefaultfolder (6|5|\S*olfolderinbox) '
      - '\.getglobaladdresslist'
      - ' (invoke-selfsearch|invoke-globalmailsearch|invoke-openinboxfinder) '
  condition: sign
falsepositives:
  - A user's own scripts for Outlook
---
title: Logged-on users or sessions of another host listed
id: 1715a3a6-a2ff-4b99-872d-d44bc0e5f687
status: experimental
author: Exhibit
level: medium
tags: [attack.t1033, attack.t1049]
logsource: {product: windows, category: action}
detection:
  sign:
    Command|re:
      - ' (quser|qwinsta|query (user|session)) .*-server:'
      - ' (psloggedon(64)?|netsess) '
      - 'wmic .*-node:.*(computersystem get username|loggedonuser)'
  condition: sign
falsepositives:
  - The help desk
---
title: Delegations, managed accounts or the forest looked up
id: d519dee5-0762-441d-963d-57de8f8e90d4
status: experimental
author: Exhibit
level: low
tags: [attack.t1087.002, attack.t1482]
logsource: {product: windows, category: action}
detection:
  sign:
    Command|re:
      - ' get-(adserviceaccount|adreplicationsite|adorganizationalunit|adobject) -'
      - '::get(current|computer)domain'
      - ' netdom query '
      - 'certutil .*-(catemplates|dstemplate|tcainfo)'
  condition: sign
falsepositives:
  - Domain administrators
---
title: Tool for mapping or attacking a domain started
id: 66e87960-b59a-43c8-8f4e-b3209d3c05a0
status: experimental
description: It goes by the name alone, and by the one built into a file that was renamed.
author: Exhibit
level: high
tags: [attack.t1588.002, attack.t1087.002]
logsource: {product: windows, category: process_creation}
detection:
  sign_name:
    Image|endswith: ['\sharpsccm.exe', '\sharpwsus.exe', '\sharprdp.exe', '\sharpmove.exe', '\sharpersist.exe']
  sign_original:
    OriginalFileName:
      - 'sharphound.exe'
      - 'rubeus.exe'
      - 'sharpview.exe'
      - 'sharpup.exe'
      - 'seatbelt.exe'
      - 'winpeas.exe'
      - 'snaffler.exe'
      - 'whisker.exe'
      - 'sharpsccm.exe'
      - 'sharpwsus.exe'
      - 'sharpgpoabuse.exe'
      - 'sharprdp.exe'
      - 'sharpmove.exe'
      - 'sharpersist.exe'
      - 'inveigh.exe'
      - 'krbrelay.exe'
      - 'krbrelayup.exe'
  usual:
    Image|startswith: 'c:\program files'
  condition: 1 of sign* and not usual
falsepositives:
  - A test of security
---
title: Camera or microphone used by a shell or a stray program
id: dd087c82-e3e4-47ab-a8e8-146cf1890b41
status: experimental
author: Exhibit
level: medium
tags: [attack.t1125, attack.t1123]
logsource: {product: windows, category: action}
detection:
  sign:
    Setting|re: '(?i)\\consentstore\\(webcam|microphone)\\nonpackaged\\[^=]*(#(powershell|pwsh|rundll32|regsvr32|mshta|wscript|cscript)\.exe|#users#public#|#windows#temp#)'
  condition: sign
falsepositives:
  - Scripts that test the devices
---
title: Camera or screen recorded by command
id: 633fb75a-466c-4c58-a863-fc05b897d18d
status: experimental
author: Exhibit
level: medium
tags: [attack.t1125, attack.t1113]
logsource: {product: windows, category: action}
detection:
  sign:
    Command|re: ['ffmpeg .*-f (dshow|gdigrab) ', 'capcreatecapturewindow', 'nircmdc? .*savescreenshotfull']
  condition: sign
falsepositives:
  - Making a training video
