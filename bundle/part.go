package bundle

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"hash"
	"slices"
	"strconv"
	"time"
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

// A salter derives each part's salt from a revision's seed, or each piece's from its record's salt.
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

// In format 2, a record that the ledger names is committed to piece by piece:
// its head, its position, and each of its values. Each piece has a salt that is
// derived one way from the record's. A masked copy gives the salts of the pieces
// that it shows and only the digests of the others. It never gives the record's
// own salt, with which anyone could test a guess at a masked value.

// A Masked is what a copy shows of a record with some values blacked out.
// The record's part stays withheld, so code that knows nothing of masks sees none of it.
type Masked struct {
	// Record has the kind, the source, the time and every field's name. What is masked is empty in it.
	Record Record
	// Hidden is true at 0 if the position is masked, and at i if the value of field i is, counted from 1.
	Hidden []bool

	line maskedLine
}

// Hides reports whether the value of a field of that name is masked.
func (m *Masked) Hides(name Text) bool {
	for i, f := range m.Record.Fields {
		if f.Name == name && m.Hidden[i+1] {
			return true
		}
	}
	return false
}

// Visible returns all that this copy shows of record n, whole or masked, and
// nil if it shows nothing or there is no such record.
func (c *Case) Visible(n int) *Record {
	if r := c.Record(n); r != nil && !r.Withheld {
		return &r.Value
	}
	if m := c.Masked[n]; m != nil {
		return &m.Record
	}
	return nil
}

// A maskedLine is a record in pieces, as parts.jsonl has a masked one.
type maskedLine struct {
	Head recordHead `json:"head"`
	// Salt is the head's.
	Salt   Digest  `json:"salt"`
	Pieces []piece `json:"pieces"`
}

type recordHead struct {
	Kind   string    `json:"kind"`
	Names  []Text    `json:"names"`
	Source int       `json:"source"`
	Time   time.Time `json:"time,omitzero"`
}

// A piece has a Salt and its Text if it is shown, and otherwise only a Digest.
type piece struct {
	Digest Digest `json:"digest,omitzero"`
	Salt   Digest `json:"salt,omitzero"`
	Text   Text   `json:"text,omitzero"`
}

var errNotMasked = errors.New("it is not a masked record")

// UnmarshalJSON refuses text beside a digest, since nothing would hold that text to the seal.
func (p *piece) UnmarshalJSON(b []byte) error {
	type plain piece
	if Unmarshal(b, (*plain)(p)) != nil || p.isMasked() == (p.Salt != Digest{}) || p.isMasked() && p.Text != "" {
		return errNotMasked
	}
	return nil
}

func (p piece) isMasked() bool { return p.Digest != Digest{} }

func (p piece) digest() Digest {
	if p.isMasked() {
		return p.Digest
	}
	return commit(p.Salt, appendText(nil, p.Text))
}

// inPieces returns a record with every piece shown.
func inPieces(r *Record, salt Digest) maskedLine {
	salts := newSalter(salt)
	line := maskedLine{
		Head: recordHead{Kind: r.Kind, Names: make([]Text, len(r.Fields)), Source: r.Source, Time: r.Time.UTC()},
		Salt: salts.salt(0), Pieces: make([]piece, 1+len(r.Fields)),
	}
	line.Pieces[0] = piece{Salt: salts.salt(1), Text: r.Position}
	for i, f := range r.Fields {
		line.Head.Names[i], line.Pieces[i+1] = f.Name, piece{Salt: salts.salt(i + 2), Text: f.Value}
	}
	return line
}

// commitment is the same whichever pieces are masked.
func (m maskedLine) commitment() (sum Digest) {
	head, _ := Marshal(m.Head) // one that cannot be encoded is in no valid case
	h, digest := sha256.New(), commit(m.Salt, head)
	h.Write([]byte("exhibit pieces"))
	h.Write(digest[:])
	for _, p := range m.Pieces {
		digest = p.digest()
		h.Write(digest[:])
	}
	h.Sum(sum[:0])
	return sum
}

func parseMasked(text []byte) (*Masked, error) {
	m := new(Masked)
	head := &m.line.Head
	if Unmarshal(text, &m.line) != nil || len(m.line.Pieces) != 1+len(head.Names) ||
		!slices.ContainsFunc(m.line.Pieces, piece.isMasked) || head.Time.Location() != time.UTC {
		return nil, errNotMasked
	}
	m.Record = Record{Kind: head.Kind, Source: head.Source, Time: head.Time, Position: m.line.Pieces[0].Text}
	for i, name := range head.Names {
		m.Record.Fields = append(m.Record.Fields, Field{name, m.line.Pieces[i+1].Text})
	}
	for _, p := range m.line.Pieces {
		m.Hidden = append(m.Hidden, p.isMasked())
	}
	return m, nil
}

// NamedRecords returns the numbers of the records that are committed to in pieces.
// They come from the ledger alone, so no copy can open a record in the other way.
func (c *Case) NamedRecords() map[int]bool {
	if c.Format < 2 {
		return nil
	}
	named := map[int]bool{}
	add := func(n int) {
		if c.Record(n) != nil {
			named[n] = true
		}
	}
	for _, q := range c.Citations() {
		add(q.Record)
	}
	for _, e := range c.Triage.Episodes {
		for _, s := range e.Steps {
			add(s.Record)
			add(s.Last)
		}
	}
	return named
}
