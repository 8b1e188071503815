package checks

import (
	"cmp"
	"strings"

	"exhibit/bundle"
	"exhibit/internal/detect/claim"
	"exhibit/internal/detect/indicator"
	"exhibit/internal/detect/sigma"
	"exhibit/internal/evidence"
)

var toolLevels = map[string]bundle.Level{
	"crit": bundle.Critical, "critical": bundle.Critical, "emer": bundle.Critical, "emergency": bundle.Critical,
	"high": bundle.High, "med": bundle.Medium, "medium": bundle.Medium, "low": bundle.Low,
	"info": bundle.Informational, "informational": bundle.Informational,
}

// toolDetections passes on what Hayabusa and Chainsaw found, except their informational lines.
func (d *Detector) toolDetections(records []int) (findings []claim.Finding) {
	for _, same := range group(records, func(n int) string {
		if title := d.get(n, "RuleTitle"); title != "" {
			return strings.Join(append([]string{title, d.get(n, "RuleLevel"), d.get(n, "Computer"), d.get(n, "CommandLine")}, d.indicators(n)...), "\x00")
		}
		return ""
	}) {
		n := same[0]
		// A level that is not known may be a grave one, so its detection must not vanish. Chainsaw's CSV has no level.
		level := cmp.Or(toolLevels[evidence.Fold(d.get(n, "RuleLevel"))], bundle.Medium)
		if level == bundle.Informational {
			continue
		}
		f := claim.Finding{
			Rule: "tool/detection", Severity: level, Quotes: d.quotes(n, "RuleTitle", "RuleAuthor", "RuleLevel", "Computer", "CommandLine"),
			Statement:  text("Another tool reports that the quoted rule matched %s. It was not run again here.", d.atLeast(len(same), "event")),
			Techniques: d.techniquesIn(n, "RuleTags"), Covers: len(same),
		}
		if id := strings.ToLower(d.get(n, "RuleId")); sigma.IsUUID(id) {
			f.Rule = claim.Rule(id)
		}
		f.Family = string(f.Rule) + " " + d.get(n, "RuleTitle")
		findings = append(findings, f)
	}
	return findings
}

func (d *Detector) indicators(n int) (values []string) {
	for _, i := range indicator.In(d.Record(n), n) {
		values = append(values, string(i.Value))
	}
	return values
}

func (d *Detector) techniquesIn(n int, field bundle.Text) []claim.Technique {
	var ids []string
	for _, f := range d.Record(n).Fields {
		if f.Name == field {
			ids = append(ids, strings.TrimPrefix(strings.ToUpper(string(f.Value)), "ATTACK."))
		}
	}
	return techniques(ids)
}
