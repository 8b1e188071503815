package linux

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"exhibit/bundle"
	"exhibit/internal/evidence"
	"exhibit/internal/testkit/evidencetest"
	"exhibit/internal/testkit/testenv"
)

// All samples in these tests are synthetic, but for those from evidencetest.Real.

func read(t testing.TB, text string) *evidencetest.Result { return evidencetest.Read(t, Readers, text) }

// messages has a program, what it logs, and the fields that gives, with bars between.
var messages = []string{
	"sshd|Accepted password for ann from 203.0.113.9 port 4001 ssh2|LogSource=linux/sshd|Action=logon|Outcome=success|Method=password|TargetUserName=ann|SourceIp=203.0.113.9|SourcePort=4001",
	"sshd-session|Accepted publickey for ann from 2001:db8::9 port 22 ssh2: ED25519 SHA256:abc|Method=publickey|SourceIp=2001:db8::9|KeyType=ED25519|Fingerprint=SHA256:abc",
	"sshd|Failed keyboard-interactive/pam for invalid user bob from ::ffff:203.0.113.9 port 1 ssh2|Outcome=failure|TargetUserName=bob|UnknownUser=true|SourceIp=203.0.113.9",
	"sshd|Failed password for invalid user  from 203.0.113.9 port 1 ssh2|Action=logon|TargetUserName=|UnknownUser=true",
	"sshd|Failed password for invalid user x from 10.0.0.1 port 2 ssh2 from 203.0.113.9 port 1 ssh2|SourceIp=203.0.113.9|TargetUserName=x from 10.0.0.1 port 2 ssh2",
	"sshd|message repeated 5 times: [ Failed password for root from 203.0.113.9 port 1 ssh2]|Repeated=5|Action=logon|Outcome=failure|TargetUserName=root",
	"sshd|Invalid user bob from 203.0.113.9|Action=unknown-user|SourceIp=203.0.113.9|SourcePort=",
	"sshd|Connection closed by authenticating user root 203.0.113.9 port 7 [preauth]|Action=disconnect|TargetUserName=root|SourceIp=203.0.113.9|SourcePort=7",
	"sshd|Disconnected from 203.0.113.9 port 7|Action=disconnect|TargetUserName=|SourceIp=203.0.113.9",
	"sshd|pam_unix(sshd:auth): authentication failure; logname= uid=0 euid=0 tty=ssh ruser= rhost=far.example  user=root|Action=authenticate|Service=sshd|SourceHostname=far.example|SourceIp=|TargetUserName=root|User=",
	"sshd|PAM 2 more authentication failures; logname= uid=0 euid=0 tty=ssh ruser= rhost=203.0.113.9|Repeated=2|SourceIp=203.0.113.9",
	"sshd|error: PAM: authentication error for ann from 203.0.113.9 via 10.0.0.2|Action=authenticate|TargetUserName=ann|SourceIp=203.0.113.9",
	"sshd|Server listening on :: port 22.|LogSource=linux/sshd|Action=",
	"sudo|ann : TTY=pts/0 ; PWD=/tmp ; USER=root ; COMMAND=/bin/sh -c a ; USER=b|LogSource=linux/sudo|Outcome=success|User=ann|TargetUserName=root|CurrentDirectory=/tmp|Image=/bin/sh|CommandLine=/bin/sh -c a ; USER=b",
	"sudo|bob : user NOT in sudoers ; TTY=pts/1 ; PWD=/ ; USER=root ; COMMAND=/bin/id|Outcome=failure|Reason=user NOT in sudoers|User=bob",
	"sudo|pam_unix(sudo:session): session opened for user root(uid=0) by ann(uid=1000)|Action=open-session|TargetUserName=root|User=ann",
	"su|FAILED SU (to root) bob on pts/1|Action=switch-user|Outcome=failure|User=bob|TargetUserName=root",
	"su|Successful su for root by ann|Outcome=success|User=ann",
	"login|FAILED LOGIN (1) on '/dev/tty1' FOR 'root', Authentication failure|Action=logon|Outcome=failure|TargetUserName=root",
	"/USR/SBIN/CRON|(root) CMD (run (a) now)|LogSource=linux/cron|User=root|CommandLine=run (a) now",
	"crontab|(ann) REPLACE (ann)|Action=change-crontab",
	"useradd|new user: name=eve, UID=0, GID=0, home=/root, shell=/bin/bash, from=/dev/pts/0|Action=add-user|TargetUserName=eve|Uid=0|Shell=/bin/bash",
	"usermod|add 'eve' to group 'sudo'|Action=add-to-group|TargetUserName=eve|Group=sudo",
	"passwd|pam_unix(passwd:chauthtok): password changed for eve|Action=change-password|TargetUserName=eve",
	"app|Accepted password for ann from 203.0.113.9 port 4001 ssh2|LogSource=linux/syslog|Action=",
	`nginx|203.0.113.9 - - [01/Mar/2024:10:00:00 +0000] "GET /a HTTP/1.1" 200 1|kind=web-request|Url=/a`,
	"sysmon|" + sysmonEvent + "|LogSource=linux/process_creation|EventID=1|Provider_Name=Linux-Sysmon|Image=/bin/sh|CommandLine=sh -c \"a && b\"",
	`audisp-syslog|type=USER_LOGIN msg=audit(1709287200.000:7): pid=1 uid=0 msg='op=login acct=726F6F74 addr=203.0.113.9 res=failed'|LogSource=linux/auditd|Action=logon|Outcome=failure|TargetUserName=root|SourceIp=203.0.113.9`,
}

