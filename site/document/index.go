package document

import (
	"cmp"
	_ "embed"
	"slices"
	"strconv"
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"exhibit/bundle"
	"exhibit/internal/base/display"
	"exhibit/site/report"
)

// The index is a queue: the cases that need a human come first. Its script shows
// them from data, and a browser without scripts gets a table of the most urgent.

var (
	//go:embed index.js
	indexScript string
	//go:embed index.css
	indexStyle string
)

// mostStatic bounds the rows for a browser without scripts, which has no way to search them.
const mostStatic = 10_000

// Index returns a site's list of cases, unsigned. The rows must be in the order of [CompareRows].
// erased has the notes of the cases that have no row.
func Index(rows []*Row, public bool, erased ...*bundle.Erasure) []byte {
	shell := NewShell(indexScript).Styled(indexStyle)
	if public {
		shell.Head = g.Group{shell.Head, h.Link(h.Rel("alternate"), h.Type("application/atom+xml"), h.Href(FeedPath))}
	}
	return slices.Concat(shell.Begin("Cases · Exhibit", indexBody(rows, public, erased)),
		[]byte(rowsOpen), encodeRows(rows), []byte(dataClose+techniquesOpen), encodeTechniques(rows), []byte(dataClose+report.End))
}

// A tally counts the rows by standing, label and severity, whose names do not overlap.
type tally struct {
	by               map[string]int
	grave, synthetic int
	marking          bundle.Marking
}

func tallyOf(rows []*Row) *tally {
	t, strictest := &tally{by: map[string]int{}}, 0 // there is no row at all if every case was erased
	for _, r := range rows {
		t.by[string(r.standing())]++
		t.by[string(r.Label)]++
		t.by[string(r.Severity)]++
		if r.standing() == waiting && (r.Severity == bundle.High || r.Severity == bundle.Critical) {
			t.grave++
		}
		if r.Synthetic {
			t.synthetic++
		}
		strictest = max(strictest, slices.Index(bundle.Markings, r.Marking))
	}
	t.marking = bundle.Markings[strictest]
	return t
}

// lead says what there is to do.
func (t *tally) lead() string {
	text := "No case waits for review."
	if n := t.by[string(waiting)]; n > 0 {
		text = display.Count(n, "case") + " waiting for review"
		if t.grave > 0 {
			text += ", " + display.Number(t.grave) + " of high or critical severity"
		}
		text += "."
	}
	if n := t.by[string(rejected)]; n > 0 {
		text += " " + display.Count(n, "case") + " rejected, and not yet revised."
	}
	if n := t.by[string(spotCheck)]; n > 0 {
		text += " " + display.Count(n, "spot check") + " due."
	}
	return text
}

func indexBody(rows []*Row, public bool, erased []*bundle.Erasure) g.Node {
	t, banner, hint := tallyOf(rows), report.PrivateBanner("site"), "Title, host, account, incident, technique or date"
	if public {
		banner = report.Banner("Public copies.", "Parts of each case are withheld, and this list names no host, account or reviewer. What is shown still checks against the original seal, unless it is marked as the publisher’s.")
		hint = "Case key, technique, action or date"
	}
	return h.Main(g.If(public, h.Data("public", "")),
		report.Masthead(h.Span(h.Strong(g.Text("Exhibit")), g.Text(" · sealed case records")), h.A(h.Href(bundle.VerifierPath), g.Text("Verify a copy")),
			h.A(h.Href(bundle.LogPath), g.Text("Log")), g.If(public, h.A(h.Href(FeedPath), g.Text("Feed"))), report.Marking(t.marking)),
		g.If(t.synthetic > 0, report.Banner("Synthetic.", "The evidence in "+display.Number(t.synthetic)+" of these cases was made up.")), banner,
		h.H1(g.Text(display.Count(len(rows), "case"))), h.P(h.ID("to-do"), g.Text(t.lead())),
		h.P(h.Class("quiet"), g.Text("This list is NOT CHECKED. Each case checks itself when you open it, and “exhibit verify” checks every case in the log. "+
			"Any review counts here: whether its key is a reviewer’s is for a verifier to say. Remediation is simulated: nothing was carried out.")),
		erasedCases(erased),
		finder(t, len(rows), hint, public),
		h.NoScript(staticTable(rows, public),
			g.If(len(rows) > mostStatic, h.P(g.Text("These are the "+display.Number(mostStatic)+" most urgent. The log names every case, and its page is in the folder “cases”.")))),
	)
}

