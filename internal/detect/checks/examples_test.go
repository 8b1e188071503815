package checks

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"exhibit/bundle"
	"exhibit/internal/detect/claim"
	"exhibit/internal/detect/sigma"
	"exhibit/internal/testkit/testenv"
	"exhibit/internal/testkit/viewtest"
)

// An example is synthetic records that a check must find something in, and small changes to them after which it must not.
type example struct {
	rule  claim.Rule
	level bundle.Level
	// quotes is a value that the finding must quote.
	quotes  string
	records []string
	// misses are each "old => new", for every place where old stands.
	misses []string
}

const (
	outside   = "203.0.113.9"
	planted   = `C:\Users\Public\a.exe`
	run       = `registry|Category=run|Key=HKLM\Software\Microsoft\Windows\CurrentVersion\Run|ValueName=a|ValueData=`
	winlogon  = `registry|Category=winlogon|Key=HKLM\Software\Microsoft\Windows NT\CurrentVersion\Winlogon|ValueName=`
	prefetch  = `windows-artefact|LogSource=windows/prefetch|Image=`
	amcache   = `windows-artefact|LogSource=windows/amcache|Path=`
	task      = `windows-artefact|LogSource=windows/scheduled-task|TaskName=\a|Trigger=Logon|Enabled=true|CommandLine=`
	yara      = `windows-artefact|LogSource=yara/match|RuleName=Implant|Meta.score=60|Path=`
	code      = `memory-region|ProcessName=notes.exe|ProcessId=70|Hexdump=4d 5a 90 00`
	data      = `memory-region|ProcessName=notes.exe|ProcessId=70|Hexdump=01 02 03 04`
	call      = `memory-connection|ProcessId=70|ProcessName=notes.exe|RemoteIp=` + outside + `|RemotePort=443`
	unlisted  = `memory-process|Plugin=psxview|ProcessName=notes.exe|ProcessId=70|InPslist=False|InPsscan=True`
	sensor    = `network-alert|Signature=An implant calls|SignatureId=2001|Severity=1|SourceIp=10.0.0.5|DestinationIp=` + outside
	report    = `windows-detection|Tool=Hayabusa|RuleTitle=An odd tool|RuleLevel=high|Computer=ws`
	policyKey = `registry|Key=HKLM\Software\Policies\A|ValueName=`
)

func process(plugin, name string, id, parent int) string {
	return fmt.Sprintf("memory-process|Plugin=%s|ProcessName=%s|ProcessId=%d|ParentProcessId=%d", plugin, name, id, parent)
}

// series writes the format with each number from 1 to n.
func series(n int, format string) (all []string) {
	for i := 1; i <= n; i++ {
		all = append(all, fmt.Sprintf(format, i))
	}
	return all
}

func lines(texts ...string) []string { return texts }

const oddTool = "99999999-2222-3333-4444-555555555555"

var exampleRules, _ = sigma.Parse([]sigma.Source{{Name: "a.yml", Text: `title: A tool
id: ` + oddTool + `
level: high
logsource: {product: windows, category: process_creation}
detection: {s: {CommandLine|contains: oddtool}, condition: s}
---
title: Not the nightly job
logsource: {product: windows, category: process_creation}
filter: {rules: [` + oddTool + `], s: {User: backup}, condition: not s}
`}})

