package collection

import (
	"archive/zip"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"slices"
	"strings"
)

const (
	memberMagic = "PK\x03\x04"
	encrypted   = 0x1
)

func isZIP(head string) bool {
	return strings.HasPrefix(head, memberMagic) || strings.HasPrefix(head, "PK\x05\x06")
}

// A member is a file in a ZIP.
type member struct {
	zip.FileHeader
	open func() (io.Reader, error)
}

var errDocument = errors.New("it is a document or a program's package, and those are not read")

var errCrowded = errors.New("the directory is too long")

// directory reads a ZIP's directory, and stops the library if there are too many entries: it keeps each at five times
// its size in memory. Folders have entries too, so there is room for twice the limit on files.
func (r *run) directory(file *io.SectionReader) (*zip.Reader, error) {
	counter := &entryCounter{ReaderAt: file, left: 2*r.mostFiles + tailEntries, listing: true}
	z, err := zip.NewReader(counter, file.Size())
	counter.listing = false
	return z, err
}

// The library looks for the directory's end in the last 65 KiB, and so may read this many entries twice.
const tailEntries = 2000

type entryCounter struct {
	io.ReaderAt
	left    int
	listing bool
}

func (c *entryCounter) ReadAt(p []byte, at int64) (int, error) {
	n, err := c.ReaderAt.ReadAt(p, at)
	if c.listing {
		if c.left -= bytes.Count(p[:n], []byte("PK\x01\x02")); c.left < 0 {
			return 0, errCrowded
		}
	}
	return n, err
}

func (r *run) zipMembers(ctx context.Context, c *content) (entries []entry, damage, refusal error) {
	var members []member
	if z, err := r.directory(c.bytes); errors.Is(err, errCrowded) {
		return nil, nil, r.errFiles()
	} else if z != nil && (err == nil || errors.Is(err, zip.ErrInsecurePath)) {
		for _, f := range z.File {
			members = append(members, member{f.FileHeader, func() (io.Reader, error) { return openZIPMember(f) }})
		}
	} else if members, refusal = r.salvage(ctx, c.bytes); refusal != nil {
		return nil, nil, refusal
	} else if damage = errDirectory; len(members) == 0 {
		return nil, nil, damage
	}
	members = slices.DeleteFunc(members, func(m member) bool { return m.Mode().IsDir() || strings.HasSuffix(m.Name, `\`) })
	for _, m := range members {
		e := r.entryOf(m)
		if e.name == "[Content_Types].xml" || e.name == "META-INF/MANIFEST.MF" || e.name == "META-INF/manifest.xml" {
			return nil, nil, errDocument
		}
		entries = append(entries, e)
	}
	if refusal = r.admit(c.size, entries); refusal != nil {
		return nil, nil, refusal
	}
	return entries, damage, nil
}

func (r *run) entryOf(m member) entry {
	e := newMember(zipName(&m.FileHeader), m.UncompressedSize64)
	switch {
	case !m.Mode().IsRegular() && m.Mode()&fs.ModeNamedPipe == 0: // zip marks what it read from a pipe as one
		e.size, e.refusal = 0, notRegular(m.Mode())
	case m.Flags&encrypted != 0:
		e.refusal = errEncrypted
	case zipMethods[m.Method] == nil:
		e.refusal = fmt.Errorf("it is packed by method %d, which is not opened; unpack the archive first", m.Method)
	}
	e.load = func(ctx context.Context) (*content, error) { return r.takeIn(ctx, decompress(m.open), true) }
	return e
}
