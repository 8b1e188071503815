package lessons

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"exhibit/bundle"
	"exhibit/internal/testkit/casetest"
	"exhibit/internal/testkit/corpus"
	"exhibit/internal/testkit/testenv"
	"exhibit/internal/triage/eval"
	"exhibit/site"
	"exhibit/verifier"
	"exhibit/verifier/derive"
	"exhibit/verifier/trust"
)

// Each word makes the next revision of a case, or reviews the latest.
var edits = map[string]func(*bundle.Case){
	"attack": func(*bundle.Case) {},
	"closed": casetest.Closed,
	"picked": func(c *bundle.Case) { casetest.Closed(c); c.Gate.SpotCheck = true },
	"unsure": casetest.Corrected,
	"examined": func(c *bundle.Case) {
		c.Triage.Credit = casetest.Contribute(c, bundle.ByExaminer, "Ada")
	},
	"amended": func(c *bundle.Case) { casetest.Contribute(c, bundle.ByExaminer, "Ada") },
	"merged":  func(c *bundle.Case) { c.Intake.MergedInto = new(casetest.Text("9")) },
	"grown": func(c *bundle.Case) {
		r := &c.Records[0].Value
		r.Fields = append(slices.Clone(r.Fields), bundle.Field{Name: "City", Value: "7"})
	},
}

// siteWith returns a site of one case with that life.
func siteWith(t *testing.T, life string) (dir string, key bundle.CaseKey) {
	t.Helper()
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(life, ": ", err)
		}
	}
	dir = filepath.Join(t.TempDir(), "site")
	var last *bundle.Bundle
	for word := range strings.FieldsSeq(life) {
		w, err := site.Open(t.Context(), dir, site.Options{Key: corpus.Key("sealer"), Policy: derive.Released()})
		must(err)
		var sealed []byte
		if verdict, reviewer, isReview := strings.Cut(word, ":"); isReview {
			sealed = reviewed(t, last, verdict == "approved", reviewer)
			must(os.WriteFile(filepath.Join(dir, bundle.BundlePath(key)), sealed, 0o600))
		} else {
			c := casetest.Honest(edits[word], func(c *bundle.Case) {
				if last != nil {
					c.Revision, c.Previous, c.Intake.Follows = last.Case.Revision+1, last.Fingerprint, new(last.Case.Successor())
					c.Intake.Follows.Reasons = []string{"settings"}
				}
			})
			c.Gate.SpotCheck = word == "picked"
			sealed, err = bundle.Seal(c, corpus.Key("sealer"))
			must(err)
			_, err = w.Add(sealed)
			must(err)
			must(w.Commit())
		}
		w.Close()
		last, err = bundle.Open(sealed)
		must(err)
		key = last.Case.Key
	}
	return dir, key
}

func trusting(t *testing.T, sealer string) Options {
	t.Helper()
	line := func(name, namespaces string) string {
		return fmt.Sprintf("%s namespaces=%q %s\n", name, namespaces, bundle.KeyText(corpus.Key(name).PublicKey()))
	}
	signers, err := trust.Parse([]byte(line(sealer, "*")+line("ada", bundle.NamespaceReview)+line("bo", bundle.NamespaceReview)), nil)
	if err != nil {
		t.Fatal(err)
	}
	return Options{Verify: verifier.Options{Trust: signers, Now: corpus.Now}}
}

