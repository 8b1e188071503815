package site

import (
	"fmt"
	"os"

	"exhibit/bundle"
	"exhibit/site/document"
)

// To verify every bundle of a large site takes minutes, and a day's run touches a few. So in a large site
// a writer believes the index that its own key signed for this very log. It verifies only the bundles
// that it builds on, and those that have changed since the index was written. "verify" still checks them all.

// mostChecked is the number of cases up to which all are verified. It is a variable so that tests can pass it.
var mostChecked = 2000

// listedRows returns the rows that need not be worked out again, from an index that is signed for the log.
func (w *Writer) listedRows(index []byte) map[bundle.CaseKey]*Row {
	written, err := os.Stat(w.dir.path(bundle.IndexPath))
	if len(w.latest) <= mostChecked || w.o.CheckAll || w.rekeyed || err != nil {
		return nil
	}
	listed := map[bundle.CaseKey]*Row{}
	for _, r := range document.RowsIn(index) {
		e, isLogged := w.latest[r.Case]
		file, err := os.Stat(w.dir.path(bundle.BundlePath(r.Case)))
		// The same time proves nothing: a coarse clock, or an archive, gives it to files that came later.
		if isLogged && e.Revision == r.Revision && err == nil && file.ModTime().Before(written.ModTime()) {
			r.Fingerprint, listed[r.Case] = e.Fingerprint, r
		}
	}
	return listed
}

// Check is [Writer.Find] for a case that is to be worked on. Its row is from its bundle, and so is whole.
func (w *Writer) Check(kind string, id bundle.Text) (*Row, error) {
	r := w.Find(kind, id)
	if r == nil || r.IsWhole() {
		return r, nil
	}
	checked, err := w.loadRow(r.Case, r.Fingerprint)
	if err == nil && (checked.Kind != kind || checked.Incident != id) {
		return nil, fmt.Errorf("the site's index is wrong about case %s; run again with --check-all to mend it", r.Case)
	}
	return checked, err
}

// loadRow works a case's row and summary out from its bundle.
func (w *Writer) loadRow(key bundle.CaseKey, fingerprint bundle.Digest) (*Row, error) {
	b, _, err := w.readLatest(key, fingerprint)
	if err != nil {
		return nil, err
	}
	r, summary := document.RowOf(b, false), bundle.Digest{}
	if w.o.Summarise != nil {
		summary = w.o.Summarise(b.Case)
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	w.rows[incident{r.Kind, r.Incident}], w.summaries[r.Case] = r, summary
	return r, nil
}
