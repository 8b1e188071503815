package contracts

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"strings"

	"github.com/ethereum/go-ethereum/common/hexutil"

	"exhibit/verifier/chain"
)

// go-ethereum's client is not used, because over HTTP it takes any reply for the one that it is waiting for.

type rpcRequest struct {
	Version string `json:"jsonrpc"`
	ID      uint32 `json:"id"`
	Method  string `json:"method"`
	Params  []any  `json:"params"`
}

type rpcError struct {
	Message string `json:"message"`
	Data    any    `json:"data"`
}

var errBothNames = errors.New(`it does not take a call's bytes as both "data" and "input"`)

// call decodes a method's result into result, unless that is nil.
func (n *Node) call(ctx context.Context, result any, method string, args ...any) error {
	id := n.calls.Add(1)
	request, err := json.Marshal(rpcRequest{"2.0", id, method, append([]any{}, args...)})
	if err != nil {
		return err
	}
	status, body, err := n.endpoint.Post(ctx, "application/json", request, chain.MaxReply)
	if err != nil {
		return err
	}
	var reply struct {
		ID, Result json.RawMessage
		Error      *rpcError
	}
	switch err = json.Unmarshal(body, &reply); {
	case err == nil && reply.Error != nil:
		return n.explain(method, status, reply.Error)
	case status != http.StatusOK:
		err = fmt.Errorf("it answered %s with the HTTP status %d", method, status)
	case err != nil || reply.Result == nil:
		err = fmt.Errorf("its reply to %s is not one of JSON-RPC", method)
	case string(reply.ID) != strconv.FormatUint(uint64(id), 10):
		err = fmt.Errorf("it was asked %s, and its reply is to another request", method)
	case result != nil:
		err = json.Unmarshal(reply.Result, result)
	}
	return n.endpoint.Blame(err)
}

// explain keeps a provider's words, which say more than its status does of a key or a plan that it wants.
func (n *Node) explain(method string, status int, e *rpcError) error {
	switch refusal := refusalIn(e); {
	case refusal != "":
		return refusal
	case strings.Contains(fmt.Sprint(e.Message, e.Data), chain.RefusesBothNames):
		return fmt.Errorf("%s: %w", n.endpoint, errBothNames)
	case status != http.StatusOK:
		return n.endpoint.Blame(fmt.Errorf("it answered %s with the HTTP status %d: %s", method, status, e.Message))
	}
	return n.endpoint.Blame(errors.New(e.Message))
}

// simulate runs a call in the view's block. The specification names its bytes "input", and older
// nodes know only "data". A few take one for the other's alias, and refuse to be given both.
func (v view) simulate(ctx context.Context, result any, method string, call map[string]any, data hexutil.Bytes) error {
	if call["data"] = data; !v.dataAlone.Load() {
		call["input"] = data
		if err := v.call(ctx, result, method, call, v.Number); !errors.Is(err, errBothNames) {
			return err
		}
		delete(call, "input")
		v.dataAlone.Store(true)
	}
	return v.call(ctx, result, method, call, v.Number)
}
