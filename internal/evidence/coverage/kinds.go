package coverage

import (
	"slices"

	"exhibit/bundle"
)

// A Tally counts records, and those among them that were examined.
type Tally struct{ Read, Examined int }

// Kinds has a source's tally for each kind of record.
type Kinds map[string]Tally

// Note counts some records.
func (k Kinds) Note(records []bundle.Record) {
	for start := 0; start < len(records); {
		kind := records[start].Kind
		t := k[kind]
		for ; start < len(records) && records[start].Kind == kind; start++ {
			if t.Read++; Examined(&records[start]) {
				t.Examined++
			}
		}
		k[kind] = t
	}
}

// Add counts what other does too.
func (k Kinds) Add(other Kinds) {
	for kind, t := range other {
		k[kind] = Tally{k[kind].Read + t.Read, k[kind].Examined + t.Examined}
	}
}

// Total is the tally of all kinds.
func (k Kinds) Total() (all Tally) {
	for _, t := range k {
		all = Tally{all.Read + t.Read, all.Examined + t.Examined}
	}
	return all
}

// KindsOf counts the records that a case holds, for each of its sources.
func KindsOf(c *bundle.Case) []Kinds {
	all := make([]Kinds, len(c.Intake.Sources))
	for i := range c.Records {
		r := [1]bundle.Record{c.Records[i].Value}
		if all[r[0].Source-1] == nil {
			all[r[0].Source-1] = Kinds{}
		}
		all[r[0].Source-1].Note(r[:])
	}
	return all
}

// openKinds can tell of anything, as syslog does when another system's events are forwarded to it.
// That a rule examined one does not change this: no rule looks there for another log's events.
var openKinds = []string{plainKind, "log-line", LinuxEvent, "web-request"}

func (k Kinds) mayHoldAnything() bool {
	return slices.ContainsFunc(openKinds, func(kind string) bool { return k[kind].Read > 0 })
}

// Whole reports whether a search of one kind of record, or of any if that is "", meets all the
// evidence that could hold the thing. Only then may its absence be claimed. searched has, for
// each source, the records that the search goes over.
func Whole(sources []bundle.Source, searched []Kinds, kind string) bool {
	for i, kinds := range searched {
		all, such := kinds.Total(), kinds[kind]
		if kind == "" {
			such = all
		}
		// A file that was partly read can hide only more of what it gave.
		mayHide := MayHide(&sources[i]) && (such.Read > 0 || all.Read == 0)
		if mayHide || all.Read < sources[i].Read || such.Examined < such.Read || kinds.mayHoldAnything() || kind == WindowsEvent && kinds[WindowsDetection].Read > 0 {
			return false
		}
	}
	return true
}
