// Package protocol is what the module does: a request and a file go in, and a
// report and its rendering come out. It is plain Go, so the same code can be
// run natively and compared with the module.
package protocol

import (
	"errors"
	"fmt"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"exhibit/bundle"
	"exhibit/internal/base/display"
	"exhibit/site/document"
	"exhibit/site/report"
	"exhibit/verifier"
	"exhibit/verifier/chain"
	"exhibit/verifier/cover"
	"exhibit/verifier/derive"
	"exhibit/verifier/timestamp"
	"exhibit/verifier/trust"
)

// A Request asks for a file to be checked or, with Examine, Ask or Replies, for
// more about the file that was checked last.
type Request struct {
	// Name is the file's, if it has one.
	Name string `json:"name"`
	// Trust, Policy and Authorities are the contents of the reader's files, or empty.
	Authorities []byte `json:"authorities"`
	Trust       []byte `json:"trust"`
	Policy      []byte `json:"policy"`
	// Origin says how Trust reached the reader, where that is a cover sheet or a fingerprint.
	Origin cover.Origin `json:"origin,omitzero"`
	// Now is the reader's clock in Unix seconds, and Zone its seconds east of UTC.
	Now           int64 `json:"now"`
	Zone          int   `json:"zone"`
	AllowWithheld bool  `json:"allowWithheld"`
	BundleOnly    bool  `json:"bundleOnly"`
	// KeepInquiry says that only the reader's settings have changed, so that what a chain said of this file still counts.
	KeepInquiry bool `json:"keepInquiry"`
	// Scripts has the digests that a page's scripts must have. Without it no page is compared with its bundle.
	Scripts *document.Scripts `json:"scripts,omitzero"`
	Examine *Examination      `json:"examine,omitzero"`
	// Ask starts an inquiry of a chain, and Replies answer its last requests.
	Ask     *report.Asked `json:"ask,omitzero"`
	Replies []chain.Reply `json:"replies,omitempty"`
	// Audit is a request of the command line's, and excludes all the others.
	Audit *Audit `json:"audit,omitzero"`
}

// A Response has one of Error, for a request that could not be carried out,
// Requests, which the host must send and bring the replies to, and HTML.
type Response struct {
	Requests []chain.Request  `json:"requests,omitempty"`
	Error    string           `json:"error,omitzero"`
	State    report.State     `json:"state,omitzero"`
	Title    string           `json:"title,omitzero"`
	HTML     string           `json:"html,omitzero"`
	Report   *verifier.Report `json:"report,omitzero"`
	// Excluded has the records that the reader has set aside, and Lost the findings that fall with them.
	Excluded []int `json:"excluded,omitempty"`
	Lost     []int `json:"lost,omitempty"`
	Step     *Step `json:"step,omitzero"`
	// Quote is for an examiner's draft.
	Quote *report.DraftQuote `json:"quote,omitzero"`
}

// A Handler remembers the file that it checked last.
type Handler struct {
	file    []byte
	options verifier.Options
	// sheet, if set, stands in place of the options' keys.
	sheet   *cover.Sheet
	origin  cover.Origin
	view    report.View
	desk    desk
	inquiry finishedInquiry
	auditor auditor
}

// Handle takes a Request and returns a Response, both as JSON.
func (h *Handler) Handle(request, file []byte) []byte {
	response, err := h.handle(request, file)
	if err != nil {
		response = &Response{Error: display.Visible(err.Error())}
	}
	encoded, err := json.Marshal(response, jsontext.AllowInvalidUTF8(true))
	if err != nil {
		return []byte(`{"error":"the report could not be written"}`)
	}
	return encoded
}