const sysmonEvent = `<Event><System><Provider Name="Linux-Sysmon" Guid="{0}"/><EventID>1</EventID><TimeCreated SystemTime="2024-03-01T10:00:00.000000000Z"/>` +
	`<Computer>web01</Computer></System><EventData><Data Name="Image">/bin/sh</Data><Data Name="Empty"/><Data Name="CommandLine">sh -c &quot;a &amp;&amp; b&quot;</Data></EventData></Event>`

// forms write a program's message as of 10:00 UTC on 1 March 2024.
var forms = map[string]string{
	"traditional": "Mar  1 10:00:00 web01 %s[7]: %s",
	"RFC 3339":    "2024-03-01T11:00:00.000000+01:00 web01 %s[7]: %s",
	"short-iso":   "2024-03-01T05:00:00-0500 web01 %s[7]: %s",
	"short-full":  "Fri 2024-03-01 10:00:00 UTC web01 %s[7]: %s",
	"named zone":  "Fri 2024-03-01 11:00:00 CET web01 %s[7]: %s",
	"short-unix":  "1709287200.000000 web01 %s[7]: %s",
	"as sent":     "<38>Mar 01 10:00:00 web01 %s[7]: %s",
	"BusyBox":     "Mar  1 10:00:00 web01 auth.info %s[7]: %s",
	"RFC 5424":    `<38>1 2024-03-01T10:00:00Z web01 %s 7 - [a@1 b="\"] c"][d@1] %s`,
	"bare 5424":   "<38>1 2024-03-01T10:00:00Z web01 %s 7 - - %s",
	"journal":     `{"__REALTIME_TIMESTAMP":"1709287200000000","_HOSTNAME":"web01","_PID":"7","SYSLOG_IDENTIFIER":"%s","MESSAGE":%s}`,
	"Azure":       `{"TimeGenerated":"2024-03-01T10:00:09Z","EventTime":"2024-03-01T10:00:00Z","HostName":"web01","ProcessID":7,"ProcessName":"%s","SyslogMessage":%s}`,
}

func inForm(form string) string {
	var text strings.Builder
	for _, m := range messages {
		parts := strings.Split(m, "|")
		if form[0] == '{' {
			quoted, _ := json.Marshal(parts[1])
			parts[1] = string(quoted)
		}
		fmt.Fprintf(&text, form+"\n", parts[0], parts[1])
	}
	return text.String()
}

