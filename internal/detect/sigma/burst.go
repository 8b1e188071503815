package sigma

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"

	"exhibit/bundle"
)

// Correlated is what one correlation found.
type Correlated struct {
	Rule *Rule
	// Bursts are in order of time. If there are more than MostBursts, the largest of each group are preferred. Total
	// counts them all.
	Bursts []Burst
	Total  int
}

// A Burst is events that met a correlation's condition together.
type Burst struct {
	// Count is the number of its events, and Seconds the time from the first to the last, rounded up.
	Count   int
	Seconds int64
	// Measure says what was compared with the condition, and what it came to. It is "" for a count of events or rules.
	Measure string
	// Samples are its first event, a few between, and its last.
	Samples []Sample

	group      uint64
	start, end int64
	// rank counts the larger bursts in the same partition.
	rank int
}

// A Sample is one event of a burst.
type Sample struct {
	Record int
	branch *branch
}

// Rule returns the rule that the event matched.
func (s Sample) Rule() *Rule { return s.branch.base }

const (
	// MostBursts is how many bursts are kept for one correlation.
	MostBursts = 100
	// A burst has usualSamples samples, or up to mostSamples to show each step of a sequence.
	mostSamples, usualSamples = 10, 5
)

// ticksInAPiece is how many ticks of one partition are judged together. One turn sorts at least that many, and at most
// mostInATurn.
var ticksInAPiece, mostInATurn = 1 << 17, 1 << 21

// Correlate returns the correlations that fire, in the order of their ids. To bound memory it works in turns, each of
// which takes the next ticks in sorted order. It calls scan once for each turn, and scan must give the ticks of all
// matches every time, in any order.
func (s *Set) Correlate(scan func(use func(Tick))) []Correlated {
	// Larger turns keep a large case from being scanned too often. Their size changes no result.
	const usualTurns = 16
	j := judge{trees: s.trees, found: make([]Correlated, len(s.trees))}
	var ticks []Tick
	for from, size, more := new(Tick{time: math.MinInt64}), ticksInAPiece, len(s.trees) > 0; more; {
		var total int
		ticks, total = leastTicks(ticks[:0], *from, size+1, scan)
		more = len(ticks) > size
		from, size = j.turn(ticks, more), min(max(total/usualTurns, ticksInAPiece), mostInATurn)
	}
	j.endPartition()
	for i := range j.found {
		c := &j.found[i]
		c.Rule, c.Bursts = s.trees[i].root.Rule, pruned(c.Bursts)
		slices.SortFunc(c.Bursts, earlier)
	}
	return slices.DeleteFunc(j.found, func(c Correlated) bool { return c.Total == 0 })
}

// leastTicks returns, sorted, the first most ticks that are not before from. It also counts all the ticks.
func leastTicks(ticks []Tick, from Tick, most int, scan func(func(Tick))) (_ []Tick, total int) {
	isFull := false
	shorten := func() {
		slices.SortFunc(ticks, compareTicks)
		ticks = ticks[:min(len(ticks), most)]
	}
	scan(func(t Tick) {
		if total++; compareTicks(t, from) < 0 || isFull && compareTicks(t, ticks[most-1]) > 0 {
			return
		}
		if ticks = append(ticks, t); len(ticks) > most+most/2 {
			shorten()
			isFull = true
		}
	})
	shorten()
	return ticks, total
}

// A judge is given all the ticks in sorted order, and finds the bursts in them.
type judge struct {
	trees []*tree
	found []Correlated
	// bursts are those of the current partition, and own is one of that partition's ticks.
	own    Tick
	bursts []Burst
}

func samePartition(a, b *Tick) bool { return a.tree == b.tree && a.partition == b.partition }

// turn judges the ticks of one turn. If there are more, it returns the tick at which the next turn starts.
func (j *judge) turn(ticks []Tick, more bool) (next *Tick) {
	for len(ticks) > 0 {
		end := 1
		for end < len(ticks) && end <= ticksInAPiece && samePartition(&ticks[0], &ticks[end]) {
			end++
		}
		isCut := end > ticksInAPiece
		if more && end == len(ticks) && !isCut {
			return new(ticks[0])
		}
		if !samePartition(&j.own, &ticks[0]) {
			j.endPartition()
		}
		j.own, end = ticks[0], min(end, ticksInAPiece)
		t := j.trees[j.own.tree]
		runs := t.runs(t.root, ticks[:end])
		if j.add(t, ticks[:end], runs); isCut {
			end = t.resume(ticks[:end], runs)
		}
		ticks = ticks[end:]
	}
	return nil
}

// resume returns the index at which a long partition goes on after one piece of it. The pieces overlap by one timespan,
// so that no window is lost. But the overlap never reaches into the piece's first half, or into a burst that was
// already reported.
func (t *tree) resume(piece []Tick, runs []run) int {
	at := len(piece) / 2
	for _, r := range runs {
		at = max(at, int(slices.Max(r.ticks))+1)
	}
	for at < len(piece) && piece[len(piece)-1].time-piece[at].time > t.root.correlation.span {
		at++
	}
	return at
}

