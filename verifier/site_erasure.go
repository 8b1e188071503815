package verifier

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"time"

	"exhibit/bundle"
)

// An erased case leaves its entries in the log, and a signed note in place of its bundles.
// These checks see that only such a note excuses a missing bundle, and that the evidence is gone.

// checkErasure sets the case's note, and returns nil if none counts.
func (c *siteCase) checkErasure() *Check {
	note, err := c.countingNote(bundle.ErasurePath(c.key))
	if c.interrupted {
		// A sound note that is still waiting goes first: the run's log may list revisions that only it stands for.
		if waiting, _ := c.countingNote(bundle.StagedPath(bundle.ErasurePath(c.key))); waiting != nil && c.isLogged(waiting) {
			return c.erasureCutShort(waiting)
		}
	}
	switch {
	case errors.Is(err, bundle.ErrNewerFormat):
		return new(unknown(CheckErased, "The note that case %s was erased cannot be checked: %v.", c.key, err))
	case err != nil:
		return new(fail(CheckErased, "The note that case %s was erased is malformed: %v.", c.key, err))
	case note == nil:
		return nil
	case !c.isLogged(note):
		return new(fail(CheckErased, "The note that case %s was erased names a revision that the log does not list for it.", c.key))
	}
	c.note, c.erased = note, note.Revision
	check := c.checkGone()
	if c.interrupted && (check.Result == Fail || c.committed <= c.erased && c.committed < len(c.entries)) {
		return c.erasureCutShort(note)
	}
	return &check
}

// countingNote passes over a note from any other key than the log's or a trusted
// one, so a host that strips a case still fails for the missing bundles.
func (c *siteCase) countingNote(name string) (*bundle.Erasure, error) {
	file, _ := c.files.Read(name)
	note, signer, err := bundle.OpenErasure(file)
	if signer == nil {
		return nil, nil
	}
	if _, distrust := c.o.Trust.Lookup(signer, bundle.NamespaceErasure, c.o.Now); distrust != nil && !bundle.SameKey(signer, c.log.Signer) && !bundle.SameKey(signer, c.next.Signer) {
		return nil, nil
	}
	c.account(name)
	return note, err
}

func (c *siteCase) isLogged(note *bundle.Erasure) bool {
	return slices.ContainsFunc(c.entries, note.Names)
}

// erasureCutShort is never a pass: the evidence may be there still, and nothing checks what is left of it.
func (c *siteCase) erasureCutShort(note *bundle.Erasure) *Check {
	c.note, c.erased, c.cutShort = note, note.Revision, true
	whole := bundle.Erasure{Case: c.key, Revision: len(c.entries)}
	for _, name := range append(whole.Bundles(len(c.entries)), bundle.PagePath(c.key), bundle.MarksPath(c.key)) {
		c.account(name)
	}
	return new(unknown(CheckErased, "A run that was erasing case %s, or bringing it back, was cut short. Its evidence may be there, and was not checked. Run the same command again.", c.key))
}

// checkGone holds the site's files to the case's note.
func (c *siteCase) checkGone() Check {
	check := pass(CheckErased, "%s (up to revision %d, on %s: %.200q)", c.key, c.erased, c.note.Time.Format(time.DateOnly), c.note.Reason)
	names := c.note.Bundles(len(c.entries))
	if c.erased == len(c.entries) {
		names = append(names, bundle.PagePath(c.key))
	}
	if c.interrupted {
		c.account(bundle.MarksPath(c.key)) // they go last when a case is brought back
	}
	for _, name := range names {
		data, err := c.read(name)
		_, noBundle := bundle.BundleIn(data)
		isPage, isMissing := name == bundle.PagePath(c.key), errors.Is(err, errMissingFromSite)
		switch {
		case err != nil && !isMissing:
			check = unknown(CheckErased, "A note says that case %s was erased, but whether %s is gone cannot be told: %v.", c.key, name, err)
		case !isMissing && (!isPage || !errors.Is(noBundle, bundle.ErrNoBundle)):
			return fail(CheckErased, "A note says that case %s was erased, but %s is still there.", c.key, name)
		case isPage && !c.o.BundleOnly:
			if notice := c.checkNotice(data); notice.Result != Pass && (notice.Result == Fail || check.Result == Pass) {
				return Check{ID: CheckErased, Result: notice.Result, Detail: fmt.Sprintf("At the address of the erased case %s: %s", c.key, notice.Detail)}
			}
		}
	}
	return check
}

// checkNotice checks the page that stands at an erased case's address. It vouches for
// the note, so neither another case's nor that of an earlier erasure can take its place.
func (c *siteCase) checkNotice(page []byte) Check {
	if page == nil {
		return fail(CheckPage, "The page that says so is missing.")
	}
	e, checks := openPage(page, CheckPage, &c.o.Options, c.assetsOf(bundle.PagePath(c.key)))
	if e == nil {
		return checks[0]
	}
	var vouched []string
	for _, asset := range e.Assets {
		vouched = append(vouched, path.Join(bundle.CasesDir, asset.Path))
	}
	due := []string{bundle.ErasurePath(c.key)}
	if c.log.Head.Private {
		due = append(due, bundle.MarksPath(c.key))
	}
	if !slices.Equal(vouched, due) {
		return fail(CheckPage, "The page is not the one for this site's note.")
	}
	if _, signer, _ := bundle.OpenPage(page); bundle.SameKey(signer, c.log.Signer) {
		checks = checks[:1] // the site's own checks judge that key
	}
	if c.renderer != nil {
		checks = append(checks, rendered("The page is", c.renderer.CompareNotice(bundle.BeforeEnvelope(page), c.note)))
	}
	worst := checks[0]
	for _, check := range checks {
		if !check.skipped && worst.Result.Worse(check.Result) != worst.Result {
			worst = check
		}
	}
	return worst
}

// sumUpErasures returns the worst of the cases' checks or, if all pass, one that names the cases.
func sumUpErasures(checks []Check) []Check {
	for _, result := range []Result{Fail, Unknown} {
		if at := slices.IndexFunc(checks, func(c Check) bool { return c.Result == result }); at >= 0 {
			return checks[at : at+1]
		}
	}
	if len(checks) == 0 {
		return nil
	}
	var cases []string
	for _, c := range checks {
		cases = append(cases, c.Detail)
	}
	return []Check{pass(CheckErased, "Signed notes say that the evidence of %s was erased, and its files are gone: %s. The log still lists those revisions.",
		bundle.Count(len(checks), "case"), names(cases))}
}
