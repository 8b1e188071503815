package history

import (
	"exhibit/bundle"
	"exhibit/internal/evidence/intake"
)

// These say how many votes or incidents a wider estimate is worth when narrower counts refine it. They are small
// because organisations differ much from each other, and each keeps to its own habits.
const (
	evenWorth   = 3
	othersWorth = 4
	ownWorth    = 1
)

// refine moves shares towards what a cell counts.
func refine(shares weights, worth uint64, by weights) weights {
	for grade := range shares {
		// The 1 keeps a grade from ever being ruled out by rounding.
		shares[grade] = shares[grade]*worth + by[grade] + 1
	}
	return shares.shares()
}

// estimate gives the shares of the grades for one kind of alert.
func (v *view) estimate() weights {
	usual := refine(weights{one / 3, one / 3, one / 3}, evenWorth, v[votesOnAll])
	shares := refine(refine(usual, othersWorth, v[votesOnCategory]), othersWorth, v[votesOnDetector])
	// An organisation that gives a grade twice as often as is usual doubles its odds.
	habit := refine(usual, ownWorth, v[votesOnOrganisation])
	for grade := range shares {
		shares[grade] = shares[grade] * habit[grade] / max(usual[grade], 1)
	}
	return refine(refine(shares.shares(), ownWorth, v[ownDetector]), ownWorth, v[ownTitle])
}

// trusted scales an estimate by how well the organisation knows the detector: a
// quarter with no past case, a half with one, and nearly all with many.
func (v *view) trusted(shares weights) weights {
	n := v[ownDetector].sum() / one
	for grade := range shares {
		shares[grade] = shares[grade] * (2*n + 1) / (2*n + 4)
	}
	return shares
}

// predict gives the shares of the grades for an incident, from the views of its
// kinds of alert, in their order. Each detector has one say, by how well it is
// known. But one real attack makes an incident a true positive, so no number of
// harmless alerts can water down the gravest.
func predict(kinds []*Kind, views []view) weights {
	var mean weights
	var gravest uint64
	for first, end := 0, 0; first < len(kinds); first = end {
		var sum weights
		for ; end < len(kinds) && kinds[end].Detector == kinds[first].Detector; end++ {
			say := views[end].trusted(views[end].estimate())
			gravest = max(gravest, say[attack])
			for grade := range sum {
				sum[grade] += say[grade]
			}
		}
		for grade := range mean {
			mean[grade] += sum[grade] / uint64(end-first)
		}
	}
	if mean = mean.shares(); gravest <= mean[attack] {
		return mean
	}
	rest := weights{benign: mean[benign], mistaken: mean[mistaken]}.shares()
	return weights{gravest, rest[benign] * (one - gravest) / one, rest[mistaken] * (one - gravest) / one}
}

// best returns the likeliest grade, or the gravest of those that tie.
func (w weights) best() (grade uint8) {
	for other := range uint8(len(intake.Grades)) {
		if w[other] > w[grade] {
			grade = other
		}
	}
	return grade
}

// score is a share in ten-thousandths, rounded down.
func score(share uint64) int { return int(share * bundle.Certain / one) }
