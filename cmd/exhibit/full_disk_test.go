//go:build unix

package main

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"exhibit/bundle"
	"exhibit/internal/testkit/guidetest"
	"exhibit/internal/testkit/testenv"
)

// contents has the digest of each file on the desk.
func (d *desk) contents() map[string]bundle.Digest {
	all := map[string]bundle.Digest{}
	must(0, filepath.WalkDir(d.dir, func(path string, e fs.DirEntry, err error) error {
		if err == nil && !e.IsDir() {
			all[path] = bundle.Sum(must(os.ReadFile(path)))
		}
		return err
	}))
	return all
}

func (d *desk) writeRules(name, word string) {
	var data bytes.Buffer
	z := zip.NewWriter(&data)
	rule := "title: Synthetic\nlogsource: {product: windows, category: process_creation}\ndetection: {s: {CommandLine|contains: " + word + "}, condition: s}\n"
	must(must(z.Create("rule.yml")).Write([]byte(rule)))
	must(0, z.Close())
	d.write(name, data.Bytes())
}

// The kernel refuses each write past a size, as a full disk would. That size grows until the command gets through.
func TestAFullDiskLeavesEveryFileAsItWas(t *testing.T) {
	testenv.Slow(t)
	d := newDesk(t)
	var graded []guidetest.Row
	for id := range 60 {
		graded = append(graded, guidetest.R(fmt.Sprintf("IncidentId=%d DetectorId=%d IncidentGrade=%s", id, id%2, bundle.Labels[id%2])))
	}
	d.write("graded.csv", guidetest.CSV(graded...))
	d.write("fewer.csv", guidetest.CSV(graded[:50]...))
	d.write("work.yaml", []byte("title: Synthetic\n"))
	d.writeRules("old.zip", "old")
	d.writeRules("new.zip", "new")
	for _, args := range []string{"run first.csv -o out", "rules update --from old.zip", "train fewer.csv -o graded.history"} {
		d.exhibit(args)
	}
	first := "out/" + bundle.BundlePath(d.log("out").Entries[0].Case)
	d.exhibit("export " + first + " -o case.html")
	d.exhibit("publish out -o public")

	for _, args := range []string{
		"rules update --from new.zip",
		"train graded.csv -o graded.history",
		"examine " + first + " --work work.yaml --examiner Kim",
		"export " + first + " -o case.html",
		"publish out -o public --show records --hide 203.0.113.9",
		"erase " + first + " --reason Retention",
	} {
		before := d.contents()
		for blocks := 0; ; blocks = max(1, 4*blocks) {
			cmd := d.command(args)
			cmd.Args = append([]string{"sh", "-c", fmt.Sprintf(`ulimit -f %d && exec "$@"`, blocks), "sh", cmd.Path}, cmd.Args[1:]...)
			cmd.Path = testenv.Program(t, "sh")
			if err := cmd.Run(); err == nil && blocks > 0 && !maps.Equal(before, d.contents()) {
				break
			}
			said := cmd.Stderr.(*bytes.Buffer).String()
			if cmd.ProcessState.ExitCode() != exitFail || !strings.Contains(said, "file too large") || !maps.Equal(before, d.contents()) {
				t.Fatalf("exhibit %s, with room for %d blocks: exit code %d; files are as they were: %v\n%s",
					args, blocks, cmd.ProcessState.ExitCode(), maps.Equal(before, d.contents()), said)
			}
		}
	}
}
