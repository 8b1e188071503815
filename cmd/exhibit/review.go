package main

import (
	"cmp"
	"errors"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/crypto/ssh"

	"exhibit/bundle"
	"exhibit/contracts"
	"exhibit/internal/attest/amend"
	"exhibit/internal/attest/anchor"
	"exhibit/internal/base/files"
)

type reviewJob struct {
	teller
	payer                                   payerFlags
	approve, reject                         bool
	disputes                                []int
	name, comment, commentFile, key, output string
}

func reviewCommand() *cobra.Command {
	var j reviewJob
	c := &cobra.Command{
		Use:   "review BUNDLE --approve|--reject --name NAME",
		Short: "Approve or reject a case, as a named human",
		Long: `Review signs your verdict on one revision, with a key that is not the sealer's,
and adds it to the bundle. What the agents wrote stays as it is.

Readers trust your key with the line that "exhibit key --name NAME --reviewer"
prints. With --rpc or --contract the review's digest also goes on the chain, from
an account that is registered as an approver. Your name and comment never do.
That account must not be the submitter, and the bundle must first be anchored by itself.

If the bundle lies in a site and you lack the site's key, its page and the index show
your review once the sealer runs "exhibit merge SITE".`,
		Example: "  exhibit review case.zip --approve --name 'Duty analyst' --key reviewer.key\n" +
			"  exhibit review case.zip --reject --name 'Duty analyst' --dispute 2 --comment 'That is our scanner.' --contract 0x5c1f…",
		Args: needs("one BUNDLE", 1, 1),
		RunE: func(c *cobra.Command, args []string) error { return j.do(c, args[0]) },
	}
	f := c.Flags()
	f.BoolVar(&j.approve, "approve", false, "approve the revision")
	f.BoolVar(&j.reject, "reject", false, "reject the revision")
	f.StringVar(&j.name, "name", "", "your `NAME`, as the review should give it")
	f.IntSliceVar(&j.disputes, "dispute", nil, "dispute the finding with this `NUMBER`, as \"exhibit show\" has it")
	f.StringVar(&j.comment, "comment", "", "your reasons, as `TEXT`")
	f.Var(fileFlag{&j.commentFile}, "comment-file", "your reasons, from this `FILE`")
	addKeyFlag(c, &j.key)
	addOutputFlag(c, &j.output)
	j.payer.addFlags(c, true)
	j.addFlag(c)
	return c
}

func (j *reviewJob) review() (r bundle.HumanReview, err error) {
	switch {
	case j.approve == j.reject:
		return r, usage(errors.New("give one of --approve and --reject"))
	case strings.TrimSpace(j.name) == "":
		return r, usage(errors.New("a review needs your --name"))
	case j.comment != "" && j.commentFile != "":
		return r, usage(errors.New("give one of --comment and --comment-file"))
	case j.commentFile != "":
		text, err := files.ReadProse(j.commentFile, bundle.MaxComment)
		if j.comment = text; err != nil {
			return r, err
		}
	}
	return bundle.HumanReview{
		Approves: j.approve, Disputes: j.disputes, Time: time.Now(),
		Name: bundle.Hold(bundle.Text(strings.TrimSpace(j.name))), Comment: bundle.Hold(bundle.Text(strings.TrimSpace(j.comment))),
	}, nil
}

func (j *reviewJob) do(c *cobra.Command, path string) error {
	ctx := c.Context()
	r, err := j.review()
	if err != nil {
		return err
	}
	var d *contracts.Deployment
	if j.payer.isAsked() {
		if d, err = j.payer.deployment(ctx); err != nil {
			return err
		}
	}
	signed, err := j.sign(c, path, r)
	if err != nil {
		return err
	}
	result := &anchor.Result{Sent: []contracts.Sent{}}
	if d != nil {
		// The review is on disk by now, so the chain never has the digest of one that was lost.
		target, err := openTarget(ctx, cmp.Or(j.output, path), "", "")
		if err != nil {
			return err
		}
		defer target.Close()
		result, err = anchor.Record(ctx, d, target, signed)
		if j.tellAnchoring(result); err != nil {
			return afterSending(ctx, err)
		}
	}
	return j.finish(map[string]any{"approves": signed.Approves, "digest": signed.Digest, "sent": result.Sent, "anchor": result.Anchor})
}

func (j *reviewJob) sign(c *cobra.Command, path string, r bundle.HumanReview) (*bundle.HumanReview, error) {
	// A site would be opened as a target, and only a bundle can be reviewed.
	if info, err := os.Stat(path); err != nil || info.IsDir() {
		if _, err := amend.Read(path); err != nil {
			return nil, err
		}
	}
	target, err := openTarget(c.Context(), path, j.output, "")
	if err != nil {
		return nil, err
	}
	defer target.Close()
	key, err := loadKey(j.key, target.Site)
	if err != nil {
		return nil, err
	}
	signed, change, err := target.Review(r, key)
	if err != nil {
		return nil, err
	}
	changed, err := target.Apply(c.Context(), change, nil)
	if err != nil {
		return nil, err
	}
	verdict, m := "Rejected", &target.Bundle.Manifest
	if signed.Approves {
		verdict = "Approved"
	}
	j.tell("%s revision %d of case %s, with the key %s.", verdict, m.Revision, m.Case, ssh.FingerprintSHA256(signed.Signer))
	j.tellSaved(changed)
	if j.tellLag(changed, target); changed == 0 {
		j.tell("The bundle had this review already.")
	}
	return signed, nil
}
