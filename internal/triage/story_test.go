package triage

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"exhibit/bundle"
	"exhibit/internal/detect/behaviour"
	"exhibit/internal/detect/episode"
	"exhibit/verifier/derive"
)

// All the events here are synthetic.

const (
	hour, aDay = 3600, 86400
	intruder   = "203.0.113.9"
	annSID     = "S-1-5-21-1-2-3-1104"
)

func failures(from, count, pace int, account, address string, more ...string) string {
	return repeat(0, count, func(i int) string {
		return event(from+i*pace, 4625, append([]string{"TargetUserName", strings.ReplaceAll(account, "#", fmt.Sprint(i)), "LogonType", "3", "IpAddress", address}, more...)...)
	})
}

func loggedOn(second int, account, way, address, session string, more ...string) string {
	return event(second, 4624, append([]string{"TargetUserName", account, "TargetUserSid", annSID, "LogonType", way, "IpAddress", address, "TargetLogonId", session}, more...)...)
}

func inLog(channel, provider, events string) string {
	events = strings.ReplaceAll(events, `"Microsoft-Windows-Sysmon/Operational"`, `"Security"`)
	return strings.ReplaceAll(events, `"Channel":"Security"`, fmt.Sprintf(`"Channel":%q,"Provider_Name":%q`, channel, provider))
}

func installed(second int, name, command string, more ...string) string {
	return inLog("System", "Service Control Manager", event(second, 7045, append([]string{"ServiceName", name, "ImagePath", command}, more...)...))
}

func backdoor(second int) string {
	return installed(second, "helper", `C:\Windows\System32\helper.exe`, "StartType", "auto start")
}

func onHost(name, events string) string {
	return strings.ReplaceAll(events, `"Computer":"ws"`, `"Computer":"`+name+`"`)
}

// began starts a process. Its command's first word is its program.
func began(second, id, parentID int, command, parent string, more ...string) string {
	image, _, _ := strings.Cut(command, " ")
	return event(second, 1, append([]string{"Image", image, "CommandLine", command, "ProcessId", fmt.Sprint(id), "ParentProcessId", fmt.Sprint(parentID), "ParentImage", parent, "User", `LAB\ann`}, more...)...)
}

func called(second, id int, image, address, port string) string {
	return event(second, 3, "Image", image, "ProcessId", fmt.Sprint(id), "Initiated", "true", "DestinationIp", address, "DestinationPort", port, "User", `LAB\ann`)
}

func dumped(second, id, parentID int, parent string, more ...string) string {
	return began(second, id, parentID, `C:\Windows\System32\rundll32.exe comsvcs.dll MiniDump 600 C:\a.dmp full`, parent, more...)
}

func shadowsDeleted(second int, more ...string) string {
	return began(second, 900, 901, `C:\Windows\System32\vssadmin.exe delete shadows /all /quiet`, explorer, more...)
}

func syslog(second int, program, message string) string {
	return fmt.Sprintf("%s web %s[7]: %s\n", time.Unix(1717372800+int64(second), 0).UTC().Format(time.RFC3339), program, message)
}

func sshFailures(count int) string {
	return repeat(0, count, func(i int) string {
		return syslog(i, "sshd", "Failed password for ann from "+intruder+" port 4000 ssh2")
	})
}

func trail(second int, user, address, source, name, more string) string {
	return fmt.Sprintf(`{"eventVersion":"1.08","userIdentity":{"type":"IAMUser","userName":%q},"eventTime":%q,"eventSource":"%s.amazonaws.com","eventName":%q,"sourceIPAddress":%q%s}`+"\n",
		user, time.Unix(1717372800+int64(second), 0).UTC().Format(time.RFC3339), source, name, address, more)
}

func signIn(second int, user, address, result string) string {
	return trail(second, user, address, "signin", "ConsoleLogin", `,"responseElements":{"ConsoleLogin":"`+result+`"}`)
}

const (
	explorer = `C:\Windows\explorer.exe`
	shell    = `C:\Windows\System32\cmd.exe`
	lure     = `C:\Users\ann\Downloads\invoice.exe`
)

var (
	brokenIn   = failures(0, 12, 1, "ann", intruder) + loggedOn(20, "ann", "10", intruder, "0x5000")
	downloaded = event(0, 15, "Image", `C:\Program Files\Mozilla Firefox\firefox.exe`, "ProcessId", "50", "TargetFilename", lure+":Zone.Identifier", "User", `LAB\ann`)
	lured      = downloaded + began(10, 100, 40, lure, explorer)
	newKey     = `,"requestParameters":{"userName":"ann"},"responseElements":{"accessKey":{"accessKeyId":"AKIAEXAMPLE"}}`
)

