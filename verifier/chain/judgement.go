package chain

import (
	"fmt"
	"slices"
	"time"

	"exhibit/bundle"
)

// An Outcome is what a witness says, or what they all say together.
type Outcome string

// The outcomes. Only the first two establish a time, and only Different is a failure.
const (
	Confirmed  Outcome = "confirmed"
	Superseded Outcome = "superseded"
	Different  Outcome = "different"
	NotFound   Outcome = "not-found"
	WrongChain Outcome = "wrong-chain"
	// Unreachable covers rate limits, time-outs, empty answers and pruned state.
	Unreachable Outcome = "unreachable"
	// Unreliable is a witness that contradicts itself.
	Unreliable   Outcome = "unreliable"
	Disagreement Outcome = "disagreement"
	NotAsked     Outcome = "not-asked"
)

// A Finality says whether the chain can still drop a block.
type Finality string

// The finalities.
const (
	Final       Finality = "final"
	NotYetFinal Finality = "not yet final"
	NotKnown    Finality = "finality not known"
)

// An Answer is what one witness says of one deployment.
type Answer struct {
	Witness string  `json:"witness"`
	Outcome Outcome `json:"outcome"`
	// Detail is a clause, with no full stop.
	Detail   string  `json:"detail"`
	Chain    Chain   `json:"chain,omitzero"`
	Contract Address `json:"contract,omitzero"`
	Reading
	// AsOf is the latest block that the answer speaks for.
	AsOf Block `json:"asOf,omitzero"`
	// Live is false for a saved proof, which cannot know what came after it.
	Live bool `json:"live"`
	// Relay is true if the endpoint says that it is a publisher's relay. One that
	// keeps quiet about it cannot be told from a node.
	Relay bool `json:"relay,omitzero"`

	// These are about the anchor's own block, and are zero if the witness did not confirm them.
	BlockHash   Hash     `json:"blockHash,omitzero"`
	Transaction Hash     `json:"transaction,omitzero"`
	Finality    Finality `json:"finality,omitzero"`
	Explorer    string   `json:"explorer,omitzero"`
	// ProofAstray is true if the chain has another block than a saved proof's.
	ProofAstray bool `json:"proofAstray,omitzero"`
}

func (a Answer) is(outcome Outcome, format string, args ...any) Answer {
	a.Outcome, a.Detail = outcome, fmt.Sprintf(format, args...)
	return a
}

// settle gives the outcome of a complete reading.
func (a Answer) settle() Answer {
	switch {
	case a.Conflict != "":
		return a.is(Different, "the contract lists %s", a.Conflict)
	case a.First == nil && a.Later > 0:
		return a.is(NotFound, "the contract on %s does not hold this revision, though it lists revision %d", a.Chain, a.Later)
	case a.First == nil:
		return a.is(NotFound, "the contract on %s does not hold this revision, as of block %d", a.Chain, a.AsOf.Number)
	}
	where := fmt.Sprintf("anchored on %s at %s, in block %d (%s)", a.Chain, bundle.TimeText(a.First.Time), a.First.Block, a.Finality)
	if a.Later > 0 {
		return a.is(Superseded, "%s, and superseded by revision %d", where, a.Later)
	}
	return a.is(Confirmed, "%s", where)
}

// speaks reports whether an answer says anything about a deployment.
func (a *Answer) speaks() bool {
	return a.Contract != (Address{}) && a.Outcome != Unreachable && a.Outcome != WrongChain
}

func (a *Answer) namesChain() bool { return a.Chain != 0 || a.Outcome == WrongChain }

// contradicts reports whether two answers cannot both be true. Two endpoints must say the same of a deployment.
// A saved proof is older than a live answer, so the endpoint may show more than the proof, but not a later anchor or none.
func (a *Answer) contradicts(b *Answer) bool {
	switch {
	// Otherwise one endpoint could escape all the others by naming a chain of its own.
	case a.Chain != b.Chain && (a.speaks() && b.namesChain() || b.speaks() && a.namesChain()):
		return true
	case !a.speaks() || !b.speaks() || a.Contract != b.Contract:
		return false
	case !a.Live || !b.Live:
		saved, other := a, b
		if a.Live {
			saved, other = b, a
		}
		return other.Live && other.Outcome != Different && (other.First == nil || other.First.Block > saved.First.Block ||
			other.First.Block == saved.First.Block && !other.First.Time.Equal(saved.First.Time))
	case a.BlockHash != b.BlockHash && a.BlockHash != (Hash{}) && b.BlockHash != (Hash{}):
		return true
	}
	return a.Outcome != b.Outcome || a.Later != b.Later || !samePointee(a.First, b.First) || !samePointee(a.Decision, b.Decision)
}

