package report

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"exhibit/bundle"
	"exhibit/internal/base/display"
	"exhibit/internal/evidence/coverage"
)

// recordsOutside returns the records that are in none of some spans, as first and last numbers.
func recordsOutside(c *bundle.Case, saw [][2]int) (unseen [][2]int) {
	saw = slices.Clone(saw)
	sortStably(saw, func(a, b [2]int) int { return a[0] - b[0] })
	next, end := 1, len(c.Records)+1
	for _, span := range append(saw, [2]int{end, end}) {
		if span[0] > next {
			unseen = append(unseen, [2]int{next, span[0] - 1})
		}
		next = max(next, span[1]+1)
	}
	return unseen
}

// unseenSpans returns the records that no agent was shown.
func unseenSpans(c *bundle.Case) [][2]int {
	var saw [][2]int
	for _, a := range c.Agents() {
		saw = append(saw, a.Saw...)
	}
	return recordsOutside(c, saw)
}

func (v View) spanLinks(name string, spans [][2]int) g.Node {
	if len(spans) == 0 {
		return g.Text("None.")
	}
	return v.inline(name, len(spans), "run", func(i int) g.Node {
		if span := spans[i]; span[0] < span[1] {
			return linkToRecord(span[0], "records "+display.Number(span[0])+" to "+display.Number(span[1]))
		}
		return recordLink(spans[i][0])
	})
}

// unexaminedRecords is nil if every record was examined. A copy of format 1 cannot tell that of the records that it withholds, and says so.
func (v View) unexaminedRecords(b *bundle.Bundle) g.Node {
	total, isUnknown := unexamined(b.Case), b.Case.Format < 2 && b.Withheld[bundle.KindRecord] > 0
	if total == 0 && !isUnknown {
		return nil
	}
	spans := coverage.Unexamined(b.Case)
	count, links := display.Count(total, "record"), v.spanLinks("unexamined", spans)
	switch shown := coverage.Count(spans); {
	case isUnknown:
		return g.Group{g.If(shown > 0, g.Group{g.Text(count + ": "), links, g.Text(". ")}), g.Text("Not known of the withheld records.")}
	case shown == total:
		return g.Group{g.Text(count + ": "), links}
	case shown == 0 || shown > total: // the release that sealed the case may have had other rules
		return g.Text(count + ".")
	}
	return g.Group{g.Text(count + ", among them "), links}
}

// keyLogs are words in the names of the logs that an investigation can least do without, in that order.
var keyLogs = []string{"security", "sysmon", "auth", "secure", "audit", "cloudtrail", "signin", "powershell", "system"}

// lossRank is lowest for the file whose loss matters most.
func lossRank(s *bundle.Source) int {
	file := strings.ToLower(string(programName(s.File.Value.Name)))
	key := slices.IndexFunc(keyLogs, func(word string) bool {
		return strings.HasPrefix(file, word) || strings.HasPrefix(file, "microsoft-windows-"+word+"%") || strings.HasPrefix(file, "windows "+word)
	})
	switch {
	case !coverage.MayHide(s):
		return len(keyLogs) + 2
	case key >= 0:
		return key
	case s.Status == bundle.PartlyRead:
		return len(keyLogs)
	}
	return len(keyLogs) + 1
}

// unreadSources returns the numbers of the files that were not read whole, the gravest loss first.
func unreadSources(c *bundle.Case) (numbers []int) {
	ranks := map[int]int{}
	for i := range c.Intake.Sources {
		if s := &c.Intake.Sources[i]; s.Status != bundle.WhollyRead {
			numbers, ranks[i+1] = append(numbers, i+1), lossRank(s)
		}
	}
	sortStably(numbers, func(a, b int) int { return ranks[a] - ranks[b] })
	return numbers
}

func (v View) unreadFiles(c *bundle.Case, name string, numbers []int) g.Node {
	return g.If(len(numbers) > 0, v.list(listing{name: name, total: len(numbers), first: 6, rest: more("file"), item: func(i int) g.Node {
		return h.Div(fileLink(c, numbers[i]), g.Text(": "+readingText(&c.Intake.Sources[numbers[i]-1])))
	}}))
}

// doubtfulTimes says which times were assumed or not understood, or that this copy withholds the counts.
func doubtfulTimes(c *bundle.Case) (sentences []string) {
	var unzoned, untimed, yearless, unknown int
	for _, s := range c.Intake.Sources {
		if f := &s.File.Value; s.File.Withheld {
			unknown++
		} else {
			unzoned, untimed, yearless = unzoned+f.Unzoned, untimed+f.Untimed, yearless+f.Yearless
		}
	}
	add := func(applies bool, format string, args ...any) {
		if applies {
			sentences = append(sentences, fmt.Sprintf(format, args...))
		}
	}
	add(unzoned > 0, "With no zone, and taken for UTC: %s.", display.Number(unzoned))
	add(untimed > 0, "Not understood: %s.", display.Number(untimed))
	add(yearless > 0, "Left with no time, since the log names no year: %s.", display.Count(yearless, "record"))
	add(unknown > 0, "Not known for %s, whose counts this copy withholds. The full copy may list times that were assumed or not understood.", display.Count(unknown, "file"))
	if setup := c.Intake.Setup; setup != nil {
		add(setup.Value.Zone != "", "Any time that names no zone was taken to be in %s, on the sealer’s word.", clip(setup.Value.Zone))
		add(setup.Value.Year != "", "Any log that names no year was taken to end by %s, on the sealer’s word.", clip(setup.Value.Year))
		add(setup.Withheld, "This copy withholds whether the sealer supplied a zone or a year.")
	}
	return sentences
}

