package behaviour

import (
	"maps"
	"slices"

	"exhibit/internal/detect/party"
)

const (
	// An intruder is taken to be present for this long after a logon, unless someone else logs on.
	stay = 2 * hour
	// A session's id is taken for the intruder's for at most this long, since Windows reuses ids after a restart.
	longestSession = 12 * hour
	// An account has a habit once its logons go back this far.
	habit = day
	// A guessed password is often sold, and used up to this much later by someone else.
	resale = 7 * day
	// Movement is followed across at most this many hosts.
	mostHops = 4
)

// An entry is a logon that is, or may be, an intruder's.
type entry struct {
	Trace
	*sighting
	story *story
	// isSure is true if the logon came from outside, after more failures than the account's owner can have made.
	isSure bool
	// returns are the later logons of the same account from the same source. others are anyone else's logons to a
	// desktop or a shell.
	returns, others []Trace
}

func (f *following) addEntry(k *kind, t *Trace, beside ...int) *entry {
	e := &entry{Trace: *t, sighting: f.addSighting(k, append([]int{t.number}, beside...)...), story: f.newStory(k.trust)}
	if len(f.entries) < mostStarts {
		f.entries, f.entriesAt[e.host] = append(f.entries, e), append(f.entriesAt[e.host], e)
		f.addToStory(e.story, e.records...)
	}
	return e
}

// isCall reports whether a trace is a cloud identity's use from outside. With an access key, that takes no logon.
func (t *Trace) isCall() bool {
	return t.way == party.Cloud && t.act == deed && t.account != 0 && t.has(outside)
}

// anyHost takes the place of a host in the keys of following.known.
const anyHost key = 1

// cameBefore reports whether a logon's account had logged on from the same source, to any host, before p.
func (f *following) cameBefore(t *Trace, p point) bool {
	return slices.ContainsFunc([]key{t.source(), t.station}, func(source key) bool {
		first, isKnown := f.known[join(anyHost, t.account, source)]
		// An intruder outside can give a machine any name, so from outside only the address counts.
		return isKnown && first.compare(p) < 0 && (source == t.source() || !t.has(outside))
	})
}

// A regular is an account's first logon from some address.
type regular struct {
	point
	account key
}

func (f *following) noteRegular(t *Trace) {
	all, isKnown := f.regulars[t.address]
	at := slices.IndexFunc(all, func(r regular) bool { return r.account == t.account })
	switch {
	case at >= 0 && t.compare(all[at].point) < 0:
		all[at].point = t.point
	case at < 0 && (isKnown || len(f.regulars) < mostDownloads):
		all = append(all, regular{t.point, t.account})
	default:
		return
	}
	slices.SortFunc(all, func(a, b regular) int { return a.compare(b.point) })
	f.regulars[t.address] = all[:min(len(all), fewestSprayed)]
}

// noteLogon records where an account logs on from.
func (f *following) noteLogon(t *Trace) {
	f.keepFirst(f.known, join(t.host, t.account), t.point, mostKnown)
	f.keepFirst(f.known, join(t.host, t.account, t.source()), t.point, mostKnown)
	f.keepFirst(f.known, join(anyHost, t.account, t.source()), t.point, mostKnown)
	if t.address != 0 {
		f.noteRegular(t)
	}
	if t.station != 0 && t.address != 0 && !t.has(outside) {
		f.keepFirst(f.known, join(anyHost, t.account, t.station), t.point, mostKnown)
		if len(f.hostAt) < mostKnown {
			f.hostAt[t.address] = max(f.hostAt[t.address], t.station) // of several, the same one in any order
		}
	}
	if t.way == party.Check && t.log == party.KerberosLog && len(f.controllers) < mostKnown {
		f.controllers[t.host] = true
	}
	if t.has(outside) && t.way != party.Check {
		f.keepWitness(f.strangers, join(t.host, t.account, t.network), t)
	}
}

