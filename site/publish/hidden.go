package publish

import (
	"errors"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"exhibit/bundle"
)

// Hidden is the values that must not be public. A nil one hides nothing.
type Hidden struct {
	values []string
	// garbled has each value's other spellings, from garblings and otherForms.
	garbled [][]string
	// decoder has the character sets that spell some value differently from UTF-8.
	decoder decoder
	// ours has, as keys, the numbers of the values that are also among the pages' own words.
	ours sync.Map
	// met has, as keys, the numbers of the values that kept a part back.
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
	h.decoder = decoderFor(values)
	return h, nil
}

// otherForms returns an address as host names and reverse look-ups write it, or the start of a long name's 8.3 form.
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

// namesIncident reports whether a hidden value is an incident's id of several pieces, such as 22/154. No one field
// holds such an id whole.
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
	forms := h.decoder.readings(text, 2)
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

// findWord is like find, but matches only whole words. It is for text that is full of digests and counts.
func (h *Hidden) findWord(text string) int {
	text = fold(text)
	return 1 + slices.IndexFunc(h.values, func(value string) bool { return hasWord(text, value) })
}

// hasWord reports whether text has value as a whole word. A small number never counts, since any is found by chance.
func hasWord(text, value string) bool {
	if len(value) < 5 && isNumber(value) {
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

// OwnWords returns the numbers of the values that the pages show whatever the evidence is.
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
