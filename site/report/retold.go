package report

import (
	"golang.org/x/crypto/ssh"
	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"exhibit/bundle"
)

const publishersWord = "In the publisher’s words, which cannot be checked against the seal"

// Told returns a case as its publisher tells it or, if the copy has no story, as it is.
// Whatever is made from a story must be shown as the publisher's word.
func Told(b *bundle.Bundle) (_ *bundle.Case, isRetold bool) {
	if s, _ := b.Story(); s != nil {
		return s.Case, true
	}
	return b.Case, false
}

// retold sets apart what was made from a story. Its frame and heading are ours, and no text in it can reach past them.
func (v View) retold(nodes ...g.Node) g.Node {
	if _, isRetold := Told(v.Shown()); !isRetold {
		return g.Group(nodes)
	}
	return h.Div(h.Class("retold"), h.P(g.Text(publishersWord)), g.Group(nodes))
}

// indicators is the section for those that a publisher gives in place of withheld ones. Sealed ones are listed under the connections.
func (v View) indicators(told *bundle.Case) g.Node {
	if sealed := v.Shown().Case.Investigation.Indicators; sealed == nil || !sealed.Withheld {
		return nil
	}
	table := v.indicatorTable(told)
	return g.If(table != nil, section("indicators", "Indicators", v.retold(table)))
}

// retoldHeadline gives the publisher's words for a finding whose statement is withheld, if there are any.
func (v View) retoldHeadline(e *entry) g.Node {
	told, _ := Told(v.Shown())
	if !e.Statement.Withheld || told == v.Shown().Case || told.Findings()[e.number-1].Statement.Withheld {
		return g.Text(e.headline)
	}
	headline, _ := headlineOf(told, told.Findings()[e.number-1])
	return g.Group{h.I(g.Text("In the publisher’s words: ")), g.El("bdi", g.Text(headline))}
}

func retoldText(b *bundle.Bundle) string {
	s, _ := b.Story()
	if s == nil {
		return ""
	}
	text := "Stand-ins such as [account 1] and [host 2] take the place of names. They, and the words around them, are the publisher’s word. " +
		"The conclusion, the weights and the names of the actions are as sealed, and most of the evidence is withheld."
	if !bundle.SameKey(s.Signer, b.Sealer) {
		text += " The story is signed with the key " + ssh.FingerprintSHA256(s.Signer) + ", which is not the one that sealed the case."
	}
	return text
}
