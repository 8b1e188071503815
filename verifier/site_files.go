package verifier

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync"

	"exhibit/bundle"
)

// Files are those of a site, wherever it is. Both functions must be safe for concurrent use.
type Files struct {
	// Read returns a file, or nil and an error. That is [fs.ErrNotExist] only if
	// the file is known to be absent, and never if it is out of reach.
	Read func(name string) ([]byte, error)
	// List names every file that it can, and with a final slash each link to a
	// folder. It is nil where there is no listing, as over HTTP.
	List func() ([]string, error)
}

// FilesOf returns the files in a folder.
func FilesOf(dir fs.FS) Files {
	return Files{
		Read: func(name string) ([]byte, error) { return ReadFile(dir, name) },
		List: func() (names []string, err error) {
			err = fs.WalkDir(dir, ".", func(name string, entry fs.DirEntry, err error) error {
				if err != nil || entry.IsDir() {
					return err
				}
				if !entry.Type().IsRegular() {
					if target, err := fs.Stat(dir, name); err == nil && target.IsDir() {
						name += "/"
					}
				}
				names = append(names, name)
				return nil
			})
			return names, err
		},
	}
}

// IsLog reports whether data starts as a site's log does.
func IsLog(data []byte) bool { return bytes.HasPrefix(data, []byte(`{"case":"`)) }

// IsIndex reports whether data is a page with no case in it, as a site's index is.
func IsIndex(data []byte) bool {
	if !bundle.IsPage(data) || bundle.IsNotice(data) {
		return false
	}
	_, err := bundle.BundleIn(data)
	return errors.Is(err, bundle.ErrNoBundle)
}

// IsSite reports whether a folder is a site, or what is left of one: taking the
// log away must not turn it into a folder that needs none.
func IsSite(site fs.FS) bool {
	if log, err := ReadFile(site, bundle.LogPath); err == nil && IsLog(log) {
		return true
	}
	if index, err := ReadFile(site, bundle.IndexPath); err == nil && IsIndex(index) {
		return true
	}
	entries, _ := fs.ReadDir(site, bundle.CasesDir)
	return slices.ContainsFunc(entries, func(e fs.DirEntry) bool {
		var key bundle.CaseKey
		name, _, _ := strings.Cut(e.Name(), ".")
		return key.UnmarshalText([]byte(name)) == nil
	})
}

// ReadFile reads a regular file of no more than a page's greatest size.
func ReadFile(dir fs.FS, name string) ([]byte, error) {
	// Opening a pipe would block, so look first.
	info, err := fs.Stat(dir, name)
	switch {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, errors.New("it is not a regular file")
	case info.Size() > bundle.MaxPageSize:
		return nil, fmt.Errorf("it is larger than the limit of %d MiB", bundle.MaxPageSize>>20)
	}
	f, err := dir.Open(name)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	data := make([]byte, info.Size())
	if _, err := io.ReadFull(f, data); err != nil {
		return nil, err
	}
	return data, nil
}

// Hosts and desktops add these. None of them is shown to a reader as a page.
var inertFiles = []string{".DS_Store", "Thumbs.db", "desktop.ini", ".nojekyll", ".gitattributes", ".gitignore", "CNAME", bundle.LockPath}

// IsClutter reports whether a file or folder is one that hosts, desktops or an
// interrupted writer leave behind.
func IsClutter(name string, isDir bool) bool {
	base := path.Base(name)
	if isDir {
		return base == ".git"
	}
	return slices.Contains(inertFiles, base) || path.Dir(name) == bundle.StagingDir && (path.Ext(base) == ".tmp" || name == bundle.NextLogPath)
}

// checkFiles looks for what nobody signed. A page under the site's address
// borrows its standing, whether or not the index links to it.
func (a *siteAudit) checkFiles() Check {
	if a.files.List == nil {
		return Check{ID: CheckFiles, Result: Unknown, skipped: true,
			Detail: "A host does not list its files, so a page that nobody signed could stand beside these. Check the folder that was deployed."}
	}
	stray := map[Result][]string{}
	all, err := a.files.List()
	for _, name := range all {
		switch {
		case strings.HasSuffix(name, "/"): // whatever the link is called, a host may serve what is behind it
			stray[Unknown] = append(stray[Unknown], fmt.Sprintf("%+q", name))
		case a.accounted[name], IsClutter(name, false), a.files.isAppleDouble(name):
		case strings.HasPrefix(name, ".git/") && !OpensAsPage(name):
		case path.Ext(name) == ".zip" || OpensAsPage(name):
			stray[Fail] = append(stray[Fail], fmt.Sprintf("%+q", name))
		default:
			stray[Unknown] = append(stray[Unknown], fmt.Sprintf("%+q", name))
		}
	}
	switch {
	case len(stray[Fail]) > 0:
		return fail(CheckFiles, "The site holds pages or bundles that its log does not account for: %s.", names(stray[Fail]))
	case err != nil:
		return unknown(CheckFiles, "The site's files cannot all be listed: %v.", err)
	case len(stray[Unknown]) > 0:
		return unknown(CheckFiles, "The site holds files that nobody signed: %s. Move them out of it.", names(stray[Unknown]))
	}
	return pass(CheckFiles, "The site holds no file that was not signed.")
}

// IsAppleDouble reports whether a file is one in which macOS keeps another
// file's attributes. The name alone is not believed, and since it ends as that
// file's does, a browser would run any markup in it.
func IsAppleDouble(dir fs.FS, name string) bool { return FilesOf(dir).isAppleDouble(name) }

func (f Files) isAppleDouble(name string) bool {
	if !strings.HasPrefix(path.Base(name), "._") {
		return false
	}
	data, err := f.Read(name)
	return err == nil && strings.HasPrefix(string(data), "\x00\x05\x16\x07") && (!OpensAsPage(name) || !hasTag(data))
}

func hasTag(data []byte) bool {
	for i := 1; i < len(data); i++ {
		if letter := data[i] | 0x20; data[i-1] == '<' && 'a' <= letter && letter <= 'z' {
			return true
		}
	}
	return false
}

// Digests hashes each file once, however many pages name it. It is ready to use
// when it is zero, and safe for concurrent use.
type Digests struct{ byName sync.Map }

// Of returns a file's digest. Only the first call for a name reads the file.
func (d *Digests) Of(name string, read func(name string) ([]byte, error)) (bundle.Digest, error) {
	digest, _ := d.byName.LoadOrStore(name, sync.OnceValues(func() (bundle.Digest, error) {
		data, err := read(name)
		return bundle.Sum(data), err
	}))
	return digest.(func() (bundle.Digest, error))()
}
