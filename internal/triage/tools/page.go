package tools

import (
	"cmp"
	"encoding/json"
	"slices"

	"exhibit/bundle"
	"exhibit/internal/evidence/windows"
	"exhibit/internal/triage/tools/index"
)

const (
	// pageRoom bounds the items of a page, in bytes. The rest of [LongestResult] is for what surrounds them.
	pageRoom = 12 << 10
	// A page has usualRecords, unless the call asks for up to mostItems or for only some fields.
	usualRecords, mostItems = 5, 50
)

// A Layout says how much to show of the records that were found.
type Layout struct {
	// Show names the only fields to show, unless it is empty.
	Show  []string `json:"show,omitempty"`
	Limit int      `json:"limit,omitempty"`
}

func (l Layout) limit() int {
	if len(l.Show) > 0 {
		return cmp.Or(l.Limit, mostItems)
	}
	return cmp.Or(l.Limit, usualRecords)
}

// formalities are in nearly every Windows event, and say little. A list leaves them out.
var formalities = []bundle.Text{
	"Provider_Guid", "Provider_EventSourceName", "EventID_Qualifiers", "EventRecordID", "Version", "Level", "Task", "Opcode", "Keywords",
	"Execution_ThreadID", "Correlation_ActivityID", "Correlation_RelatedActivityID",
}

func (l Layout) show(n int, r *bundle.Record, focus []Focus) shownRecord {
	if len(l.Show) > 0 || r.Kind != windows.KindEvent {
		return usual.show(n, only(r, l.Show), focus)
	}
	short := *r
	short.Fields = slices.DeleteFunc(slices.Clone(r.Fields), func(f bundle.Field) bool {
		return slices.Contains(formalities, f.Name) && !slices.ContainsFunc(focus, func(sought Focus) bool { return sought.in(f) >= 0 })
	})
	shown := usual.show(n, &short, focus)
	shown.FieldsLeftOut += len(r.Fields) - len(short.Fields)
	return shown
}

// A cursor has the arguments to add to a call for another page. It is nil if there is none.
type cursor map[string]int

// fill returns the items from the index from on, as many as there is room for, and at least one if there is any.
func fill(from, total, most, room int, item func(i int) any) []json.RawMessage {
	page := []json.RawMessage{}
	for i := from; i < total && len(page) < most; i++ {
		encoded := Encode(item(i))
		if room -= len(encoded) + len(","); room < 0 && len(page) > 0 {
			break
		}
		page = append(page, encoded)
	}
	return page
}

// onward returns the cursor for what follows so many items of a total.
func onward(name string, shown, total int) cursor {
	if shown >= total {
		return nil
	}
	return cursor{name: shown}
}

// showAll shows as many of the hits as there is room for, keeping those closest to hits[nearest]. from is the index of
// the first that it shows.
func (b *call) showAll(hits []index.Hit, nearest, room int, l Layout, focus []Focus) (_ []json.RawMessage, from int) {
	shown, size := make([]json.RawMessage, len(hits)), 0
	for i, h := range hits {
		shown[i] = Encode(l.show(h.Number, b.record(h.Number), focus))
		size += len(shown[i]) + len(",")
	}
	to := len(hits)
	for size > room && to-from > 1 {
		if nearest-from > to-1-nearest {
			size, from = size-len(shown[from])-len(","), from+1
		} else {
			size, to = size-len(shown[to-1])-len(","), to-1
		}
	}
	for _, h := range hits[from:to] {
		b.shown = append(b.shown, h.Number)
	}
	return shown[from:to], from
}

// A numberedPage is some of the records that were found, by rising number.
type numberedPage struct {
	Matches int               `json:"matches"`
	Records []json.RawMessage `json:"records"`
	Next    cursor            `json:"next,omitempty"`
}

// pageAfter returns the page of records whose numbers are above after. If each is not nil, it is called for every hit.
func (b *call) pageAfter(s *selection, after, room int, l Layout, each func(index.Hit)) (p numberedPage) {
	var hits []index.Hit
	left := 0
	b.index().Find(s.Query, func(h index.Hit) {
		if p.Matches++; each != nil {
			each(h)
		}
		if h.Number <= after {
			return
		}
		if left++; left <= l.limit() {
			hits = append(hits, h)
		}
	})
	if p.Records, _ = b.showAll(hits, 0, room, l, s.focus()); len(p.Records) < left {
		p.Next = cursor{"after": hits[len(p.Records)-1].Number}
	}
	return p
}

// A side is the hits on one side of a place in time. It counts them all, and keeps the nearest few in order of time.
type side struct {
	most, count int
	near        []index.Hit
}

// addEarlier keeps the latest hits. Logs are mostly in order of time, so a hit is likely to go last.
func (s *side) addEarlier(h index.Hit) {
	if s.count++; len(s.near) < s.most || index.ByTime(h, s.near[0]) > 0 {
		s.insert(h)
		s.near = s.near[max(len(s.near)-s.most, 0):]
	}
}

// addLater keeps the earliest hits.
func (s *side) addLater(h index.Hit) {
	if s.count++; len(s.near) < s.most || index.ByTime(h, s.near[s.most-1]) < 0 {
		s.insert(h)
		s.near = s.near[:min(len(s.near), s.most)]
	}
}

func (s *side) insert(h index.Hit) {
	at := len(s.near)
	if at > 0 && index.ByTime(h, s.near[at-1]) < 0 {
		at, _ = slices.BinarySearchFunc(s.near, h, index.ByTime)
	}
	s.near = slices.Insert(s.near, at, h)
}
