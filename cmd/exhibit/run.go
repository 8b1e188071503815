package main

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"exhibit/bundle"
	"exhibit/internal/base/files"
	"exhibit/internal/evidence/collection"
	"exhibit/internal/triage"
	"exhibit/internal/triage/eval"
	"exhibit/site"
	"exhibit/site/batch"
)

func (j *job) addFlags(c *cobra.Command, defaultSite string) {
	c.Flags().StringVarP(&j.site, "output", "o", defaultSite, "the `SITE` folder: new, empty, or a site to add to")
	addKeyFlag(c, &j.key)
	c.Flags().BoolVar(&j.changeKey, "change-key", false, "go on with a site that another key signed")
	c.Flags().BoolVar(&j.json, "json", false, "print a line of JSON for each case; the summary goes to standard error")
}

func runCommand() *cobra.Command {
	var j job
	var trace bool
	var notes, policy, marking, past, errorRate, keep string
	var spotChecks float64
	c := &cobra.Command{
		Use:   "run INPUT... -o SITE",
		Short: "Triage incidents and seal them into a site",
		Long: `Run takes each incident through six agents and the policy gate, and seals it as
a case in a static site. It only ever reads its inputs, and knows them by content.

A host's folder or archive is one case: Windows event logs, Linux and cloud logs,
Volatility's output, network logs and captures, hives, $MFT, and any CSV or JSON lines.
An export from Defender XDR or Sentinel, OCSF findings or a GUIDE CSV gives a
case for each incident. Every record is read, up to 100 million and 100 GB. A host's
case of more than 100,000 keeps those that its findings quote, and their context.

A later run adds to a case: its evidence, notes, custody, time zone and year carry over,
and it gets a new revision if anything has changed. Remediation is only simulated.
The site holds the evidence in full: keep it private.

The agents are fixed rules, and nothing leaves this machine, unless --model names
a language model. Its replies are recorded, so a run that stops can be resumed.
The tool calls of a case may use only half of --case-tokens. --dry-run allows 400 tokens
a reply, and looks at neither the recordings nor the evidence that the site has already.

See also "exhibit help later-runs", and the topics intel, guide and json.`,
		Example: "  exhibit run ./collection -o site --sigma sigma/rules --examiner \"$USER\"\n  exhibit run march.csv.gz april.csv.gz -o site --notes notes.md --json\n" +
			"  exhibit run incidents.csv -o site --model llama3.1 --model-url http://localhost:11434 --dry-run",
		Args: func(c *cobra.Command, args []string) error {
			if j.Rejudge && !j.dryRun {
				return nil
			}
			return needs("an INPUT file or folder", 1, -1)(c, args)
		},
		RunE: func(c *cobra.Command, args []string) (err error) {
			c.Flags().Visit(func(f *pflag.Flag) {
				if f.Value.Type() != "bool" || f.Value.String() == "true" {
					j.Stated = append(j.Stated, f.Name)
				}
			})
			if c.Flags().Changed("tlp") {
				j.Marking = bundle.Marking("TLP:" + strings.TrimPrefix(strings.ToUpper(marking), "TLP:"))
				if !slices.Contains(bundle.Markings, j.Marking) {
					return usage(fmt.Errorf("--tlp %q is not one of %v", marking, bundle.Markings))
				}
			}
			if j.KeepAll = keep == "all"; !j.KeepAll && keep != "quoted" {
				return usage(fmt.Errorf("--keep %q is not quoted or all", keep))
			}
			if j.spotChecks = int(math.Ceil(spotChecks * bundle.Certain / 100)); !(0 <= spotChecks && spotChecks <= 100) {
				return usage(errors.New("--spot-check takes a percentage from 0 to 100"))
			}
			if err := j.configure(&j.Settings); err != nil {
				return err
			}
			if j.Policy, err = readPolicy(policy); err != nil {
				return err
			}
			if err := j.evidence.apply(&j.Settings); err != nil {
				return err
			}
			if notes != "" {
				text, err := files.ReadProse(notes, bundle.MaxNotes)
				if j.Notes = bundle.Text(text); err != nil {
					return err
				}
			}
			if j.History, err = readHistory(past); err != nil {
				return err
			}
			// This comes last: it is compared with all the other settings.
			if errorRate != "" {
				// An upgrade must not stop a daily job, nor may a case claim a rate that is not its own.
				if j.ErrorRates, err = eval.ReadErrorRates(errorRate, j.Configuration()); errors.Is(err, eval.ErrEarlierRelease) {
					note(`%v, so these cases say that their error rate is not measured. Measure it again with "exhibit eval".`, err)
				} else if err != nil {
					return err
				}
			}
			if trace {
				j.Trace = func(incident bundle.Text, line string) { note("[%.60s] %s", incident, line) }
			}
			if j.dryRun {
				return j.forecast(c.Context(), args)
			}
			return j.do(c.Context(), inputsAt(args))
		},
	}
	j.addFlags(c, "")
	j.asker.addFlags(c)
	j.evidence.addFlags(c)
	addCustodyFlags(c, &j.Custody)
	c.Flags().Var(fileFlag{&past}, "history", "consult the graded history in this `FILE`, from train; without one, every case needs a review")
	c.Flags().Var(fileFlag{&errorRate}, "error-rate", "seal the error rate in this `FILE`, from eval with the same configuration")
	c.Flags().Float64Var(&spotChecks, "spot-check", 100*triage.DefaultSpotChecks/bundle.Certain, "pick this `PERCENT` of the automatic closes, at random, for a human to check")
	c.Flags().Var(fileFlag{&notes}, "notes", "seal the examiner's notes, a Markdown `FILE`, into each case")
	c.Flags().Var(fileFlag{&policy}, "policy", "judge under the policy in this `FILE`, which readers must then accept")
	c.Flags().StringVar(&marking, "tlp", "", "the cases' `MARKING`: clear, green, amber, amber+strict or red (default: a case's own, or amber)")
	c.Flags().BoolVar(&j.Synthetic, "synthetic", false, "mark the cases as made-up evidence")
	c.Flags().BoolVar(&j.skipBadRows, "skip-bad-rows", false, "go on without rows that cannot be read; each case records how many")
	c.Flags().Bool("no-notes", false, "drop the notes that a case has")
	c.Flags().BoolVar(&trace, "trace", false, "print each stage, call and verdict to standard error as it happens. A call may show evidence")
	c.Flags().BoolVar(&j.DropWork, "no-work", false, "drop what examiners and assistants added to a case")
	c.Flags().BoolVar(&j.Replace, "replace", false, "make each revision from this run's evidence, rules, intelligence, history, model and policy alone")
	c.Flags().BoolVar(&j.Rejudge, "rejudge", false, "revise the cases that an older release judged: those of the INPUT, or with none all of the site's")
	c.Flags().BoolVar(&j.checkAll, "check-all", false, "verify every case of a site of over 2,000, and not only those that the run uses or that have changed")
	c.Flags().BoolVar(&j.Originals, "originals", false, "also include the files that hold more than their records show, such as captures, hives and empty logs")
	c.Flags().StringVar(&keep, "keep", "quoted", "`WHICH` records a host's case of over 100,000 keeps: quoted, with their context, or all that a bundle can hold")
	c.Flags().Var(keysFlag{&j.revive}, "revive", "let the INPUT bring back the erased case with this `KEY`; it will need a review. May be repeated")
	c.MarkFlagsMutuallyExclusive("notes", "no-notes")
	return c
}

