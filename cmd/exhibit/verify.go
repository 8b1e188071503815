package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/spf13/cobra"

	"exhibit/bundle"
	"exhibit/internal/audit"
	"exhibit/internal/audit/remote"
	"exhibit/verifier"
	"exhibit/wasm/harness"
)

var engines = []string{"native", "wasm"}

type verifyFlags struct {
	reader  reader
	witness witnessFlags
	files   verifyFiles
	replay  replayFlags

	require                           []string
	engine                            string
	maxDownload                       int64
	allowWithheld, bundleOnly, asJSON bool
}

func verifyCommand() *cobra.Command {
	var f verifyFlags
	c := &cobra.Command{
		Use:   "verify PATH|URL...",
		Short: "Check bundles, pages, sites or folders of them, on disk or at a URL",
		Long: `Verify recomputes every digest, and derives each case's quotes, clusters and
gate again from its sealed records. It prints no evidence, and uses the network
only for a URL and for --rpc. With --rpc, --contract or --block-hash the anchor
must be confirmed, and with --tsa-root the timestamp.

With --replay it also runs each case again, as "exhibit replay" does, from the
originals in the bundle, at each --original, and at each PATH that holds no case.
Of a site, it runs each case's latest revision. A case is not established without
its originals, or without the sealer's own --sigma, --intel or --history.

Exit codes:
  0  every required check passed
  1  a check failed
  2  wrong usage
  3  it could not be established: a key that you do not trust, withheld parts,
     a host or an endpoint that is down, a newer format, or no bundle found

"exhibit help ci" covers URLs, --since, --junit and --engine.`,
		Example: `  exhibit verify site
  exhibit verify case.zip --trust sealer.pub --json
  exhibit verify site --replay --original evidence
  exhibit verify case.zip --rpc sepolia --contract 0x5c1f…
  exhibit verify https://example.com/cases/ --allow-withheld --since head.txt --save-head head.txt`,
		Args: needs("a PATH", 1, -1),
		RunE: func(c *cobra.Command, paths []string) error { return f.verify(c.Context(), paths) },
	}
	f.reader.addFlags(c)
	f.reader.addHistoryFlag(c)
	f.witness.addFlags(c)
	f.files.addFlags(c)
	f.replay.addFlags(c)
	// A slice flag would take an empty value, as from an unset variable, for no requirement.
	c.Flags().StringArrayVar(&f.require, "require", nil, "also require this `CHECK` to pass, such as anchor, timestamp or reviewer")
	c.Flags().BoolVar(&f.allowWithheld, "allow-withheld", false, "excuse the checks that cannot be made only because parts are withheld")
	c.Flags().BoolVar(&f.bundleOnly, "bundle-only", false, "check the bundles, and not the pages around them")
	c.Flags().BoolVar(&f.asJSON, "json", false, "print the report as JSON")
	c.Flags().StringVar(&f.engine, "engine", engines[0], "check with this `ENGINE`: native, or wasm for the very module that a browser runs")
	c.Flags().Int64Var(&f.maxDownload, "max-download", remote.DefaultLimit>>20, "fetch no file larger than this many `MiB`")
	for flag, values := range map[string][]string{"require": checkIDs(), "engine": engines} {
		_ = c.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(values, cobra.ShellCompDirectiveNoFileComp)) // the flags exist
	}
	return c
}

func (f *verifyFlags) verify(ctx context.Context, paths []string) error {
	if err := f.files.begin(paths); err != nil {
		return usage(err)
	}
	job, err := f.job()
	if err != nil {
		return usage(err)
	}
	found, err := f.run(ctx, job, paths)
	if err == nil && f.replay.isAsked {
		err = f.replay.replayAll(ctx, found, paths)
	}
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if err != nil {
		// Only the module gives another error, and then nothing is known of the files.
		cause, _, _ := strings.Cut(err.Error(), "\n")
		return exitError{exitUnknown, errors.New(cause)}
	}
	for _, s := range found.Sites {
		if s.Private && remote.IsURL(s.Path) {
			note("%s is a private site: whoever can reach it can read the evidence in full.", s.Path)
		}
	}
	if !f.asJSON {
		f.tellAudit(found)
	} else {
		tellSilent(note, found.Cases)
		if err := sayJSON(found); err != nil {
			return err
		}
	}
	if err := f.files.finish(found); err != nil {
		return err
	}
	return exitFor(found.Result)
}

func (f *verifyFlags) job() (j *audit.Job, err error) {
	var required []string
	for _, list := range f.require {
		required = append(required, strings.Split(list, ",")...)
	}
	for _, id := range required {
		if known := checkIDs(); !slices.Contains(known, id) {
			return nil, fmt.Errorf("--require %q is not a check; the checks are %s", id, strings.Join(known, ", "))
		}
	}
	if !slices.Contains(engines, f.engine) {
		return nil, fmt.Errorf("--engine %q is not one of %s", f.engine, strings.Join(engines, ", "))
	}
	// Requiring the check "replay" is the same as --replay, since the verifier itself cannot make that check.
	f.replay.isAsked = f.replay.isAsked || slices.Contains(required, verifier.CheckReplay)
	required = slices.DeleteFunc(required, func(id string) bool { return id == verifier.CheckReplay })
	if f.engine == "wasm" && f.reader.history != "" {
		return nil, errors.New("--history needs the native engine: the module does not read histories")
	}
	if err := f.replay.prepare(); err != nil {
		return nil, err
	}
	if most := int64(bundle.MaxPageSize >> 20); f.maxDownload < 1 || f.maxDownload > most {
		return nil, fmt.Errorf("--max-download must be from 1 to %d", most)
	}
	j = &audit.Job{MaxDownload: f.maxDownload << 20, SitesOnly: f.files.saveHead != ""}
	if j.Options, err = f.reader.options(); err != nil {
		return nil, err
	}
	for _, name := range j.Trust.Unretired() {
		note("The valid-before of %q has no effect: another line trusts the same key with no end.", name)
	}
	j.Require, j.AllowWithheld, j.BundleOnly = required, f.allowWithheld, f.bundleOnly
	if j.Endpoints, err = f.witness.apply(&j.Options); err != nil {
		return nil, err
	}
	j.Since, err = f.files.readSince()
	return j, err
}

func (f *verifyFlags) run(ctx context.Context, j *audit.Job, paths []string) (_ *audit.Report, err error) {
	if f.engine == "wasm" {
		if j.Module, err = harness.UserCache().Start(ctx); err != nil {
			return nil, err
		}
		defer j.Module.Close(ctx)
	}
	bar := newBar("Checking", -1)
	defer func() { _ = bar.Finish() }()
	var once sync.Once
	j.Progress = func(total int) {
		once.Do(func() { bar.ChangeMax(total * min(len(j.Endpoints)+1, 2)) })
		_ = bar.Add(1)
	}
	j.Checked = f.replay.noteChecked
	return j.Run(ctx, paths)
}

func checkIDs() (ids []string) {
	for _, q := range verifier.Questions {
		ids = append(ids, q.Checks...)
	}
	return ids
}
