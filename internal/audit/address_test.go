package audit

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"maps"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"

	"exhibit/bundle"
	"exhibit/verifier"
)

// A quirk answers in the host's place, and reports whether it did.
type quirk func(w http.ResponseWriter, r *http.Request, name string) bool

// serve puts files under /site/.
func serve(t *testing.T, files map[string][]byte, q quirk) string {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		name, inside := strings.CutPrefix(r.URL.Path, "/site/")
		if q != nil && q(w, r, name) {
			return
		}
		if name == "" {
			name = bundle.IndexPath
		}
		if data := files[name]; inside && data != nil {
			_, _ = w.Write(data)
		} else {
			http.NotFound(w, r)
		}
	}))
	t.Cleanup(server.Close)
	return server.URL
}

func at(file string, h http.HandlerFunc) quirk {
	return func(w http.ResponseWriter, r *http.Request, name string) bool {
		if name == file {
			h(w, r)
		}
		return name == file
	}
}

func answer(status int, body []byte, header ...string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		for i := 0; i < len(header); i += 2 {
			w.Header().Set(header[i], header[i+1])
		}
		w.WriteHeader(status)
		_, _ = w.Write(body)
	}
}

func redirect(to string) http.HandlerFunc { return answer(http.StatusFound, nil, "Location", to) }

