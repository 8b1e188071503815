package triage

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"exhibit/bundle"
	"exhibit/internal/detect/sigma"
	"exhibit/internal/evidence/collection"
	"exhibit/internal/testkit/testenv"
	"exhibit/verifier"
)

// These synthetic rules are for event ids that no built-in rule knows.
const (
	knock = "title: Knock\nname: knock\nauthor: Kim\ntags: [attack.t1110]\nlogsource: {product: windows, service: security}\ndetection: {s: {EventID: 901}, condition: s}\n"
	enter = "title: Enter\nname: enter\nlogsource: {product: windows, service: security}\ndetection: {s: {EventID: 902}, condition: s}\n"
	// wholeScript needs two parts of one.
	wholeScript = "title: Script\nname: script\nlogsource: {product: windows, category: ps_script}\ndetection: {s: {ScriptBlockText|contains: onetwo}, condition: s}\n"
	manyKnocks  = "title: Many knocks\nname: many\ncorrelation: {type: event_count, rules: knock, group-by: Who, timespan: 1m, condition: {gte: 10}}\n"
	thenEnter   = "title: Knocks, then in\nlevel: high\ncorrelation: {type: temporal_ordered, rules: [many, enter], group-by: Who, timespan: 5m}\n"
)

func filterFor(rules, selection string) string {
	return fmt.Sprintf("title: Ours\nlogsource: {product: windows}\nfilter: {rules: %s, s: {%s}, condition: not s}\n", rules, selection)
}

func ownRules(t *testing.T, texts []string) *sigma.Set {
	own, problems := sigma.Parse(each(texts, func(text string) sigma.Source { return sigma.Source{Name: "a.yml", Text: text} }))
	set := sigma.Builtin().With(own)
	if problems = append(problems, set.Unlinked()...); len(problems) > 0 {
		t.Fatal(problems)
	}
	return set
}

// told has each finding's statement and the values that it quotes.
func told(c *bundle.Case) (lines []string) {
	for _, f := range c.Findings() {
		if f.Absence == nil {
			lines = append(lines, fmt.Sprint(f.Statement.Value, " ", each(f.Quotes, func(q bundle.Citation) bundle.Text { return q.Quote.Value.Value })))
		}
	}
	return lines
}

func TestCorrelationsAndFiltersInSmallAndLargeCasesAndReplayed(t *testing.T) {
	testenv.Slow(t)
	knocks := func(who string, from, to int) string {
		return repeat(from, to, func(i int) string { return event(i, 901, "Who", who) })
	}
	// The later half of a burst is in the earlier file.
	logs := tree{
		"a.json": quiet(0, 500) + knocks("sam", 600, 800) + event(830, 902, "Who", "sam") + knocks("lee", 900, 905) + event(906, 902, "Who", "lee"),
		"b.json": knocks("sam", 500, 600) + quiet(1000, 1500),
	}
	scripts := tree{"a.json": quiet(0, 500) + repeat(0, 4, func(i int) string {
		return strings.Replace(event(500+i, 4104, "ScriptBlockId", fmt.Sprint("s", i/2), "MessageNumber", fmt.Sprint(1+i%2), "MessageTotal", "2",
			"ScriptBlockText", []string{"one", "two"}[i%2], "Path", "a.ps1"), "Security", "Microsoft-Windows-PowerShell/Operational", 1)
	}) + quiet(600, 900)}
	cleared := tree{"a.json": quiet(0, 500) + repeat(500, 800, func(i int) string {
		return event(i, 1102, "Provider_Name", "Microsoft-Windows-Eventlog", "SubjectUserName", "backup")
	})}
	unused := filterFor("any", "Who: nobody")
	for name, test := range map[string]struct {
		files  tree
		rules  []string
		want   string
		sealed int
	}{
		"a burst": {logs, []string{knock, manyKnocks, unused},
			"Many knocks. This matches a Sigma rule that names no author. It stands for 300 events within 5 minutes. It builds on rules by Kim. [sam sam sam sam sam]", 2},
		"a chain":         {logs, []string{knock, enter, manyKnocks, thenEnter}, "Knocks, then in. This matches a Sigma rule that names no author. It stands for 271 events", 4},
		"generated":       {logs, []string{knock, manyKnocks, strings.NewReplacer("10", "999", "name: many", "generate: true").Replace(manyKnocks)}, "There are 285 more like it", 3},
		"a silenced base": {logs, []string{knock, enter, manyKnocks, thenEnter, filterFor("[many, unknown]", "Who: sam")}, "The filter “Ours” silenced the medium rule “Knock” 300 times.", 5},
		"a built-in rule": {cleared, []string{filterFor("any", "SubjectUserName: backup")}, "300 times. The first such match is quoted. That is a Sigma rule by Exhibit. [backup]", 2},
		"split scripts": {scripts, []string{wholeScript, "title: Twice\ncorrelation: {type: event_count, rules: script, group-by: Path, timespan: 1m, condition: {eq: 2}}"},
			"It stands for 2 events within 2 seconds. [a.ps1", 2},
		"a silenced script": {scripts, []string{strings.Replace(wholeScript, "onetwo", "one", 1), filterFor("script", "ScriptBlockText|contains: two")}, "“Script” 2 times.", 2},
	} {
		t.Run(name, func(t *testing.T) {
			given, s := test.files.inputs(t, "case"), Settings{Rules: ownRules(t, test.rules)}
			var whole []string
			for _, isLarge := range []bool{false, true} {
				if isLarge {
					defer sifting()()
				}
				c := judgeWith(t, given[0], collection.Options{}, s)
				got := told(c)
				if read, _, kept := c.Counts(); !strings.Contains(strings.Join(got, "\n"), test.want) || len(c.Detection.Rules) != test.sealed || isLarge != (kept < read/2) {
					t.Fatalf("with %d of %d records and %d rules sealed: %q", kept, read, len(c.Detection.Rules), got)
				}
				if name != "generated" && len(got) != 1 || isLarge && !slices.Equal(got[:1], whole[:1]) {
					t.Errorf("%q, and held whole %q", got, whole)
				}
				whole = got
				c.Revision, c.Seed = 1, bundle.Digest{1}
				if r, err := Replay(t.Context(), seal(t, c), given, ReplayOptions{Lenient: true}); err != nil || r.Result != verifier.Pass || !r.FromOriginals {
					t.Errorf("with the sealed rules alone: %+v, %v", r, err)
				}
				if lackingRules(&s, c) != "" || lackingRules(&Settings{Rules: ownRules(t, []string{enter})}, c) == "" {
					t.Error("a revision would not ask for exactly the rules that the case had")
				}
			}
		})
	}
}
