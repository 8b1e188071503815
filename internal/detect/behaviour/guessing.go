package behaviour

import (
	"cmp"
	"maps"
	"slices"

	"exhibit/internal/detect/party"
)

const (
	// A burst is the failures from one source with no pause this long.
	longestPause = 30 * minute
	// It is guessing from manyFailures on, or from fewFailures if they come faster than one in each quickPace.
	manyFailures, fewFailures, quickPace = 10, 5, 15 * second
	// It is spraying from fewestSprayed accounts on, or twice as many if it comes from several sources.
	fewestSprayed = 5
	// No person fails sureFailures times and then gets in from an address that the account never used.
	sureFailures = 20
	// A logon follows a burst if it comes within this of its end.
	afterBurst = 15 * minute
	// A burst remembers so many of its accounts.
	mostAccounts = 32
)

// failuresInATurn bounds memory. The sources are dealt out over as many turns as that takes.
var failuresInATurn = 250_000

// A burst is failures from one source or, if it is scattered, at one host from any.
type burst struct {
	source      key
	first, last point
	counts      [party.Logs]int32
	accounts    []key
	host        key
	way         party.Way
	is          flags
	hasAddress  bool
	isScattered bool
	// successes are the first logons of each account from its source while it lasted.
	successes []Trace
}

func (b *burst) failures() int { return int(slices.Max(b.counts[:])) }

func (b *burst) addAccount(account key) {
	if account != 0 && len(b.accounts) < mostAccounts && !slices.Contains(b.accounts, account) {
		b.accounts = append(b.accounts, account)
	}
}

func (b *burst) add(other *burst) {
	if other.first.compare(b.first) < 0 {
		b.first = other.first
	}
	if other.last.compare(b.last) > 0 {
		b.last = other.last
	}
	for i, n := range other.counts {
		b.counts[i] += n
	}
	for _, account := range other.accounts {
		b.addAccount(account)
	}
}

func (b *burst) isSpray() bool { return len(b.accounts) >= fewestSprayed }

func (b *burst) isGuessing() bool {
	n := b.failures()
	if b.isScattered {
		return len(b.accounts) >= 2*fewestSprayed
	}
	return b.isSpray() || n >= manyFailures || n >= fewFailures && b.way != party.Console && b.last.time-b.first.time < micros(n)*quickPace
}

func (b *burst) covers(t *Trace, after micros) bool {
	return b.first.compare(t.point) <= 0 && t.time <= b.last.time+after
}

type bursts map[key][]*burst

// around returns the one of a source, whose bursts are in order of time, that a trace is in or just after.
func (all bursts) around(source key, t *Trace, after micros) *burst {
	own := all[source]
	next, isFirst := slices.BinarySearchFunc(own, t.point, func(b *burst, p point) int { return b.first.compare(p) })
	if isFirst {
		next++
	}
	if next > 0 && own[next-1].covers(t, after) {
		return own[next-1]
	}
	return nil
}

// findGuessing looks at each source, and then at each host for what came from many.
func (f *following) findGuessing() {
	var told []*burst
	turns := (f.failures + failuresInATurn - 1) / failuresInATurn
	explained := bursts{}
	for _, isScattered := range []bool{false, true} {
		for turn := range turns {
			sourceOf := func(t *Trace) (key, bool) {
				source := t.source()
				if isScattered {
					source = t.host
				}
				return source, int(join(source)>>33)%turns == turn && (!isScattered || t.act != failure || explained.around(t.source(), t, 0) == nil)
			}
			found := f.gather(sourceOf, isScattered)
			f.findSuccesses(found, sourceOf)
			for _, source := range slices.Sorted(maps.Keys(found)) {
				told = append(told, slices.DeleteFunc(slices.Clone(found[source]), (*burst).isGateway)...)
				if !isScattered && len(explained) < mostKnown {
					explained[source] = found[source]
				}
			}
			told = f.chooseBursts(told)
		}
	}
	for _, b := range told {
		f.tellBurst(b)
	}
}

