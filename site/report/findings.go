package report

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"exhibit/bundle"
	"exhibit/internal/base/attack"
	"exhibit/internal/base/display"
	"exhibit/verifier"
)

const (
	// findingsAhead is how many a site's page has before its module runs and shows them all.
	findingsAhead = 20
	// findingsOnPaper is how many are printed when the appendix is not.
	findingsOnPaper = 8
)

func (v View) findings(c *bundle.Case) g.Node {
	total := len(c.Findings())
	if total == 0 {
		return section("findings", "Findings", h.P(g.Text("The agents found nothing to report.")))
	}
	entries := sortEntries(v.entries(c), "")
	var list g.Node
	switch {
	case v.isLive():
		list = v.Findings("", 0)
	case v.Alone || total <= findingsAhead:
		list = v.findingRows(c, entries, true)
	default:
		list = g.Group{v.findingRows(c, entries[:findingsAhead], true), h.P(g.Text(display.Number(total-findingsAhead) + " more " + isOrAre(total-findingsAhead) + " in the bundle, and can be read here once the page has checked itself."))}
	}
	extent := ""
	if total > findingsOnPaper {
		extent = " These are the " + strconv.Itoa(findingsOnPaper) + " weightiest of " + display.Number(total) + ". The case file has them all."
	}
	return section("findings", "Findings",
		h.P(h.Class("quiet"), h.Span(h.Class("control"), g.Text("Open one to see what it rests on. ")),
			g.Text("A quote shows that a value is in a record. It does not prove what is inferred from it."), h.Span(h.Class("on-paper"), g.Text(extent))),
		h.Div(h.ID("finding-list"), h.Class("control"), list),
		onPaper(g.Map(entries[:min(total, findingsOnPaper)], func(e *entry) g.Node {
			return h.Div(h.Class("brief "+string(e.Status)+" "+string(e.weight)), v.findingHead(c, e))
		})),
		g.If(v.isFull(), h.P(h.Class("control"), h.Label(h.Input(h.Type("checkbox"), h.ID("appendix-wanted"), h.AutoComplete("off")),
			g.Text(" When printing, add every finding with its quotes, as an appendix")))),
	)
}

// Appendix returns every finding, for paper.
func (v View) Appendix() g.Node {
	c := v.Shown().Case
	return g.Group{h.H2(g.Text("Appendix: every finding")), v.findingRows(c, v.entries(c), false)}
}

func (v View) findingRows(c *bundle.Case, entries []*entry, isOnScreen bool) g.Node {
	return g.Map(entries, func(e *entry) g.Node {
		class, number := " "+string(e.Status)+" "+string(e.weight), strconv.Itoa(e.number)
		head := v.findingHead(c, e)
		if !isOnScreen {
			return h.Div(h.Class("entry"), h.Div(h.Class("brief"+class), head), v.findingBody(c, e, false))
		}
		return h.Details(h.Class("finding"+class), h.ID("finding-"+number), h.Data("number", number),
			h.Summary(h.Data("finding", number), head), v.findingBody(c, e, v.isLive()))
	})
}

var standings = map[bundle.Status]string{
	bundle.Demoted: "Demoted", bundle.Refuted: "Refuted, of no weight", bundle.Quarantined: "Rejected claim, of no weight",
}

func standingText(f *bundle.Finding) string { return cmp.Or(standings[f.Status], "Upheld") }

func (v View) findingHead(c *bundle.Case, e *entry) g.Node {
	if e.head != nil {
		return e.head
	}
	var where g.Group
	add := func(applies bool, node g.Node) {
		if applies {
			where = append(where, g.If(len(where) > 0, g.Text(" · ")), node)
		}
	}
	add(e.HasWeight(), weightMark(e.weight))
	add(e.Status != bundle.Upheld, mark(verifier.Unknown, standings[e.Status]))
	add(e.isDisputed, mark(verifier.Unknown, "disputed in a review"))
	add(e.record > 0, g.Text(e.when.String()))
	add(e.host.Value != "", nameNode(e.host))
	add(e.account.Value != "", nameNode(e.account))

	about := each(e.Techniques[:min(len(e.Techniques), 2)], TechniqueName)
	if len(e.Quotes) > 0 {
		about = append(about, v.quotesStatus(e.Quotes))
	}
	// The statement alone would read as a checked claim about all the evidence.
	if read, _, kept := c.Counts(); e.Absence != nil && e.Absence.All {
		about = append(about, "all records searched, by the sealer’s word")
	} else if e.Absence != nil && kept < read {
		about = append(about, "only the kept records were searched")
	}
	if credit := e.byline(c); credit != "" {
		about = append(about, credit)
	}
	var telling g.Node
	if len(e.details) > 0 && e.Status != bundle.Quarantined {
		telling = h.Span(h.Class("telling"), evidence(Shorten(e.details[0].Value, longestDetail)))
	} else if e.address.Value != "" {
		telling = h.Span(h.Class("telling"), nameNode(e.address))
	}
	e.head = g.Group{h.Span(h.Class("number"), g.Text(strconv.Itoa(e.number))), h.Span(
		h.Span(h.Class("statement"), v.retoldHeadline(e)), telling,
		h.Span(h.Class("quiet telling"), where), h.Span(h.Class("quiet"), g.Text(strings.Join(about, " · "))),
	)}
	return e.head
}

