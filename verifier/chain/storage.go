package chain

import (
	"encoding/binary"
	"math/big"
	"time"

	"exhibit/bundle"
)

// This file reads DecisionProof's storage slot by slot, as docs/format.md lays it out. A live
// endpoint and a saved proof both give slots, so one reader serves both.

// A Storage gives a word of one contract's storage, or false if it is not at hand.
type Storage func(slot Hash) (Hash, bool)

// The contract's own slots. Solidity packs a slot's fields from its low end.
const (
	identitySlot  = 0
	decisionsSlot = 1
	rootsSlot     = 2
)

func word(n uint64) (w Hash) {
	binary.BigEndian.PutUint64(w[24:], n)
	return w
}

// mapped returns where the Solidity mapping at slot keeps the value for key.
func mapped(key, slot Hash) Hash { return keccak(key[:], slot[:]) }

func (h Hash) plus(n int64) Hash {
	var sum [len(h) + 1]byte
	new(big.Int).Add(new(big.Int).SetBytes(h[:]), big.NewInt(n)).FillBytes(sum[:])
	return Hash(sum[1:])
}

// field returns size bytes that start offset bytes from the word's low end.
func (h Hash) field(offset, size int) (n uint64) {
	for _, b := range h[len(h)-offset-size : len(h)-offset] {
		n = n<<8 | uint64(b)
	}
	return n
}

// Identity returns the owner and the chain that a contract has stored. Believe them
// only if [ContractOf] that owner is the contract's address.
func (s Storage) Identity() (owner Address, chain Chain, ok bool) {
	w, ok := s(word(identitySlot))
	return Address(w[12:]), Chain(w.field(20, 8)), ok
}

// A Stamp is when the contract took something, and where it keeps that.
type Stamp struct {
	Time  time.Time `json:"time"`
	Block uint64    `json:"block"`
	Slot  Hash      `json:"slot"`
	Word  Hash      `json:"word"`
}

func stampIn(slot, w Hash) *Stamp {
	if w == (Hash{}) {
		return nil
	}
	const endOf9999 = 253402300799 // RFC 3339 has no later time
	return &Stamp{Time: time.Unix(int64(min(w.field(0, 5), endOf9999)), 0).UTC(), Block: w.field(5, 5), Slot: slot, Word: w}
}

// Root returns when the contract took a log's root, or nil if it has not. It returns false if the slot is not at hand.
func (s Storage) Root(root bundle.Digest) (*Stamp, bool) {
	slot := mapped(Hash(root), word(rootsSlot))
	w, ok := s(slot)
	return stampIn(slot, w), ok
}

// A State is how far a decision has come on the chain.
type State string

// The states.
const (
	Submitted State = "submitted"
	Approved  State = "approved"
	Rejected  State = "rejected"
	Finalised State = "finalised"
)

var states = map[uint64]State{1: Submitted, 2: Approved, 3: Rejected, 4: Finalised}

// A Decision is one entry of a case's list.
type Decision struct {
	Stamp       `json:"-"`
	Fingerprint bundle.Digest `json:"-"`
	Revision    int           `json:"-"`
	State       State         `json:"state"`
	// Review is the digest of the review that approved or rejected it, or zero.
	Review bundle.Digest `json:"review,omitzero"`

	risk    int
	binding [16]byte
}

// mostDecisions bounds the reading of a list that was flooded to bury an entry.
const mostDecisions = 1024

// Decisions returns a case's list. Use it only if complete is true: a part of a list could lack the
// later revision, or the second version, that the reader is asking about.
func (s Storage) Decisions(key bundle.CaseKey) (list []Decision, complete bool) {
	var padded Hash
	copy(padded[:], key[:])
	base := mapped(padded, word(decisionsSlot))
	slotOf := func(index int) Hash { return mapped(word(uint64(index)), base) }
	complete = true
	for i := range mostDecisions {
		slot := slotOf(i)
		packed, ok := s(slot.plus(1))
		if !ok {
			// An endpoint fetches the slots that were asked for. Asking ahead doubles how much of the list each round trip reads.
			for ahead := i + 1; ahead <= 2*i; ahead++ {
				s(slotOf(ahead).plus(1))
			}
			return nil, false
		}
		if packed == (Hash{}) {
			return list, complete
		}
		fingerprint, hasFingerprint := s(slot)
		review, hasReview := s(slot.plus(2))
		// The contract takes no empty fingerprint. So one is a node's error, and must not be reported as a second version of the case.
		complete = complete && hasFingerprint && hasReview && fingerprint != Hash{}
		list = append(list, Decision{
			Stamp: *stampIn(slot.plus(1), packed), Fingerprint: bundle.Digest(fingerprint), Review: bundle.Digest(review),
			Revision: int(packed.field(12, 2)), risk: int(packed.field(14, 1)), State: states[packed.field(15, 1)], binding: [16]byte(packed[:16]),
		})
	}
	return nil, false
}
