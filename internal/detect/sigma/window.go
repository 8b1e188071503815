package sigma

import (
	"cmp"
	"math"
	"slices"
)

// An item is an event as one correlation counts it.
type item struct {
	// time is the event's. For an event in an inner correlation's burst, it is no earlier than when that correlation
	// fired.
	time         int64
	group, value uint64
	// unit is the same for items that count as one event: a record, or an inner correlation's burst.
	unit   uint64
	record uint32
	// tick is the index of the item's tick in the partition.
	tick  int32
	input uint8
}

func (it *item) number() float64 { return math.Float64frombits(it.value) }

// A run is the events in one group's overlapping windows that meet the condition.
type run struct {
	// ticks has the indexes of their ticks in the partition.
	ticks []int32
	// firedAt is the time at which the first window met the condition.
	firedAt int64
	// measure is that of the fullest window, and fullest counts that window's items.
	measure float64
	fullest int
}

// runs returns the runs of one step of the tree. The ticks must be one partition's, sorted.
func (t *tree) runs(s *step, ticks []Tick) (runs []run) {
	items := t.items(s, ticks)
	kind := s.correlation.kind
	slices.SortFunc(items, func(a, b item) int {
		if order := cmp.Or(cmp.Compare(a.group, b.group), cmp.Compare(a.time, b.time)); order != 0 {
			return order
		} else if kind == ordered && a.input != b.input {
			// The order of events at one instant is not known, and the order of the files must not decide it.
			return cmp.Compare(a.input, b.input)
		}
		return cmp.Compare(a.tick, b.tick)
	})
	if kind.says != "" {
		items = slices.CompactFunc(items, func(a, b item) bool { return a.record == b.record && a.group == b.group && a.value == b.value })
	}
	for len(items) > 0 {
		end := 1
		for end < len(items) && items[end].group == items[0].group {
			end++
		}
		runs, items = s.correlation.slide(runs, items[:end]), items[end:]
	}
	return runs
}

func (t *tree) items(s *step, ticks []Tick) (items []item) {
	add := func(i int32, time int64, unit uint64) {
		k := &ticks[i]
		items = append(items, item{time, k.group, k.value, unit, k.Record, i, t.branches[k.branch].levels[s.depth].input})
	}
	for i := range ticks {
		if k, levels := &ticks[i], t.branches[ticks[i].branch].levels; k.level == s.depth && levels[len(levels)-1].step == s {
			add(int32(i), k.time, uint64(k.Record))
		}
	}
	unit := uint64(math.MaxUint32)
	for _, input := range s.inputs {
		if input.correlation == nil {
			continue
		}
		for _, inner := range t.runs(input, ticks) {
			unit++
			for _, i := range inner.ticks {
				// An event's tick for this level, if it has one, comes just before its tick for the level below.
				if k := &ticks[i]; i == 0 || ticks[i-1].Record != k.Record || ticks[i-1].branch != k.branch || ticks[i-1].level != s.depth {
					continue
				} else if s.correlation.kind == eventCount {
					add(i-1, inner.firedAt, unit)
				} else {
					add(i-1, max(k.time, inner.firedAt), unit)
				}
			}
		}
	}
	return items
}

// slide appends the runs of one group. It judges only the windows that cannot be made longer at either end.
// Otherwise every burst would be "fewer than 5" as it began, and "from 10 to 20" on its way to 100.
func (c *correlation) slide(runs []run, items []item) []run {
	g := c.kind.gauge(c, items)
	// The items before taken are in a run already, and those before judged have had their share looked at.
	first, taken, judged, heldFrom := 0, 0, 0, -1
	take := func(from, to, last int, measure float64) {
		if first >= taken {
			runs = append(runs, run{firedAt: items[heldFrom].time})
		}
		r := &runs[len(runs)-1]
		for i := max(from, taken); i <= to; i++ {
			r.ticks = append(r.ticks, items[i].tick)
		}
		if taken = max(taken, to+1); last-first >= r.fullest {
			r.measure, r.fullest = measure, last-first+1
		}
	}
	for last := range items {
		for ; items[last].time-items[first].time > c.span; first++ {
			g.leave(first)
		}
		g.enter(last)
		measure := g.measure(first, last, last)
		if !c.holds(measure) {
			heldFrom = -1
		} else if heldFrom < 0 {
			heldFrom = last
		}
		switch {
		case last+1 < len(items) && items[last+1].time-items[first].time <= c.span:
		case c.kind == share:
			for ; judged <= last; judged++ {
				if measure := g.measure(first, last, judged); c.holds(measure) {
					heldFrom = judged
					take(judged, judged, last, measure)
				}
			}
		case heldFrom >= 0:
			from, to := first, last
			// What comes before the first step, or after the last, is no part of the sequence.
			for c.kind == ordered && int(measure) == len(c.inputs) && items[from].input != 0 {
				from++
			}
			for c.kind == ordered && int(measure) == len(c.inputs) && int(items[to].input) != len(c.inputs)-1 {
				to--
			}
			take(from, to, last, measure)
			heldFrom = -1
		}
	}
	return runs
}
