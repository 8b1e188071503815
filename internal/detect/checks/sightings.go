package checks

import (
	"slices"
	"strings"

	"exhibit/bundle"
	"exhibit/internal/base/winpath"
	"exhibit/internal/detect/claim"
	"exhibit/internal/evidence/artefact"
	"exhibit/internal/evidence/disk"
	"exhibit/internal/evidence/memory"
	"exhibit/internal/evidence/windows"
)

// AutostartSeenElsewhere is the rule for persistence whose file another source shows.
const AutostartSeenElsewhere claim.Rule = "autostart/file-seen-elsewhere"

// A sighting is a value that names a file.
type sighting = claim.Quote

// fileFields has Prefetch's Image first, since a finding quotes only the first few sightings.
var fileFields = []struct {
	kind   string
	fields []bundle.Text
}{
	{artefact.Kind, []bundle.Text{"Image"}},
	{disk.Kind, []bundle.Text{"Path"}}, {memory.Process, []bundle.Text{"Path", "CommandLine"}}, {memory.Module, []bundle.Text{"Path"}},
	{windows.KindEvent, []bundle.Text{"Image", "NewProcessName", "TargetFilename", "ImageLoaded"}},
	{artefact.Kind, []bundle.Text{"Path", "Loaded"}},
}

// eachFile calls use with each path in some fields of record n. That a task or a shortcut names a file does not show that it is there.
func (d *Detector) eachFile(n int, fields []bundle.Text, use func(s sighting, path string)) {
	if source := d.source(n); source == artefact.Task || source == artefact.Shortcut {
		return
	}
	r := d.Record(n)
	for _, name := range fields {
		for i := range r.Fields {
			f := &r.Fields[i]
			if f.Name != name {
				continue
			}
			path := string(f.Value)
			if name == "CommandLine" {
				path = d.image(n)
			}
			if use(sighting{Record: n, Field: name, Value: f.Value}, path); r.Kind != artefact.Kind {
				break
			}
		}
	}
}

// normal is the normal form of a path in record n. YARA is often run on a mounted image or a copy.
func (d *Detector) normal(n int, path string) string {
	if d.source(n) == artefact.Yara {
		return winpath.Unmounted(path)
	}
	return winpath.Normal(path)
}

// isSameSource reports whether two records are from one source. ShimCache counts as a different source from the rest of
// its hive, as it would if a tool had exported it as a table.
func (d *Detector) isSameSource(a, b int) bool {
	return d.Record(a).Source == d.Record(b).Source && d.Record(a).Kind == d.Record(b).Kind
}

// sightings returns, for each of the wanted paths, where each source first names it.
func (d *Detector) sightings(wanted map[string]bool) map[string][]sighting {
	found, names := map[string][]sighting{}, map[string]bool{}
	for path := range wanted {
		names[winpath.Base(path)] = true
	}
	for _, k := range fileFields {
		for _, n := range d.byKind[k.kind] {
			d.eachFile(n, k.fields, func(s sighting, path string) {
				if !names[winpath.Base(path)] {
					return
				}
				path = d.normal(n, path)
				if !slices.ContainsFunc(found[path], func(earlier sighting) bool { return d.isSameSource(earlier.Record, n) }) {
					found[path] = append(found[path], s)
				}
			})
		}
	}
	return found
}

// autostartsSeenElsewhere finds autostarts whose file another source shows too. It looks only at files that any user
// could have put there.
func (d *Detector) autostartsSeenElsewhere() []claim.Finding {
	all, wanted := d.allAutostarts(), map[string]bool{}
	for _, a := range all {
		for _, path := range d.writablePrograms(a) {
			wanted[path] = true
		}
	}
	if len(wanted) == 0 {
		return nil
	}
	// Each path gets one finding, for its first autostart, so tasks go last and dormant tasks last of all.
	slices.SortStableFunc(all, func(a, b autostart) int { return d.taskOrder(a) - d.taskOrder(b) })
	var found byCheck
	seen := d.sightings(wanted)
	for _, a := range all {
		for _, path := range d.writablePrograms(a) {
			var elsewhere []claim.Quote
			for _, s := range seen[path] {
				if !d.isSameSource(s.Record, a.record) && len(elsewhere) < 4 && d.Holds(s) {
					elsewhere = append(elsewhere, s)
				}
			}
			if !wanted[path] || len(elsewhere) == 0 {
				continue
			}
			c := check{AutostartSeenElsewhere, bundle.Medium, autostartTechniques[a.category],
				"Something starts by itself from a folder that a user can write to, and another source shows that very file."}
			if first := elsewhere[0]; first.Field == "Image" && d.source(first.Record) == artefact.Prefetch {
				c.says = "Something starts by itself from a folder that a user can write to, and Prefetch shows that this very file ran."
			}
			if d.isGrave(a, path) {
				c.severity = bundle.High
			}
			found.add(c, append(d.quoteAutostart(a), elsewhere...))
			delete(wanted, path)
		}
	}
	return found.findings()
}

func (d *Detector) taskOrder(a autostart) int {
	switch {
	case d.isDormant(a.record):
		return 2
	case a.category == "task":
		return 1
	}
	return 0
}

// isGrave reports whether an autostart runs from a staging folder. It excepts two kinds of task that ordinary machines
// have: those that Windows leaves behind when it runs an installer again, and those of programs that are run where they
// were downloaded.
func (d *Detector) isGrave(a autostart, path string) bool {
	isOrdinary := d.isDormant(a.record) || a.category == "task" && strings.HasPrefix(path, `\users\*\downloads\`)
	return winpath.IsStaging(path) && !isOrdinary
}
