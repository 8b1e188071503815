package demo_test

import (
	"io/fs"
	"os"
	"slices"
	"testing"
	"time"

	"exhibit/bundle"
	"exhibit/cmd/exhibit/demo"
	"exhibit/internal/evidence/collection"
	"exhibit/internal/evidence/intake"
	"exhibit/internal/triage"
	"exhibit/verifier/derive"
)

func TestTheRecordedRepliesAnswerTodaysPrompts(t *testing.T) {
	set, err := intake.Read(t.Context(), []collection.Input{demo.RecordedInput()}, intake.Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer set.Close()
	s := &triage.Settings{Policy: derive.Released(), Model: demo.RecordedModel()}
	var c *triage.Draft
	for in, err := range set.Incidents() {
		if err == nil {
			c, err = triage.Begin(t.Context(), in, s)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	if err := s.Judge(t.Context(), c, time.Now); err != nil {
		t.Fatalf("%v: record them again, as recorded.go says", err)
	}
	quarantined := slices.ContainsFunc(c.Findings(), func(f *bundle.Finding) bool { return f.Status == bundle.Quarantined })
	if c.Intake.Incident.Value != demo.RecordedIncident || !quarantined || c.Gate.Route != bundle.Review {
		t.Errorf("%s should show an invented claim, and go to review: %v, %s", c.Intake.Incident.Value, quarantined, c.Gate.Route)
	}
	prompts := map[bundle.Text]bool{}
	for _, a := range c.Agents() {
		for _, call := range a.Calls {
			if call.Tool == "" {
				prompts[call.Prompt.Value] = true
			}
		}
	}
	if files, _ := fs.Glob(os.DirFS("replies"), "*/*"); len(files) != len(prompts) {
		t.Errorf("%d replies are kept for %d prompts", len(files), len(prompts))
	}
}
