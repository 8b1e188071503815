package secret

import (
	"strings"

	"exhibit/internal/base/letters"
)

// withoutSettings masks the secrets in settings and URLs. It looks at each = and : without a regular expression, since
// every value of a log passes through it.
func withoutSettings(text string) string {
	var clean []byte
	done := 0
	for at := 1; at < len(text); at++ {
		if c := text[at]; c != '=' && c != ':' {
			continue
		}
		var start, end int
		if strings.HasPrefix(text[at:], "://") {
			start, end = passwordInURL(text, at+len("://"))
		} else {
			start, end = valueOfSetting(text, at)
		}
		if start < end {
			clean = append(append(clean, text[done:start]...), Mask...)
			done, at = end, end-1
		}
	}
	if clean == nil {
		return text
	}
	return string(clean) + text[done:]
}

// upTo returns the index of the first byte from start on that is in some, or else the text's length.
func upTo(text string, start int, some string) int {
	if n := strings.IndexAny(text[start:], some); n >= 0 {
		return start + n
	}
	return len(text)
}

// passwordInURL finds the password in the user:password@host that starts at a place.
func passwordInURL(text string, at int) (start, end int) {
	authority := text[at:upTo(text, at, "/?# \t\n\"'")]
	colon, sign := strings.IndexByte(authority, ':'), strings.LastIndexByte(authority, '@')
	if colon < 0 || sign < colon || !IsValue("", authority[colon+1:sign]) {
		return 0, 0
	}
	return at + colon + 1, at + sign
}

func isQuote(c byte) bool { return c == '"' || c == '\'' }
func isInName(c byte) bool {
	return letters.IsLetter(c) || '0' <= c && c <= '9' || c == '_' || c == '-'
}

// lastPairs has the last two letters of every secret's name, which spares most names the folding.
var lastPairs = func() (pairs [32][32]bool) {
	for _, ending := range endings {
		pairs[ending[len(ending)-2]%32][ending[len(ending)-1]%32] = true
	}
	return pairs
}()

// nameBefore returns the name before a separator, if it is a secret's, and whether it is in quotes.
func nameBefore(text string, at int) (name string, isQuoted bool) {
	const longestName = 64
	end := at
	for end > 0 && text[end-1] == ' ' {
		end--
	}
	if isQuoted = end > 0 && isQuote(text[end-1]); isQuoted {
		end = len(strings.TrimRight(text[:end-1], `\`))
	}
	if end < 3 || !letters.IsLetter(text[end-1]) || !lastPairs[text[end-2]%32][text[end-1]%32] {
		return "", false
	}
	start := end
	for start > 0 && end-start < longestName && isInName(text[start-1]) {
		start--
	}
	name = text[start:end]
	// Before a colon, these are a file, a program, or an account in sudo's log.
	isSubject := text[at] == ':' && !isQuoted && (end < at || start > 0 && text[start-1] == '/' || strings.HasSuffix(name, "passwd") || strings.EqualFold(name, "pass"))
	if isSubject || !isSettingName(name) {
		return "", false
	}
	return name, isQuoted
}

// valueOfSetting finds the secret after the separator at an index. It is one word unless it is in quotes, so the rest
// of a command is kept.
func valueOfSetting(text string, at int) (start, end int) {
	const longestValue = 8 << 10 // so that a line of nothing but names is not gone through for each
	name, isQuoted := nameBefore(text, at)
	if name == "" {
		return 0, 0
	}
	text = text[:min(len(text), at+longestValue)]
	start = at + 1
	if text[at] == '=' && strings.HasPrefix(text[start:], ">") {
		start++
	}
	if text[at] == ':' || text[at-1] == ' ' { // otherwise a space ends an empty value
		start = len(text) - len(strings.TrimLeft(text[start:], " \t"))
	}
	if quote := len(text) - len(strings.TrimLeft(text[start:], `\`)); quote < len(text) && isQuote(text[quote]) {
		mark := text[start : quote+1]
		start = quote + 1
		if n := closing(text[start:], mark); n >= 0 {
			end = start + n
		}
	}
	if end == 0 {
		stops := " \t\r\n\"';&|<>`"
		if isQuoted {
			stops += ",{["
		}
		end = start + len(strings.TrimRight(text[start:upTo(text, start, stops)], `,)}\`))
		// In "no token: connection refused", a sentence goes on.
		if word := text[start:end]; text[at] == ':' && strings.HasPrefix(text[end:], " ") && !strings.ContainsFunc(word, func(c rune) bool { return c < 0x80 && !letters.IsLetter(byte(c)) }) {
			return 0, 0
		}
	}
	if !IsValue(name, text[start:end]) {
		return 0, 0
	}
	return start, end
}

// closing returns the place of the mark that ends a quoted value, or -1.
func closing(text, mark string) int {
	for i := 0; i < len(text); i++ {
		if strings.HasPrefix(text[i:], mark) {
			return i
		} else if text[i] == '\\' {
			i++
		}
	}
	return -1
}
