// Package contracts holds AgentRegistry and DecisionProof, and the client that
// deploys them and writes to them. "make contracts" compiles the Solidity again.
//
// The client keeps no state. Each write first asks the chain whether it has been
// made, so running it again after a crash finishes the job and pays nothing twice.
package contracts

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/ethereum/go-ethereum/common"
	"github.com/ethereum/go-ethereum/common/hexutil"

	"exhibit/contracts/bindings"
	"exhibit/internal/base/endpoint"
	"exhibit/verifier/chain"
)

var (
	decisionProof = sync.OnceValue(bindings.NewDecisionProof)
	agentRegistry = sync.OnceValue(bindings.NewAgentRegistry)
)

// A Node is a connection to one endpoint.
type Node struct {
	Chain    chain.Chain
	endpoint endpoint.Endpoint
	// calls counts the requests, and gives each its id.
	calls atomic.Uint32
	// dataAlone is true once the node has refused a call that gave its bytes under both names.
	dataAlone atomic.Bool
	// isImpostor is true of a chain that has a public network's id and is not that network.
	isImpostor bool
}

// Dial asks an endpoint which chain it serves.
func Dial(ctx context.Context, e endpoint.Endpoint) (*Node, error) {
	n := &Node{endpoint: e}
	var id hexutil.Uint64
	if err := n.call(ctx, &id, "eth_chainId"); err != nil {
		return nil, err
	}
	// The id stands in JSON, whose numbers are exact only this far.
	if n.Chain = chain.Chain(id); id == 0 || id >= 1<<53 {
		return nil, fmt.Errorf("%s gives the chain id %d, which cannot be used", e, id)
	}
	genesis, _ := n.header(ctx, "0x0")
	n.isImpostor = genesis != nil && !n.Chain.MayStartWith(genesis.Hash)
	return n, nil
}

// DialFirst returns the first of some endpoints that answers, and tells of each before it.
func DialFirst(ctx context.Context, endpoints []endpoint.Endpoint, tell func(format string, args ...any)) (*Node, error) {
	n, err := Dial(ctx, endpoints[0])
	if err == nil || len(endpoints) == 1 || ctx.Err() != nil {
		return n, err
	}
	tell("No answer from %v. Going on with %s.", err, endpoints[1])
	return DialFirst(ctx, endpoints[1:], tell)
}

type header struct {
	Number  hexutil.Uint64 `json:"number"`
	Hash    chain.Hash     `json:"hash"`
	BaseFee *hexutil.Big   `json:"baseFeePerGas"`
}

func (n *Node) header(ctx context.Context, block any) (h *header, err error) {
	if err = n.call(ctx, &h, "eth_getBlockByNumber", block, false); err == nil && h == nil {
		return nil, fmt.Errorf("%s does not have the block %v", n.endpoint, block)
	}
	return h, err
}

// Dropped reports whether the chain is known to have another block in b's place.
func (n *Node) Dropped(ctx context.Context, b chain.Block) bool {
	h, err := n.header(ctx, hexutil.Uint64(b.Number))
	return err == nil && h.Hash != b.Hash
}

// Finality says whether the chain can still drop a block.
func (n *Node) Finality(ctx context.Context, block uint64) chain.Finality {
	switch final, err := n.header(ctx, "finalized"); {
	case err != nil:
		return chain.NotKnown
	case uint64(final.Number) >= block:
		return chain.Final
	}
	return chain.NotYetFinal
}

// A view is the chain at one block. Behind one URL there may be several nodes,
// and "latest" would let two answers come from different moments.
type view struct {
	*Node
	*header
}

func (n *Node) view(ctx context.Context) (view, error) {
	h, err := n.header(ctx, "latest")
	return view{n, h}, err
}

func (v view) hasCode(ctx context.Context, a chain.Address) (bool, error) {
	var code hexutil.Bytes
	err := v.call(ctx, &code, "eth_getCode", common.Address(a), v.Number)
	return len(code) > 0, err
}

func (v view) get(ctx context.Context, contract chain.Address, data []byte) (result hexutil.Bytes, err error) {
	err = v.simulate(ctx, &result, "eth_call", map[string]any{"to": common.Address(contract)}, data)
	return result, err
}

// read calls use again until every slot that it asks for is at hand, and returns those.
func (v view) read(ctx context.Context, contract chain.Address, use func(chain.Storage)) (used []chain.Hash, err error) {
	words := map[chain.Hash]chain.Hash{}
	for {
		var missing [][32]byte
		used = used[:0]
		use(func(slot chain.Hash) (chain.Hash, bool) {
			w, known := words[slot]
			if used = append(used, slot); !known {
				missing = append(missing, slot)
			}
			return w, known
		})
		if len(missing) == 0 {
			return used, nil
		}
		for slots := range slices.Chunk(missing, chain.SlotsPerCall) {
			result, err := v.get(ctx, contract, decisionProof().PackRead(slots))
			if err != nil {
				return nil, err
			}
			values, err := decisionProof().UnpackRead(result)
			if err != nil || len(values) != len(slots) {
				return nil, fmt.Errorf("%s does not answer as a DecisionProof does", contract)
			}
			for i, slot := range slots {
				words[slot] = values[i]
			}
		}
	}
}
