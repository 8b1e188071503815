package triage

import (
	"slices"
	"testing"

	"exhibit/bundle"
)

func TestSeveralTacticsHasAHitAndNearMisses(t *testing.T) {
	for name, test := range map[string]struct {
		third string
		want  bool
	}{"three tactics": {"t1486 gamma", true}, "one twice": {"t1003 gamma", false}, "discovery": {"t1033 gamma", false}} {
		var events string
		for i, word := range []string{"alpha", "beta", "gamma"} {
			events += event(i, 1, "Image", `C:\a.exe`, "CommandLine", word, "User", `ws\bob`)
		}
		c := judgeOne(t, synthetic(events), Settings{Rules: rule(t, "t1003 alpha", "t1021 beta", test.third)})
		if slices.ContainsFunc(c.Findings(), func(f *bundle.Finding) bool { return f.Rule == "cluster/several-tactics" }) != test.want {
			t.Errorf("%s: got %v", name, standings(c))
		}
	}
}
