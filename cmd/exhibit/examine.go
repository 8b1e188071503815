package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/spf13/cobra"
	"golang.org/x/crypto/ssh"

	"exhibit/bundle"
	"exhibit/internal/audit"
	"exhibit/internal/base/files"
	"exhibit/internal/base/keys"
	"exhibit/internal/evidence/intake"
	"exhibit/internal/triage"
	"exhibit/internal/triage/examiner"
	"exhibit/site"
	"exhibit/site/batch"
	"exhibit/site/document"
	"exhibit/verifier"
	"exhibit/verifier/derive"
)

type examineJob struct {
	teller
	reader
	workFile, name, key, output string
	dryRun, changeKey           bool

	text string
	work *examiner.Work
}

func examineCommand() *cobra.Command {
	var j examineJob
	c := &cobra.Command{
		Use:   "examine BUNDLE [ORIGINAL...] --work FILE --examiner NAME",
		Short: "Correct a case, and seal that as its next revision",
		Long: `Examine adds your work to a case: a title, a summary, findings, refutations with
their reasons, the label and the response. "exhibit show BUNDLE --work" prints a
file to start from. Each quote is looked up, and one that is not found stops the
command. Given the originals, it may name a record that a large case did not keep.

The episodes, the label and the response are worked out again from what stands.
A model's or an assistant's true positive stays while its grounds do. The challenger
can object to your label, but not reject it.
What you overrule stays in the case, and a later run carries your work forward.

A site's case is revised in that site, with its key. The revision of a bundle by
itself is written beside it, and the bundle stays as it is.

The work is YAML or JSON, and every key is optional:
  title, summary   one line, and Markdown
  label, reasons   TruePositive, BenignPositive, FalsePositive or Inconclusive, and why
  findings         each with a statement, a severity, quotes and any ATT&CK techniques
  refute           each with a finding's number and a reason. It then has no weight
  uphold           the same, to give back weight that a skeptic or an examiner took
  actions          each an action and a quote of its target. They replace the response
  case, revision   whose numbers you used. The file is then refused for another case,
                   and once a run has revised this one

A quote is {record: 7, field: ServiceName, value: syshelper}. Its value is the whole
field, or whole words of a long one. Put a Windows path in 'single quotes'.
In place of the record, a quote may give file and position, as "show --timeline" prints
them. Prefer that for a record that was not kept: its number moves between revisions.`,
		Example: "  exhibit show site/cases/0f3a….zip --work > work.yaml\n" +
			"  exhibit examine site/cases/0f3a….zip --work work.yaml --examiner 'Kim Lee' --dry-run",
		Args: needs("a BUNDLE", 1, -1),
		RunE: func(c *cobra.Command, args []string) error { return j.do(c.Context(), args[0], args[1:]) },
	}
	f := c.Flags()
	f.Var(fileFlag{&j.workFile}, "work", "your work, in this YAML or JSON `FILE`")
	f.StringVar(&j.name, "examiner", "", "your `NAME`, as the case should give it")
	f.BoolVar(&j.dryRun, "dry-run", false, "say what would change, and write nothing")
	f.VarP(fileFlag{&j.output}, "output", "o", "write the revision of a bundle that is in no site to this new `FILE` (default: NAME.rN.zip)")
	f.BoolVar(&j.changeKey, "change-key", false, "go on with a site that another key signed")
	addKeyFlag(c, &j.key)
	j.addFlags(c)
	j.addFlag(c)
	return c
}

func (j *examineJob) readWork() (err error) {
	switch j.name = strings.TrimSpace(j.name); {
	case j.workFile == "":
		return usage(errors.New(`name your work with --work FILE; "exhibit show BUNDLE --work" prints one to start from`))
	case j.name == "":
		return usage(errors.New("give your name with --examiner NAME"))
	case len(j.name) > longestName || !utf8.ValidString(j.name):
		return usage(fmt.Errorf("--examiner takes up to %d bytes of UTF-8", longestName))
	}
	if j.text, err = files.ReadProse(j.workFile, examiner.LongestFile); err != nil {
		return err
	}
	j.work, err = examiner.Parse(j.text)
	return j.refusal(err)
}

const longestName = 256

