package worker_test

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"exhibit/internal/audit"
	"exhibit/internal/base/endpoint"
	"exhibit/internal/testkit/corpus"
	"exhibit/internal/testkit/testenv"
	"exhibit/verifier"
	"exhibit/verifier/chain"
	"exhibit/wasm/worker"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

var vectors = sync.OnceValue(func() []corpus.Vector { return must(corpus.Read(filepath.Join(testenv.Root(), "testdata", "corpus"))) })

func vector(name string) corpus.Vector {
	return vectors()[slices.IndexFunc(vectors(), func(v corpus.Vector) bool { return v.Name == name })]
}

type settings = map[string]string

func post(url string, body io.Reader) (int, string) {
	request := must(http.NewRequest(http.MethodPost, url, body))
	request.Close = true // a refusal may leave the body unread
	request.Header.Set("Cookie", "reader=1")
	r := must(http.DefaultClient.Do(request))
	defer r.Body.Close()
	return r.StatusCode, string(must(io.ReadAll(r.Body)))
}

// provider answers from a recording, at a URL with a key in it.
func provider(t *testing.T, recording corpus.Recording) string {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body := string(must(io.ReadAll(r.Body)))
		answer := recording.To(body)
		switch {
		case r.URL.Path != "/s3cret" || r.Header.Get("Cookie") != "" || strings.Contains(body, "eth_send"):
			t.Errorf("the provider got %s %v %s", r.URL, r.Header, body)
		case strings.Contains(body, "0xdead"):
			http.Redirect(w, r, "/elsewhere", http.StatusTemporaryRedirect)
		case answer.Status != 0:
			_, _ = io.WriteString(w, answer.Body)
		default:
			_, _ = io.WriteString(w, `{"error":{"code":-32000,"message":"no such thing for the key s3cret"}}`)
		}
	}))
	t.Cleanup(server.Close)
	return server.URL + "/s3cret"
}

// cli is what "exhibit verify --json" prints of a file called case.zip.
func cli(t *testing.T, v corpus.Vector, contract chain.Address, rpc string) (*audit.Report, string) {
	path := filepath.Join(t.TempDir(), "case.zip")
	must(0, os.WriteFile(path, v.Data, 0o600))
	job := audit.Job{Options: must(v.Options())}
	if job.Now, job.Chain = time.Now(), nil; rpc != "" {
		e := must(endpoint.Parse(rpc))
		job.Endpoints, job.Chain = []endpoint.Endpoint{e}, chain.NewInquiry(chain.Witnesses{Endpoints: []string{e.String()}, Contract: contract})
	}
	r := must(job.Run(t.Context(), []string{path}))
	r.Cases[0].Path = "case.zip"
	return r, string(must(json.Marshal(r))) + "\n"
}

