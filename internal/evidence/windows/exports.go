package windows

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"exhibit/bundle"
	"exhibit/internal/evidence"
)

// An export is one tool's layout for an event in a flat row, whether of JSON or of a table.
type export struct {
	// marks tell the export's rows from others. Each is a name that the row must have, or the start of one followed by
	// "*".
	marks []bundle.Text
	// header has the export's own names for the six fields of the header. They are tried before those in usualHeader.
	header [headerSize][]bundle.Text
	// inUTC is true if a time with no zone is in UTC.
	inUTC bool
	// lacksNames is true if the data is only in a message, or in a list of values.
	lacksNames bool
	// restore is given the row without its header, and returns the data under Windows' names.
	restore func(e *event, row fields) fields
}

const viewerTime = "Date and Time"

// exports are tried in order.
var exports = []export{
	// EvtxECmd.
	{marks: names("Payload, ChunkNumber"), inUTC: true, restore: evtxECmd},
	{marks: names("Payload, MapDescription"), inUTC: true, restore: evtxECmd},
	{marks: names("Payload, HiddenRecord"), inUTC: true, restore: evtxECmd},
	// Get-WinEvent, and the older Get-EventLog.
	{marks: names("Id, ProviderName"), header: powerShellHeader, lacksNames: true, restore: powerShellObject},
	{marks: names("Id, LogName"), header: powerShellHeader, lacksNames: true, restore: powerShellObject},
	{
		marks: names("EntryType, Source"), lacksNames: true, restore: powerShellObject,
		header: [headerSize][]bundle.Text{provider: {"Source"}, computer: {"MachineName"}, timeCreated: {"TimeGenerated"}, recordID: {"Index"}},
	},
	// Event Viewer's table, and wevtutil's text.
	{
		marks: names(viewerTime + ", Source"), lacksNames: true, restore: viewerColumns,
		header: [headerSize][]bundle.Text{channel: {"Log Name", "Log"}, provider: {"Source"}, timeCreated: {viewerTime}},
	},
	// Sentinel's tables. Its portal names the zone in the header.
	{marks: names("TimeGenerated"), header: sentinelHeader, inUTC: true, restore: sentinel},
	{marks: names("TimeGenerated [UTC]"), header: sentinelHeader, inUTC: true, restore: sentinel},
	{marks: names("TimeGenerated [Local Time]"), header: sentinelHeader, restore: sentinel},
	// Hayabusa's search.
	{marks: names("EventTitle, AllFieldInfo*"), header: [headerSize][]bundle.Text{recordID: {"Record ID"}}, restore: hayabusaSearch},
	// Winlogbeat and Elastic Agent.
	{marks: names("winlog.*"), restore: elastic},
	{marks: names("event.code, event.provider"), restore: elastic},
	// Velociraptor's artifacts that choose their own columns.
	{marks: names("EventTime, EventData*"), inUTC: true, restore: taskContent},
	{marks: names("EventTime, DomainName, SourceIP"), inUTC: true, restore: rdpAuth},
	{marks: names("EventTime, _Source"), inUTC: true, restore: powerShellArtifact},
	{marks: names("EventTime, ContextInfo, Source"), inUTC: true, restore: powerShellArtifact},
	// Splunk's fields for a classic event, without the event's text.
	{marks: names("EventCode, LogName"), restore: splunkFields},
	// NXLog and the like, and any table under Windows' own names.
	{},
}

// usualHeader has the names that shippers use, the most faithful first.
var usualHeader = [headerSize][]bundle.Text{
	eventID:     names("winlog.event_id, EventID, EventId, EventCode, event_id, event.code, Event ID"),
	channel:     names("winlog.channel, Channel, LogName, log_name"),
	provider:    names("winlog.provider_name, Provider_Name, ProviderName, SourceName, source_name, event.provider, Provider"),
	computer:    names("winlog.computer_name, Computer, Hostname, ComputerName, computer_name, host.name"),
	timeCreated: names("TimeCreated, SystemTime, @timestamp, EventTime, _time, Timestamp"),
	recordID:    names("winlog.record_id, EventRecordID, EventRecordId, RecordNumber, record_number"),
}

