package e2e

import (
	"bytes"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"golang.org/x/net/html"

	"exhibit/bundle"
	"exhibit/cmd/exhibit/demo"
	"exhibit/site"
	"exhibit/site/publish"
)

// exported returns the demo's first case as a page with no file beside it.
func exported(t *testing.T) string {
	t.Helper()
	dir, cases := build(t, "", demo.Input())
	page, err := site.Export(opened(t, dir, cases[0].Case), true, key)
	if err != nil || len(page) > 4_800_000 {
		t.Fatalf("%d bytes, %v", len(page), err)
	}
	return write(t, filepath.Join(t.TempDir(), "case.html"), page)
}

func TestAnExportWorksAlone(t *testing.T) {
	path := exported(t)
	tab := newTab(t)
	tab.open(path)
	tab.wantState("self-check", "True positive", "Unsigned draft", "no legal effect")
	if tab.count(`a[href^=".."]`) != "0" {
		t.Error("it links to a site that is not there")
	}

	plain := newTab(t)
	plain.withoutScripts()
	if plain.open(path); plain.state() != "not-checked" || !strings.Contains(plain.text(), "NOT CHECKED") || plain.count("figure") != "5" {
		t.Errorf("without scripts it is %s, with %s pictures", plain.state(), plain.count("figure"))
	}
}

func published(t *testing.T, dir string, job *publish.Job) string {
	t.Helper()
	public := filepath.Join(t.TempDir(), "public")
	w, err := site.Open(t.Context(), public, site.Options{Key: key, Public: true, Inspect: job.Inspect})
	if err != nil {
		t.Fatal(err)
	}
	defer w.Close()
	log, _ := publish.ReadLog(dir)
	if _, err := job.Stage(t.Context(), dir, log, w); err != nil || w.Commit() != nil {
		t.Fatal(err)
	}
	return public
}

func TestAStoryIsShownAsItsPublishersWord(t *testing.T) {
	dir, cases := build(t, "", demo.Input())
	public := published(t, dir, &publish.Job{Show: publish.Story, Key: key})
	page := filepath.Join(public, bundle.PagePath(cases[0].Case))
	tab := newTab(t)
	tab.open(page)
	tab.wantState("incomplete", "True positive", "[account 1]", "In the publisher’s words", "this copy withholds parts", "The publisher’s words were not sealed")
	tab.openEverything()
	if outside := tab.eval(`(() => { const copy = document.querySelector("article").cloneNode(true);
		copy.querySelectorAll(".retold, .banner").forEach(e => e.remove()); return copy.textContent })()`); strings.Contains(outside, "[account 1]") {
		t.Error("the publisher's words stand outside their frames")
	}
	tab.drop("#other-copy", filepath.Join(dir, bundle.BundlePath(cases[0].Case)))
	tab.waitForText("#other-result", "story was not compared")

	tab.open(filepath.Join(public, bundle.VerifierPath))
	tab.fillIn("trust", publicKey)
	tab.choose("file", page)
	tab.wantState("incomplete", "[account 1]")
}

func TestAPublicCopyMatchesTheFullOne(t *testing.T) {
	dir, cases := build(t, "", demo.Input())
	public := published(t, dir, new(publish.Job))
	tab := newTab(t)
	tab.open(filepath.Join(public, bundle.PagePath(cases[0].Case)))
	tab.wantState("incomplete", "True positive", "this copy withholds parts")
	if tab.openEverything(); strings.Contains(tab.text(), "203.0.113.50") || strings.Contains(tab.text(), "example/1") {
		t.Error("the public page shows evidence")
	}
	tab.drop("#other-copy", filepath.Join(dir, bundle.BundlePath(cases[0].Case)))
	tab.waitForText("#other-result", "They match.")
	tab.choose("other-copy", filepath.Join(dir, bundle.PagePath(cases[1].Case)))
	tab.waitForText("#other-result", "They are different cases.")
}

func TestAHostThatRewritesHTML(t *testing.T) {
	dir, cases := build(t, "", demo.Input())
	name := bundle.PagePath(cases[0].Case)
	tree, _ := html.Parse(bytes.NewReader(read(t, filepath.Join(dir, name))))
	var page bytes.Buffer
	if err := html.Render(&page, tree); err != nil {
		t.Fatal(err)
	}
	minified := strings.NewReplacer(`type="application/zip" id="exhibit-bundle"`, `id=exhibit-bundle type=application/zip`, "</body>", "<p>Hosted free</p></body>").Replace(page.String())
	path := write(t, filepath.Join(dir, name), []byte(minified[:strings.LastIndex(minified, "<!--")]))
	host := httptest.NewServer(http.FileServerFS(os.DirFS(dir)))
	defer host.Close()
	tab := newTab(t)
	tab.do(chromedp.Navigate(host.URL + "/" + name))
	tab.wantState("self-check")

	tab.open(filepath.Join(dir, bundle.VerifierPath))
	tab.fillIn("trust", publicKey)
	tab.choose("file", path)
	tab.wantState("failed", "a host that rewrites HTML", "The bundle in the page is unchanged")
	tab.eval(`document.getElementById("bundle-only").click()`)
	tab.wantState("confirmed")
}
