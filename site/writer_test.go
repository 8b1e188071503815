package site

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"golang.org/x/crypto/ssh"

	"exhibit/bundle"
	"exhibit/internal/testkit/corpus"
	"exhibit/verifier"
	"exhibit/verifier/derive"
	"exhibit/verifier/trust"
	"exhibit/wasm"
)

var options = Options{Key: corpus.Key("sealer"), Policy: derive.Released()}

func keyOf(id string) bundle.CaseKey { sum := bundle.Sum([]byte(id)); return bundle.CaseKey(sum[:16]) }

// sealNext seals the revision of an incident that comes after latest.
func sealNext(id, notes string, latest *Row, key ssh.Signer, edits ...func(*bundle.Case)) (*bundle.Case, []byte, error) {
	c := corpus.Honest(derive.Released())
	c.Key, c.Intake.Incident.Value, c.Intake.Notes = keyOf(id), bundle.Text(id), new(bundle.Hold(bundle.Text(notes)))
	if latest != nil {
		c.Revision, c.Previous = latest.Revision+1, latest.Fingerprint
	}
	for _, edit := range edits {
		edit(c)
	}
	sealed, err := bundle.Seal(c, key)
	return c, sealed, err
}

// runOn does what a run does: each "incident:notes" is added unless it is there.
func runOn(d disk, dir string, o Options, cases ...string) error {
	w, err := open(context.Background(), folder(dir), d, o)
	if err != nil {
		return err
	}
	defer w.Close()
	for _, spec := range cases {
		id, notes, _ := strings.Cut(spec, ":")
		latest := w.Find("guide", bundle.Text(id))
		c, sealed, err := sealNext(id, notes, latest, o.Key)
		if had, _ := w.Latest("guide", bundle.Text(id)); had != nil && had.Case.Intake.Notes.Value == c.Intake.Notes.Value {
			err = w.Keep(latest)
		} else if err == nil {
			_, err = w.Add(sealed)
		}
		if err != nil {
			return err
		}
	}
	return w.Commit()
}

func run(t *testing.T, dir string, cases ...string) string {
	t.Helper()
	if err := runOn(folder(dir), dir, options, cases...); err != nil {
		t.Fatal(err)
	}
	return dir
}

func newSite(t *testing.T, cases ...string) string {
	t.Helper()
	return run(t, filepath.Join(t.TempDir(), "site"), cases...)
}

func audit(t *testing.T, site fs.FS, names ...string) *verifier.SiteReport {
	t.Helper()
	var keys string
	for _, name := range append(names, "sealer") {
		keys += bundle.KeyText(corpus.Key(name).PublicKey()) + "\n"
	}
	signers, _ := trust.Parse([]byte(keys), nil)
	r, err := verifier.VerifySite(t.Context(), site, verifier.SiteOptions{Options: verifier.Options{Trust: signers, Now: corpus.Now}})
	if err != nil {
		t.Fatal(err)
	}
	return r
}

// faults lists the required checks that did not pass, as "result id".
func faults(r *verifier.SiteReport) (list []string) {
	checks := r.Checks
	for _, c := range r.Cases {
		checks = append(checks, c.Checks...)
	}
	for _, c := range checks {
		if c.Required && c.Result != verifier.Pass {
			list = append(list, fmt.Sprintf("%s %s: %s", c.Result, c.ID, c.Detail))
		}
	}
	return list
}

func mustVerify(t *testing.T, dir string, revisions int) {
	t.Helper()
	if r := audit(t, os.DirFS(dir)); r.Result != verifier.Pass || revisions >= 0 && len(r.Cases) != revisions {
		t.Fatalf("%s with %d revisions: %q", r.Result, len(r.Cases), faults(r))
	}
}

// snapshot tells files apart by size and time, and so sees a rewrite too.
func snapshot(dir string) map[string]string {
	files := map[string]string{}
	_ = filepath.Walk(dir, func(path string, info fs.FileInfo, err error) error {
		if err == nil && info.IsDir() {
			files[path] = "folder"
		} else if err == nil {
			files[path] = fmt.Sprint(info.Size(), info.ModTime())
		}
		return nil
	})
	return files
}

func TestRevisionsAreKeptAndAnUnchangedRunWritesNothing(t *testing.T) {
	dir := newSite(t, "a:1", "b:1")
	first, _ := os.ReadFile(filepath.Join(dir, bundle.BundlePath(keyOf("a"))))
	before := snapshot(dir)
	if run(t, dir, "b:1", "a:1"); !maps.Equal(before, snapshot(dir)) {
		t.Error("an unchanged run wrote something")
	}
	run(t, dir, "a:2")
	run(t, dir, "a:1", "c:1")
	mustVerify(t, dir, 5)
	if kept, _ := os.ReadFile(filepath.Join(dir, bundle.RevisionPath(keyOf("a"), 1))); string(kept) != string(first) {
		t.Error("the first revision is not kept as it was")
	}
	for path := range snapshot(dir) {
		if info, _ := os.Stat(path); info.Mode().Perm()&0o077 != 0 {
			t.Errorf("others may read %s", path)
		}
	}
}

func TestWhatCanBeRenderedAgainIsRestored(t *testing.T) {
	for _, lost := range []string{bundle.IndexPath, bundle.VerifierPath, wasm.Scripts().SelfCheckAsset().Path, bundle.PagePath(keyOf("a"))} {
		dir := newSite(t, "a:1", "b:1")
		if err := os.Remove(filepath.Join(dir, lost)); err != nil {
			t.Fatal(err)
		}
		mustVerify(t, run(t, dir, "a:1"), 2)
	}
}

