package behaviour

import (
	"slices"

	"exhibit/bundle"
	"exhibit/internal/detect/claim"
	"exhibit/verifier/derive"
)

// This file says, from sealed findings alone, which of this package's findings only build on others. Those fall when an
// examiner refutes what they build on.

func isOf(f *bundle.Finding, rules ...claim.Rule) bool {
	return slices.Contains(rules, claim.Rule(f.Rule)) && len(f.Quotes) > 0
}

func isEntry(f *bundle.Finding) bool { return isOf(f, AfterGuessing, FromOutside, movementArrives) }

// RestsOn reports whether f says nothing once ground is refuted. A way back in, for example, rests on the intruder's
// logon and on its own match for persistence. A logon after guessing rests on nothing: it is a claim of its own.
func RestsOn(f, ground *bundle.Finding) bool {
	if len(ground.Quotes) == 0 || !isOf(f, AfterEntry, movementAttempts) {
		return false
	}
	own := f.Quotes[0].Record
	if ground.Quotes[0].Record == own {
		return isOf(f, AfterEntry) && !IsRule(ground.Rule) && slices.Equal(f.Techniques, ground.Techniques)
	}
	entry := f.Quotes[len(f.Quotes)-1].Record
	return isEntry(ground) && entry != own && slices.ContainsFunc(ground.Quotes, func(q bundle.Citation) bool { return q.Record == entry })
}

// NeedsStory reports whether a finding is of something ordinary, which is told only because of what else was done in its session or process tree.
func NeedsStory(f *bundle.Finding) bool {
	return isOf(f, OrdinaryAct, sessionOpened, movementAttempts, movementArrives)
}

// MayStartStory reports whether a finding can be the reason for which a session or a process tree is followed.
func MayStartStory(f *bundle.Finding) bool {
	return !NeedsStory(f) && (derive.AtLeast(f.Severity, bundle.High) || isOf(f, AfterGuessing, FromOutside, Download))
}
