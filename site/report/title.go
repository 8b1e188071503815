package report

import (
	"slices"
	"strings"
	"unicode"

	"exhibit/bundle"
	"exhibit/internal/base/attack"
	"exhibit/internal/base/display"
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
		if heaviest(c) < bundle.Medium.Rank() {
			title = "Nothing of medium weight or more was found"
		} else if f := gravestFinding(c, func(*bundle.Finding) bool { return true }); !f.Statement.Withheld {
			headline, _ := headlineOf(c, f)
			title = bundle.Text(headline)
		}
	}
	if strings.TrimSpace(string(title)) == "" {
		return PublicTitle(c)
	}
	return shorten(title, longest)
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

// alertsTitle is the incident's own title or else its first alert's. GUIDE has numbers
// for titles, so there the alerts' categories tell it.
func alertsTitle(c *bundle.Case) bundle.Text {
	var title bundle.Text
	var categories []bundle.Text
	alerts := map[bundle.Text]bool{}
	for i := range c.Records {
		r := &c.Records[i].Value
		given := r.Get("Title")
		if given != "" && r.Get("Level") == "incident" {
			return given
		}
		if given == "" {
			given = r.Get("AlertTitle")
		}
		if title == "" && strings.ContainsFunc(string(given), unicode.IsLetter) {
			title = given
		}
		if category := r.Get("Category"); category != "" && len(categories) < 4 && !slices.Contains(categories, category) {
			categories = append(categories, category)
		}
		if id := r.Get("AlertId"); id != "" {
			alerts[id] = true
		}
	}
	switch {
	case title != "" && len(alerts) > 1:
		return title + bundle.Text(", and "+display.Count(len(alerts)-1, "more alert"))
	case title != "" || len(categories) == 0 || len(alerts) == 0:
		return title
	}
	if len(categories) > 3 {
		categories[3] = "more"
	}
	return bundle.Text(display.Count(len(alerts), "alert") + " of " + join(categories, ", ", spaced))
}

// spaced turns CommandAndControl into "command and control".
func spaced(name bundle.Text) string {
	var b strings.Builder
	wasLower := false
	for _, r := range name {
		if wasLower && unicode.IsUpper(r) {
			b.WriteByte(' ')
		}
		b.WriteRune(unicode.ToLower(r))
		wasLower = unicode.IsLower(r)
	}
	return b.String()
}

// TimeOf gives a record's time as its page does, with what was assumed about it.
func TimeOf(c *bundle.Case, record int, layout string) string {
	return momentOf(c, record).format(layout)
}
