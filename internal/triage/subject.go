package triage

import (
	"context"

	"exhibit/bundle"
	"exhibit/internal/detect/claim"
	"exhibit/internal/evidence/guide"
	"exhibit/internal/evidence/intake"
	"exhibit/internal/triage/agent"
)

// A subject is what a case is about: a host's files, or one incident's alerts. Its methods are every step in which the
// pipeline treats the two differently.
type subject interface {
	// fill puts the records into a draft, with each source's counts and the sealed setup.
	fill(ctx context.Context, d *Draft, s *Settings) error
	agents(v *claim.View, d *Draft, s *Settings) ruleAgents
	// again returns the agents for a case that has been judged, before its findings are changed.
	again(v *claim.View) revisingAgents
	// regroup is called once the first findings are made.
	regroup(v *claim.View)
	indicators(c *bundle.Case) []bundle.Indicator
	// standing returns the rules' findings that stay in a case which a model judges. The model adds to them.
	standing(byRules *bundle.Case) (bundle.Detection, bundle.Investigation)
	// content returns a value that is equal for two revisions exactly when they have the same evidence.
	content(c *bundle.Case) any
	// checkCarried refuses a revision that cannot rest on the records which it takes from an earlier one.
	checkCarried(e intake.Evidence, earlier *bundle.Case, s *Settings) error
}

// ruleAgents are the six agents as fixed rules.
type ruleAgents interface {
	Detect() agent.Detection
	Survey() bundle.Graph
	Correlate() agent.Correlation
	Investigate() agent.Investigation
	concludingAgents
}

// revisingAgents work out again what follows from the findings, after an examiner or an assistant has changed those.
// They need nothing but the case.
type revisingAgents interface {
	// BuiltOn maps each finding that only built on a refuted finding to the number of that refuted finding.
	BuiltOn(refuted []int) map[int]int
	// Reconsider is called after the last change to the findings.
	Reconsider()
	concludingAgents
}

// concludingAgents are the agents that come after the findings.
type concludingAgents interface {
	Narrate(v *claim.View) []bundle.Episode
	Triage() agent.Triage
	Remediate() agent.Remediation
	Challenge() agent.Challenge
}

func subjectOf(kind string) subject {
	if kind == bundle.Collection {
		return hostSubject{}
	}
	return alertsSubject{isGUIDE: kind == guide.Kind}
}
