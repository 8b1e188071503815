title: Archive made with a password
id: d94f9c6d-33d4-5571-92c2-a036ee91a931
status: experimental
author: Exhibit
level: medium
tags: [attack.t1560.001]
logsource: {product: windows, category: action}
detection:
  sign:
    Command|re: [' (rar|winrar|7z|7za|7zr) (.* )?a (.* )?-h?p', ' a .*-hp[^ ]']
  condition: sign
falsepositives:
  - Backups and file transfers
---
title: Archive made by command
id: 27ce7998-feb7-4b16-99ac-718e6282d61b
status: experimental
author: Exhibit
level: low
tags: [attack.t1560.001]
logsource: {product: windows, category: action}
detection:
  sign:
    Command|re: [' (rar|winrar|7z|7za|7zr) a ', 'compress-archive -', ' tar -?c[a-z]*f ', 'zipfile\]::createfromdirectory']
  graver:
    Command|re: [' (rar|winrar|7z|7za|7zr) (.* )?a (.* )?-h?p', ' a .*-hp[^ ]']
  condition: sign and not graver
falsepositives:
  - Backups and file transfers
---
title: Documents gathered by command
id: e614102d-edd5-44ad-ad08-aa342e5a2320
status: experimental
author: Exhibit
level: medium
tags: [attack.t1119, attack.t1005]
logsource: {product: windows, category: action}
detection:
  sign:
    Command|re: '(xcopy|robocopy| for -r| dir |get-childitem| gci |findstr| forfiles ).*\*\.(docx?|xlsx?|pdf|pst)\*?[ ,].*\*\.(docx?|xlsx?|pdf|pst|txt)'
  condition: sign
falsepositives:
  - Backups and migrations
---
title: Mailboxes exported by command
id: 42aa0c6e-00c2-4c01-a5e8-4ad16dc6e1a6
status: experimental
author: Exhibit
level: medium
tags: [attack.t1114]
logsource: {product: windows, category: action}
detection:
  sign:
    Command|contains: ['new-mailboxexportrequest -', 'search-mailbox *-targetmailbox', 'copy *.pst ', 'copy *.ost ']
  condition: sign
falsepositives:
  - Migrations and legal holds
---
title: Files copied out with rclone
id: 736012e8-e337-5eef-817b-90e1754836f0
status: experimental
author: Exhibit
level: medium
tags: [attack.t1567.002]
logsource: {product: windows, category: action}
detection:
  sign:
    Command|re: ['rclone (.* )?(copy|sync|move) ', ' (copy|sync) .*--(multi-thread-streams|transfers)', ' (mega-put|megatools|megacopy) ']
  condition: sign
falsepositives:
  - Backups to cloud storage
---
title: File uploaded by command
id: c8b63c61-3261-4a01-a9a8-7e108515d999
status: experimental
author: Exhibit
level: medium
tags: [attack.t1048, attack.t1041]
logsource: {product: windows, category: action}
detection:
  sign:
    Command|re:
      - ' curl .*(--upload-file|-t [^ ]+ .*(ftp|http)|-f [^ ]*=@|--data-binary @)'
      - '\.(uploadfile|uploadfileasync) '
      - '(invoke-webrequest|invoke-restmethod| iwr) .*-infile '
      - ' pscp .* [^ ]+@[^ ]+:'
      - 'bitsadmin .*-upload'
      - '-transfertype upload'
  condition: sign
falsepositives:
  - Scripts that deliver reports
---
title: Backups or recovery removed
id: a87d45ec-8a6c-5274-8335-68baf805ec12
status: experimental
author: Exhibit
level: high
tags: [attack.t1490]
logsource: {product: windows, category: action}
detection:
  sign:
    Command|re:
      - 'vssadmin .*delete shadows'
      - 'shadowcopy .*delete'
      - 'win32_shadowcopy.*(remove-(wmiobject|ciminstance)|\.delete |rwmi)'
      - 'remove-(wmiobject|ciminstance) .*win32_shadowcopy'
      - 'wbadmin delete (catalog|.*-keepversions:0|backup|systemstatebackup -quiet)'
      - ' delete shadows all'
  usual:
    Command|contains: [' -oldest ', ' -shadow=']
  condition: sign and not usual
