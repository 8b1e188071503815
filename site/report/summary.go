package report

import (
	"fmt"
	"slices"
	"strings"

	"golang.org/x/crypto/ssh"
	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"exhibit/bundle"
	"exhibit/internal/base/display"
	"exhibit/internal/evidence/coverage"
	"exhibit/verifier"
)

// The first screen is for a clerk. It has no word of the trade.

func (v View) summary(c *bundle.Case, stories []story, reviews []verifier.Review) g.Node {
	told, _ := Told(v.Shown())
	kicker := g.Group{g.Text("Incident "), g.El("bdi", g.Text(shorten(c.Intake.Incident.Value, 70)))}
	if c.Intake.Incident.Withheld {
		kicker = g.Group{g.Text("Case " + ShortKey(c.Key))}
	}
	notices := v.notices(c, reviews)
	isRejected := slices.ContainsFunc(reviews, func(r verifier.Review) bool { return !r.Approves }) || v.judgement().HoldsRejection()
	return g.Group{
		h.P(h.Class("what"), kicker, g.If(c.Revision > 1, g.Textf(" · revision %d", c.Revision)), g.Text(titleCredit(c))),
		v.retold(h.H1(g.El("bdi", g.Text(CaseTitle(told)))), h.Div(h.ID("opening"), v.openingNode(told, v.opening(told, stories)))),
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
			told = h.P(g.Text(shorten(strings.Join(strings.Fields(first), " "), longestOpening)))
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

// An answerLine is one line of the first screen.
type answerLine struct {
	tone          verifier.Result
	status, words string
}

func open(words string) answerLine { return answerLine{verifier.Unknown, "Not established.", words} }

var unchecked = answerLine{verifier.Unknown, "Not checked.", ""}

func (v View) answers(b *bundle.Bundle) g.Node {
	row := func(question string, a answerLine, target, how string) g.Node {
		return h.Tr(h.Th(g.Attr("scope", "row"), g.Text(question)), h.Td(mark(a.tone, a.status), g.Text(" "+a.words)), h.Td(link(target, how)))
	}
	whenAt := "#confirm"
	if v.isLive() {
		whenAt = "#when"
	}
	return h.Table(h.ID("answers"), h.TBody(
		row("Is it unchanged?", v.unchanged(), "#confirm", "Check it independently"),
		row("Who sealed it?", v.sealedBy(b), "#confirm", "Compare the key"),
		row("When was it sealed?", v.existed(), whenAt, "Ask an outside clock"),
		row("Are the quotes found?", v.quotesFound(b.Case), "#findings", "Open a finding"),
		row("How much was seen?", seen(b.Case), "#blind-spots", "See the blind spots"),
	))
}

func (v View) unchanged() answerLine {
	if v.Report == nil {
		return unchecked
	}
	switch result, _ := v.Report.Answer(verifier.Unchanged); {
	case result != verifier.Pass:
		return open("Part of this copy could not be checked.")
	case v.Arrived != AsWritten:
		return arrivalWords[v.Arrived]
	case v.Report.Check(verifier.CheckStory) != nil:
		return answerLine{verifier.Unknown, "In part.", "The sealed parts are. The publisher’s words were not sealed."}
	case v.Self:
		return answerLine{verifier.Pass, "Yes,", "by this page’s own check."}
	case len(v.Report.Bundle.Withheld) > 0:
		return answerLine{verifier.Pass, "Yes.", "All that it shows is as it was sealed."}
	}
	return answerLine{verifier.Pass, "Yes.", "It is as it was sealed."}
}

func (v View) sealedBy(b *bundle.Bundle) answerLine {
	key := "the key " + ssh.FingerprintSHA256(b.Sealer)[len("SHA256:"):][:12] + "…"
	switch {
	case v.Report == nil:
		return answerLine{verifier.Unknown, unchecked.status, "It names " + key}
	case v.Report.Check(verifier.CheckSealer).Result == verifier.Pass:
		return answerLine{verifier.Pass, "A key that you trust:", key}
	}
	return open("It names " + key)
}

func (v View) quotesFound(c *bundle.Case) answerLine {
	if v.Report == nil {
		return unchecked
	}
	all := c.Citations()
	missing := countIf(all, func(q *bundle.Citation) bool { return !q.Holds })
	switch {
	case v.Report.Check(verifier.CheckQuotes).NeedsWithheld():
		return open("This copy withholds quotes or their records, so they cannot be looked up.")
	case v.Report.Check(verifier.CheckQuotes).Result != verifier.Pass:
		return open("They were judged by rules that you have not accepted.")
	case len(all) == 0:
		return answerLine{verifier.Unknown, "None.", "The agents quoted nothing."}
	case missing == 0:
		return answerLine{verifier.Pass, "Yes.", fmt.Sprintf("Each was looked up in its record: %s in all.", display.Number(len(all)))}
	}
	return answerLine{verifier.Unknown, fmt.Sprintf("%s of %s.", display.Number(len(all)-missing), display.Number(len(all))), "The others are not in the evidence, and carry no weight."}
}

// seen is the sealer's word, and so is never shown as a pass.
func seen(c *bundle.Case) answerLine {
	read, _, kept := c.Counts()
	a := answerLine{status: "All " + display.Number(read) + " records,", words: "by the sealer’s word."}
	// What the agents were shown is sealed only of the records that are kept.
	if unseen := coverage.Count(unseenSpans(c)); unseen > 0 {
		a.tone, a.status = verifier.Unknown, display.Number(read-unseen)+" of "+display.Count(read, "record")+","
	} else if read == 1 {
		a.status = "The one record,"
	}
	if n := unexamined(c); n > 0 {
		a.tone, a.words = verifier.Unknown, a.words+" No rule examined "+display.Number(n)+" of them."
	}
	if kept < read {
		a.words += " The case keeps " + display.Number(kept) + "."
	}
	if unread := unreadSources(c); len(unread) > 0 {
		a.words += fmt.Sprintf(" %s of %s not fully read", display.Number(len(unread)), display.Count(len(coverage.Evidence(c)), "file"))
		if s := &c.Intake.Sources[unread[0]-1]; lossRank(s) < len(keyLogs) {
			a.tone, a.words = verifier.Unknown, a.words+", such as “"+shortFileName(s.File.Value.Name)+"”"
		}
		a.words += "."
	}
	return a
}
