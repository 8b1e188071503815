package main

import (
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"exhibit/bundle"
	"exhibit/internal/testkit/guidetest"
	"exhibit/internal/testkit/testenv"
)

func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"exhibit": main}) }

// shortScripts are those that "go test -short" runs.
var shortScripts = []string{"verify", "examine", "bad_input"}

func TestScripts(t *testing.T) {
	testenv.Program(t, "sh")
	testscript.Run(t, testscript.Params{
		Dir: "testdata",
		Setup: func(env *testscript.Env) error {
			if name := strings.TrimPrefix(filepath.Base(env.WorkDir), "script-"); !slices.Contains(shortScripts, name) {
				testenv.Slow(env.T().(testing.TB))
			}
			env.Setenv("HOME", filepath.Join(env.WorkDir, "home"))
			env.Setenv("CONFIG", filepath.Join(env.WorkDir, "home", ".config", "exhibit"))
			if runtime.GOOS == "darwin" {
				env.Setenv("CONFIG", filepath.Join(env.WorkDir, "home", "Library", "Application Support", "exhibit"))
			}
			env.Values["model"] = new(mockModel)
			env.Setenv("POLICY", filepath.Join(testenv.Root(), "verifier", "derive", "policy-1.json"))
			env.Setenv("ROOT", testenv.Root())
			env.Setenv("NOW", time.Now().UTC().Format("2006-01-02T15:04:05.000Z"))
			env.Values["t"] = env.T()
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"exits": exits, "halve": halve, "guide": guide, "pick": pick, "replace": replace, "withhold": withhold, "needs": needsProgram,
			"node": startNode, "authority": startAuthority, "proxy": startProxy, "keystore": writeKeystore, "nonce": wantNonce, "grab": grab,
			"model": startModel, "requests": wantRequests, "interrupt": interrupt, "lacks": lacks, "forge": forge, "reseal": reseal,
			"zip": zipFolder, "release": serveReleases, "digest": digestOf,
		},
	})
}

// exits CODE ARG... runs exhibit, and wants that exit code.
func exits(ts *testscript.TestScript, _ bool, args []string) {
	code := 0
	err := ts.Exec("exhibit", args[1:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		code, err = exit.ExitCode(), nil
	}
	if ts.Check(err); strconv.Itoa(code) != args[0] {
		ts.Fatalf("exit code %d", code)
	}
}

// guide FILE ROW... writes a GUIDE file. A row is "Column=value" pairs, with Go's escapes.
func guide(ts *testscript.TestScript, _ bool, args []string) {
	var rows []guidetest.Row
	for _, row := range args[1:] {
		pairs, err := strconv.Unquote(`"` + row + `"`)
		ts.Check(err)
		rows = append(rows, guidetest.R(pairs))
	}
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), guidetest.CSV(rows...), 0o600))
}

// pick sets $BUNDLE and $PAGE from the first line of run --json.
func pick(ts *testscript.TestScript, _ bool, _ []string) {
	var line struct{ Bundle, Page string }
	ts.Check(json.NewDecoder(strings.NewReader(ts.ReadFile("stdout"))).Decode(&line))
	ts.Setenv("BUNDLE", line.Bundle)
	ts.Setenv("PAGE", line.Page)
}

// replace FILE OLD NEW
func replace(ts *testscript.TestScript, _ bool, args []string) {
	text := ts.ReadFile(args[0])
	if !strings.Contains(text, args[1]) {
		ts.Fatalf("%s does not have %q", args[0], args[1])
	}
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(strings.Replace(text, args[1], args[2], 1)), 0o600))
}

// halve FROM TO writes the first half of a file.
func halve(ts *testscript.TestScript, _ bool, args []string) {
	data := ts.ReadFile(args[0])
	ts.Check(os.WriteFile(ts.MkAbs(args[1]), []byte(data[:len(data)/2]), 0o600))
}

// withhold FROM TO writes a copy that shows no part.
func withhold(ts *testscript.TestScript, _ bool, args []string) {
	b, err := bundle.Open([]byte(ts.ReadFile(args[0])))
	ts.Check(err)
	data, err := b.Withhold(func(int, bundle.Kind) bool { return true })
	ts.Check(err)
	ts.Check(os.WriteFile(ts.MkAbs(args[1]), data, 0o600))
}

// needs PROGRAM
func needsProgram(ts *testscript.TestScript, _ bool, args []string) {
	testenv.Program(ts.Value("t").(testing.TB), args[0])
}
