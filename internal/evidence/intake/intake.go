// Package intake sorts a run's inputs into the evidence for each case, and merges that with what a site has already.
//
// [Read] returns a [Set] of incidents: one for each host's collection, and one for each incident in an export. An
// [Incident] gives a [Portion] for each of its files, and [Merge] joins those with the portions of an earlier revision.
// [Reread] and [Reach] read a sealed case's originals again. Neither a host's records nor an export's need fit in
// memory.
package intake

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"exhibit/bundle"
	"exhibit/internal/evidence/collection"
	"exhibit/internal/evidence/coverage"
	"exhibit/internal/evidence/guide"
	"exhibit/internal/evidence/incident"
)

// Options change how inputs are read.
type Options struct {
	// Reading is used for each input. Its Export and Graded are set by this package.
	Reading collection.Options
	// Noter, if set, takes the notes from which a large case's records will be chosen.
	Noter collection.Noter
	// SkipBadRows goes on without the rows of a table that were refused.
	SkipBadRows bool
	// Grades takes only graded exports, and keeps the grades for [Set.Grade], apart from the evidence.
	Grades bool
	// Name, if set, makes one case of all the hosts' collections.
	Name bundle.Text
	// Site, if set, has the cases that the inputs may belong to.
	Site Site
	// Replace lets a collection replace a case of the same name with which it has nothing in common.
	Replace bool
	// KeepZone and KeepYear read a collection in the zone, and with the year, that its case was given before.
	KeepZone, KeepYear bool
}

// A Set is the incidents of one or more inputs. Close it when done.
type Set struct {
	// Tables says what became of each table of incidents, and Gathered of the other files.
	Tables   []Table
	Gathered []Gathered
	// Merged counts the incidents that have no case because they were merged into another.
	Merged int

	store     collection.Store
	incidents []*Incident
	byKey     map[incidentKey]*Incident
	// files counts the files of all inputs so far, and exports has the first export with each digest of content.
	files   int
	exports map[bundle.Digest]*file
	// lossy has the exports that may have lost records of some incident.
	lossy []*file

	// mu guards what the readers' goroutines write.
	mu      sync.Mutex
	reading map[*collection.File]*file
	spill   spill
	// wanted, if set, chooses the incidents whose records are taken at all.
	wanted func(id bundle.Text) bool
	grades *grades
}

type incidentKey struct {
	kind string
	id   bundle.Text
}

// A Gathered says what became of one input's files.
type Gathered struct {
	Path    string
	Archive *collection.File
	Files   []*collection.File
}

// A file is a file of one of the run's inputs, with the shares of the incidents in it.
type file struct {
	*collection.File
	// path is for messages, and number is its place among the files of all inputs.
	path   string
	number int
	shares []*share
	byID   map[shareKey]*share
	// unknownGrade says where the first grade that is none of Grades stands.
	unknownGrade string
}

// A NothingError is the error for an input that gave no record.
type NothingError struct{ Files []*collection.File }

func (e *NothingError) Error() string {
	switch {
	case len(e.Files) == 0:
		return "it holds no file"
	case len(e.Files) == 1 && e.Files[0].Reason != "":
		return "no record could be read from it: " + e.Files[0].Reason
	}
	return "it holds no record that can be read"
}

func newSet() *Set {
	s := &Set{byKey: map[incidentKey]*Incident{}, exports: map[bundle.Digest]*file{}}
	s.spill.spool = &s.store.Spool
	return s
}

// Read reads every input to its end.
func Read(ctx context.Context, inputs []collection.Input, o Options) (_ *Set, err error) {
	s := newSet()
	defer func() {
		if err != nil {
			s.Close()
		}
	}()
	if s.store.Noter, o.Site = o.Noter, cmp.Or[Site](o.Site, noSite{}); o.Grades {
		s.grades, o.Reading.Graded = new(grades), slices.Concat(guide.Readers, incident.Readers)
	}
	called := map[string]int{}
	for _, in := range inputs {
		called[in.Name]++
	}
	for _, in := range inputs {
		if err := s.gather(ctx, in, called[in.Name] > 1, o); err != nil {
			return nil, err
		}
	}
	s.reachSiteCases(o.Site)
	if err := s.dropMerged(o.Site); err != nil {
		return nil, err
	}
	return s, nil
}

// An input is a collection that has been read, with its files numbered.
type input struct {
	*collection.Collection
	files []*file
	// damaged has the archive itself, if some of its members may be missing. Every case from the input lists it.
	damaged []*file
}

