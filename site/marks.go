package site

import (
	"cmp"
	"context"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"exhibit/bundle"
	"exhibit/internal/evidence/coverage"
)

// A site has to know an erased case's evidence when it comes again, without keeping
// any. It keeps marks: short digests of what tells that evidence from all other.

// A mark is salted with the site's first fingerprint, so that no table serves for two sites.
type mark [16]byte

// traits has what a case is known by once it is erased, and what a new case looks for among those.
type traits struct{ left, sought [][]bundle.Text }

func (t *traits) leave(trait ...bundle.Text) { t.left = append(t.left, trait) }
func (t *traits) seek(trait ...bundle.Text)  { t.sought = append(t.sought, trait) }

func traitsOf(c *bundle.Case) *traits {
	t := new(traits)
	if c.Intake.Kind == bundle.Collection {
		t.addFiles(c)
		t.addRecords(c)
	} else {
		t.addIncident(c)
	}
	return t
}

// addIncident goes by the id, since an incident grows. Every tenant has an
// incident 1, so another tenant's does not match, unless either names none.
func (t *traits) addIncident(c *bundle.Case) {
	kind, id := bundle.Text(c.Intake.Kind), c.Intake.Incident.Value
	var tenants []bundle.Text
	for i := range c.Records {
		if tenant := tenantOf(&c.Records[i].Value); tenant != "" && !slices.Contains(tenants, tenant) {
			tenants = append(tenants, tenant)
		}
	}
	// A case's name depends on its neighbours: it has the tenant before it if another has the same id.
	if len(c.Records) > 0 && c.Records[0].Value.Get("Tool") != "" {
		id = cmp.Or(c.Records[0].Value.Get("IncidentId"), id)
	}
	t.seek("no tenant", kind, id)
	if len(tenants) == 0 {
		t.leave("no tenant", kind, id)
		t.seek("some tenant", kind, id)
	}
	for _, tenant := range tenants {
		t.leave("some tenant", kind, id)
		t.leave("tenant", kind, id, tenant)
		t.seek("tenant", kind, id, tenant)
	}
	t.left = append(t.left, alertTraits(c)...)
}

// tenantOf takes a Sentinel workspace only by its path, since an export may also know it by a GUID.
func tenantOf(r *bundle.Record) bundle.Text {
	if workspace := r.Get(coverage.WorkspaceField); strings.HasPrefix(string(workspace), "/subscriptions/") {
		return workspace
	}
	return bundle.Text(strings.ToLower(string(r.Get("TenantId"))))
}

// alertTraits are not sought in a new case. A vendor that merges incidents moves their
// alerts, and the incident that took them in may be an attack that must not be left out.
func alertTraits(c *bundle.Case) (traits [][]bundle.Text) {
	if c.Intake.Kind == bundle.Collection {
		return nil
	}
	for i := range c.Records {
		if r := &c.Records[i].Value; r.Get("Level") == "alert" && r.Get("AlertId") != "" {
			traits = append(traits, []bundle.Text{"alert", bundle.Text(c.Intake.Kind), r.Get("AlertId")})
		}
	}
	return traits
}

// addFiles matches if either collection has the other's chief file, which is the one with the most records.
// Any shared file would be too little: hosts have many that came with the system.
func (t *traits) addFiles(c *bundle.Case) {
	var chief bundle.File
	for i := range c.Intake.Sources {
		if f := c.Intake.Sources[i].File.Value; f.Records > 0 && f.SHA256 != (bundle.Digest{}) {
			t.leave("file", bundle.Text(f.SHA256.String()))
			t.seek("chief file", bundle.Text(f.SHA256.String()))
			if f.Records > chief.Records {
				chief = f
			}
		}
	}
	if chief.Records > 0 {
		t.leave("chief file", bundle.Text(chief.SHA256.String()))
		t.seek("file", bundle.Text(chief.SHA256.String()))
	}
}

