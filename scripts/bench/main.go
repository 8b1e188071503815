// Command bench measures the built program against its targets. It makes its own
// inputs, from real rows and logs where it can, and prints each figure beside a reference from the same run.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"time"
)

// A row is a piece of work that can be chosen by name.
type row struct {
	name    string
	measure func(*bench) error
}

// The graph is last: it is built in this process, whose peak memory Linux counts
// towards that of every later child.
var rows = []row{
	{"run", (*bench).run}, {"verify", (*bench).verify}, {"again", (*bench).again}, {"large", (*bench).large}, {"add", (*bench).add},
	{"small", (*bench).small}, {"hash", (*bench).hash}, {"sigma", (*bench).sigma}, {"host", (*bench).host}, {"mft", (*bench).mft},
	{"sites", (*bench).sites}, {"cases", (*bench).cases}, {"mcp", (*bench).mcp}, {"worker", (*bench).worker}, {"packages", (*bench).packages},
	{"page", (*bench).page}, {"records", (*bench).records}, {"original", (*bench).original}, {"index", (*bench).index},
	{"replay", (*bench).replay}, {"module", (*bench).module}, {"graph", (*bench).graph},
}

// A bench holds the settings, and what one row leaves for another.
type bench struct {
	ctx          context.Context
	exhibit, dir string
	scale        float64
	repeat       int

	base     *sealed
	hasImage bool
}

// A lack is a tool or data that a row needs and the machine does not have.
type lack string

func (l lack) Error() string { return "it needs " + string(l) }

func main() {
	var names []string
	for _, r := range rows {
		names = append(names, r.name)
	}
	var b bench
	flag.StringVar(&b.exhibit, "exhibit", "bin/exhibit", "the `program` to measure")
	flag.Float64Var(&b.scale, "scale", 1, "multiply the inputs' sizes by this; the targets are for 1")
	flag.IntVar(&b.repeat, "repeat", 3, "take the median of this many runs, where a run takes seconds")
	list := flag.String("rows", "", "measure only these, with commas between: "+strings.Join(names, ","))
	flag.Parse()
	chosen := strings.FieldsFunc(*list, func(r rune) bool { return r == ',' })
	if flag.NArg() > 0 || !(b.scale > 0) || b.repeat < 1 || slices.ContainsFunc(chosen, func(name string) bool { return !slices.Contains(names, name) }) {
		flag.Usage()
		os.Exit(2)
	}
	if err := b.measure(chosen); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

// measure goes on after a row that fails. A missed target is a result, not an error.
func (b *bench) measure(chosen []string) (err error) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	b.ctx = ctx
	if b.exhibit, err = filepath.Abs(b.exhibit); err != nil {
		return err
	}
	if b.dir, err = os.MkdirTemp("", "exhibit-bench-"); err != nil {
		return err
	}
	defer os.RemoveAll(b.dir)

	fmt.Printf("%s/%s, %d cores, %s, scale %g\n\n", runtime.GOOS, runtime.GOARCH, runtime.NumCPU(), runtime.Version(), b.scale)
	printHeader()
	var took []string
	var failures []error
	for _, r := range rows {
		if len(chosen) > 0 && !slices.Contains(chosen, r.name) {
			continue
		}
		start := time.Now()
		err := r.measure(b)
		if ctx.Err() != nil {
			return errors.Join(append(failures, ctx.Err())...)
		}
		if _, lacks := errors.AsType[lack](err); lacks {
			printUnmeasured(r.name, err.Error())
		} else if err != nil {
			printUnmeasured(r.name, "it failed")
			failures = append(failures, fmt.Errorf("%s: %w", r.name, err))
		}
		took = append(took, fmt.Sprintf("%s %.0f s", r.name, time.Since(start).Seconds()))
	}
	fmt.Printf("\nThe rows took: %s.\n", strings.Join(took, ", "))
	return errors.Join(failures...)
}

func (b *bench) path(names ...string) string { return filepath.Join(b.dir, filepath.Join(names...)) }

func (b *bench) scaled(n int) int { return max(int(float64(n)*b.scale), 1) }
