package given

import (
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"
	"time"

	"exhibit/internal/evidence/collection"
)

// inputOf returns the files of one item as the file or the folder that they were given as.
func inputOf(item []*File) collection.Input {
	t := tree{}
	for _, f := range item {
		t.add(f.Path, f)
	}
	name, _, _ := strings.Cut(item[0].Path, "/")
	return collection.Input{Path: name, Name: name, FS: t, Root: name}
}

// A tree is a file system of given files, by their paths.
type tree map[string]*node

// A node is a folder if it has no file.
type node struct {
	name     string
	file     *File
	children []fs.DirEntry
}

func (t tree) add(name string, f *File) *node {
	if t[name] == nil {
		t[name] = &node{name: path.Base(name), file: f}
		if at := strings.LastIndexByte(name, '/'); at >= 0 {
			parent := t.add(name[:at], nil)
			parent.children = append(parent.children, fs.FileInfoToDirEntry(t[name]))
		}
	}
	return t[name]
}

func (t tree) Stat(name string) (fs.FileInfo, error) {
	if t[name] == nil {
		return nil, &fs.PathError{Op: "stat", Path: name, Err: fs.ErrNotExist}
	}
	return t[name], nil
}

// Open is only for files: folders are asked about by Stat and ReadDir.
func (t tree) Open(name string) (fs.File, error) {
	if t[name] == nil || t[name].IsDir() {
		return nil, &fs.PathError{Op: "open", Path: name, Err: fs.ErrNotExist}
	}
	return openFile{t[name].file.reader(), t[name]}, nil
}

func (t tree) ReadDir(name string) ([]fs.DirEntry, error) {
	if _, err := t.Stat(name); err != nil {
		return nil, err
	}
	return slices.SortedFunc(slices.Values(t[name].children), func(a, b fs.DirEntry) int { return strings.Compare(a.Name(), b.Name()) }), nil
}

func (n *node) Name() string       { return n.name }
func (n *node) IsDir() bool        { return n.file == nil }
func (n *node) ModTime() time.Time { return time.Time{} }
func (n *node) Sys() any           { return nil }

func (n *node) Size() int64 {
	if n.IsDir() {
		return 0
	}
	return n.file.Size
}

func (n *node) Mode() fs.FileMode {
	if n.IsDir() {
		return fs.ModeDir | 0o500
	}
	return 0o400
}

type openFile struct {
	*io.SectionReader
	info fs.FileInfo
}

func (f openFile) Stat() (fs.FileInfo, error) { return f.info, nil }
func (f openFile) Close() error               { return nil }