// addRecords matches a log that has grown since, by its newest records. Hosts that were cloned
// share their older ones, so those that findings quote count only under the same name.
func (t *traits) addRecords(c *bundle.Case) {
	const most = 16
	type timed struct {
		*bundle.Record
		digest   bundle.Text
		isQuoted bool
	}
	quoted := map[int]bool{}
	for _, citation := range c.Citations() {
		quoted[citation.Record] = true
	}
	var records []timed
	for i := range c.Records {
		if r := &c.Records[i].Value; !r.Time.IsZero() {
			digest := bundle.Text(bundle.Sum(fmt.Appendf(nil, "%d %q", r.Time.UnixMicro(), r.Fields)).String())
			records = append(records, timed{r, digest, quoted[i+1]})
			t.seek("record", digest)
			t.seek("quoted record", digest, c.Intake.Incident.Value)
		}
	}
	slices.SortFunc(records, func(a, b timed) int { return cmp.Or(b.Time.Compare(a.Time), cmp.Compare(a.digest, b.digest)) })
	for _, r := range records[:min(len(records), most)] {
		t.leave("record", r.digest)
	}
	records = slices.DeleteFunc(records, func(r timed) bool { return !r.isQuoted })
	for _, r := range records[:min(len(records), most)] {
		t.leave("quoted record", r.digest, c.Intake.Incident.Value)
	}
}

func (w *Writer) markOf(trait []bundle.Text) mark {
	sum := bundle.Sum(fmt.Appendf(nil, "exhibit mark %s %q", w.log.Entries[0].Fingerprint, trait))
	return mark(sum[:])
}

// marksFile returns a line of hex for each mark of the revisions, sorted. It is never nil.
func (w *Writer) marksFile(revisions []*bundle.Bundle) []byte {
	var lines []string
	for _, b := range revisions {
		for _, trait := range traitsOf(b.Case).left {
			lines = append(lines, fmt.Sprintf("%x\n", w.markOf(trait)))
		}
	}
	slices.Sort(lines)
	return append([]byte{}, strings.Join(slices.Compact(lines), "")...)
}

// readMarksFile holds the file to the notice that vouches for it, so that a writer does not sign what was changed.
func (w *Writer) readMarksFile(key bundle.CaseKey) ([]byte, error) {
	name := bundle.MarksPath(key)
	file, err := w.read(name)
	if page, _ := w.read(bundle.PagePath(key)); err == nil && bundle.IsNotice(page) {
		if e, _, _ := bundle.OpenPage(page); e.Assets[len(e.Assets)-1].SHA256 != bundle.Sum(file) {
			err = errors.New("it is not as it was written")
		}
	}
	if errors.Is(err, fs.ErrNotExist) {
		err = errors.New("it is missing")
	}
	if err != nil {
		return nil, fmt.Errorf("%s keeps an erased case from coming back, and cannot be used: %w. Restore it; or, to go on without it, make it an empty file and delete %s",
			name, cause(err), bundle.PagePath(key))
	}
	return file, nil
}

// readMarks gives a mark that several cases share to the one with the last key.
func (w *Writer) readMarks() (map[mark]*bundle.Erasure, error) {
	marked := map[mark]*bundle.Erasure{}
	for _, note := range w.Erasures() {
		file, err := w.readMarksFile(note.Case)
		if err != nil {
			return nil, err
		}
		for line := range strings.FieldsSeq(string(file)) {
			if m, err := hex.DecodeString(line); err == nil && len(m) == len(mark{}) {
				marked[mark(m)] = note
			}
		}
	}
	return marked, nil
}

// ErasedAs returns the note of the erased case whose evidence a new case has, or nil.
// The case needs only its records and its intake. It may be called at the same time for several.
func (w *Writer) ErasedAs(c *bundle.Case) (*bundle.Erasure, error) {
	return w.findMarked(func() [][]bundle.Text { return traitsOf(c).sought })
}

// ErasedAlertIn returns the note of another, erased case that had one of a case's alerts, or nil.
func (w *Writer) ErasedAlertIn(c *bundle.Case) (*bundle.Erasure, error) {
	note, err := w.findMarked(func() [][]bundle.Text { return alertTraits(c) })
	if note != nil && note.Case == c.Key {
		return nil, nil
	}
	return note, err
}

// ErasedFrom returns [Writer.ErasedAs] for a reader of a private site, who has its log and its notes.
func ErasedFrom(ctx context.Context, dir string, log *bundle.Log, notes []*bundle.Erasure) func(*bundle.Case) (*bundle.Erasure, error) {
	w := newWriter(ctx, folder(dir), nil, nil, Options{ReadOnly: true})
	w.log = log
	w.noteErasures(notes, log)
	return w.ErasedAs
}

// findMarked works the traits out only in a site that has marks.
func (w *Writer) findMarked(traits func() [][]bundle.Text) (*bundle.Erasure, error) {
	marked, err := w.marked()
	if len(marked) == 0 {
		return nil, err
	}
	for _, trait := range traits() {
		if note := marked[w.markOf(trait)]; note != nil {
			return note, nil
		}
	}
	return nil, nil
}
