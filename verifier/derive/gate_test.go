package derive

import (
	"slices"
	"strings"
	"testing"

	"exhibit/bundle"
)

// autoCase meets every check and every rule.
func autoCase() *bundle.Case {
	c := new(bundle.Case)
	c.Intake.History = &bundle.History{Label: bundle.FalsePositive, Score: 9000, Bins: []bundle.Bin{{Right: 1000, Total: 1000}}}
	c.Detection.Findings = []bundle.Finding{{Status: bundle.Upheld, Techniques: []string{"T1078"}, Quotes: []bundle.Citation{{Holds: true}}}}
	c.Investigation.Findings = []bundle.Finding{
		{Status: bundle.Quarantined, Quotes: []bundle.Citation{{}}},
		{Status: bundle.Upheld, Absence: &bundle.Absence{Searched: 1}},
	}
	c.Correlation.Gaps = make([]bundle.Part[bundle.Text], 3)
	c.Triage = bundle.Triage{Label: bundle.FalsePositive, Confidence: 8500, RestsOn: []int{1}}
	c.Challenge.Opinion = bundle.Accept
	propose(c, bundle.FalsePositive, "close")
	return c
}

func propose(c *bundle.Case, label bundle.Label, names ...string) {
	c.Triage.Label, c.Intake.History.Label, c.Remediation.Actions = label, label, nil
	for _, name := range names {
		c.Remediation.Actions = append(c.Remediation.Actions, bundle.Action{Name: name, Target: bundle.Citation{Holds: true}})
	}
}

