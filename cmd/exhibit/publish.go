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
	"golang.org/x/crypto/ssh"

	"exhibit/bundle"
	"exhibit/internal/base/display"
	"exhibit/internal/base/files"
	"exhibit/internal/base/keys"
	"exhibit/site"
	"exhibit/site/publish"
)

type publisher struct {
	publish.Job
	output, key, trust string
	changeKey          bool
	// typed are the values of --hide. They are numbered before those of --hide-file.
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
	if err := p.checkSigner(log.Signer, key.PublicKey()); err != nil {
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

// refuseLists catches "--hide alice,bob", which would hide neither name.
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

// checkSigner refuses a site that an untrusted key signed, since publishing would put the user's own key to a stranger's cases.
func (p *publisher) checkSigner(signer, own ssh.PublicKey) error {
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
