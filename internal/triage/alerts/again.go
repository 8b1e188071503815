package alerts

import (
	"slices"

	"exhibit/bundle"
)

// BuiltOn returns the findings that fall with some refuted ones, each with one of those.
// A chain is of flagged alerts, so it falls when too few of them are still flagged.
func (a *Agents) BuiltOn(refuted []int) map[int]int {
	a.forgetRefuted()
	chains := a.weighty(ruleChain)
	if len(chains) == 0 || len(refuted) == 0 || a.chain() != nil {
		return nil
	}
	return map[int]int{chains[0]: refuted[0]}
}

// Reconsider has the agents go by the findings that now stand, and no longer by what a refuted one says of the records.
func (a *Agents) Reconsider() {
	a.forgetRefuted()
	if d := &a.Case.Detection; d.Agent.Backend == bundle.Builtin && slices.ContainsFunc(d.Findings, func(f bundle.Finding) bool { return f.Status == bundle.Refuted }) {
		d.Severity = bundle.Informational
		for _, f := range a.Case.Findings() {
			d.Severity = bundle.Levels[max(d.Severity.Rank(), f.Weight().Rank())]
		}
	}
}

func (a *Agents) forgetRefuted() {
	var refuted signal
	for _, f := range a.Case.Findings() {
		for _, s := range signs {
			if f.Status == bundle.Refuted && f.Rule == string(s.rule) {
				refuted |= s.signal
			}
		}
	}
	fresh := New(a.View)
	a.signals, a.ofAlert = fresh.signals, fresh.ofAlert
	for _, list := range [][]signal{a.signals, a.ofAlert} {
		for i := range list {
			list[i] &^= refuted
		}
	}
}
