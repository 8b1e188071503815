package main

import (
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"exhibit/internal/llm"
	"exhibit/internal/triage/eval"
	"exhibit/internal/triage/history"
)

func evalCommand() *cobra.Command {
	var j job
	var o eval.Options
	var past, policy, output string
	c := &cobra.Command{
		Use:   "eval GRADED|SITE...",
		Short: "Measure the pipeline against analysts' grades",
		Long: `Eval takes graded incidents through the agents and the gate, and sets the labels
against the grades. It seals nothing. It takes all that "exhibit train" does, and
for a SITE also says how the spot checks came out.

With --history it judges them by that history. Without, it learns from the
earlier four fifths and judges the latest, and again with whole organisations
held out. Where the times do not allow that, or with --repeats, it cross-validates
in five random folds. Both measure the history which "exhibit train" makes of the
same files.

A result that is written with -o can be sealed into cases by "run --error-rate".

With --model every case is paid for: try --dry-run and --limit first.`,
		Example: "  exhibit eval incidents.json -o rate.json\n  exhibit eval graded.csv --split folds --repeats 5\n  exhibit eval later.csv --history graded.history --json",
		Args:    needs("a GRADED file", 1, -1),
		RunE: func(c *cobra.Command, args []string) (err error) {
			if o.Repeats < 1 || c.Flags().Changed("limit") && o.Limit < 1 {
				return usage(errors.New("--repeats and --limit take a number from 1 up"))
			}
			if o.Split != "" && (past != "" || o.Split != eval.ByTime && o.Split != eval.ByFolds) {
				return usage(errors.New("--split is time or folds, and is not for --history"))
			}
			if err := j.configure(&j.Settings); err != nil {
				return err
			}
			inputs := slices.Concat(args, []string{past, policy})
			if output != "" {
				if err := eval.File.Check(output, inputs); err != nil {
					return err
				}
			}
			if j.Policy, err = readPolicy(policy); err != nil {
				return err
			}
			if j.History, err = readHistory(past); err != nil {
				return err
			}
			j.graders.policy = policy
			set, checks, err := j.readGraded(c.Context(), args)
			if err != nil {
				return err
			}
			defer set.Close()
			judging := newBar("Judging", -1)
			o.Settings, o.Progress = j.Settings, func(done, total int) {
				if done == 1 {
					judging = newBar("Judging", int64(total))
				}
				_ = judging.Add(1)
			}
			if j.dryRun {
				f, err := eval.Forecast(c.Context(), set, o)
				if _ = judging.Finish(); err != nil {
					return err
				}
				return j.tellForecast(f)
			}
			if j.client != nil {
				// The folder depends on the server too, so that one server is never measured by another's replies.
				if err := j.placeRecordings(append(args, j.client.Destination().URL)...); err != nil {
					return err
				}
				o.Replies = func(repeat int) (llm.Source, error) { return j.record(fmt.Sprint("repeat-", repeat)) }
			}
			result, err := eval.Run(c.Context(), set, o)
			if _ = judging.Finish(); err != nil {
				return j.explain(err)
			}
			if j.client != nil {
				j.tellCost(j.tell)
			}
			result.SpotChecks = checks
			line, err := result.JSON()
			if err != nil {
				return err
			}
			if j.json {
				write(string(line))
			} else {
				write(result.Text())
			}
			if output == "" {
				return nil
			}
			return eval.File.Write(output, inputs, line)
		},
	}
	c.Flags().Var(fileFlag{&past}, "history", "judge by the history in this `FILE`, in place of learning from some of the incidents")
	c.Flags().StringVar((*string)(&o.Split), "split", "", "`HOW` to part the incidents: time or folds (default: time where it can, and folds with --repeats)")
	c.Flags().Var(fileFlag{&policy}, "policy", "judge under the policy in this `FILE`")
	c.Flags().VarP(fileFlag{&output}, "output", "o", "also write the result to this `FILE`, for run --error-rate")
	c.Flags().BoolVar(&j.json, "json", false, "print the result as one JSON object")
	c.Flags().IntVar(&o.Repeats, "repeats", 1, "measure `N` times, with new folds each time, and give the spread")
	c.Flags().IntVar(&o.Limit, "limit", 0, "judge a random sample of `N` incidents; the histories still learn from the rest")
	c.Flags().Uint64Var(&o.Seed, "seed", 1, "draw the folds and the sample by this `NUMBER`")
	j.addGradedFlags(c)
	j.asker.addFlags(c)
	return c
}

// readHistory returns nil if path is empty.
func readHistory(path string) (*history.Model, error) {
	if path == "" {
		return nil, nil
	}
	return history.Read(path)
}
