// Package collection walks a folder, an archive or one file of evidence, hashes each file, and streams it through its
// evidence reader. It only ever reads. [Store.Read] returns a [File] for every file, which says what was read of it, or
// why nothing was. docs/evidence.md has what becomes of a file, and the limits.
package collection

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"exhibit/bundle"
	"exhibit/internal/base/parallel"
	"exhibit/internal/evidence"
)

// An Input is a folder or a file of evidence.
type Input struct {
	// Path is for messages, and Name is the input's own.
	Path, Name string
	// Above names the folders that it lies in, the nearest first.
	Above []string
	// An input has one of three forms: the path Root in FS, a folder of Files in memory, or one file's Data.
	FS    fs.FS
	Root  string
	Files []Held
	Data  []byte
	// Skip has the names, within a folder of FS, of files that are passed over unread.
	Skip map[string]bool
}

// A Held is a file in memory, such as a case's original.
type Held struct {
	Name string
	Data []byte
}

// Options change how a collection is read.
type Options struct {
	// Zone is the time zone for times that name none. Without it they are taken for UTC, and flagged.
	Zone *time.Location
	// Year is for logs that name no year. Without it their records have no time, and are flagged.
	Year evidence.Year
	// Except is a folder that is not evidence even if it lies within the collection, such as the output's.
	Except fs.FileInfo
	// Originals lets a case include a file that holds more than its records show.
	Originals bool
	// Graded, if set, replaces the registered readers, and they are asked for the analysts' grades. The first of them
	// is also given the files that none recognises.
	Graded []evidence.Reader
	// Export is given the records that belong to incidents and not to the host, in each
	// file's order. It and Progress are called from several goroutines.
	Export func(f *File, records []evidence.Record) error
	// Progress, if set, is told how many more bytes have been hashed or parsed (done), and how many more will have to
	// be (due).
	Progress func(done, due int64)
}

// A Collection says what was read from one input.
type Collection struct {
	// Name is the folder's or the file's own, without an archive's ending.
	Name string
	// Single is true if the input is one file that is no archive.
	Single bool
	// IsPiped is true if the input cannot be read a second time.
	IsPiped bool
	// Archive describes the input, if that is an archive. Cases list it only if it is damaged, so that a folder and its
	// archive give the same cases.
	Archive *File
	// Files is sorted by name, and has the members of archives too. It leaves out litter such as .DS_Store.
	Files []*File
}

// Read reads an input to its end. A file that cannot be read is listed with the
// reason. It is an error if a file changes meanwhile, or if the whole passes a limit.
func (s *Store) Read(ctx context.Context, in Input, o Options) (*Collection, error) {
	r, ctx := s.newRun(ctx, o)
	defer r.abort(nil)
	return r.read(ctx, in)
}

func (r *run) read(ctx context.Context, in Input) (c *Collection, err error) {
	switch {
	case in.FS != nil:
		c, err = r.readStored(ctx, in)
	case in.Files != nil:
		c, err = r.readHeld(ctx, in)
	default:
		r.expect(int64(len(in.Data)))
		c, err = r.readSingle(ctx, in.Name, r.fromMemory(in.Data))
	}
	if err = cmp.Or(context.Cause(ctx), err); err != nil {
		return nil, fmt.Errorf("%s: %w", in.Path, err)
	}
	return c, nil
}

func (r *run) readHeld(ctx context.Context, in Input) (*Collection, error) {
	entries := make([]entry, len(in.Files))
	for i, f := range in.Files {
		entries[i] = entry{name: f.Name, size: int64(len(f.Data)), load: func(context.Context) (*content, error) { return r.fromMemory(f.Data), nil }}
		r.expect(entries[i].size)
	}
	return r.readAll(ctx, in.Name, entries)
}

// fromMemory wraps bytes that the caller goes on holding, and that so need no copy in the spool.
func (r *run) fromMemory(data []byte) *content {
	c := inMemory(data)
	c.again = opened(sectionOf(bytes.NewReader(data), c.size))
	r.advance(c.size)
	return r.track(c)
}

// A run is one reading of a collection.
type run struct {
	*Store
	Options
	limits
	readers []evidence.Ranked
	// size counts the collection's bytes as it was given, and parsed the bytes of the files that a reader has taken.
	size, parsed             atomic.Int64
	files, unpacked, records atomic.Int64
	originals                keeper
	// abort ends the run, when the collection as a whole passes a limit.
	abort context.CancelCauseFunc
}

func (s *Store) newRun(ctx context.Context, o Options) (*run, context.Context) {
	ctx, abort := context.WithCancelCause(ctx)
	r := &run{Store: s, Options: o, limits: defaultLimits, readers: evidence.Readers(), abort: abort}
	if o.Graded != nil {
		r.readers = nil
		for _, reader := range append(o.Graded[:len(o.Graded):len(o.Graded)], insisting{o.Graded[0]}) {
			r.readers = append(r.readers, evidence.Ranked{Reader: reader, Priority: evidence.Incidents})
		}
	}
	return r, ctx
}

// An insisting reader accepts any file, so that its error says what is wrong with a file of another format.
type insisting struct{ evidence.Reader }

func (insisting) Recognises(*evidence.File) bool { return true }

// expect adds a file's size to the collection's. Progress counts it twice: the file will be hashed, and then parsed or
// unpacked.
func (r *run) expect(size int64) {
	if r.size.Add(size); r.Progress != nil {
		r.Progress(0, 2*size)
	}
}

func (r *run) advance(done int64) {
	if r.Progress != nil {
		r.Progress(done, 0)
	}
}

// An entry is a file that has yet to be opened.
type entry struct {
	name string
	size int64
	// refusal, if set, is why the file will not be opened.
	refusal error
	load    func(context.Context) (*content, error)
}

// filesAtOnce is at most 8, since each may be held in memory.
func filesAtOnce() int { return min(runtime.GOMAXPROCS(0), 8) }

func (r *run) readAll(ctx context.Context, name string, entries []entry) (*Collection, error) {
	r.count(len(entries))
	found := make([][]*File, len(entries))
	_ = parallel.Limited(ctx, filesAtOnce(), parallel.Indexes(len(entries)), func(i int) error {
		found[i] = r.readEntry(ctx, entries[i], 0)
		return nil
	})
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	files := slices.DeleteFunc(slices.Concat(found...), func(f *File) bool { return f.litter })
	slices.SortStableFunc(files, func(a, b *File) int { return strings.Compare(a.Name, b.Name) })
	markRepeats(files)
	return &Collection{Name: name, Files: files}, nil
}

// markRepeats keeps a copy of a file from passing for a second source.
func markRepeats(files []*File) {
	first := map[bundle.Digest]*File{}
	for _, f := range files {
		switch earlier := first[f.Content]; {
		case f.Records == 0:
		case earlier == nil:
			first[f.Content] = f
		default:
			f.RepeatOf = earlier.Name
		}
	}
}

func (r *run) count(files int) {
	if r.files.Add(int64(files)) > int64(r.mostFiles) {
		r.abort(r.errFiles())
	}
}