// unusableRules lists what had to be left out of the files of rules and of threat intelligence.
func unusableRules(c *bundle.Case) (sentences []string) {
	if setup := c.Intake.Setup; setup != nil && setup.Withheld && c.Intake.Kind == bundle.Collection {
		return []string{"This copy withholds which rules were run, and whether any could not be used."}
	}
	for _, f := range coverage.References(c, "") {
		if counts, unused, hasUnused := strings.Cut(string(f.Reason), coverage.LeftOut); hasUnused {
			sentences = append(sentences, clip(f.Name)+": "+clip(counts)+". Left out:")
			sentences = append(sentences, each(strings.Split(unused, "; "), clip)...)
		}
	}
	return sentences
}

func (v View) lines(name string, texts []string) g.Node {
	return g.If(len(texts) > 0, v.list(listing{name: name, total: len(texts), first: 6, rest: more("line"), item: func(i int) g.Node { return h.Div(g.Text(texts[i])) }}))
}

// unseenByAssistants says which records each assistant never asked for.
func (v View) unseenByAssistants(c *bundle.Case) g.Node {
	var nodes g.Group
	for i, given := range c.Investigation.Contributions {
		if unseen := recordsOutside(c, given.Saw); given.Author == bundle.ByAssistant && len(unseen) > 0 {
			who := capital(contributorName(c, i))
			nodes = append(nodes, h.Div(g.Textf("%s never saw %s of the %s: ", who, display.Number(coverage.Count(unseen)), display.Count(len(c.Records), "record")),
				v.spanLinks("unseen-by-"+strconv.Itoa(i+1), unseen)))
		}
	}
	return g.If(len(nodes) > 0, nodes)
}

// blindSpots lists the gravest first, and ends with the kinds of blind spot that the case does not have.
func (v View) blindSpots(b *bundle.Bundle) g.Node {
	c := b.Case
	var rejected []int
	for i, f := range c.Findings() {
		if !f.HasWeight() {
			rejected = append(rejected, i+1)
		}
	}
	unread, unseen := unreadSources(c), unseenSpans(c)
	harmless := slices.IndexFunc(unread, func(n int) bool { return !coverage.MayHide(&c.Intake.Sources[n-1]) })
	if harmless < 0 {
		harmless = len(unread)
	}
	var found g.Group
	var none []string
	// free is what is said if there is no such blind spot.
	add := func(name, free string, content g.Node) {
		if content != nil {
			found = append(found, term(name, content))
		} else if free != "" {
			none = append(none, free)
		}
	}
	add("Withheld", "", g.Iff(len(b.Withheld) > 0, func() g.Node {
		return g.Text("This copy leaves out " + withheldText(b, len(kindWords)) + " What is left out cannot be read, searched or checked here.")
	}))
	add("Files not read in full", "no file that could hold evidence went unread", v.unreadFiles(c, "unread", unread[:harmless]))
	add("Failed steps", "", v.lines("failed", fallbackSentences(c)))
	add("Examined by no rule", "no record went unexamined", v.unexaminedRecords(b))
	add("Rules that could not be used", "", v.lines("unusable", unusableRules(c)))
	add("Gaps in the evidence", "the agents noted no gap", v.lines("gap", each(c.Correlation.Gaps, prose)))
	add("Doubtful times", "no time had to be assumed", v.lines("doubt", doubtfulTimes(c)))
	add("Shown to no agent", "", g.If(len(unseen) > 0, g.Group{g.Text(display.Count(coverage.Count(unseen), "record") + ": "), v.spanLinks("unseen", unseen)}))
	add("Not seen by an assistant", "", v.unseenByAssistants(c))
	add("Not kept", "", g.If(keptText(c) != "", g.Text(keptText(c))))
	add("Rejected claims", "no claim was rejected", g.If(len(rejected) > 0, findingLinks(rejected)))
	add("Files that hold nothing new", "", v.unreadFiles(c, "harmless", unread[harmless:]))
	add("Error rate", "", g.Text(errorRateText(c.Intake.ErrorRate)))
	add("Beyond any check", "", g.Text("Evidence that was forged or left out before it was read, replies that no model gave, and other runs that were thrown away."))
	return section("blind-spots", "Blind spots", quiet("What this report may have missed, the gravest first."), h.Dl(found),
		g.If(len(none) > 0, quiet("By the sealer’s word, "+inWords(none)+".")))
}
