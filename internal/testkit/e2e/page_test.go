package e2e

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"

	"exhibit/bundle"
	"exhibit/cmd/exhibit/demo"
	"exhibit/internal/testkit/corpus"
	. "exhibit/internal/testkit/guidetest"
)

func TestACasePageChecksItself(t *testing.T) {
	dir, cases := build(t, demo.Notes, demo.Input())
	path := filepath.Join(dir, bundle.PagePath(cases[0].Case))
	page, sealed := read(t, path), read(t, filepath.Join(dir, bundle.BundlePath(cases[0].Case)))
	beside := func(data []byte) string { return write(t, filepath.Join(dir, bundle.CasesDir, "copy.html"), data) }
	carrying := func(other []byte) string {
		return beside(bytes.Replace(page, base64.StdEncoding.AppendEncode(nil, sealed), base64.StdEncoding.AppendEncode(nil, other), 1))
	}
	tab := newTab(t)

	tab.open(path)
	tab.wantState("self-check", "self-check passed", "Incident example/1", "quotes found", "no language model was used", "simulated")

	tab.open(beside(bytes.Replace(page, []byte("True positive"), []byte("Nothing happened"), 1)))
	if tab.wantState("self-check", "True positive"); strings.Contains(tab.text(), "Nothing happened") {
		t.Error("text that was not checked is shown beside the verdict")
	}

	members := corpus.Unpack(sealed)
	tab.open(carrying(members.With("parts.jsonl", bytes.Replace(members["parts.jsonl"], []byte("203.0.113.50"), []byte("203.0.113.51"), 1)).Store()))
	if tab.wantState("failed", "do not rely on this copy", "What differs", "Findings affected", "relied on by finding", "What to do"); strings.Contains(tab.text(), "True positive") {
		t.Error("the conclusion of a copy that failed is shown")
	}

	opened, _ := bundle.Open(sealed)
	withheld, _ := opened.Withhold(func(_ int, kind bundle.Kind) bool { return kind == bundle.KindRecord })
	tab.open(carrying(withheld))
	tab.wantState("incomplete", "text was changed", "11 of its 11 records", "‹withheld›")

	tab.open(beside(bundle.AppendBundle(slices.Clone(page), sealed)))
	tab.wantState("failed", "more than one bundle")

	tab.open(write(t, filepath.Join(t.TempDir(), "alone.html"), page))
	tab.waitFor(`document.body.innerText.includes("is missing")`)
	if tab.takeTrouble(); tab.state() != "not-checked" || !strings.Contains(tab.text(), "NOT CHECKED") {
		t.Errorf("with no verifier the page is %s", tab.state())
	}
}

func TestWithoutWebAssemblyNothingIsChecked(t *testing.T) {
	dir, cases := build(t, "", demo.Input())
	tab := newTab(t, chromedp.Flag("js-flags", "--jitless"))
	tab.open(filepath.Join(dir, bundle.PagePath(cases[0].Case)))
	tab.waitFor(`document.body.innerText.includes("WebAssembly turned off")`)
	if text := tab.text(); tab.state() != "not-checked" || !strings.Contains(text, "NOT CHECKED") || !strings.Contains(text, "True positive") {
		t.Errorf("%s\n%s", tab.state(), text)
	}
}

func TestWithoutAWorkerThePageSaysSo(t *testing.T) {
	dir, cases := build(t, "", demo.Input())
	for _, instead := range []string{
		`function () { throw new Error("refused") }`,
		`class extends Worker { constructor() { super(URL.createObjectURL(new Blob(["throw 1"]))) } }`,
	} {
		tab := newTab(t)
		if _, err := chromedp.Call(tab.ctx, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{Source: "Worker = " + instead}); err != nil {
			t.Fatal(err)
		}
		tab.open(filepath.Join(dir, bundle.PagePath(cases[0].Case)))
		tab.waitFor(`document.body.innerText.includes("The check could not run")`)
		if tab.state() != "not-checked" {
			t.Errorf("%s: the page is %s", instead, tab.state())
		}
		tab.takeTrouble()
	}
}

