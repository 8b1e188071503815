//go:build unix

package main

import (
	"bytes"
	"cmp"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/ethereum/go-ethereum/common/hexutil"
	"github.com/ethereum/go-ethereum/crypto"
	"github.com/ethereum/go-ethereum/ethclient"

	"exhibit/bundle"
	"exhibit/internal/attest/devnet"
	"exhibit/internal/testkit/chaintest"
	"exhibit/internal/testkit/testenv"
	"exhibit/internal/testkit/tsatest"
	"exhibit/verifier"
)

var (
	kills    = flag.Int("kills", 11, "how many commands TestKilledAtRandom kills")
	killSeed = flag.Uint64("kill-seed", 1, "the seed of its signals and moments")
)

func showsAPart(b *bundle.Bundle) bool {
	withheld := 0
	for _, n := range b.Withheld {
		withheld += n
	}
	return withheld < b.Manifest.Parts
}

// A victim is a command that writes to the folder "out".
type victim struct {
	name, args string
	// from is the site that "out" starts as a copy of, if any.
	from string
	// The job is done with that many revisions, and that many addenda in all the bundles and pages.
	revisions, addenda int
}

// TestKilledAtRandom is for what a failing disk in one process cannot show. For
// a long run: go test ./cmd/exhibit -run Killed -v -kills 200
func TestKilledAtRandom(t *testing.T) {
	testenv.Slow(t)
	d := newDesk(t)
	authority := httptest.NewServer(tsatest.New())
	defer authority.Close()
	node, _ := chaintest.Devnet(t, devnet.Options{})
	chain := must(ethclient.Dial(node.Endpoint.URL()))
	defer chain.Close()
	paid := func() uint64 {
		return must(chain.PendingNonceAt(t.Context(), crypto.PubkeyToAddress(node.Submitter.PublicKey)))
	}
	d.env = append(d.env, "EXHIBIT_ETH_KEY="+hexutil.Encode(crypto.FromECDSA(node.Submitter)))

	d.exhibit("run first.csv -o small")
	d.exhibit("publish small -o wide --show records")
	must(0, os.CopyFS(d.path("grown"), os.DirFS(d.path("small"))))
	d.exhibit("run second.csv -o grown")
	d.write("work.yaml", []byte("title: Synthetic\n"))
	first := "out/" + bundle.BundlePath(d.log("small").Entries[0].Case)
	victims := []victim{
		{"run", "run first.csv -o out", "", 4, 0},
		{"run again", "run second.csv -o out", "small", 8, 0},
		{"run --change-key", "run second.csv -o out --key next.key --change-key", "small", 8, 0},
		{"anchor --tsa", "anchor out --tsa " + authority.URL, "small", 4, 8},
		{"anchor", fmt.Sprintf("anchor out --rpc %s --contract %s", node.Endpoint.URL(), node.Contract), "", 4, 8},
		{"review", "review " + first + " --approve --name Ada --key reviewer.key", "small", 4, 2},
		{"examine", "examine " + first + " --work work.yaml --examiner Kim", "small", 5, 0},
		{"erase", "erase " + first + " --reason Retention", "small", 4, 0},
		{"publish", "publish grown -o out", "", 8, 0},
		{"publish less", "publish grown -o out", "wide", 8, 0},
		{"publish --change-key", "publish grown -o out --key next.key --change-key", "wide", 8, 0},
	}

	random, took, states := rand.New(rand.NewPCG(*killSeed, 0)), map[string]time.Duration{}, map[string]int{}
	for killed, round := 0, 0; killed < *kills; round++ {
		if round > 10**kills {
			t.Fatalf("only %d of %d signals came in time", killed, round)
		}
		v := victims[killed%len(victims)]
		must(0, os.RemoveAll(d.path("out")))
		if v.from != "" {
			must(0, os.CopyFS(d.path("out"), os.DirFS(d.path(v.from))))
		} else if v.name == "anchor" {
			d.exhibit("run first.csv -o out") // a root that the chain does not have
		}
		// A commit takes a small part of the time, so most signals wait for a sign of one.
		sign := []string{"", bundle.StagingDir, bundle.NextLogPath, bundle.NextLogPath}[random.IntN(4)]
		signal := []syscall.Signal{syscall.SIGKILL, syscall.SIGKILL, syscall.SIGKILL, syscall.SIGINT, syscall.SIGTERM}[random.IntN(5)]
		whole := cmp.Or(took[v.name], 100*time.Millisecond)
		span := map[string]time.Duration{"": whole, bundle.StagingDir: whole / 2, bundle.NextLogPath: time.Millisecond}[sign]
		delay := time.Duration(random.Float64() * float64(span))
		t.Logf("%s: %v, %v after %q", v.name, signal, delay, sign)

		before, shown, nonce := d.log("out"), d.copies("out", bundle.CasesDir), paid()
		if d.kill(v.args, sign, delay, signal) {
			killed++
			states[d.state(before)]++
		}
		d.checkKilled(v, before, shown)
		sealed, start := d.log("out"), time.Now()
		d.exhibit(v.args)
		took[v.name] = time.Since(start)
		if d.checkFinished(v, sealed); v.name == "anchor" && paid() != nonce+1 {
			t.Fatalf("%d transactions were paid for", paid()-nonce)
		}
	}
	t.Logf("what the kills left: %v", states)
}

