package site

import (
	"context"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"exhibit/bundle"
	"exhibit/internal/testkit/casetest"
	"exhibit/internal/testkit/corpus"
	"exhibit/internal/testkit/testenv"
	"exhibit/verifier"
	"exhibit/verifier/trust"
)

func eraseOn(d disk, dir, id string) error {
	w, err := open(context.Background(), folder(dir), d, Options{Key: options.Key, Erasing: []bundle.CaseKey{keyOf(id)}})
	if err != nil {
		return err
	}
	defer w.Close()
	if _, err := w.Erase(keyOf(id), "Its time is up.", corpus.Now); err != nil {
		return err
	}
	return w.Commit()
}

// reviveOn brings back the case "a", unless it is there.
func reviveOn(d disk, dir string) error {
	w, err := open(context.Background(), folder(dir), d, options)
	if err != nil {
		return err
	}
	defer w.Close()
	for _, note := range w.Erasures() {
		c := casetest.Honest()
		c.Key, c.Revision, c.Previous, c.Intake.Incident.Value, c.Intake.Release = note.Case, note.Revision+1, note.Fingerprint, "a", "0.1.0"
		c.Intake.Follows = &bundle.Follows{Reasons: []string{bundle.Revival}, Label: bundle.Inconclusive, Verdict: bundle.Escalate, Route: bundle.Review, Held: true}
		c.Gate = options.Policy.Gate(c)
		sealed, err := bundle.Seal(c, options.Key)
		if err == nil {
			_, err = w.Add(sealed)
		}
		if err != nil {
			return err
		}
	}
	return w.Commit()
}

// auditAll also holds the pages to their bundles and notes.
func auditAll(t *testing.T, dir string) *verifier.SiteReport {
	t.Helper()
	signers := ok(trust.Parse([]byte(bundle.KeyText(options.Key.PublicKey())), nil))(t)
	o := verifier.Options{Trust: signers, Now: corpus.Now, AllowWithheld: true, Renderer: Renderer}
	return ok(verifier.VerifySite(t.Context(), os.DirFS(dir), verifier.SiteOptions{Options: o}))(t)
}

// holding names the files anywhere in a site that carry a bundle of a case.
func holding(t *testing.T, dir, id string) (names []string) {
	t.Helper()
	for name, file := range load(t, dir) {
		data := file.Data
		if carried, err := bundle.BundleIn(data); err == nil {
			data = carried
		}
		if b, err := bundle.Open(data); err == nil && b.Case.Key == keyOf(id) {
			names = append(names, name)
		}
	}
	return names
}

func saysErased(r *verifier.SiteReport) bool {
	return slices.ContainsFunc(r.Checks, func(c verifier.Check) bool { return c.ID == verifier.CheckErased && c.Result == verifier.Pass })
}

// wantHonest allows a site that is between two states to be anything but altered, or called erased while it is not.
func wantHonest(t *testing.T, dir, at string, gone ...string) {
	t.Helper()
	r := auditAll(t, dir)
	if r.Result == verifier.Fail {
		t.Fatalf("%s: %q", at, faults(r))
	}
	for _, id := range gone {
		if left := holding(t, dir, id); r.Result == verifier.Pass && saysErased(r) && len(left) > 0 {
			t.Fatalf("%s: the site passes as erased, and has %v", at, left)
		}
	}
}

func wantErased(t *testing.T, dir, at string, revisions int, gone ...string) {
	t.Helper()
	if r := auditAll(t, dir); r.Result != verifier.Pass || !saysErased(r) || len(r.Cases) != revisions {
		t.Fatalf("%s: %s with %d revisions: %q", at, r.Result, len(r.Cases), faults(r))
	}
	for _, id := range gone {
		if left := holding(t, dir, id); len(left) > 0 {
			t.Fatalf("%s: %v is left", at, left)
		}
	}
}

func TestAFailureAtEveryWriteOfAnErasure(t *testing.T) {
	testenv.Slow(t)
	site := run(t, newSite(t, "a:1", "b:1"), "a:2")
	log := ok(os.ReadFile(filepath.Join(site, bundle.LogPath)))(t)
	for name, d := range failures {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			job := func(d disk, dir string) error { return eraseOn(d, dir, "a") }
			atEveryWrite(t, site, d, job, func(dir, at string) {
				wantHonest(t, dir, at, "a")
				finish := job
				if folder(dir).has(bundle.NextLogPath) { // from here on, any writer finishes it
					finish = func(d disk, dir string) error { return runOn(d, dir, options) }
				}
				ok(0, finish(sound(dir), dir))(t)
				wantErased(t, dir, at, 1, "a")
				if now := ok(os.ReadFile(filepath.Join(dir, bundle.LogPath)))(t); !slices.Equal(now, log) || folder(dir).has(bundle.StagingDir) {
					t.Fatalf("%s: the log has changed, or the staging folder is left", at)
				}
				if err := runOn(sound(dir), dir, options, "a:3"); err == nil {
					t.Fatalf("%s: the case came back", at)
				}
			})
		})
	}
}

