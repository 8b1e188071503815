// Package report is the one renderer of a case, for a site's pages, for the
// module that runs in them, and for the terminal. Evidence is hostile: it only
// ever comes out as text, with hidden characters spelt out.
package report

import (
	"slices"
	"time"

	"exhibit/bundle"
	"exhibit/verifier"
	"exhibit/verifier/cover"
	"exhibit/verifier/derive"
)

// A State is what a page may say of itself. It is the root's data-result.
type State string

// The states.
const (
	NotChecked State = "not-checked"
	// SelfCheck is the best that a verifier inside a page can say of that page.
	SelfCheck  State = "self-check"
	Confirmed  State = "confirmed"
	Incomplete State = "incomplete"
	Failed     State = "failed"
)

// A View is a case as one reader sees it.
type View struct {
	// Bundle is the case, and is set only until there is a Report, which has it too.
	Bundle *bundle.Bundle
	Report *verifier.Report
	// Self is true in a case's own page, and false in the reader's verify.html.
	Self bool
	// Alone is true in an exported page, which has no site around it. Declaration adds a draft to it.
	Alone, Declaration bool
	// Arrived says how a case's own page stood before its check.
	Arrived Arrival
	// Checked says on what and when the Report was made.
	Checked Checked
	// Cover says what a cover sheet or a fingerprint showed, if the reader gave one in place of a key.
	Cover cover.Outcome
	// Asked is set once the reader has asked a chain.
	Asked *Asked

	// wanted is set while [View.More] looks for its listing.
	wanted *continuation
}

// Checked is the record of a check.
type Checked struct {
	// Name and SHA256 are those of the file that a reader gave.
	Name   string
	SHA256 bundle.Digest
	At     time.Time
}

// State sums up the view's report.
func (v View) State() State {
	switch r := v.Report; {
	case r == nil:
		return NotChecked
	case r.Result == verifier.Fail:
		return Failed
	case !v.Self && r.Result == verifier.Pass:
		return Confirmed
	case v.Alone && v.Arrived == Edited:
		// A host may rewrite a site's pages, but an export is handed over as one signed file.
		return Incomplete
	case v.Self && r.Bundle != nil && !slices.ContainsFunc(r.Checks, holdsBackSelfCheck):
		return SelfCheck
	}
	return Incomplete
}

// holdsBackSelfCheck leaves out the check of the sealer, since a page has no trusted key to compare with.
func holdsBackSelfCheck(c verifier.Check) bool {
	return (c.Required || c.Excused) && c.Result != verifier.Pass && c.ID != verifier.CheckSealer
}

// Shown returns the bundle that may be shown, or nil. A copy that failed a check
// is not, since any of its statements may be the false one.
func (v View) Shown() *bundle.Bundle {
	switch {
	case v.Report == nil:
		return v.Bundle
	case v.Report.Result == verifier.Fail:
		return nil
	}
	return v.Report.Bundle
}

// Title names the view. It holds no evidence, as browsers keep titles in their history.
func (v View) Title() string {
	if b := v.Shown(); b != nil {
		return "Case " + ShortKey(b.Manifest.Case) + " · Exhibit"
	}
	return "Do not rely on this copy · Exhibit"
}

// policyOf is nil only for a case that fails, and is not shown.
func policyOf(c *bundle.Case) *derive.Policy {
	p, _ := derive.PolicyOf(c)
	return p
}
