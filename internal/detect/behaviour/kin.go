package behaviour

import (
	"cmp"
	"math"
	"slices"

	"exhibit/bundle"
	"exhibit/internal/detect/party"
)

// This file looks up any process or session that a user asks about, hostile or not, with its ancestors and children.

// ReadKin fills in just the process and the session of a record with those parties, and reports whether it has either.
func (t *Trace) ReadKin(r *bundle.Record, p *party.Parties, number int) bool {
	read, at := readerOf(r), party.Moment(r)
	if read == nil || at.IsZero() {
		return false
	}
	var all Trace
	all.readParties(r, p)
	read(&all, r)
	*t = Trace{point: point{micros(at.UnixMicro()), number}, is: all.is & onWindows, way: all.way, session: all.session, process: all.process}
	isLogon := p.Attempt.Times > 0 && !p.Attempt.Failed
	if t.has(onWindows) {
		// These events are about a session, and are written from another or from none.
		switch r.Get("EventID") {
		case "4624", "4634", "4647", "4778", "4779":
			t.session = all.sessionOf(party.First(r, "TargetLogonId", "LogonID").Value)
		}
		isLogon = r.Get("EventID") == "4624"
	}
	switch {
	case all.act == start && t.process.id != 0:
		// Where two logs have the same start, the record with more fields is shown. Here t.log holds that count.
		t.act, t.other, t.log = start, all.other, byte(min(len(r.Fields), math.MaxUint8))
	case isLogon && t.session != 0:
		t.act = logon
	case p.Attempt.Failed && !t.has(onWindows) && t.way != party.Cloud:
		t.session = 0
	}
	return t.session != 0 || t.process.id != 0
}

// Number returns the number of the trace's record.
func (t *Trace) Number() int { return t.number }

// Opens reports whether the trace is of a process's start or of a logon. A [Scan] that is passed as openings need give
// no other traces.
func (t *Trace) Opens() bool { return t.act == start || t.act == logon }

// A Life is one process or session, told apart from the others that had its id.
type Life struct {
	// Seen is the record by which the life is known: one of its own or, if OfChild, the start of its child.
	Seen    int
	OfChild bool
	// Children are filled in by [Life.Descend], in order of time.
	Children []*Life

	// opener is start for a process and logon for a session. at is a time at which it was alive.
	opener   act
	id, name key
	at       micros
	from, to micros
	birth    *Trace
}

// Start returns the record of the process's start or of the session's logon, or 0 if that is not logged.
func (l *Life) Start() int {
	if l.birth == nil {
		return 0
	}
	return l.birth.number
}

// Span returns the first and the last microsecond in which the life can have a record.
func (l *Life) Span() (from, to int64) { return int64(l.from), int64(l.to) }

// Has reports whether a trace is of the process or in the session.
func (l *Life) Has(t *Trace) bool {
	if l.opener == logon {
		return t.session == l.id && l.spans(t.time)
	}
	return l.is(t.process, t.time)
}

func (l *Life) spans(at micros) bool { return l.from <= at && at <= l.to }

func (l *Life) is(p process, at micros) bool {
	return p.id == l.id && l.spans(at) && l.mayBeNamed(p.name)
}

func (l *Life) mayBeNamed(name key) bool { return l.name == 0 || name == 0 || l.name == name }

// Process returns the process that acted or started in a trace, or nil.
func (t *Trace) Process(openings Scan) *Life {
	if t.process.id == 0 {
		return nil
	}
	l := t.lifeOf(t.process)
	bound(openings, l)
	return l
}

func (t *Trace) lifeOf(p process) *Life {
	return &Life{Seen: t.number, opener: start, id: p.id, name: p.name, at: t.time}
}

// Session returns the session that a trace is in, or nil. If the trace names only a process, that is the session in
// which the process started.
func (t *Trace) Session(openings Scan) *Life {
	if t.session == 0 {
		if p := t.Process(openings); p != nil && p.birth != nil && p.birth.session != 0 {
			return p.birth.Session(openings)
		}
		return nil
	}
	l := &Life{Seen: t.number, opener: logon, id: t.session, at: t.time}
	// An identity's calls from one address are one session, however often it signs in.
	if bound(openings, l); t.way == party.Cloud {
		l.from, l.to = math.MinInt64, math.MaxInt64
	}
	return l
}

