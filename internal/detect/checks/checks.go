// Package checks turns the records of a collection into findings: by Sigma rules, and by checks that need several
// records or sources. It reads fields and never a file's name. "exhibit help checks" lists the checks.
//
// A statement never repeats a value from the evidence. Values stand in quotes, where the verifier can look them up.
package checks

import (
	"fmt"
	"slices"
	"strings"

	"exhibit/bundle"
	"exhibit/internal/detect/claim"
	"exhibit/internal/evidence/artefact"
	"exhibit/internal/evidence/coverage"
	"exhibit/internal/evidence/network"
	"exhibit/internal/evidence/windows"
	"exhibit/verifier/derive"
)

// A Detector works on one case.
type Detector struct {
	*claim.View
	byKind map[string][]int
	census *Census
}

// New returns a detector for a case. The census is nil if the case holds all of its records.
func New(v *claim.View, census *Census) *Detector {
	if census == nil {
		census = &Census{Tallies: Tally(v.Case.Records), Kinds: coverage.KindsOf(v.Case), Matches: map[Key]int{}}
	}
	d := &Detector{View: v, byKind: map[string][]int{}, census: census}
	for i := range v.Case.Records {
		if kind := v.Record(i + 1).Kind; d.IsGiven(i + 1) {
			d.byKind[kind] = append(d.byKind[kind], i+1)
		}
	}
	return d
}

// Signs returns the findings that one kind of evidence gives by itself.
func (d *Detector) Signs() []claim.Finding {
	return slices.Concat(d.toolDetections(d.byKind[windows.KindDetection]), d.hiddenProcesses(), d.oddParents(), d.misplacedPrograms(), d.injections(),
		d.autostarts(), d.weakenedDefences(), d.networkAlerts(d.byKind[network.Alert]), d.beacons(), d.ransomedFiles(),
		d.oddPrograms(), d.yaraMatches(d.artefacts(artefact.Yara)))
}

// Crossings returns the findings that take two kinds of evidence together.
func (d *Detector) Crossings() []claim.Finding {
	return slices.Concat(d.injectedCallers(), d.hiddenCallers(), d.autostartsSeenElsewhere(), d.flaggedCallers(), d.matchedAndRun())
}

func (d *Detector) get(n int, field bundle.Text) string { return string(d.Record(n).Get(field)) }

func (d *Detector) is(n int, field bundle.Text, words ...string) bool {
	value := d.get(n, field)
	return slices.ContainsFunc(words, func(word string) bool { return strings.EqualFold(value, word) })
}

// isWhole reports whether nothing of record n's file was lost.
func (d *Detector) isWhole(n int) bool {
	return d.Case.Intake.Sources[d.Record(n).Source-1].Status == bundle.WhollyRead
}

// quotes quotes fields of record n. It leaves out a field that is absent or says nothing, since its quote would not
// hold.
func (d *Detector) quotes(n int, fields ...bundle.Text) (quotes []claim.Quote) {
	for _, field := range fields {
		if q := d.Quote(n, field); d.Holds(q) {
			quotes = append(quotes, q)
		}
	}
	return quotes
}

// A check is a kind of finding.
type check struct {
	rule      claim.Rule
	severity  bundle.Level
	technique claim.Technique
	says      string
}

// findings makes a finding for each list of quotes that is not empty.
func (c check) findings(each [][]claim.Quote) (findings []claim.Finding) {
	each = slices.DeleteFunc(each, func(quotes []claim.Quote) bool { return len(quotes) == 0 })
	for _, quotes := range each {
		f := claim.Finding{Rule: c.rule, Severity: c.severity, Statement: bundle.Text(c.says), Quotes: quotes, Family: c.says}
		if c.technique != "" {
			f.Techniques = []claim.Technique{c.technique}
		}
		findings = append(findings, f)
	}
	return findings
}

func text(format string, args ...any) bundle.Text { return bundle.Text(fmt.Sprintf(format, args...)) }

// group groups records by key, in the order in which the keys first occur. It leaves out the key "".
func group(records []int, key func(n int) string) (groups [][]int) {
	places := map[string]int{}
	for _, n := range records {
		k := key(n)
		if k == "" {
			continue
		}
		at, known := places[k]
		if !known {
			at, places[k], groups = len(groups), len(groups), append(groups, nil)
		}
		groups[at] = append(groups[at], n)
	}
	return groups
}

func filter(records []int, keep func(n int) bool) (kept []int) {
	for _, n := range records {
		if keep(n) {
			kept = append(kept, n)
		}
	}
	return kept
}

// byCheck gathers quotes for several checks, in the order in which each first finds something.
type byCheck struct {
	order  []check
	quotes map[check][][]claim.Quote
}

func (b *byCheck) add(c check, quotes []claim.Quote) {
	if b.quotes == nil {
		b.quotes = map[check][][]claim.Quote{}
	}
	if b.quotes[c] == nil {
		b.order = append(b.order, c)
	}
	b.quotes[c] = append(b.quotes[c], quotes)
}

func (b *byCheck) findings() (findings []claim.Finding) {
	for _, c := range b.order {
		findings = append(findings, c.findings(b.quotes[c])...)
	}
	return findings
}

// AtLeast reports whether a decision may give the finding that much weight.
func AtLeast(f *bundle.Finding, level bundle.Level) bool {
	return f.HasWeight() && derive.AtLeast(f.Weight(), level)
}
