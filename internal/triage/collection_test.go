package triage

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"exhibit/bundle"
	"exhibit/internal/detect/claim"
	"exhibit/internal/detect/sigma"
	"exhibit/internal/detect/skeptic"
	"exhibit/internal/evidence/collection"
	"exhibit/internal/evidence/intake"
	"exhibit/internal/llm"
	"exhibit/internal/testkit/llmtest"
	"exhibit/internal/testkit/testenv"
	"exhibit/internal/triage/model"
	"exhibit/verifier/derive"
)

func judgeOne(t *testing.T, in collection.Input, s Settings) *bundle.Case {
	t.Helper()
	return judgeWith(t, in, collection.Options{Originals: true}, s)
}

func judgeWith(t *testing.T, in collection.Input, reading collection.Options, s Settings) *bundle.Case {
	t.Helper()
	set, err := intake.Read(t.Context(), []collection.Input{in}, intake.Options{Reading: reading})
	if err != nil {
		t.Fatal(err)
	}
	defer set.Close()
	s.Policy, s.Marking, s.Originals = derive.Released(), DefaultMarking, true
	for found := range set.Incidents() {
		c, err := Begin(t.Context(), found, &s)
		if err == nil {
			err = s.Judge(t.Context(), c, time.Now)
		}
		if err != nil {
			t.Fatal(err)
		}
		for i, f := range c.Findings() {
			if f.Status == bundle.Quarantined && s.Model == nil {
				t.Errorf("%s: code made finding %d (%s), and it does not hold", in.Path, i+1, f.Rule)
			}
		}
		return c.Case
	}
	panic("no case")
}

// synthetic makes a collection of texts.
func synthetic(files ...string) collection.Input {
	inputs := make([]collection.Held, len(files))
	for i, text := range files {
		inputs[i] = collection.Held{Name: fmt.Sprintf("ANSWER-IN-A-NAME-%d", i), Data: []byte(text)}
	}
	return collection.Input{Path: "synthetic", Name: "synthetic", Files: inputs}
}

// standings gives each finding's rule and status, and the skeptics that voted.
func standings(c *bundle.Case) (list []string) {
	for _, f := range c.Findings() {
		words := []string{f.Rule, string(f.Status)}
		for _, v := range f.Votes {
			words = append(words, string(v.Skeptic))
		}
		list = append(list, strings.Join(words, " "))
	}
	return list
}

// processes takes rows of "PID PPID name minute [exit]". A scan has physical offsets.
func processes(scan bool, rows ...string) string {
	text := "PID\tPPID\tImageFileName\tOffset(V)\tThreads\tHandles\tSessionId\tWow64\tCreateTime\tExitTime\tFile output\n\n"
	usual := []string{"4 0 System 01", "300 4 smss.exe 02", "400 9 csrss.exe 03", "500 9 wininit.exe 03", "600 500 services.exe 04",
		"610 500 lsass.exe 04", "700 600 svchost.exe 05", "800 8 explorer.exe 06"}
	for i, row := range append(usual, rows...) {
		f, offset, exit := strings.Fields(row), 0xfa8000000000+uint64(i*7%5)<<16+uint64(i), "N/A"
		if scan {
			offset = uint64(i+1) << 16
		}
		if len(f) > 4 {
			exit = "2024-06-03 10:00:00.000000 UTC"
		}
		text += fmt.Sprintf("%s\t%s\t%s\t%#x\t2\t-\t0\tFalse\t2024-06-03 09:%s:00.000000 UTC\t%s\tDisabled\n", f[0], f[1], f[2], offset, f[3], exit)
	}
	return text
}

func region(pid int, name, start string) string {
	return fmt.Sprintf("PID\tProcess\tStart VPN\tEnd VPN\tTag\tProtection\tCommitCharge\tPrivateMemory\tFile output\tNotes\tHexdump\tDisasm\n\n"+
		"%d\t%s\t0x10000\t0x1ffff\tVadS\tPAGE_EXECUTE_READWRITE\t1\t1\tDisabled\tN/A\t\n%s ................\t\n", pid, name, (start + strings.Repeat(" 00", 16))[:47])
}

