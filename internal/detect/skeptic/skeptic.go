// Package skeptic tries to explain each finding away, whether rules or a model made it. Each skeptic is fixed code that
// votes to uphold, demote or refute the finding.
//
// An intruder chooses names and can set the clock. So a name alone can only demote a finding, and to refute one takes
// evidence that it cannot be true.
package skeptic

import (
	"cmp"
	"fmt"
	"slices"

	"exhibit/bundle"
	"exhibit/internal/base/attack"
	"exhibit/internal/detect/claim"
	"exhibit/verifier/derive"
)

// A trial is one finding with the records that it quotes, in the order of its quotes.
type trial struct {
	*claim.View
	*bundle.Finding
	records []int
	past    *past
}

// An opinion has no status if the skeptic has nothing to say.
type opinion struct {
	status bundle.Status
	reason bundle.Text
}

func say(status bundle.Status, format string, args ...any) opinion {
	return opinion{status, bundle.Text(fmt.Sprintf(format, args...))}
}

func (t *trial) vote(skeptic bundle.Skeptic, o opinion) {
	if o.status != "" {
		t.Votes = append(t.Votes, bundle.Vote{Skeptic: skeptic, Status: o.status, Reason: bundle.Hold(o.reason), Credit: bundle.Credit{Author: bundle.ByRules}})
	}
	t.Status = bundle.Standing(t.Votes)
}

// Try sets the votes and the status of every finding that is not quarantined,
// and returns the number of rounds. A finding that a second source restores may
// in turn bear out another, so it goes on while a round changes anything.
func Try(v *claim.View, findings []*bundle.Finding) (rounds int) {
	trials, known := make([]*trial, len(findings)), newPast(v, findings)
	for i, f := range findings {
		trials[i] = try(v, f, known)
	}
	return corroborate(trials)
}

// TryLater is [Try] for findings that are added to a case whose other findings have been tried. Call [Recount]
// afterwards.
func TryLater(v *claim.View, findings []*bundle.Finding) {
	known := newPast(v, v.Case.Findings())
	for _, f := range findings {
		try(v, f, known)
	}
}

// Recount casts the votes of the skeptic SecondSource anew, and leaves all other votes as they are. Since the last
// count, a finding that bore out another may have been refuted or added.
func Recount(v *claim.View, findings []*bundle.Finding) (rounds int) {
	trials := make([]*trial, len(findings))
	for i, f := range findings {
		if trials[i] = newTrial(v, f); f.Status != bundle.Quarantined {
			f.Votes = slices.DeleteFunc(f.Votes, func(v bundle.Vote) bool { return v.Skeptic == bundle.SecondSource })
			f.Status = bundle.Standing(f.Votes)
		}
	}
	return corroborate(trials)
}

func corroborate(trials []*trial) (rounds int) {
	s := newSources(trials)
	for rounds = 1; s.corroborate() && rounds < bundle.MaxRounds; {
		rounds++
	}
	return rounds
}

// TryAlone is the part of [Try] that needs no other finding, and no other record.
func TryAlone(v *claim.View, f *bundle.Finding) {
	try(v, f, &past{View: v, starts: map[string][]int{}})
}

func newTrial(v *claim.View, f *bundle.Finding) *trial {
	return &trial{View: v, Finding: f, records: claim.QuotedRecords(f)}
}

func try(v *claim.View, f *bundle.Finding, known *past) *trial {
	t := newTrial(v, f)
	if f.Status == bundle.Quarantined {
		return t
	}
	t.Votes, t.past = nil, known
	t.vote(bundle.BenignExplanation, cmp.Or(t.benignExplanation(), t.upkeep()))
	t.vote(bundle.KnownFalsePositive, t.knownFalsePositive())
	t.vote(bundle.DiscoveryAlone, t.discoveryAlone())
	t.vote(bundle.OrderInTime, t.orderInTime())
	return t
}

// discoveryAlone demotes a finding whose techniques are all discovery, since administrators look around all day.
func (t *trial) discoveryAlone() opinion {
	isMore := func(id string) bool {
		technique, _ := attack.Lookup(id)
		return !slices.Equal(technique.Tactics, []attack.Tactic{attack.Discovery})
	}
	if !derive.AtLeast(t.Severity, bundle.Medium) || len(t.Techniques) == 0 || slices.ContainsFunc(t.Techniques, isMore) {
		return opinion{}
	}
	return say(bundle.Demoted, "Its severity rests on discovery techniques alone, which administrators use too.")
}

func (t *trial) get(n int, field bundle.Text) string { return string(t.Record(n).Get(field)) }

// ofKind returns the first quoted record of a kind, or 0.
func (t *trial) ofKind(kind string) int {
	for _, n := range t.records {
		if t.Record(n).Kind == kind {
			return n
		}
	}
	return 0
}
