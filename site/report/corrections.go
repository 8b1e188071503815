package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"exhibit/bundle"
	"exhibit/internal/base/display"
)

// What was changed in a case after the agents' work, and what came before this revision.

// An overruling is a label that was replaced, with the author and the reasons of the next.
type overruling struct {
	bundle.Overruled
	by    bundle.Credit
	label bundle.Label
	why   bundle.Part[bundle.Text]
}

func overrulings(c *bundle.Case) (list []overruling) {
	t := &c.Triage
	for i, o := range t.Overruled {
		next := bundle.Overruled{Label: t.Label, Reasons: t.Reasons, Credit: t.Credit}
		if i+1 < len(t.Overruled) {
			next = t.Overruled[i+1]
		}
		list = append(list, overruling{o, next.Credit, next.Label, next.Reasons})
	}
	return list
}

// hasOutsideVote reports whether a person or an assistant has voted on a finding.
func hasOutsideVote(f *bundle.Finding) bool {
	return slices.ContainsFunc(f.Votes, func(vote bundle.Vote) bool { return vote.By != 0 })
}

// correctionText is "" unless an examiner or an assistant changed something.
func correctionText(c *bundle.Case) string {
	type work struct {
		was           string
		added, struck int
	}
	works := make([]work, len(c.Investigation.Contributions)+1)
	for _, o := range overrulings(c) {
		if o.Label != o.label {
			works[o.by.By].was = LabelNames[o.Label]
		}
	}
	for _, f := range c.Findings() {
		works[f.By].added++
		for _, vote := range slices.Backward(f.Votes) {
			if vote.Author == bundle.ByExaminer {
				if vote.Status == bundle.Refuted {
					works[vote.By].struck++
				}
				break
			}
		}
	}
	// One examiner may have worked on the case several times.
	var authors []string
	workOf := map[string]work{}
	for i := range c.Investigation.Contributions {
		who, w := contributorName(c, i), works[i+1]
		sum, isKnown := workOf[who]
		if w == (work{}) {
			continue
		}
		if !isKnown {
			authors = append(authors, who)
		}
		if w.was != "" {
			sum.was = w.was
		}
		workOf[who] = work{sum.was, sum.added + w.added, sum.struck + w.struck}
	}
	var sentences []string
	for _, who := range authors {
		var did []string
		w := workOf[who]
		if w.was != "" {
			did = append(did, "overruled “"+w.was+"”")
		}
		if w.struck > 0 {
			did = append(did, "refuted "+display.Count(w.struck, "finding"))
		}
		if w.added > 0 {
			did = append(did, "added "+display.Count(w.added, "finding"))
		}
		sentences = append(sentences, capital(who)+" "+inWords(did)+".")
	}
	if n := len(c.Remediation.Withdrawn); n > 0 {
		sentences = append(sentences, "Withdrawn: "+display.Count(n, "action")+".")
	}
	return strings.Join(sentences, " ")
}

// corrections has all that was overruled, with who did it and why.
func (v View) corrections(c *bundle.Case) g.Node {
	findings := c.Findings()
	var touched []int
	for i, f := range findings {
		if f.By != 0 || hasOutsideVote(f) {
			touched = append(touched, i+1)
		}
	}
	lines, withdrawn := lifeLines(c), c.Remediation.Withdrawn
	if len(lines)+len(touched)+len(withdrawn) == 0 {
		return nil
	}
	return section("corrections", "Corrections and revisions", g.If(len(lines) > 0, h.Dl(terms(lines))),
		g.If(len(touched) > 0, Table([]string{"Finding", "What it says, and who added or disputed it"},
			v.list(listing{name: "correction", total: len(touched), first: 10, columns: 2, rest: more("finding"), item: func(i int) g.Node {
				f := findings[touched[i]-1]
				return h.Tr(h.Td(findingLink(touched[i])), h.Td(h.Div(h.Class(string(f.Status)), h.Span(h.Class("statement"), g.Text(prose(f.Statement)))),
					quiet("Made"+byline(c, f.Credit)+". "+standingText(f)+"."),
					g.Map(f.Votes, func(vote bundle.Vote) g.Node { return g.If(vote.By != 0, h.P(g.Text(voteText(c, vote)))) })))
			}}))),
		g.If(len(withdrawn) > 0, g.Group{h.H3(g.Text("Withdrawn, and no longer proposed")), v.actions(c, "withdrawn", withdrawn)}),
	)
}

var revisionReasons = map[string]string{
	"evidence":  "the evidence changed",
	"settings":  "the settings changed",
	"release":   "a later release judged it again",
	"fallback":  "a step that had failed was run again",
	"rejection": "an earlier revision stands against closing it",
	"examiner":  "an examiner worked on it",
}

// lifeLines are names and values, for pages and terminals.
func lifeLines(c *bundle.Case) (lines [][2]string) {
	if f := c.Intake.Follows; f != nil {
		lines = append(lines, [2]string{"Why it was revised", followsText(f, c.Revision-1)})
	}
	for _, o := range overrulings(c) {
		heading, verb := "Overruled", "changed it to “"+LabelNames[o.label]+"”"
		if o.label == o.Label {
			heading, verb = "Concluded again", "came to the same label"
		}
		lines = append(lines, [2]string{heading, fmt.Sprintf("“%s”%s: %s %s %s: %s",
			LabelNames[o.Label], byline(c, o.Credit), prose(o.Reasons), capital(authorName(c, o.by)), verb, prose(o.why))})
	}
	if into := c.Intake.MergedInto; into != nil {
		lines = append(lines, [2]string{"Merged into", "The incident " + prose(*into) + "."})
	}
	return lines
}

func revisionReason(f *bundle.Follows) string {
	return capital(bundle.List(f.Reasons, func(name string) string {
		return cmp.Or(revisionReasons[name], "for the reason “"+idText(name)+"”")
	})) + "."
}

func isRevived(f *bundle.Follows) bool { return f.Held && slices.Contains(f.Reasons, bundle.Revival) }

func followsText(f *bundle.Follows, before int) string {
	if isRevived(f) {
		return fmt.Sprintf("The case was erased up to revision %d, and was then brought back from its evidence. What the erased revisions concluded is not known.", before)
	}
	sentences := []string{revisionReason(f)}
	if f.Note != nil {
		sentences = append(sentences, "The sealer’s note: “"+prose(*f.Note)+"”")
	}
	sentences = append(sentences, fmt.Sprintf("Revision %d was “%s”, with the challenge “%s” and the gate “%s”.", before, LabelNames[f.Label], f.Verdict, f.Route))
	if f.Rejected {
		sentences = append(sentences, "A reviewer rejected it.")
	}
	if f.Held {
		sentences = append(sentences, "An earlier revision was a true positive, was rejected or was erased.")
	}
	return strings.Join(sentences, " ")
}