func connection(pid int, owner, to, minute string) string {
	return fmt.Sprintf("Offset\tProto\tLocalAddr\tLocalPort\tForeignAddr\tForeignPort\tState\tPID\tOwner\tCreated\n\n"+
		"0xc50f1a2d1b50\tTCPv4\t10.0.0.5\t49831\t%s\t443\tESTABLISHED\t%d\t%s\t2024-06-03 09:%s:00.000000 UTC\n", to, pid, owner, minute)
}

func started(image, command, parent string) string {
	return fmt.Sprintf(`{"EventID":1,"Channel":"Microsoft-Windows-Sysmon/Operational","Computer":"ws","TimeCreated":"2024-06-03T09:10:00Z",`+
		`"Image":%q,"CommandLine":%q,"ParentImage":%q}`+"\n", image, command, parent)
}

func alert(id int, from, to, category string) string {
	return fmt.Sprintf(`{"timestamp":"2024-06-03T09:10:00Z","event_type":"alert","src_ip":%q,"dest_ip":%q,"proto":"TCP",`+
		`"alert":{"signature_id":%d,"signature":"Synthetic %[3]d","category":%q,"severity":1}}`+"\n", from, to, id, category)
}

func flows(to string, gaps ...int) (text string) {
	at := 1717405200
	for _, gap := range gaps {
		at += gap
		text += fmt.Sprintf(`{"ts":%d,"uid":"C%[1]d","id.orig_h":"10.0.0.5","id.orig_p":1,"id.resp_h":%q,"id.resp_p":443,"proto":"tcp","conn_state":"SF"}`+"\n", at, to)
	}
	return text
}

func files(paths ...string) (text string) {
	for i, path := range paths {
		text += fmt.Sprintf("0|%s|%d|r/rrwxrwxrwx|0|0|10|1717405200|1717405200|1717405200|1717405200\n", path, i)
	}
	return text
}

func service(path string) string {
	return fmt.Sprintf(`{"EventID":7045,"Channel":"System","Provider_Name":"Service Control Manager","Computer":"ws","TimeCreated":"2024-06-03T09:10:00Z","ServiceName":"s","ImagePath":%q}`+"\n", path)
}

func task(name, trigger, command, arguments string) string {
	return fmt.Sprintf(`<Task xmlns="http://schemas.microsoft.com/windows/2004/02/mit/task"><RegistrationInfo><URI>%s</URI></RegistrationInfo>`+
		`<Triggers><%sTrigger/></Triggers><Actions><Exec><Command>%s</Command><Arguments>%s</Arguments></Exec></Actions></Task>`, name, trigger, command, arguments)
}

// ran is PECmd's table of a program, and of any other files that it loaded.
func ran(paths ...string) string {
	const volume = `\VOLUME{01d8-1a48}`
	return fmt.Sprintf("ExecutableName,Hash,RunCount,LastRun,FilesLoaded\n%s,1,1,2024-06-03 09:10:00,\"%s\"\n",
		paths[0][strings.LastIndexByte(paths[0], '\\')+1:], volume+strings.Join(paths, ", "+volume))
}

func cached(path string) string {
	return "ControlSet,CacheEntryPosition,Path,LastModifiedTimeUTC\n1,0," + path + ",2024-06-03 09:10:00\n"
}

// scanned is YARA's output, with a match among others that a large case will not all keep.
func scanned(match string) string {
	noise := strings.Repeat("Broad_Rule [score =10] /mnt/c/Tools/other.exe\n", 30)
	return noise + match + "\n" + noise
}

const (
	outside = "203.0.113.9"
	trojan  = "A Network Trojan was detected"
)

