package report

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"exhibit/bundle"
	"exhibit/internal/base/display"
)

// numbered gives "record 4" or "records 4, 7".
func numbered(noun string, numbers []int) string {
	if len(numbers) > 1 {
		noun += "s"
	}
	return noun + " " + bundle.List(numbers, strconv.Itoa)
}

// capital puts the first letter in upper case, if it is ASCII.
func capital(text string) string {
	if text == "" || text[0] > 'z' {
		return text
	}
	return strings.ToUpper(text[:1]) + text[1:]
}

// idText turns "block_ip" into "block ip".
func idText[T ~string](id T) string { return strings.ReplaceAll(string(id), "_", " ") }

func join[T any](items []T, separator string, name func(T) string) string {
	return strings.Join(each(items, name), separator)
}

func each[T, U any](items []T, name func(T) U) []U {
	names := make([]U, len(items))
	for i, item := range items {
		names[i] = name(item)
	}
	return names
}

func countIf[T any](items []T, applies func(T) bool) (n int) {
	for _, item := range items {
		if applies(item) {
			n++
		}
	}
	return n
}

// count is [display.Count] for nouns such as "search" and "reply" too.
func count(n int, noun string) string {
	switch {
	case n != 1 && (strings.HasSuffix(noun, "s") || strings.HasSuffix(noun, "ch")):
		noun += "e"
	case n != 1 && strings.HasSuffix(noun, "ly"):
		noun = strings.TrimSuffix(noun, "y") + "ie"
	}
	return display.Count(n, noun)
}

func isOrAre(n int) string {
	if n == 1 {
		return "is"
	}
	return "are"
}

// sortStably sorts indexes and then moves the items, so that the module has one copy of the sort and not one for each type.
func sortStably[T any](items []T, compare func(a, b T) int) {
	before, places := slices.Clone(items), make([]int, len(items))
	for i := range places {
		places[i] = i
	}
	slices.SortFunc(places, func(a, b int) int { return cmp.Or(compare(before[a], before[b]), a-b) })
	for i, from := range places {
		items[i] = before[from]
	}
}

func distinct[T cmp.Ordered](items []T) []T {
	items = slices.Clone(items)
	slices.Sort(items)
	return slices.Compact(items)
}

// longestValue keeps one huge field from burying the rest of a case.
const longestValue = 4096

// clip is [display.Visible], cut to a length that can be read. It says what it cut.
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

// Shorten is [display.Visible], cut to at most that many characters.
func Shorten[T ~string](text T, most int) string {
	visible := display.Visible(text[:runeStart(string(text), min(len(text), 4*most+4))])
	if utf8.RuneCountInString(visible) <= most {
		return visible
	}
	return string([]rune(visible)[:most-1]) + "…"
}
