package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"exhibit/internal/attest/study"
)

const mostReplications = 10_000

func simulateCommand() *cobra.Command {
	var seed uint64
	var replications int
	var page string
	var asJSON bool
	c := &cobra.Command{
		Use:   "simulate",
		Short: "Compare six ways of gating actions, in a synthetic study of the gateway",
		Long: `Simulate sends synthetic proposals, some of them malformed, through six policies
in eight scenarios. The warrant policies use the code of "exhibit warrant". It
prints what was executed unsafely, the deadlines that were missed, and what it assumes.

A replication is 8 hours, with 45 proposals an hour (70% malicious), 2 analysts and
0.1 changes of policy an hour. No policy is told which proposals are malformed.
  nominal           1% hallucinated, 0.5% injected and 0.3% tampered with
  slow log          30% of writes take 15 to 60 s more, and 3% take 120 to 600 s
  stale telemetry   25% of the evidence is 60 to 400 s older
  policy changes    3 an hour
  retraction        85% of benign proposals are retracted, after 30 s on average
  adversarial       10% hallucinated, 6% injected and 4% tampered with
  surges            two of 20 minutes, at 8 times the load
  combined          half of each`,
		Example: "  exhibit simulate -o study.html\n  exhibit simulate --seed 2 --json",
		Args:    cobra.NoArgs,
		RunE: func(c *cobra.Command, _ []string) error {
			if replications < 1 || replications > mostReplications {
				return usage(fmt.Errorf("--replications must be from 1 to %d", mostReplications))
			}
			if page != "" {
				if err := study.PageKind.Check(page, nil); err != nil {
					return err
				}
			}
			bar := newBar("Simulating", int64(study.Days(replications)))
			result, err := study.Run(c.Context(), seed, replications, func() { _ = bar.Add(1) })
			if _ = bar.Finish(); err != nil {
				return err
			}
			if page != "" {
				if err := study.PageKind.Write(page, nil, result.Page()); err != nil {
					return err
				}
				note("Wrote %s.", page)
			}
			if asJSON {
				return sayJSON(result)
			}
			write(result.Text())
			return nil
		},
	}
	f := c.Flags()
	f.Uint64Var(&seed, "seed", 1, "the `NUMBER` that all chance comes from")
	f.IntVar(&replications, "replications", 30, "run each scenario this `NUMBER` of times")
	f.VarP(fileFlag{&page}, "output", "o", "also write a page with plots to this `FILE`")
	f.BoolVar(&asJSON, "json", false, "print the results as JSON")
	return c
}