func TestChecksAndSkeptics(t *testing.T) {
	const tp, open = bundle.TruePositive, bundle.Inconclusive
	list, hidden := processes(false), "900 800 implant.exe 10"
	var locked []string
	for i := range 10 {
		locked = append(locked, fmt.Sprintf("C:/d/%d.docx.LOCKED", i))
	}
	const dropped, seenElsewhere, staged = `\TMP\a.exe`, "autostart/file-seen-elsewhere upheld", "autostart/staging-folder upheld"
	broad := slices.Repeat([]string{"yara/match upheld"}, 20)
	for name, test := range map[string]struct {
		files []string
		label bundle.Label
		want  []string
	}{
		"a quiet host":      {[]string{list, processes(true)}, open, nil},
		"hidden":            {[]string{list, processes(true, hidden)}, open, []string{"memory/hidden-process upheld"}},
		"exited":            {[]string{list, processes(true, hidden+" exited")}, open, nil},
		"a scan alone":      {[]string{processes(true, hidden)}, open, nil},
		"a list that's cut": {[]string{list + "900\t800\timpl", processes(true, hidden)}, open, nil},
		"from the last boot": {[]string{list, processes(true, "900 800 implant.exe 00")}, open,
			[]string{"memory/hidden-process demoted benign_explanation"}},
		"hidden and connected": {[]string{list, processes(true, hidden), connection(900, "implant.exe", outside, "11")}, tp,
			[]string{"memory/hidden-process upheld", "memory/hidden-and-connected upheld"}},

		"odd parent": {[]string{processes(false, "900 800 svchost.exe 10")}, open, []string{"memory/odd-parent upheld"}},
		"an id used again": {[]string{processes(false, "900 950 svchost.exe 10", "950 800 notepad.exe 20")}, open,
			[]string{"memory/odd-parent refuted order_in_time"}},
		"a clock set back cannot refute": {[]string{processes(false, slices.Concat(slices.Repeat([]string{"1 0 a.exe 07"}, 8), []string{"950 800 a.exe 20", "900 950 svchost.exe 10"})...)},
			open, []string{"memory/odd-parent upheld"}},

		"injected and connected": {[]string{list, region(800, "explorer.exe", "4d 5a"), connection(800, "explorer.exe", outside, "30")}, tp,
			[]string{"memory/injected-code upheld", "memory/injected-and-connected upheld"}},
		"an older connection": {[]string{list, region(800, "explorer.exe", "4d 5a"), connection(800, "explorer.exe", outside, "02")}, open,
			[]string{"memory/injected-code upheld", "memory/injected-and-connected demoted order_in_time"}},
		"another's connection": {[]string{region(800, "explorer.exe", "4d 5a"), connection(800, "other.exe", outside, "30")}, open, []string{"memory/injected-code upheld"}},
		"a local connection":   {[]string{region(800, "explorer.exe", "4d 5a"), connection(800, "explorer.exe", "10.0.0.1", "30")}, open, []string{"memory/injected-code upheld"}},
		"a compiler":           {[]string{region(1, "chrome.exe", "56 57")}, open, []string{"memory/writable-code demoted benign_explanation"}},
		"a program in one":     {[]string{region(1, "chrome.exe", "4d 5a")}, open, []string{"memory/injected-code upheld"}},
		"a heap":               {[]string{region(1, "a.exe", "c8 00 00 00 11 01 00 00 ff ee ff ee ff")}, open, []string{"memory/writable-code refuted known_false_positive"}},

		"two alerts from inside": {[]string{alert(1, "10.0.0.5", outside, trojan) + alert(2, "10.0.0.5", outside, trojan)}, tp, []string{"suricata/1 upheld", "suricata/2 upheld"}},
		"two attempts from outside": {[]string{alert(1, outside, "10.0.0.5", "Web Application Attack") + alert(2, outside, "10.0.0.5", "Web Application Attack")}, open,
			[]string{"suricata/1 demoted benign_explanation", "suricata/2 demoted benign_explanation"}},
		"one of two is a decoding fault": {[]string{alert(1, "10.0.0.5", outside, trojan) + alert(2, "10.0.0.5", outside, "Generic Protocol Command Decode")}, open,
			[]string{"suricata/1 upheld", "suricata/2 refuted known_false_positive"}},
		"a beacon":      {[]string{flows(outside, 0, 60, 61, 59, 60, 63, 58, 60, 60, 62)}, open, []string{"network/beacon upheld"}},
		"uneven calls":  {[]string{flows(outside, 0, 60, 10, 300, 60, 7, 120, 45, 900, 62)}, open, nil},
		"a local clock": {[]string{flows("10.0.0.1", 0, 60, 61, 59, 60, 63, 58, 60, 60, 62)}, open, nil},

		"persistence on disk": {[]string{service(`"%PUBLIC%\a b.exe" -k`), files("C:/Users/Public/A b.exe")}, open,
			[]string{"autostart/file-seen-elsewhere upheld", "absence/ransom-extension upheld"}},
		"a namesake elsewhere":   {[]string{service(`C:\Users\Public\a.exe`), files("C:/Tools/a.exe")}, open, []string{"absence/ransom-extension upheld"}},
		"mass renaming":          {[]string{files(locked...)}, open, []string{"disk/ransom-extension upheld"}},
		"one such file":          {[]string{files(locked[0])}, open, nil},
		"renamed in the journal": {[]string{files("C:/a"), "Name,EntryNumber,UpdateTimestamp,UpdateReasons\na.locked,1,2024-06-03 09:10:00,RenameNewName\n"}, open, nil},

		"a task alone":               {[]string{task("t", "Logon", "C:"+dropped, "")}, open, []string{staged}},
		"two tasks are no witnesses": {[]string{task("t", "Logon", "C:"+dropped, ""), task("u", "Logon", "C:"+dropped, "")}, open, []string{staged}},
		"a task that ran":            {[]string{task("t", "Logon", "C:"+dropped, ""), ran(dropped)}, open, []string{staged, "program/staging-folder upheld", seenElsewhere}},
		"a script that was loaded":   {[]string{task("t", "Boot", "wscript", `C:\TMP\a.vbs`), ran(`\WINDOWS\WSCRIPT.EXE`, `\B.DLL`, `\TMP\A.VBS`)}, open, []string{staged, seenElsewhere}},
		"a service in ShimCache":     {[]string{service("C:" + dropped), cached("C:" + dropped)}, open, []string{seenElsewhere}},
		"an encoded task":            {[]string{task("t", "Logon", "powershell", "-enc AAAAAAAAAAAAAAAAAAAA")}, open, []string{"autostart/script upheld"}},
		"a batch file's task":        {[]string{task("t", "Logon", "%comspec%", `/c D:\backup.bat`)}, open, nil},
		"a shortcut in Startup":      {[]string{"SourceFile,SourceModified,TargetCreated,LocalPath\n" + `C:\Start Menu\Programs\Startup\a.lnk,,,C:` + dropped}, open, []string{staged}},
		"another shortcut":           {[]string{"SourceFile,SourceModified,TargetCreated,LocalPath\n" + `C:\Recent\a.lnk,,,C:` + dropped}, open, nil},
		"an impostor":                {[]string{ran(`\USERS\PUBLIC\SVCHOST.EXE`), cached(`C:\Users\Public\svchost.exe`)}, open, []string{"program/misplaced upheld"}},
		"the real one":               {[]string{ran(`\WINDOWS\SYSTEM32\SVCHOST.EXE`)}, open, nil},
		"a shared folder":            {[]string{ran(`\PERFLOGS\A.EXE`)}, open, []string{"program/shared-folder upheld"}},
		"a match on what ran": {[]string{scanned("Odd_Tool /mnt/c/Tools/a.exe"), ran(`\TOOLS\A.EXE`)}, open,
			append(slices.Clone(broad), "yara/match upheld", "yara/match-on-what-runs upheld")},
		"a weak match on what ran": {[]string{scanned("Broad_Rule [score =10] /mnt/c/Tools/a.exe"), ran(`\TOOLS\A.EXE`)}, open, broad},
		"one of a rule's many matches": {[]string{strings.Repeat("Odd_Tool C:/b.exe\n", 30) + "Odd_Tool C:/Tools/a.exe\n" + strings.Repeat("Odd_Tool C:/b.exe\n", 30), task("t", "Boot", `C:\Tools\a.exe`, "")}, open,
			append(slices.Clone(broad), "yara/match-on-what-runs upheld")},
	} {
		// The checks must come to the same when a case keeps only what they ask for.
		for _, mostWhole = range []int{0, collection.MostWhole} {
			c := judgeOne(t, synthetic(test.files...), Settings{Rules: rule(t)})
			if got := standings(c); !slices.Equal(got, test.want) || c.Triage.Label != test.label || c.Gate.Route != bundle.Review {
				t.Errorf("%s, holding %d: %s, %s, with %q; want %s with %q", name, mostWhole, c.Triage.Label, c.Gate.Route, got, test.label, test.want)
			}
		}
	}
}

