package site

import (
	"bytes"
	"context"
	"errors"
	"fmt"

	"exhibit/bundle"
	"exhibit/site/document"
	"exhibit/verifier/derive"
)

// A Change returns another copy of a revision, or nil to leave it as it is.
type Change func(*bundle.Bundle) ([]byte, error)

// Entries returns the log as it stood when the site was opened.
func (w *Writer) Entries() []bundle.LogEntry { return w.log.Entries }

// Read returns a logged revision, with the addenda that it has now.
func (w *Writer) Read(e bundle.LogEntry) (*bundle.Bundle, error) {
	if err := w.CheckKept(e); err != nil {
		return nil, err
	}
	b, _, err := w.readLogged(w.PathOf(e), e.Fingerprint)
	return b, err
}

// PathOf returns where a logged revision is in the site.
func (w *Writer) PathOf(e bundle.LogEntry) string {
	if w.IsLatest(e) {
		return bundle.BundlePath(e.Case)
	}
	return bundle.RevisionPath(e.Case, e.Revision)
}

// Amend stages a logged revision with other addenda, and reports whether there
// were any. It also stages a page that does not carry the bundle beside it. It
// passes over an erased revision, and may be called at the same time for different entries.
func (w *Writer) Amend(e bundle.LogEntry, change Change) (bool, error) {
	if w.CheckKept(e) != nil {
		return false, nil
	}
	name, hasPage := w.PathOf(e), w.IsLatest(e)
	b, data, changed, err := w.amended(name, e.Fingerprint, change)
	if err != nil {
		return false, err
	}
	if !changed && (!hasPage || w.pageCarries(e.Case, data)) {
		return false, nil
	}
	w.mu.Lock()
	w.stale = true
	w.mu.Unlock()
	if changed {
		err = w.stage(name, data)
	} else {
		b, err = verifyAsSealed(b, data)
	}
	if err == nil && hasPage {
		w.setRow(document.RowOf(b, false))
		err = w.stagePage(b)
	}
	return changed, err
}

// setRow is for a case that may have gained a review, which the index shows.
func (w *Writer) setRow(r *Row) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.rows[incident{r.Kind, r.Incident}] = r
}

// amended returns the copy that name should hold.
func (w *Writer) amended(name string, fingerprint bundle.Digest, change Change) (b *bundle.Bundle, data []byte, changed bool, err error) {
	if b, data, err = w.readLogged(name, fingerprint); err != nil {
		return nil, nil, false, err
	}
	next, err := change(b)
	if err != nil || next == nil {
		return b, data, false, err
	}
	if b, err = verifyAsSealed(b, next); err != nil {
		return nil, nil, false, fmt.Errorf("%s: %w", name, err)
	}
	return b, next, true, nil
}

// verifyAsSealed checks a copy of a logged revision, under the policy that it was logged with.
func verifyAsSealed(logged *bundle.Bundle, data []byte) (*bundle.Bundle, error) {
	policy, err := derive.PolicyOf(logged.Case)
	if err != nil {
		return nil, err
	}
	b, err := verify(data, under(policy))
	if err == nil && b.Fingerprint != logged.Fingerprint {
		return nil, errors.New("the copy is of another revision")
	}
	return b, err
}

func (w *Writer) pageCarries(key bundle.CaseKey, data []byte) bool {
	page, _ := w.read(bundle.PagePath(key))
	carried, _ := bundle.BundleIn(page)
	return bytes.Equal(carried, data)
}

// AmendBundle changes one bundle of a site for a user who lacks the site's key.
// The page keeps its earlier copy until a [Writer] amends that revision, and the index until one commits.
func AmendBundle(ctx context.Context, dir, name string, fingerprint bundle.Digest, change Change) (bool, error) {
	return amendBundle(ctx, folder(dir), folder(dir), name, fingerprint, change)
}

func amendBundle(ctx context.Context, dir folder, d disk, name string, fingerprint bundle.Digest, change Change) (bool, error) {
	l, err := acquire(ctx, dir, dir.mkdir, nil)
	if err != nil {
		return false, fmt.Errorf("%s: %w", dir, err)
	}
	w := newWriter(ctx, dir, d, l, Options{})
	defer w.Close()
	if dir.has(bundle.NextLogPath) {
		return false, fmt.Errorf("%s: %w", dir, ErrCutShort)
	}
	_, data, changed, err := w.amended(name, fingerprint, change)
	if err != nil || !changed {
		return false, err
	}
	if err := w.stage(name, data); err != nil {
		return false, err
	}
	if err = d.sync(); err == nil {
		err = errors.Join(d.rename(bundle.StagedPath(name), name), d.sync(), w.discard())
	}
	if err != nil {
		return false, fmt.Errorf("cannot write %s: %w", dir.path(name), cause(err))
	}
	return true, nil
}