func read(t *testing.T, dir string) *Site {
	t.Helper()
	s, err := Read(t.Context(), dir, trusting(t, "sealer"))
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func TestWhatACaseTeaches(t *testing.T) {
	testenv.Slow(t)
	const attack, mistaken = bundle.TruePositive, bundle.FalsePositive
	for life, want := range map[string]struct {
		Fate
		bundle.Label
	}{
		"attack":                                   {Unreviewed, ""},
		"attack approved:ada":                      {Approved, attack},
		"attack approved:stranger":                 {Untrusted, ""},
		"attack approved:ada rejected:bo":          {Rejected, ""},
		"attack approved:ada rejected:stranger":    {Approved, attack},
		"closed":                                   {Closed, ""},
		"closed approved:ada":                      {Approved, mistaken},
		"closed examined":                          {Unapproved, ""},
		"closed examined approved:stranger":        {Unapproved, ""},
		"closed rejected:bo examined approved:ada": {Examined, attack},
		"closed approved:ada examined":             {Unapproved, ""},
		"closed approved:ada amended":              {Unapproved, ""},
		"closed approved:ada attack":               {Approved, mistaken},
		"closed approved:ada attack rejected:bo":   {Rejected, ""},
		"examined approved:ada examined":           {Examined, attack},
		"attack approved:ada grown":                {Outgrown, ""},
		"unsure approved:ada":                      {Inconclusive, ""},
		"merged approved:ada":                      {Merged, ""},
	} {
		dir, _ := siteWith(t, life)
		s := read(t, dir)
		if s.Fates[want.Fate] != 1 || (len(s.Graded) == 1) != (want.Label != "") || want.Label != "" && s.Graded[0].Grade != want.Label {
			t.Errorf("%s: %v, with %d graded. %s", life, s.Fates, len(s.Graded), s.FirstUnverified)
		}
	}
}

func TestSpotChecks(t *testing.T) {
	for life, want := range map[string]eval.SpotChecks{
		"closed rejected:ada":          {},
		"picked":                       {Picked: 1},
		"picked approved:stranger":     {Picked: 1},
		"picked grown":                 {},
		"picked approved:ada grown":    {Picked: 1, Checked: 1},
		"picked amended":               {Picked: 1, Checked: 1, Wrong: 1, Attacks: 1},
		"picked rejected:ada":          {Picked: 1, Checked: 1, Wrong: 1},
		"picked rejected:ada examined": {Picked: 1, Checked: 1, Wrong: 1, Attacks: 1},
	} {
		dir, _ := siteWith(t, life)
		if s := read(t, dir); s.SpotChecks != want || len(s.Due) != want.Picked-want.Checked {
			t.Errorf("%s: %+v, due %q. %s", life, s.SpotChecks, s.Due, s.FirstUnverified)
		}
	}
}

func TestWhatDoesNotVerifyTeachesNothing(t *testing.T) {
	dir, key := siteWith(t, "closed approved:ada examined")
	if _, err := Read(t.Context(), dir, trusting(t, "stranger")); err == nil {
		t.Error("a stranger's site was read")
	}
	// The approved revision is put back in the place of the one that overruled it.
	old, err := os.ReadFile(filepath.Join(dir, bundle.RevisionPath(key, 1)))
	if err != nil {
		t.Fatal(err)
	}
	for _, file := range [][]byte{old, old[:len(old)/2]} {
		if err := os.WriteFile(filepath.Join(dir, bundle.BundlePath(key)), file, 0o600); err != nil {
			t.Fatal(err)
		}
		if s := read(t, dir); s.Fates[Unverified] != 1 || s.Graded != nil || s.FirstUnverified == "" {
			t.Errorf("%+v", s)
		}
	}
}

func TestAnErasedCaseTeachesNothing(t *testing.T) {
	dir, key := siteWith(t, "attack approved:ada")
	w, err := site.Open(t.Context(), dir, site.Options{Key: corpus.Key("sealer"), Erasing: []bundle.CaseKey{key}})
	if err != nil {
		t.Fatal(err)
	}
	defer w.Close()
	if _, err = w.Erase(key, "Its time is up.", corpus.Now); err == nil {
		err = w.Commit()
	}
	if s := read(t, dir); err != nil || s.Fates[Erased] != 1 || s.Graded != nil {
		t.Errorf("%+v, %v", s, err)
	}
}

func reviewed(t *testing.T, b *bundle.Bundle, approves bool, reviewer string) (sealed []byte) {
	t.Helper()
	addenda, _ := b.Addenda()
	a, err := b.SignReview(bundle.HumanReview{Approves: approves, Time: corpus.Now, Name: casetest.Text(reviewer), Comment: casetest.Text("")}, corpus.Key(reviewer))
	if err == nil {
		sealed, err = b.WithAddenda(append(addenda, a)...)
	}
	if err != nil {
		t.Fatal(err)
	}
	return sealed
}
