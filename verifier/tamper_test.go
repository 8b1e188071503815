package verifier_test

import (
	"bytes"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"exhibit/bundle"
	"exhibit/internal/testkit/corpus"
	"exhibit/internal/testkit/testenv"
	"exhibit/verifier"
	"exhibit/verifier/derive"
)

// The cost of trying every byte grows with the square of the size, so this
// bundle has one finding and a policy with nothing in it.
func smallBundle(t *testing.T) (*bundle.Bundle, []byte, verifier.Options) {
	t.Helper()
	policy, err := derive.ParsePolicy([]byte(`{"name": "small", "actions": [], "highConfidence": 8500, "mostGaps": 3, "views": [],
		"quotes": {"longText": 16, "shortestExcerpt": 4, "placeholders": []},
		"correlation": {"background": 200, "window": 3600, "windowed": []}}`))
	if err != nil {
		t.Fatal(err)
	}
	data, err := bundle.Seal(corpus.Honest(policy, func(c *bundle.Case) {
		c.Records, c.Correlation, c.Investigation = c.Records[:2], bundle.Correlation{}, bundle.Investigation{}
		c.Triage.RestsOn, c.Triage.Quotes, c.Remediation.Actions = []int{1}, nil, nil
		for _, a := range c.Agents() {
			*a = bundle.Agent{Backend: bundle.Builtin}
		}
	}), corpus.Key("sealer"))
	if err != nil {
		t.Fatal(err)
	}
	_, o := corpusVector(t, "honest-review")
	o.Policies, o.AllowWithheld = []*derive.Policy{policy}, true
	return mustPass(t, data, o).Bundle, data, o
}

func mustPass(t *testing.T, data []byte, o verifier.Options) *verifier.Report {
	t.Helper()
	r := verifier.Verify(data, o)
	if r.Result != verifier.Pass {
		t.Fatalf("the unchanged file gives %s%s", r.Result, listChecks(r))
	}
	return r
}

// eachByteChanged tries data with each byte changed in turn. A change is to one
// low bit, since that tends to leave the text well formed.
func eachByteChanged(data []byte, try func(at int, changed []byte)) {
	random := rand.New(rand.NewPCG(1, uint64(len(data))))
	changed := bytes.Clone(data)
	for at := range data {
		changed[at] ^= 1 << random.IntN(6)
		try(at, changed)
		changed[at] = data[at]
	}
}

func TestNoChangedByteOfAMemberPasses(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	b, complete, o := smallBundle(t)
	partial, err := b.Withhold(func(number int, kind bundle.Kind) bool { return number == 1 || kind == bundle.KindNote })
	if err != nil {
		t.Fatal(err)
	}
	for kind, data := range map[string][]byte{"complete": complete, "withheld": partial} {
		members := corpus.Unpack(data)
		mustPass(t, members.Store(), o)
		for _, name := range members.Names() {
			t.Run(kind+"/"+name, func(t *testing.T) {
				t.Parallel()
				eachByteChanged(members[name], func(at int, changed []byte) {
					if r := verifier.Verify(members.With(name, changed).Store(), o); r.Result != verifier.Fail || r.Bundle != nil {
						t.Fatalf("byte %d changed to %q gives %s%s", at, changed[at], r.Result, listChecks(r))
					}
				})
			})
		}
	}
}

func TestNoChangedByteOfAPagePasses(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	b, _, o := smallBundle(t)
	smallest, err := b.Withhold(func(int, bundle.Kind) bool { return true })
	if err != nil {
		t.Fatal(err)
	}
	page := pageAround(t, smallest)
	mustPass(t, page, o)
	eachByteChanged(page, func(at int, changed []byte) {
		if r := verifier.Verify(changed, o); r.Result != verifier.Fail || r.Check(verifier.CheckPage).Result != verifier.Fail {
			t.Fatalf("byte %d changed to %q gives %s%s", at, changed[at], r.Result, listChecks(r))
		}
	})
}

// A fuzzer cannot sign, so whatever passes must be a case that passes in the corpus.
func FuzzVerify(f *testing.F) {
	_, o := corpusVector(f, "honest-review")
	honest := map[bundle.Digest]bool{}
	for _, v := range corpusVectors(f) {
		f.Add(v.Data, v.AllowWithheld, v.BundleOnly)
		// What only a chain has against it is honest, to a reader who asks none.
		if v.Result == verifier.Pass || v.Check == verifier.CheckAnchor {
			honest[verifyVector(f, v.Name).Sealed.Fingerprint] = true
		}
	}
	f.Fuzz(func(t *testing.T, file []byte, allowWithheld, bundleOnly bool) {
		o := o
		o.AllowWithheld, o.BundleOnly = allowWithheld, bundleOnly
		before := bytes.Clone(file)
		r := verifier.Verify(file, o)
		if !bytes.Equal(file, before) {
			t.Fatal("Verify changed its input")
		}
		if r.Result == verifier.Pass && (r.Bundle == nil || !honest[r.Sealed.Fingerprint]) {
			t.Fatalf("a false pass:%s", listChecks(r))
		}
		if causes := causesOf(r); (r.Result == verifier.Pass) != (len(causes) == 0) {
			t.Fatalf("the result is %s, and its causes are %v", r.Result, causes)
		}
	})
}

// Checksums stop most of what FuzzVerify tries. This one edits behind them.
func FuzzVerifyMember(f *testing.F) {
	complete, _ := corpusVector(f, "honest-review")
	partial, o := corpusVector(f, "withheld-notes-allowed")
	copies := map[bool]corpus.Members{false: corpus.Unpack(complete), true: corpus.Unpack(partial)}
	for withheld, members := range copies {
		for _, name := range members.Names() {
			f.Add(withheld, name, members[name])
		}
	}
	f.Fuzz(func(t *testing.T, withheld bool, name string, content []byte) {
		members := copies[withheld]
		if !slices.Contains(members.Names(), name) {
			name = "addendum-1.json"
		}
		edited := members.With(name, content)
		r := verifier.Verify(edited.Store(), o)
		if unchanged := maps.EqualFunc(edited, members, bytes.Equal); (r.Result == verifier.Pass) != unchanged {
			t.Fatalf("%s is unchanged: %t, and the result is %s%s", name, unchanged, r.Result, listChecks(r))
		}
	})
}
