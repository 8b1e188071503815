package chain

import (
	"fmt"

	"exhibit/bundle"
)

// A Subject is the revision that a chain is asked about. It holds no evidence.
type Subject struct {
	bundle.LogEntry
	Previous, EvidenceHash, OutputHash bundle.Digest
	// Risk counts from 0 in bundle.Levels, as the contract's does.
	Risk int
}

// SubjectOf returns a bundle's subject. It takes the risk as sealed; the gate check fails if that is not the derived one.
func SubjectOf(b *bundle.Bundle) Subject {
	m := &b.Manifest
	return Subject{b.Entry(), m.Previous, m.EvidenceHash, m.OutputHash, b.Case.Gate.Risk.Rank()}
}

// A Listing is what a case's list says of one revision.
type Listing struct {
	// Decision is the revision's own entry, or nil.
	Decision *Decision `json:"decision,omitzero"`
	// Later is the highest revision listed, if that is above this one.
	Later int `json:"later,omitzero"`
	// Conflict says how the list contradicts this revision or itself, or is "".
	Conflict string `json:"-"`
}

// In compares the subject with its case's list. The list conflicts with it if one revision number has two
// fingerprints, which means that the sealer sealed two versions. It also conflicts if the subject's own entry has
// another number, risk or seal: a lower risk would let a decision be finalised with no approval, and an entry that
// did not bind the seal could date a draft that nobody had signed.
func (s *Subject) In(list []Decision) (l Listing) {
	binding := keccak(s.Seal[:], s.EvidenceHash[:], s.OutputHash[:])
	fingerprints := map[int]bundle.Digest{s.Revision: s.Fingerprint, s.Revision - 1: s.Previous}
	conflict := func(format string, args ...any) {
		if l.Conflict == "" {
			l.Conflict = fmt.Sprintf(format, args...)
		}
	}
	for i, d := range list {
		if known, ok := fingerprints[d.Revision]; ok && known != d.Fingerprint {
			conflict("a second version of revision %d of this case, with the fingerprint %s", d.Revision, d.Fingerprint)
		}
		if fingerprints[d.Revision] = d.Fingerprint; d.Revision > s.Revision {
			l.Later = max(l.Later, d.Revision)
		}
		if d.Fingerprint != s.Fingerprint {
			continue
		}
		switch l.Decision = &list[i]; {
		case d.Revision != s.Revision:
			conflict("this fingerprint as revision %d, not %d", d.Revision, s.Revision)
		case d.risk != s.Risk:
			conflict("this case with another risk than the %q that its actions give", bundle.Levels[s.Risk])
		case d.binding != [16]byte(binding[:16]):
			conflict("this fingerprint with another seal or other digests than this copy has")
		}
	}
	return l
}
