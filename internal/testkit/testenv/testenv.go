// Package testenv lets a test ask for something that a machine with only Go may
// lack. The test skips without it, except in CI, where nothing may skip.
// "go test -short" needs only Go and sh, and leaves out what is slow.
package testenv

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"golang.org/x/text/language"
	"golang.org/x/text/message"
)

// Slow leaves a test out of "go test -short".
func Slow(t testing.TB) {
	t.Helper()
	if testing.Short() {
		t.Skip("this test is not in the short tier")
	}
}

// Program returns the path of the first of names that is installed.
func Program(t testing.TB, names ...string) string {
	t.Helper()
	if names[0] != "sh" {
		Slow(t)
	}
	for _, name := range names {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	Missing(t, names[0]+" on the PATH")
	return ""
}

// DataDir returns the folder of real data, which is kept outside the
// repository: $EXHIBIT_DATA, or else ../shared/data.
func DataDir() string {
	return cmp.Or(os.Getenv("EXHIBIT_DATA"), filepath.Join(Root(), "..", "shared", "data"))
}

// Data returns the path of a file in [DataDir].
func Data(t testing.TB, name string) string {
	t.Helper()
	Slow(t)
	path := filepath.Join(DataDir(), name)
	if _, err := os.Stat(path); err != nil {
		Missing(t, path)
	}
	return path
}

// Root returns the repository's top folder.
func Root() string {
	_, file, _, _ := runtime.Caller(0)
	return filepath.Join(filepath.Dir(file), "..", "..", "..")
}

// Missing ends a test that cannot run without what it names.
func Missing(t testing.TB, what string) {
	t.Helper()
	if os.Getenv("CI") != "" {
		t.Fatalf("this test needs %s, and may not skip when CI is set", what)
	}
	t.Skipf("this test needs %s", what)
}

// Read returns a file of the repository, by its path from the top.
func Read(t testing.TB, path string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(Root(), path))
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

// Documented fails the test unless a page under docs says what was measured, however its lines
// are broken. Numbers are written as the docs do, with commas.
func Documented(t testing.TB, page, format string, figures ...any) {
	t.Helper()
	// The space keeps "7 of 10" from passing for a part of "17 of 10".
	want := " " + message.NewPrinter(language.English).Sprintf(format, figures...)
	if !strings.Contains(strings.Join(strings.Fields(Read(t, "docs/"+page)), " "), want) {
		t.Errorf("docs/%s does not say %q", page, want)
	}
}
