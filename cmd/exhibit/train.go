package main

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"exhibit/internal/base/display"
	"exhibit/internal/evidence/intake"
	"exhibit/internal/triage/history"
)

func trainCommand() *cobra.Command {
	var j job
	var output string
	c := &cobra.Command{
		Use:   "train GRADED... -o FILE",
		Short: "Learn from graded incidents, for run --history",
		Long: `Train reads incidents that analysts have graded, and writes a history: how each
organisation graded each detector, how often the predictions from that are right,
and an index of similar cases. It takes exports from Defender XDR and Sentinel, as
JSON or the portals' CSV, OCSF findings, and GUIDE's CSV.

Incidents with no grade, several or an unknown one are counted and left out.
The file holds incidents' ids and grades: keep it private.`,
		Example: "  exhibit train last-year.json -o graded.history\n  exhibit run today.json -o site --history graded.history",
		Args:    needs("a GRADED file", 1, -1),
		RunE: func(c *cobra.Command, args []string) error {
			if output == "" {
				return usage(errors.New("name the file for the history with -o FILE"))
			}
			if err := history.File.Check(output, args); err != nil {
				return err
			}
			set, err := j.readGraded(c.Context(), args)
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
	j.addGradedFlags(c)
	return c
}

func (j *job) addGradedFlags(c *cobra.Command) {
	c.Flags().BoolVar(&j.Synthetic, "synthetic", false, "mark the incidents as made up")
	c.Flags().BoolVar(&j.skipBadRows, "skip-bad-rows", false, "go on without rows that cannot be read")
}

// readGraded tells what became of each row and each grade.
func (j *job) readGraded(ctx context.Context, paths []string) (*intake.Set, error) {
	set, err := j.read(ctx, inputsAt(paths), intake.Options{Grades: true})
	if err == nil {
		j.tell("%s", set.Grading())
	}
	return set, err
}
