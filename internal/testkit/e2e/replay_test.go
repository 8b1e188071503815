package e2e

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"html"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"
	"github.com/tetratelabs/wazero/imports/wasi_snapshot_preview1"

	"exhibit/internal/testkit/testenv"
	"exhibit/wasm"
	"exhibit/wasm/harness"
	"exhibit/wasm/replay"
	"exhibit/wasm/replay/page"
)

// A replayJob is a delivery as a browser hands it on, and what comes of it natively.
type replayJob struct {
	delivery
	request replay.Request
	files   [][]byte
	native  replay.Answer
	// broken, if set, is the file that cannot be read.
	broken *int
}

func newReplayJob(t *testing.T, d delivery) *replayJob {
	j := &replayJob{delivery: d, request: replay.Request{Chosen: d.chosen, Scripts: wasm.Scripts()}}
	for item, path := range d.items {
		for _, f := range filesAt(t, path) {
			data := read(t, f.path)
			j.request.Files = append(j.request.Files, replay.File{Item: item, Path: f.name, Size: int64(len(data)), Filtered: strings.Contains(f.name, "/")})
			j.files = append(j.files, data)
		}
	}
	return j
}

type failing struct{}

func (failing) ReadAt([]byte, int64) (int, error) { return 0, errors.New("it is gone") }

func (j *replayJob) Open(file int) io.ReaderAt {
	if j.broken != nil && *j.broken == file {
		return failing{}
	}
	return bytes.NewReader(j.files[file])
}

func (j *replayJob) Progress(string, int) {}

var tags = regexp.MustCompile(`<[^>]*>`)

func textOf(markup string) string { return html.UnescapeString(tags.ReplaceAllString(markup, "")) }

func (j *replayJob) runNatively(t *testing.T) {
	j.native = replay.Run(t.Context(), j.request, j)
	text := textOf(j.native.HTML)
	isUnsaid := func(words string) bool {
		return !strings.Contains(text, words) && !strings.Contains(j.native.HTML, words)
	}
	if j.native.Result != j.want || !strings.HasPrefix(text, strings.ToUpper(string(j.want))) || slices.ContainsFunc(j.says, isUnsaid) {
		t.Errorf("%s: want %s and %q, got %s:\n%s", j.name, j.want, j.says, j.native.Result, text)
	}
}

// TestReplayPage is one test so that the cases are sealed once, and the module is built once.
func TestReplayPage(t *testing.T) {
	testenv.Slow(t)
	d := newDesk(t)
	var jobs []*replayJob
	named := map[string]*replayJob{}
	for _, given := range slices.Concat(d.liars(), d.hosts(), d.alerts()) {
		j := newReplayJob(t, given)
		j.runNatively(t)
		if named[j.name] = j; !j.isSorting {
			jobs = append(jobs, j)
		}
	}
	t.Run("unreadable", func(t *testing.T) {
		// Without its last file, the first of these would be reproduced.
		for _, name := range []string{"a log that was left out", "rules and intelligence"} {
			j := *named[name]
			for file, f := range j.request.Files {
				j.broken, j.want, j.says = &file, replay.Incomplete, []string{`could not read "` + f.Path}
				j.runNatively(t)
			}
		}
	})
	module := sync.OnceValues(func() ([]byte, error) { return page.Compile(testenv.Root()) })
	compiled := func(t *testing.T) []byte {
		code, err := module()
		if err != nil {
			t.Fatal(err)
		}
		return code
	}
	built := func(t *testing.T) string {
		if _, err := os.Stat(d.path(page.Name)); err == nil {
			return d.path(page.Name)
		}
		whole, err := page.Around(testenv.Root(), compiled(t))
		if err != nil {
			t.Fatal(err)
		}
		return d.put(page.Name, whole)
	}
	t.Run("wazero", func(t *testing.T) { testReplayInWazero(t, compiled(t), jobs) })
	t.Run("Chromium", func(t *testing.T) { testReplayInChromium(t, built(t), jobs, named) })
	t.Run("Firefox", func(t *testing.T) {
		testReplayInFirefox(t, built(t), named["a page, and an archive"], named["a finding left out"])
	})
}

