package report

import (
	"golang.org/x/crypto/ssh"
	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"exhibit/bundle"
	"exhibit/internal/base/display"
	"exhibit/internal/evidence/coverage"
)

// declaration fills in only what the bundle says. All that a person must attest is left blank.
func (v View) declaration(b *bundle.Bundle) g.Node {
	if !v.Declaration {
		return nil
	}
	c := b.Case
	blank := func(name string) g.Node { return term(name, h.Div(h.Class("blank"))) }
	return section("declaration", "Draft of an examiner’s declaration",
		Banner("Unsigned draft.", "Nobody has made these statements, and they have no legal effect. Strike out what you cannot attest, and take advice on the form that is needed."),
		h.Ol(
			h.Li(g.Text("I am the examiner named below, and the qualifications stated there are mine.")),
			h.Li(g.Textf("The %s listed in this record came to me in the way described below, and I did not alter them.", display.Count(len(coverage.Evidence(c)), "file"))),
			h.Li(g.Textf("I ran Exhibit %s on them, with %s, and it gave this conclusion. %s It was proposed by: %s",
				c.Intake.Release, countsText(b), conclusion(c), proposer(c))),
			h.Li(g.Text("The result was sealed with the key "), evidence(ssh.FingerprintSHA256(b.Sealer)), g.Text(", which was in my control. Its fingerprint is "), evidence(b.Fingerprint.String()), g.Text(".")),
			h.Li(g.Text("I have read the blind spots that this record lists. I have disclosed below every other run on this evidence that I know of.")),
			h.Li(g.Text("The seal shows that the record is unchanged. It does not show that the evidence is true or that the conclusion is right. No action in it was carried out by Exhibit.")),
		),
		h.Dl(blank("Name"), blank("Qualifications"), blank("How the files came"), blank("Other runs"), blank("Place and date"), blank("Signature")),
	)
}
