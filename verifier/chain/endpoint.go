package chain

import (
	"bytes"
	"encoding/hex"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// An endpoint keeps what one node has answered. Whatever is asked of it and not
// yet known is noted, and goes out with the next round of requests.
type endpoint struct {
	name string
	// results has nil for a call that was sent and gave nothing.
	results map[string]jsontext.Value
	words   map[place]Hash
	// head is the block that every word is read in. Behind one URL there may be
	// several nodes, and "latest" would mix their states.
	head uint64
	// empty marks the addresses that have no code.
	empty map[Address]bool
	// trouble says why a call that was needed gave nothing. No more is then asked.
	trouble string
	// dataAlone is true once the node has refused a call that gave its bytes as both "data" and "input".
	dataAlone bool
	// relay is true once any reply has had a relay's mark.
	relay bool

	wanted      map[string]call
	wantedSlots map[Address]map[Hash]bool
	sent        map[string]call
}

type place struct {
	contract Address
	slot     Hash
}

type call struct {
	// optional is true if an honest node may lack the result, as with old blocks.
	optional bool
	contract Address
	slots    []Hash
	// twice is true if the call has its bytes as both "data" and "input".
	twice bool
}

func newEndpoint(name string) *endpoint {
	return &endpoint{
		name: name, results: map[string]jsontext.Value{}, words: map[place]Hash{}, empty: map[Address]bool{},
		wanted: map[string]call{}, wantedSlots: map[Address]map[Hash]bool{}, sent: map[string]call{},
	}
}

// ask decodes a call's result into v, if it is known.
func (e *endpoint) ask(v any, optional bool, method, params string) bool {
	body := requestBody(method, params)
	result, asked := e.results[body]
	if !asked {
		e.wanted[body] = call{optional: optional}
	}
	return result != nil && json.Unmarshal(result, v) == nil
}

func (e *endpoint) chain() (Chain, bool) {
	var id quantity
	ok := e.ask(&id, false, "eth_chainId", "")
	return Chain(id), ok
}

// block returns nil if the endpoint has not given it.
func (e *endpoint) block(tag string) *Block {
	var b struct {
		Number *quantity `json:"number"`
		Hash   Hash      `json:"hash"`
		Time   *quantity `json:"timestamp"`
	}
	if !e.ask(&b, tag != "latest", "eth_getBlockByNumber", `"`+tag+`",false`) || b.Number == nil || b.Time == nil || b.Hash == (Hash{}) {
		return nil
	}
	return &Block{uint64(*b.Number), b.Hash, uint64(*b.Time)}
}

func (e *endpoint) blockAt(number uint64) *Block { return e.block(fmt.Sprintf("%#x", number)) }

// logged reports whether a transaction in that block made the contract log a digest.
func (e *endpoint) logged(transaction Hash, block uint64, contract Address, digest Hash) bool {
	var receipt struct {
		Block quantity `json:"blockNumber"`
		Logs  []struct {
			Address Address `json:"address"`
			Topics  []Hash  `json:"topics"`
		} `json:"logs"`
	}
	if e.ask(&receipt, true, "eth_getTransactionReceipt", `"`+transaction.String()+`"`) && uint64(receipt.Block) == block {
		for _, log := range receipt.Logs {
			if log.Address == contract && slices.Contains(log.Topics, digest) {
				return true
			}
		}
	}
	return false
}

// storage gives the slots that are known, and notes the others as wanted. An anchor is read from the
// current state, since nodes drop old logs, transactions and states.
func (e *endpoint) storage(contract Address) Storage {
	return func(slot Hash) (Hash, bool) {
		w, known := e.words[place{contract, slot}]
		if !known && !e.empty[contract] {
			if e.wantedSlots[contract] == nil {
				e.wantedSlots[contract] = map[Hash]bool{}
			}
			e.wantedSlots[contract][slot] = true
		}
		return w, known
	}
}

// SlotsPerCall keeps a call within the gas and size that public endpoints allow.
const SlotsPerCall = 256

// arrayHead starts a lone bytes32[] in the contract ABI: an offset and a length.
func arrayHead(length int) []byte {
	offset, count := word(32), word(uint64(length))
	return slices.Concat(offset[:], count[:])
}

// readHead starts the call that reads that many slots.
func readHead(slots int) []byte {
	selector := keccak([]byte("read(bytes32[])"))
	return slices.Concat(selector[:4], arrayHead(slots))
}

// next returns the calls that are wanted, and counts them as sent.
func (e *endpoint) next() []string {
	for contract, wanted := range e.wantedSlots {
		sorted := slices.SortedFunc(maps.Keys(wanted), func(a, b Hash) int { return bytes.Compare(a[:], b[:]) })
		for slots := range slices.Chunk(sorted, SlotsPerCall) {
			data := readHead(len(slots))
			for _, slot := range slots {
				data = append(data, slot[:]...)
			}
			// The specification calls the bytes "input", and older nodes know only "data".
			fields := fmt.Sprintf(`"to":"%#x","data":"%#x"`, contract[:], data)
			if !e.dataAlone {
				fields += fmt.Sprintf(`,"input":"%#x"`, data)
			}
			e.wanted[requestBody("eth_call", fmt.Sprintf(`{%s},"%#x"`, fields, e.head))] = call{contract: contract, slots: slots, twice: !e.dataAlone}
		}
	}
	var bodies []string
	for body, c := range e.wanted {
		if _, asked := e.results[body]; !asked && e.trouble == "" {
			bodies, e.sent[body], e.results[body] = append(bodies, body), c, nil
		}
	}
	clear(e.wanted)
	clear(e.wantedSlots)
	slices.Sort(bodies)
	return bodies
}

func (e *endpoint) take(r Reply) {
	c, sent := e.sent[r.Body]
	if !sent {
		return
	}
	delete(e.sent, r.Body)
	var reply rpcReply
	err := json.Unmarshal([]byte(r.Result), &reply)
	e.relay = e.relay || reply.Relay
	if c.twice && reply.Error.mention(saysTwice) != "" {
		e.dataAlone = true // the slots are still unknown, and so are asked for again
		return
	}
	result, trouble := reply.result(idOf(r.Body), r.Status, err)
	if trouble == "" && c.slots != nil && !e.takeWords(c, result) {
		trouble = troubleMalformed
	}
	if e.results[r.Body] = result; !c.optional && e.trouble == "" {
		e.trouble = trouble
	}
}

func (e *endpoint) takeWords(c call, result jsontext.Value) bool {
	var text string
	if json.Unmarshal(result, &text) != nil {
		return false
	}
	if text == "0x" {
		e.empty[c.contract] = true
		return true
	}
	data, err := hex.DecodeString(strings.TrimPrefix(text, "0x"))
	data, isArray := bytes.CutPrefix(data, arrayHead(len(c.slots)))
	if err != nil || !isArray || len(data) != len(c.slots)*len(Hash{}) {
		return false
	}
	for i, slot := range c.slots {
		e.words[place{c.contract, slot}] = Hash(data[i*len(Hash{}):])
	}
	return true
}