// behaviours gives each finding on behaviour as its rule and severity, in order of time.
func behaviours(c *bundle.Case) string {
	findings := slices.DeleteFunc(c.Findings(), func(f *bundle.Finding) bool { return !behaviour.IsRule(f.Rule) })
	slices.SortStableFunc(findings, func(a, b *bundle.Finding) int {
		return c.Record(a.Quotes[0].Record).Value.Time.Compare(c.Record(b.Quotes[0].Record).Value.Time)
	})
	return strings.Join(each(findings, func(f *bundle.Finding) string { return f.Rule + " " + string(f.Severity) }), ", ")
}

func responseOf(c *bundle.Case) string {
	if c.Triage.Label != bundle.TruePositive {
		return ""
	}
	return strings.Join(each(c.Remediation.Actions, func(a bundle.Action) string { return a.Name + " " + string(a.Target.Quote.Value.Value) }), ", ")
}

// inEachWay judges a log whole, as a large case, and with its last line first.
func inEachWay(t *testing.T, log string, check func(c *bundle.Case) string) {
	t.Helper()
	lines := slices.Collect(strings.Lines(log))
	slices.Reverse(lines)
	for way, text := range map[string]string{"whole": log, "sifted": log, "reversed": strings.Join(lines, "")} {
		restore := func() {}
		if way == "sifted" {
			restore = sifting()
		}
		c := judgeOne(t, synthetic(text), Settings{})
		restore()
		if _, err := derive.CheckEpisodes(c); err != nil {
			t.Errorf("%s: %v", way, err)
		}
		if fault := check(c) + retoldOtherwise(c); fault != "" {
			t.Errorf("%s: %s\n%s", way, fault, statements(c))
		}
	}
}

