package triage

import (
	"fmt"
	"strings"

	"exhibit/bundle"
	"exhibit/internal/triage/tools"
)

// A tracer tells what becomes of one case. Its tell is nil if nobody listens.
type tracer struct {
	*bundle.Case
	tell func(incident bundle.Text, line string)
}

func (s *Settings) tracer(c *bundle.Case) tracer { return tracer{c, s.Trace} }

func (t tracer) say(format string, args ...any) {
	t.tell(t.Intake.Incident.Value, fmt.Sprintf(format, args...))
}

func (t tracer) call(call bundle.Call) {
	switch {
	case t.tell == nil:
	case call.Tool == "":
		t.say("  model asked, in %d bytes: %s", len(call.Prompt.Value), tools.Clip(call.Reply.Value, 300))
	default:
		t.say("  tool %s %s: %s", call.Tool, tools.Clip(call.Prompt.Value, 200), tools.Clip(call.Reply.Value, 200))
	}
}

// stage reports on the stage that has just ended.
func (t tracer) stage(i int) {
	if t.tell == nil {
		return
	}
	name := bundle.Stages[i]
	if 0 < i && i <= len(t.Agents()) && t.Agents()[i-1].FellBack {
		t.say("%s: the model's stage fell back (%s)", name, t.Agents()[i-1].Cause)
	}
	switch name {
	case "intake":
		read, examined, kept := t.Counts()
		t.say("intake: %s read, %d examined, %d kept", bundle.Count(read, "record"), examined, kept)
	case "detection":
		t.findings(name, t.Detection.Findings, 0)
	case "correlation":
		t.say("correlation: %s, %s", bundle.Count(len(t.Correlation.Grouping.Value.Clusters), "cluster"), bundle.Count(len(t.Correlation.Gaps), "gap"))
	case "investigation":
		t.findings(name, t.Investigation.Findings, len(t.Detection.Findings))
		t.say("investigation: %s", bundle.Count(len(t.Triage.Episodes), "episode"))
	case "triage":
		t.say("triage: %s, by the %s: %s", t.Triage.Label, t.Triage.Author, tools.Clip(t.Triage.Reasons.Value, 300))
	case "remediation":
		t.say("remediation, simulated: %s", strings.Join(each(t.Remediation.Actions, func(a bundle.Action) string { return fmt.Sprintf("%s (%s)", a.Name, a.Author) }), ", "))
	case "challenge":
		t.say("challenge: %s, with %s%s", t.Challenge.Verdict, bundle.Count(len(t.Challenge.Objections), "objection"), unmet(t.Challenge.Checks))
	default:
		t.say("gate: %s%s", t.Gate.Route, unmet(t.Gate.Rules))
	}
}

func (t tracer) findings(stage string, findings []bundle.Finding, before int) {
	authors := map[bundle.Author]int{}
	for i, f := range findings {
		authors[f.Author]++
		votes := each(f.Votes, func(v bundle.Vote) string { return fmt.Sprintf("; %s %s it", v.Skeptic, v.Status) })
		t.say("  finding %d, by the %s: %s, %s, %s%s", before+i+1, f.Author, f.Rule, f.Severity, f.Status, strings.Join(votes, ""))
	}
	byModel := ""
	if t.Detection.Agent.Backend == bundle.Model {
		byModel = fmt.Sprintf(", %d by the model", authors[bundle.ByModel])
	}
	t.say("%s: %s by the rules%s", stage, bundle.Count(authors[bundle.ByRules], "finding"), byModel)
}

func unmet(outcomes []bundle.Outcome) (text string) {
	for _, o := range outcomes {
		if !o.Met {
			text += " " + o.ID
		}
	}
	if text == "" {
		return ""
	}
	return "; not met:" + text
}
