package report

import (
	"cmp"
	"net/url"
	"slices"
	"strconv"
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"exhibit/bundle"
	"exhibit/internal/base/display"
)

const findingsPerPage = 20

// An entry is a finding with what it is filtered and sorted by.
type entry struct {
	*bundle.Finding
	*event
	number int
	// isRepeat is true if an earlier finding has the same rule and weight.
	isRepeat bool
	// isDisputed is true if a review does not accept it.
	isDisputed bool
	// head is kept once it is made, since a page has it for the screen and again for paper.
	head g.Node
}

func (v View) entries(c *bundle.Case) []*entry {
	findings, reviews := c.Findings(), v.reviews()
	entries := make([]*entry, len(findings))
	seen := map[string]bool{}
	for i, f := range findings {
		kind := f.Rule + " " + string(f.Weight())
		entries[i], seen[kind] = &entry{Finding: f, event: eventOfFinding(c, f, i+1), number: i + 1, isRepeat: seen[kind] && f.By == 0, isDisputed: isDisputed(reviews, i+1)}, true
	}
	// A step may have the name of an account that its record gives only as an identifier.
	for _, episode := range c.Triage.Episodes {
		for _, s := range episode.Steps {
			for _, n := range s.Findings {
				if e := entries[n-1]; e.record == s.Record && s.Account != nil {
					e.account = citedName(c, s.Account, accountRole)
				}
			}
		}
	}
	return entries
}

// rank is higher for a weightier finding, and lowest for one of no weight. Within a weight the first
// finding of each rule is higher, so that a rule which matches over and over does not bury the next.
func (e *entry) rank() (rank int) {
	if e.HasWeight() {
		rank = 2 * (e.weight.Rank() + 1)
	}
	if e.isRepeat {
		rank--
	}
	return rank
}

// A choice is one value of a facet. Its key goes into the page's URL, where evidence must not be.
// So a choice that is evidence has no key at first, and gets the number of the first finding that has it.
type choice struct{ key, label string }

// A facet is something that findings can be filtered by.
type facet struct {
	name, label string
	of          func(*bundle.Case, *entry) []choice
}

func nameChoice(n name) []choice {
	if n.Value == "" && !n.Withheld {
		return []choice{{"none", "None named"}}
	}
	return []choice{{label: prose(n)}}
}

var facets = []facet{
	{"weight", "Weight", func(_ *bundle.Case, e *entry) []choice {
		if !e.HasWeight() {
			return []choice{{"none", "No weight"}}
		}
		return []choice{{string(e.weight), capital(string(e.weight))}}
	}},
	{"host", "Host", func(_ *bundle.Case, e *entry) []choice { return nameChoice(e.host) }},
	{"account", "Account", func(_ *bundle.Case, e *entry) []choice { return nameChoice(e.account) }},
	{"technique", "Technique", func(_ *bundle.Case, e *entry) (list []choice) {
		for _, id := range distinct(e.Techniques) {
			list = append(list, choice{id, TechniqueName(id)})
		}
		if list == nil {
			return []choice{{"none", "None"}}
		}
		return list
	}},
	{"author", "Author", func(c *bundle.Case, e *entry) []choice {
		return []choice{{label: capital(cmp.Or(authorName(c, e.Credit), "not recorded"))}}
	}},
	{"rule", "Rule", func(_ *bundle.Case, e *entry) []choice { return []choice{{e.Rule, e.headline}} }},
}

func byWeight(a, b *entry) int {
	return cmp.Or(b.rank()-a.rank(), a.when.compare(b.when))
}

// byText sorts without regard to letter case, and puts an empty text last.
func byText(a, b string) int {
	return cmp.Or(min(len(b), 1)-min(len(a), 1), strings.Compare(strings.ToLower(a), strings.ToLower(b)))
}

var orders = []struct {
	name    string
	compare func(a, b *entry) int
}{
	{"weight", byWeight},
	{"time", func(a, b *entry) int { return a.when.compare(b.when) }},
	{"host", func(a, b *entry) int { return byText(string(a.host.Value), string(b.host.Value)) }},
	{"technique", func(a, b *entry) int { return byText(strings.Join(a.Techniques, ""), strings.Join(b.Techniques, "")) }},
	{"author", func(a, b *entry) int { return cmp.Or(strings.Compare(string(a.Author), string(b.Author)), a.By-b.By) }},
	{"number", func(a, b *entry) int { return a.number - b.number }},
}

func sortEntries(entries []*entry, order string) []*entry {
	sortStably(entries, byWeight)
	for _, o := range orders[1:] {
		if o.name == order {
			sortStably(entries, o.compare)
		}
	}
	return entries
}

