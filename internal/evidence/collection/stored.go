package collection

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
)

// A storedFile is a regular file of a file system, as it was listed.
type storedFile struct {
	fsys fs.FS
	// name is the file's path in fsys. inFolder is true if errors should give that name.
	name     string
	inFolder bool
	info     fs.FileInfo
	// tags are the tags of the file's blocks from its first reading. They are set once hashed is true.
	hashed bool
	tags   []tag
	// reread, if set, reports whether every block has since been read again and has matched its tag.
	reread func() bool
}

type randomFile interface {
	fs.File
	io.ReaderAt
}

var errChanged = errors.New("it changed while it was being read; read a copy that nothing writes to")

func (r *run) readStored(ctx context.Context, in Input) (*Collection, error) {
	info, err := fs.Stat(in.FS, in.Root)
	switch {
	case err != nil:
		return nil, withoutPath(err)
	case info.IsDir():
		return r.readFolder(ctx, in)
	case !info.Mode().IsRegular():
		return r.readPipe(ctx, in)
	}
	s := &storedFile{fsys: in.FS, name: in.Root, info: info}
	if r.expect(info.Size()); r.isTooLarge([]*storedFile{s}) {
		return nil, r.errSize()
	}
	found, err := r.load(ctx, s)
	if err != nil {
		return nil, err
	}
	c, err := r.readSingle(ctx, in.Name, found)
	if err != nil {
		return nil, err
	}
	return c, s.confirm(ctx)
}

// readPipe reads a pipe that the user named as an input. A pipe within a folder is never opened.
func (r *run) readPipe(ctx context.Context, in Input) (*Collection, error) {
	f, err := in.FS.Open(in.Root)
	if err != nil {
		return nil, withoutPath(err)
	}
	defer f.Close()
	defer context.AfterFunc(ctx, func() { _ = f.Close() })() // ends a wait for more
	found, err := r.takeIn(ctx, watch(ctx, f, func(n int64) error {
		if r.size.Add(n); r.Progress != nil {
			r.Progress(n, n)
		}
		return nil
	}), false)
	if err != nil {
		return nil, err
	}
	c, err := r.readSingle(ctx, in.Name, found)
	if err == nil {
		c.IsPiped = true
	}
	return c, err
}

func notRegular(mode fs.FileMode) error {
	if mode&fs.ModeSymlink != 0 {
		return errors.New("it is a link, and links are not followed")
	}
	return errors.New("it is a pipe, a socket or a device, and those are not opened")
}

// readSingle reads an input that is one file.
func (r *run) readSingle(ctx context.Context, name string, c *content) (*Collection, error) {
	if archiveOf(c.head()) != nil {
		return r.readAsFolder(ctx, name, c, nil)
	}
	if p := packingOf(c.head()); p != nil && p.wrapsTar(c) {
		return r.readAsFolder(ctx, name, c, p)
	}
	all, err := r.readAll(ctx, name, []entry{{name: name, load: func(context.Context) (*content, error) { return c, nil }}})
	if err == nil {
		all.Single = true
	}
	return all, err
}

// isTooLarge reports whether the files pass the limit on size. It looks only at how they start, so that a refusal is
// quick. A file that no reader knows, such as an image of memory, is only hashed and does not count.
func (r *run) isTooLarge(files []*storedFile) bool {
	var known int64
	for i := 0; r.size.Load() > r.mostBytes && known <= r.mostBytes && i < len(files); i++ {
		if f, err := files[i].reopen(); err == nil {
			c := &content{bytes: sectionOf(f, files[i].info.Size())}
			if isPacked(c.head()) || r.recognise(c).Reader != nil {
				known += c.bytes.Size()
			}
			f.Close()
		}
	}
	return known > r.mostBytes
}

// load hashes a file. Whatever is read of it afterwards is the very bytes that were hashed.
func (r *run) load(ctx context.Context, s *storedFile) (*content, error) {
	f, err := s.reopen()
	if err != nil {
		return nil, err
	}
	size := s.info.Size()
	in := watch(ctx, f, func(n int64) error {
		r.advance(n)
		return nil
	})
	c := &content{size: size, close: func() { f.Close() }}
	if size <= r.held {
		defer f.Close()
		data := make([]byte, size)
		_, err = io.ReadFull(in, data)
		c, s.tags = inMemory(data), appendTags(nil, data)
	} else {
		c.digest, s.tags, err = hash(ctx, in, size)
		same := &checked{file: f, stored: s}
		c.bytes, s.reread = sectionOf(same, size), same.isCovered
	}
	if err != nil {
		c.close()
		return nil, readError(err)
	}
	s.hashed, c.again = true, s.open
	return r.track(c), nil
}

// readError takes a file that ends early for one that has changed.
func readError(err error) error {
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return errChanged
	}
	return withoutPath(err)
}

func (s *storedFile) reopen() (randomFile, error) {
	f, err := s.fsys.Open(s.name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, errChanged
	} else if err != nil {
		return nil, withoutPath(err)
	}
	random, isRandom := f.(randomFile)
	now, err := f.Stat()
	// Only the files of an operating system have an identity besides their names.
	if err != nil || !isRandom || !now.Mode().IsRegular() || now.Size() != s.info.Size() || os.SameFile(now, now) && !os.SameFile(now, s.info) {
		f.Close()
		return nil, errChanged
	}
	return random, nil
}

func (s *storedFile) open() (*io.SectionReader, func(), error) {
	f, err := s.reopen()
	if err != nil {
		return nil, nil, s.named(err)
	}
	return sectionOf(&checked{file: f, stored: s}, s.info.Size()), func() { f.Close() }, nil
}

// confirm returns an error unless the file still has the bytes that were hashed.
func (s *storedFile) confirm(ctx context.Context) error {
	if !s.hashed {
		return nil
	}
	same, done, err := s.open()
	if err != nil {
		return err
	}
	defer done()
	if s.reread != nil && s.reread() {
		return nil
	}
	// The queue takes the pieces in order, which suits a disk.
	const piece = 32 * copySize
	var q queue
	for at := int64(0); at < same.Size() && q.err == nil && ctx.Err() == nil; at += piece {
		_ = q.add(func() func() error {
			size := min(piece, same.Size()-at)
			_, err := io.CopyBuffer(struct{ io.Writer }{io.Discard}, io.NewSectionReader(same, at, size), make([]byte, min(size, copySize)))
			return func() error { return err }
		})
	}
	return cmp.Or(q.drain(0), ctx.Err())
}

func (s *storedFile) named(err error) error {
	if !s.inFolder {
		return err
	}
	return fmt.Errorf("%q: %w", s.name, err)
}
