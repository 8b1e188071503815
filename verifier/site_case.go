package verifier

import (
	"bytes"
	"errors"
	"slices"

	"exhibit/bundle"
)

// A siteCase is one case of a site, with all its revisions.
type siteCase struct {
	*siteAudit
	key bundle.CaseKey
	// entries are the revisions, in order. The first committed of them are in
	// the log; any others belong to an interrupted run.
	entries   []bundle.LogEntry
	committed int
	// erased counts the first revisions, for which note stands.
	erased int
	note   *bundle.Erasure
	// cutShort is true while an interrupted run has the case's files in no settled state.
	cutShort bool
}

func (c *siteCase) check() []FileReport {
	for i := 0; i < c.erased && c.listing != nil; i++ {
		c.listing.Erase(c.entries[i], c.note)
	}
	if c.erased == len(c.entries) || c.cutShort {
		return nil
	}
	latest, data := c.checkBundle(bundle.BundlePath(c.key), c.oldestInPlace(), len(c.entries))
	if !c.o.BundleOnly {
		latest = c.checkPage(latest, data)
	} else if latest != nil {
		latest.set(pageSkipped)
	}
	var reports []FileReport
	for revision := c.erased + 1; revision < len(c.entries); revision++ {
		// A writer copies a revision to this name before a later one replaces it.
		r, data := c.checkBundle(bundle.RevisionPath(c.key, revision), revision, revision)
		stillLatest := revision >= c.committed && latest != nil && latest.Sealed != nil && latest.Sealed.Revision <= revision
		if r != nil && (data != nil || !stillLatest) {
			reports = append(reports, FileReport{bundle.RevisionPath(c.key, revision), r})
		}
	}
	if latest != nil {
		reports = append(reports, FileReport{bundle.BundlePath(c.key), latest})
	}
	reports = append(reports, c.checkWaiting(latest)...)
	c.checkSuccession(reports)
	// A kept revision is meant to be superseded, perhaps for a rejection, and has no page.
	kept := c.o.Options
	kept.Require = slices.DeleteFunc(slices.Clone(kept.Require), func(id string) bool {
		return id == CheckRevisions || id == CheckReviewer || id == CheckWarrant || id == CheckPage || id == CheckRendered || id == CheckWriter || id == CheckHistory
	})
	for _, r := range reports {
		if c.o.Checked != nil {
			c.o.Checked(r.Report)
		}
		if r.Lighten(); r.Path == bundle.BundlePath(c.key) {
			r.conclude(&c.o.Options)
		} else {
			// It may well have been judged by an earlier history.
			if history := r.Check(CheckHistory); history != nil {
				history.skipped = true
			}
			r.conclude(&kept)
		}
	}
	return reports
}

// oldestInPlace is the earliest revision that may stand as the case's latest.
func (c *siteCase) oldestInPlace() int { return max(c.committed, c.erased+1) }

// checkBundle checks a file that must hold a revision from first to last. The
// report is nil if the file is missing and no committed revision is due there.
func (c *siteCase) checkBundle(name string, first, last int) (*Report, []byte) {
	data, err := c.read(name)
	switch {
	case errors.Is(err, errMissingFromSite) && first > c.committed:
		return nil, nil
	case errors.Is(err, errMissingFromSite):
		return &Report{Checks: []Check{fail(CheckLogged, "The log lists revision %d of this case, but its bundle is missing.", first)}}, nil
	case err != nil:
		return Unreadable(err), nil
	}
	r := verifyBundle(data, &c.o.Options)
	if c.checkLogged(r, first, last); r.Bundle != nil && c.listing != nil {
		c.listing.Add(r.Bundle)
	}
	return r, data
}

func (c *siteCase) checkLogged(r *Report, first, last int) {
	if r.Sealed == nil {
		if r.Check(CheckSeal) == nil && r.Check(CheckFormat) == nil {
			r.set(fail(CheckLogged, "The log lists a bundle here, but the file is something else."))
		}
		return
	}
	if !slices.Contains(c.entries[first-1:last], *r.Sealed) {
		r.set(fail(CheckLogged, "This is not the bundle that the site's log lists here: it was swapped or rolled back."))
		return
	}
	r.set(pass(CheckLogged, "The site's log lists this revision with this fingerprint."))
	switch revision := r.Sealed.Revision; {
	case revision > 1 && r.Bundle.Manifest.Previous != c.entries[revision-2].Fingerprint:
		r.set(fail(CheckLogged, "This revision names another predecessor than the one in the site's log."))
	case revision < len(c.entries):
		r.set(unknown(CheckRevisions, "This is revision %d. The site's log has revision %d, which supersedes it.", revision, len(c.entries)))
	case r.Anchor != nil && r.Anchor.Later() > 0:
		// The site was rolled back, and the chain knows better than its log.
	default:
		r.set(pass(CheckRevisions, "This is revision %d, the latest in this site's log.", revision))
	}
}

// checkPage adds the page's checks to the report on the bundle beside it.
func (c *siteCase) checkPage(r *Report, beside []byte) *Report {
	name := bundle.PagePath(c.key)
	page, err := c.read(name)
	if errors.Is(err, errMissingFromSite) && c.committed == 0 {
		return r
	}
	var carried []byte
	if err == nil {
		carried, err = bundle.BundleIn(page)
	}
	if r == nil {
		// An interrupted run moves a case's bundle before its page.
		r = &Report{Checks: []Check{fail(CheckLogged, "The case has a page, but its bundle is missing.")}}
	}
	switch {
	case errors.Is(err, errMissingFromSite):
		r.set(fail(CheckPage, "The case's page is missing."))
	case err != nil && page == nil:
		r.set(unknown(CheckPage, "The case's page cannot be read: %v.", err))
	case err != nil:
		r.set(fail(CheckPage, "The case's page is not as it was written: %v.", err))
	default:
		e, checks := openPage(page, CheckPage, &c.o.Options, c.assetsOf(name))
		shown := r.Bundle
		if r.set(checks...); r.Check(CheckPage).Result != Fail && !bytes.Equal(carried, beside) {
			shown = c.checkOtherCopy(r, carried)
		}
		r.checkRendered(page, e, shown, &c.o.Options)
	}
	return r
}

// checkOtherCopy handles a page that does not carry the very bundle beside it.
// That copy is checked in full, and can only make the report worse.
func (c *siteCase) checkOtherCopy(r *Report, carried []byte) *bundle.Bundle {
	other := verifyBundle(carried, &c.o.Options)
	c.checkLogged(other, c.oldestInPlace(), len(c.entries))
	// What is required of the page itself is judged by the caller.
	o := c.o.Options
	o.Require = slices.DeleteFunc(slices.Clone(o.Require), func(id string) bool { return id == CheckPage || id == CheckRendered || id == CheckWriter })
	other.conclude(&o)
	for _, check := range other.Checks {
		mine := r.Check(check.ID)
		if mine == nil || mine.Result != Fail && (check.Result == Fail || check.Result == Unknown && (check.Required || mine.Result == Pass)) {
			check.Detail = "In the page's copy: " + check.Detail
			r.set(check)
		}
	}
	return other.Bundle
}
