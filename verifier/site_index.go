package verifier

import (
	"errors"
	"slices"

	"exhibit/bundle"
)

// A SiteRenderer is a [Renderer] that can also make what only a site has.
type SiteRenderer interface {
	// CompareNotice is as ComparePage, for the page at an erased case's address.
	CompareNotice(html []byte, note *bundle.Erasure) error
	NewListing(public bool) Listing
}

// A Listing keeps what an index says of each of a site's revisions, so that the bundles need not be kept.
type Listing interface {
	// Add may be called at the same time for different revisions.
	Add(b *bundle.Bundle)
	// Erase says that a note stands for a revision, which so has no row.
	Erase(e bundle.LogEntry, note *bundle.Erasure)
	// CompareRows holds the rows of any release's index to the bundles of a log.
	CompareRows(index []byte, entries []bundle.LogEntry) error
	// CompareIndex does the same for all else that it says and vouches for, as ComparePage does for a page.
	CompareIndex(html []byte, e *bundle.Envelope, entries []bundle.LogEntry) error
}

// ErrLags is wrapped by [Listing.CompareRows] if the rows are true of the bundles as they were before their last reviews.
var ErrLags = errors.New("it does not show every review yet")

// checkIndex must come after the cases, whose rows it needs.
func (a *siteAudit) checkIndex(hasErasures bool) []Check {
	page, err := a.read(bundle.IndexPath)
	if errors.Is(err, errMissingFromSite) {
		return []Check{fail(CheckIndex, "The site's %s is missing.", bundle.IndexPath)}
	}
	if err != nil {
		return []Check{unknown(CheckIndex, "The index cannot be read: %v.", err)}
	}
	// The assets are judged below, once the reader's own verify.html is allowed for.
	e, checks := openPage(page, CheckIndex, &a.o.Options, nil)
	if e == nil {
		return checks
	}
	if e.Log == nil || *e.Log != a.log.Head.Entries && *e.Log != a.next.Head.Entries {
		return []Check{fail(CheckIndex, "The index was not written for this log: one of the two was swapped or rolled back.")}
	}
	index, entries := a.checkSigned(e, checks[1]), a.next.Entries[:e.Log.Count]
	if a.listing == nil {
		return []Check{index, rendered("", errNoRenderer)}
	}
	// An erasure, or a story that is told anew, changes a row although the log stays as it is.
	mayLag := (hasErasures || !a.log.Head.Private) && a.staged != nil
	switch err := a.listing.CompareRows(page, entries); {
	case index.Result == Fail:
		return []Check{index}
	case errors.Is(err, ErrLags):
		// A reviewer who lacks the site's key cannot sign the index again. That is reported, but holds
		// no site back, since the reviewer check reads the bundle.
		if index.Result == Pass {
			index = unknown(CheckIndex, `The index is as it was signed, but %v. Whoever holds the site's key brings it up to date with "exhibit merge".`, err)
			index.skipped = true
		}
	case errors.Is(err, ErrBundleLacking), errors.Is(err, ErrUnknownFrame):
		return []Check{unknown(CheckIndex, "The index is as it was signed, but %v.", err)}
	case err != nil && mayLag:
		return []Check{unknown(CheckIndex, "The index is from before a run that was cut short, and %v. Run the same command again.", err)}
	case err != nil:
		return []Check{fail(CheckIndex, "The index is well signed, but %v.", err)}
	case index.Result == Pass:
		index.Detail += " Its rows are those that the bundles give."
	}
	err = a.listing.CompareIndex(bundle.BeforeEnvelope(page), e, entries)
	if err != nil && !errors.Is(err, ErrEarlierRelease) && mayLag {
		return []Check{index, unknown(CheckRendered, "The index is from before a run that was cut short. Run the same command again.")}
	}
	// An interrupted run has put its feed or its verify.html in place, so its index answers for those.
	if waiting := a.waitingIndex(e); waiting != nil && (err == nil || errors.Is(err, ErrEarlierRelease)) {
		next, _, _ := bundle.OpenPage(waiting)
		if later := a.listing.CompareIndex(bundle.BeforeEnvelope(waiting), next, a.next.Entries); later != nil {
			err = later
		}
	}
	return []Check{index, rendered("The index, and any feed, is", err)}
}

// waitingIndex returns the staged index if a file that only it vouches for has arrived, and otherwise nil.
func (a *siteAudit) waitingIndex(inPlace *bundle.Envelope) []byte {
	if !slices.ContainsFunc(a.arrived, func(asset bundle.Asset) bool { return !slices.Contains(inPlace.Assets, asset) }) {
		return nil
	}
	return a.staged
}

// checkSigned holds the index's assets to their digests, and its key to the reader's trust.
func (a *siteAudit) checkSigned(e *bundle.Envelope, writer Check) Check {
	named, assets := slices.Clone(e.Assets), a.assetsOf(bundle.IndexPath)
	for i, asset := range named {
		if at := slices.IndexFunc(a.arrived, func(next bundle.Asset) bool { return next.Path == asset.Path }); at >= 0 {
			named[i] = a.arrived[at]
		} else if found, _ := assets(asset.Path); asset.Path == bundle.VerifierPath && found != asset.SHA256 && a.o.Verifier != nil {
			named[i].SHA256 = a.o.Verifier()
		}
	}
	if check := checkAssets(CheckIndex, named, assets); check.Result != Pass {
		return check
	}
	if writer.Result != Pass {
		return unknown(CheckIndex, "%s", writer.Detail)
	}
	return pass(CheckIndex, "The index, %s and the scripts are as they were signed, and the index was written for this log.", bundle.VerifierPath)
}
