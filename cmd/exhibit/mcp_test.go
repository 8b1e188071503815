package main

import (
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"exhibit/internal/testkit/testenv"
)

func snapshot(t *testing.T, dir string) map[string]string {
	t.Helper()
	files := map[string]string{}
	err := fs.WalkDir(os.DirFS(dir), ".", func(name string, _ fs.DirEntry, err error) error {
		data, _ := os.ReadFile(filepath.Join(dir, name))
		files[name] = string(data)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

func TestMCPOnlyReads(t *testing.T) {
	dir := t.TempDir()
	exhibit := func(args ...string) *exec.Cmd {
		cmd := exec.Command("exhibit", args...)
		cmd.Dir, cmd.Env = dir, append(os.Environ(), "HOME="+dir, "XDG_CONFIG_HOME="+dir, "XDG_CACHE_HOME="+dir, "TMPDIR="+dir)
		return cmd
	}
	if err := os.CopyFS(filepath.Join(dir, "host"), os.DirFS(filepath.Join(testenv.Root(), "cmd", "exhibit", "demo", "intrusion"))); err != nil {
		t.Fatal(err)
	}
	if out, err := exhibit("run", "host", "-o", "site").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	bundles, _ := filepath.Glob(filepath.Join(dir, "site", "cases", "*.zip"))
	before := snapshot(t, dir)
	for _, path := range []string{"host", bundles[0]} {
		session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(t.Context(), &mcp.CommandTransport{Command: exhibit("mcp", path)}, nil)
		if err != nil {
			t.Fatal(err)
		}
		questionCase(t, session)
		if err := session.Close(); err != nil {
			t.Errorf("it did not end well: %v", err)
		}
	}
	if !maps.Equal(before, snapshot(t, dir)) {
		t.Error("a file was written, changed or removed")
	}
}

func questionCase(t *testing.T, session *mcp.ClientSession) {
	t.Helper()
	var names []string
	for tool, err := range session.Tools(t.Context(), nil) {
		if err != nil || !tool.Annotations.ReadOnlyHint {
			t.Fatalf("%v: %+v", err, tool)
		}
		names = append(names, tool.Name)
	}
	if want := strings.Fields("count entity episode findings overview path process record search session similar timeline"); !slices.Equal(names, want) {
		t.Errorf("the tools are %q", names)
	}
	if c := session.InitializeResult().Capabilities; c.Resources != nil || c.Prompts == nil {
		t.Errorf("it must offer tools and a prompt: %+v", c)
	}
	method, err := session.GetPrompt(t.Context(), &mcp.GetPromptParams{Name: "investigate", Arguments: map[string]string{"question": "Who got in?"}})
	if err != nil || !strings.HasSuffix(method.Messages[0].Content.(*mcp.TextContent).Text, "Who got in?\n") {
		t.Fatalf("%v: %+v", err, method)
	}
	type arguments = map[string]any
	for _, call := range []struct {
		tool string
		arguments
		want string
	}{
		{"overview", nil, `"label":"TruePositive"`},
		{"findings", arguments{"after": 4}, "memory/hidden-process"},
		{"search", arguments{"text": "COMSVCS"}, `"matches":1`},
		{"search", arguments{"text": "$(touch made); rm -r host"}, `"matches":0`},
		{"record", arguments{"number": 1}, "budget-1.xlsx"},
		{"record", arguments{"number": 1, "path": "host/README.txt"}, "the arguments do not fit"},
		{"entity", arguments{"value": "203.0.113.47"}, "explorer.exe"},
		{"timeline", nil, `"earlier":0`},
		{"path", arguments{"from": "203.0.113.47", "to": "explorer.exe"}, `"length":2`},
		{"count", arguments{"by": "@kind"}, `"value":"windows-event"`},
		{"episode", nil, `"episode":1`},
		{"similar", nil, `"cases":[]`},
	} {
		result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: call.tool, Arguments: call.arguments})
		if err != nil {
			t.Fatal(err)
		}
		if text := result.Content[0].(*mcp.TextContent).Text; !strings.Contains(text, call.want) {
			t.Errorf("%s %v lacks %s: %.300s", call.tool, call.arguments, call.want, text)
		}
	}
	if _, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: "write_file"}); err == nil {
		t.Error("it took a call to a tool that it does not have")
	}
}
