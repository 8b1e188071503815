// Package gateway decides whether a sealed action may be taken now. It issues
// single-use warrants, and checks each again at the moment of use. The predicates
// are those of [warrant.Judge], which a verifier applies again; this package
// adds what a verifier cannot have: a clock, the replicas of the site's log and a memory.
package gateway

import (
	"bytes"
	"errors"
	"time"

	"golang.org/x/crypto/ssh"

	"exhibit/bundle"
	"exhibit/verifier"
	"exhibit/verifier/derive"
	"exhibit/verifier/trust"
)

// A Gateway needs all of its fields but History.
type Gateway struct {
	Key ssh.Signer
	// Trust and Policy are the operator's. Policy is the current one.
	Trust  trust.Signers
	Policy *derive.Policy
	// History is the operator's too. Without one, every warrant needs a human's approval.
	History verifier.History
	Ledger  Ledger
	Memory  Memory
	Now     func() time.Time
}

// A Case has been verified under the operator's trust. Only [Gateway.Admit] makes one.
type Case struct {
	report *verifier.Report
	// policy is the one that it was sealed under, current or not.
	policy *derive.Policy
	// history is the check against the gateway's own, or nil if it has none.
	history *verifier.Check
}

// Bundle returns the copy that was verified.
func (c *Case) Bundle() *bundle.Bundle { return c.report.Bundle }

// historyHolds reports whether the calibrated confidence is more than the sealer's word.
func (c *Case) historyHolds() bool { return c.history != nil && c.history.Result == verifier.Pass }

// Unverified is the error for a copy that did not pass.
type Unverified struct{ verifier.Check }

func (u *Unverified) Error() string { return u.Detail }

// Admit verifies a bundle, or the one in a page. It remembers a rejection even
// in a copy that it does not admit.
func (g *Gateway) Admit(file []byte) (*Case, error) {
	if g.Key == nil || g.Policy == nil || g.Ledger == nil || g.Memory == nil || g.Now == nil {
		return nil, errors.New("a gateway needs a key, a policy, a site's log, a memory and a clock")
	}
	verify := func(p *derive.Policy) *Case {
		return &Case{report: verifier.Verify(file, verifier.Options{Trust: g.Trust, Now: g.Now(), Policies: []*derive.Policy{p}, BundleOnly: true}), policy: p}
	}
	c := verify(g.Policy)
	if err := g.rememberRejection(c.Bundle()); err != nil {
		return nil, err
	}
	if b := c.Bundle(); c.report.Result == verifier.Unknown && b != nil && !bytes.Equal(b.Case.Policy, g.Policy.Canonical()) {
		// The case has another policy, so it will be refused as outdated. It is verified under its own, so that the refusal can be recorded.
		if sealed, err := derive.PolicyOf(b.Case); err == nil {
			c = verify(sealed)
		}
	}
	if c.report.Result != verifier.Pass {
		return nil, &Unverified{*c.report.Cause()}
	}
	// Another history than the gateway's is no lie, and a human's approval can stand in for it.
	if g.History != nil {
		if c.history = new(g.History.Check(c.Bundle())); c.history.Result == verifier.Fail {
			return nil, &Unverified{*c.history}
		}
	}
	if bundle.SameKey(c.Bundle().Sealer, g.Key.PublicKey()) {
		return nil, errors.New("the key that sealed a case cannot authorise its actions; the gateway needs a key of its own")
	}
	return c, nil
}

// approvals returns the digests of the copy's trusted approvals, but for any that the gateway signed itself.
func (g *Gateway) approvals(c *Case) (digests []bundle.Digest) {
	for _, r := range c.report.Reviews {
		if r.Trusted && r.Approves && !bundle.SameKey(r.Signer, g.Key.PublicKey()) {
			digests = append(digests, r.Digest)
		}
	}
	return digests
}
