package wasm_test

import (
	"bytes"
	"compress/gzip"
	"go/version"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"golang.org/x/mod/modfile"

	"exhibit/bundle"
	"exhibit/internal/testkit/testenv"
	"exhibit/wasm"
	"exhibit/wasm/harness"
)

func TestModuleIsWhatItsSourceGives(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	cmd := exec.Command("go", "run", "./wasm/build", "-check")
	cmd.Dir = testenv.Root()
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
}

func TestTheDocumentedCommandGivesTheModule(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	page, err := os.ReadFile(filepath.Join(testenv.Root(), "docs", "trusted-base.md"))
	command := regexp.MustCompile(`(?s)\nGOTOOLCHAIN=.*? -o verifier\.wasm \./wasm/module\n`).Find(page)
	if command == nil {
		t.Fatalf("the page has no such command (%v)", err)
	}
	out := filepath.Join(t.TempDir(), "verifier.wasm")
	cmd := exec.Command(testenv.Program(t, "sh"), "-c", strings.Replace(string(command), "-o verifier.wasm", `-o "$OUT"`, 1))
	cmd.Dir, cmd.Env = testenv.Root(), append(os.Environ(), "OUT="+out)
	if said, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, said)
	}
	built, _ := os.ReadFile(out)
	if shipped, err := harness.Code(); err != nil || !bytes.Equal(built, shipped) {
		t.Errorf("the command gives %s, and the module is %s (%v)", bundle.Sum(built), bundle.Sum(shipped), err)
	}
}

// Go 1.26.10 is the first with the mends to net/http and the rest of its library.
func TestToolchainIsPinnedToAMendedGo(t *testing.T) {
	text, _ := os.ReadFile(filepath.Join(testenv.Root(), "go.mod"))
	mod, err := modfile.Parse("go.mod", text, nil)
	if err != nil || mod.Toolchain == nil || version.Compare(mod.Toolchain.Name, "go1.26.10") < 0 {
		t.Fatalf("go.mod pins no mended toolchain (%v)", err)
	}
	z, _ := gzip.NewReader(strings.NewReader(wasm.Module))
	if module, _ := io.ReadAll(z); !bytes.Contains(module, []byte(mod.Toolchain.Name)) {
		t.Errorf("the module was not built with %s", mod.Toolchain.Name)
	}
}

func TestModuleIsWithinItsBudget(t *testing.T) {
	if len(wasm.Module) > 3_500_000 {
		t.Errorf("the module takes %d bytes", len(wasm.Module))
	}
}

func TestScriptsCanStandInAPage(t *testing.T) {
	for _, script := range []string{wasm.Boot(), wasm.SelfCheck(), wasm.Reader()} {
		if lower := strings.ToLower(script); strings.Contains(lower, "</script") || strings.Contains(lower, "<!--") ||
			strings.Contains(script, "\r") || bundle.IsPage([]byte(script)) {
			t.Errorf("a script would end its element, change its digest or pass for a page: %.60q", script)
		}
	}
}
