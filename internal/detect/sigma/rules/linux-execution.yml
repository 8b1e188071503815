title: Shell connected to a remote address
id: af117aae-605b-4adb-b9fd-6187d079df91
status: experimental
author: Exhibit
level: high
tags: [attack.t1059.004, attack.t1095]
logsource: {product: linux, category: process_creation}
detection:
  sign_device:
    CommandLine|contains: ['/dev/tcp/', '/dev/udp/']
    CommandLine|re: '\b(ba|da|z|k)?sh\s+(-i\b|<&\d)|\s0[<>]&\s*[1-9]|<&\d+\s*\|\s*while'
  sign_netcat:
    CommandLine|contains: ['nc ', 'ncat ', 'netcat ', nc.traditional, nc.openbsd]
    CommandLine|re: '\b(nc|ncat|netcat)\b[^|;]*\s(-[a-z]*[ec]|--exec|--sh-exec)\s+["'']?(\S*/)?(ba|da|z|a)?sh\b'
  sign_pipe:
    CommandLine|contains: [mkfifo, mknod]
    CommandLine|re: '\bsh\b.*\b(nc|ncat|telnet|s_client)\b|bash.*\b(nc|ncat|telnet|s_client)\b|\b(nc|ncat|telnet)\b.*\|\s*\S*sh\b'
  sign_socat:
    CommandLine|contains: socat
    CommandLine|re|i: '(exec|system):["'']?(\S*/)?(ba|da|z)?sh\b'
  sign_script:
    CommandLine|contains:
      ['socket*dup2', 'socket*pty.spawn', 'fsockopen*exec', 'fsockopen*proc_open', 'fsockopen*system', 'Socket*exec(*sh', 'TCPSocket*exec',
       'TCPSocket*popen', 'TCPSocket*spawn', '/inet/tcp/0/', 'child_process*net.Socket', 'net*child_process*connect(']
  condition: 1 of sign*
falsepositives:
  - A security test
---
title: Shell given a terminal by a one-line script
id: 154d99d7-be25-49dd-b7ab-cc080a6e1731
status: experimental
author: Exhibit
level: medium
tags: [attack.t1059.004, attack.t1059.006]
logsource: {product: linux, category: process_creation}
detection:
  sign:
    CommandLine|contains: ['pty.spawn(', 'script /dev/null -*c*sh', 'script -q*c*sh /dev/null']
  usual:
    CommandLine|contains: socket
  condition: sign and not usual
falsepositives:
  - Work in a bare container
---
title: Download piped into a shell or an interpreter
id: 22e05cae-e842-41fa-865c-0af44e3d298f
status: experimental
author: Exhibit
level: medium
tags: [attack.t1105, attack.t1059.004]
logsource: {product: linux, category: process_creation}
detection:
  sign:
    CommandLine|contains: [curl, wget]
    CommandLine|re: '\b(curl|wget)\b[^;&]*\|\s*(sudo\s+(-\S+\s+)*)?(\S*/)?((ba|da|z|a)?sh|perl|php|python[0-9.]*)(\s+-[sx]?(\s.*)?)?\s*($|[;&|>"'')]|2>)|sh\s+(-c\s+["'']?\$|<)\((curl|wget)\b'
  condition: sign
falsepositives:
  - Install scripts that vendors publish
---
title: File downloaded to a temporary folder or from a bare address
id: 5e5d0bdb-9430-4650-8905-8369ab146d40
status: experimental
author: Exhibit
level: medium
tags: [attack.t1105]
logsource: {product: linux, category: process_creation}
detection:
  tool:
    CommandLine|contains: ['curl ', 'wget ', 'tftp ', ftpget, lwp-download]
  sign:
    CommandLine|re: '\s(-[a-zA-Z]*[oOP]|--output(-document)?)[ =]*/(dev/shm/|(var/)?tmp/\.)|/tmp\b.*chmod\s+(\S*\+x|[0-7]*[57][0-7]{2})'
  sign_address:
    CommandLine|re: '(\bwget\s|\bcurl\s(.*\s)?-[a-zA-Z]*[oO]\b).*://\d+\.\d+\.\d+\.\d+'
  usual:
    CommandLine|re: '://(10|127|169\.254|168\.63\.129|192\.168|172\.(1[6-9]|2\d|3[01]))\.'
  condition: 1 of sign* and tool and not usual
falsepositives:
  - Install scripts