func (v View) findingBody(c *bundle.Case, e *entry, hasRecords bool) g.Node {
	// The marks in the records say all that the table of quotes does, unless one is not found or not shown.
	inRecords := hasRecords && e.Status != bundle.Quarantined && len(v.Shown().Withheld) == 0 && len(e.Quotes) <= recordsAtOnce
	about := "Severity as found: " + string(e.Severity) + ". Rule " + e.Rule + byline(c, e.Credit) + "."
	if len(e.Techniques) > 2 {
		about += " Techniques: " + join(e.Techniques, ", ", TechniqueName) + "."
	}
	return h.Div(
		g.Iff(e.Absence != nil, func() g.Node { return h.P(g.Text(v.searchStatus(e.Absence) + absenceText(c, e.Absence))) }),
		g.If(len(e.Votes) > 0, h.Ul(g.Map(e.Votes, func(vote bundle.Vote) g.Node { return h.Li(g.Text(voteText(c, vote))) }))),
		g.Iff(!inRecords, func() g.Node { return v.quotes(e.Quotes) }), g.If(hasRecords, h.Div(h.Class("quoted"))),
		h.P(h.Class("quiet"), g.Text(about), g.Iff(hasRecords, func() g.Node {
			return g.Group{g.Text(" "), link("#finding-"+strconv.Itoa(e.number), "Link to this finding")}
		})),
	)
}

func (v View) quotesStatus(quotes []bundle.Citation) string {
	found, total := countIf(quotes, func(q bundle.Citation) bool { return q.Holds }), len(quotes)
	switch {
	case !passed(v.Report, verifier.CheckQuotes):
		return fmt.Sprintf("%d of %s sealed as found", found, display.Count(total, "quote"))
	case found == total:
		return display.Count(total, "quote") + " found"
	}
	return fmt.Sprintf("%d of %s not found", total-found, display.Count(total, "quote"))
}

func (v View) searchStatus(a *bundle.Absence) string {
	if passed(v.Report, verifier.CheckAbsence) && !a.All {
		return "Searched again: "
	}
	return "As sealed: "
}

var voteVerbs = map[bundle.Status]string{bundle.Upheld: "upholds", bundle.Demoted: "demotes", bundle.Refuted: "refutes"}

func voteText(c *bundle.Case, vote bundle.Vote) string {
	switch vote.Author {
	case bundle.ByExaminer:
		return fmt.Sprintf("%s %s it: %s", capital(authorName(c, vote.Credit)), voteVerbs[vote.Status], prose(vote.Reason))
	case bundle.ByModel, bundle.ByAssistant:
		return fmt.Sprintf("%s %s it, which changes nothing without a human: %s", capital(authorName(c, vote.Credit)), voteVerbs[vote.Status], prose(vote.Reason))
	}
	return fmt.Sprintf("The sealer’s test for “%s” %s it: %s", idText(vote.Skeptic), voteVerbs[vote.Status], prose(vote.Reason))
}

// TechniqueName gives an id with its name, if the table has one.
func TechniqueName(id string) string {
	t, _ := attack.Lookup(id)
	if t.Retired {
		t.Name += " (retired)"
	}
	return strings.TrimSpace(id + " " + t.Name)
}

// findingLinks gives "finding 4" or "findings 4, 7".
func findingLinks(numbers []int) g.Node {
	isInvented := func(n int) bool { return n == 0 }
	if invented := countIf(numbers, isInvented); invented > 0 {
		existing := slices.DeleteFunc(slices.Clone(numbers), isInvented)
		rest := g.Text(findingName(0))
		if invented > 1 {
			rest = g.Text(display.Number(invented) + " findings that do not exist")
		}
		return g.Group{g.If(len(existing) > 0, g.Group{findingLinks(existing), g.Text(", and ")}), rest}
	}
	if len(numbers) < 2 {
		return some(numbers, ", ", findingLink)
	}
	return g.Group{g.Text("findings "), some(numbers, ", ", func(n int) g.Node { return link("#finding-"+strconv.Itoa(n), strconv.Itoa(n)) })}
}

func findingLink(n int) g.Node {
	return link("#finding-"+strconv.Itoa(n), findingName(n))
}

func findingName(n int) string {
	if n == 0 {
		return "a finding that does not exist"
	}
	return "finding " + strconv.Itoa(n)
}

func (v View) quotes(list []bundle.Citation) g.Node {
	if len(list) == 0 {
		return nil
	}
	return h.Div(h.Class("quotes"), Table([]string{"Record", "Quote", "Look-up"}, g.Map(list, func(q bundle.Citation) g.Node {
		return h.Tr(h.Td(recordLink(q.Record)), h.Td(quoted(q.Quote)), cells(quoteStatus(q, v.Report)))
	})))
}

func quoted(q bundle.Part[bundle.Quote]) g.Node {
	if q.Withheld {
		return g.Text(withheld)
	}
	relation := " is "
	if q.Value.Offset != nil {
		relation = fmt.Sprintf(", at byte %d, has ", *q.Value.Offset)
	}
	return g.Group{evidence(clip(q.Value.Field)), g.Text(relation), evidence(clip(q.Value.Value))}
}

// Quoted returns the records that finding n quotes, with the quoted values marked.
func (v View) Quoted(n int) g.Node {
	c := v.Shown().Case
	all := c.Findings()
	if n < 1 || n > len(all) {
		return g.Group{}
	}
	var nodes g.Group
	var done []int
	for _, q := range all[n-1].Quotes {
		if q.Record > 0 && !slices.Contains(done, q.Record) && len(done) < recordsAtOnce {
			done, nodes = append(done, q.Record), append(nodes, v.record(c, q.Record, quoteMarks(all[n-1].Quotes, q.Record)))
		}
	}
	return nodes
}
