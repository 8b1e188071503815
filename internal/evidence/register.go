package evidence

import (
	"fmt"
	"maps"
	"slices"
)

// A Priority says when a reader is tried: the lowest first. No two readers have the same.
type Priority int

// The bands of priorities. A reader's priority is one of these plus a small number.
const (
	// Binary formats are first, since they can hold any text.
	Binary Priority = 100 * (iota + 1)
	// Incidents are next, since no other reader knows what to remove from their exports.
	Incidents
	// Events are Windows' own, and other tools' reports on them, which look alike.
	Events
	// Reports are the output of other tools.
	Reports
	// Anything is for the readers that take whatever is left.
	Anything
)

// A Ranked is a reader and its priority.
type Ranked struct {
	Reader
	Priority Priority
}

var registered []Ranked

// Register adds readers to those that every file is offered to, and returns them in the order that they are tried. Call
// it while a package initialises. It panics if a priority or a format's name is taken.
func Register(readers map[Priority]Reader) (own []Reader) {
	for _, priority := range slices.Sorted(maps.Keys(readers)) {
		r := Ranked{readers[priority], priority}
		if slices.ContainsFunc(registered, func(other Ranked) bool { return other.Priority == priority || other.Format() == r.Format() }) {
			panic(fmt.Sprintf("evidence: the name or the priority of %q is taken", r.Format()))
		}
		registered, own = append(registered, r), append(own, r.Reader)
	}
	slices.SortFunc(registered, func(a, b Ranked) int { return int(a.Priority - b.Priority) })
	return own
}

// Readers returns all that are registered, in the order that they are tried.
func Readers() []Ranked { return registered }
