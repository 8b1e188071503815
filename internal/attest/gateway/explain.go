package gateway

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"golang.org/x/crypto/ssh"

	"exhibit/bundle"
	"exhibit/verifier/warrant"
)

// A Reason says why a bar was raised, and what would mend it.
type Reason struct {
	Bar  warrant.Bar `json:"bar"`
	Why  string      `json:"why"`
	Mend string      `json:"mend"`
}

// Reasons explains each bar.
func (d *Decision) Reasons() []Reason {
	reasons := []Reason{}
	for _, bar := range d.Bars {
		why, mend := d.explain(bar)
		reasons = append(reasons, Reason{bar, why, mend})
	}
	return reasons
}

func (d *Decision) explain(bar warrant.Bar) (why, mend string) {
	const newEvidence = "Triage newer evidence, or have a reviewer approve."
	c, a := d.c.Bundle().Case, d.c.policy.Action(d.Warrant.Name)
	switch bar {
	case warrant.Stale:
		return fmt.Sprintf("F, fresh: %s, and %s allows %d s.", d.age(), a.Name, a.FreshFor), newEvidence
	case warrant.Uncalibrated:
		switch n := c.Gate.Calibrated; {
		case n != nil && *n >= a.Floor && d.c.history == nil:
			return "C, calibrated: the confidence is only the sealer's word.", "Give your own copy of the graded history with --history, or have a reviewer approve."
		case n != nil && *n >= a.Floor:
			return "C, calibrated: the case names another history than the one that you gave.", "Give that one with --history, run the case again with yours, or have a reviewer approve."
		case n != nil:
			return fmt.Sprintf("C, calibrated: the confidence is %s, and %s needs %s.", fraction(*n), a.Name, fraction(a.Floor)), "Have a reviewer approve."
		}
		return "C, calibrated: no graded history backs this label.", "Run the case with --history, or have a reviewer approve."
	case warrant.Unlogged:
		return d.explainLedger()
	case warrant.Outdated:
		return fmt.Sprintf("V, current policy: the case was judged under %q, and the gateway's policy is another.", d.c.policy.Name),
			"Run the case again under the current policy, or name the current one with --policy."
	case warrant.Late:
		return fmt.Sprintf("D, in time: %s, and %s must start within %g s.", d.age(), a.Name, warrant.StartBy(a).Seconds()), newEvidence
	case warrant.Unsound:
		return "The case is rejected by " + strings.Join(warrant.RejectingChecks(c), " and ") + ": a quote or a target is not in the evidence, an action does not fit, or a grave finding is dismissed.",
			"No approval lifts that. Triage the incident again."
	case warrant.Challenged:
		if c.Challenge.Verdict == bundle.Accept {
			return "The gate calls for a human, by " + strings.Join(warrant.HoldingRules(c, a), " and ") + ".", "Have a reviewer approve."
		}
		return fmt.Sprintf("The challenge ended in %q, which calls for a human.", c.Challenge.Verdict), "Have a reviewer approve."
	case warrant.Expired:
		if d.Reading.Time.Before(d.Warrant.Reading.Time) {
			return "The clock shows a time before the warrant was issued.", "Set the clock right, and issue another."
		}
		return "The warrant expired at " + bundle.TimeText(d.Warrant.Expires) + ".", "Issue another."
	case warrant.Rejected:
		return "A trusted reviewer rejected this revision, in this copy or in another that the gateway has seen.", "Seal a new revision, and have a reviewer approve that."
	case warrant.Unapproved:
		if d.Warrant.IsApproved() {
			return "The approval that the warrant rests on is not in this copy, or is no longer trusted.", "Have a trusted reviewer approve, and issue another."
		}
		return "A trusted reviewer rejected another revision of this case.", "Have a reviewer approve this one."
	}
	return "This action of this revision has been released already.", "To take it again, seal a new revision."
}

func fraction(n int) string { return fmt.Sprintf("%d.%04d", n/bundle.Certain, n%bundle.Certain) }

func (d *Decision) age() string {
	seen := warrant.Observe(d.c.Bundle().Case, d.Reading.Time)
	switch age := d.Reading.Time.Unix() - seen.Time.Unix(); {
	case seen.Undated && seen.Record == 0:
		return "a quote names no record"
	case seen.Undated:
		return fmt.Sprintf("record %d has no time, or one that is still to come", seen.Record)
	case age >= 2*24*60*60:
		return fmt.Sprintf("record %d is %d days old", seen.Record, age/(24*60*60))
	default:
		return fmt.Sprintf("record %d is %v old", seen.Record, time.Duration(age)*time.Second)
	}
}

func (d *Decision) explainLedger() (why, mend string) {
	const name = "L, in the site's log: "
	q := d.Reading.Ledger
	faults, quorum := warrant.Masking(q.Replicas)
	switch {
	case q.Replicas == 0:
		return name + "there is no log to ask, because the bundle is not in a site.", "Name the site, or each of its replicas, with --ledger."
	case q.Answers < quorum:
		return fmt.Sprintf(name+"%d of %s gave a trusted log, and a quorum is %d.", q.Answers, bundle.Count(q.Replicas, "replica"), quorum), "Bring back or restore the replicas that are named above, and try again."
	case q.Contrary > faults || q.Answers-q.Contrary < quorum:
		return fmt.Sprintf(name+"this revision is superseded or contradicted in %d of %s.", q.Contrary, bundle.Count(q.Answers, "answer")), "Use the case's latest revision."
	}
	return fmt.Sprintf(name+"this revision is in %d of %s, and must be in %d.", q.Holding, bundle.Count(q.Answers, "answer"), faults+1),
		"Copy the site's log to its replicas, and try again."
}

// Dissent has a line for each replica that does not hold the revision, even if the others outvoted it.
func (d *Decision) Dissent() (lines []string) {
	for i, h := range d.Replicas {
		said := [...]string{
			Silent: fmt.Sprint(h.Err), Lacks: "it lacks this revision", Holds: "",
			Supersedes: "it lists a later revision", Differs: "it lists another version of this revision",
		}[h.Stance]
		if said != "" {
			lines = append(lines, fmt.Sprintf("Replica %d (%s): %s.", i+1, h.From, strings.TrimPrefix(said, h.From+": ")))
		}
	}
	return lines
}

// Unplaced returns the keys of the copy's approvals that the operator does not
// trust, if trusting one would lift a bar.
func (d *Decision) Unplaced() (keys []ssh.PublicKey) {
	for _, r := range d.c.report.Reviews {
		if r.Approves && !r.Trusted && slices.ContainsFunc(d.Bars, yieldsToApproval) {
			keys = append(keys, r.Signer)
		}
	}
	return keys
}
