package report

import (
	"html"
	"slices"
	"strconv"
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"exhibit/bundle"
	"exhibit/internal/base/display"
)

const (
	// The first narrative shows and prints leadingEvents of its events, and each other leadingInOthers. The rest are folded away.
	leadingEvents, leadingInOthers = 18, 5
	narrativesAtOnce               = 4
	longestDetail                  = 140
)

var narrativeColumns = []string{"Time (UTC)", "Host", "Account", "What happened", "Source"}

func (v View) narrativeSection(c *bundle.Case, narratives []narrative) g.Node {
	if len(narratives) == 0 {
		return nil
	}
	return section("story", "What happened", v.retold(
		g.Iff(v.isFull(), func() g.Node { return timelinePicture(narratives) }),
		v.list(listing{name: "episode", total: len(narratives), first: narrativesAtOnce, rest: more("episode"), item: func(i int) g.Node { return v.narrative(c, &narratives[i], i+1) }}),
		g.Iff(v.isFull(), func() g.Node { return v.processTree(c, &narratives[0]) }),
	))
}

// caption says what a narrative is, and how far its order can be relied on.
func (s *narrative) caption(c *bundle.Case) string {
	text := capital(string(s.weight())) + " weight, " + periodOf(s.events).String() + "."
	switch {
	case s.source == fromFindings:
		text += " The case does not say whether these belong together."
	case s.source == fromAlerts && withholdsRecords(c):
		text += " Alerts whose records this copy withholds are not here."
	}
	return text
}

func (s *narrative) heading(number int) string {
	if label := "Episode " + strconv.Itoa(number); s.source == fromEpisode && s.title != label {
		return label + ": " + s.title
	}
	return s.title
}

// leading picks the events that are not folded away: the gravest of each kind first, and ordinary ones only in a short narrative.
func (s *narrative) leading(most int) []bool {
	leads, order, score, seen := make([]bool, len(s.events)), make([]int, len(s.events)), make([]int, len(s.events)), map[string]int{}
	for i, e := range s.events {
		// A repeat ranks a little above the first of the next weight, and a second repeat below it.
		order[i], score[i] = i, 3*e.weight.Rank()-2*min(seen[e.headline], 4)
		seen[e.headline]++
	}
	sortStably(order, func(a, b int) int { return score[b] - score[a] })
	floor := bundle.Medium
	if len(s.events) <= most*2/3 || s.source == fromAlerts || s.weight().Rank() < floor.Rank() {
		floor = bundle.Informational
	}
	for _, i := range order {
		if leads[i] = most > 0 && s.events[i].weighs(floor); leads[i] {
			most--
		}
	}
	return leads
}

// A stretch of a narrative is one event that is shown, or a run that is folded.
type stretch struct {
	start    int
	events   []*event
	isFolded bool
}

func (s *narrative) stretches(number int) (all []stretch) {
	most := leadingInOthers
	if number == 1 {
		most = leadingEvents
	}
	leads := s.leading(most)
	for start, end := 0, 0; start < len(s.events); start = end {
		for end++; !leads[start] && end < len(s.events) && !leads[end] && s.events[end].when.precision() == s.events[start].when.precision(); {
			end++
		}
		all = append(all, stretch{start, s.events[start:end], !leads[start]})
	}
	return all
}

// orderNote returns the warning to put before event i if the rows stop being in order of time there, or else "".
func (s *narrative) orderNote(i int) string {
	m := s.events[i].when
	switch {
	case m.precision() == fullTime || i > 0 && s.events[i-1].when.precision() == m.precision() && (s.events[i-1].when.doubt == withheld) == (m.doubt == withheld):
		return ""
	case m.doubt == withheld && s.source == fromEpisode:
		return "" // an episode's order is sealed
	case m.doubt == withheld:
		return "This copy withholds the times of what follows, so it is not in order of time."
	case m.precision() == noYear && i == 0:
		return "The log names no year or zone. Its times are given as it writes them."
	case m.precision() == noYear:
		return "These are from a log that names no year, so it is not known whether they came before or after those above."
	}
	return "The records give no time for what follows, so its order is not known."
}

// foldedText describes a fold, and says how many of its steps are grave so that none passes for minor.
func foldedText(events []*event) string {
	grave, isOrdinary := 0, true
	for _, e := range events {
		if isOrdinary = isOrdinary && !e.weighs(bundle.Medium); e.weighs(bundle.High) {
			grave++
		}
	}
	text := display.Count(len(events), "more step")
	if isOrdinary {
		text = display.Count(len(events), "minor step")
	} else if grave > 0 {
		text += " (" + display.Number(grave) + " grave)"
	}
	if first, last := events[0].when, events[len(events)-1].when; first.hasClock() {
		from, to := first.beside(first), last.beside(first)
		if from == to || last.compare(first) == 0 {
			return text + ", at " + from
		}
		return text + ", from " + from + " to " + to
	}
	return text
}

