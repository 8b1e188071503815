// Package alerts is the six agents as fixed rules: deterministic, offline, and
// with no language model. They weigh what the detectors wrote into the records
// and what graded history says, and say Inconclusive when neither decides.
// docs/triage.md lists the rules.
//
// Their prose never repeats a value from the evidence. Values stand in quotes,
// where the verifier can look them up.
package alerts

import (
	"fmt"
	"slices"
	"strings"

	"exhibit/bundle"
	"exhibit/internal/detect/claim"
	"exhibit/internal/detect/intel"
	"exhibit/internal/evidence/incident"
)

// Agents works on one case. Call its methods in the order of the stages.
type Agents struct {
	*claim.View
	// signals[n-1] is what record n says, and ofAlert is the same for an alert.
	signals, ofAlert []signal
	// Intel may be nil.
	Intel *intel.Set
}

// New reads every record once.
func New(v *claim.View) *Agents {
	a := &Agents{View: v, signals: make([]signal, len(v.Case.Records)), ofAlert: make([]signal, len(v.Alerts))}
	for i := range a.signals {
		a.signals[i] = a.signalsOf(v.Record(i + 1))
	}
	for i, alert := range v.Alerts {
		for _, n := range alert.Records {
			a.ofAlert[i] |= a.signals[n-1]
		}
		// A test file is flagged on purpose, so what its alert says of it is no
		// sign of an attack. A real threat in the same alert still is.
		if a.ofAlert[i].has(testTool) && !a.ofAlert[i].has(threatFamily|attacker|compromised|controlling|loaded) {
			a.explainByTest(i)
		}
	}
	return a
}

// explainByTest drops the verdicts on an alert's test files and its weak signs.
func (a *Agents) explainByTest(alert int) {
	a.ofAlert[alert] = 0
	records := a.Alerts[alert].Records
	files := slices.DeleteFunc(slices.Clone(records), func(n int) bool {
		return a.Record(n).Kind != incident.Kind || !is(a.Record(n).Get("EntityType"), "File")
	})
	for _, n := range records {
		// An export names the family in the alert, and gives the verdict to the file.
		isTestFile := len(files) == 1 && files[0] == n || is(a.Record(n).Get("Sha256"), eicarSHA256)
		s := &a.signals[n-1]
		if *s &^= weak; s.has(testTool) || isTestFile {
			*s &^= strong
		}
		a.ofAlert[alert] |= *s
	}
}

// with returns the numbers of the records that have any of the signals.
func (a *Agents) with(signals signal) []int {
	var records []int
	for i, s := range a.signals {
		if s.has(signals) {
			records = append(records, i+1)
		}
	}
	return records
}

// mostQuotes keeps a finding readable. Its statement counts all the records.
const mostQuotes = 5

// quotes quotes a field from the first few of the records.
func (a *Agents) quotes(records []int, field bundle.Text) []claim.Quote {
	var quotes []claim.Quote
	for _, n := range records[:min(len(records), mostQuotes)] {
		quotes = append(quotes, a.Quote(n, field))
	}
	return quotes
}

// weighty returns the numbers of the findings with weight that come from any of the rules.
func (a *Agents) weighty(rules ...claim.Rule) []int {
	var numbers []int
	for i, f := range a.Case.Findings() {
		if f.HasWeight() && slices.Contains(rules, claim.Rule(f.Rule)) {
			numbers = append(numbers, i+1)
		}
	}
	return numbers
}

// is compares a field with known words, in any letter case.
func is(value bundle.Text, words ...string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return strings.EqualFold(string(value), word) })
}

func text(format string, args ...any) bundle.Text { return bundle.Text(fmt.Sprintf(format, args...)) }