---
title: File downloaded with a Linux command
id: f29d00f7-ab3e-47cd-bbf9-60aaa13409af
status: experimental
author: Exhibit
level: low
tags: [attack.t1105]
logsource: {product: linux, category: process_creation}
detection:
  sign:
    CommandLine|contains: ['wget *://', 'curl *://']
    CommandLine|re: '\bwget\s|\s-[a-zA-Z]*[oO]\b|--output\b'
  usual:
    CommandLine|re: '://(\d+\.\d+\.\d+\.\d+|localhost)'
  condition: sign and not usual
falsepositives:
  - Everyday administration
---
# The encoded text stands in the command itself. Decoding a file or a variable is what scripts do.
title: Encoded text decoded and run by a shell
id: e50453cd-b831-4c90-9424-2af604fd7a22
status: experimental
author: Exhibit
level: medium
tags: [attack.t1027.010, attack.t1059.004]
logsource: {product: linux, category: process_creation}
detection:
  sign:
    CommandLine|contains: [base64, base32, 'xxd -r']
    CommandLine|re: '(echo|printf)\s+(-n\s+)?["'']?[A-Za-z0-9+/=]{16,}.*(base(64|32)\s+-+[dD]|xxd -r)[^|]*\|\s*(\S*/)?((ba|da|z)?sh|perl|python[0-9.]*)\b'
  condition: sign
falsepositives:
  - A remote tool that wraps its commands
---
title: One-line script runs code that it decodes or fetches
id: ef9d2535-57c0-4349-aa74-bded8ad4a90a
status: experimental
author: Exhibit
level: medium
tags: [attack.t1059.006, attack.t1140]
logsource: {product: linux, category: process_creation}
detection:
  sign:
    CommandLine|contains:
      ['exec(*b64decode', 'exec(*urlopen', 'exec(*requests.get', 'exec(*decompress(', 'eval(*base64_decode', 'eval*decode_base64',
       'eval(*file_get_contents(*http', 'eval *$(*base64 -d']
  condition: sign
falsepositives:
  - Management agents
---
# Java's exec splits a command at spaces, so exploits against it write them as commas in braces.
title: Decoding hidden in a shell's braces
id: 647d7c7b-12a7-4d1c-a734-1de13bdd2b4e
status: experimental
author: Exhibit
level: high
tags: [attack.t1027.010, attack.t1059.004]
logsource: {product: linux, category: process_creation}
detection:
  sign:
    CommandLine|contains: ['{base64,-d}|{', '{base64,--decode}|{']
  condition: sign
falsepositives:
  - A security test
---
title: Command written so as to avoid spaces
id: 068eb85c-74df-4c53-8e70-30d2acbc2921
status: experimental
author: Exhibit
level: medium
tags: [attack.t1027.010]
logsource: {product: linux, category: process_creation}
detection:
  sign:
    CommandLine|contains: ['${IFS}', '$IFS$9']
  usual:
    CommandLine|contains: ['IFS=', '=${IFS}', '="${IFS}']
  condition: sign and not usual
falsepositives:
  - Hardly any
---
title: Web or application server on Linux starts a shell or a downloader
id: 22e0e11d-5b97-4a04-84df-4a1459fd82d9
status: experimental
author: Exhibit
level: medium
tags: [attack.t1505.003, attack.t1190]
logsource: {product: linux, category: process_creation}
detection:
  parent:
    ParentImage|endswith: ['/apache2', '/httpd', '/nginx', '/lighttpd', '/php-fpm*', '/php-cgi*', '/uwsgi', '/caddy']
  parent_java:
    ParentImage|endswith: '/java'
    ParentCommandLine|contains: [catalina, tomcat, jboss, wildfly, weblogic, websphere, jetty, confluence, solr, activemq]
  child:
    Image|endswith:
      ['/sh', '/bash', '/dash', '/zsh', '/ash', '/ksh', '/curl', '/wget', '/nc', '/ncat', '/netcat', '/socat', '/whoami', '/id', '/perl',
       '/busybox']
  usual:
    CommandLine|contains: [sendmail, logrotate, rotatelogs, cronolog]
  condition: 1 of parent* and child and not usual
fields: [User, CommandLine]
falsepositives:
  - Applications that call other programs
