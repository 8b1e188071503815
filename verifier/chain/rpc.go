package chain

import (
	"encoding/binary"
	"fmt"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// A Request is a JSON-RPC call, to be sent by HTTP POST.
type Request struct {
	// Endpoint is an index into the names that the inquiry was made with.
	Endpoint int    `json:"endpoint"`
	Body     string `json:"body"`
}

// A Reply is what came back. Status is HTTP's, and 0 if nothing did.
type Reply struct {
	Request
	Status int    `json:"status"`
	Result string `json:"result"`
}

// MaxReply bounds what a host need read of a reply.
const MaxReply = 4 << 20

const requestStart = `{"jsonrpc":"2.0","id":`

// requestBody derives the request's id from its method and parameters. If a cache or a proxy mixes two
// replies up, the wrong one then has the wrong id. The id has 31 bits, which every node accepts.
func requestBody(method, params string) string {
	sum := keccak([]byte(method + params))
	return fmt.Sprintf(`%s%d,"method":"%s","params":[%s]}`, requestStart, binary.BigEndian.Uint32(sum[:])>>1, method, params)
}

// idOf returns the id of a body that requestBody made.
func idOf(body string) string {
	id, _, _ := strings.Cut(strings.TrimPrefix(body, requestStart), ",")
	return id
}

type quantity uint64

func (q *quantity) UnmarshalText(text []byte) error {
	n, err := strconv.ParseUint(strings.TrimPrefix(string(text), "0x"), 16, 53)
	*q = quantity(n)
	return err
}

const troubleMalformed = "its reply is not what was asked for"

type rpcReply struct {
	Version string         `json:"jsonrpc"`
	ID      jsontext.Value `json:"id"`
	Result  jsontext.Value `json:"result,omitzero"`
	Error   *rpcError      `json:"error,omitzero"`
	Relay   bool           `json:"exhibitRelay"`
}

type rpcError struct {
	Code    int    `json:"code"`
	Message string `json:"message"`
}

// RefusesBothNames is in the error of a node that takes a call's bytes as "input" or as "data", but not as both.
const RefusesBothNames = "duplicate field"

// What nodes say in their errors, for the causes that a reader can act on.
var (
	saysLimited = []string{"rate limit", "too many", "usage limit"}
	saysKeyed   = []string{"free plan", "free tier", "paid plan", "api key", "unauthorized"}
	saysPruned  = []string{"missing trie node", "pruned", "historical state"}
	saysLagging = []string{"header not found", "unknown block", "block not found"}
	saysMixedUp = []string{"another request"}
	saysTwice   = []string{RefusesBothNames}
)

// mention returns the first of the phrases that the error has, or "".
func (e *rpcError) mention(phrases []string) string {
	for _, phrase := range phrases {
		if e != nil && strings.Contains(strings.ToLower(e.Message), phrase) {
			return phrase
		}
	}
	return ""
}

// result returns the reply's result, or says why there is none. It never repeats a server's words, which may hold the reader's API key.
// err is from decoding the reply. An error need not have the request's id, since it establishes nothing.
func (reply *rpcReply) result(id string, status int, err error) (result jsontext.Value, trouble string) {
	const limitExceeded = -32005 // EIP-1474
	switch {
	case status == 0:
		return nil, "it could not be reached, or did not answer in time"
	case status == 429, reply.Error != nil && reply.Error.Code == limitExceeded, reply.Error.mention(saysLimited) != "":
		return nil, "it is limiting requests; try again later"
	case reply.Error.mention(saysPruned) != "":
		return nil, "it no longer has the state that was asked for"
	case reply.Error.mention(saysLagging) != "":
		return nil, "one of its nodes lags behind the others; try again"
	case reply.Error.mention(saysKeyed) != "", status == 401, status == 402:
		return nil, "it wants a key or a paid plan for that"
	case reply.Error.mention(saysMixedUp) != "", status == 200 && err == nil && reply.Error == nil && reply.Result != nil && string(reply.ID) != id:
		return nil, "its reply is to another request"
	case status != 200:
		return nil, fmt.Sprintf("it answered with the HTTP status %d", status)
	case err != nil:
		return nil, troubleMalformed
	case reply.Error != nil:
		return nil, fmt.Sprintf("it answered with the error %d", reply.Error.Code)
	case reply.Result == nil || reply.Result.Kind() == 'n':
		return nil, "it gave an empty answer"
	}
	return reply.Result, ""
}