// collect reads an input. An error names the input.
func (s *Set) collect(ctx context.Context, in collection.Input, o collection.Options) (*input, error) {
	s.reading, o.Export = map[*collection.File]*file{}, s.take
	c, err := s.store.Read(ctx, in, o)
	if err != nil {
		return nil, err
	}
	found := &input{Collection: c}
	number := func(read *collection.File, path string) *file {
		f := cmp.Or(s.reading[read], &file{File: read})
		s.files++
		f.path, f.number, f.byID = path, s.files, nil
		return f
	}
	for _, f := range c.Files {
		path := in.Path
		if !c.Single {
			path = filepath.Join(path, f.Name)
		}
		found.files = append(found.files, number(f, path))
	}
	if c.Archive != nil && c.Archive.Status != bundle.WhollyRead {
		found.damaged = []*file{number(c.Archive, in.Path)}
	}
	return found, nil
}

// gather reads an input, and gives its files to their cases. The flag ambiguous says that another of the run's inputs
// has the same name.
func (s *Set) gather(ctx context.Context, in collection.Input, ambiguous bool, o Options) error {
	found, err := s.collect(ctx, in, o.Reading)
	if err != nil {
		return err
	}
	if err := found.checkTables(o); err != nil {
		return err
	}
	if !slices.ContainsFunc(found.Files, func(f *collection.File) bool { return f.Records > 0 }) && !found.isEmptyAnswer() {
		return fmt.Errorf("%s: %w", in.Path, &NothingError{found.Files})
	}
	if host := found.host(); host != nil {
		p, err := s.placeHost(ctx, bundle.Text(found.Name), host, in.Above, ambiguous, o)
		if err != nil {
			return fmt.Errorf("%s: %w", in.Path, err)
		}
		// Only now is the case known, and with it the zone and the year that it was given before.
		if p.earlier != nil {
			changed, err := o.recall(p.earlier.Case, found.Files)
			if changed && err == nil {
				if found.IsPiped {
					return fmt.Errorf("%s: its case was read in a zone or a year that this run lacks, and a pipe cannot be read again; give --timezone or --year as before", in.Path)
				}
				found, err = s.collect(ctx, in, o.Reading)
			}
			if err != nil {
				return err
			}
		}
		if err := s.incident(bundle.Collection, p).addHost(found.host()); err != nil {
			return fmt.Errorf("%s: %w", in.Path, err)
		}
	}
	s.account(in.Path, found)
	if err := s.gatherExports(found, o); err != nil {
		return fmt.Errorf("%s: %w", in.Path, err)
	}
	return nil
}

// isEmptyAnswer reports whether an input says that there was nothing to export, and has no file that could hide something.
func (in *input) isEmptyAnswer() bool {
	return len(in.damaged) == 0 &&
		slices.ContainsFunc(in.Files, func(f *collection.File) bool { return strings.HasPrefix(f.Format, incident.EmptyFormat) }) &&
		!slices.ContainsFunc(in.Files, func(f *collection.File) bool { return coverage.MayHide(new(f.Source())) })
}

// host returns the input's files for a host's case, which lists every file but the exports. It returns nil if those
// files have no record.
func (in *input) host() (portions []Portion) {
	records := 0
	for _, f := range slices.Concat(in.files, in.damaged) {
		if listed := f.Listed(); !listed.IsExport() {
			portions = append(portions, Portion{Source: listed.Source(), Host: listed.Host})
			records += listed.Records
		}
	}
	if records == 0 {
		return nil
	}
	return portions
}

func (s *Set) incident(kind string, p place) *Incident {
	key := incidentKey{kind, p.id}
	if s.byKey[key] == nil {
		s.byKey[key] = &Incident{Kind: kind, ID: p.id, Earlier: p.earlier, set: s}
		s.incidents = append(s.incidents, s.byKey[key])
	}
	return s.byKey[key]
}

func (s *Set) account(path string, found *input) {
	g := Gathered{Path: path, Archive: found.Archive}
	for _, f := range found.files {
		if f.IsExport() && s.exports[f.Content] == nil {
			s.exports[f.Content] = f
		}
		if f.Rows == nil || f.Records == 0 {
			g.Files = append(g.Files, f.Listed())
			continue
		}
		t := tableOf(f)
		if first := s.exports[f.Content]; first != f {
			t.RepeatOf = first.path
		}
		s.Tables = append(s.Tables, t)
	}
	if len(g.Files) > 0 || len(found.damaged) > 0 {
		s.Gathered = append(s.Gathered, g)
	}
}

// Len returns the number of incidents.
func (s *Set) Len() int { return len(s.incidents) }

// HasHost reports whether any of the incidents is a host's collection.
func (s *Set) HasHost() bool {
	return slices.ContainsFunc(s.incidents, func(in *Incident) bool { return in.Kind == bundle.Collection })
}

// Close removes what waits in the spool.
func (s *Set) Close() { s.store.Close() }
