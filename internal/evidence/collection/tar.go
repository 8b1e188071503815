package collection

import (
	"archive/tar"
	"bufio"
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"io"
	"io/fs"

	"exhibit/bundle"
)

const tarBlock = 512

// isTar goes by the magic number of POSIX's and GNU's headers.
func isTar(head string) bool {
	const at = 257
	return len(head) >= at+8 && (head[at:at+6] == "ustar\x00" || head[at:at+8] == "ustar  \x00")
}

var errTarDamaged = errors.New("it is damaged or cut short, so members may be missing")

// A tarCursor notes where the library finds a header, so that each member can later be opened by itself.
type tarCursor struct {
	*io.SectionReader
	// header is the offset of the first read of a whole block, or -1. The library reads less than a block of the data
	// that it skips.
	header int64
}

func (t *tarCursor) at() int64 {
	at, _ := t.Seek(0, io.SeekCurrent) // which cannot fail
	return at
}

func (t *tarCursor) Read(p []byte) (int, error) {
	if t.header < 0 && len(p) == tarBlock {
		t.header = t.at()
	}
	return t.SectionReader.Read(p)
}

// resume moves to the first header at or after from. It reports whether there is one, and whether only zeros came
// before it.
func (t *tarCursor) resume(ctx context.Context, from int64) (found, isClean bool) {
	in := bufio.NewReaderSize(io.NewSectionReader(t, from, max(0, t.Size()-from)), 64<<10)
	isClean = true
	for block := make([]byte, tarBlock); ctx.Err() == nil; from += tarBlock {
		n, err := io.ReadFull(in, block)
		if err == nil && isTar(string(block)) {
			_, err = t.Seek(from, io.SeekStart)
			return err == nil, isClean
		}
		if isClean = isClean && bytes.Count(block[:n], []byte{0}) == n; err != nil {
			break
		}
	}
	return false, isClean
}

// tarMembers goes on past a damaged header, and past the end of an archive to which another was joined.
func (r *run) tarMembers(ctx context.Context, c *content) (entries []entry, damage, refusal error) {
	cursor, byName := &tarCursor{SectionReader: sectionOf(c.bytes, c.size)}, map[string]entry{}
	for in := tar.NewReader(cursor); len(entries) <= r.mostFiles && ctx.Err() == nil; {
		cursor.header = -1
		h, err := in.Next()
		if err == nil || errors.Is(err, tar.ErrInsecurePath) {
			if e, isFile := r.tarMember(c, h, cursor.header, cursor.at(), byName); isFile {
				entries, byName[e.name] = append(entries, e), e
			}
			continue
		}
		if cursor.header < 0 || cursor.header+tarBlock > c.size { // it lacks the zeros that end a tar
			damage = errTarDamaged
			break
		}
		from := cursor.header
		if !errors.Is(err, io.EOF) || isTar(c.headAt(from)) {
			damage, from = errTarDamaged, from+tarBlock
		}
		found, isClean := cursor.resume(ctx, from)
		if !isClean {
			damage = errTarDamaged
		}
		if !found {
			break
		}
		in = tar.NewReader(cursor)
	}
	if refusal = r.admit(c.size, entries); refusal != nil {
		return nil, nil, refusal
	}
	return entries, damage, nil
}

// tarMember returns the entry for a member. header and data are the offsets of its header and of its data.
func (r *run) tarMember(c *content, h *tar.Header, header, data int64, earlier map[string]entry) (_ entry, isFile bool) {
	const gnuFolder, gnuLabel = 'D', 'V'
	e := newMember(h.Name, uint64(max(h.Size, 0)))
	isSparse := h.Typeflag == tar.TypeGNUSparse || h.PAXRecords["GNU.sparse.size"]+h.PAXRecords["GNU.sparse.realsize"]+h.PAXRecords["GNU.sparse.map"]+h.PAXRecords["GNU.sparse.major"] != ""
	switch h.Typeflag {
	case tar.TypeDir, tar.TypeXGlobalHeader, gnuFolder, gnuLabel:
		return e, false
	case tar.TypeLink: // in a folder, that is one more name of the same file
		if same, isKnown := earlier[newMember(h.Linkname, 0).name]; isKnown {
			same.name = e.name
			return same, true
		}
		fallthrough
	case tar.TypeSymlink:
		e.size, e.refusal = 0, notRegular(fs.ModeSymlink)
	case tar.TypeReg, tar.TypeCont, tar.TypeGNUSparse:
		if !isSparse {
			e.size = min(e.size, c.size-data)
		} else if r.expands(c.size, e.size) { // lastlog can be terabytes of holes, which is no reason to refuse the rest
			e.size, e.refusal = 0, expansionError{r.mostExpansion}
		}
	default:
		e.size, e.refusal = 0, notRegular(fs.ModeDevice)
	}
	isInPlace := !isSparse && e.size == h.Size && e.size > r.held && c.again != nil
	e.load = func(ctx context.Context) (*content, error) {
		if isInPlace {
			return r.partOf(ctx, c, data, e.size)
		}
		return r.takeIn(ctx, decompress(func() (io.Reader, error) {
			in := tar.NewReader(io.NewSectionReader(c.bytes, header, c.size-header))
			if _, err := in.Next(); err != nil && !errors.Is(err, tar.ErrInsecurePath) {
				return nil, err
			}
			return in, nil
		}), true)
	}
	return e, true
}

// partOf reads a large member where it lies, which spares the spool a second copy.
func (r *run) partOf(ctx context.Context, whole *content, at, size int64) (*content, error) {
	sum, again := sha256.New(), whole.again
	if _, err := io.CopyBuffer(sum, watch(ctx, io.NewSectionReader(whole.bytes, at, size), r.countUnpacked), make([]byte, copySize)); err != nil {
		return nil, err
	}
	part := &content{bytes: io.NewSectionReader(whole.bytes, at, size), size: size, digest: bundle.Digest(sum.Sum(nil)), close: func() {}}
	part.again = func() (*io.SectionReader, func(), error) {
		all, done, err := again()
		return io.NewSectionReader(all, at, size), done, err
	}
	return part, nil
}

func (c *content) headAt(at int64) string {
	return (&content{bytes: io.NewSectionReader(c.bytes, at, c.size-at)}).head()
}
