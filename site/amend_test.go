package site

import (
	"context"
	"os"
	"testing"
	"time"

	"exhibit/bundle"
	"exhibit/internal/testkit/corpus"
	"exhibit/internal/testkit/testenv"
)

// approve adds a review to a copy that has none.
func approve(b *bundle.Bundle) ([]byte, error) {
	if len(b.Reviews()) > 0 {
		return nil, nil
	}
	a, err := b.SignReview(bundle.HumanReview{Approves: true, Time: time.Now(), Name: bundle.Hold[bundle.Text]("name")}, corpus.Key("reviewer"))
	if err != nil {
		return nil, err
	}
	return b.WithAddenda(a)
}

func amendAll(d disk, dir string, change Change) error {
	w, err := open(context.Background(), folder(dir), d, Options{Key: options.Key})
	if err != nil {
		return err
	}
	defer w.Close()
	for _, e := range w.Entries() {
		if _, err := w.Amend(e, change); err != nil {
			return err
		}
	}
	return w.Commit()
}

func reviewsIn(t *testing.T, dir, name string) int {
	t.Helper()
	data, _ := os.ReadFile(folder(dir).path(name))
	if carried, err := bundle.BundleIn(data); err == nil {
		data = carried
	}
	b, err := bundle.Open(data)
	if err != nil {
		t.Fatal(name, err)
	}
	return len(b.Reviews())
}

func TestAFailureAtEveryWriteOfAnAmendmentLosesNothing(t *testing.T) {
	testenv.Slow(t)
	a := keyOf("a")
	for _, d := range []failingDisk{{}, {persists: true, dies: true}} {
		for at := 1; ; at++ {
			dir := newSite(t, "a:1", "b:1")
			run(t, dir, "a:2")
			d.folder, d.calls, d.failAt = folder(dir), 0, at
			if err := amendAll(&d, dir, approve); err == nil {
				if at < 15 {
					t.Errorf("only %d calls were failed", at)
				}
				break
			}
			mustVerify(t, dir, 3)
			if err := amendAll(&failingDisk{folder: d.folder}, dir, approve); err != nil {
				t.Fatalf("call %d: the same command does not finish the job: %v", at, err)
			}
			mustVerify(t, dir, 3)
			for _, name := range []string{bundle.BundlePath(a), bundle.PagePath(a), bundle.RevisionPath(a, 1)} {
				if n := reviewsIn(t, dir, name); n != 1 {
					t.Fatalf("call %d: %s has %d reviews", at, name, n)
				}
			}
		}
	}
}

func TestAPageCatchesUpWithItsBundle(t *testing.T) {
	dir, a := newSite(t, "a:1"), keyOf("a")
	logged := audit(t, os.DirFS(dir)).Cases[0].Sealed.Fingerprint
	if changed, err := AmendBundle(t.Context(), dir, bundle.BundlePath(a), logged, approve); !changed || err != nil {
		t.Fatal(changed, err)
	}
	if mustVerify(t, dir, 1); reviewsIn(t, dir, bundle.PagePath(a)) != 0 {
		t.Fatal("the page changed with no key")
	}
	if err := amendAll(folder(dir), dir, approve); err != nil || reviewsIn(t, dir, bundle.PagePath(a)) != 1 {
		t.Fatal("the page lags still: ", err)
	}
	if run(t, dir, "a:2"); reviewsIn(t, dir, bundle.RevisionPath(a, 1)) != 1 || reviewsIn(t, dir, bundle.BundlePath(a)) != 0 {
		t.Error("a review does not stay with its own revision")
	}
}

func TestAnAmendmentCannotSwapOrThinABundle(t *testing.T) {
	dir := newSite(t, "a:1")
	for name, change := range map[string]Change{
		"another revision": func(*bundle.Bundle) ([]byte, error) {
			_, sealed, err := sealNext("a", "other", nil, options.Key)
			return sealed, err
		},
		"withheld": func(b *bundle.Bundle) ([]byte, error) { return b.Withhold(func(int, bundle.Kind) bool { return true }) },
		"a false anchor": func(b *bundle.Bundle) ([]byte, error) {
			a, _ := b.NewAddendum(bundle.AnchorKind, "trust me")
			return b.WithAddenda(a)
		},
	} {
		if err := amendAll(folder(dir), dir, change); err == nil {
			t.Errorf("%s: no error", name)
		}
	}
}
