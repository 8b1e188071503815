title: Root's shell opened through sudo
id: 94ea9e1c-495c-4fe0-baca-0db72e8b5d41
status: experimental
author: Exhibit
level: low
tags: [attack.t1548.003]
logsource: {product: linux, service: sudo}
detection:
  sign:
    Action: run
    Outcome: success
    TargetUserName: root
    CommandLine|endswith: ['/bin/su', '/bin/su -', '/bin/su root', '/bin/su - root', '/bin/bash', '/bin/sh', '/bin/zsh', '/bin/dash', '/bin/bash -i']
  condition: sign
fields: [User]
falsepositives:
  - Everyday administration
---
title: Sudo tried by an account that may not use it
id: 0664637b-eab7-4f04-900e-4a5098b128ea
status: experimental
author: Exhibit
level: medium
tags: [attack.t1548.003]
logsource: {product: linux, service: sudo}
detection:
  sign:
    Action: run
    Outcome: failure
    Reason|contains: [sudoers, 'not allowed', 'not authorized']
  condition: sign
fields: [User, CommandLine]
falsepositives:
  - A user on the wrong machine
---
title: Web server's account used sudo
id: e88c6453-4052-4803-b8a7-303010b24e21
status: experimental
author: Exhibit
level: medium
tags: [attack.t1548.003, attack.t1505.003]
logsource: {product: linux, service: sudo}
detection:
  sign:
    Action: run
    User: [www-data, apache, nginx, httpd, wwwrun, 'tomcat*', jboss, wildfly, weblogic, confluence, solr, nobody]
  condition: sign
fields: [CommandLine]
falsepositives:
  - A control panel
---
title: Linux account created
id: 06dfeb5a-a214-4fbe-9e93-f9b5217a5c3c
status: experimental
author: Exhibit
level: low
tags: [attack.t1136.001]
logsource: {product: linux}
detection:
  sign:
    Action: add-user
    Outcome: success
  usual_root:
    Uid: 0
    LogSource: 'linux/auth'
  usual_service:
    Shell|endswith: ['/nologin', '/false']
  condition: sign and not 1 of usual*
fields: [TargetUserName]
falsepositives:
  - New staff
---
title: Second root account made on Linux
id: a58767a8-8068-470c-8609-26dbde25f965
status: experimental
author: Exhibit
level: high
tags: [attack.t1136.001, attack.t1078.003]
logsource: {product: linux}
detection:
  sign:
    LogSource: 'linux/auth'
    Action: [add-user, change-user]
    Uid: 0
  condition: sign
fields: [TargetUserName]
falsepositives:
  - An old-fashioned second root account
---
title: Linux account added to a group that can become root
id: e6d454d3-044b-4dcf-8714-b7b7f40dbd4c
status: experimental
author: Exhibit
level: medium
tags: [attack.t1098.007]
logsource: {product: linux}
detection:
  sign:
    Action: add-to-group
    Group: [sudo, wheel, admin, root, docker, lxd, disk, shadow]
  condition: sign
fields: [TargetUserName]
falsepositives:
  - A new administrator
---
title: Service account on Linux given a shell or a password
id: 2c88f05c-8751-43a7-8d8d-1b136df4b058
status: experimental
author: Exhibit
level: medium
tags: [attack.t1098]
logsource: {product: linux}
detection:
  sign:
    TargetUserName:
      [daemon, bin, sys, sync, games, man, lp, mail, news, uucp, proxy, www-data, backup, list, irc, nobody, apache, nginx, mysql, redis, ftp,
       sshd, 'tomcat*']
  gets_shell:
    Action: change-user
    Shell|endswith: sh
  gets_password:
    Action: change-password
    Service|exists: true
  condition: sign and 1 of gets*
falsepositives:
  - Debugging as that account
---
title: Linux password changed
id: db1c39ea-bf0b-4404-a2d7-dd82833c1403
status: experimental
author: Exhibit
level: low
tags: [attack.t1098]
logsource: {product: linux}
detection:
  sign:
    Action: change-password
    Service|exists: true
  usual:
    TargetUserName:
      [daemon, bin, sys, sync, games, man, lp, mail, news, uucp, proxy, www-data, backup, list, irc, nobody, apache, nginx, mysql, redis, ftp,
       sshd, 'tomcat*']
  condition: sign and not usual
fields: [TargetUserName]
falsepositives:
  - Everyday administration
---
title: Linux account deleted or locked
id: bed86500-02d5-466d-92c1-2ec501753b41
status: experimental
author: Exhibit
level: low
tags: [attack.t1531]
logsource: {product: linux}
detection:
  sign:
    Action: [delete-user, lock-user]
  condition: sign
