package checks

import (
	"slices"
	"strconv"

	"exhibit/bundle"
	"exhibit/internal/base/winpath"
	"exhibit/internal/detect/claim"
	"exhibit/internal/evidence/artefact"
)

// MatchedAndRun is the rule for a file that YARA matches, and that ran or starts by itself.
const MatchedAndRun claim.Rule = "yara/match-on-what-runs"

// yaraLevel returns medium, since a rule may as well describe a packer as malware, or low if the rule gives itself a
// low score.
func (d *Detector) yaraLevel(n int) bundle.Level {
	const leastTelling = 60
	if score, err := strconv.Atoi(d.get(n, "Meta.score")); err == nil && score < leastTelling {
		return bundle.Low
	}
	return bundle.Medium
}

func (d *Detector) yaraMatches(records []int) (findings []claim.Finding) {
	for _, n := range records {
		if quotes := d.quotes(n, "RuleName", "Meta.author", "Path", "ProcessId"); len(quotes) > 0 {
			findings = append(findings, claim.Finding{
				Rule: "yara/match", Severity: d.yaraLevel(n), Quotes: quotes, Family: "yara " + d.get(n, "RuleName"), Covers: 1,
				Statement: "YARA reports that the quoted rule matched. It was not run again here.",
			})
		}
	}
	return findings
}

// matchedAndRun finds the files that YARA matches and that ran or start by themselves. A match in a protected folder
// weighs less, since broad rules match Windows' own and installed programs on any machine.
func (d *Detector) matchedAndRun() []claim.Finding {
	matches := filter(d.artefacts(artefact.Yara), func(n int) bool { return d.yaraLevel(n) != bundle.Low })
	if len(matches) == 0 {
		return nil
	}
	starts, ran := map[string][]claim.Quote{}, map[string][]claim.Quote{}
	for _, a := range d.allAutostarts() {
		for _, path := range d.followedPrograms(a) {
			if starts[path] == nil {
				starts[path] = d.quoteAutostart(a)
			}
		}
	}
	for _, same := range group(d.artefacts(artefact.Prefetch), func(n int) string { return winpath.Normal(d.get(n, "Image")) }) {
		ran[winpath.Normal(d.get(same[0], "Image"))] = d.quotes(same[0], "Image")
	}
	var found byCheck
	pathOf := func(n int) string { return d.normal(n, d.get(n, "Path")) }
	for _, same := range group(matches, pathOf) {
		path, c := pathOf(same[0]), check{rule: MatchedAndRun, severity: bundle.High}
		switch {
		case starts[path] != nil && ran[path] != nil:
			c.says = "A YARA rule matches a file that starts by itself, and that ran."
		case starts[path] != nil:
			c.says = "A YARA rule matches a file that starts by itself."
		case ran[path] != nil:
			c.says = "A YARA rule matches a program that ran."
		default:
			continue
		}
		if winpath.IsProtected(path) {
			c.severity = bundle.Medium
		}
		found.add(c, slices.Concat(starts[path], ran[path], d.quotes(same[0], "RuleName", "Path")))
	}
	return found.findings()
}
