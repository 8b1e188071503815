// Package warrant writes and checks warrants. A warrant is a gateway's signed
// permission to take one action of one sealed case, once, and an outcome says what
// came of the attempt to use it. Both are addenda, which the seal does not cover.
//
// [Open] shows that a warrant is for the revision and unchanged. [Judge] applies
// the gateway's predicates, so that a reader can apply them again, and [Set.Check]
// does so for all that a copy holds. Whether the case itself is unchanged, and follows
// from its records, is for package verifier to say.
package warrant

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"golang.org/x/crypto/ssh"

	"exhibit/bundle"
)

// format is the version of both notes.
const format = 1

// MaxReplicas is the most replicas of a log that a gateway may count.
const MaxReplicas = 64

// A Quorum counts what the replicas of a site's log said of one revision.
type Quorum struct {
	Replicas int `json:"replicas"`
	// Answers counts those that gave a log which a trusted key had signed.
	Answers int `json:"answers"`
	// Holding counts the answers that list the revision as its case's latest, and
	// Contrary those that list a later one, or another under its number.
	Holding  int `json:"holding"`
	Contrary int `json:"contrary"`
}

// A Reading is what a gateway saw outside the case. All of it is the gateway's word.
type Reading struct {
	Time time.Time `json:"time"`
	// Policy is the digest of the policy that was current.
	Policy bundle.Digest `json:"policy"`
	Ledger Quorum        `json:"ledger"`
}

// A Warrant is a gateway's permission to take one action of one revision, once. It
// holds nothing that a copy could need to withhold.
type Warrant struct {
	Format      int           `json:"format"`
	Fingerprint bundle.Digest `json:"fingerprint"`
	// Action counts from 1 in the case's actions. Name is that action's, and
	// Target the salted commitment to its target.
	Action int           `json:"action"`
	Name   string        `json:"name"`
	Target bundle.Digest `json:"target"`
	Nonce  bundle.Digest `json:"nonce"`
	// Approval is the digest of the review that it rests on, if it does.
	Approval bundle.Digest `json:"approval,omitzero"`
	Reading  Reading       `json:"reading"`
	// Expires counts from the issue. The earlier limit that the evidence sets is
	// derived and not written, because it would give away a record's time.
	Expires time.Time `json:"expires"`

	bundle.Signed `json:"-"`
}

// IsApproved reports whether the warrant rests on a human's approval.
func (w *Warrant) IsApproved() bool { return w.Approval != bundle.Digest{} }

// An Outcome says what came of the one attempt to use a warrant.
type Outcome struct {
	Format      int           `json:"format"`
	Fingerprint bundle.Digest `json:"fingerprint"`
	Warrant     bundle.Digest `json:"warrant"`
	Reading     Reading       `json:"reading"`
	// Refused is in the order of [Bars]. It is empty if the action was released.
	Refused []Bar `json:"refused"`

	bundle.Signed `json:"-"`
}

// Released reports whether the gateway let the action go.
func (o *Outcome) Released() bool { return len(o.Refused) == 0 }

// A Bar is one thing that stands in the way of an action.
type Bar string

// The first five are raised when a predicate is false: F (fresh), C (calibrated), L (logged), V (the
// policy's version) and D (the deadline). A reader can derive all but the last three, which rest on the
// gateway's own memory and trust file.
const (
	Stale        Bar = "stale"
	Uncalibrated Bar = "uncalibrated"
	Unlogged     Bar = "unlogged"
	Outdated     Bar = "outdated"
	Late         Bar = "late"
	Unsound      Bar = "unsound"
	Challenged   Bar = "challenged"
	Expired      Bar = "expired"
	Rejected     Bar = "rejected"
	Unapproved   Bar = "unapproved"
	Repeated     Bar = "repeated"
)

// Bars lists them all, in order.
var Bars = []Bar{Stale, Uncalibrated, Unlogged, Outdated, Late, Unsound, Challenged, Expired, Rejected, Unapproved, Repeated}

var barTexts = map[Bar]string{
	Stale:        "a quoted record was not fresh",
	Uncalibrated: "calibrated confidence did not reach the floor",
	Unlogged:     "the ledger did not hold this revision as the latest",
	Outdated:     "the case's policy was not the current one",
	Late:         "too little of the deadline was left",
	Unsound:      "a structural check rejects the case",
	Challenged:   "the challenge or the gate called for a human, and none approved",
	Expired:      "it was outside the time that the warrant may last",
	Rejected:     "a reviewer had rejected this revision",
	Unapproved:   "an approval that it needs was lacking",
	Repeated:     "the action had been released already",
}

