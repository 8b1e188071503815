package report

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"exhibit/bundle"
	"exhibit/internal/base/attack"
	"exhibit/internal/detect/party"
	"exhibit/internal/evidence/coverage"
	"exhibit/verifier/derive"
)

// What happened, as data. All of it is read from the parts that this copy shows, so a page made from it can leak nothing.

// A name is a host, an account or an address. It is empty if there is none, and may be withheld.
type name = bundle.Part[bundle.Text]

// An event is one line of a narrative.
type event struct {
	when, until            moment
	host, account, address name
	// isPerson is false for the accounts of machines and of the system.
	isPerson bool
	// headline says what happened, and remark has the rest of the statement, such as a rule's credit.
	headline, remark string
	// isQuoted is true if the headline is an alert's own title.
	isQuoted bool
	details  []bundle.Quote
	// lane is the event's row in the timeline: a tactic, or an alert's category. Events that share a rule or a technique are alike.
	lane, rule, technique string
	weight                bundle.Level
	// count is how often it happened. record and last are the records of the first and the last time; last may be 0.
	count, record, last int
	findings            []int
	// credit is that of the finding which gave the headline.
	credit bundle.Credit
}

// A narrative is a run of events in order of time: an episode, an incident's alerts, or the findings that are in neither.
type narrative struct {
	title  string
	source narrativeSource
	events []*event
}

type narrativeSource int

const (
	fromEpisode narrativeSource = iota
	fromAlerts
	fromFindings
)

func (e *event) weighs(l bundle.Level) bool { return derive.AtLeast(e.weight, l) }

func (e *event) what() sentence { return sentence{{text: e.headline, isTitle: e.isQuoted}} }

func (e *event) isLike(other *event) bool {
	return e.headline == other.headline || e.rule != "" && e.rule == other.rule || e.technique != "" && e.technique == other.technique
}

func (s *narrative) weight() bundle.Level {
	return slices.MaxFunc(s.events, func(a, b *event) int { return a.weight.Rank() - b.weight.Rank() }).weight
}

func periodOf(events []*event) (p period) {
	for _, e := range events {
		if p.add(e.when); e.count > 1 && e.until.hasClock() {
			p.add(e.until)
		}
	}
	return p
}

// narrativesOf returns the gravest first. Each has at least one event.
func narrativesOf(c *bundle.Case) (narratives []narrative) {
	findings, isTold := c.Findings(), map[int]bool{}
	for i, episode := range c.Triage.Episodes {
		s := narrative{title: "Episode " + strconv.Itoa(i+1)}
		if !episode.Title.Withheld {
			s.title = cmp.Or(Shorten(episode.Title.Value, 200), s.title)
		}
		for j := range episode.Steps {
			s.events = append(s.events, eventOfStep(c, findings, &episode.Steps[j]))
		}
		narratives = append(narratives, s)
	}
	if alerts := alertEvents(c, findings); len(alerts) > 0 {
		narratives = append(narratives, narrative{"The alerts", fromAlerts, inOrder(alerts)})
	}
	for _, s := range narratives {
		for _, e := range s.events {
			for _, n := range e.findings {
				isTold[n] = true
			}
		}
	}
	rest := narrative{title: "Other findings of medium weight or more", source: fromFindings}
	if len(narratives) == 0 {
		rest.title = "The findings of medium weight or more"
	}
	for i, f := range findings {
		if !isTold[i+1] && len(f.Quotes) > 0 && derive.AtLeast(f.Weight(), bundle.Medium) {
			rest.events = append(rest.events, eventOfFinding(c, f, i+1))
		}
	}
	if rest.events = inOrder(rest.events); len(rest.events) > 0 {
		narratives = append(narratives, rest)
	}
	return narratives
}

func byTime(a, b *event) int { return a.when.compare(b.when) }

// inOrder sorts by time, and folds each repeat into the first of its kind.
func inOrder(events []*event) (folded []*event) {
	sortStably(events, byTime)
	firsts := make(map[string]*event, len(events))
	var likeness []byte
	for _, e := range events {
		likeness = append(append(likeness[:0], byte(e.when.precision()), byte(e.weight.Rank())), e.headline...)
		for _, n := range [...]name{e.host, e.account, e.address} {
			likeness = append(append(likeness, 0), n.Value...)
		}
		for _, q := range e.details {
			likeness = append(append(likeness, 0), q.Value...)
		}
		first := firsts[string(likeness)]
		// Two things that are withheld are not known to be alike.
		if first == nil || e.headline == withheld || e.host.Withheld {
			firsts[string(likeness)], folded = e, append(folded, e)
			continue
		}
		first.last = e.record
		first.count, first.until, first.findings = first.count+e.count, e.when, distinct(slices.Concat(first.findings, e.findings))
	}
	return folded
}

func eventOfStep(c *bundle.Case, findings []*bundle.Finding, s *bundle.Step) *event {
	// Planted text may have dictated an assistant's words, so they never stand in place of another's grave finding.
	standing := func(f *bundle.Finding) int {
		if f.Author == bundle.ByAssistant {
			return min(f.Weight().Rank(), bundle.Medium.Rank())
		}
		return f.Weight().Rank()
	}
	lead := slices.MaxFunc(s.Findings, func(a, b int) int {
		f, other := findings[a-1], findings[b-1]
		return cmp.Or(standing(f)-standing(other), min(f.By, 1)-min(other.By, 1))
	})
	e := &event{when: momentOf(c, s.Record), until: momentOf(c, s.Last), count: s.Count, record: s.Record, last: s.Last, findings: s.Findings}
	e.host, e.account, e.address = citedName(c, s.Host, hostRole), citedName(c, s.Account, accountRole), citedName(c, s.Address, addressRole)
	if s.Account != nil {
		e.isPerson = isPerson(c, s.Account.Record, s.Account.Quote.Value)
	}
	e.describe(c, findings[lead-1])
	return e
}

