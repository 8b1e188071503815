// Package workerd builds the Worker, and serves it on loopback under Cloudflare's own runtime.
package workerd

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"

	"exhibit/internal/testkit/testenv"
)

// Find returns the path of workerd, or "".
func Find() string {
	programs, _ := filepath.Glob(filepath.Join(testenv.Root(), "node_modules", "@cloudflare", "workerd-*", "bin", "workerd"))
	onPath, _ := exec.LookPath("workerd")
	return cmp.Or(append(programs, onPath)...)
}

var compatibility = regexp.MustCompile(`compatibility_date = (".*")`)

// configure builds the Worker in dir, and returns the path of a configuration with a socket for each of the settings.
func configure(dir string, settings []map[string]string) (string, error) {
	if out, err := exec.Command("make", "-C", testenv.Root(), "worker", "WORKER="+dir).CombinedOutput(); err != nil {
		return "", fmt.Errorf("%w\n%s", err, out)
	}
	wrangler, err := os.ReadFile(filepath.Join(testenv.Root(), "wasm", "worker", "wrangler.toml"))
	if err != nil {
		return "", err
	}
	// The Worker can reach loopback and nothing else.
	services, sockets := `(name = "internet", network = (allow = ["127.0.0.1/32"]))`, ""
	for i, s := range settings {
		var bindings string
		for name, value := range s {
			bindings += fmt.Sprintf("(name = %q, text = %q),", name, value)
		}
		services += fmt.Sprintf(`, (name = "%d", worker = (compatibilityDate = %s, bindings = [%s], modules = [
			(name = "index.mjs", esModule = embed "index.mjs"),
			(name = "wasm_exec.js", esModule = embed "wasm_exec.js"),
			(name = "worker.wasm", wasm = embed "worker.wasm")]))`, i, compatibility.FindSubmatch(wrangler)[1], bindings)
		sockets += fmt.Sprintf(`(name = "%d", address = "127.0.0.1:0", http = (), service = "%[1]d"),`, i)
	}
	config := filepath.Join(dir, "config.capnp")
	return config, os.WriteFile(config, fmt.Appendf(nil, `using Workerd = import "/workerd/workerd.capnp";
		const config :Workerd.Config = (services = [%s], sockets = [%s]);`, services, sockets), 0o600)
}

// Start returns the URL of a Worker for each of the settings. The runtime's own complaints go to log.
func Start(ctx context.Context, program, dir string, log io.Writer, settings ...map[string]string) (urls []string, stop func(), _ error) {
	config, err := configure(dir, settings)
	if err != nil {
		return nil, nil, err
	}
	control, writeEnd, err := os.Pipe()
	if err != nil {
		return nil, nil, err
	}
	cmd := exec.CommandContext(ctx, program, "serve", config, "--control-fd", "3")
	cmd.ExtraFiles, cmd.Stderr = []*os.File{writeEnd}, log
	if err := cmp.Or(cmd.Start(), writeEnd.Close()); err != nil {
		control.Close()
		return nil, nil, err
	}
	stop = func() { _, _, _ = cmd.Process.Kill(), cmd.Wait(), control.Close() }
	urls, events := make([]string, len(settings)), json.NewDecoder(control)
	for range settings {
		var listening struct {
			Socket int `json:",string"`
			Port   int
		}
		if err := events.Decode(&listening); err != nil {
			stop()
			return nil, nil, fmt.Errorf("workerd did not start: %w", err)
		}
		urls[listening.Socket] = fmt.Sprint("http://127.0.0.1:", listening.Port)
	}
	return urls, stop, nil
}
