package publish

import (
	"slices"
	"strings"
	"time"

	"exhibit/bundle"
)

// A choice is the parts of one case that are shown. It names those, so a kind of
// part that is added later is withheld until it is named here.
type choice struct {
	c    *bundle.Case
	hide *Hidden
	// hidesIncident is true if a hidden value is the incident's id, which its records have in pieces.
	hidesIncident bool
	// secret has the targets that stay withheld.
	secret []bundle.Quote
	// decoder reads a text in each way that could spell a target.
	decoder *Hidden

	shown   map[int]bundle.Kind
	offered map[int]bool
	// hidden counts the parts that a hidden value keeps back, and forTargets those that a target does.
	hidden, forTargets int
}

// idFields are the pieces of an incident's id, as in 22/154.
var idFields = []bundle.Text{"OrgId", "TenantId", "IncidentId"}

func choose(c *bundle.Case, level Level, hide *Hidden) *choice {
	ch := &choice{c: c, hide: hide, shown: map[int]bundle.Kind{}, offered: map[int]bool{}}
	if level == Nothing {
		return ch
	}
	ch.hidesIncident = c.Intake.Kind != bundle.Collection && hide.namesIncident(c.Intake.Incident.Value)
	// An action may have been withdrawn just because its target was innocent.
	actions := slices.Concat(c.Remediation.Actions, c.Remediation.Withdrawn)
	var targets []string
	for _, a := range actions {
		targets = append(targets, string(a.Target.Quote.Value.Value))
	}
	ch.decoder = &Hidden{charsets: charsetsFor(targets)}
	quotes := slices.Clone(c.Triage.Quotes)
	for _, f := range c.Findings() {
		quotes = append(quotes, f.Quotes...)
	}
	var public []*bundle.Record
	for _, q := range quotes {
		if r := c.Record(q.Record); level == Records && r != nil && !ch.offered[r.Number] && ch.offer(r.Number, r.Withheld, bundle.KindRecord, textsOf(&r.Value), r.Value.Fields...) {
			public = append(public, &r.Value)
		}
	}
	// A target is never called withheld while something beside it gives its value.
	for _, a := range actions {
		t := a.Target.Quote
		isPublic := slices.ContainsFunc(public, func(r *bundle.Record) bool {
			return slices.ContainsFunc(r.Fields, func(f bundle.Field) bool { return ch.gives(f, t.Value) })
		})
		if !isPublic || !ch.offerQuote(a.Target, bundle.KindTarget) {
			ch.secret = append(ch.secret, t.Value)
		}
	}
	for _, f := range c.Findings() {
		ch.offerStatement(f.Statement)
		for _, vote := range f.Votes {
			// An examiner or an assistant gives a reason in their own words, which are for the case's readers.
			if vote.By == 0 {
				ch.offerStatement(vote.Reason)
			}
		}
	}
	for _, q := range quotes {
		ch.offerQuote(q, bundle.KindQuote)
	}
	return ch
}

// offer shows a part unless one of its texts or fields must not be public, and reports whether it does.
func (ch *choice) offer(number int, withheld bool, kind bundle.Kind, texts []bundle.Text, fields ...bundle.Field) bool {
	namesIncident := func(f bundle.Field) bool { return ch.hidesIncident && slices.Contains(idFields, f.Name) }
	givesSecret := func(f bundle.Field) bool {
		return kind != bundle.KindTarget && ch.gives(f, ch.secret...)
	}
	switch {
	case withheld || ch.offered[number]:
	case ch.hide.In(texts...) || slices.ContainsFunc(fields, namesIncident):
		ch.hidden++
	case slices.ContainsFunc(fields, givesSecret):
		ch.forTargets++
	default:
		ch.shown[number] = kind
	}
	ch.offered[number] = true
	return ch.shown[number] != ""
}

func (ch *choice) offerStatement(p bundle.Part[bundle.Text]) {
	ch.offer(p.Number, p.Withheld, bundle.KindStatement, []bundle.Text{p.Value}, bundle.Field{Value: p.Value})
}

func (ch *choice) offerQuote(cited bundle.Citation, kind bundle.Kind) bool {
	q := cited.Quote.Value
	texts := []bundle.Text{q.Field, q.Value}
	// An excerpt may be the very piece of a hidden value that gives it away. A field's name may repeat.
	if r := ch.c.Record(cited.Record); r != nil && q.Offset != nil {
		for _, f := range r.Value.Fields {
			if f.Name == q.Field {
				texts = append(texts, f.Value)
			}
		}
	}
	return ch.offer(cited.Quote.Number, cited.Quote.Withheld, kind, texts, bundle.Field{Name: q.Field, Value: q.Value})
}

// gives reports whether a field has a target's value, plainly or encoded. A small number counts only under the target's own name.
func (ch *choice) gives(f bundle.Field, targets ...bundle.Quote) bool {
	if len(targets) == 0 {
		return false
	}
	forms := ch.decoder.readings(string(f.Value), 2)
	return slices.ContainsFunc(targets, func(target bundle.Quote) bool {
		value := strings.TrimSpace(fold(string(target.Value)))
		return value != "" && (f.Name == target.Field && f.Value == target.Value || slices.ContainsFunc(forms, func(form string) bool { return hasWord(form, value) }))
	})
}

func textsOf(r *bundle.Record) []bundle.Text {
	texts := []bundle.Text{bundle.Text(r.Kind), r.Position}
	if !r.Time.IsZero() {
		texts = append(texts, bundle.Text(r.Time.Format(time.RFC3339Nano)), bundle.Text(r.Time.Format(time.DateTime)))
	}
	for _, f := range r.Fields {
		texts = append(texts, f.Name, f.Value)
	}
	return texts
}
