package warrant

import (
	"fmt"
	"slices"

	"golang.org/x/crypto/ssh"

	"exhibit/bundle"
	"exhibit/verifier/derive"
)

// A Verdict is what a reader can make of one warrant, or of them all. The zero
// value establishes nothing.
type Verdict struct {
	Standing Standing
	// Detail is whole sentences, and holds no evidence.
	Detail string
}

// A Standing is the outcome of checking a warrant.
type Standing int

// The standings. Withheld is Unproven with a withheld record as its only cause.
const (
	Unproven Standing = iota
	Withheld
	False
	Holds
)

func (s Standing) because(format string, args ...any) Verdict {
	return Verdict{s, fmt.Sprintf(format, args...)}
}

// A Held is a warrant in a copy, and what the reader can make of it.
type Held struct {
	*Warrant
	// Outcome is nil if this copy has none. The warrant may have been used all the same.
	Outcome *Outcome
	// Trusted is true if the reader trusts its key to issue warrants.
	Trusted bool
	// Derived is nil if the predicates were not derived again.
	Derived *Judgement
	// Verdict is on this warrant alone.
	Verdict Verdict
}

// A Set gathers the warrants and outcomes of one copy.
type Set struct {
	warrants []*Warrant
	outcomes []*Outcome
}

// Add opens a warrant or an outcome of b, and keeps it if it is well signed and for this revision.
// It passes over an addendum of any other kind.
func (s *Set) Add(b *bundle.Bundle, a bundle.Addendum) error {
	switch a.Kind {
	case bundle.WarrantKind:
		w, err := Open(b, a)
		if err != nil {
			return err
		}
		s.warrants = append(s.warrants, w)
	case bundle.OutcomeKind:
		o, err := OpenOutcome(b, a)
		if err != nil {
			return err
		}
		s.outcomes = append(s.outcomes, o)
	}
	return nil
}

// In returns the well-signed warrants in a copy, with nothing derived and none trusted.
func In(b *bundle.Bundle) []Held {
	var s Set
	list, _ := b.Addenda()
	for _, a := range list {
		_ = s.Add(b, a) // a false one is left out
	}
	held, _ := s.pair()
	return held
}

// pair gives each warrant its outcome. astray has a verdict for each outcome that fits no warrant.
func (s *Set) pair() (held []Held, astray []Verdict) {
	find := func(digest bundle.Digest) int {
		return slices.IndexFunc(held, func(w Held) bool { return w.Digest == digest })
	}
	for _, w := range s.warrants {
		if find(w.Digest) < 0 {
			held = append(held, Held{Warrant: w})
		}
	}
	for _, o := range s.outcomes {
		switch at := find(o.Warrant); {
		case at < 0:
			astray = append(astray, Unproven.because("This copy has the outcome of a warrant that it lacks."))
		case !bundle.SameKey(o.Signer, held[at].Signer):
			astray = append(astray, False.because("The outcome of warrant %d was signed with another key than the warrant.", at+1))
		case held[at].Outcome != nil && held[at].Outcome.Digest != o.Digest:
			astray = append(astray, False.because("Warrant %d has two outcomes, and a warrant may be used once.", at+1))
		default:
			held[at].Outcome = o
		}
	}
	return held, astray
}

// Grounds are what the reader has established of the case that the warrants are for.
type Grounds struct {
	Case *bundle.Case
	// Policy is the sealed one, or nil if that cannot be read.
	Policy *derive.Policy
	// Reviews are the copy's, each with whether the reader trusts its key to review.
	Reviews []Review
	// Blocked is true if a reviewer whom the reader trusts, or did, rejected the revision.
	Blocked bool
	// Issuer ends a sentence that starts with the given words, by saying whose the key is.
	// The verdict holds if the reader trusts that key to issue warrants.
	Issuer func(words string, key ssh.PublicKey) Verdict
	// Resting lowers a verdict unless the case's structure and gate checks passed. [Judge] takes the sealed
	// challenge and gate at their word, so without this a sealer's false gate could make a warrant hold.
	Resting func(Verdict) Verdict
}

// A Review is one that a warrant may name as its approval.
type Review struct {
	*bundle.HumanReview
	Trusted bool
}

