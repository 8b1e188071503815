package triage

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"exhibit/bundle"
	"exhibit/internal/detect/claim"
	"exhibit/internal/detect/episode"
	"exhibit/internal/evidence/collection"
	"exhibit/internal/evidence/intake"
	"exhibit/internal/triage/examiner"
	"exhibit/internal/triage/tools"
	"exhibit/verifier"
)

// sealed returns a case as a reader has it, which also shows that the verifier accepts it.
func sealed(t *testing.T, c *bundle.Case) *bundle.Bundle {
	t.Helper()
	c.Revision, c.Seed = 1, bundle.Digest{1}
	return seal(t, c)
}

func tryWork(t *testing.T, c *bundle.Case, author bundle.Author, work string, originals ...intake.Portion) (*bundle.Case, error) {
	t.Helper()
	e, err := Examine(t.Context(), sealed(t, c).Case, originals)
	if err != nil {
		t.Fatal(err)
	}
	return e.Apply(t.Context(), Contribution{Author: author, Name: "synthetic", Work: bundle.Text(work)})
}

func examined(t *testing.T, c *bundle.Case, work string, originals ...intake.Portion) *bundle.Case {
	t.Helper()
	c, err := tryWork(t, c, bundle.ByExaminer, work, originals...)
	if err != nil {
		t.Fatal(err)
	}
	return sealed(t, c).Case
}

func wantReplay(t *testing.T, c *bundle.Case, want verifier.Result, detail string, given ...collection.Input) {
	t.Helper()
	if r, err := Replay(t.Context(), sealed(t, c), given, ReplayOptions{Lenient: true}); err != nil || r.Result != want || !strings.Contains(r.Detail, detail) {
		t.Errorf("%+v, %v", r, err)
	}
}

func numberOf(c *bundle.Case, rule string) int {
	return 1 + slices.IndexFunc(c.Findings(), func(f *bundle.Finding) bool { return f.Rule == rule })
}

func ruling(key string, findings ...int) string {
	return key + ": [" + strings.Join(each(findings, func(n int) string { return fmt.Sprintf("{finding: %d, reason: Synthetic.}", n) }), ",") + "]\n"
}

// retoldOtherwise is "" if a case's episodes come out the same from the case alone.
func retoldOtherwise(c *bundle.Case) string {
	v := claim.NewView(c, policy)
	tell := func(episodes []bundle.Episode) string {
		return fmt.Sprint(each(episodes, func(e bundle.Episode) string {
			return fmt.Sprint(e.Title.Value, each(e.Steps, func(s bundle.Step) string { return fmt.Sprint(s.Findings, s.Count, s.Record, s.Last) }))
		}))
	}
	if got, want := tell(episode.Tell(v, episode.Recall(v))), tell(c.Triage.Episodes); got != want {
		return fmt.Sprintf("told again, the episodes are %s, and not %s", got, want)
	}
	return ""
}

func TestWhatOnlyBuiltOnARefutedFindingFallsAndRisesWithIt(t *testing.T) {
	c := judgeOne(t, synthetic(brokenIn+backdoor(300)), Settings{})
	entry, after := numberOf(c, "logon/after-guessing"), numberOf(c, "persistence/after-entry")
	refuted := examined(t, c, ruling("refute", entry))
	if f := refuted.Findings()[after-1]; f.Status != bundle.Refuted || refuted.Triage.Label != bundle.Inconclusive || len(refuted.Triage.Overruled) != 1 ||
		!slices.Equal(refuted.ActionNames(), []string{"monitor"}) || len(refuted.Remediation.Withdrawn) != len(c.Remediation.Actions) {
		t.Errorf("%s, with the finding %s", decision(refuted), f.Status)
	}
	if s := refuted.Triage.Episodes[0].Steps; len(s) != 1 || s[0].Count != 12 {
		t.Errorf("the guessing should be left, with its count: %+v", s)
	}
	upheld := examined(t, refuted, ruling("uphold", entry))
	if !upheld.Findings()[after-1].HasWeight() || decision(upheld) != decision(c) || len(upheld.Findings()[entry-1].Votes) != 2 {
		t.Errorf("%s, and not %s", decision(upheld), decision(c))
	}
	wantReplay(t, upheld, verifier.Pass, "2 contributions")

	c = judgeOne(t, synthetic(began(0, 100, 40, shell, explorer)+began(5, 101, 100, `C:\Windows\System32\notepad.exe a.txt`, shell)+dumped(10, 102, 100, shell)), Settings{})
	var grave []int
	for i, f := range c.Findings() {
		if f.Severity == bundle.High || f.Severity == bundle.Critical {
			grave = append(grave, i+1)
		}
	}
	if act := numberOf(c, "session/ordinary-act"); act == 0 || examined(t, c, ruling("refute", grave...)).Findings()[act-1].HasWeight() {
		t.Errorf("the ordinary act, finding %d, should fall:\n%s", act, statements(c))
	}
}