---
title: Java starts an interactive shell or a network tool
id: 353c14e7-8af6-4357-858e-adaae68ee004
status: experimental
author: Exhibit
level: high
tags: [attack.t1190, attack.t1059.004]
logsource: {product: linux, category: process_creation}
detection:
  sign:
    ParentImage|endswith: '/java'
  child:
    CommandLine|contains: ['/dev/tcp/', '{base64,', '{echo,', 'curl *|*sh', 'wget *|*sh']
  child_tool:
    Image|endswith: ['/nc', '/ncat', '/netcat', '/socat', '/nc.openbsd', '/nc.traditional']
  usual:
    ParentCommandLine|contains: [jenkins, remoting, agent.jar, gradle, maven, teamcity]
  condition: sign and 1 of child* and not usual
fields: [User, CommandLine]
falsepositives:
  - A terminal inside a development tool
---
title: Web server's account looks around or opens a shell
id: f1c8141a-7cbc-46b0-8391-77b298d805b9
status: experimental
author: Exhibit
level: medium
tags: [attack.t1505.003, attack.t1033]
logsource: {product: linux, category: process_creation}
detection:
  sign:
    User: [www-data, apache, nginx, httpd, wwwrun, 'tomcat*', jboss, wildfly, weblogic, confluence, solr]
  tool:
    Image|endswith: ['/whoami', '/id', '/nc', '/ncat', '/socat', '/ifconfig', '/netstat', '/nmap', '/crontab']
  tool_shell:
    CommandLine|endswith: 'sh -i'
  condition: sign and 1 of tool*
fields: [CommandLine]
falsepositives:
  - An administrator who works as that account
---
title: Database server on Linux starts a shell
id: 667e9646-71d9-4bf5-b74c-d7b4a25dbbea
status: experimental
author: Exhibit
level: medium
tags: [attack.t1059.004, attack.t1505.001]
logsource: {product: linux, category: process_creation}
detection:
  sign:
    ParentImage|endswith: ['/mysqld', '/mariadbd', '/redis-server', '/mongod', '/postgres', '/sqlservr']
    Image|endswith: ['/sh', '/bash', '/dash', '/zsh', '/ash', '/ksh']
  usual:
    CommandLine|contains: [pg_wal, pg_xlog, wsrep_, 'locale -a', pgbackrest, wal-g]
  condition: sign and not usual
fields: [CommandLine]
falsepositives:
  - Backup and archiving commands
---
title: Program run from shared memory or a hidden temporary file
id: d8c06ad3-fb05-4f46-9fbd-5323677a3849
status: experimental
author: Exhibit
level: medium
tags: [attack.t1059.004, attack.t1564.001]
logsource: {product: linux, category: process_creation}
detection:
  sign:
    Image|startswith: ['/dev/shm/', '/run/shm/', '/tmp/.', '/var/tmp/.', '/dev/mqueue/']
  sign_script:
    CommandLine|contains: ['sh /dev/shm/', 'sh /tmp/.', 'sh /var/tmp/.', 'nohup /dev/shm/', 'nohup /tmp/.']
  usual:
    Image|startswith: '/tmp/.mount_'
  condition: 1 of sign* and not usual
fields: [CommandLine]
falsepositives:
  - Self-unpacking installers
---
title: Linux program run from a temporary folder
id: 38c87562-1a27-4ed5-ad03-6b1e659af534
status: experimental
author: Exhibit
level: low
tags: [attack.t1059.004]
logsource: {product: linux, category: process_creation}
detection:
  sign:
    Image|startswith: ['/tmp/', '/var/tmp/']
  usual:
    Image|startswith: ['/tmp/.', '/var/tmp/.', '/tmp/go-build', '/var/tmp/mkinitramfs', '/var/tmp/dracut']
  condition: sign and not usual
fields: [CommandLine]
falsepositives:
  - Installers and builds
---
title: Program run that exists only in memory
id: db24ccc6-d9b1-470f-bfcb-10c441248783
status: experimental
author: Exhibit
level: medium
tags: [attack.t1620]
logsource: {product: linux, category: process_creation}
detection:
  sign:
    Image|startswith: ['/memfd:', 'memfd:']
  usual:
    Image|contains: [runc, crun]
  condition: sign and not usual
fields: [CommandLine]
falsepositives:
  - Container runtimes copy themselves so
