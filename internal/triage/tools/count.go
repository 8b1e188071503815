package tools

import (
	"cmp"
	"encoding/json"
	"slices"

	"exhibit/internal/triage/tools/index"
)

// Count groups the records that contain Text and pass the filter, by one field or two.
type Count struct {
	By   string `json:"by"`
	And  string `json:"and,omitempty"`
	Text string `json:"text,omitempty"`
	Filter
	// Order is one of orders. If it is empty, buckets of time are in order of time, and else the commonest is first.
	Order string `json:"order,omitempty"`
	Limit int    `json:"limit,omitempty"`
	Skip  int    `json:"skip,omitempty"`
}

var orders = map[string]func(g, h *index.Group) int{
	"commonest": func(g, h *index.Group) int { return h.Count - g.Count },
	"rarest":    func(g, h *index.Group) int { return g.Count - h.Count },
	"earliest":  func(g, h *index.Group) int { return index.ByTime(g.First, h.First) },
	"latest":    func(g, h *index.Group) int { return index.ByTime(h.First, g.First) },
}

type shownGroup struct {
	Value string  `json:"value"`
	And   *string `json:"and,omitempty"`
	Count int     `json:"count"`
	// Record is the earliest.
	Record int    `json:"record"`
	First  string `json:"first,omitempty"`
	Last   string `json:"last,omitempty"`
}

func (q Count) run(b *call) any {
	const usualGroups = 20
	s, p := b.choose(q.Filter, containing("", q.Text)...)
	if p != nil {
		return p
	}
	c, order := b.index().Count(s.Query, q.By, q.And), "commonest"
	if bucketOf(q.By) != 0 {
		order = "earliest"
	}
	sortGroups(c.Groups, cmp.Or(q.Order, order))
	page := fill(q.Skip, len(c.Groups), cmp.Or(q.Limit, usualGroups), pageRoom, func(i int) any { return q.show(c.Groups[i]) })
	s.isTimed = s.isTimed || bucketOf(q.By) != 0 && c.Matches > 0
	a := b.advise(&s, c.Matches)
	if c.Beyond > 0 {
		a.note("There are too many values. The first %d that were met are counted in full, but %d records have others, which may be commoner or rarer. Narrow the filter.", index.MostGroups, c.Beyond)
	}
	if c.Matches > 0 && len(c.Groups) == 0 {
		a.note("No record that matches has what you count by. Count by @field to see which fields they have.")
	}
	for _, field := range []string{q.By, q.And} {
		if field != "" && bucketOf(field) == 0 && fold(field) != index.FieldNames && !b.knows(field) {
			a.Conditions = append(a.Conditions, conditionAdvice{Field: Clip(field, longestName), Fields: b.fieldsLike(field)})
		}
	}
	return struct {
		Matches int               `json:"matches"`
		Without int               `json:"withoutTheField,omitempty"`
		Total   int               `json:"groupCount"`
		Groups  []json.RawMessage `json:"groups"`
		Next    cursor            `json:"next,omitempty"`
		advice
	}{c.Matches, c.Without, len(c.Groups), page, onward("skip", q.Skip+len(page), len(c.Groups)), a}
}

func sortGroups(groups []*index.Group, order string) {
	compare := orders[order]
	slices.SortFunc(groups, func(g, h *index.Group) int {
		if first := compare(g, h); first != 0 {
			return first
		}
		return cmp.Or(index.ByTime(g.First, h.First), g.Place-h.Place)
	})
}

func bucketOf(field string) int64 { return index.Buckets[fold(field)].Microseconds() }

func (q Count) show(g *index.Group) shownGroup {
	value := func(i int, field string) string {
		if bucket := bucketOf(field); bucket != 0 && g.First.Time != index.NoTime {
			return timeText(index.Floor(g.First.Time, bucket))
		}
		return Clip(g.Values[i], longestShown)
	}
	shown := shownGroup{Value: value(0, q.By), Count: g.Count, Record: g.First.Number, First: timeText(g.First.Time)}
	if q.And != "" {
		shown.And = new(value(1, q.And))
	}
	if last := timeText(g.Last.Time); last != shown.First {
		shown.Last = last
	}
	return shown
}