var (
	powerShellHeader = [headerSize][]bundle.Text{eventID: {"Id"}, computer: {"MachineName"}, timeCreated: names("TimeCreated.value"), recordID: {"RecordId"}}
	sentinelHeader   = [headerSize][]bundle.Text{
		channel: {"EventLog"}, provider: names("EventSourceName, Provider, Source"),
		timeCreated: names("TimeGenerated, TimeGenerated [UTC], TimeGenerated [Local Time]"),
	}
)

// A table of events has at least one of keyColumns.
var keyColumns = func() map[bundle.Text]bool {
	keys := map[bundle.Text]bool{}
	for _, name := range slices.Concat(usualHeader[eventID], wholeXML, names("Id, _raw, _source, System, ActionType, data.win.system.eventID, _source.data.win.system.eventID")) {
		keys[name] = true
	}
	return keys
}()

var wordBreaks = strings.NewReplacer(" ", "", "_", "")

func spelling(name bundle.Text) string { return strings.ToLower(wordBreaks.Replace(string(name))) }

// usualNames has the usual form of each column name that identifies a layout. It is keyed both by "=" and the exact
// name, and by the name's [spelling].
var usualNames = sync.OnceValue(func() map[string]bundle.Text {
	all := slices.Concat(headerNames[:], slices.Concat(usualHeader[:]...), packedData, huntingMarks, names(`Message, _raw, System,
		AdditionalFields, RegistryKey, RegistryValueName, RegistryValueData, RegistryValueType, registry.data.strings, registry.data.type`))
	for _, x := range exports {
		all = slices.Concat(all, x.marks, slices.Concat(x.header[:]...))
	}
	renamed := ""
	for _, table := range ecsNames {
		renamed += " " + table.pairs
	}
	for _, id := range slices.Sorted(maps.Keys(actions)) {
		renamed += " " + actions[id].pairs
	}
	for pair := range strings.FieldsSeq(renamed) {
		name, _, _ := strings.Cut(pair, "=")
		all = append(all, bundle.Text(name))
	}
	usual := map[string]bundle.Text{}
	for _, name := range slices.Backward(all) {
		usual["="+string(name)], usual[spelling(name)] = name, name
	}
	// These names must keep their case, since they mean something else in another.
	for _, name := range names("source, message, time, timestamp, id, LogonID, Param1, SourceIp") {
		usual["="+string(name)] = name
	}
	return usual
})

// usualName undoes a change of case or spacing in a column's name.
func usualName(name bundle.Text) bundle.Text {
	usual := usualNames()
	return cmp.Or(usual["="+string(name)], usual[spelling(name)], name)
}

func (f fields) hasAll(marks []bundle.Text) bool {
	return !slices.ContainsFunc(marks, func(mark bundle.Text) bool {
		if start, ok := strings.CutSuffix(string(mark), "*"); ok {
			return !f.hasPrefix(start)
		}
		return !f.has(mark)
	})
}

// exportedRow is the parser of every export of events.
func exportedRow(row fields) ([]event, error) {
	if row.has("preview") && !row.has("EventID") || row.hasPrefix("result.") || row.has("_raw") {
		return splunkRow(row)
	}
	events := make([]event, 1)
	return events, events[0].addRow(row)
}

// wholeXML are the fields in which an export may keep the whole event.
var wholeXML = names("Xml, XML, RawXml, EventXml, Event, event.original")

func (e *event) addRow(row fields) error {
	row = searchHit(row)
	e.remove(&row, "log.file.path", "EvtxFile", "SourceFile", "OriginalLogfile", "ContainerLog", "OSPath", "FullPath")
	for _, name := range wholeXML {
		if text := row.get(name); strings.HasPrefix(string(text), "<Event") {
			row.take(name)
			err := e.addWholeXML(string(text))
			e.addBeside("export.", row)
			return err
		}
	}
	if strings.HasPrefix(string(row.get("System")), "{") { // Velociraptor's table
		row = unpackJSON(row, "System", "EventData", "UserData")
	}
	switch {
	case row.hasPrefix("Event.System.") || row.hasPrefix("System.EventID"):
		e.addNested(row)
		e.restoreValues()
	case isWazuh(row):
		e.addWazuh(row)
	case isHunting(row):
		e.addHunting(row)
	default:
		e.addFlat(row)
	}
	return nil
}

