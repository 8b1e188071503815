// Package incident reads exports that hold a case for each incident: Defender XDR's, Sentinel's, and OCSF's detection
// and incident findings.
//
// The agents must not see an analyst's answer. So an incident or an alert keeps only the fields that are listed here:
// analysts write in those objects, and a vendor may add a field at any time. A piece of evidence keeps every field that
// package grade does not object to.
package incident

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"exhibit/bundle"
	"exhibit/internal/base/lazyregexp"
	"exhibit/internal/evidence"
	"exhibit/internal/evidence/coverage"
	"exhibit/internal/evidence/grade"
)

// Kind is the kind of every record here. Its field Level is "incident", "alert" or "evidence".
const Kind = "incident"

// Readers are those of this package.
var Readers = evidence.Register(map[evidence.Priority]evidence.Reader{
	evidence.Incidents + 10: reader{"Defender XDR incidents", "defender", isDefender, readDefender},
	evidence.Incidents + 11: reader{"Sentinel incidents", "sentinel", isSentinel, readSentinel},
	evidence.Incidents + 12: reader{"OCSF detection findings", "ocsf", isOCSF, readOCSF},
	evidence.Incidents + 13: emptyReader{},
	evidence.Incidents + 14: refusalReader{},
	evidence.Incidents + 15: sentinelTable,
	evidence.Incidents + 16: defenderQueue,
	evidence.Incidents + 17: graphTable,
})

type reader struct {
	format, tool string
	is           func(entry []byte) bool
	read         func(w *writer, position string, entry []byte)
}

func (r reader) Format() string { return r.format }

func (r reader) Recognises(f *evidence.File) bool { return evidence.Peek(f, r.is) }

func (r reader) Read(ctx context.Context, f *evidence.File, out *evidence.Sink) error {
	w := &writer{out: out, clock: evidence.InUTC(), tool: r.tool} // all three define their times as UTC
	return evidence.EachObject(ctx, f, out, func(position string, entry []byte) error {
		if r.is(entry) {
			r.read(w, position, entry)
		} else {
			out.Lose(position, errors.New("it is not an incident or an alert of one, as the others are"))
		}
		return w.err
	})
}

// An object is an incident, an alert or a piece of evidence, with its lists apart.
type object struct {
	position string
	fields   []bundle.Field
	children []evidence.Child
	// partial is true if the object says that it has more children than the export holds.
	partial bool
}

func parse(position string, entry []byte, lists ...string) (*object, error) {
	fields, children, err := evidence.FlattenExcept(entry, lists...)
	return &object{position: position, fields: fields, children: children}, err
}

// get returns the value of the first of names that has one. It ignores case, since PowerShell's modules change that.
func (o *object) get(names ...string) string {
	for _, name := range names {
		for _, f := range o.fields {
			if f.Value != "" && strings.EqualFold(string(f.Name), name) {
				return string(f.Value)
			}
		}
	}
	return ""
}

// names maps a source's paths, in lower case, to the common names.
type names map[string]string

func newNames(others map[string]string) names {
	for name, list := range others {
		others[name] = strings.ToLower(list)
	}
	return evidence.Aliases(others)
}

// A writer makes the records of one file, and keeps the first error from its sink.
type writer struct {
	out, clock *evidence.Sink
	tool       string
	// order is that of day and month, in a table whose dates show it.
	order evidence.DateOrder
	// tenant is that of the entry being read.
	tenant string
	err    error
}

// open parses an object. If it cannot, it reports the loss and returns nil.
func (w *writer) open(position string, entry []byte, lists ...string) *object {
	o, err := parse(position, entry, lists...)
	if err != nil {
		w.out.Lose(position, err)
		return nil
	}
	return o
}

// each calls use with the items of one of o's lists, whose own lists are named by inner.
func (w *writer) each(o *object, list, noun string, use func(*object), inner ...string) {
	n := 0
	for _, child := range o.children {
		if child.List == list && w.err == nil {
			n++
			if item := w.open(fmt.Sprintf("%s, %s %d", o.position, noun, n), child.JSON, inner...); item != nil {
				use(item)
			}
		}
	}
}