var examples = []example{
	{HiddenProcess, bundle.High, "notes.exe", lines(unlisted), lines("InPslist=False => InPslist=True", "InPsscan=True => InPsscan=True|ExitTime=2024-06-03")},
	{HiddenProcess, bundle.High, "notes.exe",
		lines(process("pslist", "System", 4, 0), process("psscan", "System", 4, 0), process("psscan", "notes.exe", 70, 4)),
		lines("pslist|ProcessName=System => pslist|ProcessName=another-image", "Plugin=pslist => Plugin=cmdline", "ProcessId=70 => ProcessId=70|ExitTime=2024-06-03")},
	{OddParent, bundle.High, "lsass.exe", lines(process("pslist", "notes.exe", 70, 4), process("pslist", "lsass.exe", 80, 70)),
		lines("notes.exe => wininit.exe", "ParentProcessId=70 => ParentProcessId=71")},
	{OddParent, bundle.High, "WINWORD.EXE", lines(process("pslist", "WINWORD.EXE", 70, 4), process("pslist", "cmd.exe", 80, 70)),
		lines("WINWORD.EXE => explorer.exe", "cmd.exe => splwow64.exe")},
	{OddParent, bundle.Medium, "helper.exe", lines(process("pslist", "services.exe", 60, 9), process("pslist", "helper.exe", 70, 60), process("pslist", "cmd.exe", 80, 70)),
		lines("helper.exe => svchost.exe", "services.exe => explorer.exe")},
	{"memory/misplaced-program", bundle.High, `C:\Users\Public\svchost.exe`, lines(`memory-process|ProcessName=svchost.exe|ProcessId=70|Path=C:\Users\Public\svchost.exe`),
		lines(`Users\Public => Windows\System32`, "svchost => svchosts")},
	{InjectedCode, bundle.High, "4d 5a 90 00", lines(data, code), lines("4d 5a 90 00 => 90 4d 5a 00")},
	{WritableCode, bundle.Medium, "01 02 03 04", lines(data), lines("01 02 03 04 => 55 8b ec 04")},
	{InjectedCaller, bundle.High, outside, lines(code, call), lines(outside+" => 10.0.0.9", "connection|ProcessId=70 => connection|ProcessId=71", "notes.exe|Remote => other.exe|Remote")},
	{InjectedCaller, bundle.Medium, outside, lines(data, call), lines(outside + " => 127.0.0.1")},
	{"memory/hidden-and-connected", bundle.High, outside, lines(unlisted, call), lines("InPslist=False => InPslist=True", outside+" => 192.168.0.9", "notes.exe|Remote => other.exe|Remote")},

	{"autostart/script", bundle.High, "powershell", lines(run + "powershell -w hidden -enc AAAAAAAAAAAAAAAAAAAA"), lines("-enc => -File", "Category=run => Category=userassist")},
	{"autostart/script", bundle.High, "powershell", lines(run + `powershell.exe /ec "AAAAAAAAAAAAAAAAAAAA"`), lines("/ec => -ep")},
	{"autostart/script", bundle.High, "mshta", lines(task + "mshta https://a.example/b"), lines(`https://a.example/b => C:\Tools\b.hta`)},
	{"autostart/script", bundle.High, "%COMSPEC%", lines("memory-service|ServiceName=a|ImagePath=%COMSPEC% /c a.bat"), lines("memory-service|ServiceName=a|ImagePath= => " + task)},
	{"autostart/winlogon", bundle.High, "a.exe", lines(winlogon + `Userinit|ValueData=C:\Windows\system32\userinit.exe,a.exe`), lines(",a.exe => ,", "=Userinit => =VmApplet")},
	{"autostart/winlogon", bundle.High, "ProgramData", lines(winlogon + `Shell|ValueData=C:\ProgramData\explorer.exe`), lines("ProgramData => Windows", `C:\ProgramData\ => `, "ProgramData => WINNT")},
	{"autostart/winlogon", bundle.High, "%AppData%", lines(winlogon + `Shell|ValueData=%AppData%\explorer.exe`), lines("%AppData% => %SystemRoot%", "%AppData% => %windir%")},
	{"autostart/accessibility", bundle.High, "cmd.exe", lines(`registry|Category=ifeo|Key=Image File Execution Options\sethc.exe|ValueName=Debugger|ValueData=cmd.exe`),
		lines("sethc => taskmgr", "Debugger => GlobalFlag")},
	{"autostart/staging-folder", bundle.Medium, planted, lines(run + planted), lines(`Users\Public => Program Files\A`, `Public => bob\AppData\Local\A`)},
	{AutostartSeenElsewhere, bundle.High, planted, lines(run+planted, "file|Path="+planted), lines(`Path=C:\Users\Public => Path=C:\Users\bob`, `Users\Public => Program Files`)},
	{AutostartSeenElsewhere, bundle.High, planted, lines(task+planted, prefetch+planted), lines("Enabled=true => Enabled=false", "Trigger=Logon => Trigger=Registration", `Public => bob\Downloads`)},
	{AutostartSeenElsewhere, bundle.Medium, "Vendor", lines(run+`%ProgramData%\Vendor\a.exe`, amcache+`c:\programdata\vendor\a.exe`), lines(`vendor\a.exe => vendor\b.exe`)},

	{"program/misplaced", bundle.High, "LSASS.EXE", lines(prefetch + `\VOLUME{01}\USERS\BOB\LSASS.EXE`), lines(`USERS\BOB => WINDOWS\SYSTEM32`, "LSASS => LSASS2")},
	{"program/misplaced", bundle.Medium, "lsass.exe", lines(amcache + `c:\users\bob\files\windows\system32\lsass.exe`),
		lines(`users\bob => programdata\microsoft\windows\containers\layers\1`, `users\bob => programdata\docker\windowsfilter\1`)},
	{"program/shared-folder", bundle.Medium, planted, lines(prefetch + planted), lines("Public => bob")},
	{"program/shared-folder", bundle.Low, planted, lines(amcache + planted), lines("a.exe => a.lnk", "Public => bob")},
	{"program/staging-folder", bundle.Low, "Downloads", lines(prefetch + `C:\Users\bob\Downloads\a.exe`), lines("Downloads => Documents", "prefetch|Image => amcache|Path")},
	{"yara/match", bundle.Medium, "Implant", lines(yara + planted), lines("score=60 => score=59")},
	{"yara/match", bundle.Low, "Implant", lines(strings.Replace(yara, "60", "59", 1) + planted), lines("|Meta.score=59 => ")},
	{MatchedAndRun, bundle.High, "Implant", lines(yara+"/mnt/c/Users/Public/a.exe", prefetch+planted), lines("score=60 => score=59", "Public/a.exe => Public/b.exe", "prefetch|Image => amcache|Path")},
	{MatchedAndRun, bundle.Medium, "Implant", lines(yara+`C:\Program Files\a.exe`, run+`"C:\Program Files\a.exe" /s`), lines(`a.exe" => b.exe"`)},

	{"defence/exclusion", bundle.Low, "Exclusions", lines(`registry|Key=HKLM\Software\Microsoft\Windows Defender\Exclusions\Paths|ValueName=C:\|ValueData=0`), lines("Exclusions => Scan")},
	{"defence/defender-off", bundle.Medium, "DisableAntiSpyware", lines(policyKey + "DisableAntiSpyware|ValueData=1"), lines("=1 => =0")},
	{"defence/defender-off", bundle.Medium, "DisableRealtimeMonitoring", lines(policyKey + "DisableRealtimeMonitoring|ValueData=1"), lines("=1 => =0")},
	{"defence/uac-off", bundle.Low, "EnableLUA", lines(policyKey + "EnableLUA|ValueData=0"), lines("=0 => =1")},
	{"defence/wdigest", bundle.Medium, "UseLogonCredential", lines(policyKey + "UseLogonCredential|ValueData=1"), lines("=1 => =0")},
	{"defence/hidden-account", bundle.Medium, "helper", lines(`registry|Key=Winlogon\SpecialAccounts\UserList|ValueName=helper|ValueData=0`), lines("=0 => =1", "UserList => Other")},

	{"suricata/2001", bundle.High, "An implant calls", lines(sensor), lines("Severity=1 => Severity=2", "Id=2001 => Id=x2001")},
	{"network/notice", bundle.High, "Intel::Notice", lines("network-alert|Signature=Intel::Notice|SourceIp=10.0.0.5"), lines("Intel::Notice => SSL::Invalid_Server_Cert")},
	{"network/beacon", bundle.Medium, outside, series(10, "network-flow|SourceIp=10.0.0.5|DestinationIp="+outside+"|DestinationPort=443|Time=2024-06-03T09:%02d:00Z"),
		lines("=443 => =123", outside+" => 10.0.0.9", "09:10:00 => 09:09:00", "09:05:00 => 11:05:00")},
	{"network/process-behind-alert", bundle.High, "notes.exe", lines(sensor, call), lines("Severity=1 => Severity=3", "RemoteIp=203 => RemoteIp=204", outside+" => 10.0.0.9")},
	{"disk/ransom-extension", bundle.High, ".LOCKED", series(10, "file|Path=C:/a/%d.txt.LOCKED"), lines("10.txt.LOCKED => 10.locked.txt")},
	{"tool/detection", bundle.High, "An odd tool", lines(report), lines("=high => =info", "RuleTitle=An odd tool => RuleTitle=")},
	{"tool/detection", bundle.Medium, "dire", lines(strings.Replace(report, "high", "dire", 1)), lines("dire => informational")},
	{"tool/detection", bundle.Medium, "An odd tool", lines("windows-detection|Tool=Chainsaw|RuleTitle=An odd tool|Computer=ws"), lines("|Computer => |RuleLevel=info|Computer")},
	{"11111111-2222-3333-4444-555555555555", bundle.High, "An odd tool", lines(report + "|RuleId=11111111-2222-3333-4444-555555555555"), lines("-555555555555 => ")},

	{oddTool, bundle.High, "oddtool", lines("memory-process|ProcessName=a.exe|ProcessId=70|CommandLine=a.exe oddtool"), lines("oddtool => tool")},
	{oddTool, bundle.High, "oddtool", lines(`windows-artefact|LogSource=windows/scheduled-task|TaskName=\Microsoft\Windows\a|Image=C:\Windows\a.exe|CommandLine=a.exe -b oddtool`), lines(" -b => ")},
	{FilterRule, bundle.Informational, "oddtool", lines("windows-event|EventID=1|Channel=Microsoft-Windows-Sysmon/Operational|CommandLine=oddtool|User=backup"), lines("backup => bob", "oddtool => tool")},

	{"absence/ransom-extension", bundle.Informational, "", lines("file|Path=C:/a.txt", "windows-artefact|LogSource=windows/usn-journal|Name=b.doc"),
		lines("a.txt => a.locked", "b.doc => b.locked", "windows-artefact|LogSource=windows/usn-journal => plain")},
	{"absence/log-cleared", bundle.Informational, "", lines("windows-event|EventID=4624|Channel=Security", "windows-event|EventID=6|Channel=Sicherheit"),
		lines("4624 => 1102", "EventID=6 => EventID=1102", "=Security => =System", "Sicherheit => Sicherheit|DataNotNamed=true")},
	{"absence/service-installed", bundle.Informational, "", lines("windows-event|EventID=7036|Channel=System", "windows-event|EventID=4624|Channel=Security"),
		lines("7036 => 7045", "4624 => 4697", "windows-event|EventID=4624 => windows-detection|EventID=4624")},
	{"absence/unlisted-process", bundle.Informational, "", lines(strings.Replace(unlisted, "False", "True", 1)), lines("InPslist=True => InPslist=False", "psxview => pslist")},
}