falsepositives:
  - Freeing disk space
---
title: Room for recovery reduced
id: f1d335db-c469-4d62-8080-330de5569aa6
status: experimental
author: Exhibit
level: medium
tags: [attack.t1490]
logsource: {product: windows, category: action}
detection:
  sign1:
    Command|contains: [
      'bcdedit *recoveryenabled no', 'bcdedit *recoveryenabled off', 'bcdedit *ignoreallfailures', 'delete shadows *-oldest',
      'delete shadows *-shadow=', 'vssadmin *resize shadowstorage', 'reagentc -disable', 'disable-computerrestore ',
      'wbadmin delete systemstatebackup', 'wbadmin disable backup']
  sign2:
    Setting|endswith: ['\systemrestore\disablesr=1', '\systemrestore\disableconfig=1']
  condition: 1 of sign*
falsepositives:
  - Freeing disk space, and preparing a cloud image
---
title: Backup, mail or database service stopped by command
id: a1c559ac-4a6c-467c-b520-5206a326ee63
status: experimental
author: Exhibit
level: medium
tags: [attack.t1489]
logsource: {product: windows, category: action}
detection:
  sign:
    Command|re:
      - '( (sc|net1?) stop|stop-service( -name)?|taskkill .*-im) (veeam|backupexec|acronis|vss |sqlwriter|mssql|sqlservr|msexchange|wbengine|gxvss)'
      - 'get-vm .*\| stop-vm'
  condition: sign
falsepositives:
  - Maintenance
---
title: Disk encrypted or wiped by command
id: 841dd5ab-cfce-4e4e-90b8-8527bb93d90d
status: experimental
author: Exhibit
level: medium
tags: [attack.t1486, attack.t1561]
logsource: {product: windows, category: action}
detection:
  sign:
    Command|re:
      - 'manage-bde .*-on .*-(pw|password) '
      - 'enable-bitlocker .*-passwordprotector'
      - 'manage-bde .*(-forcerecovery|-protectors -delete)'
      - ' format [a-z]: .*-(q|y) '
      - 'clear-disk .*-removedata'
  condition: sign
falsepositives:
  - Setting up a machine
---
title: Ransom note written
id: 3a6ba1c7-4192-4f9e-ba7d-1fce37d6d0f7
status: experimental
author: Exhibit
level: medium
tags: [attack.t1486]
logsource: {product: windows, category: file_event}
detection:
  sign:
    TargetFilename|re|i: '\\[^\\]*(how[ _-]?to[ _-]?(decrypt|recover|restore)|(decrypt|recover|restore)[ _-]?(my|your)[ _-]?files|files[ _-]?(are[ _-]?)?encrypted|readme[ _-]?(for|to)?[ _-]?decrypt)[^\\]*\.(txt|html?|hta)$'
  condition: sign
falsepositives:
  - Manuals with such a name
---
title: Coin miner started
id: 378ac759-db8c-476a-828a-aefd148f4f7f
status: experimental
author: Exhibit
level: high
tags: [attack.t1496]
logsource: {product: windows, category: action}
detection:
  sign:
    Command|contains: ['stratum+tcp://', 'stratum+ssl://', ' --donate-level', ' xmrig ', ' --coin*monero']
  condition: sign
falsepositives:
  - Mining that the owner wants
---
title: Host shut down or restarted by command
id: f982703f-1a23-475e-af74-d90183806b5f
status: experimental
author: Exhibit
level: low
tags: [attack.t1529]
logsource: {product: windows, category: action}
detection:
  sign:
    Command|re: [' shutdown (.* )?-[rsp] ', '(restart|stop)-computer -']
  condition: sign
falsepositives:
  - Administrators and updates
