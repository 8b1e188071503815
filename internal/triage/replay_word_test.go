package triage

import (
	"strings"
	"testing"

	"exhibit/bundle"
	"exhibit/internal/base/release"
	"exhibit/internal/detect/intel"
	"exhibit/internal/detect/sigma"
	"exhibit/internal/evidence/collection"
	"exhibit/internal/evidence/coverage"
	"exhibit/internal/testkit/guidetest"
	"exhibit/verifier"
	"exhibit/verifier/derive"
)

// sealedFrom judges a folder, whose files the case includes.
func sealedFrom(t *testing.T, key byte, files tree, s Settings) *bundle.Case {
	t.Helper()
	c := judgeOne(t, files.inputs(t, "case")[0], s)
	c.Key, c.Revision, c.Seed = bundle.CaseKey{key}, 1, bundle.Digest{1}
	return c
}

// inPool replays the first of some cases.
func inPool(t *testing.T, given []collection.Input, cases ...*bundle.Case) (*Replayed, error) {
	t.Helper()
	pool := NewPool(given)
	defer pool.Close()
	for _, c := range cases {
		pool.Note(FilesSealedBy(c))
	}
	return pool.Replay(t.Context(), seal(t, cases[0]), ReplayOptions{})
}

func table(rows ...string) string { return string(guidetest.CSV(each(rows, guidetest.R)...)) }

// The sealer includes a doctored file, and the reader has the true one.
func TestAnIncludedFileCannotOutweighAGivenOne(t *testing.T) {
	one, two, three := started(`C:\a.exe`, "a", `C:\b.exe`), started(`C:\c.exe`, "c", `C:\b.exe`), started(`C:\d.exe`, "d", `C:\b.exe`)
	queue := tree{"queue.csv": table("IncidentId=9", badFile)}
	neighbour := sealedFrom(t, 2, queue, Settings{})
	for name, c := range map[string]struct {
		sealed, given tree
		isPooled      bool
		want          verifier.Result
	}{
		"an added event":             {tree{"a.json": one, "z.json": two + three}, tree{"a.json": one, "b.json": two}, false, verifier.Unknown},
		"a repeated event":           {tree{"a.json": one, "z.json": two + two}, tree{"a.json": one, "b.json": two}, false, verifier.Unknown},
		"the same in other packing":  {tree{"a.json": one, "z.json": two}, tree{"a.json": one, "b.gz": string(gzipped([]byte(two)))}, false, verifier.Pass},
		"a given file's older form":  {tree{"a.json": one + two, "z.json": three}, tree{"a.json": one + two, "old.json": one}, false, verifier.Pass},
		"an added row":               {tree{"queue.csv": table(badFile, oddUser)}, queue, true, verifier.Unknown},
		"a changed row, dated later": {tree{"queue.csv": table(badFile + " LastVerdict=NoThreatsFound Timestamp=2024-06-02T10:00:00.000Z")}, queue, true, verifier.Unknown},
		"the same rows":              {tree{"own.csv": table(badFile)}, queue, true, verifier.Pass},
		"another host's log":         {tree{"a.json": one}, queue.with("a.json", two), true, verifier.Unknown},
		"no host's log":              {tree{"a.json": one}, queue, true, verifier.Pass},
	} {
		t.Run(name, func(t *testing.T) {
			sealed, given := sealedFrom(t, 1, c.sealed, Settings{}), c.given.inputs(t, "case")
			r, err := Replay(t.Context(), seal(t, sealed), given, ReplayOptions{})
			if c.isPooled {
				r, err = inPool(t, given, sealed, neighbour)
			}
			if err != nil || r.Result != c.want || !strings.Contains(r.Detail, "sealer's own copy") && !strings.Contains(r.Detail, "no other copy was given") || r.SealersCopies != 1 {
				t.Errorf("%+v, %v", r, err)
			}
		})
	}
}

func TestACaseCannotNameRulesThatItWasNotJudgedBy(t *testing.T) {
	host := tree{"a.json": started(`C:\a.exe`, "a", `C:\b.exe`)}
	zip := &bundle.File{Name: "rules.zip", Size: 9, SHA256: bundle.Digest{9}, Format: coverage.RulesFormat + "a ZIP"}
	b := seal(t, sealedFrom(t, 1, host, Settings{Installed: zip}))
	for _, installed := range []*sigma.Set{nil, sigma.Builtin().With(ruleFor("a"))} {
		if r, err := Replay(t.Context(), b, host.inputs(t, "case"), ReplayOptions{Rules: installed}); err != nil || r.Result != verifier.Unknown {
			t.Errorf("%+v, %v", r, err)
		}
	}
}

func ruleFor(command string) *sigma.Set {
	set, _ := sigma.Parse([]sigma.Source{{Text: "title: Synthetic\nlogsource: {product: windows, category: process_creation}\n" +
		"detection: {s: {CommandLine: " + command + "}, condition: s}\n"}})
	return set
}

