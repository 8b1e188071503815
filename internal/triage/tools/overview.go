package tools

import (
	"encoding/json"
	"fmt"
	"slices"

	"exhibit/bundle"
	"exhibit/internal/evidence/coverage"
	"exhibit/verifier/derive"
)

// Overview says what the case holds, and what was concluded. It leaves out the
// files' names and the notes, as the agents' prompts do. It never waits for the index.
type Overview struct{}

func (Overview) run(b *call) any {
	const most = 40
	c := b.view.Case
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
	if b.rest.Len() > 0 {
		kinds[fmt.Sprintf("not kept in the case: searched in its originals, and numbered from %d", len(c.Records)+1)] = b.rest.Len()
	} else if unkept > 0 {
		kinds["not kept in the case, and not searched, since its originals were not given"] = unkept
	}
	weights := map[bundle.Level]int{}
	for _, f := range c.Findings() {
		if statuses[f.Status]++; f.HasWeight() {
			weights[f.Weight()]++
		}
	}
	gaps := []string{}
	for _, gap := range firstOf(c.Correlation.Gaps, 8) {
		gaps = append(gaps, shown(gap))
	}
	return map[string]any{
		"standing": b.standing, "synthetic": c.Synthetic, "marking": c.Marking, "records": kinds, "files": files, "findings": statuses,
		"findingsByWeight": weights, "episodes": len(c.Triage.Episodes), "gaps": gaps, "gapCount": len(c.Correlation.Gaps),
		"label": c.Triage.Label, "reasons": shown(c.Triage.Reasons), "restsOn": firstOf(c.Triage.RestsOn, most), "keyRecords": firstOf(c.Correlation.KeyRecords, most),
		"techniques": firstOf(c.Techniques(), 5*most), "gate": c.Gate.Route, "simulatedActions": c.ActionNames(),
		"notes": []string{"Call episode for what the rules make of it, and count by @source for which logs there are and the times that they span."},
	}
}

func firstOf[T any](list []T, most int) []T { return list[:min(len(list), most)] }

func shown(p bundle.Part[bundle.Text]) string {
	if p.Withheld {
		return "(withheld)"
	}
	return Clip(p.Value, 600)
}

// Findings lists those numbered above After, with at least some weight if that is given.
type Findings struct {
	AtLeast bundle.Level `json:"atLeast,omitempty"`
	// Record keeps to those that quote it, unless it is 0.
	Record int `json:"record,omitempty"`
	After  int `json:"after,omitempty"`
}

func (q Findings) run(b *call) any {
	const most = 10
	all := b.view.Case.Findings()
	var numbers []int
	for i, f := range all {
		if (q.AtLeast == "" || f.HasWeight() && derive.AtLeast(f.Weight(), q.AtLeast)) &&
			(q.Record == 0 || slices.ContainsFunc(f.Quotes, func(c bundle.Citation) bool { return c.Record == q.Record })) {
			numbers = append(numbers, i+1)
		}
	}
	from, _ := slices.BinarySearch(numbers, q.After+1)
	page := fill(from, len(numbers), most, pageRoom, func(i int) any { return b.showFinding(numbers[i], all[numbers[i]-1]) })
	var next cursor
	if to := from + len(page); to < len(numbers) {
		next = cursor{"after": numbers[to-1]}
	}
	return struct {
		Total    int               `json:"total"`
		Matches  int               `json:"matches"`
		Findings []json.RawMessage `json:"findings"`
		Next     cursor            `json:"next,omitempty"`
	}{len(all), len(numbers), page, next}
}

func (b *call) showFinding(number int, f *bundle.Finding) any {
	const most = 10
	votes := []any{}
	for _, v := range firstOf(f.Votes, most) {
		votes = append(votes, map[string]any{"skeptic": v.Skeptic, "status": v.Status, "reason": shown(v.Reason)})
	}
	item := map[string]any{
		"number": number, "rule": f.Rule, "severity": f.Severity, "status": f.Status, "techniques": f.Techniques,
		"statement": shown(f.Statement), "quotes": showQuotes(f.Quotes, most), "quoteCount": len(f.Quotes), "votes": votes,
	}
	if len(f.Quotes) > 0 && b.timeOf(f.Quotes[0].Record) != "" {
		item["time"] = b.timeOf(f.Quotes[0].Record)
	}
	return item
}

type shownQuote struct {
	Record int    `json:"record"`
	Field  string `json:"field"`
	Value  string `json:"value"`
	Found  bool   `json:"found"`
}

func showQuotes(citations []bundle.Citation, most int) []shownQuote {
	quotes := []shownQuote{}
	for _, q := range firstOf(citations, most) {
		value := bundle.Part[bundle.Text]{Withheld: q.Quote.Withheld, Value: q.Quote.Value.Value}
		quotes = append(quotes, shownQuote{q.Record, Clip(q.Quote.Value.Field, longestName), shown(value), q.Holds})
	}
	return quotes
}

// Similar lists past cases that are like this one.
type Similar struct{}

func (Similar) run(b *call) any {
	cases := []string{}
	for _, s := range firstOf(b.similar, usualRecords) {
		cases = append(cases, Clip(s, 600))
	}
	return struct {
		Cases []string `json:"cases"`
	}{cases}
}
