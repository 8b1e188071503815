package main

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"exhibit/bundle"
	"exhibit/internal/audit"
	"exhibit/internal/base/display"
	"exhibit/internal/base/files"
	"exhibit/internal/base/release"
	"exhibit/site"
	"exhibit/site/report"
	"exhibit/verifier"
	"exhibit/verifier/trust"
)

var (
	exportedPage = files.Kind{Name: "a page of Exhibit's", Mark: report.PageStart}
	coverSheet   = files.Kind{Name: "a cover sheet", Mark: site.CoverMark}
)

func exportCommand() *cobra.Command {
	var r reader
	var output, key string
	var declaration, overwrite bool
	c := &cobra.Command{
		Use:   "export BUNDLE -o FILE.html",
		Short: "Write a case as one page that works alone, and its cover sheet",
		Long: `Export writes one signed HTML file with the case and its verifier in it. It needs
no other file and no network. Beside it goes FILE.cover.txt, which lets a reader
check that file: send it by another way.

The page shows all that the BUNDLE does. To hand out less, export a published copy.`,
		Example: "  exhibit export site/cases/0f3a….zip -o case.html\n  exhibit export public/cases/0f3a….zip -o case.html --declaration",
		Args:    needs("one BUNDLE", 1, 1),
		RunE: func(_ *cobra.Command, args []string) error {
			if !strings.Contains(strings.ToLower(filepath.Ext(output)), "htm") {
				return usage(errors.New("name the page with -o FILE.html"))
			}
			return r.export(args[0], output, key, declaration, overwrite)
		},
	}
	c.Flags().StringVarP(&output, "output", "o", "", "the `FILE` to write")
	c.Flags().BoolVar(&declaration, "declaration", false, "add an unsigned draft of an examiner's declaration, which has no legal effect")
	c.Flags().BoolVar(&overwrite, "overwrite", false, "write over the export of another case, or of a later revision")
	addKeyFlag(c, &key)
	r.addFlags(c)
	return c
}

func (r *reader) export(path, output, keyFile string, declaration, overwrite bool) error {
	cover := strings.TrimSuffix(output, filepath.Ext(output)) + ".cover.txt"
	if err := errors.Join(exportedPage.Check(output, []string{path}), coverSheet.Check(cover, []string{path})); err != nil {
		return err
	}
	if audit.IsInSite(output) {
		return fmt.Errorf("%s would lie in a site, which then would not verify; write it elsewhere", output)
	}
	key, err := loadKey(keyFile, "")
	if err != nil {
		return err
	}
	o, err := r.options()
	if err != nil {
		return err
	}
	// A case that the signing key itself sealed needs no other trust.
	own, err := trust.Parse([]byte(bundle.KeyText(key.PublicKey())), nil)
	if err != nil {
		return err
	}
	if r.trust == "" {
		o.Trust = append(o.Trust, own...)
	}
	o.AllowWithheld, o.BundleOnly = true, true
	found := audit.File(path, o)
	if found.Result != verifier.Pass {
		return notPassed(path, found.Cause(), ". Only a case that verifies is exported")
	}
	if !overwrite {
		if err := checkOverwriting(output, cover, found.Bundle); err != nil {
			return fmt.Errorf("%w; name another file, or add --overwrite", err)
		}
	}
	page, err := site.Export(found.Bundle, declaration, key)
	if err != nil {
		return err
	}
	if err := exportedPage.Write(output, []string{path}, page); err != nil {
		return err
	}
	if err := coverSheet.Write(cover, []string{path}, site.Cover(filepath.Base(output), page, found.Bundle, key.PublicKey())); err != nil {
		return err
	}
	say("Wrote %s (%s bytes).", output, display.Number(len(page)))
	say("Wrote %s. Send that by another way.", cover)
	if len(found.Bundle.Withheld) == 0 && !found.Bundle.Manifest.Synthetic {
		say("The page holds the evidence in full.")
	}
	tellOriginals(found.Bundle.Case)
	return nil
}

// checkOverwriting lets an export replace only an export of the same case, at the same or an earlier revision.
func checkOverwriting(page, cover string, b *bundle.Bundle) error {
	if there, _ := os.ReadFile(page); len(there) > 0 {
		data, _ := bundle.BundleIn(there)
		other, err := bundle.Open(data)
		switch {
		case err != nil:
			return fmt.Errorf("%s exists, and is not an export of this case", page)
		case other.Manifest.Case != b.Manifest.Case:
			return fmt.Errorf("%s holds another case, %s", page, other.Manifest.Case)
		case other.Manifest.Revision > b.Manifest.Revision:
			return fmt.Errorf("%s holds revision %d of this case, and this is revision %d", page, other.Manifest.Revision, b.Manifest.Revision)
		}
	}
	if there, _ := os.ReadFile(cover); len(there) > 0 && !bytes.Contains(there, []byte(b.Manifest.Case.String()+", revision")) {
		return fmt.Errorf("%s is the cover sheet of another case", cover)
	}
	return nil
}

// tellOriginals names the whole files that go with the page, since it does not display them.
func tellOriginals(c *bundle.Case) {
	var names []bundle.Text
	for _, s := range c.Intake.Sources {
		if s.Original != nil && !s.Original.Withheld {
			names = append(names, s.File.Value.Name)
		}
	}
	if len(names) == 0 {
		return
	}
	say("It also carries %s whole: %s.", display.Count(len(names), "original file"), bundle.List(names, func(name bundle.Text) string { return fmt.Sprintf("%.120q", name) }))
	if c.Intake.Release == release.First {
		say("Release %s included files that hold more than their records show. To leave those out, run the case again with --rejudge.", release.First)
	}
}
