package history

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"

	"exhibit/bundle"
	"exhibit/internal/base/files"
)

// A history file is three lines: the mark and the format, a JSON object, and the
// SHA-256 of those two. The tables are stored and the counts are not, so a
// change to the model's arithmetic needs a new format too.
const (
	mark   = "exhibit-history "
	format = 1
	// gradeLetters is in the order of intake.Grades.
	gradeLetters = "TBF"
)

// File is the kind of file that holds a history.
var File = files.Kind{Name: "a history", Mark: mark}

type stored struct {
	Synthetic bool             `json:"synthetic"`
	Tables    []calibration    `json:"tables"`
	Kinds     []*Kind          `json:"kinds"`
	Incidents []storedIncident `json:"incidents"`
	// Grades has a letter for each incident.
	Grades string `json:"grades"`
}

type storedIncident struct {
	ID   bundle.Text `json:"id"`
	Time int64       `json:"time"`
	// Kinds are places in the file's kinds, from 0 and rising.
	Kinds []int `json:"kinds"`
}

func (m *Model) encode() ([]byte, error) {
	places := map[Kind]int{}
	s := stored{Synthetic: m.synthetic, Tables: m.tables, Incidents: make([]storedIncident, len(m.examples))}
	for _, e := range m.examples {
		for _, k := range e.kinds {
			if _, met := places[*k]; !met {
				places[*k], s.Kinds = 0, append(s.Kinds, k)
			}
		}
	}
	slices.SortFunc(s.Kinds, compareKinds)
	for i, k := range s.Kinds {
		places[*k] = i
	}
	grades := make([]byte, len(m.examples))
	for i, e := range m.examples {
		s.Incidents[i], grades[i] = storedIncident{e.id, e.time, make([]int, len(e.kinds))}, gradeLetters[e.grade]
		for j, k := range e.kinds {
			s.Incidents[i].Kinds[j] = places[*k]
		}
	}
	s.Grades = string(grades)
	file := bytes.NewBufferString(mark + strconv.Itoa(format) + "\n")
	if err := json.MarshalWrite(file, &s); err != nil {
		return nil, err
	}
	file.WriteByte('\n')
	file.WriteString(checksum(file.Bytes()))
	return file.Bytes(), nil
}

func checksum(content []byte) string { return bundle.Sum(content).String() + "\n" }

// Read loads the history in a file.
func Read(path string) (*Model, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	m, err := Decode(f)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return m, nil
}

func damaged(how string) error { return fmt.Errorf("the history is damaged (%s); train it again", how) }

// Decode is [Read] for a file that is open.
func Decode(from io.Reader) (*Model, error) {
	// The mark comes first, so that a large file of another kind is not read whole.
	r := bufio.NewReader(from)
	if start, err := r.Peek(len(mark)); err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	} else if string(start) != mark {
		return nil, errors.New(`it is not a history; make one with "exhibit train"`)
	}
	file, err := io.ReadAll(r)
	if err != nil {
		return nil, err
	}
	version, rest, _ := bytes.Cut(file[len(mark):], []byte("\n"))
	body, sum, _ := bytes.Cut(rest, []byte("\n"))
	switch n, _ := strconv.Atoi(string(version)); {
	case n > format:
		return nil, fmt.Errorf("the history is in format %d, and this release reads format %d; use a newer release, or train it again", n, format)
	case n != format || string(sum) != checksum(file[:len(file)-len(sum)]):
		return nil, damaged("it was cut short or changed, if only in its line ends")
	}
	var s stored
	if json.Unmarshal(body, &s, json.RejectUnknownMembers(true)) != nil {
		return nil, damaged("its JSON is not that of a history")
	}
	examples, err := s.examples()
	if err != nil {
		return nil, err
	}
	invalid := func(c calibration) bool { return !bundle.ValidBins(c.Seen) || !bundle.ValidBins(c.Unseen) }
	if len(s.Tables) != 1+groups || slices.ContainsFunc(s.Tables, invalid) {
		return nil, damaged("its calibration tables are not well formed")
	}
	m := newModel(examples, s.Synthetic)
	m.tables, m.digest = s.Tables, bundle.Sum(file)
	return m, nil
}

func (s *stored) examples() ([]Example, error) {
	kinds := s.Kinds
	for i, k := range kinds {
		if k == nil || i > 0 && compareKinds(kinds[i-1], k) >= 0 {
			return nil, damaged("its kinds of alert are out of order")
		}
	}
	if len(s.Incidents) == 0 || len(s.Grades) != len(s.Incidents) || strings.Trim(s.Grades, gradeLetters) != "" {
		return nil, damaged("it does not have one grade for each incident")
	}
	examples := make([]Example, len(s.Incidents))
	for i, in := range s.Incidents {
		// An incident that stood twice would be left out only once.
		if len(in.Kinds) == 0 || i > 0 && s.Incidents[i-1].ID >= in.ID {
			return nil, damaged("an incident is repeated, out of order or empty")
		}
		e := Example{outline{in.ID, in.Time, make([]*Kind, len(in.Kinds))}, uint8(strings.IndexByte(gradeLetters, s.Grades[i]))}
		last := -1
		for j, place := range in.Kinds {
			if place <= last || place >= len(kinds) {
				return nil, damaged("an incident's kinds of alert are unknown or out of order")
			}
			e.kinds[j], last = kinds[place], place
		}
		examples[i] = e
	}
	return examples, nil
}
