package behaviour

import (
	"slices"

	"exhibit/internal/detect/claim"
	"exhibit/internal/detect/party"
)

// A trust says how sure it is that a story is an intruder's.
type trust byte

const (
	// The levels of trust, in rising order. Of an ordinary story only persistence is told. A doubted story starts with
	// a logon from a strange place, a suspected one holds something grave, and a hostile one starts with a guessed
	// password.
	ordinary trust = iota
	doubted
	suspected
	hostile
)

// A story is the sessions and processes of one intrusion.
type story struct {
	id    int
	trust trust
	// into is the story that this one was merged into, or nil.
	into *story
}

func (f *following) newStory(t trust) *story {
	f.stories = append(f.stories, &story{id: len(f.stories) + 1, trust: t})
	return f.stories[len(f.stories)-1]
}

func (s *story) whole() *story {
	for s.into != nil {
		s = s.into
	}
	return s
}

func (s *story) merge(other *story) {
	if a, b := s.whole(), other.whole(); a != b {
		if b.id < a.id {
			a, b = b, a
		}
		b.into, a.trust = a, max(a.trust, b.trust)
	}
}

func (f *following) addToStory(s *story, records ...int) {
	for _, n := range records {
		if id := f.Story[n]; id != 0 {
			f.stories[id-1].merge(s)
		}
		f.Story[n] = s.id
	}
}

// A place is where a trace stands in a story.
type place struct {
	story *story
	// entry is the suspect logon that the trace comes after, or nil.
	entry *entry
	// isNamed is true if the trace itself names the story's session or process, or on Linux its account. inTree is true
	// if it names the process.
	isNamed, inTree bool
}

func (f *following) placeOf(t *Trace) (p place) {
	if l := f.lifeOf(t.process, t.time); l != nil && (l.run == nil || l.run.story.trust > ordinary) {
		p = place{story: l.story, isNamed: true, inTree: true}
	}
	var s *story
	if l := lifeAt(f.sessions[t.session], t.time, 0); l != nil {
		s, p.entry, p.isNamed = l.story, l.entry, true
	}
	for _, e := range f.entriesAt[t.host] {
		if (p.entry == nil || e.kind.trust > p.entry.kind.trust) && e.isPresent(t) {
			s, p.entry, p.isNamed = e.story, e, p.isNamed || t.account == e.account && t.way != party.Cloud || t.sid != 0 && t.sid == e.sid
		}
	}
	if p.story == nil {
		p.story = s
	} else if s != nil {
		p.story.merge(s)
	}
	return p
}

// A placedTrace is a record that a story will hold, with its place there.
type placedTrace struct {
	Trace
	place
}

// tell makes the findings on downloads, and then on what was done in each story.
func (f *following) tell() {
	f.tellRuns()
	if len(f.processes)+len(f.sessions)+len(f.entries) == 0 {
		return
	}
	const mostMatches, mostOrdinary, mostOfAll = 200, 40, 3000
	var all []placedTrace
	matches, others := map[*story]int{}, map[*story]int{}
	f.scan(func(t *Trace) {
		if t.act == failure || t.act == logon && t.rank < claim.MediumRank || t.rank == 0 && t.act != reach && t.act != connection && !t.has(notable) {
			return
		}
		p := f.placeOf(t)
		if p.story == nil || !isPartOf(t, p) {
			return
		}
		counts, most := matches, mostMatches
		if t.rank == 0 && t.act != reach {
			counts, most = others, mostOrdinary
		}
		// Persistence is exempt from the story's limit, so that nothing which an intruder does in bulk can push out the
		// way back in.
		if counts[p.story]++; (counts[p.story] <= most || t.has(lasting)) && len(all) < mostOfAll || t.has(lasting) && p.story.whole().trust == hostile && len(all) < 2*mostOfAll {
			all = append(all, placedTrace{*t, p})
		} else {
			f.Untold++
		}
	})
	slices.SortFunc(all, func(a, b placedTrace) int { return a.compare(b.point) })
	seen, steals := map[key]bool{}, map[*story]bool{}
	for _, t := range all {
		steals[t.story.whole()] = steals[t.story.whole()] || t.has(stealing)
	}
	for i := range all {
		f.tellRemoteShell(&all[i], all[i+1:], seen, steals[all[i].story.whole()])
		f.tellOne(&all[i], all[:i], seen)
	}
	for n, id := range f.Story {
		f.Story[n] = f.stories[id-1].whole().id
	}
}

