package collection

import (
	"context"
	"fmt"
	"slices"

	"exhibit/bundle"
	"exhibit/internal/evidence"
	"exhibit/internal/evidence/coverage"
	"exhibit/internal/evidence/grade"
)

// parse reads a file that is not packed. It returns an error only if none of the file could be read.
func (r *run) parse(ctx context.Context, f *File, c *content) error {
	reader := r.recognise(c)
	if reader.Reader == nil {
		f.mayBeExport = grade.Marked(c.start(1 << 20).Text())
		return whyUnknown(c)
	}
	if err := r.checkSize(r.parsed.Add(c.size)); err != nil {
		return err
	}
	f.Format, f.Content = reader.Format(), c.digest
	f.Host = &Records{Kinds: coverage.Kinds{}, store: r.Store, noter: r.Noter, pass: stream{
		reader: reader.Reader, zone: r.Zone, year: r.Year, grades: r.Graded != nil, allowance: r.freeToRead + r.mostPasses*c.bytes.Size(),
	}}
	pass := f.Host.pass
	pass.use = func(_ int, b *batch) func() error { return r.take(f, b) }
	damage, err := pass.run(ctx, c.bytes)
	if err == nil && f.Host.Count > 0 {
		f.Host.open, err = r.keep(c)
	}
	if err != nil {
		r.abort(err)
		return err
	}
	f.account(&pass.account, texts(c.damage, damage))
	// A binary log can hold any text, so signs of an export in one mean nothing.
	isLossy := reader.Priority >= evidence.Incidents && f.Rows == nil && (f.Status != bundle.WhollyRead || f.Skipped > 0)
	f.mayBeExport = isLossy && grade.Marked(c.start(c.size).Text())
	_, selects := reader.Reader.(evidence.Selective)
	// A packed file is never fully shown, since its packing has room for names, comments and trailing bytes.
	f.isFullyShown = !selects && f.Lost+f.Skipped+len(f.Removed) == 0 && f.Content == f.SHA256
	return nil
}

// account copies into f what a reader told its sink. stops says why the file ended early, if it did.
func (f *File) account(out *evidence.Sink, stops []string) {
	f.Lost, f.Skipped, f.Untimed, f.Removed, f.Rows = out.Lost, out.Skipped, out.Untimed, out.Removed, out.Rows
	f.More, f.Stops, f.Yearless = len(out.More) > 0, stops, out.Yearless
	troubles := slices.Concat(stops, out.Losses)
	if more := out.Lost - len(out.Losses); more > 0 && f.Rows == nil {
		troubles = append(troubles, fmt.Sprintf("and %d more", more))
	}
	if f.settle(f.Records > 0, append(troubles, out.More...)...); f.Lost > 0 && f.Status == bundle.WhollyRead {
		f.Status = bundle.PartlyRead
	}
	if len(stops) > 0 {
		f.Lost++ // the rest of the file
	}
}

// take handles one stretch's records. It does what it can at once, on any core, and returns the rest of the work, which
// must be done in the order of the stretches.
func (r *run) take(f *File, b *batch) func() error {
	s, kinds, count := stretch{count: len(b.host)}, coverage.Kinds{}, len(b.host)+len(b.exported)
	kinds.Note(b.host)
	var err error
	records := r.records.Add(int64(count))
	switch isLarge := records > MostWhole || r.size.Load()+r.unpacked.Load() > r.mostHeld; {
	case records > r.mostRecords:
		err = fmt.Errorf("it gives more than the limit of %d records; read it in parts", r.mostRecords)
	case s.count == 0:
	case isLarge && r.Noter != nil:
		err = f.Host.note(&s, b.host)
	case !isLarge && r.heldRecords.Add(int64(s.count)) <= MostWhole && r.heldWeight.Add(b.weight) <= r.mostHeld:
		s.held = b.host
	}
	weight, unzoned, exported := b.weight, b.unzoned, b.exported
	return func() error {
		own := f.Host
		s.first = own.Count
		own.stretches, own.Count, own.Weight = append(own.stretches, s), own.Count+s.count, own.Weight+weight
		own.Kinds.Add(kinds)
		f.Records, f.Unzoned = f.Records+count, f.Unzoned+unzoned
		if f.incidents.note(exported); err == nil && len(exported) > 0 && r.Export != nil {
			return r.Export(f, exported)
		}
		return err
	}
}

// incidents is what a file's records show of the incidents in it.
type incidents struct {
	first  bundle.Text
	tenant string
	// several is true if some record has another id or tenant than the first. summed is true if some record describes
	// an incident itself, and not one of its alerts.
	several, summed bool
}

func (in *incidents) note(records []evidence.Record) {
	for i := range records {
		r := &records[i]
		if in.first == "" {
			in.first, in.tenant = r.Incident, r.Tenant
		}
		in.several = in.several || r.Incident != in.first || r.Tenant != in.tenant
		in.summed = in.summed || r.Get("Level") == "incident"
	}
}
