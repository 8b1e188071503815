package site

import (
	"bytes"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"exhibit/bundle"
	"exhibit/internal/testkit/casetest"
	"exhibit/internal/testkit/corpus"
	"exhibit/site/document"
	"exhibit/verifier"
)

// reviewBy adds a review in that name to a copy that has none in it.
func reviewBy(name bundle.Text, approves bool) Change {
	return func(b *bundle.Bundle) ([]byte, error) {
		if slices.ContainsFunc(b.Reviews(), func(r *bundle.HumanReview) bool { return r.Name.Value == name }) {
			return nil, nil
		}
		has, _ := b.Addenda()
		a, err := b.SignReview(bundle.HumanReview{Approves: approves, Time: corpus.Now.Add(time.Hour), Name: bundle.Hold(name)}, corpus.Key("reviewer"))
		if err != nil {
			return nil, err
		}
		return b.WithAddenda(append(has, a)...)
	}
}

func indexCheck(t *testing.T, files fstest.MapFS) (verifier.Result, string) {
	t.Helper()
	r := auditRows(t, files, "")
	at := slices.IndexFunc(r.Checks, func(c verifier.Check) bool { return c.ID == verifier.CheckIndex })
	if (r.Result == verifier.Pass) == (r.Checks[at].Result == verifier.Fail) {
		t.Errorf("the site is %s, with %q", r.Result, faults(r))
	}
	return r.Checks[at].Result, r.Checks[at].Detail
}

func TestTheIndexFollowsTheReviews(t *testing.T) {
	dir, path := newSite(t, "a:1"), bundle.BundlePath(keyOf("a"))
	fingerprint := audit(t, os.DirFS(dir)).Cases[0].Sealed.Fingerprint
	withKey := func(change Change) { ok(0, amendAll(folder(dir), dir, change))(t) }
	withoutKey := func(change Change) { ok(AmendBundle(t.Context(), dir, path, fingerprint, change))(t) }
	merge := func(Change) { withKey(func(*bundle.Bundle) ([]byte, error) { return nil, nil }) }
	const current, lags = "Its rows are those that the bundles give.", "does not show every review yet"
	var copies []*fstest.MapFile
	for i, step := range []struct {
		amend         func(Change)
		change        Change
		shows, detail string
		result        verifier.Result
	}{
		{merge, nil, `"decision":"waiting"`, current, verifier.Pass},
		{withoutKey, reviewBy("Ada", true), `"decision":"waiting"`, lags, verifier.Unknown},
		{merge, nil, `"decision":"approved","review":{"approves":true,"by":"Ada"`, current, verifier.Pass},
		{withoutKey, reviewBy("Bo</script>", false), `"decision":"approved"`, keyOf("a").String() + " was rejected", verifier.Unknown},
		{merge, nil, `"decision":"rejected","review":{"by":"Bo\u003c/script\u003e"`, current, verifier.Pass},
		{withKey, reviewBy("Cy", true), `1 case rejected, and not yet revised`, current, verifier.Pass},
	} {
		step.amend(step.change)
		files := load(t, dir)
		copies = append(copies, files[path])
		if !bytes.Contains(files[bundle.IndexPath].Data, []byte(step.shows)) {
			t.Errorf("step %d: the index lacks %s", i, step.shows)
		}
		if result, detail := indexCheck(t, files); result != step.result || !strings.Contains(detail, step.detail) {
			t.Errorf("step %d: %s: %s", i, result, detail)
		}
	}
	// A host that puts back the bundle from before the rejection is caught by the index.
	files := load(t, dir)
	files[path] = copies[2]
	if result, detail := indexCheck(t, files); result != verifier.Fail || !strings.Contains(detail, "row 1 is not") {
		t.Errorf("with the rejection stripped, %s: %s", result, detail)
	}
	run(t, dir, "a:2")
	if index := load(t, dir)[bundle.IndexPath].Data; !bytes.Contains(index, []byte(`"decision":"waiting"`)) {
		t.Error("a new revision does not wait again")
	}
}