// isPartOf reports whether a trace that lies within a story is told in it.
func isPartOf(t *Trace, p place) bool {
	switch trust := p.story.whole().trust; {
	case t.has(lasting), t.rank >= claim.MediumRank && (p.isNamed || trust == hostile):
		return true
	case trust < suspected || !p.isNamed:
		return false
	}
	return t.rank > 0 || t.act == reach || p.inTree || t.has(typed) && t.act != connection
}

func (f *following) tellOne(t *placedTrace, earlier []placedTrace, seen map[key]bool) {
	// once makes a sighting only the first time that the story does this act to this thing.
	once := func(k *kind, thing key, records ...int) {
		if thing = join(key(t.story.whole().id), key(t.act), thing); !seen[thing] {
			seen[thing] = true
			f.addSighting(k, records...)
			f.addToStory(t.story, t.number)
		}
	}
	switch {
	case t.has(lasting) && t.entry != nil:
		k := afterEntry[t.entry.kind.trust == hostile]
		f.addSighting(k, t.number, t.entry.number)
		f.addToStory(t.story, t.number)
	case t.act == reach && t.entry != nil:
		once(reached, t.station, t.number, t.entry.number)
	case t.act == reach:
		once(reached, t.station, t.number)
	case t.rank > 0:
		f.addToStory(t.story, t.number)
	case t.act == connection:
		if !slices.ContainsFunc(f.runs, func(r *run) bool {
			return r.call != nil && r.call.address == t.address && r.story.whole() == t.story.whole()
		}) {
			once(connected, t.address, t.number)
		}
	case t.act != start || !slices.ContainsFunc(earlier[max(len(earlier)-20, 0):], t.isTwin):
		f.addSighting(acted, t.number)
		f.addToStory(t.story, t.number)
	}
}

// tellRemoteShell looks for a shell that connects to another machine and then has children that look around.
// Administrators' shells call the web all day, so such a call is grave only in a story in which credentials are stolen.
func (f *following) tellRemoteShell(t *placedTrace, later []placedTrace, seen map[key]bool, steals bool) {
	k := remoteShell[steals || t.has(oddPort)]
	if t.act != connection || !t.has(shell) || !t.inTree || seen[join(t.process.id, keyOf(k.says))] {
		return
	}
	seen[join(t.process.id, keyOf(k.says))] = true
	if at := slices.IndexFunc(later, func(c placedTrace) bool { return c.act == start && c.has(looking) && c.other.id == t.process.id }); at >= 0 {
		f.addSighting(k, t.number, later[at].number)
		f.addToStory(t.story, t.number)
		seen[join(key(t.story.whole().id), key(t.act), t.address)] = true
	}
}

// isTwin reports whether other is the same start of a process, from another log.
func (t *placedTrace) isTwin(other placedTrace) bool {
	return other.act == start && other.process == t.process && t.time-other.time <= slack
}

func (f *following) tellRuns() {
	if len(f.runs) == 0 {
		return
	}
	f.scan(func(t *Trace) {
		if l := f.lifeOf(t.process, t.time); l != nil && l.run != nil {
			l.run.note(t)
		}
	})
	said := map[key]bool{}
	for _, r := range f.runs {
		k := r.judge()
		if r.isGrave || k == implant {
			r.story.trust = max(r.story.trust, suspected)
			r.story.whole().trust = max(r.story.whole().trust, suspected)
		}
		if k == nil || said[join(r.file, keyOf(k.says))] {
			continue
		}
		records := []int{r.download.number, r.number}
		if r.call != nil {
			records = append(records, r.call.number)
		}
		said[join(r.file, keyOf(k.says))] = true
		if f.addSighting(k, records...); r.story.trust > ordinary {
			f.addToStory(r.story, records...)
		}
	}
}