func testReplayInWazero(t *testing.T, code []byte, jobs []*replayJob) {
	ctx, cache := t.Context(), harness.Cache{}
	if dir, err := os.UserCacheDir(); err == nil {
		cache = harness.Cache{Code: filepath.Join(dir, "exhibit", "replay.compiled"), Receipt: filepath.Join(dir, "exhibit", "replay.receipt")}
	}
	var engine wazero.Runtime
	var module wazero.CompiledModule
	if err := cache.Lend(ctx, func(dir string) error {
		kept, err := wazero.NewCompilationCacheWithDir(cmp.Or(dir, t.TempDir()))
		if err == nil {
			engine = wazero.NewRuntimeWithConfig(ctx, wazero.NewRuntimeConfig().WithCompilationCache(kept))
			module, err = engine.CompileModule(experimental.WithCompilationWorkers(ctx, runtime.GOMAXPROCS(0)), code)
		}
		return err
	}); err != nil {
		t.Fatal(err)
	}
	defer engine.Close(ctx)
	wasi_snapshot_preview1.MustInstantiate(ctx, engine)
	host := new(wazeroHost)
	if err := host.offer(ctx, engine); err != nil {
		t.Fatal(err)
	}
	run := func(j *replayJob, isSpoolFull bool) replay.Answer {
		*host = wazeroHost{job: j, spools: map[uint32][]byte{}, isSpoolFull: isSpoolFull}
		if err := host.run(ctx, engine, module); err != nil {
			t.Fatalf("%s: %v", j.name, err)
		}
		return host.answer
	}
	var spooling *replayJob
	for _, j := range jobs {
		if got := run(j, false); got != j.native {
			t.Errorf("%s:\nwazero: %+v\nnative: %+v", j.name, got, j.native)
		} else if host.isSpoolUsed && got.Result == replay.Reproduced {
			spooling = j
		}
	}
	if spooling == nil {
		t.Fatal("no case was large enough for the spool")
	}
	if got := run(spooling, true); got.Result != replay.Incomplete || !strings.Contains(got.HTML, "ran out of room") {
		t.Errorf("with no room to spool: %s", textOf(got.HTML))
	}
}

// A wazeroHost does what the page's worker does. The module gets no file system, zone or true clock.
type wazeroHost struct {
	job                      *replayJob
	spools                   map[uint32][]byte
	isSpoolUsed, isSpoolFull bool
	answer                   replay.Answer
}

func (h *wazeroHost) offer(ctx context.Context, engine wazero.Runtime) error {
	transfer := func(do func(name uint32, at int, p []byte) bool) any {
		return func(_ context.Context, m api.Module, name uint32, at float64, address, size uint32) uint32 {
			if p, ok := m.Memory().Read(address, size); ok && do(name, int(at), p) {
				return 1
			}
			return 0
		}
	}
	imports := engine.NewHostModuleBuilder("exhibit")
	for name, function := range map[string]any{
		"read":      transfer(func(file uint32, at int, p []byte) bool { return copy(p, h.job.files[file][at:]) == len(p) }),
		"spoolRead": transfer(func(name uint32, at int, p []byte) bool { return copy(p, h.spools[name][at:]) == len(p) }),
		"spoolWrite": transfer(func(name uint32, at int, p []byte) bool {
			h.spools[name] = append(h.spools[name], make([]byte, max(at+len(p)-len(h.spools[name]), 0))...)
			copy(h.spools[name][at:], p)
			h.isSpoolUsed = true
			return !h.isSpoolFull
		}),
		"spoolClose": func(name uint32) { delete(h.spools, name) },
		"progress":   func(_, _, _ uint32) {},
		"answer": func(_ context.Context, m api.Module, address, size uint32) {
			text, _ := m.Memory().Read(address, size)
			_ = json.Unmarshal(text, &h.answer) // an answer that is left empty equals none
		},
	} {
		imports.NewFunctionBuilder().WithFunc(function).Export(name)
	}
	_, err := imports.Instantiate(ctx)
	return err
}

func (h *wazeroHost) run(ctx context.Context, engine wazero.Runtime, module wazero.CompiledModule) error {
	m, err := engine.InstantiateModule(ctx, module, wazero.NewModuleConfig().WithStartFunctions("_initialize").WithRandSource(rand.Reader).WithSysNanotime().WithStderr(os.Stderr))
	if err != nil {
		return err
	}
	defer m.Close(ctx)
	request, _ := json.Marshal(h.job.request)
	at, err := m.ExportedFunction("input").Call(ctx, uint64(len(request)))
	if err != nil {
		return err
	}
	m.Memory().Write(api.DecodeU32(at[0]), request)
	_, err = m.ExportedFunction("replay").Call(ctx)
	return err
}
