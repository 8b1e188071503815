// Package document puts together whole files of a site: a case's page, an export, the
// index and the feed. Each is a function of the bundles and of this release alone, so
// a reader can make it again and compare. A signature shows only who wrote a file.
package document

import (
	"encoding/base64"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"exhibit/bundle"
	"exhibit/internal/base/release"
	"exhibit/site/report"
)

// Scripts has the digests of this release's code for browsers. The module is part
// of that code, so it cannot have them built in, and is given them.
type Scripts struct {
	// Boot stands in each page of a site, and loads SelfCheck. An export has SelfCheck in it.
	Boot      bundle.Digest `json:"boot"`
	SelfCheck bundle.Digest `json:"selfCheck"`
}

// SelfCheckAsset is named by its digest, so that the pages of an earlier release keep the script that they were signed with.
func (s Scripts) SelfCheckAsset() bundle.Asset {
	return bundle.Asset{Path: bundle.AssetsDir + "/verifier-" + s.SelfCheck.String()[:16] + ".js", SHA256: s.SelfCheck}
}

// PageAssets is what a site's page loads, by its path from there.
func (s Scripts) PageAssets() []bundle.Asset {
	asset := s.SelfCheckAsset()
	return []bundle.Asset{{Path: "../" + asset.Path, SHA256: asset.SHA256}}
}

const generatorOpen = `<meta name="generator" content="Exhibit `

// NewShell returns the shell for a document that names this release.
func NewShell(script string) *report.Shell {
	s := report.NewShell(script)
	s.Head = g.Raw(generatorOpen + release.Version + `">`)
	return s
}

// SitePage returns a case's page in a site, unsigned. The shell must be for the Boot script, and Asking.
func (s Scripts) SitePage(shell *report.Shell, b *bundle.Bundle) []byte {
	view := report.View{Bundle: b, Self: true}
	page := shell.Begin(view.Title(), view.Body(),
		h.Data("src", s.PageAssets()[0].Path), h.Data("integrity", "sha256-"+base64.StdEncoding.EncodeToString(s.SelfCheck[:])))
	return append(bundle.AppendBundle(page, b.Bytes()), report.End...)
}

// Export returns a page that needs no other file, unsigned.
func Export(selfCheck string, b *bundle.Bundle, declaration bool) []byte {
	view := report.View{Bundle: b, Self: true, Alone: true, Declaration: declaration}
	page := NewShell(selfCheck).Asking().BeginLarge(view.Title(), view.Body(), h.Data("alone", ""), g.If(declaration, h.Data("declaration", "")))
	return append(bundle.AppendBundle(page, b.Bytes()), report.EndLarge...)
}
