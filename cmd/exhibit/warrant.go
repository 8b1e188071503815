package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/crypto/ssh"

	"exhibit/bundle"
	"exhibit/internal/attest/amend"
	"exhibit/internal/attest/gateway"
	"exhibit/internal/base/keys"
	"exhibit/verifier"
)

const warrantExits = `

Exit codes:
  0  %s
  1  refused, or the case failed a check
  2  wrong usage
  3  the case could not be established: a sealer that you do not trust, or withheld parts`

func warrantCommand() *cobra.Command {
	c := &cobra.Command{
		Use:   "warrant issue|use",
		Short: "Authorise one simulated action, once, while its reasons still hold",
		Args:  cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			return usage(errors.New(`warrant needs "issue" or "use"`))
		},
	}
	c.AddCommand(issueCommand(), useCommand())
	return c
}

func issueCommand() *cobra.Command {
	var j warrantJob
	var life time.Duration
	c := &cobra.Command{
		Use:   "issue BUNDLE",
		Short: "Sign a single-use, expiring warrant for one of a case's actions",
		Long: `Issue verifies a case, and adds a warrant to its bundle if five predicates hold:
  F  every quoted record is fresh enough for the action
  C  calibrated confidence reaches the action's floor, by your own --history
  L  the site's log holds this revision as its case's latest
  V  the case was judged under the current policy
  D  enough of the action's deadline is left
A trusted reviewer's approval stands in for F, C and D. A rejection blocks the
revision for good. The gateway signs with a key of its own, never the sealer's.
It is made and trusted on first use, as gateway-key in your config folder. Readers trust
it with the line from "exhibit key --name NAME --gateway". Without --history, every
action needs an approval.

You must copy the site's log to each --ledger yourself. A new revision stops an old one
only once a quorum has it, and two names for one server go unnoticed.` + fmt.Sprintf(warrantExits, "the warrant was issued"),
		Example: "  exhibit warrant issue site/cases/0f3a….zip --action block_ip --history graded.history\n" +
			"  exhibit warrant issue case.zip --ledger site --ledger https://mirror.example/site …",
		Args: needs("one BUNDLE", 1, 1),
		RunE: func(c *cobra.Command, args []string) error {
			if c.Flags().Changed("valid-for") && life <= 0 {
				return usage(errors.New("--valid-for must be more than 0"))
			}
			return j.with(c, args[0], func(ctx context.Context) error { return j.issue(ctx, life) })
		},
	}
	j.addGatewayFlags(c)
	j.addFlag(c)
	c.Flags().DurationVar(&life, "valid-for", 0, "make the warrant expire after this `DURATION`, if the policy would allow longer")
	return c
}

func useCommand() *cobra.Command {
	j := warrantJob{teller: teller{json: true}}
	c := &cobra.Command{
		Use:   "use BUNDLE",
		Short: "Check a warrant again, spend it, and print the simulated action",
		Long: `Use checks a warrant's signature, action, target and expiry, and the five
predicates once more. It spends the warrant whatever they say, and adds the
outcome to the bundle. If they hold it prints the action as one line of JSON, at
most once; otherwise it prints nothing on standard output. Nothing is carried out.
A warrant for another --action or --target is refused, and stays unspent. If a copy
lacks the outcome of a spent warrant, using it again only adds that.` + fmt.Sprintf(warrantExits, "the action was printed"),
		Example: "  exhibit warrant use site/cases/0f3a….zip --action block_ip --target 203.0.113.9",
		Args:    needs("one BUNDLE", 1, 1),
		RunE:    func(c *cobra.Command, args []string) error { return j.with(c, args[0], j.use) },
	}
	j.addGatewayFlags(c)
	return c
}

func (j *warrantJob) choose(preferred []int) (int, error) {
	n, err := j.c.Choose(j.choice, preferred)
	if errors.Is(err, gateway.ErrSeveral) {
		err = usage(err)
	}
	return n, err
}

