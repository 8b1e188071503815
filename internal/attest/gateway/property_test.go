package gateway_test

import (
	"bytes"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"exhibit/bundle"
	"exhibit/internal/attest/gateway"
	"exhibit/internal/testkit/corpus"
	"exhibit/internal/testkit/testenv"
	"exhibit/verifier"
	"exhibit/verifier/warrant"
)

func seeded(stream uint64) *rand.Rand { return rand.New(rand.NewPCG(1, stream)) }

func oneOf[T any](r *rand.Rand, list ...T) T { return list[r.IntN(len(list))] }

// passing draws a setting that earns a warrant with no approval.
func passing(r *rand.Rand) setting {
	s := setting{action: oneOf(r, "block_ip", "kill_process", "isolate_host", "isolate_server"), wrong: r.IntN(15)}
	for i := range s.ages {
		s.ages[i] = time.Duration(r.IntN(120_001)) * time.Millisecond
	}
	s.replicas = slices.Repeat([]gateway.Stance{gateway.Holds}, oneOf(r, 1, 5, 9))
	return s
}

func TestItFailsClosedOnAnyMissingInput(t *testing.T) {
	r := seeded(1)
	fromCase := map[string]func(*bundle.Case){
		"history":         noHistory,
		"a record's time": func(c *bundle.Case) { c.Records[r.IntN(4)].Value.Time = time.Time{} },
		"a quoted record": func(c *bundle.Case) { c.Detection.Findings[0].Quotes[r.IntN(2)].Record = 0 },
		"all quotes":      func(c *bundle.Case) { c.Triage.Quotes, c.Triage.RestsOn = nil, nil },
		"the target":      func(c *bundle.Case) { c.Remediation.Actions[0].Target.Record = 0 },
		"the action":      func(c *bundle.Case) { c.Remediation.Actions = nil },
	}
	fromGateway := map[string]func(*gateway.Gateway){
		"key": func(g *gateway.Gateway) { g.Key = nil }, "a key of its own": func(g *gateway.Gateway) { g.Key = corpus.Key("sealer") },
		"trust": func(g *gateway.Gateway) { g.Trust = nil }, "policy": func(g *gateway.Gateway) { g.Policy = nil },
		"ledger": func(g *gateway.Gateway) { g.Ledger = nil }, "replicas": func(g *gateway.Gateway) { g.Ledger = ledger{} },
		"an answer": func(g *gateway.Gateway) { g.Ledger = ledger{{}} }, "memory": func(g *gateway.Gateway) { g.Memory = nil },
		"a working memory": func(g *gateway.Gateway) { g.Memory.(*memory).diesIn = 1 + r.IntN(4) },
		"clock":            func(g *gateway.Gateway) { g.Now = nil }, "a time": func(g *gateway.Gateway) { g.Now = func() time.Time { return time.Time{} } },
	}
	for range 10 {
		s := passing(r)
		data := s.seal()
		for _, name := range sortedKeys(fromGateway) {
			issuer, user := s.gateway(data), s.gateway(data)
			warranted := mustIssue(t, user, data)
			fromGateway[name](issuer)
			fromGateway[name](user)
			if got, _ := issue(t, issuer, data); got != nil || releases(t, user, warranted) {
				t.Errorf("it went ahead without %s: %+v", name, s)
			}
		}
		b := must(bundle.Open(data))
		part := 1 + r.IntN(b.Manifest.Parts)
		if got, _ := issue(t, s.gateway(data), must(b.Withhold(func(n int, _ bundle.Kind) bool { return n == part }))); got != nil {
			t.Errorf("it went ahead without part %d: %+v", part, s)
		}
		for _, name := range sortedKeys(fromCase) {
			s.edit = fromCase[name]
			data := s.seal()
			if got, _ := issue(t, s.gateway(data), data); got != nil {
				t.Errorf("it went ahead without %s: %+v", name, s)
			}
		}
	}
}

func sortedKeys[V any](m map[string]V) []string { return slices.Sorted(maps.Keys(m)) }

func TestAWorseInputNeverTurnsARefusalIntoAWarrant(t *testing.T) {
	testenv.Slow(t)
	r := seeded(2)
	worsenings := []func(*setting){
		func(s *setting) { s.ages[r.IntN(4)] += time.Duration(r.IntN(200)) * time.Second },
		func(s *setting) { s.wrong += r.IntN(50) },
		func(s *setting) { s.approver = "" },
		func(s *setting) {
			// With 4f + 1 replicas, silence is no better than contradiction.
			if at := &s.replicas[r.IntN(len(s.replicas))]; *at == gateway.Holds {
				*at = oneOf(r, gateway.Lacks, gateway.Silent, gateway.Supersedes, gateway.Differs)
			} else {
				*at = oneOf(r, gateway.Silent, gateway.Supersedes, gateway.Differs)
			}
		},
	}
	worsenings = append(slices.Repeat(worsenings, 3),
		func(s *setting) { s.policyReplaced = true }, func(s *setting) { s.rejecter = "reviewer" }, func(s *setting) { s.edit = inventQuote })
	turned := 0
	for range 50 {
		s := passing(r)
		s.approver = oneOf(r, "", "reviewer")
		for step, refused := 0, false; step < 10; step++ {
			oneOf(r, worsenings...)(&s)
			data := s.seal()
			got, _ := issue(t, s.gateway(data), data)
			if refused && got != nil {
				t.Fatalf("a warrant after a refusal: %+v", s)
			}
			if !refused && got == nil && step > 0 {
				turned++
			}
			refused = got == nil
		}
	}
	if turned < 20 {
		t.Errorf("only %d walks went from a warrant to a refusal", turned)
	}
}

