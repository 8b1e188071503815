package guide

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"exhibit/bundle"
	"exhibit/internal/evidence"
)

// mostRefusals is how many refused rows are named; all are counted.
const mostRefusals = 20

// A fileReader makes a record of each row of one CSV.
type fileReader struct {
	out    *evidence.Sink
	text   *text
	header *header
	// gradeAt is the index of the grade in a row, if the sink asks for grades.
	gradeAt int
	// room is spare capacity for the fields of the next records.
	room []bundle.Field
}

func (r *fileReader) readRows() (err error) {
	if r.header, err = readHeader(r.text); err != nil {
		return err
	}
	if r.out.Grades {
		if r.gradeAt, err = r.header.findGrade(); err != nil {
			return err
		}
	}
	r.out.Skipped, r.out.Removed = r.header.titles, r.header.removed
	r.out.Rows.Titles, r.out.Rows.Unknown = r.header.titles, r.header.unknown
	rows := newCSV(r.text.Reader, r.header.comma, r.header.padded)
	for line := r.header.line; ; {
		r.text.endRow()
		cells, err := rows.Read()
		bad, isBad := errors.AsType[*csv.ParseError](err)
		switch {
		case errors.Is(err, io.EOF) && r.out.Read+r.out.Lost == 0:
			return errors.New("it has a header and no rows")
		case errors.Is(err, io.EOF):
			return nil
		case isBad && bad.Line != bad.StartLine:
			// There is no telling how many rows the open quote swallowed, so the file cannot be read on.
			return fmt.Errorf("line %d: a quoted cell is not closed", r.header.line+bad.StartLine)
		case isBad:
			r.refuse(r.header.line+bad.Line, new(row), bad.Err)
			continue
		case err != nil:
			return fmt.Errorf("after line %d: %w", line, err)
		}
		line, _ = rows.FieldPos(0)
		lastLine, _ := rows.FieldPos(len(cells) - 1)
		spans := lastLine > line || strings.Contains(cells[len(cells)-1], "\n")
		if line += r.header.line; spans && r.swallowsRows(cells) {
			return fmt.Errorf("line %d: a quoted cell runs on over what look like other rows; a quote there may be a stray one", line)
		}
		if err := r.take(line, cells); err != nil {
			return fmt.Errorf("line %d: %w", line, err)
		}
	}
}

// swallowsRows reports whether a row of several lines hides other rows. Two stray quotes make one cell of the rows
// between them, answers included, and the count of cells can still be right.
func (r *fileReader) swallowsRows(cells []string) bool {
	want := len(r.header.cells)
	return len(cells) != want || slices.ContainsFunc(cells, func(cell string) bool {
		return strings.Contains(cell, "\n") && strings.Count(cell, string(r.header.comma)) >= want-1
	})
}

// take uses, refuses or skips a row. An error ends the file.
func (r *fileReader) take(line int, cells []string) error {
	var own row
	at, err := r.parse(cells, &own)
	switch {
	case err == nil:
		return r.use(line, at, &own, cells[r.gradeAt])
	case allBlank(cells), slices.EqualFunc(cells, r.header.cells, sameName):
		r.out.Skipped++
	case isHeader(cells):
		return errors.New("a second header has other columns than the first, as if two exports had been joined")
	default:
		r.refuse(line, &own, err)
	}
	return nil
}

func allBlank(cells []string) bool {
	return !slices.ContainsFunc(cells, func(cell string) bool { return !isBlank(cell) })
}

func (r *fileReader) parse(cells []string, own *row) (time.Time, error) {
	// An extra cell, even an empty one, may mean that the others have shifted.
	if want := len(r.header.cells); len(cells) != want {
		return time.Time{}, fmt.Errorf("the row has %d cells where the header has %d", len(cells), want)
	}
	for i, at := range &r.header.at {
		own[i] = strings.TrimSpace(cells[at])
	}
	return own.check()
}

// refuse counts a row as lost. legible is what could be read of it, which may show the incident that it belongs to.
func (r *fileReader) refuse(line int, legible *row, cause error) {
	account := r.out.Rows
	if r.out.Lost++; r.out.Lost <= mostRefusals {
		account.Refusals = append(account.Refusals, fmt.Sprintf("line %d: %v", line, cause))
	}
	org, incident := legible[orgColumn], legible[incidentColumn]
	if org == "" || incident == "" || isReformatted(org) || isReformatted(incident) || strings.Contains(org, "/") {
		account.Anyones = true
	} else {
		account.Whose[legible.incident()] = true
	}
}

func (r *fileReader) use(line int, at time.Time, own *row, grade string) error {
	if cap(r.room) < len(own) {
		r.room = make([]bundle.Field, 0, 16*len(own))
	}
	record := evidence.NewRecord(Kind, evidence.Line(line))
	record.Time, record.Incident, record.Fields = at, own.incident(), r.room
	for i, cell := range own {
		record.Put(evidenceColumns[i].name, cell)
	}
	r.room, record.Fields = record.Fields[len(record.Fields):], slices.Clip(record.Fields)
	if r.out.Grades {
		record.Grade = grade
	}
	return r.out.Add(record)
}

func (r *row) incident() bundle.Text { return bundle.Text(r[orgColumn] + "/" + r[incidentColumn]) }
