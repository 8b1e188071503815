package verifier_test

import (
	"io/fs"
	"slices"
	"testing"

	"exhibit/bundle"
	"exhibit/verifier"
)

func TestOnlyTwoPassesMakeAPass(t *testing.T) {
	const pass, unknown, fail = verifier.Pass, verifier.Unknown, verifier.Fail
	for _, c := range [][3]verifier.Result{
		{pass, pass, pass}, {pass, unknown, unknown}, {pass, fail, fail}, {unknown, unknown, unknown},
		{unknown, fail, fail}, {fail, fail, fail}, {pass, "", unknown},
	} {
		if a, b := c[0].Worse(c[1]), c[1].Worse(c[0]); a != c[2] || b != c[2] {
			t.Errorf("%q and %q give %q, and %q the other way round; want %q", c[0], c[1], a, b, c[2])
		}
	}
}

func TestEachQuestionHasItsOwnAnswer(t *testing.T) {
	const pass, unknown, fail = verifier.Pass, verifier.Unknown, verifier.Fail
	// Unchanged, follows, who, when, complete.
	for name, want := range map[string][]verifier.Result{
		"honest-review":                   {pass, pass, pass, unknown, pass},
		"key-stranger":                    {pass, pass, unknown, unknown, pass},
		"page-stranger":                   {pass, pass, unknown, unknown, pass},
		"page-edited":                     {fail, pass, pass, unknown, pass},
		"dishonest-sealer-invented-quote": {pass, fail, pass, unknown, pass},
		"withheld-all-allowed":            {pass, unknown, pass, unknown, unknown},
		"withheld-notes-allowed":          {pass, pass, pass, unknown, unknown},
		"addendum-unknown-kind":           {unknown, pass, pass, unknown, pass},
		"changed-byte-parts":              {fail, unknown, unknown, unknown, unknown},
		"unreadable-newer-format":         {unknown, unknown, unknown, unknown, unknown},
		"unreadable-page-without-bundle":  {unknown, unknown, unknown, unknown, unknown},
	} {
		r := verifyVector(t, name)
		for i, q := range verifier.Questions {
			if got, _ := r.Answer(q); got != want[i] {
				t.Errorf("%s: %s is answered %s, want %s", name, q.Title, got, want[i])
			}
		}
	}
}

func TestEveryCheckBelongsToOneQuestion(t *testing.T) {
	for _, v := range corpusVectors(t) {
		r := verifyVector(t, v.Name)
		answered := 0
		for _, q := range verifier.Questions {
			_, checks := r.Answer(q)
			answered += len(checks)
		}
		if answered != len(r.Checks) {
			t.Errorf("%s: the questions show %d of %d checks", v.Name, answered, len(r.Checks))
		}
	}
}

func TestARequiredCheckHoldsBackAPass(t *testing.T) {
	for _, c := range []struct{ vector, require string }{
		{"honest-review", verifier.CheckAnchor},
		{"honest-review", verifier.CheckTimestamp},
		{"honest-review", verifier.CheckReviewer},
		{"honest-review", verifier.CheckRevisions},
		{"honest-review", "misspelt"},
		{"honest-review", verifier.CheckPage},
		{"page-edited-bundle-only", verifier.CheckPage},
		{"withheld-all-allowed", verifier.CheckGate},
	} {
		data, o := corpusVector(t, c.vector)
		o.Require = []string{verifier.CheckSeal, c.require}
		if r := verifier.Verify(data, o); r.Result != verifier.Unknown || !slices.Equal(causesOf(r), []string{c.require}) {
			t.Errorf("%s, requiring %s, gives %s%s", c.vector, c.require, r.Result, listChecks(r))
		}
	}
}

func TestAllowWithheldNamesWhatItExcuses(t *testing.T) {
	const quotes, absence, clusters = verifier.CheckQuotes, verifier.CheckAbsence, verifier.CheckClusters
	const structure, gate, withheld = verifier.CheckStructure, verifier.CheckGate, verifier.CheckWithheld
	data, o := corpusVector(t, "honest-model")
	o.AllowWithheld = true
	b := verifier.Verify(data, o).Bundle
	for hidden, want := range map[bundle.Kind][]string{
		bundle.KindRecord:  {quotes, absence, clusters, structure, gate, withheld},
		bundle.KindQuote:   {quotes, structure, gate, withheld},
		bundle.KindTarget:  {quotes, structure, gate, withheld},
		bundle.KindAbsence: {absence, structure, gate, withheld},
		bundle.KindBody:    {clusters, withheld},
		bundle.KindReply:   {withheld},
	} {
		partial, err := b.Withhold(func(_ int, kind bundle.Kind) bool { return kind == hidden })
		if err != nil {
			t.Fatal(err)
		}
		r := verifier.Verify(partial, o)
		var excused []string
		for _, c := range r.Checks {
			if c.Excused && c.Result == verifier.Unknown {
				excused = append(excused, c.ID)
			}
		}
		if r.Result != verifier.Pass || !slices.Equal(excused, want) || r.Sealed.Fingerprint != b.Fingerprint {
			t.Errorf("without each %s: %s, excusing %v; want a pass of the same case, excusing %v", hidden, r.Result, excused, want)
		}
	}
}

func TestNothingPassesOnABasisThatDidNot(t *testing.T) {
	onPolicy := []string{verifier.CheckQuotes, verifier.CheckAbsence, verifier.CheckClusters, verifier.CheckStructure, verifier.CheckGate}
	for name, resting := range map[string][]string{
		"dishonest-sealer-invented-quote": {verifier.CheckStructure, verifier.CheckGate},
		"dishonest-sealer-absence-match":  {verifier.CheckStructure, verifier.CheckGate},
		"withheld-impossible-count":       {verifier.CheckStructure, verifier.CheckGate},
		"withheld-own-policy":             onPolicy,
		"policy-own":                      onPolicy,
		"policy-posing":                   onPolicy,
		"policy-duplicate-key":            onPolicy,
	} {
		r := verifyVector(t, name)
		for _, id := range resting {
			if c := r.Check(id); c.Result != verifier.Unknown || c.Excused {
				t.Errorf("%s: %s is %s (excused: %t), want an unknown that stands", name, id, c.Result, c.Excused)
			}
		}
	}
}

func TestAnAbsentFileIsNotAnAlteredOne(t *testing.T) {
	if r := verifier.Unreadable(fs.ErrNotExist); r.Result != verifier.Unknown {
		t.Errorf("got %s%s", r.Result, listChecks(r))
	}
}