func (j *job) do(ctx context.Context, inputs []collection.Input) (err error) {
	if j.site == "" {
		return usage(errors.New("name the folder for the site with -o SITE"))
	}
	if j.site, err = files.Settle(j.site); err != nil {
		return err
	}
	key, err := loadKey(j.key, j.site)
	if err != nil {
		return err
	}
	w, err := openSite(ctx, j.site, site.Options{Key: key, Policy: j.Policy, ChangeKey: j.changeKey, Summarise: triage.Inputs, CheckAll: j.checkAll || j.Rejudge})
	if err != nil {
		return err
	}
	defer w.Close()

	if len(inputs) == 0 && len(w.Entries()) == 0 {
		return fmt.Errorf("%s is not a site, so it has no case to judge again", j.site)
	}
	if err := j.checkRevivals(w); err != nil {
		return err
	}
	reading := j.anyEvidence()
	reading.Site = w
	set, err := j.read(ctx, inputs, reading)
	if err != nil {
		return err
	}
	defer set.Close()
	if err := j.recordForSite(); err != nil {
		return err
	}

	incidents, count := set.Incidents(), set.Len()
	if len(inputs) == 0 {
		incidents, count = batch.Outdated(w), -1
	}
	sealing := newBar("Sealing", int64(count))
	b := batch.Batch{Settings: j.Settings, Revising: j.Revising, Site: w, Key: key, SpotChecks: j.spotChecks, Vary: j.vary, Work: j.work, Revive: j.revive, Progress: func() { _ = sealing.Add(1) }}
	outcomes, err := b.Run(ctx, incidents)
	_ = sealing.Finish()
	if err != nil {
		return j.explain(err)
	}
	j.tellErased(b.LeftOut, w.Erasures())
	return j.tellOutcomes(outcomes, w.Rows())
}

func (j *job) recordForSite() (err error) {
	if j.client == nil {
		return nil
	}
	if err := j.placeRecordings(j.site); err != nil {
		return err
	}
	if files.IsWithin(j.recordings, j.site) {
		return usage(fmt.Errorf("the recordings in %s would be inside the site, and handed out with it; name another folder with --recordings", j.recordings))
	}
	j.Model.Source, err = j.record("")
	return err
}
