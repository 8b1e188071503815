package publish

import (
	"maps"
	"testing"

	"exhibit/bundle"
	"exhibit/internal/testkit/casetest"
	"exhibit/internal/testkit/corpus"
)

func TestAWithdrawnActionsTargetIsAsSecretAsAnyOther(t *testing.T) {
	sealed := func(edits ...casetest.Edit) *bundle.Case {
		data, err := bundle.Seal(casetest.Honest(edits...), corpus.Key("sealer"))
		if err != nil {
			t.Fatal(err)
		}
		b, err := bundle.Open(data)
		if err != nil {
			t.Fatal(err)
		}
		return b.Case
	}
	standing := sealed()
	withdrawn := sealed(func(c *bundle.Case) { c.Remediation.Actions, c.Remediation.Withdrawn = nil, c.Remediation.Actions })
	for _, level := range []Level{Findings, Records} {
		want, got := choose(standing, level, nil), choose(withdrawn, level, nil)
		if !maps.Equal(got.shown, want.shown) || level == Findings && got.forTargets == 0 {
			t.Errorf("%s: shows %v, and not %v; %d parts are kept back for the target", level, got.shown, want.shown, got.forTargets)
		}
	}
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