func samePointee[T comparable](a, b *T) bool { return a == b || a != nil && b != nil && *a == *b }

// A Judgement is all that is known of a revision's anchors.
type Judgement struct {
	Outcome Outcome  `json:"outcome"`
	Answers []Answer `json:"answers"`
	// Decisive is the answer that gives the outcome: of those that confirm, the earliest.
	Decisive *Answer `json:"-"`
	// Claims are the copy's own.
	Claims []*Claim `json:"-"`
	// Pinned is the deployment that the reader named, or zero.
	Pinned Address `json:"-"`
}

// precedence lists the outcomes from the one that overrides all others. A witness that shows a conflict, or
// contradicts itself, keeps every other witness's confirmation from counting.
var precedence = []Outcome{Different, Unreliable, Superseded, Confirmed, NotFound, Unreachable, WrongChain}

// conclude takes the first outcome in precedence that an undisputed answer has. Any dispute between
// witnesses overrides all but Different, so that one lying endpoint among several cannot give a pass.
func (j *Judgement) conclude() *Judgement {
	j.Outcome = NotAsked
	disputed := func(a Answer) bool {
		return slices.ContainsFunc(j.Answers, func(b Answer) bool { return a.contradicts(&b) })
	}
	for _, outcome := range precedence {
		for i := range j.Answers {
			if a := &j.Answers[i]; a.Outcome == outcome && !disputed(*a) && (j.Decisive == nil || a.earlierThan(j.Decisive)) {
				j.Outcome, j.Decisive = outcome, a
			}
		}
		switch {
		case j.Decisive != nil:
			return j
		case outcome == Different && slices.ContainsFunc(j.Answers, disputed):
			j.Outcome = Disagreement
			return j
		}
	}
	return j
}

// earlierThan orders answers by their anchors' times. Of two with the same time, one that is not yet final
// comes first, so that a report claims no more than every witness does.
func (a *Answer) earlierThan(b *Answer) bool {
	if a.First == nil || b.First == nil {
		return false
	}
	return a.First.Time.Before(b.First.Time) || a.First.Time.Equal(b.First.Time) && a.Finality == NotYetFinal
}

// Time returns when the revision is established to have existed, or zero.
func (j *Judgement) Time() time.Time {
	if j.Outcome != Confirmed && j.Outcome != Superseded {
		return time.Time{}
	}
	return j.Decisive.First.Time
}

// Later returns the highest revision above this one that any witness lists, or 0.
func (j *Judgement) Later() (revision int) {
	for _, a := range j.Answers {
		revision = max(revision, a.Later)
	}
	return revision
}

// LacksLiveAnswer reports whether endpoints were asked, and none told how things stand now.
func (j *Judgement) LacksLiveAnswer() bool {
	return slices.ContainsFunc(j.Answers, func(a Answer) bool { return a.Live }) &&
		!slices.ContainsFunc(j.Answers, func(a Answer) bool { return a.Live && a.speaks() && a.Outcome != Unreliable })
}

// Silent returns the answers of the endpoints that were asked and gave none. Whoever reports
// an outcome names them, since the reader who gave two believes that two were compared.
func (j *Judgement) Silent() []Answer {
	return slices.DeleteFunc(slices.Clone(j.Answers), func(a Answer) bool { return a.Outcome != Unreachable })
}

// HoldsRejection reports whether any witness shows the decision as rejected.
func (j *Judgement) HoldsRejection() bool {
	return slices.ContainsFunc(j.Answers, func(a Answer) bool { return a.Decision != nil && a.Decision.State == Rejected })
}
