package sigma

import (
	"bytes"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"exhibit/bundle"
	"exhibit/internal/evidence"
	"exhibit/internal/evidence/cloud"
	"exhibit/internal/evidence/linux"
	"exhibit/internal/evidence/network"
	"exhibit/internal/evidence/windows"
	"exhibit/internal/testkit/evidencetest"
	"exhibit/internal/testkit/testenv"
	"exhibit/verifier/derive"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

var loaded struct {
	set      *Set
	problems []Problem
}

func sigmaHQ(t testing.TB) *Set {
	if loaded.set == nil {
		var err error
		if loaded.set, loaded.problems, err = load(testenv.Data(t, "sigma/rules")); err != nil {
			t.Fatal(err)
		}
	}
	return loaded.set
}

func filesIn(t testing.TB, dir, suffix string) (paths []string) {
	err := filepath.WalkDir(testenv.Data(t, dir), func(path string, _ fs.DirEntry, err error) error {
		if strings.HasSuffix(path, suffix) {
			paths = append(paths, path)
		}
		return err
	})
	if err != nil || len(paths) == 0 {
		t.Fatalf("no %s files in %s: %v", suffix, dir, err)
	}
	return paths
}

func readerOf(t testing.TB, f *evidence.File, path string) evidence.Reader {
	i := slices.IndexFunc(windows.Readers, func(r evidence.Reader) bool { return r.Recognises(f) })
	if i < 0 {
		t.Fatalf("%s is not recognised", path)
	}
	return windows.Readers[i]
}

func readLog(t testing.TB, path string) (records []bundle.Record) {
	data := must(os.ReadFile(path))
	f := &evidence.File{SectionReader: io.NewSectionReader(bytes.NewReader(data), 0, int64(len(data)))}
	out := evidence.Sink{Take: func(r evidence.Record) error { records = append(records, r.Record); return nil }}
	if err := readerOf(t, f, path).Read(t.Context(), f, &out); err != nil {
		t.Fatal(path, err)
	}
	return records
}

// fired counts each rule's matches in a log, and checks their quotes.
func fired(t *testing.T, set *Set, path string) map[*Rule]int {
	counts := map[*Rule]int{}
	for _, r := range readLog(t, path) {
		for _, m := range set.Match(&r) {
			counts[m.Rule]++
			if !slices.ContainsFunc(m.Quotes, func(q bundle.Quote) bool { return !slices.Contains(headingFields, q.Field) }) || slices.ContainsFunc(m.Quotes, func(q bundle.Quote) bool { return !derive.Released().QuoteHolds(&r, q) }) {
				t.Errorf("%s has the quotes %v", m.Rule.Title, m.Quotes)
			}
		}
	}
	return counts
}

func TestSigmaHQLoads(t *testing.T) {
	usable := len(sigmaHQ(t).Rules())
	testenv.Documented(t, "sigma.md", "%d of %d Windows rules load", usable, usable+len(loaded.problems))
	for _, p := range loaded.problems {
		if !strings.Contains(p.Reason, `"file_access"`) && !strings.Contains(p.Reason, `"file_rename"`) {
			t.Error(p)
		}
	}
	if again, problems := Parse(sigmaHQ(t).Sources()); len(problems) > 0 || again.Digest() != sigmaHQ(t).Digest() {
		t.Errorf("its own sources make another set: %v", problems)
	}
}

func TestRegressionLogs(t *testing.T) {
	paths := filesIn(t, "sigma/regression_data", "info.yml")
	stated, corrected := 0, 0
	for _, path := range paths {
		var info struct {
			Rules []struct{ ID string } `yaml:"rule_metadata"`
			Tests []struct {
				Count *int `yaml:"match_count"`
				Path  string
			} `yaml:"regression_tests_info"`
		}
		if err := yaml.Unmarshal(must(os.ReadFile(path)), &info); err != nil || len(info.Tests) != 1 {
			t.Fatal(path, err)
		}
		want := info.Tests[0].Count
		if want != nil {
			stated++
		}
		if info.Rules[0].ID == "8fbf3271-1ef6-4e94-8210-03c2317947f6" {
			// It states 1, but the log has procdump.exe, procdump64.exe and procdump64a.exe, and the rule lists each.
			*want = 3
			corrected++
		}
		for _, pattern := range []string{"*.evtx", "*.json"} {
			log, got := must(filepath.Glob(filepath.Join(filepath.Dir(path), pattern)))[0], 0
			for rule, n := range fired(t, sigmaHQ(t), log) {
				if rule.ID == info.Rules[0].ID {
					got = n
				}
			}
			if got == 0 || want != nil && got != *want {
				t.Errorf("%s: %d matches", log, got)
			}
		}
	}
	testenv.Documented(t, "sigma.md", "All %d regression logs fire their rule, as EVTX and as JSON. Of the %d that state a count, %d agree", len(paths), stated, stated-corrected)
}

func TestOrdinaryLogs(t *testing.T) {
	for _, path := range filesIn(t, "evtx/ordinary", ".evtx") {
		for _, set := range []*Set{sigmaHQ(t), Builtin()} {
			var lines []string
			for rule, n := range fired(t, set, path) {
				lines = append(lines, fmt.Sprintf("%s, %d times: %s (%s)", rule.Level, n, rule.Title, rule.Author))
				if rule.Level == bundle.Critical || rule.Level == bundle.High {
					t.Errorf("%s fires on %s", rule.Title, path)
				}
			}
			slices.Sort(lines)
			t.Logf("%s, %d rules:\n%s", filepath.Base(path), len(set.Rules()), strings.Join(lines, "\n"))
		}
	}
}

func realEvents(t testing.TB, dirs ...string) (records []bundle.Record) {
	for _, dir := range dirs {
		for _, path := range filesIn(t, dir, ".evtx") {
			records = append(records, readLog(t, path)...)
		}
	}
	return records
}

func TestIndexHidesNoMatch(t *testing.T) {
	others, _, err := load(testenv.Data(t, "sigma/other-rules"))
	if err != nil {
		t.Fatal(err)
	}
	set, records := Builtin().With(sigmaHQ(t)).With(others), realEvents(t, "sigma/regression_data", "evtx/attacks")
	for _, path := range slices.Concat(filesIn(t, "cloud/aws-attacks", ""), filesIn(t, "cloud/m365-attacks", ""), filesIn(t, "zeek", ".log"), filesIn(t, "linux", ".log")) {
		if data, err := os.ReadFile(path); err == nil {
			for _, r := range evidencetest.Read(t, otherReaders, string(data)).Records {
				records = append(records, r.Record)
			}
		}
	}
	for _, r := range records {
		if got, want := set.Examine(&r), matchPlainly(set, &r); !slices.EqualFunc(got, want, sameRule) {
			t.Fatalf("%d matches with the index and %d without: %v", len(got), len(want), r)
		}
	}
}

func TestBuiltinRulesCopyNoText(t *testing.T) {
	const runLength = 5
	marks := func(r *Rule) []string {
		marks := []string{r.ID, strings.ToLower(r.Title)}
		for _, text := range append([]string{r.Title, r.Description}, r.FalsePositives...) {
			for words := strings.Fields(strings.ToLower(text)); len(words) >= runLength; words = words[1:] {
				marks = append(marks, strings.Join(words[:runLength], " "))
			}
		}
		return marks
	}
	ours := map[string]bool{}
	for _, r := range Builtin().Rules() {
		for _, mark := range marks(r) {
			ours[mark] = true
		}
	}
	for _, r := range sigmaHQ(t).Rules() {
		for _, mark := range marks(r) {
			if ours[mark] {
				t.Errorf("%q is also in SigmaHQ's %s", mark, r.ID)
			}
		}
	}
}

var otherReaders = slices.Concat(cloud.Readers, network.Readers, linux.Readers)

// canFire tries each choice of a rule's searches, with a few of their values.
func canFire(t *testing.T, set *Set, rule *Rule) bool {
	var d document
	if err := yaml.Unmarshal([]byte(rule.Text), &d); err != nil {
		t.Fatal(err)
	}
	var searches []*yaml.Node
	for pair := range slices.Chunk(d.Detection.Content, 2) {
		if pair[0].Value != "condition" {
			searches = append(searches, pair[1])
		}
	}
	for nth := range 4 {
		for choice := range 1 << min(len(searches), 10) {
			var chosen []*yaml.Node
			for i, search := range searches {
				if choice>>i&1 == 1 {
					chosen = append(chosen, search)
				}
			}
			misses := func(entry string) bool {
				return !slices.ContainsFunc(evidencetest.Read(t, otherReaders, entry).Records, func(r evidence.Record) bool {
					return slices.ContainsFunc(set.Match(&r.Record), func(m Match) bool { return m.Rule == rule })
				})
			}
			if !slices.ContainsFunc(nativeEntries(rule.logSource, sketchOf(chosen, nth)), misses) {
				return true
			}
		}
	}
	return false
}

func TestEachRuleForAnotherPlatformFiresOnItsNativeLog(t *testing.T) {
	set, problems, err := load(testenv.Data(t, "sigma/other-rules"))
	if err != nil {
		t.Fatal(err)
	}
	unread := regexp.MustCompile(`log source \(product "(cisco|fortigate|huawei|juniper|onelogin)"|service "pim"`)
	for _, p := range problems {
		if !unread.MatchString(p.Reason) {
			t.Error(p)
		}
	}
	for _, rule := range set.Rules() {
		if !canFire(t, set, rule) {
			t.Errorf("%s never fires", rule.File)
		}
	}
	testenv.Documented(t, "sigma.md", "%d of %d rules for other platforms load", len(set.Rules()), len(set.Rules())+len(problems))
}
