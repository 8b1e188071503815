title: File of authorised SSH keys written
id: 270bc8f4-1f7d-4add-8765-a4691597dd2c
status: experimental
author: Exhibit
level: low
tags: [attack.t1098.004]
logsource: {product: linux, category: file_event}
detection:
  sign:
    TargetFilename|endswith: ['/authorized_keys', '/authorized_keys2']
  condition: sign
fields: [TargetFilename, Image]
falsepositives:
  - Giving a colleague access
---
title: Cron file written
id: 6c322c5f-7531-47f6-9552-0c8894c05399
status: experimental
author: Exhibit
level: low
tags: [attack.t1053.003]
logsource: {product: linux, category: file_event}
detection:
  sign:
    TargetFilename|startswith: ['/etc/cron', '/var/spool/cron/', '/etc/anacrontab', '/var/spool/at/']
  usual:
    Image:
      ['/usr/bin/dpkg', '/usr/bin/rpm', '/usr/bin/dnf*', '/usr/bin/yum', '/usr/libexec/platform-python*', '/usr/lib/snapd/snapd',
       '/snap/snapd/*', '/usr/bin/dockerd', '/usr/bin/containerd', '/usr/bin/pacman', '/sbin/apk', '/usr/lib/systemd/systemd']
  condition: sign and not usual
fields: [TargetFilename, Image]
falsepositives:
  - Everyday administration
---
title: File of a systemd unit written
id: 975dcfae-4fcb-444f-b7cd-aa7bdb9789e7
status: experimental
author: Exhibit
level: low
tags: [attack.t1543.002]
logsource: {product: linux, category: file_event}
detection:
  sign:
    TargetFilename|contains: ['/etc/systemd/system/', '/lib/systemd/system/', '/systemd/user/']
    TargetFilename|endswith: ['.service', '.timer', '.socket', '.path', '.conf']
  usual:
    Image:
      ['/usr/bin/dpkg', '/usr/bin/rpm', '/usr/bin/dnf*', '/usr/bin/yum', '/usr/libexec/platform-python*', '/usr/lib/snapd/snapd',
       '/snap/snapd/*', '/usr/bin/dockerd', '/usr/bin/containerd', '/usr/bin/pacman', '/sbin/apk', '/usr/lib/systemd/systemd']
  condition: sign and not usual
fields: [TargetFilename, Image]
falsepositives:
  - Installing software
---
title: File that Linux runs at boot or logon written
id: 532a5c6f-2adf-43c8-a723-9bc2d5dabbb6
status: experimental
author: Exhibit
level: low
tags: [attack.t1037.004, attack.t1546.004]
logsource: {product: linux, category: file_event}
detection:
  sign:
    TargetFilename|startswith:
      ['/etc/rc.local', '/etc/rc.d/', '/etc/init.d/', '/etc/profile', '/etc/bash.bashrc', '/etc/update-motd.d/', '/etc/udev/rules.d/',
       '/etc/apt/apt.conf.d/', '/etc/modules-load.d/', '/etc/xdg/autostart/']
  sign_user:
    TargetFilename|endswith: ['/.bashrc', '/.bash_profile', '/.profile', '/.zshrc', '/.ssh/rc', '/.config/autostart/*.desktop']
  usual:
    Image:
      ['/usr/bin/dpkg', '/usr/bin/rpm', '/usr/bin/dnf*', '/usr/bin/yum', '/usr/libexec/platform-python*', '/usr/lib/snapd/snapd',
       '/snap/snapd/*', '/usr/bin/dockerd', '/usr/bin/containerd', '/usr/bin/pacman', '/sbin/apk', '/usr/lib/systemd/systemd',
       '/usr/sbin/useradd']
  condition: 1 of sign* and not usual
fields: [TargetFilename, Image]
falsepositives:
  - Provisioning
---
title: List of libraries for every Linux program written
id: bfd6b0ba-a926-4347-b123-c49ac774f975
status: experimental
author: Exhibit
level: medium
tags: [attack.t1574.006]
logsource: {product: linux, category: file_event}
detection:
  sign:
    TargetFilename: '/etc/ld.so.preload'
  usual:
    Image:
      ['/usr/bin/dpkg', '/usr/bin/rpm', '/usr/bin/dnf*', '/usr/bin/yum', '/usr/libexec/platform-python*', '/usr/lib/snapd/snapd',
       '/snap/snapd/*', '/usr/bin/dockerd', '/usr/bin/containerd', '/usr/bin/pacman', '/sbin/apk', '/usr/lib/systemd/systemd']
  condition: sign and not usual
fields: [TargetFilename, Image]
falsepositives:
  - A few monitoring agents
