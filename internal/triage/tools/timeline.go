package tools

import (
	"cmp"
	"encoding/json"
	"math"
	"slices"

	"exhibit/internal/triage/tools/index"
)

// Timeline shows records in order of time. Those with no time come last.
type Timeline struct {
	// Value keeps to the records that name it, and Text to those that contain it, unless it is empty.
	Value string `json:"value,omitempty"`
	Text  string `json:"text,omitempty"`
	Filter
	Layout
	Place
}

// A Place is where a page is in time, by the number of a record. With none, it is at the start.
type Place struct {
	Around int `json:"around,omitempty"`
	After  int `json:"after,omitempty"`
	Before int `json:"before,omitempty"`
}

// IsPlain reports whether only Value and Around choose what is shown, and no less is shown than usual.
func (q Timeline) IsPlain() bool {
	return q.Text == "" && q.isEmpty() && len(q.Show) == 0 && q.limit() >= usualRecords && q.After == 0 && q.Before == 0
}

func (q Timeline) run(b *call) any {
	own := containing("", q.Text)
	if q.Value != "" {
		own = append(own, Condition{Value: q.Value})
	}
	s, p := b.choose(q.Filter, own...)
	if p != nil {
		return p
	}
	page, p := b.pageAt(&s, q.Place, pageRoom, q.Layout)
	if p != nil {
		return p
	}
	return struct {
		timedPage
		advice
	}{page, b.adviseOn(&s, page.Matches, q.Layout)}
}

// A timedPage is some of the records that were found, in order of time.
type timedPage struct {
	Matches  int               `json:"matches"`
	Earlier  int               `json:"earlier"`
	Later    int               `json:"later"`
	Records  []json.RawMessage `json:"records"`
	Previous cursor            `json:"previous,omitempty"`
	Next     cursor            `json:"next,omitempty"`
}

func (b *call) pageAt(s *selection, at Place, room int, l Layout) (p timedPage, _ *problem) {
	// A caller adds the cursor to its earlier arguments, so the cursor must win over around.
	pivot, most := index.Hit{Time: math.MinInt64}, l.limit()
	if at.After != 0 && at.Before != 0 {
		return p, &problem{Error: "give after or before, not both; for a span of time there are from and to"}
	}
	if n := cmp.Or(at.After, at.Before, at.Around); n != 0 {
		if b.record(n) == nil {
			return p, b.noSuchRecord(n)
		}
		pivot = index.HitOf(n, b.record(n))
	}
	if at.After != 0 {
		pivot.Number++
	}
	earlier, later := side{most: most}, side{most: most}
	b.index().Find(s.Query, func(h index.Hit) {
		if index.ByTime(h, pivot) < 0 {
			earlier.addEarlier(h)
		} else {
			later.addLater(h)
		}
	})
	hits, nearest := slices.Concat(earlier.near, later.near), len(earlier.near)
	from, to := nearest, len(hits)
	if at.Before != 0 {
		from, to = 0, nearest
	} else if at.After == 0 {
		from = max(min(nearest-most/2, len(hits)-most), 0)
		to = min(from+most, len(hits))
	}
	records, dropped := b.showAll(hits[from:to], nearest-from, room, l, s.focus())
	from += dropped
	p = timedPage{Matches: earlier.count + later.count, Earlier: earlier.count - nearest + from, Records: records}
	if p.Later = p.Matches - p.Earlier - len(records); p.Later > 0 && len(records) > 0 {
		p.Next = cursor{"after": hits[from+len(records)-1].Number, "before": 0}
	}
	if p.Earlier > 0 && len(records) > 0 {
		p.Previous = cursor{"before": hits[from].Number, "after": 0}
	}
	return p, nil
}
