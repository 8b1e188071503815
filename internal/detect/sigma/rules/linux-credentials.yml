title: Linux password hashes read or copied
id: 83f24943-4ce3-431a-a977-ec5dd8a517ba
status: experimental
author: Exhibit
level: medium
tags: [attack.t1003.008]
logsource: {product: linux, category: process_creation}
detection:
  sign:
    CommandLine|contains: ['/etc/shadow', '/etc/gshadow', '/etc/security/opasswd']
    CommandLine|re: '\b(cat|less|more|head|tail|cp|scp|tar|zip|base64|xxd|strings|grep|awk|curl|nc|dd)\s.*/etc/(g?shadow|security/opasswd)'
  sign_tool:
    CommandLine|contains: ['unshadow ', 'getent shadow']
  condition: 1 of sign*
falsepositives:
  - Audits and backups
---
title: Memory of a Linux process read or traced for secrets
id: 3f02c712-eec5-4c1e-95a3-e8dd57e3e73c
status: experimental
author: Exhibit
level: medium
tags: [attack.t1003.007, attack.t1055.008]
logsource: {product: linux, category: process_creation}
detection:
  sign:
    CommandLine|contains: ['gcore ', 'dd if=/proc/*/mem', 'strings /proc/*/mem', '/proc/\*/environ', 'strings /dev/mem', 'gdb *-p *dlopen']
  sign_trace:
    CommandLine|contains: ['strace *read*sshd', 'strace *sshd*read', 'strace *write*sshd', 'strace *sshd*write', 'pam_tty_audit*log_passwd']
  condition: 1 of sign*
falsepositives:
  - Debugging
---
title: Private keys or cloud credentials read on Linux
id: 2986f1a8-3ad1-41cc-9edf-efe8ac80e92e
status: experimental
author: Exhibit
level: medium
tags: [attack.t1552.004, attack.t1552.001]
logsource: {product: linux, category: process_creation}
detection:
  sign:
    CommandLine|contains:
      ['.ssh/id_', '.aws/credentials', '.git-credentials', '.kube/config', '.docker/config.json', '/gcloud/', '.azure/', '.pgpass', '.netrc',
       '.vault-token', '.gnupg', krb5.keytab, '/tmp/krb5cc_', 'serviceaccount/token', ssh_host_]
    CommandLine|re: '\b(cat|less|cp|tar|zip|base64|strings|xxd)\s[^>|;]*(\.ssh/id_[a-z0-9*]+|\.aws/credentials|\.git-credentials|\.docker/config\.json|gcloud/\w*(credentials|tokens)\S*|\.azure/\S*[tT]oken\S*|\.pgpass|\.netrc|\.vault-token|\.gnupg/?|krb5\.keytab|/tmp/krb5cc_\S+|serviceaccount/token|ssh_host_\w+_key)($|[\s;|)"''])'
  condition: sign
falsepositives:
  - A user who copies their own key
---
title: Linux files searched for keys or passwords
id: 0468bca8-59ef-4eca-88ba-1470f6a5dc42
status: experimental
author: Exhibit
level: medium
tags: [attack.t1552.001, attack.t1552.004]
logsource: {product: linux, category: process_creation}
detection:
  sign:
    CommandLine|contains:
      ['find *name *id_rsa', 'find *name *id_ed25519', 'find *name *.kdbx', 'find *name *credentials', 'find / *name *.pem',
       'find *name *sh_history', 'locate id_rsa']
  sign_text:
    CommandLine|contains: grep
    CommandLine|re|i: 'grep\s+(-\S+\s+)*-[a-z]*r[a-z]*\s.*(passw|PRIVATE KEY|AKIA|secret_access|api_?key).*\s/(etc|home|var|opt|srv|root)?/?(\s|$)'
  condition: 1 of sign*
falsepositives:
  - An audit
---
title: Other users' shell history or saved logins read
id: 2fbc4949-0f77-440d-9e6e-bf81cee4f1fd
status: experimental
author: Exhibit
level: medium
tags: [attack.t1552.003, attack.t1555.003]
logsource: {product: linux, category: process_creation}
detection:
  sign:
    CommandLine|contains:
      ['cat /home/*_history', 'cat /root/.*_history', 'grep */home/*_history', 'cp *logins.json', 'cp *key4.db', 'cp */Login Data',
       'tar *.mozilla/firefox', 'cp */keyrings/']
  condition: sign
