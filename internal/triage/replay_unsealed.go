package triage

import (
	"context"
	"slices"

	"exhibit/bundle"
	"exhibit/internal/evidence/coverage"
	"exhibit/internal/evidence/guide"
	"exhibit/internal/evidence/intake"
)

// This file looks at the given files that a case does not seal, for evidence that the sealer left out or altered.

// checkOthers looks for a file that the sealer left out, and reports whether there is none.
func (m *matching) checkOthers(ctx context.Context) (bool, error) {
	var overlapping []*intake.Found
	for _, f := range m.all {
		if m.isSealed(f) || f.Wraps {
			continue
		}
		switch isTable := f.Rows != nil && m.sealed.Intake.Kind == guide.Kind; {
		case isTable && len(f.Stops) > 0:
			m.cannotTell("The file %s is not sealed, and cannot be read to its end, so it may have rows of this incident%s.", m.given(f), m.evidence("", ": %s", f.Stops[0]))
			return false, nil
		case f.RepeatOf != "":
		case isTable && f.Rows.Whose[m.sealed.Intake.Incident.Value]:
			m.cannotTell("The file %s is not sealed, and has a row of this incident that cannot be read. A run that was given it would have said so in the case.", m.given(f))
			return false, nil
		case m.mayHaveMore(f):
			m.unread++
		}
		if f.RepeatOf == "" && f.Portion.Len() > 0 {
			if adds, err := intake.Adds(ctx, m.sealed.Intake.Kind, m.portions, f.Portion); err != nil || adds {
				m.tellLeftOut(f)
				return false, err
			}
			overlapping = append(overlapping, f)
		}
		m.others = append(m.others, f.Path)
	}
	return m.checkCopies(ctx, overlapping)
}

// mayHaveMore reports whether a run would have listed a file in the case for what could not be read of it.
func (m *matching) mayHaveMore(f *intake.Found) bool {
	switch m.sealed.Intake.Kind {
	case bundle.Collection:
		return !f.IsExport() && coverage.MayHide(&f.Portion.Source)
	case guide.Kind:
		return f.Rows != nil && f.Rows.Anyones
	}
	return f.IsLacking()
}

// checkCopies guards against a sealer who adds records to a file, and includes the altered copy in the bundle. The true
// file would then be among overlapping: the given files that are not sealed and add nothing to the case. It reports
// whether there is no sign of such a forgery.
func (m *matching) checkCopies(ctx context.Context, overlapping []*intake.Found) (bool, error) {
	copies := slices.DeleteFunc(slices.Clone(m.copies), func(i int) bool { return m.portions[i].Len() == 0 })
	if len(copies) == 0 {
		return true, nil
	}
	if m.hasStray {
		m.cannotTell("The case rests on the sealer's own copy of %s, and a file that was given has a host's records that no case seals. "+
			"To tell whether that is the true one, replay this case with its own files alone.", m.source(copies[0]))
		return false, nil
	}
	kind := m.sealed.Intake.Kind
	var given, rivals []intake.Portion
	for i, p := range m.portions {
		if !slices.Contains(copies, i) {
			given = append(given, p)
		}
	}
	var rival *intake.Found
	for _, f := range overlapping {
		if adds, err := intake.Adds(ctx, kind, given, f.Portion); err != nil {
			return false, err
		} else if adds {
			rival, rivals = f, append(rivals, f.Portion)
		}
	}
	for i := 0; i < len(copies) && rival != nil; i++ {
		own := m.portions[copies[i]]
		adds, err := intake.Adds(ctx, kind, slices.Concat(given, rivals), own)
		// A repeated record adds nothing new, but in a host's case it still counts, so the numbers are compared too.
		if err != nil || adds || kind == bundle.Collection && own.Len() > intake.Count(rivals) {
			m.cannotTell("The file %s is not sealed, and has some of the case's records. The others rest on the sealer's own copy of %s. "+
				"Either that is a later file, or records were added to it: ask whoever collected the evidence for it.", m.given(rival), m.source(copies[i]))
			return false, err
		}
	}
	return true, nil
}

func (m *matching) tellLeftOut(f *intake.Found) {
	switch {
	case len(m.superseded) > 0: // the file's records may be in one of the superseded files
		m.cannotTell("The file %s is not sealed, and has records that the others lack. To tell whether it was left out, give %s too.", m.given(f), m.source(m.superseded[0]))
	case m.hasOtherHosts:
		m.cannotTell("The file %s has a host's records, and no case seals it. It lies with the originals of several, so replay each with its own.", m.given(f))
	default:
		m.isFalse("A file was left out. The file %s has records for this case, and its SHA-256 is not among the sealed ones.", m.given(f))
	}
}
