package report

import (
	"strings"

	g "maragu.dev/gomponents"

	"exhibit/bundle"
)

// A sentence is our own words with values from the evidence among them, for a page or a terminal.
type sentence []fragment

// A fragment's text is already visible. With a target, it is a link.
type fragment struct {
	text, target string
	// A value is set as code, and a title in quotation marks.
	isValue, isTitle bool
}

func plain(text string) sentence { return sentence{{text: text}} }

func value(text bundle.Text, most int) sentence {
	return sentence{{text: Shorten(text, most), isValue: true}}
}

func (s sentence) say(text string) sentence { return s.then(plain(text)) }

func (s sentence) then(more sentence) sentence { return append(s[:len(s):len(s)], more...) }

// series gives "a, b and c".
func series(items []sentence, separator, last string) (s sentence) {
	for i, item := range items {
		if i == len(items)-1 {
			separator = last
		}
		if i > 0 {
			s = append(s, fragment{text: separator})
		}
		s = append(s, item...)
	}
	return s
}

func inWords(items []string) string {
	return series(each(items, plain), ", ", " and ").String()
}

func (s sentence) node() g.Node {
	return g.Map(s, func(f fragment) g.Node {
		switch {
		case f.isValue:
			return evidence(f.text)
		case f.isTitle:
			return g.Group{g.Text("“"), g.El("bdi", g.Text(f.text)), g.Text("”")}
		case f.target != "":
			return link(f.target, f.text)
		}
		return g.Text(f.text)
	})
}

// String sets each value in quotation marks.
func (s sentence) String() string {
	var b strings.Builder
	for _, f := range s {
		if f.isValue || f.isTitle {
			f.text = "“" + f.text + "”"
		}
		b.WriteString(f.text)
	}
	return b.String()
}

// lowerFirst leaves a word such as LSASS or PowerShell as it is.
func lowerFirst(text string) string {
	word, _, _ := strings.Cut(text, " ")
	if word == "" || word[0] > 'Z' || word[1:] != strings.ToLower(word[1:]) {
		return text
	}
	return strings.ToLower(text[:1]) + text[1:]
}