// findComebacks makes an entry of each later visit from the address of a sure break-in, by any account and to any host.
func (f *following) findComebacks() {
	breakIns := map[key]*entry{}
	for _, e := range f.entries {
		if first := breakIns[e.address]; e.isSure && (first == nil || e.compare(first.point) < 0) {
			breakIns[e.address] = e
		}
	}
	if len(breakIns) == 0 {
		return
	}
	logons := map[key]*Trace{}
	f.scan(func(t *Trace) {
		if e := breakIns[t.address]; e != nil && t.act == logon && t.way != party.Check && t.time > e.time+5*second {
			f.keepWitness(logons, join(t.host, t.account, t.address, key(t.time/(10*minute))), t)
		}
	})
	for _, t := range inOrder(logons) {
		isFollowed := slices.ContainsFunc(f.entriesAt[t.host], func(e *entry) bool {
			return e.isLike(t) && e.isSameSource(t) && e.time-5*second <= t.time && t.time <= e.time+longestSession
		})
		if !isFollowed && f.kinds[cameBack] <= mostOfAKind {
			f.addEntry(cameBack, t, breakIns[t.address].number)
		}
	}
}

// keepWitness keeps, of the logons with one key, the one that [isBetterWitness] prefers.
func (f *following) keepWitness(logons map[key]*Trace, k key, t *Trace) {
	if first := logons[k]; first == nil && len(logons) == mostDownloads {
		f.Unfollowed++
	} else if first == nil || isBetterWitness(t, first) {
		logons[k] = new(*t)
	}
}

func inOrder(logons map[key]*Trace) []*Trace {
	return slices.SortedFunc(maps.Values(logons), func(a, b *Trace) int { return a.compare(b.point) })
}

// findStrangers judges each account's first logon from each outside network, and makes entries of the suspect ones.
func (f *following) findStrangers() {
	const mostOrdinary = 20
	guessedEntries, ordinary := slices.Clone(f.entries), 0
	for _, t := range inOrder(f.strangers) {
		if slices.ContainsFunc(guessedEntries, func(e *entry) bool { return e.isLike(t) && e.network == t.network }) {
			continue
		}
		// A password is often guessed with one tool and used with another, and Windows may log the first without an address.
		follows := func(e *entry, within micros) bool {
			return e.isLike(t) && e.time <= t.time && t.time <= e.time+within && !t.has(byKey)
		}
		at := slices.IndexFunc(guessedEntries, func(e *entry) bool { return e.kind.trust == hostile && follows(e, afterBurst) })
		sold := slices.IndexFunc(guessedEntries, func(e *entry) bool { return e.isSure && follows(e, resale) })
		// Guessing that goes on long after a logon had not found the password, and is only what any exposed server
		// sees.
		blind := slices.IndexFunc(f.unaddressed, func(b *burst) bool {
			return b.host == t.host && b.covers(t, afterBurst) && b.last.time <= t.time+5*minute && (len(b.accounts) == mostAccounts || slices.Contains(b.accounts, t.account))
		})
		first, isKnown := f.known[join(t.host, t.account)]
		switch {
		case at >= 0:
			f.addEntry(guessedThenOutside, t, guessedEntries[at].number)
		case blind >= 0:
			f.addEntry(guessedThenOutside, t, f.unaddressed[blind].first.number)
		case sold >= 0:
			f.addEntry(laterOutside, t, guessedEntries[sold].number)
		case t.has(onWindows):
			f.addEntry(fromOutside, t)
		case isKnown && t.time-first.time >= habit:
			f.addEntry(fromElsewhere, t)
		case t.way != party.Cloud && ordinary < mostOrdinary:
			ordinary++
			f.addSighting(firstFromOutside, t.number)
		}
	}
}

func (e *entry) isLike(t *Trace) bool { return e.host == t.host && e.account == t.account }

func (e *entry) isSameSource(t *Trace) bool {
	return e.address != 0 && e.address == t.address || e.station != 0 && e.station == t.station
}

