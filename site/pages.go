package site

import (
	"maps"
	"sync"

	"exhibit/bundle"
	"exhibit/internal/base/parallel"
	"exhibit/site/document"
	"exhibit/site/report"
	"exhibit/wasm"
)

// A Row is what the index knows of a case.
type Row = document.Row

var pageShell = sync.OnceValue(func() *report.Shell { return document.NewShell(wasm.Boot()).Asking() })

// Renderer lets a verifier hold pages, indexes and feeds to what this release makes of their bundles.
var Renderer = document.Renderer{Scripts: wasm.Scripts, Verifier: sync.OnceValue(func() bundle.Digest { return bundle.Sum(VerifyPage()) })}

func (w *Writer) stagePage(b *bundle.Bundle) error {
	page, err := bundle.SignPage(wasm.Scripts().SitePage(pageShell(), b), bundle.Envelope{Assets: wasm.Scripts().PageAssets()}, w.o.Key)
	if err != nil {
		return err
	}
	defer report.Recycle(page)
	return w.stage(bundle.PagePath(b.Manifest.Case), page)
}

// signPagesAgain renders every kept case's page under a new key. No proven time
// dates a page, so one under a key that has ended is never established.
func (w *Writer) signPagesAgain() error {
	if !w.rekeyed {
		return nil
	}
	return parallel.Each(w.ctx, maps.Values(w.rows), func(r *Row) error {
		if w.latest[r.Case].Fingerprint != r.Fingerprint {
			return nil // Add has staged it
		}
		b, _, err := w.readLatest(r.Case, r.Fingerprint)
		if err != nil {
			return err
		}
		return w.stagePage(b)
	})
}
