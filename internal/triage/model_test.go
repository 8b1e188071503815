package triage

import (
	"slices"
	"strings"
	"testing"
	"time"

	"exhibit/bundle"
	"exhibit/internal/evidence/intake"
	"exhibit/internal/llm"
	"exhibit/internal/testkit/llmtest"
	"exhibit/internal/triage/model"
	"exhibit/verifier"
)

// dismissed returns the case of a scripted model that closes whatever it is given.
func dismissed(t *testing.T, s Settings, row string) *bundle.Case {
	t.Helper()
	return judgedBy(t, llmtest.Analyst{Label: "BenignPositive", Action: "close"}.Script(), s, row)
}

func judgedBy(t *testing.T, script llmtest.Script, s Settings, row string) *bundle.Case {
	t.Helper()
	server := llmtest.Start(t, script)
	client, err := llm.NewClient(llm.Config{Model: "scripted", URL: server.OpenAI})
	if err != nil {
		t.Fatal(err)
	}
	ruled := runRowsWith(t, &s, row)
	s.Model = &model.Config{Model: "scripted", Source: client}
	c, err := begin(t.Context(), ruled.Intake.Kind, ruled.Intake.Incident.Value, intake.Evidence{Portions: intake.PortionsOf(ruled)}, &s)
	if err != nil {
		t.Fatal(err)
	}
	c.Revision, c.Seed = 1, bundle.Digest{1}
	if err := s.Judge(t.Context(), c, time.Now); err != nil {
		t.Fatal(err)
	}
	return c.Case
}

func TestHistoryObjectsToAModelToo(t *testing.T) {
	s := *withHistory(t, pastRows())
	for detector, want := range map[string]struct {
		verdict bundle.Verdict
		says    string
	}{
		"routine": {bundle.Accept, ""},
		"grave":   {bundle.Reject, "usually a real attack"},
		"risky":   {bundle.Escalate, "1 chance in 50"},
		"theirs":  {bundle.Escalate, "no graded case"},
	} {
		c := seal(t, dismissed(t, s, "DetectorId="+detector)).Case
		said := slices.ContainsFunc(c.Challenge.Objections, func(o bundle.Objection) bool {
			return o.ByCode && strings.Contains(string(o.Reason.Value), want.says)
		})
		if accepted := want.verdict == bundle.Accept; c.Challenge.Verdict != want.verdict || said == accepted || accepted != (c.Gate.Route == bundle.Auto) {
			t.Errorf("%s: %s, %s, %+v", detector, c.Challenge.Verdict, c.Gate.Route, c.Challenge.Objections)
		}
	}
}

func TestAModelIsCreditedOnlyWithWhatItReturned(t *testing.T) {
	authors := func(c *bundle.Case) (list []bundle.Author) {
		for _, f := range c.Findings() {
			if strings.HasPrefix(f.Rule, "model/") != (f.Author == bundle.ByModel) || slices.ContainsFunc(f.Votes, func(v bundle.Vote) bool { return v.Author != bundle.ByRules }) {
				t.Errorf("%s is credited to the %s, with the votes %+v", f.Rule, f.Author, f.Votes)
			}
		}
		list = append(list, c.Triage.Author)
		for _, a := range c.Remediation.Actions {
			list = append(list, a.Author)
		}
		return list
	}
	rules, byModel := bundle.ByRules, bundle.ByModel
	for name, test := range map[string]struct {
		script llmtest.Script
		row    string
		want   []bundle.Author
	}{
		"its own label and action": {llmtest.Analyst{Label: "Inconclusive", Action: "monitor"}.Script(), "", []bundle.Author{byModel, byModel}},
		// Code adds the closing that a dismissal needs.
		"an action that code adds": {llmtest.Analyst{Label: "BenignPositive", Action: "monitor"}.Script(), "", []bundle.Author{byModel, rules, byModel}},
		"every stage falls back":   {llmtest.Always(llmtest.Reply("?")), badFile, []bundle.Author{rules, rules}},
	} {
		if got := authors(seal(t, judgedBy(t, test.script, Settings{Policy: policy, Marking: DefaultMarking}, test.row)).Case); !slices.Equal(got, test.want) {
			t.Errorf("%s: %v, want %v", name, got, test.want)
		}
	}
}

func TestReplayHoldsAModelsCaseToItsReplies(t *testing.T) {
	s := *withHistory(t, pastRows())
	for name, lie := range map[string]func(*bundle.Case){
		"":                    func(*bundle.Case) {},
		"other reasons":       func(c *bundle.Case) { c.Triage.Reasons.Value += "!" },
		"another summary":     func(c *bundle.Case) { c.Challenge.Summary.Text.Value += "!" },
		"another prompt":      func(c *bundle.Case) { c.Triage.Agent.Calls[0].Prompt.Value += " " },
		"no reply":            func(c *bundle.Case) { c.Triage.Agent.Calls = nil },
		"an unreadable reply": func(c *bundle.Case) { c.Triage.Agent.Calls[0].Reply.Value = "?" },
		"an unasked reply":    func(c *bundle.Case) { c.Triage.Agent.Calls = slices.Repeat(c.Triage.Agent.Calls, 2) },
		"fewer tokens":        func(c *bundle.Case) { c.Triage.Agent.Tokens.Value.Input-- },
		"another model":       func(c *bundle.Case) { c.Detection.Agent.Model.Value = "famous" },
	} {
		c, want := dismissed(t, s, "DetectorId=routine"), verifier.Fail
		if lie(c); name == "" {
			want = verifier.Unknown // it has no original
		}
		if r, err := Replay(t.Context(), seal(t, c), nil, ReplayOptions{}); err != nil || r.Result != want || cameOutTheSame(r) != (name == "") {
			t.Errorf("%s: %+v, %v", name, r, err)
		}
	}
}