func TestASealerCannotSignAnApprovalThatNobodyGave(t *testing.T) {
	whole, sealed := siteWith(t, revision{c: casetest.Honest()})
	other := ok(bundle.Open(whole[bundle.BundlePath(keyOf("other"))].Data))(t)
	envelope, _, _ := bundle.OpenPage(whole[bundle.IndexPath].Data)
	for name, change := range map[string]Change{"no review": nil, "a rejection": reviewBy("Ada", false)} {
		files, b := maps.Clone(whole), sealed[0]
		if change != nil {
			files[bundle.BundlePath(keyOf("a"))] = &fstest.MapFile{Data: ok(change(b))(t)}
		}
		approved := ok(bundle.Open(ok(reviewBy("Ada", true)(b))(t)))(t)
		index := document.Index([]*Row{document.RowOf(approved, false), document.RowOf(other, false)}, false)
		files[bundle.IndexPath] = &fstest.MapFile{Data: ok(bundle.SignPage(index, *envelope, options.Key))(t)}
		if result, detail := indexCheck(t, files); result != verifier.Fail || !strings.Contains(detail, "row 1 is not") {
			t.Errorf("%s: %s: %s", name, result, detail)
		}
	}
}

func TestAPublicRowIsMadeFromNoPart(t *testing.T) {
	c := casetest.Honest(casetest.Told, casetest.Corrected)
	c.Intake.MergedInto = new(bundle.Hold[bundle.Text]("the-other-incident"))
	b := ok(bundle.Open(ok(bundle.Seal(c, options.Key))(t)))(t)
	b = ok(bundle.Open(ok(reviewBy("Rae", true)(b))(t)))(t)
	published := func(hide func(int, bundle.Kind) bool) string {
		rows := []*Row{document.RowOf(ok(bundle.Open(ok(b.Withhold(hide))(t)))(t), true)}
		return string(document.Index(rows, true)) + string(document.Feed(rows, b.Entry()))
	}
	bare := published(func(int, bundle.Kind) bool { return true })
	if published(func(_ int, kind bundle.Kind) bool { return kind == bundle.KindIncident }) != bare {
		t.Error("a public index or feed changes with what the copy shows")
	}
	for _, words := range []string{"With work by the examiner", "Merged into another incident", ". Approved.</title>", corpus.Now.Add(time.Hour).UTC().Format(time.RFC3339) + "</updated>"} {
		if !strings.Contains(bare, words) {
			t.Errorf("the public index and feed lack %q", words)
		}
	}
	private := string(document.Index([]*Row{document.RowOf(b, false)}, false))
	for _, words := range []string{"A sign-in, and then a download", "examiner “Ada”", "the-other-incident", "Rae"} {
		if !strings.Contains(private, words) || strings.Contains(bare, words) {
			t.Errorf("%q is not in the private index alone", words)
		}
	}
}

func TestTheMostUrgentComeFirst(t *testing.T) {
	row := func(title string, gate bundle.Route, severity bundle.Level, label bundle.Label, edit ...func(*Row)) *Row {
		r := &Row{Title: title, Gate: gate, Severity: severity, Label: label, Marking: "TLP:RED"}
		for _, edit := range edit {
			edit(r)
		}
		return r
	}
	want := []*Row{
		row("critical", bundle.Review, bundle.Critical, bundle.Inconclusive),
		row("rejected", bundle.Auto, bundle.High, bundle.TruePositive, func(r *Row) { r.Review = document.Review{At: "2026"} }),
		row("to be isolated", bundle.Review, bundle.High, bundle.Inconclusive, func(r *Row) { r.Risk = bundle.High }),
		row("newer", bundle.Review, bundle.High, bundle.Inconclusive, func(r *Row) { r.Began = "2026-02-01" }),
		row("older", bundle.Review, bundle.High, bundle.Inconclusive, func(r *Row) { r.Began = "2026-01-01" }),
		row("slight", bundle.Review, bundle.Informational, bundle.FalsePositive),
		row("spot check", bundle.Auto, bundle.Medium, bundle.FalsePositive, func(r *Row) { r.SpotCheck = true }),
		row("approved", bundle.Review, bundle.Critical, bundle.TruePositive, func(r *Row) { r.Review = document.Review{Approves: true, At: "2026"} }),
		row("closed", bundle.Auto, bundle.Low, bundle.FalsePositive),
	}
	given := slices.Clone(want)
	slices.Reverse(given)
	rest := string(document.Index(given, false))
	if lead := "5 cases waiting for review, 4 of high or critical severity. 1 case rejected, and not yet revised. 1 spot check due."; !strings.Contains(rest, lead) {
		t.Errorf("the index does not say %q", lead)
	}
	for _, r := range want {
		var found bool
		if _, rest, found = strings.Cut(rest, ">"+r.Title+"</a>"); !found {
			t.Fatalf("%q is out of its place", r.Title)
		}
	}
}
