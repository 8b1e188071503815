package report

import (
	"strconv"
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"exhibit/internal/base/display"
)

// No list is cut without a way to the rest. A short one has it in a fold, and a long one asks the module.

const (
	mostListed = 20
	listChunk  = 200
)

// some is for a list that is never very long. It folds the end into a details element, which HTML does not allow in a paragraph.
func some[T any](items []T, separator string, show func(T) g.Node) g.Node {
	if len(items) == 0 {
		return g.Text("None.")
	}
	nodes, between := make(g.Group, 0, 2*len(items)), g.Text(separator)
	for i, item := range items {
		nodes = append(nodes, g.If(i > 0 && i != mostListed, between), show(item))
	}
	if len(items) <= mostListed {
		return nodes
	}
	left := display.Number(len(items) - mostListed)
	return g.Group{nodes[:2*mostListed], g.Text(" "),
		h.Details(h.Class("rest control"), h.Summary(g.Text("Show the other "+left)), nodes[2*mostListed:]),
		h.Span(h.Class("on-paper"), g.Text("and "+left+" more in the case file"))}
}

// A listing may be of any length.
type listing struct {
	// name is unique in the page. If the items can be linked to, each one's id is the name, a hyphen and a number.
	// The name of a listing inside an item starts with that id.
	name string
	// total counts the items, and first those that are shown at once, and printed.
	total, first int
	// item returns one element.
	item func(i int) g.Node
	// rest names the last n items, such as "3 more files".
	rest func(n int) string
	// columns is the number of cells, if the items are rows of a table.
	columns int
}

func more(noun string) func(int) string {
	return func(n int) string { return display.Count(n, "more "+noun) }
}

// A continuation is the piece of one listing that a reader has asked for.
type continuation struct {
	name string
	from int
	node g.Node
}

// More returns the items of a listing that follow those which are shown.
func (v View) More(name string, from int) g.Node {
	v.wanted = &continuation{name, from, g.Group{}}
	v.Body()
	return v.wanted.node
}

func (v View) list(l listing) g.Node {
	if w := v.wanted; w != nil && w.name == l.name && 0 <= w.from && w.from < l.total {
		w.node = v.items(l, w.from, w.from+listChunk)
	}
	// The wanted listing may stand inside an item that is not shown at once.
	if l.total <= l.first || v.wanted != nil && strings.HasPrefix(v.wanted.name, l.name+"-") {
		return v.items(l, 0, l.total)
	}
	return g.Group{v.items(l, 0, l.first), l.holder("on-paper", g.Text("In the case file: "+l.rest(l.total-l.first)+"."))}
}

func (v View) items(l listing, from, to int) (nodes g.Group) {
	for i := from; i < min(to, l.total); i++ {
		nodes = append(nodes, l.item(i))
	}
	switch {
	case to >= l.total:
		return nodes
	case !v.isLive():
		return append(nodes, l.holder("control", g.Text(capital(l.rest(l.total-to))+", to be read here once the page has checked itself.")))
	}
	return append(nodes, l.holder("control", h.Button(h.Type("button"), h.Data("list", l.name), h.Data("more", strconv.Itoa(to)), g.Text("Show "+l.rest(l.total-to)))))
}

func (l listing) holder(class string, content g.Node) g.Node {
	if l.columns > 0 {
		return h.Tr(h.Class("more "+class), h.Td(), h.Td(h.ColSpan(strconv.Itoa(l.columns-1)), content))
	}
	return h.Div(h.Class("more "+class), content)
}

// inline lists items in a line, with commas.
func (v View) inline(name string, total int, noun string, item func(i int) g.Node) g.Node {
	return v.list(listing{name: name, total: total, first: 8, rest: more(noun), item: func(i int) g.Node {
		return h.Span(item(i), g.If(i < total-1, g.Text(", ")))
	}})
}
