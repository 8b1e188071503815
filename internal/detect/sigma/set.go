// Package sigma matches records against Sigma rules, correlations and filters.
//
// [Parse] and [Builtin] make a [Set]. [Set.Match] takes a record through three steps: its log chooses the rules that
// could apply (route.go), an index of their texts narrows those to a few (index.go), and the conditions of those few
// are evaluated (node.go). Rules see a record under the field names that their log source uses (dialect.go,
// translate.go). A match that a correlation counts leaves a [Tick], and [Set.Correlate] finds the bursts in the ticks.
package sigma

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"sync"

	"exhibit/bundle"
)

// A Set is rules that are ready to match. It is safe for concurrent use.
type Set struct {
	rules []*Rule
	// groups holds the rules for each channel and event id. Either may be "", for any.
	groups map[origin][]group
	// asked has the key of each field that some rule names. A field's aliases are worked out only for these keys.
	asked     map[string]bool
	standings map[*Rule]*standing
	// trees are the correlations that can fire.
	trees    []*tree
	unlinked []Problem
	scratch  sync.Pool

	indexing sync.Mutex
	indexes  map[string]func() *index
	routed   map[origin][]route
}

// A Match is a rule that fired on a record.
type Match struct {
	Rule *Rule
	// Quotes has the fields that the rule lists, then those that made it fire, and then those that tell a reader most
	// about such a record. There is at least one, and all hold under the released policy.
	Quotes []bundle.Quote
	// causes has a bit for each quote that made it fire.
	causes uint32

	// SilencedBy is the filter that took the match away, if any did.
	SilencedBy *Rule
	// Ticks are for the correlations that count the match. A match that only feeds correlations has no quotes.
	Ticks []Tick
}

// FiredOn reports whether a field of that name is among those that made the rule fire.
func (m *Match) FiredOn(field bundle.Text) bool {
	for i, q := range m.Quotes {
		if q.Field == field && m.causes&(1<<i) != 0 {
			return true
		}
	}
	return false
}

func newSet(rules []*Rule) *Set {
	slices.SortFunc(rules, byID)
	s := &Set{rules: rules, groups: map[origin][]group{}, asked: map[string]bool{}, standings: map[*Rule]*standing{}, routed: map[origin][]route{}, indexes: map[string]func() *index{}}
	s.scratch.New = func() any { return newEvent() }
	bySource := map[logSource][]int{}
	for i, r := range rules {
		if r.matchesEvents() {
			bySource[r.logSource] = append(bySource[r.logSource], i)
		}
		if s.ask(r.fields); r.condition != nil {
			r.condition.eachKey(func(key string) { s.asked[key] = true })
		}
	}
	s.link()
	for source, places := range bySource {
		for _, f := range source.feeds() {
			s.groups[f.origin] = append(s.groups[f.origin], group{&f, places})
		}
	}
	return s
}

func (s *Set) ask(keys []string) {
	for _, key := range keys {
		s.asked[key] = true
	}
}

// With returns one set of all the sets' rules, in which each correlation and filter can refer to any of them. Of rules
// that share an id, the first is used.
func (s *Set) With(others ...*Set) *Set {
	rules := slices.Clone(s.rules)
	for _, other := range others {
		rules = append(rules, other.rules...)
	}
	slices.SortStableFunc(rules, byID)
	return newSet(slices.CompactFunc(rules, func(a, b *Rule) bool { return a.ID == b.ID }))
}

func byID(a, b *Rule) int { return strings.Compare(a.ID, b.ID) }

// Rules returns the rules in the order of their ids. Callers must not change them.
func (s *Set) Rules() []*Rule { return s.rules }

// Unlinked lists the correlations and filters that do nothing, since the rules that they refer to are not in the set.
func (s *Set) Unlinked() []Problem { return s.unlinked }

// Sources returns each rule's text, named by its id. Parse makes the same set from them.
func (s *Set) Sources() []Source {
	sources := make([]Source, len(s.rules))
	for i, r := range s.rules {
		sources[i] = Source{r.ID, r.Text}
	}
	return sources
}

// Digest changes with the text of any rule, and not with the names or order of files.
func (s *Set) Digest() bundle.Digest {
	h := sha256.New()
	for _, r := range s.rules {
		fmt.Fprintf(h, "%d\n%s", len(r.Text), r.Text)
	}
	return bundle.Digest(h.Sum(nil))
}

// Match returns the rules that fire on a record by itself, in the order of their ids.
func (s *Set) Match(r *bundle.Record) []Match {
	return slices.DeleteFunc(s.Examine(r), func(m Match) bool { return m.SilencedBy != nil || m.Quotes == nil })
}

// Examine is Match with the matches that a filter silenced, and those that only correlations count.
func (s *Set) Examine(r *bundle.Record) (matches []Match) {
	if !Reads(r.Kind) {
		return nil
	}
	e := s.scratch.Get().(*event)
	defer s.scratch.Put(e)
	l := e.layoutOf(s, r)
	if l == nil || len(l.routes) == 0 {
		return nil
	}
	e.reset(r, l)
	for i, route := range l.routes {
		if !route.feed.admits(r) {
			continue
		}
		e.view(route.feed)
		for _, rule := range route.index.candidates(e, l.finders[i]) {
			if rule.condition.eval(e) == yes {
				matches = append(matches, s.matchOf(rule, route.feed, e, l, r))
			}
		}
	}
	slices.SortFunc(matches, func(a, b Match) int { return byID(a.Rule, b.Rule) })
	return matches
}

// matchOf makes the match of a rule that holds, applying its filters and making its ticks. The event must be in f's
// view, and is left in that view.
func (s *Set) matchOf(rule *Rule, f *feed, e *event, l *layout, r *bundle.Record) Match {
	own, m := s.standings[rule], Match{Rule: rule}
	if own == nil {
		return quoted(rule, e, l, r)
	}
	var silencer *Rule
	if own.filters != nil {
		if at := slices.IndexFunc(own.filters, func(filter *Rule) bool { return filter.silences(rule, f, e, l, r) }); at >= 0 {
			silencer = own.filters[at]
		}
		e.view(f)
	}
	if silencer != nil || own.firesAlone() {
		m = quoted(rule, e, l, r)
	}
	if m.SilencedBy = silencer; silencer == nil && own.branches != nil {
		shown := e.shown
		e.widen()
		m.Ticks, e.shown = ticksOf(own.branches, e, r), shown
	}
	return m
}
