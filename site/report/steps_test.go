package report

import (
	"slices"
	"testing"

	"exhibit/bundle"
)

func TestAStageIsCreditedOnlyWithItsOwnFindings(t *testing.T) {
	by := func(author bundle.Author, contribution, count int) []bundle.Finding {
		return slices.Repeat([]bundle.Finding{{Credit: bundle.Credit{Author: author, By: contribution}}}, count)
	}
	model, rules := &bundle.Agent{Backend: bundle.Model}, &bundle.Agent{Backend: bundle.Builtin}
	for want, got := range map[string]string{
		"0 of 22 findings": ownFindings(model, by(bundle.ByRules, 0, 22)),
		"1 of 3 findings":  ownFindings(model, append(by(bundle.ByRules, 0, 2), by(bundle.ByModel, 0, 1)...)),
		"2 of 3 findings":  ownFindings(rules, append(by(bundle.ByRules, 0, 2), by(bundle.ByExaminer, 1, 1)...)),
		"2 findings":       ownFindings(rules, by(bundle.ByRules, 0, 2)),
	} {
		if got != want {
			t.Errorf("%q, want %q", got, want)
		}
	}
}
