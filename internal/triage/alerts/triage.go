package alerts

import (
	"slices"

	"exhibit/bundle"
	"exhibit/internal/detect/claim"
	"exhibit/internal/triage/agent"
)

// Narrate returns no episode: an export's incident is one already, and is told by its alerts.
func (*Agents) Narrate(*claim.View) []bundle.Episode { return nil }

// Triage weighs what the records say against how such alerts were graded before.
func (a *Agents) Triage() agent.Triage { return a.weighListed(a.weighHistory(a.triageByRules())) }

// triageByRules takes the first rule that the findings meet. Its confidences
// only rank its own rules; the gate never uses them.
func (a *Agents) triageByRules() agent.Triage {
	hostile, chain := a.weighty(rulesOf(strong)...), a.weighty(ruleChain)
	suspicious, tests := a.weighty(rulesOf(weak)...), a.weighty(rulesOf(testTool)...)
	clean, absence := a.weighty(rulesOf(cleared)...), a.weighty(ruleNoVerdict)
	switch {
	case len(hostile) > 0:
		support := slices.Concat(hostile, chain, a.weighty(ruleTechniques))
		return agent.Triage{
			Label: bundle.TruePositive, Confidence: min(5000+1000*agent.Confidence(len(support)), 9000), RestsOn: support,
			Reasons: "A detector's own judgement marks something in this incident as hostile, and no test tool explains it.",
		}
	case len(chain) > 0:
		return agent.Triage{
			Label: bundle.TruePositive, Confidence: 5500, RestsOn: slices.Concat(suspicious, chain),
			Reasons: "Nothing is marked as hostile outright, but suspicious alerts on shared entities cover several stages of an attack.",
		}
	case len(suspicious) > 0:
		return a.inconclusive(suspicious, "Something is marked as suspicious, but nothing bears that out and nothing clears it.")
	case len(tests)+len(clean) > 0 && a.lacksAlerts():
		return a.inconclusive(slices.Concat(tests, clean), "Some of the evidence is explained or was found clean, but the incident may have more than was read.")
	case len(tests) > 0 && a.everyAlertHas(testTool|cleared) && !a.hasAlertWithNoID():
		return agent.Triage{
			Label: bundle.BenignPositive, Confidence: 7000, RestsOn: tests,
			Reasons: "The detection is real, but what it caught is a test file or an attack simulator, and nothing else is flagged.",
		}
	case len(clean) > 0 && len(absence) > 0 && a.everyAlertIsClearedTwice() && !a.hasAlertWithNoID():
		return agent.Triage{
			Label: bundle.FalsePositive, Confidence: 5500, RestsOn: slices.Concat(clean, absence),
			Reasons: "In every alert the detector found no threat in two kinds of evidence, and nothing is flagged.",
		}
	case len(tests)+len(clean) > 0:
		return a.inconclusive(slices.Concat(tests, clean), "Some of the evidence is explained or was found clean, but not enough to dismiss every alert.")
	}
	return a.inconclusive(nil, "The alerts carry no verdict, suspicion or role that would decide it either way.")
}

// hasAlertWithNoID reports whether an alert is missing from a.Alerts, so that what holds for all of those may not hold for it.
func (a *Agents) hasAlertWithNoID() bool {
	return slices.ContainsFunc(a.Case.Records, func(r bundle.Part[bundle.Record]) bool {
		return r.Value.Get("Level") == "alert" && r.Value.Get("AlertId") == ""
	})
}

func (a *Agents) everyAlertHas(signals signal) bool {
	return len(a.ofAlert) > 0 && !slices.ContainsFunc(a.ofAlert, func(s signal) bool { return !s.has(signals) })
}

// everyAlertIsClearedTwice reports whether each alert has two kinds of entity that were found clean.
// One is not enough, because real attacks often have one piece of evidence that is clean.
func (a *Agents) everyAlertIsClearedTwice() bool {
	for _, alert := range a.Alerts {
		kinds := map[bundle.Text]bool{}
		for _, n := range alert.Records {
			if a.signals[n-1].has(cleared) {
				kinds[a.Record(n).Get("EntityType")] = true
			}
		}
		if len(kinds) < 2 {
			return false
		}
	}
	return len(a.Alerts) > 0
}

// inconclusive quotes the first alert, to show what was left open.
func (a *Agents) inconclusive(restsOn []int, reasons bundle.Text) agent.Triage {
	t := agent.Triage{Label: bundle.Inconclusive, RestsOn: restsOn, Reasons: reasons}
	for _, field := range []bundle.Text{"Category", "AlertId", "IncidentId"} {
		if q := a.Quote(1, field); a.Holds(q) {
			t.Quotes = append(t.Quotes, q)
			break
		}
	}
	return t
}