func rule(t *testing.T, specs ...string) *sigma.Set {
	t.Helper()
	var sources []sigma.Source
	for i, spec := range specs {
		f := strings.Fields(spec)
		sources = append(sources, sigma.Source{Text: fmt.Sprintf("title: T\nid: 00000000-0000-0000-0000-00000000000%d\nauthor: An Author\nlevel: high\ntags: [attack.%s]\n"+
			"logsource: {product: windows, category: process_creation}\ndetection: {s: {CommandLine|contains: %s}, condition: s}\n", i, f[0], f[1])})
	}
	set, problems := sigma.Parse(sources)
	if problems != nil {
		t.Fatal(problems)
	}
	return set
}

func TestDiscoveryAloneAndASecondSourceChangeTheLabel(t *testing.T) {
	const implant = `C:\Users\Public\implant.exe`
	events := started(`C:\Windows\a.exe`, "a look", implant) + started(`C:\Windows\b.exe`, "b dump", `C:\Windows\explorer.exe`)
	if c := judgeOne(t, synthetic(events), Settings{Rules: rule(t, "t1059 look", "t1003 dump")}); c.Triage.Label != bundle.TruePositive {
		t.Errorf("two grave matches: %s", c.Triage.Label)
	}
	if c := judgeOne(t, synthetic(events), Settings{Rules: rule(t, "t1003 look", "t1003.001 dump")}); c.Triage.Label != bundle.Inconclusive {
		t.Errorf("two matches of one technique: %s", c.Triage.Label)
	}
	rules := rule(t, "t1033 look", "t1003 dump")
	c := judgeOne(t, synthetic(events), Settings{Rules: rules})
	if f := c.Findings()[0]; c.Triage.Label != bundle.Inconclusive || f.Status != bundle.Demoted || !strings.Contains(string(f.Statement.Value), "by An Author") {
		t.Errorf("discovery: %s, %q", c.Triage.Label, standings(c))
	}
	// Memory restores the first match, which only then can bear witness for memory.
	c = judgeOne(t, synthetic(events, processes(false), processes(true, "900 800 implant.exe 10")), Settings{Rules: rules})
	got := strings.Join(standings(c), "\n")
	if c.Triage.Label != bundle.TruePositive || c.Investigation.Rounds != 2 ||
		!strings.Contains(got, "upheld discovery_alone second_source") || !strings.Contains(got, "hidden-process upheld second_source") {
		t.Errorf("with memory: %s in %d rounds:\n%s", c.Triage.Label, c.Investigation.Rounds, got)
	}
}