// found returns the example's finding in some records, once all that it rests on has been looked up.
func (e *example) found(t *testing.T, records []string) *bundle.Finding {
	v := viewtest.Of(records...)
	d := New(v, nil)
	matches, _ := d.Match(exampleRules)
	for _, f := range slices.Concat(matches, d.Signs()) {
		v.Case.Detection.Findings = append(v.Case.Detection.Findings, v.Ground(f))
	}
	for _, f := range slices.Concat(d.Crossings(), d.Absences()) {
		v.Case.Investigation.Findings = append(v.Case.Investigation.Findings, v.Ground(f))
	}
	for _, f := range v.Case.Findings() {
		if f.Status == bundle.Quarantined {
			t.Errorf("%s does not hold in %q", f.Rule, records)
		}
		if f.Rule == string(e.rule) && f.Severity == e.level {
			return f
		}
	}
	return nil
}

func TestEachCheckHasAHitAndNearMisses(t *testing.T) {
	for _, e := range examples {
		t.Run(string(e.rule), func(t *testing.T) {
			f := e.found(t, e.records)
			switch {
			case f == nil:
				t.Fatalf("no %s finding in %q", e.level, e.records)
			case f.Absence == nil && !slices.ContainsFunc(f.Quotes, func(q bundle.Citation) bool { return strings.Contains(string(q.Quote.Value.Value), e.quotes) }):
				t.Errorf("it does not quote %q", e.quotes)
			case e.quotes != "" && strings.Contains(string(f.Statement.Value), e.quotes):
				t.Errorf("its statement repeats %q", e.quotes)
			case len(e.misses) == 0:
				t.Error("it has no near miss")
			}
			for _, miss := range e.misses {
				old, changed, _ := strings.Cut(miss, " => ")
				if e.found(t, strings.Split(strings.ReplaceAll(strings.Join(e.records, "\n"), old, changed), "\n")) != nil {
					t.Errorf("it is still found after %s", miss)
				}
			}
		})
	}
}

