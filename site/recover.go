package site

import (
	"bytes"
	"fmt"
	"maps"
	"path"
	"slices"

	"exhibit/bundle"
	"exhibit/internal/base/parallel"
)

// checkStaged makes sure that finishing a run will leave each of its revisions
// in the site, and replace no sealed bundle with anything else. The staged files
// have lain unguarded since that run.
func (w *Writer) checkStaged(log, next *bundle.Log) error {
	committed := 0
	if log != nil {
		committed = len(log.Entries)
	}
	due := map[string]bool{}
	latest := map[bundle.CaseKey]bundle.Digest{}
	// logged is what each bundle's path must hold. Amend stages another copy of that.
	logged := map[string]bundle.Digest{}
	for i, e := range next.Entries {
		if logged[bundle.BundlePath(e.Case)] = e.Fingerprint; e.Revision > 1 {
			logged[bundle.RevisionPath(e.Case, e.Revision-1)] = latest[e.Case]
		}
		if i >= committed {
			if due[bundle.BundlePath(e.Case)] = true; e.Revision > 1 {
				due[bundle.RevisionPath(e.Case, e.Revision-1)] = true
			}
		}
		latest[e.Case] = e.Fingerprint
	}
	notes, err := readErasures(w.dir, next, w.o.Key.PublicKey(), true)
	if err != nil {
		return err
	}
	w.noteErasures(notes, next)
	// The files beside the notes hold no evidence, and the notes have just been checked.
	aside := map[string]bool{}
	for key, e := range w.erased {
		aside[bundle.ErasurePath(key)], aside[bundle.MarksPath(key)] = true, true
		for _, name := range e.Bundles(e.revisions) {
			delete(logged, name)
		}
	}
	if err := parallel.Each(w.ctx, maps.Keys(logged), func(name string) error {
		fingerprint := logged[name]
		if staged := bundle.StagedPath(name); w.dir.has(staged) {
			name = staged
		} else if !due[name] {
			return nil
		}
		_, _, err := w.readBundle(name, fingerprint)
		return err
	}); err != nil {
		return err
	}

	moves, err := w.moves()
	if err != nil {
		return err
	}
	return parallel.Each(w.ctx, slices.Values(moves), func(m move) error {
		if _, isLogged := logged[m.name]; path.Dir(m.name) == bundle.CasesDir && !isLogged && !aside[m.name] && !w.isSignedPage(m.name, next) {
			return fmt.Errorf("%s is not that run's", bundle.StagedPath(m.name))
		}
		return nil
	})
}

func (w *Writer) isSignedPage(destination string, next *bundle.Log) bool {
	page, _ := w.read(bundle.StagedPath(destination))
	_, key, err := bundle.OpenPage(page)
	// withholdStaged signs with this writer's key.
	return err == nil && path.Ext(destination) == ".html" && (bundle.SameKey(key, next.Signer) || w.o.Public && bundle.SameKey(key, w.o.Key.PublicKey()))
}

// withholdStaged takes every part out of the copies that a publication left
// waiting. It may have been stopped because it showed too much, and the one that
// finishes it may be stopped too, before it has replaced them.
func (w *Writer) withholdStaged() error {
	if !w.o.Public {
		return nil
	}
	moves, err := w.moves()
	if err != nil {
		return err
	}
	if err := parallel.Each(w.ctx, slices.Values(moves), w.withhold); err != nil {
		return err
	}
	return w.disk.sync()
}

func (w *Writer) withhold(m move) error {
	if path.Dir(m.name) != bundle.CasesDir || path.Ext(m.name) == ".txt" {
		return nil
	}
	data, err := w.read(bundle.StagedPath(m.name))
	if bundle.IsNotice(data) {
		return nil
	}
	isPage := path.Ext(m.name) == ".html"
	if err == nil && isPage {
		data, err = bundle.BundleIn(data)
	}
	if err != nil {
		return err
	}
	b, err := bundle.Open(data)
	if err != nil {
		return err
	}
	bare, err := b.Withhold(func(int, bundle.Kind) bool { return true })
	if err != nil || bytes.Equal(bare, data) {
		return err
	}
	if !isPage {
		return w.stage(m.name, bare)
	}
	if b, err = bundle.Open(bare); err != nil {
		return err
	}
	return w.stagePage(b)
}
