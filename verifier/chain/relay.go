package chain

import (
	"bytes"
	"cmp"
	"encoding/hex"
	"regexp"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// A relay lets readers use a publisher's provider without seeing its key. These
// are its rules, kept beside the requests that they have to admit.

const relayNote = " (the publisher's own relay, not an independent witness)"

// MaxRequest bounds the body of a [Request].
const MaxRequest = 1024 + 4*len(Hash{})*SlotsPerCall

// A Relay admits the requests that an inquiry makes about one deployment.
type Relay struct{ forms *regexp.Regexp }

// NewRelay returns the rules for a relay to that contract.
func NewRelay(contract Address) *Relay {
	const number = `0x[0-9a-f]{1,14}`
	return &Relay{regexp.MustCompile(`^\{"jsonrpc":"2\.0","id":[0-9]{1,10},"method":"(?:` +
		`eth_chainId","params":\[` +
		`|eth_getBlockByNumber","params":\["(?:latest|finalized|` + number + `)",false` +
		`|eth_getTransactionReceipt","params":\["0x[0-9a-f]{64}"` +
		`|eth_call","params":\[\{"to":"0x` + hex.EncodeToString(contract[:]) + `","data":"0x([0-9a-f]+)"(?:,"input":"0x([0-9a-f]+)")?\},"` + number + `"` +
		`)\]\}$`)}
}

// Admits goes by the exact bytes, so that no provider can read a second method
// or a batch into a request that was parsed here as harmless.
func (r *Relay) Admits(body []byte) bool {
	match := r.forms.FindSubmatch(body)
	if match == nil || match[1] == nil {
		return match != nil
	}
	data, err := hex.AppendDecode(nil, match[1])
	size := len(data) - len(readHead(0))
	slots := size / len(Hash{})
	// A node goes by either name, so the one that is not looked at must say the same.
	if match[2] != nil && !bytes.Equal(match[1], match[2]) {
		return false
	}
	return err == nil && size%len(Hash{}) == 0 && 0 < slots && slots <= SlotsPerCall && bytes.HasPrefix(data, readHead(slots))
}

// Relayed returns a provider's reply to an admitted request, or to none, with a relay's mark.
// Of an error it keeps only what an inquiry reads, since the provider's words may repeat its key.
func Relayed(request, provided []byte) []byte {
	const internalError = -32603
	var reply rpcReply
	id := cmp.Or(idOf(string(request)), "null")
	switch {
	case json.Unmarshal(provided, &reply) != nil || reply.Result == nil && reply.Error == nil:
		reply = rpcReply{Error: &rpcError{Code: internalError}}
	case reply.Error == nil && string(reply.ID) != id:
		reply = rpcReply{Error: &rpcError{Code: internalError, Message: saysMixedUp[0]}}
	}
	if e := reply.Error; e != nil {
		reply.Result, e.Message = nil, cmp.Or(e.mention(slices.Concat(saysLimited, saysPruned, saysLagging, saysKeyed, saysMixedUp, saysTwice)), "the relay has no result")
	}
	reply.Version, reply.ID, reply.Relay = "2.0", jsontext.Value(id), true
	marked, _ := json.Marshal(reply) // what was decoded encodes
	return marked
}