// add turns a piece's runs into bursts. A burst that continues one from an earlier piece is joined to it.
func (j *judge) add(t *tree, piece []Tick, runs []run) {
	before := len(j.bursts)
	for _, r := range runs {
		b := t.burstOf(r, piece)
		at := slices.IndexFunc(j.bursts[:before], func(a Burst) bool { return a.group == b.group && b.start-a.end <= t.root.correlation.span })
		if at < 0 {
			j.bursts = append(j.bursts, b)
			j.found[j.own.tree].Total++
			continue
		}
		a := &j.bursts[at]
		a.Count, a.end = a.Count+b.Count, b.end
		a.Samples = append(a.Samples[:min(len(a.Samples), usualSamples-1)], b.Samples[len(b.Samples)-1])
	}
	j.bursts = pruned(j.bursts)
}

func (j *judge) endPartition() {
	for rank, b := range j.bursts {
		c := &j.found[j.own.tree]
		b.rank, b.Seconds = rank, (b.end-b.start+1e6-1)/1e6
		if c.Bursts = append(c.Bursts, b); len(c.Bursts) == 4*MostBursts {
			c.Bursts = pruned(c.Bursts)
		}
	}
	j.bursts = j.bursts[:0]
}

// pruned keeps the first MostBursts by rank and then by size. Going by rank keeps one busy group from crowding out the
// others.
func pruned(bursts []Burst) []Burst {
	slices.SortStableFunc(bursts, func(a, b Burst) int { return cmp.Or(a.rank-b.rank, b.Count-a.Count, earlier(a, b)) })
	return bursts[:min(len(bursts), MostBursts)]
}

func earlier(a, b Burst) int {
	return cmp.Or(cmp.Compare(a.start, b.start), a.Samples[0].Record-b.Samples[0].Record)
}

func (t *tree) burstOf(r run, ticks []Tick) Burst {
	slices.Sort(r.ticks)
	events := slices.CompactFunc(r.ticks, func(i, j int32) bool { return ticks[i].Record == ticks[j].Record })
	first, last := &ticks[events[0]], &ticks[events[len(events)-1]]
	b := Burst{Count: len(events), group: first.group, start: first.time, end: last.time}
	if c := t.root.correlation; c.kind.says != "" {
		b.Measure = fmt.Sprintf(c.kind.says, c.label) + " was " + decimalText(r.measure)
	}
	for _, i := range samplesOf(events, ticks) {
		b.Samples = append(b.Samples, Sample{int(ticks[i].Record), t.branches[ticks[i].branch]})
	}
	return b
}

// decimalText writes a number with up to ten significant digits.
func decimalText(n float64) string { return strconv.FormatFloat(n, 'g', 10, 64) }

// samplesOf chooses the events to quote: the first and the last, the first of each rule, then some with other values,
// and then some at even steps.
func samplesOf(events []int32, ticks []Tick) []int32 {
	chosen := slices.Compact([]int32{events[0], events[len(events)-1]})
	addUnless := func(most int, from []int32, isSame func(a, b *Tick) bool) {
		for _, i := range from {
			if len(chosen) < most && !slices.ContainsFunc(chosen, func(j int32) bool { return isSame(&ticks[i], &ticks[j]) }) {
				chosen = append(chosen, i)
			}
		}
	}
	addUnless(mostSamples, events, func(a, b *Tick) bool { return a.branch == b.branch })
	addUnless(usualSamples, events, func(a, b *Tick) bool { return a.value == b.value })
	addUnless(usualSamples, []int32{events[len(events)/2], events[len(events)/4], events[len(events)*3/4]}, func(a, b *Tick) bool { return a == b })
	slices.Sort(chosen)
	return chosen
}

// Quote returns what to quote of each of a burst's samples: the fields that the correlation lists, groups by and
// measures. The first sample of each rule also has the quotes of its own match.
func (s *Set) Quote(b *Burst, record func(n int) *bundle.Record) (quotes [][]bundle.Quote) {
	e := s.scratch.Get().(*event)
	defer s.scratch.Put(e)
	for i, sample := range b.Samples {
		r, base := record(sample.Record), sample.Rule()
		l := e.layoutOf(s, r)
		e.reset(r, l)
		// For a script in several parts this record is the first part, on which the rule may not fire by itself.
		e.view(asRecorded)
		for _, route := range l.routes {
			if route.feed.admits(r) && slices.Contains(route.index.rules, base) {
				e.view(route.feed)
			}
		}
		own := quoted(base, e, l, r).Quotes
		e.widen()
		q := quoter{record: r}
		for _, at := range sample.branch.levels {
			q.addNamed(e, slices.Concat(at.shown, at.groupBy, at.measured))
		}
		all := q.quotes()
		if len(all) == 0 || !slices.ContainsFunc(b.Samples[:i], func(other Sample) bool { return other.Rule() == base }) {
			all = append(all, slices.DeleteFunc(own, func(q bundle.Quote) bool { return slices.Contains(all, q) })...)
		}
		quotes = append(quotes, all)
	}
	return quotes
}
