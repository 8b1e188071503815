// Package study is a seeded discrete-event study of the gateway, on synthetic
// proposals. Each is a real sealed bundle, some really malformed, and every
// verdict on one comes from [gateway.Gateway].
package study

import (
	"context"
	"math/rand/v2"

	"exhibit/internal/base/parallel"
)

// Days returns how many times a study of that size calls its progress function.
func Days(replications int) int { return replications * len(scenarios) }

// Run does the study. The same seed gives the same result, on any number of cores.
func Run(ctx context.Context, seed uint64, replications int, progress func()) (*Study, error) {
	libraries := map[bool]*library{}
	for _, tiered := range []bool{false, true} {
		var err error
		if libraries[tiered], err = newLibrary(tiered); err != nil {
			return nil, err
		}
	}
	// tallies goes by day, and then by policy.
	tallies := make([][]tally, Days(replications))
	err := parallel.Each(ctx, parallel.Indexes(len(tallies)), func(n int) error {
		today := scenarios[n%len(scenarios)].draw(dice{rand.New(rand.NewPCG(seed, uint64(n)))})
		for _, p := range policies {
			w := world{day: &today, ctx: ctx, library: libraries[p.tiered]}
			if w.run(p.gate); w.err != nil {
				return w.err
			}
			tallies[n] = append(tallies[n], w.tally)
		}
		progress()
		return nil
	})
	if err != nil {
		return nil, err
	}
	return summarise(seed, replications, tallies), nil
}
