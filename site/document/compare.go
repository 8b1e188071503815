package document

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"sync"

	"exhibit/bundle"
	"exhibit/internal/base/release"
	"exhibit/site/report"
	"exhibit/verifier"
)

// A Renderer is this release's [verifier.Renderer].
type Renderer struct {
	// Scripts and Verifier, the digest of verify.html, are asked for only when they are needed.
	Scripts  func() Scripts
	Verifier func() bundle.Digest
}

var generator = regexp.MustCompile(`^([0-9]+\.[0-9]+\.[0-9]+(?:-[a-z0-9.]{1,40})?)">`)

// releaseOf returns the release that a document names. Evidence cannot name one, since it is escaped.
func releaseOf(page []byte) string {
	_, rest, _ := bytes.Cut(page, []byte(generatorOpen))
	if m := generator.FindSubmatch(rest[:min(len(rest), 64)]); m != nil {
		return string(m[1])
	}
	return release.First
}

// corpusRelease is what format 1's conformance corpus seals under, in pages that name no release and must pass.
const corpusRelease = "1.0.0"

// ofOtherRelease judges a document that this release cannot make again. Without the
// rule on age, whoever changed one would only have to call it old.
func ofOtherRelease(what, claimed string, sealedBy ...string) error {
	if !release.IsOlder(claimed) {
		return fmt.Errorf("%w: %s claims to be from release %s, and this is %s. Use that release, or check the bundles alone", verifier.ErrLaterRelease, what, claimed, release.Version)
	}
	for _, sealer := range sealedBy {
		if release.Compare(claimed, sealer) < 0 && sealer != corpusRelease {
			return fmt.Errorf("%s claims to be from release %s, which is older than the one that sealed its case, %s", what, claimed, sealer)
		}
	}
	return fmt.Errorf("%w: %s is from release %s, and this is %s", verifier.ErrEarlierRelease, what, claimed, release.Version)
}

// ComparePage implements [verifier.Renderer].
func (r Renderer) ComparePage(html []byte, e *bundle.Envelope, b *bundle.Bundle) error {
	if claimed := releaseOf(html); claimed != release.Version {
		return ofOtherRelease("the page", claimed, b.Case.Intake.Release)
	}
	// The page's own script is taken, once it is known to be this release's.
	_, rest, _ := bytes.Cut(html, []byte("<script"))
	attributes, rest, _ := bytes.Cut(rest, []byte(">"))
	script, _, _ := bytes.Cut(rest, []byte("</script>"))
	var want []byte
	switch s, digest := r.Scripts(), bundle.Sum(script); {
	case digest == s.Boot && slices.Equal(e.Assets, s.PageAssets()):
		want = s.SitePage(NewShell(string(script)).Asking(), b)
	case digest == s.SelfCheck && len(e.Assets) == 0:
		want = Export(string(script), b, bytes.Contains(attributes, []byte("data-declaration")))
	default:
		return errors.New("the page's script is not this release's")
	}
	defer report.Recycle(want)
	if !bytes.Equal(html, want) {
		return errors.New("the page does not say what this release makes of its bundle")
	}
	return nil
}

var _ verifier.SiteRenderer = Renderer{}

// NewListing implements [verifier.SiteRenderer].
func (r Renderer) NewListing(public bool) verifier.Listing {
	return &listing{Renderer: r, public: public, rows: map[bundle.Digest]*Row{}, erased: map[bundle.LogEntry]*bundle.Erasure{}}
}

type listing struct {
	Renderer
	public bool

	mu     sync.Mutex
	rows   map[bundle.Digest]*Row
	erased map[bundle.LogEntry]*bundle.Erasure
}

func (l *listing) Add(b *bundle.Bundle) {
	if !l.public && len(b.Withheld) > 0 {
		return // it is not the copy that the row was made from
	}
	row := RowOf(b, l.public)
	l.mu.Lock()
	defer l.mu.Unlock()
	l.rows[b.Fingerprint] = row
}

func (l *listing) Erase(e bundle.LogEntry, note *bundle.Erasure) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.erased[e] = note
}

// rowsOf returns a row for each case's last entry or, if that was erased, its note.
func (l *listing) rowsOf(entries []bundle.LogEntry) (rows []*Row, erased []*bundle.Erasure, err error) {
	seen := map[bundle.CaseKey]bool{}
	for _, e := range slices.Backward(entries) {
		switch row, note := l.rows[e.Fingerprint], l.erased[e]; {
		case seen[e.Case]:
		case note != nil:
			erased = append(erased, note)
		case row == nil:
			return nil, nil, verifier.ErrBundleLacking
		default:
			rows = append(rows, row)
		}
		seen[e.Case] = true
	}
	slices.SortFunc(rows, CompareRows)
	return rows, erased, nil
}

func (l *listing) CompareRows(index []byte, entries []bundle.LogEntry) error {
	rows, _, err := l.rowsOf(entries)
	if err != nil {
		return err
	}
	return checkRows(index, rows, l.public)
}

// IsScript reports whether a path in a site is that of some release's SelfCheck.
func IsScript(path string) bool { return scriptPath.MatchString(path) }

var scriptPath = regexp.MustCompile(`^` + bundle.AssetsDir + `/verifier-[0-9a-f]{16}\.js$`)

func (l *listing) CompareIndex(html []byte, e *bundle.Envelope, entries []bundle.LogEntry) error {
	rows, erased, err := l.rowsOf(entries)
	if err != nil {
		return err
	}
	if rows, _ = asListed(html, rows); !l.public {
		return l.Renderer.CompareIndex(html, e, rows, nil, erased...)
	}
	return l.Renderer.CompareIndex(html, e, rows, Feed(rows, entries[0]), erased...)
}

// CompareIndex is that of [verifier.Listing], for a site with those rows. Only a public one has a feed.
func (r Renderer) CompareIndex(html []byte, e *bundle.Envelope, rows []*Row, feed []byte, erased ...*bundle.Erasure) error {
	if claimed := releaseOf(html); claimed != release.Version {
		var sealedBy []string
		for _, row := range rows {
			sealedBy = append(sealedBy, row.Release)
		}
		if len(erased) > 0 {
			sealedBy = append(sealedBy, firstToErase)
		}
		return ofOtherRelease("the index", claimed, slices.Compact(sealedBy)...)
	}
	if !bytes.Equal(html, Index(rows, feed != nil, erased...)) {
		return errors.New("the index does not say what this release makes of the bundles")
	}
	// The files are held to these digests, so it is enough to hold the digests to ours.
	want := []bundle.Asset{{Path: bundle.VerifierPath, SHA256: r.Verifier()}}
	if feed != nil {
		want = append(want, bundle.Asset{Path: FeedPath, SHA256: bundle.Sum(feed)})
	}
	for _, a := range want {
		if !slices.Contains(e.Assets, a) {
			return fmt.Errorf("the index vouches for another %s than this release makes", a.Path)
		}
	}
	for _, a := range e.Assets {
		if !slices.Contains(want, a) && !IsScript(a.Path) {
			return fmt.Errorf("the index vouches for %s, which this release does not write", a.Path)
		}
	}
	return nil
}
