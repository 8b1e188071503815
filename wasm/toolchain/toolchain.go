// Package toolchain is how the programs that make a release use Go's: the same source must give the same bytes.
package toolchain

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"
)

// A Tool runs the go command for one target, and returns its output.
type Tool func(args ...string) ([]byte, error)

// ForWASI runs in the repository at root, with the toolchain that go.mod pins, since each version gives other bytes.
func ForWASI(root string) Tool {
	return func(args ...string) ([]byte, error) {
		text, err := os.ReadFile(filepath.Join(root, "go.mod"))
		if err != nil {
			return nil, err
		}
		mod, err := modfile.Parse("go.mod", text, nil)
		if err != nil {
			return nil, err
		}
		cmd := exec.Command("go", args...)
		cmd.Env = append(os.Environ(), "GOOS=wasip1", "GOARCH=wasm", "CGO_ENABLED=0", "GOWASM=", "GOEXPERIMENT=", "GOFLAGS=-mod=readonly -buildvcs=false", "GOTOOLCHAIN="+mod.Toolchain.Name)
		cmd.Dir, cmd.Stderr = root, os.Stderr
		return cmd.Output()
	}
}

// Compile returns a main package as a WebAssembly reactor.
func Compile(root, main string, flags ...string) ([]byte, error) {
	dir, err := os.MkdirTemp("", "exhibit-module-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	out := filepath.Join(dir, "module.wasm")
	build := []string{"build", "-buildmode=c-shared", "-trimpath", "-ldflags=-s -w -buildid=", "-o", out}
	if _, err := ForWASI(root)(slices.Concat(build, flags, []string{main})...); err != nil {
		return nil, fmt.Errorf("cannot compile %s: %w", main, err)
	}
	return os.ReadFile(out)
}

// Pack returns a module gzipped.
func Pack(module []byte) []byte {
	// The level is valid and a buffer takes every write, so nothing here can fail.
	var packed bytes.Buffer
	z, _ := gzip.NewWriterLevel(&packed, gzip.BestCompression)
	_, _ = z.Write(module)
	_ = z.Close()
	return packed.Bytes()
}

var licenceName = regexp.MustCompile(`(?i)^(licen[cs]e|copying|notice|patents)`)

// Licences joins the licence files of every module that a main package links.
func Licences(tool Tool, main string) (text []byte, err error) {
	list, err := tool("list", "-deps", "-f", "{{with .Module}}{{if not .Main}}{{.Path}} {{.Version}}\t{{.Dir}}{{end}}{{end}}", main)
	if err != nil {
		return nil, err
	}
	for _, line := range slices.Compact(slices.Sorted(strings.Lines(string(list)))) {
		module, dir, _ := strings.Cut(strings.TrimSpace(line), "\t")
		entries, err := os.ReadDir(dir)
		if err != nil {
			return nil, err
		}
		entries = slices.DeleteFunc(entries, func(e os.DirEntry) bool { return e.IsDir() || !licenceName.MatchString(e.Name()) })
		if len(entries) == 0 {
			return nil, fmt.Errorf("%s has no licence file", module)
		}
		for _, e := range entries {
			licence, err := os.ReadFile(filepath.Join(dir, e.Name()))
			if err != nil {
				return nil, err
			}
			text = fmt.Appendf(text, "== %s: %s ==\n\n%s\n", module, e.Name(), licence)
		}
	}
	return text, nil
}
