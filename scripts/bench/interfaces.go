package main

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"regexp"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"exhibit/internal/base/display"
	"exhibit/internal/testkit/workerd"
)

// The first call waits for the triage, and the second for the index.
var toolCalls = []struct{ tool, arguments string }{
	{"overview", `{}`}, {"count", `{"by":"@event"}`},
	{"findings", `{}`}, {"record", `{"number":1000}`}, {"timeline", `{"around":1000}`}, {"entity", `{"value":"system"}`},
	{"search", `{"text":"svchost"}`}, {"search", `{"where":[{"field":"","value":"in no record"}]}`},
	{"count", `{"by":"@field"}`}, {"count", `{"by":"TargetUserName","and":"@minute"}`},
}

func (b *bench) mcp() error {
	stages := []string{"handshake and list of tools", "first answer", "index", "slowest tool after that"}
	var taken [2][]usage
	var count int
	for i, events := range []int{200_000, 2_000_000} {
		dir, n, err := b.logs("questioned", events)
		if err == nil {
			taken[i], err = b.question(dir)
		}
		if err := cmp.Or(err, os.RemoveAll(dir)); err != nil {
			return err
		}
		count = n
	}
	for i, stage := range stages {
		printRatio("`mcp`, "+display.Count(count, "event")+": "+stage, taken[1][i], "a tenth", taken[0][i], linear)
	}
	printPeak(taken[1][len(stages)], 1024)
	return nil
}

// question returns the time of each of mcp's stages, and then what the whole process took.
func (b *bench) question(dir string) (taken []usage, _ error) {
	server, start := b.command(b.exhibit, "mcp", dir), time.Now()
	lap := func() (u usage) {
		u.wall, start = time.Since(start), time.Now()
		return u
	}
	session, err := mcp.NewClient(&mcp.Implementation{Name: "bench"}, nil).Connect(b.ctx, &mcp.CommandTransport{Command: server}, nil)
	if err != nil {
		return nil, err
	}
	defer session.Close()
	if _, err := session.ListTools(b.ctx, nil); err != nil {
		return nil, err
	}
	taken = []usage{lap(), {}, {}, {}}
	for i, call := range toolCalls {
		result, err := session.CallTool(b.ctx, &mcp.CallToolParams{Name: call.tool, Arguments: json.RawMessage(call.arguments)})
		if err != nil || result.IsError {
			return nil, cmp.Or(err, fmt.Errorf("%s refused %s", call.tool, call.arguments))
		}
		stage := &taken[min(1+i, 3)]
		stage.wall = max(stage.wall, lap().wall)
	}
	if err := session.Close(); err != nil {
		return nil, err
	}
	return append(taken, usage{peak: peakOf(server.ProcessState)}), nil
}

// worker posts bundles to the Worker, under Cloudflare's own runtime.
func (b *bench) worker() error {
	program := workerd.Find()
	if program == "" {
		return lack("workerd, from npm ci")
	}
	var bundles [][]byte
	sizes := []int{10, b.scaled(1000), 10 * b.scaled(1000)}
	for _, rows := range sizes {
		input, err := b.incidents("posted", 1, rows)
		if err != nil {
			return err
		}
		name, err := b.onlyCase(input, b.path("posted"))
		data, unread := os.ReadFile(name + ".zip")
		if err := cmp.Or(err, unread); err != nil {
			return err
		}
		bundles = append(bundles, data)
	}
	sealer, err := b.command(b.exhibit, "key").Output()
	if err != nil {
		return err
	}
	urls, stop, err := workerd.Start(b.ctx, program, b.path("worker"), os.Stderr, map[string]string{"EXHIBIT_TRUST": string(sealer)})
	if err != nil {
		return err
	}
	defer stop()
	u, err := medians(3*b.repeat, posting(urls[0], bundles[0]), posting(urls[0], bundles[1]), posting(urls[0], bundles[2]))
	if err != nil {
		return err
	}
	printTime("the Worker: a bundle of "+display.Count(sizes[0], "record"), u[0].wall)
	printRatio("the Worker: a bundle of "+display.Count(sizes[2], "record"), u[2], "a tenth", u[1], linear)
	return nil
}

func posting(url string, bundle []byte) trial {
	return func() (usage, error) {
		start := time.Now()
		response, err := http.Post(url+"/verify?name=case.zip", "application/zip", bytes.NewReader(bundle))
		if err != nil {
			return usage{}, err
		}
		defer response.Body.Close()
		if response.StatusCode != http.StatusOK {
			return usage{}, fmt.Errorf("the Worker answered %s", response.Status)
		}
		return usage{wall: time.Since(start)}, nil
	}
}

var benchmarkLine = regexp.MustCompile(`(?m)^BenchmarkPackages/(\S+?)(?:-\d+)?\s+\d+\s+(\d+) ns/op`)

// packages gives the times of Go's own benchmarks of what other programs import.
func (b *bench) packages() error {
	var out bytes.Buffer
	cmd := b.inSource("go", "test", "./internal/testkit/e2e", "-run", "^$", "-bench", "Packages")
	cmd.Stdout = &out
	if _, err := timed(cmd); err != nil {
		return fmt.Errorf("%w%s", err, &out)
	}
	for _, m := range benchmarkLine.FindAllStringSubmatch(out.String(), -1) {
		took, _ := time.ParseDuration(m[2] + "ns") // they are digits
		printTime("Go: "+m[1], took)
	}
	return nil
}
