package site

import (
	"context"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"exhibit/bundle"
	"exhibit/internal/testkit/corpus"
	"exhibit/internal/testkit/testenv"
	"exhibit/verifier"
)

var takingOver = Options{Key: corpus.Key("other"), Policy: options.Policy, ChangeKey: true}

func mustBeSignedByTheNewKey(t *testing.T, dir string) {
	t.Helper()
	pages, _ := filepath.Glob(filepath.Join(dir, bundle.CasesDir, "*.html"))
	for _, name := range append(pages, filepath.Join(dir, bundle.IndexPath)) {
		page, _ := os.ReadFile(name)
		if _, key, err := bundle.OpenPage(page); err != nil || !bundle.SameKey(key, takingOver.Key.PublicKey()) {
			t.Fatalf("%s is not signed with the new key: %v", name, err)
		}
	}
	if r := audit(t, os.DirFS(dir), "other"); r.Result != verifier.Pass {
		t.Fatalf("%q", faults(r))
	}
}

func TestAFailureAtEveryWriteOfAChangeOfKeyLosesNothing(t *testing.T) {
	testenv.Slow(t)
	site := newSite(t, "a:1", "b:1")
	job := func(d disk, dir string) error { return runOn(d, dir, takingOver, "a:2") }
	for name, d := range failures {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			atEveryWrite(t, site, d, job, func(dir, at string) {
				if r := audit(t, os.DirFS(dir), "other"); r.Result != verifier.Pass || len(r.Cases) < 2 {
					t.Fatalf("%s: %q", at, faults(r))
				}
				if err := job(sound(dir), dir); err != nil {
					t.Fatalf("%s: the same command does not finish the job: %v", at, err)
				}
				mustBeSignedByTheNewKey(t, dir)
			})
		})
	}
}

func TestAChangeOfKeyRestoresALostPage(t *testing.T) {
	dir := newSite(t, "a:1")
	if err := errors.Join(os.Remove(folder(dir).path(bundle.PagePath(keyOf("a")))), runOn(sound(dir), dir, takingOver, "a:1")); err != nil {
		t.Fatal(err)
	}
	mustBeSignedByTheNewKey(t, dir)
}

func TestAFailureAtEveryWriteOfAKeylessAmendmentLosesNothing(t *testing.T) {
	testenv.Slow(t)
	site, name := newSite(t, "a:1"), bundle.BundlePath(keyOf("a"))
	logged := audit(t, os.DirFS(site)).Cases[0].Sealed.Fingerprint
	job := func(d disk, dir string) error {
		_, err := amendBundle(t.Context(), folder(dir), d, name, logged, approve)
		return err
	}
	atEveryWrite(t, site, failures["dies"], job, func(dir, at string) {
		mustVerify(t, dir, 1)
		if err := job(sound(dir), dir); err != nil || reviewsIn(t, dir, name) != 1 {
			t.Fatalf("%s: the same command does not finish the job: %v", at, err)
		}
		mustVerify(t, dir, 1)
	})
}

func TestAWriterThatWasInterruptedCommitsNothing(t *testing.T) {
	dir := newSite(t, "a:1", "b:1")
	before := snapshot(dir)
	for _, last := range []string{bundle.PagePath(keyOf("a")), bundle.LogPath} {
		ctx, cancel := context.WithCancel(t.Context())
		o := takingOver
		o.Inspect = func(name string, _ []byte) error {
			if name == last {
				cancel()
			}
			return nil
		}
		w, err := Open(ctx, dir, o)
		if err != nil {
			t.Fatal(err)
		}
		err = w.Commit()
		if w.Close(); !errors.Is(err, context.Canceled) || !maps.Equal(before, snapshot(dir)) {
			t.Errorf("interrupted at %s: %v", last, err)
		}
		cancel()
	}
}

func TestAClosedWriterWritesNothing(t *testing.T) {
	dir := newSite(t, "a:1")
	before := snapshot(dir)
	w, err := Open(t.Context(), dir, options)
	if err != nil {
		t.Fatal(err)
	}
	w.Close()
	_, sealed, _ := sealNext("b", "1", nil, options.Key)
	if _, err := w.Add(sealed); err == nil || !maps.Equal(before, snapshot(dir)) {
		t.Errorf("the site changed with no lock on it: %v", err)
	}
}

func TestAFileThatNoReaderTakesIsNotWritten(t *testing.T) {
	dir := newSite(t, "a:1")
	before := snapshot(dir)
	defer func(was int) { largestFile = was }(largestFile)
	largestFile = 10_000
	if err := runOn(sound(dir), dir, options, "b:1"); err == nil || !strings.Contains(err.Error(), "larger than the limit") || !maps.Equal(before, snapshot(dir)) {
		t.Error(err)
	}
}
