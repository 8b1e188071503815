package plain

import (
	"bufio"
	"context"
	"encoding/csv"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"exhibit/bundle"
	"exhibit/internal/base/lazyregexp"
	"exhibit/internal/evidence"
	"exhibit/internal/evidence/grade"
)

type csvReader struct{}

func (csvReader) Format() string { return "CSV" }

func (csvReader) Recognises(f *evidence.File) bool { return findHeader(evidence.FirstLines(f)) != nil }

type header struct {
	comma rune
	names []string
	// titles counts the lines above the header that are not blank.
	titles int
}

func split(row string, comma rune) ([]string, error) {
	if !strings.Contains(row, `"`) {
		return strings.Split(row, string(comma)), nil
	}
	s := splitters.Get().(*splitter)
	defer splitters.Put(s)
	cells, err := s.split(row, comma, false)
	if errors.Is(err, csv.ErrBareQuote) { // as in a command line that nobody quoted
		return s.split(row, comma, true)
	}
	return cells, err
}

// A splitter keeps the library's buffers from row to row, which take longer to make than a row does to read.
type splitter struct {
	text  *bufio.Reader
	cells *csv.Reader
}

var splitters = sync.Pool{New: func() any {
	text := bufio.NewReader(nil)
	return &splitter{text, csv.NewReader(text)}
}}

func (s *splitter) split(row string, comma rune, isLenient bool) ([]string, error) {
	s.text.Reset(strings.NewReader(row))
	s.cells.Comma, s.cells.FieldsPerRecord, s.cells.LazyQuotes, s.cells.TrimLeadingSpace = comma, -1, isLenient, !isLenient && comma != '\t'
	return s.cells.Read()
}

// A column's name has a letter near its start, few words, and no sentence's end.
var columnName = lazyregexp.New(`^([#@_$%(]?\pL[^\s"{}<>=;\x00-\x1f]*( [^\s"{}<>=;\x00-\x1f]+){0,4}|#)?$`)

// isHeader reports whether cells look like column names. A wide table may have a few odd ones, such as Entra's "Token
// Protection - Sign In Session StatusCode".
func isHeader(cells []string) bool {
	named, odd := 0, 0
	for _, cell := range cells {
		switch cell = strings.TrimSpace(cell); {
		case len(cell) > 128 || !columnName.MatchString(cell) || strings.HasSuffix(cell, ".") && strings.Contains(cell, " "):
			if odd++; len(cells) < 16 || 8*odd > len(cells) || grade.InProse(cell) {
				return false
			}
		case grade.InProse(cell):
			return false
		case cell != "":
			named++
		}
	}
	return named >= 2 && 2*named > len(cells) && 8*odd <= named
}

// findHeader looks for the widest line of names that most of the rows below it agree with.
func findHeader(lines []string) (best *header) {
	const mostTitles = 8
	for titles, line := range lines[:min(len(lines), mostTitles+1)] {
		for _, comma := range ",;\t|" {
			names, _ := split(line, comma)
			if !isHeader(names) || best != nil && len(names) <= len(best.names) {
				continue
			}
			if h := (&header{comma, names, titles}); h.fits(lines[titles+1:]) && !slices.ContainsFunc(lines[:titles], h.isRow) {
				best = h
			}
		}
	}
	return best
}

func (h *header) isRow(line string) bool {
	cells, _ := split(line, h.comma)
	return len(cells) == len(h.names) && 2*len(slices.DeleteFunc(cells, isBlank)) > len(h.names)
}

func (h *header) fits(lines []string) bool {
	var rows rowJoiner
	agree, all, spaced := 0, 0, 0
	for _, line := range lines {
		if cells, done, _ := rows.add(0, line, h.comma); done {
			if all++; len(cells) == len(h.names) {
				agree++
				if strings.HasPrefix(cells[1], " ") && strings.Count(line, " ") > 3*len(cells) {
					spaced++
				}
			}
		}
	}
	// Sentences have commas too, with a space after each and many words between.
	return agree > 0 && 2*agree >= all && 2*spaced <= agree
}

