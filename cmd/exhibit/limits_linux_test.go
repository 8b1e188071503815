package main

import (
	"bytes"
	"compress/gzip"
	"os"
	"runtime/debug"
	"slices"
	"strings"
	"testing"

	"exhibit/bundle"
	"exhibit/internal/testkit/corpus"
	"exhibit/internal/testkit/guidetest"
	"exhibit/internal/testkit/oversize"
	"exhibit/internal/testkit/testenv"
)

// refuses runs exhibit under the kernel's caps of 512 MiB and ten seconds of
// processor time, which unlike the clock do not depend on what else is running.
func (d *desk) refuses(args, words string) {
	d.Helper()
	cmd := d.command(args)
	cmd.Args = append([]string{"sh", "-c", `ulimit -d 524288 && ulimit -t 10 && exec "$@"`, "sh", cmd.Path}, cmd.Args[1:]...)
	cmd.Path, cmd.Env, cmd.Stdout = testenv.Program(d, "sh"), append(cmd.Env, "GOMAXPROCS=2"), cmd.Stderr
	err := cmd.Run()
	said := strings.Join(strings.Fields(cmd.Stderr.(*bytes.Buffer).String()), " ")
	if cmd.ProcessState.ExitCode() != exitFail || !strings.Contains(said, words) || d.has("out") {
		d.Errorf("exhibit %s: %v, want %q in: %.700s", args, err, words, said)
	}
}

func skipIfRacing(t *testing.T) {
	t.Helper()
	info, _ := debug.ReadBuildInfo()
	if slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		t.Skip("the race detector cannot start under a cap on memory")
	}
}

func TestVerifyRefusesUnderACap(t *testing.T) {
	testenv.Slow(t)
	skipIfRacing(t)
	d := newDesk(t)
	for _, f := range oversize.Files() {
		d.write(f.Name, f.Data)
		d.refuses("verify "+f.Name, f.Words)
	}
	must(0, os.Mkdir(d.path("site"), 0o700))
	d.write("site/"+bundle.LogPath, oversize.Log(16<<20))
	for _, args := range []string{"verify site", "publish site -o out", "run first.csv -o site"} {
		d.refuses(args, "not the ones that its head was signed over")
	}
}

// gzipped packs each piece by itself, so that one may repeat at no cost.
func gzipped(head, repeated []byte, times int) []byte {
	pack := func(data []byte) []byte {
		var out bytes.Buffer
		z := gzip.NewWriter(&out)
		must(must(z.Write(data)), z.Close())
		return out.Bytes()
	}
	return append(pack(head), bytes.Repeat(pack(repeated), times)...)
}

func TestRunRefusesUnderACap(t *testing.T) {
	testenv.Slow(t)
	skipIfRacing(t)
	d := newDesk(t)
	header, layers := guidetest.CSV(), []byte("a,b\n1,2\n")
	for range 50 {
		layers = gzipped(layers, nil, 0)
	}
	wide := guidetest.CSV(guidetest.Row{"FileName": strings.Repeat("a", 900<<10)})[len(header):]
	for _, f := range []oversize.File{
		{Name: "row.csv.gz", Words: "longer than the limit of 1 MiB", Data: gzipped(header, bytes.Repeat([]byte("a"), 1<<20), 60)},
		{Name: "rows.csv.gz", Words: "limit of 500 times its size", Data: gzipped(header, wide, 4096)},
		{Name: "lines.csv.gz", Words: "limit of 500 times its size", Data: gzipped([]byte("host,user\n"), bytes.Repeat([]byte("aaaa,aaaa\n"), 1<<17), 4096)},
		{Name: "layers.gz", Words: "limit of 3 layers", Data: layers},
		{Name: "directory.zip", Words: "limit of 100000 files", Data: oversize.Directory(2_000_000)},
		{Name: "nesting.json", Words: "within the limits", Data: []byte(`{"a":` + strings.Repeat("[", 5000) + strings.Repeat("]", 5000) + "}\n")},
		{Name: "line.zip", Words: "within the limits", Data: corpus.Members{"a.jsonl": []byte(`{"a":"` + strings.Repeat("a", 17<<20) + "\"}\n")}.Store()},
	} {
		d.write(f.Name, f.Data)
		d.refuses("run "+f.Name+" -o out", f.Words)
	}
}
