// Package plain reads any CSV or JSON entries that no other reader knows.
package plain

import (
	"context"
	"maps"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"exhibit/bundle"
	"exhibit/internal/evidence"
	"exhibit/internal/evidence/grade"
	"exhibit/internal/evidence/secret"
)

// Kind is the kind of every record here. Its fields have the file's own names.
const Kind = "plain"

// Readers are those of this package.
var Readers = evidence.Register(map[evidence.Priority]evidence.Reader{
	evidence.Anything:     jsonReader{},
	evidence.Anything + 1: csvReader{},
})

type jsonReader struct{}

func (jsonReader) Format() string { return "JSON entries" }

// Recognises turns down prose that quotes some JSON.
func (jsonReader) Recognises(f *evidence.File) bool {
	lines, entries := evidence.FirstLines(f), 0
	for _, line := range lines {
		if strings.HasPrefix(line, "{") {
			entries++
		}
	}
	return len(lines) > 0 && (strings.ContainsAny(strings.TrimSpace(lines[0])[:1], "{[") || 2*entries >= len(lines)) &&
		evidence.FirstObject(f) != nil
}

func (jsonReader) Read(ctx context.Context, f *evidence.File, out *evidence.Sink) error {
	w := newWriter(f, func(use func(string, []bundle.Field) error) error {
		return evidence.EachFlat(ctx, f, new(evidence.Sink), use)
	})
	return evidence.EachFlatInStretches(ctx, f, out, w.add)
}

// A writer makes records that hold no analyst's answer and no credential.
type writer struct {
	// export is true if the file looks like an incident export, which alone has an analyst's answers.
	export bool
	// orders returns the order of day and month in each column of times, indexed by timeRank. It reads the whole file,
	// the first time that a date needs it.
	orders func() []evidence.DateOrders
	// columns caches what is known of the first thousand names. Stretches share the map, so it is replaced and never
	// changed.
	columns atomic.Pointer[map[bundle.Text]column]
}

// A column is what a field's name says of it.
type column struct {
	answer  bool
	secrecy secrecy
	// timeRank is the name's index in timeNames, from 1, or 0.
	timeRank int
	// inUTC is true if the name itself gives the zone.
	inUTC bool
}

// newWriter returns a writer for a file. The function each goes through the file's entries, in case their dates must be
// compared.
func newWriter(f *evidence.File, each func(use func(position string, fields []bundle.Field) error) error) *writer {
	w := &writer{export: grade.Marked(f.Text())}
	w.columns.Store(&map[bundle.Text]column{})
	w.orders = sync.OnceValue(func() []evidence.DateOrders {
		orders := make([]evidence.DateOrders, len(timeNames)+1)
		_ = each(func(_ string, fields []bundle.Field) error { // the reading proper meets any error too
			for _, f := range fields {
				if rank := w.column(f.Name).timeRank; rank > 0 {
					orders[rank].Note(string(f.Value))
				}
			}
			return nil
		})
		return orders
	})
	return w
}

// timeNames are folded, the likeliest to be the event's own time first.
var timeNames = strings.Fields(`timestamp timestamputc datetime eventtime utctime timeutc time ts timecreated timegenerated
	timegeneratedutc createddatetime creationtime createdtime createdat created date`)

func (w *writer) column(name bundle.Text) column {
	columns := *w.columns.Load()
	c, known := columns[name]
	if !known {
		c.answer = w.export && grade.InExport(string(name), "")
		c.secrecy = secrecyOf(string(name))
		c.timeRank = slices.Index(timeNames, evidence.Fold(string(name))) + 1
		c.inUTC = strings.Contains(evidence.Fold(string(name)), "utc")
		if len(columns) < 1<<10 {
			more := maps.Clone(columns)
			more[bundle.Text(strings.Clone(string(name)))] = c
			w.columns.Store(&more)
		}
	}
	return c
}

func (w *writer) add(out *evidence.Sink, position string, fields []bundle.Field) error {
	r, best, dated := evidence.NewRecord(Kind, position), len(timeNames)+1, false
	r.Fields = make([]bundle.Field, 0, len(fields)+1)
	remark := w.export && grade.IsRemark(fields)
	ocsf := w.export && evidence.First(fields, "class_uid") != ""
	var held holders
	for _, f := range fields {
		c, value := w.column(f.Name), string(f.Value)
		if remark || c.answer || w.export && grade.InProse(value) || ocsf && grade.InOCSF(string(f.Name)) ||
			c.secrecy != ordinary && held.isCredential(c.secrecy, f, fields) {
			out.Remove(f.Name)
			continue
		}
		value, changed := secret.Without(value)
		if changed {
			out.Remove(f.Name)
		}
		r.Put(string(f.Name), value)
		dated = dated || c.timeRank > 0 && value != ""
		if 0 < c.timeRank && c.timeRank < best && w.setTime(out, &r, c, value) {
			best = c.timeRank
		}
	}
	if len(r.Fields) == 0 {
		out.Skipped++
		return nil
	}
	if dated && r.Time.IsZero() {
		out.Untimed++
	}
	return out.Add(r)
}

var inUTC = evidence.InUTC()

// setTime reads a value as the record's time. A number counts as a time only from 2001 to 2100, since others are more
// often counts or durations.
func (w *writer) setTime(clock *evidence.Sink, r *evidence.Record, c column, value string) bool {
	var t evidence.Record
	if c.inUTC {
		clock = inUTC
	}
	switch {
	case t.SetUnixTime(value):
		if t.Time.Unix() < 1e9 || t.Time.Year() > 2100 {
			return false
		}
	case clock.SetAnyTime(&t, value):
	case !clock.SetTimeInOrder(&t, value, evidence.DayFirst) || w.orders()[c.timeRank].Order() == evidence.EitherOrder:
		return false
	default:
		clock.SetTimeInOrder(&t, value, w.orders()[c.timeRank].Order())
	}
	r.Time, r.Unzoned = t.Time, t.Unzoned
	return true
}
