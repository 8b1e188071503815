package report

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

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

// capital changes only an ASCII letter.
func capital(text string) string {
	if text == "" || text[0] > 'z' {
		return text
	}
	return strings.ToUpper(text[:1]) + text[1:]
}

func words[T ~string](id T) string { return strings.ReplaceAll(string(id), "_", " ") }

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

// sortStably sorts places and not items, since the module would otherwise hold a sort for each type.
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
