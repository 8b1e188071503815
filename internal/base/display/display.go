// Package display writes numbers and untrusted text for people to read, the same
// on a page as in a terminal.
package display

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// IsHidden reports whether a character could move the cursor, reorder the text
// around it or pass unseen.
func IsHidden(r rune) bool {
	if r < utf8.RuneSelf {
		return r < ' ' || r == 0x7f
	}
	return unicode.In(r, unicode.Cc, unicode.Cf, unicode.Zl, unicode.Zp, unicode.Other_Default_Ignorable_Code_Point)
}

// Visible returns evidence as one line that a page or a terminal shows as it
// is. Hidden characters, and bytes that are not UTF-8, are spelt out.
func Visible[T ~string](text T) string { return spellOut(string(text), "") }

// VisibleLines is [Visible] for text whose line breaks and tabs are to stay.
func VisibleLines(text string) string { return spellOut(text, "\n\t") }

// spellOut leaves alone the characters in keep.
func spellOut(s, keep string) string {
	var b []byte
	done := 0
	for i := 0; i < len(s); {
		if ' ' <= s[i] && s[i] <= '~' {
			i++
			continue
		}
		r, size := utf8.DecodeRuneInString(s[i:])
		switch {
		case r == utf8.RuneError && size == 1:
			b = fmt.Appendf(b, "%s‹0x%02X›", s[done:i], s[i])
			done = i + size
		case IsHidden(r) && !strings.ContainsRune(keep, r):
			b = fmt.Appendf(b, "%s‹U+%04X›", s[done:i], r)
			done = i + size
		}
		i += size
	}
	if done == 0 {
		return s
	}
	return string(b) + s[done:]
}

// Number writes n with commas between the thousands.
func Number(n int) string {
	digits := strconv.Itoa(n)
	for at := len(digits) - 3; at > 0 && digits[at-1] != '-'; at -= 3 {
		digits = digits[:at] + "," + digits[at:]
	}
	return digits
}

// Count gives "1 case" or "6,435 cases".
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return Number(n) + " " + noun + "s"
}

// Span words a length of time, rounded up, in the largest unit of which there are two or more.
func Span(seconds int64) string {
	for _, unit := range []struct {
		name    string
		seconds int64
	}{{"day", 86400}, {"hour", 3600}, {"minute", 60}} {
		if seconds >= 2*unit.seconds {
			return Count(int((seconds+unit.seconds-1)/unit.seconds), unit.name)
		}
	}
	return Count(int(max(seconds, 1)), "second")
}
