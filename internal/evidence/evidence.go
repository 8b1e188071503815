// Package evidence is the registry of evidence readers, and the code that they share. A [Reader] turns the files of one
// format into records, and gives those to a [Sink], which also counts what could not be read. The readers are in the
// packages below this one. Package collection offers each file to them, and package intake sorts their records into
// cases.
//
// A reader is given bytes and no file name. So formats are told apart by content alone, and a path that names a
// technique can reach no rule and no agent.
package evidence

import (
	"bufio"
	"context"
	"io"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// A Reader turns files of one format into records.
type Reader interface {
	// Format names the format for people, as in "Zeek log (TSV)".
	Format() string
	// Recognises reports, from the start of the file alone, whether the file has this format.
	Recognises(f *File) bool
	// Read adds every record that it can read to out, and calls [Sink.Lose] for each entry that it cannot. An error
	// ends the reading of the file, but the records before it are kept.
	Read(ctx context.Context, f *File, out *Sink) error
}

// A Selective reader makes records of only a part of its files: the requests in a packet capture, say, and not their
// bodies. Any other reader must keep every value, or tell its sink what it lost, skipped or removed. The difference
// decides whether a case may include the original file without being asked to.
type Selective interface{ Selects() }

// A File is a source's bytes, unpacked.
type File struct{ *io.SectionReader }

// Bytes returns the file from its start.
func (f *File) Bytes() *io.SectionReader { return io.NewSectionReader(f, 0, f.Size()) }

// Text returns the file from its start, decoded as its byte-order mark says. If
// its lines end in a carriage return alone, each of those is given as a line feed.
func (f *File) Text() io.Reader { return &lineEnds{in: f.decoded()} }

func (f *File) decoded() io.Reader {
	var first [1]byte
	if n, _ := f.ReadAt(first[:], 0); n == 1 && first[0] < 0xef {
		return f.Bytes() // no mark starts so
	}
	// The decoder would ask the file for 4 KiB at a time.
	return transform.NewReader(bufio.NewReaderSize(f.Bytes(), 64<<10), unicode.BOMOverride(transform.Nop))
}

// Head returns up to size bytes from the start of r.
func Head(r io.Reader, size int64) []byte {
	head, _ := io.ReadAll(io.LimitReader(r, size)) // reading the file in full will meet the error again
	return head
}
