package site

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"exhibit/bundle"
	"exhibit/internal/testkit/casetest"
	"exhibit/site/document"
)

func TestALargeSiteReadsOnlyTheBundlesThatItUsesOrThatChanged(t *testing.T) {
	defer func(was int) { mostChecked = was }(mostChecked)
	mostChecked = 1
	dir := newSite(t, "a:1", "b:1", "c:1")
	path := filepath.Join(dir, bundle.BundlePath(keyOf("b")))
	sound, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	put := func(data []byte, age time.Duration) {
		t.Helper()
		if err := os.WriteFile(path, data, 0o600); err != nil {
			t.Fatal(err)
		}
		if err := os.Chtimes(path, time.Time{}, time.Now().Add(-age)); err != nil {
			t.Fatal(err)
		}
	}
	stops := func(o Options, cases ...string) {
		t.Helper()
		if err := runOn(folder(dir), dir, o, cases...); err == nil || !strings.Contains(err.Error(), "restore it") {
			t.Errorf("%q: %v", cases, err)
		}
	}
	put(sound[:100], -time.Hour)
	stops(options, "d:1")

	same := time.Now().Truncate(time.Second)
	for _, name := range []string{path, filepath.Join(dir, bundle.IndexPath)} {
		if err := os.Chtimes(name, time.Time{}, same); err != nil {
			t.Fatal(err)
		}
	}
	stops(options, "d:1")

	put(sound[:100], time.Hour)
	run(t, dir, "a:2", "d:1")
	stops(options, "b:2")
	all := options
	all.CheckAll = true
	stops(all, "e:1")

	put(sound, time.Hour)
	w, err := Open(t.Context(), dir, all)
	if err != nil {
		t.Fatal(err)
	}
	if w.Close(); w.stale || len(w.Rows()) != 4 || len(faults(audit(t, os.DirFS(dir)))) > 0 {
		t.Error("the index is not the one that the bundles give")
	}
	if w, err = Open(t.Context(), dir, options); err != nil {
		t.Fatal(err)
	}
	listed := w.Find("guide", "b")
	checked, err := w.Check("guide", "b")
	if w.Close(); err != nil || listed.IsWhole() || !checked.IsWhole() {
		t.Errorf("%+v, %+v, %v", listed, checked, err)
	}
	if err := os.Remove(path); err != nil {
		t.Fatal(err)
	}
	stops(options, "e:1")
}

func TestAnIndexCanBeMadeAgainFromItsOwnRows(t *testing.T) {
	var rows []*Row
	for id, edit := range map[string]casetest.Edit{"a\u202e\xff": casetest.Closed, "b": casetest.Corrected, "c": func(c *bundle.Case) {
		c.Marking, c.Synthetic, c.Challenge.Opinion = "TLP:RED", true, bundle.Reject
	}} {
		c := casetest.Honest(edit)
		c.Intake.Incident, c.Gate.SpotCheck = casetest.Text(id), c.Gate.Route == bundle.Auto
		sealed, _ := bundle.Seal(c, options.Key)
		b, err := bundle.Open(sealed)
		if err != nil {
			t.Fatal(err)
		}
		rows = append(rows, document.RowOf(b, false))
	}
	slices.SortFunc(rows, document.CompareRows)
	index := document.Index(rows, false)
	if listed := document.RowsIn(index); len(listed) != 3 || listed[2].Incident != rows[2].Incident || !bytes.Equal(index, document.Index(listed, false)) {
		t.Errorf("%+v", listed)
	}
}
