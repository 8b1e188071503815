title: SSH key added by a command
id: adeec8b1-5304-43ee-b4ce-aaf162ee52fb
status: experimental
author: Exhibit
level: medium
tags: [attack.t1098.004]
logsource: {product: linux, category: process_creation}
detection:
  sign:
    CommandLine|contains:
      ['>*authorized_keys', 'tee *authorized_keys', 'cp * *authorized_keys', 'mv * *authorized_keys', 'curl *authorized_keys',
       'wget *authorized_keys']
  condition: sign
falsepositives:
  - Giving a colleague or a pipeline access
---
title: Account given the number of root
id: 00315203-c622-4835-a5ca-4ad375329dfc
status: experimental
author: Exhibit
level: high
tags: [attack.t1136.001, attack.t1078.003]
logsource: {product: linux, category: process_creation}
detection:
  sign:
    CommandLine|contains: [useradd, usermod, adduser]
    CommandLine|re: '(useradd|usermod|adduser)\s(.*\s)?(-o?u\s*|--uid[= ])0(\s|$)'
  sign_file:
    CommandLine|contains: [':0:0:*>*/etc/passwd', ':0:0:*tee */etc/passwd']
  condition: 1 of sign*
falsepositives:
  - An old-fashioned second root account
---
title: Linux account files written directly
id: b71f2596-53f2-4a3e-8ef9-6e58a841abef
status: experimental
author: Exhibit
level: medium
tags: [attack.t1136.001, attack.t1098]
logsource: {product: linux, category: process_creation}
detection:
  sign:
    CommandLine|contains: ['/etc/passwd', '/etc/shadow']
    CommandLine|re: '(>\s*|\btee\s+(-a\s+)?|\bsed\s+-i.*\s|\b(vim?|nano)\s+|\b(cp|mv)\s+(-\S+\s+)*[^-\s]\S*\s+)/etc/(passwd|shadow)($|[\s"'';])'
  usual:
    CommandLine|contains: ':0:0:'
  condition: sign and not usual
falsepositives:
  - Building an image
---
title: Linux account made or changed by a command
id: ba7e0758-a435-4d64-b643-da0939557442
status: experimental
author: Exhibit
level: low
tags: [attack.t1136.001, attack.t1098]
logsource: {product: linux, category: process_creation}
detection:
  sign:
    CommandLine|contains: ['useradd ', 'adduser ', 'usermod ', chpasswd, 'gpasswd -a']
  usual:
    CommandLine|contains: ['--system', ' -r ']
  condition: sign and not usual
falsepositives:
  - Everyday administration
---
title: Rules of sudo changed by a command
id: 7fc43dbc-ccda-4a22-9de5-5c63f4255a5b
status: experimental
author: Exhibit
level: medium
tags: [attack.t1548.003]
logsource: {product: linux, category: process_creation}
detection:
  sign:
    CommandLine|contains: ['>*/etc/sudoers', 'tee */etc/sudoers', 'sed -i*/etc/sudoers', '>*/etc/doas.conf', '!tty_tickets', 'timestamp_timeout=-1']
  usual:
    CommandLine|re: '>\s*(/dev/null|&\d)[^>]*/etc/sudoers'
  condition: sign and not usual
falsepositives:
  - Provisioning
---
title: Program set to run with its owner's rights
id: d40bf062-1892-4a77-ade6-1e83b8ce4fdf
status: experimental
author: Exhibit
level: medium
tags: [attack.t1548.001]
logsource: {product: linux, category: process_creation}
detection:
  sign:
    CommandLine|contains: 'chmod '
    CommandLine|re: 'chmod\s+(-\S+\s+)*((u|a|ug)?\+[rwx]*s[rwx]*|0?[46][0-7]{3})\s'
  sign_capability:
    CommandLine|contains: ['setcap *cap_setuid', 'setcap *cap_sys_admin', 'setcap *cap_dac_', 'setcap *cap_sys_ptrace', 'setcap *cap_sys_module']
  usual:
    CommandLine|contains: [chrome-sandbox, '/usr/lib/', '/usr/libexec/']
  condition: 1 of sign* and not usual
falsepositives:
  - Installing software by hand
---
title: Ordinary program used to get root's shell
id: dcfc4023-0682-463c-b393-425f7f495931
status: experimental
author: Exhibit
level: medium
tags: [attack.t1548.003, attack.t1548.001]
logsource: {product: linux, category: process_creation}
detection:
  sign:
    CommandLine|contains:
      ['find *-exec /bin/*sh ;', 'find *-exec /bin/*sh \;', 'find *-exec *sh -p', 'vi* -c *!*sh', 'awk *BEGIN*system(*/bin/*sh',
       '--checkpoint-action=exec', 'nmap --interactive', 'os.setuid(0)', 'POSIX::setuid(0)', 'Pre-Invoke::=/bin/*sh', '--unzip-command=*sh',
       'sudo -u#-1', 'sudo -u#4294967295', 'sudoedit -s *\\']
  sign_kept:
    C: ['*/bash -p', 'bash -p', '*/sh -p', 'sh -p']
  condition: 1 of sign*
