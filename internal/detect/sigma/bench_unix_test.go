//go:build unix

package sigma

import (
	"flag"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"exhibit/bundle"
	"exhibit/internal/evidence"
	"exhibit/internal/testkit/evidencetest"
	"exhibit/internal/testkit/testenv"
)

var logs = flag.String("logs", "", "a folder of EVTX files to measure on, in place of the everyday logs")

// reportCPU gives the time of all cores for each of so many things that run does, and so
// counts the garbage collector's, and not the time spent waiting on a busy machine.
func reportCPU(b *testing.B, unit time.Duration, name string, run func() (things int)) {
	used := func() time.Duration {
		var usage syscall.Rusage
		if err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage); err != nil {
			b.Fatal(err)
		}
		return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
	}
	b.ReportAllocs()
	start, things := used(), 0
	for b.Loop() {
		things += run()
	}
	b.ReportMetric(float64(used()-start)/float64(unit)/float64(things), name)
}

// BenchmarkEvents streams logs from memory, as a run does from a file. Microseconds for one event are seconds for a million.
func BenchmarkEvents(b *testing.B) {
	set, dir := Builtin().With(sigmaHQ(b)), *logs
	if dir == "" {
		dir = testenv.Data(b, "evtx/ordinary")
	}
	readers := map[*evidence.File]evidence.Reader{}
	for _, path := range must(filepath.Glob(filepath.Join(dir, "*.evtx"))) {
		f := evidencetest.File(string(must(os.ReadFile(path))))
		readers[f] = readerOf(b, f, path)
	}
	stream := func(use func(*bundle.Record)) (events int) {
		record := new(bundle.Record)
		out := &evidence.Sink{Take: func(r evidence.Record) error {
			*record = r.Record
			use(record)
			return nil
		}}
		for f, reader := range readers {
			if err := reader.Read(b.Context(), f, out); err != nil {
				b.Fatal(err)
			}
		}
		return out.Read
	}
	match := func(r *bundle.Record) { set.Match(r) }
	b.Logf("%d events", stream(match)) // which builds the indexes
	b.Run("decode", func(b *testing.B) {
		reportCPU(b, time.Microsecond, "cpu-µs/event", func() int { return stream(func(*bundle.Record) {}) })
	})
	b.Run("decode and match", func(b *testing.B) {
		reportCPU(b, time.Microsecond, "cpu-µs/event", func() int { return stream(match) })
	})
}

func BenchmarkLoad(b *testing.B) {
	for name, files := range map[string]fs.FS{"built-in": builtinFiles, "SigmaHQ": os.DirFS(testenv.Data(b, "sigma/rules"))} {
		b.Run(name, func(b *testing.B) {
			reportCPU(b, time.Millisecond, "cpu-ms/op", func() int {
				sources, _, err := readTree(files)
				if err != nil {
					b.Fatal(err)
				}
				Parse(sources)
				return 1
			})
		})
	}
}
