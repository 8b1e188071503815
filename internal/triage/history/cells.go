package history

import "exhibit/bundle"

// A scope says what a cell is about.
type scope uint8

const (
	// Incidents of one organisation: all, and those with a category, a detector, or a detector's title.
	ownAll scope = iota
	ownCategory
	ownDetector
	ownTitle
	// Incidents of any organisation that have a category or a detector. They explain, and do not score.
	anyCategory
	anyDetector
	// The votes of an organisation's detectors.
	votesOnOrganisation
	// The organisations' votes: on everything, a category and a detector.
	votesOnAll
	votesOnCategory
	votesOnDetector
	scopes
)

// polls says, for each scope that counts incidents, in which scopes its cells cast a vote.
var polls = [anyDetector + 1][]scope{
	ownAll:      {votesOnAll},
	ownCategory: {votesOnCategory},
	ownDetector: {votesOnDetector, votesOnOrganisation},
}

// A path numbers the cells that one kind of alert has in one organisation. Cell 0 is always empty.
type path [scopes]int32

// A layout gives each cell a number, and holds no grade. It uses numbers and not pointers, because a million incidents
// can have several million cells.
type layout struct {
	names map[bundle.Text]int32
	cells map[cellKey]int32
	// Example i has paths[starts[i]:starts[i+1]], in the order of its kinds.
	paths  []path
	starts []int
}

type cellKey struct {
	scope                     scope
	organisation, name, title int32
}

func newLayout(examples []Example) *layout {
	l := &layout{names: map[bundle.Text]int32{}, cells: map[cellKey]int32{}, starts: make([]int, len(examples)+1)}
	for i, e := range examples {
		l.starts[i+1] = l.starts[i] + len(e.kinds)
	}
	l.paths = make([]path, 0, l.starts[len(examples)])
	for _, e := range examples {
		for _, k := range e.kinds {
			l.paths = append(l.paths, l.path(Organisation(e.id), k, true))
		}
	}
	return l
}

func (l *layout) pathsOf(example int) []path { return l.paths[l.starts[example]:l.starts[example+1]] }

// find gives the paths of any incident, with 0 for the cells that no example has.
func (l *layout) find(o *outline) []path {
	paths := make([]path, len(o.kinds))
	for i, k := range o.kinds {
		paths[i] = l.path(Organisation(o.id), k, false)
	}
	return paths
}

func (l *layout) path(organisation bundle.Text, k *Kind, grow bool) (p path) {
	name := func(text bundle.Text) int32 { return number(l.names, text, grow) }
	o, category, detector, title := name(organisation), name(k.Category), name(k.Detector), name(k.Title)
	for _, key := range [scopes]cellKey{
		{ownAll, o, 0, 0}, {ownCategory, o, category, 0}, {ownDetector, o, detector, 0}, {ownTitle, o, detector, title},
		{anyCategory, 0, category, 0}, {anyDetector, 0, detector, 0},
		{votesOnOrganisation, o, 0, 0}, {votesOnAll, 0, 0, 0}, {votesOnCategory, 0, category, 0}, {votesOnDetector, 0, detector, 0},
	} {
		p[key.scope] = number(l.cells, key, grow)
	}
	return p
}

// number returns a key's number, counted from 1. An unknown key gets the next number if grow is set, and otherwise 0.
func number[K comparable](numbers map[K]int32, key K, grow bool) int32 {
	n := numbers[key]
	if n == 0 && grow {
		n = int32(len(numbers) + 1)
		numbers[key] = n
	}
	return n
}
