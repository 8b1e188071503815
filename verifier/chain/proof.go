package chain

import (
	"errors"

	"github.com/ethereum/go-ethereum/rlp"
)

// A Proof shows what a contract's storage held in one block. It needs no node,
// so it outlives the network. Anyone can invent a header, though: it shows only
// "in the block with this hash".
type Proof struct {
	// Header is the block's, as RLP. It is hashed raw, so it may have any number of fields.
	Header []byte `json:"header"`
	// Account and Storage are the trie nodes on the way, each once.
	Account [][]byte `json:"account"`
	Storage [][]byte `json:"storage"`
}

// A Block is as much of a header as matters here.
type Block struct {
	Number uint64 `json:"number"`
	Hash   Hash   `json:"hash"`
	// Time is in Unix seconds.
	Time uint64 `json:"time"`
}

var errBadHeader = errors.New("its block header is malformed")

func readHeader(raw []byte) (b Block, stateRoot Hash, err error) {
	const stateRootAt, numberAt, timeAt, fewest = 3, 8, 11, 15
	fields, err := listOf(raw)
	if err != nil || len(fields) < fewest {
		return b, stateRoot, errBadHeader
	}
	stateRoot, rootOK := fields[stateRootAt].padded()
	number, numberOK := fields[numberAt].padded()
	time, timeOK := fields[timeAt].padded()
	b = Block{Number: number.field(0, 5), Hash: keccak(raw), Time: time.field(0, 5)}
	if !rootOK || !numberOK || !timeOK || word(b.Number) != number || word(b.Time) != time {
		return b, stateRoot, errBadHeader
	}
	return b, stateRoot, nil
}

// Read calls use with the contract's storage, as far as the proof covers it.
// It is an error for use to ask for more than that, since a missing slot must not pass for an
// empty one. So is a node that it leaves unused, in which anything could be carried.
func (p *Proof) Read(contract Address, use func(Storage)) (Block, error) {
	trimmed := *p
	block, err := trimmed.Trim(contract, use)
	if err == nil && (len(trimmed.Account) != len(p.Account) || len(trimmed.Storage) != len(p.Storage)) {
		err = errors.New("it holds nodes that prove nothing")
	}
	return block, err
}

// Trim is like Read, but drops the nodes that are repeated or unused.
func (p *Proof) Trim(contract Address, use func(Storage)) (Block, error) {
	block, stateRoot, err := readHeader(p.Header)
	if err != nil {
		return block, err
	}
	accounts, slots := newNodeSet(p.Account), newNodeSet(p.Storage)
	encoded, _ := accounts.get(stateRoot, keccak(contract[:]))
	account, err := listOf(encoded)
	const storageRootAt = 2 // after the nonce and the balance
	if err != nil || len(account) <= storageRootAt || len(account[storageRootAt].content) != len(Hash{}) {
		return block, errBadProof
	}
	use(func(slot Hash) (Hash, bool) {
		w, slotErr := wordIn(slots, Hash(account[storageRootAt].content), slot)
		if slotErr != nil {
			err = errBadProof
		}
		return w, slotErr == nil
	})
	p.Account, p.Storage = accounts.used, slots.used
	return block, err
}

func wordIn(slots *nodeSet, root, slot Hash) (Hash, error) {
	encoded, err := slots.get(root, keccak(slot[:]))
	if encoded == nil {
		return Hash{}, err
	}
	kind, content, _, err := rlp.Split(encoded)
	w, ok := item{kind, content}.padded()
	if err != nil || !ok {
		return w, errBadProof
	}
	return w, nil
}
