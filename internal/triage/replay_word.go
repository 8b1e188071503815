package triage

import (
	"slices"

	"exhibit/bundle"
	"exhibit/internal/base/display"
	"exhibit/internal/detect/sigma"
	"exhibit/internal/evidence/coverage"
	"exhibit/internal/evidence/intake"
	"exhibit/verifier/derive"
)

// A replay has to take some things from the bundle, since no original could confirm them. This file tells the reader of
// each, so that a pass is not taken as proof of those too.

func (a *answer) tellWord(m *matching) {
	a.tellWordOnFiles(m)
	a.tellWordOnJudging()
	c := a.sealed
	if c.Intake.Kind == bundle.Collection {
		a.onWord("The name of the case is the sealer's word.")
	}
	if c.Intake.Notes != nil || c.Intake.Custody != nil {
		a.onWord("The notes, and who handled the evidence, are the sealer's word.")
	}
	if c.Revision > 1 {
		a.onWord("Only this revision was run again. What it says of earlier ones is the sealer's word, until the whole site is verified.")
	}
}

func (a *answer) tellWordOnFiles(m *matching) {
	c := a.sealed
	if m.checked > 0 {
		a.onWord("That the original files are true, and are all that there was, is the word of whoever collected them.")
	}
	if len(m.copies) > 0 {
		a.onWord("The sealer put %s into the case, and no other copy was given: %s. Only a copy from someone else can show that the sealer did not change or invent them.",
			display.Count(len(m.copies), "file"), bundle.List(m.copies, a.source))
	}
	if m.hasOtherHosts {
		a.onWord("Its originals lie with files that another case seals. That those do not belong in this one is the sealer's word.")
	}
	if c.Intake.Kind != bundle.Collection && intake.Count(m.portions) > len(c.Records) {
		a.onWord("Where several files have the same alert, the case has the newest. If the files do not say which that is, their order is the sealer's word.")
	}
	if setup := c.Intake.Setup; setup != nil && (setup.Value.Zone != "" || setup.Value.Year != "") {
		a.onWord("The time zone or the year for logs that name none is the sealer's word.")
	}
}

func (a *answer) tellWordOnJudging() {
	c := a.sealed
	if a.Recorded {
		a.onWord("No model was asked: the replies are the recorded ones in the case. That a model gave them, or failed where the case says so, is the sealer's word. " +
			"With other replies, or with no model, the findings and the conclusion could be other ones.")
	}
	if derive.AsReleased(c.Policy) != derive.Released() {
		a.onWord("The case was judged under another policy than this release's, and a policy sets what counts as grave and when a person must review. That it is a fair one is the sealer's word.")
	}
	if setup := c.Intake.Setup; setup != nil && setup.Value.Rules > 0 {
		a.tellWordOnRules(setup.Value.RulesDigest)
	}
	if len(coverage.References(c, coverage.UnusableFormat)) > 0 {
		a.onWord("That some of the sealer's rules could not be used is the sealer's word.")
	}
	if feeds := coverage.References(c, coverage.IntelFormat); len(feeds) > 0 {
		names := bundle.List(feeds, func(f bundle.File) string { return quoted(f.Name) })
		a.onWord("The case takes %s for threat intelligence, and not for evidence%s. That this is right is the sealer's word.", display.Count(len(feeds), "file"), a.evidence("", ": %s", names))
	}
	if c.Intake.ErrorRate != nil {
		a.onWord("How often such cases are closed wrongly was not measured again. The rate in the case is the sealer's word.")
	}
	if IsClosed(c) {
		a.onWord("Whether the case was picked for a spot check is the sealer's word.")
	}
}

func (a *answer) tellWordOnRules(sealed bundle.Digest) {
	switch other, _ := a.otherRelease(); {
	case other != "": // its built-in rules are not known
	case sealed != sigma.Builtin().Digest():
		a.onWord("The sealer chose rules besides the built-in ones, and one rule may silence another. That they are fit, and where they are from, is the sealer's word.")
	case a.o.Rules != nil && a.o.Rules.Digest() != sealed:
		a.onWord("The sealer chose the built-in rules alone, so the rules that were given were not run.")
	}
}

// tellOverruling says what the added work overruled, so that "no finding was changed" is not read as "all still stand".
func (a *answer) tellOverruling() {
	overruled := 0
	for _, f := range a.sealed.Findings() {
		if !isContributed(f) && slices.ContainsFunc(f.Votes, func(v bundle.Vote) bool { return v.By != 0 && v.Status == bundle.Refuted }) {
			overruled++
		}
	}
	if overruled > 0 {
		a.onWord("The added work calls %s of the earlier findings mistaken. That is its author's word.", display.Number(overruled))
	}
	if a.sealed.Triage.By != 0 {
		a.onWord("The conclusion is that of the added work, and so is its author's word.")
	}
}
