package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"go.yaml.in/yaml/v3"

	"exhibit/internal/base/display"
	"exhibit/internal/testkit/testenv"
)

// commands are run once each, in this order, since the later ones change the site. $CASE is the one of median size.
var commands = []struct{ name, line string }{
	{"`verify` of a page", "$EXHIBIT verify $CASE.html"},
	{"`verify` at a URL", "$EXHIBIT verify $URL"},
	{"the Action", "env EXHIBIT=$EXHIBIT PATHS=$SITE TRUST=sealer.pub ALLOW_WITHHELD=false REPLAY=false ENGINE=native JUNIT=$OUT.xml GITHUB_OUTPUT=$OUT bash -eo pipefail action.sh"},
	{"`show`", "$EXHIBIT show $CASE.zip"},
	{"`export`", "$EXHIBIT export $CASE.zip -o $OUT.html"},
	{"`replay`", "$EXHIBIT replay $CASE.zip $INPUT"},
	{"`publish`", "$EXHIBIT publish $SITE -o $OUT --show records"},
	{"`train`", "$EXHIBIT train $INPUT -o $OUT --synthetic"},
	{"`examine`", "$EXHIBIT examine $CASE.zip --work work.yaml --examiner Bench"},
	{"`review`", "$EXHIBIT review $CASE.zip --approve --name Bench --key reviewer"},
	{"`anchor` of the site", "env EXHIBIT_ETH_KEY=$ACCOUNT $EXHIBIT anchor $SITE --rpc $RPC --contract $CONTRACT"},
	{"`erase`", "$EXHIBIT erase $CASE.zip --reason measured"},
}

func (b *bench) sites() error {
	incidents, rows := max(b.scaled(baseIncidents/10), 2), b.scaled(baseRows/10)
	return b.tenfold(display.Count(10*incidents, "incident"), [2]int{incidents, 10 * incidents}, rows)
}

func (b *bench) cases() error {
	rows := b.scaled(10_000)
	return b.tenfold("a case of "+display.Count(10*rows, "record"), [2]int{1, 1}, rows)
}

// tenfold times each command on a site of so many rows, and on one of ten times as many.
func (b *bench) tenfold(about string, incidents [2]int, rows int) error {
	names, stop, err := b.startChain()
	if err != nil {
		return err
	}
	defer stop()
	var taken [2][]usage
	for i, times := range []int{1, 10} {
		if taken[i], err = b.timeCommands(names, incidents[i], times*rows); err != nil {
			return err
		}
	}
	for i, c := range commands {
		printRatio(c.name+": "+about, taken[1][i], "a tenth", taken[0][i], linear)
		printPeak(taken[1][i], 1024)
	}
	return nil
}

func (b *bench) timeCommands(names map[string]string, incidents, rows int) (taken []usage, _ error) {
	dir := b.path("commands")
	defer os.RemoveAll(dir)
	site := filepath.Join(dir, "site")
	input, err := b.incidents(filepath.Join("commands", "input"), incidents, rows)
	if err == nil {
		_, err = b.sealing(input, site)()
	}
	cases, noCase := casesIn(site)
	if err := cmp.Or(err, noCase); err != nil {
		return nil, err
	}
	if err := b.writeCompanions(dir); err != nil {
		return nil, err
	}
	host := httptest.NewServer(http.FileServer(http.Dir(site)))
	defer host.Close()
	names["EXHIBIT"], names["INPUT"], names["SITE"], names["CASE"], names["URL"] = b.exhibit, input, site, cases[len(cases)/2], host.URL
	for i, c := range commands {
		names["OUT"] = fmt.Sprint("out", i)
		var args []string
		for word := range strings.FieldsSeq(c.line) {
			args = append(args, os.Expand(word, func(name string) string { return names[name] }))
		}
		cmd := b.command(args[0], args[1:]...)
		cmd.Dir = dir
		u, err := timed(cmd)
		if err != nil {
			return nil, err
		}
		taken = append(taken, u)
	}
	return taken, nil
}

// writeCompanions writes the other files that the commands name.
func (b *bench) writeCompanions(dir string) error {
	var action struct {
		Runs struct{ Steps []struct{ Run string } }
	}
	text, err := os.ReadFile(filepath.Join(testenv.Root(), "action.yml"))
	if err := cmp.Or(err, yaml.Unmarshal(text, &action)); err != nil {
		return err
	}
	sealer, err := b.command(b.exhibit, "key").Output()
	for name, text := range map[string]string{
		"action.sh": action.Runs.Steps[len(action.Runs.Steps)-1].Run, "sealer.pub": string(sealer), "work.yaml": "title: Looked at by an examiner\n",
	} {
		err = errors.Join(err, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
	}
	if err == nil {
		_, err = b.process("ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", filepath.Join(dir, "reviewer"))()
	}
	return err
}

// inSource is for Go and make, which need the user's own caches.
func (b *bench) inSource(program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(b.ctx, program, args...)
	cmd.Dir = testenv.Root()
	return cmd
}

// startChain runs a local chain in a process of its own, whose memory then counts towards no command's.
func (b *bench) startChain() (names map[string]string, stop func(), _ error) {
	if _, err := timed(b.inSource("go", "build", "-o", b.path("devnet"), "./cmd/devnet")); err != nil {
		return nil, nil, err
	}
	cmd := b.command(b.path("devnet"), "--addr", "127.0.0.1:0")
	out, err := cmd.StdoutPipe()
	if err := cmp.Or(err, cmd.Start()); err != nil {
		return nil, nil, err
	}
	stop = func() { _, _ = cmd.Process.Kill(), cmd.Wait() } // its chain is in memory
	var chain struct{ RPC, Contract, Key string }
	if err := json.NewDecoder(out).Decode(&chain); err != nil {
		stop()
		return nil, nil, fmt.Errorf("the local chain did not start: %w", err)
	}
	return map[string]string{"RPC": chain.RPC, "CONTRACT": chain.Contract, "ACCOUNT": chain.Key}, stop, nil
}
