package site

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"

	"exhibit/bundle"
	"exhibit/internal/testkit/testenv"
	"exhibit/verifier"
)

// A failingDisk fails one call, counted from 1.
type failingDisk struct {
	folder
	calls, failAt int
	// persists makes the failing call take effect all the same. dies fails every
	// later call too, as a process that was killed makes none.
	persists, dies bool
}

// oneCall guards the count, since a writer may stage files in parallel.
var oneCall sync.Mutex

func (d *failingDisk) do(call func() error) error {
	oneCall.Lock()
	defer oneCall.Unlock()
	switch d.calls++; {
	case d.calls == d.failAt && d.persists:
		_ = call()
		fallthrough
	case d.calls == d.failAt, d.calls > d.failAt && d.dies:
		return syscall.ENOSPC
	}
	return call()
}

func (d *failingDisk) mkdir(name string) error {
	return d.do(func() error { return d.folder.mkdir(name) })
}

func (d *failingDisk) write(name string, data []byte) error {
	return d.do(func() error {
		if d.calls == d.failAt {
			data = data[:len(data)/2]
		}
		return d.folder.write(name, data)
	})
}

func (d *failingDisk) rename(from, to string) error {
	return d.do(func() error { return d.folder.rename(from, to) })
}

func (d *failingDisk) removeAll(name string) error {
	return d.do(func() error { return d.folder.removeAll(name) })
}

// No test here loses power, so a real sync would only take time.
func (d *failingDisk) sync() error { return d.do(func() error { return nil }) }

func TestAFailureAtEveryWriteLosesNothing(t *testing.T) {
	testenv.Slow(t)
	for _, existing := range [][]string{nil, {"a:1", "b:1"}} {
		for _, mode := range []failingDisk{{}, {persists: true}, {dies: true}, {persists: true, dies: true}} {
			t.Run(fmt.Sprintf("existing=%d,persists=%v,dies=%v", len(existing), mode.persists, mode.dies), func(t *testing.T) {
				t.Parallel()
				for mode.failAt = 1; failOnce(t, existing, mode); mode.failAt++ {
				}
				if mode.failAt < 15 {
					t.Errorf("only %d calls were failed", mode.failAt)
				}
			})
		}
	}
}

// failOnce returns false once the run has no call left to fail.
func failOnce(t *testing.T, existing []string, d failingDisk) bool {
	dir := filepath.Join(t.TempDir(), "site")
	defer os.RemoveAll(dir)
	d.folder = folder(dir)
	sound, cases := &failingDisk{folder: d.folder}, []string{"a:2", "b:1", "c:1"}
	if err := runOn(sound, dir, options, existing...); err != nil {
		t.Fatal(err)
	}
	before := snapshot(dir)
	err := runOn(&d, dir, options, cases...)
	if d.calls < d.failAt {
		return false
	}
	if err == nil || !strings.Contains(err.Error(), dir) || !strings.Contains(err.Error(), "no space left") {
		t.Fatalf("call %d: the error does not name the site and the cause: %v", d.failAt, err)
	}
	if !d.dies && !strings.Contains(err.Error(), "the next run will finish it") && !maps.Equal(before, snapshot(dir)) {
		t.Fatalf("call %d: %v, and yet the site changed:\n%v\n%v", d.failAt, err, before, snapshot(dir))
	}
	if existing != nil {
		mustVerify(t, dir, -1)
	} else if verifier.IsSite(os.DirFS(dir)) && audit(t, os.DirFS(dir)).Result == verifier.Fail {
		t.Fatalf("call %d: an unfinished site is reported as altered: %q", d.failAt, faults(audit(t, os.DirFS(dir))))
	}
	if err := runOn(sound, dir, options, cases...); err != nil {
		t.Fatalf("call %d: the same run does not finish the job: %v", d.failAt, err)
	}
	mustVerify(t, dir, 3+len(existing)/2)
	return true
}

func TestAnInterruptedRunIsFinishedOnlyFromItsOwnFiles(t *testing.T) {
	testenv.Slow(t)
	a, b := bundle.BundlePath(keyOf("a")), bundle.BundlePath(keyOf("b"))
	for name, content := range map[string][]byte{ // nil removes it
		a: nil, bundle.RevisionPath(keyOf("a"), 1): nil, bundle.BundlePath(keyOf("c")): {0}, b: {0}, bundle.PagePath(keyOf("b")): {0},
	} {
		dir := newSite(t, "a:1", "b:1")
		for at := 1; !folder(dir).has(bundle.NextLogPath); at++ {
			_ = runOn(&failingDisk{folder: folder(dir), failAt: at, dies: true}, dir, options, "a:2", "c:1")
		}
		staged := folder(dir).path(bundle.StagedPath(name))
		if _ = os.Remove(staged); content != nil {
			_ = os.WriteFile(staged, content, 0o600)
		}
		before := snapshot(dir)
		if err := runOn(folder(dir), dir, options); err == nil || !strings.Contains(err.Error(), "cannot be finished") || !maps.Equal(before, snapshot(dir)) {
			t.Errorf("%s: %v", name, err)
		}
	}
}
