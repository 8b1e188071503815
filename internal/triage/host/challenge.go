package host

import (
	"slices"

	"exhibit/bundle"
	"exhibit/internal/detect/episode"
	"exhibit/internal/triage/agent"
	"exhibit/verifier/derive"
)

// Challenge judges the other steps against the findings themselves.
func (a *Agents) Challenge() agent.Challenge {
	c := agent.Challenge{Verdict: bundle.Accept}
	escalate := func(ground bundle.Ground, reason bundle.Text) {
		c.Verdict, c.Objections = bundle.Escalate, append(c.Objections, agent.Objection{Ground: ground, Reason: reason})
	}
	findings, grave := a.Case.Findings(), a.weighty(bundle.High)
	corroborated := slices.ContainsFunc(grave, func(n int) bool { return episode.IsCorroborated(findings[n-1]) })
	for i, proposed := range a.Case.Remediation.Actions {
		if action := a.Policy.Action(proposed.Name); action != nil && derive.AtLeast(action.Risk, bundle.High) && !corroborated {
			escalate(bundle.OutOfProportion, text("Action %d is high-risk, and no second kind of evidence bears out any grave finding.", i+1))
			break
		}
	}
	if len(grave) > 0 && a.Case.Triage.Label != bundle.TruePositive {
		escalate(bundle.OutOfProportion, text("Finding %d is grave and unexplained, and nothing but watching is proposed.", grave[0]))
	}
	for i := 1; i < len(a.Case.Triage.Episodes); i++ {
		if episode.Judge(findings, episode.Findings(&a.Case.Triage.Episodes[i])).Confidence > 0 {
			escalate(bundle.OutOfProportion, text("Episode %d shows an attack too, and the response answers only the first.", i+1))
			break
		}
	}
	if len(a.Case.Remediation.Actions) >= mostActions {
		escalate(bundle.OutOfProportion, text("The response stops at %d actions, and the episode may need more.", mostActions))
	}
	unread := slices.ContainsFunc(a.Case.Intake.Sources, func(s bundle.Source) bool { return s.Status == bundle.PartlyRead })
	if unread && a.Case.Triage.Label != bundle.TruePositive {
		escalate(bundle.Miscalibrated, "Some files were only partly read, and what was lost may change the label.")
	}
	return c
}
