package bundle

import (
	"encoding/base64"
	"math"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
)

// A scanner reads canonical JSON of a known shape.
type scanner struct {
	rest   string
	failed bool
}

func (s *scanner) accept(token string) (ok bool) {
	s.rest, ok = strings.CutPrefix(s.rest, token)
	return ok
}

func (s *scanner) expect(token string) { s.require(s.accept(token)) }

func (s *scanner) require(ok bool) {
	if !ok {
		s.failed, s.rest = true, ""
	}
}

func (s *scanner) end() error {
	if s.failed || s.rest != "" {
		return errNotCanonical
	}
	return nil
}

func (s *scanner) text() Text {
	if strings.HasPrefix(s.rest, `"`) {
		return Text(s.quoted())
	}
	s.expect(`{"base64":`)
	encoded := s.quoted()
	s.expect("}")
	raw, err := base64.StdEncoding.DecodeString(encoded)
	s.require(err == nil && !utf8.Valid(raw) && base64.StdEncoding.EncodeToString(raw) == encoded)
	return Text(raw)
}

func (s *scanner) quoted() string {
	whole := s.rest
	s.expect(`"`)
	n := plainPrefix(s.rest)
	if n < len(s.rest) && s.rest[n] == '"' {
		value := s.rest[:n]
		s.rest = s.rest[n+1:]
		return value
	}
	for ; n < len(s.rest) && s.rest[n] != '"'; n++ {
		if s.rest[n] == '\\' {
			n++
		}
	}
	if s.require(n < len(s.rest)); s.failed {
		return ""
	}
	literal := whole[:n+2]
	s.rest = s.rest[n+1:]
	var room [256]byte // enough for most paths and command lines
	if value, ok := appendUnescaped(room[:0], literal[1:n+1]); ok {
		return string(value)
	}
	unquoted, err := jsontext.AppendUnquote(nil, literal)
	value := string(unquoted)
	s.require(err == nil && string(appendText(make([]byte, 0, len(literal)), Text(value))) == literal)
	return value
}

// appendUnescaped takes only ASCII whose escapes are \\ and \", which has no other spelling.
func appendUnescaped(b []byte, s string) ([]byte, bool) {
	for {
		n := plainPrefix(s)
		if b, s = append(b, s[:n]...), s[n:]; s == "" {
			return b, true
		}
		if !strings.HasPrefix(s, `\\`) && !strings.HasPrefix(s, `\"`) {
			return nil, false
		}
		b, s = append(b, s[1]), s[2:]
	}
}

func (s *scanner) number() int {
	n := s.integer()
	s.require(0 <= n && n <= math.MaxInt32)
	return int(n)
}

func (s *scanner) time() time.Time {
	text := s.quoted()
	t, err := time.Parse(time.RFC3339Nano, text)
	var again [len(time.RFC3339Nano)]byte
	s.require(err == nil && !t.IsZero() && string(t.UTC().AppendFormat(again[:0], time.RFC3339Nano)) == text)
	return t
}

// integer takes a sign, and as much as a double can hold.
func (s *scanner) integer() int64 {
	end := 0
	for end < len(s.rest) && (s.rest[end] == '-' || '0' <= s.rest[end] && s.rest[end] <= '9') {
		end++
	}
	digits := s.rest[:end]
	s.rest = s.rest[end:]
	n, err := strconv.ParseInt(digits, 10, 64)
	s.require(err == nil && fitsDouble(n) && strconv.FormatInt(n, 10) == digits)
	return n
}

// fitsDouble is false of a number that RFC 8785 may round.
func fitsDouble(n int64) bool { return -1<<53 <= n && n <= 1<<53 }

// another reports whether a list or an object goes on after that many items.
func (s *scanner) another(count int, end string) bool {
	if s.accept(end) {
		return false
	}
	if count > 0 {
		s.expect(",")
	}
	return !s.failed
}

// skip passes over a canonical value of no known shape. It declines a null, a
// fraction, a key that is not ASCII, and more than depth levels.
func (s *scanner) skip(depth int) {
	s.require(depth > 0)
	switch {
	case s.accept("true"), s.accept("false"):
	case s.accept("["):
		for n := 0; s.another(n, "]"); n++ {
			s.skip(depth - 1)
		}
	case s.accept("{"):
		for n, last := 0, ""; s.another(n, "}"); n++ {
			key := s.quoted()
			s.require(key > last && plainPrefix(key) == len(key) && s.accept(":"))
			last = key
			s.skip(depth - 1)
		}
	case strings.HasPrefix(s.rest, `"`):
		s.quoted()
	default:
		s.integer()
	}
}
