package memory

import (
	"bufio"
	"context"
	"encoding/csv"
	"errors"
	"io"
	"slices"
	"strings"

	"exhibit/internal/evidence"
)

// csvReader reads the output of Volatility 3's "-r csv", also as a spreadsheet saves it.
type csvReader struct{}

func (csvReader) Format() string { return "Volatility 3 output (CSV)" }

func (csvReader) Recognises(f *evidence.File) bool {
	_, comma := findHeader(f)
	return comma != 0
}

// depthColumn returns the place of the column that only Volatility's CSV has, or -1.
func depthColumn(cells []string) int {
	return slices.IndexFunc(cells, func(cell string) bool { return len(cell) < 16 && evidence.Fold(cell) == "treedepth" })
}

// findHeader returns the lines above the header, and its separator or 0.
func findHeader(f *evidence.File) (above []string, _ rune) {
	for line := range strings.Lines(string(evidence.Head(f.Text(), 8<<10))) {
		for _, comma := range ",;\t|" {
			if !strings.Contains(strings.ToLower(line), "depth") {
				break
			}
			if columns, _ := newCSV(strings.NewReader(line), comma).Read(); depthColumn(columns) >= 0 && findPlugin(columns) != nil {
				return above, comma
			}
		}
		above = append(above, line)
	}
	return nil, 0
}

func newCSV(text io.Reader, comma rune) *csv.Reader {
	rows := csv.NewReader(text)
	rows.Comma, rows.FieldsPerRecord, rows.TrimLeadingSpace = comma, -1, comma != '\t'
	return rows
}

func (csvReader) Read(ctx context.Context, f *evidence.File, out *evidence.Sink) error {
	above, comma := findHeader(f)
	whole := bufio.NewReader(f.Text())
	for i, line := range above {
		if _, err := whole.Discard(len(line)); err != nil {
			return err
		}
		if strings.HasPrefix(line, "0"+string(comma)) { // a row that sorting has put above the header
			out.Lose(evidence.Line(i+1), errRow)
		} else if strings.TrimSpace(line) != "" {
			out.Skipped++
		}
	}
	text := &io.LimitedReader{R: whole}
	rows := newCSV(text, comma)
	var t *table
	for ctx.Err() == nil {
		text.N = evidence.MaxEntry
		cells, err := rows.Read()
		malformed, isMalformed := errors.AsType[*csv.ParseError](err)
		switch {
		case text.N == 0:
			return errors.Join(t.close(), evidence.ErrLong)
		case errors.Is(err, io.EOF):
			return t.close()
		case isMalformed:
			out.Lose(evidence.Line(len(above)+malformed.StartLine), errRow)
			continue
		case err != nil:
			return errors.Join(t.close(), err)
		}
		line, _ := rows.FieldPos(0)
		switch position := evidence.Line(len(above) + line); {
		case strings.TrimSpace(strings.Join(cells, "")) == "":
		case isHeader(cells): // outputs may have been joined
			err, t = t.close(), newTable(cells, out)
		case t == nil || len(cells) != len(t.columns):
			out.Lose(position, errRow)
		default:
			t.nested = t.nested || strings.TrimSpace(cells[depthColumn(t.columns)]) != "0"
			err = t.add(position, zip(t.columns, unescape(cells)))
		}
		if err != nil {
			return err
		}
	}
	return ctx.Err()
}

// isHeader reports whether cells are a header. The row of a process that is called TreeDepth is not, since it has
// numbers.
func isHeader(cells []string) bool {
	return !slices.ContainsFunc(cells, number.MatchString) && depthColumn(cells) >= 0
}

// unescape undoes the doubling of backslashes that Volatility's CSV has under Python 3.10 and later.
func unescape(cells []string) []string {
	for i, cell := range cells {
		if 2*strings.Count(cell, `\\`) == strings.Count(cell, `\`) {
			cells[i] = strings.ReplaceAll(cell, `\\`, `\`)
		}
	}
	return cells
}
