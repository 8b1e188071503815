package coverage

import (
	"testing"

	"exhibit/bundle"
)

func TestNoAbsencePastRecordsThatCouldHoldAnything(t *testing.T) {
	sources := []bundle.Source{{Read: 1}, {Read: 1}}
	for kind, want := range map[string]bool{"plain": false, "log-line": false, "linux-event": false, "web-request": false, "network-dns": true} {
		for examined := range 2 {
			if got := Whole(sources, []Kinds{{WindowsEvent: {1, 1}}, {kind: {1, examined}}}, WindowsEvent); got != want {
				t.Errorf("beside a %s, with %d examined, a search of Windows events is whole: %v", kind, examined, got)
			}
		}
	}
}

func TestAnOldCaseWasNotExaminedByNewRules(t *testing.T) {
	c := &bundle.Case{Records: []bundle.Part[bundle.Record]{{Value: bundle.Record{Kind: "network-dns"}}}}
	for format, want := range map[int]int{1: 1, 2: 0} {
		if c.Format = format; Count(Unexamined(c)) != want {
			t.Errorf("in format %d, these are unexamined: %v", format, Unexamined(c))
		}
	}
}
