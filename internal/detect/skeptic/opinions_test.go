package skeptic

import (
	"slices"
	"strings"
	"testing"

	"exhibit/bundle"
	"exhibit/internal/detect/checks"
	"exhibit/internal/detect/claim"
	"exhibit/internal/testkit/viewtest"
)

// An opinionExample is synthetic records, a finding that quotes the last field of each, and the vote that it must get.
type opinionExample struct {
	skeptic bundle.Skeptic
	status  bundle.Status
	// says is a part of the vote's reason.
	says string
	// text has the finding's rule, severity and techniques on its first line, and then its records. Those after an empty line are not quoted.
	text string
	// misses are each "old => new", after which the skeptic must not say that.
	misses []string
}

const (
	aRegion  = "a/b medium\nmemory-region|ProcessId=70|ProcessName="
	unlisted = string(checks.HiddenProcess) + " high\nmemory-process|Plugin=psscan|ProcessId=70|"
	zeros    = "00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00"
	anAlert  = "suricata/1 high\nnetwork-alert|SourceIp=203.0.113.9|DestinationIp=10.0.0.5|Category="
	anAccess = "a/b high\nwindows-event|EventID=10|CallTrace=ntdll.dll+1|SourceImage="
	atNine   = "|Time=2024-06-03T09:00:00Z"
	atTen    = "|Time=2024-06-03T10:00:00Z"
)

