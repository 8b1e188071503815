package intake

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/binary"
	"slices"
	"time"

	"exhibit/bundle"
	"exhibit/internal/evidence"
	"exhibit/internal/evidence/collection"
	"exhibit/internal/evidence/guide"
	"exhibit/internal/evidence/incident"
)

// Exports overlap: today's has some of yesterday's alerts again, and a few of those have changed. This file chooses
// which version stands.
//
// An item is a thing that can change as a whole: an incident's own fields, an alert's fields, an alert's evidence, or a
// GUIDE row. A form is one version of an item: its records in one file.

// A mark is a hash of a record's content. It is cut from a SHA-256, since an attacker who could give two records the
// same mark could have one of them dropped.
type mark [16]byte

// markOf hashes a record's kind and its fields, except those that are named. It ignores the record's position, and its
// parsed time, whose text is in a field anyway.
func markOf(r *bundle.Record, except ...bundle.Text) mark {
	text := append(make([]byte, 0, 1024), r.Kind...)
	for _, f := range r.Fields {
		if !slices.Contains(except, f.Name) {
			text = append(binary.AppendUvarint(append(text, 0), uint64(len(f.Name))), f.Name...)
			text = append(binary.AppendUvarint(text, uint64(len(f.Value))), f.Value...)
		}
	}
	sum := sha256.Sum256(text)
	return mark(sum[:])
}

// MarkOf returns a hash of a record's kind and all its fields.
func MarkOf(r *bundle.Record) [16]byte { return markOf(r) }

// contentOf returns a mark that stays the same whatever zone and year the record was read in, and however often an
// analyst has touched the incident since.
func contentOf(r *bundle.Record) mark {
	if r.Kind == incident.Kind {
		// Release 0.1 did not note the workspace, and a record that only gains it is no new evidence.
		return markOf(r, incident.UpdatedField, incident.WorkspaceField)
	}
	return markOf(r, collection.UnzonedField, evidence.YearField, evidence.SecondField)
}

// Content returns a digest of what some records of an export say, in whatever order.
func Content(records []bundle.Part[bundle.Record]) bundle.Digest {
	marks := make([][]byte, len(records))
	for i := range records {
		m := contentOf(&records[i].Value)
		marks[i] = m[:]
	}
	slices.SortFunc(marks, bytes.Compare)
	return bundle.Sum(bytes.Join(marks, nil))
}

type item struct {
	level, alert bundle.Text
	// entity is set where each piece of evidence is an item of its own.
	entity mark
}

// changingColumns are those of GUIDE's that describe the alert, or give a verdict on the entity.
var changingColumns = []bundle.Text{"Timestamp", "DetectorId", "AlertTitle", "Category", "MitreTechniques", "ThreatFamily", "Roles", "SuspicionLevel", "LastVerdict"}

func itemOf(r *bundle.Record) item {
	it := item{level: r.Get("Level"), alert: r.Get("AlertId")}
	switch {
	case r.Kind == guide.Kind: // an alert's rows may be spread over several files
		it.entity = markOf(r, changingColumns...)
	case it.level != "incident" && it.alert == "":
		it.entity = contentOf(r)
	case it.level == "evidence" && r.Get("Tool") == "sentinel": // its entities belong to the incident, and to no one alert
		it.alert, it.entity = "", markOf(r, slices.Concat(incident.FromAlert, []bundle.Text{"Role", "LastVerdict", "SuspicionLevel"})...)
	case it.level == "evidence" && r.Get(incident.PartialField) != "": // some of an alert's evidence replaces none
		it.entity = contentOf(r)
	}
	return it
}

type form struct {
	portion int
	// content counts the records with each content.
	content map[mark]int
	records []*bundle.Record
	// updated is when the source last changed the item, or zero if it does not say.
	updated time.Time
}

// holds reports whether f has every record that other has.
func (f *form) holds(other *form) bool {
	for content, n := range other.content {
		if f.content[content] < n {
			return false
		}
	}
	return true
}

// outdoes reports whether other is only a poorer copy of f: each of its records has a subset of the fields of one of
// f's.
func (f *form) outdoes(other *form) bool {
	const mostPairs = 1 << 16
	return len(f.records)*len(other.records) <= mostPairs && !slices.ContainsFunc(other.records, func(less *bundle.Record) bool {
		return !slices.ContainsFunc(f.records, func(more *bundle.Record) bool {
			return !slices.ContainsFunc(less.Fields, func(field bundle.Field) bool {
				return field.Name != incident.PartialField && !slices.Contains(more.Fields, field)
			})
		})
	})
}

type forms map[item]*form

func formsOf(p *Portion, place int) forms {
	all := forms{}
	for i := range p.Records {
		r := &p.Records[i]
		it := itemOf(r)
		if all[it] == nil {
			all[it] = &form{portion: place, content: map[mark]int{}}
		}
		f := all[it]
		f.content[contentOf(r)]++
		f.records = append(f.records, r)
		if updated := updateOf(r); updated.After(f.updated) {
			f.updated = updated
		}
	}
	return all
}

