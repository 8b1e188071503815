package e2e

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"exhibit/bundle"
	"exhibit/cmd/exhibit/demo"
	"exhibit/internal/testkit/guidetest"
	"exhibit/internal/testkit/liars"
	"exhibit/internal/testkit/testenv"
	"exhibit/verifier"
	"exhibit/wasm/replay"
)

// What a reader may give replay.html. All of it is synthetic.

// A delivery is some files and folders, and what the page must make of them.
type delivery struct {
	name  string
	items []string
	// chosen is the place of the case among all the files, where there are several.
	chosen *int
	want   replay.Result
	// says has parts of the answer's text, or of its HTML, such as a file's role.
	says []string
	// isSorting marks one that differs from others only in how its files are sorted, and is run natively alone.
	isSorting bool
}

func takenFor(role string) string { return `data-role="` + role + `"` }

// A desk is a folder in which the program is run, as a sealer would.
type desk struct {
	t            *testing.T
	dir, program string
}

func newDesk(t *testing.T) *desk {
	d := &desk{t: t, dir: t.TempDir(), program: filepath.Join(t.TempDir(), "exhibit.exe")}
	cmd := exec.Command("go", "build", "-buildvcs=false", "-o", d.program, "./cmd/exhibit")
	cmd.Dir = testenv.Root()
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	return d
}

func (d *desk) path(name string) string { return filepath.Join(d.dir, filepath.FromSlash(name)) }

func (d *desk) put(name string, data []byte) string {
	d.t.Helper()
	if err := os.MkdirAll(filepath.Dir(d.path(name)), 0o700); err != nil {
		d.t.Fatal(err)
	}
	return write(d.t, d.path(name), data)
}

// gather copies files and folders into a new folder.
func (d *desk) gather(folder string, paths ...string) string {
	d.t.Helper()
	for _, path := range paths {
		for _, f := range filesAt(d.t, path) {
			d.put(folder+"/"+f.name, read(d.t, f.path))
		}
	}
	return d.path(folder)
}

func (d *desk) zip(name string, paths ...string) string {
	d.t.Helper()
	var packed bytes.Buffer
	z := zip.NewWriter(&packed)
	if err := errors.Join(z.AddFS(os.DirFS(d.gather("unpacked/"+name, paths...))), z.Close()); err != nil {
		d.t.Fatal(err)
	}
	return d.put(name, packed.Bytes())
}

func (d *desk) exhibit(args ...string) {
	d.t.Helper()
	cmd := exec.Command(d.program, args...)
	cmd.Dir, cmd.Env = d.dir, []string{"HOME=" + d.path("home"), "AppData=" + d.path("home"), "TMPDIR=" + os.TempDir()}
	if out, err := cmd.CombinedOutput(); err != nil {
		d.t.Fatalf("exhibit %q: %v\n%s", args, err, out)
	}
}

// seal runs an input into a new site, and returns the bundle of its one case.
func (d *desk) seal(site string, args ...string) string {
	d.t.Helper()
	d.exhibit(append([]string{"run", "-o", site, "--synthetic"}, args...)...)
	return d.bundleIn(site, "")
}

// bundleIn returns a site's bundle of an incident, or its first.
func (d *desk) bundleIn(site string, incident bundle.Text) string {
	d.t.Helper()
	all, _ := filepath.Glob(d.path(site + "/cases/*.zip"))
	for _, path := range all {
		if b, err := bundle.Open(read(d.t, path)); err == nil && (incident == "" || b.Case.Intake.Incident.Value == incident) {
			return path
		}
	}
	d.t.Fatalf("%s has no case %q", site, incident)
	return ""
}

// A namedFile is a file as a browser names it.
type namedFile struct{ name, path string }

func filesAt(t *testing.T, item string) (all []namedFile) {
	t.Helper()
	if err := filepath.WalkDir(item, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			all = append(all, namedFile{filepath.ToSlash(path[len(filepath.Dir(item))+1:]), path})
		}
		return err
	}); err != nil {
		t.Fatal(err)
	}
	slices.SortFunc(all, func(a, b namedFile) int { return strings.Compare(a.name, b.name) })
	return all
}

func (d *desk) liars() (all []delivery) {
	results := map[verifier.Result]replay.Result{verifier.Pass: replay.Reproduced, verifier.Fail: replay.Different, verifier.Unknown: replay.Incomplete}
	for i, liar := range liars.All(d.t) {
		items := []string{d.put(fmt.Sprintf("liar%d/case.zip", i), liar.Bundle)}
		for _, name := range slices.Sorted(maps.Keys(liar.Originals)) {
			items = append(items, d.put(fmt.Sprintf("liar%d/%s", i, name), liar.Originals[name]))
		}
		all = append(all, delivery{name: liar.Name, items: items, want: results[liar.Result], says: []string{liar.Says}})
	}
	return all
}