func TestChecksAndRules(t *testing.T) {
	type C = *bundle.Case
	const ungrounded = "VER-001 POL-002 POL-005"
	moreGaps := func(c C) { c.Correlation.Gaps = make([]bundle.Part[bundle.Text], 4) }
	noTechnique := func(c C) { c.Detection.Findings[0].Techniques = nil }
	history := func(c C, right, total int) { c.Intake.History.Bins[0] = bundle.Bin{Right: right, Total: total} }
	for _, test := range []struct {
		name    string
		edit    func(C)
		unmet   string
		verdict bundle.Verdict
	}{
		{"all is well", func(C) {}, "", bundle.Accept},
		{"a demoted finding", func(c C) { c.Detection.Findings[0].Status = bundle.Demoted }, "", bundle.Accept},
		{"its own quote", func(c C) { c.Triage.RestsOn, c.Triage.Quotes = nil, []bundle.Citation{{Holds: true}} }, "", bundle.Accept},
		{"a quote and an absence", func(c C) { c.Triage.RestsOn = []int{3, 1, 1} }, "", bundle.Accept},
		{"nothing quoted", func(c C) { c.Triage.RestsOn = nil }, ungrounded, bundle.Reject},
		{"an absence alone", func(c C) { c.Triage.RestsOn = []int{3} }, ungrounded, bundle.Reject},
		{"its own false quote", func(c C) { c.Triage.Quotes = []bundle.Citation{{}} }, ungrounded, bundle.Reject},
		{"a finding's false quote", func(c C) { c.Detection.Findings[0].Quotes[0].Holds = false }, ungrounded, bundle.Reject},
		{"a quarantined finding", func(c C) { c.Triage.RestsOn = []int{1, 2} }, ungrounded, bundle.Reject},
		{"a finding that does not exist", func(c C) { c.Triage.RestsOn = []int{1, 0} }, ungrounded, bundle.Reject},
		{"a finding past the last", func(c C) { c.Triage.RestsOn = []int{1, 4} }, ungrounded, bundle.Reject},
		{"a refuted finding", func(c C) { c.Detection.Findings[0].Status, c.Triage.Confidence = bundle.Refuted, 0 }, ungrounded, bundle.Reject},

		{"a target not found", func(c C) { c.Remediation.Actions[0].Target.Holds = false }, "VER-002 POL-005", bundle.Reject},
		{"not in the catalogue", func(c C) { propose(c, bundle.FalsePositive, Uncatalogued, "close") },
			"VER-002 VER-003 POL-001 POL-003 POL-004 POL-005", bundle.Reject},
		{"closing a true positive", func(c C) { propose(c, bundle.TruePositive, "close", "monitor") }, "VER-003 POL-003 POL-005", bundle.Reject},
		{"four gaps", moreGaps, "VER-004 POL-005", bundle.Escalate},
		{"four gaps, modestly", func(c C) { moreGaps(c); c.Triage.Confidence-- }, "", bundle.Accept},
		{"high risk", func(c C) { propose(c, bundle.TruePositive, "isolate_host") }, "POL-001", bundle.Accept},
		{"high risk, unsure", func(c C) { propose(c, bundle.TruePositive, "isolate_host"); c.Triage.Confidence-- }, "VER-005 POL-001 POL-005", bundle.Escalate},
		{"critical risk, unsure", func(c C) { propose(c, bundle.TruePositive, "isolate_server"); c.Triage.Confidence-- }, "VER-005 POL-001 POL-005", bundle.Escalate},
		{"medium risk, unsure", func(c C) { propose(c, bundle.TruePositive, "block_ip", "monitor"); c.Triage.Confidence-- }, "POL-001", bundle.Accept},
		{"no technique", noTechnique, "VER-006 POL-005", bundle.Escalate},
		{"a quarantined technique", func(c C) { noTechnique(c); c.Investigation.Findings[0].Techniques = []string{"T1078"} }, "VER-006 POL-005", bundle.Escalate},
		{"no technique, modestly", func(c C) { noTechnique(c); c.Triage.Confidence-- }, "", bundle.Accept},
		{"a similar case", func(c C) { noTechnique(c); c.Investigation.Similar = make([]bundle.Part[bundle.Text], 1) }, "", bundle.Accept},
		{"a fallback", func(c C) { c.Challenge.Agent.FellBack = true }, "VER-007 POL-005 POL-006", bundle.Escalate},

		{"no action", func(c C) { c.Remediation.Actions = nil }, "POL-001", bundle.Accept},
		{"no history", func(c C) { c.Intake.History, c.Triage.Confidence = nil, bundle.Certain }, "POL-004", bundle.Accept},
		{"history disagrees", func(c C) { c.Intake.History.Label = bundle.BenignPositive }, "POL-004", bundle.Accept},
		{"exactly at the floor", func(c C) { history(c, 36, 36) }, "", bundle.Accept},
		{"below the floor", func(c C) { history(c, 35, 35) }, "POL-004", bundle.Accept},
		{"a lower floor", func(c C) { history(c, 35, 35); propose(c, bundle.FalsePositive, "monitor") }, "", bundle.Accept},
		{"the highest floor", func(c C) { history(c, 35, 35); propose(c, bundle.FalsePositive, "close", "monitor") }, "POL-004", bundle.Accept},
		{"the challenger escalates", func(c C) { c.Challenge.Opinion = bundle.Escalate }, "POL-005", bundle.Escalate},
		{"the graver is the opinion", func(c C) { moreGaps(c); c.Challenge.Opinion = bundle.Reject }, "VER-004 POL-005", bundle.Reject},
		{"the graver is the first check", func(c C) { moreGaps(c); c.Triage.RestsOn = nil }, "VER-001 VER-004 POL-002 POL-005", bundle.Reject},
		{"the sealed verdict is not read", func(c C) { moreGaps(c); c.Challenge.Verdict = bundle.Accept }, "VER-004 POL-005", bundle.Escalate},
	} {
		t.Run(test.name, func(t *testing.T) {
			c := autoCase()
			test.edit(c)
			checks, verdict := Released().Structure(c)
			gate := Released().Gate(c)
			var unmet []string
			for _, o := range slices.Concat(checks, gate.Rules) {
				if !o.Met {
					unmet = append(unmet, o.ID)
				}
			}
			if got := strings.Join(unmet, " "); got != test.unmet || verdict != test.verdict {
				t.Errorf("unmet are %q with %s, want %q with %s", got, verdict, test.unmet, test.verdict)
			}
			if (gate.Route == bundle.Auto) != (test.unmet == "") {
				t.Errorf("the route is %s", gate.Route)
			}
		})
	}
}

func TestAnyStageThatFellBackNeedsReview(t *testing.T) {
	for i := range 6 {
		c := autoCase()
		c.Agents()[i].FellBack = true
		if got := Released().Gate(c).Route; got != bundle.Review {
			t.Errorf("agent %d: the route is %s", i+1, got)
		}
	}
}

func TestRiskIsTheRiskiestActions(t *testing.T) {
	for want, names := range map[bundle.Level][]string{
		bundle.Informational: nil,
		bundle.Low:           {"monitor"},
		bundle.Medium:        {"monitor", "block_ip"},
		bundle.High:          {"isolate_host", "block_ip"},
		bundle.Critical:      {"format_disk"},
	} {
		c := autoCase()
		propose(c, bundle.TruePositive, names...)
		if got := Released().Gate(c).Risk; got != want {
			t.Errorf("%v: got %s, want %s", names, got, want)
		}
	}
}
