package model

import (
	"context"
	"slices"

	"exhibit/bundle"
	"exhibit/internal/triage/agent"
	"exhibit/internal/triage/alerts"
)

// Challenge puts the fixed rubric to the model, and takes its closing summary.
// The verdict follows from the grounds. Its default is to escalate.
func (a *Agents) Challenge(ctx context.Context) (agent.Challenge, bundle.Agent, error) {
	var reply struct {
		Rubric map[bundle.Ground]struct {
			Reason  bundle.Text `json:"reason"`
			Applies bool        `json:"applies"`
		} `json:"rubric"`
		Summary bundle.Text `json:"summary"`
		Cites   []int       `json:"summaryCites"`
	}
	s := a.begin()
	for _, o := range alerts.New(a.view).HistoryObjections() {
		a.doubt(o.Ground, o.Reason)
	}
	if ok, err := s.ask(ctx, challengeTask, a.gatherDecision(), &reply); !ok {
		return agent.Challenge{Verdict: verdictOf(bundle.Escalate, a.doubts), Objections: a.doubts}, s.work(), err
	}
	var objections []agent.Objection
	for _, ground := range bundle.Grounds {
		if answer := reply.Rubric[ground]; answer.Applies {
			objections = append(objections, agent.Objection{Ground: ground, Reason: answer.Reason})
		}
	}
	if a.outrunsRules() {
		a.doubt(bundle.Miscalibrated, "The fixed rules would not let this case pass without a human, and a model alone may not.")
	}
	objections = append(objections, a.doubts...)
	return agent.Challenge{Verdict: verdictOf(bundle.Accept, objections), Objections: objections, Summary: a.summary(reply.Summary, reply.Cites)}, s.work(), nil
}

// verdictOf returns the given verdict, or a graver one if the objections call for it.
func verdictOf(verdict bundle.Verdict, objections []agent.Objection) bundle.Verdict {
	for _, o := range objections {
		if o.Ground == bundle.EvidenceContradicts || o.Ground == bundle.StepsContradict {
			return bundle.Reject
		}
		verdict = bundle.Escalate
	}
	return verdict
}

// doubt raises an objection that the model cannot lift.
func (a *Agents) doubt(ground bundle.Ground, reason bundle.Text) {
	a.doubts = append(a.doubts, agent.Objection{Ground: ground, Reason: reason, ByCode: true})
}

// outrunsRules reports whether the gate would say auto where the fixed rules do
// not. A model that obeys a planted instruction controls the label, the actions,
// the confidence, the gaps and its own challenger, so no check of those alone
// would do. The rules read no prose.
func (a *Agents) outrunsRules() bool {
	unopposed := *a.view.Case
	unopposed.Challenge.Opinion = bundle.Accept
	rulesAgree := a.baseline.Gate.Route == bundle.Auto && a.baseline.Triage.Label == unopposed.Triage.Label
	return !rulesAgree && a.view.Policy.Gate(&unopposed).Route == bundle.Auto
}

// summary is nil unless it cites findings, and all of them have weight. Code cannot tell which
// of its sentences rest on a rejected claim, so it drops the whole text.
func (a *Agents) summary(text bundle.Text, cites []int) *agent.Summary {
	findings := a.view.Case.Findings()
	unsound := func(n int) bool { return n < 1 || n > len(findings) || !findings[n-1].HasWeight() }
	if len(cites) == 0 || slices.ContainsFunc(cites, unsound) {
		return nil
	}
	return &agent.Summary{Text: text, Findings: slices.Sorted(slices.Values(distinct(cites)))}
}
