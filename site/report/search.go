package report

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"exhibit/bundle"
	"exhibit/internal/base/display"
)

const searchHelp = `A record must have every word, in any letter case. Also: "a whole phrase", Field:value, file:security, 2026-03-04 or 09:15 for a time, after:2026-03-04T09:15 and before:2026-03-05. Times are in UTC.`

// A Finder searches one case's records, in any letter case.
type Finder struct {
	c *bundle.Case
	// text has every time and value, folded, and ends[i] is where record i+1 ends in it.
	text []byte
	ends []int
	// names has each field's name, folded, by its spelling.
	names map[bundle.Text]string
}

// NewFinder reads every record once.
func NewFinder(c *bundle.Case) *Finder {
	size := 0
	for i := range c.Records {
		size += len(time.DateTime) + 1
		for _, field := range c.Records[i].Value.Fields {
			size += len(field.Value) + 1
		}
	}
	f := &Finder{c: c, text: make([]byte, 0, size), ends: make([]int, len(c.Records)), names: map[bundle.Text]string{}}
	for i := range c.Records {
		if r := c.Visible(i + 1); r != nil {
			if !r.Time.IsZero() {
				f.text = append(r.Time.AppendFormat(f.text, time.DateTime), '\n')
			}
			for _, field := range r.Fields {
				f.text = append(appendFolded(f.text, string(field.Value)), '\n')
				if _, isKnown := f.names[field.Name]; !isKnown {
					f.names[field.Name] = fold(string(field.Name))
				}
			}
		}
		f.ends[i] = len(f.text)
	}
	return f
}

// appendFolded gives one character for each, so that a place in the result can be found in the text.
func appendFolded(b []byte, text string) []byte {
	for _, r := range text {
		switch {
		case 'A' <= r && r <= 'Z':
			b = append(b, byte(r)|0x20)
		case r < utf8.RuneSelf:
			b = append(b, byte(r))
		default:
			// By way of upper case, since some letters have two small forms.
			b = utf8.AppendRune(b, unicode.ToLower(unicode.ToUpper(r)))
		}
	}
	return b
}

func fold(text string) string { return string(appendFolded(nil, text)) }

// A demand is one thing that a query asks of a record.
type demand struct {
	typed string
	// text is folded. With a field, it must be in a field of that name.
	field, text string
	// test is set for a demand on the record's time or file.
	test func(*bundle.Record) bool
	// fault says why no record can meet it, and hint what may have been meant.
	fault, hint string
}

// termsIn splits at spaces that are not within quotation marks.
func termsIn(query string) []string {
	isQuoted := false
	return strings.FieldsFunc(strings.NewReplacer("“", `"`, "”", `"`).Replace(query), func(r rune) bool {
		isQuoted = isQuoted != (r == '"')
		return !isQuoted && unicode.IsSpace(r)
	})
}

func (f *Finder) demandOf(typed string) demand {
	unquoted := func(text string) string { return strings.ReplaceAll(text, `"`, "") }
	d := demand{typed: typed, text: fold(unquoted(typed))}
	at := strings.IndexAny(typed, `:="`)
	if at <= 0 || typed[at] == '"' {
		return d
	}
	key, rest := fold(typed[:at]), unquoted(typed[at+1:])
	hasField := false
	for _, name := range f.names {
		hasField = hasField || name == key
	}
	switch {
	case key == "after" || key == "before":
		limit, isTime := timeIn(rest)
		d.text, d.test = "", func(r *bundle.Record) bool { return !r.Time.IsZero() && r.Time.Before(limit) == (key == "before") }
		if !isTime {
			d.fault = "“" + Shorten(rest, 40) + "” is not a time. Write it as 2026-03-04 or 2026-03-04T09:15."
		}
	case hasField:
		d.field, d.text = key, fold(rest)
	case key == "file":
		isWanted := each(f.c.Intake.Sources, func(s bundle.Source) bool { return strings.Contains(fold(string(s.File.Value.Name)), fold(rest)) })
		d.text, d.test = "", func(r *bundle.Record) bool { return isWanted[r.Source-1] }
	default:
		// A path, a URL and a time have a colon too.
		if _, isTime := timeIn(typed); isTime {
			d.text = strings.TrimSuffix(strings.Replace(d.text, "t", " ", 1), "z")
		} else if len(key) > 1 && !strings.HasPrefix(rest, "/") && unicode.IsLetter([]rune(key)[0]) {
			d.hint = " No record has a field called “" + Shorten(typed[:at], 40) + "” either."
		}
	}
	return d
}

