package site

import (
	"bytes"
	_ "embed"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"exhibit/bundle"
	"exhibit/site/report"
)

//go:embed index.js
var indexScript string

// The rows stand in the index as JSON, for its script and for the next writer.
const (
	rowsOpen  = `<script type="application/json" id="rows">`
	rowsClose = `</script>`
)

// An indexRow adds what the script shows in place of a hostile id.
type indexRow struct {
	Row
	Shown string `json:"shown,omitzero"`
}

var indexColumns = []string{"Incident", "First record", "Conclusion", "Severity", "Gate", "Actions", "Records"}

func renderIndex(rows []*Row) ([]byte, error) {
	body := h.Main(h.Class("cases"),
		h.Header(h.Span(g.Text("Exhibit · sealed case records")), h.A(h.Href(bundle.VerifierPath), g.Text("Verify a copy")), h.A(h.Href(bundle.LogPath), g.Text("Log"))),
		syntheticBanner(rows), report.PrivateBanner("site"),
		h.H1(g.Text(report.Count(len(rows), "case"))),
		h.P(g.Text("This list is NOT CHECKED. Each case checks itself when you open it, and “exhibit verify” checks the whole site. "+
			"Remediation is simulated: nothing was carried out.")),
		h.Div(h.ID("finder"), g.Attr("hidden"),
			h.Div(h.Class("bar"), h.Role("search"),
				h.Input(h.Type("search"), h.ID("search"), h.Aria("label", "Search"), h.Placeholder("Incident, case key, technique, action or date")),
				filter("label", "Any conclusion", rows, bundle.Labels, func(r *Row) bundle.Label { return r.Label }),
				filter("severity", "Any severity", rows, bundle.Levels, func(r *Row) bundle.Level { return r.Severity }),
				filter("gate", "Any gate", rows, bundle.Routes, func(r *Row) bundle.Route { return r.Gate }),
			),
			h.P(h.ID("count"), h.Class("quiet"), h.Role("status")),
			report.Table(indexColumns, nil),
			h.P(h.Button(h.Type("button"), h.ID("more"), g.Text("Show more"))),
		),
		h.NoScript(report.Table(indexColumns, g.Map(rows, staticRow))),
	)
	data := make([]indexRow, len(rows))
	for i, r := range rows {
		data[i].Row = *r
		if shown := report.Visible(r.Incident); shown != string(r.Incident) {
			data[i].Shown = shown
		}
	}
	encoded, err := json.Marshal(data, jsontext.EscapeForHTML(true))
	page := report.NewShell(indexScript).Begin("Cases · Exhibit", body)
	return slices.Concat(page, []byte(rowsOpen), encoded, []byte(rowsClose+report.End)), err
}

func syntheticBanner(rows []*Row) g.Node {
	synthetic := 0
	for _, r := range rows {
		if r.Synthetic {
			synthetic++
		}
	}
	return g.If(synthetic > 0, h.P(h.Class("banner"), h.Strong(g.Text("Synthetic. ")),
		g.Textf("The evidence in %s of these cases was made up.", report.Number(synthetic))))
}

func filter[T ~string](id, anything string, rows []*Row, values []T, of func(*Row) T) g.Node {
	counts := map[T]int{}
	for _, r := range rows {
		counts[of(r)]++
	}
	return h.Select(h.ID(id), h.Aria("label", id), h.Option(h.Value(""), g.Text(anything)), g.Map(values, func(v T) g.Node {
		name, isLabel := report.LabelNames[bundle.Label(v)]
		if !isLabel {
			name = string(v)
		}
		return h.Option(h.Value(string(v)), h.Data("name", name), g.Textf("%s (%s)", name, report.Number(counts[v])))
	}))
}

func staticRow(r *Row) g.Node {
	return h.Tr(
		h.Td(h.A(h.Href(bundle.PagePath(r.Case)), g.Text(report.Visible(r.Incident))), g.If(r.Synthetic, g.Text(" (synthetic)"))),
		g.Map([]string{
			r.Date, report.LabelNames[r.Label], string(r.Severity), string(r.Gate),
			strings.ReplaceAll(strings.Join(r.Actions, ", "), "_", " "), strconv.Itoa(r.Records),
		}, func(text string) g.Node { return h.Td(g.Text(text)) }),
	)
}

// readIndex returns nothing unless this writer's key signed the index for this log.
func (w *Writer) readIndex() ([]*Row, *bundle.Envelope) {
	page, err := w.read(bundle.IndexPath)
	if err != nil {
		return nil, nil
	}
	e := bundle.OpenIndex(page, w.o.Key.PublicKey(), w.log.Head.Entries)
	if e == nil {
		return nil, nil
	}
	_, rest, _ := bytes.Cut(page, []byte(rowsOpen))
	encoded, _, _ := bytes.Cut(rest, []byte(rowsClose))
	var rows []*Row
	if json.Unmarshal(encoded, &rows) != nil {
		return nil, e
	}
	return rows, e
}
