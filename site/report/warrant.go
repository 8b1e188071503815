package report

import (
	"fmt"

	"golang.org/x/crypto/ssh"
	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"exhibit/bundle"
	"exhibit/internal/base/display"
	"exhibit/verifier"
	"exhibit/verifier/derive"
	"exhibit/verifier/warrant"
)

// A warrantAccount is a warrant in words, for a page or a terminal.
type warrantAccount struct {
	title string
	terms [][2]string
	// predicates has a name, what was found and whose word that is, for each of the five.
	predicates [][]string
}

func (v View) heldWarrants() []warrant.Held {
	if v.Report != nil {
		return v.Report.Warrants
	}
	return warrant.In(v.Bundle)
}

func (v View) warrants() (accounts []warrantAccount) {
	c := v.Shown().Case
	policy := policyOf(c)
	if policy == nil {
		return nil
	}
	for i, w := range v.heldWarrants() {
		key := "a key that is not known to be a gateway’s"
		if w.Trusted {
			key = "a key that you trust to issue warrants"
		}
		account := warrantAccount{
			title: fmt.Sprintf("Warrant %d: %s, signed with %s.", i+1, idText(w.Name), key),
			terms: v.warrantTerms(c, w),
		}
		if action := policy.Action(w.Name); action != nil {
			account.predicates = v.predicates(c, w, action)
		}
		accounts = append(accounts, account)
	}
	return accounts
}

func (v View) warrantTerms(c *bundle.Case, w warrant.Held) [][2]string {
	target := withheld
	if q := c.Remediation.Actions[w.Action-1].Target.Quote; !q.Withheld {
		target = clip(q.Value.Value)
	}
	basis := "The five predicates alone. No human’s approval is part of it."
	if r := v.approval(w); r != nil {
		basis = "This review: " + reviewText(*r)
	} else if w.IsApproved() {
		basis = "A review that this copy lacks."
	}
	expires := timeText(w.Expires) + " at the latest"
	if w.Derived != nil && !w.Derived.Unseen {
		expires = timeText(w.Derived.Expires)
	}
	outcome := "None in this copy. It may have been used all the same."
	if o := w.Outcome; o != nil && o.Released() {
		outcome = "Checked again and used at " + timeText(o.Reading.Time) + ". The simulated action was released."
	} else if o != nil {
		outcome = "Refused at " + timeText(o.Reading.Time) + ": " + warrant.BarsText(o.Refused) + "."
	}
	terms := [][2]string{
		{"Target", target}, {"Rests on", basis}, {"Issued", timeText(w.Reading.Time) + " by the gateway’s own clock"},
		{"Expires", expires}, {"Outcome", outcome}, {"Key", ssh.FingerprintSHA256(w.Signer)},
	}
	if w.Trusted && w.Verdict.Standing != warrant.Holds {
		terms = append(terms, [2]string{"Not established", display.Visible(w.Verdict.Detail)})
	}
	return terms
}

func (v View) predicates(c *bundle.Case, w warrant.Held, a *derive.Action) [][]string {
	const gateways = "The gateway’s word"
	// derived says what a result was worked out from, or that it was not checked.
	derived := func(from string) string {
		if w.Derived == nil {
			return "Not checked"
		}
		return "Derived again, from " + from
	}
	seen := warrant.Observe(c, w.Reading.Time)
	timed := func(limit int, text string) []string {
		switch {
		case limit == 0:
			return []string{"This action has no such limit.", derived("the policy")}
		case seen.Withheld:
			return []string{text + " A quoted record is withheld.", gateways}
		}
		age := w.Reading.Time.Unix() - seen.Time.Unix()
		return []string{fmt.Sprintf("%s The oldest quoted record was %d s old.", text, age), derived("the records and the gateway’s clock")}
	}
	fresh := timed(a.FreshFor, fmt.Sprintf("Evidence may be %d s old.", a.FreshFor))
	inTime := timed(a.Deadline, fmt.Sprintf("It must start within %d s of the evidence.", warrant.StartBy(a).Milliseconds()/1000))
	calibrated := []string{"There is no calibrated confidence.", derived("the sealer’s history")}
	if n := c.Gate.Calibrated; n != nil {
		calibrated[0] = confidenceText(*n) + ", where the action needs " + confidenceText(a.Floor) + "."
	}
	if w.IsApproved() {
		fresh = []string{"The approval stands in for it.", "The reviewer’s word"}
		if v.approval(w) == nil {
			fresh[1] = gateways
		}
		calibrated, inTime = fresh, fresh
	}
	q := w.Reading.Ledger
	return [][]string{
		append([]string{"Fresh"}, fresh...),
		append([]string{"Calibrated"}, calibrated...),
		{"In the site’s log", fmt.Sprintf("%d of %s had it as the latest revision.", q.Holding, display.Count(q.Replicas, "replica")), gateways},
		{"Current policy", "The case’s policy was still in force.", gateways},
		append([]string{"In time"}, inTime...),
	}
}

func (v View) approval(w warrant.Held) *verifier.Review {
	for _, r := range v.reviews() {
		if r.Digest == w.Approval {
			return &r
		}
	}
	return nil
}

func (v View) warrantSection() g.Node {
	accounts := v.warrants()
	return g.If(len(accounts) > 0, section("warrants", "Warrants",
		quiet("A warrant lets one action be taken once, for a short time. These are in this copy; others may exist. "+simulated),
		g.Map(accounts, func(a warrantAccount) g.Node {
			return g.Group{
				h.H3(g.Text(a.title)),
				h.Dl(g.Map(a.terms, func(t [2]string) g.Node {
					if t[0] == "Target" || t[0] == "Key" {
						return term(t[0], evidence(t[1]))
					}
					return term(t[0], g.Text(t[1]))
				})),
				Table([]string{"Predicate", "When it was issued", "How that is known"}, g.Map(a.predicates, func(row []string) g.Node { return h.Tr(cells(row...)) })),
			}
		}),
	))
}

func (v View) printWarrants(p *printer) {
	for _, a := range v.warrants() {
		p.line("")
		p.line("%s", a.title)
		p.terms("  ", a.terms)
		for _, row := range a.predicates {
			p.line("  %-14s  %s (%s.)", row[0], row[1], row[2])
		}
	}
}
