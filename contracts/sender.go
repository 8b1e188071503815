package contracts

import (
	"cmp"
	"context"
	"crypto/ecdsa"
	"errors"
	"fmt"
	"math/big"
	"slices"
	"strings"
	"time"

	"github.com/ethereum/go-ethereum/common"
	"github.com/ethereum/go-ethereum/common/hexutil"
	"github.com/ethereum/go-ethereum/core/types"
	"github.com/ethereum/go-ethereum/crypto"

	"exhibit/verifier/chain"
)

// An Account pays for transactions.
type Account struct {
	Key *ecdsa.PrivateKey
	// Mainnet allows a chain whose coin is real money.
	Mainnet bool
	// Outbid replaces the account's waiting transaction, in place of waiting for it.
	Outbid bool
	// Wait bounds the wait for a transaction to be mined.
	Wait time.Duration
	// Tell, if set, is told what is about to be paid, and what is being waited for.
	Tell func(format string, args ...any)
}

// Address returns the account's.
func (a *Account) Address() chain.Address {
	return chain.Address(crypto.PubkeyToAddress(a.Key.PublicKey))
}

// A Sender writes to one chain.
type Sender struct {
	*Node
	Account
}

// Ethereum, then OP, BNB, Gnosis, Polygon, ZKsync, Base, Arbitrum, Avalanche, Linea and Scroll.
var mainnets = []chain.Chain{chain.Mainnet, 10, 56, 100, 137, 324, 8453, 42161, 43114, 59144, 534352}

// ErrMainnet is wrapped by the refusal to spend real money.
var ErrMainnet = errors.New("a mainnet, where transactions cost real money")

// NewSender refuses a chain that the account should not write to.
func NewSender(n *Node, a Account) (*Sender, error) {
	switch {
	case slices.Contains(mainnets, n.Chain) && !a.Mainnet:
		return nil, fmt.Errorf("%s serves %s (id %d), %w", n.endpoint, n.Chain, n.Chain, ErrMainnet)
	case n.isImpostor:
		return nil, fmt.Errorf("%s has the chain id of %s, but its first block is another chain's", n.endpoint, n.Chain)
	}
	if a.Tell == nil {
		a.Tell = func(string, ...any) {}
	}
	return &Sender{n, a}, nil
}

// A Sent is a transaction that was mined. Gas is 0 if the node gave no receipt.
type Sent struct {
	Hash chain.Hash `json:"hash"`
	Gas  uint64     `json:"gas"`
}

// A Pending is the error for a transaction whose fate is not known yet.
type Pending struct {
	Hash  chain.Hash
	Cause error
}

func (p *Pending) Error() string {
	return fmt.Sprintf("the transaction %s may still be mined (%v). Run the same command again: it finds that, and pays nothing twice", p.Hash, p.Cause)
}

// A write is a change to the chain, and the way to tell that it has been made.
type write struct {
	what   string
	to     chain.Address
	data   []byte
	isMade func(view) (bool, error)
}

// make returns nil if there was nothing to send. It takes the nonce from the very
// block in which the write is not yet made. So if an earlier attempt is still on
// its way, unseen, the two share a nonce and only one can be mined.
func (s *Sender) make(ctx context.Context, w write) (*Sent, error) {
	var unreceipted *Sent
	// Each further round means that another command of this account's took the nonce.
	for range 20 {
		v, nonce, err := s.settled(ctx)
		if err != nil {
			return nil, err
		}
		if made, err := w.isMade(v); made || err != nil {
			return unreceipted, err
		}
		tx, err := s.prepare(ctx, v, nonce, w)
		if err != nil {
			return nil, err
		}
		sent, err := s.send(ctx, tx)
		if unreceipted = sent; err != nil || sent != nil && sent.Gas > 0 {
			return sent, err
		}
	}
	return nil, fmt.Errorf("other transactions from %s keep taking this one's place", s.Address())
}

func (s *Sender) nonce(ctx context.Context, block any) (uint64, error) {
	var nonce hexutil.Uint64
	err := s.call(ctx, &nonce, "eth_getTransactionCount", common.Address(s.Address()), block)
	return uint64(nonce), err
}

// settled returns the chain once the account has no transaction waiting.
func (s *Sender) settled(ctx context.Context) (v view, nonce uint64, err error) {
	told := false
	err = s.poll(ctx, func() (bool, error) {
		next, err := s.nonce(ctx, "pending")
		if err == nil {
			v, err = s.view(ctx)
		}
		if err == nil {
			nonce, err = s.nonce(ctx, v.Number)
		}
		isSettled := err == nil && (next <= nonce || s.Outbid)
		if err == nil && !isSettled && !told {
			s.Tell("Waiting for an earlier transaction from %s to be mined.", s.Address())
			told = true
		}
		return isSettled, err
	})
	if errors.Is(err, ErrNotMined) {
		err = fmt.Errorf("an earlier transaction from %s %w", s.Address(), err)
	}
	return v, nonce, err
}

// ErrNotMined is wrapped when the wait runs out.
var ErrNotMined = errors.New("was not mined in time")

