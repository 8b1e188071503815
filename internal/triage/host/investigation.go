package host

import (
	"slices"

	"exhibit/internal/triage/agent"
)

// Investigate reads across the sources, and says what was looked for and not found.
func (a *Agents) Investigate() agent.Investigation {
	return agent.Investigation{Findings: slices.Concat(a.choose(a.detector.Crossings()), a.detector.Absences())}
}
