package report

import (
	"fmt"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"exhibit/bundle"
)

// Body returns everything that a reader sees of the view.
func (v View) Body() g.Node {
	var content g.Group
	if b := v.Shown(); b == nil {
		content = g.Group{v.masthead(nil), g.If(v.Self, h.H1(g.Text("Case record"))), v.status(), v.checks(), v.when()}
	} else {
		told, _ := Told(b)
		c, reviews, narratives := b.Case, v.reviews(), narrativesOf(told)
		content = g.Group{
			h.Div(h.ID("summary"), v.aroundVerdict(v.masthead(b), v.summary(c, narratives, reviews))), v.contents(len(narratives) > 0),
			v.narrativeSection(told, narratives), v.response(told), v.indicators(told), v.reasons(told), v.corrections(c), v.reviewSection(reviews), notesSection(c), v.blindSpots(b),
			v.findings(c), v.connections(c), v.gate(c), v.warrantSection(), historySection(c), v.steps(b), v.recordsSection(), v.sources(c),
			v.confirming(b), v.when(), v.checks(), v.seal(b), v.declaration(b),
			g.If(v.isLive(), g.Group{h.Div(h.ID("appendix")), h.Div(h.ID("what-if"), h.Role("status"), h.Data("fingerprint", b.Fingerprint.String()))}),
		}
	}
	// On paper the first line heads every page.
	article := h.Article(h.Div(h.Class("running"), h.P(g.Text(v.runningHead()))), h.Div(h.Class("sheet"), content))
	if v.Self {
		return h.Main(article)
	}
	return article
}

// aroundVerdict puts the verdict after the story in a case's page, and first in verify.html, whose reader came for it.
func (v View) aroundVerdict(opening ...g.Node) g.Node {
	if v.Self {
		return g.Group{g.Group(opening), v.status()}
	}
	return g.Group{v.status(), g.Group(opening)}
}

// isLive reports whether the module is there to answer the page's controls.
func (v View) isLive() bool { return v.Report != nil }

// isFull is false for a site's page before its module runs. A site has thousands
// of pages, so the pictures and the steps are left for the module to add.
func (v View) isFull() bool { return v.isLive() || v.Alone }

func (v View) runningHead() string {
	b := v.Shown()
	if b == nil {
		return "Exhibit · " + v.heading()
	}
	text := fmt.Sprintf("%s · Case %s, revision %d · %s", b.Manifest.Marking, b.Manifest.Case, b.Manifest.Revision, v.heading())
	if b.Manifest.Synthetic {
		text += " · Synthetic"
	}
	return text
}

func (v View) masthead(b *bundle.Bundle) g.Node {
	name := h.Span(h.Strong(g.Text("Exhibit")), g.Text(" · sealed case record"))
	links := g.If(v.Self && !v.Alone, g.Group{link("../"+bundle.IndexPath, "All cases"), link("../"+bundle.VerifierPath, "Verify a copy")})
	if b == nil {
		return g.If(v.Self, Masthead(name, links))
	}
	return g.Group{
		Masthead(name, links, Marking(b.Manifest.Marking)),
		g.If(b.Manifest.Synthetic, Banner("Synthetic.", "This evidence was made up. No such incident took place.")),
		g.If(len(b.Withheld) == 0 && !b.Manifest.Synthetic, PrivateBanner("copy")),
		publicBanner(b),
	}
}

func (v View) contents(hasNarrative bool) g.Node {
	return h.Nav(h.Aria("label", "Contents"),
		g.If(hasNarrative, link("#story", "What happened")), link("#response", "Response"), link("#why", "Why"), link("#blind-spots", "Blind spots"), link("#findings", "Findings"),
		g.If(v.isFull(), link("#steps", "Every step")), link("#evidence", "Records"), link("#files", "Files"),
		link("#confirm", "How to confirm it"), g.If(v.isLive(), link("#break", "Break it yourself")), v.draftButton(),
	)
}
