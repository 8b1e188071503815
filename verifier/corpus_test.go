package verifier_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"

	"exhibit/internal/testkit/corpus"
	"exhibit/verifier"
	"exhibit/verifier/chain"
)

var readCorpus = sync.OnceValues(func() ([]corpus.Vector, error) { return corpus.Read("../testdata/corpus") })

func corpusVectors(t testing.TB) []corpus.Vector {
	t.Helper()
	vectors, err := readCorpus()
	if err != nil {
		t.Fatal(err)
	}
	return vectors
}

// corpusVector returns a vector's file, which tests share, and its reader's options.
func corpusVector(t testing.TB, name string) ([]byte, verifier.Options) {
	t.Helper()
	vectors := corpusVectors(t)
	at := slices.IndexFunc(vectors, func(v corpus.Vector) bool { return v.Name == name })
	if at < 0 {
		t.Fatalf("the corpus has no %s", name)
	}
	o, err := vectors[at].Options()
	if err != nil {
		t.Fatal(err)
	}
	return vectors[at].Data, o
}

func verifyVector(t testing.TB, name string) *verifier.Report {
	t.Helper()
	return verifier.Verify(corpusVector(t, name))
}

// causesOf returns the checks that give a report its result, unless that is a pass.
func causesOf(r *verifier.Report) (ids []string) {
	for _, c := range r.Checks {
		if c.Result == verifier.Fail || r.Result == verifier.Unknown && c.Result == verifier.Unknown && c.Required {
			ids = append(ids, c.ID)
		}
	}
	return ids
}

func listChecks(r *verifier.Report) string {
	var text strings.Builder
	for _, c := range r.Checks {
		fmt.Fprintf(&text, "\n%-7s %-9s %s", c.Result, c.ID, c.Detail)
	}
	return text.String()
}

func TestEveryVectorGivesItsResultThroughItsCheck(t *testing.T) {
	seen := map[string]bool{}
	for _, v := range corpusVectors(t) {
		t.Run(v.Name, func(t *testing.T) {
			if seen[v.Name] {
				t.Fatal("two vectors have this name")
			}
			seen[v.Name] = true
			r := verifyVector(t, v.Name)
			causes := causesOf(r)
			if first := append(causes, "")[0]; r.Result != v.Result || first != v.Check {
				t.Fatalf("%s\ngot %s by %q, want %s by %q%s", v.About, r.Result, first, v.Result, v.Check, listChecks(r))
			}
			if mismatch := v.Mismatch(r); mismatch != "" {
				t.Errorf("%s\n%s%s", v.About, mismatch, listChecks(r))
			}
			// What a sealer forges has one flaw, so no other check may stand in for the named one.
			forged := v.Kind == "dishonest-sealer" || v.Kind == "malformed" || strings.HasSuffix(v.Name, "-resealed")
			if forged && len(causes) != 1 {
				t.Errorf("more than %s fails:%s", v.Check, listChecks(r))
			}
		})
	}
}

func TestEverySiteGivesItsResultThroughItsCheck(t *testing.T) {
	sites, err := corpus.ReadSites("../testdata/corpus")
	if err != nil || len(sites) == 0 {
		t.Fatalf("%d sites: %v", len(sites), err)
	}
	for _, s := range sites {
		o, err := s.Options()
		if err != nil {
			t.Fatal(err)
		}
		r, err := verifier.VerifySite(t.Context(), os.DirFS(s.Dir), verifier.SiteOptions{Options: o})
		if err != nil {
			t.Fatal(err)
		}
		if mismatch := s.Mismatch(r); mismatch != "" {
			t.Errorf("%s: %s\n%s", s.Name, s.About, mismatch)
		}
	}
}

func TestEveryCheckOfAFileCatchesSomeVector(t *testing.T) {
	ids := slices.Concat(verifier.Unchanged.Checks, verifier.Follows.Checks, verifier.Who.Checks, verifier.When.Checks, []string{verifier.CheckWithheld})
	for _, id := range ids {
		catches := slices.ContainsFunc(corpusVectors(t), func(v corpus.Vector) bool { return v.Check == id })
		// These need a site, a release's renderer, a reader's history or the pipeline, and are tested where those are.
		if !catches && !slices.Contains([]string{verifier.CheckLogged, verifier.CheckRendered, verifier.CheckHistory, verifier.CheckReplay}, id) {
			t.Errorf("no vector names the %s check", id)
		}
	}
}

// SHA256SUMS sees a changed member first, but the check behind it must see it too.
func TestDeeperChecksDoNotLeanOnTheSums(t *testing.T) {
	for name, id := range map[string]string{
		"changed-byte-ledger":         verifier.CheckChain,
		"changed-byte-commitments":    verifier.CheckTree,
		"changed-byte-parts":          verifier.CheckParts,
		"changed-byte-original-9":     verifier.CheckParts,
		"changed-byte-seed":           verifier.CheckParts,
		"changed-byte-parts-and-sums": verifier.CheckParts,
		"ledger-cut":                  verifier.CheckChain,
		"ledger-reordered":            verifier.CheckChain,
		"ledger-empty":                verifier.CheckChain,
	} {
		if r := verifyVector(t, name); !slices.Equal(causesOf(r), []string{verifier.CheckMembers, id}) {
			t.Errorf("%s: want members and %s to fail%s", name, id, listChecks(r))
		}
	}
}

func TestNoLeniencyTurnsAFailureIntoAnythingElse(t *testing.T) {
	for _, v := range corpusVectors(t) {
		if v.Result != verifier.Fail {
			continue
		}
		data, o := corpusVector(t, v.Name)
		o.AllowWithheld, o.BundleOnly = true, v.Check != verifier.CheckPage
		if r := verifier.Verify(data, o); r.Result != verifier.Fail {
			t.Errorf("%s gives %s to a lenient reader", v.Name, r.Result)
		}
		// Only the chain, or the signer's certificate, can show these.
		if r := verifier.Verify(data, verifier.Options{}); r.Result != verifier.Fail && v.Outcome != chain.Different && v.Name != "timestamp-forged-time-no-certificate" {
			t.Errorf("%s gives %s to a reader who brings nothing", v.Name, r.Result)
		}
	}
}

func TestOnlyAnUnchangedBundleIsHandedOut(t *testing.T) {
	for _, v := range corpusVectors(t) {
		r := verifyVector(t, v.Name)
		unchanged := !slices.ContainsFunc([]string{
			verifier.CheckSeal, verifier.CheckMembers, verifier.CheckChain, verifier.CheckTree, verifier.CheckParts, verifier.CheckFormat,
		}, func(id string) bool { return r.Check(id) == nil || r.Check(id).Result != verifier.Pass })
		if (r.Bundle != nil) != unchanged || (r.Sealed != nil) != unchanged {
			t.Errorf("%s: unchanged is %t, but Bundle is set: %t, and Sealed: %t", v.Name, unchanged, r.Bundle != nil, r.Sealed != nil)
		}
	}
}
