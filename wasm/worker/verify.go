package worker

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"time"

	"exhibit/bundle"
	"exhibit/internal/base/endpoint"
	"exhibit/site/document"
	"exhibit/verifier"
	"exhibit/verifier/chain"
	"exhibit/wasm"
)

// A report has the shape of "exhibit verify --json".
type report struct {
	Result verifier.Result       `json:"result"`
	Cases  []verifier.FileReport `json:"cases"`
	Sites  []struct{}            `json:"sites"`
}

// The Worker is given no site, and so needs no digest of verify.html.
var renderer = document.Renderer{Scripts: wasm.Scripts}

// verify answers 200 only for a pass, so that a caller who reads no further is not misled.
func (s *settings) verify(w http.ResponseWriter, r *http.Request) {
	name := cmp.Or(r.URL.Query().Get("name"), "upload")
	file, status, err := readBody(w, r, s.limit)
	if err == nil && unpacksToMore(file, uint64(s.limit)) {
		status, err = http.StatusRequestEntityTooLarge, fmt.Errorf("the bundle unpacks to more than the limit of %d bytes", s.limit)
	}
	var found *verifier.Report
	if err != nil {
		found = verifier.Unreadable(err)
	} else if found, status = s.check(r, name, file), http.StatusOK; found.Result != verifier.Pass {
		status = http.StatusUnprocessableEntity
	}
	text, err := json.Marshal(report{found.Result, []verifier.FileReport{{Path: name, Report: found}}, []struct{}{}})
	if err != nil {
		http.Error(w, "the report could not be written", http.StatusInternalServerError)
		return
	}
	respond(w, status, append(text, '\n'))
}

func (s *settings) check(r *http.Request, name string, file []byte) *verifier.Report {
	o := s.options
	o.Name, o.Now, o.Renderer = name, time.Now(), renderer
	// As with --contract, naming a deployment requires an anchor, unless it was named for the relay.
	if len(s.endpoints) > 0 || s.contract != (chain.Address{}) && s.relay == nil {
		witnesses := chain.Witnesses{Contract: s.contract}
		for _, e := range s.endpoints {
			witnesses.Endpoints = append(witnesses.Endpoints, e.String())
		}
		o.Chain = chain.NewInquiry(witnesses)
		// The first check notes what to ask. A file that does not open raises no question.
		if first := verifier.Verify(file, o); first.Bundle == nil {
			return first
		}
		if err := endpoint.Ask(r.Context(), o.Chain, s.endpoints); err != nil {
			return verifier.Unreadable(err)
		}
	}
	return verifier.Verify(file, o)
}

// unpacksToMore goes by the stated sizes, which package bundle holds each member to.
func unpacksToMore(file []byte, limit uint64) bool {
	if bundle.IsPage(file) {
		file, _ = bundle.BundleIn(file) // the verifier reports any fault
	}
	return bundle.UnpackedSize(file) > limit
}
