package publish

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// A class is the word in a stand-in.
type class string

const (
	account        class = "account"
	host           class = "host"
	domain         class = "domain"
	mailbox        class = "mailbox"
	address        class = "address"
	outsideAddress class = "outside address"
	identifier     class = "id"
	resource       class = "resource"
	alert          class = "alert"
	documentName   class = "document"
	// piece is for a part of a name, for a longer word that holds a name, and for a name of any other kind.
	piece class = "name"
	// These stand-ins have no number, since a number would tell that two passwords are the same.
	password class = "secret"
	hidden   class = "hidden"
	encoded  class = "encoded"
)

// An entity is what one stand-in stands for. It may have many names.
type entity struct {
	class class
	// same is the account that a SID or a display name was found to belong to.
	same *entity
}

// A reach says where a name is looked for.
type reach int

const (
	// inPlace is only where a field, or the form of a text, shows that a name stands. asWord is also wherever the name is a
	// whole word, and anywhere is also within longer words.
	inPlace reach = iota
	asWord
	anywhere
)

const shortestName = 3

// reachOf returns how widely to look for a name, up to most. Short and everyday names get less, since they would be
// found by chance.
func reachOf(name string, most reach) reach {
	const shortestNumber, shortestWithin = 9, 5
	switch {
	case len(name) < shortestName, isNumber(name) && len(name) < shortestNumber, isEveryday(name) && !strings.ContainsFunc(name, unicode.IsDigit):
		return inPlace
	case len(name) < shortestWithin, builtIn[name], isEveryday(name):
		return min(most, asWord)
	}
	return most
}

type known struct {
	*entity
	reach reach
}

// names is all that would identify the victim of one case.
type names struct {
	known map[string]known
	// lengths has the lengths of the names that are searched for, by the names' first bytes.
	lengths map[string][]int
	// domains has the victim's domains. Any name under one of them is taken for a host's.
	domains map[string]bool
	// kept has the values that the user wants public. hostile has the intruder's addresses and hashes, which stay too.
	kept    []string
	hostile map[string]bool
	// decoder reads a text in each character set that could spell a name.
	decoder decoder
}

func newNames(keep []string) *names {
	n := &names{known: map[string]known{}, lengths: map[string][]int{}, domains: map[string]bool{}, hostile: map[string]bool{}}
	for _, value := range keep {
		n.kept = append(n.kept, lower(strings.TrimSpace(value)))
	}
	return n
}

// lower returns text in lower case, with every byte at the same offset as before.
func lower(text string) string {
	b := []byte(text)
	for i, r := range text {
		if small := unicode.ToLower(r); small != r && utf8.RuneLen(small) == utf8.RuneLen(r) {
			utf8.EncodeRune(b[i:], small)
		}
	}
	return string(b)
}

// add notes a name and returns its entity, which is e unless the name is known already. It returns nil for a name that
// stays public.
func (n *names) add(name string, e *entity, most reach) *entity {
	name = lower(strings.TrimSpace(name))
	if e.class != hidden && (isGeneric(name) || slices.Contains(n.kept, name)) {
		return nil
	}
	was, is := n.known[name], known{e, reachOf(name, most)}
	// A piece of one name may turn out to be the whole of another.
	if was.entity != nil && (was.class != piece || e.class == piece) {
		is.entity = was.entity
	}
	if is.reach = max(is.reach, was.reach); is == was {
		return is.entity
	}
	for _, form := range spellingsOf(name) {
		n.known[form] = is
		if start := form[:min(len(form), shortestName)]; is.reach > inPlace && !slices.Contains(n.lengths[start], len(form)) {
			n.lengths[start] = append(n.lengths[start], len(form))
		}
	}
	return is.entity
}

var (
	germanSpelling = strings.NewReplacer("ä", "ae", "ö", "oe", "ü", "ue", "ß", "ss")
	plainLetters   = strings.NewReplacer("ø", "o", "ł", "l", "đ", "d", "æ", "ae", "’", "'")
)

