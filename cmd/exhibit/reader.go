package main

import (
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"exhibit/internal/audit"
	"exhibit/internal/base/files"
	"exhibit/internal/base/keys"
	"exhibit/site/report"
	"exhibit/verifier"
	"exhibit/verifier/derive"
)

// A reader holds the flags with which the user says what to trust in a check.
type reader struct{ trust, policy, history string }

func (r *reader) addFlags(c *cobra.Command) {
	c.Flags().Var(fileFlag{&r.trust}, "trust", "trust the keys in this allowed_signers or .pub `FILE`, in place of your own")
	c.Flags().Var(fileFlag{&r.policy}, "policy", "accept the policy in this `FILE`, in place of the released one")
}

func (r *reader) addHistoryFlag(c *cobra.Command) {
	c.Flags().Var(fileFlag{&r.history}, "history", "work a case's score and table out again from your own graded history in this `FILE`")
}

// ownHistory returns nil without --history.
func (r *reader) ownHistory() (verifier.History, error) {
	m, err := readHistory(r.history)
	if err != nil {
		return nil, usage(err)
	} else if m == nil {
		return nil, nil
	}
	return m.Consult, nil
}

func (r *reader) options() (o verifier.Options, err error) {
	o.Now = time.Now()
	if o.Trust, err = keys.Trust(r.trust); err != nil {
		return o, usage(err)
	}
	if r.policy != "" {
		p, err := readPolicy(r.policy)
		if err != nil {
			return o, usage(err)
		}
		o.Policies = []*derive.Policy{p}
	}
	o.History, err = r.ownHistory()
	return o, err
}

// open returns a case, unless a check on it failed. It warns of the checks that were not established.
func (r *reader) open(path string) (report.View, error) {
	o, err := r.options()
	if err != nil {
		return report.View{}, err
	}
	view := report.View{Report: audit.File(path, o)}
	if view.Shown() != nil {
		tellOpenChecks(view.Report)
		return view, nil
	}
	return view, notPassed(path, view.Report.Cause(), "")
}

// notPassed is the error, with its exit code, for a file that a check holds back.
func notPassed(path string, c *verifier.Check, advice string) error {
	return exitError{exitCodes[c.Result], fmt.Errorf("%s: %s (check %q: %s)%s", path, c.Detail, c.ID, c.Result, advice)}
}

// tellOpenChecks warns of each required check that was not established, so that what is shown is not taken for verified.
func tellOpenChecks(r *verifier.Report) {
	for _, c := range r.Checks {
		if c.Required && c.Result != verifier.Pass {
			note("Not established: %s", c.Detail)
		}
	}
}

// readPolicy returns the released policy if path is empty.
func readPolicy(path string) (*derive.Policy, error) {
	if path == "" {
		return derive.Released(), nil
	}
	text, err := files.ReadText(path, files.Small)
	if err != nil {
		return nil, err
	}
	p, err := derive.ParsePolicy(text)
	switch {
	case err != nil:
		return nil, fmt.Errorf("%s is not a policy: %w", path, err)
	case derive.ReleasedAs(p.Name) != nil && derive.AsReleased(p.Canonical()) == nil:
		return nil, fmt.Errorf("%s differs from the released policy %s, so it needs a name of its own", path, p.Name)
	}
	return p, nil
}
