package document

import (
	"cmp"
	_ "embed"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"exhibit/bundle"
	"exhibit/internal/base/display"
	"exhibit/site/report"
)

//go:embed index.js
var indexScript string

// The rows stand in the index as JSON, for its script.
const (
	rowsOpen  = `<script type="application/json" id="rows">`
	rowsClose = `</script>`
)

// An indexRow adds what the script shows in place of a hostile id.
type indexRow struct {
	Row
	Shown string `json:"shown,omitzero"`
}

// mostStatic bounds the rows for a browser without scripts, which has no way to search them.
const mostStatic = 10_000

// Index returns a site's list of cases, unsigned. The rows must be in the order of [CompareRows].
// erased has the notes of the cases that have no row.
func Index(rows []*Row, public bool, erased ...*bundle.Erasure) ([]byte, error) {
	shell := NewShell(indexScript)
	if public {
		shell.Head = g.Group{shell.Head, h.Link(h.Rel("alternate"), h.Type("application/atom+xml"), h.Href(FeedPath))}
	}
	encoded, err := encodeRows(shownRows(rows))
	return slices.Concat(shell.Begin("Cases · Exhibit", indexBody(rows, public, erased...)), []byte(rowsOpen), encoded, []byte(rowsClose+report.End)), err
}

func indexBody(rows []*Row, public bool, erased ...*bundle.Erasure) g.Node {
	banner := report.PrivateBanner("site")
	if public {
		banner = report.Banner("Public copies.", "Parts of each case are withheld. What is shown still checks against the original seal.")
	}
	strictest := 0 // there is no row at all if every case was erased
	for _, r := range rows {
		strictest = max(strictest, slices.Index(bundle.Markings, r.Marking))
	}
	return h.Main(h.Class("cases"),
		report.Masthead(h.Span(h.Strong(g.Text("Exhibit")), g.Text(" · sealed case records")), h.A(h.Href(bundle.VerifierPath), g.Text("Verify a copy")),
			h.A(h.Href(bundle.LogPath), g.Text("Log")), g.If(public, h.A(h.Href(FeedPath), g.Text("Feed"))), report.Marking(bundle.Markings[strictest])),
		syntheticBanner(rows), banner,
		h.H1(g.Text(display.Count(len(rows), "case"))), h.P(h.Class("what"), g.Text(counts(rows))),
		h.P(g.Text("This list is NOT CHECKED. Each case checks itself when you open it, and “exhibit verify” checks every case in the log. "+
			"Remediation is simulated: nothing was carried out.")),
		erasedCases(erased),
		h.Div(h.ID("finder"), g.Attr("hidden"),
			h.Div(h.Class("bar"), h.Role("search"),
				h.Input(h.Type("search"), h.ID("search"), h.Aria("label", "Search"), h.Placeholder("Incident, case key, technique, action or date")),
				filter("label", "Any conclusion", rows, bundle.Labels, func(r *Row) bundle.Label { return r.Label }),
				filter("severity", "Any severity", rows, bundle.Levels, func(r *Row) bundle.Level { return r.Severity }),
				filter("gate", "Any gate", rows, bundle.Routes, func(r *Row) bundle.Route { return r.Gate }),
			),
			h.P(h.ID("count"), h.Class("quiet"), h.Role("status")),
			report.Table(columns(public), nil),
			h.P(h.Button(h.Type("button"), h.ID("more"), g.Text("Show more"))),
		),
		h.NoScript(staticTable(rows, public),
			g.If(len(rows) > mostStatic, h.P(g.Text("These are the first "+display.Number(mostStatic)+". The log names every case, and its page is in the folder “cases”.")))),
	)
}

func shownRows(rows []*Row) []indexRow {
	data := make([]indexRow, len(rows))
	for i, r := range rows {
		data[i].Row = *r
		if shown := nameOf(r); shown != string(r.Incident) {
			data[i].Shown = shown
		}
	}
	return data
}

func encodeRows(rows []indexRow) ([]byte, error) {
	return json.Marshal(rows, jsontext.EscapeForHTML(true))
}

func columns(public bool) []string {
	names := []string{"Incident", "First record", "Conclusion", "Severity", "Gate", "Actions", "Records"}
	if public {
		names[0], names[1] = "Case", "Sealed"
	}
	return names
}

func staticTable(rows []*Row, public bool) g.Node {
	return report.Table(columns(public), g.Map(rows[:min(len(rows), mostStatic)], staticRow))
}

func nameOf(r *Row) string { return cmp.Or(display.Visible(r.Incident), report.ShortKey(r.Case)) }

func conclusionOf(r *Row) string {
	if r.Rejected {
		return report.LabelNames[r.Label] + " (rejected)"
	}
	return report.LabelNames[r.Label]
}

func counts(rows []*Row) string {
	labels, forReview := map[bundle.Label]int{}, 0
	for _, r := range rows {
		if labels[r.Label]++; r.Gate == bundle.Review {
			forReview++
		}
	}
	var parts []string
	for _, label := range bundle.Labels {
		parts = append(parts, report.LabelNames[label]+": "+display.Number(labels[label]))
	}
	return strings.Join(append(parts, "For a human to review: "+display.Number(forReview)), " · ")
}

func syntheticBanner(rows []*Row) g.Node {
	synthetic := 0
	for _, r := range rows {
		if r.Synthetic {
			synthetic++
		}
	}
	return g.If(synthetic > 0, report.Banner("Synthetic.", "The evidence in "+display.Number(synthetic)+" of these cases was made up."))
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
		return h.Option(h.Value(string(v)), h.Data("name", name), g.Textf("%s (%s)", name, display.Number(counts[v])))
	}))
}

func staticRow(r *Row) g.Node {
	return h.Tr(
		h.Td(h.A(h.Href(bundle.PagePath(r.Case)), g.Text(nameOf(r))), g.If(r.Synthetic, g.Text(" (synthetic)"))),
		g.Map([]string{
			r.Date, conclusionOf(r), string(r.Severity), string(r.Gate),
			strings.ReplaceAll(strings.Join(r.Actions, ", "), "_", " "), strconv.Itoa(r.Records),
		}, func(text string) g.Node { return h.Td(g.Text(text)) }),
	)
}