// The places of the names that [namesIn] returns.
const (
	hostRole = iota
	accountRole
	addressRole
)

// citedName falls back on the cited record, where a copy shows that and withholds the quote.
func citedName(c *bundle.Case, q *bundle.Citation, role int) name {
	switch {
	case q == nil:
		return name{}
	case !q.Quote.Withheld:
		return name{Value: q.Quote.Value.Value}
	}
	if names, _ := namesIn(c, q.Record); names[role].Value != "" {
		return names[role]
	}
	return name{Withheld: true}
}

func isPerson(c *bundle.Case, record int, account bundle.Quote) bool {
	r := cmp.Or(c.Visible(record), &bundle.Record{Kind: coverage.WindowsEvent})
	return account.Value == "" || party.Person(r, account) != ""
}

// namesIn returns a record's host, account and address. A masked record gives none, since a field that stands in for a masked one would name the wrong party.
func namesIn(c *bundle.Case, record int) (names [3]name, ofPerson bool) {
	r := c.Record(record)
	if r == nil || r.Withheld {
		return [3]name{{Withheld: r != nil}, {Withheld: r != nil}}, true
	}
	p := party.Of(&r.Value)
	return [3]name{{Value: p.Host.Value}, {Value: p.Account.Value}, {Value: p.Address.Value}}, isPerson(c, record, p.Account)
}

func eventOfFinding(c *bundle.Case, f *bundle.Finding, number int) *event {
	e := &event{count: 1, findings: []int{number}}
	if at := slices.IndexFunc(f.Quotes, func(q bundle.Citation) bool { return q.Holds }); at >= 0 {
		e.record = f.Quotes[at].Record
	}
	var names [3]name
	names, e.isPerson = namesIn(c, e.record)
	e.when, e.host, e.account, e.address = momentOf(c, e.record), names[hostRole], names[accountRole], names[addressRole]
	e.describe(c, f)
	return e
}

func (e *event) describe(c *bundle.Case, f *bundle.Finding) {
	e.weight, e.credit, e.lane = f.Weight(), f.Credit, "Other"
	if c.AuthorOf(f.Credit) == bundle.ByRules {
		e.rule = f.Rule
	}
	e.headline, e.remark = headlineOf(c, f)
	if len(f.Techniques) > 0 {
		e.technique, _, _ = strings.Cut(f.Techniques[0], ".")
		if t, _ := attack.Lookup(f.Techniques[0]); len(t.Tactics) > 0 {
			e.lane = t.Tactics[0].String()
		}
	}
	const most = 2
	for _, q := range f.Quotes {
		v := inContext(c, q)
		isNew := !slices.Contains([]bundle.Text{"", e.host.Value, e.account.Value, e.address.Value}, v.Value) &&
			!slices.ContainsFunc(e.details, func(other bundle.Quote) bool { return other.Value == v.Value })
		if q.Holds && q.Record == f.Quotes[0].Record && isNew && isTelling(v) && len(e.details) < most {
			e.details = append(e.details, v)
		}
	}
}

// headlineOf cuts a rule's statement after its title. Anybody else's stays whole.
func headlineOf(c *bundle.Case, f *bundle.Finding) (headline, remark string) {
	text := prose(f.Statement)
	if c.AuthorOf(f.Credit) == bundle.ByRules {
		at := strings.Index(text, ". "+coverage.SigmaCredit)
		if at < 0 {
			at = strings.Index(text, ". ")
		}
		if at > 0 {
			text, remark = text[:at], text[at+len(". "):]
		}
	}
	return strings.TrimSuffix(text, "."), remark
}

// isTelling is false of a code or an identifier, which tells a reader nothing.
func isTelling(q bundle.Quote) bool {
	isCode := strings.TrimLeft(string(q.Value), "%0123456789") == "" || strings.HasPrefix(string(q.Value), "0x") || strings.HasPrefix(string(q.Value), "S-1-")
	return !isCode && !slices.Contains([]bundle.Text{"Channel", "Provider_Name", "CallTrace", "LogSource", "Initiated", "Plugin", "eventSource", "AccountName"}, q.Field)
}

// inContext widens an excerpt to the value that it is from, or to as much of that as a line can hold.
func inContext(c *bundle.Case, cited bundle.Citation) bundle.Quote {
	const lead = 40
	q, r := cited.Quote.Value, c.Visible(cited.Record)
	if r == nil || q.Offset == nil {
		return q
	}
	marks := quoteMarks([]bundle.Citation{cited}, cited.Record)
	for _, f := range r.Fields {
		if start, end := marks(f); end > 0 {
			if q.Value = f.Value; end > longestDetail && start > lead {
				q.Value = "…" + f.Value[runeStart(string(f.Value), start-lead):]
			}
			break
		}
	}
	return q
}

func isGrave(l bundle.Level) bool { return derive.AtLeast(l, bundle.High) }
