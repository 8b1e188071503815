package batch

import (
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"golang.org/x/crypto/ssh"

	"exhibit/bundle"
	"exhibit/internal/triage"
	"exhibit/internal/triage/examiner"
	"exhibit/site"
)

// SealWork seals a case with one more contribution as the revision after last. w is the site that has last as its
// latest, or nil for a bundle by itself. lapsed is what did not apply of work that was done on an earlier revision.
func SealWork(w *site.Writer, last *bundle.Bundle, c *bundle.Case, key ssh.Signer, lapsed []string) (sealed []byte, err error) {
	follows := new(last.Case.Successor())
	if follows.Rejected = wasRejected(last); w != nil {
		if follows, err = follow(w, last); err != nil {
			return nil, err
		}
	}
	contributions := c.Investigation.Contributions
	follows.Reasons, follows.Note = []string{string(contributions[len(contributions)-1].Author)}, noteOf(lapsed)
	c.Revision, c.Previous, c.Intake.Follows = last.Manifest.Revision+1, last.Fingerprint, follows
	if err := triage.Finish(c, time.Now); err != nil {
		return nil, err
	}
	_, _ = rand.Read(c.Seed[:]) // it never fails
	return bundle.Seal(c, key)
}

// AddWork is [SealWork] that also puts the revision into the site.
func AddWork(w *site.Writer, last *bundle.Bundle, c *bundle.Case, key ssh.Signer, lapsed []string) (_ *site.Row, sealed []byte, _ error) {
	sealed, err := SealWork(w, last, c, key, lapsed)
	if err != nil {
		return nil, nil, err
	}
	row, err := w.Add(sealed)
	if err != nil {
		return nil, nil, err
	}
	return row, sealed, w.Commit()
}

func noteOf(lapsed []string) *bundle.Part[bundle.Text] {
	if len(lapsed) == 0 {
		return nil
	}
	return new(bundle.Hold(bundle.Text(strings.Join(lapsed, "\n"))))
}

// CheckNumbers refuses work that says it was written for another case, or for a revision whose findings may have
// had other numbers. Work changes no number but those of the records that a large case did not keep.
// before returns the revision before one, or nil if that is not at hand.
func CheckNumbers(before func(*bundle.Bundle) *bundle.Bundle, b *bundle.Bundle, work *examiner.Work) error {
	m, latest := b.Manifest, b.Case
	switch {
	case work.CarriedFrom != 0 || work.Originals:
		return errors.New("carriedFrom and originals are keys that only Exhibit writes")
	case work.Case != "" && string(work.Case) != m.Case.String():
		return fmt.Errorf("it was written for the case %.40q, and this is %s", work.Case, m.Case)
	case work.Revision == 0 || work.Revision == m.Revision:
		return nil
	}
	isWork := func(reason string) bool {
		return reason == string(bundle.ByExaminer) || reason == string(bundle.ByAssistant)
	}
	for ; b != nil && b.Case.Intake.Follows != nil && slices.ContainsFunc(b.Case.Intake.Follows.Reasons, isWork); b = before(b) {
		if b.Manifest.Revision-1 != work.Revision {
			continue
		}
		if !namesMovedRecord(work, before(b), latest) {
			return nil
		}
		break
	}
	return fmt.Errorf("it was written for revision %d, and this is revision %d, whose findings and records may have other numbers. "+
		`Check them against "exhibit show", and then change its revision`, work.Revision, m.Revision)
}

// namesMovedRecord reports whether work may name by number a record that its revision did not keep. Those are numbered
// on from the kept ones, so they move when one is taken in. then is that revision, or nil if it is not at hand.
func namesMovedRecord(work *examiner.Work, then *bundle.Bundle, now *bundle.Case) bool {
	kept := len(now.Records)
	if then != nil {
		if kept = len(then.Case.Records); kept == len(now.Records) {
			return false
		}
	}
	return slices.ContainsFunc(work.Quotes(), func(q examiner.Quote) bool { return q.Record > kept })
}
