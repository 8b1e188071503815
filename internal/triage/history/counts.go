package history

import (
	"math/bits"

	"exhibit/bundle"
	"exhibit/internal/evidence/intake"
)

// one is the weight of an incident, of a vote, and of certainty. All arithmetic
// is in integers, so that every machine seals the same score.
const one = 1 << 30

// weights are in the order of intake.Grades.
type weights [len(intake.Grades)]uint64

const attack, benign, mistaken = 0, 1, 2

func (w weights) sum() uint64 { return w[attack] + w[benign] + w[mistaken] }

// shares scales the weights to add up to one, less rounding. If all are zero, they stay so.
func (w weights) shares() weights {
	if sum := w.sum(); sum > 0 {
		for i := range w {
			high, low := bits.Mul64(w[i], one)
			w[i], _ = bits.Div64(high, low, sum)
		}
	}
	return w
}

func (w weights) tally() bundle.Tally {
	return bundle.Tally{True: int(w[attack] / one), Benign: int(w[benign] / one), False: int(w[mistaken] / one)}
}

// A cell counts incidents by grade, or else it adds up other cells' votes. A
// vote is a cell's shares, so a thousand alike incidents count as one opinion.
type cell struct {
	weights
	// round is that of the last change to the cell, so that one change counts in it only once.
	round uint64
}

// counts can drop an incident and take it back exactly, as if it had never been there.
type counts struct {
	*layout
	cells  []cell
	grades []uint8
	round  uint64
}

func newCounts(l *layout, examples []Example) *counts {
	c := &counts{layout: l, cells: make([]cell, 1+len(l.cells)), grades: make([]uint8, len(examples))}
	for i, e := range examples {
		c.grades[i] = e.grade
		c.change(i, one)
	}
	return c
}

// without calls do while the counts lack some examples.
func (c *counts) without(examples []int, do func()) {
	for _, i := range examples {
		c.change(i, -one)
	}
	do()
	for _, i := range examples {
		c.change(i, one)
	}
}

// change counts an example once in each of its cells, however many alerts lead there.
func (c *counts) change(example int, by int64) {
	c.round++
	for _, p := range c.pathsOf(example) {
		for s, votesIn := range polls {
			in := &c.cells[p[s]]
			if in.round == c.round {
				continue
			}
			before := in.weights
			in.round = c.round
			if in.weights[c.grades[example]] += uint64(by); votesIn != nil {
				c.changeVote(&p, votesIn, before.shares(), in.shares())
			}
		}
	}
}

func (c *counts) changeVote(p *path, in []scope, from, to weights) {
	for _, s := range in {
		for grade := range from {
			c.cells[p[s]].weights[grade] += to[grade] - from[grade]
		}
	}
}

// A view is what the cells of a path hold.
type view [scopes]weights

func (c *counts) appendViews(views []view, paths []path) []view {
	for _, p := range paths {
		var v view
		for s, cell := range p {
			v[s] = c.cells[cell].weights
		}
		views = append(views, v)
	}
	return views
}

// asStranger returns the view as it would be if the organisation had no incident.
func (v view) asStranger() view {
	for s, votesIn := range polls {
		vote := v[s].shares()
		for _, poll := range votesIn {
			for grade := range vote {
				v[poll][grade] -= vote[grade]
			}
		}
	}
	return view{votesOnAll: v[votesOnAll], votesOnCategory: v[votesOnCategory], votesOnDetector: v[votesOnDetector]}
}
