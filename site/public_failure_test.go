package site

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"strings"
	"testing"

	"exhibit/bundle"
	"exhibit/internal/testkit/corpus"
	"exhibit/internal/testkit/testenv"
	"exhibit/verifier"
	"exhibit/verifier/trust"
)

// publishOn does what publish does. It shows the parts of one kind, or none.
func publishOn(d disk, from, dir string, show bundle.Kind) error {
	w, err := open(context.Background(), folder(dir), d, Options{Key: options.Key, Public: true})
	if err != nil {
		return err
	}
	defer w.Close()
	private := &Writer{dir: folder(from)}
	log, err := private.readLog(bundle.LogPath)
	if err != nil {
		return err
	}
	notes, err := ReadErasures(from, log)
	if err = errors.Join(err, w.Follow(log, notes...)); err != nil {
		return err
	}
	for _, e := range log.Entries {
		if w.CheckKept(e) != nil {
			continue
		}
		name, shown := bundle.BundlePath(e.Case), show
		if !w.IsLatest(e) {
			name, shown = bundle.RevisionPath(e.Case, e.Revision), ""
		}
		b, data, err := private.readBundle(name, e.Fingerprint)
		if err == nil {
			data, err = b.Withhold(func(_ int, kind bundle.Kind) bool { return kind != shown })
		}
		if err == nil && shown == aStory {
			data, err = withStory(data)
		}
		if err == nil {
			_, err = w.Mirror(e, data, options.Policy)
		}
		if err != nil {
			return err
		}
	}
	return w.Commit()
}

// aStory is no kind of part, and has publishOn retell a record, which gives its case another title.
const aStory bundle.Kind = "story"

func withStory(public []byte) ([]byte, error) {
	b, err := bundle.Open(public)
	if err != nil {
		return nil, err
	}
	told, err := bundle.Retell(b.Case.Records[0], bundle.Record{Kind: "guide", Source: 1, Fields: []bundle.Field{{Name: "Title", Value: "At [host 1]"}}})
	if err != nil {
		return nil, err
	}
	return b.WithStory([]bundle.Retelling{told}, options.Key)
}

// showing names the bundles and pages in a folder of the site that show a quote.
func showing(t *testing.T, dir, within string) map[string]bool {
	t.Helper()
	names := map[string]bool{}
	entries, _ := os.ReadDir(filepath.Join(dir, within))
	for _, e := range entries {
		data, _ := os.ReadFile(filepath.Join(dir, within, e.Name()))
		if carried, err := bundle.BundleIn(data); err == nil {
			data = carried
		}
		if b, err := bundle.Open(data); err == nil && !b.Case.Triage.Quotes[0].Quote.Withheld {
			names[path.Join(within, e.Name())] = true
		}
	}
	return names
}

func auditPublic(t *testing.T, dir string) *verifier.SiteReport {
	t.Helper()
	return auditRendered(t, dir, nil)
}

func auditRendered(t *testing.T, dir string, renderer verifier.Renderer) *verifier.SiteReport {
	t.Helper()
	signers, _ := trust.Parse([]byte(bundle.KeyText(options.Key.PublicKey())), nil)
	r, err := verifier.VerifySite(t.Context(), os.DirFS(dir), verifier.SiteOptions{Options: verifier.Options{Trust: signers, Now: corpus.Now, AllowWithheld: true, Renderer: renderer}})
	if err != nil {
		t.Fatal(err)
	}
	return r
}

// linkSite is a quick copy. A writer replaces files, and never changes one.
func linkSite(t *testing.T, from string) string {
	t.Helper()
	to := filepath.Join(t.TempDir(), "site")
	if err := fs.WalkDir(os.DirFS(from), ".", func(name string, e fs.DirEntry, err error) error {
		switch {
		case err != nil, name == bundle.LockPath:
			return nil
		case e.IsDir():
			return os.Mkdir(filepath.Join(to, name), 0o700)
		}
		return os.Link(filepath.Join(from, name), filepath.Join(to, name))
	}); err != nil {
		t.Fatal(err)
	}
	return to
}

// atEveryWrite fails each of a job's calls in turn, on a copy of a site, and gives that copy to check.
func atEveryWrite(t *testing.T, site string, d failingDisk, job func(d disk, dir string) error, check func(dir, at string)) {
	t.Helper()
	for d.failAt = 1; ; d.failAt++ {
		dir := linkSite(t, site)
		d.folder, d.calls = folder(dir), 0
		err := job(&d, dir)
		if d.calls < d.failAt {
			if err != nil || d.failAt < 5 {
				t.Fatalf("after %d calls: %v", d.calls, err)
			}
			return
		}
		if err == nil || !strings.Contains(err.Error(), dir) || !strings.Contains(err.Error(), "no space left") {
			t.Fatalf("call %d: the error does not name the site and the cause: %v", d.failAt, err)
		}
		check(dir, fmt.Sprintf("call %d", d.failAt))
		_ = os.RemoveAll(dir)
	}
}

