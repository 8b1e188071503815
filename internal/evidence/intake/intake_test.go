package intake_test

import (
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"exhibit/bundle"
	"exhibit/internal/evidence/collection"
	"exhibit/internal/evidence/intake"
	. "exhibit/internal/testkit/guidetest"
	"exhibit/internal/testkit/testenv"
)

type incident struct {
	records []bundle.Part[bundle.Record]
	sources []bundle.Source
}

func read(o intake.Options, files ...[]byte) (map[bundle.Text]incident, []intake.Table, error) {
	var inputs []collection.Input
	for i, data := range files {
		inputs = append(inputs, Input(fmt.Sprintf("file%d.csv", i+1), data))
	}
	set, err := intake.Read(context.Background(), inputs, o)
	if err != nil {
		return nil, nil, err
	}
	defer set.Close()
	all := map[bundle.Text]incident{}
	for in, err := range set.Incidents() {
		if err != nil {
			return nil, nil, err
		}
		e, err := intake.Merge(context.Background(), in.Kind, nil, in.Given())
		if err != nil {
			return nil, nil, err
		}
		all[in.ID] = incident{e.Exported(), e.Sources()}
	}
	return all, set.Tables, nil
}

func mustRead(t *testing.T, files ...[]byte) (map[bundle.Text]incident, []intake.Table) {
	t.Helper()
	all, accounts, err := read(intake.Options{}, files...)
	if err != nil {
		t.Fatal(err)
	}
	return all, accounts
}

// content is everything but where each record stood.
func content(all map[bundle.Text]incident) string {
	var b strings.Builder
	for _, id := range slices.Sorted(maps.Keys(all)) {
		for _, r := range all[id].records {
			fmt.Fprintf(&b, "%s %v %q\n", id, r.Value.Time, r.Value.Fields)
		}
	}
	return b.String()
}

func gzipped(data []byte) []byte {
	var b bytes.Buffer
	z := gzip.NewWriter(&b)
	_, _ = z.Write(data)
	_ = z.Close()
	return b.Bytes()
}

var sample = []Row{
	R("EntityType=Ip IpAddress=0 IncidentGrade=TruePositive ActionGrouped=ContainAccount ActionGranular=disableuser"),
	{"IncidentId": "9", "EntityType": "File", "FileName": "résumé, \"final\";\nv2.exe"},
	R("AlertId=4 Timestamp=2024-06-01T09:00:00.000Z EntityType=Machine DeviceName=98799"),
	R("OrgId=8"),
}

