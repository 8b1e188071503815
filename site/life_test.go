package site

import (
	"bytes"
	"maps"
	"os"
	"path"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"exhibit/bundle"
	"exhibit/internal/base/release"
	"exhibit/internal/testkit/casetest"
	"exhibit/internal/testkit/corpus"
	"exhibit/internal/testkit/testenv"
	"exhibit/site/document"
	"exhibit/verifier"
	"exhibit/verifier/trust"
)

// A revision is a case, and what its sealer then changes in its honest account of the one before.
type revision struct {
	c   *bundle.Case
	lie func(*bundle.Follows)
}

// siteWith seals revisions of the case "a", and one other case. It returns the files, and the bundles of "a".
func siteWith(t *testing.T, revisions ...revision) (fstest.MapFS, []*bundle.Bundle) {
	t.Helper()
	dir := newSite(t, "other:1")
	var sealed []*bundle.Bundle
	for i, r := range revisions {
		c := r.c
		c.Key, c.Intake.Incident.Value, c.Intake.Release = keyOf("a"), "a", "0.1.0"
		if i > 0 {
			c.Revision, c.Previous = i+1, sealed[i-1].Fingerprint
		}
		if i > 0 && c.Format == 2 {
			f := sealed[i-1].Case.Successor()
			if f.Reasons = []string{"evidence"}; r.lie != nil {
				r.lie(&f)
			}
			c.Intake.Follows = &f
			c.Gate = options.Policy.Gate(c)
		}
		w := ok(Open(t.Context(), dir, options))(t)
		data := ok(bundle.Seal(c, options.Key))(t)
		ok(w.Add(data))(t)
		ok(0, w.Commit())(t)
		w.Close()
		sealed = append(sealed, ok(bundle.Open(data))(t))
	}
	return load(t, dir), sealed
}

func ok[T any](v T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return v
	}
}

func wantFaults(t *testing.T, name string, r *verifier.SiteReport, want string) {
	t.Helper()
	got := faults(r)
	if want == "" && r.Result != verifier.Pass || want != "" && !slices.ContainsFunc(got, func(fault string) bool { return strings.HasPrefix(fault, want) }) {
		t.Errorf("%s: %s with %q, want %q", name, r.Result, got, want)
	}
}

func TestARevisionIsHeldToThoseBeforeIt(t *testing.T) {
	testenv.Slow(t)
	attack := func() revision { return revision{c: casetest.Honest()} }
	oldAttack := func() revision { return revision{c: corpus.Honest(options.Policy)} }
	oldHarmless := func() revision { return revision{c: corpus.Honest(options.Policy, casetest.Closed)} }
	harmless := func(lie func(*bundle.Follows)) revision { return revision{casetest.Honest(casetest.Closed), lie} }
	forget := func(f *bundle.Follows) { f.Held = false }
	const misstates, leavesOut = "fail logged: This revision misstates", "fail logged: This revision leaves out"
	for name, test := range map[string]struct {
		revisions []revision
		want      string
	}{
		"honest":              {[]revision{attack(), harmless(nil), harmless(nil)}, ""},
		"after format 1":      {[]revision{oldAttack(), oldHarmless(), harmless(func(f *bundle.Follows) { f.Held = true })}, ""},
		"another label":       {[]revision{attack(), harmless(func(f *bundle.Follows) { f.Label = bundle.Inconclusive })}, misstates},
		"another verdict":     {[]revision{attack(), harmless(func(f *bundle.Follows) { f.Verdict = bundle.Escalate })}, misstates},
		"another route":       {[]revision{oldAttack(), harmless(func(f *bundle.Follows) { f.Route = bundle.Auto })}, misstates},
		"an attack forgotten": {[]revision{attack(), harmless(nil), harmless(forget)}, leavesOut},
		"one in format 1":     {[]revision{oldAttack(), oldHarmless(), harmless(forget)}, leavesOut},
		"a review forgotten":  {[]revision{harmless(nil), harmless(func(f *bundle.Follows) { f.Rejected = true }), harmless(forget)}, leavesOut},
		"back to format 1":    {[]revision{attack(), oldHarmless()}, "fail logged: This revision is in an older format"},
	} {
		files, sealed := siteWith(t, test.revisions...)
		wantFaults(t, name, audit(t, files), test.want)
		// A published site shows no part of an earlier revision.
		for _, b := range sealed[:len(sealed)-1] {
			files[bundle.RevisionPath(b.Case.Key, b.Case.Revision)].Data = ok(b.Withhold(func(int, bundle.Kind) bool { return true }))(t)
		}
		if r := audit(t, files); (r.Result == verifier.Fail) != (test.want != "") {
			t.Errorf("%s, with the earlier revisions withheld: %q", name, faults(r))
		}
	}
	files, _ := siteWith(t, attack(), harmless(nil))
	files[bundle.RevisionPath(keyOf("a"), 1)].Data = []byte("something else")
	wantFaults(t, "no predecessor", audit(t, files), "unknown logged: The site's log lists this revision, but")
}

