// Package release names this release of Exhibit.
package release

// Version is sealed into every case. A change to what the pipeline makes of the
// same records needs a new one, because replay compares within a release.
const Version = "0.1.0"