fields: [TargetUserName]
falsepositives:
  - Staff who leave
---
title: Switched to root with su
id: a670138a-267c-4171-ae41-2639cae9ac46
status: experimental
author: Exhibit
level: low
tags: [attack.t1078.003]
logsource: {product: linux}
detection:
  sign:
    Action: switch-user
    Outcome: success
    TargetUserName: root
  usual:
    User: root
  condition: sign and not usual
fields: [User]
falsepositives:
  - Everyday administration
---
title: Crontab replaced
id: cc140024-6704-4ebe-b369-3314eea536b7
status: experimental
author: Exhibit
level: low
tags: [attack.t1053.003]
logsource: {product: linux}
detection:
  sign:
    Action: change-crontab
  condition: sign
fields: [TargetUserName, User]
falsepositives:
  - Everyday administration
---
title: Signs of an exploit against pkexec
id: 1e7bce4c-0110-4620-96bc-d38d86793a05
status: experimental
author: Exhibit
level: high
tags: [attack.t1068]
logsource: {product: linux}
detection:
  sign:
    Program: pkexec
    Message|contains: 'COMMAND=GCONV_PATH'
  condition: sign
falsepositives:
  - A broken shell setting
---
title: Service account logged on over SSH
id: 382983ce-a4af-4a39-a81d-73828fe72ae0
status: experimental
author: Exhibit
level: medium
tags: [attack.t1078.003, attack.t1021.004]
logsource: {product: linux, service: sshd}
detection:
  sign:
    Action: logon
    Outcome: success
    TargetUserName:
      [daemon, bin, sys, sync, games, man, lp, mail, news, uucp, proxy, www-data, backup, list, irc, nobody, apache, nginx, mysql, redis, ftp,
       sshd, 'tomcat*']
  condition: sign
fields: [SourceIp]
falsepositives:
  - Deployments or backups that use that account
---
title: Root logged on over SSH with a password
id: b719038b-acde-4ad7-a578-fcc07613197f
status: experimental
author: Exhibit
level: low
tags: [attack.t1078.003, attack.t1021.004]
logsource: {product: linux, service: sshd}
detection:
  sign:
    Action: logon
    Outcome: success
    TargetUserName: root
    Method|startswith: [password, keyboard-interactive]
  condition: sign
fields: [SourceIp]
falsepositives:
  - A server that is run so
---
title: Kernel took a module that is not signed or not its own
id: c2cbc3eb-0236-469a-8ef5-01782608fe72
status: experimental
author: Exhibit
level: low
tags: [attack.t1547.006]
logsource: {product: linux, service: syslog}
detection:
  sign:
    Program: kernel
    Message|contains: ['module verification failed', 'loading out-of-tree module']
  condition: sign
falsepositives:
  - Graphics and virtualisation drivers
---
title: Kernel let a tracing program write into processes
id: 9f245f9e-2423-456d-bf4c-34f309944921
status: experimental
author: Exhibit
level: medium
tags: [attack.t1014]
logsource: {product: linux, service: syslog}
detection:
  sign:
    Program: kernel
    Message|contains: bpf_probe_write_user
  condition: sign
falsepositives:
  - A few tracing agents
---
title: Server program crashed on Linux
id: b49ce903-ac97-4a5b-8563-a3bb8408ab62
status: experimental
author: Exhibit
level: low
tags: [attack.t1190, attack.t1499.004]
logsource: {product: linux, service: syslog}
detection:
  sign:
    Program: kernel
    Message|contains:
      ['sshd[*segfault', 'sudo*[*segfault', 'nginx[*segfault', 'apache2[*segfault', 'httpd[*segfault', 'smbd[*segfault', 'exim*[*segfault']
  condition: sign
falsepositives:
  - Bugs
---
title: Linux audit turned off, or a rule removed by a user
id: a066dd30-79a0-41d0-8406-ab7c526556b2
status: experimental
author: Exhibit
level: medium
tags: [attack.t1685.004]
logsource: {product: linux, service: auditd}
detection:
  act:
    type: CONFIG_CHANGE
  sign:
    audit_enabled: 0
  sign_rule:
    op: remove_rule
  usual:
    auid: ['4294967295', unset, '-1']
  condition: 1 of sign* and act and not usual
fields: [key, auid]
falsepositives:
  - Reloading the rules
---
title: SELinux stopped enforcing
id: 29a4e907-d364-40da-9d27-15f23077a087
status: experimental
author: Exhibit
level: medium
tags: [attack.t1685]
logsource: {product: linux, service: auditd}
detection:
  sign:
    type: MAC_STATUS
    enforcing: 0
    old_enforcing: 1
  condition: sign
falsepositives:
  - Troubleshooting
