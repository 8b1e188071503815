package triage

import (
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"exhibit/bundle"
	"exhibit/internal/base/display"
	"exhibit/internal/detect/intel"
	"exhibit/internal/evidence/collection"
	"exhibit/internal/evidence/intake"
)

// A matching compares a case's sealed sources with the files that were parsed again. It believes nothing that is sealed
// of a source unless the file confirms it.
type matching struct {
	*answer
	*originals
	// all has the given files, and then the included ones.
	all []*intake.Found
	// byDigest lists the given files before the included ones. byBase has only the given files, by their base names.
	byDigest map[bundle.Digest][]*intake.Found
	byBase   map[string][]*intake.Found
	// own has each source's records as they are sealed. sources has the sources' indexes, by digest.
	own     []intake.Portion
	sources map[bundle.Digest][]int

	// portions has each source's records: from its original if that was found, and otherwise as they are sealed.
	portions []intake.Portion
	// checked counts the sources whose files were found. copies has the indexes of those that were found only in the bundle.
	checked int
	copies  []int
	// These are the indexes of the sources whose files were not found. superseded: a later file has a newer form of each of
	// its records. unopened: the run could not open it, so it has no digest. absent: any other.
	superseded, unopened, absent []int
	renamed, others              []string
	// unread counts the unsealed files that could not be read whole, and so may hold more records for the case.
	unread   int
	hasFault bool
	// err is why a file could not be read once more.
	err error
}

func newMatching(a *answer, given *originals, included []*intake.Found) *matching {
	m := &matching{
		answer: a, originals: given, all: slices.Concat(given.files, included),
		byDigest: map[bundle.Digest][]*intake.Found{}, byBase: map[string][]*intake.Found{},
		own: intake.PortionsOf(a.sealed), sources: map[bundle.Digest][]int{},
	}
	for _, f := range m.all {
		if f.Hashed {
			m.byDigest[f.SHA256] = append(m.byDigest[f.SHA256], f)
		}
		if m.isGiven(f) {
			m.byBase[path.Base(f.Name)] = append(m.byBase[path.Base(f.Name)], f)
		}
	}
	for i := range m.own {
		m.sources[m.file(i).SHA256] = append(m.sources[m.file(i).SHA256], i)
	}
	return m
}

func (m *matching) file(i int) *bundle.File { return &m.sealed.Intake.Sources[i].File.Value }

// isGiven is false of an included original.
func (m *matching) isGiven(f *intake.Found) bool { return f.Input < len(m.inputs) }

func (m *matching) isSealed(f *intake.Found) bool {
	if f.Hashed {
		return m.sources[f.SHA256] != nil
	}
	return slices.ContainsFunc(m.sources[bundle.Digest{}], func(i int) bool { return sameName(f.Name, m.file(i).Name) })
}

// run finds each source's file and fills m.portions. It reports whether the case can be made again from those.
func (m *matching) run(ctx context.Context, feeds *intel.Set) (bool, error) {
	if at := slices.IndexFunc(m.all, func(f *intake.Found) bool { return f.Portion.Len() > 0 && feeds.Has(f.SHA256) }); at >= 0 {
		m.cannotTell("The file %s is sealed as threat intelligence, and was given as evidence. Move it out of the evidence, and give it only as threat intelligence.", m.given(m.all[at]))
		return false, nil
	}
	var faults []string
	for i := range m.own {
		if f := m.impostor(i); f != nil {
			m.isFalse("The file that was given for %s is not the one that was sealed: its SHA-256 differs%s.", m.source(i), m.evidence("", " (%s)", m.given(f)))
			return false, nil
		}
		p, fault := m.portionOf(ctx, i)
		if fault != "" {
			addTo(&faults, "The case misdescribes %s: %s.", m.source(i), fault)
		} else if !m.isConsistent(i) {
			addTo(&faults, "What the case says of %s does not agree with its own records.", m.source(i))
		}
		p.Source, p.Sealed, p.Carried = m.own[i].Source, true, len(m.byDigest[m.file(i).SHA256]) == 0
		m.portions = append(m.portions, p)
	}
	m.hasFault = faults != nil
	tellEach(m.answer, faults, "files that the case misdescribes", func(fault string) { m.differs("%s", fault) })
	hasOriginal := slices.ContainsFunc(m.files, func(f *intake.Found) bool { return f.Hashed && m.isSealed(f) })
	if len(m.inputs) > 0 && !hasOriginal && m.isSealedByAny == nil {
		const none = "No file that was given is an original of this case: none has a SHA-256 that it seals."
		if slices.ContainsFunc(m.files, func(f *intake.Found) bool { return f.Portion.Len() > 0 }) {
			m.isFalse(none + " They hold records for it, so either they were changed or they are other evidence.")
		} else {
			m.cannotTell(none)
		}
		return false, m.err
	}
	defer m.tellFiles()
	// A large case keeps only some of a file's records. Without the file, nobody can tell what the other files would add.
	if at := slices.IndexFunc(m.portions, func(p intake.Portion) bool { return p.Carried && p.IsSifted() }); at >= 0 {
		m.cannotTell("The case keeps only some of the records of %s, so it can be run again only with that file.", m.source(at))
		return false, m.err
	}
	if isComplete, err := m.checkOthers(ctx); !isComplete || err != nil {
		return false, err
	}
	// With only some of the files, a record that a missing file superseded would wrongly seem to have been left out.
	return !hasOriginal || !slices.ContainsFunc(m.absent, func(i int) bool { return m.own[i].Len() > 0 }), m.err
}

