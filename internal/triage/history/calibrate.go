package history

import "exhibit/bundle"

// A calibration says how often the model was right at each score. The same score
// is worth less for an organisation that it has never seen, so that has its own table.
type calibration struct {
	Seen   []bundle.Bin `json:"seen"`
	Unseen []bundle.Bin `json:"unseen"`
}

// An incident's grade also shapes the tables, through its own outcome and the scores of its neighbours. To leave the
// grade out there too, the examples are dealt into groups, and each group gets tables that are made without it.
const groups = 10

const noGroup = -1

func groupOf(example int) int { return example % groups }

// mostTrials bounds the examples that are scored for one table. That still leaves thousands in each bin, and more would
// hardly move a bin's bound.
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
			// A model that has never seen an organisation gets all its incidents of one detector right or wrong together. Only the
			// first counts, so that a thousand of them do not pass for a thousand independent trials.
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

// leastBin is the fewest predictions that a bin should have. With fewer, its bound reflects its size more than the model.
const leastBin = 100

// bins splits the predictions into bins of about equal size. Equal scores always share a bin.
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

// pooled merges each bin into the one below it unless it was right more often, so that accuracy rises with the score.
// The gate takes the least bound of all higher bins, so a bin that was unlucky by a case or two would otherwise shut
// out every lower score.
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
