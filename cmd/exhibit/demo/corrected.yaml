# Synthetic: no person examined this case. The work is made up, as the evidence is.
title: The intruder reached the file server
summary: |
  The rules flagged the nightly backup, and gave the real attack little weight.

  At 22:47 the help desk's account logged on by remote desktop from the workstation that had been broken into.
  Four minutes later a service appeared that is no part of Windows. It runs as SYSTEM, and starts with the machine.
label: TruePositive
reasons: Nobody at the help desk was at work, and the service is in no software inventory.
findings:
  - statement: The help desk's account logged on at night from the workstation that had been broken into.
    severity: high
    techniques: [T1021.001, T1078]
    quotes:
      - {record: 6, field: TargetUserName, value: helpdesk}
      - {record: 6, field: WorkstationName, value: WS-014}
  - statement: The service is the intruder's way back in.
    severity: high
    techniques: [T1543.003]
    quotes:
      - {record: 7, field: ServiceName, value: syshelper}
      - {record: 7, field: StartType, value: auto start}
refute:
  - {finding: 1, reason: 'That is the backup agent, which drops its oldest snapshot when the disk is full.'}
actions:
  - {action: isolate_server, record: 7, field: Computer, value: FS-01.example.test}
  - {action: reset_password, record: 6, field: TargetUserName, value: helpdesk}
  - {action: remove_persistence, record: 7, field: ServiceName, value: syshelper}
