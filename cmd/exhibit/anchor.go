package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"exhibit/bundle"
	"exhibit/internal/attest/anchor"
	"exhibit/internal/base/display"
	"exhibit/internal/base/endpoint"
	"exhibit/verifier/chain"
)

func anchorCommand() *cobra.Command {
	var p payerFlags
	var t teller
	var job anchor.Job
	var key, output, authority string
	var roots []string
	c := &cobra.Command{
		Use:   "anchor SITE|BUNDLE",
		Short: "Prove when cases existed, on a chain or with a timestamp authority",
		Long: `Anchor puts digests on a chain, Sepolia unless --rpc names another, and adds a
receipt with a saved proof to each bundle. No evidence leaves the machine.

A site is one transaction, whatever its size. A bundle is a decision of its own:
it can be approved and finalised, and the chain lists its revisions. So a site
also anchors the new revision of each such case, in a transaction of its own.
Anchoring again finds the first anchor, and restores a receipt that was lost.

With --tsa alone, it asks an RFC 3161 authority and no chain.

A site needs its key, because its pages are signed again. An endpoint that gives no
proofs leaves the receipt without one: anchor again through another. A second version
of an anchored revision is refused. The cost is printed before anything is sent.

"sepolia" is the first of these to answer. Neither has been tried, and they may not give proofs:
  https://ethereum-sepolia-rpc.publicnode.com
  https://sepolia.gateway.tenderly.co`,
		Example: "  exhibit anchor site --eth-key keystore.json\n  exhibit anchor case.zip --rpc URL --contract 0x5c1f… --finalise\n  exhibit anchor site --tsa https://tsa.example.com",
		Args:    needs("one SITE or BUNDLE", 1, 1),
		RunE: func(c *cobra.Command, args []string) (err error) {
			ctx := c.Context()
			if job.Roots, err = readRoots(roots); err != nil {
				return usage(err)
			}
			if c.Flags().Changed("tsa") {
				e, err := endpoint.Parse(authority)
				if job.Authority = &e; err != nil {
					return usage(fmt.Errorf("--tsa: %w", err))
				}
			} else if len(roots) > 0 {
				return usage(errors.New("--tsa-root needs --tsa"))
			}
			target, err := openTarget(ctx, args[0], output, key)
			if err != nil {
				return err
			}
			defer target.Close()
			if job.Finalise && target.Bundle == nil {
				return usage(errors.New("--finalise takes one bundle: a site's root has no approval state"))
			}
			if job.Authority == nil || job.Finalise || p.isAsked() {
				if job.Deployment, err = p.deployment(ctx); err != nil {
					return err
				}
			}
			bar := newBar("Saving", int64(len(target.Entries)))
			job.Progress = func() { _ = bar.Add(1) }
			result, err := job.Run(ctx, target)
			_ = bar.Finish()
			t.tellAnchoring(result)
			if t.tellLag(result.Changed, target); err != nil {
				return afterSending(ctx, err)
			}
			return t.finish(result)
		},
	}
	p.addFlags(c, true)
	t.addFlag(c)
	addKeyFlag(c, &key)
	addOutputFlag(c, &output)
	addRootsFlag(c, &roots)
	c.Flags().StringVar(&authority, "tsa", "", "get a timestamp from the RFC 3161 authority at this `URL`")
	c.Flags().BoolVar(&job.Finalise, "finalise", false, "also close the bundle's decision to further reviews; above low risk it needs an approval")
	return c
}

func (t teller) tellAnchoring(r *anchor.Result) {
	t.tellSent(r.Sent...)
	if a := r.Anchor; a != nil {
		verb := "Anchored"
		if len(r.Sent) == 0 {
			verb = "Already anchored, so nothing was sent. The first anchor is"
		}
		t.tell("%s on %s at %s, in block %d (%s), in the contract %s.", verb, a.Chain, bundle.TimeText(a.First.Time), a.First.Block, a.Finality, a.Contract)
		t.tellAnchor(a)
	}
	for _, e := range r.Followed {
		t.tell("Anchored revision %d of case %s by itself too, as an earlier one had been.", e.Revision, e.Case)
	}
	if s := r.Timestamp; s != nil && s.Added > 0 {
		t.tell("Timestamped %s at %s, by %q.", display.Count(s.Added, "revision"), bundle.TimeText(s.Time), s.Authority)
	}
	if s := r.Timestamp; s != nil && s.Kept > 0 {
		t.tell("Already timestamped by %q, first at %s: %s.", s.Authority, bundle.TimeText(s.Earliest), display.Count(s.Kept, "revision"))
	}
	t.tellSaved(r.Changed)
}

func (t teller) tellAnchor(a *anchor.Anchor) {
	if a.Root != (bundle.Digest{}) {
		t.tell("  The root %s covers every revision in the site's log.", a.Root)
	}
	if a.Decision != nil {
		t.tell("  The decision stands as %s.", a.Decision.State)
	}
	if a.Later > 0 {
		t.tell("  The contract also lists revision %d, which supersedes this one.", a.Later)
	}
	if a.ProofBlock != (chain.Hash{}) {
		t.tell("  The saved proof is in the block with the hash %s.", a.ProofBlock)
	}
	if a.NoProof != nil {
		t.tell("  No proof could be saved (%v). The anchor stands; anchor again through another --rpc to save one.", a.NoProof)
	}
	if explorer := a.Chain.Explorer(a.First.Block); explorer != "" {
		t.tell("  %s", explorer)
		if a.Finality == chain.NotYetFinal {
			t.tell("  Run this again in 15 minutes: that costs nothing, and replaces the proof if the chain dropped its block.")
		}
	}
	if caveat := a.Chain.Caveat(); caveat != "" {
		t.tell("  %s", caveat)
	}
}
