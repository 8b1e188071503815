package tools

import (
	"cmp"
	"maps"
	"slices"

	"exhibit/bundle"
	"exhibit/internal/triage/tools/index"
)

// Entity shows the records in which a field is Value, and what occurs with it.
type Entity struct {
	Value string `json:"value"`
	// After skips the records up to that number.
	After int `json:"after,omitempty"`
}

// A Named is an entity as it is shown.
type Named struct {
	Kind  string `json:"kind"`
	Value string `json:"value"`
}

const mostNamed = 12

// Name returns the first few entities as they are shown.
func Name(entities []bundle.Entity) []Named {
	named := []Named{}
	for _, e := range entities[:min(len(entities), mostNamed)] {
		named = append(named, Named{e.Kind, Clip(e.Value, longestShown)})
	}
	return named
}

func (q Entity) run(b *call) any {
	s, _ := b.choose(Filter{}, Condition{Value: q.Value})
	l, shared, counted := b.links(), map[int]int{}, map[int]bool{}
	page := b.pageAfter(&s, q.After, usualRecords*(usual.record+100), Layout{}, func(h index.Hit) {
		if h.Number < len(l.groupOf) && !counted[l.groupOf[h.Number]] {
			counted[l.groupOf[h.Number]] = true
			for _, i := range l.members[l.groupOf[h.Number]] {
				shared[i]++
			}
		}
	})
	for _, i := range l.byValue[fold(q.Value)] {
		delete(shared, i)
	}
	neighbours := slices.SortedFunc(maps.Keys(shared), func(i, j int) int { return cmp.Or(shared[j]-shared[i], i-j) })
	a := b.advise(&s, page.Matches)
	if len(neighbours) > mostNamed || b.rest.Len() > 0 && page.Matches > 0 {
		a.note("These neighbours are the commonest in the records that the case keeps. For all, count by @host, @account or @address where this value is.")
	}
	return struct {
		numberedPage
		NeighbourCount int     `json:"neighbourCount"`
		Neighbours     []Named `json:"neighbours"`
		advice
	}{page, len(neighbours), Name(l.at(neighbours)), a}
}

// Path shows the shortest chain of entities that occur together. It never goes
// through one that occurs with a great many.
type Path struct {
	From string `json:"from"`
	To   string `json:"to"`
}

func (q Path) run(b *call) any {
	from, to := b.Find(bundle.Text(q.From)), b.Find(bundle.Text(q.To))
	if len(from) == 0 || len(to) == 0 {
		return &problem{Error: "both ends must be entities in the records that the case keeps, spelt as the neighbours of entity are"}
	}
	path, _ := b.links().graph.Path(from, to)
	return struct {
		Length int     `json:"length"`
		Path   []Named `json:"path"`
	}{len(path), Name(path)}
}
