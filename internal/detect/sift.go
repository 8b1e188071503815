package detect

import (
	"context"
	"maps"
	"slices"

	"exhibit/bundle"
	"exhibit/internal/detect/checks"
	"exhibit/internal/detect/sigma"
	"exhibit/internal/evidence/collection"
	"exhibit/internal/evidence/coverage"
)

// MostWeight is about the most bytes of records that a bundle can hold, beside all else in it.
const MostWeight = bundle.MaxSize / 4 * 3

// A sifting is the state of one call of [Sieve.Sift].
type sifting struct {
	Sieve
	ctx   context.Context
	files []*collection.Records
	// err is the first error from a scan. Once it is set, further scans do nothing.
	err    error
	census Census

	// kept has the number of each record to keep. The value is true if the record is kept only as context.
	kept   map[int]bool
	weight int64
	seeds  []seed
	calls  int
	// hasScripts is true if any record is a part of a script.
	hasScripts bool
	// hasTicks is true if any note has a tick. The ticks of scripts in several parts are in no note, but in
	// scriptTicks.
	hasTicks    bool
	scriptTicks []sigma.Tick
}

// A seed is a record that a finding may quote.
type seed struct {
	spot
	rank   byte
	leads  []checks.Lead
	beside []spot
}

func (n *note) seed(rank byte) seed { return seed{n.spot, rank, slices.Clone(n.leads), n.beside} }

// Sift returns, for each file, the numbers of the records to keep, and what the checks need to know of the other
// records. A file that gave no records may be nil. With fill, Sift also keeps further records, in their order, for as
// long as a bundle has room.
func (s Sieve) Sift(ctx context.Context, files []*collection.Records, fill bool) ([][]int, *Census, error) {
	t := &sifting{Sieve: s, ctx: ctx, files: files, kept: map[int]bool{}}
	t.census.Matches, t.census.Steady = map[checks.Key]int{}, map[checks.Key]bool{}
	t.survey()
	t.findBursts()
	t.findBehaviour()
	t.findBeacons()
	t.findWitnesses()
	t.findContext()
	t.completeScripts()
	if fill {
		t.scan(func(n *note) {
			if len(t.kept) < bundle.MaxRecords && t.weight+n.weight <= MostWeight {
				t.keep(n.spot, true)
			}
		})
	}
	if t.err != nil {
		return nil, nil, t.err
	}
	numbers, rest, first := make([][]int, len(files)), slices.Sorted(maps.Keys(t.kept)), 0
	t.renumberBursts(rest)
	t.renumberBehaviour(rest)
	for i, f := range files {
		kinds, end := coverage.Kinds(nil), first
		if f != nil {
			kinds, end = f.Kinds, first+f.Count
		}
		for ; len(rest) > 0 && rest[0] < end; rest = rest[1:] {
			numbers[i], t.census.IsContext = append(numbers[i], rest[0]-first), append(t.census.IsContext, t.kept[rest[0]])
		}
		t.census.Kinds, first = append(t.census.Kinds, kinds), end
	}
	return numbers, &t.census, nil
}

// scan calls use with every note, in order. A note is valid only until use returns.
func (t *sifting) scan(use func(*note)) {
	t.eachStretch(func(n *note, _, _, all noteReader) {
		for ; len(all) > 0; n.number++ {
			all.read(n)
			use(n)
		}
	})
}

// scanBirths is scan for the records that start a process or a session, without their matches.
func (t *sifting) scanBirths(use func(*note)) {
	t.eachStretch(func(n *note, _, births, _ noteReader) {
		for first := n.number; len(births) > 0; {
			n.number = first + births.number()
			births.read(n)
			use(n)
		}
	})
}

// eachStretch calls use with the three sections of each stretch's notes, and with a note that is set to the file and
// the number of the stretch's first record. It also adds up the tallies.
func (t *sifting) eachStretch(use func(n *note, traces, births, all noteReader)) {
	var n note
	first := 0
	t.census.Tallies = checks.Tallies{}
	for file, f := range t.files {
		if f == nil || t.err != nil {
			continue
		}
		t.err = f.Notes(t.ctx, t.Sieve, func(notes []byte) {
			w := noteReader(notes)
			for i := range t.census.Tallies {
				t.census.Tallies[i] += w.number()
			}
			count, traces, births := w.number(), w.number(), w.number()
			n.file, n.number, first = file, first, first+count
			use(&n, w[:traces], w[traces:traces+births], w[traces+births:])
		})
	}
}

