package e2e

import (
	"bytes"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"exhibit/bundle"
	"exhibit/cmd/exhibit/demo"
	"exhibit/internal/testkit/corpus"
	"exhibit/site"
)

// openReader opens verify.html with no other file beside it.
func openReader(t *testing.T) *tab {
	tab := newTab(t)
	tab.open(write(t, filepath.Join(t.TempDir(), bundle.VerifierPath), site.VerifyPage()))
	return tab
}

func TestAReaderConfirmsACase(t *testing.T) {
	dir, cases := build(t, "", demo.Input())
	page := filepath.Join(dir, bundle.PagePath(cases[0].Case))
	sealed := filepath.Join(dir, bundle.BundlePath(cases[1].Case))
	tab := openReader(t)
	given := func(name string, data []byte) string { return write(t, filepath.Join(t.TempDir(), name), data) }

	tab.drop("h1", page)
	tab.wantState("incomplete", "no key to trust", "Incident example/1")

	tab.do(chromedp.SendKeys(chromedp.ID("trust"), "x"))
	if tab.waitFor(`document.body.innerText.includes("cannot be read")`); tab.state() != "not-checked" {
		t.Errorf("with a key that cannot be read, the page is %s", tab.state())
	}

	tab.drop("#trust", given("sealer.pub", []byte(publicKey)))
	tab.wantState("confirmed", "Incident example/1")

	tab.choose("file", sealed)
	tab.wantState("confirmed", "Incident example/2")

	tab.choose("file", given("edited.html", bytes.Replace(read(t, page), []byte("<body>"), []byte("<body><script>alert(1)</script>"), 1)))
	tab.wantState("failed", "changed after signing")
	const toggle = `document.getElementById("bundle-only").click()`
	tab.eval(toggle)
	tab.wantState("confirmed", "not the page around it")
	tab.eval(toggle)

	tab.choose("file", given("bundle.html", read(t, sealed)))
	tab.wantState("failed", "named as a page")

	tab.drop("h1", sealed, given("their.pub", []byte(publicKey)))
	if tab.waitFor(`document.body.innerText.includes("one file at a time")`); tab.state() != "not-checked" {
		t.Errorf("after two files at once, the page is %s", tab.state())
	}

	withheld, _ := opened(t, dir, cases[1].Case).Withhold(func(int, bundle.Kind) bool { return true })
	tab.eval(`document.getElementById("allow-withheld").click()`)
	tab.choose("file", given("withheld.zip", withheld))
	if tab.wantState("confirmed", "Confirmed as unchanged only", "could not be checked"); strings.Contains(tab.text(), "quotes and gate follow") {
		t.Error("quotes that are withheld are said to follow")
	}

	tab.choose("file", sealed)
	tab.do(chromedp.SendKeys(chromedp.ID("trust"), bundle.KeyText(corpus.Key("other").PublicKey())))
	tab.wantState("incomplete", "is not among the keys that you trust")
}

// openConfirmed returns a reader that has confirmed a case, and the path of that case.
func openConfirmed(t *testing.T) (*tab, string) {
	dir, cases := build(t, "", demo.Input())
	tab, sealed := openReader(t), filepath.Join(dir, bundle.BundlePath(cases[0].Case))
	tab.fillIn("trust", publicKey)
	tab.choose("file", sealed)
	tab.wantState("confirmed")
	return tab, sealed
}

func TestAFileDroppedOnTheLastCaseIsChecked(t *testing.T) {
	tab, sealed := openConfirmed(t)
	tab.openEverything()
	tab.drop("#break h3", write(t, filepath.Join(t.TempDir(), "cut.zip"), read(t, sealed)[:999]))
	tab.wantState("failed")
}

func TestAnEmptySettingIsNotTakenForNone(t *testing.T) {
	tab, _ := openConfirmed(t)
	tab.choose("tsa-root", write(t, filepath.Join(t.TempDir(), "authority.pem"), nil))
	if tab.waitFor(`!document.body.innerText.includes("Checking…")`); tab.state() != "not-checked" || !strings.Contains(tab.text(), "certificate is empty") {
		t.Errorf("the page is %s:\n%.900s", tab.state(), tab.text())
	}
}

func TestWhatAChainSaidOutlastsAChangeOfOptions(t *testing.T) {
	tab, _ := openConfirmed(t)
	tab.ask("", "0x"+strings.Repeat("11", 32))
	tab.wantState("incomplete")
	tab.fillIn("trust", "x")
	tab.waitForText("#result", "cannot be read")
	tab.fillIn("trust", publicKey)
	tab.wantState("incomplete", "choose the file again")

	// This is all that a page hears when the same file is chosen again.
	tab.eval(`document.getElementById("file").dispatchEvent(new Event("cancel", {bubbles: true}))`)
	tab.wantState("confirmed")
}

func TestACheckThatWaitsBehindACrashIsMade(t *testing.T) {
	tab, _ := openConfirmed(t)
	// The worker takes no more questions, and answers the first of them as a module does that has run out of memory.
	tab.eval(`Worker.prototype.postMessage = (post => function (message, ports) {
		if ((window.doomed ??= this) !== this) return post.call(this, message, ports);
		window.crash ??= () => ports[0].postMessage({error: "it stopped", broken: true});
	})(Worker.prototype.postMessage)`)
	tab.fillIn("trust", publicKey+" first")
	tab.waitFor("window.crash")
	tab.fillIn("trust", publicKey+" second")
	tab.eval("setTimeout(crash, 500)")
	tab.wantState("confirmed")
}
