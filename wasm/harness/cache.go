package harness

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"exhibit/bundle"
	"exhibit/internal/base/files"
)

// A Cache keeps the module's machine code between runs. wazero runs whatever it
// finds in its own cache, and cache folders get shared and restored from other
// CI jobs. So the code is used only if it has the digest in a receipt, which is
// kept where the reader's trust is.
type Cache struct{ Code, Receipt string }

// UserCache returns the user's own, or the zero Cache, which keeps nothing.
func UserCache() Cache {
	cache, cacheErr := os.UserCacheDir()
	config, configErr := os.UserConfigDir()
	if cacheErr != nil || configErr != nil {
		return Cache{}
	}
	return Cache{Code: filepath.Join(cache, "exhibit", "module.compiled"), Receipt: filepath.Join(config, "exhibit", "module.receipt")}
}

// Start is like [Start]. Trouble with the cache costs only time.
func (c Cache) Start(ctx context.Context) (h *Harness, err error) {
	err = c.Lend(ctx, func(dir string) error {
		h, err = Start(ctx, dir)
		return err
	})
	return h, err
}

// Lend calls compile with a folder for wazero's cache and, if that fails, with "".
func (c Cache) Lend(ctx context.Context, compile func(dir string) error) error {
	// wazero gets a private copy, which cannot change once it has been hashed.
	dir, err := os.MkdirTemp("", "exhibit-wazero-")
	if err != nil {
		return compile("")
	}
	defer os.RemoveAll(dir)
	restored := c.restore(dir)
	if err = compile(dir); err != nil && ctx.Err() == nil {
		return compile("")
	}
	c.keep(dir, restored)
	return err
}

// restore returns the name of the file that it put in dir, or "". wazero names
// it for the module, the processor and its own version, so a stale one lies unused.
func (c Cache) restore(dir string) string {
	receipt, _ := os.ReadFile(c.Receipt)
	digest, name, _ := strings.Cut(strings.TrimSpace(string(receipt)), " ")
	code, err := os.ReadFile(c.Code)
	if err != nil || bundle.Sum(code).String() != digest || !filepath.IsLocal(name) {
		return ""
	}
	path := filepath.Join(dir, name)
	if os.MkdirAll(filepath.Dir(path), 0o700) != nil || os.WriteFile(path, code, 0o600) != nil {
		_ = os.Remove(path)
		return ""
	}
	return name
}

// keep saves what wazero has just compiled into dir, if anything.
func (c Cache) keep(dir, restored string) {
	names, _ := fs.Glob(os.DirFS(dir), "*/*")
	for _, name := range names {
		if name == restored || c == (Cache{}) {
			continue
		}
		if code, err := os.ReadFile(filepath.Join(dir, name)); err == nil && put(c.Code, code) {
			put(c.Receipt, []byte(bundle.Sum(code).String()+" "+name+"\n"))
		}
	}
}

func put(path string, data []byte) bool {
	return os.MkdirAll(filepath.Dir(path), 0o700) == nil && files.Write(path, data) == nil
}