// refusal gives each problem a line of its own.
func (j *examineJob) refusal(err error) error {
	if problems, ok := errors.AsType[examiner.Problems](err); ok {
		for _, p := range problems {
			note("%s: %s", j.workFile, p)
		}
		return fmt.Errorf("the work has %s, and nothing was changed", bundle.Count(len(problems), "problem"))
	} else if err != nil {
		return fmt.Errorf("%s: %w", j.workFile, err)
	}
	return nil
}

// openWhole returns a case that can be revised, and its policy.
func (r *reader) openWhole(path string) (*bundle.Bundle, *derive.Policy, error) {
	view, err := r.open(path)
	if err != nil {
		return nil, nil, err
	}
	b := view.Shown()
	if len(b.Withheld) > 0 {
		return nil, nil, fmt.Errorf("%s withholds parts, and a revision needs them all; give the full copy", path)
	}
	policy, err := derive.PolicyOf(b.Case)
	return b, policy, err
}

// siteOf returns the site that a case's file is in, or "".
func siteOf(path string) string {
	path, err := filepath.EvalSymlinks(path)
	if err == nil {
		path, err = filepath.Abs(path)
	}
	if err != nil || filepath.Base(filepath.Dir(path)) != bundle.CasesDir || !audit.IsInSite(path) {
		return ""
	}
	return filepath.Dir(filepath.Dir(path))
}

// latestIn returns the site's own copy of b, which has its reviews. It fails unless b is the case's latest revision.
func latestIn(w *site.Writer, b *bundle.Bundle, path string) (*bundle.Bundle, error) {
	last, err := w.Latest(b.Case.Intake.Kind, b.Case.Intake.Incident.Value)
	switch {
	case err != nil:
		return nil, err
	case last == nil || last.Manifest.Case != b.Manifest.Case:
		return nil, fmt.Errorf("%s is not one of that site's cases", path)
	case last.Fingerprint != b.Fingerprint:
		return nil, fmt.Errorf("%s is revision %d, and the site's latest is revision %d, in %s", path, b.Manifest.Revision, last.Manifest.Revision, bundle.BundlePath(last.Manifest.Case))
	}
	return last, nil
}

func (j *examineJob) do(ctx context.Context, path string, originals []string) error {
	if err := j.readWork(); err != nil {
		return err
	}
	last, policy, err := j.openWhole(path)
	if err != nil {
		return err
	}
	dir := siteOf(path)
	if dir != "" && j.output != "" {
		return usage(errors.New("a site's case is revised in its site, so it takes no -o"))
	}
	loadKey := sync.OnceValues(func() (ssh.Signer, error) {
		return keys.Load(keys.Request{File: j.key, Site: dir, Passphrase: askPassphrase(), Existing: dir != "" && !j.changeKey})
	})
	// A command that was cut short may have sealed this very work, and moved only some of its files into place.
	if _, err := os.Stat(filepath.Join(dir, bundle.StagingDir)); err == nil && dir != "" && !j.dryRun {
		if err := j.finishCommit(ctx, dir, loadKey, policy); err != nil {
			return err
		}
		if last, policy, err = j.openWhole(path); err != nil {
			return err
		}
	}
	if err := batch.CheckNumbers(earlierIn(dir), last, j.work); err != nil {
		return j.refusal(err)
	}
	portions, done, err := readAgain(ctx, last.Case, path, originals, intake.Originals)
	if err != nil {
		return err
	}
	defer done()
	e, err := triage.Examine(ctx, last.Case, portions)
	if err != nil {
		return err
	}
	c, err := e.Apply(ctx, triage.Contribution{Author: bundle.ByExaminer, Name: bundle.Text(j.name), Work: bundle.Text(j.text)})
	if _, isRefused := errors.AsType[examiner.Problems](err); isRefused {
		return j.refusal(err)
	} else if err != nil {
		return err
	}
	changes := changesOf(e.Case, c)
	if len(changes) == 0 {
		if j.work.IsEmpty() {
			j.tell("%s has no title, summary, label, finding, ruling or action, so nothing was written. Is each line still a comment?", j.workFile)
		} else {
			j.tell("Revision %d has all of this work already, so nothing was written.", last.Manifest.Revision)
		}
		return j.tellResult(last.Case, last.Fingerprint, "unchanged", path, changes)
	}
	for _, change := range changes {
		j.tell("%s", change)
	}
	if j.dryRun {
		j.tell("That would be revision %d. Nothing was written.", last.Manifest.Revision+1)
		return j.tellResult(c, last.Fingerprint, "dry-run", path, changes)
	}
	key, err := loadKey()
	if err != nil {
		return err
	}
	var fingerprint bundle.Digest
	if dir == "" {
		path, fingerprint, err = j.sealAlone(path, last, c, key, policy)
	} else {
		path, fingerprint, err = j.sealInSite(ctx, dir, path, last, c, key, policy)
	}
	if err != nil {
		return err
	}
	return j.tellResult(c, fingerprint, "revised", path, changes)
}

