package collection

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"io"
	"io/fs"
	"sync/atomic"

	"exhibit/bundle"
	"exhibit/internal/base/spool"
	"exhibit/internal/evidence"
)

// content is a file's bytes, which have been hashed.
type content struct {
	// bytes is the content. Of a large member that no reader takes, it has only the start.
	bytes  *io.SectionReader
	size   int64
	digest bundle.Digest
	// data is nil unless all of it is in memory.
	data []byte
	// damage, if set, is why the bytes may end early.
	damage error
	close  func()
	// again opens the bytes anew. It is nil if data is the only copy.
	again opener
}

// An opener gives a file's bytes after its collection has been read.
type opener func() (_ *io.SectionReader, done func(), _ error)

func opened(bytes *io.SectionReader) opener {
	return func() (*io.SectionReader, func(), error) { return bytes, func() {}, nil }
}

func sectionOf(bytes io.ReaderAt, size int64) *io.SectionReader {
	return io.NewSectionReader(bytes, 0, size)
}

func inMemory(data []byte) *content {
	size := int64(len(data))
	return &content{bytes: sectionOf(bytes.NewReader(data), size), size: size, digest: sha256.Sum256(data), data: data, close: func() {}}
}

func (c *content) start(size int64) *evidence.File {
	return &evidence.File{SectionReader: sectionOf(c.bytes, min(size, c.bytes.Size()))}
}

// head returns enough of the content's start for any magic number.
func (c *content) head() string { return string(evidence.Head(c.start(512), 512)) }

// track wraps content, so that the first pass over it counts as progress. The wrapper also ends the run if the bytes
// that were hashed cannot be read again, since a parser would take that error for damage to the evidence.
func (r *run) track(c *content) *content {
	t := &tracked{run: r, bytes: c.bytes}
	t.due.Store(c.size)
	closeFile := c.close
	c.bytes, c.close = sectionOf(t, c.bytes.Size()), func() {
		t.count(c.size)
		closeFile()
	}
	return c
}

type tracked struct {
	run   *run
	bytes io.ReaderAt
	due   atomic.Int64
}

func (t *tracked) ReadAt(p []byte, at int64) (int, error) {
	n, err := t.bytes.ReadAt(p, at)
	if t.count(int64(n)); err != nil && !errors.Is(err, io.EOF) {
		t.run.abort(err)
	}
	return n, err
}

func (t *tracked) count(n int64) {
	if due := t.due.Add(-n) + n; due > 0 {
		t.run.advance(min(n, due))
	}
}

type readerFunc func([]byte) (int, error)

func (f readerFunc) Read(p []byte) (int, error) { return f(p) }

// watch returns a reader that fails once ctx ends, or once seen returns an error. seen is told the size of each read.
func watch(ctx context.Context, in io.Reader, seen func(n int64) error) io.Reader {
	return readerFunc(func(p []byte) (int, error) {
		n, err := in.Read(p)
		if stop := errors.Join(ctx.Err(), seen(int64(n))); stop != nil {
			return n, stop
		}
		return n, err
	})
}

const copySize = 256 << 10

// takeIn hashes and stores a stream that can be read only once. A stream that is too large for memory goes to the
// spool, but only if it is packed or some reader takes it. Any other large stream is hashed to its end if hashAll is
// set, and is otherwise left unread.
func (r *run) takeIn(ctx context.Context, in io.Reader, hashAll bool) (*content, error) {
	in = watch(ctx, in, r.countUnpacked)
	data, err := io.ReadAll(io.LimitReader(in, r.held+1))
	c := inMemory(data)
	if c.damage = err; err == nil && c.size > r.held {
		hash, kept := sha256.New(), r.Spool.NewTape()
		rest := io.MultiReader(bytes.NewReader(data), in)
		switch c.data = nil; {
		case isPacked(c.head()) || r.recognise(c).Reader != nil:
			c.size, c.damage = io.CopyBuffer(io.MultiWriter(hash, kept), watch(ctx, rest, func(int64) error { return r.checkSize(kept.Size()) }), make([]byte, copySize))
			if c.bytes, err = kept.Finish(); errors.Is(c.damage, spool.ErrMedium) || err != nil {
				r.abort(errors.Join(c.damage, err))
				return nil, context.Cause(ctx)
			}
			c.again = opened(c.bytes)
		case hashAll:
			c.size, c.damage = io.CopyBuffer(hash, rest, make([]byte, copySize))
		}
		c.digest = bundle.Digest(hash.Sum(nil))
	}
	if r.Progress != nil {
		r.Progress(0, c.size)
	}
	return r.track(c), nil
}

// keep returns a way to open the content again, and copies it to the spool if there is no other.
func (r *run) keep(c *content) (opener, error) {
	if c.again != nil {
		return c.again, nil
	}
	tape := r.Spool.NewTape()
	_, failed := tape.Write(c.data)
	kept, err := tape.Finish()
	return opened(kept), errors.Join(failed, err)
}

// countUnpacked bounds the bytes that the whole collection unpacks to, since layers of packing multiply what each layer
// is allowed.
func (r *run) countUnpacked(n int64) error {
	const files = 16
	if r.unpacked.Add(n) > files*r.freeToExpand+r.mostExpansion*r.size.Load() {
		r.abort(expansionError{r.mostExpansion})
	}
	return nil
}

// checkSize ends the run if that many bytes of evidence are past the limit.
func (r *run) checkSize(size int64) error {
	if size > r.mostBytes {
		r.abort(r.errSize())
		return r.errSize()
	}
	return nil
}

// withoutPath keeps the examiner's own folders out of a case.
func withoutPath(err error) error {
	if failed, ok := errors.AsType[*fs.PathError](err); ok {
		return failed.Err
	}
	return err
}
