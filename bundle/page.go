package bundle

import (
	"bytes"
	"encoding/base64"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"golang.org/x/crypto/ssh"
)

// A page carries its bundle in a script element that browsers do not run, and
// ends with a comment that holds a signed note about every byte before it.
const (
	bundleID    = "exhibit-bundle"
	bundleOpen  = `<script type="application/zip" id="` + bundleID + `">`
	bundleClose = `</script>`
	noteOpen    = "<!--exhibit-page\n"
	noteClose   = "-->\n"
)

// An Envelope is the signed note at the end of a page.
type Envelope struct {
	Format int `json:"format"`
	// SHA256 is the digest of the page up to the note.
	SHA256 Digest  `json:"sha256"`
	Assets []Asset `json:"assets"`
	// Log is set in a site's index, to the log that it lists.
	Log *Tree `json:"log,omitzero"`
}

// An Asset is a file that a page loads or vouches for.
type Asset struct {
	// Path is relative to the page, and climbs at most one folder.
	Path   string `json:"path"`
	SHA256 Digest `json:"sha256"`
}

var assetPattern = regexp.MustCompile(`^(\.\./)?([a-z0-9][a-z0-9-]*/)?[a-z0-9][a-z0-9.-]*$`)

// IsPage reports whether data is, or once was, a page that Exhibit wrote.
func IsPage(data []byte) bool {
	if bytes.HasPrefix(data, []byte(localMagic)) {
		return false
	}
	_, found := afterBundleTag(data)
	return found || bytes.Contains(data, []byte(noteOpen[:len(noteOpen)-1]))
}

// A host that rewrites HTML may change the tag's quotes, or its attributes and their order.
var bundleTag = regexp.MustCompile(`^<script\s(?:[^<>]*\s)?id=["']?` + bundleID + `["']?(?:\s[^<>]*)?>`)

func afterBundleTag(page []byte) (rest []byte, found bool) {
	const longestTag = 256
	for from := 0; ; from++ {
		at := bytes.Index(page[from:], []byte("<script"))
		if at < 0 {
			return nil, false
		}
		from += at
		if tag := bundleTag.Find(page[from:min(from+longestTag, len(page))]); tag != nil {
			return page[from+len(tag):], true
		}
	}
}

// BundleIn returns the bundle that a page carries, or [ErrNoBundle]. It takes
// the page as bytes: nothing is parsed as HTML, and nothing is run.
func BundleIn(page []byte) ([]byte, error) {
	rest, found := afterBundleTag(page)
	if !found {
		return nil, ErrNoBundle
	}
	encoded, rest, found := bytes.Cut(rest, []byte(bundleClose))
	if !found {
		return nil, errors.New("the page is cut short, in the middle of its bundle")
	}
	if _, again := afterBundleTag(rest); again {
		return nil, errors.New("the page carries more than one bundle")
	}
	data, err := base64.StdEncoding.Strict().AppendDecode(nil, bytes.TrimSpace(encoded))
	if err != nil || !looksLikeZIP(data) {
		return nil, errors.New("the bundle in the page is damaged: it is not a ZIP file in base64")
	}
	return data, nil
}

// OpenPage returns a page's envelope and who signed it, if no byte has changed.
// The caller must still compare the assets and decide whether to trust the key.
func OpenPage(page []byte) (*Envelope, ssh.PublicKey, error) {
	e, key, err := openEnvelope(page)
	if err != nil {
		if _, _, again := openEnvelope(bytes.ReplaceAll(page, []byte("\r\n"), newline)); again == nil {
			return nil, nil, errLineEnds
		}
	}
	return e, key, err
}

const erasureSuffix = ".erased.txt"

// IsNotice reports whether a page is one that stands at an erased case's address: it
// has no bundle, and vouches first of all for a note. Who signed it is not judged.
func IsNotice(page []byte) bool {
	if _, carries := afterBundleTag(page); carries {
		return false
	}
	e, _, err := OpenPage(page)
	return err == nil && len(e.Assets) > 0 && strings.HasSuffix(e.Assets[0].Path, erasureSuffix)
}

// BeforeEnvelope returns what a page's envelope covers. The page must have one.
func BeforeEnvelope(page []byte) []byte { return page[:bytes.LastIndex(page, []byte(noteOpen))] }

var errLineEnds = errors.New("its line ends were changed after signing, as a git checkout on Windows does")

func openEnvelope(page []byte) (*Envelope, ssh.PublicKey, error) {
	at := bytes.LastIndex(page, []byte(noteOpen))
	if at < 0 {
		return nil, nil, errors.New("it is not signed, or a host that rewrites HTML has changed it and dropped the signature")
	}
	note, ok := bytes.CutSuffix(page[at+len(noteOpen):], []byte(noteClose))
	if !ok {
		return nil, nil, errors.New("it does not end with its signature, so it was changed after signing, as by a host that rewrites HTML")
	}
	var e Envelope
	key, err := openNote(note, NamespacePage, &e)
	if err != nil {
		return nil, nil, err
	}
	if Sum(page[:at]) != e.SHA256 {
		return nil, nil, errors.New("its text was changed after signing, as by an editor or by a host that rewrites HTML")
	}
	if err := checkAssetPaths(e.Assets); err != nil {
		return nil, nil, err
	}
	return &e, key, nil
}

func checkAssetPaths(assets []Asset) error {
	if len(assets) > maxAssets {
		return fmt.Errorf("it names more than %d assets", maxAssets)
	}
	for _, a := range assets {
		if !assetPattern.MatchString(a.Path) {
			return fmt.Errorf("the format does not allow its asset path %s", quoteName(a.Path))
		}
	}
	return nil
}