func TestSameMessagesInEveryForm(t *testing.T) {
	for name, form := range forms {
		t.Run(name, func(t *testing.T) {
			all := read(t, inForm(form)).Want(t, len(messages), 0)
			for i, m := range messages {
				one := evidencetest.Result{Records: all.Records[i : i+1]}
				one.Has(t, append(strings.Split(m, "|")[2:], "utc=2024-03-01T10:00:00Z", "Computer=web01")...)
			}
			evidencetest.AsSaved(t, Readers, inForm(form))
		})
	}
}

const syslogCSV = `"TimeGenerated [UTC]",Computer,ProcessName,SyslogMessage
"3/1/2024, 10:00:00.000 PM",web01,sshd,Accepted password for ann from 203.0.113.9 port 4001 ssh2
"3/13/2024, 10:00:00.000 AM",web01,audispd,"type=CWD msg=audit(1710324000.000:7): cwd=""/tmp"""
"3/13/2024, 10:00:00.000 AM",web01,audispd,type=PROCTITLE msg=audit(1710324000.000:7): proctitle=6964
`

func TestSyslogTableAsCSV(t *testing.T) {
	evidencetest.ReadIn(t, Readers, syslogCSV, time.FixedZone("", 3600)).Want(t, 2, 0).
		Has(t, "Action=logon", "Computer=web01", "utc=2024-03-01T22:00:00Z").Has(t, "CurrentDirectory=/tmp", "CommandLine=id")
}

func TestYears(t *testing.T) {
	const dec, jan, leap = "Dec 31 23:59:59 h a: b\n", "Jan  1 00:00:01 h a: b\n", "Feb 29 12:00:00 h a: b\n"
	for name, c := range map[string]struct{ log, given, want string }{
		"none":                      {dec + jan, "", "1 1"},
		"given":                     {dec + jan, "2024", "2023 2024"},
		"out of order":              {dec + jan + dec + jan, "2024", "2023 2024 2023 2024"},
		"newest first":              {jan + dec, "2024", "2024 2023"},
		"a long gap":                {jan + "Sep  1 00:00:00 h a: b\n" + jan, "2024", "2023 2023 2024"},
		"rotated before the month":  {dec, "2024-01", "2023"},
		"a leap day":                {leap, "2025", "2024"},
		"a line with a year":        {dec + "2022-01-01T00:00:02Z h a: b\n", "2024", "2021 2022"},
		"its own moment, in a zone": {dec + "Jan  1 00:00:01 h a: it is Fri Dec 31 22:00:00 2021\n", "", "2021 2022"},
		"an audit event":            {dec + "Jan  1 00:00:01 h kernel: [1.5] audit: type=1400 audit(1640995201.000:1): a=b\n", "", "2021 2022"},
		"another moment":            {"Jan  1 00:00:01 h a: built 2019-01-01 03:07:00\n", "", "1"},
		"a stranger's word":         {"Jan  1 00:00:01 h sshd[1]: Invalid user 2019-01-01 00:00:01 from ::1\n", "", "1"},
		"words that disagree":       {"Jan  1 00:00:01 h a: 2019-01-01 00:00:01\nJan  1 00:00:01 h a: 2020-01-01 00:00:01\n", "", "1 1"},
		"plain lines":               {"[Dec 31 23:59:59] up\n[Jan  1 00:00:01] down\n", "2024", "2023 2024"},
	} {
		var years []string
		out := evidence.Sink{Take: func(r evidence.Record) error {
			years = append(years, fmt.Sprint(r.Time.Year()))
			return nil
		}}
		out.Year, _ = evidence.ParseYear(c.given)
		reader := Readers[slices.IndexFunc(Readers, func(r evidence.Reader) bool { return r.Recognises(evidencetest.File(c.log)) })]
		if err := reader.Read(t.Context(), evidencetest.File(c.log), &out); err != nil || strings.Join(years, " ") != c.want {
			t.Errorf("%s: the years are %v with error %v, want %s", name, years, err, c.want)
		}
	}
	r := read(t, dec+jan).Has(t, "YearAssumed=none", "SecondOfLog=31535999").Has(t, "SecondOfLog=31536001", "Time=Jan  1 00:00:01")
	if r.Yearless != 2 || r.Untimed != 0 {
		t.Errorf("counted %d with no year and %d not understood, want 2 and 0", r.Yearless, r.Untimed)
	}
	read(t, leap+"Mar  1 12:00:00 h a: b\n").Has(t, "SecondOfLog=5140800").Has(t, "SecondOfLog=5227200")
}

