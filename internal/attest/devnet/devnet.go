// Package devnet runs a real go-ethereum node on loopback, for demos and tests.
// It follows Sepolia's rules under a chain id of its own, and has no peers.
package devnet

import (
	"context"
	"errors"
	"fmt"
	"math/big"
	"net/netip"
	"sync"

	"github.com/ethereum/go-ethereum/common"
	"github.com/ethereum/go-ethereum/core"
	"github.com/ethereum/go-ethereum/core/rawdb"
	"github.com/ethereum/go-ethereum/core/txpool"
	"github.com/ethereum/go-ethereum/core/types"
	"github.com/ethereum/go-ethereum/eth"
	"github.com/ethereum/go-ethereum/eth/catalyst"
	"github.com/ethereum/go-ethereum/eth/ethconfig"
	"github.com/ethereum/go-ethereum/eth/filters"
	"github.com/ethereum/go-ethereum/node"
	"github.com/ethereum/go-ethereum/p2p"
	"github.com/ethereum/go-ethereum/params"
	"github.com/ethereum/go-ethereum/rpc"

	"exhibit/contracts"
	"exhibit/internal/base/endpoint"
	"exhibit/verifier/chain"
)

// Options are a node's.
type Options struct {
	// Addr must be on loopback. The zero value takes any free port.
	Addr netip.AddrPort
	// Dir, if set, keeps the chain and its keys from one start to the next.
	Dir string
	// Keys may leave any key nil, for the kept one or a new one.
	Keys Keys
	// Period is the seconds between blocks. With 0, each transaction is mined at once.
	Period uint64
	// BeforeAmsterdam keeps the rules as they were before that fork repriced storage.
	BeforeAmsterdam bool
}

// A Net is a running node, with the contracts deployed.
type Net struct {
	Endpoint endpoint.Endpoint
	Contract chain.Address
	Keys

	stack      *node.Node
	beacon     *catalyst.SimulatedBeacon
	pool       *txpool.TxPool
	mining     sync.Mutex
	stopMining func()
}

// Start returns once the node is ready. The caller must Close it.
func Start(ctx context.Context, o Options) (*Net, error) {
	if !o.Addr.IsValid() {
		o.Addr = netip.MustParseAddrPort("127.0.0.1:0")
	}
	if !o.Addr.Addr().IsLoopback() {
		return nil, fmt.Errorf("%s is not on loopback, and this chain is not for others to reach", o.Addr)
	}
	stack, err := node.New(&node.Config{
		Name: "devnet", DataDir: o.Dir, P2P: p2p.Config{NoDiscovery: true, NoDial: true},
		HTTPHost: o.Addr.Addr().String(), HTTPPort: int(o.Addr.Port()), HTTPTimeouts: rpc.DefaultHTTPTimeouts,
		// Any page may call it, one from file:// too. So debug, which can write files, stays off.
		HTTPCors: []string{"*"}, HTTPVirtualHosts: []string{"localhost"}, HTTPModules: []string{"eth", "net", "web3"},
	})
	if err != nil {
		return nil, err
	}
	n := &Net{stack: stack, Keys: o.Keys, stopMining: func() {}}
	if err = n.fill(o.Dir); err == nil {
		err = n.boot(o)
	}
	if err == nil {
		n.Contract, err = n.Deploy(ctx, n.Endpoint)
	}
	if err != nil {
		return nil, errors.Join(err, n.Close())
	}
	return n, nil
}

func (n *Net) boot(o Options) error {
	config := ethconfig.Defaults
	config.Genesis, config.NetworkId, config.SyncMode = n.genesis(o), uint64(chain.Devnet), ethconfig.FullSync
	// Every block's state goes to disk at once, so old proofs can be had and a kill loses none.
	config.NoPruning, config.StateScheme = true, rawdb.HashScheme
	config.DatabaseCache, config.TrieCleanCache, config.TrieDirtyCache, config.SnapshotCache = 16, 16, 0, 0
	config.LogNoHistory = true
	config.EthDiscoveryURLs, config.SnapDiscoveryURLs = []string{}, []string{}
	backend, err := eth.New(n.stack, &config)
	if err != nil {
		return err
	}
	logs := filters.NewFilterAPI(filters.NewFilterSystem(backend.APIBackend, filters.Config{}))
	n.stack.RegisterAPIs([]rpc.API{{Namespace: "eth", Service: logs}})
	if n.beacon, err = catalyst.NewSimulatedBeacon(o.Period, common.Address{}, backend); err != nil {
		return err
	}
	n.pool = backend.TxPool()
	if o.Period == 0 {
		n.stopMining = n.mineOnDemand()
	}
	n.stack.RegisterLifecycle(n.beacon)
	if err := n.stack.Start(); err != nil {
		return err
	}
	n.Endpoint, err = endpoint.Parse(n.stack.HTTPEndpoint())
	return err
}

func (n *Net) genesis(o Options) *core.Genesis {
	g := core.DeveloperGenesisBlock(ethconfig.Defaults.Miner.GasCeil, nil)
	g.Config.ChainID = big.NewInt(int64(chain.Devnet))
	// The developers' rules run ahead of Sepolia's. Its two blob forks change nothing that is used here.
	g.Config.BogotaTime = nil
	if !o.BeforeAmsterdam {
		g.Config.AmsterdamTime = new(uint64)
	}
	for _, key := range n.all() {
		account := contracts.Account{Key: *key}
		g.Alloc[common.Address(account.Address())] = types.Account{Balance: new(big.Int).Mul(big.NewInt(1000), big.NewInt(params.Ether))}
	}
	return g
}

// Close stops the node.
func (n *Net) Close() error {
	n.stopMining()
	return n.stack.Close()
}
