// Package release names this release of Exhibit.
package release

import "golang.org/x/mod/semver"

// Version is sealed into every case, and written into every page. A change to
// what the pipeline makes of the same records, or to what a page says of the same
// bundle, needs a new one: replay and verify compare within a release.
const Version = "0.2.0"

// First is the first release. Its pages do not name it.
const First = "0.1.0"

// Compare orders two releases' versions. One that is malformed comes before all others.
func Compare(a, b string) int { return semver.Compare("v"+a, "v"+b) }

// IsOlder reports whether a version is that of an earlier release than this.
func IsOlder(version string) bool { return Compare(version, Version) < 0 }
