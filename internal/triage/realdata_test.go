package triage

import (
	"encoding/json"
	"io/fs"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"exhibit/bundle"
	"exhibit/internal/base/attack"
	"exhibit/internal/detect/episode"
	"exhibit/internal/detect/sigma"
	"exhibit/internal/evidence/collection"
	"exhibit/internal/testkit/testenv"
	"exhibit/verifier/derive"
)

func logsIn(t *testing.T, dir string) (paths []string) {
	err := filepath.WalkDir(testenv.Data(t, dir), func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && slices.Contains([]string{".evtx", ".json", ".csv"}, filepath.Ext(path)) {
			paths = append(paths, path)
		}
		return err
	})
	if err != nil || len(paths) == 0 {
		t.Fatal(dir, err)
	}
	return paths
}

// ruleSets has the built-in rules, and those with SigmaHQ's.
func ruleSets(t *testing.T) map[string]*sigma.Set {
	sources, _, err := sigma.Read(testenv.Data(t, "sigma/rules"))
	if err != nil {
		t.Fatal(err)
	}
	theirs, _ := sigma.Parse(sources)
	return map[string]*sigma.Set{"built-in": nil, "both": sigma.Builtin().With(theirs)}
}

func weighs(c *bundle.Case, level bundle.Level) bool {
	return slices.ContainsFunc(c.Findings(), func(f *bundle.Finding) bool { return derive.AtLeast(f.Weight(), level) })
}

func TestRealAttackLogs(t *testing.T) {
	label, parent := regexp.MustCompile(`T\d{4}(\.\d{3})?`), func(id string) string { return attack.Current(id)[:len("T0000")] }
	paths, serious, labelled := logsIn(t, "evtx/attacks"), map[string]int{}, map[string]int{}
	for name, rules := range ruleSets(t) {
		for _, path := range paths {
			c, want := judgeOne(t, collection.AtPath(path), Settings{Rules: rules}), label.FindString(filepath.Base(filepath.Dir(path)))
			if weighs(c, bundle.Medium) {
				serious[name]++
			}
			if want != "" && slices.ContainsFunc(c.Techniques(), func(id string) bool { return parent(id) == parent(want) || id[:5] == want[:5] }) {
				labelled[name]++
			}
			if _, err := derive.CheckEpisodes(c); err != nil || c.Gate.Route != bundle.Review || slices.Contains(c.ActionNames(), "close") {
				t.Errorf("%s is closed, or: %v", path, err)
			}
		}
	}
	percent := func(name string) float64 { return 100 * float64(serious[name]) / float64(len(paths)) }
	testenv.Documented(t, "detection.md", "%d others, used in writing the rules | %d (%.0f%%) | %d (%.0f%%) |", len(paths), serious["built-in"], percent("built-in"), serious["both"], percent("both"))
	testenv.Documented(t, "detection.md", "… their technique | %d | %d |", labelled["built-in"], labelled["both"])
}

func TestRealCloudAttacks(t *testing.T) {
	for dir, mostMissed := range map[string]int{"cloud/aws-attacks": 0, "cloud/m365-attacks": 1} {
		missed := slices.DeleteFunc(logsIn(t, dir), func(path string) bool { return weighs(judgeOne(t, collection.AtPath(path), Settings{}), bundle.Medium) })
		if len(missed) > mostMissed {
			t.Errorf("there is no finding of medium weight in %q", missed)
		}
	}
}

func TestRealTheftOfAFederationKey(t *testing.T) {
	c := judgeOne(t, collection.AtPath(testenv.Data(t, "cloud/golden-saml")), Settings{})
	for _, id := range []string{"T1003.006", "T1606.002"} {
		if !slices.ContainsFunc(c.Findings(), func(f *bundle.Finding) bool {
			return derive.AtLeast(f.Weight(), bundle.High) && slices.Contains(f.Techniques, id)
		}) {
			t.Errorf("no grave finding is of %s:\n%s", id, statements(c))
		}
	}
	t.Log(c.Triage.Label)
}

// tells reports whether an episode's findings quote some texts, in that order.
func tells(c *bundle.Case, e *bundle.Episode, texts ...string) bool {
	findings := c.Findings()
	for _, n := range episode.Findings(e) {
		if len(texts) > 0 && slices.ContainsFunc(findings[n-1].Quotes, func(q bundle.Citation) bool { return strings.Contains(string(q.Quote.Value.Value), texts[0]) }) {
			texts = texts[1:]
		}
	}
	return len(texts) == 0
}

