package chaintest

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"

	"exhibit/internal/base/endpoint"
	"exhibit/internal/testkit/corpus"
	"exhibit/verifier/chain"
)

// A Call is one JSON-RPC request to a proxy.
type Call struct {
	Method, Body string

	ctx  context.Context
	node endpoint.Endpoint
}

// Forward gets the node's own reply to Body.
func (c Call) Forward() string {
	_, reply, _ := c.node.Post(c.ctx, "application/json", []byte(c.Body), chain.MaxReply)
	return string(reply)
}

// A Meddler answers in a node's place. With the status 0 the connection is dropped. A reply
// with the id 1 gets that of the request.
type Meddler func(Call) (status int, reply string)

// A Proxy is an endpoint that any page may call.
type Proxy struct {
	*httptest.Server
	Endpoint endpoint.Endpoint
}

// NewProxy starts one. The caller must Close it.
func NewProxy(node endpoint.Endpoint, meddle Meddler) *Proxy {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Access-Control-Allow-Origin", "*")
		w.Header().Set("Access-Control-Allow-Headers", "content-type")
		body, _ := io.ReadAll(r.Body)
		var call struct{ Method string }
		if json.Unmarshal(body, &call) != nil {
			return
		}
		status, reply := meddle(Call{call.Method, string(body), r.Context(), node})
		if status == 0 {
			panic(http.ErrAbortHandler)
		}
		w.WriteHeader(status)
		_, _ = io.WriteString(w, corpus.InReplyTo(string(body), reply))
	}))
	e, _ := endpoint.Parse(server.URL) // httptest gives a well-formed one
	return &Proxy{server, e}
}

// Answering gives one reply to a method, or to every method if that is "".
func Answering(method string, status int, reply string) Meddler {
	return func(c Call) (int, string) {
		if method == "" || c.Method == method {
			return status, reply
		}
		return http.StatusOK, c.Forward()
	}
}

// Result is a reply with that JSON as its result.
func Result(text string) string { return `{"jsonrpc":"2.0","id":1,"result":` + text + `}` }

// Error is a reply with an error.
func Error(code int, message string) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","id":1,"error":{"code":%d,"message":%q}}`, code, message)
}
