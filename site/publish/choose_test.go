package publish

import (
	"maps"
	"slices"
	"testing"

	"exhibit/bundle"
	"exhibit/internal/testkit/casetest"
	"exhibit/internal/testkit/corpus"
	"exhibit/verifier"
	"exhibit/verifier/derive"
)

func TestAWithdrawnActionsTargetIsAsSecretAsAnyOther(t *testing.T) {
	standing := sealed(t, casetest.Honest()).Case
	withdrawn := sealed(t, casetest.Honest(func(c *bundle.Case) { c.Remediation.Actions, c.Remediation.Withdrawn = nil, c.Remediation.Actions })).Case
	for _, level := range []Level{Findings, Records} {
		want, got := choose(standing, level, nil), choose(withdrawn, level, nil)
		if !maps.Equal(got.shown, want.shown) || level == Findings && got.forTargets == 0 {
			t.Errorf("%s: shows %v, and not %v; %d parts are kept back for the target", level, got.shown, want.shown, got.forTargets)
		}
	}
}

func TestAHiddenValueBlacksOutOnlyTheFieldsThatGiveIt(t *testing.T) {
	const record = 4
	publicOf := func(c *bundle.Case, value string) *bundle.Bundle {
		b := sealed(t, c)
		h := hiding(t, value)
		data, err := choose(b.Case, Records, h).copyOf(b, nil)
		if err == nil {
			err = h.Search("cases/a.zip", data)
		}
		if err != nil {
			t.Fatal(err)
		}
		r := verifier.Verify(data, verifier.Options{})
		if r.Result == verifier.Fail {
			t.Fatal(r.Cause().Detail)
		}
		return r.Bundle
	}
	with := func(fields ...bundle.Field) casetest.Edit {
		return func(c *bundle.Case) { c.Record(record).Value.Fields = append(c.Record(record).Value.Fields, fields...) }
	}
	more := with(bundle.Field{Name: "Owner", Value: "Quillon"}, bundle.Field{Name: "OwnerLength", Value: "7"}, bundle.Field{Name: "Blob", Value: "dXNlcj1xdWlsbG9u"},
		bundle.Field{Name: "community_id", Value: "1:synthetic"}, bundle.Field{Name: "KeyLength", Value: "128"})
	m := publicOf(casetest.Honest(more), "quillon").Case.Masked[record]
	if m == nil || !m.Hidden[0] {
		t.Fatalf("the record is %+v", m)
	}
	for _, f := range m.Record.Fields {
		if want := slices.Contains([]bundle.Text{"Owner", "OwnerLength", "Blob", "community_id"}, f.Name); m.Hides(f.Name) != want {
			t.Errorf("%s: masked is %v", f.Name, !want)
		}
	}
	// Two hex digits are in some salt of every masked record.
	if publicOf(casetest.Honest(with(bundle.Field{Name: "Code", Value: "0f"})), "0f").Case.Masked[record] == nil {
		t.Error("a short value is not masked")
	}
	for name, b := range map[string]*bundle.Bundle{
		"a field's name": publicOf(casetest.Honest(with(bundle.Field{Name: "tags.quillon", Value: "yes"})), "quillon"),
		"the time":       publicOf(casetest.Honest(), "09:21:30"),
		"format 1":       publicOf(corpus.Honest(derive.Released(), more), "quillon"),
	} {
		if b.Case.Visible(record) != nil || b.Case.Visible(1) == nil {
			t.Errorf("%s: the record is not the only one that is withheld", name)
		}
	}
}

func sealed(t *testing.T, c *bundle.Case) *bundle.Bundle {
	t.Helper()
	data, err := bundle.Seal(c, corpus.Key("sealer"))
	if err != nil {
		t.Fatal(err)
	}
	b, err := bundle.Open(data)
	if err != nil {
		t.Fatal(err)
	}
	return b
}

func TestAnExaminersReasonIsNeverShown(t *testing.T) {
	c := casetest.Honest()
	vote := func(number int, credit bundle.Credit) bundle.Vote {
		return bundle.Vote{Reason: bundle.Part[bundle.Text]{Number: number, Value: "Synthetic."}, Credit: credit}
	}
	c.Findings()[0].Votes = []bundle.Vote{vote(1001, bundle.Credit{Author: bundle.ByRules}), vote(1002, bundle.Credit{Author: bundle.ByExaminer, By: 1})}
	if shown := choose(c, Records, nil).shown; shown[1001] == "" || shown[1002] != "" {
		t.Errorf("shows %v", shown)
	}
}
