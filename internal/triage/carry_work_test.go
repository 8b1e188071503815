package triage

import (
	"errors"
	"fmt"
	"slices"
	"testing"

	"exhibit/bundle"
	"exhibit/verifier"
)

func assisted(t *testing.T, c *bundle.Case, work string) *bundle.Case {
	t.Helper()
	c, err := tryWork(t, c, bundle.ByAssistant, work)
	if err != nil {
		t.Fatal(err)
	}
	return sealed(t, c).Case
}

func TestARunCarriesTheLastResponseThatAnExaminerGave(t *testing.T) {
	const (
		remove = "{action: remove_persistence, record: 14, field: ServiceName, value: helper}"
		reset  = "{action: reset_password, record: 13, field: TargetUserName, value: ann}"
		watch  = "{action: monitor}"
	)
	log := brokenIn + backdoor(300)
	for name, responses := range map[string][]string{
		"grown":      {remove, remove + "," + reset},
		"cut":        {remove + "," + reset, remove},
		"taken back": {remove, reset, remove},
		"no target":  {remove, watch},
	} {
		c := judgeOne(t, synthetic(log), Settings{})
		for _, actions := range responses {
			c = examined(t, c, "actions: ["+actions+"]")
		}
		want := c.ActionNames()
		for range 2 {
			work := Carrying{From: c}
			carried, err := work.Into(t.Context(), judgeOne(t, synthetic(quiet(0, 3)+log), Settings{}), nil)
			if err != nil {
				t.Fatal(err)
			}
			if c = sealed(t, carried).Case; !slices.Equal(c.ActionNames(), want) || len(work.Lapsed) > 0 {
				t.Errorf("%s: %v became %v; %q", name, want, c.ActionNames(), work.Lapsed)
			}
		}
		wantReplay(t, c, verifier.Pass, "contributions")
	}
}

func TestAnAssistantsDecoyTakesNothingFromTheResponse(t *testing.T) {
	const finding = "findings: [{statement: A logoff., severity: %s, quotes: [{record: %d, field: EventID, value: 4634}]}]"
	c := judgeOne(t, synthetic(brokenIn+backdoor(300)+onHost("other", quiet(900_000, 900_003))), Settings{})
	decoyed := c
	for record := 15; record <= 17; record++ {
		decoyed = assisted(t, decoyed, fmt.Sprintf(finding, "critical", record))
	}
	if first := decoyed.Triage.Episodes[0].Steps[0]; first.Record != 15 {
		t.Fatalf("the decoy should be the gravest episode, and not that of record %d", first.Record)
	}
	after := examined(t, decoyed, fmt.Sprintf(finding, "low", 15))
	for _, action := range c.Remediation.Actions {
		if !hasAction(after.Remediation.Actions, action) {
			t.Errorf("%s is gone from %s", action.Name, decision(after))
		}
	}
	if after = examined(t, after, ruling("refute", numberOf(c, "logon/after-guessing"))); slices.Contains(after.ActionNames(), "reset_password") {
		t.Errorf("what was refuted is still answered: %s", decision(after))
	}
}

func TestAnAssistantsFindingDismissesNoIncident(t *testing.T) {
	const light = "findings: [{statement: A file., severity: low, quotes: [{record: 1, field: EntityType, value: File}]}]"
	if after := assisted(t, assisted(t, runRows(t, testFile), "label: Inconclusive"), light); after.Triage.Label != bundle.Inconclusive {
		t.Errorf("what was held back became %s", decision(after))
	}
}

func TestAnAssistantsDismissalDoesNotOutlastTheRules(t *testing.T) {
	open := func() *bundle.Case { return runRows(t, testFile, "EntityType=Url Url=13"+secondAlert) }
	for want, from := range map[bundle.Label]*bundle.Case{bundle.Inconclusive: runRows(t, testFile), bundle.BenignPositive: open()} {
		work := Carrying{From: assisted(t, from, "label: BenignPositive")}
		c, err := work.Into(t.Context(), open(), nil)
		if err != nil {
			t.Fatal(err)
		}
		if c.Triage.Label != want || len(work.Lapsed) > 0 != (want == bundle.Inconclusive) {
			t.Errorf("%s, and not %s; %q", decision(c), want, work.Lapsed)
		}
	}
}

func TestAFileThatWorkMadeWholeIsNeededAgain(t *testing.T) {
	defer sifting()()
	in := large().with("z.json", quiet(50_000, 50_030)).inputs(t, "case")
	c := judgeOne(t, in[0], Settings{})
	z := len(c.Intake.Sources) - 1
	if s := c.Intake.Sources[z]; s.Kept == s.Read {
		t.Fatalf("the case should lack some of the last file: %+v", s)
	}
	backwards := repeat(0, 30, func(i int) string {
		return fmt.Sprintf("{file: z.json, position: %d, field: EventID, value: 4634},", 30-i)
	})
	c = examined(t, c, "findings: [{statement: Logoffs., severity: low, quotes: ["+backwards+"]}]", originalsOf(t, c, in)...)
	if s := c.Intake.Sources[z]; s.Kept != s.Read {
		t.Fatalf("it should now have all of it: %+v", s)
	}
	wantReplay(t, c, verifier.Pass, "1 contribution", in...)

	others := originalsOf(t, c, large().with("0.json", backdoor(5000)).inputs(t, "case"))
	_, _, err := new(Revising).Begin(t.Context(), c, others, &Settings{Policy: policy, Marking: DefaultMarking})
	if !errors.Is(err, SiftedError{"z.json"}) {
		t.Errorf("its records are out of order, and a revision made from them would not replay: %v", err)
	}
}
