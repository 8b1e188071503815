package report

import (
	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"exhibit/bundle"
	"exhibit/verifier"
)

// Table returns a table with a row of headings. It scrolls sideways on a phone.
func Table(headings []string, rows g.Node) g.Node {
	return h.Div(h.Class("wide"), h.Table(
		h.THead(h.Tr(g.Map(headings, func(text string) g.Node { return h.Th(g.Text(text)) }))),
		h.TBody(rows),
	))
}

// Masthead is the line above a page's title.
func Masthead(children ...g.Node) g.Node { return h.Div(h.Class("masthead"), g.Group(children)) }

// Marking shows a Traffic Light Protocol label.
func Marking(m bundle.Marking) g.Node { return h.Span(h.Class("marking"), g.Text(string(m))) }

// Banner is a notice that starts with a word or two in bold.
func Banner(lead, text string) g.Node {
	return h.P(h.Class("banner"), h.Strong(g.Text(lead)), g.Text(" "+text))
}

// PrivateBanner marks whatever holds the evidence in full.
func PrivateBanner(what string) g.Node {
	return Banner("Private.", "This "+what+" holds the evidence in full. Do not publish it.")
}

// section is a section that can be linked to.
func section(id, title string, children ...g.Node) g.Node {
	return h.Section(h.ID(id), h.H2(link("#"+id, title)), g.Group(children))
}

// onScreen is left off paper.
func onScreen(children ...g.Node) g.Node { return h.Div(h.Class("control"), g.Group(children)) }

func onPaper(children ...g.Node) g.Node { return h.Div(h.Class("on-paper"), g.Group(children)) }

// tool holds controls, and is left off paper.
func tool(title string, children ...g.Node) g.Node {
	return h.Div(h.Class("tool control"), h.H3(g.Text(title)), g.Group(children))
}

func fileInput(id, label string) g.Node {
	return h.P(h.Label(g.Text(label), h.Input(h.Type("file"), h.ID(id))))
}

func link(target, text string) g.Node { return h.A(h.Href(target), g.Text(text)) }

// mark gives words the colour of a result. They must state the result too, for a reader who sees no colour.
func mark(tone verifier.Result, text string) g.Node { return h.B(h.Class(string(tone)), g.Text(text)) }

func term(name string, children ...g.Node) g.Node {
	return g.Group{h.Dt(g.Text(name)), h.Dd(children...)}
}

// terms takes names and values.
func terms(lines [][2]string) g.Node {
	return g.Map(lines, func(line [2]string) g.Node { return term(line[0], g.Text(line[1])) })
}

func cells(texts ...string) g.Node {
	return g.Map(texts, func(text string) g.Node { return h.Td(g.Text(text)) })
}

func quiet(text string) g.Node { return h.P(h.Class("quiet"), g.Text(text)) }

// evidence sets a value apart from our own words. Its style also keeps right-to-left text from reordering them.
func evidence(text string) g.Node { return h.Code(g.Text(text)) }

func evidenceList(texts []bundle.Text) g.Node {
	return some(texts, ", ", func(text bundle.Text) g.Node { return evidence(clip(text)) })
}

// unlessWithheld shows a part's value, or the mark of a withheld one.
func unlessWithheld[T any](p bundle.Part[T], show func(T) g.Node) g.Node {
	if p.Withheld {
		return g.Text(withheld)
	}
	return show(p.Value)
}