func (v View) narrative(c *bundle.Case, s *narrative, number int) g.Node {
	id := "episode-" + strconv.Itoa(number)
	var rows g.Group
	var last *event
	for _, run := range s.stretches(number) {
		if note := s.orderNote(run.start); note != "" {
			rows = append(rows, h.Tr(h.Class("note"), h.Td(h.ColSpan(strconv.Itoa(len(narrativeColumns))), g.Text(note))))
		}
		if first := run.events[0]; !run.isFolded {
			rows, last = append(rows, eventRow(c, first, last == nil || !first.when.isSameDay(last.when))), first
			continue
		}
		rows = append(rows, v.list(listing{
			name: id + "-step-" + strconv.Itoa(run.start+1), total: len(run.events), columns: len(narrativeColumns),
			item: func(i int) g.Node {
				return eventRow(c, run.events[i], !s.events[0].when.isSameDay(s.events[len(s.events)-1].when))
			},
			rest: func(n int) string { return foldedText(run.events[len(run.events)-n:]) },
		}))
	}
	return h.Div(h.ID(id), h.Class("story"), h.H3(link("#"+id, s.heading(number))), quiet(s.caption(c)), Table(narrativeColumns, rows))
}

func (e *event) repeats() string {
	switch {
	case e.count < 2:
		return ""
	case e.until.precision() == noTime || e.until.beside(e.when) == e.when.beside(e.when):
		return display.Count(e.count, "time")
	}
	return display.Count(e.count, "time") + ", until " + e.until.beside(e.when)
}

// byline names the author of the headline, or else has the rest of a rule's statement.
func (e *event) byline(c *bundle.Case) string {
	if e.credit.Author != "" && e.credit.Author != bundle.ByRules {
		return "By " + authorName(c, e.credit) + "."
	}
	return e.remark
}

func eventRow(c *bundle.Case, e *event, withDate bool) g.Node {
	about := slices.DeleteFunc([]string{e.repeats(), e.byline(c)}, func(text string) bool { return text == "" })
	var last, source g.Node
	if e.last > 0 {
		last = h.Div(h.Class("quiet"), linkToRecord(e.last, "last: "+strconv.Itoa(e.last)))
	}
	if r := c.Visible(e.record); r != nil && !c.Intake.Sources[r.Source-1].File.Withheld {
		source = h.Div(h.Class("quiet"), breakable(shortFileName(c.Intake.Sources[r.Source-1].File.Value.Name)))
	}
	return h.Tr(h.Class(string(e.weight)),
		e.when.cell(withDate), h.Td(nameNode(e.host)), h.Td(nameNode(e.account)),
		h.Td(h.Div(h.Class("headline"), e.what().node()),
			g.Iff(e.address.Value != "", func() g.Node { return detail("Address", e.address.Value) }),
			g.Map(e.details, func(q bundle.Quote) g.Node { return detail(q.Field, q.Value) }),
			h.Div(h.Class("quiet"), g.Iff(len(e.findings) > 0, func() g.Node { return g.Group{weightMark(e.weight), g.Text(" "), findingLinks(e.findings)} }),
				g.If(len(e.findings) > 0 && len(about) > 0, g.Text(" · ")), g.Text(strings.Join(about, " · ")))),
		h.Td(recordLink(e.record), last, source),
	)
}

func weightMark(l bundle.Level) g.Node {
	return h.Span(h.Class("weight "+string(l)), g.Text(capital(string(l))))
}

func detail(field, text bundle.Text) g.Node {
	return h.Div(h.Class("detail"), h.Span(h.Class("quiet"), g.Text(Shorten(field, 40)+" ")), evidence(Shorten(text, longestDetail)))
}

func nameNode(n name) g.Node {
	switch {
	case n.Withheld:
		return g.Text(withheld)
	case n.Value == "":
		return nil
	}
	return breakable(Shorten(n.Value, 100))
}

var breaks = strings.NewReplacer(".", "<wbr>.", `\`, `\<wbr>`, "@", "<wbr>@", "/", "/<wbr>", "%4", "<wbr>%4", "_", "_<wbr>")

// breakable is evidence that wraps between its parts.
func breakable(text string) g.Node { return h.Code(g.Raw(breaks.Replace(html.EscapeString(text)))) }

// shortFileName drops the folders, and what most of Windows' logs have in common. The record has the whole name.
func shortFileName(path bundle.Text) string {
	file := string(path[strings.LastIndex(string(path), "/")+1:])
	if rest, isLog := strings.CutPrefix(file, "Microsoft-Windows-"); isLog {
		file = "…" + rest
	}
	return Shorten(file, 36)
}

func printNarratives(p *printer, c *bundle.Case, narratives []narrative) {
	for i := range narratives {
		s := &narratives[i]
		p.line("")
		p.line("%s", s.heading(i+1))
		p.line("  %s", s.caption(c))
		for _, run := range s.stretches(i + 1) {
			if note := s.orderNote(run.start); note != "" {
				p.line("  %s", note)
			}
			if !run.isFolded {
				printEvent(p, run.events[0])
				continue
			}
			var findings []int
			for _, e := range run.events {
				findings = append(findings, e.findings...)
			}
			if len(findings) == 0 {
				p.line("    … %s", foldedText(run.events))
				continue
			}
			p.line("    … %s: %s", foldedText(run.events), numbered("finding", findings))
		}
	}
}

func printEvent(p *printer, e *event) {
	where := ""
	for _, n := range []name{e.host, e.account, e.address} {
		if n.Withheld || n.Value != "" {
			where += " [" + prose(n) + "]"
		}
	}
	about := []string{"record " + strconv.Itoa(e.record)}
	if len(e.findings) > 0 {
		about = []string{string(e.weight), numbered("finding", e.findings), about[0]}
	}
	if e.count > 1 {
		about = append(about, e.repeats())
	}
	p.line("  %s%s %s (%s)", e.when, where, e.what(), strings.Join(about, "; "))
	for _, q := range e.details {
		p.line("      %s = %s", Shorten(q.Field, 40), Shorten(q.Value, longestDetail))
	}
}