// poll lets a few errors in a row go by, as busy public endpoints give them.
func (s *Sender) poll(ctx context.Context, isDone func() (bool, error)) error {
	deadline, failures := time.Now().Add(s.Wait), 0
	for pause := 20 * time.Millisecond; ; pause = min(2*pause, 3*time.Second) {
		done, err := isDone()
		if failures++; err == nil {
			failures = 0
		}
		switch {
		case done:
			return nil
		case failures > 6, time.Now().After(deadline):
			return cmp.Or(err, ErrNotMined)
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(pause):
		}
	}
}

// prepare always estimates: the price of storage changes from fork to fork.
func (s *Sender) prepare(ctx context.Context, v view, nonce uint64, w write) (*types.Transaction, error) {
	from, to := common.Address(s.Address()), common.Address(w.to)
	var estimate hexutil.Uint64
	var balance hexutil.Big
	if err := v.simulate(ctx, &estimate, "eth_estimateGas", map[string]any{"from": from, "to": to}, w.data); err != nil {
		return nil, fmt.Errorf("cannot %s as %s: %w", w.what, s.Address(), err)
	}
	likely, err := v.price(ctx)
	if err == nil {
		err = s.call(ctx, &balance, "eth_getBalance", from, v.Number)
	}
	if err != nil {
		return nil, err
	}
	if s.Outbid {
		likely.Mul(likely, big.NewInt(3))
	}
	gas, most := uint64(estimate)*11/10, likely
	var tx types.TxData = &types.LegacyTx{Nonce: nonce, To: &to, Data: w.data, Gas: gas, GasPrice: likely}
	if base := v.BaseFee.ToInt(); base != nil {
		// The base fee may double before it is mined.
		most = new(big.Int).Lsh(likely, 1)
		tx = &types.DynamicFeeTx{Nonce: nonce, To: &to, Data: w.data, Gas: gas, GasTipCap: new(big.Int).Sub(likely, base), GasFeeCap: most}
	}
	cost := func(gas uint64, price *big.Int) *big.Int { return new(big.Int).Mul(new(big.Int).SetUint64(gas), price) }
	if balance.ToInt().Cmp(cost(gas, most)) < 0 {
		return nil, fmt.Errorf("cannot %s: %s has %s on %s, and needs %s", w.what, s.Address(), ether(balance.ToInt()), s.Chain, ether(cost(gas, most)))
	}
	s.Tell("About to %s on %s (chain id %d), from %s. Estimated cost: %d gas, or %s; at most %s.",
		w.what, s.Chain, s.Chain, s.Address(), estimate, ether(cost(uint64(estimate), likely)), ether(cost(gas, most)))
	return types.SignNewTx(s.Key, types.LatestSignerForChainID(new(big.Int).SetUint64(uint64(s.Chain))), tx)
}

func ether(wei *big.Int) string {
	digits := new(big.Rat).SetFrac(wei, big.NewInt(1e18)).FloatString(9)
	return strings.TrimSuffix(strings.TrimRight(digits, "0"), ".") + " ETH"
}

// send returns once the nonce is used. With no receipt, another transaction may have used it.
func (s *Sender) send(ctx context.Context, tx *types.Transaction) (*Sent, error) {
	hash := chain.Hash(tx.Hash())
	raw, err := tx.MarshalBinary()
	if err != nil {
		return nil, err
	}
	taken := &Sent{Hash: hash}
	if err := s.call(ctx, nil, "eth_sendRawTransaction", hexutil.Bytes(raw)); err != nil {
		taken = nil
		// Nodes word these errors in their own ways, so go by the nonce. The transaction
		// that is to be outbid has the pending one already, and a refused bid will never be mined.
		block := "pending"
		if s.Outbid {
			block = "latest"
		}
		if next, _ := s.nonce(ctx, block); next <= tx.Nonce() {
			return nil, &Pending{hash, err}
		}
	}
	var receipt *struct {
		Status hexutil.Uint64 `json:"status"`
		Gas    hexutil.Uint64 `json:"gasUsed"`
		Block  hexutil.Uint64 `json:"blockNumber"`
	}
	misses := 0
	err = s.poll(ctx, func() (bool, error) {
		if next, err := s.nonce(ctx, "latest"); err != nil || next <= tx.Nonce() {
			return false, err
		}
		err := s.call(ctx, &receipt, "eth_getTransactionReceipt", hash)
		// A node's index of transactions trails its state a little.
		misses++
		return receipt != nil || misses > 5, err
	})
	switch {
	case err != nil:
		return nil, &Pending{hash, err}
	case receipt == nil:
		return taken, nil
	case receipt.Status == 0:
		return nil, fmt.Errorf("the transaction %s was mined and failed; run the command again to learn why", hash)
	}
	// What is read next must not come from a node that lags behind the receipt.
	_ = s.poll(ctx, func() (bool, error) {
		v, err := s.view(ctx)
		return err == nil && v.Number >= receipt.Block, err
	})
	return &Sent{hash, uint64(receipt.Gas)}, nil
}
