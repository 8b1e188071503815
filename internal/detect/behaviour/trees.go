package behaviour

import (
	"cmp"
	"slices"

	"exhibit/internal/detect/claim"
)

const (
	generations   = 8
	mostProcesses = 5000
	// Two logs' records of one start are at most this far apart. An act may also be logged this long before its
	// process's start.
	slack = 3 * second
	// A process whose start is not logged is taken to have lived this long before and after what it did.
	unseenLife = 10 * minute
	// A downloaded file is followed for this long.
	shelfLife = 7 * day
	// An installer looks around all at once, but a person at a keyboard takes at least this long.
	typing = minute
)

// A life is the time for which a process's or a session's id was the intruder's.
type life struct {
	from, to micros
	name     key
	story    *story
	// entry is the logon that opened the session, and run the download that the process descends from. Either may be
	// nil.
	entry *entry
	run   *run
}

func lifeAt(lives []*life, at micros, name key) *life {
	for _, l := range lives {
		if l.from-slack <= at && at <= l.to && (l.name == 0 || name == 0 || l.name == name) {
			return l
		}
	}
	return nil
}

func (f *following) lifeOf(p process, at micros) *life { return lifeAt(f.processes[p.id], at, p.name) }

// A run is the first start of a file that was downloaded.
type run struct {
	Trace
	download point
	// call is the most telling connection from the run's process tree. The flags say what else the tree did.
	call                     *Trace
	isGrave, injects, shells bool
	// firstLook and lastLook are the times of the tree's first and last discovery, or 0.
	firstLook, lastLook micros
	story               *story
}

func (f *following) findRuns() {
	if len(f.downloads) == 0 {
		return
	}
	f.scan(func(t *Trace) {
		if d, isKnown := f.downloads[t.file]; t.act == start && isKnown && d.time <= t.time+slack && t.time <= d.time+shelfLife && t.process.id != 0 {
			// Both Sysmon and the Security log may have the start, and only Sysmon says who made the program, so their
			// flags are merged.
			at := slices.IndexFunc(f.runs, func(r *run) bool { return r.process == t.process && r.file == t.file })
			if at >= 0 {
				f.runs[at].is |= t.is
			} else {
				f.runs = appendUpTo(f, f.runs, &run{Trace: *t, download: d}, mostStarts)
			}
		}
	})
}

// growTrees finds the processes of each grave record's tree and of each download's.
func (f *following) growTrees() {
	for _, r := range f.runs {
		r.story = f.newStory(ordinary)
		f.addLife(r.process, &life{from: r.time, to: r.time + day, story: r.story, run: r})
	}
	f.descend()
	var tops []top
	for i := range f.graves {
		if g := &f.graves[i]; g.process.id != 0 && f.lifeOf(g.process, g.time) == nil {
			tops = append(tops, top{process: g.process, at: g.time, story: f.newStory(suspected)})
		}
	}
	for _, t := range f.ascend(tops) {
		switch {
		case rootKeys[t.process.name]: // what else it starts is not the intruder's for that
		case t.birth != nil:
			f.addLife(t.process, &life{from: max(t.birth.time, t.at-stay), to: t.at + stay, story: t.story})
		default:
			f.addLife(t.process, &life{from: t.at - unseenLife, to: t.at + unseenLife, story: t.story})
		}
	}
	f.descend()
}

func (f *following) addLife(p process, l *life) bool {
	if earlier := f.lifeOf(p, l.from+slack); earlier != nil {
		earlier.story.merge(l.story)
		earlier.to = max(earlier.to, l.to)
		return false
	}
	if f.lives++; f.lives > mostProcesses {
		f.Unfollowed++
		return false
	}
	l.name, f.processes[p.id] = p.name, append(f.processes[p.id], l)
	return true
}

// A top is the oldest ancestor found so far of a process that did something grave, at the time at.
type top struct {
	process process
	at      micros
	birth   *Trace
	story   *story
}