// BarsText says in words what stood in an action's way.
func BarsText(bars []Bar) (text string) {
	for i, bar := range bars {
		if i > 0 {
			text += "; "
		}
		text += barTexts[bar]
	}
	return text
}

// Sign binds w to the revision and to its action's target, and returns
// it as an addendum. It does not ask whether the predicates hold.
func Sign(b *bundle.Bundle, w Warrant, key ssh.Signer) (bundle.Addendum, error) {
	w.Format, w.Fingerprint, w.Signer = format, b.Fingerprint, key.PublicKey()
	w.Name, w.Target = binding(b, w.Action)
	if err := validateWarrant(b, &w); err != nil {
		return bundle.Addendum{}, err
	}
	return b.SignAddendum(bundle.WarrantKind, w, key, bundle.NamespaceWarrant)
}

// SignOutcome returns o as an addendum to the revision.
func SignOutcome(b *bundle.Bundle, o Outcome, key ssh.Signer) (bundle.Addendum, error) {
	o.Format, o.Fingerprint, o.Signer = format, b.Fingerprint, key.PublicKey()
	if err := validateOutcome(b, &o); err != nil {
		return bundle.Addendum{}, err
	}
	return b.SignAddendum(bundle.OutcomeKind, o, key, bundle.NamespaceOutcome)
}

// Open returns the warrant in an addendum, if it is for an action of this
// revision and unchanged since the key in it signed it.
func Open(b *bundle.Bundle, a bundle.Addendum) (w *Warrant, err error) {
	w = new(Warrant)
	if w.Signed, err = a.OpenNote(bundle.NamespaceWarrant, w); err == nil {
		err = validateWarrant(b, w)
	}
	if err != nil {
		return nil, err
	}
	return w, nil
}

// OpenOutcome is like [Open]. It does not look for the warrant.
func OpenOutcome(b *bundle.Bundle, a bundle.Addendum) (o *Outcome, err error) {
	o = new(Outcome)
	if o.Signed, err = a.OpenNote(bundle.NamespaceOutcome, o); err == nil {
		err = validateOutcome(b, o)
	}
	if err != nil {
		return nil, err
	}
	return o, nil
}

// binding returns action n's name and its target's commitment, which every copy
// shows. The name is "" if there is no such action.
func binding(b *bundle.Bundle, n int) (name string, target bundle.Digest) {
	actions := b.Case.Remediation.Actions
	if n < 1 || n > len(actions) {
		return "", target
	}
	return actions[n-1].Name, b.Commitment(actions[n-1].Target.Quote.Number)
}

func validateWarrant(b *bundle.Bundle, w *Warrant) error {
	if err := validateNote(b, w.Signer, w.Fingerprint, w.Reading); err != nil {
		return err
	}
	switch name, target := binding(b, w.Action); {
	case name == "":
		return fmt.Errorf("the case has no action %d", w.Action)
	case name != w.Name || target != w.Target:
		return fmt.Errorf("it names another action or target than the case's action %d", w.Action)
	case w.Nonce == bundle.Digest{}:
		return notAllowed("nonce")
	case !isWholeMillisecond(w.Expires):
		return notAllowed("expiry")
	}
	return nil
}

func validateOutcome(b *bundle.Bundle, o *Outcome) error {
	if err := validateNote(b, o.Signer, o.Fingerprint, o.Reading); err != nil {
		return err
	}
	last := -1
	for _, bar := range o.Refused {
		at := slices.Index(Bars, bar)
		if at <= last {
			return notAllowed("reasons for refusing")
		}
		last = at
	}
	return nil
}

// validateNote makes the checks that a warrant and an outcome share. Without the first two, a note could be
// moved to another case, and a sealer could authorise their own actions.
func validateNote(b *bundle.Bundle, signer ssh.PublicKey, fingerprint bundle.Digest, r Reading) error {
	switch q := r.Ledger; {
	case fingerprint != b.Fingerprint:
		return errors.New("it was signed for another case or revision")
	case bundle.SameKey(signer, b.Sealer):
		return errors.New("the key that sealed a case cannot authorise its actions")
	case !isWholeMillisecond(r.Time):
		return notAllowed("time")
	case !among(q.Replicas, MaxReplicas):
		return notAllowed("count of replicas")
	case !among(q.Answers, q.Replicas) || !among(q.Holding, q.Answers) || !among(q.Contrary, q.Answers-q.Holding):
		return notAllowed("count of answers")
	}
	return nil
}

func among(part, whole int) bool { return 0 <= part && part <= whole }

func notAllowed(what string) error { return fmt.Errorf("the format does not allow its %s", what) }

func isWholeMillisecond(t time.Time) bool {
	return !t.IsZero() && t.Location() == time.UTC && t.Nanosecond()%int(time.Millisecond) == 0
}
