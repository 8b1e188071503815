package protocol

import (
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"exhibit/bundle"
	"exhibit/site/report"
	"exhibit/verifier/chain"
)

const mostEndpoints = 8

// A finishedInquiry outlasts a change of the reader's key or options. Otherwise a copy that a chain
// has contradicted would be confirmed as soon as the reader gave its sealer's key.
type finishedInquiry struct {
	file    bundle.Digest
	asked   *report.Asked
	answers *chain.Inquiry
}

// ask starts an inquiry about the file that was checked last.
func (h *Handler) ask(asked *report.Asked) (*Response, error) {
	r := h.view.Report
	if r == nil || r.Bundle == nil {
		return nil, errors.New("no case is open")
	}
	w, err := witnesses(asked)
	if err != nil {
		return nil, err
	}
	var claims []*chain.Claim
	if r.Anchor != nil {
		claims = r.Anchor.Claims
	}
	h.options.Chain, h.view.Asked = chain.NewInquiry(w), asked
	h.options.Chain.Judge(chain.SubjectOf(r.Bundle), claims)
	return h.proceed(nil)
}

// proceed returns more requests or, once there are none, the file checked again.
func (h *Handler) proceed(replies []chain.Reply) (*Response, error) {
	q := h.options.Chain
	if q == nil {
		return nil, errors.New("no chain is being asked")
	}
	for _, reply := range replies {
		q.Take(reply)
	}
	if requests := q.Requests(); len(requests) > 0 {
		return &Response{Requests: requests}, nil
	}
	h.inquiry = finishedInquiry{h.view.Checked.SHA256, h.view.Asked, q}
	return h.check(), nil
}

func witnesses(asked *report.Asked) (w chain.Witnesses, err error) {
	asked.Contract, asked.BlockHash = strings.TrimSpace(asked.Contract), strings.TrimSpace(asked.BlockHash)
	switch {
	case len(asked.Endpoints) == 0 && asked.BlockHash == "":
		return w, errors.New("give an address to ask, or the hash of a block")
	case len(asked.Endpoints) > mostEndpoints:
		return w, fmt.Errorf("give at most %d addresses", mostEndpoints)
	}
	for i, text := range asked.Endpoints {
		// A page's own policy allows no others: over plain HTTP, anyone on the way could answer.
		u, err := url.Parse(text)
		if err != nil || u.Host == "" || u.Scheme != "https" && (u.Scheme != "http" || !slices.Contains(report.LocalHosts, u.Hostname())) {
			return w, fmt.Errorf("address %d must start with https://, or with http:// for this computer", i+1)
		}
		w.Endpoints = append(w.Endpoints, u.Host)
	}
	if asked.Contract != "" {
		if err := w.Contract.UnmarshalText([]byte(asked.Contract)); err != nil {
			return w, fmt.Errorf("the contract: %w", err)
		}
	}
	if asked.BlockHash != "" {
		w.Blocks = make([]chain.Hash, 1)
		if err := w.Blocks[0].UnmarshalText([]byte(asked.BlockHash)); err != nil {
			return w, fmt.Errorf("the block: %w", err)
		}
	}
	return w, nil
}
