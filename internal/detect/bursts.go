package detect

import (
	"exhibit/internal/detect/sigma"
)

// findBursts runs the correlations, and keeps the records that their findings quote.
func (t *sifting) findBursts() {
	if !t.hasTicks && len(t.scriptTicks) == 0 {
		return
	}
	t.census.Correlated = t.Rules.Correlate(func(use func(sigma.Tick)) {
		for _, tick := range t.scriptTicks {
			use(tick)
		}
		t.scan(func(n *note) {
			for _, tick := range n.ticks {
				tick.Record = uint32(n.number)
				use(tick)
			}
		})
	})
	ranks := map[int]byte{}
	t.eachSample(func(rule *sigma.Rule, s *sigma.Sample) {
		ranks[s.Record] = max(ranks[s.Record], byte(1+rule.Level.Rank()))
	})
	t.addSeeds(ranks)
}

// renumberBursts gives each sample the number that its record has in the case. kept has the numbers of all kept
// records, in rising order.
func (t *sifting) renumberBursts(kept []int) {
	t.eachSample(func(_ *sigma.Rule, s *sigma.Sample) { s.Record = numberInCase(kept, s.Record) })
}

func (t *sifting) eachSample(use func(*sigma.Rule, *sigma.Sample)) {
	for _, c := range t.census.Correlated {
		for _, b := range c.Bursts {
			for i := range b.Samples {
				use(c.Rule, &b.Samples[i])
			}
		}
	}
}
