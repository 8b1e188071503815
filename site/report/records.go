package report

import (
	"fmt"
	"html"
	"math"
	"strconv"
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"exhibit/bundle"
	"exhibit/internal/base/display"
)

const (
	recordsPerPage = 10
	// A case with at most recordsAtOnce records shows them on one page, and a finding shows at most as many.
	recordsAtOnce = 20
	// recordsAhead is how many a site's page has before its module runs. It is few, since the bundle in the page has them all.
	recordsAhead = 5
)

func recordLink(n int) g.Node {
	if n == 0 {
		return g.Text("no such record")
	}
	return linkToRecord(n, "record "+strconv.Itoa(n))
}

func linkToRecord(n int, text string) g.Node {
	return link("#record-"+strconv.Itoa(n), text)
}

func (v View) recordsSection() g.Node {
	b := v.Shown()
	// A public copy opens on the first record that it shows anything of.
	first := 1
	for first < len(b.Case.Records) && b.Case.Visible(first) == nil {
		first++
	}
	if b.Case.Visible(first) == nil {
		first = 1
	}
	return section("evidence", "Records", quiet(strings.TrimSpace(countsText(b)+". "+keptText(b.Case))),
		onPaper(h.P(g.Text("They are in the case file, under the numbers that this report gives, and are not printed."))),
		g.If(v.isLive(), onScreen(h.Input(h.Type("search"), h.ID("search"), h.Aria("label", "Search the records"), h.Aria("describedby", "search-help"),
			h.Placeholder("Search every field of every record"), h.AutoComplete("off"), g.Attr("spellcheck", "false")),
			h.P(h.ID("search-help"), h.Class("quiet"), g.Text(searchHelp)))),
		h.Div(h.ID("records"), h.Class("control"), v.Records(first)))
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
	turner := pager("page", first+1, recordsPerPage, total, position)
	return g.Group{turner, page, turner}
}

// pager has buttons whose data attribute gives where the page before or after starts, counted from 1.
func pager(attribute string, first, size, total int, position string) g.Node {
	turn := func(text string, to int) g.Node {
		return h.Button(h.Type("button"), h.Data(attribute, strconv.Itoa(to)), g.If(to < 1 || to > total, h.Disabled()), g.Text(text))
	}
	return h.Div(h.Class("bar"), turn("Previous", first-size), turn("Next", first+size), h.Span(g.Text(position)))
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

// record shows record n. The page's scripts rely on this markup, wherever it stands:
//
//	.record[data-number]     a record, whose first child is a .bar for controls
//	.record dd[data-field]   a field, by its name as it is shown. Its value is in the dd's code element,
//	                         byte for byte unless the dd has data-inexact: then it is cut, or has characters spelt out
//	.finding[data-number]    a finding: a details element with a summary and one div
func (v View) record(c *bundle.Case, n int, marks marker, attributes ...g.Node) g.Node {
	r, number := c.Visible(n), strconv.Itoa(n)
	quoting, quotes := quotesOf(c, n)
	if marks == nil {
		marks = quoteMarks(quotes, n)
	}
	where := g.Text(withheld)
	if r != nil {
		position := clip(r.Position)
		if m := c.Masked[n]; m != nil {
			position = maskedPosition(m)
		}
		where = g.Group{fileLink(c, r.Source), g.Text(", " + position + " · " + momentOf(c, n).String())}
	}
	cut, exclude := fieldCut{longestValue, mostFields, 0}, g.Node(nil)
	if v.isLive() {
		cut = fieldCut{longestOnScreen, mostFields, n}
		exclude = h.Button(h.Type("button"), h.Data("exclude", number), h.Aria("pressed", "false"), h.Aria("label", "Exclude record "+number), g.Text("Exclude"))
	}
	return h.Div(h.Class("record"), h.Data("number", number), g.Group(attributes),
		h.Div(h.Class("bar"), h.Strong(linkToRecord(n, "Record "+number)), h.Span(h.Class("quiet"), where), exclude),
		g.If(len(quoting) > 0, h.Div(h.Class("quiet"), g.Text("Quoted by "), findingLinks(quoting))),
		h.Div(h.Class("values"), values(c, n, marks, cut)),
	)
}

// quotesOf returns the findings that quote a record, and those quotes.
func quotesOf(c *bundle.Case, record int) (findings []int, quotes []bundle.Citation) {
	for i, f := range c.Findings() {
		before := len(quotes)
		for j := range f.Quotes {
			if f.Quotes[j].Record == record {
				quotes = append(quotes, f.Quotes[j])
			}
		}
		if len(quotes) > before {
			findings = append(findings, i+1)
		}
	}
	return findings, quotes
}

// Whole returns a record's values with nothing cut.
func (v View) Whole(n int) g.Node {
	c := v.Shown().Case
	_, quotes := quotesOf(c, n)
	return g.Group{values(c, n, quoteMarks(quotes, n), fieldCut{math.MaxInt32, math.MaxInt32, 0})}
}

func values(c *bundle.Case, n int, marks marker, cut fieldCut) g.Node {
	if m := c.Masked[n]; m != nil {
		return maskedFields(m, marks, cut)
	}
	if r := c.Visible(n); r != nil && len(r.Fields) > 0 {
		return h.Dl(fields(r.Fields, marks, cut))
	}
	return nil
}

func maskedPosition(m *bundle.Masked) string {
	if m.Hidden[0] {
		return withheld
	}
	return clip(m.Record.Position)
}

// maskedFields names the masked fields apart, so that no value in the evidence can pass for a mask.
func maskedFields(m *bundle.Masked, marks marker, cut fieldCut) g.Node {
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
		g.If(len(shown) > 0, h.Dl(fields(shown, marks, cut))),
		g.If(len(hidden) > 0, h.Div(h.Class("quiet"), g.Text("Masked in this copy: "), evidenceList(hidden))),
	}
}

