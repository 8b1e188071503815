package anchor

import (
	"context"
	"errors"
	"fmt"

	"exhibit/bundle"
	"exhibit/contracts"
	"exhibit/internal/attest/amend"
	"exhibit/verifier/chain"
)

// follow keeps the contract's lists current. If an earlier revision of a case was anchored by itself, it anchors
// the latest by itself too. A site's root does not update the list, which would go on calling the old one the latest.
// It returns the change that files the receipts of all that it got done, even with an error.
func follow(ctx context.Context, d *contracts.Deployment, t *amend.Target, r *Result) (amend.Change, error) {
	changes := map[bundle.Digest]amend.Change{}
	change := func(b *bundle.Bundle, has []bundle.Addendum) ([]bundle.Addendum, error) {
		if own := changes[b.Fingerprint]; own != nil {
			return own(b, has)
		}
		return has, nil
	}
	listed, err := listedRevised(ctx, d, t.Entries)
	for _, e := range listed {
		if ctx.Err() != nil {
			break
		} else if t.CheckKept(e) != nil {
			continue // what the contract needs of it went with the bundle
		}
		own, failed := submit(ctx, d, t, e, r)
		if changes[e.Fingerprint] = own; failed != nil {
			err = errors.Join(err, fmt.Errorf("revision %d of case %s is not anchored by itself, so the contract still calls an earlier one the latest: %w", e.Revision, e.Case, failed))
			if !errors.Is(failed, contracts.ErrConflict) {
				break // the next would fail in the same way
			}
		}
	}
	return change, errors.Join(err, ctx.Err())
}

func submit(ctx context.Context, d *contracts.Deployment, t *amend.Target, e bundle.LogEntry, r *Result) (amend.Change, error) {
	b, err := t.Revision(e)
	if err != nil {
		return nil, err
	}
	s, before := chain.SubjectOf(b), len(r.Sent)
	if err := r.add(d.Submit(ctx, &s)); err != nil {
		return nil, err
	}
	if len(r.Sent) > before {
		r.Followed = append(r.Followed, e)
	}
	_, change, err := Decision(ctx, d, &s)
	return change, err
}

// listedRevised asks the chain and not the receipts, since a copy outside the site may be the one that was anchored.
func listedRevised(ctx context.Context, d *contracts.Deployment, entries []bundle.LogEntry) (listed []bundle.LogEntry, err error) {
	latest := map[bundle.CaseKey]int{}
	for _, e := range entries {
		latest[e.Case] = e.Revision
	}
	err = d.Read(ctx, func(storage chain.Storage) {
		listed = nil
		for _, e := range entries {
			if e.Revision == 1 || e.Revision < latest[e.Case] {
				continue
			}
			if list, _ := storage.Decisions(e.Case); len(list) > 0 {
				listed = append(listed, e)
			}
		}
	})
	return listed, err
}
