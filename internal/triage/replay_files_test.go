package triage

import (
	"archive/zip"
	"bytes"
	"compress/gzip"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"exhibit/bundle"
	"exhibit/internal/detect/sigma"
	"exhibit/internal/evidence/collection"
	"exhibit/internal/testkit/guidetest"
	"exhibit/verifier"
)

func gzipped(data []byte) []byte {
	var b bytes.Buffer
	w := gzip.NewWriter(&b)
	_, _ = w.Write(data)
	_ = w.Close()
	return b.Bytes()
}

type tree map[string]string

func (files tree) with(name, text string) tree {
	files = maps.Clone(files)
	files[name] = text
	return files
}

func (files tree) zipped() string {
	var b bytes.Buffer
	z := zip.NewWriter(&b)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		w, _ := z.CreateHeader(&zip.FileHeader{Name: name})
		_, _ = w.Write([]byte(files[name]))
	}
	_ = z.Close()
	return b.String()
}

// inputs writes the files to a folder "case", and returns what a pattern finds from its parent.
func (files tree) inputs(t *testing.T, pattern string) []collection.Input {
	t.Helper()
	dir := t.TempDir()
	_ = os.Mkdir(filepath.Join(dir, "case"), 0o700)
	for name, text := range files {
		if err := os.WriteFile(filepath.Join(dir, "case", name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	paths, _ := filepath.Glob(filepath.Join(dir, pattern))
	return each(paths, collection.AtPath)
}

func export(incident, title string) string {
	return `{"value":[{"@odata.type":"#microsoft.graph.security.incident","id":"` + incident + `","tenantId":"t","displayName":"` + title +
		`","severity":"high","createdDateTime":"2024-06-03T09:10:00Z","alerts":[{"id":"` + title + `","incidentId":"` + incident +
		`","title":"` + title + `","severity":"high","serviceSource":"microsoftDefenderForEndpoint","createdDateTime":"2024-06-03T09:10:00Z","evidence":[]}]}]}`
}

func TestReplayHoldsSourcesToTheirFiles(t *testing.T) {
	events, other := started(`C:\a.exe`, "a", `C:\b.exe`), started(`C:\c.exe`, "c", `C:\b.exe`)
	host := tree{"a.json": events, "b.json": flows(outside, 0, 9) + "{broken\n", "c.bin": "\x00\x01\x02"}
	copies := host.with("d.json", events).with("e.gz", string(gzipped([]byte(events))))
	nested := host.with("n.zip", tree{"m.json": other}.zipped())
	damaged := tree{"d.zip": strings.Replace(tree{"a.json": events, "m.json": other}.zipped(), "c.exe", "d.exe", 1)}
	exports := tree{"1.json": export("1", "one"), "2.json": export("1", "two")}

	type edit func(*bundle.Case)
	claim := func(i int, change func(*bundle.Source, *bundle.File)) edit {
		return func(c *bundle.Case) { change(&c.Intake.Sources[i], &c.Intake.Sources[i].File.Value) }
	}
	drop := func(i int, change func(*bundle.Source, *bundle.File)) edit {
		return func(c *bundle.Case) {
			c.Records = slices.DeleteFunc(c.Records, func(r bundle.Part[bundle.Record]) bool { return r.Value.Source == i+1 })
			claim(i, change)(c)
		}
	}
	dropLast := func(c *bundle.Case) {
		last := len(c.Intake.Sources) - 1
		drop(last, func(*bundle.Source, *bundle.File) {})(c)
		c.Intake.Sources = c.Intake.Sources[:last]
	}
	listed := func(reason bundle.Text) func(*bundle.Source, *bundle.File) {
		return func(s *bundle.Source, f *bundle.File) {
			s.Status, s.Original, f.Records, f.Refused, f.Reason = bundle.OnlyListed, nil, 0, 0, reason
		}
	}
	const whole, inPart, fail = "pass", "the same, but not from all the originals", "fail"
	for name, c := range map[string]struct {
		sealed       tree
		edit         edit
		given        tree
		as           string
		want, detail string
	}{
		"the folder":                 {copies, nil, copies, "case", whole, "Each is in the"},
		"its files":                  {copies, nil, copies, "case/*", whole, "Each is in the"},
		"its parent":                 {nested, nil, nested, ".", whole, "Each is in the"},
		"a ZIP among its files":      {nested, nil, nested, "case/*", whole, "Each is in the"},
		"its ZIP":                    {copies, nil, tree{"x.zip": copies.zipped()}, "case/*", whole, "Each is in the"},
		"a copy that now leads":      {copies, nil, copies.with("0.gz", copies["e.gz"]), "case", whole, "Each is in the"},
		"a listed file not given":    {host, nil, nil, "none", inPart, "1 file"},
		"a damaged ZIP":              {damaged, nil, damaged, "case", whole, "Each is in the"},
		"a damaged ZIP not given":    {damaged, nil, nil, "none", inPart, "2 files"},
		"exports":                    {exports, nil, exports, "case/*", whole, "Each is in the"},
		"another incident's too":     {exports, nil, exports.with("3.json", export("2", "x")), "case/*", whole, "3.json"},
		"an export beside a host":    {host, nil, host.with("3.json", export("2", "x")), "case", whole, "3.json"},
		"GUIDE's beside a host":      {host, nil, host.with("g.csv", string(guidetest.CSV(guidetest.R("")))), "case/*", whole, "g.csv"},
		"an extra file":              {host, nil, host.with("x.json", other), "case", fail, "x.json\" has records"},
		"an edited file":             {host, nil, host.with("a.json", other), "case/*", fail, "SHA-256 differs"},
		"an emptied file":            {host, nil, host.with("a.json", ""), ".", fail, "SHA-256 differs"},
		"an export left out":         {exports, dropLast, exports, "case", fail, "2.json\" has records"},
		"a member left out":          {nested, dropLast, nested, "case", fail, "m.json\" has records"},
		"records dropped":            {host, drop(0, func(*bundle.Source, *bundle.File) {}), nil, "none", fail, "does not agree"},
		"an export's dropped":        {exports, drop(1, listed("it repeats 1.json")), exports, "case", fail, "its status"},
		"said to be unreadable":      {host, drop(0, listed("no")), host, "case", fail, "its status"},
		"said so, and not given":     {host, drop(0, listed("no")), nil, "none", inPart, "2 files"},
		"said to be a copy":          {host, drop(0, listed("it repeats b.json")), host, "case", fail, "its status"},
		"copies of each other":       {copies, drop(0, listed("it repeats d.json")), copies, "case", fail, "its status"},
		"said to be a link":          {host, drop(0, func(s *bundle.Source, f *bundle.File) { listed("a link")(s, f); f.SHA256 = bundle.Digest{} }), host, "case", fail, "has records"},
		"records with no digest":     {host, claim(0, func(s *bundle.Source, f *bundle.File) { s.Original, f.SHA256 = nil, bundle.Digest{} }), nil, "none", fail, "does not agree"},
		"partly read sealed as read": {host, claim(1, func(s *bundle.Source, f *bundle.File) { s.Status, f.Refused = bundle.WhollyRead, 0 }), nil, "none", fail, "its status"},
		"another format":             {host, claim(2, func(_ *bundle.Source, f *bundle.File) { f.Format = "x" }), host, "case", fail, "its format"},
		"another size":               {host, claim(2, func(_ *bundle.Source, f *bundle.File) { f.Size++ }), host, "case", fail, "its size"},
		"more records":               {host, claim(0, func(_ *bundle.Source, f *bundle.File) { f.Records++ }), host, "case", fail, "count of records"},
		"nothing refused":            {host, claim(1, func(_ *bundle.Source, f *bundle.File) { f.Refused = 0 }), host, "case", fail, "refused"},
		"unzoned":                    {host, claim(0, func(_ *bundle.Source, f *bundle.File) { f.Unzoned++ }), host, "case", fail, "no zone"},
		"untimed":                    {host, claim(0, func(_ *bundle.Source, f *bundle.File) { f.Untimed++ }), host, "case", fail, "not understood"},
		"another reason":             {host, claim(1, func(_ *bundle.Source, f *bundle.File) { f.Reason = "x" }), host, "case", fail, "its reason"},
		"a field said to be removed": {exports, claim(0, func(_ *bundle.Source, f *bundle.File) { f.Removed = []bundle.Text{"x"} }), exports, "case", fail, "removed"},
		"another name":               {host, claim(0, func(_ *bundle.Source, f *bundle.File) { f.Name = "z.json" }), host, "case", whole, `a.json" for "z.json"`},
		"another file's name":        {host, claim(0, func(_ *bundle.Source, f *bundle.File) { f.Name = "c.bin" }), host, "case", whole, `a.json" for "c.bin"`},
		"named like litter":          {host, claim(0, func(_ *bundle.Source, f *bundle.File) { f.Name, f.Format = ".DS_Store", "x" }), nil, "none", fail, "its format"},
	} {
		t.Run(name, func(t *testing.T) {
			sealed := judgeOne(t, c.sealed.inputs(t, "case")[0], Settings{})
			if sealed.Revision, sealed.Seed = 1, (bundle.Digest{1}); c.edit != nil {
				c.edit(sealed)
				rejudge(sealed)
			}
			r, err := Replay(t.Context(), seal(t, sealed), c.given.inputs(t, c.as), ReplayOptions{})
			if err != nil {
				t.Fatal(err)
			}
			got := string(r.Result)
			if r.Result == verifier.Unknown && cameOutTheSame(r) && !r.FromOriginals {
				got = inPart
			}
			if got != c.want || !strings.Contains(r.Detail, c.detail) {
				t.Errorf("%s: %s", got, r.Detail)
			}
		})
	}
}

func TestARuleWithNoUUIDIsNumberedWithinTheCase(t *testing.T) {
	in := synthetic(started(`C:\a.exe`, "a first", `C:\b.exe`) + started(`C:\a.exe`, "a second", `C:\b.exe`))
	for _, title := range []string{"A", "B", "C", "D", "E", "F"} { // their digests fall in either order
		own, _ := sigma.Parse(each([]string{"second", "absent", "first"}, func(word string) sigma.Source {
			return sigma.Source{Text: "title: " + title + "\nlogsource: {product: windows, category: process_creation}\n" +
				"detection: {s: {CommandLine|contains: " + word + "}, condition: s}\n"}
		}))
		rules := sigma.Builtin().With(own)
		c := judgeOne(t, in, Settings{Rules: rules})
		if got := standings(c); !slices.Equal(got, []string{"sigma/1 upheld", "sigma/2 upheld"}) || c.Findings()[0].Quotes[0].Record != 1 {
			t.Fatalf("%q, the first on record %d", got, c.Findings()[0].Quotes[0].Record)
		}
		c.Revision, c.Seed = 1, bundle.Digest{1}
		for _, given := range []*sigma.Set{rules, nil} {
			if r, err := Replay(t.Context(), seal(t, c), nil, ReplayOptions{Rules: given}); err != nil || !cameOutTheSame(r) || (r.Result == verifier.Pass) != (given != nil) {
				t.Errorf("%+v, %v", r, err)
			}
		}
	}
}

// Each bundle passes verification, and its steps follow from its intake step.
func TestReplayRefusesAnIntakeStepThatNoRunGives(t *testing.T) {
	host := tree{"a.json": started(`C:\a.exe`, "a", `C:\b.exe`)}
	for name, c := range map[string]struct {
		files  tree
		edit   func(*bundle.Intake)
		want   verifier.Result
		detail string
	}{
		"a rate with no history": {host, func(in *bundle.Intake) { in.ErrorRate = &bundle.ErrorRate{Method: bundle.FixedHistory, Incidents: 9} }, verifier.Fail, "The intake step"},
		"the reader's own zone":  {host, func(in *bundle.Intake) { in.Setup.Value.Zone = "Local" }, verifier.Unknown, "time zone"},
	} {
		t.Run(name, func(t *testing.T) {
			given := c.files.inputs(t, "case")
			sealed := judgeOne(t, given[0], Settings{})
			sealed.Revision, sealed.Seed = 1, bundle.Digest{1}
			c.edit(&sealed.Intake)
			rejudge(sealed)
			if r, err := Replay(t.Context(), seal(t, sealed), given, ReplayOptions{}); err != nil || r.Result != c.want || !strings.Contains(r.Detail, c.detail) {
				t.Errorf("%+v, %v", r, err)
			}
		})
	}
}
