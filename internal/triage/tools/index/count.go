package index

import (
	"hash/maphash"
	"time"

	"exhibit/internal/base/letters"
)

// FieldNames stands for a field whose values are the names of a record's own fields.
const FieldNames = "@field"

// Buckets stand for fields whose value is a record's time, rounded down.
var Buckets = map[string]time.Duration{"@second": time.Second, "@minute": time.Minute, "@hour": time.Hour, "@day": 24 * time.Hour}

// A Group is the records that share a value, in any letter case, or a pair of values.
type Group struct {
	// Values are spelt as in the first record that has them, and cut if very long. A bucket has none.
	Values [2]string
	Count  int
	// First and Last are the earliest record and the latest.
	First, Last Hit
	// Place is the group's index, in the order in which the groups were met.
	Place int
	// counted is the last record that was counted, so that a record which repeats a value counts once.
	counted int
}

// MostGroups bounds the memory of a count.
const MostGroups = 100_000

// A Count is of the records that meet a query.
type Count struct {
	Matches int
	// Groups are in the order in which they were met. Each is counted in full.
	Groups []*Group
	// Without counts the records that lack the first field, and Beyond those with a value for which there was no room.
	Without, Beyond int
}

// An axis is one field of a count.
type axis struct {
	field  string
	bucket int64
	// For each term of the block in hand, shown is the term that gives its group's value, or 0. keys hash those, once needed.
	shown []uint32
	keys  []uint64
}

func newAxis(field string) *axis {
	field = letters.Fold(field)
	return &axis{field: field, bucket: Buckets[field].Microseconds()}
}

func (a *axis) turnTo(r *Reader) {
	count := r.termCount()
	a.shown, a.keys = append(a.shown[:0], make([]uint32, count)...), append(a.keys[:0], make([]uint64, count)...)
	switch {
	case a.field == FieldNames:
		for term := range count {
			if f := r.fieldOf(term); f >= derivedTerms && f != isName {
				a.shown[term] = f
			}
		}
	case a.field != "" && a.bucket == 0:
		r.termsOf(a.field, nil, func(term uint32) { a.shown[term] = term })
	}
}

// The seed differs from run to run, so that no one can write two values that count as one. No result depends on it.
var seed = maphash.MakeSeed()

func (a *axis) keyOf(r *Reader, term uint32) uint64 {
	if a.keys[term] == 0 {
		a.keys[term] = maphash.Bytes(seed, r.textIn(foldedPart, term))
	}
	return a.keys[term]
}

// first returns the key and the term of a record's first value. Those that have none share a key.
func (a *axis) first(r *Reader, h Hit, terms []uint32) (key uint64, shown uint32) {
	switch {
	case a.field == "":
		return 0, 0
	case a.bucket != 0:
		return uint64(Floor(h.Time, a.bucket)), 0
	}
	for _, term := range terms {
		if shown = a.shown[term]; shown != 0 {
			return a.keyOf(r, shown), shown
		}
	}
	return 0, 0
}

// Floor rounds a time down to a multiple, before 1970 too.
func Floor(at, multiple int64) int64 { return at - (at%multiple+multiple)%multiple }

// A counter is one count under way.
type counter struct {
	Count
	r       *Reader
	by, and *axis
	groups  map[[2]uint64]*Group
	// recent has, for each term of the block in hand, the group that it last fell in and that one's second key.
	block  *block
	recent []recentGroup
}

type recentGroup struct {
	group *Group
	and   uint64
}

// Count groups the records that meet a query by each of their values of one field, and by their first value of another, which may be empty.
func (r *Reader) Count(q Query, by, and string) Count {
	c := counter{r: r, by: newAxis(by), and: newAxis(and), groups: map[[2]uint64]*Group{}}
	r.each(q, c.add)
	return c.Count
}

func (c *counter) add(h Hit, terms []uint32) {
	r := c.r
	if c.block != r.at {
		if !r.load(r.at, termsPart, foldedPart) {
			return
		}
		c.by.turnTo(r)
		c.and.turnTo(r)
		c.block, c.recent = r.at, append(c.recent[:0], make([]recentGroup, r.termCount())...)
	}
	c.Matches++
	and, andShown := c.and.first(r, h, terms)
	values, fitted := 0, 0
	if c.by.bucket != 0 && h.Time != NoTime {
		key, _ := c.by.first(r, h, terms)
		values, fitted = 1, c.group([2]uint64{key, and}, [2]uint32{0, andShown}, h).take(h)
	} else if c.by.bucket == 0 {
		for _, term := range terms {
			shown := c.by.shown[term]
			if shown == 0 {
				continue
			}
			recent := &c.recent[shown]
			if recent.group == nil || recent.and != and {
				*recent = recentGroup{c.group([2]uint64{c.by.keyOf(r, shown), and}, [2]uint32{shown, andShown}, h), and}
			}
			values, fitted = values+1, fitted+recent.group.take(h)
		}
	}
	if values == 0 {
		c.Without++
	} else if fitted < values {
		c.Beyond++
	}
}

// group returns nil if it is new and there is no room.
func (c *counter) group(key [2]uint64, shown [2]uint32, h Hit) *Group {
	const longest = 400
	g := c.groups[key]
	if g != nil || len(c.Groups) == MostGroups || !c.r.load(c.block, textPart) {
		return g
	}
	g = &Group{First: h, Last: h, Place: len(c.Groups)}
	for i, term := range shown {
		if term != 0 {
			text := c.r.textIn(textPart, term)
			g.Values[i] = string(text[:min(len(text), longest)])
		}
	}
	c.groups[key], c.Groups = g, append(c.Groups, g)
	return g
}

// take counts a record, and returns 0 if there is no group.
func (g *Group) take(h Hit) int {
	if g == nil {
		return 0
	}
	if g.counted == h.Number {
		return 1
	}
	g.counted, g.Count = h.Number, g.Count+1
	if h.Time < g.First.Time {
		g.First = h
	}
	if h.Time >= g.Last.Time && h.Time != NoTime || g.Last.Time == NoTime {
		g.Last = h
	}
	return 1
}