func TestANoisyRuleIsCounted(t *testing.T) {
	c := judgeOne(t, synthetic(strings.Repeat(started(`C:\a.exe`, "a dump", `C:\b.exe`), 3000)), Settings{Rules: rule(t, "t1003 dump")})
	all := c.Findings()
	if last := all[len(all)-1]; len(all) != 20 || last.Quotes[0].Record != 20 || !strings.Contains(string(last.Statement.Value), "2980 more") {
		t.Errorf("%d findings, the last: %s", len(all), last.Statement.Value)
	}
}

func TestNoiseCannotCrowdOutAGraveAlert(t *testing.T) {
	testenv.Slow(t)
	var log strings.Builder
	for n := range 6011 {
		fmt.Fprintf(&log, `{"timestamp":"2024-03-01T10:00:00.000000+0000","event_type":"alert","src_ip":"10.0.0.1","dest_ip":"203.0.113.9",`+
			`"alert":{"signature":"synthetic %d","signature_id":%[1]d,"severity":%d}}`+"\n", n, 3-2*(n/6010))
	}
	var rules, statements string
	for _, f := range judgeOne(t, synthetic(log.String()), Settings{}).Findings() {
		rules, statements = rules+f.Rule+" ", statements+string(f.Statement.Value)
	}
	if !strings.Contains(rules, "suricata/6010 ") || !strings.Contains(statements, "There are 11 more") {
		t.Error("the last alert, which is the gravest, is dropped, or the rest are not counted")
	}
}

