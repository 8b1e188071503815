package windows

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/binary"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"exhibit/bundle"
	"exhibit/internal/base/lazyregexp"
	"exhibit/internal/evidence"
)

// A table is a file of separated values whose header has been found.
type table struct {
	comma rune
	// header has the column names as they were written, and names as the rows will have them.
	header []string
	names  []bundle.Text
	// line is the header's line. Above it may be a title, "sep=;" or PowerShell's "#TYPE".
	line   string
	spaced bool
	// unnamed is the name of a last cell that the header leaves out.
	unnamed bundle.Text
}

// findTable looks among the first lines for a header that fits, with each separator that spreadsheets save.
func findTable(f *evidence.File, fits func(columns fields) bool) *table {
	const mostTitles = 8
	lines := evidence.FirstLines(f)
	for _, line := range lines[:min(len(lines), mostTitles+1)] {
		if strings.ContainsAny(strings.TrimSpace(line)[:1], "{[<") {
			return nil
		}
		for _, comma := range ",;\t|" {
			t := &table{comma: comma, line: line, spaced: comma != '\t' && strings.Contains(line, string(comma)+" ")}
			t.header, _ = t.reader(strings.NewReader(line)).Read()
			var columns fields
			for i, name := range t.header {
				t.names = append(t.names, bundle.Text(cmp.Or(strings.TrimSpace(name), "column "+strconv.Itoa(i+1))))
				columns.add(t.names[i], "")
			}
			if len(columns) > 1 && fits(columns) {
				return t
			}
		}
	}
	return nil
}

// openTable opens the table of a tool that writes a fixed header. own has the names of the columns that are read, whose
// case and spacing may have changed since.
func openTable(fits func(columns fields) bool, own []bundle.Text) func(*evidence.File) container {
	respelt := func(name bundle.Text) bundle.Text {
		if at := slices.IndexFunc(own, func(usual bundle.Text) bool { return spelling(usual) == spelling(name) }); at >= 0 {
			return own[at]
		}
		return name
	}
	return func(f *evidence.File) container {
		t := findTable(f, func(columns fields) bool {
			for i := range columns {
				columns[i].Name = respelt(columns[i].Name)
			}
			return fits(columns)
		})
		if t == nil {
			return nil
		}
		for i, name := range t.names {
			t.names[i] = respelt(name)
		}
		return t.rows
	}
}

// openEventTable opens a table of events whose columns people chose, and may have retyped.
func openEventTable(f *evidence.File) container {
	t := findTable(f, func(columns fields) bool {
		return slices.ContainsFunc(columns, func(column bundle.Field) bool { return keyColumns[usualName(column.Name)] })
	})
	if t == nil {
		t = findTranslatedViewer(f)
	}
	if t == nil {
		return nil
	}
	isSplunks := slices.Contains(t.names, "EventCode") // whose Account_Name is a label, and no AccountName
	for i, name := range t.names {
		if usual := usualName(name); !isSplunks && !slices.Contains(t.names, usual) {
			t.names[i] = usual
		}
	}
	if slices.Contains(t.names, viewerTime) {
		t.unnamed = "Message"
	}
	return func(ctx context.Context, f *evidence.File, out *evidence.Sink, use useRow) error {
		return t.rows(ctx, f, out, func(out *evidence.Sink, position string, row []bundle.Field) error {
			for i := range row {
				// A part of a script may begin or end with a space that joins it to the next.
				if row[i].Name != "ScriptBlockText" && !strings.HasSuffix(string(row[i].Name), "_text") {
					row[i].Value = bundle.Text(strings.Trim(string(row[i].Value), " "))
				}
			}
			// The columns are those of every kind of event in the table, so an empty cell is no field.
			return use(out, position, fields(row).without(""))
		})
	}
}

var dateAndTime = lazyregexp.New(`^\d{1,4}[/.-] ?\d{1,2}[/.-] ?\d{1,4}\b.* \d{1,2}[:.]\d\d[:.]\d\d`)