// auditRows also holds the index's rows to the bundles.
func auditRows(t *testing.T, files fstest.MapFS, trusted string) *verifier.SiteReport {
	t.Helper()
	signers := ok(trust.Parse([]byte(bundle.KeyText(options.Key.PublicKey())+"\n"+trusted), nil))(t)
	return ok(verifier.VerifySite(t.Context(), files, verifier.SiteOptions{Options: verifier.Options{Trust: signers, Now: corpus.Now, Renderer: Renderer}}))(t)
}

func TestOnlyASignedNoteStandsForAnErasedCase(t *testing.T) {
	whole, sealed := siteWith(t, revision{c: casetest.Honest()}, revision{c: casetest.Honest()})
	key, notePath := keyOf("a"), bundle.ErasurePath(keyOf("a"))
	paths := []string{bundle.BundlePath(key), bundle.PagePath(key), bundle.RevisionPath(key, 1)}
	note := func(signer string, edits ...func(*bundle.Erasure)) *fstest.MapFile {
		e := bundle.Erasure{Case: key, Revision: 2, Fingerprint: sealed[1].Fingerprint, Time: corpus.Now, Reason: "Its time is up."}
		for _, edit := range edits {
			edit(&e)
		}
		return &fstest.MapFile{Data: ok(e.Sign(corpus.Key(signer)))(t)}
	}
	dir := t.TempDir()
	ok(0, os.CopyFS(dir, whole))(t)
	ok(0, eraseOn(folder(dir), dir, "a"))(t)
	erased := load(t, dir)

	r := auditRows(t, erased, "")
	if at := slices.IndexFunc(r.Checks, func(c verifier.Check) bool { return c.ID == verifier.CheckErased }); r.Result != verifier.Pass || len(r.Cases) != 1 ||
		at < 0 || !strings.Contains(r.Checks[at].Detail, key.String()) {
		t.Fatalf("%s: %+v", r.Result, r.Checks)
	}
	page := func(html []byte, assets ...string) *fstest.MapFile {
		var e bundle.Envelope
		for _, name := range assets {
			e.Assets = append(e.Assets, bundle.Asset{Path: path.Base(name), SHA256: bundle.Sum(erased[name].Data)})
		}
		return &fstest.MapFile{Data: ok(bundle.SignPage(bytes.Clone(html), e, options.Key))(t)}
	}
	notice, marksPath := bundle.BeforeEnvelope(erased[paths[1]].Data), bundle.MarksPath(key)
	const atAddress = "fail erased: At the address"
	const missing, wrong = "fail logged: The log lists revision", "fail erased: The note"
	hostKey := bundle.KeyText(corpus.Key("host").PublicKey())
	for name, test := range map[string]struct {
		path          string
		file          *fstest.MapFile
		trusted, want string
	}{
		"no note":              {notePath, nil, "", missing},
		"a host's note":        {notePath, note("host"), "", missing},
		"a reviewer's note":    {notePath, note("host"), `r namespaces="exhibit-review" ` + hostKey, missing},
		"a trusted key's note": {notePath, note("host"), `r namespaces="exhibit-erasure" ` + hostKey, atAddress}, // it counts, but the notice is for another
		"the same note":        {notePath, note("sealer"), "", ""},
		"another true note":    {notePath, note("sealer", func(e *bundle.Erasure) { e.Reason = "In another copy." }), "", atAddress},
		"the same notice":      {paths[1], page(notice, notePath, marksPath), "", ""},
		"no notice":            {paths[1], nil, "", atAddress},
		"an unsigned notice":   {paths[1], &fstest.MapFile{Data: notice}, "", atAddress},
		"a public notice":      {paths[1], page(notice, notePath), "", atAddress},
		"a notice that tells":  {paths[1], page(bytes.Replace(notice, []byte("is up"), []byte("is alice"), 1), notePath, marksPath), "", atAddress},
		"one that claims age":  {paths[1], page(bytes.Replace(notice, []byte(release.Version), []byte("0.1.1"), 1), notePath, marksPath), "", atAddress},
		"the index for one":    {paths[1], erased[bundle.IndexPath], "", atAddress},
		"no marks":             {marksPath, nil, "", atAddress},
		"other marks":          {marksPath, &fstest.MapFile{}, "", atAddress},
		"a changed note":       {notePath, &fstest.MapFile{Data: bytes.Replace(note("sealer").Data, []byte("is up"), []byte("is on"), 1)}, "", missing},
		"another case's note":  {notePath, note("sealer", func(e *bundle.Erasure) { e.Case = keyOf("other") }), "", wrong},
		"another fingerprint":  {notePath, note("sealer", func(e *bundle.Erasure) { e.Fingerprint = sealed[0].Fingerprint }), "", wrong},
		"a revision to come":   {notePath, note("sealer", func(e *bundle.Erasure) { e.Revision = 3 }), "", wrong},
		"an earlier erasure's": {notePath, note("sealer", func(e *bundle.Erasure) { e.Revision, e.Fingerprint = 1, sealed[0].Fingerprint }), "", missing},
		"the bundle is left":   {paths[0], whole[paths[0]], "", "fail erased: A note says"},
		"the page is left":     {paths[1], whole[paths[1]], "", "fail erased: A note says"},
		"a revision is left":   {paths[2], whole[paths[2]], "", "fail erased: A note says"},
		"its row is left":      {bundle.IndexPath, whole[bundle.IndexPath], "", "fail index"},
	} {
		files := maps.Clone(erased)
		if files[test.path] = test.file; test.file == nil {
			delete(files, test.path)
		}
		wantFaults(t, name, auditRows(t, files, test.trusted), test.want)
	}
}

