// Package letters compares text in any letter case, in any script.
package letters

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// Fold gives the same text for any letter case of it, with one character for each of the text's.
// It goes by way of upper case, as Windows does when it compares names.
func Fold(text string) string {
	for i := range len(text) {
		if text[i] >= utf8.RuneSelf {
			return strings.Map(func(r rune) rune { return unicode.ToLower(unicode.ToUpper(r)) }, text)
		}
	}
	return strings.ToLower(text)
}

// Index returns the byte of text at which part starts in any letter case, or -1.
func Index(text, part string) int {
	folded := Fold(text)
	at := strings.Index(folded, Fold(part))
	if at <= 0 {
		return at
	}
	// A letter's two cases may differ in length.
	before := utf8.RuneCountInString(folded[:at])
	for i := range text {
		if before--; before < 0 {
			return i
		}
	}
	return len(text)
}

// IsDigit is for ASCII alone.
func IsDigit(c byte) bool { return '0' <= c && c <= '9' }

// IsLetter is for ASCII alone.
func IsLetter(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' }