// spellingsOf returns a name as it is, and as people type it without its accents or with another apostrophe.
func spellingsOf(name string) []string {
	forms := []string{name, fold(name), strings.ReplaceAll(name, "'", "’")}
	if !isASCII(name) {
		decomposed := norm.NFD.String(name)
		bare := strings.Map(func(r rune) rune {
			if unicode.Is(unicode.Mn, r) {
				return -1
			}
			return r
		}, decomposed)
		for _, form := range []string{decomposed, plainLetters.Replace(bare), germanSpelling.Replace(name)} {
			if reachOf(form, asWord) > inPlace {
				forms = append(forms, form)
			}
		}
	}
	return slices.Compact(forms)
}

// A span is a stretch of a text that is replaced: by an entity's stand-in, or else by fixed words.
type span struct {
	start, end int
	entity     *entity
	words      string
	// inner is the text that the stretch encodes, if the story shows that text decoded.
	inner string
}

// in returns where the names stand in a text that is in lower case.
func (n *names) in(text string, skip func(name string) bool) (spans []span) {
	for at := 0; at+shortestName <= len(text); at++ {
		for _, length := range n.lengths[text[at:at+shortestName]] {
			name := text[at:min(at+length, len(text))]
			k := n.known[name]
			if len(name) < length || k.reach == inPlace || skip != nil && skip(name) {
				continue
			}
			if start, end := wordAround(text, at, at+length, isAlphanumeric); start == at && end == at+length {
				spans = append(spans, span{start: start, end: end, entity: k.entity})
			} else if k.reach == anywhere && !everyday[text[start:end]] || standsApart(text, at, at+length) {
				// The whole word is masked, since what was left of it would hint at the name.
				spans = append(spans, span{start: start, end: end})
			}
		}
	}
	return spans
}

func isAlphanumeric(r rune) bool {
	return r != utf8.RuneError && (unicode.IsDigit(r) || isSpacedLetter(r))
}

// isSpacedLetter is true of the letters of scripts that put spaces between words.
func isSpacedLetter(r rune) bool {
	return unicode.IsLetter(r) && !unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai)
}

// standsApart reports whether a name has only digits or marks beside it, as "bob" has in "bob2". It is false of a
// number or of hex, which occur in digests by chance.
func standsApart(text string, start, end int) bool {
	from, to := wordAround(text, start, end, isSpacedLetter)
	return from == start && to == end && couldBeProse(text[start:end]) && strings.Trim(text[start:end], "abcdef") != ""
}

// wordAround widens a stretch to its whole word, whose runes are those that belongs accepts. The letter of a preceding
// \n, \r or \t is not part of the word.
func wordAround(text string, start, end int, belongs func(rune) bool) (from, to int) {
	from, to = len(strings.TrimRightFunc(text[:start], belongs)), len(text)-len(strings.TrimLeftFunc(text[end:], belongs))
	if from == start-1 && from > 0 && text[from-1] == '\\' && strings.Contains("nrt", text[from:start]) {
		from = start
	}
	return from, to
}

// keptIn returns where the values that the user wants public stand as words.
func (n *names) keptIn(text string) (spans []span) {
	for _, value := range n.kept {
		for from := 0; strings.Contains(text[from:], value); {
			start := from + strings.Index(text[from:], value)
			from = start + len(value)
			if a, b := wordAround(text, start, from, isAlphanumeric); a == start && b == from {
				spans = append(spans, span{start: start, end: from})
			}
		}
	}
	return spans
}

// find returns the class of a name that a text holds, plainly or encoded, or else "". It passes over stand-ins.
func (n *names) find(text string, skip func(name string) bool) class {
	const shortestInNoise = 5
	for _, form := range n.decoder.readings(standIn().ReplaceAllLiteralString(text, "|"), 2) {
		isNoise, kept := strings.ContainsRune(form, utf8.RuneError), n.keptIn(form)
		for _, s := range n.in(form, func(name string) bool { return isNoise && len(name) < shortestInNoise || skip != nil && skip(name) }) {
			if s.isWithin(kept) {
				continue
			} else if s.entity == nil {
				return piece
			}
			return s.entity.class
		}
	}
	return ""
}

func (s span) isWithin(others []span) bool {
	return slices.ContainsFunc(others, func(o span) bool { return o.start <= s.start && s.end <= o.end })
}
