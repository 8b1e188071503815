package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"exhibit/bundle"
	"exhibit/internal/base/display"
	"exhibit/internal/base/endpoint"
	"exhibit/internal/base/files"
	"exhibit/internal/detect/sigma"
)

// latestRelease is SigmaHQ's widest package. Its smaller ones are for live alerting, where a false alarm
// costs more than a miss, and they leave out the rules for named malware and exploits.
const latestRelease = "https://github.com/SigmaHQ/sigma/releases/latest/download/sigma_all_rules.zip"

func rulesCommand() *cobra.Command {
	list := func(*cobra.Command, []string) error { return listRules() }
	c := &cobra.Command{
		Use:   "rules",
		Short: "Install, list or remove SigmaHQ's rules",
		Long: `Installed rules lie in your config folder, and run beside the built-in ones on
every host's collection. Each such case seals the SHA-256 of their ZIP.
Nothing is fetched unless you run "exhibit rules update".
"exhibit demo" never uses them. Only the host of a URL is printed or stored.`,
		Args: cobra.NoArgs, RunE: list,
	}
	c.AddCommand(
		updateRulesCommand(),
		&cobra.Command{Use: "list", Short: "Say which rules are installed, and name each that cannot be used", Args: cobra.NoArgs, RunE: list},
		&cobra.Command{
			Use: "remove", Short: "Delete the installed rules, and the earlier ones that are kept for replays", Args: cobra.NoArgs,
			RunE: func(*cobra.Command, []string) error { return removeRules() },
		},
	)
	return c
}

func updateRulesCommand() *cobra.Command {
	var from string
	var timeout time.Duration
	c := &cobra.Command{
		Use:   "update [--from URL|FILE]",
		Short: "Fetch SigmaHQ's latest release, for later runs to use",
		Long: `Update installs a ZIP of Sigma rules, by default
` + latestRelease + `

If the download fails, is damaged or has no rule that can be used, the rules that
you had stay as they were. Earlier ZIPs are kept, to replay the cases that name them.`,
		Example: "  exhibit rules update\n  exhibit rules update --from sigma_core.zip",
		Args:    cobra.NoArgs,
		RunE: func(c *cobra.Command, _ []string) error {
			if timeout <= 0 {
				return usage(errors.New("--timeout must be more than 0"))
			}
			if from == "" {
				from = latestRelease
			}
			err := updateRules(c.Context(), from, timeout)
			if _, isUsage := errors.AsType[exitError](err); err != nil && !isUsage {
				return fmt.Errorf("%w. The installed rules are as they were", err)
			}
			return err
		},
	}
	c.Flags().Var(fileFlag{&from}, "from", "take the ZIP from this `URL|FILE`, in place of SigmaHQ's latest release")
	c.Flags().DurationVar(&timeout, "timeout", 5*time.Minute, "the longest `TIME` that the download may take")
	return c
}

// fetchRules also returns a name for where they came from, which holds no secret.
func fetchRules(ctx context.Context, from string, timeout time.Duration) (data []byte, name string, err error) {
	if !strings.Contains(from, "://") {
		if info, err := os.Stat(from); err == nil && info.IsDir() {
			return nil, "", usage(fmt.Errorf("--from takes a ZIP, and %s is a folder. Zip it, or give it to a run with --sigma", from))
		}
		data, err = files.ReadWhole(from, sigma.MaxZIPSize)
		return data, filepath.Base(from), err
	}
	e, err := endpoint.Parse(from)
	if err != nil {
		return nil, "", usage(fmt.Errorf("--from: %w", err))
	}
	if strings.HasPrefix(e.URL(), "http:") {
		note("Fetching from %s, NOT encrypted: compare the SHA-256 with one that you trust", e)
	} else {
		note("Fetching from %s", e)
	}
	data, err = e.Download(ctx, sigma.MaxZIPSize, timeout)
	return data, e.String(), err
}

func updateRules(ctx context.Context, from string, timeout time.Duration) error {
	folder, err := rulesFolder()
	if err != nil {
		return err
	}
	data, name, err := fetchRules(ctx, from, timeout)
	if err != nil {
		return err
	}
	zip, err := openRules(data)
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	set, unusable := zip.parse()
	if len(set.Rules()) == 0 {
		tellUnusable(note, unusable, 10)
		return fmt.Errorf("%s: it holds no rule that can be used", name)
	}
	// An error here means that the earlier rules are damaged, which installing new ones mends.
	earlier, _ := folder.InUse()
	if err := ctx.Err(); err != nil {
		return err
	}
	if err := folder.Install(data, name, time.Now()); err != nil {
		return err
	}
	say("Installed %s from %s; %s not usable", display.Count(len(set.Rules()), "rule"), name, display.Number(len(unusable)))
	if len(unusable) > 0 {
		say(`  "exhibit rules" names each of those, and says why`)
	}
	if earlier != nil && earlier.SHA256 == zip.SHA256 {
		say("  they are the ones that you had")
	}
	say("File:    %s", folder.Path(zip.SHA256))
	say("SHA-256: %s", zip.SHA256)
	say("Later runs use them on a host's collection, and seal that digest, unless you add --no-installed-rules.")
	say("SigmaHQ's rules are under the Detection Rule License 1.1: whoever passes on a match must credit the rule's author.")
	say("Each finding does, so keep that credit when you quote one. https://github.com/SigmaHQ/Detection-Rule-License")
	return nil
}

func (z *ruleZIP) parse() (*sigma.Set, []sigma.Problem) {
	set, unusable := sigma.Parse(z.sources)
	return set, slices.Concat(z.unread, unusable, sigma.Builtin().With(set).Unlinked())
}

func tellUnusable(tell func(string, ...any), problems []sigma.Problem, most int) {
	for _, p := range problems[:min(len(problems), most)] {
		tell("  %s", p)
	}
	if len(problems) > most {
		tell("  and %s more", display.Number(len(problems)-most))
	}
}

func listRules() error {
	say("Built in:  %s", display.Count(len(sigma.Builtin().Rules()), "rule"))
	folder, err := rulesFolder()
	if err != nil {
		return err
	}
	var zip *ruleZIP
	release, err := folder.InUse()
	if release != nil {
		zip, err = openInstalled(folder, release.SHA256)
	}
	switch {
	case err != nil:
		return fmt.Errorf(`%w. Run "exhibit rules update" or "exhibit rules remove"`, err)
	case release == nil:
		say(`Installed: none. "exhibit rules update" fetches SigmaHQ's.`)
		return nil
	}
	set, unusable := zip.parse()
	say("Installed: %s, from %s on %s", display.Count(len(set.Rules()), "rule"), release.From, release.Installed.Format(time.DateOnly))
	say("File:      %s", folder.Path(release.SHA256))
	say("SHA-256:   %s", release.SHA256)
	kept, err := folder.Kept()
	for _, digest := range slices.DeleteFunc(kept, func(d bundle.Digest) bool { return d == release.SHA256 }) {
		say("Earlier:   %s", folder.Path(digest))
	}
	say("Not usable: %s", display.Number(len(unusable)))
	tellUnusable(say, unusable, len(unusable))
	return err
}

func removeRules() error {
	folder, err := rulesFolder()
	if err != nil {
		return err
	}
	count, err := folder.Remove()
	if err == nil {
		say("Removed %s of rules. Later runs use the built-in rules, and any --sigma.", display.Count(count, "ZIP"))
	}
	return err
}