func TestTheQuorumMasksItsFaults(t *testing.T) {
	r, entry := seeded(3), bundle.LogEntry{Case: bundle.CaseKey{1}, Revision: 1}
	all := []gateway.Stance{gateway.Silent, gateway.Lacks, gateway.Holds, gateway.Supersedes, gateway.Differs}
	logged := func(stances []gateway.Stance) bool {
		g := gateway.Gateway{Trust: trusted, Now: time.Now, Ledger: ledgerOf(entry, stances...)}
		q, _ := g.Poll(t.Context(), entry)
		return warrant.Logged(q)
	}
	for range 400 {
		n, truth := 1+r.IntN(13), oneOf(r, all[1:]...)
		faults, quorum := warrant.Masking(n)
		stances := slices.Repeat([]gateway.Stance{truth}, n)
		for _, i := range r.Perm(n)[:faults] {
			stances[i] = oneOf(r, all...)
		}
		if logged(stances) != (truth == gateway.Holds) {
			t.Fatalf("the truth is %d, and %v gives another result", truth, stances)
		}
		for _, i := range r.Perm(n)[:n-quorum+1] {
			stances[i] = gateway.Silent
		}
		if logged(stances) {
			t.Fatalf("%v is no quorum", stances)
		}
	}
}

func TestAChangedWarrantIsRefused(t *testing.T) {
	r, data := seeded(4), setting{}.seal()
	g := setting{}.gateway(data)
	warranted := mustIssue(t, g, data)
	const name = "addendum-1.json"
	members := corpus.Unpack(warranted)
	for at := range members[name] {
		changed := bytes.Clone(members[name])
		changed[at] ^= 1 << r.IntN(7)
		if releases(t, g, members.With(name, changed).Store()) {
			t.Fatalf("byte %d was changed: %s", at, changed)
		}
	}
	b := must(bundle.Open(warranted))
	if releases(t, g, with(data, must(warrant.Sign(b, *warrant.In(b)[0].Warrant, corpus.Key("stranger"))))) {
		t.Fatal("another key signed it again")
	}
	if !releases(t, g, members.Store()) {
		t.Error("the unchanged warrant was refused too")
	}
}

func FuzzNotes(f *testing.F) {
	data := setting{}.seal()
	g := setting{}.gateway(data)
	// The nonce is fixed, so that every process of a fuzzing run signs the same notes.
	d, b := must(g.Grant(f.Context(), must(g.Admit(data)), 1, 0)), must(bundle.Open(data))
	d.Warrant.Nonce = bundle.Digest{1}
	issued := must(warrant.Sign(b, *d.Warrant, g.Key))
	outcome := must(warrant.SignOutcome(b, warrant.Outcome{Reading: d.Reading, Refused: bars{warrant.Stale}}, g.Key))
	f.Add([]byte(issued.Body))
	f.Add([]byte(outcome.Body))
	f.Fuzz(func(t *testing.T, body []byte) {
		a := bundle.Addendum{Body: body}
		if _, err := warrant.Open(b, a); (err == nil) != bytes.Equal(body, issued.Body) {
			t.Errorf("as a warrant: %v", err)
		}
		if _, err := warrant.OpenOutcome(b, a); (err == nil) != bytes.Equal(body, outcome.Body) {
			t.Errorf("as an outcome: %v", err)
		}
	})
}

// Anyone can sign a warrant with a key of their own, and so choose all that is in it.
func FuzzSignedWarrant(f *testing.F) {
	data := setting{}.seal()
	g, b := setting{}.gateway(data), must(bundle.Open(data))
	f.Add(1, int64(0), int64(600_000), 5, 4, 2, 0)
	f.Add(2, int64(-1), int64(1<<62), 64, 64, 16, 16)
	f.Fuzz(func(t *testing.T, action int, issued, expires int64, replicas, answers, holding, contrary int) {
		at := func(ms int64) time.Time { return time.UnixMilli(start.UnixMilli() + ms).UTC() }
		a, err := warrant.Sign(b, warrant.Warrant{Action: action, Nonce: bundle.Digest{1}, Expires: at(expires), Reading: warrant.Reading{
			Time: at(issued), Policy: b.Manifest.Policy, Ledger: warrant.Quorum{Replicas: replicas, Answers: answers, Holding: holding, Contrary: contrary},
		}}, g.Key)
		if err != nil {
			return
		}
		r := verifier.Verify(must(b.WithAddenda(a)), verifier.Options{Trust: trusted, Now: start})
		sound := 0 <= issued && issued <= 600_000 && issued <= expires && expires <= issued+600_000 && 2*answers > replicas && holding > contrary
		if r.Result == verifier.Pass && !sound {
			t.Errorf("it passes: %s", a.Body)
		}
	})
}