// startedLine has a time that names no zone.
func startedLine(image, command string) []byte {
	line, _ := json.Marshal(map[string]any{
		"EventID": 1, "Channel": "Microsoft-Windows-Sysmon/Operational", "Computer": "ws", "TimeCreated": "2024-07-01 10:00:00", "Image": image, "CommandLine": command,
	})
	return append(line, '\n')
}

func ruleFor(word string) []byte {
	return fmt.Appendf(nil, "title: Runs %[1]s\nid: own-%[1]s\nlevel: high\nlogsource: {product: windows, category: process_creation}\n"+
		"detection:\n  a: {CommandLine|contains: %[1]s}\n  condition: a\n", word)
}

func deliveryOf(name string, want replay.Result, items []string, says ...string) delivery {
	return delivery{name: name, items: items, want: want, says: says}
}

func sortingOf(name string, want replay.Result, items []string, says ...string) delivery {
	return delivery{name: name, items: items, want: want, says: says, isSorting: true}
}

func with(items ...string) []string { return items }

const hostileName = "<img src=x onerror=alert(1)>\u202e.txt"

// hosts has one small host, sealed and delivered in many ways.
func (d *desk) hosts() []delivery {
	const reproduced, different, incomplete = replay.Reproduced, replay.Different, replay.Incomplete
	events := d.put("host/logs/events.json", startedLine(`C:\alpha.exe`, "alpha http://203.0.113.9/a"))
	// A case does not include a packed file.
	host := filepath.Dir(d.zip("host/more.zip", d.put("more.json", startedLine(`C:\beta.exe`, "beta"))))
	plain := d.seal("plain", d.zip("host.zip", host), "--timezone", "Asia/Kathmandu")
	page, sealed := strings.TrimSuffix(plain, ".zip")+".html", read(d.t, plain)
	d.exhibit("publish", "plain", "-o", "public")
	flipped := slices.Clone(sealed)
	flipped[len(flipped)/3] ^= 1

	alpha, rules := d.put("rules/a/alpha.yml", ruleFor("alpha")), d.path("rules")
	d.put("rules/b/gamma.yml", ruleFor("gamma"))
	d.put("rules/sample.json", startedLine(`C:\gamma.exe`, "gamma"))
	feed := d.put("feed.csv", []byte("indicator,note\n203.0.113.9,made up\n"))
	judged, narrow := d.seal("judged", host, "--sigma", rules, "--intel", feed), d.seal("narrow", host, "--sigma", alpha)
	rulesZIP := d.zip("rules.zip", rules)
	d.exhibit("rules", "update", "--from", rulesZIP)
	installed := d.seal("installed", host)
	d.exhibit("rules", "remove")

	// This sealer keeps a log out of the case by calling it threat intelligence.
	hidden := d.put("hidden.csv", []byte("Time,Address\n2024-07-01T10:00:00Z,203.0.113.77\n"))
	hiding := d.seal("hiding", host, "--intel", hidden)
	withSite := d.gather("collected", events)
	inOwnSite := d.seal("collected/site", withSite)
	ofCase := d.seal("of-case", d.gather("cases-too", events, plain))

	return []delivery{
		deliveryOf("a zone, and originals in the bundle", reproduced, with(d.seal("whole", events, "--timezone", "Europe/Paris")), "does not establish who sealed", "time zone"),
		deliveryOf("a page, and an archive", reproduced, with(page, d.path("host.zip")), takenFor("case"), takenFor("evidence")),
		deliveryOf("rules and intelligence", reproduced, with(host, feed, judged, rules), takenFor("rules"), takenFor("among-rules"), takenFor("intel")),
		deliveryOf("a changed bundle", different, with(d.put("flipped.zip", flipped), host), "fails its own checks"),
		deliveryOf("a withheld copy", incomplete, with(d.bundleIn("public", ""), host), "withholds"),
		deliveryOf("another release", incomplete, with(filepath.Join(testenv.Root(), "testdata", "corpus", "vectors", "honest-collection.zip"), host), "You need the replay.html of release 1.0.0"),
		deliveryOf("no case", incomplete, with(events, d.put(hostileName, []byte("x"))), "None of these files is a sealed case", "<img src=x onerror=alert(1)>‹U+202E›.txt"),
		deliveryOf("two cases", incomplete, with(plain, d.put("second.zip", read(d.t, narrow))), "2 sealed cases"),

		sortingOf("a bundle that is cut short", different, with(d.put("cut.zip", sealed[:len(sealed)/2]), host)),
		sortingOf("a bundle under another name", reproduced, with(d.put("attachment", sealed), host)),
		sortingOf("a changed page beside its bundle", different, with(plain, d.put("edited.html", bytes.Replace(read(d.t, page), []byte("Synthetic."), []byte("Authentic."), 1)))),
		sortingOf("a whole site", reproduced, with(d.path("plain"), host), takenFor("other-case"), takenFor("companion")),
		sortingOf("a site within the evidence", reproduced, with(inOwnSite, withSite), takenFor("companion")),
		{name: "a case that is an original", items: with(ofCase, d.path("cases-too")), chosen: new(0), want: reproduced, isSorting: true},
		sortingOf("a file that adds nothing", reproduced, with(plain, host, d.put("photo.jpg", []byte("\xff\xd8\xff\xe0\x00\x10JFIF\x00"))), takenFor("unneeded")),
		sortingOf("a log that was left out", different, with(plain, host, d.path("rules/sample.json")), "A file was left out"),
		sortingOf("a log that was left out, among rules", different, with(judged, feed, d.gather("mixed", host, rules)), "A file was left out"),
		sortingOf("a log that was left out, in a ZIP of rules", different, with(judged, feed, d.gather("zipped", host, rulesZIP)), "A file was left out"),
		sortingOf("a log that poses as intelligence", incomplete, with(hiding, d.gather("posing", host, hidden)), "sealed as threat intelligence"),
		sortingOf("all in one folder", reproduced, with(d.gather("delivery", judged, host, rules, feed))),
		sortingOf("rules in a ZIP", reproduced, with(judged, host, feed, rulesZIP), takenFor("rules")),
		sortingOf("a rule under another name", reproduced, with(narrow, host, d.put("rule.txt", ruleFor("alpha"))), takenFor("rules")),
		sortingOf("more rules than were run", reproduced, with(narrow, host, rules), takenFor("rules"), takenFor("other-rules")),
		sortingOf("rules that are not needed", reproduced, with(plain, host, alpha), takenFor("other-rules")),
		sortingOf("installed rules", reproduced, with(installed, host, rulesZIP), "installed rules", takenFor("rules")),
		sortingOf("no rules", incomplete, with(judged, host, feed), "Missing: ask the sealer"),
		sortingOf("too few rules", incomplete, with(judged, host, feed, alpha), "not the set that the case was run with"),
		sortingOf("no intelligence", incomplete, with(judged, host, rules), "feed.csv. Missing"),
		sortingOf("other intelligence", incomplete, with(judged, host, rules, d.put("newer/feed.csv", []byte("indicator\n203.0.113.10\n"))), "sealed name, but other content"),
	}
}

