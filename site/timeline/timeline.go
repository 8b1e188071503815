// Package timeline writes a case's records in order of time, in the columns that Timesketch imports.
package timeline

import (
	"cmp"
	"context"
	"io"
	"slices"
	"time"

	"exhibit/bundle"
	"exhibit/internal/base/spool"
	"exhibit/internal/evidence"
	"exhibit/internal/evidence/disk"
	"exhibit/internal/evidence/intake"
	"exhibit/internal/evidence/memory"
	"exhibit/internal/evidence/registry"
)

var meanings = map[string]string{
	memory.Process: "Process Start Time", memory.Module: "Load Time", memory.Connection: "Creation Time", registry.Kind: "Last Written Time",
}

var fileTimes = [][2]string{
	{"Created", "Creation Time"}, {"Modified", "Content Modification Time"}, {"Changed", "Metadata Modification Time"}, {"Accessed", "Last Access Time"},
}

// A moment is one time in one record. It is kept small, so that many millions can be sorted.
type moment struct {
	seconds int64
	// at is the record's number, if the case keeps it. Otherwise it is the negative of its offset in the spool, and size is its length there.
	at          int64
	nanoseconds int32
	size        int32
	source      int32
	meaning     meaning
}

// A meaning says which of a record's times a moment is: an index into fileTimes, or ownTime.
type meaning int8

const ownTime meaning = -1

// A Timeline has a case's times in order. Close it when done.
type Timeline struct {
	// Untimed counts the records that are left out: they give no time, or are withheld.
	Untimed int

	c        *bundle.Case
	moments  []moment
	findings map[int][]int
	names    census

	// The records that the case does not hold wait in packed.
	spool  spool.Spool
	packer evidence.Packer
	packed *io.SectionReader
}

// New puts in order a case's records and those in rest, which may be nil. A file's record stands at each of its times, and any other once.
func New(ctx context.Context, c *bundle.Case, rest *intake.Rest) (*Timeline, error) {
	t := &Timeline{c: c, findings: map[int][]int{}, names: census{}, moments: make([]moment, 0, len(c.Records)+rest.Len())}
	for i := range c.Records {
		t.add(&c.Records[i].Value, momentsOf(&c.Records[i].Value), moment{at: int64(i + 1)})
	}
	if err := t.addRest(ctx, rest); err != nil {
		t.Close()
		return nil, err
	}
	slices.SortStableFunc(t.moments, func(a, b moment) int {
		return cmp.Or(cmp.Compare(a.seconds, b.seconds), cmp.Compare(a.nanoseconds, b.nanoseconds))
	})
	for i, f := range c.Findings() {
		for _, q := range f.Quotes {
			if f.HasWeight() && !slices.Contains(t.findings[q.Record], i+1) {
				t.findings[q.Record] = append(t.findings[q.Record], i+1)
			}
		}
	}
	return t, nil
}

// Close removes what waits in the spool.
func (t *Timeline) Close() { t.spool.Close() }

// add takes a record's moments. where says how to find the record again.
func (t *Timeline) add(r *bundle.Record, own []moment, where moment) {
	if len(own) == 0 {
		t.Untimed++
		return
	}
	t.names.add(r)
	for _, m := range own {
		m.at, m.size, m.source = where.at, where.size, where.source
		t.moments = append(t.moments, m)
	}
}

func (t *Timeline) addRest(ctx context.Context, rest *intake.Rest) error {
	tape := t.spool.NewTape()
	var b []byte
	err := rest.Scan(ctx, func(_ int, records []bundle.Record) func() error {
		moments := make([][]moment, len(records))
		for i := range records {
			moments[i] = momentsOf(&records[i])
		}
		return func() (err error) {
			for i := 0; i < len(records) && err == nil; i++ {
				b = t.packer.Pack(b[:0], &records[i])
				t.add(&records[i], moments[i], moment{at: -tape.Size(), size: int32(len(b)), source: int32(records[i].Source)})
				_, err = tape.Write(b)
			}
			return err
		}
	})
	if err == nil {
		t.packed, err = tape.Finish()
	}
	return err
}

func momentsOf(r *bundle.Record) (moments []moment) {
	add := func(at time.Time, m meaning) {
		if !at.IsZero() {
			moments = append(moments, moment{seconds: at.Unix(), nanoseconds: int32(at.Nanosecond()), meaning: m})
		}
	}
	if r.Kind != disk.Kind {
		add(r.Time, ownTime)
		return moments
	}
	for i, field := range fileTimes {
		add(fileTime(string(r.Get(bundle.Text(field[0])))), meaning(i))
	}
	return moments
}

func (t *Timeline) record(m moment) (*bundle.Record, error) {
	if m.at > 0 {
		return &t.c.Records[m.at-1].Value, nil
	}
	b := make([]byte, m.size)
	if _, err := t.packed.ReadAt(b, -m.at); err != nil {
		return nil, err
	}
	r := t.packer.Unpack(new(evidence.Packed(b)))
	r.Source = int(m.source)
	return &r, nil
}

// fileTime reads an $MFT's time or a bodyfile's.
func fileTime(text string) time.Time {
	var r evidence.Record
	new(evidence.Sink).SetAnyTime(&r, text)
	return r.Time
}
