package detect

import (
	"cmp"
	"slices"

	"exhibit/bundle"
	"exhibit/internal/detect/checks"
	"exhibit/internal/detect/claim"
	"exhibit/internal/evidence/windows"
)

// A kinField names a process or a logon session in a Windows event.
type kinField struct {
	// space keeps a process's id apart from a session's of the same digits.
	space bundle.Text
	// bornIn is the id of the event in which the field names a process or a session that has just started.
	bornIn bundle.Text
}

func kinFieldOf(name bundle.Text) kinField {
	switch name {
	case "ProcessGuid":
		return kinField{"guid", "1"}
	case "ParentProcessGuid", "SourceProcessGuid", "SourceProcessGUID":
		return kinField{space: "guid"}
	case "NewProcessId":
		return kinField{"id", "4688"}
	case "ProcessId":
		return kinField{space: "id"}
	case "TargetLogonId":
		return kinField{"session", "4624"}
	case "LogonId", "SubjectLogonId":
		return kinField{space: "session"}
	}
	return kinField{}
}

// systemIDs are the system's own processes and sessions, and blanks. So much happens in them that sharing one does not
// relate two records.
var systemIDs = []bundle.Text{"", "-", "0x0", "0x4", "0x3e4", "0x3e5", "0x3e7", "0x3E4", "0x3E5", "0x3E7"}

func appendKin(leads []checks.Lead, r *bundle.Record) []checks.Lead {
	if r.Kind != windows.KindEvent {
		return leads
	}
	computer, id, hasGUID := r.Get("Computer"), r.Get("EventID"), false
	for i := range r.Fields {
		f := &r.Fields[i]
		k := kinFieldOf(f.Name)
		// Sysmon gives a process's GUID and then its id. Only the GUID is used, since Windows reuses ids.
		if hasGUID = hasGUID || k.space == "guid"; k.space == "" || k.space == "id" && hasGUID || slices.Contains(systemIDs, f.Value) {
			continue
		}
		key := checks.KeyOf(k.space, computer, f.Value)
		if leads = append(leads, checks.Lead{Role: kin, Key: key}); k.bornIn != "" && k.bornIn == id {
			leads = append(leads, checks.Lead{Role: birth, Key: key})
		}
	}
	return leads
}

const (
	// The heaviest mostSeeds seeds get context. All context together is at most mostContext records and contextWeight
	// bytes.
	mostSeeds, mostContext, contextWeight = 500, 20_000, 32 << 20
	// Seeds below medium weight get context only until mostWithLight seeds have it.
	mostWithLight = 150
	// A seed's context has, on each side of it, the nearest neighbours records in time, and the nearest kinsfolk
	// records in each of its processes and sessions.
	neighbours, kinsfolk = 5, 10
	generations          = 8
)

// findContext keeps the records that explain the seeds: first the starts of their processes and sessions and of those
// processes' ancestors, and then the records nearest in time.
func (t *sifting) findContext() {
	seeds := slices.DeleteFunc(t.seeds, func(s seed) bool { return s.rank == 0 })
	slices.SortStableFunc(seeds, func(a, b seed) int { return cmp.Or(int(b.rank)-int(a.rank), a.number-b.number) })
	seeds = slices.CompactFunc(seeds, func(a, b seed) bool { return a.number == b.number })
	heavy := len(seeds)
	if light := slices.IndexFunc(seeds, func(s seed) bool { return s.rank < claim.MediumRank }); light >= 0 {
		heavy = light
	}
	seeds = seeds[:min(len(seeds), mostSeeds, max(heavy, mostWithLight))]
	if len(seeds) == 0 {
		return
	}
	count, weight := len(t.kept), t.weight
	keep := func(s seed) {
		if len(t.kept)-count < mostContext && t.weight+s.weight-weight <= contextWeight {
			t.keep(s.spot, true)
		}
	}
	children, found := seeds, map[int]bool{}
	for generation := 0; generation < generations && len(children) > 0; generation++ {
		births := neighbourhoodsOf(children, 1, 0)
		t.scanBirths(func(n *note) { births.offer(n, birth) })
		children = nil
		births.each(func(s seed) {
			if keep(s); !found[s.number] {
				children, found[s.number] = append(children, s), true
			}
		})
	}
	all, same := newNeighbourhood(seeds, neighbours, neighbours), neighbourhoodsOf(seeds, kinsfolk, kinsfolk)
	t.scan(func(n *note) {
		all.offer(n)
		same.offer(n, kin)
	})
	all.each(keep)
	same.each(keep)
}