func TestThisReleaseWritesNoOlderFormat(t *testing.T) {
	c := runRows(t, badFile)
	c.Format, c.Intake.Release = 1, release.Version
	rejudge(c)
	asFormat1(c)
	if r, err := Replay(t.Context(), seal(t, c), nil, ReplayOptions{}); err != nil || r.Result != verifier.Fail || !strings.Contains(r.Detail, "older format") {
		t.Errorf("%+v, %v", r, err)
	}
}

func TestARefusedRowCannotBeKeptOutOfItsCase(t *testing.T) {
	sealed := tree{"a.csv": table(badFile)}
	given := sealed.with("b.csv", table("IncidentId=9", "Timestamp=never"))
	r, err := Replay(t.Context(), seal(t, sealedFrom(t, 1, sealed, Settings{})), given.inputs(t, "case"), ReplayOptions{})
	if err != nil || r.Result != verifier.Unknown || !strings.Contains(r.Detail, "has a row of this incident that cannot be read") {
		t.Errorf("%+v, %v", r, err)
	}
}

func TestReplayNamesWhatItTakesFromTheBundle(t *testing.T) {
	one, two := started(`C:\a.exe`, "a", `C:\b.exe`), started(`C:\c.exe`, "c", `C:\b.exe`)
	host, exports, feeds := tree{"a.json": one}, tree{"1.json": export("1", "one"), "2.json": export("1", "two")}, feedsOf(t, "a.example")
	own := sigma.Builtin().With(ruleFor("a"))
	for says, c := range map[string]struct {
		sealed, given tree
		s             Settings
		o             ReplayOptions
	}{
		"The name of the case":               {sealed: host, given: host},
		"did not change or invent":           {sealed: host},
		"1 could not be read":                {sealed: host, given: host.with("b.evtx", "ElfFile\x00\x01")},
		"their order is the sealer's":        {sealed: exports, given: exports},
		"one rule may silence another":       {sealed: host, given: host, s: Settings{Rules: own}},
		"rules that were given were not":     {sealed: host, given: host, o: ReplayOptions{Rules: own}},
		"intelligence, and not for evidence": {sealed: host, given: host, s: Settings{Intel: intel.NewSet(feeds)}, o: ReplayOptions{Intel: feeds}},
	} {
		r, err := Replay(t.Context(), seal(t, sealedFrom(t, 1, c.sealed, c.s)), c.given.inputs(t, "case/*"), c.o)
		if err != nil || r.Result != verifier.Pass || !strings.Contains(strings.Join(r.SomeonesWord, " "), says) || strings.Contains(r.Detail, "another policy") {
			t.Errorf("%s: %+v, %v", says, r, err)
		}
	}

	// One host's logs are parted between two cases, so that no rule sees both.
	r, err := inPool(t, tree{"c.json": one, "b.json": two}.inputs(t, "case"), sealedFrom(t, 1, host, Settings{}), sealedFrom(t, 2, tree{"b.json": two}, Settings{}))
	if err != nil || !strings.Contains(r.Detail, "files that another case seals") || !strings.Contains(r.Detail, "under another name: 1 file.") {
		t.Errorf("%+v, %v", r, err)
	}
}

func TestReplayNamesWhatDecidedBesidesTheRules(t *testing.T) {
	for says, edit := range map[string]func(*bundle.Case){
		"another policy":     func(c *bundle.Case) { c.Policy = derive.ReleasedAs("exhibit-1").Canonical() },
		"not measured again": func(c *bundle.Case) { c.Intake.ErrorRate = &bundle.ErrorRate{} },
		"for a spot check":   func(c *bundle.Case) { c.Gate.Route, c.Remediation.Actions[0].Name = bundle.Auto, "close" },
		"that of the added":  func(c *bundle.Case) { c.Triage.By = 1 },
		"calls 1 of the earlier": func(c *bundle.Case) {
			c.Findings()[0].Votes = []bundle.Vote{{Status: bundle.Refuted, Credit: bundle.Credit{By: 1}}}
		},
	} {
		a := &answer{sealed: runRows(t, badFile), o: &ReplayOptions{}}
		for _, want := range []bool{false, true} {
			a.tellWordOnJudging()
			if a.tellOverruling(); strings.Contains(strings.Join(a.SomeonesWord, " "), says) != want {
				t.Errorf("%s: %q", says, a.SomeonesWord)
			}
			edit(a.sealed)
		}
	}
}

func TestAPoolsErrorNamesNoFile(t *testing.T) {
	host := tree{"a.json": started(`C:\a.exe`, "a", `C:\b.exe`)}
	gone := []collection.Input{collection.AtPath(t.TempDir() + "/SECRET.evtx")}
	first, second := sealedFrom(t, 1, host, Settings{}), sealedFrom(t, 2, host, Settings{})
	for _, cases := range [][]*bundle.Case{{first}, {first, second}} {
		if _, err := inPool(t, gone, cases...); err == nil || strings.Contains(err.Error(), "SECRET") {
			t.Error(err)
		}
	}
}
