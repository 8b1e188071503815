// Package sigma matches records against Sigma rules.
package sigma

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"sync"

	"exhibit/bundle"
)

// eventKind is that of a Windows event.
const eventKind = "windows-event"

// A Set is rules that are ready to match. It is safe for concurrent use.
type Set struct {
	rules []*Rule
	// groups holds the rules for each channel and event id. Either may be "", for any.
	groups map[origin][]group
	// asked has the key of each field that a rule names. A record's other names are worked out only for those.
	asked   map[string]bool
	scratch sync.Pool

	indexing sync.Mutex
	indexes  map[string]func() *index
}

// A Match is a rule that fired on a record.
type Match struct {
	Rule *Rule
	// Quotes are the rule's own fields, then those that made it fire, then what tells a reader most of
	// such a record. There is at least one, and all hold under the released policy.
	Quotes []bundle.Quote
	// causes has a bit for each quote that made it fire.
	causes uint32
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
	s := &Set{rules: rules, groups: map[origin][]group{}, asked: map[string]bool{}, indexes: map[string]func() *index{}}
	s.scratch.New = func() any { return newEvent() }
	bySource := map[logSource][]int{}
	for i, r := range rules {
		bySource[r.logSource] = append(bySource[r.logSource], i)
		r.condition.eachKey(func(key string) { s.asked[key] = true })
		for _, key := range r.fields {
			s.asked[key] = true
		}
	}
	for source, places := range bySource {
		for _, f := range source.feeds() {
			s.groups[f.origin] = append(s.groups[f.origin], group{&f, places})
		}
	}
	return s
}

// With returns a set of the rules of both. Where they share an id, s has its way.
func (s *Set) With(other *Set) *Set {
	rules := slices.Concat(s.rules, other.rules)
	slices.SortStableFunc(rules, byID)
	return newSet(slices.CompactFunc(rules, func(a, b *Rule) bool { return a.ID == b.ID }))
}

func byID(a, b *Rule) int { return strings.Compare(a.ID, b.ID) }

// Rules returns the rules in the order of their ids. Callers must not change them.
func (s *Set) Rules() []*Rule { return s.rules }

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

// Match returns the rules that fire on a record, in the order of their ids.
func (s *Set) Match(r *bundle.Record) (matches []Match) {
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
				matches = append(matches, quoted(rule, e, l, r))
			}
		}
	}
	slices.SortFunc(matches, func(a, b Match) int { return byID(a.Rule, b.Rule) })
	return matches
}