func (t *sifting) keep(s spot, asContext bool) {
	isContext, known := t.kept[s.number]
	if t.kept[s.number] = asContext && (isContext || !known); !known {
		t.weight += s.weight
	}
}

func (t *sifting) addSeed(s seed) {
	t.keep(s.spot, false)
	for _, quoted := range s.beside {
		t.keep(quoted, false)
	}
	t.seeds = append(t.seeds, s)
}

// addSeeds makes a seed of each record whose number is in ranks, with that rank.
func (t *sifting) addSeeds(ranks map[int]byte) {
	if len(ranks) == 0 {
		return
	}
	t.scan(func(n *note) {
		if rank := ranks[n.number]; rank > 0 {
			t.addSeed(n.seed(rank))
		}
	})
}

// numberInCase returns the number, from 1, that a kept record has in the case. kept has the numbers of all kept
// records, in rising order.
func numberInCase(kept []int, number int) int {
	at, _ := slices.BinarySearch(kept, number)
	return at + 1
}

// For these roles, the first record with each key is kept from each file. mostFirsts bounds how many records that is.
var mostFirsts = [birth + 1]int{checks.Ransomed: 5, checks.StartsFile: 10_000, milestone: 2000}

// survey is the first scan. It finds the records that the findings can be made from.
func (t *sifting) survey() {
	var firsts [len(mostFirsts)]int
	seen, all, file := map[sighting]bool{}, pools{matches: t.census.Matches}, -1
	var last spot
	t.scan(func(n *note) {
		// A file's first and last records show what time it covers.
		if n.file != file {
			if t.keep(n.spot, true); file >= 0 {
				t.keep(last, true)
			}
		}
		file, last = n.file, n.spot
		t.hasTicks = t.hasTicks || len(n.ticks) > 0
		isNeeded := false
		for _, l := range n.leads {
			switch {
			case l.Role == checks.Whole:
				isNeeded = true
			case l.Role == checks.Call:
				t.calls++
			case l.Role == script:
				t.hasScripts = true
			case isNeeded || mostFirsts[l.Role] == 0 || seen[sighting{l, file, 0}]:
			case firsts[l.Role] < mostFirsts[l.Role]:
				firsts[l.Role]++
				seen[sighting{l, file, 0}], isNeeded = true, true
			case l.Role == checks.StartsFile:
				t.census.Unfollowed++
			}
		}
		if isNeeded {
			t.addSeed(n.seed(0))
		}
		for i := range n.matches {
			all.offer(n, &n.matches[i])
		}
	})
	if file >= 0 {
		t.keep(last, true)
	}
	t.offerScripts(&all)
	for _, s := range all.chosen() {
		t.addSeed(s)
	}
}

// A sighting is a lead in one file, in a record whose heaviest match has that rank.
type sighting struct {
	checks.Lead
	file int
	rank byte
}

// subjects has, for each subject, a bit for each origin that names it.
type subjects map[checks.Key]byte

// hasAnother reports whether a lead's subject is also named by an origin other than the lead's own.
func (s subjects) hasAnother(lead checks.Key) bool {
	return s[lead&^originBits]&^(1<<(lead&originBits)) != 0
}

// sought returns the programs that the seeds set to start by themselves, and the subjects that the seeds are about.
func (t *sifting) sought() (started map[checks.Key]bool, origins subjects) {
	started, origins = map[checks.Key]bool{}, subjects{}
	for _, s := range t.seeds {
		for _, l := range s.leads {
			switch l.Role {
			case checks.StartsFile:
				started[l.Key] = true
			case subject:
				origins[l.Key&^originBits] |= 1 << (l.Key & originBits)
			}
		}
	}
	return started, origins
}

// findWitnesses keeps what other sources say about the seeds. From each file it keeps the first record that names a
// program which a seed sets to start, and the first match of each rank on a seed's subject.
func (t *sifting) findWitnesses() {
	const mostWitnesses = 50_000
	started, origins := t.sought()
	if len(started)+len(origins) == 0 {
		return
	}
	seen := map[sighting]bool{}
	t.scan(func(n *note) {
		rank := byte(0)
		for i := range n.matches {
			rank = max(rank, n.matches[i].rank)
		}
		for _, l := range n.leads {
			bears := l.Role == checks.NamesFile && started[l.Key] || l.Role == subject && rank > 0 && origins.hasAnother(l.Key)
			switch s := (sighting{l, n.file, rank}); {
			case !bears || seen[s]:
			case len(seen) == mostWitnesses:
				t.census.Unfollowed++
			default:
				seen[s] = true
				t.addSeed(n.seed(rank))
			}
		}
	})
}
