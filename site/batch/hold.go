package batch

import (
	"slices"

	"exhibit/bundle"
	"exhibit/site"
	"exhibit/verifier/derive"
)

// Once a case was called an attack or was rejected, a human sees every later revision.
// Otherwise a new export or a new history could close what a person had stopped.
// The gate sees to that, from what a revision seals of the ones before it.

// follow returns what the revision after last must say of the earlier ones. The caller adds the reasons.
// It reads them all, since a rejection can be added to an old one at any time.
func follow(w *site.Writer, last *bundle.Bundle) (*bundle.Follows, error) {
	f := last.Case.Successor()
	f.Rejected = wasRejected(last)
	for b := last; !f.Held && b.Manifest.Revision > 1; {
		var err error
		if b, err = w.Before(b); err != nil {
			return nil, err
		}
		f.Held = wasRejected(b) || new(b.Case.Successor()).NeedsHuman()
	}
	return &f, nil
}

// wasRejected asks for no trusted key: a stranger's rejection can only call for a human.
func wasRejected(b *bundle.Bundle) bool {
	addenda, _ := b.Addenda() // the site has checked them
	return slices.ContainsFunc(addenda, func(a bundle.Addendum) bool {
		if a.Kind != bundle.ReviewKind {
			return false
		}
		review, err := b.OpenReview(a)
		return err != nil || !review.Approves
	})
}

// whyHeld says which earlier revision kept a case from the automatic route, or is "" if none did.
func whyHeld(c *bundle.Case, policy *derive.Policy) bundle.Text {
	f, first := c.Intake.Follows, *c
	first.Intake.Follows = nil
	switch {
	case !f.NeedsHuman() || policy.Gate(&first).Route != bundle.Auto:
		return ""
	case f.Rejected:
		return "A reviewer rejected an earlier revision of this case, so a human must see this one."
	case f.Label == bundle.TruePositive:
		return "An earlier revision of this case was a true positive, so a human must see this one."
	case f.Verdict == bundle.Reject:
		return "The challenge rejected an earlier revision of this case, so a human must see this one."
	}
	return "An earlier revision of this case was a true positive, was rejected or was erased, so a human must see this one."
}
