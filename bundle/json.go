package bundle

import (
	"bytes"
	"encoding/base64"
	"errors"
	"reflect"
	"strconv"
	"strings"
	"sync"
	"time"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// A digest is of bytes, and a rule is about values. If one value could be spelt in
// two ways, or the same bytes be read as two values, a sealer could show one case
// to this verifier and another to the next. So all JSON here is canonical, and is
// accepted only if writing the value again gives the very bytes that were read.

var errNotCanonical = errors.New("it is not the canonical JSON (RFC 8785) that the format asks for")

// Marshal returns v as RFC 8785 JSON.
func Marshal(v any) ([]byte, error) {
	b, err := json.Marshal(v, jsontext.AllowDuplicateNames(true)) // Canonicalize refuses them
	if err != nil {
		return nil, err
	}
	err = (*jsontext.Value)(&b).Canonicalize()
	return b, err
}

// Unmarshal accepts only the bytes that [Marshal] gives for the result. That
// one rule refuses duplicate, unknown, missing and case-variant keys, so two
// readers cannot take the same bytes in two ways. Its error never repeats the
// input, which may be evidence.
func Unmarshal(b []byte, v any) error {
	options := json.RejectUnknownMembers(true)
	if len(b) > tooShortToHarm {
		options = json.JoinOptions(options, refuseHollowLists(len(b)))
	}
	if json.Unmarshal(b, v, options) != nil {
		return errNotCanonical
	}
	if again, err := Marshal(v); err != nil || !bytes.Equal(again, b) {
		return errNotCanonical
	}
	return nil
}

const tooShortToHarm = 64 << 10

// refuseHollowLists stops at a list such as [{},{},…] before it grows to fifty
// times its size in memory. No key may be left out, so a list's structs each
// take about as many bytes as their zero value does, at the least.
func refuseHollowLists(size int) json.Options {
	left, shortest := 2*size, map[reflect.Type]int{}
	return json.WithUnmarshalers(json.UnmarshalFromFunc(func(dec *jsontext.Decoder, v any) error {
		t := reflect.TypeOf(v).Elem()
		if within, _ := dec.StackIndex(dec.StackDepth()); within == '[' && t.Kind() == reflect.Struct {
			if shortest[t] == 0 {
				zero, _ := json.Marshal(v) // v is still zero; on an error it goes uncounted
				shortest[t] = len(zero)
			}
			if left -= shortest[t]; left < 0 {
				return errNotCanonical
			}
		}
		return errors.ErrUnsupported // hands v to the usual decoding
	}))
}

// splitLines returns the lines of a member that must have exactly count, each
// ended by a line feed.
func splitLines(b []byte, count int) ([][]byte, bool) {
	if count <= 0 || count > len(b) {
		return nil, count == 0 && len(b) == 0
	}
	// One pass, because in WebAssembly bytes.Count is far slower than bytes.IndexByte.
	// The count is only a claim, so it does not decide how much is allocated.
	lines := make([][]byte, 0, min(count, 1+len(b)/32))
	for range count {
		end := bytes.IndexByte(b, '\n')
		if end < 0 {
			return nil, false
		}
		lines, b = append(lines, b[:end:end]), b[end+1:]
	}
	if len(b) > 0 {
		return nil, false
	}
	return lines, true
}

var newline = []byte{'\n'}

// Text is bytes exactly as the evidence has them. It is written as a JSON
// string, or as {"base64":"…"} when it is not UTF-8.
type Text string

// MarshalJSON implements json.Marshaler.
func (t Text) MarshalJSON() ([]byte, error) { return appendText(nil, t), nil }

// UnmarshalJSON implements json.Unmarshaler. It takes any spelling of a text:
// [Unmarshal] is what refuses all but one.
func (t *Text) UnmarshalJSON(b []byte) (err error) {
	var text struct {
		Bytes []byte `json:"base64"`
	}
	if bytes.HasPrefix(b, []byte{'"'}) {
		text.Bytes, err = jsontext.AppendUnquote(nil, b)
	} else {
		err = json.Unmarshal(b, &text)
	}
	*t = Text(text.Bytes)
	return err
}

func appendText(b []byte, t Text) []byte {
	if quoted, err := jsontext.AppendQuote(b, t); err == nil {
		return quoted
	}
	b = base64.StdEncoding.AppendEncode(append(b, `{"base64":"`...), []byte(t))
	return append(b, `"}`...)
}

// Records are nearly all of a bundle's bytes and have one fixed shape, so they
// skip the JSON library's reflection and its sorting of keys, and use its tokens.
// Fuzz tests hold this code to what [Marshal] and [Unmarshal] would do.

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

// parseJSON keeps the rule of [Unmarshal]: the line must be the very bytes that
// the record gives when it is written again. So reading need only find the values.
func (r *Record) parseJSON(line []byte) error {
	in := recordReaders.Get().(*recordReader)
	defer recordReaders.Put(in)
	*r = in.read(line)
	if in.again = r.appendJSON(in.again[:0]); in.failed || !bytes.Equal(in.again, line) {
		return errNotCanonical
	}
	return nil
}

// A recordReader keeps its buffers from one record to the next.
type recordReader struct {
	decoder jsontext.Decoder
	line    string
	failed  bool
	fields  []Field
	again   []byte
}

var recordReaders = sync.Pool{New: func() any { return new(recordReader) }}

func (in *recordReader) read(line []byte) (r Record) {
	// A repeated key cannot be written again, so the decoder need not look for one.
	in.decoder.Reset(bytes.NewBuffer(line), jsontext.AllowDuplicateNames(true))
	in.line, in.failed, in.fields = string(line), false, in.fields[:0]
	in.skip(3) // {"fields":[
	for !in.failed && in.next().Kind() == '[' {
		in.fields = append(in.fields, Field{in.text(), in.text()})
		in.skip(1)
	}
	r.Fields = append(make([]Field, 0, len(in.fields)), in.fields...)
	in.skip(1)
	r.Kind = string(in.text())
	in.skip(1)
	r.Position = in.text()
	in.skip(1)
	source, _ := strconv.ParseUint(in.next().String(), 10, 31)
	if r.Source = int(source); in.next().Kind() == '"' {
		r.Time, _ = time.Parse(time.RFC3339Nano, string(in.text()))
	}
	in.failed = in.failed || !utf8.ValidString(r.Kind)
	return r
}

func (in *recordReader) next() jsontext.Token {
	token, err := in.decoder.ReadToken()
	in.failed = in.failed || err != nil
	return token
}

func (in *recordReader) skip(tokens int) {
	for range tokens {
		in.next()
	}
}

func (in *recordReader) text() Text {
	from := in.decoder.InputOffset()
	token := in.next()
	switch token.Kind() {
	case '"':
		// A string with no escape is cut from the line, which spares an allocation for each.
		if source := in.line[from : in.decoder.InputOffset()-1]; strings.IndexByte(source, '\\') < 0 {
			return Text(source[strings.IndexByte(source, '"')+1:])
		}
		return Text(token.String())
	case '{':
		in.skip(1) // "base64"
		raw, _ := base64.StdEncoding.DecodeString(in.next().String())
		in.skip(1)
		return Text(raw)
	}
	in.failed = true
	return ""
}