func (w *writer) start(o *object, level, incident string) evidence.Record {
	r := evidence.NewRecord(Kind, o.position)
	r.Incident, r.Tenant = bundle.Text(incident), w.tenant
	r.Put("Tool", w.tool)
	r.Put("Level", level)
	r.Put("IncidentId", incident)
	return r
}

// summary adds the record of an incident or an alert. Its time comes from the first of the fields times that it has.
func (w *writer) summary(o *object, level, incident, alert string, known names, times ...string) *evidence.Record {
	r := w.start(o, level, incident)
	r.Put("AlertId", alert)
	r.Put("Time", o.get(times...))
	if w.out.Grades {
		r.Grade = w.gradeOf(o)
	}
	if o.partial || slices.ContainsFunc(o.fields, isNextLink) {
		r.Put(PartialField, "true")
		w.out.NoteMore("it says that an " + level + " has more than it holds")
	}
	for _, f := range o.fields {
		switch name, value := known[strings.ToLower(string(f.Name))], string(f.Value); {
		case name == used || isNextLink(f):
		case name == "" || grade.IsGrade(value) || (name == "Title" || name == "Description") && grade.InProse(value):
			w.remove(level, f.Name)
		case name == "Technique" && strings.HasPrefix(value, "["): // a list within a string
			for _, id := range techniqueID().FindAllString(value, mostTechniques) {
				r.Put(name, id)
			}
		default:
			r.Put(name, value)
		}
	}
	w.add(r)
	return &r
}

// PartialField marks an incident or an alert of which the export says that it has only some of the alerts or the evidence.
const PartialField = "Partial"

// MergedField names the incident that this one was merged into.
const MergedField = "MergedInto"

// WorkspaceField names the workspace of a Sentinel incident.
const WorkspaceField = coverage.WorkspaceField

// UpdatedField says when the source last changed an incident or an alert.
const UpdatedField = "Updated"

func isNextLink(f bundle.Field) bool {
	return f.Value != "" && strings.HasSuffix(strings.ToLower(string(f.Name)), "@odata.nextlink")
}

var techniqueID = lazyregexp.New(`T[0-9]{4}(\.[0-9]{3})?`)

const mostTechniques = 1 << 10

// used marks a path that is left out without being reported as removed: the record has its value under another name, or
// does not need it.
const used = "-"

var outerName = lazyregexp.New(`^(?i:properties\.|finding_info\.)?(@odata\.)?[^.]*`)

func (w *writer) remove(level string, path bundle.Text) {
	w.out.Remove(bundle.Text(level + "." + outerName().FindString(string(path))))
}

// mostRepeated keeps an alert with very many fields from multiplying them by its evidence.
const mostRepeated = 256

// FromAlert are the fields that a piece of evidence repeats from its alert.
var FromAlert = []bundle.Text{"AlertId", "Time", "Title", "Severity", "Category", "Technique", "DetectorId", PartialField}

// item adds a piece of evidence. It repeats its alert's fields, as a row of GUIDE does.
func (w *writer) item(o *object, parent *evidence.Record, entityType string, known names) {
	r := w.start(o, "evidence", string(parent.Incident))
	for _, f := range parent.Fields[:min(len(parent.Fields), mostRepeated)] {
		if slices.Contains(FromAlert, f.Name) {
			r.Fields = append(r.Fields, f)
		}
	}
	r.Put("EntityType", entityType)
	for _, f := range o.fields {
		path, value := string(f.Name), string(f.Value)
		switch name := known[strings.ToLower(path)]; {
		case name == used:
		case grade.IsGrade(value) || name == "" && (grade.InExport(path, value) || grade.InProse(value) || w.tool == "ocsf" && grade.InOCSF(path)):
			w.remove("evidence", f.Name)
		default:
			r.Put(cmp.Or(name, "source."+path), value)
		}
	}
	w.add(r)
}

func (w *writer) add(r evidence.Record) {
	switch {
	case r.Incident == "":
		w.out.Lose(string(r.Position), errors.New("it names no incident"))
	case w.err != nil:
	case w.order != evidence.EitherOrder && w.clock.SetTimeInOrder(&r, r.Value("Time"), w.order):
		w.err = w.out.Add(r)
	default:
		w.err = w.out.AddTimed(r, w.clock)
	}
}