func TestEachBehaviourHasAHitAndANearMiss(t *testing.T) {
	const (
		entered  = "logon/guessing medium, logon/after-guessing high"
		doubted  = "logon/guessing medium, logon/after-guessing medium"
		sure     = "logon/guessing medium, logon/after-guessing critical"
		answered = "isolate_host ws, reset_password ann, block_ip " + intruder
	)
	surelyBrokenIn := failures(0, 20, 1, "ann", intruder) + loggedOn(30, "ann", "10", intruder, "0x5000")
	regulars := repeat(0, 5, func(i int) string { return loggedOn(i-aDay, fmt.Sprint("user", i), "3", "10.0.0.9", "0x4000") })
	ticket := onHost("dc", event(25, 4768, "TargetUserName", "bob", "Status", "0x0", "IpAddress", "10.0.0.6"))
	task := func(command string) string {
		return event(90, 4698, "SubjectUserName", "WS$", "TaskName", `\Microsoft\Windows\Scan`, "TaskContent", "<Exec><Command>"+command+"</Command></Exec>")
	}
	audited := func(second int, kind, message string) string {
		return fmt.Sprintf("type=%s msg=audit(%d.000:%d): pid=7 uid=0 msg='%s'\n", kind, 1717372800+second, second, message)
	}
	checked := func(second int, result string) string {
		return audited(second, "USER_AUTH", `op=PAM:authentication acct="ann" addr=`+intruder+" res="+result)
	}
	nameless := downloaded + began(10, 100, 40, lure, explorer, "Company", "-", "Description", "-") + called(12, 100, lure, intruder, "443")
	looked := func(second, id int) string {
		return began(second, id, 100, shell+" /c", lure) + began(second, id+1, id, `C:\Windows\System32\whoami.exe /all`, shell)
	}
	// A response is given only for a true positive.
	for name, test := range map[string]struct{ log, want, response string }{
		"many failures":       {log: failures(0, 10, 600, "ann", "10.0.0.9"), want: "logon/guessing medium"},
		"one fewer":           {log: failures(0, 9, 600, "ann", "10.0.0.9")},
		"a few, fast":         {log: failures(0, 5, 2, "ann", "10.0.0.9"), want: "logon/guessing medium"},
		"hours apart":         {log: failures(0, 20, hour, "ann", "10.0.0.9")},
		"an expired password": {log: failures(0, 20, 1, "ann", "10.0.0.9", "SubStatus", "0xC0000071")},
		"a machine's":         {log: failures(0, 20, 1, "WS2$", "10.0.0.9")},
		"one attempt in two logs": {log: repeat(0, 6, func(i int) string {
			return failures(i*60, 1, 0, "ann", "10.0.0.9") + event(i*60, 4771, "TargetUserName", "ann", "Status", "0x18", "IpAddress", "::ffff:10.0.0.9")
		})},
		"a spray":            {log: failures(0, 5, 600, "user#", "10.0.0.9"), want: "logon/spraying medium"},
		"a spray that works": {log: failures(0, 8, 60, "user#", "10.0.0.9") + loggedOn(200, "ann", "3", "10.0.0.9", "0x5000"), want: "logon/spraying medium, logon/after-guessing high"},
		"an office's gateway": {log: failures(0, 6, 60, "user#", "10.0.0.9") +
			repeat(0, 6, func(i int) string { return loggedOn(10+60*i, fmt.Sprint("user", i), "3", "10.0.0.9", "0x5000") })},
		"a large office's, with an old phone": {log: failures(0, 300, 10, "ann", "10.0.0.9") + failures(0, 40, 60, "user#", "10.0.0.9") +
			repeat(0, 40, func(i int) string { return loggedOn(10+60*i, fmt.Sprint("user", i), "3", "10.0.0.9", "0x5000") })},
		"a spray from many places":     {log: repeat(0, 10, func(i int) string { return failures(i, 1, 0, fmt.Sprint("user", i), fmt.Sprint("10.0.0.", i+1)) }), want: "logon/spraying medium"},
		"one account from many places": {log: repeat(0, 100, func(i int) string { return failures(i, 1, 0, "ann", fmt.Sprint("10.0.0.", i+1)) }), want: "logon/guessing medium"},
		"from one place fewer":         {log: repeat(0, 99, func(i int) string { return failures(i, 1, 0, "ann", fmt.Sprint("10.0.0.", i+1)) })},
		"a database": {want: "logon/guessing medium", log: repeat(0, 6, func(i int) string {
			return inLog("Application", "MSSQLSERVER", event(i, 33205, "Data", "audit_schema_version:1\naction_id:LGIF\nserver_principal_name:admin\nadditional_information:<address>10.0.0.9</address>"))
		})},

		"guessed":                   {log: brokenIn, want: entered},
		"guessed beyond doubt":      {surelyBrokenIn, sure, answered},
		"mistyped":                  {log: failures(0, 6, 5, "ann", "10.0.0.9") + loggedOn(40, "ann", "3", "10.0.0.9", "0x5000"), want: "logon/guessing medium"},
		"the owner, from elsewhere": {log: failures(0, 12, 1, "ann", "10.0.0.9") + loggedOn(20, "ann", "3", "10.0.0.8", "0x5000"), want: "logon/guessing medium"},
		"a stored password": {log: loggedOn(-aDay, "ann", "3", "10.0.0.9", "0x4000") + failures(0, 30, 60, "ann", "10.0.0.9") + loggedOn(1800, "ann", "3", "10.0.0.9", "0x5000"),
			want: "logon/guessing medium, logon/after-guessing medium"},
		"known at another host": {log: onHost("files", loggedOn(-aDay, "ann", "3", "10.0.0.9", "0x4000")) + failures(0, 12, 1, "ann", "10.0.0.9") + loggedOn(20, "ann", "3", "10.0.0.9", "0x5000") + backdoor(60),
			want: doubted},
		"known only from guessing": {log: failures(0, 12, 1, "ann", "10.0.0.9") + loggedOn(20, "ann", "3", "10.0.0.9", "0x5000") +
			onHost("files", failures(aDay, 12, 1, "ann", "10.0.0.9")+loggedOn(aDay+20, "ann", "3", "10.0.0.9", "0x6000")), want: entered + ", " + entered},
		"a forgotten password":    {log: failures(0, 11, 25, "ann", "10.0.0.9") + loggedOn(500, "ann", "10", "10.0.0.9", "0x5000") + backdoor(900), want: doubted + ", persistence/after-entry medium"},
		"a phone's old password":  {log: failures(0, 30, 600, "ann", intruder) + loggedOn(18000, "ann", "8", intruder, "0x5000"), want: doubted},
		"as slowly, to a desktop": {failures(0, 30, 600, "ann", intruder) + loggedOn(18000, "ann", "3", intruder, "0x4000") + loggedOn(18002, "ann", "10", intruder, "0x5000"), sure, answered},
		"while guessing goes on": {log: failures(0, 200, 10, "ann", "-") + loggedOn(600, "ann", "10", intruder, "0x5000") + backdoor(700),
			want: "logon/guessing medium, logon/first-from-outside medium, persistence/after-entry medium"},
		"through a gateway": {regulars + failures(0, 12, 1, "ann", "10.0.0.9") + loggedOn(20, "ann", "10", "10.0.0.9", "0x5000") + backdoor(300),
			entered + ", persistence/after-entry high", "isolate_host ws, reset_password ann, remove_persistence helper"},
		"a spray through a gateway": {log: regulars + failures(0, 8, 60, "other#", "10.0.0.9") + loggedOn(200, "ann", "3", "10.0.0.9", "0x5000"), want: "logon/spraying medium, logon/after-guessing medium"},
		"a wide spray that often works": {log: failures(0, 300, 1, "user#", "10.0.0.9") + repeat(0, 16, func(i int) string { return loggedOn(10+i, fmt.Sprint("won", i), "3", "10.0.0.9", "0x5000") }),
			want: "logon/spraying medium" + strings.Repeat(", logon/after-guessing high", 16)},
		"back the next day": {surelyBrokenIn + loggedOn(aDay, "ann", "10", intruder, "0x6000") + backdoor(aDay+60),
			sure + ", logon/after-guessing high, persistence/after-entry high", answered + ", remove_persistence helper"},
		"back as someone else": {surelyBrokenIn + loggedOn(3*hour, "bob", "10", intruder, "0x6000"), sure + ", logon/after-guessing high", "isolate_host ws, reset_password ann, reset_password bob, block_ip " + intruder},
		"back from elsewhere": {surelyBrokenIn + loggedOn(2*aDay, "ann", "10", "198.51.100.7", "0x6000") + backdoor(2*aDay+60),
			sure + ", logon/first-from-outside medium, persistence/after-entry medium", answered + ", block_ip 198.51.100.7, remove_persistence helper"},
		"a colleague from home": {surelyBrokenIn + loggedOn(600, "bob", "10", "198.51.100.7", "0x6000"), sure + ", logon/first-from-outside medium", answered},
		"guessed with no address": {log: failures(0, 12, 1, "ann", "-", "WorkstationName", "box") + loggedOn(60, "ann", "10", intruder, "0x5000"),
			want: "logon/guessing medium, logon/first-from-outside high"},
		"from outside, twice": {log: loggedOn(0, "ann", "10", intruder, "0x5000") + loggedOn(aDay, "ann", "10", "203.0.113.77", "0x6000"), want: "logon/first-from-outside medium"},
		"from inside":         {log: loggedOn(0, "ann", "10", "10.0.0.9", "0x5000") + backdoor(60)},

		"a way back in":               {brokenIn + backdoor(300), entered + ", persistence/after-entry high", answered + ", remove_persistence helper"},
		"a day later":                 {log: brokenIn + backdoor(aDay), want: entered},
		"before the logon":            {log: backdoor(-60) + brokenIn, want: entered},
		"on another host":             {log: brokenIn + onHost("other", backdoor(300)), want: entered},
		"after the owner logs on":     {log: brokenIn + loggedOn(200, "ann", "2", "127.0.0.1", "0x6000") + backdoor(300), want: entered},
		"a user's own service":        {log: brokenIn + installed(30, "Sync_5a1", `C:\Windows\system32\svchost.exe -k Unistack`), want: entered},
		"a service in the same host":  {brokenIn + installed(30, "Sync", `C:\Windows\system32\svchost.exe -k netsvcs`), entered + ", persistence/after-entry high", answered + ", remove_persistence Sync"},
		"Defender's driver":           {log: brokenIn + installed(30, "MpKsl1", `C:\ProgramData\Microsoft\Windows Defender\Definition Updates\{1}\MpKslDrv.sys`), want: entered},
		"a name like a driver's":      {brokenIn + installed(30, "helper", `C:\Windows\System32\driverhelper.exe`), entered + ", persistence/after-entry high", answered + ", remove_persistence helper"},
		"Windows' own task":           {log: brokenIn + task(`%systemroot%\system32\usoclient.exe`), want: entered},
		"a task among those":          {brokenIn + task(`C:\Windows\helper.exe`), entered + ", persistence/after-entry high", answered + `, remove_persistence \Microsoft\Windows\Scan`},
		"after a logon from outside":  {log: loggedOn(0, "ann", "10", intruder, "0x5000") + backdoor(60), want: "logon/first-from-outside medium, persistence/after-entry medium"},
		"an account":                  {brokenIn + event(90, 4720, "SubjectUserName", "ann", "SubjectLogonId", "0x5000", "TargetUserName", "spare"), entered + ", persistence/after-entry high", answered + ", disable_account spare"},
		"an account, by someone else": {log: brokenIn + event(90, 4720, "SubjectUserName", "bob", "SubjectLogonId", "0x7000", "TargetUserName", "spare"), want: entered},

		"an ordinary act":          {log: brokenIn + began(60, 100, 90, `C:\Windows\System32\notepad.exe plans.txt`, shell, "LogonId", "0x5000"), want: entered + ", session/ordinary-act low"},
		"in another session":       {log: brokenIn + began(60, 100, 90, `C:\Windows\System32\notepad.exe plans.txt`, shell, "LogonId", "0x6000"), want: entered},
		"a remote session's logon": {log: loggedOn(0, "ann", "10", "10.0.0.9", "0x5000") + shadowsDeleted(60, "LogonId", "0x5000"), want: "session/logon low"},
		"at the desk":              {log: loggedOn(0, "ann", "2", "-", "0x5000") + shadowsDeleted(60, "LogonId", "0x5000")},
		"a sibling": {want: "session/ordinary-act low",
			log: began(0, 90, 40, shell, explorer) + began(10, 100, 90, `C:\Windows\System32\notepad.exe`, shell) + began(20, 110, 90, `C:\Windows\System32\vssadmin.exe delete shadows /all /quiet`, shell)},
		"a sibling under the desktop": {log: began(10, 100, 901, `C:\Windows\System32\notepad.exe`, explorer) + shadowsDeleted(20)},
		"an id that is used again": {log: began(0, 90, 40, shell, explorer) + began(20, 110, 90, `C:\Windows\System32\vssadmin.exe delete shadows /all /quiet`, shell) +
			began(100, 90, 40, shell, explorer) + began(110, 120, 90, `C:\Windows\System32\notepad.exe`, shell)},

		"a try at another host": {log: brokenIn + event(90, 4648, "SubjectUserName", "ann", "SubjectLogonId", "0x5000", "TargetServerName", "files"), want: entered + ", movement/attempt medium"},
		"at the same host":      {log: brokenIn + event(90, 4648, "SubjectUserName", "ann", "SubjectLogonId", "0x5000", "TargetServerName", "localhost"), want: entered},
		"a move": {brokenIn + onHost("files", loggedOn(300, "ann", "3", "10.0.0.5", "0x9000", "WorkstationName", "WS")+backdoor(310)),
			entered + ", movement/logon high, persistence/after-entry high", "isolate_host ws, isolate_host files, reset_password ann, block_ip " + intruder + ", remove_persistence helper"},
		"a logon's call at the controller": {surelyBrokenIn + ticket + onHost("dc", loggedOn(31, "ann", "3", "10.0.0.5", "0x9000")), sure + ", movement/logon low", answered},
		"a service on the controller": {surelyBrokenIn + ticket + onHost("dc", loggedOn(31, "ann", "3", "10.0.0.5", "0x9000")+backdoor(90)),
			sure + ", movement/logon low, persistence/after-entry high", "isolate_host ws, isolate_host dc, reset_password ann, block_ip " + intruder + ", remove_persistence helper"},
		"the owner, from her desk": {want: entered, log: brokenIn + onHost("mail", loggedOn(-aDay, "ann", "3", "10.0.0.7", "0x8000")) + onHost("files", loggedOn(300, "ann", "3", "10.0.0.7", "0x9000"))},
		"a way that is usual": {want: entered, log: brokenIn +
			onHost("files", loggedOn(-aDay, "ann", "3", "10.0.0.5", "0x8000", "WorkstationName", "WS")+loggedOn(300, "ann", "3", "10.0.0.5", "0x9000", "WorkstationName", "WS"))},

		"an installer":                   {log: lured + called(12, 100, lure, intruder, "443"), want: "download/ran low"},
		"an odd port":                    {log: lured + called(12, 100, lure, intruder, "4444"), want: "download/ran medium"},
		"an installer that looks around": {log: nameless + looked(13, 200) + looked(14, 300), want: "download/ran medium"},
		"a person who looks around":      {log: nameless + looked(13, 200) + looked(90, 300), want: "download/ran high, session/ordinary-act low, session/ordinary-act low"},
		"a look, by an odd port":         {log: lured + called(12, 100, lure, intruder, "4444") + looked(13, 200), want: "download/ran high, session/ordinary-act low"},
		"not downloaded":                 {log: began(10, 100, 40, lure, explorer) + called(12, 100, lure, intruder, "4444")},
		"an implant": {lured + called(12, 100, lure, "10.0.0.9", "4444") + event(60, 8, "SourceImage", lure, "SourceProcessId", "100", "TargetImage", `C:\Windows\System32\svchost.exe`, "TargetProcessId", "700") +
			dumped(90, 200, 700, `C:\Windows\System32\svchost.exe`), "download/ran high", `isolate_host ws, reset_password LAB\ann, block_ip 10.0.0.9, quarantine_file ` + lure},

		"knocking":        {log: sshFailures(12), want: "logon/guessing low"},
		"the owner's key": {log: sshFailures(12) + syslog(20, "sshd", "Accepted publickey for ann from "+intruder+" port 4000 ssh2"), want: "logon/guessing low, logon/first-from-outside low"},
		"ssh and sudo": {sshFailures(12) + syslog(20, "sshd", "Accepted password for ann from "+intruder+" port 4000 ssh2") +
			syslog(40, "sudo", "ann : TTY=pts/0 ; PWD=/home/ann ; USER=root ; COMMAND=/bin/ls /srv") + syslog(45, "sudo", "bob : TTY=pts/1 ; PWD=/ ; USER=root ; COMMAND=/bin/ls /opt") +
			syslog(50, "useradd", "new user: name=spare, UID=1005, GID=1005, home=/home/spare, shell=/bin/bash"),
			entered + ", session/ordinary-act low, persistence/after-entry high", "isolate_host web, reset_password ann, block_ip " + intruder + ", disable_account spare"},

		"audit's log alone": {repeat(0, 20, func(i int) string { return checked(i, "failed") }) + checked(30, "success") +
			audited(31, "USER_LOGIN", "op=login id=1000 addr="+intruder+" res=success") + audited(50, "ADD_USER", `op=add-user acct="spare" res=success`),
			sure + ", persistence/after-entry high", "reset_password ann, block_ip " + intruder + ", disable_account spare"},
		"a second root": {sshFailures(12) + syslog(20, "sshd", "Accepted password for ann from "+intruder+" port 4000 ssh2") + syslog(50, "useradd", "new user: name=spare, UID=0, GID=0, home=/root, shell=/bin/bash"),
			entered + ", persistence/after-entry high", "isolate_host web, reset_password ann, block_ip " + intruder + ", disable_account spare"},

		"a cloud identity": {repeat(0, 12, func(i int) string { return signIn(i, "ann", intruder, "Failure") }) + signIn(20, "ann", intruder, "Success") +
			trail(60, "ann", intruder, "iam", "CreateAccessKey", newKey) + trail(70, "bob", "198.51.100.7", "iam", "CreateAccessKey", strings.NewReplacer("ann", "bob", "EXAMPLE", "OTHER").Replace(newKey)),
			entered + ", persistence/after-entry high", "reset_password ann, block_ip " + intruder + ", remove_persistence AKIAEXAMPLE"},
		"a key from a new place": {log: trail(0, "ann", "198.51.100.7", "s3", "ListBuckets", "") + trail(2*aDay, "ann", intruder, "s3", "ListBuckets", "") + trail(2*aDay+60, "ann", intruder, "iam", "CreateAccessKey", newKey),
			want: "logon/first-from-outside low, persistence/after-entry medium"},
		"from the usual place": {log: trail(0, "ann", "198.51.100.7", "s3", "ListBuckets", "") + trail(2*aDay, "ann", "198.51.100.8", "iam", "CreateAccessKey", newKey)},
	} {
		t.Run(name, func(t *testing.T) {
			inEachWay(t, test.log, func(c *bundle.Case) string {
				if got, response := behaviours(c), responseOf(c); got != test.want || response != test.response {
					return fmt.Sprintf("got %q, answered by %q", got, response)
				}
				return ""
			})
		})
	}
}

