package publish

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"exhibit/bundle"
	"exhibit/internal/base/display"
	"exhibit/internal/base/lazyregexp"
	"exhibit/internal/evidence/secret"
)

// A masker puts stand-ins in the texts of one case. It numbers them in the order of their first use, so a number says
// nothing of a name, nor of how many other names the evidence has.
type masker struct {
	*gatherer
	hide    *Hidden
	numbers map[*entity]int
	counts  map[class]int
	// hostileNames are the domains among the indicators.
	hostileNames []string
	namedFields  map[bundle.Text]bool
	inRules      map[string]*entity
}

func newMasker(g *gatherer, hide *Hidden, hostileNames []string) *masker {
	return &masker{g, hide, map[*entity]int{}, map[class]int{}, hostileNames, map[bundle.Text]bool{}, map[string]*entity{}}
}

const standInPattern = `\[(?:(?:account|host|domain|mailbox|address|outside address|id|resource|alert|document|name) \d+\]|(?:secret|hidden|encoded|admins?)\]|base64: )`

var (
	standIn = lazyregexp.New(standInPattern)
	// "Administrator" is written as "admin" in every story. It is the commonest masked name, so a story in which the word
	// was missing would tell that it had been masked.
	administrator = lazyregexp.New(`(?i)(admin)istrator(s?)`)
	link          = lazyregexp.New(`(?i)\b(?:https?|ftp)://[\w.-]*`)
	onTheInternet = lazyregexp.New(`\.(?:com|net|org|info|biz|io|co|me|xyz|top|ru|cn|de|uk)$`)
	dump          = lazyregexp.New(`(?:(?:\\x|0x)[0-9a-f]{2}\b[, ]*){4,}|\b(?:[0-9a-f]{2} ){8,}.*|\b(?:(?:3[2-9]|[4-9]\d|1[0-2]\d)[^\d\n]{1,8}){9,}\d+(?:[^\d\s]{1,2}\d{1,3})*`)
	token         = lazyregexp.New(`[^\s"'(),;]+`)
)

func (t *masker) standIn(e *entity) string {
	if e = e.root(); e.class == password || e.class == hidden || e.class == encoded {
		return "[" + string(e.class) + "]"
	}
	if t.numbers[e] == 0 {
		t.counts[e.class]++
		t.numbers[e] = t.counts[e.class]
	}
	return "[" + string(e.class) + " " + strconv.Itoa(t.numbers[e]) + "]"
}

// longestValue is enough bytes for a command, and few enough for a person to read over.
const longestValue = 400

// field masks a field's value, starting at about the byte from.
func (t *masker) field(r *bundle.Record, f bundle.Field, from int) bundle.Text {
	if e := t.learnField(r, f); e != nil {
		return t.whole(e, f.Value)
	}
	if isHashField(f.Name) && hexRun().FindString(string(f.Value)) == string(f.Value) && !t.hide.In(f.Value) {
		return f.Value
	}
	return bundle.Text(t.text(string(f.Value), from, longestValue))
}

func isHashField(name bundle.Text) bool {
	return slices.Contains([]bundle.Text{"Sha256", "Sha1", "Md5", "Hash"}, name)
}

// whole returns the stand-in for a value that is all one name. It keeps the $ that marks a machine's account.
func (t *masker) whole(e *entity, value bundle.Text) bundle.Text {
	t.hide.In(value) // which notes that the value was met
	if e.root().class == host && strings.HasSuffix(string(value), "$") {
		return bundle.Text(t.standIn(e) + "$")
	}
	return bundle.Text(t.standIn(e))
}

// text masks a text that anybody may have written. It starts at the byte from, and returns about most bytes or fewer.
func (t *masker) text(text string, from, most int) string {
	if clean, changed := secret.Without(text); changed {
		text, from = clean, 0
	}
	return t.write(text, t.spansIn(text), from, most)
}

