package site

import (
	"os"

	"golang.org/x/sys/unix"
)

// One syncfs takes the place of an fsync for each of thousands of files.

func syncFile(*os.File) error { return nil }

func (f folder) sync() error {
	dir, err := os.Open(string(f))
	if err != nil {
		return err
	}
	defer dir.Close()
	return unix.Syncfs(int(dir.Fd()))
}
