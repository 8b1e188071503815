package sigma

import (
	"strconv"
	"strings"

	"exhibit/bundle"
	"exhibit/internal/evidence/cloud"
	"exhibit/internal/evidence/linux"
	"exhibit/internal/evidence/network"
	"exhibit/internal/evidence/windows"
)

// logField returns the field that names the log of a kind of record, or "" if rules do not run on that kind.
func logField(kind string) bundle.Text {
	switch kind {
	case windows.KindEvent:
		return "Channel"
	case linux.KindEvent, linux.KindRequest, linux.KindLine, cloud.Kind:
		return "LogSource"
	case network.Flow, network.DNS, network.HTTP, network.TLS, network.Alert, network.Other:
		return "Tool"
	}
	return ""
}

// Reads reports whether rules run on records of a kind.
func Reads(kind string) bool { return logField(kind) != "" }

// A layout caches what follows from an event's origin and the names of its fields. Events with the same heading nearly
// always have the same names, in the same order.
type layout struct {
	origin
	dialect     *dialect
	routes      []route
	derivations []func(*event, []value) []value

	names []bundle.Text
	slots []slot
	// finders[route][slot] is the finder for that slot's values, or nil.
	finders [][]*finder
}

// A slot makes one value from the field at a place in the record.
type slot struct {
	alias
	place int32
}

// A heading is an event's origin, spelled as the event has it. Outside Windows, the number of fields stands in for an
// event id.
type heading struct {
	origin
	size int
}

func headingOf(r *bundle.Record) heading {
	if r.Kind == windows.KindEvent {
		return heading{origin: origin{channel: string(channelOf(r)), id: string(r.Get("EventID"))}}
	}
	return heading{origin{kind: r.Kind, channel: string(r.Get(logField(r.Kind)))}, len(r.Fields)}
}

// These bound what one goroutine remembers.
const mostLayouts, mostNames = 4096, 1 << 16

// layoutOf returns a record's layout, or nil for a Windows event with no id.
func (e *event) layoutOf(s *Set, r *bundle.Record) *layout {
	if len(e.layouts) == mostLayouts || e.names > mostNames {
		clear(e.layouts)
		clear(e.namings)
		e.names = 0
	}
	h := headingOf(r)
	l := e.layouts[h]
	if l == nil {
		if _, err := strconv.ParseUint(h.id, 10, 32); err != nil && r.Kind == windows.KindEvent {
			return nil
		}
		// The record's own strings may be cut from a much longer one, which the cache would keep in memory.
		h.channel, h.id = strings.Clone(h.channel), strings.Clone(h.id)
		l = s.newLayout(origin{h.kind, strings.ToLower(h.channel), h.id})
		e.layouts[h] = l
	}
	if len(l.routes) > 0 && !l.fits(r) {
		e.fit(s, l, r)
	}
	return l
}

func (s *Set) newLayout(o origin) *layout {
	l := &layout{origin: o, dialect: dialectOf(o), routes: s.routesOf(o)}
	l.finders = make([][]*finder, len(l.routes))
	for _, d := range l.dialect.derived {
		if d.key == "" || s.asked[d.key] {
			l.derivations = append(l.derivations, d.add)
		}
	}
	return l
}

func (l *layout) fits(r *bundle.Record) bool {
	if len(l.names) != len(r.Fields) {
		return false
	}
	for i, name := range l.names {
		if r.Fields[i].Name != name {
			return false
		}
	}
	return true
}

// A naming is a field's name in one dialect.
type naming struct {
	dialect *dialect
	name    bundle.Text
}

func (e *event) fit(s *Set, l *layout, r *bundle.Record) {
	e.names += max(0, len(r.Fields)-cap(l.names))
	l.names, l.slots = l.names[:0], l.slots[:0]
	hasID := false
	for i, f := range r.Fields {
		aliases, ok := e.namings[naming{l.dialect, f.Name}]
		if !ok {
			aliases = l.dialect.aliasesOf(string(f.Name), s.asked)
			e.namings[naming{l.dialect, f.Name}] = aliases
			e.names++
		}
		l.names = append(l.names, f.Name)
		// Some of Windows' events also have data named EventID, which must not pass for their id.
		isFalseID := aliases[0].key == idKey && r.Kind == windows.KindEvent && (hasID || f.Name != "EventID")
		hasID = hasID || f.Name == "EventID"
		for _, a := range aliases {
			if isFalseID {
				a.key = "eventdataeventid"
			}
			l.slots = append(l.slots, slot{a, int32(i)})
		}
	}
	for i, route := range l.routes {
		l.finders[i] = l.finders[i][:0]
		for j := range l.slots {
			l.finders[i] = append(l.finders[i], route.index.fields[l.slots[j].key])
		}
	}
}