func (t *masker) spansIn(text string) []span {
	spans := t.shapesIn(text)
	small := lower(text)
	spans = append(spans, t.in(small, nil)...)
	spans = append(spans, t.shortNamesIn(text)...)
	// A dump of bytes may hold a name or half of one: in its hex, in its character codes, or in the letters beside those.
	for _, m := range dump().FindAllStringIndex(small, -1) {
		spans = append(spans, span{start: m[0], end: m[1], entity: &entity{class: encoded}})
	}
	for _, m := range administrator().FindAllStringIndex(small, -1) {
		spans = append(spans, span{start: m[0], end: m[1], words: administrator().ReplaceAllString(small[m[0]:m[1]], "[$1$2]")})
	}
	// Evidence must not pass for a stand-in.
	for _, m := range standIn().FindAllStringIndex(small, -1) {
		spans = append(spans, span{start: m[0], end: m[0] + 1, words: "("})
	}
	return t.completeSpans(text, spans, nil)
}

// ownText masks a sentence of Exhibit's own. A name that is also an ordinary word of the sentence stays. The word would
// be there whatever the evidence was, and anyone can look the sentence up, so a stand-in would give the name away.
func (t *masker) ownText(text string) string {
	text = administrator().ReplaceAllString(text, "$1$2")
	return t.write(text, t.completeSpans(text, t.in(lower(text), couldBeProse), couldBeProse), 0, len(text)+longestValue)
}

// rulesText masks the words of somebody else's rule. The rule may be the victim's own, and name them. It may also be
// public, so that anyone can look up what a stand-in replaced. So a name in it gets a stand-in of its own, which does
// not tell which account or host has that name.
func (t *masker) rulesText(text string) string {
	text = administrator().ReplaceAllString(text, "$1$2")
	spans := t.spansIn(text)
	for i, s := range spans {
		switch name := lower(text[s.start:s.end]); {
		case s.entity == nil || s.entity.class == hidden || !couldBeProse(name):
		case name == "admin":
			spans[i].entity, spans[i].words = nil, "[admin]"
		default:
			t.inRules[name] = cmp.Or(t.inRules[name], &entity{class: piece})
			spans[i].entity = t.inRules[name]
		}
	}
	return t.write(text, spans, 0, longestProse)
}

// fieldName masks the name of a field. Below the top level, a key may be a person's or a machine's name.
func (t *masker) fieldName(name bundle.Text) bundle.Text {
	keys := strings.Split(t.ownText(string(name)), ".")
	for i := 1; i < len(keys); i++ {
		if t.isParty(keys[i]) {
			keys[i] = t.standIn(t.known[lower(keys[i])].entity)
		}
	}
	return bundle.Text(strings.Join(keys, "."))
}

// isNamed reports whether a field's name needs a stand-in, without giving out a number.
func (t *masker) isNamed(field bundle.Text) bool {
	is, isKnown := t.namedFields[field]
	if !isKnown {
		is = t.find(string(field), couldBeProse) != "" || slices.ContainsFunc(strings.Split(string(field), ".")[1:], t.isParty)
		t.namedFields[field] = is
	}
	return is
}

func (t *masker) isParty(key string) bool {
	k := t.known[lower(key)]
	return k.reach > inPlace && slices.Contains([]class{account, host, domain, mailbox}, k.class)
}

// completeSpans adds to spans until the text between them holds no name and no hidden value, in any encoding. The spans
// that it returns do not overlap. As a last resort, one span covers the whole text.
func (t *masker) completeSpans(text string, spans []span, skip func(string) bool) []span {
	small := lower(text)
	kept := t.keptIn(small)
	spans = slices.DeleteFunc(spans, func(s span) bool { return s.words == "" && s.isWithin(kept) })
	if t.hide.In(bundle.Text(text)) {
		for _, value := range t.hide.values {
			for from := 0; strings.Contains(small[from:], value); {
				at := from + strings.Index(small[from:], value)
				from = at + len(value)
				start, end := wordAround(small, at, from, isAlphanumeric)
				spans = append(spans, span{start: start, end: end, entity: &entity{class: hidden}})
			}
		}
	}
	spans = merged(spans)
	leaks := func(rest string) bool { return t.find(rest, skip) != "" || t.hide.find(rest) > 0 }
	if !leaks(blanked(text, spans)) {
		return spans
	}
	rest := blanked(text, spans)
	for _, m := range token().FindAllStringIndex(rest, -1) {
		if leaks(rest[m[0]:m[1]]) {
			spans = append(spans, span{start: m[0], end: m[1], entity: &entity{class: encoded}})
		}
	}
	if spans = merged(spans); leaks(blanked(text, spans)) {
		return []span{{end: len(text), entity: &entity{class: hidden}}}
	}
	return spans
}

