package host

import (
	"slices"
	"time"

	"exhibit/bundle"
	"exhibit/internal/detect/claim"
	"exhibit/internal/detect/party"
	"exhibit/internal/triage/agent"
	"exhibit/verifier/derive"
)

// Detect reports what each kind of evidence shows by itself, the gravest first and then in order of time.
func (a *Agents) Detect() agent.Detection {
	d := agent.Detection{Severity: bundle.Informational}
	matches, fired := a.detector.Match(a.rules)
	for _, rule := range fired {
		d.Rules = append(d.Rules, bundle.Text(rule.Text))
	}
	listed, indicators := a.Intel.MatchAll(a.View, a.detector.IsGiven)
	d.Rules = append(d.Rules, indicators...)
	followed := a.follow(matches)
	d.Findings = append(followed, a.choose(slices.Concat(matches, a.detector.Signs(), listed))...)
	a.context.Note(d.Findings)
	slices.SortStableFunc(d.Findings, func(x, y claim.Finding) int { return a.timeOf(x).Compare(a.timeOf(y)) })
	claim.SortGravestFirst(d.Findings)
	for _, f := range d.Findings {
		if d.Severity == bundle.Informational {
			d.Severity = f.Severity
		}
		if derive.AtLeast(f.Severity, bundle.Medium) {
			d.Suspects = a.appendSuspects(d.Suspects, f.Quotes)
		}
	}
	return d
}

// timeOf puts a finding with no time after all others.
func (a *Agents) timeOf(f claim.Finding) time.Time {
	if len(f.Quotes) > 0 {
		if at := party.Moment(a.Record(f.Quotes[0].Record)); !at.IsZero() {
			return at
		}
	}
	return time.Date(10000, 1, 1, 0, 0, 0, 0, time.UTC)
}

const mostSuspects = 50

// appendSuspects takes only what a finding quotes, not all that its records name.
func (a *Agents) appendSuspects(suspects []bundle.Entity, quotes []claim.Quote) []bundle.Entity {
	for _, q := range quotes {
		for _, e := range a.AppendEntities(nil, q.Record) {
			isKnown := slices.ContainsFunc(suspects, func(s bundle.Entity) bool { return node(s) == node(e) })
			if e.Field == q.Field && isActor(e) && !isKnown && len(suspects) < mostSuspects {
				suspects = append(suspects, e)
			}
		}
	}
	return suspects
}
