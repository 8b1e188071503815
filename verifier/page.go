package verifier

import (
	"errors"
	"io/fs"
	"path"
	"strings"

	"exhibit/bundle"
)

// OpensAsPage reports whether a browser would run the scripts in a file of that name.
func OpensAsPage(name string) bool {
	// Windows ignores dots and spaces at the end of a name.
	switch ext := strings.ToLower(path.Ext(strings.TrimRight(name, ". "))); ext {
	case ".svg", ".svgz", ".xml", ".xsl", ".xslt", ".xht", ".mht", ".hta":
		return true
	default:
		return strings.Contains(ext, "htm")
	}
}

var pageSkipped = Check{ID: CheckPage, Result: Unknown, Detail: "Only the bundle was checked, and not the page around it.", skipped: true}

// An assetFunc gives the digest of a file that a page names. It is nil when no
// file is at hand.
type assetFunc func(path string) (bundle.Digest, error)

// openPage checks a page's bytes, and who wrote them. It returns a nil envelope if the page's own bytes cannot be relied on.
func openPage(page []byte, id string, o *Options, asset assetFunc) (*bundle.Envelope, []Check) {
	e, key, err := bundle.OpenPage(page)
	if errors.Is(err, bundle.ErrNewerFormat) {
		return nil, []Check{unknown(id, "The page cannot be checked: %v.", err)}
	}
	if err != nil {
		return nil, []Check{fail(id, "The page is not as it was written: %v.", err)}
	}
	return e, []Check{checkAssets(id, e.Assets, asset), checkSigner(CheckWriter, "The page was signed", key, bundle.NamespacePage, o)}
}

// checkAssets holds the files that a page loads to its envelope. Beside a lone page a file may be
// absent, since a script that is not there cannot mislead. A site must have them all.
func checkAssets(id string, assets []bundle.Asset, asset assetFunc) Check {
	var absent []string
	var unread error
	for _, a := range assets {
		if asset == nil {
			absent = append(absent, a.Path)
			continue
		}
		switch digest, err := asset(a.Path); {
		case errors.Is(err, fs.ErrNotExist):
			absent = append(absent, a.Path)
		case errors.Is(err, errMissingFromSite):
			return fail(id, "The page needs %s, which is missing from the site.", a.Path)
		case err != nil:
			unread = err
		case digest != a.SHA256:
			return fail(id, "The file %s is not the one that the page was signed with.", a.Path)
		}
	}
	switch {
	case unread != nil:
		return unknown(id, "The page is as it was signed, but a file that it needs cannot be read: %v.", unread)
	case len(absent) > 0:
		return pass(id, "The page's own bytes are as they were signed. Not at hand, and so not checked: %s.", names(absent))
	}
	return pass(id, "The page, and each file that it needs, is as it was signed.")
}

var errMissingFromSite = errors.New("missing from the site")
