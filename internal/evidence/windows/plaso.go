package windows

import (
	"cmp"
	"context"
	"errors"
	"io"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"exhibit/bundle"
	"exhibit/internal/base/lazyregexp"
	"exhibit/internal/evidence"
)

// A plasoReader reads psort's output. An entry from an event log is an event, and any other a plain record.
type plasoReader struct{ reader }

const plasoCreated, plasoWritten = "Creation Time", "Content Modification Time"

// Read skips the second entry that later versions of Plaso make of each event, which has the time when the event was
// written.
func (r plasoReader) Read(ctx context.Context, f *evidence.File, out *evidence.Sink) error {
	if r.isDoubled(ctx, f) {
		r.parse = func(row fields) ([]event, error) {
			if isFromEventLog(row) && timeMeaning(row) == plasoWritten {
				return nil, nil
			}
			return plasoRow(row)
		}
	}
	return r.reader.Read(ctx, f, out)
}

// isDoubled reports whether the file has two entries for each event, going by its first events. Earlier versions of
// Plaso have only the entry for when the event was written.
func (r plasoReader) isDoubled(ctx context.Context, f *evidence.File) (found bool) {
	rows, events := r.open(f), 0
	if rows == nil {
		return false
	}
	_ = rows(ctx, f, new(evidence.Sink), func(_ *evidence.Sink, _ string, row []bundle.Field) error {
		if isFromEventLog(row) {
			if events, found = events+1, strings.Contains(timeMeaning(row), plasoCreated); found || events == 1000 {
				return io.EOF
			}
		}
		return nil
	})
	return found
}

func timeMeaning(row fields) string {
	return string(cmp.Or(row.get("timestamp_desc"), row.get("type")))
}

var (
	l2tColumns     = names("date, time, timezone, MACB, sourcetype, desc")
	dynamicColumns = names("datetime, timestamp_desc, source_long, message")
	plasoNames     = names("data_type, parser, timestamp, timestamp_desc")
)

// openPlasoTable splits lines at commas itself, since Plaso quotes nothing and writes a space for a comma in a value.
func openPlasoTable(f *evidence.File) container {
	t := findTable(f, func(columns fields) bool { return columns.hasAll(l2tColumns) || columns.hasAll(dynamicColumns) })
	switch {
	case t == nil:
		return nil
	case slices.Contains(t.names, "__ts_timeline_id") || slices.Contains(t.names, "label"):
		return t.rows // Timesketch exported it, with quotes
	case t.comma != ',' || t.spaced || strings.Contains(t.line, `"`) || evidence.FirstLines(f)[0] != t.line:
		return t.rows // a spreadsheet saved it
	}
	return func(ctx context.Context, f *evidence.File, out *evidence.Sink, use useRow) error {
		return evidence.EachLineInStretches(ctx, f, out, func(out *evidence.Sink, position, line string) error {
			if line == t.line || strings.Trim(line, ",") == "" {
				return nil
			}
			cells := strings.Split(line, ",")
			if strings.Contains(line, `,"`) { // a spreadsheet may have quoted it since
				if quoted, err := t.reader(strings.NewReader(line)).Read(); err == nil && len(quoted) == len(t.names) {
					cells = quoted
				}
			}
			if len(cells) != len(t.names) {
				out.Lose(position, t.miscount(cells))
				return nil
			}
			row := make(fields, len(cells))
			for i, cell := range cells {
				row[i] = bundle.Field{Name: t.names[i], Value: bundle.Text(cell)}
			}
			return use(out, position, row)
		})
	}
}

func isFromEventLog(row fields) bool {
	return strings.HasSuffix(string(cmp.Or(row.get("parser"), row.get("format"))), "winevtx")
}

