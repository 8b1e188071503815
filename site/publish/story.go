package publish

import (
	"bytes"
	"errors"
	"maps"
	"slices"
	"strings"
	"time"

	"exhibit/bundle"
	"exhibit/internal/detect/party"
	"exhibit/internal/evidence/coverage"
	"exhibit/internal/triage/agent"
	"exhibit/verifier/derive"
)

// A telling chooses what a story shows of one case. A part that needs no stand-in is shown as it was
// sealed, and can be checked. Any other stays withheld, and is retold. Of a record, only the fields
// that the story reads are public in either way.
type telling struct {
	*masker
	*selection
	c *bundle.Case
	// wanted has, by record, the indexes of the fields that the story reads.
	wanted map[int]map[int]bool
	// foreign has the start of each statement that is not Exhibit's own, in lower case.
	foreign []string
	// room is what is left of the bytes that an addendum may take.
	room int
	err  error
}

// An addendum may take 1 MiB, of which its signature and frame need little.
const storyRoom = 1<<20 - 4<<10

func tell(c *bundle.Case, policy *derive.Policy, hide *Hidden, keep []string) (*selection, error) {
	if slices.ContainsFunc(c.Records, func(r bundle.Part[bundle.Record]) bool { return r.Withheld }) {
		return nil, errors.New("it withholds records, and a story needs them all to know the names in it")
	}
	n, findings := newNames(keep), c.Findings()
	t := &telling{selection: newSelection(), c: c, wanted: map[int]map[int]bool{}, room: storyRoom}
	hostileNames := markHostile(c, n)
	t.masker = newMasker(gather(c, n), hide, hostileNames)
	t.guard = &guard{names: n, own: map[string]bool{}}
	if c.Intake.Kind != bundle.Collection {
		hide.namesIncident(c.Intake.Incident.Value) // which notes that the value was met: every id has a stand-in
	}
	for _, f := range findings {
		if text := lower(string(f.Statement.Value)); !t.isOwn(f) {
			headline, _, _ := strings.Cut(text, ". ")
			t.foreign = append(t.foreign, strings.TrimSuffix(headline[:min(len(headline), 20)], "."))
		}
	}
	// The order is that in which stand-ins are numbered, and in which a very long story keeps its parts.
	told := t.episodes(findings)
	t.overview()
	for i, f := range findings {
		t.prose(f.Statement, bundle.KindStatement, f.Credit)
		for _, vote := range f.Votes {
			if vote.By == 0 {
				t.prose(vote.Reason, bundle.KindStatement, vote.Credit)
			}
		}
		if !told[i+1] && derive.AtLeast(f.Weight(), bundle.Medium) {
			t.finding(f)
		}
	}
	t.alerts(policy)
	t.records()
	read, _, kept := c.Counts()
	t.doubts, t.isPartial = t.doubtsOf(c), kept < read
	return t.selection, t.err
}

// isOwn reports whether a finding's statement is wholly in the words of the built-in rules.
func (t *telling) isOwn(f *bundle.Finding) bool {
	text := strings.ReplaceAll(string(f.Statement.Value), coverage.SigmaCredit+"by Exhibit.", "")
	return t.c.AuthorOf(f.Credit) == bundle.ByRules && !strings.HasPrefix(f.Rule, "intel/") && !strings.Contains(text, "Sigma") && !strings.Contains(text, " rules by ")
}