// A neighbourhood finds the records that are nearest in time to each of some seeds, on either side.
type neighbourhood struct {
	seeds []spot
	// before[i] has the latest records between seed i and the previous seed, and after[i] the earliest between it and
	// the next. Both are in order of time.
	before, after         [][]seed
	mostBefore, mostAfter int
	// next is the first seed after the last record that was offered.
	next int
}

func compareSpots(a, b spot) int {
	if a.time != b.time {
		return cmp.Compare(a.time, b.time)
	}
	return a.number - b.number
}

func newNeighbourhood(seeds []seed, before, after int) *neighbourhood {
	l := &neighbourhood{before: make([][]seed, len(seeds)), after: make([][]seed, len(seeds)), mostBefore: before, mostAfter: after}
	for _, s := range seeds {
		l.seeds = append(l.seeds, s.spot)
	}
	slices.SortFunc(l.seeds, compareSpots)
	return l
}

func (l *neighbourhood) offer(n *note) {
	// Logs are mostly in order of time, so a record is likely to fall where the last one did.
	if l.next > 0 && compareSpots(n.spot, l.seeds[l.next-1]) <= 0 || l.next < len(l.seeds) && compareSpots(n.spot, l.seeds[l.next]) >= 0 {
		var isSeed bool
		if l.next, isSeed = slices.BinarySearchFunc(l.seeds, n.spot, compareSpots); isSeed {
			return
		}
	}
	next := l.next
	if next < len(l.seeds) {
		if near := l.before[next]; len(near) < l.mostBefore {
			l.before[next] = l.insert(near, n)
		} else if compareSpots(n.spot, near[0].spot) > 0 {
			l.before[next] = l.insert(near[:copy(near, near[1:])], n)
		}
	}
	if next > 0 && l.mostAfter > 0 {
		if near := l.after[next-1]; len(near) < l.mostAfter {
			l.after[next-1] = l.insert(near, n)
		} else if compareSpots(n.spot, near[len(near)-1].spot) < 0 {
			l.after[next-1] = l.insert(near[:len(near)-1], n)
		}
	}
}

// insert adds a record to a list in order of time. It copies the record's leads only in a search for births, which has
// no mostAfter, since only births are followed further.
func (l *neighbourhood) insert(near []seed, n *note) []seed {
	s := seed{spot: n.spot}
	if l.mostAfter == 0 {
		s = n.seed(0)
	}
	near = append(near, s)
	for i := len(near) - 1; i > 0 && compareSpots(near[i].spot, near[i-1].spot) < 0; i-- {
		near[i], near[i-1] = near[i-1], near[i]
	}
	return near
}

func (l *neighbourhood) each(use func(seed)) {
	for i := range l.seeds {
		for _, s := range slices.Concat(l.before[i], l.after[i]) {
			use(s)
		}
	}
}

// neighbourhoods has a neighbourhood for each process and session of some seeds, in the order of the seeds.
type neighbourhoods struct {
	keys  []checks.Key
	byKey map[checks.Key]*neighbourhood
}

func neighbourhoodsOf(seeds []seed, before, after int) neighbourhoods {
	all, members := neighbourhoods{byKey: map[checks.Key]*neighbourhood{}}, map[checks.Key][]seed{}
	for _, s := range seeds {
		for _, l := range s.leads {
			if l.Role != kin {
				continue
			}
			if members[l.Key] == nil {
				all.keys = append(all.keys, l.Key)
			}
			members[l.Key] = append(members[l.Key], s)
		}
	}
	for key, own := range members {
		all.byKey[key] = newNeighbourhood(own, before, after)
	}
	return all
}

func (all neighbourhoods) offer(n *note, role checks.Role) {
	for i, l := range n.leads {
		if l.Role != role {
			continue
		}
		if own := all.byKey[l.Key]; own != nil && !slices.Contains(n.leads[:i], l) {
			own.offer(n)
		}
	}
}

func (all neighbourhoods) each(use func(seed)) {
	for _, key := range all.keys {
		all.byKey[key].each(use)
	}
}
