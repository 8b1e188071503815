package report

import (
	"fmt"

	"golang.org/x/crypto/ssh"
	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"exhibit/bundle"
	"exhibit/internal/base/display"
	"exhibit/internal/evidence/coverage"
	"exhibit/verifier"
)

// An answerLine answers one of the questions on the first screen.
type answerLine struct {
	tone          verifier.Result
	status, words string
}

func notEstablished(words string) answerLine {
	return answerLine{verifier.Unknown, "Not established.", words}
}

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
		row("How much was seen?", howMuchSeen(b.Case), "#blind-spots", "See the blind spots"),
	))
}

func (v View) unchanged() answerLine {
	if v.Report == nil {
		return unchecked
	}
	switch result, _ := v.Report.Answer(verifier.Unchanged); {
	case result != verifier.Pass:
		return notEstablished("Part of this copy could not be checked.")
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
	return notEstablished("It names " + key)
}

func (v View) quotesFound(c *bundle.Case) answerLine {
	if v.Report == nil {
		return unchecked
	}
	all := c.Citations()
	missing := countIf(all, func(q *bundle.Citation) bool { return !q.Holds })
	switch {
	case v.Report.Check(verifier.CheckQuotes).NeedsWithheld():
		return notEstablished("This copy withholds quotes or their records, so they cannot be looked up.")
	case v.Report.Check(verifier.CheckQuotes).Result != verifier.Pass:
		return notEstablished("They were judged by rules that you have not accepted.")
	case len(all) == 0:
		return answerLine{verifier.Unknown, "None.", "The agents quoted nothing."}
	case missing == 0:
		return answerLine{verifier.Pass, "Yes.", fmt.Sprintf("Each was looked up in its record: %s in all.", display.Number(len(all)))}
	}
	return answerLine{verifier.Unknown, fmt.Sprintf("%s of %s.", display.Number(len(all)-missing), display.Number(len(all))), "The others are not in the evidence, and carry no weight."}
}

// howMuchSeen says how many records the agents saw. That is the sealer's word, so it is never shown as a pass.
func howMuchSeen(c *bundle.Case) answerLine {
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
