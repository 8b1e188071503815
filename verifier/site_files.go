package verifier

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"

	"exhibit/bundle"
)

// IsSite reports whether a folder is a site, or what is left of one: taking the
// log away must not turn it into a folder that needs none.
func IsSite(site fs.FS) bool {
	if log, err := ReadFile(site, bundle.LogPath); err == nil && strings.HasPrefix(string(log), `{"case":"`) {
		return true
	}
	if index, err := ReadFile(site, bundle.IndexPath); err == nil && bundle.IsPage(index) {
		if _, err := bundle.BundleIn(index); errors.Is(err, bundle.ErrNoBundle) {
			return true
		}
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
	_, err = io.ReadFull(f, data)
	return data, err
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
	stray := map[Result][]string{}
	err := fs.WalkDir(a.fs, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir(), a.accounted[name], IsClutter(name, false), IsAppleDouble(a.fs, name):
		case strings.HasPrefix(name, ".git/") && !OpensAsPage(name):
		case path.Ext(name) == ".zip" || OpensAsPage(name):
			stray[Fail] = append(stray[Fail], fmt.Sprintf("%+q", name))
		default:
			stray[Unknown] = append(stray[Unknown], fmt.Sprintf("%+q", name))
		}
		return nil
	})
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
func IsAppleDouble(dir fs.FS, name string) bool {
	if !strings.HasPrefix(path.Base(name), "._") {
		return false
	}
	data, err := ReadFile(dir, name)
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