falsepositives:
  - An administrator's habit
---
title: Cron job installed by a command
id: 2c7efd65-4c2c-48d1-ac61-f34cb2aa68e8
status: experimental
author: Exhibit
level: medium
tags: [attack.t1053.003]
logsource: {product: linux, category: process_creation}
detection:
  sign:
    CommandLine|contains:
      ['| crontab -', '|crontab -', 'crontab /tmp/', 'crontab /dev/shm/', 'crontab /var/tmp/', '> /etc/cron', '>/etc/cron', '>*/var/spool/cron/',
       'tee */etc/cron', 'tee */var/spool/cron']
  condition: sign
falsepositives:
  - Provisioning
---
title: Linux job scheduled
id: 8b66be20-898b-4c71-8989-1ad684044e59
status: experimental
author: Exhibit
level: low
tags: [attack.t1053.003, attack.t1053.002, attack.t1053.006]
logsource: {product: linux, category: process_creation}
detection:
  sign:
    CommandLine|contains: ['crontab -e', '| at now', 'at -f ', 'systemd-run *--on-', 'systemctl *enable *.timer']
  sign_input:
    CommandLine|endswith: 'crontab -'
  usual:
    CommandLine|contains: ['| crontab', '|crontab']
  condition: 1 of sign* and not usual
falsepositives:
  - Everyday administration
---
title: Systemd unit written or enabled
id: caa57a97-0b8c-480b-a880-e43675201cb6
status: experimental
author: Exhibit
level: low
tags: [attack.t1543.002]
logsource: {product: linux, category: process_creation}
detection:
  sign:
    CommandLine|contains:
      ['systemctl *enable ', 'systemctl link ', '>*/systemd/system/', 'tee */systemd/system/', 'cp */etc/systemd/system',
       'mv */etc/systemd/system', '>*/systemd/user/', 'update-rc.d * defaults', 'chkconfig --add']
  usual:
    CommandLine|contains: '.timer'
  condition: sign and not usual
falsepositives:
  - Installing software
---
title: Script added to what Linux runs at boot or logon
id: d23eb138-d579-42a2-bc16-08ec49d24545
status: experimental
author: Exhibit
level: medium
tags: [attack.t1037.004, attack.t1546.004]
logsource: {product: linux, category: process_creation}
detection:
  sign:
    CommandLine|contains:
      ['/etc/rc.local', '/etc/rc.d/', '/etc/init.d/', '/etc/profile', '/etc/bash', '/etc/update-motd.d/', '/etc/zsh', '/.config/autostart/',
       '/etc/xdg/autostart/', '/.ssh/rc', '/etc/ssh/sshrc', 'system-generators/']
    CommandLine|re: '(>\s*|\btee\s+(-a\s+)?)\S*/(etc/(rc\.local|rc\.d/|init\.d/|profile|bash|update-motd|zsh|xdg/|ssh/sshrc)|\.config/autostart/|\.ssh/rc|system-generators/)'
  condition: sign
falsepositives:
  - Provisioning
---
title: Shell's start-up file made to fetch or start something
id: 9eb21808-e8d3-4839-9fe9-55455d039bb5
status: experimental
author: Exhibit
level: medium
tags: [attack.t1546.004]
logsource: {product: linux, category: process_creation}
detection:
  sign:
    CommandLine|contains: ['>*.bashrc', '>*.bash_profile', '>*.profile', '>*.zshrc', '>*.bash_logout']
  runs:
    CommandLine|contains: ['curl ', 'wget ', nohup, '/tmp/', '/dev/shm/', '/dev/tcp/', base64, 'alias sudo', 'alias ssh', 'trap ']
  condition: sign and runs
falsepositives:
  - A developer's own set-up
---
title: Hook added to udev, the package manager or Python
id: 65049ad0-ffc1-451c-b5c3-3748bd1b83a0
status: experimental
author: Exhibit
level: medium
tags: [attack.t1546.017, attack.t1546.016, attack.t1546.018]
logsource: {product: linux, category: process_creation}
detection:
  sign:
    CommandLine|contains:
      ['RUN+=*/udev/rules.d/', '-Invoke*>*/apt.conf.d/', '-Invoke*tee */apt.conf.d/', 'import *>*.pth', '>*sitecustomize.py',
       '>*usercustomize.py', '>*/yum-plugins/', '>*/dnf-plugins/']
  condition: sign
falsepositives:
  - Provisioning
---
title: Library forced into every Linux program
id: 2bfe4e96-9ba1-4bdd-8c1d-22732cefc4d4
status: experimental
author: Exhibit
level: high
tags: [attack.t1574.006]
logsource: {product: linux, category: process_creation}
detection:
  sign:
    CommandLine|contains: '/etc/ld.so.preload'
    CommandLine|re: '(>\s*|\btee\s+(-a\s+)?|\b(cp|mv)\s+(-\S+\s+)*[^-\s]\S*\s+)/etc/ld\.so\.preload($|[\s"'';])'
  condition: sign
falsepositives:
  - A few monitoring agents