func TestAShellThatIsWorkedFromAfar(t *testing.T) {
	const powerShell = `C:\Windows\System32\WindowsPowerShell\v1.0\powershell.exe`
	log := began(0, 90, 40, powerShell, explorer) + called(5, 90, powerShell, intruder, "443") + dumped(60, 110, 90, powerShell)
	for look, want := range map[string]bool{"": false, began(30, 100, 90, `C:\Windows\System32\whoami.exe /all`, powerShell): true} {
		inEachWay(t, log+look, func(c *bundle.Case) string {
			if strings.Contains(behaviours(c), "session/remote-shell high") != want || strings.Contains(responseOf(c), "block_ip "+intruder) != want {
				return behaviours(c) + "; " + responseOf(c)
			}
			return ""
		})
	}
}

func TestAnAdministratorsShellIsNotWorkedFromAfar(t *testing.T) {
	const powerShell = `C:\Windows\System32\WindowsPowerShell\v1.0\powershell.exe`
	log := began(0, 90, 40, powerShell, explorer) + began(30, 100, 90, `C:\Windows\System32\whoami.exe /all`, powerShell) + began(60, 110, 90, `C:\Windows\System32\wevtutil.exe cl Application`, powerShell)
	for call, isAttack := range map[[2]string]bool{{intruder, "443"}: false, {"10.0.0.9", "5985"}: false, {intruder, "4444"}: true} {
		inEachWay(t, log+called(5, 90, powerShell, call[0], call[1]), func(c *bundle.Case) string {
			if (c.Triage.Label == bundle.TruePositive) != isAttack {
				return fmt.Sprint(call, c.Triage.Label)
			}
			return ""
		})
	}
}

