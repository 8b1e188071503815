package episode

import (
	"slices"
	"strconv"
	"strings"

	"exhibit/bundle"
	"exhibit/internal/base/lazyregexp"
	"exhibit/internal/detect/behaviour"
	"exhibit/internal/detect/claim"
)

// Recall returns a context with which [Tell] gives the episodes that a case has. It needs
// neither the rules nor the originals, so any sealed case can be told again once its findings change.
func Recall(v *claim.View) Context {
	c := Context{Story: map[int]int{}, Bursts: map[Origin]Burst{}}
	findings, n := v.Case.Findings(), narrator{View: v}
	members := membersOf(v, c)
	among := func(numbers []int) []*member {
		return slices.DeleteFunc(slices.Clone(members), func(m *member) bool { return !slices.Contains(numbers, m.number) })
	}
	for _, e := range v.Case.Triage.Episodes {
		for _, s := range e.Steps {
			if s.Count > 1 {
				c.recallBursts(s, n.events(among(s.Findings)))
			}
		}
	}
	groupOf := map[int]int{}
	for i, members := range group(membersOf(v, c)) {
		for _, m := range members {
			groupOf[m.number] = i + 1
		}
	}
	// If the other ties do not hold an episode together, its findings must have shared a story.
	for i := range v.Case.Triage.Episodes {
		own := Findings(&v.Case.Triage.Episodes[i])
		if !slices.ContainsFunc(own, func(n int) bool { return groupOf[n] != groupOf[own[0]] || groupOf[n] == 0 }) {
			continue
		}
		for _, n := range own {
			for _, record := range claim.QuotedRecords(findings[n-1]) {
				c.Story[record] = i + 1
			}
		}
	}
	return c
}

var firstCount = lazyregexp.New(`[0-9][0-9,]*`)

// recallBursts works out how many of a step's count each of its events stood for. A burst's count is the first number
// in its statement.
func (c *Context) recallBursts(s bundle.Step, events []event) {
	if len(events) == 0 || len(events) >= s.Count {
		return
	}
	counts, sum := make([]int, len(events)), 0
	for i, e := range events {
		counts[i], _ = strconv.Atoi(strings.ReplaceAll(firstCount().FindString(string(e[0].Statement.Value)), ",", ""))
		sum += max(counts[i], 1)
	}
	if sum != s.Count {
		clear(counts)
		counts[0] = s.Count - len(events) + 1
	}
	for i, e := range events {
		m := e[0]
		burst := Burst{counts[i], m.Quotes[len(m.Quotes)-1].Record}
		if i == len(events)-1 {
			burst.Last = s.Last
		}
		if burst.Count > 1 {
			c.Bursts[Origin{m.Rule, m.record}] = burst
		}
	}
}

// BuiltOn returns the findings that still have weight, but have nothing to rest on now that an examiner has refuted
// others. It maps the number of each to that of the refuted finding that it rested on. The case's episodes must still
// be those from before the refutation.
func BuiltOn(c *bundle.Case, refuted []int) map[int]int {
	findings, fallen := c.Findings(), map[int]int{}
	stands := func(n int) bool { return findings[n-1].HasWeight() && fallen[n] == 0 }
	for i, f := range findings {
		for _, n := range refuted {
			if !stands(i+1) || !behaviour.RestsOn(f, findings[n-1]) {
				continue
			}
			// Another finding on the same logon, or another match on the same record, may still support it.
			if !slices.ContainsFunc(findings, func(g *bundle.Finding) bool {
				return g.HasWeight() && behaviour.RestsOn(f, g) && behaviour.IsRule(g.Rule) == behaviour.IsRule(findings[n-1].Rule)
			}) {
				fallen[i+1] = n
			}
		}
	}
	for i := range c.Triage.Episodes {
		own := Findings(&c.Triage.Episodes[i])
		at := slices.IndexFunc(own, func(n int) bool { return slices.Contains(refuted, n) && behaviour.MayStartStory(findings[n-1]) })
		if at < 0 || slices.ContainsFunc(own, func(n int) bool { return stands(n) && behaviour.MayStartStory(findings[n-1]) }) {
			continue
		}
		for _, n := range own {
			if stands(n) && behaviour.NeedsStory(findings[n-1]) {
				fallen[n] = own[at]
			}
		}
	}
	return fallen
}
