package collection

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync/atomic"

	"exhibit/bundle"
	"exhibit/internal/base/spool"
	"exhibit/internal/evidence/coverage"
)

// A Store is where the records of a run's inputs wait. Close it when they are no longer needed.
type Store struct {
	Spool spool.Spool
	// Noter, if set, takes its notes on a large collection during the first reading, which spares a second.
	Noter Noter

	heldRecords, heldWeight atomic.Int64
}

// A Noter sums records up in far fewer bytes. It is a comparable value, and safe for concurrent use.
type Noter interface {
	Note(records []bundle.Record) []byte
}

// A LateNoter stands in for a Noter that is costly to make, and may never be needed.
type LateNoter interface {
	Noter
	Actual() Noter
}

// Close gives up the spool.
func (s *Store) Close() { s.Spool.Close() }

// Records are the records that one file gives to a host's case. There may be far too many to hold, so those that are
// not in memory are parsed again when they are asked for. Which ones are in memory depends on timing, and changes no
// result. They are numbered from 0, and have no Source.
type Records struct {
	Count  int
	Weight int64
	Kinds  coverage.Kinds

	store     *Store
	stretches []stretch
	// noter is the Noter that wrote the stretches' notes.
	noter Noter
	// pass has the settings of the first reading, for repeating it. open is nil if the records are from no file.
	pass stream
	open opener
}

type stretch struct {
	first, count int
	held         []bundle.Record
	notes        *spool.Extent
}

func (s *stretch) isHeld() bool { return len(s.held) == s.count }

// Hold returns records that are in memory already.
func Hold(records []bundle.Record) *Records {
	r := &Records{Kinds: coverage.Kinds{}, store: &Store{Spool: spool.Spool{InMemory: true}}}
	r.Kinds.Note(records)
	for some := range slices.Chunk(records, 512) {
		r.stretches, r.Count = append(r.stretches, stretch{first: r.Count, count: len(some), held: some}), r.Count+len(some)
	}
	for i := range records {
		r.Weight += Weight(&records[i])
	}
	return r
}

var errOtherwise = errors.New("a file gave other records when it was read again")

// each calls use with the records of each wanted stretch, on any core. The functions that use returns are called in the
// order of the stretches.
func (r *Records) each(ctx context.Context, wanted func(*stretch) bool, use func(*stretch, []bundle.Record) (then func() error)) error {
	chosen, due, last, held := make([]bool, len(r.stretches)), 0, 0, true
	for i := range r.stretches {
		if s := &r.stretches[i]; s.count > 0 && wanted(s) {
			chosen[i], due, last, held = true, due+1, i, held && s.isHeld()
		}
	}
	if held {
		var q queue
		for i := 0; i < len(chosen) && q.err == nil && ctx.Err() == nil; i++ {
			if s := &r.stretches[i]; chosen[i] {
				_ = q.add(func() func() error { return use(s, s.held) })
			}
		}
		return errors.Join(q.drain(0), ctx.Err())
	}
	file, done, err := r.open()
	if err != nil {
		return err
	}
	defer done()
	var given atomic.Int64
	pass := r.pass
	pass.wanted, pass.last = func(n int) bool { return chosen[n] }, last
	pass.use = func(n int, b *batch) func() error {
		if len(b.host) != r.stretches[n].count {
			return nil
		}
		given.Add(1)
		return use(&r.stretches[n], b.host)
	}
	if _, err = pass.run(ctx, file); err == nil && given.Load() != int64(due) {
		return errOtherwise
	}
	return err
}

// Scan calls use with every record, a batch at a time and on any core, with the number of the batch's first record. The
// functions that use returns, unless nil, are called in the order of the records.
func (r *Records) Scan(ctx context.Context, use func(first int, records []bundle.Record) (then func() error)) error {
	return r.each(ctx, func(*stretch) bool { return true }, func(s *stretch, records []bundle.Record) func() error { return use(s.first, records) })
}

// Fetch returns the records with the given numbers, which must rise.
func (r *Records) Fetch(ctx context.Context, numbers []int) ([]bundle.Record, error) {
	within := func(s *stretch) (from, to int) {
		from, _ = slices.BinarySearch(numbers, s.first)
		to, _ = slices.BinarySearch(numbers, s.first+s.count)
		return from, to
	}
	fetched := make([]bundle.Record, len(numbers))
	return fetched, r.each(ctx, func(s *stretch) bool {
		from, to := within(s)
		return from < to
	}, func(s *stretch, records []bundle.Record) func() error {
		from, to := within(s)
		for i := from; i < to; i++ {
			if fetched[i] = records[numbers[i]-s.first]; to-from < s.count {
				fetched[i] = detach(fetched[i])
			}
		}
		return nil
	})
}

// detach copies a record's strings, which would otherwise keep the text of its whole stretch in memory.
func detach(r bundle.Record) bundle.Record {
	var text strings.Builder
	text.Grow(int(Weight(&r)))
	copyOf := func(t bundle.Text) bundle.Text {
		text.WriteString(string(t))
		return bundle.Text(text.String()[text.Len()-len(t):])
	}
	r.Position, r.Fields = copyOf(r.Position), slices.Clone(r.Fields)
	for i, f := range r.Fields {
		r.Fields[i] = bundle.Field{Name: copyOf(f.Name), Value: copyOf(f.Value)}
	}
	return r
}

// StartsWith reports whether this file, unpacked, starts with all the bytes of another, as a log does that has grown.
func (r *Records) StartsWith(ctx context.Context, other *bundle.File) (bool, error) {
	if r.open == nil {
		return false, nil
	}
	file, done, err := r.open()
	if err != nil {
		return false, err
	}
	defer done()
	if file.Size() < other.Size {
		return false, nil
	}
	digest, _, err := hash(ctx, sectionOf(file, other.Size), other.Size)
	return digest == other.SHA256, err
}

// All returns every record.
func (r *Records) All(ctx context.Context) ([]bundle.Record, error) {
	all := make([]bundle.Record, r.Count)
	return all, r.Scan(ctx, func(first int, records []bundle.Record) func() error {
		copy(all[first:], records)
		return nil
	})
}

// Notes calls use with n's notes on each stretch, in order. The bytes are valid only until use returns. Only the first
// call may have to read the file.
func (r *Records) Notes(ctx context.Context, n Noter, use func(notes []byte)) error {
	if late, ok := r.noter.(LateNoter); ok {
		r.noter = late.Actual()
	}
	if r.noter != n {
		for i := range r.stretches {
			r.stretches[i].notes = nil
		}
		r.noter = n
	}
	err := r.each(ctx, func(s *stretch) bool { return s.notes == nil }, func(s *stretch, records []bundle.Record) func() error {
		err := r.note(s, records)
		return func() error { return err }
	})
	var notes []byte
	for i := 0; i < len(r.stretches) && err == nil; i++ {
		if s := &r.stretches[i]; s.count > 0 {
			if notes, err = r.store.Spool.Append(notes[:0], *s.notes); err == nil {
				use(notes)
				err = ctx.Err()
			}
		}
	}
	return err
}

func (r *Records) note(s *stretch, records []bundle.Record) error {
	notes, err := r.store.Spool.Put(r.noter.Note(records))
	if err == nil {
		s.notes = &notes
	}
	return err
}
