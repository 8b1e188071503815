package report

import (
	"cmp"
	"slices"
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"exhibit/bundle"
	"exhibit/verifier"
)

func (v View) reasons(c *bundle.Case) g.Node {
	t := &c.Triage
	var summaries g.Group
	if text, isWritten := examinersSummary(c); isWritten && len(text) > longestOpening {
		summaries = g.Group{h.H3(g.Text("The summary" + byline(c, t.Summary.Credit))), h.Div(h.Class("notes"), Markdown(text))}
	} else if !isWritten && t.Summary != nil {
		summaries = g.Group{h.H3(g.Text("The summary" + byline(c, t.Summary.Credit))), quiet(uncheckedWords), agentProse(t.Summary.Text)}
	}
	if s := c.Challenge.Summary; s != nil {
		summaries = append(summaries, h.H3(g.Text("The model’s summary")), quiet(summaryCaveat(s)), agentProse(s.Text))
	}
	return section("why", "Why “"+LabelNames[t.Label]+"”", v.retold(agentProse(t.Reasons),
		g.If(len(t.RestsOn) > 0, h.Div(g.Text("It rests on "), findingLinks(t.RestsOn), g.Text("."))),
		v.quotes(t.Quotes),
		quiet(claimedConfidence(c)), summaries,
	))
}

const uncheckedWords = "Nothing checks that its words follow from the findings."

func claimedConfidence(c *bundle.Case) string {
	text := "Those are the reasons of " + cmp.Or(authorName(c, c.Triage.Credit), "the agent") + "."
	if c.Triage.Label == bundle.Inconclusive || c.Triage.Author == bundle.ByExaminer {
		return text
	}
	return text + " The confidence that is claimed, " + confidenceText(c.Triage.Confidence) + ", is not measured, and the gate does not use it."
}

// agentProse is never Markdown: a model repeats the evidence, whose links must stay text.
func agentProse(p bundle.Part[bundle.Text]) g.Node { return h.P(g.Text(prose(p))) }

func (v View) response(c *bundle.Case) g.Node {
	return section("response", "What should be done", h.P(g.Text(simulated+" "+v.routeText(&c.Gate))),
		g.If(len(c.Remediation.Actions) == 0, h.P(g.Text("No response is proposed."))),
		v.retold(v.actions(c, "action", c.Remediation.Actions), g.If(len(c.Challenge.Objections) > 0, g.Group{h.H3(g.Text("Objections")), h.Ul(g.Map(c.Challenge.Objections, func(o bundle.Objection) g.Node {
			return h.Li(g.Text(objectionText(o) + " (" + idText(o.Ground) + ")"))
		}))})),
	)
}

func (v View) gate(c *bundle.Case) g.Node {
	s := &c.Challenge
	calibrated := "No graded history backs this label, so there is no calibrated confidence."
	if n := c.Gate.Calibrated; n != nil {
		calibrated = "The calibrated confidence is " + confidenceText(*n) + ", from a history score and table that are the sealer’s statement."
	}
	return section("gate", "The challenge and the gate",
		h.P(g.Textf("A sixth agent judges the other five. Its opinion, as the sealer states it, is “%s”. With the structural checks, the result is “%s”.", s.Opinion, s.Verdict)),
		outcomes("structural checks", s.Checks),
		h.P(g.Textf("The gate says whether a human must decide. The result is “%s”, and “auto” needs every rule. %s", c.Gate.Route, calibrated)),
		outcomes("rules", c.Gate.Rules),
	)
}

func (v View) actions(c *bundle.Case, name string, list []bundle.Action) g.Node {
	return g.If(len(list) > 0, h.Div(h.Class("actions"), Table([]string{"Action", "Target", "How to undo it"},
		v.list(listing{name: name, total: len(list), first: 10, columns: 3, rest: more("action"), item: func(i int) g.Node {
			a, target := &list[i], g.Text(withheld)
			if q := a.Target.Quote; !q.Withheld {
				target = detail(q.Value.Field, q.Value.Value)
			}
			return h.Tr(h.Td(g.Textf("%d. %s", i+1, capital(strings.Replace(idText(a.Name), " ip", " IP", 1))), g.If(authorName(c, a.Credit) != "", h.Div(h.Class("quiet"), g.Text("by "+authorName(c, a.Credit))))),
				h.Td(target, h.Div(h.Class("quiet"), recordLink(a.Target.Record), g.Text(", "+quoteStatus(a.Target, v.Report)))),
				cells(prose(a.Undo)))
		}}))))
}

func unmet(list []bundle.Outcome) []bundle.Outcome {
	return slices.DeleteFunc(slices.Clone(list), func(o bundle.Outcome) bool { return o.Met })
}

func outcomes(plural string, list []bundle.Outcome) g.Node {
	missed := len(unmet(list))
	return h.Details(h.Class("row"), g.If(missed == 0, h.Data("all-met", "")), h.Summary(g.Textf("%d of %d %s are met", len(list)-missed, len(list), plural)),
		Table([]string{"Id", "It asks that", "Met"}, g.Map(list, func(o bundle.Outcome) g.Node {
			if o.Met {
				return h.Tr(h.Class("control"), cells(o.ID, outcomeMeanings[o.ID], "yes"))
			}
			return h.Tr(cells(o.ID, outcomeMeanings[o.ID]), h.Td(mark(verifier.Unknown, "no")))
		})))
}
