package worker

import (
	"net/http"

	"exhibit/verifier/chain"
)

// forward sends on the body alone: no header, address or cookie of the reader's
// reaches the provider, and none of the provider's comes back.
func (s *settings) forward(w http.ResponseWriter, r *http.Request) {
	body, status, err := readBody(w, r, chain.MaxRequest)
	if err == nil && !s.relay.Admits(body) {
		status = http.StatusForbidden
	}
	var admitted, reply []byte
	if status == 0 {
		admitted = body
		status, reply, _ = s.provider.Post(r.Context(), "application/json", body, chain.MaxReply)
		if status != http.StatusOK && status != http.StatusTooManyRequests {
			status = http.StatusBadGateway
		}
	}
	respond(w, status, chain.Relayed(admitted, reply))
}
