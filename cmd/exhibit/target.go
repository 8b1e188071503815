package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"
	"golang.org/x/crypto/ssh"

	"exhibit/internal/attest/amend"
	"exhibit/internal/base/display"
	"exhibit/internal/base/keys"
	"exhibit/site"
)

func openSite(ctx context.Context, dir string, o site.Options) (*site.Writer, error) {
	o.Waiting = func() { note("Waiting for another command to finish with %s.", dir) }
	w, err := site.Open(ctx, dir, o)
	if errors.Is(err, site.ErrOtherKey) {
		return nil, fmt.Errorf("%w; give that one with --key, or go on with --change-key", err)
	}
	if err == nil && o.Public {
		beforeQuitting(w.Close) // Close removes the staged files, which would be deployed with the folder
	}
	return w, err
}

// openTarget opens a bundle or a site to add addenda to. A site's pages are signed with keyFile's key, or else the user's own.
func openTarget(ctx context.Context, path, output, keyFile string) (*amend.Target, error) {
	return amend.Open(ctx, path, amend.Options{
		Output:  output,
		Waiting: func() { note("Waiting for another command to finish with the site.") },
		SiteKey: func(dir string, needed bool) (ssh.Signer, error) {
			r := keys.Request{File: keyFile, Site: dir, Existing: true}
			if needed = needed || keyFile != ""; needed {
				r.Passphrase = askPassphrase()
			}
			switch key, err := keys.Load(r); {
			case err == nil:
				return key, nil
			case needed:
				return nil, fmt.Errorf("a site's pages must be signed again, with its key: %w", err)
			}
			return nil, nil
		},
	})
}

func addOutputFlag(c *cobra.Command, path *string) {
	c.Flags().VarP(fileFlag{path}, "output", "o", "write a new copy to this `FILE`, and leave the bundle as it is")
}

func (t teller) tellSaved(count int) {
	if count > 0 {
		t.tell("Saved %s.", display.Count(count, "bundle"))
	}
}

func (t teller) tellLag(saved int, target *amend.Target) {
	if saved > 0 && target.PageLags() {
		t.tell("Its page still has the earlier copy, and so may the index. Whoever holds the site's key brings them up to date with: exhibit merge %s", target.Site)
	}
}