falsepositives:
  - An administrator who investigates
---
title: Cloud credentials fetched from the metadata service by a command
id: 916de6c9-fc28-461d-ba89-5b0b0f8f0b45
status: experimental
author: Exhibit
level: medium
tags: [attack.t1552.005]
logsource: {product: linux, category: process_creation}
detection:
  sign:
    CommandLine|contains: ['/iam/security-credentials', '/service-accounts/*/token', '/metadata/identity/oauth2/token', '/identity-credentials/ec2/']
  condition: sign
falsepositives:
  - Start-up scripts
---
title: All of a Kubernetes cluster's secrets listed
id: 944c9484-148c-433c-8942-f595d09d88fb
status: experimental
author: Exhibit
level: medium
tags: [attack.t1552.007]
logsource: {product: linux, category: process_creation}
detection:
  sign:
    CommandLine|contains: 'kubectl *get secret'
  every:
    CommandLine|contains: [' -A', '--all-namespaces']
  condition: sign and every
falsepositives:
  - A migration
---
title: Another user's SSH agent or session used
id: d29714ee-346d-4c6c-93e2-ba8d63efd7d2
status: experimental
author: Exhibit
level: medium
tags: [attack.t1563.001]
logsource: {product: linux, category: process_creation}
detection:
  sign:
    CommandLine|contains: 'SSH_AUTH_SOCK=/tmp/ssh-* ssh'
  condition: sign
falsepositives:
  - Reattaching to one's own agent
---
title: Network traffic captured on Linux
id: a1aef756-700a-4245-949e-ce72b12a8e01
status: experimental
author: Exhibit
level: low
tags: [attack.t1040]
logsource: {product: linux, category: process_creation}
detection:
  sign:
    CommandLine|contains: ['tcpdump -', 'tshark -', 'dumpcap -', 'ngrep ']
  condition: sign
falsepositives:
  - Troubleshooting
---
title: Traffic intercepted or passwords cracked on Linux
id: ff9300bb-8af3-426c-9c08-e4de7232bc42
status: experimental
author: Exhibit
level: medium
tags: [attack.t1557.002, attack.t1110.002]
logsource: {product: linux, category: process_creation}
detection:
  sign:
    CommandLine|contains: ['arpspoof ', 'ettercap -', 'bettercap -', 'dsniff -', 'john *--wordlist', 'hashcat -', 'logkeys -']
  condition: sign
falsepositives:
  - An agreed security test
---
title: Network scanned from Linux
id: 659deadd-c30f-45d8-84c3-c7d0d90ecd51
status: experimental
author: Exhibit
level: medium
tags: [attack.t1046]
logsource: {product: linux, category: process_creation}
detection:
  sign:
    CommandLine|contains: ['nmap ', 'masscan ', 'zmap ', 'fscan ', 'rustscan ', 'naabu ', pnscan]
    CommandLine|re: '(^|[/;&|]|sudo )\s*(nmap|masscan|zmap|fscan|rustscan|naabu|pnscan)\s'
  sign_loop:
    CommandLine|contains: ['for * in *do *nc -*z', 'for * in *do *ping -c', 'for * in *do */dev/tcp/']
  condition: 1 of sign*
falsepositives:
  - Inventory and troubleshooting
---
title: Linux searched for programs that run with more rights
id: 376acd7b-f145-4077-b0c7-b773ae97e782
status: experimental
author: Exhibit
level: medium
tags: [attack.t1083, attack.t1548.001]
logsource: {product: linux, category: process_creation}
detection:
  sign:
    CommandLine|contains:
      ['find / *-perm *4000', 'find / *-perm *u=s', 'find / *-perm *6000', 'find / *-perm *u+s', 'getcap -r /', 'find / *-writable']
  condition: sign
falsepositives:
  - An audit
---
title: Linux accounts or own rights looked up
id: 6d8da8a2-30d1-449b-8c4a-6d9e02bdf690
status: experimental
author: Exhibit
level: low
tags: [attack.t1033, attack.t1087.001]
logsource: {product: linux, category: process_creation}
detection:
  sign:
    C: [whoami, '*/whoami', id, '*/bin/id', w, who, last, lastlog, 'sudo -l']
  sign_file:
    CommandLine|contains: ['cat /etc/passwd', 'cat /etc/group', 'cat /etc/sudoers']
  condition: 1 of sign*
