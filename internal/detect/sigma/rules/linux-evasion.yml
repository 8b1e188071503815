title: Shell history turned off or erased
id: 64a0fae6-4b40-4d89-8d06-49b0aedbebb3
status: experimental
author: Exhibit
level: medium
tags: [attack.t1070.003, attack.t1690]
logsource: {product: linux, category: process_creation}
detection:
  sign:
    CommandLine|contains:
      ['history -c', 'unset HISTFILE', 'HISTFILE=/dev/null', 'HISTSIZE=0', 'HISTFILESIZE=0', 'set +o history', 'rm *sh_history',
       'shred *sh_history', 'truncate *sh_history', '/dev/null *sh_history', '> ~/.bash_history', '>~/.bash_history', '> /root/.bash_history',
       '> .bash_history']
  condition: sign
falsepositives:
  - Someone who typed a password
---
title: Lines cut out of Linux's record of logons
id: 6d6dc303-5cdd-4257-ae57-4b053947a075
status: experimental
author: Exhibit
level: high
tags: [attack.t1685.006]
logsource: {product: linux, category: process_creation}
detection:
  sign:
    CommandLine|contains: ['sed -i', utmpdump]
    CommandLine|re: '\bsed\s+-i\b[^;|&]*/d["'']?\s+/var/log/(auth\.log|secure|audit/audit\.log)($|[\s;"''])|utmpdump\s+(-r|--reverse).*(>|-o)\s*/var/log/[wb]tmp'
  condition: sign
falsepositives:
  - Hardly any
---
title: Linux logon or audit records erased
id: e6317797-1bf0-4ecc-8d98-91a1ef782f61
status: experimental
author: Exhibit
level: medium
tags: [attack.t1685.006]
logsource: {product: linux, category: process_creation}
detection:
  sign:
    CommandLine|contains: ['/var/log/', '/run/utmp']
    CommandLine|re: '(\b(rm|shred|unlink|truncate)\b[^;|&]*\s|(^|[^>])>\s*)(/var/log/(auth\.log|secure|[wb]tmp|lastlog|audit/audit\.log)|(/var)?/run/utmp)($|[\s;"''])'
  condition: sign
falsepositives:
  - Cleaning a machine before it becomes an image
---
title: Other Linux logs erased
id: d34a5ea3-ded8-4431-9730-093cd7950f27
status: experimental
author: Exhibit
level: medium
tags: [attack.t1685.006]
logsource: {product: linux, category: process_creation}
detection:
  sign:
    CommandLine|contains: '/var/log'
    CommandLine|re: '(\b(rm|shred|truncate)\b[^;|&]*\s|(^|[^>])>\s*)/var/log(/?\*?|/(syslog|messages|cron|kern\.log|journal/?\S*|audit/?\*?|(apache2|httpd|nginx)/(\*|access.log)))($|[\s;"''])'
  sign_journal:
    CommandLine|contains: ['--vacuum-time=1s', '--vacuum-size=0', '--vacuum-size=1K', 'dmesg -C', 'dmesg --clear']
  condition: 1 of sign*
falsepositives:
  - Freeing a full disk
---
title: Linux auditing or logging stopped
id: c033315a-bdc5-44cc-b74c-0aeebde9d866
status: experimental
author: Exhibit
level: medium
tags: [attack.t1685.004]
logsource: {product: linux, category: process_creation}
detection:
  sign:
    CommandLine|contains: ['auditctl -e 0', 'auditctl -e0', 'auditctl -a never', 'auditctl -A never', 'sysmon -u']
  sign_all:
    CommandLine|endswith|cased: 'auditctl -D'
  sign_service:
    CommandLine|contains: [auditd, syslog, journald, sysmon, auditbeat, auoms]
    CommandLine|re: '(systemctl\s+(--\S+\s+)*(stop|disable|mask)|pkill|killall)\s+(-\S+\s+)*(auditd|r?syslog|systemd-journald|sysmon|auditbeat|auoms)|service\s+(auditd|rsyslog|syslog-ng)\s+stop'
  usual:
    CommandLine|contains: '-HUP'
  condition: 1 of sign* and not usual
falsepositives:
  - Maintenance
---
title: Security software or confinement turned off on Linux
id: 94084cf0-fe81-4490-ba33-d2853df88d69
status: experimental
author: Exhibit
level: medium
tags: [attack.t1685]
logsource: {product: linux, category: process_creation}
detection:
  sign:
    CommandLine|contains:
      ['setenforce 0', 'setenforce permissive', 'sed *SELINUX=disabled', aa-teardown, 'aa-disable ',
       'mdatp config real-time-protection --value disabled', 'mdatp exclusion * add', 'randomize_va_space=0', 'ptrace_scope=0']
  sign_profile:
    CommandLine|contains|cased: 'apparmor_parser -R'
  sign_agent:
    CommandLine|contains: ['systemctl *stop ', 'systemctl *disable ', 'systemctl *mask ', 'service * stop', 'pkill ', 'killall ']
    CommandLine|re|i: '\b(apparmor|falcon-sensor|falcond|mdatp|wazuh-agent|ossec|osqueryd|cbagentd|cbdaemon|sentinelone|elastic-(agent|endpoint)|clamd|clamav-daemon|fail2ban|falco|aliyun|aegis|YDService)\b'
  condition: 1 of sign*
falsepositives:
  - Troubleshooting
