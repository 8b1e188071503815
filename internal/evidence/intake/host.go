package intake

import (
	"context"
	"errors"
	"path"
	"slices"
	"strings"

	"exhibit/bundle"
	"exhibit/internal/evidence/collection"
)

// hosts is the joiner for a host's collection, whose files are kept or dropped whole.
type hosts struct{}

func (hosts) join(files []Portion) Evidence { return Evidence{Portions: files} }

// merge keeps each earlier file, unless the given files have all of its records, as when a log has grown. A log that
// has since lost its oldest events is kept beside its newer version.
func (hosts) merge(ctx context.Context, earlier, given []Portion) (Evidence, error) {
	digests, names := map[bundle.Digest]bool{}, map[bundle.Text]bool{}
	for _, p := range given {
		digests[p.digest()], names[p.File.Value.Name] = true, true
	}
	others := slices.DeleteFunc(slices.Clone(earlier), func(p Portion) bool { return digests[p.digest()] || p.Len() == 0 })
	outgrown, err := outgrownBy(ctx, others, given)
	if err != nil {
		return Evidence{}, err
	}
	carries := false
	earlier = slices.DeleteFunc(earlier, func(p Portion) bool {
		switch {
		case p.digest() == bundle.Digest{}:
			return len(given) > 0
		case digests[p.digest()]:
			return false
		// A file with no records cannot be compared by them, so it is matched by its name.
		case p.Len() == 0 && (names[p.File.Value.Name] || len(given) > 0 && isRepeat(&p)), p.Len() > 0 && outgrown[p.digest()]:
			return true
		}
		carries = true
		return false
	})
	if carries {
		return Evidence{Portions: withoutLostCopies(inPlace(earlier, given, false))}, nil
	}
	originals := map[bundle.Digest]*bundle.Part[bundle.Original]{}
	for _, p := range earlier {
		if p.Original != nil {
			originals[p.digest()] = p.Original
		}
	}
	for i, p := range given {
		if p.Original == nil && p.Status != bundle.OnlyListed {
			given[i].Original = originals[p.digest()]
		}
	}
	return Evidence{Portions: given}, nil
}

// outgrownBy finds the earlier files whose records are all among those of the given ones.
func outgrownBy(ctx context.Context, earlier, given []Portion) (map[bundle.Digest]bool, error) {
	whole, outgrown := slices.DeleteFunc(slices.Clone(earlier), func(p Portion) bool { return p.IsSifted() }), map[bundle.Digest]bool{}
	o, err := overlapOf(ctx, whole, given)
	for i := 0; i < len(whole) && err == nil; i++ {
		outgrown[whole[i].digest()] = o.lost[i] == 0
	}
	for i := 0; i < len(earlier) && err == nil; i++ {
		if earlier[i].IsSifted() {
			outgrown[earlier[i].digest()], err = isStartOfAny(ctx, &earlier[i], given)
		}
	}
	return outgrown, err
}

// isStartOfAny reports whether one of the given files starts with the bytes of a file that a large case kept only some
// records of. Only the bytes can vouch for the records that were not kept.
func isStartOfAny(ctx context.Context, sifted *Portion, given []Portion) (bool, error) {
	was := &sifted.File.Value
	for _, p := range given {
		if p.digest() == was.SHA256 {
			return true, nil
		}
	}
	for _, p := range given {
		if p.Len() >= sifted.Read && path.Base(string(p.File.Value.Name)) == path.Base(string(was.Name)) {
			if starts, err := p.Host.StartsWith(ctx, was); starts || err != nil {
				return starts, err
			}
		}
	}
	return false, nil
}

func isRepeat(p *Portion) bool {
	return strings.HasPrefix(string(p.File.Value.Reason), collection.RepeatReason)
}

// withoutLostCopies drops a file that is carried over from an earlier revision, if a file with the same bytes was read
// in this run.
func withoutLostCopies(all []Portion) []Portion {
	read := map[bundle.Digest]bool{}
	for _, p := range all {
		read[p.digest()] = read[p.digest()] || !p.Carried
	}
	return slices.DeleteFunc(all, func(p Portion) bool { return p.Carried && read[p.digest()] })
}

func (hosts) adds(ctx context.Context, files []Portion, other Portion) (bool, error) {
	for from := 0; from < other.Len(); from += mostMarks {
		marks, err := marksOf(ctx, &other, from, mostMarks)
		if err != nil {
			return false, err
		}
		if o, err := findOverlap(ctx, [][]mark{marks}, files); err != nil || o.lost[0] > 0 {
			return true, err
		}
	}
	return false, nil
}

// An overlap is the result of looking for the records of some files in other files.
type overlap struct {
	// sought counts the records that were looked for. lost counts, for each file that they came from, those that were
	// not found.
	sought int
	lost   []int
	// hasMore is true for each searched file that also has a record which was not looked for.
	hasMore []bool
}

// mostMarks is enough for any sealed case.
const mostMarks = bundle.MaxRecords

// overlapOf looks for the records of first in others. If first has more records than a bundle can hold, only the start
// of each file is looked for.
func overlapOf(ctx context.Context, first, others []Portion) (_ overlap, err error) {
	marks, total := make([][]mark, len(first)), 0
	for i := range first {
		total += first[i].Len()
	}
	for i := 0; i < len(first) && err == nil; i++ {
		marks[i], err = marksOf(ctx, &first[i], 0, 1+int(int64(first[i].Len())*mostMarks/int64(max(total, mostMarks))))
	}
	if err != nil {
		return overlap{}, err
	}
	return findOverlap(ctx, marks, others)
}

var errEnough = errors.New("there are enough marks")

func marksOf(ctx context.Context, p *Portion, from, most int) (marks []mark, _ error) {
	if p.Len() == 0 {
		return nil, nil
	}
	err := p.Host.Scan(ctx, func(first int, records []bundle.Record) func() error {
		var some []mark
		for i := max(from-first, 0); i < len(records) && first+i < from+most; i++ {
			some = append(some, contentOf(&records[i]))
		}
		return func() error {
			if marks = append(marks, some...); len(marks) == most {
				return errEnough
			}
			return nil
		}
	})
	if errors.Is(err, errEnough) {
		err = nil
	}
	return marks, err
}

func findOverlap(ctx context.Context, marks [][]mark, files []Portion) (overlap, error) {
	o, places := overlap{lost: make([]int, len(marks)), hasMore: make([]bool, len(files))}, map[mark]int{}
	for _, m := range slices.Concat(marks...) {
		places[m] = o.sought
		o.sought++
	}
	found := make([]bool, o.sought)
	for i := range files {
		if o.sought == 0 || files[i].Len() == 0 {
			continue
		}
		err := files[i].Host.Scan(ctx, func(_ int, records []bundle.Record) func() error {
			var hits []int
			for j := range records {
				if at, isSought := places[contentOf(&records[j])]; isSought {
					hits = append(hits, at)
				}
			}
			return func() error {
				for _, at := range hits {
					found[at] = true
				}
				o.hasMore[i] = o.hasMore[i] || len(hits) < len(records)
				return nil
			}
		})
		if err != nil {
			return o, err
		}
	}
	for i, own := range marks {
		for _, m := range own {
			if !found[places[m]] {
				o.lost[i]++
			}
		}
	}
	return o, nil
}
