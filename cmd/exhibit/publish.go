package main

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/crypto/ssh"

	"exhibit/bundle"
	"exhibit/internal/base/display"
	"exhibit/internal/base/files"
	"exhibit/internal/base/keys"
	"exhibit/site"
	"exhibit/site/publish"
	"exhibit/site/report"
)

type publisher struct {
	publish.Job
	output, key, trust string
	changeKey          bool
	// typed are the values of --hide, which come before those of a file.
	typed []string
}

func publishCommand() *cobra.Command {
	var p publisher
	var hideFile string
	c := &cobra.Command{
		Use:   "publish SITE -o DIR",
		Short: "Write the public copy of a site, with the evidence withheld",
		Long: `Publish withholds every part of every case unless it is told to show it. The
public copies still check against the original seals and anchors, with
"exhibit verify --allow-withheld". Originals, prompts, replies, notes and the list
of files are never shown, and nor is any part of an earlier revision or of a case
that is marked TLP:RED or TLP:AMBER+STRICT. A record is shown with all its fields,
also those that are not quoted, but for those that hold a hidden value.

--show story writes the report to post: the title, summary, episodes, response and
indicators, with stand-ins such as [account 1] and [host 2] for the victim's names.
Every value that will be public is printed. Read them before you deploy the folder.

Publishing to the same DIR again replaces every case in it.`,
		Example: "  exhibit publish site -o public\n  exhibit publish site -o public --show story\n  exhibit publish site -o public --show findings --hide alice --hide 10.0.8.14",
		Args:    needs("one SITE", 1, 1),
		RunE: func(c *cobra.Command, args []string) (err error) {
			if c.Flags().Changed("show") && !slices.Contains([]publish.Level{publish.Story, publish.Findings, publish.Records}, p.Show) {
				return usage(fmt.Errorf("--show %q is not story, findings or records", p.Show))
			}
			if len(p.Keep) > 0 && p.Show != publish.Story {
				return usage(errors.New("--keep is for --show story, which alone masks names by itself"))
			}
			if slices.ContainsFunc(p.Keep, func(value string) bool { return strings.TrimSpace(value) == "" }) {
				return usage(errors.New("a value to keep is empty"))
			}
			if p.output == "" {
				return usage(errors.New("name the folder for the public site with -o DIR"))
			}
			hide := slices.Clone(p.typed)
			if hideFile != "" {
				text, err := files.ReadProse(hideFile, files.Small)
				if err != nil {
					return usage(err)
				}
				lines := strings.FieldsFunc(text, func(r rune) bool { return r == '\n' || r == '\r' })
				hide = append(hide, slices.DeleteFunc(lines, func(line string) bool { return strings.TrimSpace(line) == "" })...)
			}
			if p.Hide, err = publish.NewHidden(hide); err != nil {
				return usage(err)
			}
			return p.do(c.Context(), args[0])
		},
	}
	c.Flags().StringVarP(&p.output, "output", "o", "", "the `DIR` for the public site: new, empty, or published from this site before")
	c.Flags().StringVar((*string)(&p.Show), "show", "", "show this `LEVEL`: story, for what happened with names masked; findings, for statements and quotes; or records, for the quoted records too")
	c.Flags().StringArrayVar(&p.typed, "hide", nil, "black out every field, and withhold every other part, that holds this `VALUE`, in any letter case")
	c.Flags().StringArrayVar(&p.Keep, "keep", nil, "let this `VALUE` stand in a story, such as the name of the intruder's machine")
	c.Flags().Var(fileFlag{&hideFile}, "hide-file", "the same for each line of this `FILE`, which keeps the values out of your shell's history")
	addKeyFlag(c, &p.key)
	c.Flags().Var(fileFlag{&p.trust}, "trust", "trust the keys in this `FILE`, if another key than yours signed the SITE")
	c.Flags().BoolVar(&p.changeKey, "change-key", false, "go on with a DIR that another key signed")
	return c
}

func (p *publisher) do(ctx context.Context, source string) (err error) {
	if source, err = files.Settle(source); err != nil {
		return err
	}
	if p.output, err = files.Settle(p.output); err != nil {
		return err
	}
	if files.IsWithin(p.output, source) || files.IsWithin(source, p.output) {
		return usage(errors.New("the private site and the public one must lie apart, so that neither is handed out with the other"))
	}
	defer site.HoldStill(ctx, source)()
	log, err := publish.ReadLog(source)
	if err != nil {
		return fmt.Errorf("%s: %w", source, err)
	}
	key, err := loadKey(p.key, p.output)
	if err != nil {
		return err
	}
	if err := p.place(log.Signer, key.PublicKey()); err != nil {
		return exitError{exitUnknown, fmt.Errorf("%s: %w", source, err)}
	}
	p.Key = key
	w, err := openSite(ctx, p.output, site.Options{Key: key, Public: true, ChangeKey: p.changeKey, Inspect: p.Inspect})
	if err != nil {
		return err
	}
	defer w.Close()
	bar := newBar("Publishing", int64(len(log.Entries)))
	p.Progress = func() { _ = bar.Add(1) }
	tally, err := p.Stage(ctx, source, log, w)
	if _ = bar.Finish(); err != nil {
		return fmt.Errorf("%w. Nothing was published, and whatever %s held is still there", err, p.output)
	}
	if err := p.refuseLists(); err != nil {
		return usage(err)
	}
	p.tell(tally)
	if err := w.Commit(); err != nil {
		return err
	}
	if p.Hide != nil {
		say("Searched the output: no hidden value comes from a case, plainly, in another character set, or in escapes, hex or base64, packed or not.")
		if unmet := p.Hide.Unmet(); len(unmet) > 0 && p.Show != publish.Nothing {
			say("  in no part that would have been shown, so check the spelling: value number %s", bundle.List(unmet, display.Number))
		}
		for _, n := range p.Hide.OwnWords() {
			say("  value number %d is also one of the pages' own words, or part of a technique's name, and stands there as that", n)
		}
	}
	if p.Show == publish.Story {
		say("Searched the output: none of the names that were masked is in it. A name that no record shows to be one cannot be found, so read the values above.")
	}
	size, err := publish.Measure(os.DirFS(p.output))
	if err != nil {
		return err
	}
	for _, warning := range size.Warnings() {
		note("Warning: %s", warning)
	}
	index, err := filepath.Abs(filepath.Join(p.output, bundle.IndexPath))
	say("Open %s", index)
	return err
}

