// Package cloud reads the audit logs of clouds and identity providers.
//
// A source, such as CloudTrail, has one set of field names and says which of them give the
// common fields. A form is one export of a source, and says how to know it and how its names
// differ. A carrier is what another service wraps an event in. All three are tables.
package cloud

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"exhibit/bundle"
	"exhibit/internal/evidence"
	"exhibit/internal/evidence/coverage"
	"exhibit/internal/evidence/plain"
)

// Kind is the kind of every record here. Its field LogSource names its source.
const Kind = coverage.CloudEvent

// Readers are those of this package. One file may mix sources, as an event hub's does.
var Readers = evidence.Register(map[evidence.Priority]evidence.Reader{
	evidence.Reports + 30: jsonReader{},
	evidence.Reports + 31: csvReader{},
})

// Failed reports whether a record is of a cloud's act, other than a sign-in, that failed or was refused.
func Failed(r *bundle.Record) bool {
	return r.Kind == Kind && r.Get("Outcome") == "failure" && r.Get("Action") == ""
}

// Adopt turns another reader's plain record into a cloud event, if it surely is one, and otherwise returns it
// unchanged. The caller sets its time. One export of Defender's may hold devices' rows, which are Windows events,
// beside the rows of identities.
func Adopt(r evidence.Record) evidence.Record {
	if found := identify(&entry{fields: r.Fields}); found.form != nil && !found.form.isVague && !found.form.lacksEvent {
		return found.record(string(r.Position))
	}
	return r
}

// A vote decides whether a file is a cloud's log by its first entries, so that no single odd entry decides it.
type vote struct{ all, known, sure int }

func (v *vote) add(e *entry, err error) error {
	if v.all++; err == nil {
		if found := identify(e); found.form != nil {
			if v.known++; !found.form.isVague {
				v.sure++
			}
		}
	}
	if v.all == 16 {
		return io.EOF
	}
	return nil
}

func (v *vote) isWon() bool { return v.sure > 0 && 2*v.known >= v.all }

// start returns as much of a file as its first entries need.
func start(f *evidence.File, size int64) *evidence.File {
	return &evidence.File{SectionReader: io.NewSectionReader(f, 0, min(f.Size(), size))}
}

type jsonReader struct{}

func (jsonReader) Format() string { return "cloud audit log (JSON)" }

func (jsonReader) Recognises(f *evidence.File) bool {
	if !evidence.MayBeJSON(f) {
		return false
	}
	var v vote
	_ = evidence.EachObject(context.Background(), start(f, 2*evidence.MaxEntry), new(evidence.Sink), func(_ string, object []byte) error {
		return v.add(parse(object))
	})
	return v.isWon()
}

func (jsonReader) Read(ctx context.Context, f *evidence.File, out *evidence.Sink) error {
	return evidence.EachObjectInStretches(ctx, f, out, func(out *evidence.Sink, position string, object []byte) error {
		e, err := parse(object)
		if err != nil {
			out.Lose(position, err)
			return nil
		}
		return emit(out, position, e, dates{isAsWritten: true})
	})
}

type csvReader struct{}

func (csvReader) Format() string { return "cloud audit log (CSV)" }

func (csvReader) Recognises(f *evidence.File) bool {
	if plain.Columns(f) == nil {
		return false
	}
	var v vote
	_ = plain.EachRow(context.Background(), start(f, 1<<20), new(evidence.Sink), func(_ string, row []bundle.Field) error {
		return v.add(entryOf(row), nil)
	})
	return v.isWon()
}

func (csvReader) Read(ctx context.Context, f *evidence.File, out *evidence.Sink) error {
	d := datesOf(ctx, f)
	var s search
	defer s.tell(out)
	return plain.EachRowInStretches(ctx, f, out, s.note, func(out *evidence.Sink, position string, row []bundle.Field) error {
		return emit(out, position, entryOf(row), d)
	})
}

var (
	errStranger = errors.New("it is not an event of a cloud's audit log, as the others are")
	errCutEvent = errors.New("the event within it is cut short or missing, so only the columns around it were read")
)

func emit(out *evidence.Sink, position string, e *entry, d dates) error {
	// Splunk gives a preview's row again as a final one.
	if len(e.fields) > 0 && e.fields[0] == (bundle.Field{Name: "preview", Value: "true"}) {
		out.Skipped++
		return nil
	}
	found := identify(e)
	if found.form == nil {
		out.Lose(position, errStranger)
		return nil
	}
	if found.form.lacksEvent {
		out.Lose(position, errCutEvent)
	}
	r := found.record(position)
	if d.isAsWritten {
		d.order = found.form.order
	}
	d.set(out, &r)
	return out.Add(r)
}

// dates is how a table writes its times. Every source keeps UTC, but Log Analytics' portal writes
// the order of day and month that its user chose, and the zone that the column's name gives.
type dates struct {
	order   evidence.DateOrder
	isLocal bool
	// isAsWritten is true for JSON, in whose dates no portal or spreadsheet has swapped day and month.
	isAsWritten bool
}

var utc = evidence.InUTC()

func (d dates) set(out *evidence.Sink, r *evidence.Record) {
	text, clock := r.Value("Time"), utc
	if d.isLocal {
		clock = out
	}
	if !clock.SetTimeInOrder(r, text, d.order) && !clock.SetAnyTime(r, text) {
		out.Untimed++
	}
}

// datesOf reads on until a row proves the order of day and month, or shows that the year comes first.
func datesOf(ctx context.Context, f *evidence.File) (d dates) {
	d.isLocal = slices.ContainsFunc(plain.Columns(f), func(column string) bool {
		name, zone := evidence.SplitZone(column)
		return keyOf(name) == "timegenerated" && zone != "" && !strings.EqualFold(zone, "UTC")
	})
	_ = plain.EachRow(ctx, f, new(evidence.Sink), func(position string, row []bundle.Field) error {
		found := identify(entryOf(row))
		if found.form == nil {
			return nil
		}
		r := found.record(position)
		text := r.Value("Time")
		if d.order = evidence.OrderOf(text); d.order != evidence.EitherOrder || strings.IndexAny(text, "/.-") > 2 {
			return io.EOF
		}
		return nil
	})
	return d
}

// A search counts the rows of Search-UnifiedAuditLog. Each row has its own index, and the count of all results.
type search struct{ rows, last, count int }

func (s *search) note(row []bundle.Field) {
	text := evidence.First(row, "ResultIndex")
	if text == "" {
		return
	}
	index, _ := strconv.Atoi(text)
	count, _ := strconv.Atoi(evidence.First(row, "ResultCount"))
	s.rows, s.last, s.count = s.rows+1, max(s.last, index), max(s.count, count)
}

// tell notes that more exists if the command cut the search off, as it does at 100 rows unless asked for more. Rows
// that somebody picked out of a larger search have gaps in their indexes, and do not count as cut off.
func (s *search) tell(out *evidence.Sink) {
	if s.rows >= 100 && s.last <= s.rows && s.count > s.rows {
		out.NoteMore(fmt.Sprintf("it says that its search found %d events, and has %d", s.count, s.rows))
	}
}
