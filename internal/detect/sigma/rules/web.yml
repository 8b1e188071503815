title: Web request carried a Log4j lookup
id: 66b13cb6-9d40-452b-9e41-8d4a245daefa
status: experimental
author: Exhibit
level: low
tags: [attack.t1190]
logsource: {category: webserver}
detection:
  sign:
    Url|contains: ['${jndi:', '%24%7bjndi', '$%7bjndi', '${${', '%24%7b%24%7b', '${lower:j', '${::-j']
  sign_agent:
    cs-user-agent|contains: ['${jndi:', '%24%7bjndi', '$%7bjndi', '${${', '%24%7b%24%7b', '${lower:j', '${::-j']
  sign_referrer:
    cs-referer|contains: ['${jndi:', '%24%7bjndi', '$%7bjndi', '${${', '%24%7b%24%7b', '${lower:j', '${::-j']
  condition: 1 of sign*
fields: [SourceIp, sc-status]
falsepositives:
  - Every public server is probed so
---
title: Web request tried to leave the site's folder
id: 1cd11ef2-5b2c-487f-ba78-60e6a6448c12
status: experimental
author: Exhibit
level: low
tags: [attack.t1190]
logsource: {category: webserver}
detection:
  sign:
    Url|contains:
      ['../../', '..%2f..%2f', '%2e%2e%2f%2e%2e', '%2e%2e/%2e%2e', '.%2e/.%2e', '..%5c..%5c', '%252e%252e', '..;/', 'php://filter',
       'php://input']
  usual:
    sc-status: 200
    Url|contains: ['etc/passwd', 'etc%2fpasswd', 'etc/shadow', win.ini, 'proc/self/environ', web.config, '.ssh/id_']
  condition: sign and not usual
fields: [SourceIp, sc-status]
falsepositives:
  - Every public server is probed so
---
title: Web server answered a request for a system file
id: 3b1c486c-5352-40ce-8ef9-539f93893f0b
status: experimental
author: Exhibit
level: medium
tags: [attack.t1190, attack.t1005]
logsource: {category: webserver}
detection:
  sign:
    Url|contains:
      ['../../', '..%2f..%2f', '%2e%2e%2f%2e%2e', '%2e%2e/%2e%2e', '.%2e/.%2e', '..%5c..%5c', '%252e%252e', '..;/', 'php://filter',
       'php://input']
  system:
    Url|contains: ['etc/passwd', 'etc%2fpasswd', 'etc/shadow', win.ini, 'proc/self/environ', web.config, '.ssh/id_']
    sc-status: 200
  condition: sign and system
fields: [SourceIp, sc-bytes]
falsepositives:
  - A site that answers every address with its front page
---
title: Web request tried to inject SQL, a script or a template
id: 3d6d2471-6b70-4de1-bd3c-e2f26d348937
status: experimental
author: Exhibit
level: low
tags: [attack.t1190]
logsource: {category: webserver}
detection:
  sign:
    Url|contains:
      ['union%20select', 'union+select', 'union%20all%20select', 'union+all+select', information_schema, '%27%20or%20', '''%20or%20', '''+or+',
       'pg_sleep(', '%20sleep(', '+sleep(', 'waitfor%20delay', 'waitfor+delay', xp_cmdshell, 'extractvalue(', '<script', '%3cscript',
       class.module.classloader, '%25%7b(%23', '%24%7b(%23', java.lang.runtime, invokefunction, allow_url_include, auto_prepend_file]
  condition: sign
fields: [SourceIp, sc-status]
falsepositives:
  - Every public server is probed so
---
title: Web request tried to run a command
id: 16d21ea3-a193-43c1-8083-6f26ef4b8723
status: experimental
author: Exhibit
level: low
tags: [attack.t1190]
logsource: {category: webserver}
detection:
  sign:
    Url|contains:
      [';wget', ';curl', '%3bwget', '%3bcurl', '$(wget', '$(curl', '%24(curl', '%24(wget', '%7csh', '|sh;', '/bin/sh', '%2fbin%2fsh',
       '%2fbin%2fbash', '${ifs}', eval-stdin.php]
  sign_bash:
    cs-user-agent|contains: '() {'
  condition: 1 of sign*
fields: [SourceIp, sc-status]
falsepositives:
  - Every public server is probed so