// tellFiles names what was taken as sealed, and what was given and not needed.
func (m *matching) tellFiles() {
	names := func(places []int) string { return bundle.List(places, m.source) }
	if len(m.absent) > 0 {
		m.cannotTell("The case was made from %s that this replay lacks: %s. Only the originals can show that its records are true, and that none was left out.",
			display.Count(len(m.absent), "file"), names(m.absent))
	}
	if len(m.superseded) > 0 {
		m.onWord("Not given, and sealed as having only what later files have too, or in a newer form: %s.", names(m.superseded))
	}
	if len(m.unopened) > 0 {
		m.onWord("Not given, and sealed as something that could not be opened, such as a link: %s.", names(m.unopened))
	}
	if m.unread > 0 {
		m.onWord("Of the files that were given and that the case does not list, %s could not be read, or only in part. That nothing there belongs in it is the sealer's word.", display.Number(m.unread))
	}
	if len(m.renamed) > 0 {
		names := display.Count(len(m.renamed), "file")
		if !m.o.discreet {
			names = bundle.List(m.renamed, func(name string) string { return name })
		}
		m.onWord("Files are known by their content, and their names are the sealer's word. Given under another name: %s.", names)
	}
	if m.SealersCopies = len(m.copies); !m.o.discreet {
		m.Unneeded = m.others
	}
}

// sameName allows for a file that is given through a folder above or below the one that was sealed.
func sameName(given string, sealed bundle.Text) bool {
	a, b := "/"+given, "/"+string(sealed)
	return strings.HasSuffix(a, b) || strings.HasSuffix(b, a)
}

// impostor returns a given file that has a source's name and other content, or nil.
func (m *matching) impostor(i int) *intake.Found {
	source := m.file(i)
	same := m.byDigest[source.SHA256]
	isGiven := len(same) > 0 && m.isGiven(same[0])
	for _, f := range m.byBase[path.Base(string(source.Name))] {
		switch {
		case !f.Hashed || f.Wraps || source.SHA256 == bundle.Digest{} || f.SHA256 == source.SHA256:
		case slices.ContainsFunc(m.sources[f.SHA256], func(j int) bool { return m.file(j).Name == source.Name }):
			// Two of the run's inputs each had a file of that name.
		case m.isSealedByAny != nil && m.isSealedByAny(f.SHA256):
		case isGiven && m.sealed.Revision > 1 && len(m.inputs) > 1:
			// This may be an earlier revision's form of the file. If it adds a record, checkOthers finds that.
		case len(m.inputs) == 1 && f.Name == string(source.Name), !isGiven && !m.isSealed(f) && sameName(f.Name, source.Name):
			return f
		}
	}
	return nil
}

// isConsistent reports whether a source's sealed status and counts agree with its sealed records. It needs no file.
func (m *matching) isConsistent(i int) bool {
	f, own, status := m.file(i), m.own[i].Len(), m.sealed.Intake.Sources[i].Status
	switch {
	case f.SHA256 == bundle.Digest{}:
		return status == bundle.OnlyListed && own == 0 && f.Records == 0
	case own == 0: // all that an export gave may have a newer form
		return f.Records == 0 || m.sealed.Intake.Kind != bundle.Collection
	}
	first := slices.IndexFunc(m.sources[f.SHA256], func(j int) bool { return m.own[j].Len() > 0 })
	return status != bundle.OnlyListed && own <= f.Records && m.sources[f.SHA256][first] == i
}

