package intel

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"exhibit/internal/base/lazyregexp"
)

// jsonStart matches the start of JSON, but not a list that starts with an IPv6 address in brackets.
var jsonStart = lazyregexp.New(`^(?:\{|\[\s*(?:[{"\]]|$))`)

// A scalar is a string, number or truth value as text. MISP writes each of those in any of the three ways.
type scalar string

func (s *scalar) UnmarshalJSONFrom(d *jsontext.Decoder) error {
	switch d.PeekKind() {
	case '{', '[', 'n':
		return d.SkipValue()
	}
	token, err := d.ReadToken()
	if err == nil {
		*s = scalar(token.String())
	}
	return err
}

// many is a list, or one value in its place.
type many[T any] []T

func (m *many[T]) UnmarshalJSONFrom(d *jsontext.Decoder) error {
	if d.PeekKind() == '[' {
		return json.UnmarshalDecode(d, (*[]T)(m))
	}
	*m = make(many[T], 1)
	return json.UnmarshalDecode(d, &(*m)[0])
}

// A document is whatever may stand at the top of a file: a bundle, TAXII's envelope or one STIX
// object; MISP's reply, an event or an attribute, each with or without a wrapper; or a string.
type document struct {
	text string
	stixObject
	mispEvent
	Objects  many[*stixObject] `json:"objects"`
	Response many[*document]   `json:"response"`
	Event    many[*mispEvent]  `json:"Event"`
	ToIDs    scalar            `json:"to_ids"`
	Deleted  scalar            `json:"deleted"`
	Comment  scalar            `json:"comment"`
}

func (doc *document) UnmarshalJSONFrom(d *jsontext.Decoder) error {
	if d.PeekKind() == '"' {
		return json.UnmarshalDecode(d, &doc.text)
	}
	type fields document
	return json.UnmarshalDecode(d, (*fields)(doc))
}

// readJSON reads any number of JSON values, one after another, and returns the name of their format.
func (f *Feed) readJSON(text []byte) (format string, _ error) {
	var objects []*stixObject
	var take func(doc *document)
	take = func(doc *document) {
		switch {
		case doc == nil:
		case doc.text != "":
			format = "a list"
			f.add(term{"", doc.text}, new(Listing))
		case doc.Objects != nil || doc.Type == "bundle":
			format, objects = "STIX", append(objects, doc.Objects...)
		case doc.Type != "" && strings.HasPrefix(string(doc.ID), string(doc.Type)+"--"):
			format, objects = "STIX", append(objects, &doc.stixObject)
		case doc.Response != nil:
			format = "MISP"
			for _, inner := range doc.Response {
				take(inner)
			}
		case doc.Attribute != nil || doc.Object != nil:
			format = "MISP"
			f.addEvent(&doc.mispEvent)
		case doc.Type != "" && doc.Value != "":
			format = "MISP"
			f.addAttribute(&mispAttribute{doc.Type, doc.Value, doc.ToIDs, doc.Deleted, doc.Comment, doc.Tag, doc.Event}, nil)
		case doc.Event != nil:
			format = "MISP"
			for _, e := range doc.Event {
				f.addEvent(e)
			}
		default:
			f.leftOut[notUnderstood]++
		}
	}
	d := jsontext.NewDecoder(bytes.NewBuffer(text), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	for {
		var documents many[*document]
		if d.PeekKind() == 0 {
			if _, err := d.ReadToken(); errors.Is(err, io.EOF) {
				break
			}
		}
		if err := json.UnmarshalDecode(d, &documents); err != nil {
			// The library's error is not passed on, since it may hold a value from the feed.
			return "", fmt.Errorf("it is not STIX or MISP's JSON, or is damaged or cut short, near line %d", 1+bytes.Count(text[:d.InputOffset()], []byte("\n")))
		}
		for _, doc := range documents {
			take(doc)
		}
	}
	if format == "" {
		return "", errors.New("it is JSON, but neither STIX 2 nor a MISP export")
	}
	f.addObjects(objects)
	return format, nil
}