func TestOnlyFindingsThatBelongTogetherMakeAnAttack(t *testing.T) {
	dump := dumped(0, 100, 40, explorer)
	bob := func(events string) string { return strings.ReplaceAll(events, `\\ann`, `\\bob`) }
	noise := repeat(1, 200, func(i int) string {
		return event(i*20*60, 4732, "SubjectUserName", "ann", "TargetSid", "S-1-5-32-544", "TargetUserName", "Administrators", "MemberSid", fmt.Sprint(annSID, i))
	})
	cleared := inLog("Security", "Microsoft-Windows-Eventlog", event(0, 1102, "SubjectUserName", "ann", "SubjectUserSid", annSID))
	for name, test := range map[string]struct {
		log   string
		grave int
		label bundle.Label
	}{
		"on one host":              {dump + bob(shadowsDeleted(hour)), 1, bundle.TruePositive},
		"hours apart":              {dump + bob(shadowsDeleted(3*hour)), 2, bundle.Inconclusive},
		"by one account":           {dump + onHost("other", shadowsDeleted(3*hour)), 1, bundle.TruePositive},
		"on two hosts":             {dump + bob(onHost("other", shadowsDeleted(60))), 2, bundle.Inconclusive},
		"days apart":               {dump + shadowsDeleted(2*aDay), 2, bundle.Inconclusive},
		"with noise between":       {dump + noise + shadowsDeleted(2*aDay), 2, bundle.Inconclusive},
		"a log cleared and a dump": {cleared + dump, 1, bundle.TruePositive},
	} {
		t.Run(name, func(t *testing.T) {
			inEachWay(t, test.log, func(c *bundle.Case) string {
				grave := slices.DeleteFunc(slices.Clone(c.Triage.Episodes), func(e bundle.Episode) bool {
					return !slices.ContainsFunc(episode.Findings(&e), func(n int) bool { return derive.AtLeast(c.Findings()[n-1].Weight(), bundle.High) })
				})
				if len(grave) != test.grave || c.Triage.Label != test.label {
					return fmt.Sprintf("%s, with %d grave episodes", c.Triage.Label, len(grave))
				}
				return ""
			})
		})
	}
}

