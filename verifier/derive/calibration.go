package derive

import (
	"math/big"
	"sort"

	"exhibit/bundle"
)

// Calibrated returns how often, at the least, the history model was right when
// it scored as it does here. It is nil with no history, or when the model
// disagrees with the label.
func Calibrated(h *bundle.History, label bundle.Label) *int {
	if h == nil || h.Label != label {
		return nil
	}
	at := sort.Search(len(h.Bins), func(i int) bool { return h.Bins[i].From > h.Score }) - 1
	if at < 0 {
		return nil
	}
	// The least of this and every higher bin: monotone, and never above what
	// the score's own bin supports.
	bound := bundle.Certain
	for _, b := range h.Bins[at:] {
		bound = min(bound, wilsonLower(b.Right, b.Total))
	}
	return &bound
}

// wilsonLower is the one-sided Wilson bound with z = 1.645, rounded down. That
// is the largest b < 1 for which b ≤ k/n and n(k/n − b)² ≥ z²b(1 − b). With
// k = n, b = 1 solves that too, but it is the upper bound.
func wilsonLower(right, total int) int {
	k, n := big.NewInt(int64(right)), big.NewInt(int64(total))
	times := func(x *big.Int, y int) *big.Int { return new(big.Int).Mul(x, big.NewInt(int64(y))) }
	// In whole numbers, so that every machine gives the same bound. The search finds the first b that is too high.
	return sort.Search(bundle.Certain, func(b int) bool {
		gap := new(big.Int).Sub(times(k, bundle.Certain), times(n, b))
		if gap.Sign() < 0 {
			return true
		}
		return times(gap.Mul(gap, gap), 1000*1000).Cmp(times(times(n, 1645*1645), b*(bundle.Certain-b))) < 0
	}) - 1
}
