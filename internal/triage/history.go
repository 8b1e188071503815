package triage

import (
	"exhibit/bundle"
	"exhibit/internal/evidence/guide"
	"exhibit/internal/triage/history"
)

// consultHistory writes into the intake step what history says of the case.
// Agents read it there and nowhere else, so a replay needs no history file.
func (s *Settings) consultHistory(c *bundle.Case) {
	if s.History == nil {
		return
	}
	if c.Intake.History = s.History.Consult(c); c.Intake.History == nil {
		return
	}
	// The rate for seen organisations would flatter a case of an unseen one.
	seen := c.Intake.History.Basis.Value.Organisation.Total() > 0
	for _, rate := range s.ErrorRates {
		if rate.Seen == seen {
			c.Intake.ErrorRate = &rate
		}
	}
}

// recallHistory copies the sealed advice of the history into a replayed case, but only for a kind of case that a run
// consults a history on. Otherwise a sealer could make up advice to steer the agents, and the case would replay as if
// it had been run honestly.
func recallHistory(c, sealed *bundle.Case) {
	if h := sealed.Intake.History; h != nil && (sealed.Intake.Kind == guide.Kind || sealed.Format >= 2 && history.CanLearn(sealed.Intake.Kind)) {
		c.Intake.History = new(*h) // a copy, since encoding numbers its part
		c.Intake.ErrorRate = sealed.Intake.ErrorRate
	}
}

// An Acquaintance says how much a graded history knows of a case. The gate closes only cases that are [Known].
type Acquaintance string

// The degrees, from the least.
const (
	NoHistory           Acquaintance = "unused"
	UnknownOrganisation Acquaintance = "unknown-organisation"
	UnknownDetector     Acquaintance = "unknown-detector"
	Known               Acquaintance = "known"
)

// AcquaintanceWith says how much the history knew of a case. No part of the case may be withheld.
func AcquaintanceWith(c *bundle.Case) Acquaintance {
	switch h := c.Intake.History; {
	case h == nil:
		return NoHistory
	case h.Basis.Value.Organisation.Total() == 0:
		return UnknownOrganisation
	case h.Basis.Value.Unfamiliar > 0:
		return UnknownDetector
	}
	return Known
}