---
title: Kernel module loaded by something other than modprobe
id: 0ab79e6e-495e-4808-944e-e73dfaee3b64
status: experimental
author: Exhibit
level: medium
tags: [attack.t1547.006, attack.t1014]
logsource: {product: linux, service: auditd}
detection:
  sign:
    SYSCALL: [init_module, finit_module]
    comm|exists: true
  usual:
    comm: [modprobe, 'systemd*', '(udev-worker)']
    exe|startswith: ['/usr/', '/bin/', '/sbin/', '/lib/']
  condition: sign and not usual
fields: [name, exe]
falsepositives:
  - Security agents and driver development
---
# The requests POKETEXT, POKEDATA and SETREGS.
title: Code written into another Linux process
id: 7a2602b2-a537-4bb7-a4c3-940e50601500
status: experimental
author: Exhibit
level: medium
tags: [attack.t1055.008]
logsource: {product: linux, service: auditd}
detection:
  sign:
    SYSCALL: ptrace
    a0: [4, 5, d, '0x4', '0x5', '0xd', PTRACE_POKETEXT, PTRACE_POKEDATA, PTRACE_SETREGS]
  usual:
    exe: ['/usr/bin/gdb', '/usr/bin/strace', '/usr/bin/ltrace', '/usr/bin/lldb*']
  condition: sign and not usual
fields: [exe]
falsepositives:
  - Debuggers
---
title: Password hashes opened by an unexpected Linux program
id: 0d1228ee-b7db-42d2-8df8-5539bed0c04a
status: experimental
author: Exhibit
level: medium
tags: [attack.t1003.008]
logsource: {product: linux, service: auditd}
detection:
  sign:
    SYSCALL|startswith: open
    Path: ['/etc/shadow', '/etc/gshadow']
    exe|endswith: ['/cat', '/cp', '/less', '/head', '/tail', '/base64', '/curl', '/scp', '/dd', '/strings', '/nc', '/php*']
  condition: sign
falsepositives:
  - Audits and backups
---
title: Network card set to listen to all traffic
id: 3e617ba3-fdfb-4863-8505-ec771b7d88e1
status: experimental
author: Exhibit
level: low
tags: [attack.t1040]
logsource: {product: linux, service: auditd}
detection:
  sign:
    type: ANOM_PROMISCUOUS
    prom: [256, 'yes']
  usual:
    dev|startswith: [veth, vnet, tap, docker, br, cali]
  condition: sign and not usual
falsepositives:
  - Bridges and troubleshooting
---
title: Linux shell itself connected to the network
id: 0694021d-aeda-4b43-bf34-b1bbd8f84747
status: experimental
author: Exhibit
level: medium
tags: [attack.t1059.004, attack.t1095]
logsource: {product: linux, category: network_connection}
detection:
  sign:
    Image|endswith: ['/sh', '/bash', '/dash', '/zsh', '/ash', '/ksh']
    DestinationIp|exists: true
  usual:
    DestinationIp|cidr: ['127.0.0.0/8', '::1/128']
  usual_names:
    DestinationPort: [53, 0]
  condition: sign and not 1 of usual*
fields: [DestinationIp, DestinationPort]
falsepositives:
  - Scripts that wait for a port
---
title: Java asked an outside directory for an object
id: 6282c269-ecb5-4126-90a4-c881100eefab
status: experimental
author: Exhibit
level: medium
tags: [attack.t1190]
logsource: {product: linux, category: network_connection}
detection:
  sign:
    Image|endswith: '/java'
    DestinationPort: [389, 1389, 1099]
  usual:
    DestinationIp|cidr: ['10.0.0.0/8', '172.16.0.0/12', '192.168.0.0/16', '127.0.0.0/8', '169.254.0.0/16', '::1/128', 'fc00::/7', 'fe80::/10']
  usual_inbound:
    Initiated: 'false'
  condition: sign and not 1 of usual*
fields: [DestinationIp]
falsepositives:
  - A hosted directory service
---
title: Program in a temporary folder connected to the internet
id: 329124fa-9672-4343-82f3-149339fcc5bd
status: experimental
author: Exhibit
level: medium
tags: [attack.t1071]
logsource: {product: linux, category: network_connection}
detection:
  sign:
    Image|startswith: ['/tmp/', '/var/tmp/', '/dev/shm/', '/run/shm/']
    DestinationIp|exists: true
  usual:
    DestinationIp|cidr: ['10.0.0.0/8', '172.16.0.0/12', '192.168.0.0/16', '127.0.0.0/8', '169.254.0.0/16', '::1/128', 'fc00::/7', 'fe80::/10']
  condition: sign and not usual
fields: [DestinationIp, DestinationPort]
falsepositives:
  - Installers
