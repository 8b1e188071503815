package triage

import (
	"fmt"
	"maps"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"exhibit/bundle"
	"exhibit/internal/evidence/collection"
	"exhibit/internal/evidence/intake"
	"exhibit/internal/testkit/testenv"
	"exhibit/verifier"
)

// sifting makes any case a large one, until the function that it returns is called.
func sifting() (restore func()) {
	mostWhole = 0
	return func() { mostWhole = collection.MostWhole }
}

// event writes a synthetic one, so many seconds into a day. fields are pairs of a name and a value.
func event(second, id int, fields ...string) string {
	channel := "Security"
	if id < 100 {
		channel = "Microsoft-Windows-Sysmon/Operational"
	}
	text := fmt.Sprintf(`{"EventID":%d,"Channel":%q,"Computer":"ws","TimeCreated":%q`, id, channel, time.Unix(1717372800+int64(second), 0).UTC().Format(time.RFC3339))
	for pair := range slices.Chunk(fields, 2) {
		text += fmt.Sprintf(",%q:%q", pair[0], pair[1])
	}
	return text + "}\n"
}

func repeat(from, to int, line func(i int) string) string {
	var b strings.Builder
	for i := from; i < to; i++ {
		b.WriteString(line(i))
	}
	return b.String()
}

func quiet(from, to int) string {
	return repeat(from, to, func(i int) string { return event(i, 4634, "TargetLogonId", fmt.Sprintf("%#x", 0x10000+i)) })
}

func findingWith(c *bundle.Case, value string) *bundle.Finding {
	for _, f := range c.Findings() {
		if slices.ContainsFunc(f.Quotes, func(q bundle.Citation) bool { return strings.Contains(string(q.Quote.Value.Value), value) }) {
			return f
		}
	}
	return nil
}

func statements(c *bundle.Case) string {
	return strings.Join(each(c.Findings(), func(f *bundle.Finding) string { return string(f.Statement.Value) }), "\n")
}

func TestAFloodHidesNeitherAHeavierMatchNorAnotherOne(t *testing.T) {
	defer sifting()()
	managed := func(i int) string {
		return started(`C:\a.exe`, fmt.Sprint("a dump of ", i), `C:\Windows\CCM\CcmExec.exe`)
	}
	backup := func(int) string { return started(`C:\backup.exe`, "backup dump nightly", `C:\b.exe`) }
	last := started(`C:\x.exe`, "x dump lsass secrets", `C:\y.exe`)
	for name, flood := range map[string]func(int) string{"lighter": managed, "alike": backup} {
		c := judgeOne(t, synthetic(repeat(0, 3000, flood)+last+quiet(0, 10)), Settings{Rules: rule(t, "t1003 dump")})
		if f := findingWith(c, "lsass"); f == nil || f.Status != bundle.Upheld || len(c.Records) > 200 || !strings.Contains(statements(c), "There are 2981 more like it") {
			t.Errorf("after a flood of %s ones, %d records are kept, and the findings say: %s", name, len(c.Records), statements(c))
		}
	}
}

