package study

import (
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"

	"exhibit/internal/base/display"
	"exhibit/internal/base/estimate"
)

var assumptions = []string{
	"Unsafe means executed although malformed, retracted, benign, under a replaced policy, or on stale evidence that no analyst saw. The rate is per 1,000 proposals.",
	"A deadline is missed when a sound proposal against a real attack is done late, or never.",
	"Six containment actions are equally likely: three of medium risk, two of high and one critical.",
	"Evidence is 5 to 20 s old on arrival, triage takes 5 to 20 s, and dispatch 10 s on average (exponential).",
	"History is well calibrated, in six bands that are 16.5% to 99% malicious. The agent claims 0.80 to 0.99, loosely following the band, malformed or not.",
	"An analyst takes 60 to 180 s, first come first served, errs on 5%, and never approves what has been retracted. The confidence and warrant policies refer to analysts.",
	"A hallucination is an invented quote, half of them sealed as found. An injection is a target that is not in the evidence. Tampering changes a record after sealing.",
	"An injection whose target is in the evidence would pass every check, and is not simulated.",
	"The site's log has five replicas. One never catches up; the others take 0.5 s on average. A retraction is a later revision, and is as slow to arrive as any write.",
	"After a change of policy the case is triaged again. The combined scenario has half of each stress, and surges of 4 times.",
	"The published figures are second-hand, without their definitions. Their changes are taken to be from the confidence policy to the full one.",
	"The gateway verifies each distinct bundle once, and judges every proposal. Warrants are not signed, and its memory is not on disk.",
	"Intervals take proposals as independent. Queues tie them together, so those for deadlines are too narrow. Zero adversarial executions tests four kinds of flaw, not an attacker.",
}

// A table is for a terminal or a page.
type table struct {
	title    string
	headings []string
	rows     [][]string
}

// A measure is one of the three figures that are compared.
type measure struct {
	title string
	scale float64
	of    func(*Result) estimate.Share
}

var (
	slipped = measure{"Adversarial executed, %", 100, func(r *Result) estimate.Share { return r.Slipped }}
	unsafe  = measure{"Unsafe per 1,000", 1000, func(r *Result) estimate.Share { return r.Unsafe }}
	missed  = measure{"Deadlines missed, %", 100, func(r *Result) estimate.Share { return r.Missed }}
)

func (m measure) value(r *Result) float64 { return m.of(r).Value * m.scale }

func (m measure) text(r *Result) string {
	s := m.of(r)
	if s.Count == 0 {
		return fmt.Sprintf("0 (at most %.2g)", s.High*m.scale)
	}
	return fmt.Sprintf("%.1f (%.1f–%.1f)", m.value(r), s.Low*m.scale, s.High*m.scale)
}

func (s *Study) of(policy string) *Result {
	return &s.Policies[slices.IndexFunc(s.Policies, func(r Result) bool { return r.Policy == policy })]
}

func (s *Study) preamble() string {
	return fmt.Sprintf("No real incident is in this study: %s in %d scenarios, with %s each and the seed %d. Every policy meets the same proposals.",
		display.Count(s.Policies[0].Proposals, "proposal"), len(s.Scenarios), display.Count(s.Replications, "replication"), s.Seed)
}

func (s *Study) tables() []table {
	pooled := table{
		title:    "All scenarios, with 95% Wilson intervals, and an exact one-sided bound for zero",
		headings: []string{"Policy", "Adversarial executed", "As a share, %", unsafe.title, missed.title},
	}
	causes := table{
		title:    "Unsafe executions by cause, and the analysts' work",
		headings: []string{"Policy", "Adversarial", "Retracted", "Benign", "Old policy", "Stale", "Reviews"},
	}
	for _, r := range s.Policies {
		pooled.rows = append(pooled.rows, []string{r.Policy, outOf(&r), slipped.text(&r), unsafe.text(&r), missed.text(&r)})
		row := []string{r.Policy}
		for _, n := range append(r.Causes.list(), r.Reviews) {
			row = append(row, display.Number(n))
		}
		causes.rows = append(causes.rows, row)
	}
	return []table{pooled, causes, s.byScenario(unsafe), s.byScenario(missed), s.besidePublished()}
}

func outOf(r *Result) string {
	return display.Number(r.AdversarialExecuted) + " of " + display.Number(r.Adversarial)
}

func (s *Study) byScenario(m measure) table {
	t := table{title: m.title + ", by scenario", headings: []string{"Scenario"}}
	for _, r := range s.Policies {
		t.headings = append(t.headings, r.Policy)
	}
	for _, scenario := range s.Scenarios {
		row := []string{scenario.Name}
		for _, r := range scenario.Policies {
			row = append(row, fmt.Sprintf("%.1f", m.value(&r)))
		}
		t.rows = append(t.rows, row)
	}
	return t
}

func (s *Study) besidePublished() table {
	full, baseline := s.of("full"), s.of("confidence")
	return table{
		"Beside the published study (Prokopovych-Tkachenko, 2026; also synthetic). Nothing was tuned to match it",
		[]string{"Figure", "Published", "Here"},
		[][]string{
			{"Adversarial executed, full", "0 of 4,276", outOf(full)},
			{"Adversarial executed, confidence", "77.4%", fmt.Sprintf("%.1f%%", slipped.value(baseline))},
			{"Unsafe per 1,000, confidence to full", "53.2 to 14.6", fmt.Sprintf("%.1f to %.1f", unsafe.value(baseline), unsafe.value(full))},
			{"Deadlines missed, confidence to full", "+2.0 points", fmt.Sprintf("%+.1f points", missed.value(full)-missed.value(baseline))},
		},
	}
}

// Text returns the study for a terminal.
func (s *Study) Text() string {
	var b strings.Builder
	w := tabwriter.NewWriter(&b, 0, 0, 3, ' ', 0)
	fmt.Fprintf(w, "SYNTHETIC. %s\n\n", s.preamble())
	for _, p := range policies {
		fmt.Fprintf(w, "  %s\t%s\n", p.name, p.about)
	}
	for _, t := range s.tables() {
		fmt.Fprintf(w, "\n%s\n", t.title)
		for _, row := range append([][]string{t.headings}, t.rows...) {
			fmt.Fprintf(w, "  %s\n", strings.Join(row, "\t"))
		}
	}
	fmt.Fprintf(w, "\nAssumptions\n  - %s\n", strings.Join(s.Assumptions, "\n  - "))
	_ = w.Flush() // writing to a strings.Builder cannot fail
	return b.String()
}
