package document

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"
	"slices"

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

// ofOtherRelease returns the error for a document that this release cannot make again. It must not claim to be
// older than the release that sealed its case, or whoever changed it could escape the comparison by calling it old.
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
	// The page is made again around its own script, once the digest shows that to be this release's.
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

// IsScript reports whether a path in a site is that of some release's SelfCheck.
func IsScript(path string) bool { return scriptPath.MatchString(path) }

var scriptPath = regexp.MustCompile(`^` + bundle.AssetsDir + `/verifier-[0-9a-f]{16}\.js$`)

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
	// The verifier compares each file with its digest in the envelope, so it is enough to compare those digests with ours.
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
