package publish

import (
	"slices"
	"strings"

	"exhibit/bundle"
	"exhibit/internal/base/display"
	"exhibit/site/report"
)

// Values is every text that the public copy of one case has from its parts, for a person to read over.
type Values struct {
	Case  bundle.CaseKey
	Texts []string
	// Doubts has what a story leaves public although it may be the victim's: outside addresses, and capitalised words in prose.
	Doubts []string
}

func (v Values) among(words []string) []string {
	all := lower(strings.Join(v.Texts, "\n"))
	return slices.DeleteFunc(words, func(word string) bool { return !hasWord(all, lower(word)) })
}

// valuesOf lists the values in a public copy. It reads the copy itself, so that a mistake in choosing the parts would show.
func valuesOf(public *bundle.Bundle) Values {
	c, _ := report.Told(public)
	v, has := Values{Case: c.Key}, map[string]bool{"": true}
	add := func(text string) {
		if !has[text] {
			has[text], v.Texts = true, append(v.Texts, text)
		}
	}
	prose := append(proseOf(c), c.Triage.Reasons)
	for _, e := range c.Triage.Episodes {
		prose = append(prose, e.Title)
	}
	for _, f := range c.Findings() {
		for _, vote := range f.Votes {
			prose = append(prose, vote.Reason)
		}
	}
	for _, o := range c.Challenge.Objections {
		prose = append(prose, o.Reason)
	}
	for _, p := range prose {
		add(string(p.Value))
	}
	first := len(v.Texts)
	if list := c.Investigation.Indicators; list != nil {
		for _, i := range list.Value {
			add("indicator = " + display.Defanged(i))
		}
	}
	for _, q := range c.Citations() {
		if !q.Quote.Withheld {
			add(string(q.Quote.Value.Field + " = " + q.Quote.Value.Value))
		}
	}
	var names []string
	for i := range c.Records {
		r := c.Visible(i + 1)
		if r == nil {
			continue
		}
		if r.Position != "" {
			add("position = " + string(r.Position))
		}
		for _, f := range r.Fields {
			if f.Value != "" {
				add(string(f.Name + " = " + f.Value))
			} else {
				names = append(names, string(f.Name))
			}
		}
	}
	slices.Sort(v.Texts[first:])
	if slices.Sort(names); len(names) > 0 {
		add("names of fields, without their values: " + strings.Join(slices.Compact(names), ", "))
	}
	return v
}