---
title: Library from a writable folder forced into a program
id: b062502f-ffd7-4337-a50b-9b045979e1aa
status: experimental
author: Exhibit
level: medium
tags: [attack.t1574.006]
logsource: {product: linux, category: process_creation}
detection:
  sign:
    CommandLine|contains: ['LD_PRELOAD=/tmp/', 'LD_PRELOAD=/dev/shm/', 'LD_PRELOAD=/var/tmp/', 'LD_PRELOAD=./', 'LD_PRELOAD=/home/', 'LD_AUDIT=/']
  condition: sign
falsepositives:
  - Debugging
---
title: Kernel module loaded from outside the system's folders
id: 4705aeb7-cbae-4d1a-893b-6e4462dd8841
status: experimental
author: Exhibit
level: medium
tags: [attack.t1547.006, attack.t1014]
logsource: {product: linux, category: process_creation}
detection:
  sign:
    CommandLine|contains: 'insmod '
    CommandLine|re: '(^|[\s/])insmod\s'
  usual:
    CommandLine|contains: ['insmod /lib/modules/', 'insmod /usr/lib/modules/']
  condition: sign and not usual
falsepositives:
  - Driver development
---
title: How Linux checks passwords was changed
id: 68afc35a-56d6-4846-b84d-0e575c2901c4
status: experimental
author: Exhibit
level: medium
tags: [attack.t1556.003]
logsource: {product: linux, category: process_creation}
detection:
  sign:
    CommandLine|contains:
      ['> /etc/pam.d/', '>/etc/pam.d/', 'tee */etc/pam.d/', 'sed -i*/etc/pam.d/', 'cp */security/pam_*.so', 'mv */security/pam_*.so']
  condition: sign
falsepositives:
  - Setting up single sign-on or MFA
---
title: SSH server set to admit root or empty passwords
id: c3c3c03e-34ea-49a6-9aca-c14b0c53f94a
status: experimental
author: Exhibit
level: medium
tags: [attack.t1556, attack.t1098.004]
logsource: {product: linux, category: process_creation}
detection:
  sign:
    CommandLine|contains: [sshd_config, 'sshd *-o']
    CommandLine|re|i: '(PermitRootLogin|PermitEmptyPasswords)[ =]+yes[^/]*(/g?["'']?\s|["'']?\s*(>|\||$))|AuthorizedKeysFile[ =]+/(tmp|dev|var/tmp)'
  condition: sign
falsepositives:
  - Provisioning
---
title: System program of Linux replaced
id: 2e138e22-7524-42e4-a9b7-7775d03d2bbc
status: experimental
author: Exhibit
level: medium
tags: [attack.t1554]
logsource: {product: linux, category: process_creation}
detection:
  sign:
    CommandLine|contains: ['cp ', 'mv ']
    CommandLine|re: '\b(cp|mv)\s+(-\S+\s+)*[^-\s]\S*\s+(/usr)?/s?bin/(sshd?|sudo|su|login|passwd|ps|ls|top|netstat|ss|lsof|cron|nologin|false)($|[\s;])'
  condition: sign
falsepositives:
  - Installing software by hand
---
title: Web shell written by a command
id: 081e3d30-5168-482b-9292-5d7460f2a8ff
status: experimental
author: Exhibit
level: high
tags: [attack.t1505.003]
logsource: {product: linux, category: process_creation}
detection:
  sign:
    CommandLine|contains:
      ['<\?php*system($_', '<\?php*eval($_', '<\?php*exec($_', '<\?php*passthru($_', '<\?php*assert($_', 'getRuntime().exec(request.']
  condition: sign
falsepositives:
  - A security test
---
title: Key for SSH made or sent to another machine
id: db0fba13-8184-4e6f-ad70-3fba1e7bfc71
status: experimental
author: Exhibit
level: low
tags: [attack.t1098.004, attack.t1021.004]
logsource: {product: linux, category: process_creation}
detection:
  sign:
    CommandLine|contains: [ssh-copy-id, 'ssh-keygen -t']
  usual:
    CommandLine|contains: '/etc/ssh/ssh_host_'
  condition: sign and not usual
falsepositives:
  - Everyday administration
---
title: Linux boot image or loader rewritten by hand
id: f7021f18-7ca2-4f08-aeab-554644c441d8
status: experimental
author: Exhibit
level: medium
tags: [attack.t1542.003]
logsource: {product: linux, category: process_creation}
detection:
  sign:
    CommandLine|contains: ['dd *of=/boot/', 'cpio -o*>*/boot/init', 'sed -i*init=/bin/*grub', 'efibootmgr -c']
  condition: sign
falsepositives:
  - Repairing a machine that does not start
---
title: Remote control software started on Linux
id: 9172975e-38c1-4e4d-b405-38e1dbdb57f0
status: experimental
author: Exhibit
level: medium
tags: [attack.t1219.002]
logsource: {product: linux, category: process_creation}
detection:
  sign:
    CommandLine|contains:
      ['anydesk --set-password', 'rustdesk --password', 'teamviewer passwd', 'meshagent*-install', 'x11vnc *-nopw', 'ttyd *sh', 'gotty -w']
  condition: sign
falsepositives:
  - Remote support
