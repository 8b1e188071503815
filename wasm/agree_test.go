package wasm_test

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"exhibit/bundle"
	"exhibit/internal/attest/amend"
	"exhibit/internal/attest/anchor"
	"exhibit/internal/base/endpoint"
	"exhibit/internal/testkit/chaintest"
	"exhibit/internal/testkit/corpus"
	"exhibit/internal/testkit/testenv"
	"exhibit/site/report"
	"exhibit/verifier/chain"
	"exhibit/verifier/derive"
	"exhibit/wasm/harness"
	"exhibit/wasm/protocol"
)

// twins are the module in wazero and the same code run natively.
type twins struct {
	module *harness.Harness
	native protocol.Handler
}

func (w *twins) handle(t *testing.T, r protocol.Request, file []byte) (response protocol.Response) {
	t.Helper()
	request, _ := json.Marshal(r)
	got, err := w.module.Handle(t.Context(), request, file)
	if want := w.native.Handle(request, file); err != nil || !bytes.Equal(got, want) {
		t.Fatalf("%v\nmodule: %.2000s\nnative: %.2000s", err, got, want)
	}
	if err := json.Unmarshal(got, &response); err != nil {
		t.Fatal(err)
	}
	return response
}

// ask is all that a host does for a chain.
func (w *twins) ask(t *testing.T, asked report.Asked, send func([]chain.Request) []chain.Reply) protocol.Response {
	r := w.handle(t, protocol.Request{Ask: &asked}, nil)
	for len(r.Requests) > 0 {
		r = w.handle(t, protocol.Request{Replies: send(r.Requests)}, nil)
	}
	return r
}

func TestModuleInWazero(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	cache := t.TempDir()
	if dir, err := os.UserCacheDir(); err == nil {
		cache = filepath.Join(dir, "exhibit", "wazero")
	}
	module, err := harness.Start(t.Context(), cache)
	if err != nil {
		t.Fatal(err)
	}
	defer module.Close(t.Context())
	w := &twins{module: module}
	t.Run("limits", w.testLimits) // first, since a module's memory never shrinks
	t.Run("corpus", w.testCorpus)
	chaintest.Each(t, w.testLiveChain)
}

func (w *twins) testCorpus(t *testing.T) {
	vectors, err := corpus.Read(filepath.Join(testenv.Root(), "testdata", "corpus"))
	if err != nil {
		t.Fatal(err)
	}
	for _, v := range vectors {
		r := w.handle(t, protocol.Request{
			Trust: v.Trust, Policy: v.Policy, Authorities: v.Authority, Now: v.Now.Unix(), AllowWithheld: v.AllowWithheld, BundleOnly: v.BundleOnly,
		}, v.Data)
		if asked := (report.Asked{Contract: v.Contract, BlockHash: v.BlockHash}); v.Asks() {
			for range v.Endpoints {
				asked.Endpoints = append(asked.Endpoints, "https://node.test")
			}
			r = w.ask(t, asked, v.Replies)
		}
		if r.Report == nil || v.Mismatch(r.Report) != "" {
			t.Errorf("%s: %s %+v", v.Name, r.Error, r.Report)
		}
		// The records of the case before must not outlive it.
		if records := w.handle(t, protocol.Request{Examine: &protocol.Examination{What: "record", Number: 1}}, nil); (records.HTML != "") != strings.Contains(r.HTML, `id="records"`) {
			t.Errorf("%s: records are served for a case that is not shown, or not for one that is", v.Name)
		}
	}
	if r := w.handle(t, protocol.Request{Trust: []byte("nonsense")}, vectors[0].Data); r.Error == "" || r.State != "" {
		t.Errorf("a trust file that cannot be read gives %+v", r)
	}
}

func (w *twins) testLiveChain(t *testing.T, n *chaintest.Node) {
	path := filepath.Join(t.TempDir(), "case.zip")
	sealed, _ := bundle.Seal(corpus.Honest(derive.Released()), corpus.Key("sealer"))
	_ = os.WriteFile(path, sealed, 0o600)
	target, err := amend.Open(t.Context(), path, amend.Options{})
	if err == nil {
		_, err = (&anchor.Job{Deployment: n.As(t, n.Submitter)}).Run(t.Context(), target)
	}
	if err != nil {
		t.Fatal(err)
	}
	anchored, _ := os.ReadFile(path)
	w.handle(t, protocol.Request{Trust: []byte(bundle.KeyText(corpus.Key("sealer").PublicKey()))}, anchored)
	send := func(requests []chain.Request) []chain.Reply {
		return endpoint.Send(t.Context(), requests, []endpoint.Endpoint{n.Endpoint})
	}
	if r := w.ask(t, report.Asked{Endpoints: []string{n.Endpoint.URL()}}, send); r.State != report.Confirmed || r.Report.Anchor.Outcome != chain.Confirmed {
		t.Errorf("%s %+v", r.Error, r.Report)
	}
	for _, bad := range []report.Asked{{}, {Endpoints: []string{"http://node.test"}}, {Endpoints: []string{"javascript:1"}}, {BlockHash: "0x12"}} {
		if r := w.ask(t, bad, send); r.Error == "" {
			t.Errorf("%+v is taken", bad)
		}
	}
}