func TestLoweredDefencesAloneAreNoAttack(t *testing.T) {
	log := began(0, 1, 2, `C:\a.exe one`, explorer) + began(60, 3, 4, `C:\a.exe two`, explorer)
	for second, want := range map[string]bundle.Label{"t1686": bundle.Inconclusive, "t1490": bundle.TruePositive} {
		if c := judgeOne(t, synthetic(log), Settings{Rules: rule(t, "t1685.005 one", second+" two")}); c.Triage.Label != want {
			t.Errorf("beside %s, the label is %s", second, c.Triage.Label)
		}
	}
}

func TestTheResponseAndTheIndicatorsKeepToTheGravestEpisode(t *testing.T) {
	earlier := onHost("other", loggedOn(-3*aDay, "bob", "10", "198.51.100.7", "0x4000")+installed(-3*aDay+60, "printer", `C:\Program Files\p.exe`))
	elsewhere := failures(100, 12, 1, "root", "192.0.2.44")
	once := installed(200, "abcdef", `cmd.exe /c echo abcdef > \\.\pipe\abcdef`, "StartType", "demand start")
	inEachWay(t, earlier+brokenIn+elsewhere+once+backdoor(300)+loggedOn(400, "ann", "10", intruder, "0x5100"), func(c *bundle.Case) string {
		steps, indicators := c.Triage.Episodes[0].Steps, c.Investigation.Indicators.Value
		counts := each(steps, func(s bundle.Step) int { return s.Count })
		if responseOf(c) != "isolate_host ws, reset_password ann, block_ip "+intruder+", remove_persistence helper" || !slices.Equal(counts, []int{12, 2, 1, 1}) ||
			len(indicators) != 1 || indicators[0].Value != intruder || slices.ContainsFunc(c.Remediation.Actions, func(a bundle.Action) bool { return a.Episode != 1 }) {
			return fmt.Sprint(responseOf(c), counts, indicators)
		}
		return ""
	})
}

