// Package amend changes the addenda of bundles on disk: one bundle, in a site or
// by itself, or every revision in a site. Each bundle is replaced whole or not at all.
package amend

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"

	"golang.org/x/crypto/ssh"

	"exhibit/bundle"
	"exhibit/internal/audit"
	"exhibit/internal/base/parallel"
	"exhibit/site"
	"exhibit/verifier"
)

// A Change returns the addenda that a revision should have, given those that it
// has. It may be called for several revisions at the same time.
type Change func(b *bundle.Bundle, has []bundle.Addendum) ([]bundle.Addendum, error)

// Options say how to open a target.
type Options struct {
	// Output, if set, is a new file to write in place of changing a bundle.
	Output string
	// SiteKey returns the key that signs a site's pages. For one bundle of a site
	// it may return nil, and that bundle's page is then left as it is.
	SiteKey func(dir string, needed bool) (ssh.Signer, error)
	// Waiting, if set, is called when another command has the site.
	Waiting func()
}

// A Target is a site or one bundle, ready to be changed.
type Target struct {
	// Entries are the site's log, or the one bundle's entry.
	Entries []bundle.LogEntry
	// Bundle is nil for a whole site.
	Bundle *bundle.Bundle
	// Site is the folder of the site, or of the one that Bundle is in, or "".
	Site string

	path, output string
	writer       *site.Writer
}

// Open checks a bundle, or locks a site. The caller must Close the target.
func Open(ctx context.Context, given string, o Options) (*Target, error) {
	real, err := resolve(given)
	if err != nil {
		return nil, cmp.Or(audit.ErasedAt(given), err)
	}
	t := &Target{path: real, output: o.Output}
	switch info, err := os.Stat(real); {
	case err != nil:
		return nil, err
	case !info.IsDir():
		err = t.openBundle(given)
		if err != nil || t.Site == "" {
			return t, err
		}
	case !verifier.IsSite(os.DirFS(real)):
		return nil, fmt.Errorf("%s is a folder, but not a site", given)
	case o.Output != "":
		return nil, errors.New("a site is changed where it is; only a bundle can be written to another file")
	default:
		t.Site = real
	}
	key, err := o.SiteKey(t.Site, t.Bundle == nil)
	if err != nil || key == nil {
		return t, err
	}
	t.writer, err = site.Open(ctx, t.Site, site.Options{Key: key, Waiting: o.Waiting})
	switch {
	case t.Bundle != nil && errors.Is(err, site.ErrOtherKey):
	case err != nil:
		return nil, err
	case t.Bundle == nil:
		t.Entries = t.writer.Entries()
	case !slices.Contains(t.writer.Entries(), t.Entries[0]):
		t.Close()
		return nil, fmt.Errorf("%s is not a revision that its site's log lists", given)
	default:
		// Opening the site may have finished this very command, or waited for another.
		if t.Bundle, err = t.writer.Read(t.Entries[0]); err != nil {
			t.Close()
			return nil, err
		}
	}
	return t, nil
}

func resolve(path string) (string, error) {
	real, err := filepath.EvalSymlinks(path)
	if err != nil {
		return "", err
	}
	return filepath.Abs(real)
}

func (t *Target) openBundle(given string) (err error) {
	if t.Bundle, err = Read(given); err != nil {
		return err
	}
	t.Entries = []bundle.LogEntry{t.Bundle.Entry()}
	first := t.path
	if t.output != "" {
		if !t.resumesInOutput() {
			return checkOutput(t.output)
		}
		given, t.output = t.output, ""
		if t.path, err = resolve(given); err != nil {
			return err
		}
	}
	dir, m := filepath.Dir(filepath.Dir(t.path)), &t.Bundle.Manifest
	name := path.Join(filepath.Base(filepath.Dir(t.path)), filepath.Base(t.path))
	if name == bundle.PagePath(m.Case) {
		name = bundle.BundlePath(m.Case)
	}
	if _, err := os.Stat(filepath.Join(dir, bundle.LogPath)); err == nil && (name == bundle.BundlePath(m.Case) || name == bundle.RevisionPath(m.Case, m.Revision)) {
		isRead := t.path == filepath.Join(dir, name) && t.path == first
		if t.Site, t.path = dir, name; isRead {
			return nil
		}
		// The bundle beside a page may have addenda that the page lacks.
		if t.Bundle, err = Read(filepath.Join(dir, name)); err == nil && t.Bundle.Entry() != t.Entries[0] {
			err = fmt.Errorf("%s is not the revision that its site has now", given)
		}
		return err
	}
	return checkReplaceable(t.path, given)
}

// Read returns the bundle in a file or a page, unless a check of it fails.
func Read(path string) (*bundle.Bundle, error) {
	r := audit.File(path, verifier.Options{BundleOnly: true})
	if r.Result == verifier.Fail || r.Bundle == nil {
		return nil, fmt.Errorf("%s: %s", path, strings.TrimSuffix(r.Cause().Detail, "."))
	}
	return r.Bundle, nil
}

// Revision reads one revision of a target that is a whole site.
func (t *Target) Revision(e bundle.LogEntry) (*bundle.Bundle, error) { return t.writer.Read(e) }

// CheckKept returns an error if the target is a site that has erased that revision.
func (t *Target) CheckKept(e bundle.LogEntry) error {
	if t.writer == nil {
		return nil
	}
	return t.writer.CheckKept(e)
}

// File returns the path that the one bundle is read from.
func (t *Target) File() string { return filepath.Join(t.Site, t.path) }

// PageLags reports whether the bundle's page cannot be signed again with it.
func (t *Target) PageLags() bool {
	return t.Site != "" && t.writer == nil && t.path == bundle.BundlePath(t.Bundle.Manifest.Case)
}

// Apply makes the change, and returns how many bundles it changed. progress may be nil.
func (t *Target) Apply(ctx context.Context, change Change, progress func()) (int, error) {
	copyOf := func(b *bundle.Bundle) ([]byte, error) {
		has, err := b.Addenda()
		if err != nil {
			return nil, err
		}
		should, err := change(b, slices.Clone(has))
		if err != nil || reflect.DeepEqual(has, should) && t.output == "" {
			return nil, err
		}
		return b.WithAddenda(should...)
	}
	var changed bool
	var err error
	switch {
	case t.writer != nil:
		return t.applyToSite(ctx, copyOf, progress)
	case t.Site != "":
		changed, err = site.AmendBundle(ctx, t.Site, t.path, t.Bundle.Fingerprint, copyOf)
	default:
		changed, err = t.applyToFile(ctx, copyOf)
	}
	if !changed {
		return 0, err
	}
	return 1, err
}

func (t *Target) applyToSite(ctx context.Context, change site.Change, progress func()) (int, error) {
	var count atomic.Int64
	// One more than the cores, since each waits for the disk.
	err := parallel.Limited(ctx, runtime.GOMAXPROCS(0)+1, slices.Values(t.Entries), func(e bundle.LogEntry) error {
		changed, err := t.writer.Amend(e, change)
		if changed {
			count.Add(1)
		}
		if progress != nil {
			progress()
		}
		return err
	})
	if err != nil {
		return 0, err
	}
	return int(count.Load()), t.writer.Commit()
}

// Close unlocks the site, if there is one.
func (t *Target) Close() {
	if t.writer != nil {
		t.writer.Close()
	}
}
