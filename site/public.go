package site

import (
	"errors"
	"fmt"
	"slices"

	"exhibit/bundle"
	"exhibit/site/document"
	"exhibit/verifier"
	"exhibit/verifier/derive"
)

// Follow makes a public site list what a private one's log does. Every entry
// must then be given to Mirror, so that nothing stays from an earlier publication.
func (w *Writer) Follow(private *bundle.Log) error {
	if !w.o.Public {
		return errors.New("only a published site follows another's log")
	}
	if !private.Extends(w.log) {
		return fmt.Errorf("%s was published from another site, or from a later state of this one; choose a new folder", w.dir)
	}
	w.added, w.stale = slices.Clone(private.Entries[len(w.log.Entries):]), true
	w.latest = latestOf(private.Entries)
	return nil
}

// IsLatest reports whether an entry is its case's last in the log.
func (w *Writer) IsLatest(e bundle.LogEntry) bool { return e == w.latest[e.Case] }

// Mirror stages a copy of a logged revision, and renders its page from that copy
// alone. It may be called at the same time for different entries.
func (w *Writer) Mirror(e bundle.LogEntry, data []byte, policy *derive.Policy) error {
	b, err := verify(data, verifier.Options{Policies: []*derive.Policy{policy}, AllowWithheld: true})
	if err != nil {
		return err
	}
	if b.Entry() != e {
		return errors.New("the copy is of another revision")
	}
	if !w.IsLatest(e) {
		return w.stage(bundle.RevisionPath(e.Case, e.Revision), data)
	}
	w.mu.Lock()
	w.rows[incident{id: bundle.Text(e.Case.String())}] = document.RowOf(b, true)
	w.mu.Unlock()
	if err := w.stage(bundle.BundlePath(e.Case), data); err != nil {
		return err
	}
	return w.stagePage(b)
}
