package recording

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"exhibit/bundle"
	"exhibit/internal/base/lazyregexp"
)

// entryPath matches the end of the path of an entry, and of what a killed process left of one.
var entryPath = lazyregexp.New(`(?:^|/)([0-9a-f]{2}/(?:[0-9a-f]{62}|\.exhibit-[0-9]+\.tmp))$`)

// A Sought says which recorded replies are wanted.
type Sought struct {
	// Cases selects the replies that these cases sealed.
	Cases []*bundle.Case
	// Mentions selects other replies by their text, since a run that was stopped has sealed none of its replies.
	Mentions func(text string) bool
}

// Find returns the paths of the sought entries under a folder, or of all entries if s is nil.
// Files that no store wrote are left out, whatever they hold.
func Find(dir string, s *Sought) (paths []string, err error) {
	if dir, err = filepath.EvalSymlinks(dir); errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	sealed := map[string]bool{}
	if s != nil {
		for _, c := range s.Cases {
			for _, a := range c.Agents() {
				for i := range a.Calls {
					sealed[nameOf(bundle.Sum([]byte(a.Calls[i].Prompt.Value)))] = true
				}
			}
		}
	}
	err = filepath.WalkDir(dir, func(path string, e fs.DirEntry, err error) error {
		name := entryPath().FindStringSubmatch(filepath.ToSlash(path))
		if err != nil || name == nil || !e.Type().IsRegular() {
			return err
		}
		if s != nil && !sealed[name[1]] {
			data, err := os.ReadFile(path)
			// A reply is JSON within JSON, which doubles each backslash twice.
			if err != nil || !s.Mentions(string(backslashes().ReplaceAllLiteral(bytes.ToValidUTF8(data, nil), []byte(`\`)))) {
				return err
			}
		}
		paths = append(paths, path)
		return nil
	})
	return paths, err
}

var backslashes = lazyregexp.New(`\\+`)
