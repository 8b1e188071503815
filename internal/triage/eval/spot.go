package eval

import (
	"fmt"

	"exhibit/internal/base/display"
	"exhibit/internal/base/estimate"
)

// SpotChecks counts the automatic closes that were picked at random, and what people made of them. Each count is a
// subset of the one before. Unlike an evaluation, this measures the gate in real use.
type SpotChecks struct {
	Picked  int `json:"picked"`
	Checked int `json:"checked"`
	// Wrong counts those that were rejected or given another label.
	Wrong   int `json:"wrong"`
	Attacks int `json:"attacks"`
}

// Add takes in another site's.
func (s *SpotChecks) Add(other SpotChecks) {
	s.Picked, s.Checked, s.Wrong, s.Attacks = s.Picked+other.Picked, s.Checked+other.Checked, s.Wrong+other.Wrong, s.Attacks+other.Attacks
}

func (s SpotChecks) String() string {
	text := fmt.Sprintf("Spot checks: %s picked, %s checked", display.Count(s.Picked, "automatic close"), display.Number(s.Checked))
	if s.Checked > 0 {
		text += fmt.Sprintf("; wrong: %s; real attacks: %s", fraction(estimate.ShareOf(s.Wrong, s.Checked)), fraction(estimate.ShareOf(s.Attacks, s.Checked)))
	}
	return text
}
