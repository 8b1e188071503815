package detect

import (
	"cmp"
	"math"
	"slices"

	"exhibit/internal/detect/checks"
)

const (
	// MostOfAFamily bounds the findings of one family, so that a noisy rule cannot bury the rest.
	MostOfAFamily = 20
	// Once there are MostFindings findings, each further family gets only one.
	MostFindings = 2000
	// mostNamed bounds, for each rank, the families whose names come from the evidence, such as a sensor's signatures.
	mostNamed = 8000
)

// A pool holds the matches of one family and one rank that differ most from each other. So no number of lighter matches
// can displace a heavier one, and no number of similar matches can displace an unusual one.
type pool struct {
	poolKey
	members []member
	// Of the two members that are most alike, twin is the index of the later, and closest is their distance.
	twin, closest int
}

type poolKey struct {
	family checks.Key
	rank   byte
}

type member struct {
	seed
	sketch Sketch
}

func (p *pool) offer(n *note, m *match) {
	if len(p.members) == MostOfAFamily {
		for i := range p.members {
			if m.sketch.Distance(&p.members[i].sketch) <= p.closest {
				return
			}
		}
		p.members = slices.Delete(p.members, p.twin, p.twin+1)
	}
	if p.members = append(p.members, member{n.seed(m.rank), m.sketch}); len(p.members) == MostOfAFamily {
		p.findTwin()
	}
}

func (p *pool) findTwin() {
	p.closest = math.MaxInt
	for j := range p.members {
		for i := range j {
			if d := p.members[i].sketch.Distance(&p.members[j].sketch); d <= p.closest {
				p.twin, p.closest = j, d
			}
		}
	}
}

// pools has all the pools of a case.
type pools struct {
	all   []*pool
	byKey map[poolKey]*pool
	// matches counts each family's matches. named counts, for each rank, the families whose names come from the
	// evidence.
	matches map[checks.Key]int
	named   [math.MaxUint8]int
}

func (all *pools) offer(n *note, m *match) {
	key := poolKey{m.family, m.rank}
	if m.isNamed && all.byKey[key] == nil {
		if all.named[key.rank]++; all.named[key.rank] > mostNamed {
			key.family = 0
		}
	}
	p := all.byKey[key]
	if p == nil {
		if p = (&pool{poolKey: key}); all.byKey == nil {
			all.byKey = map[poolKey]*pool{}
		}
		all.all, all.byKey[key] = append(all.all, p), p
	}
	all.matches[key.family]++
	p.offer(n, m)
}

// chosen returns the pools' members that can become findings, the heaviest first.
func (all *pools) chosen() (seeds []seed) {
	slices.SortStableFunc(all.all, func(a, b *pool) int {
		return cmp.Or(int(b.rank)-int(a.rank), a.members[0].number-b.members[0].number, cmp.Compare(a.family, b.family))
	})
	spare, taken := max(MostFindings-len(all.matches), 0), map[checks.Key]int{}
	for _, p := range all.all {
		if taken[p.family] == 0 {
			spare++
		}
		room := min(MostOfAFamily-taken[p.family], spare, len(p.members))
		for room > 0 && len(p.members) > room {
			p.findTwin()
			p.members = slices.Delete(p.members, p.twin, p.twin+1)
		}
		for _, m := range p.members[:room] {
			seeds = append(seeds, m.seed)
		}
		spare, taken[p.family] = spare-room, taken[p.family]+room
	}
	return seeds
}