---
title: Code compiled in a temporary folder, or as a library to preload
id: 9ddcef9f-58b4-479e-8c2b-a060e9fb7e70
status: experimental
author: Exhibit
level: medium
tags: [attack.t1027.004]
logsource: {product: linux, category: process_creation}
detection:
  sign:
    CommandLine|contains: ['gcc ', 'cc ', 'clang ']
    CommandLine|re: '^(\S*/)?(gcc|cc|clang)(\s.*)?(\s/(dev/shm|tmp|var/tmp)/[^/\s]+\.c\b|-nostartfiles.*-shared|-shared.*-nostartfiles)'
  condition: sign
falsepositives:
  - Developers
---
title: Coin miner run
id: c98ef8a5-0acd-48c3-9f8a-ac3598907442
status: experimental
author: Exhibit
level: high
tags: [attack.t1496.001]
logsource: {product: linux, category: process_creation}
detection:
  sign:
    CommandLine|contains:
      ['stratum+tcp://', 'stratum+ssl://', 'stratum2+tcp://', '--donate-level', '--randomx-', '--algo*cryptonight', '--coin*monero',
       supportxmr.com, moneroocean.stream, c3pool.com, minexmr.com]
  usual:
    CommandLine|re: '^(sudo )?(\S*/)?(e?grep|pgrep|rg)\s'
  condition: sign and not usual
falsepositives:
  - Mining that the owner allows
---
title: Known tool for attack or privilege escalation run on Linux
id: c02d2c10-53ff-4b04-8be6-70ff7c4cb626
status: experimental
author: Exhibit
level: medium
tags: [attack.t1588.002, attack.t1068]
logsource: {product: linux, category: process_creation}
detection:
  sign:
    CommandLine|contains:
      [linpeas, LinEnum, linux-exploit-suggester, lse.sh, unix-privesc-check, pspy32, pspy64, mimipenguin, lazagne, msfvenom, msfconsole,
       dirtycow, dirtyc0w, dirtypipe, pwnkit, 'GCONV_PATH=.', deepce.sh, crackmapexec, netexec, secretsdump, Responder.py, kerbrute, 'hydra -',
       'sqlmap ', sqlmap.py, linikatz]
  condition: sign
falsepositives:
  - An agreed security test
---
title: Tunnel or proxy opened from Linux
id: 6711e404-2811-4191-8ec9-64952ea74732
status: experimental
author: Exhibit
level: medium
tags: [attack.t1572, attack.t1090]
logsource: {product: linux, category: process_creation}
detection:
  sign:
    CommandLine|contains:
      ['chisel client', 'chisel server', 'ngrok tcp', 'ngrok http', 'frpc -c', 'cloudflared tunnel*--url', 'gost -L', 'iodine ', dnscat,
       gs-netcat, gsocket.io, ligolo, 'sshuttle ', proxychains, 'torsocks ', 'tmate -', 'code tunnel', ptunnel, ' R:socks']
  sign_ssh:
    CommandLine|contains: 'ssh '
    CommandLine|re: '(^|[\s/])(auto)?ssh\s(.*\s)?-[fNnTqCg]*(R\s*(\S+:)?\d+|D\s*(\S+:)?\d+)'
  sign_relay:
    CommandLine|contains: 'socat *tcp*-listen:*tcp*:'
  condition: 1 of sign*
falsepositives:
  - Developers and remote support
---
title: Port opened with netcat
id: 789ab0a0-1a67-43c8-a4a2-97e4aec43080
status: experimental
author: Exhibit
level: medium
tags: [attack.t1095]
logsource: {product: linux, category: process_creation}
detection:
  sign:
    CommandLine|contains: ['nc ', 'ncat ', 'netcat ']
    CommandLine|re: '(^|[\s/])(nc|ncat|netcat)\s+(-\S+\s+)*(-[a-z]*l[a-z]*|--listen)\b'
  condition: sign
falsepositives:
  - Testing a firewall
---
title: Container started with the host's disk or privileges
id: a7a4d0c5-3bc7-4ee9-a821-59e46e124f3f
status: experimental
author: Exhibit
level: medium
tags: [attack.t1611, attack.t1610]
logsource: {product: linux, category: process_creation}
detection:
  sign:
    CommandLine|contains: ['docker *run ', 'docker *create ', 'podman *run ', 'nerdctl *run ', 'ctr *run ', 'lxc ']
    CommandLine|re: '--privileged|--pid[= ]host|(-v|--volume)[= ]+/(etc|root)?:|(source|src)=/[ ,]|docker\.sock:|--cap-add[= ](?i:sys_admin|all)\b|security\.privileged=true'
  condition: sign