// findTranslatedViewer recognises Event Viewer's usual columns in any language, by the first row: a level, a time, a
// source, a number, a category, and then a message that the header has no name for.
func findTranslatedViewer(f *evidence.File) *table {
	const columns = 5
	t := findTable(f, func(header fields) bool { return len(header) == columns })
	if t == nil {
		return nil
	}
	rows := t.reader(io.LimitReader(f.Text(), evidence.MaxEntry))
	if header, err := rows.Read(); err != nil || !slices.Equal(header, t.header) {
		return nil
	}
	cells, err := rows.Read()
	if err != nil || len(cells) != columns+1 || !dateAndTime.MatchString(cells[1]) || !strings.ContainsFunc(cells[2], unicode.IsLetter) {
		return nil
	}
	if _, err := strconv.ParseUint(cells[3], 10, 16); err != nil {
		return nil
	}
	copy(t.names[1:], []bundle.Text{viewerTime, "Source", "Event ID"})
	return t
}

func (t *table) reader(text io.Reader) *csv.Reader {
	r := csv.NewReader(text)
	r.Comma, r.FieldsPerRecord, r.TrimLeadingSpace, r.ReuseRecord = t.comma, -1, t.spaced, true
	return r
}

// leniently reads a line with a quote in a cell that nobody quoted, as a command line may have.
func (t *table) leniently(line []byte) ([]string, error) {
	r := t.reader(bytes.NewReader(line))
	r.LazyQuotes = true
	return r.Read()
}

func (t *table) rows(ctx context.Context, f *evidence.File, out *evidence.Sink, use useRow) error {
	return eachRow(out, func(add func(string, []byte) error, lose func(string, error)) error {
		text := bufio.NewReader(f.Text())
		above := 0
		for ; ; above++ {
			line, err := text.ReadString('\n')
			if line = strings.TrimRight(line, "\r\n\x1a"); line == t.line || err != nil {
				break
			}
			if strings.TrimSpace(line) != "" {
				out.Skipped++
			}
		}
		return t.find(ctx, text, above+1, add, lose)
	}, t.decode, use)
}

// find passes each row after the header to add, with its cells packed. above counts the file's lines before text.
func (t *table) find(ctx context.Context, text io.Reader, above int, add func(string, []byte) error, lose func(string, error)) error {
	var seen bytes.Buffer
	var packed []byte
	limited := &io.LimitedReader{R: io.TeeReader(text, &seen)}
	rows := t.reader(bufio.NewReaderSize(limited, 64<<10))
	for n := 1; ctx.Err() == nil; n++ {
		limited.N = evidence.MaxEntry
		start := rows.InputOffset()
		cells, err := rows.Read()
		written, position := seen.Next(int(rows.InputOffset()-start)), "row "+strconv.Itoa(n)
		var malformed *csv.ParseError
		if errors.As(err, &malformed) && errors.Is(err, csv.ErrBareQuote) && malformed.StartLine == malformed.Line {
			cells, err = t.leniently(written)
		}
		switch {
		case limited.N == 0:
			return fmt.Errorf("%s is longer than %d bytes", position, evidence.MaxEntry)
		case errors.Is(err, io.EOF):
			return nil
		case errors.As(err, &malformed):
			lose(position, fmt.Errorf("%w, in lines %d to %d", malformed.Err, above+malformed.StartLine, above+malformed.Line))
		case err != nil:
			return err
		case slices.Equal(cells, t.header) || !slices.ContainsFunc(cells, func(cell string) bool { return strings.Trim(cell, " \t\x1a") != "" }):
		case len(cells) != len(t.names) && (t.unnamed == "" || len(cells) != len(t.names)+1):
			lose(position, t.miscount(cells))
		default:
			packed = packed[:0]
			for _, cell := range cells {
				packed = append(binary.AppendUvarint(packed, uint64(len(cell))), cell...)
			}
			if err := add(position, packed); err != nil {
				return err
			}
		}
	}
	return ctx.Err()
}

func (t *table) miscount(cells []string) error {
	return fmt.Errorf("it has %s, and the header has %d", bundle.Count(len(cells), "cell"), len(t.names))
}

func (t *table) decode(entry []byte) ([]bundle.Field, error) {
	row := make(fields, 0, len(t.names)+1)
	for i, cells := 0, evidence.Packed(entry); len(cells) > 0; i++ {
		switch cell := bundle.Text(cells.Text()); {
		case i == len(t.names) || i == len(t.names)-1 && t.header[i] == "" && t.unnamed != "":
			row.add(t.unnamed, cell)
		case t.header[i] != "" || cell != "":
			row.add(t.names[i], cell)
		}
	}
	return row, nil
}
