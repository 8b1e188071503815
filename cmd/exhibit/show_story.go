package main

import (
	"slices"
	"strings"
	"time"

	"exhibit/bundle"
	"exhibit/internal/detect/episode"
	"exhibit/internal/detect/party"
)

// In these, what is withheld or not known is null.
type (
	episodeJSON struct {
		Title    *string    `json:"title"`
		Start    *time.Time `json:"start"`
		End      *time.Time `json:"end"`
		Hosts    []string   `json:"hosts"`
		Accounts []string   `json:"accounts"`
		Findings []int      `json:"findings"`
		Steps    []stepJSON `json:"steps"`
	}
	stepJSON struct {
		whereJSON
		Address  *string `json:"address"`
		Count    int     `json:"count"`
		Findings []int   `json:"findings"`
	}
	whereJSON struct {
		Time    *time.Time `json:"time"`
		Host    *string    `json:"host"`
		Account *string    `json:"account"`
	}
	actionJSON struct {
		Action  string  `json:"action"`
		Target  *string `json:"target"`
		Record  int     `json:"record"`
		Episode int     `json:"episode,omitzero"`
		creditJSON
	}
)

func timeOf(c *bundle.Case, n int) *time.Time {
	if r := c.Visible(n); r != nil && !r.Time.IsZero() {
		return &r.Time
	}
	return nil
}

func cited(q *bundle.Citation) *string {
	if q == nil {
		return nil
	}
	return unless(q.Quote.Withheld, q.Quote.Value.Value)
}

func titleOf(c *bundle.Case) *string {
	switch t := &c.Triage; {
	case t.Title != nil:
		return unless(t.Title.Text.Withheld, t.Title.Text.Value)
	case len(t.Episodes) > 0:
		return unless(t.Episodes[0].Title.Withheld, t.Episodes[0].Title.Value)
	}
	return nil
}

func episodesOf(c *bundle.Case) []episodeJSON {
	all := []episodeJSON{}
	add := func(list []string, name *string) []string {
		if name == nil || slices.ContainsFunc(list, func(other string) bool { return strings.EqualFold(other, *name) }) {
			return list
		}
		return append(list, *name)
	}
	for _, e := range c.Triage.Episodes {
		shown := episodeJSON{Title: unless(e.Title.Withheld, e.Title.Value), Start: timeOf(c, e.Steps[0].Record), Hosts: []string{}, Accounts: []string{}, Findings: findingsInTime(c, &e)}
		for _, s := range e.Steps {
			step := stepJSON{whereJSON{timeOf(c, s.Record), cited(s.Host), cited(s.Account)}, cited(s.Address), s.Count, s.Findings}
			shown.Steps, shown.Hosts = append(shown.Steps, step), add(shown.Hosts, step.Host)
			if a := s.Account; a != nil && c.Visible(a.Record) != nil {
				person := party.Person(c.Visible(a.Record), a.Quote.Value)
				shown.Accounts = add(shown.Accounts, unless(person == "", person))
			}
			for _, at := range []*time.Time{step.Time, timeOf(c, s.Last)} {
				if at != nil && (shown.End == nil || at.After(*shown.End)) {
					shown.End = at
				}
			}
		}
		all = append(all, shown)
	}
	return all
}

// findingsInTime returns an episode's findings in order of time, which its steps do not give, since a step takes in its
// later repeats. Findings with no time come last.
func findingsInTime(c *bundle.Case, e *bundle.Episode) []int {
	findings, numbers := c.Findings(), episode.Findings(e)
	at := func(n int) time.Time {
		if quotes := findings[n-1].Quotes; len(quotes) > 0 && timeOf(c, quotes[0].Record) != nil {
			return *timeOf(c, quotes[0].Record)
		}
		return time.Date(10000, 1, 1, 0, 0, 0, 0, time.UTC)
	}
	slices.SortStableFunc(numbers, func(m, n int) int { return at(m).Compare(at(n)) })
	return numbers
}

// whereabouts returns each finding's time, host and account. They are from its first record, except that its step may
// name the account better.
func whereabouts(c *bundle.Case) []whereJSON {
	all := make([]whereJSON, len(c.Findings()))
	for i, f := range c.Findings() {
		if len(f.Quotes) > 0 && c.Visible(f.Quotes[0].Record) != nil {
			p := party.Of(c.Visible(f.Quotes[0].Record))
			all[i] = whereJSON{timeOf(c, f.Quotes[0].Record), unless(p.Host.Value == "", p.Host.Value), unless(p.Account.Value == "", p.Account.Value)}
		}
	}
	for _, e := range c.Triage.Episodes {
		for _, s := range e.Steps {
			for _, n := range s.Findings {
				all[n-1].Account = cited(s.Account)
			}
		}
	}
	return all
}

func responseOf(c *bundle.Case, actions []bundle.Action) []actionJSON {
	all := []actionJSON{}
	for _, a := range actions {
		all = append(all, actionJSON{a.Name, cited(&a.Target), a.Target.Record, a.Episode, creditOf(c, a.Credit)})
	}
	return all
}
