package intake

import (
	"context"
	"strings"

	"exhibit/bundle"
	"exhibit/internal/evidence/collection"
)

// A Found is a file that was read again for a sealed case.
type Found struct {
	*collection.File
	// Path is for messages, and Input is the index of the input that the file is in.
	Path  string
	Input int
	// Portion is what the file gives to the case, unless an earlier copy of it already gave that.
	Portion Portion
	// Wraps is true for an undamaged archive that is a whole input. A case need not list such an archive.
	Wraps bool
}

// Reread reads inputs as a run does, but takes only the records that could belong to a sealed case, and refuses no
// file. Call done when the records are no longer needed.
func Reread(ctx context.Context, sealed *bundle.Case, inputs []collection.Input, o Options) (all []*Found, done func(), _ error) {
	shelf, err := shelve(ctx, inputs, o, func(id bundle.Text) bool { return strings.HasSuffix(string(sealed.Intake.Incident.Value), string(id)) })
	if err != nil {
		return nil, nil, err
	}
	if all, err = shelf.For(sealed); err != nil {
		shelf.Close()
		return nil, nil, err
	}
	return all, shelf.Close, nil
}

// A Shelf has inputs that were read once, for any number of sealed cases. It is safe for concurrent use.
type Shelf struct {
	set    *Set
	inputs []shelved
}

type shelved struct {
	*input
	path string
	// incidents is keyed by the export's own id.
	incidents map[bundle.Text][]*exported
}

// Shelve reads inputs as [Reread] does, for every incident in them. Close it when done.
func Shelve(ctx context.Context, inputs []collection.Input, o Options) (*Shelf, error) {
	return shelve(ctx, inputs, o, nil)
}

func shelve(ctx context.Context, inputs []collection.Input, o Options, wanted func(id bundle.Text) bool) (*Shelf, error) {
	s := &Shelf{set: newSet()}
	s.set.store.Noter, s.set.wanted = o.Noter, wanted
	for _, in := range inputs {
		found, err := s.set.collect(ctx, in, o.Reading)
		if err != nil {
			s.Close()
			return nil, err
		}
		incidents := map[bundle.Text][]*exported{}
		for _, e := range incidentsIn(found.files) {
			incidents[e.id] = append(incidents[e.id], e)
		}
		s.inputs = append(s.inputs, shelved{found, in.Path, incidents})
	}
	return s, nil
}

// Close removes what waits in the spool.
func (s *Shelf) Close() { s.set.Close() }

// For returns every file, with what it gives to a sealed case.
func (s *Shelf) For(sealed *bundle.Case) (all []*Found, _ error) {
	tenants := tenantsOf(sealed.Records)
	for i, in := range s.inputs {
		var shares []*share
		// A case's id may have a tenant and a slash before the export's own.
		for id, more := string(sealed.Intake.Incident.Value), true; more; _, id, more = strings.Cut(id, "/") {
			for _, e := range in.incidents[bundle.Text(id)] {
				if e.isOf(sealed, tenants) {
					shares = append(shares, e.shares...)
				}
			}
		}
		records := loaded{}
		if err := s.set.spill.loadShares(shares, records, map[int]bool{}); err != nil {
			return nil, err
		}
		for _, f := range in.files {
			p := Portion{Source: f.Source(), Records: s.set.recordsIn(f, shares, records)}
			if sealed.Intake.Kind == bundle.Collection {
				p.Host = f.Host
			}
			all = append(all, &Found{File: f.File, Path: f.path, Input: i, Portion: p})
		}
		if a := in.Archive; a != nil {
			all = append(all, &Found{File: a, Path: in.path, Input: i, Portion: Portion{Source: a.Source()}, Wraps: a.Status == bundle.WhollyRead})
		}
	}
	return all, nil
}