func (j *examineJob) finishCommit(ctx context.Context, dir string, loadKey func() (ssh.Signer, error), policy *derive.Policy) error {
	key, err := loadKey()
	if err != nil {
		return err
	}
	w, err := openSite(ctx, dir, site.Options{Key: key, Policy: policy, ChangeKey: j.changeKey})
	if err == nil {
		w.Close()
	}
	return err
}

// earlierIn reads a site's revisions without locking it, since a dry run writes nothing.
func earlierIn(dir string) func(*bundle.Bundle) *bundle.Bundle {
	return func(b *bundle.Bundle) *bundle.Bundle {
		if m := b.Manifest; dir != "" {
			r := audit.File(filepath.Join(dir, bundle.RevisionPath(m.Case, m.Revision-1)), verifier.Options{BundleOnly: true})
			if r.Bundle != nil && r.Bundle.Fingerprint == m.Previous {
				return r.Bundle
			}
		}
		return nil
	}
}

func (j *examineJob) sealInSite(ctx context.Context, dir, path string, b *bundle.Bundle, c *bundle.Case, key ssh.Signer, policy *derive.Policy) (string, bundle.Digest, error) {
	w, err := openSite(ctx, dir, site.Options{Key: key, Policy: policy, ChangeKey: j.changeKey})
	if err != nil {
		return "", bundle.Digest{}, err
	}
	defer w.Close()
	var row *document.Row
	if b, err = latestIn(w, b, path); err == nil {
		row, _, err = batch.AddWork(w, b, c, key, nil)
	}
	if err != nil {
		return "", bundle.Digest{}, err
	}
	j.tell("Sealed revision %d. Open %s", row.Revision, filepath.Join(dir, bundle.PagePath(row.Case)))
	return filepath.Join(dir, bundle.BundlePath(row.Case)), row.Fingerprint, nil
}

func (j *examineJob) sealAlone(path string, last *bundle.Bundle, c *bundle.Case, key ssh.Signer, policy *derive.Policy) (string, bundle.Digest, error) {
	m, output := last.Manifest, j.output
	if output == "" {
		stem := strings.TrimSuffix(strings.TrimSuffix(path, filepath.Ext(path)), fmt.Sprint(".r", m.Revision))
		output = fmt.Sprintf("%s.r%d.zip", stem, m.Revision+1)
	}
	if _, err := os.Lstat(output); err == nil {
		return "", bundle.Digest{}, fmt.Errorf("%s exists already. Examine that to build on it, or name another file with -o", output)
	} else if verifier.OpensAsPage(output) {
		return "", bundle.Digest{}, usage(fmt.Errorf("%s would be taken for a page; name it .zip", output))
	}
	sealed, err := batch.SealWork(nil, last, c, key, nil)
	var b *bundle.Bundle
	if err == nil {
		b, err = site.Verify(sealed, policy)
	}
	if err == nil {
		err = files.WritePrivate(output, sealed)
	}
	if err != nil {
		return "", bundle.Digest{}, err
	}
	j.tell("Sealed revision %d in %s, with the key %s. It is in no site's log.", b.Manifest.Revision, output, ssh.FingerprintSHA256(key.PublicKey()))
	return output, b.Fingerprint, nil
}

func (j *examineJob) tellResult(c *bundle.Case, fingerprint bundle.Digest, status, path string, changes []string) error {
	return j.finish(struct {
		caseJSON
		Status  string   `json:"status"`
		Bundle  string   `json:"bundle"`
		Changes []string `json:"changes"`
	}{summaryOf(c, fingerprint), status, path, append([]string{}, changes...)})
}
