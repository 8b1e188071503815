package verifier

import (
	"slices"

	"exhibit/bundle"
)

// checkSuccession holds each revision's account of the earlier ones to their
// bundles. The gate reads that account, so without this a sealer could close a
// true positive with no human, by sealing that it had been nothing of the kind.
func (c *siteCase) checkSuccession(reports []FileReport) {
	logged := make([]*bundle.Case, len(c.entries))
	for _, r := range reports {
		if r.Sealed != nil && slices.Contains(c.entries, *r.Sealed) {
			logged[r.Sealed.Revision-1] = r.Bundle.Case
		}
	}
	for _, r := range reports {
		if check := r.Check(CheckLogged); r.Sealed != nil && check.Result == Pass {
			*check = succession(*check, r.Bundle.Case, logged[:r.Sealed.Revision-1], c.erased)
		}
	}
}

// succession returns sound unless c misstates the earlier revisions. In earlier, nil stands
// for a revision that did not check, and for each of the first ones, which erased counts.
func succession(sound Check, c *bundle.Case, earlier []*bundle.Case, erased int) Check {
	if len(earlier) == 0 {
		return sound
	}
	sealed, last := c.Intake.Follows, earlier[len(earlier)-1]
	if sealed == nil {
		switch {
		case last != nil && last.Format > c.Format:
			return fail(CheckLogged, "This revision is in an older format than the one before it, and so escapes the newer rules.")
		case erased > 0:
			return fail(CheckLogged, "This revision follows an erased one, and is in an older format that cannot say so. It escapes the newer rules.")
		}
		return sound
	}
	mustHold := erased > 0 || last != nil && last.Intake.Follows.NeedsHuman() ||
		slices.ContainsFunc(earlier[:len(earlier)-1], func(e *bundle.Case) bool { return e != nil && new(e.Successor()).NeedsHuman() })
	switch {
	case last != nil && (sealed.Label != last.Triage.Label || sealed.Verdict != last.Challenge.Verdict || sealed.Route != last.Gate.Route):
		return fail(CheckLogged, "This revision misstates the one before it, which has the label %s, the challenge %q and the gate %q.",
			last.Triage.Label, last.Challenge.Verdict, last.Gate.Route)
	case mustHold && !sealed.Held:
		return fail(CheckLogged, "This revision leaves out that an earlier one was a true positive, was rejected or was erased.")
	case slices.Contains(earlier[erased:], nil):
		return unknown(CheckLogged, "The site's log lists this revision, but what it says of the earlier ones cannot be checked, because one of those did not check.")
	}
	return sound
}
