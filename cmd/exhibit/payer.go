package main

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"time"

	"github.com/spf13/cobra"

	"exhibit/contracts"
	"exhibit/internal/base/files"
	"exhibit/internal/base/keys"
	"exhibit/verifier/chain"
)

// payerFlags are what the commands that send transactions share.
type payerFlags struct {
	rpc               []string
	contract          chain.Address
	key, passwordFile string
	account           contracts.Account
}

func (p *payerFlags) addFlags(c *cobra.Command, withContract bool) {
	f := c.Flags()
	f.StringArrayVar(&p.rpc, "rpc", nil, "send through the node at this `URL`, or \"sepolia\" for the release's own")
	if withContract {
		f.Var(addressFlag{&p.contract}, "contract", "the DecisionProof at this `ADDRESS` (default: the one that your account deployed)")
	}
	f.Var(fileFlag{&p.key}, "eth-key", "pay with the account in this keystore `FILE` (default: $"+keys.EthereumVariable+")")
	f.Var(fileFlag{&p.passwordFile}, "eth-password-file", "read the keystore's password from this `FILE`, in place of asking")
	f.BoolVar(&p.account.Mainnet, "mainnet", false, "go on although the chain is a mainnet, where transactions cost real money")
	f.BoolVar(&p.account.Outbid, "outbid", false, "replace the account's waiting transaction, at three times the price")
	f.DurationVar(&p.account.Wait, "wait", 5*time.Minute, "how long to wait for a transaction to be mined")
}

// isAsked reports whether any flag points at a chain.
func (p *payerFlags) isAsked() bool {
	return len(p.rpc) > 0 || p.contract != (chain.Address{}) || p.key != ""
}

// connect loads the key first, so that nothing is contacted for a command that cannot work.
func (p *payerFlags) connect(ctx context.Context) (*contracts.Sender, error) {
	if len(p.rpc) > 1 {
		return nil, usage(errors.New("a transaction is sent through one --rpc"))
	}
	endpoints, err := parseEndpoints(append(p.rpc, "sepolia")[0])
	if err != nil {
		return nil, usage(err)
	}
	request := keys.Request{File: p.key, Passphrase: askPassphrase()}
	if p.passwordFile != "" {
		request.Passphrase = func(string) ([]byte, error) {
			text, err := files.ReadText(p.passwordFile, files.Small)
			if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
				// Its name is left out, in case that is the password itself.
				return nil, fmt.Errorf("--eth-password-file cannot be read: %w", pathErr.Err)
			}
			line, _, _ := bytes.Cut(text, []byte("\n"))
			return bytes.TrimSuffix(line, []byte("\r")), err
		}
	}
	if p.account.Key, err = keys.LoadEthereum(request); errors.Is(err, keys.ErrNoEthereumKey) {
		return nil, usage(fmt.Errorf("%w; give --eth-key FILE, or set %s", err, keys.EthereumVariable))
	} else if err != nil {
		return nil, err
	}
	node, err := contracts.DialFirst(ctx, endpoints, note)
	if err != nil {
		return nil, err
	}
	p.account.Tell = note
	sender, err := contracts.NewSender(node, p.account)
	if errors.Is(err, contracts.ErrMainnet) {
		err = fmt.Errorf("%w; nothing was sent. To go on, give --mainnet", err)
	}
	return sender, err
}

func (p *payerFlags) deployment(ctx context.Context) (*contracts.Deployment, error) {
	sender, err := p.connect(ctx)
	if err != nil {
		return nil, err
	}
	d, err := sender.At(ctx, cmp.Or(p.contract, chain.ContractOf(sender.Address())))
	if errors.Is(err, contracts.ErrNoContract) && p.contract == (chain.Address{}) {
		err = fmt.Errorf("%w, where your account's would be; name the deployment with --contract or, if there is none yet, run \"exhibit deploy\"", err)
	}
	return d, err
}

// afterSending words an error for a command that may have paid already.
func afterSending(ctx context.Context, err error) error {
	pending, isPending := errors.AsType[*contracts.Pending](err)
	switch {
	case err == nil:
		return nil
	case ctx.Err() != nil && isPending:
		return exitError{exitInterrupted, pending}
	case ctx.Err() != nil:
		return exitError{exitInterrupted, errors.New("interrupted. Run the same command again: it finishes the job, and pays nothing twice")}
	case errors.Is(err, contracts.ErrNotMined):
		return fmt.Errorf("%w; wait longer with --wait, or replace it with --outbid", err)
	}
	return err
}

func (t teller) tellSent(all ...contracts.Sent) {
	for _, sent := range all {
		if sent.Gas == 0 {
			t.tell("Sent the transaction %s. The endpoint has no receipt for it, but shows the change.", sent.Hash)
		} else {
			t.tell("Sent the transaction %s, which used %d gas.", sent.Hash, sent.Gas)
		}
	}
}
