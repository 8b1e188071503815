package detect

import (
	"exhibit/internal/detect/behaviour"
	"exhibit/internal/detect/checks"
)

// A Census is what the agents must know of all that was read, when a case keeps only some of it.
type Census struct {
	checks.Census
	// Behaviour numbers its records as the case does: among the kept ones.
	Behaviour *behaviour.Result
}

// findBehaviour follows the traces, and keeps the records that its findings and stories need.
func (t *sifting) findBehaviour() {
	var trace behaviour.Trace
	t.census.Behaviour = behaviour.Follow(func(use func(*behaviour.Trace)) {
		t.eachStretch(func(n *note, traces, _, _ noteReader) {
			for len(traces) > 0 {
				traces = trace.Take(traces, n.number+1)
				use(&trace)
			}
		})
	})
	ranks := map[int]byte{}
	for _, n := range t.census.Behaviour.Records() {
		ranks[n-1] = lowRank
	}
	t.addSeeds(ranks)
}

const lowRank = 2

// renumberBehaviour gives the behaviour's records their numbers in the case. kept has the numbers of all kept records,
// in rising order.
func (t *sifting) renumberBehaviour(kept []int) {
	t.census.Behaviour.Renumber(func(n int) int { return numberInCase(kept, n-1) })
}
