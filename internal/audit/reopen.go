package audit

import (
	"errors"
	"os"
	"slices"

	"exhibit/bundle"
	"exhibit/internal/audit/remote"
	"exhibit/verifier"
)

// This file lets a caller add a check of its own, such as a replay, to a report. A report keeps no bundle in memory, so
// the caller has to reopen each.

// An origin is where one of a report's cases was found.
type origin struct {
	// given is the path that the user gave.
	given string
	// site is nil for a file that was checked by itself.
	site *verifier.SiteReport
	// isSuperseded is true of a site's earlier revisions.
	isSuperseded bool
	read         func() ([]byte, error)
}

// IsSuperseded reports whether a case is an earlier revision in a site.
func (r *Report) IsSuperseded(i int) bool { return r.origins[i].isSuperseded }

// Reopen reads case i's bundle again, and fails if it is no longer the revision that was checked. Cases[i].Sealed must
// not be nil.
func (r *Report) Reopen(i int) (*bundle.Bundle, error) {
	data, err := r.origins[i].read()
	if err == nil && bundle.IsPage(data) {
		data, err = bundle.BundleIn(data)
	}
	if err != nil {
		return nil, err
	}
	b, err := bundle.Open(data)
	if err != nil || b.Fingerprint != r.Cases[i].Sealed.Fingerprint {
		return nil, errors.New("the file has changed since it was checked")
	}
	return b, nil
}

// Add gives a case one more check, which can only lower the results.
func (r *Report) Add(i int, check verifier.Check) {
	c := r.Cases[i]
	if c.Checks = append(c.Checks, check); check.Required || check.Result == verifier.Fail {
		c.Result, r.Result = c.Result.Worse(check.Result), r.Result.Worse(check.Result)
		if site := r.origins[i].site; site != nil {
			site.Result = site.Result.Worse(check.Result)
		}
	}
}

// SetAside removes from the report the given paths in which nothing looked like a case, and returns them. It removes
// none if that is true of every path. The caller must find a use for each path, or put it back with AddUnchecked.
func (r *Report) SetAside(paths []string) (aside []string) {
	hasCase := map[string]bool{}
	for _, s := range r.Sites {
		hasCase[s.given] = true
	}
	for i, c := range r.Cases {
		isNoCase := c.Result == verifier.Unknown && c.Sealed == nil && c.Check(verifier.CheckFormat) == nil && !isOutOfReach(c.Path)
		hasCase[r.origins[i].given] = hasCase[r.origins[i].given] || !isNoCase
	}
	for _, path := range paths {
		if _, err := os.Stat(path); err == nil && !remote.IsURL(path) && !hasCase[path] {
			aside = append(aside, path)
		}
	}
	if len(aside) == len(paths) {
		return nil
	}
	for i := len(r.Cases) - 1; i >= 0; i-- {
		if slices.Contains(aside, r.origins[i].given) {
			r.Cases, r.origins = slices.Delete(r.Cases, i, i+1), slices.Delete(r.origins, i, i+1)
		}
	}
	r.conclude()
	return aside
}

// isOutOfReach is true of a file that may be a case for all that is known of it. It does not open a pipe, which would block.
func isOutOfReach(path string) bool {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return err != nil
	}
	file, err := os.Open(path)
	return err != nil || file.Close() != nil
}

// AddUnchecked reports a given path in which nothing could be checked.
func (r *Report) AddUnchecked(path string, check verifier.Check) {
	r.add(path, &verifier.Report{Result: verifier.Unknown, Checks: []verifier.Check{check}}, origin{given: path})
	r.conclude()
}
