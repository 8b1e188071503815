package verifier

import (
	"bytes"
	"slices"

	"exhibit/bundle"
	"exhibit/verifier/derive"
)

// historyKind is the one kind of case, and of record, that format 1 has a graded history for.
const historyKind = "guide"

// checkHistoryFits fails a history in a case that no release gives one. The gate
// takes a history's score as sealed, so an invented one would open it for any evidence.
func checkHistoryFits(p *derive.Policy, c *bundle.Case) (_ Check, fits bool) {
	isGraded := func(kind string) bool { return kind == historyKind }
	caseFits := isGraded(c.Intake.Kind)
	if c.Format >= 2 {
		// What people grade is alerts, so any evidence that brings its own will do.
		isGraded = func(kind string) bool { view := p.View(kind); return view != nil && view.Alert != "" }
		caseFits = c.Intake.Kind != bundle.Collection
	}
	isOther := func(r bundle.Part[bundle.Record]) bool {
		shown := c.Visible(r.Number) // A masked record shows its kind too.
		return shown != nil && !isGraded(shown.Kind)
	}
	if c.Intake.History != nil && (!caseFits || slices.ContainsFunc(c.Records, isOther)) {
		return fail(CheckGate, "The case seals a graded history, and no history speaks of this kind of evidence. It was made up."), false
	}
	return Check{}, true
}

// A History is the reader's own graded history. Given a case with all its
// records, it returns what a run with that history would seal.
type History func(*bundle.Case) *bundle.History

// Check works out again the score and the table that a case's gate rests on.
func (h History) Check(b *bundle.Bundle) Check {
	sealed := b.Case.Intake.History
	switch {
	case sealed == nil:
		return pass(CheckHistory, "The case seals no graded history, so nothing in it rests on one.")
	case b.Withheld[bundle.KindRecord]+b.Withheld[bundle.KindIncident] > 0 || sealed.Basis.Withheld:
		return withheld(CheckHistory, "The history's score cannot be worked out again, because its basis, the incident's id or a record is withheld.")
	}
	ours := h(b.Case)
	if ours == nil {
		return fail(CheckHistory, "Your history says nothing of this kind of case, and the case seals a score.")
	}
	sameScore := ours.Label == sealed.Label && ours.Score == sealed.Score && ours.Synthetic == sealed.Synthetic && slices.Equal(ours.Bins, sealed.Bins)
	ourBasis, _ := bundle.Marshal(ours.Basis.Value)
	sealedBasis, _ := bundle.Marshal(sealed.Basis.Value)
	switch {
	case ours.Basis.Value.Digest != sealed.Basis.Value.Digest:
		return unknown(CheckHistory, "The case names another history than yours, so its score and table stay the sealer's word. Get that file, or have the case run again with yours.")
	case !sameScore || !bytes.Equal(ourBasis, sealedBasis):
		return fail(CheckHistory, "The case names your history, but that does not give the sealed prediction, score, table or counts.")
	}
	return pass(CheckHistory, "Your history gives the sealed prediction, score, table and counts.")
}
