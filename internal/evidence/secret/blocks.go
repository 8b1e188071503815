package secret

import (
	"slices"
	"strings"

	"exhibit/internal/base/letters"
)

// Blocks follows the private keys that are written line by line within other text.
type Blocks struct {
	// isBare is true while every line since the key's BEGIN line has been nothing but a part of its body.
	isBare bool
	// left counts the further lines for which the key stays open, since other programs' messages may come between its
	// lines.
	left int
	// column is where the key's last full line started, or 0.
	column int
}

const mostBetween = 64

// Watches reports whether some text needs to be shown to Without.
func (b *Blocks) Watches(text string) bool {
	return b.left > 0 || strings.Contains(text, "-----BEGIN ")
}

// Without masks a key's body at the end of a line, and returns "" if the line is nothing else. It masks only what looks
// like a body, so an intruder who writes a key's first line into a log hides nothing after it.
func (b *Blocks) Without(line string) (_ string, changed bool) {
	if !b.Watches(line) {
		return line, false
	}
	if begin := strings.LastIndex(line, "-----BEGIN "); begin >= 0 || strings.Contains(line, "-----END ") {
		*b = Blocks{}
		if rest := line[max(begin, 0):]; (strings.Contains(rest, "PRIVATE KEY") || strings.Contains(rest, "Static key")) && !strings.Contains(rest, "-----END ") {
			*b = Blocks{isBare: true, left: mostBetween}
		}
		return line, false
	}
	if b.isBare = b.isBare && isBody(strings.TrimSpace(line)); b.isBare {
		return "", true
	}
	const shortestFull = 32
	start, end := lastBase64(line)
	switch {
	case end-start >= shortestFull && !isOtherValue(line[:start], line[start:end]):
		b.left, b.column = mostBetween, start
	case start == b.column && start > 0 && end > start && (end-start)%4 == 0: // a key's last line is shorter
	default:
		b.left--
		return line, false
	}
	return line[:start] + Mask + line[end:], true
}

// isOtherValue is true of sshd's SHA256:FINGERPRINT and audit's name=HEX, which a stranger must not be able to hide.
func isOtherValue(before, word string) bool {
	const pemWidth, sshWidth = 64, 70
	return (strings.HasSuffix(before, ":") || strings.HasSuffix(before, "=")) &&
		(len(word) != pemWidth && len(word) != sshWidth || strings.Trim(word, "0123456789ABCDEFabcdef") == "")
}

func isBody(text string) bool {
	return !strings.ContainsAny(text, " \t") && !strings.Contains(text, "-----") ||
		slices.ContainsFunc([]string{"Proc-Type: ", "DEK-Info: ", "Version: ", "Comment: "}, func(header string) bool { return strings.HasPrefix(text, header) })
}

// lastBase64 finds the word that ends a line, within any quotes and before an escaped line end.
func lastBase64(line string) (start, end int) {
	line = strings.TrimRight(line, " \t\r\n\"',")
	for _, escaped := range []string{`\n`, `\r`, "#015"} {
		line = strings.TrimSuffix(line, escaped)
	}
	start = len(strings.TrimRight(line, "="))
	for start > 0 && (letters.IsLetter(line[start-1]) || strings.IndexByte("0123456789+/", line[start-1]) >= 0) {
		start--
	}
	return start, len(line)
}