func TestAnEditedIndexIsNotBelieved(t *testing.T) {
	dir := newSite(t, "a:1")
	index := filepath.Join(dir, bundle.IndexPath)
	page, _ := os.ReadFile(index)
	_ = os.WriteFile(index, []byte(strings.Replace(string(page), `"read":`, `"read":77`, 1)), 0o600)
	mustVerify(t, run(t, dir, "b:1"), 2)
	if page, _ = os.ReadFile(index); strings.Contains(string(page), `"read":77`) {
		t.Error("the writer signed what someone else put into the index")
	}
}

func TestWriterRefusesAndChangesNothing(t *testing.T) {
	a := bundle.BundlePath(keyOf("a"))
	for want, damage := range map[string]func(dir string) error{
		"log.txt is missing":     func(dir string) error { return os.Remove(filepath.Join(dir, bundle.LogPath)) },
		"log.txt cannot be used": func(dir string) error { return os.Truncate(filepath.Join(dir, bundle.LogPath), 200) },
		"no such file":           func(dir string) error { return os.Remove(filepath.Join(dir, a)) },
		"cut short":              func(dir string) error { return os.Truncate(filepath.Join(dir, a), 900) },
		"that the log lists": func(dir string) error {
			other, err := os.ReadFile(filepath.Join(dir, bundle.BundlePath(keyOf("b"))))
			return errors.Join(err, os.WriteFile(filepath.Join(dir, a), other, 0o600))
		},
		"not an Exhibit site": func(dir string) error {
			return errors.Join(os.RemoveAll(dir), os.Mkdir(dir, 0o700), os.WriteFile(filepath.Join(dir, "index.html"), []byte("mine"), 0o600))
		},
	} {
		dir := newSite(t, "a:1", "b:1")
		if err := damage(dir); err != nil {
			t.Fatal(err)
		}
		before := snapshot(dir)
		if err := runOn(folder(dir), dir, options, "c:1", "a:2"); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want %q, got %v", want, err)
		}
		if !maps.Equal(before, snapshot(dir)) {
			t.Errorf("%s: the folder changed", want)
		}
	}
}

func TestOnlyTheNextRevisionOfABundleThatVerifiesIsAdded(t *testing.T) {
	w, err := Open(t.Context(), newSite(t, "a:1"), options)
	if err != nil {
		t.Fatal(err)
	}
	defer w.Close()
	latest := w.Find("guide", "a")
	_, dishonest, _ := sealNext("a", "2", latest, options.Key, func(c *bundle.Case) { c.Gate.Route = bundle.Auto })
	_, fork, _ := sealNext("a", "2", nil, options.Key)
	_, foreign, _ := sealNext("a", "2", latest, corpus.Key("other"))
	for want, sealed := range map[string][]byte{"gate check": dishonest, "not the next revision": fork, "another key": foreign, "members check": nil} {
		if _, err := w.Add(sealed); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want %q, got %v", want, err)
		}
	}
}

func TestAnotherKeyMustBeAskedFor(t *testing.T) {
	dir, other := newSite(t, "a:1"), options
	other.Key = corpus.Key("other")
	if err := runOn(folder(dir), dir, other, "b:1"); !errors.Is(err, ErrOtherKey) {
		t.Fatal(err)
	}
	other.ChangeKey = true
	if err := runOn(folder(dir), dir, other, "b:1"); err != nil {
		t.Fatal(err)
	}
	if one, both := audit(t, os.DirFS(dir)), audit(t, os.DirFS(dir), "other"); one.Result != verifier.Unknown || both.Result != verifier.Pass {
		t.Errorf("with one key %s, with both %q", one.Result, faults(both))
	}
}

func TestWritersAtOnceDoNotForkTheLog(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "site")
	var writers sync.WaitGroup
	for i := range 6 {
		writers.Go(func() {
			// Some give up on the new site, and remove it under the others.
			var cases []string
			if i%3 != 0 {
				cases = []string{fmt.Sprint("shared:", i), fmt.Sprint(i, ":1")}
			}
			if err := runOn(folder(dir), dir, options, cases...); err != nil {
				t.Error(err)
			}
		})
	}
	writers.Wait()
	mustVerify(t, dir, 8)
}

func TestTakingOverASiteDoesNotAdoptItsIndex(t *testing.T) {
	dir, other := newSite(t, "a:1"), options
	other.Key, other.ChangeKey = corpus.Key("other"), true
	w, err := Open(t.Context(), dir, other)
	if err != nil {
		t.Fatal(err)
	}
	w.Find("guide", "a").Gate = bundle.Auto
	if err := w.Commit(); err != nil {
		t.Fatal(err)
	}
	w.Close()

	other.Key = options.Key
	if w, err = Open(t.Context(), dir, other); err != nil {
		t.Fatal(err)
	}
	defer w.Close()
	if gate := w.Find("guide", "a").Gate; gate != bundle.Review {
		t.Errorf("the row says %s on a stranger's word", gate)
	}
}

func TestAReaderKeepsWritersOut(t *testing.T) {
	dir, o := newSite(t, "a:1"), options
	release, waited := HoldStill(t.Context(), dir), false
	o.Waiting = func() { waited = true; release() }
	if err := runOn(folder(dir), dir, o, "b:1"); err != nil || !waited {
		t.Errorf("waited: %v, %v", waited, err)
	}
}
