package harness

import (
	"context"
	"errors"
	"io/fs"
	"strings"
	"sync"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"exhibit/bundle"
	"exhibit/site/document"
	"exhibit/verifier"
	"exhibit/verifier/chain"
	"exhibit/wasm/protocol"
)

// An Auditor has the module check files and sites for one reader. It only
// carries bytes: every verdict is the module's. Calls may come at the same
// time, and take turns. After an error, every call gives that error.
type Auditor struct {
	mu     sync.Mutex
	module *Harness
	broken error
}

// Auditor gives the module its reader. o's Name, Asset and Renderer are not used:
// it renders by itself, and needs only the digests of the scripts that it is part of.
func (h *Harness) Auditor(ctx context.Context, o verifier.Options, scripts document.Scripts) (*Auditor, error) {
	if o.History != nil {
		return nil, errors.New("the module cannot consult a history")
	}
	a := &Auditor{module: h}
	_, err := a.send(ctx, protocol.Audit{Reader: protocol.ReaderOf(o, scripts)}, nil)
	return a, err
}

// File is [verifier.Verify].
func (a *Auditor) File(ctx context.Context, name string, data []byte, asset func(string) (bundle.Digest, error)) (*verifier.Report, error) {
	step, err := a.run(ctx, protocol.Audit{File: &name}, data, nil, func(n protocol.Need) ([]byte, error) {
		digest, err := asset(string(n.Name))
		return digest[:], err
	})
	if err != nil {
		return nil, err
	}
	return step.File, nil
}

// Site is [verifier.VerifyFiles]. o must have a Verifier, and its Options are not used.
func (a *Auditor) Site(ctx context.Context, files verifier.Files, o verifier.SiteOptions) (*verifier.SiteReport, error) {
	site := &protocol.Site{Verifier: o.Verifier(), Since: o.Since, AtOnce: o.AtOnce, Listed: files.List != nil}
	step, err := a.run(ctx, protocol.Audit{Site: site}, nil, o.Progress, func(n protocol.Need) ([]byte, error) {
		if n.Kind == protocol.NeedList {
			names, err := files.List()
			return []byte(strings.Join(names, "\x00")), err
		}
		return files.Read(string(n.Name))
	})
	if err != nil {
		return nil, err
	}
	step.Site.Cases = step.Cases
	return step.Site, nil
}

// Ask carries the module's requests about all that it has checked, until it has no more.
func (a *Auditor) Ask(ctx context.Context, carry func([]chain.Request) []chain.Reply) error {
	a.mu.Lock()
	defer a.mu.Unlock()
	for replies := []chain.Reply{}; ; {
		r, err := a.send(ctx, protocol.Audit{Chain: &replies}, nil)
		if err != nil || len(r.Requests) == 0 {
			return err
		}
		replies = carry(r.Requests)
	}
}

type answer struct {
	protocol.Given
	data []byte
}

// run returns a job's last step. Needs are read at the same time, since they may be far away.
func (a *Auditor) run(ctx context.Context, request protocol.Audit, file []byte, progress func(int), read func(protocol.Need) ([]byte, error)) (*protocol.Step, error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	answers, over := make(chan answer), make(chan struct{})
	defer close(over)
	for done := 0; ; {
		r, err := a.send(ctx, request, file)
		if err != nil {
			return nil, err
		}
		for ; progress != nil && done < r.Step.Done; done++ {
			progress(r.Step.Total)
		}
		if r.Step.File != nil || r.Step.Site != nil {
			return r.Step, nil
		}
		for _, n := range r.Step.Needs {
			go func() {
				data, err := read(n)
				given := protocol.Given{ID: n.ID, Absent: errors.Is(err, fs.ErrNotExist)}
				if err != nil {
					given.Error = err.Error()
				}
				select {
				case answers <- answer{given, data}:
				case <-over:
				}
			}()
		}
		next := <-answers
		request, file = protocol.Audit{Given: &next.Given}, next.data
	}
}

func (a *Auditor) send(ctx context.Context, request protocol.Audit, file []byte) (r protocol.Response, err error) {
	if a.broken != nil {
		return r, a.broken
	}
	defer func() { a.broken = err }()
	text, err := json.Marshal(protocol.Request{Audit: &request}, jsontext.AllowInvalidUTF8(true))
	if err = errors.Join(err, ctx.Err()); err != nil {
		return r, err
	}
	if text, err = a.module.Handle(ctx, text, file); err != nil {
		return r, err
	}
	if err = json.Unmarshal(text, &r); err == nil && r.Error != "" {
		err = errors.New(r.Error)
	}
	return r, err
}
