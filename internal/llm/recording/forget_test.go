package recording

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"exhibit/bundle"
	"exhibit/internal/llm"
)

func TestACasesRepliesAreFoundSealedOrNot(t *testing.T) {
	dir, paths := t.TempDir(), map[string]string{}
	store := &Store{dir: filepath.Join(dir, "repeat-1")}
	for prompt, reply := range map[string]string{"sealed": `{}`, "unsealed": `{"account":"corp\\alice"}`, "another's": `{"account":"corp\\bob"}`} {
		at := bundle.Sum([]byte(prompt))
		if err := store.write(entry{Address: at, Reply: llm.Reply{Text: reply}}); err != nil {
			t.Fatal(err)
		}
		paths[prompt] = filepath.Join(store.dir, nameOf(at))
	}
	for what, name := range map[string]string{"half written": ".exhibit-123.tmp", "the user's": "notes.txt"} {
		paths[what] = filepath.Join(filepath.Dir(paths["sealed"]), name)
		if err := os.WriteFile(paths[what], []byte(`corp\\\\alice`), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	c := new(bundle.Case)
	c.Triage.Agent.Calls = []bundle.Call{{Prompt: bundle.Hold[bundle.Text]("sealed")}}
	ours := &Sought{Cases: []*bundle.Case{c}, Mentions: func(text string) bool { return strings.Contains(text, `corp\alice`) }}
	for sought, want := range map[*Sought][]string{ours: {"sealed", "unsealed", "half written"}, nil: {"sealed", "unsealed", "half written", "another's"}} {
		found, err := Find(dir, sought)
		for what, path := range paths {
			path, _ = filepath.EvalSymlinks(path)
			if err != nil || slices.Contains(found, path) != slices.Contains(want, what) {
				t.Errorf("%s: found %v, %v", what, found, err)
			}
		}
	}
}
