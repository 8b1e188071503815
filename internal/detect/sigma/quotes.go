package sigma

import (
	"slices"
	"strings"

	"exhibit/bundle"
	"exhibit/internal/evidence/secret"
	"exhibit/verifier/derive"
)

const (
	mostQuotes = 16
	// Fields that the rule does not name, and did not fire on, are added only up to enoughQuotes.
	enoughQuotes = 7
	// Such fields are left out if they are longer than longestUnasked, as whole messages and documents are.
	longestUnasked = 1024
	// mostOfAName bounds the quotes of a field that repeats.
	mostOfAName = 3
)

// A quoter gathers the indexes of a record's fields to quote.
type quoter struct {
	record *bundle.Record
	places []int
}

// add quotes a field, unless it is quoted already or its quote would not hold.
func (q *quoter) add(place int) {
	f := q.record.Fields[place : place+1]
	if len(q.places) < mostQuotes && !slices.ContainsFunc(q.places, func(i int) bool { return q.record.Fields[i] == f[0] }) &&
		derive.Released().QuoteHolds(&bundle.Record{Fields: f}, bundle.Quote{Field: f[0].Name, Value: f[0].Value}) {
		q.places = append(q.places, place)
	}
}

// addData quotes fields in the record's order. It leaves out those that only say which event it is, and those that are
// named as a password or a token and hold one.
func (q *quoter) addData(places []int) {
	slices.Sort(places)
	for _, place := range places {
		name, value := string(q.record.Fields[place].Name), string(q.record.Fields[place].Value)
		if !isHeading(q.record, place) && (!secret.IsName(name) || !secret.IsValue(name, value)) {
			q.add(place)
		}
	}
}

// addNamed adds the fields that a rule knows by those keys.
func (q *quoter) addNamed(e *event, keys []string) {
	for _, key := range keys {
		values := e.shown
		if e.first(key) == nil {
			values = e.own
		}
		if v := e.field(key); v != nil {
			key = v.key
		}
		var places []int
		for i := range values {
			if v := &values[i]; v.key == key && v.role <= renamed && len(places) < mostOfAName {
				places = v.appendPlaces(places)
			}
		}
		q.addData(places)
	}
}

// offer quotes a field that the rule did not ask for, unless it is long or may hold a secret. A published copy has
// every quote.
func (q *quoter) offer(place int) {
	f := q.record.Fields[place]
	if len(f.Value) > longestUnasked || secret.IsName(string(f.Name)) {
		return
	}
	if _, holdsSecret := secret.Without(string(f.Value)); !holdsSecret {
		q.add(place)
	}
}

// addTelling quotes the fields that the table telling lists for such a record, or else the record's first data.
func (q *quoter) addTelling(o origin) {
	fields := q.record.Fields
	row := tellingOf(o)
	for _, names := range row {
		if slices.ContainsFunc(q.places, func(i int) bool { return slices.Contains(names, fields[i].Name) }) {
			continue
		}
		for had := len(q.places); len(names) > 0 && len(q.places) == had && had < enoughQuotes; names = names[1:] {
			for place := range fields {
				if fields[place].Name == names[0] && !isHeading(q.record, place) {
					q.offer(place)
					break
				}
			}
		}
	}
	const few = 3
	if row != nil && len(q.places) > 0 {
		return
	}
	for place := 0; place < len(fields) && len(q.places) < few; place++ {
		if isData(fields[place].Name) {
			q.offer(place)
		}
	}
}

// addHeading is for a record with no data to show. Its message, its log and its computer then say more than an id alone.
func (q *quoter) addHeading() {
	if place := slices.IndexFunc(q.record.Fields, func(f bundle.Field) bool { return f.Name == "Message" }); place >= 0 {
		q.offer(place)
	}
	for place, f := range q.record.Fields {
		if isHeading(q.record, place) || f.Name == "Computer" {
			q.add(place)
		}
	}
}

