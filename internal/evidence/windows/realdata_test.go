package windows

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"exhibit/bundle"
	"exhibit/internal/testkit/evidencetest"
	"exhibit/internal/testkit/testenv"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func logsIn(t *testing.T, dirs ...string) (paths []string) {
	for _, dir := range dirs {
		err := filepath.WalkDir(testenv.Data(t, dir), func(path string, _ fs.DirEntry, err error) error {
			if strings.HasSuffix(path, ".evtx") {
				paths = append(paths, path)
			}
			return err
		})
		if err != nil || len(paths) == 0 {
			t.Fatalf("no logs in %s: %v", dir, err)
		}
	}
	return paths
}

func readWhole(t testing.TB, path string) []bundle.Record {
	records, out, err := read(t, must(os.ReadFile(path)))
	if err != nil || out.Lost > 0 {
		t.Errorf("%s: %v, %v", path, out.Losses, err)
	}
	return records
}

func TestAgreesWithLibevtx(t *testing.T) {
	program, recordID := testenv.Program(t, "evtxexport"), regexp.MustCompile(`(?m)^    <EventRecordID>(\d+)<`)
	paths, total, counted := logsIn(t, "evtx", "sigma/regression_data"), 0, 0
	for _, path := range paths {
		var ours, theirs []string
		for _, r := range readWhole(t, path) {
			ours = append(ours, string(r.Get("EventRecordID")))
		}
		exported, err := exec.Command(program, "-f", "xml", path).Output()
		total += len(ours)
		if err != nil {
			// It gives up on some values, but its sibling still counts the records.
			counted++
			info := must(exec.Command(testenv.Program(t, "evtxinfo"), path).Output())
			if !regexp.MustCompile(fmt.Sprintf(`Number of records\s+: %d\n`, len(ours))).Match(info) {
				t.Errorf("%s: %d records, and evtxinfo says %s", path, len(ours), info)
			}
			continue
		}
		for _, m := range recordID.FindAllSubmatch(exported, -1) {
			theirs = append(theirs, string(m[1]))
		}
		if !slices.Equal(ours, theirs) {
			t.Errorf("%s: %d records, and evtxexport has %d", path, len(ours), len(theirs))
		}
	}
	testenv.Documented(t, "evidence.md", "%d records in %d event logs agree in number with libevtx. So do their ids, in the %d logs", total, len(paths), len(paths)-counted)
}

// Another parser made each regression log's JSON. It trims values, and gives times to the microsecond.
func TestValuesAgreeWithJSON(t *testing.T) {
	for _, path := range logsIn(t, "sigma/regression_data") {
		same := func(a, b bundle.Field) bool {
			return a.Name == b.Name && (a.Name == "TimeCreated" || strings.TrimSpace(string(a.Value)) == strings.TrimSpace(string(b.Value)))
		}
		ours, theirs := readWhole(t, path), readWhole(t, strings.TrimSuffix(path, "evtx")+"json")
		if !slices.EqualFunc(ours, theirs, func(a, b bundle.Record) bool {
			return slices.EqualFunc(a.Fields, b.Fields, same) && a.Time.UnixMicro() == b.Time.UnixMicro()
		}) {
			t.Errorf("%s:\n%q\n%q", filepath.Base(path), ours[0].Fields, theirs[0].Fields)
		}
	}
}

func TestFlatRecordings(t *testing.T) {
	for _, path := range must(filepath.Glob(testenv.Data(t, "winjson/otrf") + "/*.zip")) {
		archive := must(zip.OpenReader(path))
		data := must(fs.ReadFile(archive, archive.File[0].Name))
		archive.Close()
		records, out, err := read(t, data)
		incomplete := func(r bundle.Record) bool { return r.Time.IsZero() || r.Get("Computer") == "" }
		if err != nil || len(records) != bytes.Count(data, []byte(`"EventID":`)) || slices.ContainsFunc(records, incomplete) {
			t.Errorf("%s: %d records, %v, %v", path, len(records), out.Losses, err)
		}
	}
}

func TestDamageStaysInItsChunk(t *testing.T) {
	const header, chunk = 4096, 65536
	whole := must(os.ReadFile(testenv.Data(t, "evtx/ordinary/security.evtx")))[:header+2*chunk]
	want, _, _ := read(t, whole)
	first, before, _ := read(t, whole[:header+chunk])
	second := want[len(first):]
	same := func(a, b bundle.Record) bool { return slices.Equal(a.Fields, b.Fields) }
	random := rand.New(rand.NewPCG(3, 4))
	for range 60 {
		data := slices.Clone(whole)
		for range 1 << random.IntN(10) {
			data[header+random.IntN(chunk>>random.IntN(5))] ^= byte(1 + random.IntN(255))
		}
		got, out, err := read(t, data)
		if err != nil || len(got) < len(second) || !slices.EqualFunc(got[len(got)-len(second):], second, same) {
			t.Fatalf("the second chunk suffered: %v", err)
		}
		if out.Lost <= before.Lost && !slices.EqualFunc(got, want, same) {
			t.Fatal("a change went unreported")
		}
		size := header + random.IntN(2*chunk)
		if got, out, _ = read(t, whole[:size]); out.Lost == 0 || !slices.EqualFunc(got, want[:len(got)], same) || size > header+chunk && len(got) < len(first) {
			t.Fatalf("cut to %d bytes: %d records, %v", size, len(got), out.Losses)
		}
	}
}

func TestEVTXInStretches(t *testing.T) {
	const header, chunk = 4096, 65536
	whole := evidencetest.Real(t, "evtx/ordinary/security.evtx")
	gap := strings.Repeat("\x00", 6*chunk)
	for _, file := range []string{whole, whole[:header+13*chunk+700], whole + gap + whole[header:] + gap} {
		evidencetest.InStretches(t, evtxReader{}, file)
	}
}

func BenchmarkEVTX(b *testing.B) {
	path, records := testenv.Data(b, "evtx/ordinary/security.evtx"), 0
	for b.Loop() {
		records += len(readWhole(b, path))
	}
	b.ReportMetric(float64(b.Elapsed())/float64(records), "ns/record")
}