func (e *event) addWholeXML(text string) error {
	e.zone, e.data = time.UTC, slices.Grow(e.data, 32) // SystemTime is always in UTC
	return e.addXML(text)
}

// addBeside adds, under a prefix, the fields that a tool has beside the whole event. It drops those that the tool only
// copied from the event.
func (e *event) addBeside(prefix bundle.Text, row fields) {
	if len(row) == 0 {
		return
	}
	known := make(map[bundle.Text]bool, len(e.data)+headerSize)
	for _, f := range e.data {
		known[f.Value] = true
	}
	for _, value := range e.header {
		known[value] = true
	}
	for _, name := range e.removed {
		row.takeAll(name)
	}
	for _, f := range row {
		if !known[f.Value] {
			e.data.add(prefix+f.Name, f.Value)
		}
	}
}

func (e *event) addFlat(row fields) {
	if row.has("event.code") && !row.hasPrefix("winlog.") && !strings.HasPrefix(string(row.get("event.provider")), microsoft) {
		return // other products have codes and providers too
	}
	x := &exports[slices.IndexFunc(exports, func(x export) bool { return row.hasAll(x.marks) })]
	for i := range e.header {
		if e.header[i] = row.take(x.header[i]...); e.header[i] == "" {
			e.header[i] = row.take(usualHeader[i]...)
		}
	}
	if x.inUTC {
		e.zone = time.UTC
	}
	e.completeHeader()
	row.trimPrefix("winlog.event_data.", "winlog.user_data.", "event_data.", "user_data.")
	row = e.unpack(row)
	if x.restore != nil {
		row = x.restore(e, row)
	}
	// In any table, the message may be the only column that has the event's data.
	message := cmp.Or(row.get("Message"), row.get("message"), row.get("RenderedDescription"))
	isInMessage := len(e.data) == 0 && (x.lacksNames || message != "" && e.hasNoDataIn(row))
	if isInMessage {
		e.addMessage(string(message))
	}
	if len(e.data) == 0 {
		e.data = row
	} else {
		// A column that only repeats the unpacked data is dropped.
		own := e.data
		for _, f := range row {
			if len(own) > mostCompared || !slices.Contains(own, f) {
				e.data = append(e.data, f)
			}
		}
	}
	if len(x.marks) > 0 || isInMessage {
		e.restoreValues()
	}
}

// mostCompared keeps a row of very many fields from taking quadratic time.
const mostCompared = 256

// packedData are the columns that may hold all of an event's data, as JSON or XML.
var packedData = names("Payload, EventData, UserData")

// unpack moves packed data into the event. What cannot be unpacked stays in the row, where it marks the event as not examined.
func (e *event) unpack(row fields) fields {
	for _, name := range packedData {
		text := string(row.get(name))
		inner := event{header: e.header}
		switch {
		case name == "Payload" && !strings.HasPrefix(text, `{"EventData"`) && !strings.HasPrefix(text, `{"UserData"`):
			continue // PowerShell's own field of that name
		case strings.HasPrefix(text, "{"):
			data, err := evidence.Flatten([]byte(text))
			if err != nil {
				continue
			}
			for i := 0; name != "Payload" && i < len(data); i++ {
				data[i].Name = name + "." + data[i].Name
			}
			inner.addNested(data)
		case strings.HasPrefix(text, "<"):
			if strings.HasPrefix(text, "<DataItem") { // the Log Analytics agent's wrapping
				_, text, _ = strings.Cut(strings.TrimSuffix(text, "</DataItem>"), ">")
			}
			if !strings.HasPrefix(text, "<EventData") && !strings.HasPrefix(text, "<UserData") {
				text = "<UserData>" + text + "</UserData>"
			}
			if inner.addXML(text) != nil {
				continue
			}
		default:
			continue
		}
		row.take(name)
		e.data = append(e.data, inner.data...)
	}
	for i, f := range row {
		if strings.HasPrefix(string(f.Name), "EventData.") || strings.HasPrefix(string(f.Name), "UserData.") {
			row[i].Name = placeOf(string(f.Name)).name
			row[i].Value = braced(string(f.Name), f.Value)
		}
	}
	return row
}

