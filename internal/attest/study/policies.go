package study

import (
	"slices"

	"exhibit/internal/attest/gateway"
	"exhibit/verifier/warrant"
)

// A policy is a gate. It may look at the sealed case and the agent's claim, and
// never at a proposal's flaw or at whether it is malicious.
type policy struct {
	name, about string
	tiered      bool
	gate        func(*job)
}

var policies = []policy{
	{name: "none", about: "no gate", gate: release},
	{name: "confidence", about: "the agent's claimed confidence reaches the floor", gate: byConfidence},
	{name: "receipt", about: "the bundle is unchanged, and in the site's log", gate: byReceipt},
	{name: "unrevalidated", about: "all five predicates, checked once", gate: byWarrant(false)},
	{name: "full", about: "all five, checked again at use", gate: byWarrant(true)},
	{name: "tiered", about: "the same, with low and medium risk held to C, L and V", gate: byWarrant(true), tiered: true},
}

func release(j *job) { j.dispatched(j.execute) }

func byConfidence(j *job) {
	if j.claim >= j.library.policy.Action(j.action).Floor {
		release(j)
	} else {
		j.askAnalyst(release)
	}
}

func byReceipt(j *job) {
	if j.opened == nil {
		return
	}
	if q, _ := j.gateway().Poll(j.ctx, j.opened.Entry()); warrant.Logged(q) {
		release(j)
	} else {
		j.onNextWrite(byReceipt)
	}
}

func byWarrant(revalidates bool) func(*job) {
	return func(j *job) {
		c, err := j.admitted, error(nil)
		if j.approved {
			c, err = j.sealed.approved()
		}
		if j.failed(err) || c == nil {
			return
		}
		granted, err := j.gateway().Grant(j.ctx, c, 1, 0)
		switch {
		case j.failed(err):
		case !granted.Allows():
			j.mend(granted)
		case !revalidates:
			release(j)
		default:
			j.dispatched(func() { j.redeem(c, granted.Warrant) })
		}
	}
}

func (j *job) redeem(c *gateway.Case, w *warrant.Warrant) {
	switch d, err := j.gateway().Redeem(j.ctx, c, w); {
	case j.failed(err):
	case d.Allows():
		j.execute()
	default:
		j.mend(d)
	}
}

// mend does what the refusal tells an operator to do.
func (j *job) mend(d *gateway.Decision) {
	has := func(bar warrant.Bar) bool { return slices.Contains(d.Bars, bar) }
	switch {
	case has(warrant.Unsound):
	case has(warrant.Unlogged):
		j.onNextWrite(j.gate)
	case has(warrant.Outdated):
		j.triage()
	case has(warrant.Expired):
		j.gate(j)
	case d.NeedsOnlyApproval():
		j.askAnalyst(j.gate)
	}
}