falsepositives:
  - Monitoring agents and builds
---
title: Way out of a container tried
id: bdf7df38-85bd-45da-80dd-5b9aa7814bda
status: experimental
author: Exhibit
level: medium
tags: [attack.t1611]
logsource: {product: linux, category: process_creation}
detection:
  sign:
    CommandLine|contains:
      ['nsenter *-t 1 ', 'nsenter *--target 1 ', 'nsenter */proc/1/ns/', '>*/release_agent', '>*/notify_on_release', 'chroot /proc/1/root',
       'chroot /host', '--unix-socket *docker.sock*/containers/create', '|*>*/proc/sys/kernel/core_pattern']
  condition: sign
falsepositives:
  - Debugging a node
---
title: Command run inside a container
id: 0de603e9-cba1-4656-b0dc-5d48cbc81297
status: experimental
author: Exhibit
level: low
tags: [attack.t1609]
logsource: {product: linux, category: process_creation}
detection:
  sign:
    CommandLine|contains: ['docker exec ', 'kubectl exec ', 'crictl exec ', 'podman exec ']
  condition: sign
falsepositives:
  - Debugging
---
title: Disk overwritten or the whole system deleted
id: 12e97d83-d2ed-4393-bbb6-81bc969f3379
status: experimental
author: Exhibit
level: medium
tags: [attack.t1561.001, attack.t1485]
logsource: {product: linux, category: process_creation}
detection:
  sign:
    CommandLine|contains: ['dd ', 'shred ', 'wipefs ']
    CommandLine|re: 'if=/dev/(zero|u?random).*of=/dev/(sd|vd|xvd|nvme|mapper)|of=/dev/(sd|vd|xvd|nvme).*if=/dev/(zero|u?random)|(shred|wipefs\s+-\S*a)\s.*/dev/(sd|vd|xvd|nvme)'
  sign_all:
    CommandLine|contains: '--no-preserve-root'
  sign_top:
    CommandLine|contains: 'rm -'
    CommandLine|re: '\brm\s+(-\S+\s+)+/(\*|(home|boot|etc|var|srv|var/lib/(mysql|postgresql))/?\*?)?(\s|$)'
  condition: 1 of sign*
falsepositives:
  - Preparing or retiring a disk
---
title: Many files encrypted by one command
id: e9b046fb-e2a7-443a-b7ac-9e2d80a2ebf2
status: experimental
author: Exhibit
level: medium
tags: [attack.t1486]
logsource: {product: linux, category: process_creation}
detection:
  sign:
    CommandLine|contains:
      ['find *-exec *openssl enc', 'find *-exec *gpg *-c ', 'find *xargs *openssl enc', 'find *-exec *ccencrypt', 'for * do *openssl enc']
  usual:
    CommandLine|contains: ' -d '
  condition: sign and not usual
falsepositives:
  - Backup scripts
---
title: Linux backups or snapshots destroyed
id: 34679da9-fec3-493c-8d55-f8b8d7eceedd
status: experimental
author: Exhibit
level: medium
tags: [attack.t1490]
logsource: {product: linux, category: process_creation}
detection:
  sign:
    CommandLine|contains:
      ['zfs destroy -r', 'rm -rf /backup', 'rm -rf /var/backups', snapshot.removeall, 'timeshift --delete-all', 'esxcli vm process kill']
  condition: sign
falsepositives:
  - Pruning
---
title: Database or web service stopped on Linux
id: 84843191-c35d-451c-8e5d-2c0d4d7f9bb7
status: experimental
author: Exhibit
level: low
tags: [attack.t1489]
logsource: {product: linux, category: process_creation}
detection:
  sign:
    CommandLine|contains: ['systemctl stop ', 'service * stop', 'killall ', 'pkill ']
    CommandLine|re: '\b(mysqld?|mariadb|postgres(ql)?|mongod|oracle|nginx|apache2|httpd|libvirtd|veeam\w*)\b'
  condition: sign
falsepositives:
  - Maintenance
---
title: Linux crashed or restarted through the kernel's back door
id: 8f6082d6-af04-40ad-8c2e-db82a6f34454
status: experimental
author: Exhibit
level: medium
tags: [attack.t1529]
logsource: {product: linux, category: process_creation}
detection:
  sign:
    CommandLine|contains: ['>*/proc/sysrq-trigger', 'tee /proc/sysrq-trigger']
  condition: sign
falsepositives:
  - Testing crash dumps
