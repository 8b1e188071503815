package report

import (
	"fmt"
	"html"
	"strconv"
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"exhibit/bundle"
	"exhibit/internal/base/display"
)

const (
	recordsPerPage = 10
	// recordsAtOnce need no pages, and are printed. A finding shows as many.
	recordsAtOnce = 20
	// recordsAhead are rendered into a site's page, which carries them all once already.
	recordsAhead = 5
)

func recordLink(n int) g.Node {
	if n == 0 {
		return g.Text("no such record")
	}
	return linkToRecord(n, "record "+strconv.Itoa(n))
}

func linkToRecord(n int, text string) g.Node {
	return h.A(h.Href("#record-"+strconv.Itoa(n)), h.Data("record", strconv.Itoa(n)), g.Text(text))
}

func (v View) recordsSection() g.Node {
	total := len(v.Shown().Case.Records)
	// One screenful out of many would fill pages, and prove nothing.
	isLong := v.isFull() && total > recordsAtOnce
	return part("evidence", "Records", quiet(strings.TrimSpace(countsText(v.Shown())+". "+keptText(v.Shown().Case))),
		g.If(isLong, h.P(h.Class("on-paper"), g.Text("The "+display.Count(total, "record")+" are in the bundle, and are not printed. Each finding gives the values that it quotes."))),
		g.If(v.isLive(), h.P(h.Class("control"), h.Input(h.Type("search"), h.ID("search"), h.Aria("label", "Search the records"),
			h.Placeholder("Search every field of every record"), h.AutoComplete("off"), g.Attr("spellcheck", "false")))),
		h.Div(h.ID("records"), g.If(isLong, h.Class("control")), v.Records(1)))
}

// Records returns the page of records that has record n.
func (v View) Records(n int) g.Node {
	b := v.Shown()
	if b == nil {
		return g.Group{}
	}
	c, total, size := b.Case, len(b.Case.Records), recordsPerPage
	if !v.isFull() {
		size = recordsAhead
	} else if total <= recordsAtOnce {
		size = recordsAtOnce
	}
	first := max(min(n, total)-1, 0) / size * size
	end := min(first+size, total)
	var page g.Group
	for i := first; i < end; i++ {
		page = append(page, v.record(c, i+1, nil, h.ID("record-"+strconv.Itoa(i+1)), h.TabIndex("-1")))
	}
	position := fmt.Sprintf("Records %s to %s of %s.", display.Number(first+1), display.Number(end), display.Number(total))
	switch {
	case total <= size:
		return page
	case !v.isLive():
		return g.Group{h.P(g.Text(position + " The rest are in the bundle, and can be read here once the page has checked itself.")), page}
	}
	turner := pager("record", first+1, total, position)
	return g.Group{turner, page, turner}
}

// pager has buttons whose data attribute gives where the page before or after starts, counted from 1.
func pager(attribute string, first, total int, position string) g.Node {
	turn := func(text string, to int) g.Node {
		return h.Button(h.Type("button"), h.Data(attribute, strconv.Itoa(to)), g.If(to < 1 || to > total, h.Disabled()), g.Text(text))
	}
	return h.Div(h.Class("bar"), turn("Previous", first-recordsPerPage), turn("Next", first+recordsPerPage), h.Span(g.Text(position)))
}

// A marker returns the bytes of a field's value to mark. They are none if end is 0.
type marker func(bundle.Field) (start, end int)

// quoteMarks marks only what a record really has, whatever the quote claims.
func quoteMarks(quotes []bundle.Citation, record int) marker {
	return func(f bundle.Field) (start, end int) {
		for _, cited := range quotes {
			q := cited.Quote.Value
			switch {
			case cited.Record != record || !cited.Holds || q.Field != f.Name:
			case q.Offset == nil && q.Value == f.Value:
				return 0, len(f.Value)
			case q.Offset != nil && 0 <= *q.Offset && *q.Offset < len(f.Value) && strings.HasPrefix(string(f.Value[*q.Offset:]), string(q.Value)):
				return *q.Offset, *q.Offset + len(q.Value)
			}
		}
		return 0, 0
	}
}