// finder has the controls. The script takes the words for a row from them.
func finder(t *tally, total int, hint string, public bool) g.Node {
	view := func(value, name string, n int) g.Node {
		return h.Label(h.Input(h.Type("radio"), h.Name("decision"), h.Value(value), h.Data("name", name), h.AutoComplete("off")), g.Text(name+" "), h.B(g.Text(display.Number(n))))
	}
	option := func(value, name string) g.Node {
		return h.Option(h.Value(value), h.Data("name", name), g.Text(name+" ("+display.Number(t.by[value])+")"))
	}
	views, labels, severities := g.Group{view("", "All", total)}, g.Group{}, g.Group{}
	for _, s := range standings {
		if n := t.by[string(s)]; n > 0 || s != spotCheck {
			views = append(views, view(string(s), standingNames[s], n))
		}
	}
	for _, label := range bundle.Labels {
		labels = append(labels, option(string(label), report.LabelNames[label]))
	}
	for _, level := range slices.Backward(bundle.Levels) {
		severities = append(severities, option(string(level), string(level)))
	}
	return h.Div(h.ID("finder"), g.Attr("hidden"),
		h.Div(h.ID("views"), h.Role("radiogroup"), h.Aria("label", "Human decision"), views),
		h.Div(h.Class("bar"), h.Role("search"),
			h.Input(h.Type("search"), h.ID("search"), h.Aria("label", "Search"), h.Placeholder(hint), h.AutoComplete("off")),
			h.Select(h.ID("label"), h.Aria("label", "Conclusion"), h.AutoComplete("off"), h.Option(h.Value(""), g.Text("Any conclusion")), labels),
			h.Select(h.ID("severity"), h.Aria("label", "Severity"), h.AutoComplete("off"), h.Option(h.Value(""), g.Text("Any severity")), severities),
		),
		h.P(h.ID("count"), h.Class("quiet"), h.Role("status")),
		table(public, true, nil),
		h.P(h.Button(h.Type("button"), h.ID("more"), g.Text("Show more"))),
	)
}

// columns has each one's key, which its class and a view's URL use, and its headings. A public site has no hosts.
var columns = []struct{ key, private, public string }{
	{"title", "Case", "Case"}, {"name", "Incident", "Key"}, {"host", "Host, account", ""}, {"began", "Began (UTC)", "Sealed (UTC)"},
	{"label", "Conclusion", "Conclusion"}, {"severity", "Severity", "Severity"}, {"urgency", "Human decision", "Human decision"}, {"read", "Records read", "Records read"},
}

func table(public, sorts bool, rows g.Node) g.Node {
	var headings g.Group
	for _, c := range columns {
		name := c.private
		if public {
			name = c.public
		}
		heading := g.Text(name)
		if sorts {
			heading = h.Button(h.Type("button"), h.Value(c.key), heading)
		}
		headings = append(headings, g.If(name != "", h.Th(h.Class("of-"+c.key), heading)))
	}
	return h.Table(h.Class("queue"), h.THead(h.Tr(headings)), h.TBody(rows))
}

func staticTable(rows []*Row, public bool) g.Node {
	type ranked struct {
		*Row
		urgency int
	}
	order := make([]*ranked, len(rows))
	for i, r := range rows {
		order[i] = &ranked{r, r.urgency()}
	}
	// The script breaks ties in the same way: by the newest, and then by the order of the rows.
	slices.SortFunc(order, func(a, b *ranked) int {
		if by := cmp.Or(b.urgency-a.urgency, strings.Compare(b.Began, a.Began)); by != 0 {
			return by
		}
		return CompareRows(a.Row, b.Row)
	})
	var shown g.Group
	for _, r := range order[:min(len(order), mostStatic)] {
		shown = append(shown, staticRow(r.Row, public))
	}
	return table(public, false, shown)
}

// staticRow must give the same markup as tableRow in the script.
func staticRow(r *Row, public bool) g.Node {
	cell := func(main g.Node, lesser ...string) g.Node {
		nodes := g.Group{main}
		for _, text := range lesser {
			nodes = append(nodes, g.If(text != "", h.Small(g.Text(text))))
		}
		return h.Td(nodes)
	}
	text := func(s string) g.Node { return g.If(s != "", h.Span(g.Text(s))) }
	day, hour, _ := strings.Cut(r.Began, " ")
	reviewed, _, _ := strings.Cut(r.Review.At, "T")
	return h.Tr(h.Class("is-"+string(r.standing())+" is-"+string(r.Severity)),
		cell(h.A(h.Href(bundle.PagePath(r.Case)), g.Text(r.Title))),
		cell(text(nameOf(r)), "revision "+strconv.Itoa(r.Revision)),
		g.If(!public, cell(text(r.Host), r.Account)),
		cell(text(cmp.Or(day, "no date")), hour),
		cell(g.Text(report.LabelNames[r.Label]), append(slices.Clip(r.Notes), strings.ReplaceAll(strings.Join(r.Actions, ", "), "_", " "))...),
		cell(h.I(g.Text(string(r.Severity)))),
		cell(h.B(g.Text(standingNames[r.standing()])), r.Review.By, reviewed),
		cell(g.Text(display.Number(r.Read))),
	)
}