// portionOf returns a source's records, and how its file differs from what is sealed.
func (m *matching) portionOf(ctx context.Context, i int) (_ intake.Portion, fault string) {
	source := m.file(i)
	namesakes, same := m.byBase[path.Base(string(source.Name))], m.byDigest[source.SHA256]
	if len(same) == 0 {
		unopened := func(f *intake.Found) bool {
			return !f.Hashed && sameName(f.Name, source.Name) && m.fault(ctx, i, f) == ""
		}
		if !slices.ContainsFunc(namesakes, unopened) {
			m.takeAsSealed(i)
		}
		return m.own[i], ""
	}
	// If a given file is not as sealed, a copy in the bundle that is as sealed does not make up for it.
	at := slices.IndexFunc(same, func(f *intake.Found) bool { return m.isGiven(f) == m.isGiven(same[0]) && m.fault(ctx, i, f) == "" })
	f := same[max(at, 0)]
	switch {
	case at >= 0:
		if m.checked++; !m.isGiven(f) {
			m.copies = append(m.copies, i)
		}
	case !m.isGiven(f) && m.sealed.Intake.Sources[i].Status == bundle.PartlyRead && strings.HasPrefix(string(source.Reason), collection.PackingReason):
		m.takeAsSealed(i) // the damage was to a ZIP, and the bundle has only what came out of it
	default:
		return f.Portion, m.fault(ctx, i, f)
	}
	if m.isGiven(f) && !slices.ContainsFunc(same, func(f *intake.Found) bool { return m.isGiven(f) && sameName(f.Name, source.Name) }) {
		m.renamed = append(m.renamed, m.given(f)+" for "+m.source(i))
	}
	if m.isRepeat(ctx, i, f) {
		return intake.Portion{}, ""
	}
	return f.Portion, ""
}

func (m *matching) takeAsSealed(i int) {
	switch {
	case m.own[i].Len() == 0 && m.file(i).Records > 0:
		m.superseded = append(m.superseded, i)
	case m.own[i].Len() == 0 && m.file(i).SHA256 == bundle.Digest{}:
		m.unopened = append(m.unopened, i)
	default:
		m.absent = append(m.absent, i)
	}
}

// isRepeat reports whether a source is sealed as a repeat of another, and all of its file's records are indeed sealed
// under another source.
func (m *matching) isRepeat(ctx context.Context, i int, f *intake.Found) bool {
	if m.sealed.Intake.Kind != bundle.Collection || m.own[i].Len() > 0 || !strings.HasPrefix(string(m.file(i).Reason), collection.RepeatReason) {
		return false
	}
	if f.Portion.Len() == 0 { // it may be a copy of an export, which is in another case
		return f.Records > 0
	}
	return slices.ContainsFunc(m.own, func(own intake.Portion) bool {
		if own.Len() == 0 {
			return false
		}
		if slices.ContainsFunc(m.byDigest[own.File.Value.SHA256], func(first *intake.Found) bool { return first.Content == f.Content }) {
			return true
		}
		if own.IsSifted() || own.Len() != f.Portion.Len() {
			return false
		}
		sealed, err := own.Host.All(ctx)
		found, failed := f.Portion.Host.All(ctx)
		m.err = errors.Join(m.err, err, failed)
		return slices.EqualFunc(sealed, found, func(a, b bundle.Record) bool { return intake.IsSame(&a, &b) })
	})
}

// fault names the first thing that the case says of source i and that is not true of the file, or returns "".
func (m *matching) fault(ctx context.Context, i int, f *intake.Found) string {
	sealed, status := m.file(i), f.Portion.Status
	found := f.Portion.File.Value
	reason, _ := readBy(sealed)
	// A GUIDE file that is carried over from format 1 does not name its packing.
	if bare, _, _ := strings.Cut(string(found.Format), ", "); f.Rows != nil && bare == string(sealed.Format) {
		found.Format = sealed.Format
	}
	more := f.Portion.More && m.sealed.Format > 1
	if m.isRepeat(ctx, i, f) {
		more = false
		status, found = bundle.OnlyListed, bundle.File{Size: found.Size, SHA256: found.SHA256, Format: found.Format, Removed: found.Removed, Reason: sealed.Reason}
	}
	for _, claim := range []struct {
		what          string
		sealed, found any
	}{
		{"SHA-256", sealed.SHA256, found.SHA256},
		{"size", sealed.Size, found.Size},
		{"status", m.sealed.Intake.Sources[i].Status, status},
		{"word that more exists", m.own[i].More, more},
		{"format", sealed.Format, found.Format},
		{"count of records", sealed.Records, found.Records},
		{"count of refused entries", sealed.Refused, found.Refused},
		{"count of times with no zone", sealed.Unzoned, found.Unzoned},
		{"count of times not understood", sealed.Untimed, found.Untimed},
		{"count of times with no year", sealed.Yearless, found.Yearless},
		{"list of removed fields", fmt.Sprintf("%q", sealed.Removed), fmt.Sprintf("%q", found.Removed)},
		{"reason", comparableReason(reason), comparableReason(found.Reason)},
	} {
		if claim.sealed != claim.found {
			return "its " + claim.what + m.evidence(" is not as sealed", " is %.200q, and is sealed as %.200q", fmt.Sprint(claim.found), fmt.Sprint(claim.sealed))
		}
	}
	return ""
}
