package site

import (
	"os"

	"golang.org/x/sys/unix"
)

// syncFile only starts the writing. One syncfs then waits for it all, in place
// of an fsync for each of thousands of files.
func syncFile(file *os.File) error {
	_ = unix.SyncFileRange(int(file.Fd()), 0, 0, unix.SYNC_FILE_RANGE_WRITE) // a hint; sync reports any failure
	return nil
}

func (f folder) sync() error {
	dir, err := os.Open(string(f))
	if err != nil {
		return err
	}
	defer dir.Close()
	return unix.Syncfs(int(dir.Fd()))
}