// Otherwise a sealer could erase an attack, and close what comes after it.
func TestARevisionAfterAnErasureGoesToAHuman(t *testing.T) {
	for held, want := range map[bool]string{true: "", false: "fail logged: This revision leaves out"} {
		files, sealed := siteWith(t, revision{c: casetest.Honest()},
			revision{casetest.Honest(casetest.Closed), func(f *bundle.Follows) { f.Label, f.Held = bundle.Inconclusive, held }})
		first := sealed[0].Entry()
		note := bundle.Erasure{Case: first.Case, Revision: 1, Fingerprint: first.Fingerprint, Time: corpus.Now, Reason: "Its time is up."}
		files[bundle.ErasurePath(first.Case)] = &fstest.MapFile{Data: ok(note.Sign(options.Key))(t)}
		delete(files, bundle.RevisionPath(first.Case, 1))
		wantFaults(t, "after an erasure", auditRows(t, files, ""), want)
	}
}

func TestASiteWhoseCasesWereAllErasedStillHasAnIndexAndAFeed(t *testing.T) {
	index, feed := document.Index(nil, true), document.Feed(nil, bundle.LogEntry{})
	if !bytes.Contains(index, []byte("0 cases")) || !bytes.Contains(feed, []byte("<updated>")) {
		t.Errorf("%s\n%s", index[bytes.Index(index, []byte("<main")):], feed)
	}
}
