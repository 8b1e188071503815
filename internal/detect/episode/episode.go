// Package episode groups a case's findings into episodes, tells each episode as steps in order of time, and judges
// whether it shows an attack. "exhibit help checks" has the rules in words.
package episode

import (
	"cmp"
	"slices"
	"time"

	"exhibit/bundle"
	"exhibit/internal/detect/behaviour"
	"exhibit/internal/detect/claim"
	"exhibit/internal/detect/party"
	"exhibit/verifier/derive"
)

// A Context is what was known when the findings were made, and a sealed finding does not say.
type Context struct {
	// Story maps a record's number to a story's id. The records of one intrusion's sessions and process trees share an
	// id, which is never 0.
	Story map[int]int
	// Bursts has the findings that stand for several events.
	Bursts map[Origin]Burst
}

// An Origin names a finding by its rule and its first record.
type Origin struct {
	Rule   string
	Record int
}

// A Burst is how many events a finding stands for, and the record of the last.
type Burst struct{ Count, Last int }

// Note remembers which of the findings stand for several events.
func (c *Context) Note(findings []claim.Finding) {
	for _, f := range findings {
		if f.Count < 2 || len(f.Quotes) == 0 {
			continue
		}
		if c.Bursts == nil {
			c.Bursts = map[Origin]Burst{}
		}
		c.Bursts[Origin{string(f.Rule), f.Quotes[0].Record}] = Burst{f.Count, cmp.Or(f.Last, f.Quotes[len(f.Quotes)-1].Record)}
	}
}

// A member is a finding with what is needed to place it.
type member struct {
	*bundle.Finding
	number int
	// record is the first record that the finding quotes. The member's start and parties come from it.
	record     int
	start, end time.Time
	parties    party.Parties
	burst      Burst
	ties       []tie
	// with links the members of a group, as in a union-find. Following it leads to the group's leader.
	with *member
}

func (m *member) weighs(level bundle.Level) bool { return derive.AtLeast(m.Weight(), level) }

// stands reports whether a member can make an episode by itself. That takes medium weight, or an examiner as its
// author.
func (m *member) stands() bool { return m.weighs(bundle.Medium) || m.Author == bundle.ByExaminer }

// IsAttempt reports whether a finding is of logons that failed. Its host and its account may be unharmed.
func IsAttempt(f *bundle.Finding) bool {
	return f.Rule == string(behaviour.Guessing) || f.Rule == string(behaviour.Spraying)
}

// Tell returns the case's episodes, the gravest first. Each has a finding of medium weight or more, or an examiner's.
func Tell(v *claim.View, c Context) (episodes []bundle.Episode) {
	type ranked struct {
		members []*member
		order   []int
	}
	var all []ranked
	findings := v.Case.Findings()
	for _, members := range group(membersOf(v, c)) {
		var numbers []int
		count := make([]int, len(bundle.Levels))
		for _, m := range members {
			numbers = append(numbers, m.number)
			count[len(count)-1-m.Weight().Rank()]++
		}
		heaviest := slices.IndexFunc(count, func(n int) bool { return n > 0 })
		all = append(all, ranked{members, append([]int{-heaviest, Judge(findings, numbers).Confidence}, count...)})
	}
	slices.SortStableFunc(all, func(a, b ranked) int { return slices.Compare(b.order, a.order) })
	n := narrator{View: v}
	for _, e := range all {
		episodes = append(episodes, bundle.Episode{Title: bundle.Hold(title(e.members)), Steps: n.steps(e.members)})
	}
	return episodes
}

// membersOf returns the findings that can be in an episode, in order of time.
func membersOf(v *claim.View, c Context) (members []*member) {
	for i, f := range v.Case.Findings() {
		if !f.HasWeight() || len(f.Quotes) == 0 {
			continue
		}
		m := &member{Finding: f, number: i + 1, record: f.Quotes[0].Record}
		if !m.weighs(bundle.Low) && !m.stands() {
			continue
		}
		r := v.Record(m.record)
		m.start, m.parties, m.burst, m.with = party.Moment(r), party.Of(r), c.Bursts[Origin{f.Rule, m.record}], m
		if m.end = m.start; m.burst.Last != 0 && !m.start.IsZero() && party.Moment(v.Record(m.burst.Last)).After(m.start) {
			m.end = party.Moment(v.Record(m.burst.Last))
		}
		// A light match on a logon is left out, since package behaviour says which logons matter.
		if m.parties.Attempt.Times > 0 && !m.stands() && !behaviour.IsRule(f.Rule) {
			continue
		}
		m.ties = tiesOf(v, m, c)
		members = append(members, m)
	}
	// Findings whose record has no time of its own come last, since their order among the rest is not known.
	class := func(m *member) int {
		switch {
		case !v.Record(m.record).Time.IsZero():
			return 0
		case !m.start.IsZero():
			return 1
		}
		return 2
	}
	slices.SortStableFunc(members, func(a, b *member) int { return cmp.Or(class(a)-class(b), a.start.Compare(b.start), a.record-b.record) })
	return members
}

// Findings returns the numbers of an episode's findings, in order of time.
func Findings(e *bundle.Episode) (numbers []int) {
	for _, s := range e.Steps {
		numbers = append(numbers, s.Findings...)
	}
	return numbers
}

// Of returns the number of the first episode that tells of a record, or 0.
func Of(c *bundle.Case, record int) int {
	findings := c.Findings()
	isOf := func(q bundle.Citation) bool { return q.Record == record }
	return 1 + slices.IndexFunc(c.Triage.Episodes, func(e bundle.Episode) bool {
		return slices.ContainsFunc(e.Steps, func(s bundle.Step) bool {
			return s.Account != nil && isOf(*s.Account) || slices.ContainsFunc(s.Findings, func(n int) bool { return slices.ContainsFunc(findings[n-1].Quotes, isOf) })
		})
	})
}
