// Command dist writes a release: an archive for each target, verify.html, replay.html
// and SHA256SUMS. The same commit gives the same bytes. Run it through "make dist".
package main

import (
	"errors"
	"flag"
	"fmt"
	"log"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"exhibit/bundle"
	"exhibit/internal/base/release"
	"exhibit/site"
	"exhibit/wasm/replay/page"
)

const sumsName = "SHA256SUMS"

func main() {
	out := flag.String("o", "dist", "write to this `folder`")
	flag.Parse()
	log.SetFlags(0)
	if err := run(*out, flag.Args()); err != nil {
		log.Fatal(err)
	}
}

func run(out string, targets []string) error {
	if len(targets) == 0 {
		return errors.New("name at least one target, such as linux/amd64")
	}
	if err := clean(out); err != nil {
		return err
	}
	log.Println("building", page.Name)
	replay, err := page.Build(".")
	if err != nil {
		return err
	}
	files := map[string][]byte{bundle.VerifierPath: site.VerifyPage(), page.Name: replay}
	for _, text := range targets {
		system, arch, ok := strings.Cut(text, "/")
		if !ok {
			return fmt.Errorf("%q is not a target, such as linux/amd64", text)
		}
		log.Println("building", text)
		name, archive, err := target{system, arch}.archive()
		if err != nil {
			return fmt.Errorf("%s: %w", text, err)
		}
		files[name] = archive
	}
	var sums []byte
	for _, name := range slices.Sorted(maps.Keys(files)) {
		sums = fmt.Appendf(sums, "%s  %s\n", bundle.Sum(files[name]), name)
		if err := os.WriteFile(filepath.Join(out, name), files[name], 0o644); err != nil {
			return err
		}
	}
	return os.WriteFile(filepath.Join(out, sumsName), sums, 0o644)
}

// clean removes an earlier release's files, and no others.
func clean(out string) error {
	entries, _ := os.ReadDir(out)
	for _, e := range entries {
		name := e.Name()
		if name == sumsName || name == bundle.VerifierPath || name == page.Name || strings.HasPrefix(name, "exhibit-") && !e.IsDir() {
			if err := os.Remove(filepath.Join(out, name)); err != nil {
				return err
			}
		}
	}
	return os.MkdirAll(out, 0o755)
}

type target struct{ system, arch string }

// goTool fixes every setting that changes what Go builds. A value that is merely
// empty would give way to one from "go env -w".
func (t target) goTool(args ...string) ([]byte, error) {
	cmd := exec.Command("go", args...)
	cmd.Env = append(os.Environ(), "GOOS="+t.system, "GOARCH="+t.arch, "GOTOOLCHAIN="+runtime.Version(), "CGO_ENABLED=0",
		"GOAMD64=v1", "GOARM64=v8.0", "GOFIPS140=off", "GOEXPERIMENT=,", "GOWORK=off", "GOFLAGS=-mod=readonly -buildvcs=false -trimpath")
	cmd.Stderr = os.Stderr
	return cmd.Output()
}

func (t target) archive() (name string, data []byte, err error) {
	dir, err := os.MkdirTemp("", "exhibit-dist-")
	if err != nil {
		return "", nil, err
	}
	defer os.RemoveAll(dir)
	program, suffix, pack := "exhibit", ".tar.gz", packTar
	if t.system == "windows" {
		program, suffix, pack = "exhibit.exe", ".zip", packZIP
	}
	if _, err := t.goTool("build", "-ldflags=-s -w -buildid=", "-o", filepath.Join(dir, program), "./cmd/exhibit"); err != nil {
		return "", nil, err
	}
	files, err := t.companions()
	if err != nil {
		return "", nil, err
	}
	if files[program], err = os.ReadFile(filepath.Join(dir, program)); err != nil {
		return "", nil, err
	}
	name = fmt.Sprintf("exhibit-%s-%s-%s", release.Version, t.system, t.arch)
	data, err = pack(name, files, program)
	return name + suffix, data, err
}
