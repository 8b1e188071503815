package sigma

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"exhibit/bundle"
)

// Correlated is what one correlation found.
type Correlated struct {
	Rule *Rule
	// Bursts are in order of time. They are the largest of each group first, up to a limit, and Total counts them all.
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

	start int64
	// rank counts the larger bursts of its partition.
	rank int
}

// A Sample is one event of a burst.
type Sample struct {
	Record int
	branch *branch
}

// Rule returns the one that the event matched.
func (s Sample) Rule() *Rule { return s.branch.base }

const (
	// MostBursts is how many are kept for one correlation.
	MostBursts = 100
	// mostSamples allows for each step of a sequence, and usualSamples is for any other burst.
	mostSamples, usualSamples = 10, 5
)

// ticksInATurn is how many are judged at once. A group with more is judged in pieces.
var ticksInATurn = 1 << 19

// Correlate returns the correlations that fire, in the order of their ids. Each time that it is called, scan must give use
// the ticks of all matches, in any order. It is called again for each turn, which takes the next ticks in their own order.
func (s *Set) Correlate(scan func(use func(Tick))) []Correlated {
	all := make([]Correlated, len(s.trees))
	var ticks []Tick
	for from, more := (*Tick)(nil), len(s.trees) > 0; more; {
		ticks = leastTicks(ticks[:0], from, scan)
		more = len(ticks) > ticksInATurn
		for rest := ticks; len(rest) > 0; {
			end := 1
			for end < len(rest) && rest[end].tree == rest[0].tree && rest[end].partition == rest[0].partition {
				end++
			}
			t, isCut := s.trees[rest[0].tree], more && end == len(rest)
			if isCut && len(rest) < len(ticks) {
				from = new(rest[0])
				break
			}
			runs := t.runs(t.root, rest[:end])
			if all[rest[0].tree].add(t, rest[:end], runs); isCut {
				from = t.resume(rest, runs)
			}
			rest = rest[end:]
		}
	}
	for i := range all {
		all[i].Rule = s.trees[i].root.Rule
		all[i].prune()
		slices.SortFunc(all[i].Bursts, earlier)
	}
	return slices.DeleteFunc(all, func(c Correlated) bool { return c.Total == 0 })
}

// leastTicks returns, in order, the first ticks that are not before from: a turn's, and one more if there is one.
func leastTicks(ticks []Tick, from *Tick, scan func(func(Tick))) []Tick {
	isFull := false
	shorten := func() {
		slices.SortFunc(ticks, compareTicks)
		ticks = ticks[:min(len(ticks), ticksInATurn+1)]
	}
	scan(func(t Tick) {
		if from != nil && compareTicks(t, *from) < 0 || isFull && compareTicks(t, ticks[ticksInATurn]) > 0 {
			return
		}
		if ticks = append(ticks, t); len(ticks) > ticksInATurn+ticksInATurn/2+1 {
			shorten()
			isFull = true
		}
	})
	shorten()
	return ticks
}

// resume returns where a partition goes on after a piece of it. That is one timespan before the
// piece's end, so that no window is lost, but in its second half and after all that it has reported.
func (t *tree) resume(piece []Tick, runs []run) *Tick {
	at := len(piece) / 2
	for _, r := range runs {
		at = max(at, int(slices.Max(r.ticks))+1)
	}
	last := piece[len(piece)-1]
	for at < len(piece) && last.time-piece[at].time > t.root.correlation.span {
		at++
	}
	if at == len(piece) {
		last.level++
		return &last
	}
	return new(piece[at])
}

func (c *Correlated) add(t *tree, ticks []Tick, runs []run) {
	slices.SortStableFunc(runs, func(a, b run) int { return len(b.ticks) - len(a.ticks) })
	c.Total += len(runs)
	for rank, r := range runs[:min(len(runs), MostBursts)] {
		b := t.burstOf(r, ticks)
		b.rank = rank
		if c.Bursts = append(c.Bursts, b); len(c.Bursts) == 4*MostBursts {
			c.prune()
		}
	}
}

// prune keeps one busy group from crowding out the others.
func (c *Correlated) prune() {
	slices.SortStableFunc(c.Bursts, func(a, b Burst) int { return cmp.Or(a.rank-b.rank, b.Count-a.Count, earlier(a, b)) })
	c.Bursts = c.Bursts[:min(len(c.Bursts), MostBursts)]
}

func earlier(a, b Burst) int {
	return cmp.Or(cmp.Compare(a.start, b.start), a.Samples[0].Record-b.Samples[0].Record)
}

func (t *tree) burstOf(r run, ticks []Tick) Burst {
	slices.Sort(r.ticks)
	events := slices.CompactFunc(r.ticks, func(i, j int32) bool { return ticks[i].Record == ticks[j].Record })
	first, last := ticks[events[0]].time, ticks[events[len(events)-1]].time
	b := Burst{Count: len(events), Seconds: (last - first + 1e6 - 1) / 1e6, start: first}
	if c := t.root.correlation; c.kind.says != "" {
		b.Measure = fmt.Sprintf(c.kind.says, c.label) + " was " + decimalText(r.measure)
	}
	for _, i := range samplesOf(events, ticks) {
		b.Samples = append(b.Samples, Sample{int(ticks[i].Record), t.branches[ticks[i].branch]})
	}
	return b
}

// decimalText has up to ten digits.
func decimalText(n float64) string { return strconv.FormatFloat(n, 'g', 10, 64) }

// samplesOf takes the first and the last, the first of each rule, then some with other values, and then some at even steps.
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

// Quote returns what to quote of each of a burst's samples: the correlation's own fields, and those that it groups by and
// measures. The first of each rule also has the quotes of its match.
func (s *Set) Quote(b *Burst, record func(n int) *bundle.Record) (quotes [][]bundle.Quote) {
	e := s.scratch.Get().(*event)
	defer s.scratch.Put(e)
	for i, sample := range b.Samples {
		r, base := record(sample.Record), sample.Rule()
		l := e.layoutOf(s, r)
		e.reset(r, l)
		// Of a script in several parts this is the first, on which the rule alone may not fire.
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