func TestChecksAcrossRecordsSeeAllOfThem(t *testing.T) {
	testenv.Slow(t)
	const implant = `C:\Users\Public\implant.exe`
	others := repeat(0, 2000, func(i int) string { return files(fmt.Sprintf("C:/Users/Public/%d/implant.exe", i)) })
	locked := repeat(0, 700, func(i int) string { return files(fmt.Sprintf("C:/d/%d.locked", i)) })
	steady, bursts := slices.Repeat([]int{60}, 900), slices.Concat(slices.Repeat([]int{60}, 30), slices.Repeat([]int{7, 300, 45, 900}, 200))
	beacons := repeat(0, 1000, func(i int) string { return flows(fmt.Sprintf("203.0.%d.%d", 110+i/250, i%250), steady[:11]...) })
	runOnce := repeat(0, 10_001, func(i int) string {
		return event(i, 13, "TargetObject", `HKU\x\CurrentVersion\RunOnce\a`, "Details", fmt.Sprint(`C:\ProgramData\a\setup.exe /`, i))
	})
	alerts := repeat(0, 300, func(int) string { return alert(1, "10.0.0.5", outside, trojan) })
	dumps := repeat(0, 500, func(i int) string {
		return started(`C:\a.exe`, fmt.Sprintf("a dump %c%c", 'a'+i%26, 'a'+i/26), `C:\b.exe`)
	})
	for name, test := range map[string]struct {
		files []string
		want  string
	}{
		"a file that starts by itself": {[]string{quiet(0, 900) + service(implant) + quiet(900, 1800), others + files(implant) + others}, "another source shows that very file"},
		"mass renaming":                {[]string{others + locked}, "700 files have an ending"},
		"a beacon":                     {[]string{flows(outside, steady...) + flows("203.0.113.10", bursts...)}, "at a steady interval"},
		"a beacon among many":          {[]string{beacons, started(`C:\a.exe`, "a dump 203.0.113.77", `C:\b.exe`) + quiet(0, 6000)}, "at a steady interval"},
		"a service after many":         {[]string{runOnce + service(implant), files(implant)}, "another source shows that very file"},
		"no clearing":                  {[]string{quiet(0, 1500)}, "among 1500 of its events"},
		"a clearing":                   {[]string{quiet(0, 700) + event(700, 1102) + quiet(701, 1500)}, ""},
		"a second source":              {[]string{dumps + started(`C:\a.exe`, "a dump ab "+outside, `C:\b.exe`) + dumps, alerts}, "more like it"},
	} {
		in, s := synthetic(test.files...), Settings{Rules: rule(t, "t1003 dump")}
		whole := judgeOne(t, in, s)
		restore := sifting()
		c := judgeOne(t, in, s)
		restore()
		read, _, kept := c.Counts()
		if !slices.Equal(slices.Sorted(slices.Values(standings(c))), slices.Sorted(slices.Values(standings(whole)))) || c.Triage.Label != whole.Triage.Label || !strings.Contains(statements(c), test.want) || read != len(whole.Records) || kept > read/2 {
			t.Errorf("%s: with %d of %d records, %q, want %q\n%s", name, kept, read, standings(c), standings(whole), statements(c))
		}
		if slices.ContainsFunc(c.Findings(), func(f *bundle.Finding) bool { return f.Absence != nil && !f.Absence.All }) {
			t.Errorf("%s: an absence is claimed over the kept records alone", name)
		}
	}
}

func TestLightSignaturesDoNotCrowdOutGraveOnes(t *testing.T) {
	defer sifting()()
	light := strings.ReplaceAll(repeat(10, 8100, func(i int) string { return alert(i, "10.0.0.5", outside, trojan) }), `"severity":1`, `"severity":3`)
	c := judgeOne(t, synthetic(light+repeat(1, 4, func(i int) string { return alert(i, "10.0.0.5", outside, trojan) })), Settings{})
	if got := standings(c)[:3]; !slices.Equal(got, []string{"suricata/1 upheld", "suricata/2 upheld", "suricata/3 upheld"}) || !strings.Contains(statements(c), "in at least 1 record") {
		t.Errorf("the findings start with %q", got)
	}
}

