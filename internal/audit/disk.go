package audit

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"exhibit/bundle"
	"exhibit/internal/base/files"
	"exhibit/site"
	"exhibit/verifier"
)

// givenPath checks a path that the user gave. A path with no case in it is reported as unreadable, so that it cannot pass.
func (a *audit) givenPath(ctx context.Context, path string) error {
	settled, err := files.Settle(path)
	if err == nil && a.wantsSites() && !verifier.IsSite(os.DirFS(settled)) {
		if _, err = os.Stat(settled); err == nil {
			err = errNoSite
		}
	}
	if err != nil {
		a.unreadable(path, err)
		return nil
	}
	count := func() int { return len(a.report.Cases) + len(a.report.Sites) }
	before := count()
	if err = a.visit(ctx, settled, true); count() == before {
		cause := errors.New("no bundle, page or site was found in the folder")
		if holdsUnpacked(settled) {
			cause = errUnpacked
		}
		a.unreadable(path, cause)
	}
	return err
}

// visit checks a file or a folder. A file that the user named is checked whatever it is called. One that was found in a
// folder is checked only if it is called like a bundle or a page.
func (a *audit) visit(ctx context.Context, path string, named bool) error {
	info, err := os.Stat(path)
	link, _ := os.Lstat(path)
	dir, name := filepath.Split(path)
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case err != nil:
		a.unreadable(path, cmp.Or(ErasedAt(path), err))
	case info.IsDir() && !named && link != nil && !link.IsDir():
		a.unreadable(path, errors.New("it is a link to a folder, which is followed only if you name it"))
	case info.IsDir():
		return a.folder(ctx, path, named && a.wantsSites())
	case named || (strings.EqualFold(filepath.Ext(name), ".zip") || verifier.OpensAsPage(name)) && !verifier.IsAppleDouble(os.DirFS(dir), name):
		a.checkLater(path, func() ([]byte, error) { return read(path) }, func() (*verifier.Report, error) { return checkFile(ctx, a.engine, path, &a.assets) })
	}
	return nil
}

func (a *audit) folder(ctx context.Context, dir string, isSite bool) error {
	if isSite || verifier.IsSite(os.DirFS(dir)) {
		defer site.HoldStill(ctx, dir)()
		files := verifier.FilesOf(os.DirFS(dir))
		r, err := a.checkSite(ctx, files, 0)
		if err == nil {
			a.addSite(dir, r, files, func(name string) string { return filepath.Join(dir, name) })
		}
		return err
	}
	entries, err := os.ReadDir(dir)
	if err != nil {
		a.unreadable(dir, err)
	}
	for _, e := range entries {
		if verifier.IsClutter(e.Name(), e.IsDir()) {
			continue
		}
		if err := a.visit(ctx, filepath.Join(dir, e.Name()), false); err != nil {
			return err
		}
	}
	return nil
}

// File checks one bundle or page, and the scripts beside a page.
func File(path string, o verifier.Options) *verifier.Report {
	path, err := files.Settle(path)
	if err != nil {
		return unreadable(err)
	}
	r, _ := checkFile(context.Background(), newNative(o), path, new(verifier.Digests)) // only the module gives an error
	return r
}

func checkFile(ctx context.Context, e engine, path string, assets *verifier.Digests) (*verifier.Report, error) {
	data, err := read(path)
	if errors.Is(err, fs.ErrNotExist) || bundle.IsNotice(data) {
		err = cmp.Or(ErasedAt(path), err)
	}
	if err != nil {
		if holdsUnpacked(path) {
			err = errUnpacked
		}
		return unreadable(err), nil
	}
	r, err := e.File(ctx, filepath.Base(path), data, func(asset string) (bundle.Digest, error) {
		return assets.Of(filepath.Join(filepath.Dir(path), filepath.FromSlash(asset)), read)
	})
	if err == nil {
		explainRepacked(r, data)
	}
	return r, err
}

// ErasedAt explains why a site has no bundle at a path, or returns nil. It does not judge who signed the note.
func ErasedAt(path string) error {
	key, revision, ok := CaseAt(path)
	file, _ := read(filepath.Join(filepath.Dir(path), filepath.Base(bundle.ErasurePath(key))))
	note, _, err := bundle.OpenErasure(file)
	if !ok || err != nil || note.Case != key || revision > note.Revision {
		return nil
	}
	return fmt.Errorf("a note in its site says that this case was erased on %s, for the reason %.200q. Verify the whole site to check that note", note.Time.Format(time.DateOnly), note.Reason)
}

// CaseAt returns the case that a site would keep in a file of that name. The revision is 0 for the latest.
func CaseAt(path string) (key bundle.CaseKey, revision int, ok bool) {
	named := caseName.FindStringSubmatch(filepath.Base(path))
	if named == nil || key.UnmarshalText([]byte(named[1])) != nil {
		return key, 0, false
	}
	revision, _ = strconv.Atoi(named[2])
	name := bundle.CasesDir + "/" + filepath.Base(path)
	return key, revision, name == bundle.BundlePath(key) || name == bundle.PagePath(key) || name == bundle.RevisionPath(key, revision)
}

// read takes any path that the system does. os.DirFS would refuse absolute paths and "..".
func read(path string) ([]byte, error) { return verifier.ReadFile(anywhere{}, path) }

type anywhere struct{}

func (anywhere) Open(path string) (fs.File, error)     { return os.Open(path) }
func (anywhere) Stat(path string) (fs.FileInfo, error) { return os.Stat(path) }

// IsInSite reports whether a path lies in a site's top folder, or in its folder of cases or of assets.
func IsInSite(path string) bool {
	dir, _ := filepath.Abs(filepath.Dir(path))
	if name := filepath.Base(dir); name == bundle.CasesDir || name == bundle.AssetsDir {
		dir = filepath.Dir(dir)
	}
	_, err := os.Stat(filepath.Join(dir, bundle.LogPath))
	return err == nil && verifier.IsSite(os.DirFS(dir))
}
