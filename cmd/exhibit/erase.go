package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"exhibit/bundle"
	"exhibit/internal/audit"
	"exhibit/internal/base/display"
	"exhibit/internal/base/files"
	"exhibit/internal/base/keys"
	"exhibit/site"
	"exhibit/site/erase"
	"exhibit/site/report"
)

type eraser struct {
	erase.Job
	teller
	key                    string
	changeKey, dryRun, yes bool
}

func eraseCommand() *cobra.Command {
	var e eraser
	c := &cobra.Command{
		Use:   "erase BUNDLE... --reason TEXT",
		Short: "Take a case's evidence out of its site for good, and leave a signed note",
		Long: `Erase removes every revision of a case from its site, with its page, reviews and
warrants, and the model's recorded replies. It cannot be undone. A signed note of
when and why takes their place. The log is untouched, and the site still verifies.
A later run leaves the same evidence out, unless it is given --revive.

BUNDLE is the case's file where it lies in the site, even if that was deleted by
hand. The reason is published with the site, so it should name nobody.

On a terminal, erase shows what will go and asks first. A script is not asked, but
needs --yes for more than one case. Erase also says what it cannot reach.
Where only standard error is a terminal, as under xargs, it always needs --yes.

All of this site's recorded replies go, since a stopped run's do not say whose they are.
From other folders of recordings, those go that the case sealed or that name its incident,
suspects or targets. If several cases were deleted by hand, name them all. A later run
recognises the evidence only if a bundle or the page could still be read.`,
		Example: "  exhibit erase site/cases/0f3a….zip --reason 'Retention ended' --dry-run\n  exhibit erase site/cases/0f3a….zip --reason 'Request 2026-114'",
		Args:    needs("a BUNDLE", 1, -1),
		RunE:    func(c *cobra.Command, args []string) error { return e.do(c.Context(), args) },
	}
	f := c.Flags()
	f.StringVar((*string)(&e.Reason), "reason", "", "why, as `TEXT` that anyone may read")
	f.BoolVar(&e.dryRun, "dry-run", false, "say what would go and what would stay, and change nothing")
	f.BoolVar(&e.yes, "yes", false, "do not ask")
	f.Var(filesFlag{&e.Recordings}, "recordings", "also remove the case's replies from this `FOLDER`, which was given to run. May be repeated")
	f.BoolVar(&e.changeKey, "change-key", false, "go on with a site that another key signed")
	addKeyFlag(c, &e.key)
	e.addFlag(c)
	return c
}

func (e *eraser) do(ctx context.Context, paths []string) error {
	if e.Reason = bundle.Text(strings.TrimSpace(string(e.Reason))); e.Reason == "" {
		return usage(errors.New("an erasure needs its --reason"))
	}
	if err := e.locate(paths); err != nil {
		return err
	}
	// Existing keeps a key from being made: a new key could not be the site's.
	key, err := keys.Load(keys.Request{File: e.key, Site: e.Dir, Existing: true, Passphrase: askPassphrase()})
	if err != nil {
		return fmt.Errorf("an erasure is signed with the site's key: %w", err)
	}
	if e.Site, err = openSite(ctx, e.Dir, site.Options{Key: key, ChangeKey: e.changeKey, Erasing: e.Keys, ReadOnly: e.dryRun}); errors.Is(err, site.ErrPublished) {
		return fmt.Errorf("%s is a published site. Erase the case from the private one, and publish again", e.Dir)
	} else if err != nil {
		return err
	}
	defer e.Site.Close()
	plan, err := e.Plan(ctx, time.Now())
	if err != nil {
		return err
	}
	e.tellPlan(plan)
	if e.dryRun {
		e.tell("This was a dry run: nothing was changed.")
	} else if err := e.carryOut(ctx, plan); err != nil {
		return err
	}
	return e.finish(struct {
		*erase.Plan
		DryRun bool `json:"dryRun"`
	}{plan, e.dryRun})
}

// locate finds the site and the cases' keys from the paths alone, since the files may be damaged or gone. Each key is
// later looked up in the site's log.
func (e *eraser) locate(paths []string) error {
	earlier := map[bundle.CaseKey]string{}
	for _, given := range paths {
		path, err := files.Settle(given)
		if err == nil {
			path, err = filepath.Abs(path)
		}
		if err != nil {
			return err
		}
		key, revision, isCase := audit.CaseAt(path)
		dir := filepath.Dir(filepath.Dir(path))
		switch {
		case !isCase || filepath.Base(filepath.Dir(path)) != bundle.CasesDir || !audit.IsInSite(path):
			return fmt.Errorf("%s is not a case in a site. Name it where it lies, as SITE/cases/KEY.zip; a copy elsewhere is erased by deleting it", given)
		case e.Dir != "" && e.Dir != dir:
			return usage(errors.New("the cases must be in one site"))
		case revision > 0:
			earlier[key] = given
		case !slices.Contains(e.Keys, key):
			e.Keys = append(e.Keys, key)
		}
		e.Dir = dir
	}
	for key, given := range earlier {
		if !slices.Contains(e.Keys, key) {
			return fmt.Errorf("%s is one revision, and a case is erased whole. To erase them all, name %s", given, filepath.Base(bundle.BundlePath(key)))
		}
	}
	return nil
}

