package verifier

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"exhibit/bundle"
	"exhibit/verifier/chain"
	"exhibit/verifier/timestamp"
	"exhibit/verifier/warrant"
)

// checkOf names the check that judges each kind of addendum.
var checkOf = map[string]string{
	bundle.AnchorKind: CheckAnchor, bundle.TimestampKind: CheckTimestamp, bundle.ReviewKind: CheckReviewer,
	bundle.WarrantKind: CheckWarrant, bundle.OutcomeKind: CheckWarrant, bundle.StoryKind: CheckStory,
}

// added is what came after sealing, once each item has proven itself against the revision.
type added struct {
	claims   []*chain.Claim
	tokens   []*timestamp.Token
	reviews  []*bundle.HumanReview
	warrants warrant.Set
	story    *bundle.Story
	// faults are the failures of those that have not.
	faults []Check
}

func openAddenda(b *bundle.Bundle, s *chain.Subject, o *Options) (added, Check) {
	var a added
	list, err := b.Addenda()
	if err != nil {
		return a, fail(CheckAddenda, "Member %v.", err)
	}
	var kinds, unread []string
	for i, addendum := range list {
		switch addendum.Kind {
		case bundle.AnchorKind:
			err = keep(&a.claims)(s.OpenReceipt(addendum.Body))
		case bundle.TimestampKind:
			err = keep(&a.tokens)(timestamp.Open(b.Entry(), addendum.Body, o.Authorities))
		case bundle.ReviewKind:
			err = keep(&a.reviews)(b.OpenReview(addendum))
		case bundle.WarrantKind, bundle.OutcomeKind:
			err = a.warrants.Add(b, addendum)
		case bundle.StoryKind:
			a.story, err = b.Story()
		default:
			err = bundle.ErrNewerFormat
		}
		if kinds = append(kinds, addendum.Kind); errors.Is(err, bundle.ErrNewerFormat) {
			unread = append(unread, addendum.Kind)
		} else if err != nil {
			a.faults = append(a.faults, fail(checkOf[addendum.Kind], "The %s that is addendum %d of this copy is false: %v.", addendum.Kind, i+1, err))
		}
	}
	switch {
	case len(unread) > 0:
		return a, unknown(CheckAddenda, "This release cannot check what was added after sealing: %s.", names(unread))
	case len(list) > 0:
		return a, pass(CheckAddenda, "Added to this copy after sealing, and each judged by its own check: %s. Other copies may have more.", names(kinds))
	}
	return a, pass(CheckAddenda, "Nothing was added to this copy after sealing. Other copies may have addenda.")
}

func keep[T any](list *[]T) func(T, error) error {
	return func(item T, err error) error {
		if err == nil {
			*list = append(*list, item)
		}
		return err
	}
}

// checkAdded sets every check that addenda bear on.
func (r *Report) checkAdded(s chain.Subject, a added, o *Options) {
	j := o.Chain.Judge(s, a.claims)
	timestamp, stamped := checkTimestamp(a.tokens, o)
	reviewer := r.checkReviews(a.reviews, j, o)
	if len(a.claims) > 0 || o.Chain != nil {
		r.Anchor = j
	}
	if proven := slices.DeleteFunc([]time.Time{j.Time(), stamped}, time.Time.IsZero); len(proven) > 0 && len(a.faults) == 0 {
		r.ExistedBy = slices.MinFunc(proven, time.Time.Compare)
	}
	r.set(r.checkSealer(o), reviewer, r.checkWarrants(&a.warrants, o), checkAnchor(j, a.reviews), timestamp, checkWithheld(r.Bundle, a.reviews), checkRevisions(j, s.Revision))
	if a.story != nil {
		r.set(checkStory(a.story, o))
	}
	r.set(a.faults...)
}

// checkSealer judges the key at the earliest time that is proven, or else now.
func (r *Report) checkSealer(o *Options) Check {
	if r.ExistedBy.IsZero() {
		return checkSigner(CheckSealer, "Sealed", r.Bundle.Sealer, bundle.NamespaceSeal, o)
	}
	then := *o
	then.Now = r.ExistedBy
	return checkSigner(CheckSealer, fmt.Sprintf("Sealed, by %s,", bundle.TimeText(r.ExistedBy)), r.Bundle.Sealer, bundle.NamespaceSeal, &then)
}
