package report

import (
	"fmt"
	"unicode/utf8"

	"exhibit/internal/base/display"
)

// longestValue keeps one huge field from burying the rest of a case.
const longestValue = 4096

// clip is Visible, cut to a length that can be read. It says what it cut.
func clip[T ~string](text T) string {
	if len(text) <= longestValue {
		return display.Visible(text)
	}
	end := runeStart(string(text), longestValue)
	return fmt.Sprintf("%s ‹%d more bytes are in the bundle›", display.Visible(text[:end]), len(text)-end)
}

// runeStart moves an offset back to the start of its character.
func runeStart(s string, at int) int {
	for back := 1; back < utf8.UTFMax && 0 < at && at < len(s) && !utf8.RuneStart(s[at]); back++ {
		at--
	}
	return at
}

// shorten is Visible, cut to fit a heading or a picture.
func shorten[T ~string](text T, most int) string {
	visible := display.Visible(text[:runeStart(string(text), min(len(text), 4*most+4))])
	if utf8.RuneCountInString(visible) <= most {
		return visible
	}
	return string([]rune(visible)[:most-1]) + "…"
}