func updateOf(r *bundle.Record) time.Time {
	var stated evidence.Record
	if evidence.InUTC().SetAnyTime(&stated, string(r.Get(incident.UpdatedField))) {
		return stated.Time
	} else if r.Kind == guide.Kind || r.Get("Tool") == "ocsf" { // there the record's own time moves
		return r.Time
	}
	return time.Time{}
}

// updated returns when the source last changed an item. Evidence has the time of its alert.
func (all forms) updated(it item) time.Time {
	if alert := all[item{level: "alert", alert: it.alert}]; it.level == "evidence" && alert != nil {
		return alert.updated
	}
	return all[it].updated
}

// yields reports whether an item's current form gives way to the form in a later file. It does, unless the later form
// adds nothing, or the source's own times say that it is the older.
func (all forms) yields(it item, later forms) bool {
	switch held := all[it]; {
	case held == nil:
		return true
	case held.holds(later[it]):
		return false
	case later[it].holds(held):
		return true
	}
	if then, now := all.updated(it), later.updated(it); !now.IsZero() && !then.IsZero() && !now.Equal(then) {
		return now.After(then)
	}
	return !all[it].outdoes(later[it])
}

// take merges a later file's forms into all. With always, the later forms win whatever their times say. It returns the
// forms that were replaced by different ones, and whether anything changed.
//
// A form that is equal in both is credited to the later file. So where each export repeats the last, a replay needs
// only the newest export.
func (all forms) take(later forms, always bool) (replaced []*form, changed bool) {
	var won []item
	for it, f := range later {
		switch held := all[it]; {
		case held != nil && held.holds(f) && f.holds(held):
			if always || !later.updated(it).Before(all.updated(it)) {
				won, changed = append(won, it), changed || later.updated(it).After(all.updated(it))
			}
		case always || all.yields(it, later):
			if won, changed = append(won, it), true; held != nil {
				replaced = append(replaced, held)
			}
		}
	}
	for _, it := range won {
		all[it] = later[it]
	}
	return replaced, changed
}

// newestForms keeps in each file only the records of the forms that stand, and counts the sealed records that newer
// forms replaced.
//
// A new file that keeps no record and changed nothing is left out, unless it lost entries, since those might have
// changed something. A file whose records were all replaced stays listed, so that giving it again changes nothing.
func newestForms(portions []Portion) (listed []Portion, renewed int) {
	standing, counts := forms{}, make([]bool, len(portions))
	for i := range portions {
		p := &portions[i]
		// Records that are carried over from an earlier revision have already won against the files before them.
		replaced, changed := standing.take(formsOf(p, i), p.Carried)
		counts[i] = changed || p.Sealed || p.File.Value.Refused > 0 || len(p.Records) == 0
		for _, f := range replaced {
			if portions[f.portion].Sealed && !p.Sealed {
				for _, n := range f.content {
					renewed += n
				}
			}
		}
	}
	for i, p := range portions {
		had := len(p.Records)
		p.Records = slices.DeleteFunc(slices.Clone(p.Records), func(r bundle.Record) bool { return standing[itemOf(&r)].portion != i })
		if len(p.Records) < had {
			p.Original = nil // it holds more than the records now show
		}
		if counts[i] || len(p.Records) > 0 {
			listed = append(listed, p)
		}
	}
	return listed, renewed
}

// withoutOldRepeats is for a folder of exports that is run again as it grows. A file that changed nothing when it was
// first given was never listed. It is dropped again here, or it would pass for the newest file.
func withoutOldRepeats(earlier, given []Portion) (kept []Portion) {
	sealed, last := map[bundle.Digest]bool{}, -1
	for _, s := range earlier {
		sealed[s.File.Value.SHA256] = true
	}
	for i := range given {
		if sealed[given[i].digest()] {
			last = i
		}
	}
	if last < 1 {
		return given
	}
	standing := forms{}
	for i, p := range given {
		if _, changed := standing.take(formsOf(&p, i), false); changed || i >= last || sealed[p.digest()] || p.File.Value.Refused > 0 || len(p.Records) == 0 {
			kept = append(kept, p)
		}
	}
	return kept
}

func (exports) adds(_ context.Context, files []Portion, another Portion) (bool, error) {
	other, standing, each := formsOf(&another, 0), forms{}, make([]forms, len(files))
	for i := range files {
		each[i] = formsOf(&files[i], i)
		standing.take(each[i], false)
	}
	for it, f := range other {
		// A file that repeats an older form adds nothing, unless the source's times say that the item went back to that
		// form.
		isOld := slices.ContainsFunc(each, func(own forms) bool { return own[it] != nil && own[it].holds(f) })
		if standing.yields(it, other) && (!isOld || other.updated(it).After(standing.updated(it))) {
			return true, nil
		}
	}
	return false, nil
}
