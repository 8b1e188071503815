package site

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"

	"exhibit/bundle"
	"exhibit/site/document"
	"exhibit/verifier"
	"exhibit/verifier/derive"
)

// A Writer adds cases to a site. Find, Add and Keep may be called at the same
// time for different incidents.
type Writer struct {
	o           Options
	dir         folder
	disk        disk
	lock        *lock
	makeStaging func() error
	log         *bundle.Log
	// latest is each case's last entry in the log.
	latest map[bundle.CaseKey]bundle.LogEntry
	// erased has the cases that a note stands for, wholly or up to some revision.
	erased map[bundle.CaseKey]*erased
	// marked finds a wholly erased case by a mark of its evidence.
	marked func() (map[mark]*bundle.Erasure, error)
	// summaries are of the latest revisions.
	summaries map[bundle.CaseKey]bundle.Digest
	// scripts are the verifiers that the site's pages load, one for each release.
	scripts []bundle.Asset
	// rekeyed is true if another key signed the log.
	rekeyed bool
	// ctx is the context that the site was opened with.
	ctx context.Context

	changing sync.RWMutex
	closed   bool

	mu    sync.Mutex
	rows  map[incident]*Row
	added []bundle.LogEntry
	// stale is true if there is something to commit besides what was added.
	stale bool
}

type incident struct {
	kind string
	id   bundle.Text
}

// Find returns the case for an incident, or nil.
func (w *Writer) Find(kind string, id bundle.Text) *Row {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.rows[incident{kind, id}]
}

// Summary returns what [Options.Summarise] made of a case, which can spare reading it again. Without that option it is zero.
func (w *Writer) Summary(key bundle.CaseKey) bundle.Digest {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.summaries[key]
}

// Rows returns each case as it now stands, in the order of the index.
func (w *Writer) Rows() []*Row {
	w.mu.Lock()
	defer w.mu.Unlock()
	return slices.SortedFunc(maps.Values(w.rows), document.CompareRows)
}

// Incidents names the cases of one kind.
func (w *Writer) Incidents(kind string) (ids []bundle.Text) {
	for _, r := range w.Rows() {
		if r.Kind == kind {
			ids = append(ids, r.Incident)
		}
	}
	return ids
}

// Latest returns the latest revision that the site had of an incident, or nil.
func (w *Writer) Latest(kind string, id bundle.Text) (*bundle.Bundle, error) {
	r := w.Find(kind, id)
	if r == nil {
		return nil, nil
	}
	b, _, err := w.readLatest(r.Case, r.Fingerprint)
	return b, err
}

// Before returns the revision before one of the site's, or nil if that is the first.
func (w *Writer) Before(b *bundle.Bundle) (*bundle.Bundle, error) {
	m := &b.Manifest
	if m.Revision == 1 {
		return nil, nil
	}
	if err := w.CheckKept(bundle.LogEntry{Case: m.Case, Revision: m.Revision - 1}); err != nil {
		return nil, err
	}
	before, _, err := w.readLogged(bundle.RevisionPath(m.Case, m.Revision-1), m.Previous)
	return before, err
}

