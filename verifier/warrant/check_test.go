package warrant_test

import (
	"strings"
	"testing"
	"time"

	"golang.org/x/crypto/ssh"

	"exhibit/bundle"
	"exhibit/internal/testkit/casetest"
	"exhibit/internal/testkit/corpus"
	"exhibit/verifier/derive"
	"exhibit/verifier/warrant"
)

// A reader may excuse what is only withheld, so that must never be reported in place of a real doubt.
func TestAWithheldRecordDoesNotHideASecondRelease(t *testing.T) {
	data, err := bundle.Seal(casetest.Honest(), corpus.Key("sealer"))
	if err != nil {
		t.Fatal(err)
	}
	b, _ := bundle.Open(data)
	c := b.Case
	c.Gate.Calibrated = new(bundle.Certain)
	at := warrant.Reading{Time: c.Record(3).Value.Time, Policy: c.Intake.Policy, Ledger: warrant.Quorum{Replicas: 1, Answers: 1, Holding: 1}}
	*c.Record(1) = bundle.Part[bundle.Record]{Withheld: true}
	grounds := &warrant.Grounds{
		Case: c, Policy: derive.Released(),
		Issuer:  func(string, ssh.PublicKey) warrant.Verdict { return warrant.Verdict{Standing: warrant.Holds} },
		Resting: func(v warrant.Verdict) warrant.Verdict { return v },
	}
	var set warrant.Set
	add := func(a bundle.Addendum, err error) bundle.Addendum {
		if err == nil {
			err = set.Add(b, a)
		}
		if err != nil {
			t.Fatal(err)
		}
		return a
	}
	release := func(nonce byte) warrant.Verdict {
		w, _ := warrant.Open(b, add(warrant.Sign(b, warrant.Warrant{Action: 1, Nonce: bundle.Digest{nonce}, Reading: at, Expires: at.Time.Add(time.Minute)}, corpus.Key("gateway"))))
		add(warrant.SignOutcome(b, warrant.Outcome{Warrant: w.Digest, Reading: at}, corpus.Key("gateway")))
		_, verdict := set.Check(grounds)
		return verdict
	}
	if v := release(1); v.Standing != warrant.Withheld {
		t.Errorf("released once: %+v", v)
	}
	if v := release(2); v.Standing != warrant.Unproven || !strings.Contains(v.Detail, "released twice") {
		t.Errorf("released twice: %+v", v)
	}
}