func TestHosts(t *testing.T) {
	t.Parallel()
	dir := addToSite(t, t.TempDir(), "sealer", sealed(1, "sealer"))
	earlier := load(dir)
	good := load(addToSite(t, dir, "sealer", sealed(2, "sealer")))
	zip, page := bundle.BundlePath(bundle.CaseKey{1}), bundle.PagePath(bundle.CaseKey{1})
	second, shortPage := bundle.RevisionPath(bundle.CaseKey{1}, 2), strings.TrimSuffix(page, ".html")
	var script string
	for name := range good {
		if strings.HasPrefix(name, bundle.AssetsDir) {
			script = name
		}
	}
	edited := func(name string) []byte { return append([]byte(" "), good[name]...) }
	var bomb bytes.Buffer
	z := gzip.NewWriter(&bomb)
	must(z.Write(make([]byte, 9<<20)))
	must(0, z.Close())
	elsewhere := serve(t, good, func(http.ResponseWriter, *http.Request, string) bool {
		t.Error("a host that was not named was asked")
		return false
	})

	// As Cloudflare Pages does: no ".html", and the index for whatever it lacks.
	pretty := func(files map[string][]byte) quirk {
		return func(w http.ResponseWriter, r *http.Request, name string) bool {
			switch short, isPage := strings.CutSuffix(name, ".html"); {
			case name == "/site", name == bundle.IndexPath:
				redirect("/site/")(w, r)
			case isPage && files[name] != nil:
				redirect("/site/"+short)(w, r)
			case files[name+".html"] != nil:
				answer(200, files[name+".html"])(w, r)
			case files[name] == nil:
				answer(200, files[bundle.IndexPath])(w, r)
			default:
				return false
			}
			return true
		}
	}
	stripped := func(w http.ResponseWriter, r *http.Request, name string) bool {
		if data := good[name+".html"]; data != nil {
			return at(name, answer(200, data))(w, r, name)
		}
		return strings.HasSuffix(name, ".html") && at(name, http.NotFound)(w, r, name)
	}
	without := func(name string) map[string][]byte {
		files := maps.Clone(good)
		delete(files, name)
		return files
	}
	var asked, logs atomic.Int32
	now := []string{"Retry-After", "0"}

	for _, c := range []struct {
		name, path string
		quirk      quirk
		bundles    int
		want       string
	}{
		{"plain", "/site/", nil, 2, ""},
		{"by its index", "/site/index.html", at("", answer(403, nil)), 2, ""},
		{"no slash", "/site", nil, 2, ""},
		{"pretty", "/site", pretty(good), 2, ""},
		{"pretty, a page", "/site/" + page, pretty(good), 1, ""},
		{"no .html and no redirect", "/site/", stripped, 2, ""},
		{"a bundle", "/site/" + zip, nil, 1, ""},
		{"busy at first", "/site/", func(w http.ResponseWriter, r *http.Request, name string) bool {
			return name == zip && asked.Add(1) == 1 && at(zip, answer(429, nil, now...))(w, r, name)
		}, 2, ""},
		{"deployed meanwhile", "/site/", func(w http.ResponseWriter, r *http.Request, name string) bool {
			return name == bundle.LogPath && logs.Add(1) <= 2 && at(name, answer(200, earlier[name]))(w, r, name)
		}, 2, ""},

		{"bundle gone", "/site/", at(zip, http.NotFound), 2, "^fail logged"},
		{"pretty, bundle gone", "/site/", pretty(without(zip)), 2, "^fail logged"},
		{"log gone", "/site/", at(bundle.LogPath, http.NotFound), 0, "^fail log"},
		{"page edited", "/site/", at(page, answer(200, edited(page))), 2, "^fail page"},
		{"only the front edited", "/site/", at("", answer(200, edited(bundle.IndexPath))), 2, "^fail index"},
		{"only index.html edited", "/site/", at(bundle.IndexPath, answer(200, edited(bundle.IndexPath))), 2, "^fail index"},
		{"a page's script edited", "/site/" + page, at(script, answer(200, edited(script))), 1, "^fail page"},
		{"a bundle served as a page", "/site/" + zip, at(zip, answer(200, good[zip], "Content-Type", "text/html")), 1, "^fail page"},
		{"another case's page", "/site/" + page, at(page, answer(200, good[bundle.PagePath(bundle.CaseKey{2})])), 1, "^fail logged.*address names"},
		{"led to another case", "/site/" + zip, at(zip, redirect("/site/"+bundle.BundlePath(bundle.CaseKey{2}))), 1, "^fail logged.*address names"},
		{"another revision", "/site/" + second, at(second, answer(200, good[zip])), 1, "^fail logged.*revision 1"},

		{"nothing there", "/other/", nil, 1, "^unknown.*no such file"},
		{"pretty, page gone", "/site/" + page, pretty(without(page)), 1, "^unknown.*file that they lack"},
		{"pretty, wrong folder", "/site/other/", pretty(good), 1, "^unknown.*no site"},
		{"one page for the whole site", "/other/", at("/other/", answer(200, good[page])), 1, "^unknown.*no site"},
		{"one page for the index", "/other/index.html", at("/other/index.html", answer(200, good[page])), 1, "^unknown.*no site"},
		{"one bundle for the index", "/other/index", at("/other/index", answer(200, good[zip])), 1, "^unknown.*no site"},
		{"led to another site", "/other/", at("/other/", redirect("/site/")), 1, "^unknown.*redirects"},
		{"led from a case to its site", "/site/" + shortPage, at(shortPage, redirect("/site/")), 1, "^unknown.*redirects"},
		{"led to a copy of the index", "/site/", func(w http.ResponseWriter, r *http.Request, name string) bool {
			return at("", redirect("/site/copy.html"))(w, r, name) || at("copy.html", answer(200, good[bundle.IndexPath]))(w, r, name)
		}, 2, "^unknown index.*another page"},
		{"an old front", "/site/", at("", answer(200, earlier[bundle.IndexPath])), 2, "^unknown index.*another at"},
		{"forbidden", "/site/", at(zip, answer(403, []byte("s3cret"))), 2, "^unknown.*403"},
		{"down", "/site/", at(page, answer(503, nil, now...)), 2, "^unknown page.*503"},
		{"log down", "/site/", at(bundle.LogPath, answer(503, nil, now...)), 1, "^unknown.*503"},
		{"cut off", "/site/", at(zip, answer(200, good[zip][:99], "Content-Length", "999")), 2, "^unknown.*EOF"},
		{"a login form", "/site/", at(zip, redirect("/site/verify.html")), 2, "^unknown.*another file"},
		{"a loop", "/site/", at(zip, redirect("/site/"+zip)), 2, "^unknown.*more than 5"},
		{"another host", "/site/", at(zip, redirect(elsewhere+"/site/"+zip)), 2, "^unknown.*only if you name it"},
		{"too large", "/site/", at(zip, answer(200, bomb.Bytes(), "Content-Encoding", "gzip")), 2, "^unknown.*limit of 8 MiB"},
		{"a site's bundle served as a page", "/site/", at(zip, answer(200, good[zip], "Content-Type", "text/html")), 2, "^unknown.*would run"},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			job := Job{Options: trusting(keyText("sealer")), MaxDownload: 8 << 20}
			r := must(job.Run(t.Context(), []string{serve(t, good, c.quirk) + c.path}))
			want, _, _ := strings.Cut(strings.NewReplacer("^", "", ".", " ").Replace(c.want), " ")
			if want == "" {
				want = "pass"
			}
			got := strings.Join(causes(r), "\n")
			if string(r.Result) != want || len(r.Cases) != c.bundles || !regexp.MustCompile("(?m)"+c.want).MatchString(got) || strings.Contains(got, "s3cret") {
				t.Errorf("%s, with %d bundles:\n%s", r.Result, len(r.Cases), got)
			}
		})
	}
}

func TestASecretInAnAddressIsSentAndNeverReported(t *testing.T) {
	t.Parallel()
	files := load(addToSite(t, t.TempDir(), "sealer", sealed(1, "sealer")))
	host := serve(t, files, func(w http.ResponseWriter, r *http.Request, name string) bool {
		_, password, _ := r.BasicAuth()
		return (password != "s3cret" || r.URL.RawQuery != "sig=s3cret") && at(name, answer(401, nil))(w, r, name)
	})
	closed := httptest.NewServer(nil)
	closed.Close()
	for host, want := range map[string]verifier.Result{host: verifier.Pass, closed.URL: verifier.Unknown, host + "/%": verifier.Unknown} {
		r := must((&Job{Options: trusting(keyText("sealer"))}).Run(t.Context(), []string{strings.Replace(host, "//", "//me:s3cret@", 1) + "/site/?sig=s3cret"}))
		text := string(must(json.Marshal(r))) + string(r.JUnit())
		if r.Result != want || strings.Contains(text, "s3cret") || want == verifier.Pass && !strings.Contains(text, "does not list its files") {
			t.Error(text)
		}
	}
}
