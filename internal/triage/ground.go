package triage

import (
	"exhibit/bundle"
	"exhibit/internal/detect/claim"
	"exhibit/internal/detect/episode"
	"exhibit/internal/detect/skeptic"
	"exhibit/internal/triage/agent"
	"exhibit/verifier/derive"
)

// A grounder writes into a case what the rules, a model, an assistant or an examiner says, and looks up each claim in
// the records. An agent's claim that does not hold is kept, and marked as rejected.
type grounder struct {
	*claim.View
	subject
	rules concludingAgents
}

func (s *Settings) grounder(c *bundle.Case) grounder {
	return grounder{View: claim.NewView(c, s.Policy), subject: subjectOf(c.Intake.Kind)}
}

func (g grounder) detection(reply agent.Detection) {
	s := &g.Case.Detection
	s.Severity, s.Suspects, s.Findings = reply.Severity, bundle.Hold(reply.Suspects), append(s.Findings, each(reply.Findings, g.Ground)...)
	s.Rules = append(s.Rules, each(reply.Rules, bundle.Hold)...)
	skeptic.Try(g.View, g.Case.Findings())
	g.group()
}

func (g grounder) group() {
	g.regroup(g.View)
	g.Case.Correlation.Grouping = bundle.Hold(g.Policy.Group(g.Case.Records, g.Alerts))
}

func (g grounder) correlation(reply agent.Correlation) {
	s := &g.Case.Correlation
	s.KeyRecords, s.Gaps = reply.KeyRecords, each(reply.Gaps, bundle.Hold)
}

func (g grounder) investigation(reply agent.Investigation) {
	s := &g.Case.Investigation
	s.Findings, s.Similar = append(s.Findings, each(reply.Findings, g.Ground)...), each(reply.Similar, bundle.Hold)
	s.Rounds = skeptic.Try(g.View, g.Case.Findings())
	g.narrate()
}

// narrate tells the episodes of the findings that stand, and lists their indicators.
func (g grounder) narrate() {
	s := &g.Case.Investigation
	g.Case.Triage.Episodes, s.Indicators = g.rules.Narrate(g.View), nil
	if list := g.indicators(g.Case); len(list) > 0 {
		s.Indicators = new(bundle.Hold(list))
	}
}

func (g grounder) triage(reply agent.Triage) {
	s, findings := &g.Case.Triage, len(g.Case.Findings())
	s.Label, s.Confidence, s.Reasons = reply.Label, int(reply.Confidence), bundle.Hold(reply.Reasons)
	s.Quotes, s.Credit = each(reply.Quotes, g.Cite), claim.Credit(reply.Author)
	s.RestsOn = each(reply.RestsOn, func(n int) int {
		if n < 1 || n > findings {
			return 0
		}
		return n
	})
}

func (g grounder) remediation(reply agent.Remediation) {
	g.Case.Remediation.Actions = each(reply.Actions, g.action)
}

func (g grounder) action(a agent.Action) bundle.Action {
	name := string(a.Name)
	if g.Policy.Action(name) == nil {
		name = derive.Uncatalogued // an agent's own word could hold evidence
	}
	return bundle.Action{Name: name, Target: g.Cite(a.Target), Undo: bundle.Hold(a.Undo), Credit: claim.Credit(a.Author), Episode: episode.Of(g.Case, a.Target.Record)}
}

func (g grounder) challenge(reply agent.Challenge) {
	s := &g.Case.Challenge
	s.Opinion = reply.Verdict
	s.Objections = each(reply.Objections, func(o agent.Objection) bundle.Objection {
		return bundle.Objection{Ground: o.Ground, Reason: bundle.Hold(o.Reason), ByCode: o.ByCode}
	})
	if reply.Summary != nil {
		s.Summary = &bundle.Summary{Text: bundle.Hold(reply.Summary.Text), Findings: reply.Summary.Findings}
	}
	s.Checks, s.Verdict = g.Policy.Structure(g.Case)
}

func each[A, B any](list []A, convert func(A) B) []B {
	converted := make([]B, len(list))
	for i, item := range list {
		converted[i] = convert(item)
	}
	return converted
}
