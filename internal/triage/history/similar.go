package history

import (
	"cmp"
	"slices"

	"exhibit/bundle"
)

// An index finds similar incidents. It is given outlines, and so has no grade to
// give away. It never looks beyond an incident's own organisation.
type index struct {
	// The incidents of cell n are members[starts[n]:starts[n+1]], by time.
	members []*outline
	starts  []int
}

var indexed = [...]scope{ownTitle, ownDetector}

func newIndex(l *layout, outlines []*outline) *index {
	type entry struct{ cell, example int32 }
	var entries []entry
	for i := range outlines {
		for _, p := range l.pathsOf(i) {
			for _, s := range indexed {
				entries = append(entries, entry{p[s], int32(i)})
			}
		}
	}
	slices.SortFunc(entries, func(a, b entry) int {
		if a.cell != b.cell {
			return cmp.Compare(a.cell, b.cell)
		}
		return compareTimes(outlines[a.example], outlines[b.example])
	})
	entries = slices.Compact(entries)
	x := &index{make([]*outline, len(entries)), make([]int, len(l.cells)+2)}
	for i, e := range entries {
		x.members[i] = outlines[e.example]
		x.starts[e.cell+1]++
	}
	for n := 1; n < len(x.starts); n++ {
		x.starts[n] += x.starts[n-1]
	}
	return x
}

func compareTimes(a, b *outline) int {
	return cmp.Or(cmp.Compare(a.time, b.time), cmp.Compare(a.id, b.id))
}

// similar ranks incidents that share a detector by the share of kinds of alert
// that they have in common, and then by nearness in time.
func (x *index) similar(o *outline, paths []path) []bundle.Text {
	// These bound the work, however large the incident or the history.
	const mostKinds, reach = 16, bundle.MaxSimilar + 1
	type candidate struct {
		*outline
		shared, either, apart int64
	}
	var candidates []candidate
	met := map[bundle.Text]bool{o.id: true}
	for _, p := range paths[:min(len(paths), mostKinds)] {
		for _, s := range indexed {
			list := x.members[x.starts[p[s]]:x.starts[p[s]+1]]
			at, _ := slices.BinarySearchFunc(list, o, compareTimes)
			for _, other := range list[max(at-reach, 0):min(at+reach, len(list))] {
				if !met[other.id] {
					met[other.id] = true
					shared := sharedKinds(o.kinds, other.kinds)
					either := int64(len(o.kinds)+len(other.kinds)) - shared
					candidates = append(candidates, candidate{other, shared, either, max(o.time-other.time, other.time-o.time)})
				}
			}
		}
	}
	slices.SortFunc(candidates, func(a, b candidate) int {
		return cmp.Or(cmp.Compare(b.shared*a.either, a.shared*b.either), cmp.Compare(a.apart, b.apart), cmp.Compare(a.id, b.id))
	})
	var ids []bundle.Text
	for _, c := range candidates[:min(len(candidates), bundle.MaxSimilar)] {
		ids = append(ids, ownID(c.id))
	}
	return ids
}

func sharedKinds(a, b []*Kind) (shared int64) {
	if len(a) > len(b) {
		a, b = b, a
	}
	for _, k := range a {
		if _, found := slices.BinarySearchFunc(b, k, compareKinds); found {
			shared++
		}
	}
	return shared
}
