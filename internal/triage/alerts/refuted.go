package alerts

import (
	"slices"

	"exhibit/bundle"
)

// BuiltOn returns the findings that no longer stand once the given ones are refuted, each mapped to a refuted one that
// it rested on. Here that can only be the chain of flagged alerts, which falls when too few of them are still flagged.
func (a *Agents) BuiltOn(refuted []int) map[int]int {
	a.forgetRefuted()
	chains := a.weighty(ruleChain)
	if len(chains) == 0 || len(refuted) == 0 || a.chain() != nil {
		return nil
	}
	return map[int]int{chains[0]: refuted[0]}
}

// Reconsider drops the signals behind refuted findings, and rates the case's severity again from the findings that still stand.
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