func TestZoneMovesOnlyBareTimes(t *testing.T) {
	log := "Mar  1 10:00:00 h a[1]: bare\n2024-03-01T10:00:01Z h a[1]: zoned\n"
	evidencetest.ReadIn(t, Readers, log, time.FixedZone("", 3600)).
		Has(t, "Message=bare", "utc=2024-03-01T09:00:00Z", "YearAssumed=from the file").Has(t, "Message=zoned", "utc=2024-03-01T10:00:01Z")
	if r := read(t, log).Records; !r[0].Unzoned || r[1].Unzoned {
		t.Error("only the bare time should be flagged")
	}
}

func TestDamagedSyslog(t *testing.T) {
	read(t, "Mar  1 10:00:00 h a: one\n  its second line\x00\x00\x00Mar  1 10:00:01 h a: two\nMar  1 10:00:02 h sysmon: "+sysmonEvent[:len(sysmonEvent)-45]).
		Want(t, 4, 2).Has(t, "kind=log-line", "Message=  its second line").Has(t, "Message=two").Has(t, `CommandLine=sh -c "a `)
}

func TestJournal(t *testing.T) {
	const head = `{"__REALTIME_TIMESTAMP":"1709287200000000","_HOSTNAME":"h",`
	read(t, head+`"MESSAGE":[27,104,105],"_UID":["0","1"]}`+"\n"+
		head+`"SYSLOG_IDENTIFIER":"audit","_AUDIT_ID":"9","MESSAGE":"SYSCALL arch=c000003e syscall=59 exe=\"/bin/id\""}`+"\n"+
		`{"other":1}`+"\n"+
		head+`"SYSLOG_IDENTIFIER":"audit","_AUDIT_ID":"9","MESSAGE":"EXECVE argc=1 a0=\"id\""}`).
		Want(t, 2, 1).Has(t, "Message=\x1bhi", "_UID=0", "_UID=1").Has(t, "Image=/bin/id", "CommandLine=id", "SYSCALL=execve", "utc=2024-03-01T10:00:00Z")
}

const auditLog = `type=SYSCALL msg=audit(1709287200.120:41): arch=c000003e syscall=59 success=yes exit=0 a0=55d0 a1=55d1 ppid=1 pid=2 uid=33 comm="sh" exe=2F746D702F612062 key=610162` + "\x1d" + `UID="www-data"
type=SYSCALL msg=audit(1709287200.120:42): arch=c00000b7 syscall=203 success=no exit=-115 a0=3 exe="/bin/nc" key=(null)
type=EXECVE msg=audit(1709287200.120:41): argc=4 a0="sh" a1="1234" a2=6563686F206869 a3_len=8 a3[0]=6162
type=EXECVE msg=audit(1709287200.120:41):  a3[1]=6364
type=SOCKADDR msg=audit(1709287200.120:42): saddr=0200115CCB0071090000000000000000
type=PATH msg=audit(1709287200.120:41): item=0 name="/tmp/" nametype=PARENT
type=PATH msg=audit(1709287200.120:41): item=1 name="/tmp/x" nametype=CREATE
type=PROCTITLE msg=audit(1709287200.120:42): proctitle=6E63002D65
node=db type=USER_CMD msg=audit(1709287200.120:41): pid=3 uid=1000 msg='cwd="/" cmd=6C73202D6C terminal=pts/0 res=success'
type=AVC msg=audit(1709287201.000:43): avc:  denied  { read } for  pid=4 comm="cat"
`

