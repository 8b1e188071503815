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

// Follow makes a public site list what a private one's log does, and erase what its notes
// do. Every entry that is kept must then be given to Mirror, so that nothing stays from an earlier publication.
func (w *Writer) Follow(private *bundle.Log, notes ...*bundle.Erasure) error {
	if !w.o.Public {
		return errors.New("only a published site follows another's log")
	}
	published := w.erased
	w.noteErasures(notes, private)
	isLater := !private.Extends(w.log)
	// The log does not show an erasure, so a copy of the site from before one would bring the case back.
	for key, e := range published {
		isLater = isLater || w.CheckKept(bundle.LogEntry{Case: key, Revision: e.Revision}) == nil
	}
	if isLater {
		return fmt.Errorf("%s was published from another site, or from a later state of this one; choose a new folder", w.dir)
	}
	w.added, w.stale = slices.Clone(private.Entries[len(w.log.Entries):]), true
	w.latest = latestOf(private.Entries)
	return nil
}

// IsLatest reports whether an entry is its case's last in the log.
func (w *Writer) IsLatest(e bundle.LogEntry) bool { return e == w.latest[e.Case] }

// Mirror stages a copy of a logged revision, renders its page from that copy alone, and
// returns it as verified. It may be called at the same time for different entries.
func (w *Writer) Mirror(e bundle.LogEntry, data []byte, policy *derive.Policy) (*bundle.Bundle, error) {
	if err := w.CheckKept(e); err != nil {
		return nil, err
	}
	b, err := verify(data, verifier.Options{Policies: []*derive.Policy{policy}, AllowWithheld: true})
	if err != nil {
		return nil, err
	}
	if b.Entry() != e {
		return nil, errors.New("the copy is of another revision")
	}
	if err := w.stage(w.PathOf(e), data); err != nil || !w.IsLatest(e) {
		return b, err
	}
	w.mu.Lock()
	w.rows[incident{id: bundle.Text(e.Case.String())}] = document.RowOf(b, true)
	w.mu.Unlock()
	return b, w.stagePage(b)
}
