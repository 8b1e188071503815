package intake

import (
	"cmp"
	"context"
	"slices"

	"exhibit/bundle"
	"exhibit/internal/evidence/collection"
	"exhibit/internal/evidence/coverage"
	"exhibit/internal/evidence/guide"
)

// A Portion is what one file gives to one case.
type Portion struct {
	bundle.Source
	// An export's records are in Records, and a host's in Host. Their Source is not set.
	Records []bundle.Record
	Host    *collection.Records
	// Sealed is true if an earlier revision lists the file. Carried is true if the records come from that revision, and
	// not from reading the file in this run.
	Sealed, Carried bool
}

func (p *Portion) digest() bundle.Digest { return p.File.Value.SHA256 }

// Len returns the number of records at hand.
func (p *Portion) Len() int {
	if p.Host != nil {
		return p.Host.Count
	}
	return len(p.Records)
}

// Count returns the number of records at hand in some files.
func Count(files []Portion) (n int) {
	for i := range files {
		n += files[i].Len()
	}
	return n
}

// IsSifted reports whether the portion has only those of a file's records that a large case kept.
func (p *Portion) IsSifted() bool { return p.Len() < p.Read }

// PortionsOf splits a sealed case's evidence by file.
func PortionsOf(c *bundle.Case) []Portion {
	sources := coverage.Evidence(c)
	portions := make([]Portion, len(sources))
	for i := range c.Records {
		r := c.Records[i].Value
		p := &portions[r.Source-1]
		r.Source = 0
		p.Records = append(p.Records, r)
	}
	for i, s := range sources {
		p := &portions[i]
		if p.Source = s; c.Intake.Kind == bundle.Collection {
			p.Host, p.Records = collection.Hold(p.Records), nil
		}
	}
	return portions
}

// Evidence is a case's files, the oldest first.
type Evidence struct {
	Portions []Portion
	// Renewed counts the records of an earlier revision that were replaced by newer versions.
	Renewed int
}

// Sources lists the files. Each part is a fresh copy, since sealing numbers the parts and must not change an earlier
// revision's.
func (e Evidence) Sources() []bundle.Source {
	const mostOriginals = 2000 // each is a member, and those are counted
	sources, included, room := make([]bundle.Source, len(e.Portions)), 0, collection.MostOriginals
	for i, p := range e.Portions {
		sources[i] = bundle.Source{Status: p.Status, More: p.More, File: bundle.Hold(p.File.Value)}
		// Format 1 allowed a source to be sealed as read whole beside refused entries.
		if p.File.Value.Refused > 0 {
			sources[i].Status = cmp.Or(p.Status, bundle.PartlyRead)
		}
		if p.Original != nil && included < mostOriginals && len(p.Original.Value.Data) <= room {
			sources[i].Original, included, room = new(bundle.Hold(p.Original.Value)), included+1, room-len(p.Original.Value.Data)
		}
	}
	return sources
}

// A joiner knows how the files of one kind of case go together.
type joiner interface {
	merge(ctx context.Context, earlier, given []Portion) (Evidence, error)
	join(files []Portion) Evidence
	adds(ctx context.Context, files []Portion, other Portion) (bool, error)
}

func joinerOf(kind string) joiner {
	if kind == bundle.Collection {
		return hosts{}
	}
	return exports{}
}

// Merge returns a case's evidence once some files are added to what it had, which
// may be nothing. Adding files run by run gives what adding them all at once does.
func Merge(ctx context.Context, kind string, earlier, given []Portion) (Evidence, error) {
	return joinerOf(kind).merge(ctx, slices.Clone(earlier), slices.Clone(given))
}

// Join returns the evidence of a case that lists exactly these files.
func Join(kind string, files []Portion) Evidence { return joinerOf(kind).join(files) }

// Adds reports whether a run that was given other, besides a case's files, would have had to list it. That shows
// whether a sealer left a file out.
func Adds(ctx context.Context, kind string, files []Portion, other Portion) (bool, error) {
	return joinerOf(kind).adds(ctx, files, other)
}

// exports is the joiner for exported incidents, which are joined item by item: the newest form of each stands.
type exports struct{}

func (x exports) merge(_ context.Context, earlier, given []Portion) (Evidence, error) {
	if len(earlier) == 0 {
		return x.first(given), nil
	}
	return x.join(inPlace(earlier, withoutOldRepeats(earlier, given), true)), nil
}

func (x exports) first(given []Portion) Evidence {
	if len(given) == 1 {
		return Evidence{Portions: given}
	}
	return x.join(given)
}

func (exports) join(files []Portion) (e Evidence) {
	e.Portions, e.Renewed = newestForms(files)
	return e
}

// inPlace merges the given files into the earlier revision's list. A file that the revision had keeps its place, and a
// new file comes last. With keepOrder, a new file that was given before a known one goes before it, since the order may
// say which is the newer.
func inPlace(earlier, given []Portion, keepOrder bool) (all []Portion) {
	places := map[bundle.Digest][]int{}
	for i := range earlier {
		earlier[i].Sealed, earlier[i].Carried = true, true
		places[earlier[i].digest()] = append(places[earlier[i].digest()], i)
	}
	before := make([][]Portion, len(earlier))
	var added []Portion
	for _, p := range given {
		free := places[p.digest()]
		if len(free) == 0 || p.digest() == (bundle.Digest{}) {
			added = append(added, p)
			continue
		}
		p.Sealed, p.Original = true, cmp.Or(p.Original, earlier[free[0]].Original)
		if earlier[free[0]], places[p.digest()] = p, free[1:]; keepOrder {
			before[free[0]], added = added, nil
		}
	}
	// Carried records win against every file before them, so a new file must come after the last carried one.
	carried := len(earlier)
	for carried > 0 && !earlier[carried-1].Carried {
		carried--
	}
	all = slices.Concat(earlier[:carried], slices.Concat(before[:carried]...))
	for i := carried; i < len(earlier); i++ {
		all = append(append(all, before[i]...), earlier[i])
	}
	return append(all, added...)
}

// Exported returns the records of a case from exports, in the order that one file would have them in.
func (e Evidence) Exported() (all []bundle.Part[bundle.Record]) {
	for i, p := range e.Portions {
		all = slices.Grow(all, len(p.Records))
		for _, r := range p.Records {
			r.Source = i + 1
			all = append(all, bundle.Hold(r))
		}
	}
	if n := len(all); n > 0 && all[0].Value.Source != all[n-1].Value.Source {
		compare := compareExported
		if all[0].Value.Kind == guide.Kind {
			compare = guide.Compare
		}
		sortStably(all, func(a, b *bundle.Part[bundle.Record]) int { return compare(&a.Value, &b.Value) })
	}
	return all
}

// compareExported puts the incident first, and then each alert with its evidence, whichever files they are in.
func compareExported(a, b *bundle.Record) int {
	levels := []bundle.Text{"incident", "alert", "evidence"}
	x, y := slices.Index(levels, a.Get("Level")), slices.Index(levels, b.Get("Level"))
	return cmp.Or(min(x, 1)-min(y, 1), a.Time.Compare(b.Time), cmp.Compare(a.Get("AlertId"), b.Get("AlertId")), x-y)
}

// sortStably sorts indexes and then moves each item once, since records are large.
func sortStably[T any](list []T, compare func(a, b *T) int) {
	was, order := slices.Clone(list), make([]int, len(list))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(i, j int) int { return cmp.Or(compare(&was[i], &was[j]), i-j) })
	for i, from := range order {
		list[i] = was[from]
	}
}
