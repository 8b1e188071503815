package intake

import (
	"fmt"
	"iter"
	"slices"

	"exhibit/bundle"
	"exhibit/internal/evidence/collection"
	"exhibit/internal/evidence/guide"
)

// An Incident is the evidence for one case.
type Incident struct {
	// Kind is bundle.Collection for a host's, and otherwise names the export's tool.
	Kind string
	// ID is the source's own name for the incident.
	ID bundle.Text
	// Earlier is the site's latest revision, if that had to be read to find the case.
	Earlier *bundle.Bundle

	set *Set
	// A host's incident has portions. An export's has shares, whose records are in loaded while [Set.Incidents] yields
	// it, and listed, the files that are named in the case but give it no records.
	portions []Portion
	host     *host
	shares   []*share
	listed   []*file
	tenants  []bundle.Text
	load     load
	loaded   loaded
	// A case from [Set.AddGraded] has portions, the bits of its grade, and the export's own id.
	graded uint8
	ownID  bundle.Text
}

// addHost adds a host's files, except those that an earlier input already gave.
func (in *Incident) addHost(portions []Portion) error {
	had := map[bundle.Digest]bool{}
	for i := range in.portions {
		had[in.portions[i].digest()] = true
	}
	for _, p := range portions {
		if !had[p.digest()] || p.digest() == (bundle.Digest{}) {
			in.portions, in.load.records = append(in.portions, p), in.load.records+p.Len()
		}
	}
	if in.load.records > collection.MostRecords {
		return fmt.Errorf("incident %.60q has more than the limit of %d records", in.ID, collection.MostRecords)
	}
	return nil
}

// Incidents yields each incident once, the hosts' first.
func (s *Set) Incidents() iter.Seq2[*Incident, error] {
	return func(yield func(*Incident, error) bool) {
		// Incidents are loaded in turns, one bucket of the spill at a time. Turn 0 is for incidents with nothing in the
		// spill, and a small spill is loaded in one turn.
		var turns [1 + buckets][]*Incident
		for _, in := range s.incidents {
			turn := min(len(in.shares), 1)
			if turn > 0 && s.spill.isLarge {
				turn += bucketOf(in.shares[0].id)
			}
			turns[turn] = append(turns[turn], in)
		}
		for _, turn := range &turns {
			records, done := loaded{}, map[int]bool{}
			for _, in := range turn {
				if err := s.spill.loadShares(in.shares, records, done); err != nil {
					yield(nil, err)
					return
				}
			}
			for _, in := range turn {
				own := *in
				if own.loaded = records; !yield(&own, nil) {
					return
				}
			}
		}
	}
}

// Given returns what each file gave to the incident, in the order of the files. It may be called on different incidents
// at the same time.
func (in *Incident) Given() []Portion {
	if in.set == nil || in.Kind == bundle.Collection {
		return slices.Clone(in.portions)
	}
	files := slices.Concat(in.listed, in.set.lacking(in))
	for _, own := range in.shares {
		files = append(files, own.file)
	}
	slices.SortFunc(files, func(a, b *file) int { return a.number - b.number })
	files = slices.Compact(files)
	portions := make([]Portion, len(files))
	for i, f := range files {
		portions[i] = Portion{Source: f.Source(), Records: in.set.recordsIn(f, in.shares, in.loaded)}
	}
	return portions
}

// recordsIn returns the records of those shares that belong to file f.
func (s *Set) recordsIn(f *file, shares []*share, from loaded) (records []bundle.Record) {
	for _, own := range shares {
		if own.file == f {
			records = s.spill.unpack(records, from, own)
		}
	}
	if len(records) > 0 && records[0].Kind == guide.Kind {
		sortStably(records, guide.Compare)
	}
	return records
}

// Records returns the records of an exported incident. A record that is in several files is returned once.
func (in *Incident) Records() []bundle.Part[bundle.Record] {
	return exports{}.first(in.Given()).Exported()
}
