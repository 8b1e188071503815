package site

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
)

// A disk makes every change to a site, by slash-separated names within it. The
// tests put one in its place that fails at each call in turn.
type disk interface {
	mkdir(name string) error
	write(name string, data []byte) error
	rename(from, to string) error
	removeAll(name string) error
	// sync makes all changes so far durable.
	sync() error
}

// A folder is a site on the real disk. It holds evidence, so only its owner may read it.
type folder string

func (f folder) path(name string) string { return filepath.Join(string(f), filepath.FromSlash(name)) }

func (f folder) mkdir(name string) error { return os.MkdirAll(f.path(name), 0o700) }

func (f folder) write(name string, data []byte) error { return f.create(name, data, 0o600) }

func (f folder) create(name string, data []byte, mode fs.FileMode) error {
	file, err := os.OpenFile(f.path(name), os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	if _, err = file.Write(data); err == nil {
		err = syncFile(file)
	}
	if closeErr := file.Close(); err == nil {
		err = closeErr
	}
	return err
}

func (f folder) rename(from, to string) error { return os.Rename(f.path(from), f.path(to)) }

func (f folder) removeAll(name string) error { return os.RemoveAll(f.path(name)) }

func (f folder) has(name string) bool {
	_, err := os.Lstat(f.path(name))
	return !errors.Is(err, fs.ErrNotExist)
}

// list returns the paths in some of the site's folders, which need not exist.
func (f folder) list(dirs ...string) (map[string]bool, error) {
	present := map[string]bool{}
	for _, dir := range dirs {
		entries, err := os.ReadDir(f.path(dir))
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, fmt.Errorf("%s cannot be listed: %w", dir, cause(err))
		}
		for _, e := range entries {
			present[path.Join(dir, e.Name())] = true
		}
	}
	return present, nil
}

func (f folder) hasContent(name string) bool {
	info, err := os.Stat(f.path(name))
	return err == nil && info.Size() > 0
}

// A publicFolder is one that a web server may read.
type publicFolder struct{ folder }

func (f publicFolder) mkdir(name string) error { return os.MkdirAll(f.path(name), 0o755) }

func (f publicFolder) write(name string, data []byte) error { return f.create(name, data, 0o644) }

// cause strips the staging names, which mean nothing to a user, from an error.
func cause(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	if linkErr, ok := errors.AsType[*os.LinkError](err); ok {
		return linkErr.Err
	}
	return err
}
