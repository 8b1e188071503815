package bundle

import (
	"encoding/base64"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
)

// Text is bytes exactly as the evidence has them. It is written as a JSON
// string, or as {"base64":"…"} when it is not UTF-8.
type Text string

// MarshalJSON implements json.Marshaler.
func (t Text) MarshalJSON() ([]byte, error) { return appendText(nil, t), nil }

// UnmarshalJSON implements json.Unmarshaler.
func (t *Text) UnmarshalJSON(b []byte) error {
	s := scanner{rest: string(b)}
	*t = s.text()
	return s.end()
}

func appendText(b []byte, t Text) []byte {
	if plainPrefix(string(t)) == len(t) {
		return append(append(append(b, '"'), t...), '"')
	}
	if quoted, err := jsontext.AppendQuote(b, t); err == nil {
		return quoted
	}
	b = base64.StdEncoding.AppendEncode(append(b, `{"base64":"`...), []byte(t))
	return append(b, `"}`...)
}

// plainPrefix counts the leading bytes that JSON writes as they are.
func plainPrefix(s string) int {
	for i := range len(s) {
		if !isPlain[s[i]] {
			return i
		}
	}
	return len(s)
}

var isPlain = func() (plain [256]bool) {
	for c := ' '; c < utf8.RuneSelf; c++ {
		plain[c] = c != '"' && c != '\\'
	}
	return plain
}()
