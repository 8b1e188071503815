package triage

import (
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"exhibit/bundle"
	"exhibit/internal/evidence/collection"
	"exhibit/internal/evidence/guide"
	"exhibit/internal/evidence/intake"
	"exhibit/verifier"
)

// A matching holds a case's sources to the files that were parsed again. It
// believes nothing that is sealed of a source unless the file bears it out.
type matching struct {
	sealed *bundle.Case
	given  []collection.Input
	files  []*intake.Found
	// byDigest has what was given before what is included, and byBase only the former.
	byDigest map[bundle.Digest][]*intake.Found
	byBase   map[string][]*intake.Found
	// own has each source as it is sealed, and sources the places of those with a digest.
	own     []intake.Portion
	sources map[bundle.Digest][]int

	// portions are from the originals where those were found, and otherwise as sealed.
	portions []intake.Portion
	// unchecked counts the sources that were taken as sealed, and missing names those with records.
	unchecked int
	missing   []bundle.Text
	// superseded names those whose records all gave way to a newer form.
	superseded      []string
	renamed, others []string
	// err is why a file could not be read once more.
	err error
}

func newMatching(sealed *bundle.Case, given []collection.Input, files []*intake.Found) *matching {
	m := &matching{
		sealed: sealed, given: given, files: files, byDigest: map[bundle.Digest][]*intake.Found{}, byBase: map[string][]*intake.Found{},
		own: intake.PortionsOf(sealed), sources: map[bundle.Digest][]int{},
	}
	for _, f := range files {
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
func (m *matching) isGiven(f *intake.Found) bool { return f.Input < len(m.given) }

func (m *matching) isSealed(f *intake.Found) bool {
	if f.Hashed {
		return m.sources[f.SHA256] != nil
	}
	return slices.ContainsFunc(m.sources[bundle.Digest{}], func(i int) bool { return sameName(f.Name, m.file(i).Name) })
}

// run returns nil if the steps are yet to be compared.
func (m *matching) run(ctx context.Context) (*Replayed, error) {
	for i := range m.own {
		if f := m.impostor(i); f != nil {
			return replayed(verifier.Fail, "%.200q is not the file that was sealed under that name: its SHA-256 differs.", f.Path), nil
		}
		if !m.isPossible(i) {
			return differs(m.sealed, fmt.Sprintf("What is sealed of %.120q does not agree with the sealed records", m.file(i).Name)), nil
		}
		p, fault := m.portionOf(ctx, i)
		if fault != "" {
			return differs(m.sealed, fmt.Sprintf("%.120q is not as the bundle describes it: %s", m.file(i).Name, fault)), m.err
		}
		p.Source, p.Sealed, p.Carried = m.own[i].Source, true, len(m.byDigest[m.file(i).SHA256]) == 0
		m.portions = append(m.portions, p)
	}
	if len(m.given) > 0 && !slices.ContainsFunc(m.files, func(f *intake.Found) bool { return m.isGiven(f) && f.Hashed && m.isSealed(f) }) {
		return replayed(verifier.Fail, "%s holds no original of this case: no SHA-256 in it is among the sealed ones.", m.given[0].Path), nil
	}
	// The records that such a file gave are not all known, and so neither is what any other would add.
	if at := slices.IndexFunc(m.portions, func(p intake.Portion) bool { return p.Carried && p.IsSifted() }); at >= 0 {
		return replayed(verifier.Unknown, "The case keeps only some of the records of %.120q, so it can be run again only with that file.", m.file(at).Name), nil
	}
	if verdict, err := m.checkOthers(ctx); verdict != nil || err != nil {
		return verdict, err
	}
	if len(m.given) > 0 && len(m.missing) > 0 {
		return replayed(verifier.Unknown, "The case was also read from %.120q, which was not given as it was read.", m.missing[0]), nil
	}
	return nil, m.err
}

// checkOthers looks for a file that the sealer left out.
func (m *matching) checkOthers(ctx context.Context) (*Replayed, error) {
	for _, f := range m.files {
		if m.isSealed(f) || f.Wraps {
			continue
		}
		if f.Rows != nil && len(f.Stops) > 0 && m.sealed.Intake.Kind == guide.Kind {
			return nil, fmt.Errorf("cannot tell whether a file that is not sealed has rows of this incident: %s: %s", f.Path, f.Stops[0])
		}
		if f.RepeatOf == "" && f.Portion.Len() > 0 {
			if adds, err := intake.Adds(ctx, m.sealed.Intake.Kind, m.portions, f.Portion); err != nil || adds {
				return leftOut(f.Path, m.superseded), err
			}
		}
		m.others = append(m.others, f.Path)
	}
	return nil, nil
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
		case isGiven && m.sealed.Revision > 1 && len(m.given) > 1:
			// It may be that file as an earlier run had it. If it adds anything, that is found later.
		case len(m.given) == 1 && f.Name == string(source.Name), !isGiven && !m.isSealed(f) && sameName(f.Name, source.Name):
			return f
		}
	}
	return nil
}

// isPossible reports whether a run could have sealed a source so, whatever the file holds.
func (m *matching) isPossible(i int) bool {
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

// portionOf returns a source's records, or else how its file differs from what is sealed.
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
	// An included copy never excuses a given one.
	at := slices.IndexFunc(same, func(f *intake.Found) bool { return m.isGiven(f) == m.isGiven(same[0]) && m.fault(ctx, i, f) == "" })
	f := same[max(at, 0)]
	switch {
	case at >= 0:
	case !m.isGiven(f) && m.sealed.Intake.Sources[i].Status == bundle.PartlyRead && strings.HasPrefix(string(source.Reason), collection.PackingReason):
		m.takeAsSealed(i) // the damage was to a ZIP, and the bundle has only what came out of it
	default:
		return intake.Portion{}, m.fault(ctx, i, f)
	}
	if m.isGiven(f) && !slices.ContainsFunc(same, func(f *intake.Found) bool { return m.isGiven(f) && sameName(f.Name, source.Name) }) {
		m.renamed = append(m.renamed, fmt.Sprintf("%s (%.120q)", f.Path, source.Name))
	}
	if m.isRepeat(ctx, i, f) {
		return intake.Portion{}, ""
	}
	return f.Portion, ""
}

func (m *matching) takeAsSealed(i int) {
	switch {
	case m.own[i].Len() > 0:
		m.unchecked, m.missing = m.unchecked+1, append(m.missing, m.file(i).Name)
	case m.file(i).Records > 0:
		m.superseded = append(m.superseded, string(m.file(i).Name))
	default:
		m.unchecked++
	}
}

// isRepeat reports whether a source is sealed as a copy, and all that its file gives is sealed under another.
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

// fault names the first thing that is sealed of a source and is not so of the file.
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
		{"reason", essenceOf(reason), essenceOf(found.Reason)},
	} {
		if claim.sealed != claim.found {
			return fmt.Sprintf("its %s is %.200q, and is sealed as %.200q", claim.what, fmt.Sprint(claim.found), fmt.Sprint(claim.sealed))
		}
	}
	return ""
}