func sound(dir string) disk { return &failingDisk{folder: folder(dir)} }

var failures = map[string]failingDisk{"once": {}, "dies": {persists: true, dies: true}}

// published returns a site, and its public copy from before its last run.
func published(t *testing.T, show bundle.Kind) (private, public string) {
	t.Helper()
	private, public = newSite(t, "a:1"), filepath.Join(t.TempDir(), "public")
	if err := publishOn(sound(public), private, public, show); err != nil {
		t.Fatal(err)
	}
	return run(t, private, "a:2", "b:1"), public
}

func TestAFailureAtEveryWriteOfAPublicationShowsNoMore(t *testing.T) {
	testenv.Slow(t)
	private, earlier := published(t, bundle.KindQuote)
	for name, d := range failures {
		for state, site := range map[string]string{"new": filepath.Join(t.TempDir(), "none"), "again": earlier} {
			if site != earlier && !d.dies {
				continue // run's own test has that
			}
			t.Run(name+","+state, func(t *testing.T) {
				t.Parallel()
				before := showing(t, site, bundle.CasesDir)
				job := func(d disk, dir string) error { return publishOn(d, private, dir, "") }
				atEveryWrite(t, site, d, job, func(dir, at string) {
					if r := auditPublic(t, dir); site == earlier && r.Result != verifier.Pass || verifier.IsSite(os.DirFS(dir)) && r.Result == verifier.Fail {
						t.Fatalf("%s: %q", at, faults(r))
					}
					now := showing(t, dir, bundle.CasesDir)
					maps.Copy(now, showing(t, dir, bundle.StagingDir))
					if maps.DeleteFunc(now, func(name string, _ bool) bool { return before[name] }); len(now) > 0 {
						t.Fatalf("%s: these show a quote now: %v", at, now)
					}
					err := job(sound(dir), dir)
					if r := auditPublic(t, dir); err != nil || r.Result != verifier.Pass || len(r.Cases) != 3 || len(showing(t, dir, bundle.CasesDir)) > 0 {
						t.Fatalf("%s: the same command does not finish the job: %v, %q", at, err, faults(r))
					}
				})
			})
		}
	}
}

// A story changes a row of the index, although the log stays as it is.
func TestAFailureAtEveryWriteOfAStoryFailsNoCheck(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	private, public := newSite(t, "a:1"), filepath.Join(t.TempDir(), "public")
	if err := publishOn(sound(public), private, public, ""); err != nil {
		t.Fatal(err)
	}
	job, open := func(d disk, dir string) error { return publishOn(d, private, dir, aStory) }, 0
	atEveryWrite(t, public, failures["dies"], job, func(dir, at string) {
		r := auditRendered(t, dir, Renderer)
		if r.Result == verifier.Fail {
			t.Fatalf("%s: %q", at, faults(r))
		}
		if r.Result == verifier.Unknown {
			open++
		}
		if err := job(sound(dir), dir); err != nil || auditRendered(t, dir, Renderer).Result != verifier.Pass {
			t.Fatalf("%s: the same command does not finish the job: %v", at, err)
		}
	})
	if open == 0 {
		t.Error("the index never lagged")
	}
}

// The user stops a publication that shows too much, and asks for less.
func TestAPublicationThatWasCutShortIsNotFinishedAsItWasAsked(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	private, public := published(t, "")
	for at := 1; !folder(public).has(bundle.NextLogPath); at++ {
		_ = publishOn(&failingDisk{folder: folder(public), failAt: at, dies: true}, private, public, bundle.KindQuote)
	}
	if waiting := showing(t, public, bundle.StagingDir); len(waiting) != 4 {
		t.Fatal(waiting)
	}
	reopen := func(d disk, dir string) error {
		w, err := open(t.Context(), folder(dir), d, Options{Key: options.Key, Public: true})
		if err == nil {
			w.Close()
		}
		return err
	}
	atEveryWrite(t, public, failures["dies"], reopen, func(dir, at string) {
		for range 2 {
			if r, shown := auditPublic(t, dir), showing(t, dir, bundle.CasesDir); r.Result != verifier.Pass || len(shown) > 0 {
				t.Fatalf("%s: %q, and these show a quote: %v", at, faults(r), shown)
			}
			if err := reopen(sound(dir), dir); err != nil {
				t.Fatalf("%s: %v", at, err)
			}
		}
	})
}
