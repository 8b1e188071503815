package amend

import (
	"bytes"
	"fmt"
	"slices"

	"golang.org/x/crypto/ssh"

	"exhibit/bundle"
	"exhibit/verifier/chain"
	"exhibit/verifier/warrant"
)

// Merge returns a change that adds the copies' addenda to their revisions, and
// takes none away. Each copy must be of a revision that the target holds. tell gets
// a line for each addendum that is taken in or left out, and may be called for several revisions at the same time.
func (t *Target) Merge(paths []string, tell func(format string, args ...any)) (Change, error) {
	offered := map[bundle.Digest][]bundle.Addendum{}
	for _, path := range paths {
		b, err := Read(path)
		if err != nil {
			return nil, err
		}
		if !slices.Contains(t.Entries, b.Entry()) {
			return nil, fmt.Errorf("%s is a copy of a revision that is not there: case %s, revision %d", path, b.Manifest.Case, b.Manifest.Revision)
		}
		if err := t.CheckKept(b.Entry()); err != nil {
			return nil, fmt.Errorf("%s is a copy that the site no longer has: %w", path, err)
		}
		list, err := b.Addenda()
		if err != nil {
			return nil, err
		}
		offered[b.Fingerprint] = append(offered[b.Fingerprint], list...)
	}
	return func(b *bundle.Bundle, has []bundle.Addendum) ([]bundle.Addendum, error) {
		for _, a := range offered[b.Fingerprint] {
			// A story tells what one public copy withholds, so it belongs in no other copy.
			if a.Kind == bundle.StoryKind || slices.ContainsFunc(has, func(held bundle.Addendum) bool { return covers(b, held, a) }) {
				continue
			}
			what := "a " + a.Kind
			if r, err := b.OpenReview(a); err == nil && (r.Name.Withheld || r.Comment.Withheld) {
				return nil, fmt.Errorf("a review of case %s has its name or comment withheld; ask for the reviewer's own copy", b.Manifest.Case)
			} else if err == nil {
				what = fmt.Sprintf("%s signed with the key %s", map[bool]string{true: "an approval", false: "a rejection"}[r.Approves], ssh.FingerprintSHA256(r.Signer))
			}
			if w, err := warrant.Open(b, a); err == nil {
				what = fmt.Sprintf("a warrant for %s signed with the key %s", w.Name, ssh.FingerprintSHA256(w.Signer))
			} else if o, err := warrant.OpenOutcome(b, a); err == nil {
				what = "a warrant's outcome signed with the key " + ssh.FingerprintSHA256(o.Signer)
			}
			if where := deploymentOf(a); where != "" {
				// A stranger's deployment could later list a second version, and fail the case.
				if what = "an anchor in " + where; !slices.ContainsFunc(has, func(held bundle.Addendum) bool { return deploymentOf(held) == where }) {
					tell("Case %s: left out %s. If that is yours, \"exhibit anchor\" recovers it.", b.Manifest.Case, what)
					continue
				}
			}
			tell("Case %s: taking in %s.", b.Manifest.Case, what)
			has = append(has, a)
		}
		return has, nil
	}, nil
}

// deploymentOf is "" for an addendum that is no anchor.
func deploymentOf(a bundle.Addendum) string {
	var r chain.Receipt
	if a.Kind != bundle.AnchorKind || bundle.Unmarshal(a.Body, &r) != nil {
		return ""
	}
	return fmt.Sprintf("%s on %s", r.Contract, r.Chain)
}

// covers reports whether a adds nothing to held. Reviews are compared by digest, since one copy may withhold a review's text.
func covers(b *bundle.Bundle, held, a bundle.Addendum) bool {
	if held.Kind != bundle.ReviewKind || a.Kind != bundle.ReviewKind {
		return held.Kind == a.Kind && bytes.Equal(held.Body, a.Body)
	}
	first, err := b.OpenReview(held)
	second, secondErr := b.OpenReview(a)
	return err == nil && secondErr == nil && first.Digest == second.Digest
}