// exercise runs on every runtime. start gives a URL for each group of settings.
func exercise(t *testing.T, start func(...settings) []string) {
	anchored := vector("anchor-confirmed")
	contract := verifier.Verify(anchored.Data, must(anchored.Options())).Anchor.Decisive.Contract
	rpc := provider(t, anchored.Recordings[0])
	trust := string(vector("honest-review").Trust)
	urls := start(
		settings{"EXHIBIT_TRUST": trust, "EXHIBIT_MAX_MIB": "1"},
		settings{"EXHIBIT_TRUST": trust, "EXHIBIT_CONTRACT": contract.String(), "EXHIBIT_RPC": rpc, "EXHIBIT_RELAY": rpc},
	)
	offline, online := urls[0], urls[1]

	t.Run("the CLI's report", func(t *testing.T) {
		for name, want := range map[string]int{"honest-review": 200, "dishonest-sealer-invented-quote": 422} {
			_, report := cli(t, vector(name), contract, "")
			if status, got := post(offline+"/verify?name=case.zip", bytes.NewReader(vector(name).Data)); status != want || got != report {
				t.Errorf("%s: %d\n%s%s", name, status, got, report)
			}
		}
		anchored.Trust = []byte(trust)
		_, report := cli(t, anchored, contract, rpc)
		if status, got := post(online+"/verify?name=case.zip", bytes.NewReader(anchored.Data)); status != 200 || got != report {
			t.Errorf("anchored: %d\n%s%s", status, got, report)
		}
	})

	t.Run("the relay serves an inquiry, and is named", func(t *testing.T) {
		r, text := cli(t, anchored, contract, online+"/rpc")
		if c := r.Cases[0]; r.Result != verifier.Pass || !c.Anchor.Answers[0].Relay || !strings.Contains(c.Check(verifier.CheckAnchor).Detail, "publisher's own relay") {
			t.Error(text)
		}
	})

	t.Run("refusals", func(t *testing.T) {
		var bomb bytes.Buffer
		z := zip.NewWriter(&bomb)
		must(must(z.Create("parts.jsonl")).Write(make([]byte, 2<<20)))
		must(0, z.Close())
		call := func(method, params string) io.Reader {
			return strings.NewReader(`{"jsonrpc":"2.0","id":1,"method":"` + method + `","params":[` + params + `]}`)
		}
		for i, c := range []struct {
			url  string
			body io.Reader
			want int
		}{
			{offline + "/verify", nil, 422},
			{offline + "/verify", bytes.NewReader(make([]byte, 1<<20+1)), 413},
			{offline + "/verify", &bomb, 413},
			{offline + "/rpc", call("eth_chainId", ""), 404},
			{online + "/rpc", call("eth_sendRawTransaction", `"0x00"`), 403},
			{online + "/rpc", bytes.NewReader(make([]byte, chain.MaxRequest+1)), 413},
			{online + "/rpc", call("eth_getBlockByNumber", `"0xdead",false`), 502},
			{online + "/rpc", call("eth_getBlockByNumber", `"0xbeef",false`), 200},
		} {
			if status, text := post(c.url, c.body); status != c.want || strings.Contains(text, "s3cret") || strings.Contains(text, `"pass"`) {
				t.Errorf("request %d: %d %s", i, status, text)
			}
		}
	})

	t.Run("a page may call", func(t *testing.T) {
		r := must(http.DefaultClient.Do(must(http.NewRequest(http.MethodOptions, online+"/rpc", nil))))
		defer r.Body.Close()
		if r.StatusCode != 204 || r.Header.Get("Access-Control-Allow-Origin") != "*" || r.Header.Get("Access-Control-Allow-Headers") != "Content-Type" {
			t.Error(r.Status, r.Header)
		}
	})
}

func TestHandler(t *testing.T) {
	exercise(t, func(all ...settings) (urls []string) {
		for _, s := range all {
			server := httptest.NewServer(must(worker.New(func(name string) string { return s[name] })))
			t.Cleanup(server.Close)
			urls = append(urls, server.URL)
		}
		return urls
	})
}

// The endpoints are a secret that is set apart from the other settings, and may be forgotten.
func TestAContractRequiresAnAnchorUnlessItIsTheRelays(t *testing.T) {
	v := vector("honest-review")
	for relay, want := range map[string]int{"": 422, provider(t, nil): 200} {
		s := settings{"EXHIBIT_TRUST": string(v.Trust), "EXHIBIT_CONTRACT": chain.Address{1}.String(), "EXHIBIT_RELAY": relay}
		w := httptest.NewRecorder()
		must(worker.New(func(name string) string { return s[name] })).ServeHTTP(w, httptest.NewRequest(http.MethodPost, "/verify", bytes.NewReader(v.Data)))
		if w.Code != want {
			t.Errorf("with the relay %q: %d %s", relay, w.Code, w.Body)
		}
	}
}

func TestASettingThatCannotBeReadStopsTheWorker(t *testing.T) {
	for name, value := range (settings{
		"EXHIBIT_TRUST": " ", "EXHIBIT_REQUIRE": "anchor, revewer", "EXHIBIT_POLICY": "{", "EXHIBIT_TSA_ROOT": "x", "EXHIBIT_MAX_MIB": "0",
		"EXHIBIT_ALLOW_WITHHELD": "perhaps", "EXHIBIT_CONTRACT": "0x12", "EXHIBIT_RPC": "ftp://node.test/s3cret", "EXHIBIT_RELAY": "https://node.test/s3cret",
	}) {
		s := settings{"EXHIBIT_TRUST": string(vector("honest-review").Trust)}
		s[name] = value
		if _, err := worker.New(func(name string) string { return s[name] }); err == nil || !strings.Contains(err.Error(), name) || strings.Contains(err.Error(), "s3cret") {
			t.Errorf("%s: %v", name, err)
		}
	}
}