func TestContextIsKept(t *testing.T) {
	defer sifting()()
	process := func(second int, name, parent, session string) string {
		return event(second, 1, "ProcessGuid", "{"+name+"}", "ProcessId", "7", "CommandLine", name, "LogonId", session, "ParentProcessGuid", "{"+parent+"}")
	}
	security := quiet(0, 100) + event(100, 4624, "TargetLogonId", "0xABC", "Is", "logon") + quiet(101, 999) + event(999, 4634, "Is", "just before") +
		event(1001, 4634, "Is", "just after") + quiet(1002, 1700) + event(1700, 4720, "SubjectLogonId", "0xabc", "Is", "same session") + quiet(1701, 2000)
	sysmon := process(1, "first", "none", "0x3e7") + process(200, "grandparent", "none", "0x3e7") + process(300, "stranger", "other", "0x3e7") +
		process(400, "parent", "grandparent", "0x3e7") + process(1000, "dump", "parent", "0xabc") + process(1400, "child", "dump", "0x3e7") +
		process(1500, "another stranger", "other", "0x3e7") + process(1999, "last", "none", "0x3e7")
	c := judgeOne(t, synthetic(security, sysmon), Settings{Rules: rule(t, "t1003 dump")})
	var got []bundle.Text
	for _, r := range c.Records {
		if name := r.Value.Get("Is") + r.Value.Get("CommandLine"); name != "" {
			got = append(got, name)
		}
	}
	want := []bundle.Text{"logon", "just before", "just after", "same session", "first", "grandparent", "parent", "dump", "child", "last"}
	if !slices.Equal(got, want) || len(c.Records) > 25 {
		t.Errorf("%d records are kept, with %q", len(c.Records), got)
	}
}

func large() tree {
	dump := func(i int) string {
		return started(`C:\a.exe`, fmt.Sprint("vssadmin delete shadows /all ", i), `C:\b.exe`)
	}
	return tree{"a.json": quiet(0, 1500) + repeat(0, 40, dump) + quiet(1500, 3000), "b.json": flows(outside, slices.Repeat([]int{60}, 700)...), "c.csv": "a,b\n1,2\n3,4\n5,6\n"}
}

func TestALargeCaseIsTheSameOnAnyNumberOfCores(t *testing.T) {
	defer sifting()()
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	in := large().inputs(t, "case")
	c := judgeOne(t, in[0], Settings{})
	c.Revision, c.Seed = 1, bundle.Digest{1}
	if read, examined, kept := c.Counts(); read != 3743 || examined != 3740 || kept > 200 {
		t.Errorf("read %d, examined %d and kept %d", read, examined, kept)
	}
	for _, cores := range []int{1, 3, 16} {
		runtime.GOMAXPROCS(cores)
		if r, err := Replay(t.Context(), seal(t, c), in, ReplayOptions{}); err != nil || r.Result != verifier.Pass || !r.FromOriginals {
			t.Errorf("on %d cores: %+v, %v", cores, r, err)
		}
	}
}

// Each of these bundles passes verification.
func TestReplayGoesOverWhatWasNotKept(t *testing.T) {
	defer sifting()()
	host := large()
	delete(host, "c.csv")
	cleared := host.with("a.json", quiet(0, 1500)+event(1500, 1102)+quiet(1501, 3000))
	innocent := host.with("a.json", quiet(0, 3000))
	// A sealer judges other events, and says that they are those of this file.
	posing := func(c *bundle.Case) {
		f := &c.Intake.Sources[0].File.Value
		f.SHA256, f.Size, c.Intake.Sources[0].Original = bundle.Sum([]byte(cleared["a.json"])), int64(len(cleared["a.json"])), nil
	}
	unlisted := func(c *bundle.Case) { c.Intake.Sources[0].Original = nil }
	for name, test := range map[string]struct {
		sealed, given tree
		edit          func(*bundle.Case)
		want          verifier.Result
		detail        string
	}{
		"the included originals":  {host, nil, func(*bundle.Case) {}, verifier.Pass, "All 3,740 records"},
		"no original":             {host, nil, unlisted, verifier.Unknown, "only with that file"},
		"a false absence":         {innocent, cleared, posing, verifier.Fail, ""},
		"a false count":           {host, host, func(c *bundle.Case) { c.Intake.Sources[0].Examined-- }, verifier.Fail, "and examined 3,039"},
		"a file that is left out": {host, host.with("d.json", quiet(9000, 9001)), unlisted, verifier.Fail, "d.json"},
		"a file that adds none":   {host, host.with("d.json", quiet(700, 800)), unlisted, verifier.Pass, "d.json"},
	} {
		c := judgeOne(t, test.sealed.inputs(t, "case")[0], Settings{})
		c.Revision, c.Seed = 1, bundle.Digest{1}
		test.edit(c)
		c.Gate = policy.Gate(c)
		given := test.given.inputs(t, "case")[:min(len(test.given), 1)]
		if r, err := Replay(t.Context(), seal(t, c), given, ReplayOptions{}); err != nil || r.Result != test.want || !strings.Contains(r.Detail, test.detail) {
			t.Errorf("%s: %+v, %v", name, r, err)
		}
	}
}

