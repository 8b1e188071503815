package recording

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
)

// DefaultFolder returns a folder in the user's cache for the work that the paths stand for, such as
// a site. A reply is filed under the model's name, not the server's URL. So if all work shared one
// folder, one server's replies would be taken for those of another that uses the same name.
func DefaultFolder(paths ...string) (string, error) {
	cache, err := Cache()
	if err != nil {
		return "", err
	}
	h := sha256.New()
	for _, path := range paths {
		if path, err = filepath.Abs(path); err != nil {
			return "", err
		}
		h.Write([]byte(path + "\x00"))
	}
	return filepath.Join(cache, fmt.Sprintf("%x", h.Sum(nil)[:8])), nil
}

// Cache returns the folder that holds every default folder.
func Cache() (string, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", fmt.Errorf("there is no cache folder to keep the model's replies in: %w", err)
	}
	return filepath.Join(cache, "exhibit", "recordings"), nil
}
