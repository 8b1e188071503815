package verifier

import "exhibit/bundle"

// A host can pass off any site as one whose last run was interrupted, if it has
// kept an earlier log. So that state must not let a case go missing: what is not
// yet in place has to be waiting, whole, in the staging folder.

// heedNextLog reports whether a run was interrupted after it had signed its log.
func (a *siteAudit) heedNextLog() bool {
	file, err := a.read(bundle.NextLogPath)
	if err != nil {
		return false
	}
	// A key that is not trusted must not be able to widen what the site may hold.
	next, err := bundle.OpenLog(file)
	if err != nil || !next.Extends(a.log) || !bundle.SameKey(next.Signer, a.log.Signer) && a.signer(next).Result != Pass {
		return false
	}
	a.next, a.interrupted = next, true
	if _, inPlace := a.indexForNext(bundle.IndexPath); inPlace != nil {
		a.log = next // the index moves after every case
	}
	if page, staged := a.indexForNext(bundle.StagedPath(bundle.IndexPath)); staged != nil {
		a.staged = page
		// A new script or feed moves before the index that names it.
		for _, asset := range staged.Assets {
			if data, err := a.files.Read(asset.Path); err == nil && bundle.Sum(data) == asset.SHA256 {
				a.accounted[asset.Path], a.arrived = true, append(a.arrived, asset)
			}
		}
	}
	return true
}

// indexForNext returns an index, and its envelope if it was signed with the next log.
func (a *siteAudit) indexForNext(name string) ([]byte, *bundle.Envelope) {
	page, _ := a.files.Read(name)
	return page, bundle.OpenIndex(page, a.next.Signer, a.next.Head.Entries)
}

// checkWaiting checks the staged copy of a revision that is not in place yet.
func (c *siteCase) checkWaiting(inPlace *Report) []FileReport {
	last := len(c.entries)
	if last == c.committed || inPlace != nil && inPlace.Sealed != nil && inPlace.Sealed.Revision == last {
		return nil
	}
	name := bundle.StagedPath(bundle.BundlePath(c.key))
	r, _ := c.checkBundle(name, last, last)
	if r == nil {
		r = &Report{Checks: []Check{fail(CheckLogged, "An interrupted run's log lists revision %d of this case, but its bundle is missing.", last)}}
	}
	return []FileReport{{name, r}}
}
