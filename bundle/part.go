package bundle

import (
	"bytes"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"hash"
	"strconv"
)

// A Kind says what a part holds. It stays visible when the part is withheld.
type Kind string

// The kinds of part.
const (
	KindRecord    Kind = "record"
	KindSource    Kind = "source"
	KindOriginal  Kind = "original"
	KindIncident  Kind = "incident"
	KindNote      Kind = "note"
	KindBody      Kind = "body"
	KindPrompt    Kind = "prompt"
	KindReply     Kind = "reply"
	KindStatement Kind = "statement"
	KindQuote     Kind = "quote"
	KindAbsence   Kind = "absence"
	KindTarget    Kind = "target"
	KindRule      Kind = "rule"
	// These two belong to a review, and have no number.
	KindReviewer Kind = "reviewer"
	KindComment  Kind = "comment"
)

// isEvidence reports whether the manifest's evidenceHash covers the kind.
func (k Kind) isEvidence() bool { return k == KindRecord || k == KindSource || k == KindOriginal }

// A Part is a separately salted value. The ledger holds only its number.
type Part[T any] struct {
	// Number counts from 1. Seal assigns it.
	Number int
	// Withheld is true, and Value zero, when this copy does not show the part.
	Withheld bool
	Value    T
}

// Hold returns a part that holds v.
func Hold[T any](v T) Part[T] { return Part[T]{Value: v} }

// MarshalJSON implements json.Marshaler.
func (p Part[T]) MarshalJSON() ([]byte, error) {
	return strconv.AppendInt(nil, int64(p.Number), 10), nil
}

// UnmarshalJSON implements json.Unmarshaler.
func (p *Part[T]) UnmarshalJSON(b []byte) (err error) {
	p.Number, err = strconv.Atoi(string(b))
	return err
}

// A slot is a Part of any type.
type slot interface {
	state() (number *int, withheld *bool)
	appendJSON([]byte) ([]byte, error)
	parseJSON([]byte) error
}

type visitor func(Kind, slot)

func (p *Part[T]) state() (*int, *bool) { return &p.Number, &p.Withheld }

func (p *Part[T]) appendJSON(b []byte) ([]byte, error) {
	if r, ok := any(&p.Value).(*Record); ok {
		return r.appendJSON(b), nil
	}
	encoded, err := Marshal(&p.Value)
	return append(b, encoded...), err
}

func (p *Part[T]) parseJSON(b []byte) error {
	if r, ok := any(&p.Value).(*Record); ok {
		return r.parseJSON(b)
	}
	return Unmarshal(b, &p.Value)
}

func visitEach[T any](visit visitor, kind Kind, parts []Part[T]) {
	for i := range parts {
		visit(kind, &parts[i])
	}
}

func visitOptional[T any](visit visitor, kind Kind, part *Part[T]) {
	if part != nil {
		visit(kind, part)
	}
}

// A salter derives each part's salt from a revision's seed.
type salter struct {
	mac     hash.Hash
	scratch []byte
}

func newSalter(seed Digest) *salter {
	return &salter{mac: hmac.New(sha256.New, seed[:]), scratch: make([]byte, 0, sha256.Size)}
}

func (s *salter) salt(number int) Digest {
	s.mac.Reset()
	s.mac.Write(strconv.AppendInt(s.scratch, int64(number), 10))
	return Digest(s.mac.Sum(s.scratch))
}

// shortestCommitment is the least length of a line of commitments.txt.
const shortestCommitment = len(KindNote+" \n") + 2*sha256.Size

// appendCommitment appends a line of commitments.txt, less its line feed.
func appendCommitment(b []byte, kind Kind, sum Digest) []byte {
	return hex.AppendEncode(append(append(b, kind...), ' '), sum[:])
}

// Commitment returns the salted digest of part n, which every copy shows. There must be such a part.
func (b *Bundle) Commitment(n int) (digest Digest) {
	lines, _ := splitLines(b.members[commitmentsName], b.Manifest.Parts)
	_, digits, _ := bytes.Cut(lines[n-1], []byte{' '})
	_ = digest.UnmarshalText(digits) // checkTrees has read every commitment
	return digest
}

func commit(salt Digest, part []byte) (sum Digest) {
	h := sha256.New()
	h.Write(salt[:])
	h.Write(part)
	h.Sum(sum[:0])
	return sum
}

// What a withheld part leaves in parts.jsonl and in salts.txt.
const (
	placeholder = `{"withheld":true}`
	noSalt      = "-"
)
