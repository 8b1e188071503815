package report

import (
	"strconv"

	"golang.org/x/crypto/ssh"
	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"exhibit/bundle"
	"exhibit/internal/base/display"
	"exhibit/verifier"
)

// confirming tells a reader how to check the case without trusting the page.
func (v View) confirming(b *bundle.Bundle) g.Node {
	return section("confirm", "How to confirm it",
		h.P(g.Text("Get two things from the sealer, by another way than this copy came: their key, and a cover sheet or the fingerprint. Compare them with these.")),
		h.Dl(
			term("Fingerprint", evidence(b.Fingerprint.String())),
			term("Key in this copy", evidence(ssh.FingerprintSHA256(b.Sealer))),
		),
		h.P(g.Text("A forged page could display anything, so also give the file and that key to a verifier of your own: your own copy of verify.html, or "),
			evidence("exhibit verify FILE --trust KEY"), g.Text(". That checks any anchor or timestamp too, if you ask it to.")),
		h.P(g.Text("These checks cannot show that the records are those of the original files, or that no record or finding was left out. A replay settles that. "+
			"Give the full case and its originals to Exhibit’s replay.html, which needs no network, or to "), evidence("exhibit replay FILE ORIGINALS"), g.Text(".")),
		g.If(v.isLive(), tool("Match another copy",
			fileInput("other-copy", "Choose another bundle or page, such as the full copy of a published case. It stays on this computer."),
			h.Div(h.ID("other-result"), h.Role("status")))),
	)
}

// checks is also the record, on paper, of which checks ran, on what, and when.
func (v View) checks() g.Node {
	if v.Report == nil {
		return nil
	}
	on := g.Text("The bundle in this page, by the page’s own verifier.")
	if !v.Self {
		on = g.Group{evidence(clip(v.Checked.Name)), g.Text(", with the SHA-256 "), evidence(v.Checked.SHA256.String())}
	}
	return section("checks", "Checks",
		h.Dl(term("Run on", on), term("Run at", g.Text(timeText(v.Checked.At)+", by this computer’s clock."))),
		g.Map(verifier.Questions, func(q verifier.Question) g.Node {
			result, checks := v.Report.Answer(q)
			if len(checks) == 0 {
				return nil
			}
			return h.Details(h.Class("row"), g.If(result == verifier.Fail, g.Attr("open")),
				h.Summary(h.Span(g.Text(q.Title)), g.Text(" "), mark(result, answerText(q, result))), checkTable(checks))
		}))
}

func checkTable(checks []verifier.Check) g.Node {
	return Table([]string{"Check", "Result", "Detail"}, g.Map(checks, func(c verifier.Check) g.Node {
		return h.Tr(h.Data("check", c.ID), cells(c.ID), h.Td(mark(c.Result, string(c.Result))), cells(display.Visible(c.Detail)))
	}))
}

func (v View) seal(b *bundle.Bundle) g.Node {
	m, c := &b.Manifest, b.Case
	return section("seal", "The seal",
		h.Dl(
			term("Case", evidence(m.Case.String()), g.Text(", revision "+strconv.Itoa(m.Revision))),
			g.If(m.Revision > 1, term("Revision before", evidence(m.Previous.String()))),
			term("Sealed", g.Text(timeText(c.Times[len(c.Times)-1])+" by the sealer’s own clock, with Exhibit "+c.Intake.Release)),
		),
		g.Iff(v.isFull(), func() g.Node { return onScreen(treePicture(b), chainPicture(b, intact)) }),
		g.Iff(v.isLive(), func() g.Node { return breakForm(b.Case) }),
	)
}
