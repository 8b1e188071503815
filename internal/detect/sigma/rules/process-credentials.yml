title: Mimikatz module on a command line
id: 0402f7e4-33cb-5613-b1d3-8b708f170e02
status: experimental
author: Exhibit
level: critical
tags: [attack.t1003]
logsource: {product: windows, category: process_creation}
detection:
  sign:
    CommandLine|contains: [
      'sekurlsa::', 'lsadump::', 'kerberos::golden', 'kerberos::ptt', 'privilege::debug', 'token::elevate', 'dpapi::masterkey',
      'misc::skeleton', 'misc::memssp', 'invoke-mimikatz']
  usual:
    Image|endswith: ['\findstr.exe', '\find.exe', '\grep.exe', '\rg.exe']
  condition: sign and not usual
falsepositives:
  - Authorised security testing
---
title: Credential theft tool started
id: 4d853ebb-9a2f-4bd9-ad6f-bb6c77df2d2b
status: experimental
author: Exhibit
level: high
tags: [attack.t1003, attack.t1555]
logsource: {product: windows, category: process_creation}
detection:
  sign1:
    Image|endswith: [
      '\mimikatz*.exe', '\safetykatz.exe', '\sharpkatz.exe', '\pypykatz.exe', '\lazagne*.exe', '\wce.exe', '\gsecdump*.exe',
      '\pwdump*.exe', '\fgdump.exe', '\cachedump.exe', '\nanodump*.exe', '\\*dumpert*.exe', '\sharpdump.exe', '\ppldump*.exe',
      '\pplblade.exe', '\handlekatz.exe', '\secretsdump*.exe', '\sharpdpapi.exe', '\sharpchrome.exe', '\lsassy.exe', '\quarkspwdump.exe',
      '\ntdsaudit.exe', '\ntdsdumpex.exe', '\webbrowserpassview.exe', '\netpass.exe', '\mailpv.exe']
  sign2:
    OriginalFileName: [
      'mimikatz.exe', 'safetykatz.exe', 'sharpkatz.exe', 'sharpdump.exe', 'sharpdpapi.exe', 'sharpchrome.exe', 'internalmonologue.exe']
  sign3:
    Company|contains: 'gentilkiwi'
  condition: 1 of sign*
falsepositives:
  - Authorised security testing