// Scripts rely on these, wherever and whenever the module puts them into the page:
//
//	.record[data-number]     a record, whose first child is a .bar for controls
//	.record dd[data-field]   a field, by its name as it is shown. Its value is in the dd's code element,
//	                         byte for byte unless the dd has data-inexact: then it is cut, or has characters spelt out
//	.finding[data-number]    a finding: a details element with a summary and one div
func (v View) record(c *bundle.Case, n int, marks marker, attributes ...g.Node) g.Node {
	r, number := c.Visible(n), strconv.Itoa(n)
	where, values := g.Text(withheld), g.Node(nil)
	if m := c.Masked[n]; m != nil {
		where, values = g.Group{fileName(c, r.Source), g.Text(", " + maskedPosition(m) + " · " + timeText(r.Time))}, maskedFields(m, marks)
	} else if r != nil {
		values = g.If(len(r.Fields) > 0, h.Dl(fields(r.Fields, marks)))
		where = g.Group{fileName(c, r.Source), g.Text(", " + clip(r.Position) + " · " + timeText(r.Time))}
	}
	return h.Div(h.Class("record"), h.Data("number", number), g.Group(attributes),
		h.Div(h.Class("bar"), h.Strong(g.Text("Record "+number)), h.Span(h.Class("quiet"), where),
			g.If(v.isLive(), h.Button(h.Type("button"), h.Data("exclude", number), h.Aria("pressed", "false"), h.Aria("label", "Exclude record "+number), g.Text("Exclude")))),
		values,
	)
}

func maskedPosition(m *bundle.Masked) string {
	if m.Hidden[0] {
		return withheld
	}
	return clip(m.Record.Position)
}

// maskedFields names the masked fields apart, so that no value in the evidence can pass for a mask.
func maskedFields(m *bundle.Masked, marks marker) g.Node {
	var shown []bundle.Field
	var hidden []bundle.Text
	for i, f := range m.Record.Fields {
		if m.Hidden[i+1] {
			hidden = append(hidden, f.Name)
		} else {
			shown = append(shown, f)
		}
	}
	return g.Group{
		g.If(len(shown) > 0, h.Dl(fields(shown, marks))),
		g.If(len(hidden) > 0, h.P(h.Class("quiet"), g.Text("Masked in this copy: "), some(hidden, ", ", func(name bundle.Text) g.Node { return evidence(clip(name)) }))),
	}
}

const mostFields = 500

// fields are most of a page, so they are written as one node and not five each.
func fields(list []bundle.Field, marks marker) g.Node {
	var b strings.Builder
	b.Grow(64 * min(len(list), mostFields))
	left := 0
	for i, f := range list {
		start, end := 0, 0
		if marks != nil {
			start, end = marks(f)
		}
		if i >= mostFields && (end == 0 || b.Len() > 1<<22) {
			left++
			continue
		}
		name, inexact := html.EscapeString(clip(f.Name)), ""
		if clip(f.Value) != string(f.Value) || start > longestValue/2 {
			inexact = " data-inexact"
		}
		for _, s := range [...]string{"<dt>", name, `</dt><dd data-field="`, name, `"`, inexact, "><code>", marked(string(f.Value), start, end), "</code></dd>"} {
			b.WriteString(s)
		}
	}
	if left > 0 {
		b.WriteString("<dt>…</dt><dd>" + display.Count(left, "more field") + ", in the bundle</dd>")
	}
	return g.Raw(b.String())
}

// marked returns HTML. A long value is cut so that the mark stays in view.
func marked(value string, start, end int) string {
	if end == 0 {
		return html.EscapeString(clip(value))
	}
	before := value[:start]
	if skipped := len(before) - longestValue/2; skipped > 0 {
		skipped = runeStart(before, skipped)
		before = fmt.Sprintf("‹%d bytes before this are in the bundle› %s", skipped, before[skipped:])
	}
	return html.EscapeString(display.Visible(before)) + "<mark>" + html.EscapeString(clip(value[start:end])) + "</mark>" + html.EscapeString(clip(value[end:]))
}
