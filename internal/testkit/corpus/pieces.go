package corpus

import (
	"strconv"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"exhibit/bundle"
)

// Masking is written out here from the specification, so that a forger can
// break any one of its rules and keep the others.

// A maskedLine is a record in pieces. Its texts stay JSON.
type maskedLine struct {
	Head   record        `json:"head"`
	Pieces []piece       `json:"pieces"`
	Salt   bundle.Digest `json:"salt"`
}

type record struct {
	Fields   [][2]jsontext.Value `json:"fields"`
	Kind     jsontext.Value      `json:"kind"`
	Position jsontext.Value      `json:"position"`
	Source   jsontext.Value      `json:"source"`
	Time     jsontext.Value      `json:"time,omitzero"`
}

type piece struct {
	Digest bundle.Digest  `json:"digest,omitzero"`
	Salt   bundle.Digest  `json:"salt,omitzero"`
	Text   jsontext.Value `json:"text,omitempty"`
}

// inPieces takes what it can of a line that is no record.
func inPieces(line []byte, salt bundle.Digest) *maskedLine {
	m := &maskedLine{Salt: salted(salt, []byte("0"))}
	_ = json.Unmarshal(line, &m.Head)
	takeOut := func(text *jsontext.Value) {
		m.Pieces = append(m.Pieces, piece{Salt: salted(salt, []byte(strconv.Itoa(len(m.Pieces)+1))), Text: *text})
		*text = jsontext.Value(`""`)
	}
	takeOut(&m.Head.Position)
	for i := range m.Head.Fields {
		takeOut(&m.Head.Fields[i][1])
	}
	return m
}

func (p piece) masked() piece { return piece{Digest: salted(p.Salt, p.Text)} }

// commitment is for a line with nothing masked yet.
func (m *maskedLine) commitment() bundle.Digest {
	first := salted(m.Salt, must(json.Marshal(m.Head)))
	message := append([]byte("exhibit pieces"), first[:]...)
	for _, p := range m.Pieces {
		digest := p.masked().Digest
		message = append(message, digest[:]...)
	}
	return bundle.Sum(message)
}

// A mask changes a record's pieces.
type mask = func(*maskedLine)

// hide masks the value of a field, counted from 1, or with 0 the position.
func hide(field int) mask { return func(m *maskedLine) { m.Pieces[field] = m.Pieces[field].masked() } }

// masking returns a copy of a complete bundle with one record in pieces, and nothing else withheld.
func masking(complete []byte, record int, masks ...mask) Members {
	files := Unpack(complete)
	parts := linesOf(files[partsName])
	salts := make([][]byte, len(parts))
	for i := range parts {
		salts[i] = []byte(saltOfPart(files, i+1).String())
	}
	line := inPieces(parts[record-1], saltOfPart(files, record))
	for _, change := range masks {
		change(line)
	}
	parts[record-1], salts[record-1] = must(json.Marshal(line)), []byte("-")
	return files.without(seedName).without(sumsName).With(partsName, joinLines(parts)).With(saltsName, joinLines(salts))
}
