package llm

import (
	"net/url"
	"strconv"
	"strings"
	"unicode"

	"exhibit/internal/base/lazyregexp"
)

// secrets are what must never be sealed or recorded.
type secrets struct {
	key    string
	places []string
}

// A key that is shorter than shortestSecret is not looked for. Local servers take dummy keys
// such as "EMPTY", and those occur in honest replies.
const shortestSecret = 8

func newSecrets(key string, u *url.URL) secrets {
	s := secrets{places: []string{u.Scheme + "://" + u.Host}}
	if len(key) >= shortestSecret {
		s.key = key
	}
	if len(u.Host) >= shortestSecret {
		s.places = append(s.places, u.Host)
	}
	for pair := range strings.SplitSeq(u.RawQuery, "&") {
		if _, value, _ := strings.Cut(pair, "="); len(value) >= 2*shortestSecret {
			s.places = append(s.places, value)
		}
	}
	return s
}

var jsonEscape = lazyregexp.New(`\\u[0-9a-fA-F]{4}|\\/`)

// leak reports whether a reply holds a secret, as it stands or once it is
// decoded. An address that the evidence itself has is no secret.
func (s secrets) leak(reply, prompt string) bool {
	reply += "\n" + jsonEscape().ReplaceAllStringFunc(reply, func(escape string) string {
		if code, err := strconv.ParseUint(escape[2:], 16, 16); err == nil {
			return string(rune(code))
		}
		return "/"
	})
	for _, place := range s.places {
		if strings.Contains(reply, place) && !strings.Contains(prompt, place) {
			return true
		}
	}
	return s.key != "" && strings.Contains(reply, s.key)
}

// scrub makes a server's or the network's words fit for a terminal.
func (s secrets) scrub(text string) string {
	if s.key != "" {
		text = strings.ReplaceAll(text, s.key, "[key]")
	}
	for _, place := range s.places {
		text = strings.ReplaceAll(text, place, "[server]")
	}
	printable := []rune(strings.Map(func(r rune) rune {
		if !unicode.IsPrint(r) {
			return ' '
		}
		return r
	}, text))
	return strings.TrimSpace(string(printable[:min(len(printable), 300)]))
}
