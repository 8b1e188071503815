package contracts

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/ethereum/go-ethereum/common"
	"github.com/ethereum/go-ethereum/common/hexutil"
	"github.com/ethereum/go-ethereum/core/types"
	"github.com/ethereum/go-ethereum/crypto"
	"github.com/ethereum/go-ethereum/rlp"

	"exhibit/bundle"
	"exhibit/verifier/chain"
)

// Prove saves a proof of whatever use reads, in the latest block.
func (d *Deployment) Prove(ctx context.Context, use func(chain.Storage)) (p *chain.Proof, err error) {
	// Some nodes prove only their latest block, and a new one can come in between.
	for range 3 {
		if p, err = d.prove(ctx, use); err == nil {
			break
		}
	}
	return p, err
}

func (d *Deployment) prove(ctx context.Context, use func(chain.Storage)) (*chain.Proof, error) {
	v, err := d.view(ctx)
	if err != nil {
		return nil, err
	}
	slots, err := v.read(ctx, d.Contract, use)
	if err != nil {
		return nil, err
	}
	var reply struct { // EIP-1186
		Account []hexutil.Bytes `json:"accountProof"`
		Storage []struct {
			Proof []hexutil.Bytes `json:"proof"`
		} `json:"storageProof"`
	}
	if err := d.call(ctx, &reply, "eth_getProof", common.Address(d.Contract), slots, v.Number); err != nil {
		return nil, err
	}
	p := new(chain.Proof)
	for _, node := range reply.Account {
		p.Account = append(p.Account, node)
	}
	for _, slot := range reply.Storage {
		for _, node := range slot.Proof {
			p.Storage = append(p.Storage, node)
		}
	}
	if p.Header, err = v.rawHeader(ctx); err != nil {
		return nil, err
	}
	if _, err := p.Trim(d.Contract, use); err != nil {
		return nil, fmt.Errorf("%s gave a proof that does not hold: %w", d.endpoint, err)
	}
	return p, nil
}

// rawHeader encodes the header from its JSON. Only a fork that adds a field needs
// debug_getRawHeader, which few endpoints offer.
func (v view) rawHeader(ctx context.Context) ([]byte, error) {
	var text json.RawMessage
	if err := v.call(ctx, &text, "eth_getBlockByNumber", v.Number, false); err != nil {
		return nil, err
	}
	var raw hexutil.Bytes
	if h := new(types.Header); json.Unmarshal(text, h) == nil {
		raw, _ = rlp.EncodeToBytes(h)
	}
	isRight := func() bool { return chain.Hash(crypto.Keccak256Hash(raw)) == v.Hash }
	if !isRight() && (v.call(ctx, &raw, "debug_getRawHeader", v.Number) != nil || !isRight()) {
		return nil, fmt.Errorf("%s gives no header that has the hash of block %d", v.endpoint, v.Number)
	}
	return raw, nil
}

// TransactionOf finds the transaction that anchored a fingerprint or a root in
// a block. It is zero if the node has dropped that block's logs.
func (d *Deployment) TransactionOf(ctx context.Context, digest bundle.Digest, block uint64) chain.Hash {
	var logs []struct {
		Transaction chain.Hash `json:"transactionHash"`
	}
	events := decisionProof().GetABI().Events
	_ = d.call(ctx, &logs, "eth_getLogs", map[string]any{
		"address": common.Address(d.Contract), "fromBlock": hexutil.Uint64(block), "toBlock": hexutil.Uint64(block),
		"topics": [][]common.Hash{{events["Submitted"].ID, events["RootAnchored"].ID}, {common.Hash(digest)}},
	})
	if len(logs) != 1 {
		return chain.Hash{}
	}
	return logs[0].Transaction
}