// The earlier publication has revision 1 of "a", and has never seen "c".
func TestAFailureAtEveryWriteOfPublishingAnErasure(t *testing.T) {
	testenv.Slow(t)
	private, public := published(t, bundle.KindQuote)
	run(t, private, "c:1")
	ok(0, errors.Join(eraseOn(sound(private), private, "a"), eraseOn(sound(private), private, "c")))(t)
	job := func(d disk, dir string) error { return publishOn(d, private, dir, "") }
	atEveryWrite(t, public, failures["dies"], job, func(dir, at string) {
		wantHonest(t, dir, at, "a", "c")
		ok(0, job(sound(dir), dir))(t)
		if wantErased(t, dir, at, 1, "a", "c"); folder(dir).has(bundle.MarksPath(keyOf("a"))) {
			t.Fatalf("%s: the marks are public", at)
		}
	})
}

func TestAFailureAtEveryWriteOfARevival(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	private, public := published(t, "")
	ok(0, eraseOn(sound(private), private, "a"))(t)
	atEveryWrite(t, private, failures["dies"], reviveOn, func(dir, at string) {
		wantHonest(t, dir, at)
		ok(0, reviveOn(sound(dir), dir))(t)
		if wantErased(t, dir, at, 2); folder(dir).has(bundle.MarksPath(keyOf("a"))) {
			t.Fatalf("%s: the marks are left", at)
		}
	})
	ok(0, reviveOn(sound(private), private))(t)
	job := func(d disk, dir string) error { return publishOn(d, private, dir, "") }
	atEveryWrite(t, public, failures["dies"], job, func(dir, at string) {
		wantHonest(t, dir, at)
		ok(0, job(sound(dir), dir))(t)
		wantErased(t, dir, at, 2)
	})
}

func TestAnErasureReachesWhatARunLeftWaiting(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	job := func(d disk, dir string) error { return runOn(d, dir, options, "a:2") }
	atEveryWrite(t, newSite(t, "a:1", "b:1"), failures["dies"], job, func(dir, at string) {
		ok(0, eraseOn(sound(dir), dir, "a"))(t)
		wantErased(t, dir, at, 1, "a")
	})
}

func TestAWriterRemovesNothingOnANotesWordAlone(t *testing.T) {
	t.Parallel()
	whole := newSite(t, "a:1", "b:1")
	twin := linkSite(t, whole)
	ok(0, eraseOn(sound(twin), twin, "a"))(t)
	notePath := bundle.ErasurePath(keyOf("a"))
	genuine := ok(os.ReadFile(filepath.Join(twin, notePath)))(t)
	note, _, _ := bundle.OpenErasure(genuine)
	forged := ok(note.Sign(corpus.Key("host")))(t)
	log := ok(os.ReadFile(filepath.Join(whole, bundle.LogPath)))(t)
	for want, planted := range map[string]map[string][]byte{
		"and yet":            {notePath: genuine},
		"another key":        {notePath: forged},
		"does not list":      {bundle.ErasurePath(keyOf("b")): genuine},
		"cannot be finished": {bundle.StagedPath(notePath): forged, bundle.NextLogPath: log},
	} {
		dir := linkSite(t, whole)
		ok(0, errors.Join(folder(dir).mkdir(bundle.StagingDir), folder(dir).write(bundle.LockPath, nil)))(t)
		for name, data := range planted {
			ok(0, folder(dir).write(name, data))(t)
		}
		if err := runOn(sound(dir), dir, options, "c:1"); err == nil || !strings.Contains(err.Error(), want) || len(holding(t, dir, "a")) != 2 {
			t.Errorf("%s: %v", want, err)
		}
	}
}

