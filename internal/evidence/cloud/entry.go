package cloud

import (
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"exhibit/bundle"
	"exhibit/internal/evidence"
)

// An entry is a JSON object or a row. Its parts are the members that are not yet flattened, since they may be a carried
// event or a list of pairs.
type entry struct {
	fields []bundle.Field
	parts  []evidence.Child
}

// carriers are the members in which other services carry an event, as an object or as its text.
var carriers = []string{
	"detail",              // EventBridge
	"CloudTrailEvent",     // lookup-events
	"AuditData",           // Purview, Search-UnifiedAuditLog and Graph's audit log queries
	"RawEventData",        // Defender's CloudAppEvents
	"properties",          // Entra's diagnostic settings
	"message",             // CloudWatch Logs
	"@message",            // CloudWatch Logs Insights
	"_raw", "result._raw", // Splunk
	"_source", "event.original", // Elasticsearch
}

// keptWhole are the members that parse does not flatten.
var keptWhole = slices.Concat(carriers, microsoft365.pairs, workspace.pairs, googleCloud.pairs)

func parse(object []byte) (*entry, error) {
	fields, parts, err := evidence.FlattenExcept(object, keptWhole...)
	return &entry{fields, parts}, err
}

// member returns an object with one member.
func member(name string, value []byte) []byte {
	object, _ := jsontext.AppendQuote([]byte("{"), name) // bytes that are not UTF-8 are replaced
	return append(append(append(object, ':'), value...), '}')
}

var narrowBrackets = strings.NewReplacer("（", "(", "）", ")")

// entryOf makes an entry of a table's row.
func entryOf(row []bundle.Field) *entry {
	for i := range row {
		name, _ := evidence.SplitZone(string(row[i].Name))
		if strings.HasSuffix(name, "）") { // as East Asian keyboards write brackets
			name = narrowBrackets.Replace(name)
		}
		row[i] = bundle.Field{Name: bundle.Text(name), Value: bundle.Text(strings.Trim(string(row[i].Value), " "))}
	}
	return &entry{fields: row}
}

// appendKey folds a name, so that "Event time", "event_time" and "eventTime" give the same key. Dots stay.
func appendKey(key []byte, name string) []byte {
	for i := range len(name) {
		switch c := name[i]; {
		case 'A' <= c && c <= 'Z':
			key = append(key, c+'a'-'A')
		case c != ' ' && c != '_' && c != '-' && c != '(' && c != ')':
			key = append(key, c)
		}
	}
	return key
}

func keyOf(name string) string { return string(appendKey(nil, name)) }

// An event is an entry whose form is known, and what stood around it.
type event struct {
	form   *form
	entry  *entry
	around []bundle.Field
}

// mostCarriers allows for an event of EventBridge in CloudWatch Logs in a search's export.
const mostCarriers = 3

// identify finds an entry's form, which is nil if the entry is no event. What an entry says of itself counts before any
// event that it carries, since whoever caused an event can often choose its message.
func identify(e *entry) event { return identifyWithin(e, mostCarriers) }

func identifyWithin(e *entry, depth int) event {
	own := formOf(e.fields)
	if own != nil && !own.yields || depth == 0 {
		return event{form: own, entry: e}
	}
	inside := func(object []byte) (found event) {
		if inner, err := parse(object); err == nil {
			found = identifyWithin(inner, depth-1)
		}
		return found
	}
	for i, part := range e.parts {
		if slices.Contains(carriers, part.List) && !e.repeats(part.List) {
			if found := inside(part.JSON); found.form != nil {
				return found.within(e.fields, slices.Concat(e.parts[:i], e.parts[i+1:]))
			}
		}
	}
	for i, f := range e.fields {
		if strings.HasPrefix(string(f.Value), "{") && isCarrier(string(f.Name)) {
			if found := inside([]byte(f.Value)); found.form != nil {
				return found.within(slices.Concat(e.fields[:i], e.fields[i+1:]), e.parts)
			}
		}
	}
	// Properties that carry no event are the entry's own, and may show it to be of the activity log.
	if at := slices.IndexFunc(e.parts, func(part evidence.Child) bool { return part.List == "properties" }); own != nil && at >= 0 {
		own = formOf(slices.Concat(e.fields, flat(e.parts[at])))
	}
	return event{form: own, entry: e}
}

func isCarrier(name string) bool {
	key := keyOf(name)
	return slices.ContainsFunc(carriers, func(carrier string) bool { return keyOf(carrier) == key })
}

// repeats reports whether a member is a list of several items, and so carries no single event.
func (e *entry) repeats(list string) bool {
	first := slices.IndexFunc(e.parts, func(part evidence.Child) bool { return part.List == list })
	return slices.ContainsFunc(e.parts[first+1:], func(part evidence.Child) bool { return part.List == list })
}

func (ev event) within(fields []bundle.Field, parts []evidence.Child) event {
	ev.around = append(ev.around, fields...)
	for _, part := range parts {
		ev.around = append(ev.around, flat(part)...)
	}
	return ev
}

// flat flattens a part. One that passes a limit is kept as its JSON text.
func flat(part evidence.Child) []bundle.Field {
	fields, err := evidence.Flatten(member(part.List, part.JSON))
	if err != nil {
		return []bundle.Field{{Name: bundle.Text(part.List), Value: bundle.Text(part.JSON)}}
	}
	return fields
}