func TestRecordsHaveNoSentinelAndNoAnswer(t *testing.T) {
	all, accounts := mustRead(t, CSV(sample...))
	if a := accounts[0]; len(all) != 3 || a.Read != 4 || a.Used != 4 || a.Refused != 0 {
		t.Fatalf("%d incidents, %+v", len(all), a)
	}
	in := all["1/2"]
	// 0 is a value, and one column's sentinel is a value in another.
	want := []string{
		`line 5 [{OrgId 1} {IncidentId 2} {AlertId 4} {Timestamp 2024-06-01T09:00:00.000Z} {DetectorId 4} {AlertTitle 6} {Category InitialAccess} {EntityType Machine} {EvidenceRole Related} {DeviceName 98799}]`,
		`line 2 [{OrgId 1} {IncidentId 2} {AlertId 3} {Timestamp 2024-06-01T10:00:00.000Z} {DetectorId 4} {AlertTitle 6} {Category InitialAccess} {EntityType Ip} {EvidenceRole Related} {IpAddress 0}]`,
	}
	for i, r := range in.records {
		if got := fmt.Sprint(r.Value.Position, " ", r.Value.Fields); got != want[i] {
			t.Errorf("record %d:\n got %s\nwant %s", i+1, got, want[i])
		}
	}
	file := in.sources[0].File.Value
	if got := fmt.Sprint(file.Removed); got != "[Id IncidentGrade ActionGrouped ActionGranular Usage]" {
		t.Errorf("removed: %s", got)
	}
	if data := CSV(sample...); file.SHA256 != bundle.Sum(data) || file.Size != int64(len(data)) {
		t.Errorf("the file is described as %+v", file)
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	clean := CSV(sample...)
	edited := func(edit func(table [][]string)) []byte {
		table := Table(sample...)
		edit(table)
		return Format(table, ',')
	}
	utf16 := func(order unicode.Endianness, data []byte) []byte {
		encoded, _ := unicode.UTF16(order, unicode.UseBOM).NewEncoder().Bytes(data)
		return encoded
	}
	header, _, _ := bytes.Cut(clean, []byte("\n"))
	for name, data := range map[string][]byte{
		"gzip":            gzipped(clean),
		"BOM":             append([]byte("\ufeff"), clean...),
		"CRLF":            bytes.ReplaceAll(clean, []byte("\n"), []byte("\r\n")),
		"no last newline": bytes.TrimSuffix(clean, []byte("\n")),
		"semicolons":      append([]byte("sep=;\n"), Format(Table(sample...), ';')...),
		"UTF-16 tabs":     utf16(unicode.LittleEndian, Format(Table(sample...), '\t')),
		"UTF-16BE gzip":   gzipped(utf16(unicode.BigEndian, clean)),
		"title":           append([]byte("\"Incidents, June\",,,\n\n"), clean...),
		"empty rows":      bytes.ReplaceAll(clean, []byte("Public\n"), []byte("Public\n\n,,,\n  \n")),
		"joined exports":  slices.Concat(CSV(sample[:2]...), []byte("\ufeff"), CSV(sample[2:]...)),
		"padded header":   slices.Concat(bytes.ReplaceAll(header, []byte(","), []byte(" , ")), clean[len(header):]),
		"row order":       edited(func(table [][]string) { slices.Reverse(table[1:]) }),
		"column order": edited(func(table [][]string) {
			for _, row := range table {
				slices.Reverse(row)
			}
		}),
		"letter case": edited(func(table [][]string) {
			for i, name := range table[0] {
				table[0][i] = strings.ToUpper(name)
			}
		}),
		"a column of the user's": edited(func(table [][]string) {
			for i := range table {
				table[i] = append(table[i], "my verdict")
			}
		}),
		"CR alone":                     bytes.ReplaceAll(clean, []byte("\n"), []byte("\r")),
		"Id as a spreadsheet shows it": edited(func(table [][]string) { table[1][0] = "7.64504E+11" }),
	} {
		t.Run(name, func(t *testing.T) {
			want, _ := mustRead(t, clean)
			got, accounts := mustRead(t, data)
			if content(got) != content(want) || accounts[0].Used != len(sample) {
				t.Errorf("got\n%swant\n%s", content(got), content(want))
			}
			if digest := got["1/2"].sources[0].File.Value.SHA256; digest != bundle.Sum(data) {
				t.Error("the digest is not that of the file's own bytes")
			}
		})
	}
}

func TestBadFilesNameTheirCause(t *testing.T) {
	clean := CSV(sample...)
	replace := func(old, new string) []byte { return bytes.Replace(clean, []byte(old), []byte(new), 1) }
	header, rows, _ := bytes.Cut(clean, []byte("\n"))
	packed := gzipped(clean)
	for cause, data := range map[string][]byte{
		"it is empty":                               nil,
		"a header and no rows":                      CSV(),
		"not a GUIDE CSV":                           []byte("name,age\nx,3\n"),
		"no header with the columns":                bytes.Repeat([]byte{0xff}, 3<<20),
		"lacks GUIDE's columns LastVerdict":         replace("LastVerdict", "Verdict"),
		"the column Url twice":                      replace("Usage", "URL"),
		"line 7: the row has 3 cells":               append(slices.Clone(clean), "1,2,3\n"...),
		"line 2: the row has 47 cells":              replace("Public", "Public,"),
		"line 2: AlertId is empty":                  replace("7,1,2,3,", "7,1,2,,"),
		"has a slash":                               CSV(R("OrgId=1/2")),
		`"6/1/2024 10:00" is not a date`:            replace("2024-06-01T10:00:00.000Z", "6/1/2024 10:00"),
		"is not a date and time with a zone":        replace("10:00:00.000Z", "10:00:00"),
		`DeviceId is "98799.0"`:                     replace("98799", "98799.0"),
		`Sha256 is "138,268"`:                       CSV(R("Sha256=138,268")),
		`AccountSid is "4.41E+05"`:                  CSV(R("AccountSid=4.41E+05")),
		`IncidentId is "1.2E+05"`:                   CSV(R("IncidentId=1.2E+05")),
		"line 2: a quoted cell is not closed":       append(CSV(), "\"a\nb\n"...),
		"line 2: a quoted cell runs on":             bytes.Replace(bytes.Replace(CSV(R("FileName=a"), R(""), R("FileName=b")), []byte(",a,"), []byte(`,"a,`), 1), []byte(",b,"), []byte(`,b",`), 1),
		"longer than the limit of 1 MiB":            CSV(Row{"Url": strings.Repeat("x", 2<<20)}),
		"carriage return alone":                     bytes.Replace(clean, []byte("\n"), []byte("\r"), 2),
		"rows stand above the header":               slices.Concat(rows, header, []byte("\n"), rows),
		"line 7: a second header has other columns": slices.Concat(clean, replace("OrgId,IncidentId", "IncidentId,OrgId")),
		"its packing is damaged":                    packed[:len(packed)-20],
		"packing is damaged or cut short":           slices.Concat(packed[:len(packed)-8], make([]byte, 8)),
		"limit of 500 times":                        slices.Concat(packed, bytes.Repeat(gzipped([]byte(strings.Repeat(" ", 900<<10)+"\n")), 200)),
	} {
		_, _, err := read(intake.Options{Grades: true}, data)
		if err == nil || !strings.HasPrefix(err.Error(), "file1.csv: ") || !strings.Contains(err.Error(), cause) {
			t.Errorf("want %q, got %v", cause, err)
		}
	}
}

func TestSkippedRowsAreCountedAndSealed(t *testing.T) {
	data := slices.Concat(CSV(sample[0]), bytes.Repeat([]byte("1,2,3\n"), 30), []byte("a\"b\n"))
	all, accounts, err := read(intake.Options{SkipBadRows: true}, data)
	if err != nil {
		t.Fatal(err)
	}
	source := all["1/2"].sources[0]
	if a := accounts[0]; a.Read != 32 || a.Used != 1 || a.Refused != 31 || source.File.Value.Refused != 31 {
		t.Errorf("%+v, %+v", a, source.File.Value)
	}
	if source.Original != nil {
		t.Error("an original was included, though a refused row may be another incident's")
	}
}

func TestOriginalIsIncludedOnlyIfItIsThisCaseAlone(t *testing.T) {
	alone, shared := CSV(sample[0]), CSV(sample[2], sample[3])
	if all, _ := mustRead(t, alone); all["1/2"].sources[0].Original != nil {
		t.Error("a file is included with the analyst's answer, which is in no record")
	}
	all, _, _ := read(intake.Options{Reading: collection.Options{Originals: true}}, alone, shared)
	sources := all["1/2"].sources
	if len(sources) != 2 || sources[0].Original == nil || !bytes.Equal(sources[0].Original.Value.Data, alone) || sources[1].Original != nil {
		t.Errorf("sources: %+v", sources)
	}
	other := all["8/2"]
	if len(other.sources) != 1 || other.sources[0].File.Value.Name != "file2.csv" || other.records[0].Value.Source != 1 {
		t.Errorf("a case lists a file that it has no row from: %+v", other.sources)
	}
}

func TestTheSameFileTwiceCountsOnce(t *testing.T) {
	once, _ := mustRead(t, CSV(sample...))
	twice, accounts := mustRead(t, CSV(sample...), gzipped(CSV(sample...)))
	if content(once) != content(twice) || accounts[1].RepeatOf != "file1.csv" {
		t.Errorf("%+v", accounts[1])
	}
	repeatedRow, _ := mustRead(t, CSV(sample[0], sample[0]))
	if len(repeatedRow["1/2"].records) != 2 {
		t.Error("a repeated row was dropped")
	}
}

func TestRowsSurviveTheTemporaryFileInAnyOrder(t *testing.T) {
	testenv.Slow(t)
	const rows = 40_000
	var b bytes.Buffer
	if err := Generate(&b, 600, rows, 7); err != nil {
		t.Fatal(err)
	}
	temporary := t.TempDir()
	t.Setenv("TMPDIR", temporary)
	all, _ := mustRead(t, b.Bytes())
	lines := slices.Collect(bytes.Lines(b.Bytes()))
	seen := map[bundle.Text]bool{}
	for id, in := range all {
		for _, r := range in.records {
			var line int
			_, _ = fmt.Sscanf(string(r.Value.Position), "line %d", &line)
			cells := strings.Split(string(lines[line-1]), ",")
			if seen[r.Value.Position] = true; string(id) != cells[1]+"/"+cells[2] || string(r.Value.Get("AlertId")) != cells[3] {
				t.Fatalf("%s of %s is not that row", r.Value.Position, id)
			}
		}
	}
	if left, _ := os.ReadDir(temporary); len(all) != 600 || len(seen) != rows || len(left) != 0 {
		t.Errorf("%d incidents, %d rows, %d files left behind", len(all), len(seen), len(left))
	}

	body := lines[1:]
	rand.New(rand.NewPCG(1, 2)).Shuffle(len(body), func(i, j int) { body[i], body[j] = body[j], body[i] })
	if shuffled, _ := mustRead(t, bytes.Join(lines, nil)); content(shuffled) != content(all) {
		t.Error("the order of the rows changes the records")
	}

	t.Setenv("TMPDIR", temporary+"/absent")
	if _, _, err := read(intake.Options{}, b.Bytes()); err == nil || !strings.Contains(err.Error(), "temporary folder") {
		t.Errorf("with no temporary folder: %v", err)
	}
}

func TestReadStopsWhenCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := intake.Read(ctx, []collection.Input{Input("a.csv", CSV(sample...))}, intake.Options{}); !errors.Is(err, context.Canceled) {
		t.Error(err)
	}
}

