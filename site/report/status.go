package report

import (
	"slices"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"exhibit/internal/base/display"
	"exhibit/verifier"
	"exhibit/verifier/cover"
)

var statusWords = map[State][2]string{
	NotChecked: {"NOT CHECKED", "Nothing on this page has been checked. With scripts on, it checks itself in a moment."},
	SelfCheck:  {"This page’s self-check passed", "But a page cannot vouch for itself: see “How to confirm it”, below."},
	Confirmed:  {"Confirmed", "The case is unchanged since a key that you trust sealed it, and its quotes and gate follow from its records."},
	Incomplete: {"Incomplete: not everything could be established", "No check failed, but that is not a pass. This is what is still open:"},
	Failed:     {"FAILED: do not rely on this copy", "Its contents are not shown, since any of them may be false."},
}

func (v View) status() g.Node {
	state := v.State()
	words, causes := statusWords[state][1], v.causes(state)
	var next g.Node
	if state == Incomplete {
		next = v.nextSteps(causes)
	}
	// While the sealer is not known, the checks that are open for that reason or for withheld parts would only repeat it.
	if slices.ContainsFunc(causes, func(c verifier.Check) bool { return c.ID == verifier.CheckSealer }) {
		causes = slices.DeleteFunc(causes, func(c verifier.Check) bool {
			return c.ID == verifier.CheckWriter || c.ID == verifier.CheckStory || c.NeedsWithheld() && c.ID != verifier.CheckWithheld
		})
	}
	switch {
	case state == Incomplete && v.Cover == cover.NoMatch:
		words, causes = "Either it was mistyped, or this is another file.", nil
	case state == Incomplete && v.Alone && v.Arrived == Edited:
		words, next = "The text of this file is not what was written. Ask whoever sent it for a fresh copy.", nil
	case state == Incomplete && !slices.ContainsFunc(causes, func(c verifier.Check) bool { return !c.NeedsWithheld() }):
		words, causes = "No check failed, but this copy withholds parts, and what is withheld cannot be checked.", nil
	case state == Confirmed && v.Report.Check(verifier.CheckStory) != nil:
		words = "The sealed parts are unchanged since a key that you trust sealed them. The story is its publisher’s word, and could not be checked."
	case state == Confirmed && (!passed(v.Report, verifier.CheckQuotes) || !passed(v.Report, verifier.CheckGate)):
		words = "The case is unchanged since a key that you trust sealed it. Its quotes and gate could not be checked, because this copy withholds what they rest on."
	}
	if state == Confirmed && v.Cover == cover.Vouched {
		words += " The key is known from the cover sheet or fingerprint that you gave. You said that it reached you by another way than the case, and this rests on that."
	}
	if state == SelfCheck || state == Confirmed {
		words += " Checked at " + timeText(v.Checked.At) + "."
	}
	list := g.If(len(causes) > 0, h.Ul(g.Map(causes, func(c verifier.Check) g.Node { return h.Li(g.Text(display.Visible(c.Detail))) })))
	if state == Failed {
		list = h.Dl(term("What differs", list), term("Findings affected", g.Text(affected(causes))), term("What to do", g.Text(v.advice(causes))))
	}
	b := v.Shown()
	return h.Div(h.ID("status"), h.Class("status "+string(state)),
		h.Div(h.Role("status"), h.P(g.Text(v.heading())), h.P(g.Text(words)), list), next,
		g.Iff(b != nil, func() g.Node {
			return g.Group{v.answers(b), h.P(h.Class("caveat"), g.Text("None of this shows that the conclusion is right, or that the evidence was true when it was collected."))}
		}),
	)
}

// heading does not let a pass that excused checks read as a full one.
func (v View) heading() string {
	state := v.State()
	if state == Confirmed && slices.ContainsFunc(v.Report.Checks, func(c verifier.Check) bool { return c.Excused && c.ID != verifier.CheckWithheld }) {
		return "Confirmed as unchanged only"
	}
	if state == Incomplete && v.Cover == cover.NoMatch {
		return "Incomplete: the fingerprint does NOT match this file"
	}
	return statusWords[state][0]
}

// causes picks the checks that explain a state. For a pass, those are the checks that were excused or left open.
func (v View) causes(state State) []verifier.Check {
	if v.Report == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(v.Report.Checks), func(c verifier.Check) bool {
		switch state {
		case Failed:
			return c.Result != verifier.Fail
		case Incomplete:
			// A page has no trusted key to hold its sealer to, and its banner already says whose words a story is.
			return !c.Required || c.Result == verifier.Pass || v.Self && (c.ID == verifier.CheckSealer || c.ID == verifier.CheckStory)
		}
		return (!c.Excused || c.ID != verifier.CheckWithheld) && (v.Self || !isOfPage(c) || c.Result == verifier.Pass)
	})
}

func isOfPage(c verifier.Check) bool {
	return c.ID == verifier.CheckPage || c.ID == verifier.CheckRendered
}

func isPageAlone(failed []verifier.Check) bool {
	return !slices.ContainsFunc(failed, func(c verifier.Check) bool { return !isOfPage(c) })
}

func affected(failed []verifier.Check) string {
	var findings []int
	for _, c := range failed {
		findings = append(findings, c.Findings...)
	}
	slices.Sort(findings)
	switch {
	case len(findings) > 0:
		return "What differs is relied on by " + numbered("finding", slices.Compact(findings)) + ". Rely on no other either, in this copy."
	case isPageAlone(failed):
		return "None in the bundle, but what the page itself displays may differ from it."
	}
	return "The fault is not tied to one finding, so treat all as affected."
}

func (v View) advice(failed []verifier.Check) string {
	switch {
	case v.Cover == cover.OtherCase:
		return "See that you chose the file and the sheet that belong together. If you did, keep both as they are, and tell the sender by a telephone number or an address that you already had."
	case isPageAlone(failed) && v.Report.Bundle != nil:
		return "The bundle in the page is unchanged, but the page around it has changed. Do not open that page. " +
			"Check its .zip instead, or choose “Check only the bundle” under More options, and read the case here."
	case v.Report.Bundle != nil:
		return "Its sealed contents are unchanged, so this is no accident of copying. Keep the file as it is, and ask whoever sealed or sent it to explain."
	}
	return "Keep the file as it is, and note where it came from. Ask whoever sealed the case for a fresh copy, and check that one."
}