---
title: Web page answered a request that named a command
id: df798f1b-43a4-4175-9712-3ed27fff2062
status: experimental
author: Exhibit
level: medium
tags: [attack.t1505.003]
logsource: {category: webserver}
detection:
  sign:
    cs-uri-stem|endswith: ['.php', '.phtml', '.jsp', '.jspx', '.asp', '.aspx', '.ashx', '.cfm', '.cgi']
    cs-uri-query|contains:
      ['=whoami', '=id', '=uname', '=cat', '=ls', '=pwd', '=ipconfig', '=ifconfig', '=net', '=powershell', '=cmd', '=wget', '=curl', '=dir']
    cs-uri-query|re|i: '(^|&)\w+=(whoami|ipconfig|ifconfig|(uname|cat|ls|wget|curl|net|powershell|cmd(\.exe)?)(\+|%20)(-|/|%2f|http|user|localgroup))|(^|&)(cmd|exec|command|c)=(id|ls|pwd|dir)(&|$)'
    sc-status: 200
  condition: sign
fields: [SourceIp, cs-uri-stem]
falsepositives:
  - A site that ignores what it does not know
---
title: Script in an upload folder, or a known web shell, answered
id: b03cfe00-8a5a-4753-b593-2dcb9f1a3c8a
status: experimental
author: Exhibit
level: medium
tags: [attack.t1505.003]
logsource: {category: webserver}
detection:
  answered:
    sc-status: 200
  sign:
    cs-uri-stem|contains: ['/uploads/', '/upload/', '/images/', '/aspnet_client/', '/.well-known/']
    cs-uri-stem|endswith: ['.php', '.phtml', '.jsp', '.jspx', '.aspx', '.ashx']
    cs-method: POST
  sign_name:
    cs-uri-stem|endswith:
      ['/c99.php', '/r57.php', '/wso.php', '/b374k.php', '/alfa.php', '/shell.php', '/cmd.php', '/shell.jsp', '/cmd.jsp', '/shell.aspx',
       '/cmd.aspx', '/tunnel.jsp', '/tunnel.aspx']
  sign_client:
    cs-user-agent|contains: antSword
  condition: 1 of sign* and answered
fields: [SourceIp]
falsepositives:
  - Applications that keep scripts there
---
title: Web server handed out secrets or source code
id: e6cab776-22df-4f29-a8f2-cfc010d5d4e9
status: experimental
author: Exhibit
level: medium
tags: [attack.t1552.001, attack.t1190]
logsource: {category: webserver}
detection:
  sign:
    cs-uri-stem|endswith:
      ['/.env', '/.git/config', '/.git/index', '/.aws/credentials', '/id_rsa', '/.htpasswd', '/wp-config.php.bak', '/wp-config.php~',
       '/heapdump', '/actuator/env', '/dump.sql', '/backup.sql']
    cs-method: GET
    sc-status: [200, 206]
  condition: sign
fields: [SourceIp, sc-bytes]
falsepositives:
  - A site that answers every address with its front page
---
title: Web server asked to fetch cloud credentials
id: 109dd442-ed84-4920-bede-d529b34dcf5c
status: experimental
author: Exhibit
level: low
tags: [attack.t1552.005, attack.t1190]
logsource: {category: webserver}
detection:
  sign:
    Url|contains: ['meta-data/iam', 'meta-data%2fiam', computeMetadata, 'metadata/identity']
  condition: sign
fields: [SourceIp, sc-status]
falsepositives:
  - Every public server is probed so
---
title: Exchange's back end reached through Autodiscover
id: cf342182-0f9e-444f-9c28-d5b0ecd45339
status: experimental
author: Exhibit
level: high
tags: [attack.t1190]
logsource: {category: webserver}
detection:
  sign:
    cs-uri-stem|contains: '/autodiscover/autodiscover.json'
    cs-uri-query|contains: ['/powershell', '/mapi/nspi', '/mapi/emsmdb', X-Rps-CAT]
    sc-status: 200
  condition: sign
fields: [SourceIp]
falsepositives:
  - A scanner that was let through
---
title: Web site probed by a scanner
id: 09a920fa-2e9c-4fea-afa2-a9f854c1de55
status: experimental
author: Exhibit
level: low
tags: [attack.t1595.002]
logsource: {category: webserver}
detection:
  sign:
    cs-user-agent|contains:
      [sqlmap, nikto, nuclei, wpscan, gobuster, dirbuster, feroxbuster, 'fuzz faster', wfuzz, acunetix, nessus, openvas, 'nmap scripting',
       masscan, zgrab, commix]
  condition: sign
fields: [SourceIp]
falsepositives:
  - Every public server is probed so