---
title: File of sudo's rules or of PAM written
id: 6a0700ed-bbd8-4ecb-99e2-3ce23571df0e
status: experimental
author: Exhibit
level: medium
tags: [attack.t1548.003, attack.t1556.003]
logsource: {product: linux, category: file_event}
detection:
  sign:
    TargetFilename: ['/etc/sudoers', '/etc/sudoers.d/*', '/etc/pam.d/*', '/lib*/security/pam_*.so', '/usr/lib*/security/pam_*.so']
  usual:
    Image:
      ['/usr/bin/dpkg', '/usr/bin/rpm', '/usr/bin/dnf*', '/usr/bin/yum', '/usr/libexec/platform-python*', '/usr/lib/snapd/snapd',
       '/snap/snapd/*', '/usr/bin/dockerd', '/usr/bin/containerd', '/usr/bin/pacman', '/sbin/apk', '/usr/lib/systemd/systemd',
       '/usr/sbin/visudo', '/usr/bin/authselect']
  usual_draft:
    TargetFilename|endswith: ['.swp', '.swx', '.tmp', '.pam-new']
  condition: sign and not 1 of usual*
fields: [TargetFilename, Image]
falsepositives:
  - Provisioning
---
title: Network service wrote a key or a job
id: 57fed8ad-92bf-4cab-a68e-7d0f64192ae5
status: experimental
author: Exhibit
level: high
tags: [attack.t1190, attack.t1098.004, attack.t1053.003]
logsource: {product: linux, category: file_event}
detection:
  sign:
    Image|endswith:
      ['/redis-server', '/redis-check-rdb', '/mysqld', '/mariadbd', '/postgres', '/apache2', '/httpd', '/nginx', '/lighttpd', '/php-fpm*',
       '/php-cgi*', '/uwsgi', '/caddy']
    TargetFilename|contains: ['/.ssh/authorized_keys', '/var/spool/cron/', '/etc/cron']
  condition: sign
fields: [TargetFilename]
falsepositives:
  - A hosting control panel
---
title: Server script written by a web server or a downloader
id: b0dfe8b8-21d4-40ce-ad54-522043025e8b
status: experimental
author: Exhibit
level: medium
tags: [attack.t1505.003]
logsource: {product: linux, category: file_event}
detection:
  sign:
    Image|endswith:
      ['/apache2', '/httpd', '/nginx', '/lighttpd', '/php-fpm*', '/php-cgi*', '/uwsgi', '/caddy', '/java', '/curl', '/wget', '/mysqld',
       '/mariadbd', '/redis-server']
    TargetFilename|contains: ['/www/', '/webapps/', '/html/', '/htdocs/', '/public_html/']
    TargetFilename|endswith: ['.php', '.phtml', '.phar', '.jsp', '.jspx', '.war']
  usual:
    TargetFilename|contains: ['/cache/', '/upgrade/', '/storage/framework/']
  condition: sign and not usual
fields: [TargetFilename]
falsepositives:
  - Updates of a web application
---
title: Cron job fetches code or runs from a temporary folder
id: f0f2595e-4c27-4bb0-881a-815a88c0bbd9
status: experimental
author: Exhibit
level: medium
tags: [attack.t1053.003]
logsource: {product: linux, service: crontab}
detection:
  sign:
    CommandLine|contains: ['/tmp/', '/dev/shm/', curl, wget, base64, '/dev/tcp/']
    CommandLine|re: '(^|[;&|]\s*|sh\s+|nohup\s+)/(var/tmp|tmp|dev/shm)/|\|\s*(\S*/)?(ba)?sh\b|/dev/tcp/'
  condition: sign
fields: [CommandLine, Schedule, User]
falsepositives:
  - A careless but harmless job
---
title: Systemd unit fetches code or runs from a temporary folder
id: 367079ae-23b6-49e4-944a-831c2967b3b2
status: experimental
author: Exhibit
level: medium
tags: [attack.t1543.002]
logsource: {product: linux, service: systemd_unit}
detection:
  sign:
    CommandLine|contains: ['/tmp/', '/dev/shm/', curl, wget, base64, '/dev/tcp/']
    CommandLine|re: '(^|[;&|]\s*|sh\s+|nohup\s+)/(var/tmp|tmp|dev/shm)/|\|\s*(\S*/)?(ba)?sh\b|/dev/tcp/'
  condition: sign
fields: [CommandLine, Description]
falsepositives:
  - A careless but harmless unit
---
title: Authorised SSH key runs a download or a hidden program
id: 2ad6c1ba-1cd3-401e-a64b-fe18fecf7dee
status: experimental
author: Exhibit
level: medium
tags: [attack.t1098.004]
logsource: {product: linux, service: authorized_keys}
detection:
  sign:
    CommandLine|contains: ['curl ', 'wget ', '/dev/shm/', '/tmp/', '/dev/tcp/', base64, 'xxd -r']
  condition: sign
fields: [Fingerprint, Comment]
falsepositives:
  - Hardly any