---
title: Linux firewall turned off or emptied
id: f2be5449-2497-453a-a518-da321253ae90
status: experimental
author: Exhibit
level: medium
tags: [attack.t1686]
logsource: {product: linux, category: process_creation}
detection:
  sign:
    CommandLine|contains:
      ['ufw disable', 'ufw --force disable', 'nft flush ruleset', 'systemctl stop firewalld', 'systemctl disable firewalld',
       'systemctl stop ufw', 'systemctl stop iptables', 'service iptables stop', 'service firewalld stop']
  sign_flush:
    CommandLine|contains: [iptables, ip6tables]
    CommandLine|re: 'ip6?tables\s+(-F|--flush)(\s+INPUT)?\s*($|[;&])'
  condition: 1 of sign*
falsepositives:
  - Troubleshooting
---
title: Times of a Linux file set by hand
id: 8e38c590-e6e1-464f-9f6d-dcbffb77b476
status: experimental
author: Exhibit
level: medium
tags: [attack.t1070.006]
logsource: {product: linux, category: process_creation}
detection:
  sign:
    CommandLine|contains: 'touch '
    CommandLine|re: '\btouch\s(.*\s)?(-[acm]*[rtd]|--reference|--date)[\s=].*/(etc|s?bin|lib(64)?|www|\.ssh)/'
  usual:
    CommandLine|contains: ['/var/lib/', '/run/']
  condition: sign and not usual
falsepositives:
  - Builds
---
title: Linux file locked against change, or unlocked
id: 2c8304d1-36fe-4f37-a26c-92f93b88725d
status: experimental
author: Exhibit
level: medium
tags: [attack.t1222.002]
logsource: {product: linux, category: process_creation}
detection:
  sign:
    CommandLine|contains: 'chattr '
    CommandLine|re: 'chattr\s+(-\S+\s+)*[+-][a-zA-Z]*[ia]'
  usual:
    CommandLine|contains: resolv.conf
  condition: sign and not usual
falsepositives:
  - Protecting resolv.conf
---
title: File in a temporary folder made executable
id: ceca8ef1-4b7a-4397-b67d-41bd5224b2e9
status: experimental
author: Exhibit
level: low
tags: [attack.t1222.002]
logsource: {product: linux, category: process_creation}
detection:
  sign:
    CommandLine|contains: ['chmod *+x */tmp/', 'chmod 7?? */tmp/', 'chmod *+x /dev/shm/', 'chmod 7?? /dev/shm/']
  condition: sign
falsepositives:
  - Installers
---
title: Process hidden or dressed as part of the kernel
id: 68dc934f-f5ff-4fc0-9f57-b2af02a9a3c3
status: experimental
author: Exhibit
level: high
tags: [attack.t1564.013, attack.t1036.004]
logsource: {product: linux, category: process_creation}
detection:
  sign:
    CommandLine|contains: 'mount '
    CommandLine|re: '\bmount\s.*(--bind|-B|-o\s*bind).*\s/proc/(\d+|\$\S+)/?($|[\s;])'
  sign_name:
    CommandLine|contains: ['exec -a [k', 'exec -a "[', 'exec -a ''[']
  condition: 1 of sign*
falsepositives:
  - Hardly any
---
title: Program in a writable folder named like a part of Linux
id: cb8fe47e-1299-460b-a038-717358faeb75
status: experimental
author: Exhibit
level: medium
tags: [attack.t1036.005]
logsource: {product: linux, category: process_creation}
detection:
  sign:
    Image|startswith: ['/tmp/', '/var/tmp/', '/dev/shm/', '/run/shm/', '/home/', '/var/www/']
    Image|endswith:
      ['/kworker*', '/kthread*', '/kswapd*', '/ksoftirqd*', '/sshd', '/crond', '/cron', '/systemd', '/rsyslogd', '/dbus-daemon', '/udevd']
  condition: sign
falsepositives:
  - Tests
---
title: Shell copied to another name or place
id: 3069eb7e-bcd3-4895-bca4-95e6a2070ac6
status: experimental
author: Exhibit
level: medium
tags: [attack.t1036.003]
logsource: {product: linux, category: process_creation}
detection:
  sign:
    CommandLine|contains: 'cp '
    CommandLine|re: '\bcp\s+(-\S+\s+)*(/usr)?/bin/(ba|da|z)?sh\s+\S'
  usual:
    CommandLine|contains: [mkinitramfs, dracut]
  condition: sign and not usual
falsepositives:
  - Building a chroot
---
title: Hidden folder made in a shared or system place
id: 03e4354a-1b71-49b2-81a3-7edde83814f7
status: experimental
author: Exhibit
level: low
tags: [attack.t1564.001]
logsource: {product: linux, category: process_creation}
detection:
  sign:
    CommandLine|contains: ['mkdir */tmp/.', 'mkdir */dev/shm/.', 'mkdir */usr/*/.', 'mkdir */...']
  usual:
    CommandLine|contains: '-unix'
  condition: sign and not usual
falsepositives:
  - Desktop software
---
title: Linux file shredded
id: 5d654b92-6a1d-4478-ae76-ae1f1e7c355f
status: experimental
author: Exhibit
level: low
tags: [attack.t1070.004]
logsource: {product: linux, category: process_creation}
detection:
  sign:
    CommandLine|contains: ['shred -', 'srm ']
  usual:
    CommandLine|contains: ['/var/log', '/dev/', '_history']
  condition: sign and not usual
falsepositives:
  - Removing keys safely
---
title: Certificate authority added to Linux's trust
id: babd6ee8-b110-4212-8abe-0c52cacb36db
status: experimental
author: Exhibit
level: low
tags: [attack.t1553.004]
logsource: {product: linux, category: process_creation}
detection:
  sign:
    CommandLine|contains: ['cp */usr/local/share/ca-certificates', 'cp */ca-trust/source/anchors', 'trust anchor ']
  condition: sign
falsepositives:
  - A company's own authority