func TestAudit(t *testing.T) {
	behindSyslog := "Mar  1 10:00:00 web01 audispd: " + strings.ReplaceAll(strings.TrimSpace(auditLog), "\n", "\nMar  1 10:00:00 web01 audispd: ")
	for _, text := range []string{auditLog, "----\ntime->Fri Mar  1 10:00:00 2024\n" + auditLog, behindSyslog} {
		r := read(t, text).Want(t, 4, 0).
			Has(t, "utc=2024-03-01T10:00:00.12Z", "type=SYSCALL", "type=EXECVE", "a0=sh", "a1=1234", "syscall_a0=55d0", "CommandLine=sh 1234 echo hi abcd",
				"Image=/tmp/a b", "key=a,b", "User=www-data", "Path=/tmp/x", "Outcome=success", "SYSCALL=execve").
			Has(t, "SYSCALL=connect", "a0=3", "DestinationIp=203.0.113.9", "DestinationPort=4444", "CommandLine=nc -e", "Outcome=failure").
			Has(t, "Computer=db", "CommandLine=ls -l", "Action=run").Has(t, "text=avc: denied { read } for", "comm=cat")
		if slices.Contains(r.Records[0].Fields, bundle.Field{Name: "a0", Value: "55d0"}) {
			t.Error("an address passes for the first argument")
		}
	}
	evidencetest.AsSaved(t, Readers, auditLog)
	read(t, auditLog+"type=SYSCALL msg=aud").Want(t, 4, 1)
	read(t, "type=EXECVE msg=audit(03/21/2024 10:00:00.120:41) : argc=3 a0=sh a1=1234 a2=echo hi \ntype=EOE msg=audit(04/01/2024 10:00:00.000:42) : ").
		Has(t, "CommandLine=sh 1234 echo hi", "Serial=41").Has(t, "utc=2024-04-01T10:00:00Z")
	read(t, `Mar  1 10:00:00 h auoms: type=AUOMS_EXECVE audit(1709287200.000:1): node=h syscall=execve user=ann exe="/bin/sh" cmdline="sh -c \"a b\"" proctitle=java -Da=b redactors= containerid=`).
		Has(t, `CommandLine=sh -c "a b"`, "proctitle=java -Da=b", "User=ann", "SYSCALL=execve")
}

// many repeats a log, with new serial numbers for its audit events.
func many(text string, size int) string {
	var all strings.Builder
	for n := 0; all.Len() < size; n++ {
		all.WriteString(strings.NewReplacer(":4", fmt.Sprintf(":%d4", n), ":7)", fmt.Sprintf(":%d7)", n)).Replace(text))
	}
	return all.String()
}

func TestStretches(t *testing.T) {
	const size = 2 << 20
	audit := many(auditLog, size)
	read(t, audit).Want(t, 4*strings.Count(audit, "type=AVC"), 0) // no event is split between stretches
	evidencetest.InStretches(t, auditReader{}, audit)
	evidencetest.InStretches(t, syslogReader{}, many(inForm(forms["traditional"]), size))
	evidencetest.InStretches(t, journal, many(inForm(forms["journal"]), size))
	evidencetest.InStretches(t, w3cReader{}, many(w3cLog, 4<<10))
	evidencetest.InStretches(t, loginsReader{}, strings.Repeat(loginsIn(loginLayouts[0]), 1000))
}

// The counts are those of grep on the same file.
func TestRealAuthLog(t *testing.T) {
	r, counts := read(t, evidencetest.Real(t, "linux/auth.log")).Want(t, 7121, 0), map[string]int{}
	testenv.Documented(t, "evidence.md", "`auth.log` gives %d records", len(r.Records))
	for _, record := range r.Records {
		counts[record.Value("LogSource")+" "+record.Value("Action")+" "+record.Value("Outcome")]++
	}
	for what, want := range map[string]int{"linux/sshd logon success": 226, "linux/sshd logon failure": 717, "linux/sudo run success": 186, "linux/auth add-user success": 10} {
		if counts[what] != want {
			t.Errorf("%s: %d records, want %d", what, counts[what], want)
		}
	}
}

func TestAuomsQuotesAnArgument(t *testing.T) {
	read(t, `Mar  1 10:00:00 h auoms: type=AUOMS_EXECVE audit(1709287200.000:1): syscall=execve cmdline="sh -c "a b|c"" redactors= containerid=7`).
		Has(t, `CommandLine=sh -c "a b|c"`, "containerid=7")
}
