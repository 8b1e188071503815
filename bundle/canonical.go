package bundle

import (
	"bytes"
	"errors"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

var errNotCanonical = errors.New("it is not the canonical JSON (RFC 8785) that the format asks for")

// Marshal returns v as RFC 8785 JSON.
func Marshal(v any) ([]byte, error) {
	b, err := json.Marshal(v)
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
	if json.Unmarshal(b, v, json.RejectUnknownMembers(true)) != nil {
		return errNotCanonical
	}
	if again, err := Marshal(v); err != nil || !bytes.Equal(again, b) {
		return errNotCanonical
	}
	return nil
}

// splitLines returns the lines of a member that must have exactly count, each
// ended by a line feed.
func splitLines(b []byte, count int) ([][]byte, bool) {
	if count == 0 || bytes.Count(b, newline) != count || !bytes.HasSuffix(b, newline) {
		return nil, count == 0 && len(b) == 0
	}
	return bytes.Split(b[:len(b)-1], newline), true
}

var newline = []byte{'\n'}
