package report

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strconv"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"exhibit/bundle"
	"exhibit/verifier"
)

func breakForm(c *bundle.Case) g.Node {
	var stages g.Group
	for i := range c.Agents() {
		name := bundle.Stages[i+1]
		stages = append(stages, h.Option(h.Value(strconv.Itoa(i+2)), g.If(name == "triage", h.Selected()), g.Text(name)))
	}
	button := func(what, text string) g.Node { return h.Button(h.Type("button"), h.Data("break", what), g.Text(text)) }
	first := exampleRecord(c)
	return h.Div(h.ID("break"), tool("Break it yourself",
		h.P(g.Text("Change one byte in a copy that exists only in this computer’s memory. The same verifier then checks that copy.")),
		g.If(first > 0, h.Div(h.Class("bar"), button("record", "Change a byte of evidence"), h.Label(g.Text("in record "),
			h.Input(h.Type("number"), h.ID("break-record"), h.Min("1"), h.Max(strconv.Itoa(len(c.Records))), h.Value(strconv.Itoa(first)))))),
		h.Div(h.Class("bar"), button("step", "Change an agent’s output"), h.Label(g.Text("in the step "), h.Select(h.ID("break-step"), stages))),
		h.Div(h.ID("broken"), h.Role("status")),
	))
}

// BreakRecord changes a byte of record n, in a value that is quoted if one is.
func (v View) BreakRecord(n int, verify func([]byte) *verifier.Report) (g.Node, error) {
	b := v.Shown()
	if r := b.Case.Record(n); r == nil || r.Withheld {
		return nil, errors.New("this copy does not show a record with that number")
	}
	line, _, _ := b.Opening(n)
	at := bytes.Index(line, []byte(`","`))
	for _, q := range slices.Backward(b.Case.Citations()) {
		name, _ := q.Quote.Value.Field.MarshalJSON()
		if found := bytes.Index(line, slices.Concat([]byte("["), name, []byte(`,"`))); q.Record == n && found >= 0 {
			at = found + len(name)
		}
	}
	a, err := alterPart(b, n, nextAlphanumeric(line, at))
	if err != nil {
		return nil, err
	}
	return alteredCopy(b, "record "+strconv.Itoa(n), a, verify(a.copy), 0), nil
}

// BreakStep changes a byte of the output in line n of the ledger.
func (v View) BreakStep(n int, verify func([]byte) *verifier.Report) (g.Node, error) {
	if n < 1 || n > len(bundle.Stages) {
		return nil, errors.New("there is no such step")
	}
	b := v.Shown()
	line, at := b.Links[n-1].Line, 0
	// Every line has the first of these. A later one says more.
	for _, key := range []string{`"time":"`, `"backend":"`, `"keyRecords":[`, `"name":"`, `"severity":"`, `"label":"`, `"opinion":"`} {
		if _, rest, found := bytes.Cut(line, []byte(key)); found && isAlphanumeric(rune(rest[0])) {
			at = len(line) - len(rest)
		}
	}
	a, err := alterStep(b, n, at)
	if err != nil {
		return nil, err
	}
	return alteredCopy(b, "the "+bundle.Stages[n-1]+" step", a, verify(a.copy), n), nil
}

func isAlphanumeric(r rune) bool { return '0' <= r && r <= '9' || 'a' <= r|0x20 && r|0x20 <= 'z' }

func nextAlphanumeric(line []byte, from int) int {
	from = max(from, 0)
	return from + max(bytes.IndexFunc(line[from:], isAlphanumeric), 0)
}

// alteredCopy shows what the verifier said. link is where the altered bytes enter the chain.
func alteredCopy(b *bundle.Bundle, what string, a *alteration, r *verifier.Report, link int) g.Node {
	failed := View{Report: r}.causes(Failed)
	if len(failed) == 0 || a.sealed == a.now {
		link = intact
	}
	var dropped []int
	for _, c := range failed {
		dropped = append(dropped, c.Findings...)
	}
	from, to := runeStart(string(a.before), max(a.at-40, 0)), runeStart(string(a.before), min(a.at+40, len(a.before)))
	excerpt := func(line []byte) g.Node {
		return h.Code(g.Raw("…" + marked(string(line[from:max(to, a.at+1)]), a.at-from, a.at-from+1, longestValue) + "…"))
	}
	findings, state := b.Case.Findings(), View{Report: r}.State()
	return h.Div(h.Class("altered"),
		Banner("An altered copy, in memory.", "One byte of "+what+" was changed. The case on this page is untouched."),
		h.Div(h.Class("pair"),
			h.Div(h.Strong(g.Text("As sealed")), h.P(excerpt(a.before)), digestGrid(a.sealed, a.sealed)),
			h.Div(h.Strong(g.Text("As altered")), h.P(excerpt(a.after)), digestGrid(a.now, a.sealed)),
		),
		chainPicture(b, link),
		h.P(mark(r.Result, "The verifier’s answer for the altered copy: "+statusWords[state][0])), checkTable(failed),
		g.If(len(dropped) > 0, h.P(g.Text("These findings rest on the changed record, and drop:"))),
		g.If(len(dropped) > 0, some(dropped, "", func(n int) g.Node { return h.Div(g.Textf("%d. ", n), h.Del(g.Text(prose(findings[n-1].Statement)))) })),
	)
}

// digestGrid has a cell for each of a digest's 32 bytes, and marks those that differ from the sealed one's.
func digestGrid(digest, sealed bundle.Digest) g.Node {
	var grid g.Group
	differ := 0
	for i, value := range digest {
		cell := h.Code(g.Textf("%02x", value))
		if value != sealed[i] {
			cell, differ = h.Mark(cell), differ+1
		}
		grid = append(grid, h.Span(cell))
	}
	caption := "Its digest."
	if differ > 0 {
		caption = fmt.Sprintf("Its digest: %d of 32 bytes have changed.", differ)
	}
	return g.Group{h.Div(h.Class("digest"), grid), quiet(caption)}
}
