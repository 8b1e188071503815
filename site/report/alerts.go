package report

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"exhibit/bundle"
	"exhibit/internal/base/display"
	"exhibit/internal/detect/party"
	"exhibit/verifier/derive"
)

// alertEvents tells an incident from an export by its alerts. Each weighs as much as the heaviest finding on it.
func alertEvents(c *bundle.Case, findings []*bundle.Finding) (events []*event) {
	p := policyOf(c)
	if c.Intake.Kind == bundle.Collection || p == nil {
		return nil
	}
	quoting, alerts, categories := findingsByRecord(findings), p.Alerts(c), map[bundle.Text]categoryWords{}
	events = make([]*event, 0, len(alerts))
	for _, a := range alerts {
		e := &event{count: 1, record: a.Records[0], weight: bundle.Informational, isPerson: true}
		for _, n := range a.Records {
			if m := momentOf(c, n); n == e.record || m.compare(e.when) < 0 {
				e.when = m
			}
			e.takeEntities(p, &c.Record(n).Value)
			for _, number := range quoting[n] {
				if f := findings[number-1]; f.HasWeight() && !slices.Contains(e.findings, number) {
					e.findings, e.weight = append(e.findings, number), bundle.Levels[max(e.weight.Rank(), f.Weight().Rank())]
				}
			}
		}
		slices.Sort(e.findings)
		e.describeAlert(&c.Record(e.record).Value, categories)
		events = append(events, e)
	}
	return events
}

func (e *event) takeEntities(p *derive.Policy, r *bundle.Record) {
	for rule, text := range p.Entities(r) {
		switch {
		case rule.Kind == "device":
			e.host.Value = cmp.Or(e.host.Value, text)
		case rule.Kind == "account" || rule.Kind == "mailbox":
			e.account.Value = cmp.Or(e.account.Value, text)
		case rule.Kind == "ip":
			e.address.Value = cmp.Or(e.address.Value, text)
		case len(e.details) < 2 && isTelling(bundle.Quote{Value: text}) && !strings.HasPrefix(string(rule.Field), "Sha") &&
			!slices.ContainsFunc(e.details, func(q bundle.Quote) bool { return q.Value == text }):
			e.details = append(e.details, bundle.Quote{Field: rule.Field, Value: text})
		}
	}
}

// categoryWords are worked out once for each category, since a case may have thousands of alerts.
type categoryWords struct{ lane, headline string }

// describeAlert goes by the category where an export has numbers in place of titles.
func (e *event) describeAlert(r *bundle.Record, known map[bundle.Text]categoryWords) {
	title := party.First(r, "Title", "AlertTitle")
	category := r.Get("Category")
	words, isKnown := known[category]
	if !isKnown {
		words = categoryWords{"Alerts", "An alert with no title"}
		if name := spaced(category); name != "" {
			words = categoryWords{capital(Shorten(name, 22)), "An alert of the category “" + Shorten(name, 60) + "”"}
		}
		known[category] = words
	}
	e.lane, e.headline = words.lane, words.headline
	if e.isQuoted = isTelling(title); e.isQuoted {
		e.headline = Shorten(title.Value, 200)
	} else if title.Value != "" {
		e.details = slices.Insert(e.details, 0, title)
	}
}

// findingsByRecord has the numbers of the findings that quote each record, rising.
func findingsByRecord(findings []*bundle.Finding) map[int][]int {
	quoting := map[int][]int{}
	for i, f := range findings {
		for _, q := range f.Quotes {
			if list := quoting[q.Record]; len(list) == 0 || list[len(list)-1] != i+1 {
				quoting[q.Record] = append(list, i+1)
			}
		}
	}
	return quoting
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