func (e *eraser) carryOut(ctx context.Context, plan *erase.Plan) error {
	due := slices.DeleteFunc(slices.Clone(plan.Cases), func(c *erase.Case) bool { return !c.IsDue() })
	if len(due) > 0 && !e.yes {
		if err := confirm(ctx, due); err != nil {
			return err
		}
	}
	if err := plan.Do(); errors.Is(err, context.Canceled) {
		return exitError{exitInterrupted, errors.New("interrupted; the same command finishes the job")}
	} else if err != nil {
		return err
	}
	if len(due) > 0 {
		e.tell("Erased %s. The log still lists every revision.", display.Count(len(due), "case"))
	}
	return nil
}

// confirm has the user type a phrase, which no stray key press or piped "yes" would give. With no terminal, one case is
// erased without asking, but several need --yes, since a wildcard may have matched more than was meant.
func confirm(ctx context.Context, due []*erase.Case) error {
	canAsk, isWatched := term.IsTerminal(int(os.Stdin.Fd())), term.IsTerminal(int(os.Stderr.Fd()))
	switch {
	case !canAsk && isWatched:
		return usage(errors.New("standard input is not a terminal, so nobody can be asked; give --yes. Nothing was erased"))
	case !canAsk && len(due) > 1:
		return usage(fmt.Errorf("erasing %d cases at once needs --yes. Nothing was erased", len(due)))
	case !canAsk:
		return nil
	}
	want := "erase " + report.ShortKey(due[0].Key)
	if len(due) > 1 {
		want = fmt.Sprintf("erase %d cases", len(due))
	}
	fmt.Fprintf(os.Stderr, "This cannot be undone. To go on, type %q: ", want)
	typed := make(chan string, 1)
	go func() {
		line, _ := bufio.NewReader(os.Stdin).ReadString('\n')
		typed <- strings.TrimSpace(line)
	}()
	select {
	case <-ctx.Done():
		return ctx.Err()
	case line := <-typed:
		if line != want {
			return errors.New("that is not what was asked for. Nothing was erased")
		}
		return nil
	}
}

// tellPlan says what will go and what will stay. A script's output may be kept, so it prints no value of a case, except
// for the incident's id on a terminal.
func (e *eraser) tellPlan(p *erase.Plan) {
	for _, c := range p.Cases {
		if c.Already {
			e.tell("Case %s was erased already, at %s, for the reason %q.", c.Key, bundle.TimeText(c.Time), c.Reason)
		} else {
			e.tell("Case %s, with %s and all their reviews, anchors and warrants:", c.Key, display.Count(c.Revision, "revision"))
		}
		if n := len(c.Revisions); n > 0 && term.IsTerminal(int(os.Stderr.Fd())) {
			last := c.Revisions[n-1]
			note("  is the incident %q: %s, %s", last.Intake.Incident.Value, report.LabelNames[last.Triage.Label], display.Count(len(last.Records), "record"))
		}
		for _, name := range c.Files {
			e.tell("  goes: %s", name)
		}
		for _, name := range c.Strays {
			e.tell("  stays, since Exhibit did not write it; delete it yourself: %s", name)
		}
		e.tellOthers("name it as similar or merged", c.NamedBy)
		e.tellOthers("hold one of its suspects or targets", c.SharedBy)
		if !c.Already && len(c.Revisions) == 0 {
			e.tell("  Warning: none of its bundles can be read, so its evidence will not be known if a later run is given it.")
		}
		if !c.Already && c.ReasonLeaks {
			e.tell("  Warning: the reason repeats the incident's id or a value of its evidence. It stays in the site, and is published.")
		}
	}
	e.tell("Recorded replies of a model that go: %s", display.Number(len(p.Replies)))
	for _, folder := range p.Sessions {
		e.tell("An assistant's unsealed sessions that go: %s", folder)
	}
	e.tell("Out of this command's reach:")
	for _, place := range beyondErasure {
		e.tell("  %s", place)
	}
}

func (e *eraser) tellOthers(what string, others []bundle.CaseKey) {
	if len(others) > 0 {
		e.tell("  other cases that %s, and stay as they are: %s", what, bundle.List(others, bundle.CaseKey.String))
	}
}

var beyondErasure = []string{
	"published copies: publish again to each folder, and deploy it. What readers and caches have stays",
	"bundles and pages that were exported or handed out, and the evidence files that the case was made from",
	"backups, git's history, and what the disk keeps of a deleted file",
	"histories that were trained on it: train again without it",
	"other cases that quote the same evidence, or name it as similar",
	"what a model's provider was sent, and recordings that are neither in your cache nor named with --recordings",
	"digests in the log, on a chain or in a timestamp. They hold no evidence",
}
