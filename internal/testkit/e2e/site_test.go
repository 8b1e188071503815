package e2e

import (
	"bytes"
	"encoding/csv"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"exhibit/bundle"
	"exhibit/internal/audit"
	"exhibit/internal/evidence/collection"
	"exhibit/internal/evidence/intake"
	"exhibit/internal/testkit/corpus"
	"exhibit/internal/testkit/testenv"
	"exhibit/internal/triage"
	"exhibit/site"
	"exhibit/site/batch"
	"exhibit/verifier"
	"exhibit/verifier/derive"
)

var (
	key       = corpus.Key("sealer")
	publicKey = bundle.KeyText(key.PublicKey())
)

func build(t testing.TB, notes bundle.Text, inputs ...collection.Input) (string, []batch.Outcome) {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "a site #1")
	return dir, runInto(t, dir, notes, inputs...)
}

func runInto(t testing.TB, dir string, notes bundle.Text, inputs ...collection.Input) []batch.Outcome {
	t.Helper()
	w, err := site.Open(t.Context(), dir, site.Options{Key: key, Policy: derive.Released(), Summarise: triage.Inputs})
	if err != nil {
		t.Fatal(err)
	}
	defer w.Close()
	set, err := intake.Read(t.Context(), inputs, intake.Options{Site: w})
	if err != nil {
		t.Fatal(err)
	}
	defer set.Close()
	b := batch.Batch{Site: w, Key: key, Settings: triage.Settings{Policy: derive.Released(), Marking: "TLP:AMBER", Notes: notes}}
	outcomes, err := b.Run(t.Context(), set.Incidents())
	if err != nil {
		t.Fatal(err)
	}
	return outcomes
}

func TestRealIncidents(t *testing.T) {
	sample := collection.AtPath(testenv.Data(t, "guide/guide_sample.csv"))
	dir, outcomes := build(t, "", sample)
	records, largest := 0, outcomes[0]
	for _, o := range outcomes {
		if records += o.Records; o.Records > largest.Records {
			largest = o
		}
	}
	if len(outcomes) != 6435 || records != 10_000 {
		t.Fatalf("%d cases, %d records", len(outcomes), records)
	}

	checkAgreement(t, sample.Path, outcomes)

	o, _ := (&corpus.Vector{Trust: []byte(publicKey)}).Options()
	found, err := (&audit.Job{Options: o}).Run(t.Context(), []string{dir})
	if err != nil || found.Result != verifier.Pass || len(found.Cases) != len(outcomes) {
		t.Fatalf("%v, %+v", err, found.Sites[0].Checks)
	}
	b := audit.File(filepath.Join(dir, bundle.BundlePath(largest.Case)), o).Bundle
	if r, err := triage.Replay(t.Context(), b, []collection.Input{sample}, triage.ReplayOptions{}); err != nil || r.Result != verifier.Pass || !r.FromOriginals {
		t.Errorf("replay: %+v, %v", r, err)
	}
	t.Run("in a browser", func(t *testing.T) {
		tab := newTab(t)
		tab.open(filepath.Join(dir, bundle.PagePath(largest.Case)))
		tab.wantState("self-check", "self-check passed")
	})
}

// checkAgreement holds docs/triage.md to how the labels compare with the analysts' grades.
func checkAgreement(t *testing.T, path string, outcomes []batch.Outcome) {
	rows, err := csv.NewReader(bytes.NewReader(read(t, path))).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	grades, at := map[bundle.Text]string{}, slices.Index(rows[0], "IncidentGrade")
	for _, row := range rows[1:] {
		grades[bundle.Text(row[1]+"/"+row[2])] = row[at]
	}
	labelled, attacks, allAttacks := map[bundle.Label]int{}, map[bundle.Label]float64{}, 0.0
	for _, o := range outcomes {
		if labelled[o.Label]++; grades[o.Incident] == string(bundle.TruePositive) {
			attacks[o.Label]++
			allAttacks++
		}
	}
	called := labelled[bundle.TruePositive]
	testenv.Documented(t, "triage.md", "Of %d incidents", len(outcomes))
	testenv.Documented(t, "triage.md", "call %d inconclusive, %d true positives and %d benign. Its analysts graded %.0f%% of those %d as true, against %.0f%% of all",
		labelled[bundle.Inconclusive], called, labelled[bundle.BenignPositive], 100*attacks[bundle.TruePositive]/float64(called), called, 100*allAttacks/float64(len(outcomes)))
	oneRow := slices.DeleteFunc(slices.Clone(outcomes), func(o batch.Outcome) bool { return o.Records > 1 })
	for _, page := range []string{"triage.md", "history.md"} {
		testenv.Documented(t, page, "%.0f%% of its incidents have only one row", 100*float64(len(oneRow))/float64(len(outcomes)))
	}
}

func write(t *testing.T, path string, data []byte) string {
	t.Helper()
	if err := os.WriteFile(path, data, 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func read(t *testing.T, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return data
}
