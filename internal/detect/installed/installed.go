// Package installed keeps the ZIPs of Sigma rules that a user has installed.
//
// Each ZIP is stored unchanged and named by its SHA-256, so that a case which names one can still be replayed after an
// update. One small file says which ZIP is in use. That file is replaced last, and atomically.
package installed

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"exhibit/bundle"
	"exhibit/internal/base/files"
	"exhibit/internal/detect/sigma"
)

// A Folder is the path where the ZIPs are kept. It need not exist yet.
type Folder string

const inUseFile = "in-use.json"

// A Release is the ZIP that is in use.
type Release struct {
	SHA256 bundle.Digest `json:"sha256"`
	// From is the host or the file that the ZIP came from. It is never a whole URL, which may hold a key.
	From      string    `json:"from"`
	Installed time.Time `json:"installed"`
}

// Path returns where the ZIP with a digest is kept.
func (f Folder) Path(digest bundle.Digest) string {
	return filepath.Join(string(f), digest.String()+".zip")
}

// InUse returns the release that is in use, or nil if no rules are installed.
func (f Folder) InUse() (*Release, error) {
	path := filepath.Join(string(f), inUseFile)
	text, err := files.ReadText(path, files.Small)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	var r Release
	if json.Unmarshal(text, &r) != nil || r.SHA256 == (bundle.Digest{}) {
		return nil, fmt.Errorf("%s is damaged", path)
	}
	return &r, nil
}

// Read returns the ZIP with a digest, after checking that it still has that digest.
func (f Folder) Read(digest bundle.Digest) ([]byte, error) {
	data, err := files.ReadWhole(f.Path(digest), sigma.MaxZIPSize)
	if err == nil && bundle.Sum(data) != digest {
		return nil, fmt.Errorf("%s is damaged: its SHA-256 is no longer the one that it is named by", f.Path(digest))
	}
	return data, err
}

// Install stores a ZIP, and makes it the one in use. The earlier ones are kept.
func (f Folder) Install(data []byte, from string, now time.Time) error {
	r := Release{bundle.Sum(data), from, now.UTC().Truncate(time.Second)}
	text, err := json.Marshal(r)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(string(f), 0o700); err != nil {
		return err
	}
	if err := files.Write(f.Path(r.SHA256), data); err != nil {
		return err
	}
	return files.Write(filepath.Join(string(f), inUseFile), append(text, '\n'))
}

// Kept returns the digests of all the ZIPs, in order.
func (f Folder) Kept() (digests []bundle.Digest, _ error) {
	entries, err := os.ReadDir(string(f))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	for _, entry := range entries {
		var digest bundle.Digest
		if name, isZIP := strings.CutSuffix(entry.Name(), ".zip"); isZIP && digest.UnmarshalText([]byte(name)) == nil {
			digests = append(digests, digest)
		}
	}
	return digests, err
}

// Remove deletes what Install wrote, and nothing else. It returns the number of ZIPs.
func (f Folder) Remove() (int, error) {
	if err := os.Remove(filepath.Join(string(f), inUseFile)); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return 0, err
	}
	digests, err := f.Kept()
	for _, digest := range digests {
		err = errors.Join(err, os.Remove(f.Path(digest)))
	}
	_ = os.Remove(string(f)) // it stays if the user keeps anything else there
	return len(digests), err
}
