package model

import (
	"slices"
	"unicode/utf8"

	"exhibit/bundle"
	"exhibit/internal/triage/tools"
)

// A look is a call that must be in the log before a case may close.
type look struct {
	Tool   string `json:"tool"`
	Value  string `json:"value,omitempty"`
	Around int    `json:"around,omitempty"`
	Number int    `json:"number,omitempty"`
}

// subjectsPerLook is small, so that the model has calls left for its own questions.
const subjectsPerLook = 2

// looks returns what this case owes: what else happened on the host then, who was
// at the other end, and what the process did. Code picks the subjects, so that a
// model cannot look the other way. If no record names a host, an address or a process, that look is not owed.
func (a *Agents) looks() []look {
	var looks []look
	for _, host := range first(a.tools.Commonest("device"), subjectsPerLook) {
		looks = append(looks, lookAt(host, look{Tool: "timeline", Around: host.FirstRecord}))
	}
	for _, kinds := range [][]string{{"ip", "url"}, {"process"}} {
		for _, subject := range first(a.tools.Commonest(kinds...), subjectsPerLook) {
			looks = append(looks, lookAt(subject, look{Tool: "entity"}))
		}
	}
	return looks
}

// lookAt aims a look at a subject. If its value cannot be given as an argument, the look is at its record instead.
func lookAt(subject tools.Sighting, l look) look {
	if l.Value = string(subject.Value); !utf8.ValidString(l.Value) || utf8.RuneCountInString(l.Value) > tools.LongestValue {
		return look{Tool: "record", Number: subject.FirstRecord}
	}
	return l
}

// owed returns the looks that the log lacks. Each stands alone: a process that
// did nothing does not clear its host.
func owed(looks []look, log []bundle.Call) []look {
	return slices.DeleteFunc(distinct(looks), func(l look) bool { return slices.ContainsFunc(log, l.isMetBy) })
}

// isMetBy reports whether a call makes this look. A call with a filter, or for a later page, does not, since it could show nothing.
func (l look) isMetBy(call bundle.Call) bool {
	if call.Tool != l.Tool {
		return false
	}
	switch query, _ := tools.Parse(call.Tool, []byte(call.Prompt.Value)); q := query.(type) {
	case tools.Timeline:
		// From the start is as good: Around is the first record that names the host.
		return tools.Same(bundle.Text(q.Value), bundle.Text(l.Value)) && (q.Around == l.Around || q.Around == 0) && q.IsPlain()
	case tools.Entity:
		return tools.Same(bundle.Text(q.Value), bundle.Text(l.Value)) && q.After == 0
	case tools.Record:
		return q.Number == l.Number && q.Field == "" && q.Offset == 0
	}
	return false
}
