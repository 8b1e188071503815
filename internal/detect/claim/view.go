package claim

import (
	"slices"
	"strings"

	"exhibit/bundle"
	"exhibit/verifier/derive"
)

// A View is what an agent is given: the records, and the steps before its own.
// Agents only read it.
type View struct {
	Case   *bundle.Case
	Policy *derive.Policy
	Alerts []derive.Alert
}

// NewView groups the case's records into alerts.
func NewView(c *bundle.Case, p *derive.Policy) *View {
	return &View{Case: c, Policy: p, Alerts: p.Alerts(c)}
}

// Record returns record n, which must exist.
func (v *View) Record(n int) *bundle.Record { return &v.Case.Records[n-1].Value }

// Quote returns the first value of a field of record n.
func (v *View) Quote(n int, field bundle.Text) Quote {
	return Quote{Record: n, Field: field, Value: v.Record(n).Get(field)}
}

// Holds reports whether a quote is really in its record.
func (v *View) Holds(q Quote) bool {
	r := v.Case.Record(q.Record)
	return r != nil && v.Policy.QuoteHolds(&r.Value, bundle.Quote{Field: q.Field, Value: q.Value, Offset: q.Offset})
}

// Locate works out the offset of an excerpt, since neither people nor models count bytes. It corrects nothing else: a
// quote that is not in the record is returned as it is, and does not hold.
func Locate(p *derive.Policy, r *bundle.Record, q Quote) (_ Quote, holds bool) {
	if holds = p.QuoteHolds(r, bundle.Quote{Field: q.Field, Value: q.Value, Offset: q.Offset}); holds || q.Offset != nil {
		return q, holds
	}
	// The ellipses that mark a cut may have been copied along with the excerpt.
	excerpt := bundle.Quote{Field: q.Field, Value: bundle.Text(strings.Trim(string(q.Value), "…"))}
	tries := 256 // bounds the work on a value that is one letter over and over
	for _, f := range r.Fields {
		for from := 0; f.Name == q.Field && from < len(f.Value) && tries > 0; tries-- {
			at := strings.Index(string(f.Value[from:]), string(excerpt.Value))
			if at < 0 {
				break
			}
			if excerpt.Offset = new(from + at); p.QuoteHolds(r, excerpt) {
				return Quote{Record: q.Record, Field: q.Field, Value: excerpt.Value, Offset: excerpt.Offset}, true
			}
			from += at + 1
		}
	}
	return q, false
}

// Spans joins record numbers into ranges, which is how a ledger lists the records that a stage saw.
func Spans(records []int) (spans [][2]int) {
	for _, n := range slices.Sorted(slices.Values(records)) {
		if last := len(spans) - 1; last >= 0 && n <= spans[last][1]+1 {
			spans[last][1] = n
		} else {
			spans = append(spans, [2]int{n, n})
		}
	}
	return spans
}

// Cite returns a quote as it is sealed, with whether it holds.
func (v *View) Cite(q Quote) bundle.Citation {
	citation := bundle.Citation{Quote: bundle.Hold(bundle.Quote{Field: q.Field, Value: q.Value, Offset: q.Offset})}
	if v.Case.Record(q.Record) != nil {
		citation.Record, citation.Holds = q.Record, v.Holds(q)
	}
	return citation
}

// Ground looks up a finding's quotes and its absence, and returns the finding as it is sealed. A finding that they do
// not support is quarantined.
func (v *View) Ground(said Finding) bundle.Finding {
	f := bundle.Finding{
		Rule: string(said.Rule), Severity: said.Severity, Status: bundle.Upheld, Statement: bundle.Hold(said.Statement),
		Techniques: make([]string, len(said.Techniques)), Quotes: make([]bundle.Citation, len(said.Quotes)),
		Credit: Credit(said.Author),
	}
	for i, t := range said.Techniques {
		f.Techniques[i] = string(t)
	}
	for i, q := range said.Quotes {
		f.Quotes[i] = v.Cite(q)
	}
	if said.Absence != nil {
		f.Absence = &bundle.Absence{Query: bundle.Hold(*said.Absence)}
		if f.Absence.Searched, f.Absence.Matched = derive.Search(v.Case.Records, *said.Absence); said.SearchedInAll > 0 {
			f.Absence.Searched, f.Absence.All = said.SearchedInAll, true
		}
	}
	if !derive.Supported(&f) {
		f.Status = bundle.Quarantined
	}
	return f
}

// AnyQuote returns a quote that stands for the whole incident, or none if the
// first record has nothing to quote.
func (v *View) AnyQuote() []Quote {
	r := v.Record(1)
	for _, f := range append([]bundle.Field{{Name: "IncidentId", Value: r.Get("IncidentId")}}, r.Fields...) {
		if q := (Quote{Record: 1, Field: f.Name, Value: f.Value}); v.Holds(q) {
			return []Quote{q}
		}
	}
	return nil
}

// AppendEntities appends the entities that record n names. One account has names in several name spaces, so for each
// kind of entity only the space of the policy's first matching rule is used.
func (v *View) AppendEntities(entities []bundle.Entity, n int) []bundle.Entity {
	var room [8]*derive.EntityRule
	taken := room[:0]
	for rule, value := range v.Policy.Entities(v.Record(n)) {
		if !slices.ContainsFunc(taken, func(earlier *derive.EntityRule) bool { return earlier.Kind == rule.Kind && earlier.Space != rule.Space }) {
			taken, entities = append(taken, rule), append(entities, bundle.Entity{Kind: rule.Kind, Field: rule.Field, Value: value})
		}
	}
	return entities
}
