package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"

	"exhibit/bundle"
	"exhibit/internal/attest/amend"
	"exhibit/internal/attest/gateway"
	"exhibit/internal/audit"
	"exhibit/internal/base/files"
	"exhibit/internal/base/keys"
	"exhibit/verifier"
)

// A warrantJob is what issue and use share.
type warrantJob struct {
	teller
	reader
	choice             gateway.Choice
	replicas           []string
	key, state, output string

	gateway *gateway.Gateway
	target  *amend.Target
	c       *gateway.Case
}

func (j *warrantJob) addGatewayFlags(c *cobra.Command) {
	f := c.Flags()
	f.StringVar(&j.choice.Action, "action", "", "the action, by its `NAME` or its number, if there are several")
	f.StringVar(&j.choice.Target, "target", "", "the action's target must be this `VALUE`")
	f.StringArrayVar(&j.replicas, "ledger", nil, "a replica of the site's log, as a `FOLDER` or a URL; give it once for each (default: the site that the bundle is in)")
	f.Var(fileFlag{&j.key}, "key", "the gateway's Ed25519 SSH key is in this `FILE` (default: $"+keys.GatewayVariable+", or else your own gateway key)")
	f.Var(fileFlag{&j.state}, "state", "remember warrants and rejections in this `FOLDER` (default: one beside your own keys)")
	j.addFlags(c)
	j.addHistoryFlag(c)
	addOutputFlag(c, &j.output)
}

// with admits the case, and holds its site while do runs.
func (j *warrantJob) with(c *cobra.Command, path string, do func(context.Context) error) (err error) {
	for name, value := range map[string]string{"action": j.choice.Action, "target": j.choice.Target} {
		// An unset variable in a script must not turn into "any".
		if c.Flags().Changed(name) && value == "" {
			return usage(fmt.Errorf("--%s is empty", name))
		}
	}
	site := gateway.SiteOf(path)
	if j.gateway, err = j.newGateway(site); err != nil {
		return err
	}
	// The copy as given is admitted first, so that a rejection in it is noted even if the file cannot be opened for writing.
	if err := j.admit(path); err != nil {
		return err
	}
	if j.target, err = openTarget(c.Context(), path, j.output, ""); err != nil {
		return err
	}
	defer j.target.Close()
	if err := j.admit(j.target.File()); err != nil {
		return err
	}
	if site != "" {
		if err := j.gateway.HeedSite(site, j.c); err != nil {
			return err
		}
	}
	return do(c.Context())
}

func (j *warrantJob) newGateway(site string) (*gateway.Gateway, error) {
	if len(j.replicas) == 0 && site != "" {
		j.replicas = []string{site}
	}
	ledger, err := gateway.ParseReplicas(j.replicas)
	if err != nil {
		return nil, usage(fmt.Errorf("--ledger: %w", err))
	}
	policy, err := readPolicy(j.policy)
	if err != nil {
		return nil, usage(err)
	}
	key, err := loadGatewayKey(j.key, site)
	if err != nil {
		return nil, err
	}
	signers, err := keys.Trust(j.trust)
	if err != nil {
		return nil, usage(err)
	}
	if j.state == "" {
		if j.state, err = keys.ConfigPath("gateway"); err != nil {
			return nil, err
		}
	}
	if site != "" && files.IsWithin(j.state, site) {
		return nil, usage(fmt.Errorf("the gateway's state %s is inside the site, and would be handed out with it", j.state))
	}
	past, err := j.ownHistory()
	if err != nil {
		return nil, err
	}
	memory, err := gateway.OpenFolder(j.state)
	return &gateway.Gateway{Key: key, Trust: signers, Policy: policy, History: past, Ledger: ledger, Memory: memory, Now: time.Now}, err
}

func (j *warrantJob) admit(path string) error {
	if info, err := os.Stat(path); err != nil {
		return cmp.Or(audit.ErasedAt(path), err)
	} else if info.IsDir() {
		return fmt.Errorf("%s is a folder, not a bundle; a site's bundles are in its %s folder", path, bundle.CasesDir)
	}
	data, err := verifier.ReadFile(os.DirFS(filepath.Dir(path)), filepath.Base(path))
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	j.c, err = j.gateway.Admit(data)
	if u, ok := errors.AsType[*gateway.Unverified](err); ok {
		mend := ""
		switch {
		case u.ID == verifier.CheckSealer:
			mend = " To trust a sealer, get the public key from them and give it with --trust FILE."
		case u.Result == verifier.Unknown && u.ID != verifier.CheckMembers:
			mend = " The gateway needs a complete copy that passes every required check."
		}
		return notPassed(path, &u.Check, mend)
	}
	return err
}