var opinionExamples = []opinionExample{
	{bundle.BenignExplanation, bundle.Demoted, "compiles code", aRegion + "chrome.exe|Hexdump=01 02", []string{"chrome => notes", "01 02 => 4d 5a", "medium => informational"}},
	{bundle.BenignExplanation, bundle.Demoted, "collect evidence", aRegion + "winpmem_x64.ex|Hexdump=01 02", []string{"winpmem => notpmem", "memory-region => windows-event"}},
	{bundle.BenignExplanation, bundle.Demoted, "no thread", unlisted + "Threads=0|ProcessName=a.exe", []string{"Threads=0 => Threads=1", "hidden-process => odd-parent"}},
	{bundle.BenignExplanation, bundle.Demoted, "no thread", unlisted + "InThreads=False|ProcessName=a.exe", []string{"False => True"}},
	{bundle.BenignExplanation, bundle.Demoted, "before this boot", unlisted + "ProcessName=a.exe" + atNine + "\n\nmemory-process|Plugin=psscan|ProcessId=4" + atTen,
		[]string{"T10 => T08", "ProcessId=4 => ProcessId=5", "psscan|ProcessId=4 => pslist|ProcessId=4"}},
	{bundle.BenignExplanation, bundle.Demoted, "management agent", "a/b high\nwindows-event|EventID=1|ParentImage=C:\\Windows\\CCM\\CcmExec.exe", []string{`Windows\CCM => Users\Public`, "EventID=1|ParentImage => EventID=1|ParentProcessId=8|Image"}},
	{bundle.BenignExplanation, bundle.Demoted, "management agent", "a/b high\nwindows-event|EventID=4688|ParentProcessName=C:\\Program Files\\Amazon\\SSM\\a.exe", []string{"Program Files => ProgramData"}},
	{bundle.BenignExplanation, bundle.Demoted, "attempt from outside", anAlert + "Attempted Information Leak",
		[]string{"203.0.113.9 => 10.0.0.9", "10.0.0.5 => 198.51.100.5", "Attempted Information Leak => Successful Administrator Privilege Gain"}},
	{bundle.BenignExplanation, bundle.Demoted, "installs itself", string(checks.AutostartSeenElsewhere) + " medium\nfile|Path=C:\\Users\\bob\\AppData\\Local\\Slack\\a.exe",
		[]string{`Slack\ => Slack2\`, string(checks.AutostartSeenElsewhere) + " => a/b"}},

	{bundle.KnownFalsePositive, bundle.Demoted, "zeros", aRegion + "a.exe|Hexdump=" + zeros, []string{"=00 => =01"}},
	{bundle.KnownFalsePositive, bundle.Refuted, "heap", aRegion + "a.exe|Hexdump=01 02 ee ff ee ff", []string{"01 02 => 4d 5a", "ee ff ee ff => ee ff 00 00"}},
	{bundle.KnownFalsePositive, bundle.Refuted, "decoding", anAlert + "Generic Protocol Command Decode", []string{"Generic Protocol Command Decode => Potentially Bad Traffic"}},
	{bundle.KnownFalsePositive, bundle.Refuted, "harmless", anAlert + "Not Suspicious Traffic", []string{"Not Suspicious => Unknown", "suricata/1 => intel/ip"}},
	{bundle.KnownFalsePositive, bundle.Demoted, "opens every process", anAccess + `C:\Windows\System32\csrss.exe`, []string{`Windows\System32 => Users\Public`, "ntdll.dll+1 => UNKNOWN(1)", "EventID=10 => EventID=8"}},
	{bundle.KnownFalsePositive, bundle.Demoted, "opens every process", anAccess + `C:\ProgramData\Microsoft\Windows Defender\Platform\4.18\MsMpEng.exe`, []string{`4.18 => ..\..\..`, "Platform => Scans"}},

	{bundle.DiscoveryAlone, bundle.Demoted, "discovery", "a/b medium T1033 T1082\nwindows-event|CommandLine=a", []string{"T1082 => T1003", " T1033 T1082 => ", "medium => low"}},

	{bundle.OrderInTime, bundle.Refuted, "supposed child", "a/b high\nmemory-process|Plugin=psscan|ProcessId=80|ParentProcessId=70" + atNine + "\nmemory-process|Plugin=psscan|ProcessId=70" + atTen,
		[]string{"T10:00:00 => T09:00:01", "ParentProcessId=70 => ParentProcessId=71", atNine + " => "}},
	{bundle.OrderInTime, bundle.Demoted, "older than the process", "a/b high\nmemory-process|ProcessId=70" + atTen + "\nmemory-connection|ProcessId=70" + atNine,
		[]string{"T09 => T11", "connection|ProcessId=70 => connection|ProcessId=71", atNine + " => " + atNine + "\nmemory-connection|ProcessId=70" + atTen}},
}

// claimOn makes a finding that quotes the last field of some records, from a line such as "a/b medium T1033".
func claimOn(v *claim.View, line string, records ...int) *bundle.Finding {
	words := strings.Fields(line)
	f := claim.Finding{Rule: claim.Rule(words[0]), Severity: bundle.Level(words[1])}
	for _, id := range words[2:] {
		f.Techniques = append(f.Techniques, claim.Technique(id))
	}
	for _, n := range records {
		fields := v.Record(n).Fields
		f.Quotes = append(f.Quotes, v.Quote(n, fields[len(fields)-1].Name))
	}
	return new(v.Ground(f))
}

func hasVote(f *bundle.Finding, skeptic bundle.Skeptic, status bundle.Status, says string) bool {
	return slices.ContainsFunc(f.Votes, func(v bundle.Vote) bool {
		return v.Skeptic == skeptic && v.Status == status && strings.Contains(string(v.Reason.Value), says)
	})
}

func triedIn(t *testing.T, text string) *bundle.Finding {
	line, records, _ := strings.Cut(text, "\n")
	quoted, _, _ := strings.Cut(records, "\n\n")
	var numbers []int
	for range strings.Lines(quoted) {
		numbers = append(numbers, len(numbers)+1)
	}
	v := viewtest.Of(strings.FieldsFunc(records, func(r rune) bool { return r == '\n' })...)
	f := claimOn(v, line, numbers...)
	if Try(v, []*bundle.Finding{f}); f.Status == bundle.Quarantined {
		t.Fatalf("the finding does not hold in %q", text)
	}
	return f
}

func TestEachOpinionHasAHitAndNearMisses(t *testing.T) {
	for _, e := range opinionExamples {
		t.Run(e.says, func(t *testing.T) {
			if f := triedIn(t, e.text); !hasVote(f, e.skeptic, e.status, e.says) || f.Status != e.status || len(e.misses) == 0 {
				t.Errorf("it is %s, with the votes %v", f.Status, f.Votes)
			}
			for _, miss := range e.misses {
				if old, changed, _ := strings.Cut(miss, " => "); hasVote(triedIn(t, strings.ReplaceAll(e.text, old, changed)), e.skeptic, e.status, e.says) {
					t.Errorf("it still says so after %s", miss)
				}
			}
		})
	}
}

func TestTheKernelsOrderOutweighsTheClock(t *testing.T) {
	child, parent := "memory-process|Plugin=pslist|ProcessId=80|ParentProcessId=70"+atNine, "memory-process|Plugin=pslist|ProcessId=70"+atTen
	for want, records := range map[bundle.Status][]string{bundle.Upheld: {parent, child}, bundle.Refuted: {child, parent}} {
		v := viewtest.Of(records...)
		f := claimOn(v, "a/b high", 1+slices.Index(records, child), 1+slices.Index(records, parent))
		if Try(v, []*bundle.Finding{f}); f.Status != want {
			t.Errorf("got %s for %q", f.Status, records)
		}
	}
}

func TestAnAbsenceIsRefutedOnlyPastWhatWasNotExamined(t *testing.T) {
	for other, want := range map[string]bundle.Status{"plain|Name=a.locked": bundle.Refuted, "file|Path=b.txt": bundle.Upheld} {
		v := viewtest.Of("file|Path=a.txt", other)
		query := bundle.Query{Kind: "file", Match: []bundle.Condition{{Field: "Path", Operator: bundle.Suffix, Values: []bundle.Text{".locked"}}}}
		f := new(v.Ground(claim.Finding{Rule: "a/b", Severity: bundle.Informational, Absence: &query}))
		if Try(v, []*bundle.Finding{f}); f.Status != want {
			t.Errorf("beside %s, it is %s", other, f.Status)
		}
	}
}

func TestASecondSourceHasAHitAndNearMisses(t *testing.T) {
	const demoted, witness = "windows-event|EventID=3|DestinationIp=203.0.113.9", "network-flow|DestinationIp=203.0.113.9"
	for name, test := range map[string]struct {
		first, second, claim string
		want                 bundle.Status
	}{
		"the same address":      {demoted, witness, "c/d medium", bundle.Upheld},
		"the same program":      {`windows-event|Image=C:\Users\Public\a.exe`, "memory-process|ProcessName=a.exe", "c/d medium", bundle.Upheld},
		"the same name":         {"windows-event|QueryName=a.example", "network-dns|Query=A.example", "c/d medium", bundle.Upheld},
		"another address":       {demoted, witness + "0", "c/d medium", bundle.Demoted},
		"an inside address":     {"windows-event|DestinationIp=10.0.0.9", "network-flow|DestinationIp=10.0.0.9", "c/d medium", bundle.Demoted},
		"a report on that log":  {demoted, "windows-detection|DestinationIp=203.0.113.9", "c/d medium", bundle.Demoted},
		"the same rule":         {demoted, witness, "a/b medium", bundle.Demoted},
		"a light witness":       {demoted, witness, "c/d low", bundle.Demoted},
		"a demoted witness":     {demoted, witness, "c/d high T1033", bundle.Demoted},
		"a commonplace program": {`windows-event|Image=C:\Users\Public\cmd.exe`, "memory-process|ProcessName=cmd.exe", "c/d medium", bundle.Demoted},
		"a hive and Prefetch":   {`registry|ValueData=C:\Users\Public\a.exe`, `windows-artefact|LogSource=windows/prefetch|Image=C:\Users\Public\a.exe`, "c/d medium", bundle.Demoted},
	} {
		v := viewtest.Of(test.first, test.second)
		f := claimOn(v, "a/b high T1033", 1)
		if Try(v, []*bundle.Finding{f, claimOn(v, test.claim, 2)}); f.Status != test.want || hasVote(f, bundle.SecondSource, bundle.Upheld, "Finding 2") != (test.want == bundle.Upheld) {
			t.Errorf("%s: it is %s, with the votes %v", name, f.Status, f.Votes)
		}
	}
}

func TestARestoredFindingBearsOutTheNext(t *testing.T) {
	v := viewtest.Of("network-flow|DestinationIp=203.0.113.9", "windows-event|DestinationIp=203.0.113.9|QueryName=a.example", "network-dns|Query=a.example")
	findings := []*bundle.Finding{claimOn(v, "a/a medium", 1), claimOn(v, "a/b high T1033", 2), claimOn(v, "a/c high T1033", 3)}
	if rounds := Try(v, findings); rounds != 3 || findings[2].Status != bundle.Upheld {
		t.Errorf("after %d rounds, the last is %s", rounds, findings[2].Status)
	}
}
