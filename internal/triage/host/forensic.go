// Package host is the six agents as fixed rules over a host's collection:
// event logs, memory, network, registry and disk. They never dismiss a case,
// because finding nothing does not show that nothing happened.
// docs/detection.md lists the rules.
package host

import (
	"fmt"
	"slices"

	"exhibit/bundle"
	"exhibit/internal/detect"
	"exhibit/internal/detect/behaviour"
	"exhibit/internal/detect/checks"
	"exhibit/internal/detect/claim"
	"exhibit/internal/detect/episode"
	"exhibit/internal/detect/intel"
	"exhibit/internal/detect/sigma"
)

// Agents works on one case. Call its methods in the order of the stages, and
// let the skeptics try the findings after each stage that makes some.
type Agents struct {
	*claim.View
	detector *checks.Detector
	rules    *sigma.Set
	// behaviour is nil until it is followed, unless the case is large.
	behaviour *behaviour.Result
	context   episode.Context
	// Intel may be nil.
	Intel *intel.Set
}

// New returns the agents for the view's case. The census is nil if that holds every record.
func New(v *claim.View, rules *sigma.Set, census *detect.Census) *Agents {
	if census == nil {
		return &Agents{View: v, detector: checks.New(v, nil), rules: rules}
	}
	return &Agents{View: v, detector: checks.New(v, &census.Census), rules: rules, behaviour: census.Behaviour}
}

// weighty returns the numbers of the findings that have at least that weight, the heaviest first.
func (a *Agents) weighty(level bundle.Level) (numbers []int) {
	findings := a.Case.Findings()
	for i, f := range findings {
		if checks.AtLeast(f, level) && len(f.Quotes) > 0 {
			numbers = append(numbers, i+1)
		}
	}
	slices.SortStableFunc(numbers, func(m, n int) int { return findings[n-1].Weight().Rank() - findings[m-1].Weight().Rank() })
	return numbers
}

func text(format string, args ...any) bundle.Text { return bundle.Text(fmt.Sprintf(format, args...)) }
