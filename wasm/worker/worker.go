// Package worker is the verifier as a plain [http.Handler], and a relay to a
// publisher's provider. wasm/worker/main builds it for Cloudflare Workers.
//
// It keeps nothing and logs nothing. Nothing in a request can change whom it
// trusts or where it connects.
//
// The relay admits only the verifier's own calls, byte for byte: eth_chainId,
// eth_getBlockByNumber, eth_getTransactionReceipt, and eth_call of read(bytes32[])
// for up to 256 slots of the one contract. Anything else gets 403. It reads at most 4 MiB
// of a reply. Of an error it passes on only the code and a known cause, since a
// provider's message can repeat the key.
//
// Any Go server can serve the handler. Only main/adapter.go and index.mjs know of Cloudflare.
package worker

import (
	"errors"
	"fmt"
	"io"
	"net/http"
)

// New returns the handler for the settings that getenv gives. wrangler.toml lists
// them. The error names a setting and never quotes one that can hold a secret.
func New(getenv func(name string) string) (http.Handler, error) {
	s, err := readSettings(getenv)
	if err != nil {
		return nil, err
	}
	mux := http.NewServeMux()
	route := func(path string, serve http.HandlerFunc) {
		mux.HandleFunc("POST "+path, serve)
		mux.HandleFunc("OPTIONS "+path, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Access-Control-Allow-Methods", http.MethodPost)
			w.Header().Set("Access-Control-Allow-Headers", "Content-Type")
			w.WriteHeader(http.StatusNoContent)
		})
	}
	if s.options.Trust != nil {
		route("/verify", s.verify)
	}
	if s.relay != nil {
		route("/rpc", s.forward)
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		// A page that was opened from disk has no origin to allow by name.
		w.Header().Set("Access-Control-Allow-Origin", "*")
		w.Header().Set("Cache-Control", "no-store")
		w.Header().Set("X-Content-Type-Options", "nosniff")
		mux.ServeHTTP(w, r)
	}), nil
}

// readBody returns the status to refuse with, or 0.
func readBody(w http.ResponseWriter, r *http.Request, limit int) ([]byte, int, error) {
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, int64(limit)))
	if _, over := errors.AsType[*http.MaxBytesError](err); over {
		return nil, http.StatusRequestEntityTooLarge, fmt.Errorf("the body is larger than the limit of %d bytes", limit)
	}
	if err != nil {
		return nil, http.StatusBadRequest, errors.New("the body did not arrive whole")
	}
	return body, 0, nil
}

func respond(w http.ResponseWriter, status int, json []byte) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_, _ = w.Write(json) // a reader who has gone cannot be told
}
