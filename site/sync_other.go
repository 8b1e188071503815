//go:build !linux

package site

import (
	"errors"
	"os"
	"runtime"

	"exhibit/bundle"
)

func syncFile(file *os.File) error { return file.Sync() }

func (f folder) sync() error {
	if runtime.GOOS == "windows" {
		return nil // it has no way to sync a folder
	}
	for _, name := range []string{bundle.StagingDir, bundle.CasesDir, bundle.AssetsDir, "."} {
		if !f.has(name) {
			continue
		}
		dir, err := os.Open(f.path(name))
		if err != nil {
			return err
		}
		if err := errors.Join(dir.Sync(), dir.Close()); err != nil {
			return err
		}
	}
	return nil
}