func FuzzEveryRowIsAccountedFor(f *testing.F) {
	f.Add(CSV(sample...))
	f.Add(append(Format(Table(sample...), ';'), "1;2\n\"\n"...))
	f.Fuzz(func(t *testing.T, data []byte) {
		all, accounts, err := read(intake.Options{SkipBadRows: true}, data)
		if err != nil || len(accounts) != 1 {
			return
		}
		records := 0
		for _, in := range all {
			records += len(in.records)
		}
		if a := accounts[0]; a.Used != records || a.Read != a.Used+a.Refused {
			t.Errorf("%d records from %+v", records, a)
		}
	})
}

func TestOneFolderGivesAHostAndIncidentsOfEveryKind(t *testing.T) {
	defender := func(tenant, id, more string) string {
		return fmt.Sprintf(`{"@odata.type":"#microsoft.graph.security.incident","id":%q,"tenantId":%q,"displayName":"Odd"%s}`+"\n", id, tenant, more)
	}
	flow := `{"ts":1709287200,"id.orig_h":"192.0.2.1","id.resp_p":80,"conn_state":"SF"}` + "\n"
	in := collection.Input{Name: "host"}
	for name, text := range map[string]string{
		"alone": defender("a", "1", ""), "answered": defender("a", "2", `,"determination":"ANSWER"`),
		"several": defender("a", "2", "") + defender("a", "4", ""), "tenants": defender("a", "5", "") + defender("b", "5", ""),
		"cut": defender("a", "3", "") + `{"id":"9","comments":"ANSWER`, "mixed": strings.Repeat(flow, 9) + defender("a", "9", `,"determination":"ANSWER"`),
		"guide.gz": string(gzipped(CSV(R("IncidentGrade=ANSWER")))), "tickets.csv": "OrgId,IncidentId,IncidentGrade\n1,2,ANSWER\n",
	} {
		in.Files = append(in.Files, collection.Held{Name: name, Data: []byte(text)})
	}
	set, err := intake.Read(t.Context(), []collection.Input{in}, intake.Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer set.Close()
	var got []string
	for one, err := range set.Incidents() {
		if err != nil {
			t.Fatal(err)
		}
		line := fmt.Sprintf("%s %s:", one.Kind, one.ID)
		for _, p := range one.Given() {
			records, name := p.Records, p.File.Value.Name
			if line += fmt.Sprintf(" %s %d", name, p.Len()); p.Host != nil {
				records, _ = p.Host.All(t.Context())
			}
			if strings.Contains(fmt.Sprint(records), "ANSWER") || (p.Original != nil) != (name == "alone") {
				t.Errorf("%s gives away an answer, or is not included", name)
			}
		}
		got = append(got, line)
	}
	want := []string{
		"collection host: mixed 9 tickets.csv 0", "defender 1: alone 1 cut 0 mixed 0", "defender 2: answered 1 cut 0 mixed 0 several 1", "defender 3: cut 1 mixed 0",
		"guide 1/2: guide.gz 1", "defender 4: cut 0 mixed 0 several 1", "defender a/5: cut 0 mixed 0 tenants 1", "defender b/5: cut 0 mixed 0 tenants 1",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}