// ascend climbs from each process to its ancestors, stopping below a root such as explorer.exe, and from a process that
// was injected into to the injector. It returns every process on the way.
func (f *following) ascend(climbing []top) (tops []top) {
	for generation := 0; len(climbing) > 0; generation++ {
		wanted := map[key][]int{}
		for i, t := range climbing {
			wanted[t.process.id] = append(wanted[t.process.id], i)
		}
		f.scan(func(t *Trace) {
			if t.act != start {
				return
			}
			for _, i := range wanted[t.process.id] {
				c := &climbing[i]
				if t.time <= c.at+slack && c.at-t.time <= day && (c.process.name == 0 || c.process.name == t.process.name) && (c.birth == nil || t.time > c.birth.time) {
					c.birth = new(*t)
				}
			}
		})
		var next []top
		for _, c := range climbing {
			tops = append(tops, c)
			from, isInjected := f.injectorOf(c.process, c.at)
			if !isInjected && c.birth != nil {
				if from, isInjected = f.injectorOf(c.birth.other, c.birth.time); !isInjected && !c.birth.has(underRoot) {
					from = c.birth.other
				}
			}
			if from.id != 0 && generation < generations {
				next = append(next, top{process: from, at: c.at, story: c.story})
			}
		}
		climbing = next
	}
	return tops
}

func (f *following) injectorOf(p process, at micros) (process, bool) {
	for i := range f.injections {
		if t := &f.injections[i]; t.other.id == p.id && t.time <= at && at <= t.time+stay {
			return t.process, true
		}
	}
	return process{}, false
}

// descend adds the children of the processes that are being followed, and the processes that they write into, one
// generation for each scan. A life ends when its id is reused, which is known only once a scan is over.
func (f *following) descend() {
	for grown, generation := len(f.processes) > 0, 0; grown && generation < generations; generation++ {
		var offspring []Trace
		f.scan(func(t *Trace) {
			if t.act == start {
				f.endLives(t)
			}
			if parent, child := t.kinship(); child.id != 0 && f.lifeOf(parent, t.time) != nil && f.lifeOf(child, t.time) == nil {
				offspring = appendUpTo(f, offspring, *t, mostProcesses)
			}
		})
		slices.SortFunc(offspring, func(a, b Trace) int { return a.compare(b.point) })
		grown = false
		for _, t := range offspring {
			parent, child := t.kinship()
			span := day
			if t.act == injection {
				span = stay
			}
			if l := f.lifeOf(parent, t.time); l != nil && f.lifeOf(child, t.time) == nil {
				grown = f.addLife(child, &life{from: t.time, to: t.time + span, story: l.story, run: l.run}) || grown
			}
		}
	}
}

// kinship returns the process that started or wrote into another, and that other.
func (t *Trace) kinship() (parent, child process) {
	switch t.act {
	case start:
		return t.other, t.process
	case injection:
		return t.process, t.other
	}
	return process{}, process{}
}

func (f *following) endLives(t *Trace) {
	for _, l := range f.processes[t.process.id] {
		if t.time <= l.to && t.reuses(l.from) {
			l.to = t.time - 1
		}
	}
}

// reuses reports whether this start or logon ends the life that began with the same id at from. On Linux a process
// keeps its id when it becomes another program, so there the gap must be longer.
func (t *Trace) reuses(from micros) bool {
	return from+slack < t.time && (t.has(onWindows) || t.act == logon || from+stay < t.time)
}

// note adds what a process of the run's tree did.
func (r *run) note(t *Trace) {
	r.isGrave, r.injects = r.isGrave || t.rank >= claim.GraveRank, r.injects || t.act == injection
	r.shells = r.shells || t.act == start && t.has(shell) && t.process != r.process
	if t.has(looking) {
		r.firstLook, r.lastLook = min(cmp.Or(r.firstLook, t.time), t.time), max(cmp.Or(r.lastLook, t.time), t.time)
	}
	if t.act == connection && (r.call == nil || t.is&oddPort > r.call.is&oddPort || t.is&oddPort == r.call.is&oddPort && t.compare(r.call.point) < 0) {
		r.call = new(*t)
	}
}

// judge returns the kind of finding that a download which ran deserves, or nil. It asks for more than a connection,
// since every installer is a download that ran, and most call home.
func (r *run) judge() *kind {
	callsOddly := r.call != nil && r.call.has(oddPort)
	isOdd, looks := r.has(nameless) || callsOddly, r.lastLook-r.firstLook >= typing || callsOddly && r.firstLook != 0
	switch isHandsOn := r.injects || r.shells && looks; {
	case r.call == nil && !r.isGrave:
		return nil
	case r.call == nil:
		return lure
	case isOdd && (r.isGrave || isHandsOn):
		return implant
	case isOdd:
		return oddCaller
	}
	return caller
}
