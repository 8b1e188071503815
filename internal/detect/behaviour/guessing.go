package behaviour

import (
	"cmp"
	"maps"
	"math/bits"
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
	// Failures of fewer accounts from several sources are guessing from this many on.
	swarmFailures = 100
	// No person fails sureFailures times and then gets in from an address that the account never used.
	sureFailures = 20
	// A stored password that is out of date fails for retrying or longer, and no faster than once in each storedPace.
	retrying, storedPace = hour, minute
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
	isScattered bool
	origin
	// successes are the first logons of each account from its source while it lasted.
	successes []Trace
	// gotIn has a bit for each of its accounts that logged on meanwhile.
	gotIn uint32
	// gaveDesktop is true if any of those was to a desktop or a shell.
	gaveDesktop bool
}

// An origin is what a burst's first failure says of it.
type origin struct {
	host       key
	way        party.Way
	is         flags
	hasAddress bool
}

func (b *burst) failures() int { return int(slices.Max(b.counts[:])) }

func (b *burst) addAccount(account key) {
	// Those with the lowest keys are a fair sample, and the same in any order.
	if at, isKnown := slices.BinarySearch(b.accounts, account); account != 0 && !isKnown && at < mostAccounts {
		b.accounts = slices.Insert(b.accounts[:min(len(b.accounts), mostAccounts-1)], at, account)
	}
}

func (b *burst) add(other *burst) {
	if other.first.compare(b.first) < 0 {
		b.first, b.origin = other.first, other.origin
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

func (b *burst) isWideSpray() bool { return len(b.accounts) >= 2*fewestSprayed }

func (b *burst) span() micros { return b.last.time - b.first.time }

// isSlowerThan goes by the mean time for a failure.
func (b *burst) isSlowerThan(pace micros) bool { return b.span() >= micros(b.failures())*pace }

func (b *burst) isGuessing() bool {
	n := b.failures()
	if b.isScattered {
		return b.isWideSpray() || n >= swarmFailures
	}
	return b.isSpray() || n >= manyFailures || n >= fewFailures && b.way != party.Console && !b.isSlowerThan(quickPace)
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
	// A logon that was itself guessed does not make its source a familiar one.
	began := map[key]point{}
	for _, b := range told {
		for _, t := range b.wins() {
			f.keepFirst(began, join(t.account, t.source()), b.first, mostKnown)
		}
	}
	for _, b := range told {
		f.tellBurst(b, began)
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
		one := burst{source: source, first: t.point, last: t.point, isScattered: isScattered, origin: origin{t.host, t.way, t.is, t.address != 0}}
		b := slots[at]
		if b == nil {
			b = new(one)
			slots[at] = b
		}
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
		b.gaveDesktop = b.gaveDesktop || t.way == party.Remote
		if at, isKnown := slices.BinarySearch(b.accounts, t.account); isKnown {
			b.gotIn |= 1 << at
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
// Where there are more accounts than a burst remembers, half of its sample must have got in.
func (b *burst) isGateway() bool {
	return b.isSpray() && 2*len(b.successes) >= len(b.accounts) && (len(b.accounts) < mostAccounts || 2*bits.OnesCount32(b.gotIn) >= mostAccounts)
}

// isShared reports whether many people log on from a burst's address: they did before it began, or did while it tried others.
func (f *following) isShared(b *burst) bool {
	earliest := f.regulars[b.source]
	return b.hasAddress && !b.isScattered &&
		(len(earliest) == fewestSprayed && earliest[fewestSprayed-1].compare(b.first) < 0 || !b.isSpray() && len(b.successes) > fewestSprayed)
}

// mayBeOwners reports whether the failures look like those of someone inside who has forgotten a password, or of a program that has stored an old one.
func (b *burst) mayBeOwners() bool {
	isTyped := b.failures() < sureFailures && b.is&outside == 0 && b.isSlowerThan(quickPace)
	isStored := b.span() >= retrying && b.isSlowerThan(storedPace) && !b.gaveDesktop
	return !b.isSpray() && (isTyped || isStored)
}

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

// tellBurst takes, for each account and source, the start of the first burst that may have led to its logon.
func (f *following) tellBurst(b *burst, began map[key]point) {
	wins, k, isShared := b.wins(), guessing, f.isShared(b)
	switch isNoise := b.way == party.Remote && b.is&onWindows == 0 && (b.is&outside != 0 || b.isScattered) && len(wins) == 0; {
	case isNoise:
		k = knocking
	case b.isScattered && b.isWideSpray():
		k = scattered
	case b.isScattered:
		k = swarming
	case b.isSpray():
		k = spraying
	}
	describe := func(s *sighting) {
		s.failures, s.accounts, s.span, s.isShared = b.failures(), len(b.accounts), b.span(), isShared
	}
	s := f.see(k, b.first.number, b.last.number)
	s.count, s.last = b.failures(), b.last.number
	describe(s)
	if !b.hasAddress && b.way != party.Console && b.failures() >= manyFailures && !b.isScattered {
		f.unaddressed = append(f.unaddressed, b)
	}
	for _, t := range wins {
		k, isSure := guessed, false
		switch {
		// The source's own failures of that account, as from a stored password that was changed, end so too.
		case f.cameBefore(&t, began[join(t.account, t.source())]) || t.source() == t.host:
			describe(f.see(recovered, t.number, b.first.number))
			continue
		case b.mayBeOwners() || isShared && b.isSpray():
			k = perhapsGuessed
		case t.has(outside) && !isShared && b.failures() >= sureFailures:
			if isSure = true; t.way != party.Cloud {
				k = surelyGuessed
			}
		}
		e := f.enter(k, &t, b.first.number)
		e.isSure = isSure
		describe(e.sighting)
	}
}
