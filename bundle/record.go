package bundle

import (
	"strconv"
	"strings"
	"time"
)

// A Record is one piece of evidence.
type Record struct {
	// Kind names the reader that made the record, and so the policy's view of it.
	Kind string
	// Source counts from 1 in the intake step's sources.
	Source int
	// Position says where in the source the record is, such as "line 12".
	Position Text
	// Time is in UTC, and zero when the evidence gives none.
	Time time.Time
	// Fields may repeat a name.
	Fields []Field
}

// A Field is a name-value pair of a record.
type Field struct{ Name, Value Text }

// Get returns the first value of the named field, or "".
func (r *Record) Get(name Text) Text {
	for i := range r.Fields {
		if r.Fields[i].Name == name {
			return r.Fields[i].Value
		}
	}
	return ""
}

// weight is about the length of the record's fields in JSON.
func (r *Record) weight() int {
	size := 0
	for _, f := range r.Fields {
		size += len(f.Name) + len(f.Value) + 8
	}
	return size
}

// Records are nearly all of a bundle's bytes and have one fixed shape, so they
// are written and read here without reflection. A fuzz test holds this code to
// the JSON library.

func (r *Record) appendJSON(b []byte) []byte {
	b = append(b, `{"fields":[`...)
	for i, f := range r.Fields {
		if i > 0 {
			b = append(b, ',')
		}
		b = appendText(append(b, '['), f.Name)
		b = append(appendText(append(b, ','), f.Value), ']')
	}
	b = appendText(append(b, `],"kind":`...), Text(r.Kind))
	b = appendText(append(b, `,"position":`...), r.Position)
	b = strconv.AppendInt(append(b, `,"source":`...), int64(r.Source), 10)
	if !r.Time.IsZero() {
		b = append(r.Time.UTC().AppendFormat(append(b, `,"time":"`...), time.RFC3339Nano), '"')
	}
	return append(b, '}')
}

func (r *Record) parseJSON(line []byte) error {
	s := scanner{rest: string(line)}
	s.expect(`{"fields":[`)
	r.Fields = make([]Field, 0, min(strings.Count(s.rest, "[\""), 64))
	for s.another(len(r.Fields), "]") {
		s.expect("[")
		name := s.text()
		s.expect(",")
		r.Fields = append(r.Fields, Field{name, s.text()})
		s.expect("]")
	}
	s.expect(`,"kind":`)
	r.Kind = s.quoted()
	s.expect(`,"position":`)
	r.Position = s.text()
	s.expect(`,"source":`)
	r.Source = s.number()
	if s.accept(`,"time":`) {
		r.Time = s.time()
	}
	s.expect("}")
	return s.end()
}
