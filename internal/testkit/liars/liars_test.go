package liars

import (
	"strings"
	"testing"

	"exhibit/bundle"
	"exhibit/internal/evidence/collection"
	"exhibit/internal/triage"
)

func TestReplayTellsEachLie(t *testing.T) {
	for _, l := range All(t) {
		t.Run(l.Name, func(t *testing.T) {
			b, err := bundle.Open(l.Bundle)
			if err != nil {
				t.Fatal(err)
			}
			var given []collection.Input
			if l.Originals != nil {
				given = append(given, l.Input())
			}
			r, err := triage.Replay(t.Context(), b, given, triage.ReplayOptions{})
			if err != nil || r.Result != l.Result || !strings.Contains(r.Detail, l.Says) {
				t.Fatalf("%+v, %v", r, err)
			}
			t.Log(r.Detail)

			// A pool gives the same result, in words that are fit for a log.
			pool := triage.NewPool(given)
			defer pool.Close()
			pool.Note(triage.FilesSealedBy(b.Case))
			if r, err = pool.Replay(t.Context(), b, triage.ReplayOptions{}); err != nil || r.Result != l.Result {
				t.Fatalf("from a pool: %+v, %v", r, err)
			}
			for _, evidence := range []string{events, "table.csv", "vssadmin", "calc", "line "} {
				if strings.Contains(r.Detail, evidence) {
					t.Errorf("a pool's answer has %q: %s", evidence, r.Detail)
				}
			}
		})
	}
}