const (
	mostFields = 500
	// longestOnScreen is for a page whose module can give the rest.
	longestOnScreen = 800
)

// A fieldCut says how much of a record is shown. With the record's number, each cut has a button that undoes it.
type fieldCut struct{ bytes, fields, record int }

func (cut fieldCut) button(text string) string {
	if cut.record == 0 {
		return ""
	}
	return ` <button type="button" data-whole="` + strconv.Itoa(cut.record) + `">` + text + "</button>"
}

// fields writes a record's fields as one node. They are most of a page, and would otherwise take five nodes each.
func fields(list []bundle.Field, marks marker, cut fieldCut) g.Node {
	var b strings.Builder
	b.Grow(96 * min(len(list), mostFields))
	left := 0
	for i, f := range list {
		start, end := marks(f)
		if i >= cut.fields && (end == 0 || b.Len() > 1<<22) {
			left++
			continue
		}
		name, inexact, button := html.EscapeString(clip(f.Name)), "", ""
		if len(f.Value) > cut.bytes {
			button = cut.button("Show it whole")
		}
		if len(f.Value) > cut.bytes || display.Visible(f.Value) != string(f.Value) {
			inexact = " data-inexact"
		}
		for _, s := range [...]string{"<dt>", name, `</dt><dd data-field="`, name, `"`, inexact, "><code>", marked(string(f.Value), start, end, cut.bytes), "</code>", button, "</dd>"} {
			b.WriteString(s)
		}
	}
	if left > 0 {
		b.WriteString("<dt>…</dt><dd>" + display.Count(left, "more field") + ", in the bundle" + cut.button("Show them") + "</dd>")
	}
	return g.Raw(b.String())
}

// marked returns HTML. A value of more than most bytes is cut so that the mark stays in view.
func marked(value string, start, end, most int) string {
	skipped, from, to := "", 0, len(value)
	if len(value) > most {
		if end > most {
			from = runeStart(value, max(start-most/4, 0))
		}
		to = runeStart(value, min(from+most, len(value)))
		end = min(end, to)
	}
	if from > 0 {
		skipped = fmt.Sprintf("‹%d bytes before this are in the bundle› ", from)
	}
	text := func(from, to int) string { return html.EscapeString(display.Visible(value[from:to])) }
	shown := text(from, to)
	if start < end {
		shown = text(from, start) + "<mark>" + text(start, end) + "</mark>" + text(end, to)
	}
	if to < len(value) {
		shown += fmt.Sprintf(" ‹%d more bytes are in the bundle›", len(value)-to)
	}
	return skipped + shown
}
