package main

import (
	"context"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"exhibit/bundle"
	"exhibit/internal/base/display"
	"exhibit/internal/triage/examiner"
	"exhibit/site/timeline"
)

func showCommand() *cobra.Command {
	var r reader
	var asJSON, asWork bool
	var layout string
	c := &cobra.Command{
		Use:   "show BUNDLE [ORIGINAL...]",
		Short: "Print a case from its bundle or page",
		Long: `Show checks a case and prints it. It prints nothing of a case that fails a check,
and says on standard error what it could not establish.

A large case keeps only some of its records. Given its originals, --timeline has them all.`,
		Example: "  exhibit show site/cases/0f3a….zip\n  exhibit show case.html --json\n  exhibit show case.zip --timeline jsonl > timeline.jsonl",
		Args: func(c *cobra.Command, args []string) error {
			if c.Flags().Changed("timeline") {
				return needs("a BUNDLE", 1, -1)(c, args)
			}
			return needs("one BUNDLE", 1, 1)(c, args)
		},
		RunE: func(c *cobra.Command, args []string) error {
			export, known := timelineWriters[layout]
			if c.Flags().Changed("timeline") && !known {
				return usage(fmt.Errorf("--timeline %q is not jsonl or csv", layout))
			}
			view, err := r.open(args[0])
			if err != nil {
				return err
			}
			if known {
				return writeTimeline(c.Context(), view.Shown().Case, args, export)
			}
			if asJSON {
				return sayJSON(showJSON(view.Shown(), view.Report))
			}
			if asWork {
				write(examiner.Starter(view.Shown().Case))
				return nil
			}
			write(view.Text())
			return nil
		},
	}
	r.addFlags(c)
	c.Flags().BoolVar(&asJSON, "json", false, "print the case as one JSON object")
	c.Flags().StringVar(&layout, "timeline", "", "print the records in order of time, for Timesketch, in this `FORMAT`: jsonl or csv")
	c.Flags().BoolVar(&asWork, "work", false, `print a file of work to start from, for "exhibit examine"`)
	c.MarkFlagsMutuallyExclusive("json", "timeline", "work")
	return c
}

var timelineWriters = map[string]func(*timeline.Timeline, io.Writer) error{"jsonl": (*timeline.Timeline).WriteJSON, "csv": (*timeline.Timeline).WriteCSV}

// writeTimeline takes the paths of the case's file and of its originals.
func writeTimeline(ctx context.Context, c *bundle.Case, paths []string, export func(*timeline.Timeline, io.Writer) error) error {
	rest, done, err := reach(ctx, c, paths[0], paths[1:])
	if err != nil {
		return err
	}
	defer done()
	t, err := timeline.New(ctx, c, rest)
	if err != nil {
		return err
	}
	defer t.Close()
	if t.Untimed > 0 {
		note("Left out, with no time or withheld: %s.", display.Count(t.Untimed, "record"))
	}
	return export(t, stdout)
}
