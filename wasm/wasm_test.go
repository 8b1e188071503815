package wasm_test

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"exhibit/bundle"
	"exhibit/internal/corpus"
	"exhibit/internal/need"
	"exhibit/wasm"
	"exhibit/wasm/harness"
	"exhibit/wasm/protocol"
)

func TestModuleIsWhatItsSourceGives(t *testing.T) {
	mod, _ := os.ReadFile(filepath.Join(need.Root(), "go.mod"))
	if !bytes.Contains(mod, []byte("\ngo "+strings.TrimPrefix(runtime.Version(), "go")+"\n")) {
		need.Missing(t, "the very version of Go that go.mod names")
	}
	t.Parallel()
	cmd := exec.Command("go", "run", "./wasm/build", "-check")
	cmd.Dir = need.Root()
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
}

func TestModuleIsWithinItsBudget(t *testing.T) {
	if len(wasm.Module) > 3_300_000 {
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

func TestModuleAgreesWithNativeCode(t *testing.T) {
	t.Parallel()
	vectors, err := corpus.Read(filepath.Join(need.Root(), "testdata", "corpus"))
	if err != nil {
		t.Fatal(err)
	}
	cache := t.TempDir()
	if dir, err := os.UserCacheDir(); err == nil {
		cache = filepath.Join(dir, "exhibit", "wazero")
	}
	module, err := harness.Start(t.Context(), cache)
	if err != nil {
		t.Fatal(err)
	}
	defer module.Close(t.Context())

	var native protocol.Handler
	both := func(name string, r protocol.Request, file []byte) (response protocol.Response) {
		request, _ := json.Marshal(r)
		got, err := module.Handle(t.Context(), request, file)
		if want := native.Handle(request, file); err != nil || !bytes.Equal(got, want) {
			t.Fatalf("%s: %v\nmodule: %.2000s\nnative: %.2000s", name, err, got, want)
		}
		if err := json.Unmarshal(got, &response); err != nil {
			t.Fatal(err)
		}
		return response
	}
	for _, v := range vectors {
		r := both(v.Name, protocol.Request{
			Trust: v.Trust, Policy: v.Policy, Now: corpus.Now.Unix(), AllowWithheld: v.AllowWithheld, BundleOnly: v.BundleOnly,
		}, v.Data)
		if r.Report == nil || r.Report.Result != v.Result || v.Check != "" && r.Report.Check(v.Check).Result != v.Result {
			t.Errorf("%s: %s %+v", v.Name, r.Error, r.Report)
		}
		// The records of the case before must not outlive it.
		if records := both(v.Name, protocol.Request{Record: 1}, nil); (records.HTML != "") != strings.Contains(r.HTML, `id="records"`) {
			t.Errorf("%s: records are served for a case that is not shown, or not for one that is", v.Name)
		}
	}
	if r := both("bad key", protocol.Request{Trust: []byte("nonsense")}, vectors[0].Data); r.Error == "" || r.State != "" {
		t.Errorf("a trust file that cannot be read gives %+v", r)
	}
}
