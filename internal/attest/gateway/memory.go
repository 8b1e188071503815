package gateway

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strconv"

	"exhibit/bundle"
	"exhibit/verifier/warrant"
)

// A Memory keeps marks, and never drops or changes one.
type Memory interface {
	// Mark reports whether this call was the first to make that mark. If so, the mark outlasts a crash.
	Mark(name string, content []byte) (first bool, err error)
	// Recall returns a mark's content, which a crash may have cut short.
	Recall(name string) (content []byte, found bool, err error)
}

func issuedMark(w *warrant.Warrant) string  { return "issued-" + w.Nonce.String() }
func spentMark(w *warrant.Warrant) string   { return "spent-" + w.Nonce.String() }
func outcomeMark(w *warrant.Warrant) string { return "outcome-" + w.Nonce.String() }
func rejectedMark(b *bundle.Bundle) string  { return "rejected-" + b.Fingerprint.String() }
func historyMark(b *bundle.Bundle) string   { return "history-" + b.Fingerprint.String() }

// contestedMark says that some revision of the case was rejected.
func contestedMark(b *bundle.Bundle) string { return "contested-" + b.Manifest.Case.String() }

func releasedMark(b *bundle.Bundle, action int) string {
	return "released-" + b.Fingerprint.String() + "-" + strconv.Itoa(action)
}

// A Folder is a memory on disk, with a file for each mark. Creating a file
// exclusively settles a race, so there is no lock for a killed process to leave.
type Folder string

// OpenFolder makes the folder if it is not there.
func OpenFolder(dir string) (Folder, error) {
	err := os.MkdirAll(dir, 0o700)
	if err == nil {
		err = syncFolder(filepath.Dir(filepath.Clean(dir)))
	}
	return Folder(dir), blameMemory(err)
}

// Mark implements [Memory]. A mark that could not be written in full stays, so a failure can lose an action but never repeat one.
func (f Folder) Mark(name string, content []byte) (bool, error) {
	file, err := os.OpenFile(filepath.Join(string(f), name), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if errors.Is(err, fs.ErrExist) {
		return false, nil
	}
	if err == nil {
		_, err = file.Write(content)
		err = errors.Join(err, file.Sync(), file.Close(), syncFolder(string(f)))
	}
	return err == nil, blameMemory(err)
}

// Recall implements [Memory].
func (f Folder) Recall(name string) ([]byte, bool, error) {
	content, err := os.ReadFile(filepath.Join(string(f), name))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, false, nil
	}
	return content, err == nil, blameMemory(err)
}

func syncFolder(path string) error {
	if runtime.GOOS == "windows" {
		return nil // it cannot sync a folder, and has no need to
	}
	dir, err := os.Open(path)
	if err != nil {
		return err
	}
	return errors.Join(dir.Sync(), dir.Close())
}

func blameMemory(err error) error {
	if err != nil {
		return fmt.Errorf("the gateway's state: %w", err)
	}
	return nil
}