---
title: Libraries for reading logon secrets loaded by a stray program
id: e6ae0cba-22fd-4b15-8adc-eb18a5492a60
status: experimental
author: Exhibit
level: medium
tags: [attack.t1003, attack.t1555.004]
logsource: {product: windows, category: image_load}
detection:
  sign1:
    ImageLoaded|endswith: ['\vaultcli.dll', '\cryptdll.dll', '\samsrv.dll', '\lsasrv.dll']
    Image|contains: [
      '\users\public\', '\appdata\local\temp\', '\windows\temp\', '\perflogs\', '\windows\tasks\', '\$recycle.bin\', '\desktop\',
      '\downloads\']
  sign2:
    ImageLoaded|endswith: '\vaultcli.dll'
    Image|endswith: ['\powershell.exe', '\rundll32.exe', '\regsvr32.exe', '\msbuild.exe', '\installutil.exe']
  condition: 1 of sign*
falsepositives:
  - Browsers and mail clients installed for one user
---
title: Credential hive saved with reg
id: 06584bd1-f6b5-527b-a3b5-b2fcbfedc12f
status: experimental
author: Exhibit
level: high
tags: [attack.t1003.002, attack.t1003.004]
logsource: {product: windows, category: action}
detection:
  sign:
    Command|re: ' (save|export) (\\\\[^ ]+\\)?(hklm|hkey_local_machine)\\(sam|security)(\\policy\\secrets|\\cache|\\sam)?\\? '
  condition: sign
falsepositives:
  - Backup scripts
---
title: Directory database exported
id: 451cdc90-7933-523c-a507-aa6b9de1f0f6
status: experimental
author: Exhibit
level: high
tags: [attack.t1003.003]
logsource: {product: windows, category: action}
detection:
  sign1:
    Command|re:
      - '(ntdsutil|dsdbutil)\b.*( ifm | i .* full |create full|snapshot)'
      - '(copy|esentutl| cp |move|mklink| 7za? | rar ).*ntds\.dit'
  sign2:
    Command|contains: ['get-addbaccount', 'get-bootkey ', 'get-addbbackupkey', 'wbadmin *ntds.dit']
  condition: 1 of sign*
falsepositives:
  - Preparing media for a new domain controller
---
title: Tool for the directory's database or for snapshots started
id: 7b05dc84-e869-4617-a30e-d6d4123a2a7b
status: experimental
author: Exhibit
level: medium
tags: [attack.t1003.003]
logsource: {product: windows, category: process_creation}
detection:
  sign:
    Image|endswith: ['\ntdsutil.exe', '\dsdbutil.exe', '\diskshadow.exe', '\vshadow.exe', '\dsamain.exe']
  condition: sign
falsepositives:
  - Maintenance of a controller, and backup scripts
---
title: Restore mode password changed by command
id: 863de6f4-240c-4010-a056-f73a2410947b
status: experimental
author: Exhibit
level: medium
tags: [attack.t1098, attack.t1003.003]
logsource: {product: windows, category: action}
detection:
  sign:
    Command|contains: ['set dsrm password', 'ntdsutil *reset password on server', 'ntdsutil *sync from domain account']
  condition: sign
falsepositives:
  - Planned rotation of that password
---
title: Credential store copied from a shadow copy
id: 17766557-a75a-5524-a43b-11a5184c0a21
status: experimental
author: Exhibit
level: high
tags: [attack.t1003.002]
logsource: {product: windows, category: action}
detection:
  sign:
    Command|re:
      - '(harddiskvolumeshadowcopy| -vss |copy|esentutl).*\\config\\(regback\\)?(sam|security|system) '
      - '\\config\\(sam|security|system) .*-vss '
  condition: sign
falsepositives:
  - Backup and forensic tools
---
title: Copy of a credential store written
id: 22d056f2-5b0f-42d3-a1b9-eaab20b8474a
status: experimental
author: Exhibit
level: high
tags: [attack.t1003.002, attack.t1003.003]
logsource: {product: windows, category: file_event}
detection:
  sign:
    TargetFilename|re|i:
      - '\\(ntds\.dit|(sam|security)(\.(hiv|hive|save|sav|bak|dmp|dump|old|reg))|sam-[0-9-]+)$'
      - '\\registry\\security$'
      - '(:|\\(temp|tmp|programdata|public|perflogs|config|desktop))\\sam$'
  usual1:
    TargetFilename|startswith: [
      'c:\windows\system32\', 'c:\windows\winsxs\', 'c:\windows\servicing\', 'c:\$windows.~bt\', 'c:\windows.old\',
      'c:\windows\softwaredistribution\', 'c:\programdata\microsoft\windows\containers\', 'c:\programdata\docker\', 'c:\program files\',
      'c:\program files (x86)\', 'c:\programdata\microsoft\windows defender\']
  usual2:
    Image|endswith: [
      '\system32\lsass.exe', '\system32\wbengine.exe', '\system32\dism.exe', 'c:\windows\winsxs\\*\tiworker.exe',
      'c:\windows\system32\poqexec.exe', 'c:\windows\servicing\trustedinstaller.exe', 'c:\$windows.~bt\\*']
  usual3:
    TargetFilename|endswith: ':\windows\ntds\ntds.dit'
  condition: sign and not 1 of usual*
falsepositives:
  - Backup and forensic tools
---
title: Shadow copy made by hand
id: 3e9e9196-182d-5c8d-8ac1-13c5ad8c5592
status: experimental
author: Exhibit
level: medium
tags: [attack.t1003.003, attack.t1006]
logsource: {product: windows, category: action}
detection:
  sign:
    Command|contains: [
      'vssadmin *create shadow', 'shadowcopy call create', 'win32_shadowcopy*.create ', 'win32_shadowcopy* -name create',
      'win32_shadowcopy* -methodname create', 'mklink *harddiskvolumeshadowcopy']
  condition: sign
falsepositives:
  - Administrators before a change
---
title: Disk read directly by a script host or stray program
id: 38da0dcf-ecfa-427c-bae9-5cc42fa855ac
status: experimental
author: Exhibit
level: medium
tags: [attack.t1006, attack.t1003]
logsource: {product: windows, category: raw_access_thread}
detection:
  sign1:
    Image|endswith: ['\powershell.exe', '\pwsh.exe', '\cmd.exe', '\rundll32.exe', '\wscript.exe', '\cscript.exe']
  sign2:
    Image|contains: ['\users\public\', '\perflogs\', '\windows\tasks\']
  condition: 1 of sign*
falsepositives:
  - Disk, backup and forensic tools
---
title: Password hashes asked of a controller by command
id: 840f530b-eae6-4c03-b93a-a68ee57d3ee9
status: experimental
author: Exhibit
level: high
tags: [attack.t1003.006]
logsource: {product: windows, category: action}
detection:
  sign:
    Command|contains: ['get-adreplaccount', 'invoke-dcsync', ' -just-dc', '::dcsync', 'get-lsabackupkey']
  condition: sign
falsepositives:
  - Audits of password quality
---
title: Kerberos abuse options on a command line
id: be182d96-1ef6-5ada-886c-2d1312a07e42
status: experimental
author: Exhibit
level: high
tags: [attack.t1558, attack.t1550.003]
logsource: {product: windows, category: action}
detection:
  sign:
    Command|contains: [
      ' kerberoast ', ' asreproast ', ' asktgt ', ' asktgs ', ' tgtdeleg ', ' -impersonateuser:', ' ptt -ticket:',
      ' createnetonly -program', ' dump -luid:', ' dump -service:krbtgt', ' monitor -interval:', ' harvest -interval:', 'kerberos::',
      'invoke-rubeus', 'invoke-kerberoast', 'invoke-asreproast', 'get-domainspnticket', 'getuserspns', 'getnpusers', ' rubeus ',
      ' kekeo ', ' kerbrute', 'krbrelay', ' golden *-krbkey:']
  condition: sign
falsepositives:
  - Authorised security testing
---
title: Script requests service tickets
id: 871595c0-c317-5d45-84f1-979fcb3a1126
status: experimental
author: Exhibit
level: high
tags: [attack.t1558.003]
logsource: {product: windows, category: action}
detection:
  sign:
    Command|contains: 'kerberosrequestorsecuritytoken'
  condition: sign
falsepositives:
  - Kerberos troubleshooting
---
title: Kerberos ticket written to a file
id: a353ef46-c18a-5744-b2ce-7cf4023171f1
status: experimental
author: Exhibit
level: high
tags: [attack.t1558, attack.t1550.003]
logsource: {product: windows, category: file_event}
detection:
  sign:
    TargetFilename|endswith: '.kirbi'
  condition: sign
falsepositives:
  - Authorised security testing
---
title: Kerberos spoken by a program other than Windows
id: 717fb269-21fb-4430-ba7f-0c498d28bdba
status: experimental
author: Exhibit
level: medium
tags: [attack.t1558, attack.t1550.003]
logsource: {product: windows, category: network_connection}
detection:
  sign:
    DestinationPort: 88
    Initiated: 'true'
  usual1:
    Image|endswith: ['\system32\lsass.exe', '\system32\svchost.exe']
  usual2:
    Image: ['System', '*unknown process*']
  usual3:
    Image|startswith: ['c:\program files\', 'c:\program files (x86)\', 'c:\programdata\microsoft\windows defender\']
  condition: sign and not 1 of usual*
falsepositives:
  - Java and other software with its own Kerberos client
---
title: Password hash given in place of a password
id: 22ca1af2-722d-4a74-a292-3f98c28db83d
status: experimental
author: Exhibit
level: high
tags: [attack.t1550.002]
logsource: {product: windows, category: action}
detection:
  sign1:
    Command|re:
      - ' -+(hashes|hash|ntlm|nthash|rc4|h)[ :]([0-9a-f]{32})?:?[0-9a-f]{32} .*-(user|target|domain|ptt|command)'
      - ' -(user|username|target|domain|u)[ :].* -+(hashes|hash|ntlm|nthash|rc4|h)[ :]([0-9a-f]{32})?:?[0-9a-f]{32} '
  sign2:
    Command|contains: ['sekurlsa::pth', 'invoke-thehash', 'aad3b435b51404eeaad3b435b51404ee:']
  condition: 1 of sign*
falsepositives:
  - Authorised security testing
---
title: Certificate services or account keys abused with a tool
id: 20a98b6f-18a7-4ba8-a36c-96e34dd5adaa
status: experimental
author: Exhibit
level: high
tags: [attack.t1649]
logsource: {product: windows, category: action}
detection:
  sign:
    Command|contains: [
      ' find -vulnerable', ' request -ca:* -altname:', ' certipy ', 'forgecert', ' add -target:* -domain:* -dc:', ' whisker add',
      '-cacertpath *-subjectaltname']
  condition: sign
falsepositives:
  - Authorised security testing
---
title: Packet capture started with a Windows tool
id: ae8b9b36-9174-54ad-856b-d66162b92031
status: experimental
author: Exhibit
level: medium
tags: [attack.t1040]
logsource: {product: windows, category: action}
detection:
  sign:
    Command|contains: [
      'netsh *trace *capture=yes', 'pktmon start', 'pktmon filter add', 'add-neteventpacketcaptureprovider -', ' tshark -i',
      ' dumpcap -i', ' windump -', ' rawcap ']
  condition: sign
falsepositives:
  - Network troubleshooting
---
title: Tool started that poisons names, relays or forces logons
id: 8d4a1c7c-fa48-42f6-ad5b-30687d4abb1a
status: experimental
author: Exhibit
level: high
tags: [attack.t1557.001, attack.t1187]
logsource: {product: windows, category: action}
detection:
  sign:
    Command|contains: [
      'invoke-inveigh', ' inveigh ', 'ntlmrelayx', 'smbrelayx', 'responder.py', 'petitpotam', 'spoolsample', 'printerbug', 'dfscoerce',
      ' coercer ', 'misc::spooler', 'misc::efs', ' mitm6 ']
  condition: sign
falsepositives:
  - Authorised security testing
---
title: Windows program made to log on to another host
id: e55fda8f-d53e-4801-8a17-a1ad9bc0f234
status: experimental
author: Exhibit
level: medium
tags: [attack.t1187]
logsource: {product: windows, category: action}
detection:
  sign:
    Command|re: ['rpcping .*-[au] (ntlm|connect|privacy)', 'davsetcookie .*https?://\d+\.\d+\.\d+\.\d+']
  condition: sign
falsepositives:
  - Troubleshooting of RPC and WebDAV
---
title: Keys that hold password secrets opened
id: 6aa59db4-4e81-423d-8915-c60649602891
status: experimental
author: Exhibit
level: medium
tags: [attack.t1003.002, attack.t1003.004]
logsource: {product: windows, category: registry_event}
detection:
  sign:
    TargetObject|contains: [
      '\security\policy\secrets', '\security\cache', '\sam\sam\domains\account', '\control\lsa\jd', '\control\lsa\skew1',
      '\control\lsa\gbg']
  usual1:
    Image|endswith: [
      '\system32\lsass.exe', '\system32\services.exe', '\system32\svchost.exe', 'c:\windows\winsxs\\*\tiworker.exe',
      'c:\windows\system32\poqexec.exe', 'c:\windows\servicing\trustedinstaller.exe', 'c:\$windows.~bt\\*']
  usual2:
    Image|startswith: ['c:\program files\', 'c:\program files (x86)\', 'c:\programdata\microsoft\windows defender\']
  condition: sign and not 1 of usual*
falsepositives:
  - Security products
---
title: Hive that holds the boot key saved
id: 68a005c0-1ddf-45c5-8a56-7d90daa3dfa9
status: experimental
author: Exhibit
level: medium
tags: [attack.t1003.002]
logsource: {product: windows, category: action}
detection:
  sign:
    Command|re: ' save (\\\\[^ ]+\\)?(hklm|hkey_local_machine)\\system\\? '
  condition: sign
falsepositives:
  - Backups, and collections for support
---
title: Shortcut or settings file planted that makes Explorer log on elsewhere
id: c97bdd11-f1fe-46bf-8234-ac3e9df32187
status: experimental
author: Exhibit
level: medium
tags: [attack.t1187]
logsource: {product: windows, category: file_event}
detection:
  sign:
    TargetFilename|endswith: ['.scf', '.searchconnector-ms', '.library-ms', '.settingcontent-ms']
    TargetFilename|contains: ['\desktop\', '\downloads\', '\users\public\documents\', '\temp\']
  usual:
    Image|endswith: [
      'c:\windows\winsxs\\*\tiworker.exe', 'c:\windows\system32\poqexec.exe', 'c:\windows\servicing\trustedinstaller.exe',
      'c:\$windows.~bt\\*']
  condition: sign and not usual
falsepositives:
  - Old shortcuts
---
title: Memory of the whole machine dumped
id: 851998c0-876c-41c0-8182-da3e68157786
status: experimental
author: Exhibit
level: medium
tags: [attack.t1003.001]
logsource: {product: windows, category: action}
detection:
  sign:
    Command|contains: [' winpmem', ' dumpit ', ' livekd *-o', ' livekd64 *-o', ' notmyfault*-crash', 'dtrace *lkd ']
  condition: sign
falsepositives:
  - Support staff and responders