func TestAnExaminersFindingOfAnyWeightIsTold(t *testing.T) {
	log := brokenIn + event(60, 4634, "TargetUserName", "ann") + event(90_000, 4634, "TargetUserName", "bob")
	for record, want := range map[int]int{14: 1, 15: 2} {
		c := examined(t, judgeOne(t, synthetic(log), Settings{}),
			fmt.Sprintf("findings: [{statement: A logoff., severity: informational, quotes: [{record: %d, field: EventID, value: 4634}]}]", record))
		if got := episode.Of(c, record); got != want {
			t.Errorf("record %d is in episode %d", record, got)
		}
	}
}

func TestWhoMayChangeALabel(t *testing.T) {
	attack := runRows(t, badFile)
	dismissed := examined(t, attack, ruling("refute", 1)+"label: FalsePositive")
	const grave = "findings: [{statement: It is., severity: high, quotes: [{record: 1, field: LastVerdict, value: Malicious}]}]\n"
	for name, test := range map[string]struct {
		c          *bundle.Case
		author     bundle.Author
		work, want string
	}{
		"an assistant lowers":             {attack, bundle.ByAssistant, "label: Inconclusive", "only a human"},
		"an assistant refutes":            {attack, bundle.ByAssistant, ruling("refute", 1), "TruePositive escalate"},
		"an examiner lowers":              {attack, bundle.ByExaminer, "label: Inconclusive", "Inconclusive accept monitor"},
		"an action that does not fit":     {attack, bundle.ByExaminer, "actions: [{action: close}]", "close is only for"},
		"an assistant overrules":          {dismissed, bundle.ByAssistant, "label: TruePositive", "only another can"},
		"an assistant holds back":         {dismissed, bundle.ByAssistant, grave, "Inconclusive"},
		"a grave finding and no label":    {dismissed, bundle.ByExaminer, grave, "Give another label"},
		"a second examiner, with a label": {dismissed, bundle.ByExaminer, grave + "label: TruePositive", "TruePositive"},
	} {
		c, err := tryWork(t, test.c, test.author, test.work)
		got := fmt.Sprint(err)
		if err == nil {
			got = decision(sealed(t, c).Case)
		}
		if !strings.Contains(got, test.want) {
			t.Errorf("%s: %s", name, got)
		}
	}
}

func TestAModelsCaseIsExaminedWithoutTheModel(t *testing.T) {
	c := dismissed(t, *withHistory(t, pastRows()), "DetectorId=routine")
	after := examined(t, c, ruling("refute", c.Challenge.Summary.Findings...)+"label: Inconclusive")
	if c.Gate.Route != bundle.Auto || after.Gate.Route != bundle.Review || after.Triage.Overruled[0].Author != bundle.ByModel || after.Challenge.Summary != nil {
		t.Errorf("%s, and then %+v", c.Gate.Route, after.Triage)
	}
	wantReplay(t, after, verifier.Unknown, "No model was asked")
}