// refuseLists stops at "--hide alice,bob", which would hide neither.
func (p *publisher) refuseLists() error {
	if p.Hide == nil || p.Show == publish.Nothing {
		return nil
	}
	for _, n := range p.Hide.Unmet() {
		if n <= len(p.typed) && strings.ContainsAny(p.typed[n-1], ",;") {
			return fmt.Errorf("hidden value number %d stands in no part, and looks like a list. Give --hide once for each value, "+
				"or put it in a --hide-file if it is one value. Nothing was published", n)
		}
	}
	return nil
}

// place refuses to put the user's key to a stranger's cases.
func (p *publisher) place(signer, own ssh.PublicKey) error {
	if bundle.SameKey(signer, own) {
		return nil
	}
	trusted, err := keys.Trust(p.trust)
	if err != nil {
		return err
	}
	if _, err := trusted.Lookup(signer, bundle.NamespaceLog, time.Now()); err != nil {
		return fmt.Errorf("it is signed with the key %s, which %w; give that key with --key, or trust it with --trust", ssh.FingerprintSHA256(signer), err)
	}
	return nil
}

// listValues prints each once, so that a site of many like cases can still be read over.
func listValues(cases []publish.Values) {
	isListed := map[string]bool{}
	for i, values := range cases {
		texts := slices.DeleteFunc(values.Texts, func(text string) bool { return isListed[text] })
		if i == 0 {
			say("Public in case %s:", report.ShortKey(values.Case))
		} else if len(texts) > 0 {
			say("Public in case %s, and not listed above:", report.ShortKey(values.Case))
		}
		for _, text := range texts {
			isListed[text] = true
			say("  %s", display.Visible(text))
		}
	}
}

func (p *publisher) tell(t *publish.Tally) {
	listValues(t.Values)
	say("This will be public, for %s (%s):", display.Count(t.Cases, "case"), display.Count(t.Revisions, "revision"))
	say("  labels, severities, gate results, actions' names, rule and technique ids, counts, authors' roles, why a revision was made, sealing times, keys and the policy")
	if len(t.Values) == 0 {
		say("  no part of the evidence, and nothing that an agent or a person wrote")
	}
	for _, kind := range slices.Sorted(maps.Keys(t.Shown)) {
		say("  %s", display.Count(t.Shown[kind], strings.Replace(string(kind), string(bundle.KindBody), "passage", 1)))
	}
	if t.Shown[bundle.KindRecord] > 0 {
		say("  each of those records has all its fields, which may name its incident and organisation")
	}
	if t.Masked > 0 {
		say("  %s with some values blacked out, each with its time and the names of its fields", display.Count(t.Masked, "record"))
	}
	if t.Retold > 0 {
		say("  %s in other words, signed with your key, which readers must take on your word", display.Count(t.Retold, "withheld part"))
	}
	if t.Erased > 0 {
		say("  that evidence was erased, with the time and the reason: %s. Deploy the folder so that the host drops the files that it no longer has", display.Count(t.Erased, "case"))
	}
	say("Withheld: %s, and every reviewer's name and comment.", display.Count(t.Withheld, "part"))
	if t.Untold > 0 {
		say("  of those, for lack of room in a story: %s", display.Number(t.Untold))
	}
	if p.Hide != nil && p.Show != publish.Story {
		say("  of those, for a hidden value: %s", display.Number(t.Hidden))
	}
	if t.ForTargets > 0 {
		say("  of those, for giving the target of an action: %s", display.Number(t.ForTargets))
	}
	if t.Restricted > 0 {
		say("  withheld whole, being marked TLP:RED or TLP:AMBER+STRICT: %s", display.Count(t.Restricted, "case"))
	}
	if t.Dropped > 0 {
		say("  addenda of a kind that this release does not know, left out: %s", display.Number(t.Dropped))
	}
	if delete(t.Markings, "TLP:CLEAR"); len(t.Markings) > 0 {
		say("Parts are shown of cases that are not marked TLP:CLEAR: %s.", tally(slices.Sorted(maps.Keys(t.Markings)), t.Markings))
	}
	if t.Partial > 0 {
		say("Names were gathered from only the records that were kept, in %s. To gather them from all, run the evidence again with --keep all.", display.Count(t.Partial, "large case"))
	}
	var doubts []string
	for _, values := range t.Values {
		doubts = append(doubts, values.Doubts...)
	}
	if slices.Sort(doubts); len(doubts) > 0 {
		say("These stay in the story. Use --hide for any that is yours, or names a person: %s", display.Visible(strings.Join(slices.Compact(doubts), ", ")))
	}
	_ = stdout.Flush()
}
