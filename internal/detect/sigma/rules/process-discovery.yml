title: Own identity or privileges looked up
id: 5bed3e68-2981-59c2-b8c8-a429efeed8dd
status: experimental
author: Exhibit
level: low
tags: [attack.t1033]
logsource: {product: windows, category: action}
detection:
  sign:
    Command|contains: [' whoami ', ' quser ', ' qwinsta ', ' query user ', ' query session ', ' klist ']
  condition: sign
falsepositives:
  - Administrators and logon scripts
---
title: Accounts or groups listed
id: 9f240a96-9425-59a2-92c0-a5f209e1f335
status: experimental
author: Exhibit
level: low
tags: [attack.t1087, attack.t1069]
logsource: {product: windows, category: action}
detection:
  sign:
    Command|re:
      - 'net1? (users?|group|localgroup) '
      - 'wmic (useraccount|group) '
      - ' (get-localuser|get-localgroup|get-localgroupmember|get-aduser|get-adgroup|get-adgroupmember) '
      - ' ds(query|get) (user|group) '
  usual:
    Command|contains: [' -add ', ' -del']
  condition: sign and not usual
falsepositives:
  - Administrators
---
title: Administrators or all accounts listed
id: 63abeb90-4517-403e-866d-cac7b18aeda7
status: experimental
author: Exhibit
level: medium
tags: [attack.t1087.002, attack.t1069.002]
logsource: {product: windows, category: action}
detection:
  sign:
    Command|re:
      - 'net1? group .*(admin|админ|controller).* -do'
      - 'get-aduser .*-filter \* '
      - ' (csvde|ldifde) .*-f '
      - 'adsisearcher\].*(objectcategory|objectclass|samaccounttype|admincount)'
      - 'admincount( -eq |=)1'
      - ' get-(netuser|netgroup|netgroupmember|netcomputer|netsession|domainuser|domaingroup|domaingroupmember|domaincomputer|domaingpo) '
      - 'get-(ad|local)groupmember .*(admin|админ)'
      - 'useraccountcontrol:1\.2\.840\.113556\.1\.4\.803:=(4194304|524288)'
      - '-filter .*(trustedfordelegation|doesnotrequirepreauth)'
  usual:
    Command|contains: [' -add ', ' -del']
  condition: sign and not usual
falsepositives:
  - Domain administrators and audits
---
title: Domain trusts or controllers listed
id: 7bf09938-e765-5acb-85b4-f11dff4fa213
status: experimental
author: Exhibit
level: medium
tags: [attack.t1482, attack.t1018]
logsource: {product: windows, category: action}
detection:
  sign:
    Command|re:
      - 'nltest .*(_trusts|-dclist|trusted_domains)'
      - 'objectclass=trusteddomain'
      - ' (get-adtrust|get-domaintrust|get-netdomaintrust|get-foresttrust|get-netforesttrust) '
      - '\.getalltrustrelationships'
      - '::getcurrentforest'
      - 'netdom query (trust|dc) '
  condition: sign
falsepositives:
  - Domain administrators
---
title: Directory mapped with a collection tool
id: fca2dd88-c13a-501f-bae7-4005408dc114
status: experimental
author: Exhibit
level: high
tags: [attack.t1087.002, attack.t1482, attack.t1069.002]
logsource: {product: windows, category: action}
detection:
  sign1:
    Command|contains: [
      ' adfind -', ' sharphound ', 'invoke-bloodhound', '-collectionmethod', ' azurehound ', 'bloodhound-python', ' -sc trustdmp',
      ' adrecon', 'ldapdomaindump', ' sharpview ', ' soaphound ']
  sign2:
    Command|re: ' (get-(netloggedon|domainobjectacl|domaingpolocalgroup)|find-(localadminaccess|domainshare|domainuserlocation|interestingdomainacl)) -'
  condition: 1 of sign*
falsepositives:
  - Authorised audits
---
title: Results of a directory collector written
id: 2f5b2b66-5d93-4f80-80b8-8fbd5827c477
status: experimental
author: Exhibit
level: high
tags: [attack.t1087.002, attack.t1482]
logsource: {product: windows, category: file_event}
detection:
  sign:
    TargetFilename|re|i: ['_bloodhound\.zip$', '\\\d{14}_(computers|users|groups|domains|gpos|ous|containers)\.json$']
  condition: sign
falsepositives:
  - Authorised audits
---
title: Shares listed
id: 0cfa695d-4594-543b-b022-e6ce5b514716
status: experimental
author: Exhibit
level: low
tags: [attack.t1135]
logsource: {product: windows, category: action}
detection:
  sign:
    Command|re: ['net1? (view |share $)', ' get-smbshare ', 'wmic share ']
  condition: sign
falsepositives:
  - Administrators
---
title: Password policy looked up
id: 184be7b5-6c9d-4cc5-a020-3dc21f0e1e85
status: experimental
author: Exhibit
level: low
tags: [attack.t1201]
logsource: {product: windows, category: action}
detection:
  sign:
    Command|re: ['net1? accounts ', 'get-addefaultdomainpasswordpolicy', 'get-adfinegrainedpasswordpolicy', 'secedit -export']
  condition: sign
falsepositives:
  - Administrators
---
title: Group policy looked up
id: fe1cbbee-6145-4ecb-bec3-5b03ff27e411
status: experimental
author: Exhibit
level: low
tags: [attack.t1615]
logsource: {product: windows, category: action}
detection:
  sign:
    Command|contains: [' gpresult ', ' get-gpo ', ' get-gporeport ']
  condition: sign
falsepositives:
  - Administrators
