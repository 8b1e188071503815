package e2e

import (
	"os"
	"os/exec"
	"strings"
	"testing"

	"exhibit/internal/testkit/testenv"
)

func TestTheChainDemoTellsTheWholeStoryTwice(t *testing.T) {
	testenv.Slow(t)
	testenv.Program(t, "sh")
	t.Parallel()
	bin, story := t.TempDir(), t.TempDir()
	run := func(args ...string) string {
		cmd := exec.Command(args[0], args[1:]...)
		cmd.Dir, cmd.Env = testenv.Root(), append(os.Environ(), "PATH="+bin+string(os.PathListSeparator)+os.Getenv("PATH"))
		out, err := cmd.CombinedOutput()
		if err != nil {
			t.Fatalf("%v\n%s", err, out)
		}
		return string(out)
	}
	run("go", "build", "-buildvcs=false", "-ldflags=-s -w", "-o", bin, "./cmd/exhibit", "./cmd/devnet")
	for _, transactions := range []int{4, 0} {
		out := run("sh", "scripts/demo-chain.sh", story, "127.0.0.1:0")
		if strings.Count(out, "Sent the transaction") != transactions || strings.Contains(out, "needs an approval") != (transactions > 0) ||
			!strings.Contains(out, "the decision stands there as finalised, with the digest of a review in this copy") {
			t.Errorf("want %d transactions:\n%s", transactions, out)
		}
	}
}
