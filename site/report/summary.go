package report

import (
	"slices"
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"exhibit/bundle"
	"exhibit/verifier"
)

// The first screen is for a clerk, so it uses no jargon.

func (v View) summary(c *bundle.Case, narratives []narrative, reviews []verifier.Review) g.Node {
	told, _ := Told(v.Shown())
	kicker := g.Group{g.Text("Incident "), g.El("bdi", g.Text(Shorten(c.Intake.Incident.Value, 70)))}
	if c.Intake.Incident.Withheld {
		kicker = g.Group{g.Text("Case " + ShortKey(c.Key))}
	}
	notices := v.notices(c, reviews)
	isRejected := slices.ContainsFunc(reviews, func(r verifier.Review) bool { return !r.Approves }) || v.judgement().HoldsRejection()
	return g.Group{
		h.P(h.Class("what"), kicker, g.If(c.Revision > 1, g.Textf(" · revision %d", c.Revision)), g.Text(titleCredit(c))),
		v.retold(h.H1(g.El("bdi", g.Text(CaseTitle(told)))), h.Div(h.ID("opening"), v.openingNode(told, v.opening(told, narratives)))),
		h.P(h.Class("lead"), g.Text(conclusion(c))),
		g.Map(notices, notice.node),
		h.Dl(
			term("Concluded by", g.Text(proposer(c)+" "), g.Iff(c.Intake.History != nil, func() g.Node { return link("#past", historyVerdict(c)) })),
			g.If(!isRejected, term("Reviewed by", v.reviewSummary(reviews, &c.Gate))),
		),
	}
}

// titleCredit is "" unless somebody gave the case its title.
func titleCredit(c *bundle.Case) string {
	if t := c.Triage.Title; t != nil && t.Text.Value != "" && t.Author != bundle.ByRules {
		return " · title by " + authorName(c, t.Credit)
	}
	return ""
}

// longestOpening is as much of an examiner's summary as the first screen has room for.
const longestOpening = 600

func (v View) openingNode(c *bundle.Case, o opening) g.Node {
	text, isWritten := examinersSummary(c)
	if !isWritten {
		return g.Group{h.P(h.Class("told"), o.sentences().node()), quiet(o.basis + " " + simulated)}
	}
	told, rest := Markdown(text), g.Node(nil)
	if len(text) > longestOpening {
		first, _, _ := strings.Cut(strings.TrimSpace(strings.ReplaceAll(string(text), "\r\n", "\n")), "\n\n")
		told, rest = Markdown(bundle.Text(first)), g.Group{g.Text(" "), link("#why", "It goes on under “Why”.")}
		if len(first) > longestOpening {
			told = h.P(g.Text(Shorten(strings.Join(strings.Fields(first), " "), longestOpening)))
		}
	}
	return g.Group{h.Div(h.Class("told"), told),
		h.P(h.Class("quiet"), g.Text(v.whoseWords(c)), rest,
			g.Text(" Exhibit adds: "), o.setting.say(" ").then(o.advice).node(), g.Text(" "+simulated))}
}

func (v View) whoseWords(c *bundle.Case) string {
	text := "Those are the words of " + authorName(c, c.Triage.Summary.Credit)
	if v.Shown().Case.Triage.Summary.Text.Withheld {
		text += ", as the publisher gives them"
	}
	return text + "."
}

func (v View) printOpening(p *printer, c *bundle.Case, o opening) {
	p.line("%s%s", CaseTitle(c), titleCredit(c))
	p.line("")
	sentences := []sentence{o.setting, o.acts, o.advice}
	if text, isWritten := examinersSummary(c); isWritten {
		for _, line := range linesOf(text) {
			p.line("| %s", line)
		}
		p.line("%s Exhibit adds:", v.whoseWords(c))
		sentences[1] = nil
	}
	for _, s := range sentences {
		if len(s) > 0 {
			p.line("%s", s)
		}
	}
	p.line("(%s)", o.basis)
}