---
title: Service principal names queried
id: 7e19c5c6-5f05-5d12-9e6d-e768df7c5627
status: experimental
author: Exhibit
level: medium
tags: [attack.t1558.003, attack.t1087.002]
logsource: {product: windows, category: action}
detection:
  sign:
    Command|re: ['setspn (.* )?-[ql] ', 'serviceprincipalname( -ne | -like |=\*)']
  condition: sign
falsepositives:
  - Administrators of Kerberos services
---
title: Network settings or connections listed
id: a52d412b-93a0-45eb-ae70-3261704988a1
status: experimental
author: Exhibit
level: low
tags: [attack.t1016, attack.t1049]
logsource: {product: windows, category: process_creation}
detection:
  sign1:
    Image|endswith: ['\ipconfig.exe', '\netstat.exe', '\nbtstat.exe', '\arp.exe', '\getmac.exe']
  sign2:
    CommandLine|contains: ['route print', 'route.exe print', 'net session', 'net config', 'firewall show', 'wlan show']
  condition: 1 of sign*
falsepositives:
  - Administrators and monitoring
---
title: Computers of the domain listed
id: 168626b9-158e-4579-8394-7027b70c74a8
status: experimental
author: Exhibit
level: low
tags: [attack.t1018]
logsource: {product: windows, category: action}
detection:
  sign:
    Command|contains: [
      ' get-adcomputer ', ' dsquery computer', ' dsquery server', 'nltest -dsgetdc', 'get-addomaincontroller ', ' get-adforest ',
      'nslookup *_ldap._tcp', 'dnscmd *-enum', 'dnscmd *-zoneprint', 'dnscmd *-zoneexport']
  condition: sign
falsepositives:
  - Administrators
---
title: System, programs or services listed
id: 630c9cb0-b648-43fa-be07-8c0fe7523d54
status: experimental
author: Exhibit
level: low
tags: [attack.t1082, attack.t1057, attack.t1007]
logsource: {product: windows, category: process_creation}
detection:
  sign1:
    Image|endswith: ['\systeminfo.exe', '\tasklist.exe', '\driverquery.exe', '\qprocess.exe']
  sign2:
    Image|endswith: ['\wmic.exe', '\sc.exe', '\schtasks.exe', '\reg.exe']
    CommandLine|contains: [' query', '/query', ' qfe', ' get ', ' list']
  condition: 1 of sign*
falsepositives:
  - Administrators and monitoring
---
title: Security products looked for
id: e8905fe4-b206-45e4-9b61-752e63db8c76
status: experimental
author: Exhibit
level: medium
tags: [attack.t1518.001]
logsource: {product: windows, category: action}
detection:
  sign:
    Command|re:
      - 'wmic .*antivirusproduct'
      - '(findstr|find) .*(virus|sysmon|msmpeng|defender|385201|crowdstrike|carbonblack)'
      - ' seatbelt .*-group='
  condition: sign
falsepositives:
  - Inventory scripts
---
title: Network scanned
id: db3cbed8-0d18-4dcd-b445-b53692c6dcef
status: experimental
author: Exhibit
level: medium
tags: [attack.t1046, attack.t1018]
logsource: {product: windows, category: action}
detection:
  sign:
    Command|re:
      - ' (nmap|masscan|fscan|netscan|nbtscan|kportscan3?|advanced_(ip|port)_scanner\w*|invoke-portscan|rustscan) '
      - 'for -l .* do .*(ping|nslookup) '
      - '1\.\.25[45].*(test-connection|ping|tcpclient)'
  condition: sign
falsepositives:
  - Administrators' inventories
---
title: Directory module of PowerShell loaded
id: 6056f4d9-6430-4b28-93a1-8d4eb023bdd7
status: experimental
author: Exhibit
level: low
tags: [attack.t1087.002]
logsource: {product: windows, category: ps_classic_provider_start}
detection:
  sign:
    Data|contains: 'ProviderName=ActiveDirectory'
  condition: sign
falsepositives:
  - Domain administrators
---
title: Files, drives or software listed
id: 3001cf22-459d-4f69-a11a-632d93388598
status: experimental
author: Exhibit
level: low
tags: [attack.t1083, attack.t1518]
logsource: {product: windows, category: action}
detection:
  sign:
    Command|re: [' dir .*-s ', ' tree .*-f ', 'fsutil fsinfo drives', 'wmic (logicaldisk|product|volume) ', 'reg query .*\\uninstall']
  condition: sign
falsepositives:
  - Administrators and inventory scripts
---
title: 'Step: a program that describes the host or the domain is started'
id: 0b6f5d0e-6a43-4c0f-9d55-2f7f1c8e3a71
name: survey_program
status: experimental
author: Exhibit
level: informational
logsource: {product: windows, category: process_creation}
detection:
  sign:
    Image|endswith: ['\whoami.exe', '\hostname.exe', '\ipconfig.exe', '\systeminfo.exe', '\net.exe', '\netstat.exe', '\nltest.exe',
      '\tasklist.exe', '\quser.exe', '\qwinsta.exe', '\arp.exe', '\route.exe', '\nbtstat.exe', '\dsquery.exe', '\klist.exe', '\cmdkey.exe']
  condition: sign
---
title: Host and network surveyed with many commands
id: 7c1e2b54-93d8-4a6b-b0c2-58e4d6a9f013
status: experimental
author: Exhibit
level: medium
tags: [attack.t1082, attack.t1016, attack.t1033]
correlation:
  type: value_count
  rules: [survey_program]
  group-by: [Computer, LogonId]
  timespan: 5m
  condition: {field: Image, gte: 5}
falsepositives:
  - Troubleshooting, and collections for support
