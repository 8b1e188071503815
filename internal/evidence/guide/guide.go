// Package guide reads the CSV of Microsoft's GUIDE data set, which has a case for each
// incident and its rows in any order. It accounts for every row.
package guide

import (
	"bufio"
	"cmp"
	"context"
	"encoding/binary"
	"fmt"
	"io"
	"slices"
	"strings"

	"exhibit/bundle"
	"exhibit/internal/evidence"
)

// Kind is the kind of GUIDE's records, and of their cases.
const Kind = "guide"

// Readers has the one reader of GUIDE's layout.
var Readers = evidence.Register(map[evidence.Priority]evidence.Reader{evidence.Incidents: reader{}})

type reader struct{}

func (reader) Format() string { return "GUIDE incidents (CSV)" }

// Recognises also accepts a file with a damaged header. Such a file should get this reader's error, and not become one
// case of plain records.
func (reader) Recognises(f *evidence.File) bool {
	for line := range strings.Lines(strings.ReplaceAll(string(evidence.Head(f.Text(), 8<<10)), "\x00", "")) {
		if strings.ContainsAny(line[:min(len(line), 4)], "{[") {
			return false
		}
		if names := fold(line); strings.Contains(names, "incidentid") && (strings.Contains(names, "orgid") || strings.Contains(names, "incidentgrade")) {
			return !strings.Contains(line, `":`)
		}
	}
	return false
}

func (reader) Read(_ context.Context, f *evidence.File, out *evidence.Sink) error {
	out.Rows = &evidence.Rows{Whose: map[bundle.Text]bool{}}
	t := &text{source: f.Text()}
	t.Reader = bufio.NewReaderSize((*boundedRows)(t), 64<<10)
	return (&fileReader{out: out, text: t}).readRows()
}

// longestRow keeps a stray quote from pulling a whole file into memory.
const longestRow = 1 << 20

var errLongRow = fmt.Errorf("a row is longer than the limit of %d MiB; a closing quote may be missing", longestRow>>20)

// A text reads a file, and fails once a row passes longestRow.
type text struct {
	*bufio.Reader
	source io.Reader
	// pending counts the bytes that were fetched since the last row ended.
	pending int
}

func (t *text) endRow() { t.pending = 0 }

type boundedRows text

func (t *boundedRows) Read(p []byte) (int, error) {
	if t.pending > longestRow {
		return 0, errLongRow
	}
	n, err := t.source.Read(p)
	t.pending += n
	return n, err
}

// Compare orders rows by their content alone, so that their order in a file does not matter.
func Compare(a, b *bundle.Record) int {
	if order := a.Time.Compare(b.Time); order != 0 {
		return order
	}
	return slices.CompareFunc(a.Fields, b.Fields, func(f, g bundle.Field) int {
		if f.Name != g.Name {
			return place(f.Name) - place(g.Name)
		}
		if len(f.Value) == len(g.Value) {
			return cmp.Compare(f.Value, g.Value)
		}
		// Cases have always been sealed in the order of their values' lengths as varints.
		var x, y [binary.MaxVarintLen64]byte
		return slices.Compare(binary.AppendUvarint(x[:0], uint64(len(f.Value))), binary.AppendUvarint(y[:0], uint64(len(g.Value))))
	})
}

func place(name bundle.Text) int {
	return slices.IndexFunc(evidenceColumns[:], func(c column) bool { return c.name == string(name) })
}
