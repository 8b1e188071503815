package behaviour

import (
	"cmp"
	"maps"
	"math/bits"
	"slices"

	"exhibit/internal/detect/party"
)

const (
	// A burst of failures ends at a pause this long.
	longestPause = 30 * minute
	// A burst is guessing if it has manyFailures, or has fewFailures that come faster than one in each quickPace.
	manyFailures, fewFailures, quickPace = 10, 5, 15 * second
	// A burst is spraying if it tries fewestSprayed accounts, or twice as many if it comes from several sources.
	fewestSprayed = 5
	// Failures from several sources, on too few accounts for spraying, are guessing if there are this many.
	swarmFailures = 100
	// No person fails sureFailures times and then gets in from an address that the account never used.
	sureFailures = 20
	// A program with an outdated password keeps failing for at least retrying, and no faster than once in each
	// storedPace.
	retrying, storedPace = hour, minute
	// A logon follows a burst if it comes within this of its end.
	afterBurst = 15 * minute
	// A burst remembers at most this many of its accounts.
	mostAccounts = 32
)

// failuresInATurn bounds memory. The sources are dealt out over as many scans as that takes.
var failuresInATurn = 250_000

// A burst is a run of failed logons from one source or, if isScattered, at one host from any source.
type burst struct {
	source      key
	first, last point
	counts      [party.Logs]int32
	accounts    []key
	isScattered bool
	origin
	// successes has each account's first logon from the burst's source, during the burst or just after it.
	successes []Trace
	// gotIn has a bit for each of accounts that is among those logons.
	gotIn uint32
	// gaveDesktop is true if any of those logons was to a desktop or a shell.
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
	// The accounts with the lowest keys are a fair sample, and the same in whatever order the failures come.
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

// isSlowerThan reports whether the mean time between failures is at least pace.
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

// around returns the burst of a source that a trace falls in, or follows within after, or nil. A source's bursts must
// be in order of time.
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

// findGuessing looks for bursts from each source, and then, in the remaining failures, for bursts at each host from
// many sources.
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

// gather returns the bursts that are guessing. It counts failures in slots of time, so that their order does not matter
// and their number costs no memory, and then joins neighbouring slots.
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
		// At a busy host somebody is always mistyping, so scattered failures are judged slot by slot, and not joined
		// into one endless burst.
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

// isBetterWitness reports whether logon a is better to quote than b. The earlier is better, except that a logon itself
// beats the check of its password a moment before.
func isBetterWitness(a, b *Trace) bool {
	if apart := a.time - b.time; -5*second < apart && apart < 5*second && (a.session == 0) != (b.session == 0) {
		return a.session != 0
	}
	return a.compare(b.point) < 0
}

// isGateway reports whether a burst is only many people logging on from one address, some of whom mistype. If there are
// more accounts than a burst remembers, half of its sample must have got in.
func (b *burst) isGateway() bool {
	return b.isSpray() && 2*len(b.successes) >= len(b.accounts) && (len(b.accounts) < mostAccounts || 2*bits.OnesCount32(b.gotIn) >= mostAccounts)
}

// isShared reports whether many people log on from a burst's address: either before the burst began, or while it tried
// only a few accounts.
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

// chooseBursts keeps the bursts that may have led to a logon, and then the largest of the others. An exposed server has
// thousands.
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

// tellBurst makes the sightings for a burst and for the logons that it may have led to. began has, for each account and
// source, the start of the first such burst.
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
	s := f.addSighting(k, b.first.number, b.last.number)
	s.count, s.last = b.failures(), b.last.number
	describe(s)
	if !b.hasAddress && b.way != party.Console && b.failures() >= manyFailures && !b.isScattered {
		f.unaddressed = append(f.unaddressed, b)
	}
	for _, t := range wins {
		k, isSure := guessed, false
		switch {
		// An account that used this source before may only have had an outdated stored password, which also ends in a
		// logon.
		case f.cameBefore(&t, began[join(t.account, t.source())]) || t.source() == t.host:
			describe(f.addSighting(recovered, t.number, b.first.number))
			continue
		case b.mayBeOwners() || isShared && b.isSpray():
			k = perhapsGuessed
		case t.has(outside) && !isShared && b.failures() >= sureFailures:
			if isSure = true; t.way != party.Cloud {
				k = surelyGuessed
			}
		}
		e := f.addEntry(k, &t, b.first.number)
		e.isSure = isSure
		describe(e.sighting)
	}
}