// A column has one facet's keys for each finding, by number less one, and its choices in the order of first use.
type column struct {
	facet
	keys    [][]string
	choices []choice
}

func columnOf(c *bundle.Case, f facet, entries []*entry) column {
	col, known := column{facet: f, keys: make([][]string, len(entries))}, map[string]string{}
	for i, e := range entries {
		for _, ch := range f.of(c, e) {
			id := cmp.Or(ch.key, "\x00"+ch.label)
			if known[id] == "" {
				known[id] = cmp.Or(ch.key, strconv.Itoa(e.number))
				col.choices = append(col.choices, choice{known[id], ch.label})
			}
			col.keys[i] = append(col.keys[i], known[id])
		}
	}
	sortStably(col.choices, func(a, b choice) int {
		return cmp.Or(bundle.Level(b.key).Rank()-bundle.Level(a.key).Rank(), strings.Compare(a.label, b.label))
	})
	return col
}

// Findings returns one page of the findings, with its controls. settings is a URL's query, with a key for each
// facet, "sort" and "from". If wanted is a finding's number, it returns the page that has that finding, and drops the filters if they would hide it.
func (v View) Findings(settings string, wanted int) g.Node {
	c := v.Shown().Case
	asked, _ := url.ParseQuery(settings)
	entries := v.entries(c)
	columns := make([]column, len(facets))
	for i, f := range facets {
		columns[i] = columnOf(c, f, entries)
	}
	passes := func(number int, except string) bool {
		return !slices.ContainsFunc(columns, func(col column) bool {
			return col.name != except && asked.Get(col.name) != "" && !slices.Contains(col.keys[number-1], asked.Get(col.name))
		})
	}
	if 0 < wanted && wanted <= len(entries) && !passes(wanted, "") {
		asked = url.Values{"sort": asked["sort"]}
	}
	shown := sortEntries(slices.DeleteFunc(slices.Clone(entries), func(e *entry) bool { return !passes(e.number, "") }), asked.Get("sort"))
	from, _ := strconv.Atoi(asked.Get("from"))
	if at := slices.IndexFunc(shown, func(e *entry) bool { return e.number == wanted }); at >= 0 {
		from = at + 1
	}
	first := max(min(from, len(shown))-1, 0) / findingsPerPage * findingsPerPage
	page := shown[first:min(first+findingsPerPage, len(shown))]
	position := display.Count(len(entries), "finding") + "."
	if len(shown) < len(entries) {
		position = display.Number(len(shown)) + " of " + display.Count(len(entries), "finding") + " pass the filters."
	}
	var turner g.Node
	if len(shown) > findingsPerPage {
		turner = pager("from", first+1, findingsPerPage, len(shown), "Showing "+display.Number(first+1)+" to "+display.Number(first+len(page))+".")
	}
	return g.Group{
		g.If(len(entries) > 1, h.Div(h.Class("filters"), g.Map(columns, func(col column) g.Node { return col.menu(asked.Get(col.name), passes) }), orderMenu(asked.Get("sort")))),
		h.P(h.ID("finding-count"), h.Role("status"), h.TabIndex("-1"), h.Data("first", strconv.Itoa(first+1)), g.Text(position)),
		v.findingRows(c, page, true), turner,
	}
}

// menu counts, for each choice, the findings that the other filters leave.
func (col column) menu(chosen string, passes func(number int, except string) bool) g.Node {
	counts, total := map[string]int{}, 0
	for i, keys := range col.keys {
		if passes(i+1, col.name) {
			for _, key := range keys {
				counts[key]++
			}
			total++
		}
	}
	options := g.Group{option("", "All ("+display.Number(total)+")", chosen)}
	for _, ch := range col.choices {
		if counts[ch.key] > 0 || ch.key == chosen {
			options = append(options, option(ch.key, Shorten(ch.label, 80)+" ("+display.Number(counts[ch.key])+")", chosen))
		}
	}
	if chosen != "" && !slices.ContainsFunc(col.choices, func(ch choice) bool { return ch.key == chosen }) {
		options = append(options, option(chosen, "One that this case lacks (0)", chosen))
	}
	return menu(col.name, col.label, options)
}

func orderMenu(chosen string) g.Node {
	options := g.Group{option("", capital(orders[0].name), chosen)}
	for _, o := range orders[1:] {
		options = append(options, option(o.name, capital(o.name), chosen))
	}
	return menu("sort", "Sort by", options)
}

func option(key, label, chosen string) g.Node {
	return h.Option(h.Value(key), g.If(key == chosen, h.Selected()), g.Text(label))
}

func menu(name, label string, options g.Node) g.Node {
	return h.Div(h.Label(h.For("filter-"+name), g.Text(label)), h.Select(h.ID("filter-"+name), h.Data("filter", name), options))
}
