package chain

import (
	"errors"
	"fmt"

	"exhibit/bundle"
)

// A Receipt is the body of an anchor addendum: where a revision says it was anchored.
type Receipt struct {
	Chain    Chain   `json:"chain"`
	Contract Address `json:"contract"`
	Owner    Address `json:"owner"`
	// Inclusion is set if the revision was anchored with its site's log, and not by itself.
	Inclusion *bundle.Inclusion `json:"inclusion,omitzero"`
	// Transaction is a pointer for the curious. No result rests on it.
	Transaction Hash   `json:"transaction,omitzero"`
	Proof       *Proof `json:"proof,omitzero"`
}

// Root returns the root of the log that was anchored, or zero if the revision was anchored by itself.
func (r *Receipt) Root() bundle.Digest {
	if r.Inclusion == nil {
		return bundle.Digest{}
	}
	return r.Inclusion.Log.Root
}

// A Claim is a receipt that agrees with its revision and with itself.
type Claim struct {
	Receipt
	// Saved is what the proof shows, or nil if there is no proof.
	Saved *Reading
	// Block is the one that the proof is in.
	Block Block
}

// A Reading is what one contract's storage says of a revision.
type Reading struct {
	Listing
	// First is the earliest stamp that covers the revision, or nil.
	First *Stamp `json:"first,omitzero"`
	// Root is set if that stamp is a log's.
	Root bundle.Digest `json:"root,omitzero"`
}

func (r *Reading) consider(stamp *Stamp, root bundle.Digest) {
	if stamp != nil && (r.First == nil || stamp.Block < r.First.Block) {
		r.First, r.Root = stamp, root
	}
}

// read looks the subject up under the given roots and, with inList, in its case's list.
func (s *Subject) read(storage Storage, inList bool, roots ...bundle.Digest) (r Reading, complete bool) {
	complete = true
	if inList {
		var list []Decision
		if list, complete = storage.Decisions(s.Case); complete {
			r.Listing = s.In(list)
		}
		if r.Decision != nil {
			r.consider(&r.Decision.Stamp, bundle.Digest{})
		}
	}
	for _, root := range roots {
		stamp, ok := storage.Root(root)
		r.consider(stamp, root)
		complete = complete && ok
	}
	return r, complete
}

// Reads makes the look-ups that the receipt's proof must cover, and no others.
func (r *Receipt) Reads(s *Subject, storage Storage) (Reading, Chain) {
	_, chain, _ := storage.Identity()
	var reading Reading
	if r.Inclusion == nil {
		reading, _ = s.read(storage, true)
	} else {
		reading, _ = s.read(storage, false, r.Inclusion.Log.Root)
	}
	return reading, chain
}

// OpenReceipt makes every check of an anchor addendum that needs no witness: the contract is the released one,
// an anchored log holds this revision, and a saved proof shows the revision on the chain that the receipt names.
// That establishes no time yet, since anyone can invent a block.
func (s *Subject) OpenReceipt(body []byte) (*Claim, error) {
	c := new(Claim)
	if err := bundle.Unmarshal(body, &c.Receipt); err != nil {
		return nil, err
	}
	if ContractOf(c.Owner) != c.Contract {
		return nil, fmt.Errorf("%s is not the address that the released contract has for its owner, so it could hold any date", c.Contract)
	}
	if c.Inclusion != nil {
		if err := c.Inclusion.Check(s.LogEntry); err != nil {
			return nil, err
		}
	}
	if c.Proof == nil {
		return c, nil
	}
	var saved Reading
	var chain Chain
	var err error
	c.Block, err = c.Proof.Read(c.Contract, func(storage Storage) { saved, chain = c.Reads(s, storage) })
	switch {
	case err != nil:
		return nil, fmt.Errorf("its saved proof does not hold: %w", err)
	case chain != c.Chain:
		return nil, fmt.Errorf("it names %s, and its saved proof is from %s", c.Chain, chain)
	case saved.Conflict != "":
		return nil, fmt.Errorf("its saved proof lists %s", saved.Conflict)
	case saved.First == nil:
		return nil, errors.New("its saved proof does not hold this revision")
	}
	c.Saved = &saved
	return c, nil
}
