package collection

import (
	"io/fs"
	"os"
	"path/filepath"
)

// AtPath returns the input for a folder, a file or a pipe of the operating system.
func AtPath(path string) Input {
	absolute, err := filepath.Abs(path)
	if err != nil {
		absolute = path
	}
	in := Input{Path: path, Name: filepath.Base(absolute), FS: local(path), Root: "."}
	for at := filepath.Dir(absolute); at != filepath.Dir(at); at = filepath.Dir(at) {
		in.Above = append(in.Above, filepath.Base(at))
	}
	return in
}

// A local is an fs.FS whose "." is the file or folder at a path, and from which no name leads outside. The file systems
// of package os would turn down names that are not UTF-8.
type local string

// Stat is only called for the root. It does not open it, since opening a pipe would wait.
func (l local) Stat(string) (fs.FileInfo, error) { return os.Stat(string(l)) }

func (l local) Open(name string) (fs.File, error) {
	if name == "." {
		return os.Open(string(l))
	}
	root, err := os.OpenRoot(string(l))
	if err != nil {
		return nil, err
	}
	defer root.Close()
	return root.OpenFile(name, os.O_RDONLY|withoutWaiting, 0)
}
