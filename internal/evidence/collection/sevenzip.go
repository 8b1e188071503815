package collection

import (
	"context"
	"errors"
	"io"
	"strings"
	"sync"

	"github.com/bodgit/sevenzip"
)

func isSevenZip(head string) bool { return strings.HasPrefix(head, "7z\xbc\xaf\x27\x1c") }

// The ids of 7-Zip's methods, from its Methods.txt.
const (
	methodCopy  = "\x00"
	methodLZMA  = "\x03\x01\x01"
	methodLZMA2 = "\x21"
	methodPPMd  = "\x03\x04\x01"
	methodAES   = "\x06\xf1\x07\x01"
)

// sevenZipMethods take the place of the library's own, which have no limit, and add Deflate64.
var sevenZipMethods = map[string]method{
	methodCopy: asItIs, methodLZMA: openLZMA, methodLZMA2: openLZMA2,
	"\x04\x01\x09": needingNothing(openDeflate64), "\x04\xf7\x11\x01": needingNothing(openZstandard),
}

var registerMethods = sync.OnceFunc(func() {
	for id, open := range sevenZipMethods {
		sevenzip.RegisterDecompressor([]byte(id), func(properties []byte, size uint64, in []io.ReadCloser) (io.ReadCloser, error) {
			out, err := open(properties, size, in[0])
			return io.NopCloser(out), err
		})
	}
})

var errSevenZipDirectory = errors.New("its directory is damaged or cut off, or it is one volume of several")

func (r *run) sevenZipMembers(_ context.Context, c *content) (entries []entry, damage, refusal error) {
	registerMethods()
	refusals, err := r.vetSevenZip(c.bytes)
	if err != nil {
		return nil, nil, err
	}
	files, err := listSevenZip(c.bytes)
	if err != nil {
		return nil, nil, errSevenZipDirectory
	}
	pass := &onePass{run: r, taken: map[int]taken{}, broken: -1}
	for _, f := range files {
		if f.Mode().IsDir() && f.UncompressedSize == 0 {
			continue
		}
		e, place := newMember(f.Name, f.UncompressedSize), len(entries)
		switch {
		case e.size > 0 && f.Stream < len(refusals) && refusals[f.Stream] != nil:
			e.refusal = refusals[f.Stream]
		case !f.Mode().IsRegular():
			e.refusal = notRegular(f.Mode())
		}
		e.load = func(ctx context.Context) (*content, error) { return pass.take(ctx, place) }
		entries, pass.members = append(entries, e), append(pass.members, solidMember{f, e.refusal == nil && !isLitter(e.name)})
	}
	// Even members that are not wanted count against the limits, since they are unpacked to reach those after them.
	if refusal = r.admit(c.size, entries); refusal != nil {
		return nil, nil, refusal
	}
	for i, m := range pass.members {
		if !m.Mode().IsRegular() {
			entries[i].size = 0 // as in a folder
		}
	}
	return entries, nil, nil
}

func listSevenZip(file *io.SectionReader) (_ []*sevenzip.File, err error) {
	defer func() {
		if recover() != nil {
			err = errPacked
		}
	}()
	z, err := sevenzip.NewReader(file, file.Size())
	if err != nil {
		return nil, err
	}
	return z.File, nil
}

// A onePass unpacks members in the archive's order, whichever is asked for first. In a solid archive they are one
// stream, which any other order would unpack again for each member. They are asked for in nearly that order, so at most
// one for each worker waits in taken.
type onePass struct {
	*run
	members []solidMember

	sync.Mutex
	next  int
	taken map[int]taken
	// broken is the last stream that proved to be damaged.
	broken int
}

type solidMember struct {
	*sevenzip.File
	isWanted bool
}

type taken struct {
	*content
	err error
}

func (p *onePass) take(ctx context.Context, place int) (*content, error) {
	p.Lock()
	defer p.Unlock()
	for ; p.next <= place && ctx.Err() == nil; p.next++ {
		if m := p.members[p.next]; m.isWanted {
			c, err := p.unpackNext(ctx, m.File)
			p.taken[p.next] = taken{c, err}
		}
	}
	t, isTaken := p.taken[place]
	if delete(p.taken, place); !isTaken {
		return nil, errors.Join(ctx.Err(), errPacked)
	}
	return t.content, t.err
}

func (p *onePass) unpackNext(ctx context.Context, f *sevenzip.File) (*content, error) {
	if f.Stream == p.broken && f.UncompressedSize > 0 {
		return nil, errPacked
	}
	var in io.ReadCloser
	isAllThere := false
	c, err := p.takeIn(ctx, decompress(func() (_ io.Reader, err error) {
		in, err = f.Open()
		// The library does not check a member, and gives 0 where the archive has no checksum.
		return heldTo(in, int64(f.UncompressedSize), func(sum uint32) bool {
			isAllThere = true
			return f.CRC32 == 0 || sum == f.CRC32
		}), err
	}), true)
	if !isAllThere || in.Close() != nil { // closing hands the stream on to the next member
		p.broken = f.Stream
	}
	return c, err
}
