package behaviour

import (
	"maps"
	"slices"

	"exhibit/internal/detect/claim"
)

// A Scan calls use with every trace, in the same order each time. A trace is valid only until use returns.
type Scan func(use func(*Trace))

// A Result is what the traces show.
type Result struct {
	sightings []*sighting
	// Story maps a record's number to a story's id. The records of one intrusion's sessions and process trees share an
	// id, which is never 0.
	Story map[int]int
	// Unfollowed counts what there was no room to follow.
	Unfollowed int
	// Unsaid counts the bursts of guessing that led nowhere and have no finding, and Untold the acts that a story had no room for.
	Unsaid, Untold int
}

// A sighting is something that was seen, and will become a finding. It has the time of its first record.
type sighting struct {
	kind    *kind
	records []int
	// count is how often it happened, and last the record of the last time, or 0.
	count, last int
	// failures, accounts and span describe the guessing that the sighting is of, or comes after.
	failures, accounts int
	span               micros
	// isShared is true if the guessing came from an address which many people use.
	isShared bool
}

// These bound the state. What does not fit is counted in [Result.Unfollowed].
const (
	mostKnown     = 200_000
	mostDownloads = 50_000
	mostStarts    = 500
	mostOfAKind   = 100
)

// A following is the state of one call of [Follow].
type following struct {
	*Result
	scan     Scan
	failures int
	// known has the first logon of each account to each host, both from anywhere and from each source. Under anyHost it
	// also has the account's first logon from each source to any host.
	known map[key]point
	// strangers has the first logon of each account to each host from each outside network.
	strangers map[key]*Trace
	// regulars has the first few accounts to log on from each address, in order of time.
	regulars    map[key][]regular
	controllers map[key]bool
	// hostAt has the host that an inside address belongs to.
	hostAt    map[key]key
	downloads map[key]point
	// graves are the traces with a grave finding of their own.
	graves     []Trace
	injections []Trace

	// unaddressed are the bursts of guessing whose address was not logged.
	unaddressed []*burst

	entries   []*entry
	entriesAt map[key][]*entry
	lives     int
	runs      []*run
	processes map[key][]*life
	sessions  map[key][]*life
	stories   []*story
	kinds     map[*kind]int
}

// Follow scans the traces several times, and returns what they show. The traces may come in any order.
func Follow(scan Scan) *Result {
	f := &following{
		Result: &Result{Story: map[int]int{}}, scan: scan, known: map[key]point{}, strangers: map[key]*Trace{}, hostAt: map[key]key{},
		downloads: map[key]point{}, processes: map[key][]*life{}, sessions: map[key][]*life{}, kinds: map[*kind]int{},
		entriesAt: map[key][]*entry{}, regulars: map[key][]regular{}, controllers: map[key]bool{},
	}
	f.survey()
	f.findGuessing()
	f.findComebacks()
	f.findStrangers()
	f.findRuns()
	f.growTrees()
	f.findSessions()
	f.findMovement()
	f.tell()
	return f.Result
}

func (f *following) survey() {
	f.scan(func(t *Trace) {
		switch {
		case t.act == failure:
			f.failures++
		case t.act == logon || t.isCall():
			f.noteLogon(t)
		case t.act == download:
			f.keepFirst(f.downloads, t.file, t.point, mostDownloads)
		case t.act == injection:
			f.injections = appendUpTo(f, f.injections, *t, mostStarts)
		}
		// Past the bound, a grave record still has its own finding. Only its session and its process tree are not
		// followed.
		if t.rank >= claim.GraveRank && len(f.graves) < mostStarts {
			f.graves = append(f.graves, *t)
		}
	})
}

func appendUpTo[T any](f *following, list []T, item T, most int) []T {
	if len(list) == most {
		f.Unfollowed++
		return list
	}
	return append(list, item)
}

// keepFirst stores p in firsts if it is the earliest so far with its key. It adds no key once firsts has limit of them.
func (f *following) keepFirst(firsts map[key]point, k key, p point, limit int) {
	if first, isKnown := firsts[k]; !isKnown && len(firsts) == limit {
		f.Unfollowed++
	} else if !isKnown || p.compare(first) < 0 {
		firsts[k] = p
	}
}

func (f *following) addSighting(k *kind, records ...int) *sighting {
	s := &sighting{kind: k, records: records, count: 1}
	if f.kinds[k]++; f.kinds[k] > mostOfAKind {
		f.Unfollowed++
	} else {
		f.sightings = append(f.sightings, s)
	}
	return s
}

// Records returns, in rising order, the numbers of the records that the findings will quote or the stories hold.
func (r *Result) Records() []int {
	all := slices.Collect(maps.Keys(r.Story))
	for _, s := range r.sightings {
		all = append(all, s.records...)
	}
	slices.Sort(all)
	return slices.Compact(all)
}

// Renumber gives each record the number that it has in the case.
func (r *Result) Renumber(number func(int) int) {
	story := map[int]int{}
	for n, id := range r.Story {
		story[number(n)] = id
	}
	r.Story = story
	for _, s := range r.sightings {
		for i, n := range s.records {
			s.records[i] = number(n)
		}
		if s.last != 0 {
			s.last = number(s.last)
		}
	}
}
