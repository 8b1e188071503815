package bundle

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"slices"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"
)

// In format 2, a record that the ledger names is committed to piece by piece:
// its head, its position, and each of its values. The head is the record with the
// position and the values left empty. Each piece has a salt that is derived one way
// from the record's. A masked copy gives the salts of the pieces that it shows and
// only the digests of the others. It never gives the record's own salt, with which
// anyone could test a guess at a masked value.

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
	Head jsontext.Value `json:"head"`
	// Salt is the head's.
	Salt   Digest  `json:"salt"`
	Pieces []piece `json:"pieces"`
}

func headOf(r *Record) []byte {
	head := Record{Kind: r.Kind, Source: r.Source, Time: r.Time, Fields: slices.Clone(r.Fields)}
	for i := range head.Fields {
		head.Fields[i].Value = ""
	}
	return head.appendJSON(make([]byte, 0, 512))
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
	return commit(p.Salt, appendText(make([]byte, 0, 128), p.Text))
}

// inPieces returns a record with every piece shown.
func inPieces(r *Record, salt Digest) maskedLine {
	saltOf := func(n int64) Digest { return commit(salt, strconv.AppendInt(make([]byte, 0, 20), n, 10)) }
	pieces := append(make([]piece, 0, 1+len(r.Fields)), piece{Salt: saltOf(1), Text: r.Position})
	for i, f := range r.Fields {
		pieces = append(pieces, piece{Salt: saltOf(int64(i) + 2), Text: f.Value})
	}
	return maskedLine{Head: headOf(r), Salt: saltOf(0), Pieces: pieces}
}

// commitment is the same whichever pieces are masked.
func (m maskedLine) commitment() (sum Digest) {
	h, digest := sha256.New(), commit(m.Salt, m.Head)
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
	line, r := &m.line, &m.Record
	if Unmarshal(text, line) != nil || r.parseJSON(line.Head) != nil || !bytes.Equal(line.Head, headOf(r)) ||
		len(line.Pieces) != 1+len(r.Fields) || !slices.ContainsFunc(line.Pieces, piece.isMasked) {
		return nil, errNotMasked
	}
	r.Position = line.Pieces[0].Text
	for i := range r.Fields {
		r.Fields[i].Value = line.Pieces[i+1].Text
	}
	for _, p := range line.Pieces {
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
