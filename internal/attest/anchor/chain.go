// Package anchor gets a time for sealed cases from a chain or a timestamp
// authority, and turns what comes back into addenda. It keeps no record of its
// own: whatever is on the chain is found there again.
package anchor

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"exhibit/bundle"
	"exhibit/contracts"
	"exhibit/internal/attest/amend"
	"exhibit/verifier/chain"
)

// An Anchor is where a site's log, or one decision, stands on a chain.
type Anchor struct {
	Chain    chain.Chain   `json:"chain"`
	Contract chain.Address `json:"contract"`
	chain.Reading
	Finality    chain.Finality `json:"finality"`
	Transaction chain.Hash     `json:"transaction,omitzero"`
	// ProofBlock is the hash that confirms the saved proof, if this run saved or found one.
	ProofBlock chain.Hash `json:"proofBlock,omitzero"`
	// NoProof says why no proof could be saved, or is nil.
	NoProof error `json:"-"`
}

// A Filer makes receipts for what is on the chain, and files them in bundles as addenda.
type Filer struct {
	ctx context.Context
	d   *contracts.Deployment

	mu       sync.Mutex
	anchor   Anchor
	receipts map[bundle.Digest]chain.Receipt
	dropped  map[chain.Block]bool
}

func newFiler(ctx context.Context, d *contracts.Deployment, r chain.Reading) *Filer {
	return &Filer{
		ctx: ctx, d: d, receipts: map[bundle.Digest]chain.Receipt{}, dropped: map[chain.Block]bool{},
		anchor: Anchor{Chain: d.Chain, Contract: d.Contract, Reading: r, Finality: d.Finality(ctx, r.First.Block)},
	}
}

// Anchor returns where the filer's log or decision stands. Call it once the filer's change has been made.
func (f *Filer) Anchor() Anchor { return f.anchor }

var errVanished = errors.New("the endpoint does not show the anchor yet; run the same command again")

// Decision returns the change that files a decision's receipt, as the chain has it now.
func Decision(ctx context.Context, d *contracts.Deployment, s *chain.Subject) (*Filer, amend.Change, error) {
	var now chain.Reading
	if err := d.Read(ctx, func(storage chain.Storage) { now, _ = new(chain.Receipt).Reads(s, storage) }); err != nil {
		return nil, nil, err
	}
	if now.First == nil {
		return nil, nil, errVanished
	}
	f := newFiler(ctx, d, now)
	return f, func(b *bundle.Bundle, has []bundle.Addendum) ([]bundle.Addendum, error) {
		return f.file(b, has, nil, now)
	}, nil
}

// Log returns the change that gives each revision of a log the receipt for the
// first root that covered it. The log may have been anchored at any earlier length.
func Log(ctx context.Context, d *contracts.Deployment, entries []bundle.LogEntry) (*Filer, amend.Change, error) {
	prover, index := bundle.NewProver(entries...), indexOf(entries)
	roots, stamps := make([]bundle.Digest, len(entries)), make([]*chain.Stamp, len(entries))
	for i := range roots {
		roots[i] = prover.Tree(i + 1).Root
	}
	err := d.Read(ctx, func(storage chain.Storage) {
		for i, root := range roots {
			stamps[i], _ = storage.Root(root)
		}
	})
	last := len(entries) - 1
	if err != nil || stamps[last] == nil {
		return nil, nil, cmp.Or(err, errVanished)
	}
	// firsts[i] is the index of the entry that ends the earliest anchored log with entry i in it.
	firsts := make([]int, len(entries))
	for i, first := last, last; i >= 0; i-- {
		if stamps[i] != nil && stamps[i].Block <= stamps[first].Block {
			first = i
		}
		firsts[i] = first
	}
	f := newFiler(ctx, d, chain.Reading{First: stamps[last], Root: roots[last]})
	return f, func(b *bundle.Bundle, has []bundle.Addendum) ([]bundle.Addendum, error) {
		i := index[b.Fingerprint]
		return f.file(b, has, new(prover.Prove(i, firsts[i]+1)), chain.Reading{First: stamps[firsts[i]], Root: roots[firsts[i]]})
	}, nil
}

func indexOf(entries []bundle.LogEntry) map[bundle.Digest]int {
	index := make(map[bundle.Digest]int, len(entries))
	for i, e := range entries {
		index[e.Fingerprint] = i
	}
	return index
}

// file adds a receipt unless one of the bundle's already proves what the chain
// has now. A sound proof of an earlier state stays, since a reader may hold its block's hash.
func (f *Filer) file(b *bundle.Bundle, has []bundle.Addendum, in *bundle.Inclusion, now chain.Reading) ([]bundle.Addendum, error) {
	s := chain.SubjectOf(b)
	var current, unproven *chain.Claim
	kept := slices.DeleteFunc(slices.Clone(has), func(a bundle.Addendum) bool {
		if a.Kind != bundle.AnchorKind {
			return false
		}
		c, err := s.OpenReceipt(a.Body)
		switch {
		case err != nil || c.Chain != f.d.Chain || c.Contract != f.d.Contract || c.Root() != now.Root:
		case c.Saved == nil:
			unproven = c
			return true
		case f.isDropped(c.Block):
			return true
		case c.Saved.First.Word == now.First.Word && (now.Decision == nil || *c.Saved.Decision == *now.Decision):
			current = c
		}
		return false
	})
	if current != nil {
		f.note(current, now)
		return kept, nil
	}
	receipt := f.receipt(&s, in, now)
	if receipt.Transaction == (chain.Hash{}) && unproven != nil {
		receipt.Transaction = unproven.Transaction
	}
	a, err := b.NewAddendum(bundle.AnchorKind, receipt)
	if err != nil {
		return nil, err
	}
	c, err := s.OpenReceipt(a.Body)
	if err != nil {
		return nil, fmt.Errorf("the receipt cannot be filed: %w", err)
	}
	if f.note(c, now); c.Saved == nil && unproven != nil && len(kept) == len(has)-1 {
		return has, nil
	}
	return append(kept, a), nil
}

func (f *Filer) note(c *chain.Claim, now chain.Reading) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if now.Root == f.anchor.Root {
		f.anchor.Transaction, f.anchor.ProofBlock = c.Transaction, c.Block.Hash
	}
}

func (f *Filer) isDropped(b chain.Block) bool {
	f.mu.Lock()
	defer f.mu.Unlock()
	if _, asked := f.dropped[b]; !asked {
		f.dropped[b] = f.d.Dropped(f.ctx, b)
	}
	return f.dropped[b]
}

// receipt asks the node once for each root, however many revisions are under it.
func (f *Filer) receipt(s *chain.Subject, in *bundle.Inclusion, now chain.Reading) chain.Receipt {
	f.mu.Lock()
	defer f.mu.Unlock()
	r, known := f.receipts[now.Root]
	if r.Inclusion = in; !known {
		r.Chain, r.Contract, r.Owner = f.d.Chain, f.d.Contract, f.d.Owner
		r.Transaction = f.d.TransactionOf(f.ctx, cmp.Or(now.Root, s.Fingerprint), now.First.Block)
		var err error
		if r.Proof, err = f.d.Prove(f.ctx, func(storage chain.Storage) { r.Reads(s, storage) }); err != nil {
			f.anchor.NoProof = err
		}
		f.receipts[now.Root] = r
	}
	return r
}
