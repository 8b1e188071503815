package main

import (
	"github.com/spf13/cobra"

	"exhibit/bundle"
	"exhibit/cmd/exhibit/demo"
	"exhibit/internal/evidence/collection"
	"exhibit/internal/triage"
	"exhibit/verifier/derive"
)

func demoCommand() *cobra.Command {
	j := job{Settings: triage.Settings{Marking: "TLP:CLEAR", Synthetic: true, Notes: demo.Notes}}
	c := &cobra.Command{
		Use:     "demo [-o SITE]",
		Short:   "Make a site from the built-in synthetic samples",
		Long:    "Demo makes a site from synthetic samples. One case has a real model's recorded\nreplies, and another a made-up examiner's corrections.",
		Example: "  exhibit demo -o demo-site",
		Args:    cobra.NoArgs,
		RunE: func(c *cobra.Command, _ []string) (err error) {
			j.Policy = derive.Released()
			j.work = map[bundle.Text]triage.Contribution{demo.CorrectedIncident: {Author: bundle.ByExaminer, Name: demo.Examiner, Work: bundle.Text(demo.Correction)}}
			if j.History, err = demo.History(c.Context()); err != nil {
				return err
			}
			j.vary = func(id bundle.Text, s *triage.Settings) {
				if id == demo.RecordedIncident {
					s.Model, s.History, s.Notes = demo.RecordedModel(), nil, demo.RecordedNotes
				}
			}
			return j.do(c.Context(), []collection.Input{demo.Input(), demo.RecordedInput(), demo.Intrusion(), demo.Corrected()})
		},
	}
	j.addFlags(c, "exhibit-demo")
	return c
}
