package host

import (
	"slices"

	"exhibit/bundle"
	"exhibit/internal/detect/claim"
	"exhibit/internal/detect/episode"
	"exhibit/internal/triage/agent"
)

// Narrate returns the episodes for v, which is the agents' own case, perhaps with a model's findings added.
func (a *Agents) Narrate(v *claim.View) []bundle.Episode { return episode.Tell(v, a.context) }

// gravest returns the findings of the first episode that have at least that weight, the heaviest first.
func (a *Agents) gravest(level bundle.Level) []int {
	if len(a.Case.Triage.Episodes) == 0 {
		return nil
	}
	own := episode.Findings(&a.Case.Triage.Episodes[0])
	return slices.DeleteFunc(a.weighty(level), func(n int) bool { return !slices.Contains(own, n) })
}

// mostGrounds keeps a conclusion readable.
const mostGrounds = 12

// grounds returns the decisive findings and then, of some others, one for each rule.
func (a *Agents) grounds(decisive, others []int) []int {
	findings, grounds := a.Case.Findings(), slices.Clone(decisive)
	for _, n := range others {
		if len(grounds) < mostGrounds && !slices.ContainsFunc(grounds, func(m int) bool { return findings[m-1].Rule == findings[n-1].Rule }) {
			grounds = append(grounds, n)
		}
	}
	slices.Sort(grounds)
	return grounds
}

// Triage goes by the gravest episode alone, so that unrelated findings cannot add up to an attack.
func (a *Agents) Triage() agent.Triage {
	grave := a.gravest(bundle.High)
	if j := episode.Judge(a.Case.Findings(), grave); j.Confidence > 0 {
		return agent.Triage{Label: bundle.TruePositive, Confidence: agent.Confidence(j.Confidence), RestsOn: a.grounds(j.Decisive, grave), Reasons: j.Reasons}
	}
	t := agent.Triage{Label: bundle.Inconclusive}
	switch light := a.weighty(bundle.Low); {
	case len(grave) > 0:
		t.RestsOn, t.Reasons = a.grounds(nil, a.gravest(bundle.Medium)), "There is a grave finding, but nothing independent of it in the same episode bears it out. It needs a look soon."
	case len(light) > 0:
		t.RestsOn, t.Reasons = a.grounds(nil, light), "Some things are flagged, but none is grave, and ordinary use can give each of them."
	default:
		t.Quotes, t.Reasons = a.AnyQuote(), "No rule or check flags anything of weight. That does not show that nothing happened: they know only what was written into them."
	}
	return t
}
