package e2e

import (
	"maps"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"exhibit/internal/testkit/testenv"
)

func goList(t *testing.T, env []string, args ...string) []string {
	t.Helper()
	cmd := exec.Command("go", append([]string{"list", "-buildvcs=false"}, args...)...)
	cmd.Dir, cmd.Env, cmd.Stderr = testenv.Root(), append(os.Environ(), env...), os.Stderr
	out, err := cmd.Output()
	if err != nil || len(out) == 0 {
		t.Fatalf("go list %v: %v", args, err)
	}
	return strings.Fields(string(out))
}

func TestImportGraph(t *testing.T) {
	checking := []string{"bundle", "verifier", "verifier/chain", "verifier/cover", "verifier/derive", "verifier/timestamp", "verifier/trust", "verifier/warrant"}
	rendering := append([]string{"internal/base/attack", "internal/base/display", "internal/detect/party", "internal/evidence/coverage", "site/report"}, checking...)
	documents := append([]string{"site/document", "internal/base/release"}, rendering...)
	for pattern, allowed := range map[string][]string{
		"./bundle":       {"bundle"},
		"./verifier/...": checking,
		"./site/report":  rendering,
		"./wasm/module":  append([]string{"wasm/protocol", "wasm/module"}, documents...),
		"./wasm/worker":  append([]string{"wasm/worker", "wasm", "internal/base/endpoint"}, documents...),
		"./site":         append([]string{"site", "wasm", "internal/base/parallel"}, documents...),
	} {
		for _, path := range goList(t, []string{"GOOS=wasip1", "GOARCH=wasm"}, "-deps", pattern) {
			if ours, ok := strings.CutPrefix(path, "exhibit/"); ok && !slices.Contains(allowed, ours) {
				t.Errorf("%s depends on %s", pattern, path)
			}
		}
	}
}

// layers has what each may import, of ours, besides itself. Data moves from evidence through
// detect and triage to bundle and site, and no import points forward along that line.
var layers = map[string]string{
	"bundle":            "",
	"verifier":          "bundle",
	"internal/base":     "bundle verifier/trust verifier/chain",
	"internal/evidence": "bundle internal/base",
	"internal/llm":      "bundle internal/base",
	"internal/detect":   "bundle internal/base internal/evidence verifier/derive",
	"internal/triage":   "bundle internal/base internal/evidence internal/detect internal/llm verifier",
	"site":              "bundle internal/base internal/evidence internal/detect/party internal/llm internal/triage verifier wasm",
	"wasm":              "bundle internal/base verifier site/report site/document",
	"wasm/replay":       "bundle internal/base internal/evidence internal/triage verifier site/report site/document wasm",
	"contracts":         "bundle internal/base verifier",
	"internal/audit":    "bundle internal/base verifier site wasm",
	"internal/attest":   "bundle internal/base internal/audit verifier site contracts",
	"cmd":               "bundle internal verifier site wasm contracts",
}

func TestLayers(t *testing.T) {
	isIn := func(path, folder string) bool { return strings.HasPrefix(path+"/", folder+"/") }
	const edges = `{{$from := .ImportPath}}{{$from}}>{{range .Imports}} {{$from}}>{{.}}{{end}}`
	for _, edge := range goList(t, nil, "-f", edges, "./...") {
		from, to, _ := strings.Cut(strings.TrimPrefix(edge, "exhibit/"), ">")
		if slices.ContainsFunc([]string{"internal/testkit", "scripts", "examples", "second-opinion"}, func(free string) bool { return isIn(from, free) }) {
			continue
		}
		own := slices.DeleteFunc(slices.Collect(maps.Keys(layers)), func(layer string) bool { return !isIn(from, layer) })
		if len(own) == 0 {
			t.Fatalf("%s is in no layer", from)
		}
		innermost := slices.Max(own)
		allowed := append(strings.Fields(layers[innermost]), innermost)
		if to, isOurs := strings.CutPrefix(to, "exhibit/"); isOurs && !slices.ContainsFunc(allowed, func(layer string) bool { return isIn(to, layer) }) {
			t.Errorf("%s imports %s", from, to)
		}
	}
}

func TestNoProgramLinksTestSupport(t *testing.T) {
	for _, path := range goList(t, nil, "-deps", "./cmd/...", "./wasm/harness") {
		if strings.HasPrefix(path, "exhibit/internal/testkit/") || strings.HasPrefix(path, "exhibit/wasm/replay") {
			t.Errorf("%s is linked", path)
		}
	}
}

func TestVerifierHasNoFileOrNetworkOfItsOwn(t *testing.T) {
	for _, path := range goList(t, nil, "-f", `{{join .Imports "\n"}}`, "./bundle", "./verifier/...") {
		if first, _, _ := strings.Cut(path, "/"); slices.Contains([]string{"os", "net", "syscall"}, first) {
			t.Errorf("it imports %s", path)
		}
	}
}

func TestNoticesNameEveryModuleThatIsLinked(t *testing.T) {
	notices, err := os.ReadFile(testenv.Root() + "/THIRD_PARTY_NOTICES.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, module := range goList(t, nil, "-deps", "-f", "{{with .Module}}{{.Path}}{{end}}", "./cmd/exhibit", "./wasm/harness") {
		if module != "exhibit" && !strings.Contains(string(notices), "`"+module+"`") {
			t.Errorf("THIRD_PARTY_NOTICES.md lacks %s", module)
		}
	}
}