func TestTheResponseSparesTheSystemBystandersAndAShellsCommands(t *testing.T) {
	attack := dumped(0, 100, 40, explorer) + shadowsDeleted(60)
	for name, more := range map[string]string{
		"the system, in French": inLog("Security", "Microsoft-Windows-Eventlog", event(90, 1102, "SubjectUserName", "Système", "SubjectDomainName", "AUTORITE NT")),
		"the help desk":         event(90, 4732, "SubjectUserName", "bob", "TargetSid", "S-1-5-32-544", "TargetUserName", "Administrators", "MemberSid", annSID),
		"a web shell's command": began(90, 300, 290, shell+" /c dir", `C:\Windows\System32\inetsrv\w3wp.exe`),
	} {
		t.Run(name, func(t *testing.T) {
			inEachWay(t, attack+more, func(c *bundle.Case) string {
				if len(c.Triage.Episodes[0].Steps) != 3 || responseOf(c) != `isolate_host ws, reset_password LAB\ann` {
					return responseOf(c)
				}
				return ""
			})
		})
	}
}

func TestUpkeepExplainsOnlyWhatItIsMadeOf(t *testing.T) {
	promoted := inLog("System", "LsaSrv", event(0, 29223))
	built := event(0, 4731, "TargetSid", "S-1-5-32-555", "TargetUserName", "Remotedesktopbenutzer")
	updated := inLog("Setup", "Microsoft-Windows-Servicing", event(0, 2))
	renamed := onHost("new", inLog("System", "EventLog", strings.Replace(event(hour, 6011, "Data", "x"), `"x"`, `["WS","NEW"]`, 1)))
	joined := func(second int, by, sid string) string {
		return event(second, 4728, "SubjectUserName", by, "SubjectUserSid", sid, "TargetUserName", "Admins du domaine", "TargetSid", "S-1-5-21-1-2-3-512", "MemberName", "CN=marked")
	}
	madeByWindows := event(60, 4720, "SubjectUserName", "ANONYMOUS LOGON", "SubjectUserSid", "S-1-5-7", "TargetUserName", "marked")
	replicated := func(second int) string {
		return event(second, 4662, "SubjectUserName", "marked", "SubjectUserSid", annSID, "AccessMask", "0x100", "Properties", "{1131f6ad-9c07-11d1-f79f-00c04fc2dcd2}")
	}
	managed := func(user string) string {
		return strings.ReplaceAll(began(0, 90, 40, shell, `C:\Windows\CCM\CcmExec.exe`)+began(5, 100, 90, `C:\Windows\System32\vssadmin.exe delete shadows /all /quiet marked`, shell), `LAB\\ann`, user)
	}
	for name, test := range map[string]struct {
		log    string
		status bundle.Status
		says   string
	}{
		"by Windows, at promotion":    {event(0, 4727, "TargetSid", "S-1-5-21-1-2-3-512") + madeByWindows, bundle.Refuted, "domain controller"},
		"by a log that can be forged": {promoted + madeByWindows, bundle.Demoted, "domain controller"},
		"by a log that anyone writes": {inLog("Application", "Microsoft-Windows-Setup", event(0, 2004)) + madeByWindows, bundle.Upheld, ""},
		"a new controller's copy":     {onHost("new", promoted) + replicated(-600), bundle.Demoted, "copies the directory"},
		"a copy the day after":        {onHost("new", promoted) + replicated(aDay), bundle.Upheld, ""},
		"under an agent, with a dump": {managed(`NT AUTHORITY\\SYSTEM`) + strings.ReplaceAll(dumped(9, 110, 90, shell), `LAB\\ann`, `NT AUTHORITY\\SYSTEM`), bundle.Upheld, ""},
		"by a person, at promotion":   {promoted + joined(60, "ann", annSID), bundle.Demoted, "domain controller"},
		"a day after installing":      {built + joined(aDay, "ann", annSID), bundle.Demoted, "Windows was installed"},
		"a week after":                {built + joined(7*aDay, "ann", annSID), bundle.Upheld, ""},
		"after a group of one's own":  {strings.Replace(built, "S-1-5-32-555", annSID, 1) + joined(60, "ann", annSID), bundle.Upheld, ""},
		"on another machine":          {built + onHost("new", joined(aDay, "ann", annSID)), bundle.Upheld, ""},
		"under a new name":            {built + renamed + onHost("new", joined(aDay, "ann", annSID)), bundle.Demoted, "Windows was installed"},
		"after a break-in":            {built + brokenIn + joined(3*hour, "bob", annSID), bundle.Upheld, ""},
		"a dump while installing":     {built + dumped(60, 100, 40, explorer, "CurrentDirectory", "x") + began(61, 1, 2, `C:\Windows\System32\vssadmin.exe delete shadows /all /quiet marked`, explorer), bundle.Upheld, ""},
		"a service with an update":    {updated + installed(60, "marked", `C:\Windows\System32\new.exe`), bundle.Demoted, "update"},
		"a shell with an update":      {updated + installed(60, "marked", shell+" /c a"), bundle.Upheld, ""},
		"in a user's folder":          {updated + installed(60, "marked", `C:\Users\ann\new.exe`), bundle.Upheld, ""},
		"under an agent":              {managed(`NT-AUTORITÄT\\SYSTEM`), bundle.Demoted, "management agent"},
		"under an agent, as a person": {managed(`LAB\\ann`), bundle.Upheld, ""},
	} {
		t.Run(name, func(t *testing.T) {
			inEachWay(t, test.log, func(c *bundle.Case) string {
				f := findingWith(c, "marked")
				if f == nil {
					return "there is no finding"
				}
				if f.Status != test.status || test.says != "" && !strings.Contains(string(f.Votes[0].Reason.Value), test.says) {
					return fmt.Sprint(f.Status, f.Votes)
				}
				return ""
			})
		})
	}
}
