package site

import (
	"bytes"
	"slices"

	"exhibit/bundle"
	"exhibit/site/document"
	"exhibit/wasm"
)

func scriptsOf(e *bundle.Envelope) []bundle.Asset {
	return slices.DeleteFunc(slices.Clone(e.Assets), func(a bundle.Asset) bool { return !document.IsScript(a.Path) })
}

// hasAssets is false if a file that this release can write again is lost or changed.
func (w *Writer) hasAssets(index *bundle.Envelope) bool {
	return !slices.ContainsFunc(index.Assets, func(a bundle.Asset) bool {
		if a.Path != bundle.VerifierPath && a != wasm.Scripts().SelfCheckAsset() {
			return false
		}
		data, _ := w.read(a.Path)
		return bundle.Sum(data) != a.SHA256
	})
}

// stageAssets returns what the index vouches for.
func (w *Writer) stageAssets() ([]bundle.Asset, error) {
	s, reader := wasm.Scripts().SelfCheckAsset(), VerifyPage()
	for name, data := range map[string][]byte{s.Path: []byte(wasm.SelfCheck()), bundle.VerifierPath: reader} {
		if there, _ := w.read(name); bytes.Equal(there, data) {
			continue
		}
		if err := w.stage(name, data); err != nil {
			return nil, err
		}
	}
	if err := w.stageHostFiles(); err != nil {
		return nil, err
	}
	earlier := slices.DeleteFunc(w.scripts, func(a bundle.Asset) bool { return a.Path == s.Path || !w.dir.has(a.Path) })
	return append(earlier, s, bundle.Asset{Path: bundle.VerifierPath, SHA256: bundle.Sum(reader)}), nil
}

// hostFiles keep git from changing a line end, and GitHub Pages from running the site through Jekyll.
var hostFiles = map[string][]byte{
	".gitattributes": []byte("# These files are signed, so no checkout may change a line end.\n* -text\n"),
	".nojekyll":      nil,
}

// stageHostFiles appends to a .gitattributes of the user's own, since git obeys the last line that matches.
func (w *Writer) stageHostFiles() error {
	for name, ours := range hostFiles {
		there, _ := w.read(name)
		if w.dir.has(name) && bytes.Contains(bytes.ReplaceAll(there, []byte("\r"), nil), ours) {
			continue
		}
		if len(there) > 0 && !bytes.HasSuffix(there, []byte("\n")) {
			there = append(there, '\n')
		}
		if err := w.stage(name, append(there, ours...)); err != nil {
			return err
		}
	}
	return nil
}