// showOrRetell shows a part as it was sealed if masking left it the same, and otherwise retells it as told.
func showOrRetell[T any](t *telling, p bundle.Part[T], kind bundle.Kind, told T, isSame bool) {
	if p.Withheld || t.isDone[p.Number] {
		return
	}
	if t.isDone[p.Number] = true; isSame {
		t.shown[p.Number] = kind
		return
	}
	r, err := bundle.Retell(p, told)
	// The signed note is itself a JSON string, in which each quote mark and backslash takes an escape.
	size := len(r.Value) + bytes.Count(r.Value, []byte(`"`)) + bytes.Count(r.Value, []byte(`\`)) + len(`{\"part\":2000000,\"value\":},`)
	switch {
	case err != nil:
		t.err = err
	case size > t.room:
		t.untold++
	default:
		t.retold, t.room = append(t.retold, r), t.room-size
	}
}

const longestProse = 32 << 10

// prose masks a title, statement or reason. How much it masks depends on who wrote the words.
func (t *telling) prose(p bundle.Part[bundle.Text], kind bundle.Kind, by bundle.Credit) {
	text, small := string(p.Value), lower(string(p.Value))
	// The rules build titles and statements from other findings' statements, so their text may hold somebody else's words.
	switch {
	case t.c.AuthorOf(by) != bundle.ByRules:
		text = t.text(text, 0, longestProse)
	case slices.ContainsFunc(t.foreign, func(start string) bool { return strings.Contains(small, start) }):
		text = t.rulesText(text)
	default:
		text = t.ownText(text)
		t.guard.own[text] = true
	}
	showOrRetell(t, p, kind, bundle.Text(text), text == string(p.Value))
}

// titleCredit returns the credit by which to mask a title. If any finding is by a person or a model, the rules may have
// built the title from their words, so the title is masked as theirs.
func (t *telling) titleCredit(by bundle.Credit) bundle.Credit {
	for _, f := range t.c.Findings() {
		if t.c.AuthorOf(f.Credit) != bundle.ByRules {
			return f.Credit
		}
	}
	return by
}

// proseOf returns the texts that a story tells, and that a person or a model may have written.
func proseOf(c *bundle.Case) (all []bundle.Part[bundle.Text]) {
	for _, p := range []*bundle.Passage{c.Triage.Title, c.Triage.Summary} {
		if p != nil {
			all = append(all, p.Text)
		}
	}
	for _, f := range c.Findings() {
		all = append(all, f.Statement)
	}
	for _, a := range c.Remediation.Actions {
		all = append(all, a.Undo)
	}
	return all
}

// episodes tells each episode, and returns the numbers of the findings in them.
func (t *telling) episodes(findings []*bundle.Finding) map[int]bool {
	told := map[int]bool{}
	for _, e := range t.c.Triage.Episodes {
		t.prose(e.Title, bundle.KindBody, t.titleCredit(bundle.Credit{Author: bundle.ByRules}))
		for _, s := range e.Steps {
			for i, q := range []*bundle.Citation{s.Host, s.Account, s.Address} {
				if q != nil {
					t.quote(*q, bundle.KindQuote, []class{host, account, address}[i])
				}
			}
			t.want(s.Record)
			t.want(s.Last)
			// A step shows the quotes of one finding, which is the first of its weight and author.
			isMet := map[[2]string]bool{}
			for _, n := range s.Findings {
				f := findings[n-1]
				if sort := [2]string{string(f.Weight()), string(f.Author)}; !isMet[sort] {
					isMet[sort] = true
					t.quotes(f)
				}
				told[n] = true
			}
		}
	}
	return told
}

// overview tells the title, the summary, the response and the indicators.
func (t *telling) overview() {
	c := t.c
	if p := c.Triage.Title; p != nil {
		t.prose(p.Text, bundle.KindBody, t.titleCredit(p.Credit))
	}
	if p := c.Triage.Summary; p != nil && p.Author == bundle.ByExaminer {
		text := bundle.Text(forMarkdown(t.text(string(p.Text.Value), 0, longestProse)))
		showOrRetell(t, p.Text, bundle.KindBody, text, text == p.Text.Value)
	} else if p != nil {
		t.prose(p.Text, bundle.KindBody, p.Credit)
	}
	// Only the rules' reasons are told. Anybody else wrote theirs for the case's own readers.
	if c.AuthorOf(c.Triage.Credit) == bundle.ByRules {
		t.prose(c.Triage.Reasons, bundle.KindBody, c.Triage.Credit)
	}
	for _, q := range c.Triage.Quotes {
		t.quote(q, bundle.KindQuote, "")
	}
	for _, a := range c.Remediation.Actions {
		t.quote(a.Target, bundle.KindTarget, "")
		t.prose(a.Undo, bundle.KindBody, a.Credit)
	}
	for _, o := range c.Challenge.Objections {
		if c.Challenge.Agent.Backend == bundle.Builtin || o.ByCode {
			t.prose(o.Reason, bundle.KindBody, bundle.Credit{Author: bundle.ByRules})
		}
	}
	if list := c.Investigation.Indicators; list != nil {
		if told := t.indicators(list.Value); len(told) > 0 {
			showOrRetell(t, *list, bundle.KindBody, told, false)
		}
	}
}

// refang undoes the defanging of an indicator, since a page defangs each one itself.
var refang = strings.NewReplacer("[.]", ".", "[:]", ":", "[://]", "://", "hxxp", "http", "fxp[://]", "ftp://")

// indicators masks a case's indicators. It leaves out any that is then only a stand-in, or a link to one.
func (t *telling) indicators(all []bundle.Indicator) (told []bundle.Indicator) {
	if agent.Dismisses(t.c.Triage.Label) {
		return nil
	}
	for _, i := range all {
		text := refang.Replace(t.text(string(i.Value), 0, longestValue))
		if _, rest, _ := strings.Cut(text, "://"); standIn().ReplaceAllString(text, "") != "" && !strings.HasPrefix(rest, "[") {
			i.Value, t.guard.own[string(i.Kind)] = bundle.Text(text), true
			told = append(told, i)
		}
	}
	return told
}

// quotes tells the quotes from a finding's first record, which are the ones that a step shows.
func (t *telling) quotes(f *bundle.Finding) {
	for _, q := range f.Quotes {
		if q.Record == f.Quotes[0].Record {
			t.quote(q, bundle.KindQuote, "")
		}
	}
}

// finding tells a finding that is in no episode. A page takes its host and account from its record.
func (t *telling) finding(f *bundle.Finding) {
	t.quotes(f)
	at := slices.IndexFunc(f.Quotes, func(q bundle.Citation) bool { return q.Holds })
	if at < 0 {
		return
	}
	n := f.Quotes[at].Record
	// In a network sensor's record, a page finds the host by which address is an inside one. Stand-ins hide that, so the
	// fields are told only if the page would still pick the right one.
	if r := &t.c.Record(n).Value; !party.IsSensed(r) || party.Of(r).Host.Field == "SourceIp" {
		p := party.Of(r)
		t.want(n, p.Host.Field, p.Account.Field, p.Address.Field, "EventID", "LogonType", "Action")
	}
}

// quote tells one quote. role is the class of a step's host, account or address, and "" for any other quote.
func (t *telling) quote(cited bundle.Citation, kind bundle.Kind, role class) {
	if !cited.Holds || cited.Quote.Withheld {
		return
	}
	const lead = 40
	q, r := cited.Quote.Value, &t.c.Record(cited.Record).Value
	at := slices.IndexFunc(r.Fields, func(f bundle.Field) bool {
		return f.Name == q.Field && (q.Offset == nil && f.Value == q.Value || q.Offset != nil && *q.Offset < len(f.Value) && strings.HasPrefix(string(f.Value[*q.Offset:]), string(q.Value)))
	})
	told := bundle.Quote{Field: t.fieldName(q.Field)}
	t.guard.own[string(told.Field)] = true
	f, from := r.Fields[at], 0
	switch e := t.learn(role, string(q.Value)); {
	case e != nil:
		told.Value = t.whole(e, q.Value)
	case q.Offset != nil && (role != "" || kind == bundle.KindTarget) && !t.hide.In(f.Value):
		told.Value = t.field(r, bundle.Field{Name: q.Field, Value: q.Value}, 0)
	default:
		// An excerpt is told with the text around it. Its offset is left out, which would give the length of the names before it.
		if q.Offset != nil && *q.Offset+len(q.Value) > longestValue/2 {
			from = strings.LastIndexAny(string(f.Value[:max(*q.Offset-lead, 0)]), " \n") + 1
		}
		told.Value = t.field(r, f, from)
	}
	isSame := told.Field == q.Field && told.Value == f.Value
	if t.want(cited.Record); isSame {
		t.wanted[cited.Record][at] = true
	}
	showOrRetell(t, cited.Quote, kind, told, isSame)
}

// want makes a record's time public, and the fields with those names.
func (t *telling) want(n int, fields ...bundle.Text) {
	r := t.c.Record(n)
	if r == nil {
		return
	}
	if t.wanted[n] == nil {
		t.wanted[n] = map[int]bool{}
	}
	fields = append(fields, coverage.UnzonedField, coverage.YearField)
	if r.Value.Time.IsZero() && r.Value.Get(coverage.YearField) != "" {
		fields = append(fields, "Time", coverage.SecondField)
	}
	for i, f := range r.Value.Fields {
		if f.Value != "" && slices.Contains(fields, f.Name) {
			t.wanted[n][i] = true
		}
	}
}

// alerts makes public the fields that a page needs to tell an export's incident.
func (t *telling) alerts(policy *derive.Policy) {
	if t.c.Intake.Kind == bundle.Collection {
		return
	}
	for i := range t.c.Records {
		r := &t.c.Records[i].Value
		view := policy.View(r.Kind)
		if view == nil || view.Alert == "" {
			continue
		}
		fields := []bundle.Text{view.Alert, view.Type, "Title", "AlertTitle", "Category", "Level"}
		for rule := range policy.Entities(r) {
			if rule.Kind != "file" {
				fields = append(fields, rule.Field)
			}
		}
		t.want(i+1, fields...)
	}
}

// records shows each wanted record with its other fields masked, where that is possible. The wanted fields that cannot
// be shown as they were sealed are retold.
func (t *telling) records() {
	maskable := t.c.NamedRecords()
	for _, n := range slices.Sorted(maps.Keys(t.wanted)) {
		part := *t.c.Record(n)
		r := &part.Value
		if t.hide.In(timesOf(r)...) {
			continue
		}
		// The guard must not take a word in a record's kind or time for a name.
		t.guard.own[r.Kind], t.guard.own[r.Time.Format(time.RFC3339Nano)] = true, true
		canMask := maskable[n] && !t.hide.In(headOf(r)...) && !slices.ContainsFunc(r.Fields, func(f bundle.Field) bool { return t.isNamed(f.Name) })
		told, masked := bundle.Record{Kind: r.Kind, Source: r.Source, Time: r.Time}, []int{0}
		for i, f := range r.Fields {
			if t.guard.own[string(f.Name)] = true; !t.wanted[n][i] {
				masked = append(masked, i+1)
				continue
			}
			if value := t.field(r, f, 0); (value != f.Value || !canMask) && !t.isNamed(f.Name) {
				told.Fields = append(told.Fields, bundle.Field{Name: f.Name, Value: value})
				masked = append(masked, i+1)
			} else if value != f.Value {
				masked = append(masked, i+1)
			}
		}
		if canMask {
			t.masked[n] = masked
		}
		if len(told.Fields) > 0 || !canMask {
			showOrRetell(t, part, bundle.KindRecord, told, false)
		}
	}
}
