package main

import (
	"github.com/spf13/cobra"

	"exhibit/internal/triage"
	"exhibit/verifier"
)

func replayCommand() *cobra.Command {
	var r reader
	var e evidenceFlags
	var asJSON bool
	c := &cobra.Command{
		Use:   "replay BUNDLE [ORIGINAL...]",
		Short: "Run a case again, and compare every step",
		Long: `Replay parses the originals again, runs the pipeline with the sealed salts and
times, and compares every step. Only this shows that the records came from the
originals. If the bundle only lists its originals and none is given, it starts
from the sealed records and says so. A large case that keeps only some of its
records needs its originals, and is replayed from all of them. It does not ask who sealed the case.

The bundle has the Sigma rules and the indicators that matched. To show that no
others did, give the same --sigma and --intel. Installed rules are used only if the
case names them, by their SHA-256.

A language model's case needs no key and no network: its replies are the recorded
ones in the bundle, and a prompt that has none is a difference.

Exit codes: 0 the same, 1 different, 2 wrong usage, 3 could not be established.`,
		Example: "  exhibit replay site/cases/0f3a….zip incidents.csv",
		Args:    needs("a BUNDLE", 1, -1),
		RunE: func(c *cobra.Command, args []string) error {
			view, err := r.open(args[0])
			if err != nil {
				return err
			}
			rules, err := e.rulesOf(view.Shown().Case)
			if err != nil {
				return usage(err)
			}
			originals, named := partFeeds(view.Shown().Case, args[1:])
			feeds, err := readFeeds(append(e.intel, named...), view.Shown().Case.Marking)
			if err != nil {
				return usage(err)
			}
			o := triage.ReplayOptions{Rules: rules, Intel: feeds, Site: siteWithin(args[0], args[1:]), History: view.Report.Check(verifier.CheckHistory)}
			var finish func()
			o.Progress, finish = newByteBar("Reading")
			replayed, err := triage.Replay(c.Context(), view.Shown(), inputsAt(originals), o)
			if finish(); err != nil {
				return exitError{exitUnknown, err}
			}
			if !asJSON {
				say("%s: %s", resultNames[replayed.Result], replayed.Detail)
			} else if err := sayJSON(replayed); err != nil {
				return err
			}
			return exitFor(replayed.Result)
		},
	}
	r.addFlags(c)
	r.addHistoryFlag(c)
	e.addSearchFlags(c)
	c.Flags().BoolVar(&asJSON, "json", false, "print the outcome as JSON")
	return c
}
