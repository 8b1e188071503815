package evidence

import (
	"fmt"
	"slices"
	"time"

	"exhibit/bundle"
)

// A Record is a reader's output. Its Source is set later.
type Record struct {
	bundle.Record
	// Unzoned is true if the time named no zone and the user gave none, so that UTC was assumed.
	Unzoned bool
	// Incident is the source's own id, in an export that has a case for each incident.
	Incident bundle.Text
	// Tenant is set where the export names one, since another tenant may use the same id.
	Tenant string
	// Grade is the analyst's answer, if the sink asks for those. It is in no field.
	Grade string
}

// A Sink takes one file's records, and counts what was read, lost and skipped.
type Sink struct {
	// Zone is the time zone for times that name none, or nil if the user has not said.
	Zone *time.Location
	// Year is for times that name none, in a log that does not show it.
	Year Year
	// Grades asks for each record's Grade.
	Grades bool
	// Take is given each record. Its error ends the reading.
	Take func(Record) error
	// Schedule, if set, runs the stretches that are given to [Sink.Stretch]. Without it they run at once.
	Schedule func(decode func(out *Sink) error) error

	Read, Lost, Skipped int
	// Untimed counts the records whose time is in a form that is not read.
	Untimed int
	// Yearless counts the records that have no time because their year is not known.
	Yearless int
	// Losses gives the places and causes of the first few entries that were lost.
	Losses []string
	// More has the ways in which the file itself says that more exists, such as a link to a next page.
	More []string
	// Removed names the fields that may hold an analyst's answer, and were left out: the first few hundred.
	Removed []bundle.Text
	// Rows is set by a reader of a table of incidents.
	Rows *Rows
}

// Rows is what a sink also notes of a table whose rows each belong to an incident. A run goes on past a refused row
// only if it is asked to. None of this is sealed: it can hold a value from one incident, and the file is also listed in
// the cases of other incidents.
type Rows struct {
	// Refusals gives the places and causes of the first few rows that were lost.
	Refusals []string
	// Whose names the incidents that lost a row. Anyones is true if a lost row does not show which incident it belongs
	// to.
	Whose   map[bundle.Text]bool
	Anyones bool
	// Titles counts the lines of text above the header, and Unknown names the columns that are not the format's.
	Titles  int
	Unknown []string
}

// Add passes a record on.
func (s *Sink) Add(r Record) error {
	if err := s.Take(r); err != nil {
		return err
	}
	s.Read++
	return nil
}

// Stretch hands over a part of the file that can be decoded by itself, such as a chunk of an event log, so that one
// file can use every core. The function decode may run later, on another goroutine, or not at all: a second reading
// skips the stretches that it does not need. So decode must report only to the sink that is passed to it, and nothing
// else may depend on whether it has run.
func (s *Sink) Stretch(decode func(out *Sink) error) error {
	if s.Schedule == nil {
		return decode(s)
	}
	return s.Schedule(decode)
}

const (
	mostLosses  = 5
	mostRemoved = 256
)

// Lose notes an entry, or a stretch of them, that could not be read.
func (s *Sink) Lose(position string, cause error) {
	if s.Lost++; len(s.Losses) < mostLosses {
		s.Losses = append(s.Losses, fmt.Sprintf("%s: %v", position, cause))
	}
}

// Merge adds the counts and notes from the sink of a later part of the same file.
func (s *Sink) Merge(later *Sink) {
	s.Read, s.Lost, s.Skipped, s.Untimed = s.Read+later.Read, s.Lost+later.Lost, s.Skipped+later.Skipped, s.Untimed+later.Untimed
	s.Yearless += later.Yearless
	s.Losses = append(s.Losses, later.Losses[:min(len(later.Losses), mostLosses-len(s.Losses))]...)
	for _, reason := range later.More {
		s.NoteMore(reason)
	}
	for _, field := range later.Removed {
		s.Remove(field)
	}
	if later.Rows != nil {
		s.Rows = later.Rows
	}
}

// NoteMore notes that the file says that more exists than it holds.
func (s *Sink) NoteMore(reason string) {
	if !slices.Contains(s.More, reason) {
		s.More = append(s.More, reason)
	}
}

// Remove notes that a field was kept from the agents.
func (s *Sink) Remove(field bundle.Text) {
	if len(s.Removed) < mostRemoved && !slices.Contains(s.Removed, field) {
		s.Removed = append(s.Removed, field)
	}
}