// A host that has one true note can feign an interruption, which must never pass.
func TestAFeignedInterruptionHidesNothing(t *testing.T) {
	t.Parallel()
	whole := newSite(t, "a:1", "b:1")
	dir := linkSite(t, whole)
	ok(0, eraseOn(sound(dir), dir, "a"))(t)
	a, b, erased := keyOf("a"), keyOf("b"), load(t, dir)
	erased[bundle.NextLogPath] = erased[bundle.LogPath]
	wantFaults(t, "nothing else", auditRows(t, erased, ""), "")

	kept := maps.Clone(erased)
	kept[bundle.BundlePath(a)] = load(t, whole)[bundle.BundlePath(a)]
	wantFaults(t, "the evidence is kept", auditRows(t, kept, ""), "unknown erased")

	stripped := maps.Clone(erased)
	delete(stripped, bundle.BundlePath(b))
	stripped[bundle.StagedPath(bundle.ErasurePath(b))], stripped[bundle.PagePath(b)] = erased[bundle.ErasurePath(a)], erased[bundle.PagePath(a)]
	wantFaults(t, "another case is stripped", auditRows(t, stripped, ""), "fail logged")
}

func TestANewKeySignsTheNotesAgain(t *testing.T) {
	t.Parallel()
	dir := newSite(t, "a:1", "b:1")
	ok(0, eraseOn(sound(dir), dir, "a"))(t)
	ok(0, runOn(sound(dir), dir, Options{Key: corpus.Key("next"), Policy: options.Policy, ChangeKey: true}))(t)
	note, signer, err := bundle.OpenErasure(load(t, dir)[bundle.ErasurePath(keyOf("a"))].Data)
	if r := audit(t, os.DirFS(dir), "next"); err != nil || !bundle.SameKey(signer, corpus.Key("next").PublicKey()) || !note.Time.Equal(corpus.Now) || r.Result != verifier.Pass {
		t.Errorf("%v, %+v: %q", err, note, faults(r))
	}
}

func TestErasedEvidenceIsKnownAgain(t *testing.T) {
	incident := func(id, tenant bundle.Text) *bundle.Case {
		c := &bundle.Case{Records: []bundle.Part[bundle.Record]{bundle.Hold(bundle.Record{Fields: []bundle.Field{
			{Name: "Tool", Value: "defender"}, {Name: "IncidentId", Value: bundle.Text(filepath.Base(string(id)))}, {Name: "TenantId", Value: tenant},
		}})}}
		c.Intake.Kind, c.Intake.Incident.Value = "defender", id
		return c
	}
	// A host has files, each longer than the next, and 20 records from a first second on. Its finding quotes its first.
	host := func(name bundle.Text, from int64, files ...string) *bundle.Case {
		c := new(bundle.Case)
		c.Intake.Kind, c.Intake.Incident.Value, c.Triage.Quotes = bundle.Collection, name, []bundle.Citation{{Record: 1}}
		for i, content := range files {
			c.Intake.Sources = append(c.Intake.Sources, bundle.Source{File: bundle.Hold(bundle.File{SHA256: bundle.Sum([]byte(content)), Records: 10 - i})})
		}
		for i := range int64(20) {
			c.Records = append(c.Records, bundle.Hold(bundle.Record{Time: time.Unix(1+min(i, 1)*from+i, 0)}))
		}
		return c
	}
	gone := host("C", 100, "security", "cron")
	for name, test := range map[string]struct {
		erased, given *bundle.Case
		want          bool
	}{
		"the same incident":          {incident("1", "t"), incident("1", "t"), true},
		"another incident":           {incident("1", "t"), incident("2", "t"), false},
		"another tenant's":           {incident("1", "t"), incident("1", "u"), false},
		"with no tenant now":         {incident("1", "t"), incident("1", ""), true},
		"with no tenant then":        {incident("1", ""), incident("1", "t"), true},
		"named after its tenant":     {incident("t/1", "t"), incident("1", "t"), true},
		"the same files, renamed":    {gone, host("D", 500, "security", "cron"), true},
		"among more files":           {gone, host("D", 500, "system", "security"), true},
		"one of its files alone":     {gone, host("D", 500, "cron"), true},
		"a log that has grown":       {gone, host("D", 110, "longer"), true},
		"what it quoted, same name":  {gone, host("C", 500, "longer"), true},
		"a clone, with a stock file": {gone, host("D", 500, "other", "cron"), false},
	} {
		left := traitsOf(test.erased).left
		got := slices.ContainsFunc(traitsOf(test.given).sought, func(trait []bundle.Text) bool {
			return slices.ContainsFunc(left, func(other []bundle.Text) bool { return slices.Equal(trait, other) })
		})
		if got != test.want {
			t.Errorf("%s: %v", name, got)
		}
	}
}
