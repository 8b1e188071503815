package e2e

import (
	"path/filepath"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"exhibit/bundle"
	"exhibit/cmd/exhibit/demo"
	"exhibit/site"
)

func TestAClerkConfirmsACaseWithItsCoverSheet(t *testing.T) {
	dir, cases := build(t, "", demo.Input())
	export := func(b *bundle.Bundle) (page, sheet string) {
		data, err := site.Export(b, false, key)
		if err != nil {
			t.Fatal(err)
		}
		folder := t.TempDir()
		return write(t, filepath.Join(folder, "case.html"), data), write(t, filepath.Join(folder, "case.cover.txt"), site.Cover("case.html", data, b, key.PublicKey()))
	}
	b := opened(t, dir, cases[0].Case)
	page, sheet := export(b)
	data, _ := opened(t, dir, cases[1].Case).Withhold(func(int, bundle.Kind) bool { return true })
	public, _ := bundle.Open(data)
	publicPage, publicSheet := export(public)

	tab := openReader(t)
	want := func(state string, words ...string) {
		t.Helper()
		for _, word := range words {
			tab.waitForText("#result", word)
		}
		if tab.state() != state {
			t.Errorf("with %q the page is %s", words, tab.state())
		}
		const verdict = `document.querySelector("#result .status:not(#saved) p").getBoundingClientRect()`
		if tab.eval(verdict+".top >= 0 && "+verdict+".bottom <= innerHeight") != "true" {
			t.Errorf("with %q the verdict is out of view", words)
		}
	}
	const asks, next = "say how it reached you", "What to do next"

	tab.resize(360, 640)
	tab.choose("file", sheet)
	want("not-checked", "that is a cover sheet")
	tab.choose("file", page)
	want("incomplete", next, "for this file’s cover sheet")
	if tab.click("#next button"); tab.eval("document.activeElement.id") != "trust" {
		t.Error("the next step's button does not lead to its field")
	}
	tab.resize(1366, 768)

	tab.drop("#vouching h2", sheet)
	want("incomplete", asks)
	tab.click("[data-origin=together]")
	want("incomplete", "but came with it", "read you the fingerprint")

	fingerprint := b.Fingerprint.String()
	tab.fillIn("trust", fingerprint[:63])
	want("not-checked", "it has 63 characters")
	tab.fillIn("trust", public.Fingerprint.String())
	want("incomplete", "does NOT match", "Check each character")
	tab.fillIn("trust", fingerprint[:32]+" "+fingerprint[32:])
	want("incomplete", asks)
	tab.do(chromedp.SendKeys(chromedp.CSS("[data-origin=apart]"), kb.Enter))
	want("confirmed", "You said that it reached you by another way")

	// The answer was about that fingerprint and that file, and about no other.
	tab.choose("trust-file", publicSheet)
	want("failed", "not the case that the cover sheet is for")
	tab.choose("file", publicPage)
	want("incomplete", asks)
	tab.click("[data-origin=apart]")
	want("incomplete", next, "leaves parts out on purpose")
	tab.click("[data-control=allow-withheld]")
	want("confirmed", "Confirmed as unchanged only")
}
