package triage

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"

	"exhibit/bundle"
	"exhibit/internal/detect/sigma"
	"exhibit/internal/evidence/coverage"
	"exhibit/internal/evidence/intake"
	"exhibit/verifier/derive"
)

// carryOver fills in the settings that the earlier revision had and this run does not give. Settings that a bundle does
// not hold, such as a history, have to be given again.
func (r *Revising) carryOver(s *Settings, earlier *bundle.Case) (err error) {
	if lacking := r.lacking(s, earlier); len(lacking) > 0 && !r.Replace {
		return fmt.Errorf("revision %d was judged with %s, which this run lacks. Nothing was written: give that again, "+
			"or add --replace to make a revision from this run alone", earlier.Revision, strings.Join(lacking, ", and with "))
	}
	keep := func(flag string, now *bundle.Text, before bundle.Text) {
		if !slices.Contains(r.Stated, flag) {
			*now = cmp.Or(*now, before)
		}
	}
	if notes := earlier.Intake.Notes; notes != nil {
		keep("no-notes", &s.Notes, notes.Value)
	}
	if custody := earlier.Intake.Custody; custody != nil {
		keep("examiner", &s.Custody.Examiner, custody.Value.Examiner)
		keep("collector", &s.Custody.Collector, custody.Value.Collector)
		keep("authority", &s.Custody.Authority, custody.Value.Authority)
	}
	s.Marking = cmp.Or(s.Marking, earlier.Marking)
	s.Synthetic = s.Synthetic || earlier.Synthetic && !r.Replace
	if !slices.Contains(r.Stated, "keep") {
		s.KeepAll = keepsAll(earlier)
	}
	if s.Year.Number == 0 && !slices.Contains(r.Stated, "year") {
		if s.Year, err = intake.YearOf(earlier); err != nil {
			return err
		}
	}
	if s.Zone == nil && !slices.Contains(r.Stated, "timezone") {
		s.Zone, err = intake.ZoneOf(earlier)
	}
	return err
}

// lacking names what a case was judged with and a run is without, each with its flag.
func (r *Revising) lacking(s *Settings, earlier *bundle.Case) (list []string) {
	if what := lackingRules(s, earlier); what != "" {
		list = append(list, what+rulesAdvice(earlier))
	}
	if what := lackingIntel(s, earlier); what != "" {
		list = append(list, what+" (--intel)")
	}
	if earlier.Intake.History != nil && s.History == nil {
		list = append(list, "a graded history (--history)")
	}
	if earlier.Detection.Agent.Backend == bundle.Model && s.Model == nil {
		list = append(list, "a language model (--model)")
	}
	if derive.AsReleased(earlier.Policy) == nil && s.Policy == derive.Released() && !slices.Contains(r.Stated, "policy") {
		list = append(list, "a policy of your own (--policy)")
	}
	return list
}

// builtinRules has the digest of the built-in rules of each release so far.
var builtinRules = []string{
	"5a71d4e9f509db8bd10f389c240121249ab756a81489eebf99354505a1b68187",
	"857715b1b0b7a9d06a009553452d777510ff7319f13c8824630d4d9f7057d3a1",
}

// lackingRules names the Sigma rules that the earlier revision had and this run lacks, or returns "". If the run has
// any rules of the user's, only those that matched are required, since a collection of rules changes every week.
func lackingRules(s *Settings, earlier *bundle.Case) string {
	setup := earlier.Intake.Setup
	if setup == nil || setup.Value.Rules == 0 || setup.Value.RulesDigest == s.rules().Digest() || slices.Contains(builtinRules, setup.Value.RulesDigest.String()) {
		return ""
	}
	if s.Rules == nil {
		return "Sigma rules besides the built-in ones"
	}
	for _, matched := range matchedRules(earlier).Rules() {
		// A rule with no id of its own gets a new one with each edit.
		if !slices.ContainsFunc(s.Rules.Rules(), func(r *sigma.Rule) bool { return r.ID == matched.ID || r.Title == matched.Title }) {
			return fmt.Sprintf("the Sigma rule %.100q, which matched", matched.Title)
		}
	}
	return ""
}

func matchedRules(c *bundle.Case) *sigma.Set {
	rules := slices.DeleteFunc(slices.Clone(c.Detection.Rules), func(p bundle.Part[bundle.Text]) bool { return coverage.IsIndicators(p.Value) })
	matched, _ := sigma.Parse(each(rules, func(p bundle.Part[bundle.Text]) sigma.Source { return sigma.Source{Text: string(p.Value)} }))
	return matched
}

// keepErrorRate carries the earlier revision's error rate over, if the history, release and policy that it was measured
// with are unchanged. A case does not seal a model's limits, so a model's rate has to be given again.
func keepErrorRate(c, earlier *bundle.Case) {
	now, then := &c.Intake, &earlier.Intake
	if now.ErrorRate == nil && now.History != nil && then.History != nil && now.History.Basis.Value.Digest == then.History.Basis.Value.Digest &&
		now.Release == then.Release && bytes.Equal(c.Policy, earlier.Policy) && c.Detection.Agent.Model == nil && earlier.Detection.Agent.Model == nil {
		now.ErrorRate = then.ErrorRate
	}
}
