package erase

import (
	"context"
	"slices"
	"strings"
	"sync"

	"exhibit/bundle"
	"exhibit/internal/base/parallel"
)

// clues are what a case is about: its incident's id, its suspects and its actions' targets.
type clues struct {
	ids    map[bundle.Text]bool
	fields map[bundle.Field]bool
	// words has, in lower case, the values that would not occur in a text by chance.
	words []string
}

func cluesOf(revisions []*bundle.Case) *clues {
	k := &clues{ids: map[bundle.Text]bool{}, fields: map[bundle.Field]bool{}}
	add := func(name, value bundle.Text) {
		if k.fields[bundle.Field{Name: name, Value: value}] = value != ""; isDistinct(value) {
			k.words = append(k.words, strings.ToLower(string(value)))
		}
	}
	for _, c := range revisions {
		k.ids[c.Intake.Incident.Value] = true
		add("", c.Intake.Incident.Value)
		for _, e := range slices.Concat(c.Detection.Suspects.Value, c.Correlation.Graph.Value.Path) {
			add(e.Field, e.Value)
		}
		for _, a := range slices.Concat(c.Remediation.Actions, c.Remediation.Withdrawn) {
			add(a.Target.Quote.Value.Field, a.Target.Quote.Value.Value)
		}
	}
	slices.Sort(k.words)
	k.words = slices.Compact(k.words)
	return k
}

func isDistinct(value bundle.Text) bool {
	const shortest = 5
	return len(value) >= shortest && strings.Trim(string(value), "0123456789") != ""
}

// repeatsARecord reports whether a text has a record's value that is more than a plain word, such as an address or an id.
func repeatsARecord(text bundle.Text, revisions []*bundle.Case) bool {
	lower := strings.ToLower(string(text))
	return slices.ContainsFunc(revisions, func(c *bundle.Case) bool {
		return slices.ContainsFunc(c.Records, func(r bundle.Part[bundle.Record]) bool {
			return slices.ContainsFunc(r.Value.Fields, func(f bundle.Field) bool {
				value := string(f.Value)
				return len(value) <= len(text) && isDistinct(f.Value) && strings.ContainsAny(value, `0123456789@.\`) && strings.Contains(lower, strings.ToLower(value))
			})
		})
	})
}

func (k *clues) areIn(text string) bool {
	text = strings.ToLower(text)
	return slices.ContainsFunc(k.words, func(word string) bool { return strings.Contains(text, word) })
}

func (k *clues) areNamedBy(c *bundle.Case) bool {
	var names []bundle.Text
	for _, similar := range c.Investigation.Similar {
		names = append(names, similar.Value)
	}
	if h := c.Intake.History; h != nil {
		names = append(names, h.Basis.Value.Similar...)
	}
	if into := c.Intake.MergedInto; into != nil {
		names = append(names, into.Value)
	}
	return slices.ContainsFunc(names, func(name bundle.Text) bool { return k.ids[name] })
}

func (k *clues) areSharedBy(c *bundle.Case) bool {
	for i := range c.Records {
		if slices.ContainsFunc(c.Records[i].Value.Fields, func(f bundle.Field) bool { return k.fields[f] }) {
			return true
		}
	}
	return false
}

// findOthers fills in NamedBy and SharedBy, from every revision that stays. It skips a damaged one, which must not
// block an erasure.
func (p *Plan) findOthers(ctx context.Context) error {
	if !slices.ContainsFunc(p.Cases, func(c *Case) bool { return len(c.Revisions) > 0 }) {
		return nil
	}
	var mu sync.Mutex
	note := func(list *[]bundle.CaseKey, key bundle.CaseKey, applies bool) {
		if applies {
			mu.Lock()
			defer mu.Unlock()
			*list = append(*list, key)
		}
	}
	err := parallel.Each(ctx, slices.Values(p.site.Entries()), func(e bundle.LogEntry) error {
		if other, err := p.site.Read(e); err == nil {
			for _, c := range p.Cases {
				note(&c.NamedBy, e.Case, c.clues.areNamedBy(other.Case))
				note(&c.SharedBy, e.Case, c.clues.areSharedBy(other.Case))
			}
		}
		return nil
	})
	for _, c := range p.Cases {
		for _, list := range []*[]bundle.CaseKey{&c.NamedBy, &c.SharedBy} {
			slices.SortFunc(*list, func(a, b bundle.CaseKey) int { return slices.Compare(a[:], b[:]) })
			*list = slices.Compact(*list)
		}
	}
	return err
}