func TestTheRestAndTheKeptAreEveryRecordOnce(t *testing.T) {
	in := large().inputs(t, "case")
	whole := judgeOne(t, in[0], Settings{})
	defer sifting()()
	c := judgeOne(t, in[0], Settings{})
	rest, done, err := intake.Reach(t.Context(), c, in, intake.Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer done()
	all, numbers := each(c.Records, func(p bundle.Part[bundle.Record]) bundle.Record { return p.Value }), []int(nil)
	err = rest.Scan(t.Context(), func(first int, records []bundle.Record) func() error {
		return func() error {
			for i, r := range records {
				all, numbers = append(all, r), append(numbers, first+i)
			}
			return nil
		}
	})
	fetched, failed := rest.Fetch(t.Context(), numbers)
	if err != nil || failed != nil || numbers[0] != len(c.Records)+1 || numbers[len(numbers)-1] != len(whole.Records) || fmt.Sprint(fetched) != fmt.Sprint(all[len(c.Records):]) {
		t.Fatalf("the rest is numbered from %d to %d: %v, %v", numbers[0], numbers[len(numbers)-1], err, failed)
	}
	got, want := each(all, func(r bundle.Record) string { return fmt.Sprint(r) }), each(whole.Records, func(p bundle.Part[bundle.Record]) string { return fmt.Sprint(p.Value) })
	if slices.Sort(got); !slices.Equal(got, slices.Sorted(slices.Values(want))) {
		t.Errorf("%d records are not the %d that were read", len(got), len(want))
	}
	c.Records[3].Value.Fields[0].Value = "invented"
	if _, _, err := intake.Reach(t.Context(), c, in, intake.Options{}); err == nil || !strings.Contains(err.Error(), "does not give the records") {
		t.Errorf("with an invented record: %v", err)
	}
}

func TestRealLogsGiveTheSameWhenOnlySomeRecordsAreKept(t *testing.T) {
	heaviest := func(c *bundle.Case) map[string]int {
		ranks := map[string]int{}
		for _, f := range c.Findings() {
			ranks[f.Rule] = max(ranks[f.Rule], f.Weight().Rank())
		}
		return ranks
	}
	for _, name := range []string{"evtx/attacks", "evtx/ordinary", "hosts/lsass-campaign-1/events.zip", "volatility/vol2-gozi", "suricata", "zeek"} {
		in := collection.AtPath(testenv.Data(t, name))
		whole := judgeOne(t, in, Settings{})
		restore := sifting()
		c := judgeOne(t, in, Settings{})
		restore()
		if !maps.Equal(heaviest(c), heaviest(whole)) || c.Triage.Label != whole.Triage.Label || len(c.Findings()) != len(whole.Findings()) {
			t.Errorf("%s: %s with %d findings, %v; want %s with %d, %v", name, c.Triage.Label, len(c.Findings()), heaviest(c), whole.Triage.Label, len(whole.Findings()), heaviest(whole))
		}
		if fault := retoldOtherwise(whole) + retoldOtherwise(c); fault != "" {
			t.Errorf("%s: %.2000s", name, fault)
		}
		t.Logf("%s: %d findings, with %d of %d records", name, len(c.Findings()), len(c.Records), len(whole.Records))
	}
}
