package report

import (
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

// findingsAhead are rendered into a site's page. Its module shows them all.
const findingsAhead = 60

func (v View) findings(c *bundle.Case, reviews []verifier.Review) g.Node {
	all := c.Findings()
	if len(all) == 0 {
		return part("findings", "Findings", h.P(g.Text("The agents found nothing to report.")))
	}
	shown := len(all)
	if !v.isFull() {
		shown = min(shown, findingsAhead)
	}
	var list g.Group
	for first, end := 0, 0; first < shown; first = end {
		var run g.Group
		for ; end < shown && all[end].Rule == all[first].Rule && all[end].Status == all[first].Status; end++ {
			run = append(run, v.finding(c, all[end], end+1, isDisputed(reviews, end+1)))
		}
		// A rule that matches over and over must not bury the next one.
		if len(run) > 3 {
			run = g.Group{run[0], h.Details(h.Class("more"), h.Summary(g.Textf("Findings %d to %d come from the same rule", first+2, end)), run[1:])}
		}
		list = append(list, run...)
	}
	return part("findings", "Findings",
		quiet("Open one to see what it rests on. A quote shows that a value is in a record. It does not prove what is inferred from it."), list,
		g.If(shown < len(all), h.P(g.Text(display.Number(len(all)-shown)+" more are in the bundle, and can be read here once the page has checked itself."))),
	)
}

var standings = map[bundle.Status]string{
	bundle.Demoted: "Demoted", bundle.Refuted: "Refuted, of no weight", bundle.Quarantined: "Rejected claim, of no weight",
}

func (v View) finding(c *bundle.Case, f *bundle.Finding, n int, disputed bool) g.Node {
	about := []string{capital(string(f.Severity)) + " severity"}
	if f.Status == bundle.Upheld {
		about = append(about, "upheld")
	}
	if found := len(slices.DeleteFunc(slices.Clone(f.Quotes), func(q bundle.Citation) bool { return !q.Holds })); len(f.Quotes) > 0 {
		about = append(about, v.quotesStatus(found, len(f.Quotes)))
	}
	// The statement alone would read as a checked claim about all the evidence.
	if read, _, kept := c.Counts(); f.Absence != nil && f.Absence.All {
		about = append(about, "all records searched, by the sealer’s word")
	} else if f.Absence != nil && kept < read {
		about = append(about, "only the kept records were searched")
	}
	if len(f.Techniques) > 0 {
		about = append(about, bundle.List(f.Techniques, TechniqueName))
	}
	var telling bundle.Text
	if len(f.Quotes) > 0 && f.Status != bundle.Quarantined {
		telling = tellingQuote(f, "").Quote.Value.Value
	}
	// The marks in the records say all that the table of quotes does, unless one is not found or not shown.
	inRecords := v.isLive() && f.Status != bundle.Quarantined && len(v.Shown().Withheld) == 0 && len(f.Quotes) <= recordsAtOnce
	number := strconv.Itoa(n)
	return h.Details(h.Class("finding "+string(f.Status)+" "+string(f.Weight())), h.ID("finding-"+number), h.Data("number", number),
		h.Summary(h.Data("finding", number), h.Span(h.Class("number"), g.Text(number)), h.Span(
			h.Span(h.Class("statement"), g.Text(prose(f.Statement))),
			g.If(telling != "", h.Span(h.Class("telling"), evidence(shorten(telling, 100)))),
			h.Span(h.Class("quiet"),
				g.If(f.Status != bundle.Upheld, g.Group{mark(verifier.Unknown, standings[f.Status]), g.Text(" · ")}),
				g.If(disputed, g.Group{mark(verifier.Unknown, "disputed in a review"), g.Text(" · ")}),
				g.Text(strings.Join(about, " · "))),
		)),
		h.Div(
			h.Div(g.If(inRecords, h.Class("on-paper")), v.quotes(f.Quotes)), g.If(v.isLive(), h.Div(h.Class("quoted"))),
			g.Iff(f.Absence != nil, func() g.Node { return h.P(g.Text(v.searchStatus(f.Absence) + absenceText(c, f.Absence))) }),
			g.If(len(f.Votes) > 0, h.Ul(g.Map(f.Votes, func(vote bundle.Vote) g.Node { return h.Li(g.Text(voteText(c, vote))) }))),
			quiet("Rule "+f.Rule+byline(c, f.Credit)),
		),
	)
}

func (v View) quotesStatus(found, total int) string {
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
	return fmt.Sprintf("The sealer’s test for “%s” %s it: %s", words(vote.Skeptic), voteVerbs[vote.Status], prose(vote.Reason))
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
	existing := slices.DeleteFunc(slices.Clone(numbers), func(n int) bool { return n == 0 })
	if invented := len(numbers) - len(existing); invented > 0 {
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