func (q *quoter) quotes() []bundle.Quote {
	quotes := make([]bundle.Quote, len(q.places))
	for i, place := range q.places {
		quotes[i] = bundle.Quote{Field: q.record.Fields[place].Name, Value: q.record.Fields[place].Value}
	}
	return quotes
}

// quoted returns the match, with its quotes, of a rule that holds for the event.
func quoted(rule *Rule, e *event, l *layout, r *bundle.Record) Match {
	var w witnesses
	w.gather(rule.condition, e, yes)
	causes := w.matched
	// If the rule fired on no data, the fields that got the event past its exclusions are what a reader needs to see.
	if !slices.ContainsFunc(causes, func(i int) bool { return !isHeading(r, i) }) {
		causes = append(causes, w.unmatched...)
	}
	q := quoter{r, make([]int, 0, mostQuotes)}
	q.addNamed(e, rule.fields)
	q.places = q.places[:min(len(q.places), mostQuotes/2)]
	q.addData(causes)
	if q.addTelling(l.origin); len(q.places) == 0 {
		q.addHeading()
	}
	m := Match{Rule: rule, Quotes: q.quotes()}
	for i, place := range q.places {
		if slices.Contains(causes, place) {
			m.causes |= 1 << i
		}
	}
	return m
}

var headingFields = []bundle.Text{"EventID", "Channel", "Provider_Name", "LogSource", "Tool"}

// isHeading is true of a field that only says which event it is. Data may come after it with the same name, as a cleared log's Channel does.
func isHeading(r *bundle.Record, place int) bool {
	name := r.Fields[place].Name
	return slices.Contains(headingFields, name) && !slices.ContainsFunc(r.Fields[:place], func(f bundle.Field) bool { return f.Name == name })
}

// envelopeFields are about how a record was logged, or are too long to quote unless a rule asks for them.
var envelopeFields = func() map[bundle.Text]bool {
	names := map[bundle.Text]bool{}
	for name := range strings.FieldsSeq(`Computer TimeCreated EventRecordID Version Level Task Opcode Keywords Qualifiers Message Binary RuleName
		UtcTime Time FlowId Serial SourcePort EventTime EventType EventReceivedTime SourceModuleName SourceModuleType SourceName Hostname Severity
		SeverityValue RecordNumber ThreadID ExecutionProcessID OpcodeValue Category DataNotNamed DateOrderAssumed TimeZoneAssumed YearAssumed
		SecondOfLog TranslatedFrom ScriptBlockText Payload ContextInfo host port tags`) {
		names[bundle.Text(name)] = true
	}
	return names
}()

var (
	envelopeStarts = strings.Fields("Provider_ Execution_ Correlation_ Security_ EventID_ @ _ evtxecmd. splunk. wazuh. export.")
	envelopeEnds   = strings.Fields("Guid GUID LogonId ProcessId ProcessID ActivityID Length")
)

func isData(name bundle.Text) bool {
	return !slices.Contains(headingFields, name) && !envelopeFields[name] &&
		!slices.ContainsFunc(envelopeStarts, func(start string) bool { return strings.HasPrefix(string(name), start) }) &&
		!slices.ContainsFunc(envelopeEnds, func(end string) bool { return strings.HasSuffix(string(name), end) })
}

// A tellingRow lists what to quote of one sort of event. Each item has alternative names, and the first that can be
// quoted is enough.
type tellingRow [][]bundle.Text

var tellingRows = func() map[origin]tellingRow {
	rows := map[origin]tellingRow{}
	for _, t := range telling {
		var row tellingRow
		for alternatives := range strings.SplitSeq(t.fields, ", ") {
			var names []bundle.Text
			for name := range strings.SplitSeq(alternatives, "|") {
				names = append(names, bundle.Text(name))
			}
			row = append(row, names)
		}
		for _, f := range t.feeds {
			rows[f.origin] = row
		}
	}
	return rows
}()

func tellingOf(o origin) tellingRow {
	for _, within := range [...]origin{o, {kind: o.kind, channel: o.channel}, {kind: o.kind}} {
		if row := tellingRows[within]; row != nil {
			return row
		}
	}
	return nil
}
