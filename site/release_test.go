package site

import (
	"testing"

	"golang.org/x/mod/semver"

	"exhibit/bundle"
	"exhibit/internal/base/release"
)

// readerPages has the SHA-256 of each release's verify.html, which covers the module, the renderer in it, and the scripts.
var readerPages = map[string]string{
	"0.1.1": "0e2977ce1292cf48036597a1fadfa6a39de4cf145b7b2028c6809bb30692d733",
	"0.2.0": "cfec59b5ca8fe56b2eacb134453dfdb28fb1ca551ee7fa2db5068b9e44a71d9e",
}

// A verifier fails a page that names its release and is not what it renders. So if
// two builds rendered differently under one number, each would fail the other's pages.
func TestAReleaseRendersInOneWay(t *testing.T) {
	if semver.Prerelease("v"+release.Version) != "" {
		return // it is not out, and may still change
	}
	if got := bundle.Sum(VerifyPage()).String(); got != readerPages[release.Version] {
		t.Errorf("verify.html is %s. If release %s is out, raise release.Version and run make module. Then give the digest in readerPages", got, release.Version)
	}
}
