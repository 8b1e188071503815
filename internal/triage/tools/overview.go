package tools

import (
	"fmt"

	"exhibit/bundle"
	"exhibit/internal/evidence/coverage"
	"exhibit/internal/evidence/intake"
)

// Overview says what the case holds, and what was concluded.
type Overview struct{}

func (Overview) run(b *call) (any, []int) { return overviewOf(b.view.Case, b.rest, b.standing), nil }

// Findings lists those numbered above After.
type Findings struct {
	After int `json:"after"`
}

func (q Findings) run(b *call) (any, []int) { return findingsOf(b.view.Case, q.After), nil }

// overviewOf leaves out the files' names and the notes, as the agents' prompts do.
func overviewOf(c *bundle.Case, rest *intake.Rest, standing string) any {
	kinds, files, statuses := map[string]int{}, map[string]int{}, map[bundle.Status]int{}
	for i := range c.Records {
		if r := &c.Records[i]; r.Withheld {
			kinds["withheld, and so not searched"]++
		} else {
			kinds[r.Value.Kind]++
		}
	}
	unkept := 0
	for _, s := range coverage.Evidence(c) {
		files[s.Status.String()]++
		unkept += s.Read - s.Kept
	}
	if rest.Len() > 0 {
		kinds[fmt.Sprintf("not kept in the case: searched in its originals, and numbered from %d", len(c.Records)+1)] = rest.Len()
	} else if unkept > 0 {
		kinds["not kept in the case, and not searched, since its originals were not given"] = unkept
	}
	for _, f := range c.Findings() {
		statuses[f.Status]++
	}
	return map[string]any{
		"standing": standing, "synthetic": c.Synthetic, "marking": c.Marking, "records": kinds, "files": files, "findings": statuses,
		"label": c.Triage.Label, "reasons": shown(c.Triage.Reasons), "restsOn": c.Triage.RestsOn, "keyRecords": c.Correlation.KeyRecords,
		"techniques": c.Techniques(), "gate": c.Gate.Route, "simulatedActions": c.ActionNames(),
	}
}

func shown(p bundle.Part[bundle.Text]) string {
	if p.Withheld {
		return "(withheld)"
	}
	return Clip(p.Value, 600)
}

func findingsOf(c *bundle.Case, after int) any {
	const most = 10
	all, page := c.Findings(), []any{}
	for i := after; i < min(len(all), after+most); i++ {
		f := all[i]
		quotes, votes := []any{}, []any{}
		for _, q := range f.Quotes[:min(len(f.Quotes), most)] {
			value := bundle.Part[bundle.Text]{Withheld: q.Quote.Withheld, Value: q.Quote.Value.Value}
			quotes = append(quotes, map[string]any{"record": q.Record, "field": Clip(q.Quote.Value.Field, 80), "value": shown(value), "found": q.Holds})
		}
		for _, v := range f.Votes {
			votes = append(votes, map[string]any{"skeptic": v.Skeptic, "status": v.Status, "reason": shown(v.Reason)})
		}
		page = append(page, map[string]any{
			"number": i + 1, "rule": f.Rule, "severity": f.Severity, "status": f.Status, "techniques": f.Techniques,
			"statement": shown(f.Statement), "quotes": quotes, "votes": votes,
		})
	}
	return map[string]any{"total": len(all), "findings": page}
}
