package publish

import (
	"errors"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/encoding"

	"exhibit/bundle"
)

// Hidden is the values that must not be public. A nil one hides nothing.
type Hidden struct {
	values []string
	// garbled has, for each value, what programs make of it that mistake its character set, and its other forms.
	garbled [][]string
	// charsets are those that can spell some value otherwise than UTF-8 does.
	charsets []encoding.Encoding
	// ours has, as keys, the numbers of the values that are also words of the pages' own.
	ours sync.Map
	// met has those of the values that kept a part back.
	met sync.Map
}

// NewHidden returns nil for no values.
func NewHidden(values []string) (*Hidden, error) {
	if len(values) == 0 {
		return nil, nil
	}
	h := new(Hidden)
	for _, value := range values {
		folded := strings.TrimSpace(fold(value))
		if folded == "" {
			return nil, errors.New("a value to hide is empty")
		}
		h.values, h.garbled = append(h.values, folded), append(h.garbled, append(garblings(strings.TrimSpace(value)), otherForms(folded)...))
	}
	h.charsets = charsetsFor(values)
	return h, nil
}

// otherForms has an address as host names and reverse look-ups write it, and the start of a long name's short one in Windows.
func otherForms(value string) []string {
	a, isAddress := addressOf(value)
	switch short := notInShortName.Replace(value); {
	case isAddress && a.Is4():
		numbers := strings.Split(a.String(), ".")
		dashed := strings.Join(numbers, "-")
		slices.Reverse(numbers)
		return []string{dashed, strings.Join(numbers, ".") + ".in-addr"}
	case isAddress:
		return []string{a.String(), a.StringExpanded()}
	case len(value) > 8 && len(short) > 6 && isASCII(value) && !strings.Contains(value, "/"):
		return []string{short[:6] + "~"}
	}
	return nil
}

// In reports whether a hidden value stands anywhere in the texts, and notes each that does.
func (h *Hidden) In(texts ...bundle.Text) (found bool) {
	for _, text := range texts {
		for _, n := range h.all(string(text)) {
			h.met.Store(n, true)
			found = true
		}
	}
	return found
}

// namesIncident reports whether a value is an id of several pieces, which no one field has whole.
func (h *Hidden) namesIncident(id bundle.Text) (found bool) {
	for _, n := range h.all(string(id)) {
		if strings.Contains(h.values[n-1], "/") {
			h.met.Store(n, true)
			found = true
		}
	}
	return found
}

// find returns the number of a value that text holds, counted from 1, or else 0.
func (h *Hidden) find(text string) int { return append(h.all(text), 0)[0] }

func (h *Hidden) all(text string) (numbers []int) {
	if h == nil {
		return nil
	}
	forms := h.readings(text, 2)
	for i, value := range h.values {
		isIn := func(spelling string) bool {
			return slices.ContainsFunc(forms, func(form string) bool { return strings.Contains(form, spelling) })
		}
		if isIn(value) || slices.ContainsFunc(h.garbled[i], isIn) {
			numbers = append(numbers, i+1)
		}
	}
	return numbers
}

// findWord is like find, for text that is full of digests and counts.
func (h *Hidden) findWord(text string) int {
	text = fold(text)
	return 1 + slices.IndexFunc(h.values, func(value string) bool { return hasWord(text, value) })
}

// hasWord takes whole words alone, and no small number, since any short string stands in a digest by chance.
func hasWord(text, value string) bool {
	if len(value) < 5 && strings.Trim(value, "0123456789") == "" {
		return false
	}
	isWord := func(r rune, size int) bool { return size > 0 && (unicode.IsLetter(r) || unicode.IsDigit(r)) }
	for from := 0; ; from++ {
		at := strings.Index(text[from:], value)
		if at < 0 {
			return false
		}
		if from += at; !isWord(utf8.DecodeLastRuneInString(text[:from])) && !isWord(utf8.DecodeRuneInString(text[from+len(value):])) {
			return true
		}
	}
}

// OwnWords returns the numbers of the values that the pages have whatever the evidence is.
func (h *Hidden) OwnWords() []int { return h.numbers(&h.ours, true) }

// Unmet returns the numbers of the values that stood in no part that would have been shown.
func (h *Hidden) Unmet() []int { return h.numbers(&h.met, false) }

func (h *Hidden) numbers(set *sync.Map, within bool) (numbers []int) {
	for i := range h.values {
		if _, is := set.Load(i + 1); is == within {
			numbers = append(numbers, i+1)
		}
	}
	return numbers
}
