package sigma

import (
	"maps"
	"math"
	"slices"
	"strings"
	"testing"

	"exhibit/internal/testkit/testenv"
)

func TestTheHelpHasEachModifierAndCorrelation(t *testing.T) {
	words := strings.Fields(testenv.Read(t, "cmd/exhibit/topics/sigma.txt"))
	for _, name := range slices.Concat(names(placements), names(encoders), names(comparisons), names(timeParts), names(correlationKinds)) {
		if !slices.Contains(words, name) {
			t.Errorf("%s is not in the help", name)
		}
	}
}

func names[V any](table map[string]V) []string { return slices.Collect(maps.Keys(table)) }

func TestTheManualCountsTheBuiltinRules(t *testing.T) {
	testenv.Documented(t, "sigma.md", "[about %.0f]", 100*math.Round(float64(len(Builtin().Rules()))/100))
}

func TestTheManualsExamplesLoad(t *testing.T) {
	var sources []Source
	for _, block := range strings.Split(testenv.Read(t, "docs/sigma.md"), "```yaml\n")[1:] {
		text, _, _ := strings.Cut(block, "```")
		sources = append(sources, Source{Text: text})
	}
	set, problems := Parse(sources)
	if problems = append(problems, Builtin().With(set).Unlinked()...); len(problems) > 0 || len(set.Rules()) != 3 {
		t.Errorf("%d rules, and %v", len(set.Rules()), problems)
	}
}