// findReturns notes who logged on after each of the entries, and marks the intruder's sessions.
func (f *following) findReturns(entries []*entry) {
	const most = 200
	byHost := map[key][]*entry{}
	for _, e := range entries {
		byHost[e.host] = append(byHost[e.host], e)
	}
	if len(entries) == 0 {
		return
	}
	f.scan(func(t *Trace) {
		if t.act != logon || t.way == party.Check {
			return
		}
		for _, e := range byHost[t.host] {
			switch {
			case t.number == e.number || t.time < e.time-5*second || t.time > e.time+longestSession:
			case e.account == t.account && e.isSameSource(t):
				if len(e.returns) < most {
					e.returns = append(e.returns, *t)
				}
			case t.way != party.Network && (t.way != party.Cloud || t.account == e.account) && len(e.others) < most:
				e.others = append(e.others, *t)
			}
		}
	})
	for _, e := range entries {
		slices.SortFunc(e.returns, func(a, b Trace) int { return a.compare(b.point) })
		for _, t := range append(e.returns, e.Trace) {
			// Only Windows and the cloud have ids for sessions. Elsewhere an act is put down to whoever logged on last.
			if t.session != 0 && (t.has(onWindows) || t.way == party.Cloud) {
				f.sessions[t.session] = append(f.sessions[t.session], &life{from: t.time, to: t.time + longestSession, story: e.story, entry: e})
			}
		}
		e.countReturns()
	}
	for _, e := range f.entries {
		e.others = slices.DeleteFunc(e.others, func(t Trace) bool { return f.isHostile(&t) })
	}
}

// countReturns adds the intruder's later logons to the count of the entry's finding. It counts those in one log only,
// since several logs may have each.
func (e *entry) countReturns() {
	for _, t := range e.returns {
		if t.log == e.log && t.way == e.way && t.compare(e.point) > 0 {
			e.count, e.last = e.count+1, t.number
		}
	}
	if e.last != 0 {
		e.records = append(e.records, e.last)
	}
}

// isPresent reports whether an act that names no hostile session still belongs to the entry. The act must be by the
// entry's account or by no known person, and the last logon before it that could have been its author's must be the
// intruder's.
func (e *entry) isPresent(t *Trace) bool {
	isOwn := t.account != 0 && t.account == e.account || t.sid != 0 && t.sid == e.sid
	isUnknown := t.account == 0 && (t.sid == 0 || e.sid == 0) || t.account == root
	if t.host != e.host || t.time < e.time || !isOwn && (!isUnknown || e.way == party.Cloud) || t.has(onWindows) && t.session != 0 && e.session != 0 {
		return false
	}
	latest := e.time
	for _, r := range e.returns {
		if r.time <= t.time {
			latest = max(latest, r.time)
		}
	}
	return t.time <= latest+stay && !slices.ContainsFunc(e.others, func(o Trace) bool {
		return latest+5*second < o.time && o.time <= t.time && (!isOwn || o.account == e.account)
	})
}

// Whoever uses sudo acts as root from then on.
var root = keyOf("root")

func (f *following) isHostile(logon *Trace) bool {
	return slices.ContainsFunc(f.entriesAt[logon.host], func(e *entry) bool { return e.isLike(logon) && e.isSameSource(logon) })
}

// findSessions follows each remote session in which something grave was done, and makes a finding of the logon that
// opened it.
func (f *following) findSessions() {
	graves, logons := map[key]*Trace{}, map[key]*Trace{}
	for i := range f.graves {
		if g := &f.graves[i]; g.session != 0 && g.act != logon && (graves[g.session] == nil || g.compare(graves[g.session].point) < 0) {
			graves[g.session] = g
		}
	}
	f.findReturns(f.entries)
	if len(graves) == 0 {
		return
	}
	f.scan(func(t *Trace) {
		if g := graves[t.session]; g != nil && t.act == logon && t.time <= g.time && g.time-t.time <= longestSession && (logons[t.session] == nil || t.compare(logons[t.session].point) > 0) {
			logons[t.session] = new(*t)
		}
	})
	for i := range f.graves {
		g := &f.graves[i]
		if graves[g.session] != g || f.placeOf(g).entry != nil {
			continue
		}
		t := logons[g.session]
		if t == nil && g.way != party.Cloud || t != nil && (t.way == party.Console || t.source() == t.host) {
			continue // all of someone's day at their own desk is not the intruder's
		}
		s, from := f.newStory(suspected), g.time-stay
		if t != nil {
			from = max(t.time, from)
			f.addSighting(opening, t.number, g.number)
			f.addToStory(s, t.number)
		}
		f.sessions[g.session] = append(f.sessions[g.session], &life{from: from, to: g.time + stay, story: s})
	}
}
