// Package windows reads Windows events, from EVTX files and from many tools' exports, and what Hayabusa and Chainsaw
// found in them. Whatever the format, a record starts with the header: EventID, Channel, Provider_Name, Computer,
// TimeCreated and EventRecordID. The event's data follows under its own names. It may repeat one of those six, so
// always take a name's first value.
package windows

import (
	"errors"
	"strconv"
	"strings"
	"time"

	"exhibit/bundle"
	"exhibit/internal/evidence"
	"exhibit/internal/evidence/cloud"
	"exhibit/internal/evidence/coverage"
	"exhibit/internal/evidence/plain"
)

// The kinds of record.
const (
	KindEvent     = coverage.WindowsEvent
	KindDetection = coverage.WindowsDetection
)

// Readers are those of this package. The readers of detections come before those of events, since a detection also
// looks like an event.
var Readers = evidence.Register(map[evidence.Priority]evidence.Reader{
	evidence.Binary:      evtxReader{},
	evidence.Events:      reader{"Hayabusa output (JSON)", openJSON, hayabusaJSON, withDuplicates},
	evidence.Events + 1:  reader{"Chainsaw output (JSON)", openJSON, chainsawJSON, nil},
	evidence.Events + 5:  plasoReader{reader{"Plaso timeline (one JSON object)", openAnswer, plasoRow, nil}},
	evidence.Events + 6:  plasoReader{reader{"Plaso timeline (JSON lines)", openJSON, plasoRow, nil}},
	evidence.Events + 9:  reader{"Windows events (Splunk's answer)", openAnswer, exportedRow, nil},
	evidence.Events + 10: reader{"Windows events (JSON)", openJSON, exportedRow, nil},
	evidence.Events + 15: reader{"Windows events (XML)", openXML, exportedRow, nil},
	evidence.Events + 16: reader{"Windows events (text)", openText, exportedRow, nil},
	evidence.Events + 20: reader{"Hayabusa output (CSV)", openTable(isHayabusa, hayabusaColumns), hayabusaCSV, withDuplicates},
	evidence.Events + 21: reader{"Chainsaw output (CSV)", openTable(isChainsaw, names("timestamp, detections, path")), chainsawCSV, nil},
	evidence.Events + 25: plasoReader{reader{"Plaso timeline (CSV)", openPlasoTable, plasoRow, nil}},
	evidence.Events + 30: reader{"Windows events (CSV)", openEventTable, exportedRow, nil},
})

const (
	eventID = iota
	channel
	provider
	computer
	timeCreated
	recordID
	headerSize
)

var headerNames = [headerSize]bundle.Text{"EventID", "Channel", "Provider_Name", "Computer", "TimeCreated", "EventRecordID"}

// An event is a record in the making.
type event struct {
	// rule has the fields of the detection, if the event is one.
	rule   fields
	header [headerSize]bundle.Text
	data   fields
	// removed names the fields that held the path of an evidence file.
	removed []bundle.Text

	// zone and order say how to read the time, where the export settles that.
	zone  *time.Location
	order evidence.DateOrder
	// isPlain is true for an entry that an export has beside its events, and that keeps its own names. mayBeForeign is
	// true if such an entry does not show that the file is about Windows.
	isPlain, mayBeForeign bool
}

var errNotEvent = errors.New("it is not a Windows event")

// id returns the event id, without the ".0" that a data frame adds to whole numbers.
func (e *event) id() string { return strings.TrimSuffix(string(e.header[eventID]), ".0") }

// number is the id, or 0.
func (e *event) number() int {
	n, _ := strconv.Atoi(e.id())
	return n
}

func (e *event) isEvent() bool {
	_, err := strconv.ParseUint(e.id(), 10, 32)
	return err == nil && (e.header[channel] != "" || e.header[provider] != "")
}

func (e *event) isKnown() bool { return len(e.rule) > 0 || e.isPlain || e.isEvent() }

func (e *event) emit(position string, out *evidence.Sink) error {
	if !e.isKnown() {
		out.Lose(position, errNotEvent)
		return nil
	}
	r := evidence.Record{Record: bundle.Record{Kind: KindEvent, Position: bundle.Text(position)}}
	if len(e.rule) > 0 {
		r.Kind = KindDetection
	} else if e.isPlain {
		r.Kind = plain.Kind
	}
	e.header[eventID] = bundle.Text(e.id())
	r.Fields = append(make(fields, 0, len(e.rule)+headerSize+len(e.data)), e.rule...)
	for i, value := range e.header {
		// An empty header field is kept if data of the same name would otherwise pass for it.
		if !e.isPlain && (value != "" || e.data.has(headerNames[i])) {
			r.Fields = append(r.Fields, bundle.Field{Name: headerNames[i], Value: value})
		}
	}
	r.Fields = append(r.Fields, e.data...)
	if e.isPlain {
		r = cloud.Adopt(r)
	}
	e.setTime(&r, out)
	for _, name := range e.removed {
		out.Remove(name)
	}
	return out.Add(r)
}

// keepPlain keeps a row that is no Windows event as a plain record.
func (e *event) keepPlain(row fields, stamp bundle.Text) {
	e.isPlain, e.data, e.header = true, row.without(""), [headerSize]bundle.Text{timeCreated: stamp}
}

// remove drops fields that name a file of evidence, whose path may give the answer away.
func (e *event) remove(from *fields, names ...bundle.Text) {
	for _, name := range names {
		if from.has(name) {
			from.takeAll(name)
			e.removed = append(e.removed, name)
		}
	}
}
