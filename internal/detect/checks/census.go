package checks

import (
	"exhibit/bundle"
	"exhibit/internal/base/display"
	"exhibit/internal/detect/sigma"
	"exhibit/internal/evidence/artefact"
	"exhibit/internal/evidence/coverage"
	"exhibit/internal/evidence/disk"
	"exhibit/internal/evidence/windows"
	"exhibit/verifier/derive"
)

// A Census is what the checks must know of all that was read, when a case keeps only some of it.
type Census struct {
	Tallies Tallies
	// Kinds counts each source's records.
	Kinds []coverage.Kinds
	// IsContext[n-1] is true if record n is kept only as context for others. It is nil if the case holds all its
	// records.
	IsContext []bool
	// Matches counts the records that each family of findings matched. Key 0 has the matches of all families that there
	// was no room for.
	Matches map[Key]int
	// Steady has the series of calls that are beacons.
	Steady map[Key]bool
	// Correlated has what the correlations found. Its samples are numbered among the kept records.
	Correlated []sigma.Correlated
	// Unfollowed counts the records that had a lead to another file, but that there was no room to keep.
	Unfollowed int
}

// Tallies are counts that add up over any stretches of records.
type Tallies [absenceTallies + 3*len(absences)]int

const (
	bareCreations = iota
	ransomed
	// From here on, each absence has three tallies: the records in its scope, its matches, and the same thing
	// elsewhere.
	absenceTallies
)

// Tally returns the tallies of some records.
func Tally(records []bundle.Part[bundle.Record]) (t Tallies) {
	kinds := map[string]bool{}
	for i := range records {
		r := &records[i].Value
		if i == 0 || r.Kind != records[i-1].Value.Kind {
			kinds[r.Kind] = true
		}
		switch {
		case r.Kind == windows.KindEvent && r.Get("EventID") == "4688" && r.Get("CommandLine") == "":
			t[bareCreations]++
		case r.Kind == disk.Kind && isRansomed(r):
			t[ransomed]++
		}
	}
	for i := range absences {
		a, own := &absences[i], t[absenceTallies+3*i:]
		if !kinds[a.Kind] && !kinds[artefact.Kind] {
			continue
		}
		own[0], own[1] = derive.Search(records, a.Query)
		for j := 0; a.elsewhere != nil && j < len(records); j++ {
			if a.elsewhere(&records[j].Value) {
				own[2]++
			}
		}
	}
	return t
}

// BareCreations counts the events of a process's creation that have no command line.
func (d *Detector) BareCreations() int { return d.census.Tallies[bareCreations] }

// IsGiven reports whether the rules and checks should see record n. It is false for a record that a large case keeps
// only as context, whose matches the census has already counted.
func (d *Detector) IsGiven(n int) bool { return d.census.IsContext == nil || !d.census.IsContext[n-1] }

// Count returns the number of records of some kinds that were read.
func (d *Detector) Count(kinds ...string) (n int) {
	for _, source := range d.census.Kinds {
		for _, kind := range kinds {
			n += source[kind].Read
		}
	}
	return n
}

// Unkept returns how many of a family's matches are in records that the checks were not given. covered is how many its
// findings stand for.
func (d *Detector) Unkept(family string, covered int) int {
	return max(d.census.Matches[KeyOf(family)]-covered, 0)
}

// Crowded counts the matches of families that a large case had no room to tell apart.
func (d *Detector) Crowded() int { return d.census.Matches[0] }

// Unfollowed returns [Census.Unfollowed].
func (d *Detector) Unfollowed() int { return d.census.Unfollowed }

// atLeast puts a count of records into words. In a large case it says "at least", since records that were not kept may
// add to it.
func (d *Detector) atLeast(n int, noun string) string {
	if d.census != nil && d.census.IsContext != nil {
		return "at least " + display.Count(n, noun)
	}
	return display.Count(n, noun)
}
