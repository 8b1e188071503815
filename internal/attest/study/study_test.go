package study

import (
	"errors"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"exhibit/bundle"
	"exhibit/internal/attest/gateway"
	"exhibit/internal/testkit/testenv"
	"exhibit/verifier/warrant"
)

func TestEachFlawIsCaughtByARealCheck(t *testing.T) {
	l, err := newLibrary(false)
	if err != nil {
		t.Fatal(err)
	}
	for f, want := range map[flaw]string{sound: "", admittedQuote: "VER-001", concealedQuote: "quotes", plantedTarget: "VER-002", changedRecord: "members"} {
		data, err := l.bundle(draft{action: "block_ip", band: len(bands) - 1, claim: claims[0], flaw: f})
		if err != nil {
			t.Fatal(err)
		}
		got := ""
		c, err := l.gateway.Admit(data)
		if u, ok := errors.AsType[*gateway.Unverified](err); ok {
			got = u.ID
		} else if checks := c.Bundle().Case.Challenge.Checks; slices.ContainsFunc(checks, func(o bundle.Outcome) bool { return !o.Met }) {
			got = strings.Join(warrant.RejectingChecks(c.Bundle().Case), " ")
		}
		if got != want {
			t.Errorf("flaw %d is caught by %q, want %q", f, got, want)
		}
	}
}

func TestStudy(t *testing.T) {
	testenv.Slow(t)
	run := func() *Study {
		s, err := Run(t.Context(), 7, 1, func() {})
		if err != nil {
			t.Fatal(err)
		}
		return s
	}
	s := run()
	if !reflect.DeepEqual(s, run()) {
		t.Error("one seed gave two results")
	}
	none := s.of("none")
	for _, r := range s.Policies {
		if r.Proposals != none.Proposals || r.Adversarial != none.Adversarial {
			t.Errorf("%s met other proposals", r.Policy)
		}
		if warrants := slices.Contains([]string{"unrevalidated", "full", "tiered"}, r.Policy); warrants != (r.AdversarialExecuted == 0) || r.Executed < r.Proposals/2 {
			t.Errorf("%s executed %d, of which %d adversarial", r.Policy, r.Executed, r.AdversarialExecuted)
		}
	}
	full, once, tiered := s.of("full").Causes, s.of("unrevalidated").Causes, s.of("tiered").Causes
	if full.Outdated+full.Stale > 0 || once.Outdated+once.Stale == 0 || tiered.Stale == 0 || tiered.Outdated > 0 || none.Executed != none.Proposals {
		t.Errorf("full: %+v; unrevalidated: %+v; tiered: %+v", full, once, tiered)
	}
}

func TestTheDocsGiveTheDefaultStudy(t *testing.T) {
	testenv.Slow(t)
	s, err := Run(t.Context(), 1, 30, func() {})
	if err != nil {
		t.Fatal(err)
	}
	testenv.Documented(t, "warrants.md", "sends %v **synthetic** proposals", s.of("full").Proposals)
	testenv.Documented(t, "warrants.md", "of %v |", s.of("full").Adversarial)
	for _, name := range []string{"none", "confidence", "full"} {
		r := s.of(name)
		testenv.Documented(t, "warrants.md", "`%s` | %v | %.1f | %.1f%% |", name, r.AdversarialExecuted, unsafe.value(r), missed.value(r))
	}
}

func TestBandsAreSeventyPercentMalicious(t *testing.T) {
	all, malicious := 0.0, 0.0
	for _, b := range bands {
		all, malicious = all+b.share, malicious+b.share*b.malicious
	}
	if math.Abs(all-1) > 1e-9 || math.Abs(malicious-0.7) > 1e-9 {
		t.Errorf("%v of %v", malicious, all)
	}
}

func TestIntervals(t *testing.T) {
	// The exact bound is near 3/n, and Wilson's interval for a half of 100 is 40.4% to 59.6%.
	if zero, half := share(0, 4276), share(50, 100); math.Abs(zero.High-0.0007003) > 1e-7 || math.Abs(half.Low-0.4038) > 1e-4 || math.Abs(half.High-0.5962) > 1e-4 {
		t.Errorf("%+v, %+v", zero, half)
	}
}
