package report

import (
	"html"
	"strings"
	"testing"

	"exhibit/bundle"
	"exhibit/internal/testkit/casetest"
	"exhibit/internal/testkit/corpus"
	"exhibit/verifier"
)

func viewOf(t *testing.T, c *bundle.Case) View {
	t.Helper()
	data, err := bundle.Seal(c, corpus.Key("sealer"))
	if err != nil {
		t.Fatal(err)
	}
	return View{Report: verified(data), Self: true}
}

func TestThePageAndTheTerminalSayWhatFormat2Seals(t *testing.T) {
	overAll := casetest.Honest(casetest.Large)
	absence := overAll.Investigation.Findings[1].Absence
	absence.All, absence.Searched = true, 500
	for name, test := range map[string]struct {
		c    *bundle.Case
		want []string
	}{
		"small": {casetest.Honest(), []string{"6 records read, examined and kept"}},
		"large": {casetest.Honest(casetest.Large), []string{
			"1,000 records read, 900 examined, 6 kept", "keeps 6 of the 1,000 records", "a replay goes over them all", "only among the 6 kept, and says nothing of the other 994",
		}},
		"over all": {overAll, []string{"500 records searched", "out of all 1,000 that were read"}},
		"told":     {casetest.Honest(casetest.Told), []string{"A sign-in, and then a download", "The break-in", "2 times"}},
		"corrected": {casetest.Honest(casetest.Corrected), []string{
			"The examiner “Ada”. Before that: built-in rules.", "The examiner “Ada” refutes it: That is the backup agent.", "“True positive”, by the built-in rules", "Withdrawn",
			"No examiner or assistant had a hand",
		}},
		"dismissed": {casetest.Honest(func(c *bundle.Case) { c.Triage.Label, c.Remediation.Actions[0].Name = bundle.FalsePositive, "close" }), []string{"a grave finding still stands against it"}},
		"revised, with names that this release does not know": {casetest.Honest(func(c *bundle.Case) {
			c.Revision, c.Previous = 2, bundle.Digest{1}
			c.Intake.Follows = &bundle.Follows{Reasons: []string{"evidence", "court_order"}, Label: bundle.FalsePositive, Verdict: bundle.Accept, Route: bundle.Auto, Rejected: true}
			c.Intake.ErrorRate = &bundle.ErrorRate{Method: "past-to-future", Incidents: 1}
			c.Challenge.Objections = []bundle.Objection{{Ground: "too_quick"}}
			c.Detection.Findings[0].Votes = []bundle.Vote{
				{Skeptic: "set_up", Status: bundle.Upheld, Credit: c.Triage.Credit},
				{Skeptic: "doubt", Status: bundle.Refuted, Credit: casetest.Contribute(c, bundle.ByAssistant, "<script>\x1b[2J")},
			}
		}), []string{
			"The evidence changed, for the reason “court order”.", "Revision 1 was “False positive”", "A reviewer rejected it.", "“past-to-future”", "too quick", "“set up”",
			"changes nothing without a human",
		}},
	} {
		v := viewOf(t, test.c)
		page := HTML(v.Body())
		for surface, text := range map[string]string{"page": html.UnescapeString(page), "terminal": v.Text()} {
			for _, words := range test.want {
				if !strings.Contains(text, words) {
					t.Errorf("%s: the %s lacks %q", name, surface, words)
				}
			}
		}
		if strings.Contains(page, "<script>") || strings.Contains(page+v.Text(), "\x1b") {
			t.Errorf("%s: a name is not kept as text", name)
		}
		if strings.Contains(page, "only the kept records were searched") != (name == "large") {
			t.Errorf("%s: a closed finding misstates what was searched", name)
		}
		if name == "over all" && strings.Contains(page, "Searched again") {
			t.Error("a search of records that were not kept is said to have been made again")
		}
		for _, o := range append(test.c.Challenge.Checks, test.c.Gate.Rules...) {
			if outcomeMeanings[o.ID] == "" {
				t.Errorf("%s has no words", o.ID)
			}
		}
	}
}

func TestAPublicCopyLooksNoBetterExaminedThanTheFullOne(t *testing.T) {
	data, err := viewOf(t, casetest.Honest(casetest.Large, casetest.Told)).Shown().Withhold(func(int, bundle.Kind) bool { return true })
	if err != nil {
		t.Fatal(err)
	}
	if page := HTML(View{Report: verified(data), Self: true}.Body()); !strings.Contains(page, "No rule examined 100 of them. The case keeps 6.") {
		t.Error(page)
	}
}

func TestAMaskedRecordShowsItsOtherValues(t *testing.T) {
	data, err := viewOf(t, casetest.Honest()).Shown().Mask(func(int, bundle.Kind) bool { return false }, func(n, field int) bool { return n == 2 && field == 4 })
	if err != nil {
		t.Fatal(err)
	}
	v := View{Report: verified(data), Self: true}
	if got := HTML(v.record(v.Shown().Case, 2, nil)); !strings.Contains(got, "InitialAccess") || !strings.Contains(got, "Masked in this copy: <code>IpAddress</code>") {
		t.Error(got)
	}
}

func TestWhatIfAndBreakItLeaveACaseOfFormat2AsItIs(t *testing.T) {
	for _, c := range []*bundle.Case{casetest.Honest(casetest.Told), casetest.Honest(casetest.Corrected)} {
		v := viewOf(t, c)
		before := HTML(v.Body())
		for n := 1; n <= len(c.Records); n++ {
			v.WhatIf([]int{n})
			var altered *verifier.Report
			if _, err := v.BreakRecord(n, func(data []byte) *verifier.Report { altered = verified(data); return altered }); err != nil {
				t.Fatal(err)
			}
			if parts := altered.Check(verifier.CheckParts); parts.Result != verifier.Fail || len(parts.Parts) != 1 || parts.Parts[0] != n {
				t.Errorf("record %d: %+v", n, parts)
			}
		}
		if _, lost := v.WhatIf([]int{1}); len(lost) != 1 || HTML(v.Body()) != before {
			t.Errorf("findings %v lose their support, or the case has changed", lost)
		}
		for _, q := range v.Shown().Case.Citations() {
			if !q.Holds {
				t.Errorf("the citation of record %d no longer holds", q.Record)
			}
		}
	}
}
