package alerts

import (
	"slices"

	"exhibit/internal/detect"
	"exhibit/internal/detect/claim"
	"exhibit/internal/detect/intel"
	"exhibit/internal/triage/agent"
	"exhibit/verifier/derive"
)

// addListed adds a finding for each indicator of threat intelligence that matched, with quotes from its first few records.
func (a *Agents) addListed(d *agent.Detection) {
	matches, indicators := a.Intel.MatchAll(a.View, nil)
	claim.SortGravestFirst(matches)
	var listed []claim.Finding
	places, dropped := map[[2]string]int{}, 0
	for _, m := range matches {
		key := [2]string{m.Family, string(m.Statement)}
		switch at, isKnown := places[key]; {
		case isKnown:
			if listed[at].Covers++; listed[at].Covers <= mostQuotes {
				listed[at].Quotes = append(listed[at].Quotes, m.Quotes...)
			}
		case len(listed) < detect.MostFindings:
			places[key], listed = len(listed), append(listed, m)
		default:
			dropped++
		}
	}
	for i := range listed {
		f := &listed[i]
		if f.Covers > 1 {
			f.Statement += text(" There are %d such matches.", f.Covers)
		}
		if dropped > 0 && i == len(listed)-1 {
			f.Statement += text(" There are %d more of other indicators, which weigh no more and have no finding.", dropped)
		}
		if derive.AtLeast(f.Severity, d.Severity) {
			d.Severity = f.Severity
		}
	}
	d.Findings, d.Rules = append(d.Findings, listed...), indicators
}

// weighListed turns a dismissal into Inconclusive if threat intelligence matched: neither the detectors nor past grades
// knew of the listing. A match does not make it an attack, since the alert may be about a listed address that was blocked.
func (a *Agents) weighListed(t agent.Triage) agent.Triage {
	var listed []int
	for i, f := range a.Case.Findings() {
		if intel.IsRule(f.Rule) && f.HasWeight() && len(listed) < mostQuotes {
			listed = append(listed, i+1)
		}
	}
	switch {
	case listed == nil:
		return t
	case agent.Dismisses(t.Label):
		return a.inconclusive(listed, text("Without threat intelligence the label would be %s, but something in the incident is listed there. A human should look at it.", t.Label))
	}
	t.RestsOn = slices.Concat(t.RestsOn, listed)
	t.Reasons += " Something in the incident is listed in threat intelligence."
	return t
}
