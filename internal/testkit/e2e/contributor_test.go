package e2e

import (
	"crypto/sha256"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"exhibit/internal/testkit/testenv"
)

// A clone is a copy of the source, in which a guide can be followed.
type clone struct {
	*testing.T
	dir, home string
}

// newClone always uses the same folder, since Go's cache goes by a package's path.
func newClone(t *testing.T) clone {
	cache, err := os.UserCacheDir()
	if err != nil {
		t.Fatal(err)
	}
	c := clone{t, filepath.Join(cache, "exhibit", fmt.Sprintf("clone-%.8x", sha256.Sum256([]byte(testenv.Root())))), t.TempDir()}
	remove := func() { _ = os.RemoveAll(c.dir) } // what is left fails the next copy
	remove()
	t.Cleanup(remove)
	for _, folder := range []string{"bundle", "cmd", "contracts", "internal", "site", "verifier", "wasm"} {
		if err := os.CopyFS(filepath.Join(c.dir, folder), os.DirFS(filepath.Join(testenv.Root(), folder))); err != nil {
			t.Fatal(err)
		}
	}
	for _, name := range []string{"go.mod", "go.sum"} {
		c.create(name, testenv.Read(t, name))
	}
	return c
}

func (c clone) create(path, text string) { write(c.T, filepath.Join(c.dir, path), []byte(text)) }

func (c clone) insert(path, after, line string) {
	text := string(read(c.T, filepath.Join(c.dir, path)))
	if strings.Count(text, after+"\n") != 1 {
		c.Fatalf("%s does not have one line %q", path, after)
	}
	c.create(path, strings.Replace(text, after+"\n", after+"\n"+line+"\n", 1))
}

// run keeps Exhibit, but not Go, out of the user's own folders.
func (c clone) run(command string) (string, error) {
	cmd := exec.CommandContext(c.Context(), testenv.Program(c, "sh"), "-c", command)
	cmd.Dir = c.dir
	if !strings.HasPrefix(command, "go ") {
		cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + c.home}
	}
	out, err := cmd.CombinedOutput()
	return string(out), err
}

func (c clone) mustRun(command string) string {
	out, err := c.run(command)
	if err != nil || strings.Contains(out, "no tests to run") {
		c.Fatalf("%s: %v\n%s", command, err, out)
	}
	return out
}

// listDigest does by hand what the guide says in words.
func (c clone) listDigest(command string) {
	out, _ := c.run(command)
	asked := regexp.MustCompile(`add (\w+) to builtinRules`).FindStringSubmatch(out)
	if asked == nil {
		c.Fatalf("%s names no digest:\n%s", command, out)
	}
	c.insert("internal/triage/carry.go", "var builtinRules = []string{", fmt.Sprintf("\t%q,", asked[1]))
}

func TestTheContributorsGuide(t *testing.T) {
	testenv.Slow(t)
	c, guide, last := newClone(t), testenv.Read(t, "docs/guides/contributor.md"), ""
	for _, block := range regexp.MustCompile("(?s)```(\\w+)\n(.*?)\n```").FindAllStringSubmatch(guide, -1) {
		lines := strings.Split(block[2], "\n")
		_, path, _ := strings.Cut(lines[0], " ")
		switch block[1] {
		case "sh":
			for _, command := range lines {
				if strings.Contains(command, "TheBuiltinRulesAreListed") {
					c.listDigest(command)
				}
				last = c.mustRun(command)
			}
		case "diff":
			c.insert(path, lines[1][1:], lines[2][1:])
		default:
			c.create(path, strings.Join(lines[1:], "\n")+"\n")
		}
	}
	promised := regexp.MustCompile(`The report has the finding "(.+)"`).FindStringSubmatch(guide)
	if promised == nil || !strings.Contains(last, promised[1]) {
		t.Errorf("the guide promises %q, and the report is:\n%s", promised, last)
	}
}
