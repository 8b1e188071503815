package report

import (
	"fmt"
	"slices"
	"strconv"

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
		list = append(list, notice{verifier.Unknown, "Merged", "into the incident “" + Shorten(prose(*into), 70) + "”.", "#corrections"})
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
	names := distinct(each(released, func(w warrant.Held) string { return "“" + idText(w.Name) + "”" }))
	text := "It released the simulated action " + inWords(names)
	if len(released) > 1 {
		text = display.Number(len(released)) + " of them released the simulated actions " + inWords(names)
	}
	if slices.ContainsFunc(released, func(w warrant.Held) bool { return !w.Trusted }) {
		text += ", under a key that is not known to be a gateway’s"
	}
	return text + "."
}
