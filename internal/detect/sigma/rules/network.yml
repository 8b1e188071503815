title: Program or script fetched from a bare internet address
id: 4861f7c3-f68d-495d-806b-1d2ce36b80d9
status: experimental
author: Exhibit
level: medium
tags: [attack.t1105]
logsource: {category: proxy}
detection:
  sign:
    c-uri|endswith: ['.exe', '.dll', '.ps1', '.hta', '.sh', '.elf', '.scr', '.vbs', '.bat', '.class']
    cs-host|re: '^\d+\.\d+\.\d+\.\d+(:\d+)?$'
  usual:
    cs-host|re: '^(10|127|192\.168|172\.(1[6-9]|2\d|3[01]))\.'
  usual_update:
    c-uri|contains: ['/msdownload/', '/filestreamingservice/']
  condition: sign and not 1 of usual*
falsepositives:
  - Updates from a provider's cache
---
title: Windows tool that is not a browser fetched a program
id: b7049bdd-a74b-4314-b08e-2ce93c5d75aa
status: experimental
author: Exhibit
level: medium
tags: [attack.t1105]
logsource: {category: proxy}
detection:
  sign:
    c-useragent|contains: ['WindowsPowerShell/', 'CertUtil URL Agent', Microsoft-WebDAV-MiniRedir]
    c-uri|endswith: ['.exe', '.dll', '.ps1', '.hta', '.scr', '.vbs', '.bat', '.lnk']
  usual:
    cs-host|re: '^\d+\.\d+\.\d+\.\d+(:\d+)?$'
  condition: sign and not usual
fields: [cs-host]
falsepositives:
  - Administrators' scripts
---
title: Name of a tunnelling service looked up
id: 8b75c216-68b1-4a46-b395-669c2177cab0
status: experimental
author: Exhibit
level: medium
tags: [attack.t1572]
logsource: {category: dns}
detection:
  sign:
    query|endswith:
      ['.ngrok.io', '.ngrok-free.app', '.ngrok-agent.com', '.trycloudflare.com', '.serveo.net', '.localhost.run', '.loca.lt', '.pagekite.me',
       '.portmap.io', '.gsocket.io', '.pinggy.link']
  condition: sign
falsepositives:
  - Developers
---
title: Name of a mining pool looked up
id: 3aab38a5-cecd-4658-b6b0-21e3d2ec88da
status: experimental
author: Exhibit
level: medium
tags: [attack.t1496.001]
logsource: {category: dns}
detection:
  sign:
    query|endswith:
      [supportxmr.com, moneroocean.stream, c3pool.com, minexmr.com, nanopool.org, hashvault.pro, '2miners.com', herominers.com, xmrpool.eu]
  condition: sign
falsepositives:
  - Mining that the owner allows
---
title: Name looked up that reports a successful exploit
id: 30efe54c-1cf3-48bf-a6fa-76b9f6f52723
status: experimental
author: Exhibit
level: medium
tags: [attack.t1190, attack.t1071.004]
logsource: {category: dns}
detection:
  sign:
    query|endswith:
      ['.oast.fun', '.oast.pro', '.oast.live', '.oast.site', '.oast.online', '.oast.me', '.oastify.com', '.burpcollaborator.net', '.interact.sh',
       '.dnslog.cn', '.ceye.io']
  condition: sign
falsepositives:
  - An agreed security test
---
title: Tor address looked up
id: 9751e412-c3c7-491a-86f4-ba7ef9d36c8e
status: experimental
author: Exhibit
level: medium
tags: [attack.t1090.003]
logsource: {category: dns}
detection:
  sign:
    query|endswith: ['.onion', '.onion.to', '.onion.ws', '.onion.ly', '.tor2web.org']
  condition: sign
falsepositives:
  - Curiosity