func TestAListThatIsNotWholeHidesNoProcess(t *testing.T) {
	v := viewtest.Of(process("pslist", "System", 4, 0), process("psscan", "System", 4, 0), process("psscan", "notes.exe", 70, 4))
	v.Case.Intake.Sources[0].Status = bundle.PartlyRead
	if found := New(v, nil).hiddenProcesses(); len(found) > 0 {
		t.Errorf("got %v", found)
	}
}

// goText joins the Go files below a folder: all but its tests.
func goText(t *testing.T, folder string) string {
	var all strings.Builder
	err := filepath.WalkDir(folder, func(path string, _ fs.DirEntry, err error) error {
		if err == nil && strings.HasSuffix(path, ".go") && !strings.HasSuffix(path, "_test.go") {
			var text []byte
			text, err = os.ReadFile(path)
			all.Write(text)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return all.String()
}

func TestNoCheckLacksAnExample(t *testing.T) {
	hasExample := func(start string) bool {
		return slices.ContainsFunc(examples, func(e example) bool {
			return string(e.rule) == start || strings.HasSuffix(start, "/") && strings.HasPrefix(string(e.rule), start)
		})
	}
	own := goText(t, ".")
	for _, m := range ruleInCode.FindAllStringSubmatch(own, -1) {
		if rule := m[1]; !hasExample(rule) && rule != "sigma/" && !strings.Contains(own, "\t"+m[0]+"\n") { // the last is an import
			t.Errorf("%s is in the code, and has no example", rule)
		}
	}
}

var ruleInCode = regexp.MustCompile(`"([a-z]+/[a-z-]*)"`)

func TestTheHelpHasEachCheckAndNoOther(t *testing.T) {
	help := testenv.Read(t, "cmd/exhibit/topics/checks.txt")
	code := goText(t, ".") + goText(t, "../behaviour")
	for _, m := range ruleInCode.FindAllStringSubmatch(code, -1) {
		group, _, _ := strings.Cut(m[1], "/")
		isCheck := !strings.Contains(code, "\t"+m[0]+"\n") && !slices.Contains([]string{"sigma", "filter", "linux", "n"}, group)
		if isCheck && !strings.Contains(help, m[1]) && !strings.Contains(help, group+"/NAME") {
			t.Errorf("%s is not in the help", m[1])
		}
	}
	for _, m := range regexp.MustCompile(`([a-z]+/[a-z-]*)[A-Z]*[:,]`).FindAllStringSubmatch(help, -1) {
		if !strings.Contains(code, `"`+m[1]) && !strings.HasPrefix(m[1], "intel/") {
			t.Errorf("%s is in the help, and is no check", m[1])
		}
	}
}
