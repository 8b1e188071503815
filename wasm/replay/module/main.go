//go:build wasip1

// Command module is the pipeline as a WebAssembly reactor that answers one request. A host
// calls _initialize and input, writes a [replay.Request] there as JSON, and calls replay.
// The module reads files, spools and speaks through the functions that it imports.
package main

import (
	"context"
	"errors"
	"io"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"unsafe"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"exhibit/internal/base/spool"
	"exhibit/wasm/replay"
)

// The host provides these. Offsets are floats, because JavaScript would get an int64 as a BigInt. A result of false
// means that the host could not do all that was asked.

//go:wasmimport exhibit read
func read(file uint32, at float64, into unsafe.Pointer, size uint32) bool

//go:wasmimport exhibit spoolWrite
func spoolWrite(medium uint32, at float64, from unsafe.Pointer, size uint32) bool

//go:wasmimport exhibit spoolRead
func spoolRead(medium uint32, at float64, into unsafe.Pointer, size uint32) bool

//go:wasmimport exhibit spoolClose
func spoolClose(medium uint32)

//go:wasmimport exhibit progress
func progress(stage string, thousandths int32)

// answer is given a [replay.Answer] as JSON.
//
//go:wasmimport exhibit answer
func answer(text string)

var request []byte

//go:wasmexport input
func input(size uint32) unsafe.Pointer {
	request = make([]byte, size)
	return start(request)
}

// run ends the module with no answer if it fails, which the host takes for a crash.
//
//go:wasmexport replay
func run() {
	var r replay.Request
	if err := json.Unmarshal(request, &r, json.RejectUnknownMembers(true), jsontext.AllowInvalidUTF8(true)); err != nil {
		panic(err)
	}
	var media medium
	spool.Temporary = func() (spool.Medium, error) {
		media++
		return media, nil
	}
	debug.SetGCPercent(-1)
	pace(struct{}{})
	text, err := json.Marshal(replay.Run(context.Background(), r, host{r.Files}), jsontext.AllowInvalidUTF8(true))
	if err != nil {
		panic(err)
	}
	answer(string(text))
}

// pace sets when garbage is next collected, and calls itself again after that. Collecting takes the module's only
// thread, so it is rare while the heap is small. The memory never shrinks and ends at 4 GiB, so a large heap may grow little.
func pace(struct{}) {
	const ample, overhead = 464 << 20, 64 << 20
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	// A percentage would overshoot, since this runs late and the heap may have doubled by then.
	debug.SetMemoryLimit(int64(max(ample, live[0].Value.Uint64()*6/5+overhead)))
	runtime.AddCleanup(new(*int), pace, struct{}{})
}

func start(p []byte) unsafe.Pointer { return unsafe.Pointer(unsafe.SliceData(p)) }

var errRefused = errors.New("the browser refused")

func outcome(isDone bool, size int) (int, error) {
	if !isDone {
		return 0, errRefused
	}
	return size, nil
}

type host struct{ files []replay.File }

func (h host) Open(place int) io.ReaderAt {
	return io.NewSectionReader(file(place), 0, h.files[place].Size)
}

func (host) Progress(stage string, done int) { progress(stage, int32(done)) }

// A file is only read through a SectionReader, which keeps each read within it.
type file uint32

func (f file) ReadAt(p []byte, at int64) (int, error) {
	return outcome(read(uint32(f), float64(at), start(p), uint32(len(p))), len(p))
}

// A medium is kept by the host, outside the module's memory.
type medium uint32

func (m medium) WriteAt(p []byte, at int64) (int, error) {
	return outcome(spoolWrite(uint32(m), float64(at), start(p), uint32(len(p))), len(p))
}

func (m medium) ReadAt(p []byte, at int64) (int, error) {
	return outcome(spoolRead(uint32(m), float64(at), start(p), uint32(len(p))), len(p))
}

func (m medium) Close() error {
	spoolClose(uint32(m))
	return nil
}

func main() {}