func (h *Handler) handle(request, file []byte) (*Response, error) {
	var r Request
	if err := json.Unmarshal(request, &r, json.RejectUnknownMembers(true), jsontext.AllowInvalidUTF8(true)); err != nil {
		return nil, fmt.Errorf("the request is malformed: %w", err)
	}
	switch {
	case r.Examine != nil:
		return h.examine(r.Examine, file)
	case r.Audit != nil:
		return h.auditor.handle(r.Audit, file)
	case r.Ask != nil:
		return h.ask(r.Ask)
	case len(r.Replies) > 0:
		return h.proceed(r.Replies)
	}
	inquiry := h.inquiry
	if *h = (Handler{}); r.KeepInquiry {
		h.inquiry = inquiry
	}
	sheet, err := cover.Parse(r.Trust)
	if err != nil {
		return nil, err
	} else if sheet != nil {
		r.Trust = nil
	}
	o, err := r.options()
	if err != nil {
		return nil, err
	}
	if cover.IsSheet(file) {
		return nil, errors.New("that is a cover sheet. Give it under step 2, and the case that it is for under step 1")
	}
	h.file, h.options, h.sheet, h.origin = file, o, sheet, r.Origin
	h.view = report.View{Checked: report.Checked{Name: r.Name, SHA256: bundle.Sum(file), At: o.Now.UTC()}}
	if h.inquiry.file == h.view.Checked.SHA256 {
		h.options.Chain, h.view.Asked = h.inquiry.answers, h.inquiry.asked
	}
	return h.check(), nil
}

// CheckSelf checks the bundle in the page that asks, and returns the state, the
// title and the HTML, with a line feed between them. None of it is JSON, so that
// a long page need not be escaped and read back. alone and declaration are those of
// [report.View]. saved marks a browser's saved copy, and text is what any other page said as it arrived.
func (h *Handler) CheckSelf(text, file []byte, now time.Time, alone, declaration, saved bool) []byte {
	*h = Handler{
		// A script cannot read the bytes of the page that it runs in, only the bundle and the text there.
		file: file, options: verifier.Options{Now: now, BundleOnly: true},
		view: report.View{Self: true, Alone: alone, Declaration: declaration, Checked: report.Checked{At: now.UTC()}},
	}
	h.verify()
	if saved {
		h.view.Arrived = report.Saved
	} else if !h.view.Said(text) {
		h.view.Arrived = report.Edited
	}
	r := h.render()
	return []byte(string(r.State) + "\n" + r.Title + "\n" + r.HTML)
}

func (h *Handler) check() *Response {
	h.verify()
	return h.render()
}

func (h *Handler) verify() {
	if h.desk = (desk{}); h.sheet != nil {
		h.view.Report, h.view.Cover = h.sheet.Verify(h.file, h.options, h.origin)
	} else {
		h.view.Report = verifier.Verify(h.file, h.options)
	}
}

func (h *Handler) render() *Response {
	v := &h.view
	return &Response{State: v.State(), Title: v.Title(), HTML: report.HTML(v.Body()), Report: v.Report}
}

func (r *Request) options() (o verifier.Options, err error) {
	o = verifier.Options{Name: r.Name, Now: time.Unix(r.Now, 0), AllowWithheld: r.AllowWithheld, BundleOnly: r.BundleOnly}
	if r.Scripts != nil {
		o.Renderer = rendererOf(*r.Scripts)
	}
	if len(r.Trust) > 0 {
		if o.Trust, err = trust.Parse(r.Trust, time.FixedZone("", r.Zone)); err != nil {
			return o, fmt.Errorf("what you gave under step 2 is no cover sheet or fingerprint, and cannot be read as a key: %w", err)
		}
	}
	if len(r.Authorities) > 0 {
		if o.Authorities, err = timestamp.ParseRoots(r.Authorities); err != nil {
			return o, fmt.Errorf("the authority's certificate cannot be read: %w", err)
		}
	}
	if len(r.Policy) > 0 {
		p, err := verifier.ReadPolicy(r.Policy)
		if err != nil {
			return o, fmt.Errorf("the policy cannot be read: %w", err)
		}
		o.Policies = []*derive.Policy{p}
	}
	return o, nil
}
