package behaviour

import (
	"slices"

	"exhibit/bundle"
	"exhibit/internal/detect/claim"
	"exhibit/verifier/derive"
)

// These say, from sealed findings alone, which of this package's only build on others.

func isOf(f *bundle.Finding, rules ...claim.Rule) bool {
	return slices.Contains(rules, claim.Rule(f.Rule)) && len(f.Quotes) > 0
}

func isEntry(f *bundle.Finding) bool { return isOf(f, AfterGuessing, FromOutside, movementArrives) }

// RestsOn reports whether a finding says nothing once another is refuted: a way back in whose logon was no
// intruder's, or whose own match was no persistence. A logon after guessing is a claim of its own.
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
