package corpus

import (
	"bytes"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"exhibit/bundle"
)

const committed = "../../../testdata/corpus"

func TestCommittedCorpusIsWhatTheProgramMakes(t *testing.T) {
	const hint = "run go run ./internal/testkit/corpus/generate"
	files, dir, size := Files(), os.DirFS(committed), 0
	for name, want := range files {
		size += len(want)
		if got, err := fs.ReadFile(dir, name); err != nil || !bytes.Equal(got, want) {
			t.Errorf("%s is missing or differs: %s", name, hint)
		}
	}
	err := fs.WalkDir(dir, ".", func(name string, entry fs.DirEntry, err error) error {
		if _, made := files[name]; err == nil && !made && !entry.IsDir() && strings.Contains(name, "/") && !strings.HasPrefix(name, TimedDir+"/") {
			t.Errorf("%s is left over: %s", name, hint)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	if size > 3_500_000 {
		t.Errorf("the corpus takes %d bytes, which every clone carries", size)
	}
}

// Otherwise a forged vector could fail for a slip of the resealer's.
func TestResealingWithNoEditChangesNothing(t *testing.T) {
	for name, data := range map[string][]byte{"builtin": sealed(), "model": sealed(withModel, withHistory), "format 2": sealed2(withAccount, withExaminer)} {
		if files := Unpack(data); !maps.EqualFunc(forgery{}.reseal(files), files, bytes.Equal) {
			t.Errorf("%s: the resealer and bundle.Seal disagree", name)
		}
	}
}

func TestResealingAHarmlessEditGivesASoundBundle(t *testing.T) {
	files := forgery{parts: replacing("srv-print-02", "srv-print-03")}.reseal(Unpack(sealed()))
	b, err := bundle.Open(files.pack())
	if err != nil {
		t.Fatal(err)
	}
	if got := b.Case.Record(5).Value.Get("DeviceName"); got != "srv-print-03" {
		t.Errorf("record 5 has the device %q", got)
	}
}

func TestHonestVectorsAreWhatTheySay(t *testing.T) {
	vectors, err := Read(committed)
	if err != nil {
		t.Fatal(err)
	}
	want := map[string]func(*bundle.Case) bool{
		"honest-review": func(c *bundle.Case) bool {
			return c.Gate.Route == bundle.Review && c.Challenge.Verdict == bundle.Accept &&
				len(c.Correlation.Grouping.Value.Clusters) == 2 && absenceOf(c).Holds()
		},
		"honest-auto":                  func(c *bundle.Case) bool { return c.Gate.Route == bundle.Auto },
		"honest-rejected-quote":        func(c *bundle.Case) bool { return c.Findings()[1].Status == bundle.Quarantined },
		"honest-rejected-action":       func(c *bundle.Case) bool { return c.Challenge.Verdict == bundle.Reject },
		"honest-not-utf8":              func(c *bundle.Case) bool { return c.Triage.Quotes[1].Holds && c.Triage.Quotes[2].Holds },
		"honest-v2-auto":               func(c *bundle.Case) bool { return c.Format == 2 && c.Gate.Route == bundle.Auto },
		"honest-v2-revision-auto":      func(c *bundle.Case) bool { return c.Revision == 2 && c.Gate.Route == bundle.Auto },
		"honest-v2-dismissal-demoted":  func(c *bundle.Case) bool { return c.Gate.Route == bundle.Auto },
		"honest-v2-dismissal-rejected": func(c *bundle.Case) bool { return c.Challenge.Verdict == bundle.Reject },
		"honest-v2-absence-over-all":   func(c *bundle.Case) bool { return absenceOf(c).Searched > len(c.Records) },
		"honest-v2-examiner": func(c *bundle.Case) bool {
			return c.Findings()[1].Status == bundle.Refuted && c.Challenge.Verdict == bundle.Accept
		},
		"honest-v2-assistant": func(c *bundle.Case) bool { return c.Findings()[1].Status == bundle.Upheld },
		"policy-accepted":     func(c *bundle.Case) bool { return c.Gate.Route == bundle.Auto },
	}
	for _, v := range vectors {
		if holds := want[v.Name]; holds != nil {
			if b, err := bundle.Open(v.Data); err != nil || !b.Case.Synthetic || !holds(b.Case) {
				t.Errorf("%s is not as described (error: %v): %s", v.Name, err, v.About)
			}
			delete(want, v.Name)
		}
	}
	for name := range want {
		t.Errorf("the corpus has no %s", name)
	}
}

// If a second rule were unmet too, a verifier that lacks the first would still get the route right.
func TestEachOpenedGateBreaksOneRule(t *testing.T) {
	broken := map[string]int{}
	for _, v := range must(Read(committed)) {
		if !strings.HasPrefix(v.Name, "dishonest-sealer-v2-gate-") || !strings.Contains(v.About, "sealed as auto") {
			continue
		}
		unmet := slices.DeleteFunc(policy2().Gate(must(bundle.Open(v.Data)).Case).Rules, func(o bundle.Outcome) bool { return o.Met })
		if len(unmet) != 1 {
			t.Fatalf("%s breaks %v", v.Name, unmet)
		}
		broken[unmet[0].ID]++
	}
	if want := map[string]int{"POL-008": 3, "POL-009": 4, "POL-010": 2}; !maps.Equal(broken, want) {
		t.Errorf("the rules that are broken: %v", broken)
	}
}

func TestSitesThatOpenTheGateDoSo(t *testing.T) {
	opening := slices.DeleteFunc(must(ReadSites(committed)), func(s Site) bool { return !strings.HasSuffix(s.About, "the gate lets it through.") })
	for _, s := range opening {
		if c := must(bundle.Open(must(os.ReadFile(filepath.Join(s.Dir, s.At))))).Case; c.Gate.Route != bundle.Auto {
			t.Errorf("%s: the gate says %s", s.Name, c.Gate.Route)
		}
	}
	if len(opening) != 4 {
		t.Errorf("%d sites open the gate", len(opening))
	}
}

// The corpus masks by the specification, and shares no code with bundle.Mask.
func TestMaskingGivesTheSpecifiedCopyAndNothingToTestAGuessWith(t *testing.T) {
	whole := sealed2(withAccount)
	copied := Unpack(must(must(bundle.Open(whole)).Mask(
		func(int, bundle.Kind) bool { return false },
		func(record, field int) bool { return record == processRecord && field == fileNameField },
	)))
	if !maps.EqualFunc(copied, masking(whole, processRecord, hide(fileNameField)), bytes.Equal) {
		t.Error("bundle.Mask and the corpus disagree")
	}
	complete := Unpack(whole)
	salt := saltOfPart(complete, processRecord)
	for what, secret := range map[string]string{
		"the seed": string(complete[seedName][:64]), "the record's salt": salt.String(), "the value's salt": inPieces(linesOf(complete[partsName])[processRecord-1], salt).Pieces[fileNameField].Salt.String(),
		"the digest of parts.jsonl": bundle.Sum(complete[partsName]).String(),
	} {
		for name, content := range copied {
			if bytes.Contains(content, []byte(secret)) {
				t.Errorf("%s has %s", name, what)
			}
		}
	}
}
