package collection

import (
	"context"
	"errors"
	"io"
	"runtime"
	"slices"
	"sync/atomic"
	"time"

	"exhibit/bundle"
	"exhibit/internal/evidence"
	"exhibit/internal/evidence/coverage"
)

// UnzonedField ends each record whose time named no zone, and has the value "UTC".
const UnzonedField = coverage.UnzonedField

// A batch is the records of one stretch of a file.
type batch struct {
	// host has the records that belong to no incident, and exported the others. A file gives only one sort.
	host     []bundle.Record
	exported []evidence.Record
	weight   int64
	unzoned  int
}

func (b *batch) take(r evidence.Record) error {
	if r.Unzoned {
		r.Fields = append(slices.Clip(r.Fields), bundle.Field{Name: UnzonedField, Value: "UTC"})
		b.unzoned++
	}
	if b.weight += Weight(&r.Record); r.Incident != "" {
		b.exported = append(b.exported, r)
	} else {
		b.host = append(b.host, r.Record)
	}
	return nil
}

// Weight is about the bytes that a record takes in a bundle.
func Weight(r *bundle.Record) int64 {
	const perRecord, perField = 96, 8
	weight := perRecord + perField*len(r.Fields)
	for i := range r.Fields {
		weight += len(r.Fields[i].Name) + len(r.Fields[i].Value)
	}
	return int64(weight)
}

// A queue works on tasks on all cores, and finishes each in the order that they came.
type queue struct {
	pending []chan func() error
	// err is the first error from finishing a task. No later task is finished.
	err error
}

// add starts work, and returns once few enough tasks are waiting. What work returns is called by add or drain.
func (q *queue) add(work func() (finish func() error)) error {
	const mostWaiting = 32
	done := make(chan func() error, 1)
	go func() { done <- work() }()
	q.pending = append(q.pending, done)
	return q.drain(min(2*runtime.GOMAXPROCS(0), mostWaiting))
}

func (q *queue) drain(waiting int) error {
	for ; len(q.pending) > waiting; q.pending = q.pending[1:] {
		if finish := <-q.pending[0]; q.err == nil && finish != nil {
			q.err = finish()
		}
	}
	return q.err
}

// A stream is one pass of a reader over a file. A stretch is either one that the reader marks with
// [evidence.Sink.Stretch], or a fixed number of records in a row. So the stretches are the same in every pass, whatever
// the number of cores.
type stream struct {
	reader evidence.Reader
	zone   *time.Location
	year   evidence.Year
	grades bool
	// allowance bounds a parser by the bytes that it asks for. A limit on time would make
	// a case depend on how busy the machine was, and no replay could repeat it.
	allowance int64
	// wanted, if set, chooses the stretches to decode, by their numbers. The pass ends after stretch last.
	wanted func(stretch int) bool
	last   int
	// use runs on any core, and what it returns runs in the order of the stretches.
	use func(stretch int, b *batch) (then func() error)

	ctx   context.Context
	queue queue
	// loose has the records that the reader gave outside any stretch of its own.
	loose   *batch
	started int
	// usual is a capacity that was enough for most stretches so far.
	usual int
	// top is the sink that the reader is given. account adds up the sinks of all finished stretches. told counts top's
	// losses that are in account already.
	top, account evidence.Sink
	told         int
}

var (
	errWork   = errors.New("reading it took more work than the limit for its size")
	errCrash  = errors.New("the parser failed on it")
	errEnough = errors.New("the rest is not wanted")
)

// A useError comes from the code that the records were given to, and so is no fault of the file's.
type useError struct{ error }

// run reads the file. damage is why the reader stopped early, if it did. err is a failure that is not the file's fault.
func (s *stream) run(ctx context.Context, file *io.SectionReader) (damage, err error) {
	m := &meter{bytes: file}
	m.left.Store(s.allowance)
	s.ctx, s.loose, s.top = ctx, new(batch), evidence.Sink{Zone: s.zone, Year: s.year, Grades: s.grades, Take: s.take, Schedule: s.schedule}
	damage = withoutPanic(func() error {
		return s.reader.Read(ctx, &evidence.File{SectionReader: sectionOf(m, file.Size())}, &s.top)
	})
	_ = s.flush() // the queue keeps its error
	if stopped := s.queue.drain(0); stopped != nil {
		damage = stopped
	}
	s.top.Losses = nil // those are told already
	s.account.Merge(&s.top)
	if failed, ok := errors.AsType[useError](damage); ok {
		return nil, failed.error
	}
	switch failed := m.failed.Load(); {
	case ctx.Err() != nil:
		return nil, context.Cause(ctx)
	case failed != nil:
		return nil, *failed
	case m.left.Load() < 0:
		return errWork, nil
	}
	return withoutPath(damage), nil
}

func withoutPanic(parse func() error) (err error) {
	defer func() {
		if recover() != nil {
			err = errCrash
		}
	}()
	return parse()
}

func (s *stream) take(r evidence.Record) error {
	const mostRecords, mostWeight = 512, 1 << 20
	if _ = s.loose.take(r); len(s.loose.host)+len(s.loose.exported) < mostRecords && s.loose.weight < mostWeight {
		return nil
	}
	return s.flush()
}

// flush queues the records and losses that the reader gave outside any stretch, so that they keep their place among the
// stretches.
func (s *stream) flush() error {
	b, losses := s.loose, s.top.Losses[s.told:]
	if s.told = len(s.top.Losses); len(losses) > 0 {
		_ = s.queue.add(func() func() error {
			return func() error {
				s.account.Merge(&evidence.Sink{Losses: losses})
				return nil
			}
		})
	}
	if len(b.host)+len(b.exported) == 0 {
		return s.queue.err
	}
	s.loose = &batch{host: make([]bundle.Record, 0, len(b.host)), exported: make([]evidence.Record, 0, len(b.exported))}
	return s.start(b, nil)
}

func (s *stream) schedule(decode func(out *evidence.Sink) error) error {
	if err := s.flush(); err != nil {
		return err
	}
	return s.start(&batch{host: make([]bundle.Record, 0, s.usual)}, decode)
}

func (s *stream) start(b *batch, decode func(out *evidence.Sink) error) error {
	n := s.started
	switch s.started++; {
	case s.ctx.Err() != nil:
		return s.ctx.Err()
	case s.wanted != nil && n > s.last:
		return errEnough
	case s.wanted != nil && !s.wanted(n):
		return nil
	}
	return s.queue.add(func() func() error {
		var damage error
		out := &evidence.Sink{Zone: s.zone, Year: s.year, Grades: s.grades, Take: b.take}
		if decode != nil {
			damage = withoutPanic(func() error { return decode(out) })
		}
		then, count := s.use(n, b), len(b.host)
		return func() error {
			s.usual = max(s.usual-s.usual/64, count)
			if s.account.Merge(out); then != nil {
				if err := then(); err != nil {
					return useError{err}
				}
			}
			return damage
		}
	})
}

// A meter refuses to read once its allowance is spent, and remembers any other error from reading.
type meter struct {
	bytes  io.ReaderAt
	left   atomic.Int64
	failed atomic.Pointer[error]
}

func (m *meter) ReadAt(p []byte, at int64) (int, error) {
	if m.left.Add(-int64(len(p))) < 0 {
		return 0, errWork
	}
	n, err := m.bytes.ReadAt(p, at)
	if err != nil && !errors.Is(err, io.EOF) {
		m.failed.Store(new(err))
	}
	return n, err
}
