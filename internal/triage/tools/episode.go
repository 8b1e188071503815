package tools

import (
	"encoding/json"
	"fmt"
	"slices"

	"exhibit/bundle"
	"exhibit/internal/triage/tools/index"
)

// Episode shows the steps of one in order of time or, if Number is 0, lists them all with the gravest first.
type Episode struct {
	Number int `json:"number,omitempty"`
	Skip   int `json:"skip,omitempty"`
}

func (q Episode) run(b *call) any {
	const most = 20
	all := b.told.Triage.Episodes
	if q.Number > len(all) {
		return &problem{Error: fmt.Sprintf("there is no such episode: the case has %d, and a call with no number lists them", len(all))}
	}
	if q.Number == 0 {
		var a advice
		if len(all) == 0 {
			a.note("An episode needs a finding of medium weight or more in a host's or a cloud's logs. There is none, which does not show that nothing happened.")
		}
		page := fill(q.Skip, len(all), most, pageRoom, func(i int) any { return b.outline(i + 1) })
		return struct {
			Total    int               `json:"total"`
			Episodes []json.RawMessage `json:"episodes"`
			Next     cursor            `json:"next,omitempty"`
			advice
		}{len(all), page, onward("skip", q.Skip+len(page), len(all)), a}
	}
	steps, findings := all[q.Number-1].Steps, b.told.Findings()
	page := fill(q.Skip, len(steps), most, pageRoom, func(i int) any { return b.showStep(&steps[i], findings) })
	return struct {
		outline
		Steps []json.RawMessage `json:"steps"`
		Next  cursor            `json:"next,omitempty"`
	}{b.outline(q.Number), page, onward("skip", q.Skip+len(page), len(steps))}
}

type outline struct {
	Episode   int      `json:"episode"`
	Title     string   `json:"title"`
	Start     string   `json:"start,omitempty"`
	End       string   `json:"end,omitempty"`
	Hosts     []string `json:"hosts,omitempty"`
	Accounts  []string `json:"accounts,omitempty"`
	Addresses []string `json:"addresses,omitempty"`
	StepCount int      `json:"stepCount"`
}

func (b *call) outline(number int) outline {
	e := &b.told.Triage.Episodes[number-1]
	o := outline{Episode: number, Title: shown(e.Title), Start: b.timeOf(e.Steps[0].Record), StepCount: len(e.Steps)}
	add := func(list []string, q *bundle.Citation) []string {
		const most = 5
		value := cited(q)
		switch {
		case value == "" || len(list) > most || slices.ContainsFunc(list, func(other string) bool { return fold(other) == fold(value) }):
			return list
		case len(list) == most:
			return append(list, ellipsis)
		}
		return append(list, value)
	}
	for _, s := range e.Steps {
		o.Hosts, o.Accounts, o.Addresses = add(o.Hosts, s.Host), add(o.Accounts, s.Account), add(o.Addresses, s.Address)
		o.End = max(o.End, b.timeOf(s.Record), b.timeOf(s.Last))
	}
	return o
}

// timeOf is empty if record n has no time, or cannot be seen.
func (b *call) timeOf(n int) string {
	if r := b.view.Case.Visible(n); r != nil {
		return timeText(index.HitOf(n, r).Time)
	}
	return ""
}

func cited(q *bundle.Citation) string {
	if q == nil || q.Quote.Withheld {
		return ""
	}
	return Clip(q.Quote.Value.Value, longestName)
}

func (b *call) showStep(s *bundle.Step, findings []*bundle.Finding) any {
	const mostFindings, mostQuotes = 8, 3
	step := struct {
		Time    string `json:"time,omitempty"`
		Until   string `json:"until,omitempty"`
		Count   int    `json:"count"`
		Record  int    `json:"record"`
		Host    string `json:"host,omitempty"`
		Account string `json:"account,omitempty"`
		Address string `json:"address,omitempty"`
		// These three are of its heaviest finding.
		Weight    bundle.Level `json:"weight"`
		Statement string       `json:"statement"`
		Quotes    []shownQuote `json:"quotes"`
		Findings  []int        `json:"findings,omitempty"`
		More      int          `json:"findingsLeftOut,omitempty"`
	}{
		Time: b.timeOf(s.Record), Until: b.timeOf(s.Last), Count: s.Count, Record: s.Record, Host: cited(s.Host), Account: cited(s.Account), Address: cited(s.Address),
	}
	rank := func(n int) int { return findings[n-1].Weight().Rank() }
	heaviest := findings[slices.MaxFunc(s.Findings, func(m, n int) int { return rank(m) - rank(n) })-1]
	step.Weight, step.Statement, step.Quotes = heaviest.Weight(), shown(heaviest.Statement), showQuotes(heaviest.Quotes, mostQuotes)
	// A model's case numbers the findings otherwise than the one that the rules told.
	if b.told == b.view.Case {
		step.Findings = s.Findings[:min(len(s.Findings), mostFindings)]
		step.More = len(s.Findings) - len(step.Findings)
	}
	return step
}
