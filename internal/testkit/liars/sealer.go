package liars

import (
	"testing"
	"time"

	"exhibit/bundle"
	"exhibit/internal/evidence/collection"
	"exhibit/internal/evidence/intake"
	"exhibit/internal/testkit/corpus"
	"exhibit/internal/triage"
	"exhibit/verifier"
	"exhibit/verifier/derive"
)

// A sealer has the pipeline and a key, as any liar would.
type sealer struct{ testing.TB }

func (s sealer) must(err error) {
	if s.Helper(); err != nil {
		s.Fatal(err)
	}
}

func (s sealer) judge(files map[string][]byte) *bundle.Case {
	settings := &triage.Settings{Policy: derive.Released(), Marking: triage.DefaultMarking, Synthetic: true}
	set, err := intake.Read(s.Context(), []collection.Input{inputOf(files)}, intake.Options{Noter: settings.Sieve()})
	s.must(err)
	defer set.Close()
	var d *triage.Draft
	for incident, err := range set.Incidents() {
		s.must(err)
		d, err = triage.Begin(s.Context(), incident, settings)
		s.must(err)
		s.must(settings.Judge(s.Context(), d, func() time.Time { return corpus.Now }))
	}
	for i := range d.Intake.Sources {
		d.Intake.Sources[i].Original = nil
	}
	d.Key, d.Revision, d.Seed = bundle.CaseKey{1}, 1, bundle.Digest{1}
	return d.Case
}

// assisted adds a session in which an assistant looks at the second record.
func (s sealer) assisted(c *bundle.Case) *bundle.Case {
	e, err := triage.Examine(s.Context(), c, nil)
	s.must(err)
	session, err := e.Session(s.Context())
	s.must(err)
	defer session.Close()
	_, err = session.Call(s.Context(), "record", []byte(`{"number":2}`), nil)
	s.must(err)
	c, err = session.Result(s.Context(), "scripted")
	s.must(err)
	return c
}

// seal makes the gate agree with whatever was changed, and shows that a verifier finds no fault.
func (s sealer) seal(c *bundle.Case) []byte {
	c.Gate = derive.Released().Gate(c)
	data, err := bundle.Seal(c, corpus.Key("sealer"))
	s.must(err)
	r := verifier.Verify(data, verifier.Options{})
	for _, q := range []verifier.Question{verifier.Unchanged, verifier.Follows} {
		if result, checks := r.Answer(q); result != verifier.Pass {
			s.Fatalf("a verifier is not deceived: %+v", checks)
		}
	}
	return data
}
