package given

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"exhibit/bundle"
	"exhibit/internal/detect/intel"
	"exhibit/internal/detect/sigma"
	"exhibit/internal/evidence/collection"
	"exhibit/internal/evidence/coverage"
	"exhibit/internal/triage/history"
)

// Sorted is the given files, sorted into the inputs for the replay of one case.
type Sorted struct {
	Originals []collection.Input
	// Size is the originals' total, in bytes.
	Size int64
	// Rules and History are nil unless the case's own were given.
	Rules   *sigma.Set
	Intel   []*intel.Feed
	History *history.Model
	// Needs has all that the case was judged by, besides its evidence and what is built in.
	Needs []Need
}

// A Need is a set of rules, a feed or a history that a case was judged by, and names by its digest.
type Need struct {
	// Role is Rules, Intel or History.
	Role Role
	// Name is the sealed one, if there is any. SHA256 is that of the file, or of the set if the rules were not one file.
	Name   bundle.Text
	SHA256 bundle.Digest
	// IsMet is true if it was given. If not, IsMistaken is true if another was given in its place.
	IsMet, IsMistaken bool
}

type sorter struct {
	Sorted
	sealed *bundle.Case
	chosen *File
	files  []*File
	// sources has the sealed originals by their size.
	sources map[int64][]bundle.File
	// hasOriginal caches whether a place holds an original.
	hasOriginal map[place]bool
}

// Sort gives each file its role. The case is the one in the chosen file, which [Cases] returned for the same files.
// The error is for a file that has the sealed digest and yet cannot be used.
func Sort(sealed *bundle.Case, chosen *File, files []*File) (*Sorted, error) {
	s := &sorter{sealed: sealed, chosen: chosen, files: files, sources: map[int64][]bundle.File{}, hasOriginal: map[place]bool{}}
	for _, source := range coverage.Evidence(sealed) {
		f := source.File.Value
		s.sources[f.Size] = append(s.sources[f.Size], f)
	}
	chosen.Role = TheCase
	isCompanion := companions(files)
	for _, f := range files {
		switch {
		case f.Role == OtherCase && s.isOriginal(f):
			f.Role = Evidence
		case f.Role == "" && isCompanion(f):
			s.setAside(f, Companion)
		}
	}
	if err := cmp.Or(s.findHistory(), s.findIntel()); err != nil {
		return nil, err
	}
	s.findRules()
	for _, f := range files {
		if f.Role = cmp.Or(f.Role, Evidence); f.Role == Evidence {
			s.Size += f.Size
		}
	}
	for _, item := range byItem(filter(files, func(f *File) bool { return f.Role == Evidence })) {
		s.Originals = append(s.Originals, inputOf(item))
	}
	return &s.Sorted, nil
}

func (s *sorter) isOriginal(f *File) bool { return f.IsAmong(s.sources[f.Size]) }

// setAside gives a file a role other than evidence, unless the case has it among its originals too.
func (s *sorter) setAside(f *File, role Role) {
	if !s.isOriginal(f) {
		f.Role = role
	}
}

func (s *sorter) unsorted() []*File {
	return filter(s.files, func(f *File) bool { return f.Role == "" })
}

// holdsOriginal reports whether a place holds an original. Empty files do not count, since all have the same digest.
func (s *sorter) holdsOriginal(p place) bool {
	if _, isKnown := s.hasOriginal[p]; !isKnown {
		s.hasOriginal[p] = slices.ContainsFunc(s.files, func(f *File) bool { return p.holds(f) && f.Size > 0 && s.isOriginal(f) })
	}
	return s.hasOriginal[p]
}

// isInCollection reports whether a file lies in a folder of originals. A folder that also has the case is only the
// wrapping that everything was sent in, so each thing in it counts as given by itself.
func (s *sorter) isInCollection(f *File) bool {
	places := placesOf(f)
	return s.holdsOriginal(places[slices.IndexFunc(places, func(p place) bool { return !p.holds(s.chosen) || p.path == f.Path })])
}

func (s *sorter) findHistory() (err error) {
	sealed := s.sealed.Intake.History
	histories := filter(s.unsorted(), func(f *File) bool { return strings.HasPrefix(f.start(), history.File.Mark) })
	for _, f := range histories {
		if sealed == nil || f.sum() != sealed.Basis.Value.Digest {
			s.setAside(f, OtherHistory)
			continue
		}
		s.setAside(f, History)
		if s.History, err = history.Decode(f.reader()); err != nil {
			return fmt.Errorf("%.200q: %w", f.Path, err)
		}
	}
	if sealed != nil {
		s.need(Need{Role: History, SHA256: sealed.Basis.Value.Digest, IsMet: s.History != nil}, len(histories) > 0)
	}
	return nil
}

func (s *sorter) need(n Need, isAnyGiven bool) {
	n.IsMistaken = isAnyGiven && !n.IsMet
	s.Needs = append(s.Needs, n)
}

// findIntel finds the case's feeds. A feed that lies in a collection stays evidence too: otherwise a sealer could keep
// a log out of a case by calling it threat intelligence.
func (s *sorter) findIntel() error {
	for _, sealed := range coverage.References(s.sealed, coverage.IntelFormat) {
		found, role := filter(s.files, func(f *File) bool { return f.IsAmong([]bundle.File{sealed}) }), Intel
		if len(found) > 0 {
			feed, err := readFeed(found[0])
			if err != nil {
				return fmt.Errorf("%.200q: %w", found[0].Path, err)
			}
			s.Intel = append(s.Intel, feed)
		} else {
			// Any list could be a feed, so only its name tells that it was meant for this one.
			found, role = filter(s.unsorted(), func(f *File) bool {
				return path.Base(f.Path) == string(sealed.Name) && !s.isFeed(f) && !s.isInCollection(f)
			}), OtherIntel
		}
		for _, f := range found {
			if f.Role == "" && !s.isInCollection(f) {
				s.setAside(f, role)
			}
		}
		s.need(Need{Role: Intel, Name: sealed.Name, SHA256: sealed.SHA256, IsMet: role == Intel}, len(found) > 0)
	}
	return nil
}

func (s *sorter) isFeed(f *File) bool {
	return f.IsAmong(coverage.References(s.sealed, coverage.IntelFormat))
}

func readFeed(f *File) (*intel.Feed, error) {
	if f.Size > intel.MaxSize {
		return nil, fmt.Errorf("it is larger than the limit of %d MiB", intel.MaxSize>>20)
	}
	data, err := f.Bytes()
	if err != nil {
		return nil, err
	}
	return intel.Parse(path.Base(f.Path), data)
}
