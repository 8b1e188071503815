package gateway

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"time"

	"exhibit/bundle"
	"exhibit/verifier/derive"
	"exhibit/verifier/warrant"
)

// A Decision is the gateway's judgement of one action, at one time.
type Decision struct {
	warrant.Judgement
	Warrant *warrant.Warrant
	Reading warrant.Reading
	// Replicas says what each replica answered.
	Replicas []Heard

	c *Case
}

// Errors for a warrant that cannot be tried at all.
var (
	ErrSpent   = errors.New("the warrant has been used already")
	ErrUnknown = errors.New("the gateway has no record of issuing this warrant, and so cannot know that it is unused")
)

// Grant decides on action n. If the decision allows it, its warrant is on record
// and lacks only a signature. A life above zero shortens the warrant's.
func (g *Gateway) Grant(ctx context.Context, c *Case, n int, life time.Duration) (*Decision, error) {
	actions := c.Bundle().Case.Remediation.Actions
	if n < 1 || n > len(actions) {
		return nil, fmt.Errorf("the case has no action %d", n)
	}
	d := g.read(ctx, c)
	w := &warrant.Warrant{Action: n, Name: actions[n-1].Name, Reading: d.Reading}
	if a := c.policy.Action(w.Name); a != nil && (life <= 0 || life > warrant.Life(a)) {
		life = warrant.Life(a)
	}
	w.Expires = w.Reading.Time.Add(life).Truncate(time.Millisecond)
	if approvals := g.approvals(c); len(approvals) > 0 {
		w.Approval = approvals[0]
	}
	if err := g.judge(ctx, d, w); err != nil {
		return nil, err
	}
	d.needHistory(c.historyHolds())
	if d.Allows() {
		_, _ = rand.Read(w.Nonce[:]) // it never fails
		// A revision cannot change, so its history need be checked only once.
		if c.historyHolds() {
			if _, err := g.Memory.Mark(historyMark(c.Bundle()), nil); err != nil {
				return nil, err
			}
		}
		if _, err := g.Memory.Mark(issuedMark(w), nil); err != nil {
			return nil, err
		}
	}
	return d, nil
}

// needHistory bars an action with no human behind it, unless the gateway's own history gives the sealed score.
func (d *Decision) needHistory(holds bool) {
	if !holds && !d.Warrant.IsApproved() && !slices.Contains(d.Bars, warrant.Uncalibrated) {
		d.Bars = append(d.Bars, warrant.Uncalibrated)
		slices.SortFunc(d.Bars, func(a, b warrant.Bar) int { return slices.Index(warrant.Bars, a) - slices.Index(warrant.Bars, b) })
	}
}

// Redeem judges a warrant again, and spends it whatever the result. Of all the
// calls that share a memory, at most one allows a given action of a revision.
func (g *Gateway) Redeem(ctx context.Context, c *Case, w *warrant.Warrant) (*Decision, error) {
	if _, issued, err := g.Memory.Recall(issuedMark(w)); err != nil {
		return nil, err
	} else if !issued {
		return nil, ErrUnknown
	}
	d := g.read(ctx, c)
	if err := g.judge(ctx, d, w); err != nil {
		return nil, err
	}
	_, held, err := g.Memory.Recall(historyMark(c.Bundle()))
	if err != nil {
		return nil, err
	}
	d.needHistory(held || c.historyHolds())
	if first, err := g.Memory.Mark(spentMark(w), nil); err != nil {
		return nil, err
	} else if !first {
		return nil, ErrSpent
	}
	if d.Allows() {
		// Two warrants for one action may be racing.
		if first, err := g.Memory.Mark(releasedMark(c.Bundle(), w.Action), nil); err != nil {
			return nil, err
		} else if !first {
			d.Bars = append(d.Bars, warrant.Repeated)
		}
	}
	return d, nil
}

// read starts a decision with the replicas' answers, the current policy and the time. It reads the clock
// last, so that evidence which went stale while a replica was slow counts as stale.
func (g *Gateway) read(ctx context.Context, c *Case) *Decision {
	quorum, heard := g.Poll(ctx, c.Bundle().Entry())
	return &Decision{c: c, Replicas: heard, Reading: warrant.Reading{
		Ledger: quorum, Policy: bundle.Sum(g.currentPolicy(c)), Time: g.Now().UTC().Truncate(time.Millisecond),
	}}
}

// currentPolicy lets one released policy stand for another. They have the same
// catalogue and thresholds, so an upgrade need not stop every case that waits.
func (g *Gateway) currentPolicy(c *Case) []byte {
	own, sealed := g.Policy.Canonical(), c.Bundle().Case.Policy
	if derive.AsReleased(own) != nil && derive.AsReleased(sealed) != nil {
		return sealed
	}
	return own
}

// judge applies the predicates, and adds the three bars that rest on the gateway's memory and trust.
func (g *Gateway) judge(ctx context.Context, d *Decision, w *warrant.Warrant) error {
	c, b := d.c, d.c.Bundle()
	d.Warrant, d.Judgement = w, warrant.Judge(c.policy, b.Case, w, d.Reading)
	failed := ctx.Err() // an interrupted reading must not spend a warrant
	has := func(mark string) bool {
		_, found, err := g.Memory.Recall(mark)
		failed = errors.Join(failed, err)
		return found
	}
	rejected := has(rejectedMark(b))
	if rejected {
		d.Bars = append(d.Bars, warrant.Rejected)
	}
	// Sealing the case again must not be a way round a rejection.
	if (w.IsApproved() || !rejected && has(contestedMark(b))) && !slices.Contains(g.approvals(c), w.Approval) {
		d.Bars = append(d.Bars, warrant.Unapproved)
	}
	if has(releasedMark(b, w.Action)) || slices.ContainsFunc(c.report.Warrants, func(other warrant.Held) bool {
		return other.Action == w.Action && other.Outcome != nil && other.Outcome.Released() && (other.Trusted || g.owns(other.Warrant))
	}) {
		d.Bars = append(d.Bars, warrant.Repeated)
	}
	return failed
}

func (g *Gateway) owns(w *warrant.Warrant) bool { return bundle.SameKey(w.Signer, g.Key.PublicKey()) }

// NeedsOnlyApproval reports whether a human's approval would lift all that is in the way.
func (d *Decision) NeedsOnlyApproval() bool {
	return len(d.Bars) > 0 && !slices.ContainsFunc(d.Bars, func(bar warrant.Bar) bool { return !yieldsToApproval(bar) })
}

func yieldsToApproval(bar warrant.Bar) bool {
	return slices.Contains([]warrant.Bar{warrant.Stale, warrant.Uncalibrated, warrant.Late, warrant.Challenged, warrant.Unapproved}, bar)
}
