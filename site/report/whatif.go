package report

import (
	"slices"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"exhibit/bundle"
	"exhibit/verifier"
	"exhibit/verifier/derive"
)

// A loss is what a case would lack without some records.
type loss struct {
	findings, actions []int
	// unsearched numbers the claims of absence that a withheld part keeps from being searched again.
	unsearched []int
	gate       bundle.Gate
}

// withoutRecords derives the case's results again, on a copy.
func withoutRecords(b *bundle.Bundle, p *derive.Policy, excluded []int) (l loss) {
	c := *b.Case
	c.Detection.Findings, c.Investigation.Findings = slices.Clone(c.Detection.Findings), slices.Clone(c.Investigation.Findings)
	c.Triage.Quotes, c.Remediation.Actions = slices.Clone(c.Triage.Quotes), slices.Clone(c.Remediation.Actions)
	c.Triage.Episodes, c.Remediation.Withdrawn = nil, nil // the gate reads neither, and their citations are shared with the sealed case
	var gone []bundle.Part[bundle.Record]
	for _, n := range excluded {
		gone = append(gone, *c.Record(n))
	}
	for i, f := range c.Findings() {
		f.Quotes = slices.Clone(f.Quotes)
		if f.Absence == nil {
			continue
		}
		if f.Absence.Query.Withheld || b.Withheld[bundle.KindRecord] > 0 {
			l.unsearched = append(l.unsearched, i+1)
			continue
		}
		searched, matched := derive.Search(gone, f.Absence.Query.Value)
		f.Absence = &bundle.Absence{Searched: f.Absence.Searched - searched, Matched: f.Absence.Matched - matched}
	}
	for _, q := range c.Citations() {
		q.Holds = q.Holds && !slices.Contains(excluded, q.Record)
	}
	for i, f := range c.Findings() {
		if f.HasWeight() && !derive.Supported(f) {
			f.Status, l.findings = bundle.Quarantined, append(l.findings, i+1)
		}
	}
	for i, a := range c.Remediation.Actions {
		if !a.Target.Holds && b.Case.Remediation.Actions[i].Target.Holds {
			l.actions = append(l.actions, i)
		}
	}
	l.gate = p.Gate(&c)
	return l
}

// WhatIf says what follows without some records, and which findings lose their support.
func (v View) WhatIf(excluded []int) (g.Node, []int) {
	b := v.Shown()
	c := b.Case
	p := policyOf(c)
	if len(excluded) == 0 || p == nil {
		return g.Group{}, nil
	}
	l := withoutRecords(b, p, excluded)
	sealed := c.Gate.Rules
	newlyUnmet := slices.DeleteFunc(unmet(l.gate.Rules), func(o bundle.Outcome) bool { return slices.Contains(sealed, o) })
	grounds := g.Text("It keeps what it rests on.")
	if ungrounded := (bundle.Outcome{ID: "POL-002"}); slices.Contains(sealed, ungrounded) {
		grounds = g.Text("It was already unsupported as sealed.")
	} else if slices.Contains(newlyUnmet, ungrounded) {
		grounds = mark(verifier.Fail, "It loses some of what it rests on, so the checks reject it.")
	}
	gate := "It still says “" + string(l.gate.Route) + "”."
	if l.gate.Route != c.Gate.Route {
		gate = "It would say “" + string(l.gate.Route) + "”, in place of “" + string(c.Gate.Route) + "”."
	}
	if len(newlyUnmet) > 0 {
		gate += " No longer met: " + join(newlyUnmet, "; ", func(o bundle.Outcome) string { return "“" + outcomeMeanings[o.ID] + "”" }) + "."
	}
	return g.Group{
		h.Div(h.Class("bar"), h.Strong(g.Text("Without "+numbered("record", excluded))),
			h.Span(h.Class("quiet"), g.Text("Derived again just now, without running the agents. The sealed case is unchanged.")),
			h.Button(h.Type("button"), h.Data("exclude", "0"), g.Text("Put back"))),
		h.Dl(
			term("Lose their support", findingLinks(l.findings)),
			g.If(len(l.unsearched) > 0, term("Cannot be told", g.Text("Parts of the search are withheld, in "+numbered("finding", l.unsearched)+"."))),
			g.If(len(l.actions) > 0, term("Lose their target", g.Text(join(l.actions, ", ", func(i int) string { return idText(c.Remediation.Actions[i].Name) })))),
			term("The conclusion", grounds), term("The gate", g.Text(gate)),
		),
	}, l.findings
}