// Check judges each warrant, and then the copy as a whole. That holds if a trusted gateway issued at least one warrant,
// and the predicates bear out everything that trusted gateways signed. Anyone can add a warrant to a copy, so one by an
// untrusted key is passed over, unless it is false.
func (s *Set) Check(g *Grounds) ([]Held, Verdict) {
	held, verdicts := s.pair()
	if len(held)+len(verdicts) == 0 {
		return nil, Unproven.because("This copy has no warrant.")
	}
	released, strangers := map[int]bool{}, 0
	for i := range held {
		w := &held[i]
		w.Verdict = g.check(w, i+1)
		if !w.Trusted && w.Verdict.Standing != False {
			strangers++
			continue
		}
		verdicts = append(verdicts, w.Verdict)
		if w.Outcome != nil && w.Outcome.Released() {
			if released[w.Action] {
				verdicts = append(verdicts, Unproven.because("Action %d was released twice, under different warrants.", w.Action))
			}
			released[w.Action] = true
		}
	}
	// The gravest goes first. A reader may excuse Withheld, so that must not stand in for any other doubt.
	for _, standing := range []Standing{False, Unproven, Withheld} {
		if at := slices.IndexFunc(verdicts, func(v Verdict) bool { return v.Standing == standing }); at >= 0 {
			return held, verdicts[at]
		}
	}
	if len(verdicts) == 0 {
		return held, held[0].Verdict
	}
	last := verdicts[len(verdicts)-1]
	if len(held) > 1 {
		last.Detail += fmt.Sprintf(" Every warrant by a key that you trust holds: %d of the %d in this copy.", len(held)-strangers, len(held))
	}
	return held, last
}

// check judges one warrant. It looks for what makes it false before it asks who signed it, so that
// a false warrant fails the copy whatever the reader trusts.
func (g *Grounds) check(w *Held, number int) Verdict {
	signed := g.Issuer(fmt.Sprintf("Warrant %d, for action %d (%s), was issued", number, w.Action, w.Name), w.Signer)
	if w.Trusted = signed.Standing == Holds; g.Policy == nil {
		return Unproven.because("Not checked, because an earlier check failed.")
	}
	w.Derived = new(Judge(g.Policy, g.Case, w.Warrant, w.Reading))
	if bars := w.Derived.Bars; len(bars) > 0 {
		return False.because("Warrant %d should not have been issued: %s.", number, BarsText(bars))
	}
	fate := "This copy has no outcome for it."
	if w.Outcome != nil && !w.Outcome.Released() {
		fate = "Its use was refused: " + BarsText(w.Outcome.Refused) + "."
	} else if w.Outcome != nil {
		if bars := Judge(g.Policy, g.Case, w.Warrant, w.Outcome.Reading).Bars; len(bars) > 0 {
			return False.because("The action of warrant %d should not have been released: %s.", number, BarsText(bars))
		}
		fate = "It was used, and the simulated action released."
	}
	approval := slices.IndexFunc(g.Reviews, func(v Review) bool { return v.Digest == w.Approval })
	switch {
	case approval >= 0 && !g.Reviews[approval].Approves:
		return False.because("Warrant %d takes a rejection for an approval.", number)
	case approval >= 0 && bundle.SameKey(g.Reviews[approval].Signer, w.Signer):
		return False.because("Warrant %d rests on an approval that the gateway gave itself.", number)
	case !w.Trusted:
		return signed
	case w.IsApproved() && approval < 0:
		return Unproven.because("Warrant %d rests on an approval that this copy lacks.", number)
	case w.IsApproved() && !g.Reviews[approval].Trusted:
		return Unproven.because("Warrant %d rests on an approval by a key that you do not trust to review.", number)
	case g.Blocked:
		return Unproven.because("A reviewer whom you trust, or did, rejected this revision, before or after warrant %d was issued. %s", number, fate)
	case w.Derived.Unseen:
		signed = Withheld.because("The age of the evidence for warrant %d cannot be derived again, because a quoted record is withheld.", number)
	default:
		signed.Detail += " " + fate + " The times, the replicas' answers and which policy was current are the gateway's word."
	}
	return g.Resting(signed)
}