// kill reports whether the signal is what ended the command.
func (d *desk) kill(args, sign string, delay time.Duration, signal syscall.Signal) bool {
	cmd, done := d.command(args), make(chan struct{})
	must(0, cmd.Start())
	go func() { _ = cmd.Wait(); close(done) }()
	// It spins where a sleep would outlast the commit.
	for ended := false; !ended && sign != "" && !d.has("out", sign); {
		select {
		case <-done:
			ended = true
		default:
			if !d.has("out", bundle.StagingDir) {
				time.Sleep(time.Millisecond)
			}
		}
	}
	start := time.Now()
	for time.Sleep(delay - 2*time.Millisecond); time.Since(start) < delay; {
		runtime.Gosched()
	}
	_ = cmd.Process.Signal(signal)
	<-done
	code := cmd.ProcessState.ExitCode()
	if code != -1 && code != exitInterrupted && code != exitPass {
		d.Fatalf("exit code %d: %s", code, cmd.Stderr)
	}
	return code != exitPass
}

func (d *desk) state(before *bundle.Log) string {
	switch {
	case d.has("out", bundle.NextLogPath):
		return "a commit under way"
	case d.has("out", bundle.StagingDir):
		return "staged files"
	case len(d.log("out").Entries) > len(before.Entries):
		return "a longer log"
	}
	return "the same log"
}

func (d *desk) checkKilled(v victim, before *bundle.Log, shown map[string]*bundle.Bundle) {
	// Until its first commit a site is not established, but nor is it altered. The same goes for one that is half erased.
	isSettled := d.has("out", bundle.LogPath) && (v.name != "erase" || !d.has("out", bundle.NextLogPath))
	if result, faults := d.audit("out"); isSettled && result != verifier.Pass ||
		verifier.IsSite(os.DirFS(d.path("out"))) && result == verifier.Fail {
		d.Fatalf("after the kill: %s %s", result, faults)
	}
	if !d.log("out").Extends(before) {
		d.Fatal("a sealed case is gone")
	}
	if !strings.HasPrefix(v.name, "publish") {
		return
	}
	now := d.copies("out", bundle.CasesDir)
	maps.Copy(now, d.copies("out", bundle.StagingDir))
	for name, b := range now {
		if showsAPart(b) && (shown[name] == nil || !bytes.Equal(b.Bytes(), shown[name].Bytes())) {
			d.Fatalf("%s shows more than before, and more than was asked", name)
		}
	}
}

func (d *desk) checkFinished(v victim, sealed *bundle.Log) {
	result, faults := d.audit("out")
	log, addenda := d.log("out"), 0
	for name, b := range d.copies("out", bundle.CasesDir) {
		if addenda += len(must(b.Addenda())); strings.HasPrefix(v.name, "publish") && showsAPart(b) {
			d.Fatalf("%s still shows a part", name)
		}
	}
	if result != verifier.Pass || !log.Extends(sealed) || len(log.Entries) != v.revisions || addenda != v.addenda || d.has("out", bundle.StagingDir) {
		d.Fatalf("the same command leaves %d revisions and %d addenda: %s %s", len(log.Entries), addenda, result, faults)
	}
	if erased := filepath.Base(bundle.BundlePath(log.Entries[0].Case)); v.name == "erase" && d.copies("out", bundle.CasesDir)[erased] != nil {
		d.Fatal("the erased case is still there")
	}
	for _, page := range must(filepath.Glob(d.path("out", bundle.CasesDir, "*.html"))) {
		if _, key, err := bundle.OpenPage(must(os.ReadFile(page))); err != nil || !bundle.SameKey(key, log.Signer) {
			d.Fatalf("%s is not signed with the log's key: %v", page, err)
		}
	}
}

func TestAReviewThatWasCutShortIsNotSignedTwice(t *testing.T) {
	d := newDesk(t)
	d.exhibit("run first.csv -o out")
	name := bundle.BundlePath(d.log("out").Entries[0].Case)
	review := "review out/" + name + " --approve --name Ada --key reviewer.key"
	unreviewed := must(os.ReadFile(d.path("out", name)))
	d.exhibit(review)
	// As a kill leaves it, just after the commit began.
	must(0, os.Mkdir(d.path("out", bundle.StagingDir), 0o700))
	must(0, os.Rename(d.path("out", name), d.path("out", bundle.StagedPath(name))))
	d.write("out/"+name, unreviewed)
	d.write("out/"+bundle.NextLogPath, must(os.ReadFile(d.path("out", bundle.LogPath))))
	if out := d.exhibit(review); !strings.Contains(out, "had this review already") {
		t.Error(out)
	}
}