falsepositives:
  - Everyday administration
---
title: Linux system or its network looked over
id: 0774ee18-3ad4-44f2-b074-182e203d6d01
status: experimental
author: Exhibit
level: low
tags: [attack.t1082, attack.t1016, attack.t1049]
logsource: {product: linux, category: process_creation}
detection:
  sign:
    CommandLine|endswith:
      ['uname -a', 'cat /etc/issue', 'cat /proc/version', 'arp -a', 'ip neigh', 'ifconfig -a', 'netstat -antp', 'netstat -tulpn', 'ss -tulpn',
       'ss -antp', '.ssh/known_hosts']
  condition: sign
falsepositives:
  - Everyday administration
---
title: Home, system or web folders packed into a temporary one
id: deaf9c65-5e8e-4089-977f-bf6a3887968e
status: experimental
author: Exhibit
level: medium
tags: [attack.t1560.001, attack.t1074.001]
logsource: {product: linux, category: process_creation}
detection:
  sign:
    CommandLine|contains: ['tar ', 'zip ', '7z ']
    CommandLine|re: '\b(tar\s+-?[a-z]*c[a-z]*|zip\s+-\S*r\S*|7z\s+a)\s+(-\S+\s+)*/(tmp|var/tmp|dev/shm)/\S+\s.*/(home|root|etc|var/www)\b'
  condition: sign
falsepositives:
  - A quick backup
---
title: Screen, clipboard or keys recorded on Linux
id: c19a9dd8-73f0-4f72-8388-8020fdf6379a
status: experimental
author: Exhibit
level: low
tags: [attack.t1113, attack.t1115, attack.t1056.001]
logsource: {product: linux, category: process_creation}
detection:
  sign:
    CommandLine|contains: ['xwd -root', 'import -window root', 'xclip *-o', 'xinput test', 'cat /dev/input/event']
  condition: sign
falsepositives:
  - Desktop use
---
title: Linux searched for security software or signs of a virtual machine
id: 8321ad0c-2eed-4d34-b5a5-32bdc8ae7974
status: experimental
author: Exhibit
level: low
tags: [attack.t1518.001, attack.t1497.001]
logsource: {product: linux, category: process_creation}
detection:
  sign:
    CommandLine|contains:
      ['grep *falcon', 'grep *osquery', 'grep *wazuh', 'grep *mdatp', 'cat /sys/class/dmi/id/product_name', 'grep *hypervisor /proc/cpuinfo']
  condition: sign
falsepositives:
  - Inventory scripts
---
title: Database dumped by a Linux command
id: b125fc28-bb23-48e8-a04a-3d64c91c9a88
status: experimental
author: Exhibit
level: low
tags: [attack.t1213.006]
logsource: {product: linux, category: process_creation}
detection:
  sign:
    CommandLine|contains: ['mysqldump ', pg_dump, mongodump, mariadb-dump]
  condition: sign
falsepositives:
  - Backups
---
title: Data sent out with a Linux command
id: 14be741d-6b12-4e43-81e5-551ce16fef7a
status: experimental
author: Exhibit
level: medium
tags: [attack.t1048, attack.t1567]
logsource: {product: linux, category: process_creation}
detection:
  sign:
    CommandLine|contains:
      ['curl *--upload-file ', 'wget *--post-file', 'rclone copy ', 'rclone sync ', 'curl *transfer.sh', termbin.com, 'curl *file.io',
       'curl *0x0.st', 'curl *api.telegram.org/bot*/sendDocument', 'tar *| nc ', 'tar *>*/dev/tcp/', 'cat *>*/dev/tcp/']
  sign_upload:
    CommandLine|contains: 'curl '
    CommandLine|re: 'curl\s(.*\s)?(-T\s*|(-d|--data-binary|-F)\s*["'']?(\w+=)?@)/(etc|root|home|tmp|dev/shm|var)/'
  condition: 1 of sign*
falsepositives:
  - Sending logs to a vendor
---
title: SSH used with a password on the command line
id: cc738f0a-7a23-4dd1-b1bf-e84b0e2d4e48
status: experimental
author: Exhibit
level: low
tags: [attack.t1021.004]
logsource: {product: linux, category: process_creation}
detection:
  sign:
    CommandLine|contains: 'sshpass -p'
  condition: sign
falsepositives:
  - Scripts
