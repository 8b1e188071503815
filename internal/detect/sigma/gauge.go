package sigma

import (
	"math"
	"slices"
)

// A gauge measures a window as it slides over one group's items. Items enter and leave the window in order.
type gauge interface {
	enter(i int)
	leave(i int)
	// measure returns the measure of the window from first to last. Only a share depends on judged, the item in
	// question.
	measure(first, last, judged int) float64
}

// A counter counts the different keys in the window.
type counter struct {
	items  []item
	key    func(*item) uint64
	counts map[uint64]int
}

func distinct(key func(*item) uint64) func(*correlation, []item) gauge {
	return func(_ *correlation, items []item) gauge { return &counter{items, key, map[uint64]int{}} }
}

func (c *counter) enter(i int) { c.counts[c.key(&c.items[i])]++ }

func (c *counter) leave(i int) {
	key := c.key(&c.items[i])
	if c.counts[key]--; c.counts[key] == 0 {
		delete(c.counts, key)
	}
}

func (c *counter) measure(_, _, _ int) float64 { return float64(len(c.counts)) }

// shares gives the percentage of the window that has the judged item's value.
type shares struct{ counter }

func newShares(_ *correlation, items []item) gauge {
	return &shares{counter{items, func(it *item) uint64 { return it.value }, map[uint64]int{}}}
}

func (s *shares) measure(first, last, judged int) float64 {
	return float64(100*s.counts[s.items[judged].value]) / float64(last-first+1)
}

// A sequence measures how many of the inputs the window has in the right order, each in a different record from the one
// before.
type sequence struct {
	items []item
	// chains[input][length-1] is the latest-starting chain of that length that ends with that input.
	chains [][]chain
	// starts[length-1] is the latest start of any chain of that length.
	starts []int
}

// A chain is a run of inputs in the right order. Its start is an item's index, or -1 if there is no such chain.
type chain struct {
	start int
	// record is the chain's last record. earlierStart is the start of the best chain that ends with a different record.
	record       uint32
	earlierStart int
}

func newSequence(c *correlation, items []item) gauge {
	s := &sequence{items: items, starts: slices.Repeat([]int{-1}, len(c.inputs))}
	for input := range c.inputs {
		s.chains = append(s.chains, slices.Repeat([]chain{{start: -1, earlierStart: -1}}, input+1))
	}
	return s
}

func (s *sequence) enter(i int) {
	it := &s.items[i]
	for length := range s.chains[it.input] {
		start := i
		if length > 0 {
			start = -1
			for _, before := range s.chains[length-1 : it.input] {
				if c := before[length-1]; c.record != it.record {
					start = max(start, c.start)
				} else {
					start = max(start, c.earlierStart)
				}
			}
		}
		if own := &s.chains[it.input][length]; start >= 0 && start >= own.start {
			if own.record != it.record {
				own.earlierStart = own.start
			}
			own.start, own.record, s.starts[length] = start, it.record, max(s.starts[length], start)
		}
	}
}

func (s *sequence) leave(int) {}

func (s *sequence) measure(first, _, _ int) float64 {
	length := len(s.starts)
	for length > 0 && s.starts[length-1] < first {
		length--
	}
	return float64(length)
}

// A total measures a sum or an average. It never subtracts, since rounding would let a huge number that left the window
// take the small ones with it.
type total struct {
	items     []item
	isAverage bool
	// older[i] is the sum of the items from i up to split. newer is the sum of those from split to end.
	older      []float64
	newer      float64
	split, end int
}

func newTotal(isAverage bool) func(*correlation, []item) gauge {
	return func(_ *correlation, items []item) gauge {
		return &total{items: items, isAverage: isAverage, older: make([]float64, len(items)+1)}
	}
}

func (t *total) enter(i int) { t.newer, t.end = t.newer+t.items[i].number(), i+1 }

func (t *total) leave(i int) {
	if i < t.split {
		return
	}
	for j := t.end - 1; j > i; j-- {
		t.older[j] = t.older[j+1] + t.items[j].number()
	}
	t.newer, t.split = 0, t.end
}

func (t *total) measure(first, last, _ int) float64 {
	if t.isAverage {
		return (t.older[first] + t.newer) / float64(last-first+1)
	}
	return t.older[first] + t.newer
}

// A ranking measures a percentile, interpolating between the two nearest values.
type ranking struct {
	items    []item
	fraction float64
	// sorted has each number of the group once, and counts is a Fenwick tree of how often the window has them.
	sorted []float64
	counts []int32
}

func newRanking(c *correlation, items []item) gauge {
	r := &ranking{items: items, fraction: c.percentile / 100}
	for i := range items {
		r.sorted = append(r.sorted, items[i].number())
	}
	slices.Sort(r.sorted)
	r.sorted = slices.Compact(r.sorted)
	r.counts = make([]int32, len(r.sorted)+1)
	return r
}

func (r *ranking) enter(i int) { r.count(i, 1) }
func (r *ranking) leave(i int) { r.count(i, -1) }

func (r *ranking) count(i int, change int32) {
	at, _ := slices.BinarySearch(r.sorted, r.items[i].number())
	for at++; at < len(r.counts); at += at & -at {
		r.counts[at] += change
	}
}

// nth returns the window's number that has n smaller ones.
func (r *ranking) nth(n int32) float64 {
	at := 0
	for stride := 1 << 30; stride > 0; stride >>= 1 {
		if next := at + stride; next < len(r.counts) && r.counts[next] <= n {
			at, n = next, n-r.counts[next]
		}
	}
	return r.sorted[at]
}

func (r *ranking) measure(first, last, _ int) float64 {
	whole, part := math.Modf(r.fraction * float64(last-first))
	low := r.nth(int32(whole))
	if part == 0 {
		return low
	}
	// The conversion keeps a processor from fusing the two steps, and so from rounding in another way.
	return low + float64(part*(r.nth(int32(whole)+1)-low))
}
