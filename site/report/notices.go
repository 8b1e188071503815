package report

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"exhibit/bundle"
	"exhibit/internal/base/display"
	"exhibit/verifier"
	"exhibit/verifier/warrant"
)

// A notice is what a reader must know beside the conclusion, and is set as large.
type notice struct {
	tone       verifier.Result
	lead, text string
	// target is the section that says more.
	target string
}

func (v View) notices(c *bundle.Case, reviews []verifier.Review) (list []notice) {
	if later := v.judgement().Later(); later > 0 {
		list = append(list, notice{verifier.Fail, "Superseded.", fmt.Sprintf("The contract lists revision %d of this case. Ask for that one.", later), "#when"})
	}
	if at := slices.IndexFunc(reviews, func(r verifier.Review) bool { return !r.Approves }); at >= 0 {
		list = append(list, notice{verifier.Fail, "A review rejects this.", reviewText(reviews[at]), "#reviews"})
	} else if v.judgement().HoldsRejection() {
		list = append(list, notice{verifier.Fail, "Rejected,", "says the contract on the chain. This copy lacks that review, and no approval in it stands.", "#when"})
	}
	if text := correctionText(c); text != "" {
		lead := "Added to." // an assistant can correct nothing by itself
		if slices.ContainsFunc(c.Investigation.Contributions, func(given bundle.Contribution) bool { return given.Author == bundle.ByExaminer }) {
			lead = "Corrected."
		}
		list = append(list, notice{verifier.Unknown, lead, text, "#corrections"})
	} else if f := c.Intake.Follows; f != nil && isRevived(f) {
		list = append(list, notice{verifier.Unknown, "Brought back.", "Its earlier revisions were erased.", "#corrections"})
	} else if f != nil {
		list = append(list, notice{verifier.Unknown, "Revised.", fmt.Sprintf("%s Revision %d was “%s”.", revisionReason(f), c.Revision-1, LabelNames[f.Label]), "#corrections"})
	} else if c.Revision > 1 {
		list = append(list, notice{verifier.Unknown, "Revised.", "This is revision " + strconv.Itoa(c.Revision) + ". It does not say why it was made.", "#seal"})
	}
	if f := c.Intake.Follows; f != nil && f.Rejected {
		list = append(list, notice{verifier.Unknown, "Rejected before.", fmt.Sprintf("A reviewer rejected revision %d.", c.Revision-1), "#corrections"})
	}
	if into := c.Intake.MergedInto; into != nil {
		list = append(list, notice{verifier.Unknown, "Merged", "into the incident “" + shorten(prose(*into), 70) + "”.", "#corrections"})
	}
	if text := v.releasedText(); text != "" {
		list = append(list, notice{verifier.Unknown, "A warrant was used.", text, "#warrants"})
	}
	return list
}

func (n notice) node() g.Node {
	return h.P(h.Class("notice "+string(n.tone)), mark(n.tone, n.lead), g.Text(" "+n.text+" "), h.A(h.Class("control"), h.Href(n.target), g.Text("Details")))
}

func (v View) releasedText() string {
	released := slices.DeleteFunc(slices.Clone(v.heldWarrants()), func(w warrant.Held) bool { return w.Outcome == nil || !w.Outcome.Released() })
	if len(released) == 0 {
		return ""
	}
	names := distinct(each(released, func(w warrant.Held) string { return "“" + words(w.Name) + "”" }))
	text := "It released the simulated action " + inWords(names)
	if len(released) > 1 {
		text = display.Number(len(released)) + " of them released the simulated actions " + inWords(names)
	}
	if slices.ContainsFunc(released, func(w warrant.Held) bool { return !w.Trusted }) {
		text += ", under a key that is not known to be a gateway’s"
	}
	return text + "."
}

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
	deedsOf := map[string]work{}
	for i, given := range c.Investigation.Contributions {
		who, w := authorName(c, bundle.Credit{Author: given.Author, By: i + 1}), works[i+1]
		sum, isKnown := deedsOf[who]
		if w == (work{}) {
			continue
		}
		if !isKnown {
			authors = append(authors, who)
		}
		if w.was != "" {
			sum.was = w.was
		}
		deedsOf[who] = work{sum.was, sum.added + w.added, sum.struck + w.struck}
	}
	var sentences []string
	for _, who := range authors {
		var did []string
		w := deedsOf[who]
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
	return part("corrections", "Corrections and revisions", g.If(len(lines) > 0, h.Dl(terms(lines))),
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

// kindWords has the plain words for each kind of part, in the order in which a reader misses them.
var kindWords = []struct {
	kind bundle.Kind
	noun string
}{
	{bundle.KindRecord, "record"}, {bundle.KindQuote, "quoted value"}, {bundle.KindStatement, "statement"}, {bundle.KindSource, "file description"},
	{bundle.KindTarget, "target"}, {bundle.KindBody, "passage"}, {bundle.KindIncident, "incident name"}, {bundle.KindNote, "note"},
	{bundle.KindOriginal, "original file"}, {bundle.KindAbsence, "search"}, {bundle.KindRule, "rule"}, {bundle.KindPrompt, "prompt"}, {bundle.KindReply, "reply"},
}

// withheldText says what a copy leaves out, most of all first.
func withheldText(b *bundle.Bundle, most int) string {
	left := maps.Clone(b.Withheld)
	var items []string
	for _, k := range kindWords {
		if n := left[k.kind]; n > 0 && len(items) < most {
			items = append(items, count(n, k.noun))
			if k.kind == bundle.KindRecord {
				items[len(items)-1] = display.Number(n) + " of its " + display.Count(len(b.Case.Records), "record")
			}
			delete(left, k.kind)
		}
	}
	others := 0
	for _, n := range left {
		others += n
	}
	if others > 0 {
		items = append(items, display.Count(others, "other part"))
	}
	text := inWords(items) + "."
	if n := len(b.Case.Masked); n > 0 {
		text += " Of those records, " + display.Number(n) + " are shown with some values masked."
	}
	return text
}

func publicBanner(b *bundle.Bundle) g.Node {
	if text := storyText(b); text != "" {
		return Banner("Public story.", text)
	}
	if len(b.Withheld) == 0 {
		return nil
	}
	return Banner("Public copy.", "It withholds "+withheldText(b, 3)+" What rests on them cannot be checked here: ask the sealer for the full copy.")
}
