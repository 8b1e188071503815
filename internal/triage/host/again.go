package host

import (
	"exhibit/bundle"
	"exhibit/internal/detect/claim"
	"exhibit/internal/detect/episode"
)

// Again returns agents for a case that has been judged, before its findings are changed. They
// have no rules, so they cannot detect, correlate or investigate. They can do all that comes after.
func Again(v *claim.View) *Agents { return &Agents{View: v, context: episode.Recall(v)} }

// BuiltOn returns the findings that fall with some refuted ones, each with one of those.
func (a *Agents) BuiltOn(refuted []int) map[int]int { return episode.BuiltOn(a.Case, refuted) }

// Reconsider draws the suspects, the graph and the key records from the findings that now stand.
func (a *Agents) Reconsider() {
	c, findings := a.Case, a.Case.Findings()
	if c.Detection.Agent.Backend != bundle.Builtin {
		return // they are a model's word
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
