package protocol

import (
	"context"
	"crypto/x509"
	"errors"
	"fmt"
	"strings"
	"time"

	"exhibit/bundle"
	"exhibit/site/document"
	"exhibit/verifier"
	"exhibit/verifier/chain"
	"exhibit/verifier/derive"
	"exhibit/verifier/trust"
)

// An Audit is one step of checking many files and sites for one reader, with no
// rendering. It has one of its fields. A host gives the Reader first, and after
// File or Site it answers each [Need] with a Given until a [Step] has the report.
type Audit struct {
	Reader *Reader `json:"reader,omitzero"`
	// File is the name of the bundle or page that comes with the request.
	File  *string `json:"file,omitzero"`
	Site  *Site   `json:"site,omitzero"`
	Given *Given  `json:"given,omitzero"`
	// Chain has the replies to the last requests, or none, and asks for the next.
	Chain *[]chain.Reply `json:"chain,omitzero"`
}

// A Reader is [verifier.Options] in a form that can be sent.
type Reader struct {
	Trust         trust.Signers    `json:"trust"`
	Now           time.Time        `json:"now"`
	Witnesses     *chain.Witnesses `json:"witnesses,omitzero"`
	Authorities   [][]byte         `json:"authorities"`
	Policies      [][]byte         `json:"policies"`
	Require       []string         `json:"require"`
	AllowWithheld bool             `json:"allowWithheld"`
	BundleOnly    bool             `json:"bundleOnly"`
	Scripts       document.Scripts `json:"scripts"`
}

// A Site has what [verifier.SiteOptions] add. Listed is false if its files cannot be listed.
type Site struct {
	Verifier bundle.Digest `json:"verifier"`
	Since    *bundle.Tree  `json:"since,omitzero"`
	AtOnce   int           `json:"atOnce"`
	Listed   bool          `json:"listed"`
}

// A Step answers an Audit.
type Step struct {
	Needs []Need `json:"needs,omitempty"`
	// Done of the site's Total cases are checked.
	Done  int `json:"done,omitzero"`
	Total int `json:"total,omitzero"`

	File  *verifier.Report      `json:"file,omitzero"`
	Site  *verifier.SiteReport  `json:"site,omitzero"`
	Cases []verifier.FileReport `json:"cases,omitempty"`
}

// ReaderOf returns the options as a host sends them.
func ReaderOf(o verifier.Options, scripts document.Scripts) *Reader {
	r := &Reader{Trust: o.Trust, Now: o.Now.UTC(), Require: o.Require, AllowWithheld: o.AllowWithheld, BundleOnly: o.BundleOnly, Scripts: scripts}
	if o.Chain != nil {
		r.Witnesses = new(o.Chain.Witnesses())
	}
	for _, c := range o.Authorities {
		r.Authorities = append(r.Authorities, c.Raw)
	}
	for _, p := range o.Policies {
		r.Policies = append(r.Policies, p.Canonical())
	}
	return r
}

func (r *Reader) options() (*verifier.Options, error) {
	o := &verifier.Options{Trust: r.Trust, Now: r.Now, Require: r.Require, AllowWithheld: r.AllowWithheld, BundleOnly: r.BundleOnly}
	o.Renderer = rendererOf(r.Scripts)
	if r.Witnesses != nil {
		o.Chain = chain.NewInquiry(*r.Witnesses)
	}
	for _, der := range r.Authorities {
		c, err := x509.ParseCertificate(der)
		if err != nil {
			return nil, fmt.Errorf("the authority's certificate cannot be read: %w", err)
		}
		o.Authorities = append(o.Authorities, c)
	}
	for _, text := range r.Policies {
		p, err := derive.ParsePolicy(text)
		if err != nil {
			return nil, fmt.Errorf("the policy cannot be read: %w", err)
		}
		o.Policies = append(o.Policies, p)
	}
	return o, nil
}

func rendererOf(scripts document.Scripts) document.Renderer {
	return document.Renderer{Scripts: func() document.Scripts { return scripts }}
}

// An auditor runs one job at a time.
type auditor struct {
	options *verifier.Options
	job     *job
}

func (a *auditor) handle(r *Audit, file []byte) (_ *Response, err error) {
	switch {
	case a.job != nil && r.Given != nil:
		if err := a.job.give(r.Given, file); err != nil {
			return nil, err
		}
	case a.job != nil:
		return nil, errors.New("a check is under way")
	case r.Reader != nil:
		a.options, err = r.Reader.options()
		return new(Response), err
	case a.options == nil:
		return nil, errors.New("no reader was given")
	case r.Chain != nil && a.options.Chain != nil:
		for _, reply := range *r.Chain {
			a.options.Chain.Take(reply)
		}
		return &Response{Requests: a.options.Chain.Requests()}, nil
	case r.File != nil:
		a.job = start(func(j *job) *Step { return j.checkFile(*r.File, file, *a.options) })
	case r.Site != nil:
		a.job = start(func(j *job) *Step { return j.checkSite(r.Site, *a.options) })
	default:
		return nil, errors.New("the request asks for nothing that can be done now")
	}
	step, finished := a.job.step()
	if finished {
		a.job = nil
	}
	return &Response{Step: step}, nil
}

func (j *job) checkFile(name string, file []byte, o verifier.Options) *Step {
	o.Name = name
	o.Asset = func(path string) (d bundle.Digest, err error) {
		given, err := j.need(NeedDigest, path)
		copy(d[:], given)
		return d, err
	}
	return &Step{File: verifier.Verify(file, o)}
}

func (j *job) checkSite(s *Site, o verifier.Options) *Step {
	files := verifier.Files{Read: func(name string) ([]byte, error) {
		data, err := j.need(NeedFile, name)
		if err != nil {
			return nil, err
		}
		return data, nil
	}}
	if s.Listed {
		files.List = func() ([]string, error) {
			list, err := j.need(NeedList, "")
			return strings.FieldsFunc(string(list), func(r rune) bool { return r == 0 }), err
		}
	}
	renderer := o.Renderer.(document.Renderer)
	renderer.Verifier = func() bundle.Digest { return s.Verifier }
	o.Renderer = renderer
	// The only error is the context's.
	r, _ := verifier.VerifyFiles(context.Background(), files, verifier.SiteOptions{
		Options: o, Since: s.Since, AtOnce: s.AtOnce,
		Verifier: renderer.Verifier,
		Progress: func(total int) { j.total.Store(int64(total)); j.done.Add(1) },
	})
	return &Step{Site: r, Cases: r.Cases}
}