func isBlank(cell string) bool { return strings.TrimSpace(cell) == "" }

// A rowJoiner gathers the lines of a row whose quoted cell holds line ends.
type rowJoiner struct {
	text  strings.Builder
	first int
	open  bool
}

var errQuote = errors.New("a quoted cell is not closed where it should be")

func (j *rowJoiner) add(n int, line string, comma rune) (cells []string, done bool, err error) {
	odd := strings.Count(line, `"`)%2 == 1
	if !j.open {
		j.first = n
		if cells, err = split(line, comma); err == nil || !odd {
			return cells, true, err
		}
		j.text.Reset()
		j.text.WriteString(line)
		j.open = true
		return nil, false, nil
	}
	j.text.WriteString("\n" + line)
	if j.open = !odd && j.text.Len() <= 1<<20; j.open {
		return nil, false, nil
	}
	cells, err = split(j.text.String(), comma)
	return cells, true, err
}

func (csvReader) Read(ctx context.Context, f *evidence.File, out *evidence.Sink) error {
	w := newWriter(f, func(use func(string, []bundle.Field) error) error { return EachRow(ctx, f, new(evidence.Sink), use) })
	return EachRowInStretches(ctx, f, out, nil, w.add)
}

// Columns returns the names in a table's header, or nil if the file is no table.
func Columns(f *evidence.File) (names []string) {
	if h := findHeader(evidence.FirstLines(f)); h != nil {
		for _, name := range h.names {
			names = append(names, strings.TrimSpace(name))
		}
	}
	return names
}

// EachRow calls use with each row of a table, and accounts for every other line.
func EachRow(ctx context.Context, f *evidence.File, out *evidence.Sink, use func(position string, fields []bundle.Field) error) error {
	h := findHeader(evidence.FirstLines(f))
	if h == nil {
		return errors.New("it has no header")
	}
	return h.eachRow(ctx, f, out, func(position string, cells []string) error { return use(position, h.fields(cells)) })
}

func (h *header) eachRow(ctx context.Context, f *evidence.File, out *evidence.Sink, use func(position string, cells []string) error) error {
	var rows rowJoiner
	seen, previous := 0, 0
	err := evidence.EachLine(ctx, f, out, func(n int, line string) error {
		if seen++; seen <= h.titles+1 {
			if seen <= h.titles {
				out.Skipped++
			}
			return nil
		}
		if rows.open { // blank lines are part of the cell
			line = strings.Repeat("\n", n-previous-1) + line
		}
		previous = n
		cells, done, err := rows.add(n, line, h.comma)
		switch position := evidence.Line(rows.first); {
		case !done:
		case err != nil || h.swallowsRows(cells):
			out.Lose(fmt.Sprintf("lines %d to %d", rows.first, n), errQuote)
		case slices.Equal(cells, h.names) || !slices.ContainsFunc(cells, func(cell string) bool { return !isBlank(cell) }):
			out.Skipped++
		case len(cells) != len(h.names):
			// Its cells may have shifted, which could move an analyst's answer into a column that is kept.
			out.Lose(position, fmt.Errorf("the row has %d cells where the header has %d", len(cells), len(h.names)))
		default:
			return use(position, cells)
		}
		return nil
	})
	if rows.open {
		out.Lose(fmt.Sprintf("lines %d to %d", rows.first, previous), errQuote)
	}
	return err
}

// swallowsRows reports whether two stray quotes have made one cell of the rows between them.
func (h *header) swallowsRows(cells []string) bool {
	return len(h.names) > 8 && slices.ContainsFunc(cells, func(cell string) bool {
		return strings.Contains(cell, "\n") && strings.Count(cell, string(h.comma)) >= len(h.names)-1
	})
}

func (h *header) fields(cells []string) []bundle.Field {
	fields := make([]bundle.Field, len(cells))
	for i, cell := range cells {
		name := strings.TrimSpace(h.names[i])
		if name == "" {
			name = fmt.Sprintf("column %d", i+1)
		}
		fields[i] = bundle.Field{Name: bundle.Text(name), Value: bundle.Text(cell)}
	}
	return fields
}
