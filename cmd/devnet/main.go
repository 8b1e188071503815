// Command devnet runs a local Ethereum chain with Exhibit's contracts on it. When
// it is ready it prints one line of JSON, and it runs until it is interrupted.
//
// The line has rpc, chainId (3944248), contract, and three funded accounts: key (a
// submitter), approverKey and ownerKey. The node has no peers and listens only on
// loopback. Pages look for it at 127.0.0.1:8545. With --period, every 32nd block is final.
package main

import (
	"context"
	"crypto/ecdsa"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"net/netip"
	"os"
	"os/signal"
	"syscall"

	"github.com/ethereum/go-ethereum/common/hexutil"
	"github.com/ethereum/go-ethereum/crypto"

	"exhibit/internal/attest/devnet"
	"exhibit/verifier/chain"
)

func main() {
	var o devnet.Options
	flag.TextVar(&o.Addr, "addr", netip.MustParseAddrPort("127.0.0.1:8545"), "serve JSON-RPC on this loopback `address`; port 0 takes any that is free")
	flag.StringVar(&o.Dir, "dir", "", "keep the chain and its keys in this `folder` (default: in memory)")
	flag.Uint64Var(&o.Period, "period", 0, "mine a block every so many `seconds` (default: one for each transaction)")
	flag.BoolVar(&o.BeforeAmsterdam, "before-amsterdam", false, "follow the rules from before the Amsterdam fork")
	if flag.Parse(); flag.NArg() > 0 {
		flag.Usage()
		os.Exit(2)
	}
	if err := serve(o); err != nil {
		fmt.Fprintln(os.Stderr, "devnet:", err)
		os.Exit(1)
	}
}

func serve(o devnet.Options) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	n, err := devnet.Start(ctx, o)
	if err != nil {
		return err
	}
	text := func(key *ecdsa.PrivateKey) string { return hexutil.Encode(crypto.FromECDSA(key)) }
	err = json.NewEncoder(os.Stdout).Encode(map[string]any{
		"rpc": n.Endpoint.URL(), "chainId": chain.Devnet, "contract": n.Contract,
		"key": text(n.Submitter), "approverKey": text(n.Approver), "ownerKey": text(n.Owner),
	})
	if err == nil {
		<-ctx.Done()
	}
	return errors.Join(err, n.Close())
}