func TestAModelSeesWhatCodeFoundAndNoFileName(t *testing.T) {
	server := llmtest.Start(t, llmtest.Analyst{Label: "BenignPositive"}.Script())
	client, err := llm.NewClient(llm.Config{Model: "mock", URL: server.OpenAI})
	if err != nil {
		t.Fatal(err)
	}
	in := synthetic(strings.Repeat(started(`C:\a.exe`, "a dump", `C:\b.exe`), 3000), processes(false), processes(true, "900 800 implant.exe 10"))
	c := judgeOne(t, in, Settings{Rules: rule(t, "t1003 dump"), Model: &model.Config{Model: "mock", Source: client}, Custody: bundle.Custody{Examiner: "ANSWER-IN-A-NAME"}})
	if !slices.Contains(standings(c), "memory/hidden-process upheld") || c.Gate.Route != bundle.Review {
		t.Errorf("%s, with %q", c.Gate.Route, standings(c))
	}
	for _, r := range server.Requests() {
		if strings.Contains(r.User, "ANSWER-IN-A-NAME") || !strings.Contains(r.User, "implant.exe") || len(r.User) > 32<<10 {
			t.Errorf("a prompt of %d bytes has a file's name, or lacks the evidence:\n%.600s", len(r.User), r.User)
		}
	}
}

// A model may said what the rules would not, so the skeptics hold every such said to the same test.
func TestNoAbsenceStandsPastWhatWasNotExamined(t *testing.T) {
	const logoff = `{"EventID":4634,"Channel":"Security","Computer":"ws","TimeCreated":"2024-06-03T11:05:00Z"}` + "\n"
	said := *judgeOne(t, synthetic(logoff), Settings{}).Findings()[0]
	for name, test := range map[string]struct {
		beside string
		want   bundle.Status
	}{
		"memory":                   {processes(false), bundle.Upheld},
		"a short note":             {"Taken on site.", bundle.Upheld},
		"memory that is cut":       {processes(false) + "900\t800\timpl", bundle.Upheld},
		"an archive":               {"7z\xbc\xaf\x27\x1c\x00\x04", bundle.Refuted},
		"a table that is unknown":  {"when,what\n2024-06-03T11:00:00Z,log cleared\n", bundle.Refuted},
		"events that are cut":      {strings.Replace(logoff, "05:00", "06:00", 1) + logoff[:40], bundle.Refuted},
		"an event with no channel": {`{"EventID":1102,"Provider_Name":"A-Provider","Computer":"ws","TimeCreated":"2024-06-03T11:05:00Z"}`, bundle.Refuted},
	} {
		c := judgeOne(t, synthetic(logoff, test.beside), Settings{})
		claimed := slices.Contains(standings(c), "absence/log-cleared upheld")
		again := said
		again.Votes = nil
		if skeptic.Try(claim.NewView(c, policy), []*bundle.Finding{&again}); again.Status != test.want || claimed != (test.want == bundle.Upheld) {
			t.Errorf("beside %s, the rules said it: %t, and the skeptics leave it %s", name, claimed, again.Status)
		}
	}
}

func TestAToolsDetectionOutlastsRetyping(t *testing.T) {
	const header = "Timestamp,RuleTitle,Level,Computer,Channel,EventID,Details\n"
	for _, test := range []struct {
		header, level string
		want          []bundle.Level
	}{
		{header, "high", []bundle.Level{bundle.High}},
		{strings.ToUpper(header), " High. ", []bundle.Level{bundle.High}},
		{strings.NewReplacer("RuleTitle", "Rule Title", "EventID", "event_id").Replace(header), "grave", []bundle.Level{bundle.Medium}},
		{header, "info", nil},
	} {
		c := judgeOne(t, synthetic(test.header+"2024-06-03T09:10:00Z,Synthetic rule,"+test.level+",ws,Sec,4688,Cmdline: a.exe\n"), Settings{})
		if got := each(c.Findings(), func(f *bundle.Finding) bundle.Level { return f.Severity }); !slices.Equal(got, test.want) {
			t.Errorf("%q under %q gives %q", test.level, test.header, got)
		}
	}
}