func TestASiteWorksOnAHostUnderAnyPath(t *testing.T) {
	dir, cases := build(t, "", demo.Input())
	host := httptest.NewServer(http.StripPrefix("/some/where/", http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Cache-Control", "no-store")
		http.FileServer(http.Dir(dir)).ServeHTTP(w, r)
	})))
	defer host.Close()
	tab, address := newTab(t), host.URL+"/some/where/"+bundle.PagePath(cases[0].Case)
	tab.do(chromedp.Navigate(address))
	tab.wantState("self-check")

	scripts, _ := filepath.Glob(filepath.Join(dir, bundle.AssetsDir, "*.js"))
	write(t, scripts[0], []byte(`document.documentElement.dataset.result = "confirmed"`))
	tab.do(chromedp.Navigate(address))
	tab.waitFor(`document.body.innerText.includes("was changed")`)
	if trouble := tab.takeTrouble(); tab.state() != "not-checked" || !strings.Contains(trouble, "integrity") {
		t.Errorf("a changed script gives %s: %s", tab.state(), trouble)
	}
}

func TestEvidenceStaysText(t *testing.T) {
	const hostile = `</script></noscript></title><!--exhibit-page "'><img src=//example.com/x onerror=alert(1)><script type="application/zip" id="exhibit-bundle">`
	row := Row{
		"FolderPath": "**bold** [link](http://example.com/) " + strings.Repeat("A", 1_000_000),
		"IncidentId": hostile + "\u202e\xff", "EntityType": "Process", "FileName": hostile, "Category": hostile,
		"ThreatFamily": hostile, "Url": "javascript:alert(1)", "AlertTitle": "a\x00\x1b[2J",
	}
	notes := bundle.Text(hostile + "\n\n![x](http://example.com/x) [y](javascript:alert(1))")
	dir, cases := build(t, notes, Input("<img src=x>.csv", CSV(row)))
	for _, scripts := range []bool{true, false} {
		tab := newTab(t)
		if !scripts {
			tab.withoutScripts()
		}
		for _, name := range []string{bundle.IndexPath, bundle.PagePath(cases[0].Case)} {
			if tab.open(filepath.Join(dir, name)); scripts && name != bundle.IndexPath {
				tab.wantState("self-check", "a‹U+0000›‹U+001B›[2J")
			}
			if scripts && name != bundle.IndexPath {
				tab.openEverything()
				tab.wantState("self-check", "**bold** [link](http://example.com/) AAAA", "more bytes are in the bundle")
			}
			if width := tab.eval(`document.documentElement.scrollWidth <= innerWidth`); width != "true" {
				t.Errorf("%s, scripts %v: the evidence widens the page", name, scripts)
			}
			planted := tab.eval(`document.querySelectorAll("img, [onerror], a[href^=javascript], a[href='http://example.com/'], body script:not([type^=application])").length`)
			if text := tab.text(); planted != "0" || !strings.Contains(text, hostile+"‹U+202E›‹0xFF›") {
				t.Errorf("%s, scripts %v: %s elements planted\n%s", name, scripts, planted, text)
			}
		}
	}
}

func TestEveryRecordCanBeReached(t *testing.T) {
	var rows []Row
	for i := range 115 {
		rows = append(rows, R(fmt.Sprintf("Timestamp=2024-06-01T10:%02d:%02dZ Url=u%d", i/60, i%60, i+1)))
	}
	rows[114]["LastVerdict"] = "Malicious"
	dir, cases := build(t, "", Input("a.csv", CSV(rows...)))
	tab := newTab(t)
	tab.open(filepath.Join(dir, bundle.PagePath(cases[0].Case)))
	tab.wantState("self-check", "Records 1 to 10 of 115")
	tab.eval(`document.querySelector("a[href='#record-115']:not(svg a)").click()`)
	tab.waitFor(`document.activeElement.id == "record-115" && document.activeElement.innerText.includes("u115")`)
	tab.do(chromedp.Click(chromedp.CSS(`#records button`)))
	tab.waitFor(`document.body.innerText.includes("Records 101 to 110 of 115")`)
}
