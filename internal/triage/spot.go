package triage

import (
	"encoding/binary"
	"slices"

	"exhibit/bundle"
)

// DefaultSpotChecks is the share of automatic closes that a run picks for a human's check, in ten-thousandths.
const DefaultSpotChecks = 500

// PickForSpotCheck marks a share of the closed cases, in ten-thousandths, as due for a human's check.
//
// The draw depends only on the case's key, which is random and fixed when the case is first sealed. So an intruder
// cannot sway the draw through the evidence, and a new revision does not draw again.
func PickForSpotCheck(c *bundle.Case, share int) {
	draw := bundle.Sum(append([]byte("exhibit spot check\n"), c.Key[:]...))
	c.Gate.SpotCheck = IsClosed(c) && binary.BigEndian.Uint64(draw[:])%bundle.Certain < uint64(share)
}

// IsClosed reports whether the gate lets a case be closed with no human.
func IsClosed(c *bundle.Case) bool {
	return c.Gate.Route == bundle.Auto && slices.Contains(c.ActionNames(), "close")
}
