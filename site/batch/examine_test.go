package batch

import (
	"testing"

	"exhibit/bundle"
	"exhibit/internal/triage/examiner"
)

func TestOlderWorkCannotNameARecordWhoseNumberMoved(t *testing.T) {
	revision := func(n, kept int) *bundle.Bundle {
		b := &bundle.Bundle{Case: &bundle.Case{Records: make([]bundle.Part[bundle.Record], kept)}}
		b.Manifest.Revision, b.Case.Intake.Follows = n, &bundle.Follows{Reasons: []string{"examiner"}}
		return b
	}
	for name, test := range map[string]struct {
		first       *bundle.Bundle
		record      int
		wantRefusal bool
	}{
		"a kept record":             {revision(1, 10), 10, false},
		"one that was not kept":     {revision(1, 10), 11, true},
		"none was taken in since":   {revision(1, 11), 500, false},
		"no site to tell that from": {nil, 500, true},
	} {
		work := &examiner.Work{Revision: 1, Findings: []examiner.Finding{{Quotes: []examiner.Quote{{Record: test.record}}}}}
		if err := CheckNumbers(func(*bundle.Bundle) *bundle.Bundle { return test.first }, revision(2, 11), work); (err != nil) != test.wantRefusal {
			t.Errorf("%s: %v", name, err)
		}
	}
}