// alerts has the cases that rest on a history, on a model's replies and on an examiner's work.
func (d *desk) alerts() []delivery {
	train := func(name string, seed uint64) string {
		var past bytes.Buffer
		if err := guidetest.Generate(&past, 50, 100, seed); err != nil {
			d.t.Fatal(err)
		}
		d.exhibit("train", d.put(name+".csv", past.Bytes()), "-o", name)
		return d.path(name)
	}
	history, incident := train("history", 1), d.put("incident.csv", guidetest.CSV(guidetest.R("IncidentId=new DetectorId=1")))
	scored := d.seal("scored", incident, "--history", history)
	d.exhibit("demo", "-o", "demo")
	return []delivery{
		deliveryOf("a history", replay.Reproduced, with(history, incident, scored), takenFor("history"), "gives the sealed prediction"),
		sortingOf("no history", replay.Incomplete, with(incident, scored), "past cases. Missing"),
		sortingOf("another history", replay.Incomplete, with(train("later", 2), incident, scored), "not the one that the case was run with"),
		deliveryOf("a model's replies", replay.Reproduced, with(d.bundleIn("demo", demo.RecordedIncident), d.put("recorded.csv", demo.RecordedInput().Data)), "No model was asked"),
		deliveryOf("an examiner's work", replay.Reproduced, with(d.bundleIn("demo", demo.CorrectedIncident), filepath.Join(testenv.Root(), "cmd", "exhibit", "demo", "corrected"))),
		deliveryOf("many kinds of evidence", replay.Reproduced, with(d.bundleIn("demo", demo.IntrusionIncident), filepath.Join(testenv.Root(), "cmd", "exhibit", "demo", "intrusion"))),
	}
}
