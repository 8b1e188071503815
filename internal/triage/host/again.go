package host

import (
	"exhibit/bundle"
	"exhibit/internal/detect/claim"
	"exhibit/internal/detect/episode"
)

// Again returns agents for a case that has been judged. Call it before the findings are changed. The agents have no
// rules, so they cannot detect, correlate or investigate, but they can do every later step.
func Again(v *claim.View) *Agents { return &Agents{View: v, context: episode.Recall(v)} }

// BuiltOn maps each finding that only built on a refuted finding to the number of that refuted finding.
func (a *Agents) BuiltOn(refuted []int) map[int]int { return episode.BuiltOn(a.Case, refuted) }

// Reconsider draws the suspects, the graph and the key records from the findings that now stand.
func (a *Agents) Reconsider() {
	c, findings := a.Case, a.Case.Findings()
	if c.Detection.Agent.Backend != bundle.Builtin {
		return // a model chose the suspects, and cannot be asked again
	}
	var suspects []bundle.Entity
	for _, n := range a.weighty(bundle.Medium) {
		for _, q := range findings[n-1].Quotes {
			suspects = a.appendSuspects(suspects, []claim.Quote{claim.QuoteOf(q)})
		}
	}
	c.Detection.Suspects = bundle.Hold(suspects)
	c.Correlation.Graph, c.Correlation.KeyRecords = bundle.Hold(a.Survey()), a.keyRecords()
}