func originalsOf(t *testing.T, c *bundle.Case, in []collection.Input) []intake.Portion {
	t.Helper()
	files, done, err := intake.Originals(t.Context(), c, in, intake.Options{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(done)
	return files
}

func TestAQuoteReachesARecordThatWasNotKept(t *testing.T) {
	defer sifting()()
	host := large()
	in := host.inputs(t, "case")
	c := judgeOne(t, in[0], Settings{})
	work := func(line int) string {
		return fmt.Sprintf("findings: [{statement: A logoff., severity: low, quotes: [{file: a.json, position: %d, field: TargetLogonId, value: %#x}]}]", line, 0x10000+line-1)
	}
	_, err := tryWork(t, c, bundle.ByExaminer, work(700))
	if _, isRefused := errors.AsType[examiner.Problems](err); !isRefused || !strings.Contains(err.Error(), "name its originals") {
		t.Errorf("without them: %v", err)
	}
	after := examined(t, examined(t, c, work(700), originalsOf(t, c, in)...), work(300), originalsOf(t, c, in)...)
	if len(after.Records) != len(c.Records)+2 {
		t.Errorf("%d records became %d", len(c.Records), len(after.Records))
	}
	wantReplay(t, after, verifier.Pass, "All 3,743 records", in...)

	in = host.with("0.json", backdoor(5000)).inputs(t, "case")
	later, work2 := judgeOne(t, in[0], Settings{}), Carrying{From: after}
	carried, err := work2.Into(t.Context(), later, originalsOf(t, later, in))
	if err != nil || len(work2.Lapsed) > 0 || len(carried.Findings()) != len(later.Findings())+2 {
		t.Fatalf("%v: %q", err, work2.Lapsed)
	}
	wantReplay(t, carried, verifier.Pass, "2 contributions", in...)
}

// Each of these bundles passes verification. The assistant is scripted.
func TestReplayHoldsWorkToWhatItGives(t *testing.T) {
	base := judgeOne(t, synthetic(brokenIn+backdoor(300)), Settings{})
	made := func() *bundle.Case {
		e, _ := Examine(t.Context(), examined(t, base, "title: Synthetic\n"+ruling("refute", numberOf(base, "logon/guessing"))), nil)
		s, _ := e.Session(t.Context())
		defer s.Close()
		calls := [][2]string{{"record", `{"number":2}`}, {AddFinding, `{"statement":"A.","severity":"low","quotes":[{"record":2,"field":"EventID","value":"4625"}]}`}}
		for _, tool := range tools.Served {
			calls = append(calls, [2]string{tool.Name, "{}"})
		}
		for _, call := range calls {
			if _, err := s.Call(t.Context(), call[0], []byte(call[1]), nil); err != nil {
				t.Fatal(err)
			}
		}
		c, err := s.Result(t.Context(), "scripted")
		if err != nil {
			t.Fatal(err)
		}
		return sealed(t, c).Case
	}
	wantReplay(t, made(), verifier.Pass, "the sealed reply to each")
	for detail, lie := range map[string]func(c *bundle.Case, given []bundle.Contribution){
		"reply to call 1 of contribution 2": func(_ *bundle.Case, given []bundle.Contribution) { given[1].Calls[0].Reply.Value += " " },
		"would have been refused":           func(_ *bundle.Case, given []bundle.Contribution) { given[0].Work.Value += "label: FalsePositive" },
		"should be upheld": func(_ *bundle.Case, given []bundle.Contribution) {
			given[0].Work.Value = "title: Synthetic"
			given[1].Calls = nil
		},
		"The investigation step": func(_ *bundle.Case, given []bundle.Contribution) { given[1].Saw = [][2]int{{1, 1}} },
		"The triage step":        func(c *bundle.Case, _ []bundle.Contribution) { c.Triage.Title.Text.Value += "!" },
	} {
		c := made()
		lie(c, c.Investigation.Contributions)
		wantReplay(t, c, verifier.Fail, detail)
	}
}
