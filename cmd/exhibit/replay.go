package main

import (
	"path/filepath"

	"github.com/spf13/cobra"

	"exhibit/bundle"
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
originals, and that no finding was left out. It uses the originals that are in
the bundle, and those that you name: files, folders or archives, under any name.
Without them all, it can find a difference but establishes nothing. It does not
ask who sealed the case.

The bundle has the Sigma rules and the indicators that matched. To show that no
others did, give the same --sigma and --intel, and --history for a case with one.
Without them the answer is "PASS, IN PART". Installed rules are used only if the
case names them, by their SHA-256.

A language model's case needs no key and no network: its replies are the recorded
ones in the bundle, and a prompt that has none is a difference.

--json has result, fromOriginals, recordedReplies, sealersCopies and detail, and
detail's sentences in the lists established, differences, open, excused and someonesWord.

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
			originals, named := splitFeeds(view.Shown().Case, args[1:])
			feeds, err := readFeeds(append(e.intel, named...), view.Shown().Case.Marking)
			if err != nil {
				return usage(err)
			}
			o := triage.ReplayOptions{Rules: rules, Intel: feeds, Site: siteWithin(args[0], args[1:]), History: view.Report.Check(verifier.CheckHistory), Lenient: true}
			var finish func()
			o.Progress, finish = newByteBar("Reading")
			replayed, err := triage.Replay(c.Context(), view.Shown(), inputsAt(originals), o)
			if finish(); err != nil {
				return exitError{exitUnknown, err}
			}
			if replayed.Result == verifier.Fail && isEarlier(args[0], view.Shown()) {
				note("This is an earlier revision, so a file that came later counts against it. The latest is %s.", bundle.BundlePath(view.Shown().Manifest.Case))
			}
			if !asJSON {
				tellReplayed(replayed)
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

// isEarlier reports whether a file has the name that a site gives to an earlier revision.
func isEarlier(path string, b *bundle.Bundle) bool {
	return siteOf(path) != "" && filepath.Base(path) == filepath.Base(bundle.RevisionPath(b.Manifest.Case, b.Manifest.Revision))
}

// tellReplayed starts with the result and its first reason.
func tellReplayed(r *triage.Replayed) {
	result, isFirst := resultNames[r.Result], true
	if r.Result == verifier.Pass && len(r.Excused) > 0 {
		result += ", IN PART"
	}
	for _, list := range []struct {
		title     string
		sentences []string
	}{
		{"What differs", r.Differences}, {"Not established", r.Open}, {"What came out the same", r.Established},
		{"Not checked (--sigma, --intel and --history take the sealer's files)", r.Excused}, {"What stays someone's word", r.SomeonesWord},
	} {
		for i, sentence := range list.sentences {
			if isFirst {
				isFirst = false
				say("%s: %s", result, sentence)
				continue
			} else if i == 0 {
				say("%s:", list.title)
			}
			say("  %s", sentence)
		}
	}
	if len(r.Unneeded) > 0 {
		say("%s", r.UnneededText())
	}
}