func assertUnaccused(t *testing.T, name string, c *bundle.Case, rules *sigma.Set) {
	isHigh := func(f *bundle.Finding) bool { return derive.AtLeast(f.Severity, bundle.High) }
	if c.Triage.Label != bundle.Inconclusive || rules == nil && slices.ContainsFunc(c.Findings(), isHigh) {
		t.Errorf("%s is accused: %s\n%s", name, c.Triage.Label, statements(c))
	}
}

// until writes a case's events before some time as JSON lines.
func until(c *bundle.Case, end time.Time) string {
	var b strings.Builder
	for i := range c.Records {
		if r := &c.Records[i].Value; r.Kind == "windows-event" && r.Time.Before(end) {
			fields := map[bundle.Text][]bundle.Text{}
			for _, f := range r.Fields {
				fields[f.Name] = append(fields[f.Name], f.Value)
			}
			object := map[bundle.Text]any{}
			for name, values := range fields {
				if object[name] = values; len(values) == 1 {
					object[name] = values[0]
				}
			}
			_ = json.NewEncoder(&b).Encode(object)
		}
	}
	return b.String()
}

func TestTheRealController(t *testing.T) {
	in, before := collection.AtPath(testenv.Data(t, "hosts/szechuan-dc")), ""
	for name, rules := range ruleSets(t) {
		c := judgeOne(t, in, Settings{Rules: rules})
		episodes, response := c.Triage.Episodes, responseOf(c)
		if !tells(c, &episodes[0], "kali", "194.61.24.102", `\pipe\`, "coreupdater") || episodes[0].Steps[0].Count != 95 ||
			!strings.HasPrefix(response, "isolate_host CITADEL-DC01.C137.local, reset_password Administrator, block_ip 194.61.24.102, remove_persistence coreupdater") || len(c.Remediation.Actions) > 5 {
			t.Errorf("%s: the first episode is %q, and is answered by %s", name, episodes[0].Title.Value, response)
		}
		if slices.ContainsFunc(episode.Findings(&episodes[1]), func(n int) bool { return derive.AtLeast(c.Findings()[n-1].Weight(), bundle.High) }) {
			t.Errorf("%s: the second episode is grave", name)
		}
		if before == "" {
			before = until(c, time.Date(2020, 9, 19, 0, 0, 0, 0, time.UTC))
			restore := sifting()
			if large := judgeOne(t, in, Settings{Rules: rules}); responseOf(large) != response || len(large.Triage.Episodes[0].Steps) != len(episodes[0].Steps) {
				t.Errorf("%s: as a large case it is answered by %s", name, responseOf(large))
			}
			restore()
		}
		assertUnaccused(t, name+": the controller before the 19th", judgeOne(t, synthetic(before), Settings{Rules: rules}), rules)
	}
}

func TestRealCleanMachines(t *testing.T) {
	for name, rules := range ruleSets(t) {
		for _, path := range append(logsIn(t, "evtx/ordinary"), testenv.Data(t, "hosts/clean-win10")) {
			assertUnaccused(t, name+": "+path, judgeOne(t, collection.AtPath(path), Settings{Rules: rules}), rules)
		}
	}
}

func TestRealCampaignsRunFromTheLureToTheDump(t *testing.T) {
	for _, dir := range []string{"hosts/lsass-campaign-1", "hosts/lsass-campaign-3"} {
		c := judgeOne(t, collection.AtPath(testenv.Data(t, dir)), Settings{})
		if c.Triage.Label != bundle.TruePositive || !tells(c, &c.Triage.Episodes[0], `\Downloads\`, "lsass.exe") || !strings.Contains(responseOf(c), "block_ip 10.0.5.13") {
			t.Errorf("%s is %s, and answered by %s", dir, c.Triage.Label, responseOf(c))
		}
	}
}

func TestARealAttackRunsFromAServerToTheCloud(t *testing.T) {
	c := judgeOne(t, collection.AtPath(testenv.Data(t, "cloud/golden-saml")), Settings{})
	if c.Triage.Label != bundle.TruePositive || !tells(c, &c.Triage.Episodes[0], "adfs01", "SimuLandApp") {
		t.Errorf("it is %s, and answered by %s", c.Triage.Label, responseOf(c))
	}
}

func TestRealMemory(t *testing.T) {
	c := judgeOne(t, collection.AtPath(testenv.Data(t, "volatility/vol2-gozi")), Settings{})
	for _, want := range []string{"memory/hidden-process upheld", "memory/injected-and-connected upheld", "memory/hidden-and-connected upheld"} {
		if !slices.Contains(standings(c), want) || c.Triage.Label != bundle.TruePositive {
			t.Errorf("%s, without %q", c.Triage.Label, want)
		}
	}
}
