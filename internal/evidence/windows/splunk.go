package windows

import (
	"cmp"
	"strings"

	"exhibit/bundle"
	"exhibit/internal/evidence"
)

// splunkRow reads a row of a search's export. A preview row comes again as a final one.
func splunkRow(row fields) ([]event, error) {
	if row.take("preview") == "true" || !row.hasPrefix("result.") && !row.has("_raw") {
		return nil, nil
	}
	row.trimPrefix("result.")
	events := make([]event, 1)
	e := &events[0]
	e.remove(&row, "source")
	var err error
	switch raw := strings.TrimSpace(string(row.get("_raw"))); {
	case strings.HasPrefix(raw, "<"):
		err = e.addWholeXML(raw)
	case strings.HasPrefix(raw, "{"):
		var inner fields
		if inner, err = evidence.Flatten([]byte(raw)); err == nil {
			err = e.addRow(inner)
		}
	case strings.Contains(raw, "\nLogName="):
		e.addClassic(raw)
		// The event's own time is the host's, with no zone.
		if indexed := row.get("_time"); evidence.InUTC().SetAnyTime(new(evidence.Record), string(indexed)) {
			e.header[timeCreated] = indexed
		}
		row.take("Message")
	default:
		return events, e.addRow(row)
	}
	row.take("_raw")
	e.header[timeCreated] = cmp.Or(e.header[timeCreated], row.get("_time"))
	e.addBeside("splunk.", row)
	return events, err
}

// addClassic reads a time, lines of Name=value, and last the message.
func (e *event) addClassic(raw string) {
	head, message, _ := strings.Cut(raw, "\nMessage=")
	stamp, head, _ := strings.Cut(head, "\n")
	var row fields
	for line := range strings.Lines(head) {
		if name, value, ok := strings.Cut(strings.TrimSpace(line), "="); ok {
			row.add(bundle.Text(name), bundle.Text(value))
		}
	}
	for i := range e.header {
		e.header[i] = row.take(usualHeader[i]...)
	}
	e.header[timeCreated], e.order = bundle.Text(strings.TrimSpace(stamp)), evidence.MonthFirst
	e.completeHeader()
	e.addMessage(message)
	e.restoreValues()
	row.renameAll(classicNames)
	e.data = append(e.data, row...)
	e.data.put("Message", bundle.Text(message))
}

// classicNames renames those of Splunk's fields that an event's data may have too.
const classicNames = "EventType=splunk.EventType Type=splunk.Type User=splunk.User Sid=Security_UserID"

// splunkFields names the fields that Splunk took from the labels of a classic event's message.
func splunkFields(e *event, row fields) (rest fields) {
	s := e.schema()
	if s != nil && row.hasAll(s.names[:1]) {
		return row // they were taken from XML, and have their own names
	}
	if message := row.get("Message"); message != "" {
		e.addMessage(string(message))
		return row
	}
	for _, f := range row {
		label := strings.ReplaceAll(string(f.Name), "_", " ")
		if s == nil || s.nameFor(label, e.data) == "" {
			rest = append(rest, f)
			continue
		}
		values := []string{string(f.Value)}
		if len(labels[label]) > 1 { // a table has the values of one label on lines of their own
			values = strings.Split(values[0], "\n")
		}
		for _, value := range values {
			e.data.add(cmp.Or(s.nameFor(label, e.data), f.Name), bundle.Text(value))
		}
	}
	return rest
}
