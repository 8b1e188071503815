package main

import (
	"cmp"
	"context"
	"errors"
	"os"

	"github.com/spf13/cobra"

	"exhibit/bundle"
	"exhibit/internal/base/display"
	"exhibit/internal/evidence/intake"
	"exhibit/internal/triage/eval"
	"exhibit/internal/triage/history"
	"exhibit/site/lessons"
	"exhibit/verifier"
)

func trainCommand() *cobra.Command {
	var j job
	var output string
	c := &cobra.Command{
		Use:   "train GRADED|SITE... -o FILE",
		Short: "Learn from graded incidents, for run --history",
		Long: `Train reads incidents that analysts have graded, and writes a history: how each
organisation graded each detector, how often the predictions from that are right,
and an index of similar cases. It takes exports from Defender XDR and Sentinel, as
JSON or the portals' CSV, OCSF findings, and GUIDE's CSV.

Given a SITE, it learns each label that a trusted reviewer approved, whether an
examiner or the agents gave it, and never a close that nobody checked. It also
says how the spot checks came out.

Incidents with no grade, several or an unknown one are counted and left out.
The file holds incidents' ids and grades: keep it private.`,
		Example: "  exhibit train last-year.json -o graded.history\n  exhibit run today.json -o site --history graded.history\n" +
			"  exhibit train site --trust allowed_signers -o graded.history",
		Args: needs("a GRADED file", 1, -1),
		RunE: func(c *cobra.Command, args []string) error {
			if output == "" {
				return usage(errors.New("name the file for the history with -o FILE"))
			}
			if err := history.File.Check(output, args); err != nil {
				return err
			}
			set, _, err := j.readGraded(c.Context(), args)
			if err != nil {
				return err
			}
			defer set.Close()
			examples, err := history.Examples(c.Context(), set)
			if err != nil {
				return err
			}
			model, file, err := history.Train(c.Context(), examples, j.Synthetic)
			if err != nil {
				return err
			}
			if err := history.File.Write(output, args, file); err != nil {
				return err
			}
			j.tell("Wrote %s: %s, SHA-256 %s", output, display.Count(model.Len(), "graded incident"), model.Digest())
			j.tell("It holds their ids and grades: keep it private. \"exhibit eval\" measures it.")
			return nil
		},
	}
	c.Flags().VarP(fileFlag{&output}, "output", "o", "write the history to this `FILE`: new, or an earlier history")
	c.Flags().Var(fileFlag{&j.graders.policy}, "policy", "for a SITE, accept the policy in this `FILE`, in place of the released one")
	j.addGradedFlags(c)
	return c
}

func (j *job) addGradedFlags(c *cobra.Command) {
	c.Flags().Var(fileFlag{&j.graders.trust}, "trust", "for a SITE, trust the sealers and reviewers in this allowed_signers `FILE`, in place of your own")
	c.Flags().BoolVar(&j.Synthetic, "synthetic", false, "mark the incidents as made up")
	c.Flags().BoolVar(&j.skipBadRows, "skip-bad-rows", false, "go on without rows that cannot be read")
}

// readGraded tells what became of each row, each case and each grade. The spot checks are nil without a site.
func (j *job) readGraded(ctx context.Context, paths []string) (_ *intake.Set, checks *eval.SpotChecks, err error) {
	var exports []string
	var sites []*lessons.Site
	for _, path := range paths {
		if !verifier.IsSite(os.DirFS(path)) {
			exports = append(exports, path)
			continue
		}
		s, err := j.readLessons(ctx, path)
		if err != nil {
			return nil, nil, err
		}
		sites, checks = append(sites, s), cmp.Or(checks, new(eval.SpotChecks))
		checks.Add(s.SpotChecks)
		j.Synthetic = j.Synthetic || s.Synthetic
	}
	set, err := j.read(ctx, inputsAt(exports), intake.Options{Grades: true})
	if err != nil {
		return nil, nil, err
	}
	for _, s := range sites {
		if n, err := s.DropErased(set); err != nil {
			set.Close()
			return nil, nil, err
		} else if n > 0 {
			j.tell("Left out of the exports, as erased from the site: %s", display.Count(n, "incident"))
		}
	}
	for _, s := range sites {
		set.AddGraded(s.Graded)
	}
	j.tell("%s", set.Grading())
	return set, checks, nil
}

func (j *job) readLessons(ctx context.Context, dir string) (*lessons.Site, error) {
	trusted, err := j.graders.options()
	if err != nil {
		return nil, err
	}
	verifying := newBar("Verifying", -1)
	s, err := lessons.Read(ctx, dir, lessons.Options{Verify: trusted, Progress: func() { _ = verifying.Add(1) }})
	if _ = verifying.Finish(); err != nil {
		return nil, err
	}
	j.tell("%s: %s to learn from (%d %s, %d %s)", dir, display.Count(len(s.Graded), "case"),
		s.Fates[lessons.Examined], lessons.Examined, s.Fates[lessons.Approved], lessons.Approved)
	for _, fate := range lessons.LeftOut {
		if n := s.Fates[fate]; n > 0 {
			j.tell("  left out: %s %s", display.Count(n, "case"), fate)
		}
	}
	if s.FirstUnverified != "" {
		j.tell("  the first that did not verify is %s", s.FirstUnverified)
	}
	if s.SpotChecks.Picked > 0 {
		j.tell("%s", s.SpotChecks)
	}
	if s.Due != nil {
		j.tell("  still due: %s", bundle.List(s.Due, display.Visible))
	}
	return s, nil
}