// merged joins the spans that overlap. The first one's replacement stands for both, except that fixed words never cover
// a hidden value, which they might repeat.
func merged(spans []span) (apart []span) {
	slices.SortStableFunc(spans, func(a, b span) int { return cmp.Or(a.start-b.start, b.end-a.end) })
	for _, s := range spans {
		if len(apart) == 0 || s.start >= apart[len(apart)-1].end {
			apart = append(apart, s)
			continue
		}
		last := &apart[len(apart)-1]
		if last.end = max(last.end, s.end); last.words != "" && s.entity != nil && s.entity.class == hidden {
			last.entity, last.words = s.entity, ""
		}
	}
	return apart
}

// blanked overwrites the spans, and leaves every other byte at its offset.
func blanked(text string, spans []span) string {
	b := []byte(text)
	for _, s := range spans {
		copy(b[s.start:s.end], strings.Repeat(";", s.end-s.start))
	}
	return string(b)
}

// write replaces the spans, and cuts the text to about most bytes. It cuts after replacing, so that no piece of a name
// is left, nor any hint of a name's length.
func (t *masker) write(text string, spans []span, from, most int) string {
	var out strings.Builder
	if from > 0 {
		out.WriteString("…")
	}
	for _, s := range append(spans, span{start: len(text), end: len(text)}) {
		if s.end <= from && s.start < len(text) {
			continue
		}
		between := text[min(from, s.start):s.start]
		if room := max(most-out.Len(), 0); len(between) > room {
			for room > 0 && !utf8.RuneStart(between[room]) {
				room--
			}
			// Half a word could be the whole of a name.
			return out.String() + t.defanged(strings.TrimRightFunc(between[:room], isAlphanumeric)) + "…"
		}
		out.WriteString(t.defanged(between))
		switch from = s.end; {
		case s.start == s.end:
		case out.Len() > most:
			return out.String() + "…"
		case s.entity != nil:
			out.WriteString(t.standIn(s.entity))
		case s.inner != "":
			out.WriteString("[base64: " + t.text(s.inner, 0, max(most-out.Len(), longestValue/2)) + "]")
		case s.words != "":
			out.WriteString(s.words)
		default:
			out.WriteString(t.standIn(cmp.Or(t.add(text[s.start:s.end], &entity{class: piece}, inPlace), &entity{class: piece})))
		}
	}
	return out.String()
}

func (t *masker) defanged(text string) string {
	defang := func(text string) string {
		return display.Defanged(bundle.Indicator{Kind: bundle.URLIndicator, Value: bundle.Text(text)})
	}
	return dotted().ReplaceAllStringFunc(link().ReplaceAllStringFunc(text, defang), func(name string) string {
		if slices.Contains(t.hostileNames, lower(name)) || onTheInternet.MatchString(name) && !isEveryday(name) && !isGeneric(name) {
			return defang(name)
		}
		return name
	})
}

var (
	afterBackslash = lazyregexp.New(`(^|[^\\])\\(` + standInPattern + `)`)
	asLink         = lazyregexp.New(`(?m)^([\s>*+-]*` + standInPattern + `)(:)|(` + standInPattern + `)(\()`)
)

// forMarkdown keeps the brackets of a stand-in from making a link, or from using up the backslash of a path.
func forMarkdown(text string) string {
	pieces := strings.Split(text, "`")
	for i := 0; i < len(pieces); i += 2 { // the others are code
		pieces[i] = asLink().ReplaceAllString(afterBackslash().ReplaceAllString(pieces[i], `$1\\$2`), `$1$3\$2$4`)
	}
	return strings.Join(pieces, "`")
}

func defangAddress(text string) string {
	return display.Defanged(bundle.Indicator{Kind: bundle.AddressIndicator, Value: bundle.Text(text)})
}
