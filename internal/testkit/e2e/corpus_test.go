package e2e

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"exhibit/internal/base/endpoint"
	"exhibit/internal/testkit/chaintest"
	"exhibit/internal/testkit/corpus"
	"exhibit/internal/testkit/testenv"
	"exhibit/site"
	"exhibit/verifier"
)

func TestChromiumAgreesWithNativeCode(t *testing.T) {
	vectors, err := corpus.Read(filepath.Join(testenv.Root(), "testdata", "corpus"))
	if err != nil {
		t.Fatal(err)
	}
	tab, dir := openReader(t), t.TempDir()
	tab.eval("(Real => Date = class extends Real { constructor() { super(clock) } })(Date)")
	states := map[verifier.Result]string{verifier.Pass: "confirmed", verifier.Fail: "failed", verifier.Unknown: "incomplete"}
	for i, v := range vectors {
		tab.eval(fmt.Sprintf(`(clock = %d, document.getElementById("given").reset(), document.getElementById("allow-withheld").checked = %v,
			document.getElementById("bundle-only").checked = %v)`, v.Now.UnixMilli(), v.AllowWithheld, v.BundleOnly))
		for _, f := range []struct {
			field string
			data  []byte
		}{{"trust-file", v.Trust}, {"policy", v.Policy}, {"tsa-root", v.Authority}, {"file", append([]byte{}, v.Data...)}} {
			if f.data != nil {
				tab.choose(f.field, write(t, filepath.Join(dir, fmt.Sprint(f.field, i)), f.data))
			}
		}
		var hosts []string
		if v.Asks() {
			hosts = askRecordings(tab, &v)
		}
		tab.wantState(states[v.Result])

		o, _ := v.Options(hosts...)
		o.Renderer = site.Renderer
		var want []string
		for _, c := range verifier.Verify(v.Data, o).Checks {
			want = append(want, c.ID+string(c.Result)+c.Detail)
		}
		got := strings.Split(tab.eval(`Array.from(document.querySelectorAll("[data-check]"), row => row.textContent).join("\n")`), "\n")
		if slices.Sort(want); !slices.Equal(slices.Sorted(slices.Values(got)), want) {
			t.Fatalf("%s:\nChromium: %q\nnative: %q", v.Name, got, want)
		}
	}
}

// askRecordings serves a vector's endpoints on loopback, and returns their hosts.
func askRecordings(tab *tab, v *corpus.Vector) (hosts []string) {
	var urls []string
	for _, recording := range v.Recordings {
		server := chaintest.NewProxy(endpoint.Endpoint{}, func(c chaintest.Call) (int, string) { return recording.To(c.Body).Status, recording.To(c.Body).Body })
		defer server.Close()
		urls, hosts = append(urls, server.URL), append(hosts, server.Endpoint.String())
	}
	tab.waitFor(`document.getElementById("ask")`)
	if got := tab.ask(v.Contract, v.BlockHash, urls...); v.Outcome != "" && got != string(v.Outcome) {
		tab.t.Errorf("%s: the page says %s", v.Name, got)
	}
	return hosts
}