func plasoRow(row fields) ([]event, error) {
	events := make([]event, 1)
	e := &events[0]
	var stamp bundle.Text
	switch {
	case row.hasAll(l2tColumns):
		stamp, e.order, e.zone = row.get("date")+" "+row.get("time"), evidence.MonthFirst, zoneNamed(string(row.get("timezone")))
	case row.hasAll(dynamicColumns):
		stamp, e.zone = row.get("datetime"), time.UTC
	case row.hasAll(plasoNames):
		if micros, err := strconv.ParseInt(string(row.get("timestamp")), 10, 64); err == nil {
			stamp = bundle.Text(time.UnixMicro(micros).UTC().Format(time.RFC3339Nano))
		}
	default:
		return nil, errors.New("it is not an entry by Plaso")
	}
	if strings.HasPrefix(string(stamp), "00/") || strings.HasPrefix(string(stamp), "0000") {
		stamp = "" // an entry that has no time
	}
	row = row.without("-")
	if !isFromEventLog(row) || !e.addPlasoEvent(row) {
		e.keepPlain(row, stamp)
		return events, nil
	}
	e.header[timeCreated] = cmp.Or(e.header[timeCreated], stamp)
	// The rest of the row repeats the event, or names its file.
	e.remove(&row, "filename", "display_name", "pathspec.location")
	e.data.put("plaso.recovered", bundle.Text(strings.TrimPrefix(strings.ToLower(string(row.get("recovered"))), "false")))
	return events, nil
}

var zones sync.Map

// zoneNamed returns nil for a name that is no zone's, as most abbreviations are not.
func zoneNamed(name string) *time.Location {
	if zone, known := zones.Load(name); known {
		return zone.(*time.Location)
	}
	zone, err := time.LoadLocation(name)
	if err != nil || name == "" || name == "Local" {
		return nil
	}
	zones.Store(strings.Clone(name), zone)
	return zone
}

var (
	plasoID     = lazyregexp.New(`^\[(\d+) / 0x`)
	plasoLabels = []string{" Provider identifier: ", " Source Name: ", " Message string: ", " Strings: ", " Computer Name: ", " Record Number: ", " Event Level: "}
	// l2tcsv writes a dash for each line end of the XML.
	plasoLineEnds = strings.NewReplacer(">-  ", ">  ", ">-</Event>", "></Event>")
)

// addPlasoEvent takes the event from its XML, or else from the summary that every form has, and reports whether it
// could.
func (e *event) addPlasoEvent(row fields) bool {
	text := string(row.get("xml_string"))
	if _, extra, ok := strings.Cut(string(row.get("extra")), "xml_string: "); ok {
		text = plasoLineEnds.Replace(extra[:strings.LastIndexByte(extra, '>')+1])
	}
	if whole := (event{}); text != "" && whole.addWholeXML(text) == nil && whole.isEvent() {
		*e = whole
		e.restoreValues()
		return true
	}
	summary := string(cmp.Or(row.get("desc"), row.get("message")))
	id := plasoID().FindStringSubmatch(summary)
	if id == nil {
		return false
	}
	// The provider's label comes before any text from the event, and those of the computer and the number after it. So
	// an event's text cannot forge them.
	after := func(at int, label string) bundle.Text {
		if at < 0 {
			return ""
		}
		value := summary[at+len(label):]
		for _, next := range plasoLabels {
			value, _, _ = strings.Cut(value, next)
		}
		return bundle.Text(value)
	}
	first := func(label string) bundle.Text { return after(strings.Index(summary, label), label) }
	last := func(label string) bundle.Text { return after(strings.LastIndex(summary, label), label) }
	e.header = [headerSize]bundle.Text{
		eventID: bundle.Text(id[1]), provider: first(" Source Name: "), computer: last(" Computer Name: "), recordID: last(" Record Number: "),
	}
	e.completeHeader()
	_, list, _ := strings.Cut(summary, " Strings: [")
	if values := pythonStrings(list); !e.addValues(values) {
		e.addUnnamed(values)
	}
	e.restoreValues()
	e.data.add("Message", bundle.Text(summary))
	return e.isEvent()
}

// pythonStrings reads the items of a list as Python prints it, with or without its commas.
func pythonStrings(list string) (values []bundle.Text) {
	for len(values) < evidence.MaxFields {
		list = strings.TrimLeft(list, ", ")
		if rest, ok := strings.CutPrefix(list, "None"); ok {
			values, list = append(values, ""), rest
			continue
		}
		if list = strings.TrimPrefix(list, "u"); list == "" || list[0] != '\'' && list[0] != '"' {
			break
		}
		var value strings.Builder
		quote := list[0]
		for list = list[1:]; list != "" && list[0] != quote; {
			if list[0] == '\\' {
				if r, _, rest, err := strconv.UnquoteChar(list, quote); err == nil {
					value.WriteRune(r)
					list = rest
					continue
				}
			}
			value.WriteByte(list[0])
			list = list[1:]
		}
		values, list = append(values, bundle.Text(value.String())), list[min(len(list), 1):]
	}
	return values
}
