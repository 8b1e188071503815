package intake

import (
	"slices"

	"exhibit/internal/evidence/guide"
)

// noteLosses remembers an export that lost records. What it lost may have been its only record of some incident. So the
// file is listed in every case that it may have had more of, and not only in those that it gave records to.

func (s *Set) noteLosses(f *file) {
	isListed := func(other *file) bool { return other.SHA256 == f.SHA256 }
	if (f.IsLacking() || f.Rows != nil && f.Records > 0 && f.Lost > 0) && !slices.ContainsFunc(s.lossy, isListed) {
		s.lossy = append(s.lossy, f)
	}
}

// lacking returns the files that may have lost a record of an incident. Only a table can say which incidents its lost
// rows belonged to.
func (s *Set) lacking(in *Incident) (files []*file) {
	for _, f := range s.lossy {
		if isTable := in.Kind == guide.Kind; f.Rows == nil && !isTable || f.Rows != nil && isTable && (f.Rows.Anyones || f.Rows.Whose[in.ID]) {
			files = append(files, f)
		}
	}
	return files
}

// reachSiteCases adds each of the site's cases that lost a row in this run, even if the run has no other row for it, so
// that the case shows the loss.
func (s *Set) reachSiteCases(site Site) {
	tables := slices.DeleteFunc(slices.Clone(s.lossy), func(f *file) bool { return f.Rows == nil || len(f.Rows.Whose) == 0 })
	if len(tables) == 0 {
		return
	}
	for _, id := range site.Incidents(guide.Kind) {
		if slices.ContainsFunc(tables, func(f *file) bool { return f.Rows.Whose[id] }) {
			s.incident(guide.Kind, place{id: id})
		}
	}
}
