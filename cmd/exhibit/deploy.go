package main

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"exhibit/bundle"
	"exhibit/contracts"
	"exhibit/verifier/chain"
)

func deployCommand() *cobra.Command {
	var p payerFlags
	var t teller
	c := &cobra.Command{
		Use:   "deploy --rpc URL",
		Short: "Put your own AgentRegistry and DecisionProof on a chain",
		Long: `Deploy makes the two contracts, with your account as their owner and first
submitter. An account has one deployment, at the same address on every chain;
deploying again finds it. Give that address to your readers.

Make an account with "geth account new" or "cast wallet new", and fund it from a faucet.
--eth-key and $EXHIBIT_ETH_KEY take its keystore, or a private key in hex.`,
		Example: "  exhibit deploy --rpc sepolia --eth-key keystore.json",
		Args:    cobra.NoArgs,
		RunE: func(c *cobra.Command, _ []string) error {
			if len(p.rpc) == 0 {
				return usage(errors.New("name the chain with --rpc URL, or --rpc sepolia"))
			}
			sender, err := p.connect(c.Context())
			if err != nil {
				return err
			}
			d, sent, err := sender.Deploy(c.Context())
			if err != nil {
				return afterSending(c.Context(), err)
			}
			t.tellWrite(sent, "Already deployed")
			t.tell("The contract is %s, on %s.", d.Contract, d.Chain)
			return t.finish(map[string]any{"chain": d.Chain, "contract": d.Contract, "registry": d.Registry(), "owner": d.Owner, "sent": sent})
		},
	}
	p.addFlags(c, false)
	t.addFlag(c)
	return c
}

func (t teller) tellWrite(sent *contracts.Sent, otherwise string) {
	if sent == nil {
		t.tell("%s, so nothing was sent.", otherwise)
	} else {
		t.tellSent(*sent)
	}
}

func registerCommand() *cobra.Command {
	var file string
	c := roleCommand("register", "Give an account a role in your deployment", "holds", func(c *cobra.Command, d *contracts.Deployment, account chain.Address, role string) (*contracts.Sent, error) {
		var identity bundle.Digest
		if file != "" {
			data, err := os.ReadFile(file)
			if err != nil {
				return nil, err
			}
			identity = bundle.Sum(data)
		}
		return d.Register(c.Context(), account, role, identity)
	})
	c.Flags().Var(fileFlag{&file}, "identity", "publish the SHA-256 of this `FILE`, such as the approver's SSH public key, as who stands behind the account")
	return c
}

func revokeCommand() *cobra.Command {
	return roleCommand("revoke", "Take a role from an account; what it did before stands", "does not hold", func(c *cobra.Command, d *contracts.Deployment, account chain.Address, role string) (*contracts.Sent, error) {
		return d.Revoke(c.Context(), account, role)
	})
}

func roleCommand(name, short, outcome string, send func(*cobra.Command, *contracts.Deployment, chain.Address, string) (*contracts.Sent, error)) *cobra.Command {
	var p payerFlags
	roles := strings.Join(contracts.Roles, ", ")
	c := &cobra.Command{
		Use:     name + " ROLE ADDRESS",
		Short:   short,
		Long:    short + ". Only the owner can.\nThe roles are " + roles + ".",
		Example: "  exhibit " + name + " approver 0x8b3a… --rpc sepolia --eth-key owner.json",
		Args:    needs("a ROLE and an ADDRESS", 2, 2),
		RunE: func(c *cobra.Command, args []string) error {
			role, account := strings.ToLower(args[0]), chain.Address{}
			if !slices.Contains(contracts.Roles, role) {
				return usage(fmt.Errorf("%q is not a role; the roles are %s", args[0], roles))
			}
			if err := account.UnmarshalText([]byte(args[1])); err != nil {
				return usage(err)
			}
			d, err := p.deployment(c.Context())
			if err != nil {
				return err
			}
			sent, err := send(c, d, account, role)
			if err != nil {
				return afterSending(c.Context(), err)
			}
			teller{}.tellWrite(sent, "That is how it stands already")
			say("%s %s the role %s in %s, on %s.", account, outcome, role, d.Contract, d.Chain)
			return nil
		},
	}
	p.addFlags(c, true)
	return c
}
