package guide

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"exhibit/bundle"
)

const (
	// mostTitles is how many lines may stand above the header.
	mostTitles = 20
	// A line with this many cells is a row, wherever it stands.
	rowLike = 12
)

// A header maps a file's columns to GUIDE's.
type header struct {
	comma rune
	// padded is true if a space follows the header's commas. A space may then come before a row's opening quotes too.
	padded bool
	cells  []string
	// at has the index in the file of each evidence column.
	at [len(evidenceColumns)]int
	// line is the header's line number, and titles counts the lines of text above it.
	line, titles int
	removed      []bundle.Text
	unknown      []string
}

var errNoHeader = errors.New("it has no incidents of Defender XDR, Sentinel or OCSF, and it is not a GUIDE CSV: no header with the columns OrgId and IncidentId was found " +
	"(a file must be UTF-8, or UTF-16 with a byte-order mark)")

func readHeader(s *text) (*header, error) {
	var above []string
	for line := 1; line <= mostTitles+1; line++ {
		s.endRow()
		text, err := s.ReadString('\n')
		if text = strings.Trim(text, "\r\n"); strings.Contains(text, "\r") && strings.Contains(fold(text), "incidentid") {
			return nil, errors.New("some of its lines end in a carriage return alone, and others in a line feed")
		}
		if errors.Is(err, errLongRow) {
			return nil, errNoHeader
		}
		if err != nil && !errors.Is(err, io.EOF) {
			return nil, err
		}
		for _, comma := range ",;\t|" {
			if cells := split(text, comma); isHeader(cells) {
				h := &header{comma: comma, padded: strings.Contains(text, string(comma)+" "), cells: cells, line: line, titles: len(above)}
				return h, errors.Join(h.checkTitles(above), h.mapColumns())
			}
		}
		if strings.TrimSpace(text) != "" {
			above = append(above, text)
		}
		if err != nil && len(above) == 0 {
			return nil, errors.New("it is empty")
		}
	}
	return nil, errNoHeader
}

func newCSV(r io.Reader, comma rune, padded bool) *csv.Reader {
	c := csv.NewReader(r)
	c.Comma, c.FieldsPerRecord, c.ReuseRecord, c.TrimLeadingSpace = comma, -1, true, padded && comma != '\t'
	return c
}

func split(line string, comma rune) []string {
	cells, _ := newCSV(strings.NewReader(line), comma, true).Read()
	return cells
}

var separators = strings.NewReplacer(" ", "", "_", "", "-", "", "\ufeff", "")

// fold lets "incident_id" and "Incident ID" stand for IncidentId.
func fold(name string) string { return separators.Replace(strings.ToLower(strings.TrimSpace(name))) }

func sameName(a, b string) bool { return fold(a) == fold(b) }

func isHeader(cells []string) bool {
	return slices.ContainsFunc(cells, func(cell string) bool { return fold(cell) == "orgid" }) &&
		slices.ContainsFunc(cells, func(cell string) bool { return fold(cell) == "incidentid" })
}

func isBlank(cell string) bool { return strings.TrimSpace(cell) == "" }

func (h *header) checkTitles(above []string) error {
	for _, line := range above {
		if len(slices.DeleteFunc(split(line, h.comma), isBlank)) >= rowLike {
			return fmt.Errorf("rows stand above the header, which is on line %d", h.line)
		}
	}
	return nil
}

func (h *header) mapColumns() error {
	const mostColumns = 1000
	if len(h.cells) > mostColumns {
		return fmt.Errorf("the header has more than the limit of %d columns", mostColumns)
	}
	places := map[string][]int{}
	for i, cell := range h.cells {
		places[fold(cell)] = append(places[fold(cell)], i)
	}
	var missing []string
	known := map[int]bool{}
	for i, c := range &evidenceColumns {
		switch at := places[fold(c.name)]; len(at) {
		case 0:
			missing = append(missing, c.name)
		case 1:
			h.at[i], known[at[0]] = at[0], true
		default:
			return fmt.Errorf("the header has the column %s twice", c.name)
		}
	}
	if len(missing) > 0 {
		return fmt.Errorf("the header lacks GUIDE's columns %s", bundle.List(missing, func(name string) string { return name }))
	}
	for _, name := range removedColumns {
		if at := places[fold(name)]; len(at) > 0 {
			h.removed, known[at[0]] = append(h.removed, bundle.Text(name)), true
		}
	}
	// Unknown columns are removed too, since a column that the user added may be an answer under another name.
	for i, cell := range h.cells {
		if !known[i] {
			if isBlank(cell) {
				cell = "column " + strconv.Itoa(i+1)
			}
			h.removed, h.unknown = append(h.removed, bundle.Text(cell)), append(h.unknown, cell)
		}
	}
	return nil
}

const gradeColumn = "IncidentGrade"

func (h *header) findGrade() (int, error) {
	isGrade := func(cell string) bool { return sameName(cell, gradeColumn) }
	switch at := slices.IndexFunc(h.cells, isGrade); {
	case at < 0:
		return 0, errors.New("it has no column " + gradeColumn + ", so its incidents are not graded")
	case slices.ContainsFunc(h.cells[at+1:], isGrade):
		return 0, errors.New("the header has the column " + gradeColumn + " twice")
	default:
		return at, nil
	}
}
