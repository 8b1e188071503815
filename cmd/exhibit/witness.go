package main

import (
	"crypto/x509"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"exhibit/internal/base/endpoint"
	"exhibit/internal/base/files"
	"exhibit/verifier"
	"exhibit/verifier/chain"
	"exhibit/verifier/timestamp"
)

// witnessFlags are what a reader brings to establish a time.
type witnessFlags struct {
	rpc, blocks, roots []string
	contract           chain.Address
}

func (w *witnessFlags) addFlags(c *cobra.Command) {
	c.Flags().StringArrayVar(&w.rpc, "rpc", nil, "ask the contract through this `URL`; give several to compare them, or \"sepolia\" for the release's own")
	c.Flags().Var(addressFlag{&w.contract}, "contract", "count only the contract at this `ADDRESS`, which rules out other versions of a case")
	c.Flags().StringArrayVar(&w.blocks, "block-hash", nil, "trust the block with this `HASH`, to confirm a saved proof offline")
	addRootsFlag(c, &w.roots)
}

func addRootsFlag(c *cobra.Command, files *[]string) {
	c.Flags().StringArrayVar(files, "tsa-root", nil, "trust the timestamp authority whose certificate is in this `FILE`, as PEM or DER")
}

// apply returns the endpoints that o.Chain has names for.
func (w *witnessFlags) apply(o *verifier.Options) (endpoints []endpoint.Endpoint, err error) {
	if o.Authorities, err = readRoots(w.roots); err != nil {
		return nil, err
	}
	if endpoints, err = parseEndpoints(w.rpc...); err != nil {
		return nil, err
	}
	witnesses := chain.Witnesses{Contract: w.contract, Blocks: make([]chain.Hash, len(w.blocks))}
	for i, text := range w.blocks {
		if err := witnesses.Blocks[i].UnmarshalText([]byte(strings.TrimSpace(text))); err != nil {
			return nil, fmt.Errorf("--block-hash: %w", err)
		}
	}
	for _, e := range endpoints {
		witnesses.Endpoints = append(witnesses.Endpoints, e.String())
	}
	if len(endpoints)+len(w.blocks) > 0 || w.contract != (chain.Address{}) {
		o.Chain = chain.NewInquiry(witnesses)
	}
	return endpoints, nil
}

// parseEndpoints is kept out of the flags' own parsing, whose errors would repeat a URL and any key in it.
func parseEndpoints(values ...string) (endpoints []endpoint.Endpoint, err error) {
	for _, text := range endpoint.Expand(values...) {
		e, err := endpoint.Parse(text)
		if err != nil {
			return nil, fmt.Errorf("--rpc: %w", err)
		}
		if !slices.ContainsFunc(endpoints, func(other endpoint.Endpoint) bool { return other.URL() == e.URL() }) {
			endpoints = append(endpoints, e)
		}
	}
	return endpoints, nil
}

func readRoots(paths []string) (all []*x509.Certificate, err error) {
	for _, path := range paths {
		data, err := files.ReadText(path, files.Small)
		if err != nil {
			return nil, err
		}
		roots, err := timestamp.ParseRoots(data)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		all = append(all, roots...)
	}
	return all, nil
}
