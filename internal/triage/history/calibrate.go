package history

import "exhibit/bundle"

// A calibration says how often the model was right at each score. The same score
// is worth less for an organisation that it has never seen, so that has its own table.
type calibration struct {
	Seen   []bundle.Bin `json:"seen"`
	Unseen []bundle.Bin `json:"unseen"`
}

// An incident's grade also shapes the tables, through its own outcome and the
// scores of its neighbours. So the examples are dealt into groups, and each
// group has tables made without it.
const groups = 10

const noGroup = -1

func groupOf(example int) int { return example % groups }

// mostTrials bounds the examples that are scored for one table. It leaves each
// bin thousands, and more would hardly move a bound.
const mostTrials = 200_000

// calibrate scores the examples outside one group, never with their own grades.
func (m *Model) calibrate(without int) calibration {
	var kept, dropped []int
	for i := range m.examples {
		if groupOf(i) == without {
			dropped = append(dropped, i)
		} else {
			kept = append(kept, i)
		}
	}
	seen, unseen := new(outcomes), new(outcomes)
	c := m.counts
	c.without(dropped, func() {
		var views []view
		tried := map[int32]bool{}
		for at, i := range kept {
			paths := c.pathsOf(i)
			own := c.cells[paths[0][ownAll]].sum() / one
			if own > 1 && at%(1+len(kept)/mostTrials) == 0 {
				c.without(kept[at:at+1], func() { views = c.appendViews(views[:0], paths) })
				seen.try(&m.examples[i], views)
			}
			// To a stranger, an organisation's incidents of one detector are right or wrong
			// together. Only the first counts, lest a thousand pass for a thousand trials.
			if detector := paths[0][ownDetector]; own < uint64(len(kept)) && !tried[detector] {
				tried[detector], views = true, c.appendViews(views[:0], paths)
				for j := range views {
					views[j] = views[j].asStranger()
				}
				unseen.try(&m.examples[i], views)
			}
		}
	})
	return calibration{pooled(seen.bins()), pooled(unseen.bins())}
}

// outcomes counts predictions by their scores.
type outcomes [bundle.Certain + 1]struct{ right, total int }

func (o *outcomes) try(e *Example, views []view) {
	shares := predict(e.kinds, views)
	grade := shares.best()
	at := &o[score(shares[grade])]
	if at.total++; grade == e.grade {
		at.right++
	}
}

// leastBin is the mass below which a bin's bound says more of its size than of the model.
const leastBin = 100

// bins have equal mass, as far as equal scores, which cannot be parted, allow.
func (o *outcomes) bins() []bundle.Bin {
	left := 0
	for _, at := range o {
		left += at.total
	}
	mass := max(leastBin, left/bundle.MaxBins)
	var bins []bundle.Bin
	for from, at := range o {
		if at.total == 0 {
			continue
		}
		if n := len(bins); n == 0 || bins[n-1].Total >= mass && left >= mass/2 && n < bundle.MaxBins {
			bins = append(bins, bundle.Bin{From: from})
		}
		last := &bins[len(bins)-1]
		last.Right, last.Total, left = last.Right+at.right, last.Total+at.total, left-at.total
	}
	return bins
}

// pooled joins each bin to the one below it unless it did better. The gate goes by the least bound
// of all higher bins, so one that was unlucky by a case or two would otherwise shut out every lower score.
func pooled(bins []bundle.Bin) (rising []bundle.Bin) {
	for _, b := range bins {
		for n := len(rising); n > 0 && int64(b.Right)*int64(rising[n-1].Total) <= int64(rising[n-1].Right)*int64(b.Total); n-- {
			lower := rising[n-1]
			b, rising = bundle.Bin{From: lower.From, Right: lower.Right + b.Right, Total: lower.Total + b.Total}, rising[:n-1]
		}
		rising = append(rising, b)
	}
	return rising
}
