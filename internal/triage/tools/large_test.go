package tools

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"strings"
	"testing"
	"time"

	"exhibit/bundle"
	"exhibit/internal/base/spool"
	"exhibit/internal/detect/claim"
	"exhibit/internal/evidence/collection"
	"exhibit/internal/evidence/intake"
	"exhibit/verifier/derive"
)

// busyHost returns synthetic events, a quarter of them starts of processes. Unlike a real log that is repeated, each has values of its own.
func busyHost(count int) []bundle.Record {
	records := make([]bundle.Record, count)
	for i := range records {
		process := i / 4
		pairs := fmt.Sprintf("Channel=Sysmon|Computer=ws-%d|EventRecordID=%d|User=CORP\\u%d|LogonId=%#x|ProcessId=%d|Image=C:\\p%d.exe|",
			process/4000%50, i, process/100%300, 0x1000+process/100, 8+process%4000*4, process%4000%90)
		if parent := process % 4000 / 3; i%4 == 0 {
			pairs += fmt.Sprintf("EventID=1|ParentProcessId=%d|ParentImage=C:\\p%d.exe|CommandLine=p.exe --job %d --token %x --verbose", 8+parent*4, parent%90, i, i*2654435761)
		} else {
			pairs += fmt.Sprintf("EventID=11|TargetFilename=C:\\Users\\u\\AppData\\Local\\Temp\\%x.tmp", i*2654435761)
		}
		records[i] = record(windowsEvent, 0, pairs).Value
		records[i].Time, records[i].Position = records[i].Time.Add(time.Duration(i)*time.Second/2), bundle.Text(fmt.Sprint(i))
	}
	return records
}

// keepingEvery returns a case that keeps one record of so many, and the rest.
func keepingEvery(t testing.TB, every int, records []bundle.Record) (*bundle.Case, *intake.Rest) {
	c := &bundle.Case{}
	for i := 0; i < len(records); i += every {
		r := records[i]
		r.Source, c.Intake.Kind = 1, bundle.Collection
		c.Records = append(c.Records, bundle.Hold(r))
	}
	c.Intake.Sources = []bundle.Source{{File: bundle.Hold(bundle.File{Name: "log"}), Read: len(records), Kept: len(c.Records)}}
	rest, err := intake.RestOf(t.Context(), c, []intake.Portion{{Source: c.Intake.Sources[0], Host: collection.Hold(records)}})
	if err != nil {
		t.Fatal(err)
	}
	return c, rest
}

func TestRecordsThatWereNotKeptAreAsIfTheyWere(t *testing.T) {
	records := busyHost(20_000)
	c, rest := keepingEvery(t, 1000, records)
	large := Open(t.Context(), c, rest, derive.Released(), "")
	defer large.Close()
	whole := &bundle.Case{Records: c.Records[:len(c.Records):len(c.Records)]}
	for i, r := range records {
		if r.Source = 1; i%1000 != 0 {
			whole.Records = append(whole.Records, bundle.Hold(r))
		}
	}
	held := opened(t, whole)
	for _, c := range calls {
		got, want := ask(t, large, c.tool, c.arguments), ask(t, held, c.tool, c.arguments)
		if c.tool != "entity" && !bytes.Equal(got.JSON, want.JSON) || got.Refused || fmt.Sprint(got.Records) != fmt.Sprint(want.Records) {
			t.Errorf("%s: %.400s, want %.400s", c.name, got.JSON, want.JSON)
		}
	}
}

// A failingDisk takes or gives back bytes only so many times.
type failingDisk struct {
	data          []byte
	writes, reads int
}

var errDisk = errors.New("the disk failed")

func (d *failingDisk) WriteAt(p []byte, _ int64) (int, error) {
	if d.writes--; d.writes == -1 {
		return 0, errDisk
	}
	d.data = append(d.data, p...)
	return len(p), nil
}

func (d *failingDisk) ReadAt(p []byte, at int64) (int, error) {
	if d.reads--; d.reads == -1 {
		return 0, errDisk
	}
	return copy(p, d.data[at:]), nil
}

func (*failingDisk) Close() error { return nil }

func TestAFailedWriteOrReadIsNeverAnAnswer(t *testing.T) {
	c := &bundle.Case{Records: []bundle.Part[bundle.Record]{sysmonStart(1, 100, "a.exe", 8, "b.exe"), sysmonStart(2, 200, "c.exe", 100, "a.exe")}}
	for name, disk := range map[string]func(int) *failingDisk{
		"write": func(n int) *failingDisk { return &failingDisk{writes: n, reads: 1e9} },
		"read":  func(n int) *failingDisk { return &failingDisk{writes: 1e9, reads: n} },
	} {
		for n := 0; ; n++ {
			d, b := disk(n), newBox(t.Context(), claim.NewView(c, derive.Released()), c, nil)
			b.spool.Open = func() (spool.Medium, error) { return d, nil }
			// A spool holds its first megabyte in memory.
			if _, err := b.spool.Put(make([]byte, 1<<20)); err != nil {
				t.Fatal(err)
			}
			r, err := b.Call(t.Context(), "process", []byte(`{"record":1}`))
			if hasFailed := d.writes < 0 || d.reads < 0; hasFailed != errors.Is(err, errDisk) || !hasFailed && (n == 0 || !strings.Contains(string(r.JSON), "c.exe")) {
				t.Fatalf("with %s %d failing: %v, %s", name, n, err, r.JSON)
			} else if !hasFailed {
				break
			}
		}
	}
}

var calls = []struct{ name, tool, arguments string }{
	{"search-rare", "search", `{"text":"job 19996"}`},
	{"search-common", "search", `{"text":"E"}`},
	{"search-nothing", "search", `{"text":"temp","where":[{"field":"User","value":"nobody"}]}`},
	{"search-fields", "search", `{"source":"sysmon","from":"2024-06-01T01:00","where":[{"field":"EventID","value":"1"},{"field":"Image","op":"not_ends","value":"1.exe"}]}`},
	{"timeline", "timeline", `{"around":15000,"limit":50}`},
	{"count-few", "count", `{"by":"@account","and":"@event"}`},
	{"count-distinct", "count", `{"by":"TargetFilename"}`},
	{"count-time", "count", `{"by":"@minute"}`},
	{"count-fields", "count", `{"by":"@field"}`},
	{"process", "process", `{"record":60}`},
	{"session", "session", `{"record":15000}`},
	{"entity", "entity", `{"value":"ws-1"}`},
	{"record", "record", `{"number":15000}`},
}

var benchmarkRecords = flag.Int("records", 200_000, "how many records BenchmarkTools asks about")

func BenchmarkTools(b *testing.B) {
	c, rest := keepingEvery(b, 1000, busyHost(*benchmarkRecords))
	open := func() *Box {
		box := Open(b.Context(), c, rest, derive.Released(), "")
		<-box.built
		return box
	}
	b.Run("index", func(b *testing.B) {
		for b.Loop() {
			open().Close()
		}
	})
	box := open()
	defer box.Close()
	for _, c := range calls {
		b.Run(c.name, func(b *testing.B) {
			for b.Loop() {
				ask(b, box, c.tool, c.arguments)
			}
		})
	}
}
