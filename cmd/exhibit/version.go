package main

import (
	"github.com/spf13/cobra"

	"exhibit/bundle"
	"exhibit/internal/release"
	"exhibit/site"
	"exhibit/verifier/derive"
)

func versionCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "version",
		Short:   "Print the release, its format and policy, and the digest of its verify.html",
		Example: "  exhibit version",
		Args:    cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			policy := derive.Released()
			say("exhibit %s", release.Version)
			say("format %d", bundle.Format)
			say("policy %s, SHA-256 %s", policy.Name, bundle.Sum(policy.Canonical()))
			say("%s SHA-256 %s", bundle.VerifierPath, bundle.Sum(site.VerifyPage()))
			return nil
		},
	}
}