// HasParent reports whether the process's start is logged, and names a parent.
func (l *Life) HasParent() bool { return l.birth != nil && l.birth.other.id != 0 }

// Forebears returns a process's parent, grandparent and so on, up to eight. It ends with the first whose start is not
// logged.
func (l *Life) Forebears(openings Scan) (all []*Life) {
	for len(all) < generations && l.HasParent() {
		child := l.birth
		l = child.lifeOf(child.other)
		l.OfChild = true
		bound(openings, l)
		if slices.ContainsFunc(all, func(other *Life) bool { return l.birth != nil && other.Start() == l.Start() }) || l.Start() == child.number {
			break
		}
		all = append(all, l)
	}
	return all
}

// Descend finds a process's children, and theirs. It returns false if there were too many processes or generations to
// follow.
func (l *Life) Descend(openings Scan) (isWhole bool) {
	parents, known, room := []*Life{l}, map[int]bool{l.Start(): true}, mostProcesses
	for generation := 0; len(parents) > 0 && room >= 0 && generation <= generations; generation++ {
		var children, parentOf []*Life
		byID := livesByID(parents)
		openings(func(t *Trace) {
			if t.act != start || room < 0 {
				return
			}
			if at := slices.IndexFunc(byID[t.other.id], func(p *Life) bool { return p.is(t.other, t.time) }); at >= 0 {
				children, parentOf, room = append(children, t.lifeOf(t.process)), append(parentOf, byID[t.other.id][at]), room-1
			}
		})
		bound(openings, children...)
		var next []*Life
		for i, child := range children {
			if !known[child.Start()] {
				known[child.Start()], parentOf[i].Children, next = true, append(parentOf[i].Children, child), append(next, child)
			}
		}
		for _, p := range parents {
			slices.SortFunc(p.Children, func(a, b *Life) int { return cmp.Or(cmp.Compare(a.at, b.at), a.Seen-b.Seen) })
		}
		parents = next
	}
	return len(parents) == 0 && room >= 0
}

func livesByID(lives []*Life) map[key][]*Life {
	byID := map[key][]*Life{}
	for _, l := range lives {
		byID[l.id] = append(byID[l.id], l)
	}
	return byID
}

// bound finds when each life began, and when its id went to another process or session.
func bound(openings Scan, lives ...*Life) {
	if len(lives) == 0 {
		return
	}
	byID, stranger := livesByID(lives), map[*Life]*Trace{}
	for _, l := range lives {
		l.from, l.to = math.MinInt64, math.MaxInt64
	}
	openings(func(t *Trace) {
		id := t.process.id
		if t.act == logon {
			id = t.session
		}
		for _, l := range byID[id] {
			switch {
			case t.act != l.opener:
			case t.reuses(l.at):
				l.to = min(l.to, t.time-1)
			case t.time > l.at+slack:
			case l.mayBeNamed(t.process.name):
				if l.birth == nil || isBetterBirth(t, l.birth) {
					l.birth = new(*t)
				}
			case t.time < l.at && (stranger[l] == nil || t.time > stranger[l].time):
				stranger[l] = new(*t)
			}
		}
	})
	for _, l := range lives {
		switch other := stranger[l]; {
		case l.birth != nil && (other == nil || !other.reuses(l.birth.time)):
			if l.from = l.birth.time - slack; l.opener == start {
				l.name = l.birth.process.name
			}
		case other != nil:
			l.birth, l.from = nil, other.time+1
		case l.opener == start && l.name == 0:
			// Only the id is known, and nothing says when it was reused, so the life gets a day on each side.
			l.from, l.to = l.at-day, min(l.to, l.at+day)
		}
	}
}

// isBetterBirth prefers the later of two starts. Where two logs have the same start, it prefers the fuller record.
func isBetterBirth(t, than *Trace) bool {
	if apart := t.time - than.time; -slack <= apart && apart <= slack {
		return cmp.Or(cmp.Compare(t.log, than.log), than.compare(t.point)) > 0
	}
	return t.time > than.time
}
