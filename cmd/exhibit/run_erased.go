package main

import (
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"exhibit/bundle"
	"exhibit/internal/base/display"
	"exhibit/site"
	"exhibit/site/batch"
)

// This file has what "run" does about evidence whose case was erased.

// checkRevivals refuses a --revive of a case that the site never had, before any evidence is read. A case that is back
// already is no error, so that a run can be repeated.
func (j *job) checkRevivals(w *site.Writer) error {
	for _, key := range j.revive {
		if !slices.ContainsFunc(w.Entries(), func(e bundle.LogEntry) bool { return e.Case == key }) {
			return usage(fmt.Errorf("--revive: %s has no case %s", j.site, key))
		}
	}
	return nil
}

// tellErased says which erased cases a run left out, and which it was asked to revive and could not.
func (j *job) tellErased(left []batch.LeftOut, erased []*bundle.Erasure) {
	const mostTold = 20
	for _, l := range left[:min(len(left), mostTold)] {
		j.tell("Left out: %s. Its case was erased on %s. To bring it back, give --revive %s", l.Incident, l.Time.Format(time.DateOnly), l.Case)
	}
	if more := len(left) - mostTold; more > 0 {
		j.tell("Left out, since their cases were erased: %s more", display.Number(more))
	}
	for _, note := range erased {
		if slices.Contains(j.revive, note.Case) {
			j.tell("Case %s stays erased: no input has its evidence.", note.Case)
		}
	}
}

func (j *job) tellErasedAlerts(outcomes []batch.Outcome) {
	for _, o := range outcomes {
		if o.AlertOf != nil {
			j.tell("  Warning: %s has an alert of the erased case %s, as after a merge. If that must go, erase %s too",
				o.Incident, o.AlertOf.Case, filepath.Join(j.site, bundle.BundlePath(o.Case)))
		}
	}
}