// Add stages a new case, or the next revision of one, with its page. It
// verifies the bundle first, and renders from what it verified.
func (w *Writer) Add(sealed []byte) (*Row, error) {
	r, err := verify(sealed, under(w.o.Policy))
	if err != nil {
		return nil, err
	}
	if !bundle.SameKey(r.Sealer, w.o.Key.PublicKey()) {
		return nil, errors.New("the bundle was sealed with another key than the site's")
	}
	row := document.RowOf(r, false)
	if err := w.supersede(w.Find(row.Kind, row.Incident), r); err != nil {
		return nil, err
	}
	if err := w.stage(bundle.BundlePath(row.Case), sealed); err != nil {
		return nil, err
	}
	if err := w.stagePage(r); err != nil {
		return nil, err
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	w.rows[incident{row.Kind, row.Incident}], w.added = row, append(w.added, r.Entry())
	return row, nil
}

// Verify holds a bundle that will be in no site to all that [Writer.Add] would.
func Verify(sealed []byte, p *derive.Policy) (*bundle.Bundle, error) { return verify(sealed, under(p)) }

// under accepts bundles that follow p. If p is a released policy, any released one will do, since a site outlives a release.
func under(p *derive.Policy) verifier.Options {
	if derive.AsReleased(p.Canonical()) != nil {
		return verifier.Options{}
	}
	return verifier.Options{Policies: []*derive.Policy{p}}
}

// verify asks for every required check, except the two that need a reader's trust in a key.
func verify(sealed []byte, o verifier.Options) (*bundle.Bundle, error) {
	r := verifier.Verify(sealed, o)
	for _, c := range r.Checks {
		if c.Result == verifier.Fail || c.Required && c.Result != verifier.Pass && c.ID != verifier.CheckSealer && c.ID != verifier.CheckStory {
			return nil, fmt.Errorf("the bundle does not pass the %s check: %s", c.ID, c.Detail)
		}
	}
	return r.Bundle, nil
}

// supersede keeps the latest revision under its own number.
func (w *Writer) supersede(latest *Row, b *bundle.Bundle) error {
	m := &b.Manifest
	if latest == nil && (m.Revision == 1 || w.erased[m.Case] != nil) {
		return w.admit(b.Case)
	}
	if latest == nil || m.Case != latest.Case || m.Revision != latest.Revision+1 || m.Previous != latest.Fingerprint {
		return errors.New("the bundle is not the next revision of its incident's case")
	}
	_, data, err := w.readLatest(latest.Case, latest.Fingerprint)
	if err != nil {
		return err
	}
	return w.stage(bundle.RevisionPath(latest.Case, latest.Revision), data)
}

// Keep makes sure that a case which needs no new revision is still there. It
// renders a lost page again. To stay quick it does not read one that is there: that is for the verifier.
func (w *Writer) Keep(r *Row) error {
	// Under a new key, Commit renders every page.
	if w.rekeyed || w.dir.hasContent(bundle.BundlePath(r.Case)) && w.dir.hasContent(bundle.PagePath(r.Case)) {
		return nil
	}
	_, sealed, err := w.readLatest(r.Case, r.Fingerprint)
	if err != nil {
		return err
	}
	b, err := verify(sealed, under(w.o.Policy))
	if err != nil {
		return err
	}
	w.mu.Lock()
	w.stale = true
	w.mu.Unlock()
	return w.stagePage(b)
}

// Commit puts everything that was staged into the site. With nothing to add,
// it writes nothing, and nor does it once Open's context has ended.
// Call it once, and only if every Add and Keep succeeded.
func (w *Writer) Commit() error {
	if len(w.added) == 0 && !w.stale {
		return nil
	}
	if err := w.stageErasures(); err != nil {
		return err
	}
	if !w.o.Public {
		if err := w.signPagesAgain(); err != nil {
			return err
		}
		// By the random case key, so that the log's order tells nothing of the incidents.
		slices.SortFunc(w.added, func(a, b bundle.LogEntry) int { return bytes.Compare(a.Case[:], b.Case[:]) })
	}
	next := &bundle.Log{Entries: slices.Concat(w.log.Entries, w.added), Head: bundle.LogHead{Private: !w.o.Public}}
	log, err := next.Sign(w.o.Key)
	if err != nil {
		return err
	}
	assets, err := w.stageAssets()
	if err != nil {
		return err
	}
	rows := w.Rows()
	if w.o.Public {
		feed := document.Feed(rows, next.Entries[0])
		if err := w.stage(document.FeedPath, feed); err != nil {
			return err
		}
		assets = append(assets, bundle.Asset{Path: document.FeedPath, SHA256: bundle.Sum(feed)})
	}
	index, err := bundle.SignPage(document.Index(rows, w.o.Public, w.Erasures()...), bundle.Envelope{Assets: assets, Log: &next.Head.Entries}, w.o.Key)
	if err != nil {
		return err
	}
	if err := w.stage(bundle.IndexPath, index); err != nil {
		return err
	}
	return w.commit(log)
}

// Close drops whatever was not committed, and unlocks the site. It may be called
// while other methods are at work: they write nothing more.
func (w *Writer) Close() {
	w.changing.Lock()
	defer w.changing.Unlock()
	if w.closed {
		return
	}
	w.closed = true
	_ = w.discard() // if that fails, the next writer does it
	w.lock.release()
}