func (j *warrantJob) issue(ctx context.Context, life time.Duration) error {
	n, err := j.choose(nil)
	if err != nil {
		return err
	}
	d, warrant, err := j.gateway.Issue(ctx, j.c, n, life)
	if err != nil {
		return err
	}
	result := map[string]any{"issued": d.Allows(), "action": d.Warrant.Name, "number": n, "ledger": d.Reading.Ledger, "refused": d.Reasons()}
	if j.tellDecision(d, "No warrant for"); !d.Allows() {
		return cmp.Or(j.finish(result), exitFor(verifier.Fail))
	}
	if err := j.save(ctx, warrant); err != nil {
		return err
	}
	basis := "All five predicates hold."
	if d.Warrant.IsApproved() {
		basis = "L and V hold, and a trusted approval stands in for F, C and D."
	}
	j.tell("Issued a warrant for %s. %s", j.c.Describe(n), basis)
	j.tell(`It expires at %s. Spend it with "exhibit warrant use".`, bundle.TimeText(d.Expires))
	result["nonce"], result["expires"], result["approved"] = d.Warrant.Nonce, d.Expires, d.Warrant.IsApproved()
	return j.finish(result)
}

func (j *warrantJob) use(ctx context.Context) error {
	warranted := j.gateway.Warranted(j.c)
	if len(warranted) == 0 {
		return errors.New(`this copy has no warrant from this gateway's key; get one with "exhibit warrant issue"`)
	}
	n, err := j.choose(warranted)
	if err != nil {
		return err
	}
	d, outcome, err := j.gateway.Use(ctx, j.c, n)
	if err == nil && d.Allows() {
		// Before the bundle is written, so that little time passes between the check and the action.
		err = cmp.Or(sayJSON(releaseJSON(j.c.Bundle(), d)), stdout.Flush())
	}
	if outcome != nil {
		// The warrant is spent, so Ctrl-C may no longer say that nothing was changed.
		if err := j.save(context.WithoutCancel(ctx), outcome); err != nil {
			note("The outcome is in the gateway's state, but not in the bundle: %v. The same command adds it, and releases nothing.", err)
		}
	}
	if err != nil {
		return err
	}
	if j.tellDecision(d, "The warrant is spent, and nothing was released, for"); !d.Allows() {
		return exitFor(verifier.Fail)
	}
	note("Released %s. It is simulated: nothing was carried out.", j.c.Describe(n))
	return nil
}

func (j *warrantJob) save(ctx context.Context, a *bundle.Addendum) error {
	changed, err := j.target.Apply(ctx, amend.Add(*a), nil)
	j.tellLag(changed, j.target)
	return err
}

// tellDecision names a faulty replica even when the quorum masks it.
func (j *warrantJob) tellDecision(d *gateway.Decision, refusal string) {
	for _, line := range d.Dissent() {
		note("%s", line)
	}
	if d.Allows() {
		return
	}
	complain("%s %s:", refusal, j.c.Describe(d.Warrant.Action))
	for _, r := range d.Reasons() {
		note("  %s %s", r.Why, r.Mend)
	}
	own, _ := keys.ConfigPath(keys.TrustFile)
	for _, key := range d.Unplaced() {
		note("This copy has an approval, but you do not trust its key to review. If the reviewer confirms that their key is %s, add this line to %s:",
			ssh.FingerprintSHA256(key), cmp.Or(j.trust, own))
		note("%s", keys.AllowedReviewer("reviewer", key))
	}
}

func releaseJSON(b *bundle.Bundle, d *gateway.Decision) any {
	w := d.Warrant
	a := b.Case.Remediation.Actions[w.Action-1]
	return map[string]any{
		"simulated": true, "case": b.Manifest.Case, "revision": b.Manifest.Revision, "fingerprint": b.Fingerprint,
		"action": a.Name, "number": w.Action, "undo": a.Undo.Value,
		"target": map[string]any{"record": a.Target.Record, "field": a.Target.Quote.Value.Field, "value": a.Target.Quote.Value.Value},
		"nonce":  w.Nonce, "approved": w.IsApproved(), "time": d.Reading.Time, "expires": d.Expires,
	}
}