func timeIn(text string) (time.Time, bool) {
	text = strings.Replace(strings.TrimSuffix(strings.ToUpper(text), "Z"), "T", " ", 1)
	t, err := time.Parse(time.DateTime[:min(len(text), len(time.DateTime))], text)
	return t, err == nil && len(text) >= len(time.DateOnly)
}

func (f *Finder) meets(n int, d *demand, text []byte) bool {
	r, start := f.c.Visible(n), 0
	if n > 1 {
		start = f.ends[n-2]
	}
	switch {
	case r == nil || d.fault != "" || !bytes.Contains(f.text[start:f.ends[n-1]], text):
		return false
	case d.test != nil:
		return d.test(r)
	}
	return d.field == "" || slices.ContainsFunc(r.Fields, func(field bundle.Field) bool {
		return f.names[field.Name] == d.field && strings.Contains(fold(string(field.Value)), d.text)
	})
}

func (f *Finder) find(demands ...demand) []int {
	hits := make([]int, len(f.ends))
	for i := range hits {
		hits[i] = i + 1
	}
	for i := range demands {
		text := []byte(demands[i].text)
		hits = slices.DeleteFunc(hits, func(n int) bool { return !f.meets(n, &demands[i], text) })
	}
	return hits
}

// whyNone names the part of a query that found nothing.
func (f *Finder) whyNone(demands []demand) string {
	var each []string
	for _, d := range demands {
		typed := "“" + Shorten(strings.Trim(d.typed, `"`), 60) + "”"
		switch found := len(f.find(d)); {
		case d.fault != "":
			return d.fault
		case found > 0:
			each = append(each, typed+" in "+display.Number(found))
		case d.field != "" && len(f.find(demand{text: d.text})) > 0:
			return "No record meets " + typed + ", though other fields have that value."
		case d.field != "" || d.test != nil:
			return "No record meets " + typed + "."
		default:
			return "No record has " + typed + "." + d.hint
		}
	}
	return "No one record meets all of it. Each part is found by itself: " + inWords(each) + "."
}

func (f *Finder) marker(demands []demand) marker {
	return func(field bundle.Field) (start, end int) {
		text := string(field.Value)
		folded := fold(text)
		for _, d := range demands {
			if at := strings.Index(folded, d.text); d.text != "" && at >= 0 && (d.field == "" || d.field == f.names[field.Name]) {
				start = skipRunes(text, utf8.RuneCountInString(folded[:at]))
				return start, start + skipRunes(text[start:], utf8.RuneCountInString(d.text))
			}
		}
		return 0, 0
	}
}

// skipRunes returns the length of a text's first n characters.
func skipRunes(text string, n int) int {
	for at := range text {
		if n--; n < 0 {
			return at
		}
	}
	return len(text)
}

// Search returns the records that meet a query, from the hit at first, counted from 1.
func (v View) Search(f *Finder, query string, first int) g.Node {
	b := v.Shown()
	demands := each(termsIn(query), f.demandOf)
	if len(demands) == 0 {
		return v.Records(1)
	}
	hits := f.find(demands...)
	first = max(min(first, len(hits)), 1)
	page := hits[first-1 : min(first-1+recordsPerPage, len(hits))]
	hidden := b.Withheld[bundle.KindRecord] - len(b.Case.Masked)
	count := fmt.Sprintf("Found in %s of %s.", display.Number(len(hits)), display.Count(len(f.ends)-hidden, "record"))
	if len(hits) == 0 {
		count += " " + f.whyNone(demands)
	}
	if read, _, kept := b.Case.Counts(); kept < read {
		count += " Not kept, and so not searched: " + display.Number(read-kept) + "."
	}
	if hidden > 0 {
		count += " Withheld, and so not searched: " + display.Number(hidden) + "."
	}
	if len(b.Case.Masked) > 0 {
		count += " Masked values are not searched."
	}
	var turner g.Node
	if len(hits) > recordsPerPage {
		turner = pager("hit", first, recordsPerPage, len(hits), fmt.Sprintf("Showing %s to %s.", display.Number(first), display.Number(first+len(page)-1)))
	}
	return g.Group{
		h.P(h.ID("hits"), h.Role("status"), h.TabIndex("-1"), g.Text(count)), turner,
		g.Map(page, func(n int) g.Node { return v.record(b.Case, n, f.marker(demands)) }), turner,
	}
}
