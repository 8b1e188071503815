package report

import (
	"strings"

	"exhibit/bundle"
	"exhibit/internal/base/attack"
)

// CaseTitle says in one line what a case is about, for its page and for the index. It is the
// title that the case was given, or its gravest episode's, or what an export calls its
// alerts. It may repeat the evidence, and has hidden characters spelt out.
func CaseTitle(c *bundle.Case) string {
	const longest = 160
	var title bundle.Text
	switch t := &c.Triage; {
	case t.Title != nil && t.Title.Text.Value != "":
		title = t.Title.Text.Value
	case len(t.Episodes) > 0:
		title = t.Episodes[0].Title.Value
	case c.Intake.Kind != bundle.Collection:
		title = alertsTitle(c)
	default:
		if heaviestRank(c) < bundle.Medium.Rank() {
			title = "Nothing of medium weight or more was found"
		} else if f := gravestFinding(c, func(*bundle.Finding) bool { return true }); !f.Statement.Withheld {
			headline, _ := headlineOf(c, f)
			title = bundle.Text(headline)
		}
	}
	if strings.TrimSpace(string(title)) == "" {
		return PublicTitle(c)
	}
	return Shorten(title, longest)
}

// PublicTitle reads no part of a case, so it is the same in every copy and gives away nothing that one withholds.
func PublicTitle(c *bundle.Case) string {
	if f := gravestFinding(c, func(f *bundle.Finding) bool { return techniqueOf(f) != "" }); f != nil {
		return "Signs of " + techniqueOf(f)
	}
	if c.Intake.Kind == bundle.Collection {
		return "A collection of evidence"
	}
	return "An incident’s alerts"
}

// gravestFinding returns the first of the heaviest findings that suit, or nil if none has weight.
func gravestFinding(c *bundle.Case, suits func(*bundle.Finding) bool) (gravest *bundle.Finding) {
	weight := -1
	for _, f := range c.Findings() {
		if w := f.Weight().Rank(); w > weight && f.HasWeight() && suits(f) {
			gravest, weight = f, w
		}
	}
	return gravest
}

func techniqueOf(f *bundle.Finding) string {
	for _, id := range f.Techniques {
		if t, known := attack.Lookup(id); known {
			return t.Name
		}
	}
	return ""
}
