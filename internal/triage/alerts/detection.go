package alerts

import (
	"slices"

	"exhibit/bundle"
	"exhibit/internal/detect/claim"
	"exhibit/internal/triage/agent"
	"exhibit/verifier/derive"
)

const mostSuspects = 50

// Detect turns each kind of signal into a finding, and names the entities that
// the signals are about, the gravest first.
func (a *Agents) Detect() agent.Detection {
	d := agent.Detection{Severity: bundle.Informational}
	for _, s := range signs {
		records := a.with(s.signal)
		if len(records) == 0 {
			continue
		}
		d.Findings = append(d.Findings, claim.Finding{
			Rule: s.rule, Severity: s.severity,
			Statement: text(s.says, bundle.Count(len(records), "record")), Quotes: a.quotesOf(records, s),
		})
		if derive.AtLeast(s.severity, d.Severity) {
			d.Severity = s.severity
		}
	}
	a.addListed(&d)
	if slices.ContainsFunc(a.with(strong), func(n int) bool { return is(a.Record(n).Get("Category"), "Ransomware") }) {
		d.Severity = bundle.Critical
	}
	d.Suspects = a.suspects()
	return d
}

func (a *Agents) suspects() []bundle.Entity {
	var suspects, named []bundle.Entity
	for _, n := range slices.Concat(a.with(strong), a.with(weak)) {
		named = a.AppendEntities(named[:0], n)
		for _, e := range named {
			if len(suspects) == mostSuspects {
				return suspects
			}
			if !slices.Contains(suspects, e) {
				suspects = append(suspects, e)
			}
		}
	}
	return suspects
}

// strength says how firmly an alert ties its entities together, for the graph.
// The three values only rank alerts; they are not measured probabilities.
func (a *Agents) strength(alert int) int {
	switch s := a.ofAlert[alert]; {
	case s.has(strong):
		return 9000
	case s.has(weak):
		return 7000
	}
	return 5000
}

// affected reports whether a record's entity is one that its alert says was hit.
func (a *Agents) affected(record int) bool { return a.signals[record-1].has(impacted | compromised) }

// quotesOf picks, where a record repeats a field, the value that gave the signal.
func (a *Agents) quotesOf(records []int, s sign) []claim.Quote {
	quotes := a.quotes(records, a.field(s.field))
	for i, q := range quotes {
		for _, f := range a.Record(q.Record).Fields {
			if f.Name == q.Field && a.signalsOf(&bundle.Record{Fields: []bundle.Field{f}}).has(s.signal) {
				quotes[i].Value = f.Value
				break
			}
		}
	}
	return quotes
}