// gather counts failures in slots of time, so that neither their order nor their number matters, and then joins the slots.
func (f *following) gather(sourceOf func(*Trace) (key, bool), isScattered bool) bursts {
	type slot struct {
		source key
		number micros
	}
	slots := map[slot]*burst{}
	f.scan(func(t *Trace) {
		if t.act != failure {
			return
		}
		source, isWanted := sourceOf(t)
		if !isWanted {
			return
		}
		at := slot{source, t.time / longestPause}
		b := slots[at]
		if b == nil {
			b = &burst{source: source, first: t.point, last: t.point, host: t.host, way: t.way, is: t.is, hasAddress: t.address != 0, isScattered: isScattered}
			slots[at] = b
		}
		one := burst{first: t.point, last: t.point}
		one.counts[t.log] = int32(t.times)
		b.add(&one)
		b.addAccount(t.account)
	})
	var joined []*burst
	for _, b := range slices.SortedFunc(maps.Values(slots), func(a, b *burst) int { return cmp.Or(cmp.Compare(a.source, b.source), a.first.compare(b.first)) }) {
		// Everyone's mistakes at a host never pause, so those are judged slot by slot.
		if last := len(joined) - 1; last >= 0 && joined[last].source == b.source && b.first.time-joined[last].last.time < longestPause &&
			(!isScattered || b.last.time-joined[last].first.time < longestPause) {
			joined[last].add(b)
		} else {
			joined = append(joined, b)
		}
	}
	found := bursts{}
	for _, b := range joined {
		if b.isGuessing() {
			found[b.source] = append(found[b.source], b)
		}
	}
	return found
}

func (f *following) findSuccesses(found bursts, sourceOf func(*Trace) (key, bool)) {
	if len(found) == 0 {
		return
	}
	f.scan(func(t *Trace) {
		if t.act != logon || t.has(byKey) {
			return
		}
		// One log gives a machine's address, and another only its name.
		source, _ := sourceOf(t)
		b := found.around(source, t, afterBurst)
		if b == nil && t.station != 0 {
			b = found.around(t.station, t, afterBurst)
		}
		if b == nil {
			return
		}
		at := slices.IndexFunc(b.successes, func(s Trace) bool { return s.account == t.account })
		if at < 0 && len(b.successes) < mostAccounts {
			b.successes = append(b.successes, *t)
		} else if at >= 0 && isBetterWitness(t, &b.successes[at]) {
			b.successes[at] = *t
		}
	})
}

// isBetterWitness prefers the earlier of two logons, but the logon itself to the check of its password a moment before.
func isBetterWitness(a, b *Trace) bool {
	if apart := a.time - b.time; -5*second < apart && apart < 5*second && (a.session == 0) != (b.session == 0) {
		return a.session != 0
	}
	return a.compare(b.point) < 0
}

// isGateway is true where many people log on from one address, and some of them mistype.
func (b *burst) isGateway() bool { return b.isSpray() && 2*len(b.successes) >= len(b.accounts) }

// wins returns the logons that the burst may have led to.
func (b *burst) wins() []Trace {
	return slices.DeleteFunc(slices.Clone(b.successes), func(t Trace) bool {
		return b.isScattered || !b.isSpray() && (b.failures() < manyFailures || len(b.accounts) > 0 && !slices.Contains(b.accounts, t.account))
	})
}

// chooseBursts keeps those that led somewhere, and then the largest. An exposed server has thousands.
func (f *following) chooseBursts(all []*burst) []*burst {
	const mostInVain = 20
	slices.SortFunc(all, func(a, b *burst) int {
		return cmp.Or(min(len(b.wins()), 1)-min(len(a.wins()), 1), cmp.Compare(a.is&outside, b.is&outside), b.failures()-a.failures(), a.first.compare(b.first))
	})
	won := 0
	for won < min(len(all), mostOfAKind) && len(all[won].wins()) > 0 {
		won++
	}
	kept := min(len(all), won+mostInVain)
	f.Unsaid += len(all) - kept
	return all[:kept]
}

func (f *following) tellBurst(b *burst) {
	wins, k := b.wins(), guessing
	switch isNoise := b.way == party.Remote && b.is&onWindows == 0 && (b.is&outside != 0 || b.isScattered) && len(wins) == 0; {
	case isNoise:
		k = knocking
	case b.isScattered:
		k = scattered
	case b.isSpray():
		k = spraying
	}
	describe := func(s *sighting) {
		s.failures, s.accounts, s.span = b.failures(), len(b.accounts), b.last.time-b.first.time
	}
	s := f.see(k, b.first.number, b.last.number)
	s.count, s.last = b.failures(), b.last.number
	describe(s)
	if !b.hasAddress && b.way != party.Console && b.failures() >= manyFailures && !b.isScattered {
		f.unaddressed = append(f.unaddressed, b)
	}
	for _, t := range wins {
		first, isKnown := f.known[join(t.host, t.account, t.source())]
		k := guessed
		switch {
		// The source's own failures of that account, as from a stored password that was changed, end so too.
		case isKnown && first.compare(b.first) < 0 || t.source() == t.host:
			describe(f.see(recovered, t.number, b.first.number))
			continue
		case t.has(outside) && t.way != party.Cloud && b.failures() >= sureFailures:
			k = surelyGuessed
		}
		describe(f.enter(k, &t, b.first.number).sighting)
	}
}