// unpackJSON flattens the cells that hold an object, as if the row had been JSON.
func unpackJSON(row fields, columns ...bundle.Text) fields {
	for _, name := range columns {
		if text := row.get(name); strings.HasPrefix(string(text), "{") {
			if inner, err := evidence.Flatten([]byte(text)); err == nil {
				row.take(name)
				for _, f := range inner {
					row.add(name+"."+f.Name, f.Value)
				}
			}
		}
	}
	return row
}

// evtxECmd puts a prefix on the tool's own columns, whose names the event's data may have too.
func evtxECmd(_ *event, row fields) fields {
	row = row.without("")
	for i, f := range row {
		if !slices.Contains(packedData, f.Name) {
			row[i].Name = cmp.Or(systemNames[f.Name], "evtxecmd."+f.Name)
		}
	}
	return row
}

// viewerColumns renames Event Viewer's optional columns, which are about the logging and would pass for the event's
// data.
func viewerColumns(_ *event, row fields) fields {
	row.rename("Process ID", "Execution_ProcessID")
	row.rename("Thread ID", "Execution_ThreadID")
	row.renameAll("ProcessId=Execution_ProcessID User=Security_UserID")
	return row
}

// systemNames are .NET's for the parts of an event's System section.
var systemNames = map[bundle.Text]bundle.Text{
	"ProcessId": "Execution_ProcessID", "ThreadId": "Execution_ThreadID", "UserId": "Security_UserID", "UserId.Value": "Security_UserID",
	"Level": "Level", "Keywords": "Keywords",
}

// powerShellObject reads what ConvertTo-Json or Export-Csv makes of an event.
func powerShellObject(e *event, row fields) (rest fields) {
	var values []bundle.Text
	for _, f := range row {
		switch {
		case f.Name == "Properties.Value" || f.Name == "Properties.Value.Value" || f.Name == "ReplacementStrings" && f.Value != "System.String[]":
			values = append(values, f.Value)
		case strings.HasPrefix(string(f.Name), "Properties") || strings.HasPrefix(string(f.Value), "System.") && f.Name != "Message":
			// The parts of a SID, and the names of types where PowerShell went no deeper.
		default:
			rest.add(cmp.Or(systemNames[f.Name], f.Name), f.Value)
		}
	}
	if len(values) > 0 && !e.addValues(values) {
		if !e.addMessage(string(rest.get("Message"))) {
			e.addUnnamed(values)
		}
	}
	return rest
}

// sentinel reads a row of SecurityEvent, Event or WindowsEvent.
func sentinel(e *event, row fields) fields {
	row = row.without("")
	for i, f := range row {
		// A union of tables adds the type to a name that they share.
		if at := strings.LastIndexByte(string(f.Name), '_'); at > 0 && slices.Contains(kustoTypes, f.Name[at+1:]) {
			row[i].Name = f.Name[:at]
		}
		row[i].Value = braced(string(row[i].Name), f.Value)
	}
	row = e.unpack(row)
	if list := row.get("EventData"); strings.HasPrefix(string(list), "[") {
		if values, err := evidence.Flatten([]byte(`{"Data":` + list + `}`)); err == nil {
			row.take("EventData")
			e.data = append(e.data, values...)
		}
	}
	if len(e.data) == 0 && row.has("ParameterXml") {
		var inner event
		if inner.addXML("<EventData>"+string(row.get("ParameterXml"))+"</EventData>") == nil {
			row.take("ParameterXml")
			if values := inner.data.takeAll("Param"); !e.addValues(values) {
				e.addUnnamed(values)
			}
		}
	}
	// A query on SecurityEvent may leave the channel out, since that table has only one.
	if id := e.number(); e.header[channel] == "" && e.header[provider] == "" && e.header[computer] != "" && (4608 <= id && id <= 6424 || id == 1102) {
		e.header[channel] = "Security"
	}
	return row
}

var kustoTypes = names("string, dynamic, long, int, guid, real, bool, datetime")
