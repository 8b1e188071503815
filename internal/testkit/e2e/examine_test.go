package e2e

import (
	"bytes"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"exhibit/bundle"
	"exhibit/cmd/exhibit/demo"
	. "exhibit/internal/testkit/guidetest"
	"exhibit/internal/testkit/testenv"
)

// openCase opens the demo's first case, whose second finding quotes 203.0.113.50.
func openCase(t *testing.T) (tab *tab, dir string, b *bundle.Bundle) {
	t.Helper()
	dir, cases := build(t, "", demo.Input())
	b = opened(t, dir, cases[0].Case)
	tab = newTab(t)
	tab.open(filepath.Join(dir, bundle.PagePath(cases[0].Case)))
	tab.wantState("self-check")
	return tab, dir, b
}

func opened(t *testing.T, dir string, key bundle.CaseKey) *bundle.Bundle {
	t.Helper()
	b, err := bundle.Open(read(t, filepath.Join(dir, bundle.BundlePath(key))))
	if err != nil {
		t.Fatal(err)
	}
	return b
}

func TestCrossExaminationByKeyboard(t *testing.T) {
	tab, _, b := openCase(t)
	quote := b.Case.Findings()[1].Quotes[0]
	tabTo := func(selector string) {
		t.Helper()
		for range 200 {
			if tab.do(chromedp.KeyEvent(kb.Tab)); tab.eval(fmt.Sprintf(`document.activeElement.matches(%q)`, selector)) == "true" {
				tab.do(chromedp.KeyEvent(kb.Enter))
				return
			}
		}
		t.Fatalf("the keyboard does not reach %s", selector)
	}

	tabTo("#finding-2 > summary")
	tab.waitForText("#finding-2 .quoted", "synthetic.csv, "+string(b.Case.Record(quote.Record).Value.Position))
	if marked := tab.eval(`Array.from(document.querySelectorAll("#finding-2 mark"), m => m.textContent)`); !strings.Contains(marked, string(quote.Quote.Value.Value)) {
		t.Errorf("marked: %s", marked)
	}

	tabTo("#finding-2 [data-exclude]")
	tab.waitForText("#what-if", fmt.Sprint("Without record ", quote.Record))
	if tab.waitForText("#what-if", "so the checks reject it"); tab.count("#finding-2.lost") != "1" || tab.count(".finding:not(.lost)") == "0" {
		t.Errorf("%s findings lose their support", tab.count(".lost"))
	}
	tab.do(chromedp.KeyEvent(kb.Enter))
	tab.waitFor(`!document.querySelector(".lost, #what-if *")`)
	tab.wantState("self-check")
}

func TestBreakingACopyLeavesTheCase(t *testing.T) {
	tab, _, b := openCase(t)
	tab.fillIn("break-record", fmt.Sprint(b.Case.Findings()[1].Quotes[0].Record))
	for button, want := range map[string][2]string{"record": {"parts", "These findings rest on the changed record"}, "step": {"chain", "the triage step"}} {
		tab.click(`[data-break=` + button + `]`)
		tab.waitFor(`document.querySelector("#broken [data-check=` + want[0] + `] .fail")`)
		for _, words := range []string{"An altered copy", "of 32 bytes have changed", "do not rely on this copy", want[1]} {
			tab.waitForText("#broken", words)
		}
		if tab.count("#broken .digest > span") != "64" || tab.count("#broken .snap") != "1" {
			t.Errorf("%s: no grid, or no snapped link", button)
		}
	}
	tab.wantState("self-check", "True positive")
}

func TestAnOriginalIsMatchedInSlices(t *testing.T) {
	testenv.Slow(t)
	// Blank rows are skipped, and make the file longer than two of the page's slices.
	original := append(CSV(R("Url=u1")), bytes.Repeat([]byte(strings.Repeat(",", 40)+"\n"), 450_000)...)
	dir, cases := build(t, "", Input("big.csv", original))
	tab := newTab(t)
	tab.open(filepath.Join(dir, bundle.PagePath(cases[0].Case)))
	tab.wantState("self-check")

	tab.drop("#original", write(t, filepath.Join(t.TempDir(), "renamed"), original))
	tab.waitForText("#original-result", "It matches. It is, byte for byte, big.csv")
	original[len(original)-1] ^= 1
	tab.choose("original", write(t, filepath.Join(t.TempDir(), "big.csv"), original))
	tab.waitForText("#original-result", "No match.")
	tab.waitForText("#original-result", bundle.Sum(original).String())
}

func TestRecordsAreSearched(t *testing.T) {
	var rows []Row
	for i := range 130 {
		rows = append(rows, R(fmt.Sprintf("Timestamp=2024-06-01T10:%02d:%02dZ Url=Needle%d", i/60, i%60, i+1)))
	}
	dir, cases := build(t, "", Input("a.csv", CSV(rows...)))
	tab := newTab(t)
	tab.open(filepath.Join(dir, bundle.PagePath(cases[0].Case)))
	tab.wantState("self-check")
	for _, step := range [][2]string{{"NEEDLE1", "42"}, {"NEEDLE12", "11"}, {"needle2", "11"}, {"needle2 <b>", "0"}, {"needle", "130"}} {
		tab.fillIn("search", step[0])
		tab.waitFor(fmt.Sprintf(`(document.querySelector("#records mark")?.innerText.toLowerCase() ?? "needle2 <b>") == %q`, strings.ToLower(step[0])))
		tab.waitForText("#hits", "Found in "+step[1]+" of 130")
	}
	tab.click(`#records [data-hit="11"]`)
	tab.waitForText("#records", "Needle20")
}

func TestAPictureNeedsSomethingToShow(t *testing.T) {
	const pictures = `Array.from(document.querySelectorAll("figure figcaption strong"), e => e.textContent)`
	tab, _, _ := openCase(t)
	for _, title := range []string{"Timeline", "Clusters", "sequence", "tree", "chain"} {
		if got := tab.eval(pictures); !strings.Contains(got, title) {
			t.Errorf("no %s among %s", title, got)
		}
	}
	dir, cases := build(t, "", Input("a.csv", CSV(R("Url=u1"))))
	tab.open(filepath.Join(dir, bundle.PagePath(cases[0].Case)))
	if tab.wantState("self-check"); tab.count("figure") != "2" {
		t.Errorf("one record gives %s", tab.eval(pictures))
	}
}

func TestAMatchDoesNotOutliveItsFile(t *testing.T) {
	original := CSV(R("Url=u1"))
	dir, cases := build(t, "", Input("a.csv", original))
	tab := newTab(t)
	tab.open(filepath.Join(dir, bundle.PagePath(cases[0].Case)))
	tab.wantState("self-check")
	path := write(t, filepath.Join(t.TempDir(), "a.csv"), original)
	other := write(t, filepath.Join(t.TempDir(), "b.csv"), []byte("other"))

	tab.choose("original", path)
	tab.waitForText("#original-result", "It matches.")
	tab.drop("#original", other, other)
	tab.waitForText("#original-result", "Nothing was compared")

	tab.choose("original", path)
	tab.waitForText("#original-result", "It matches.")
	tab.choose("original", write(t, path, CSV(R("Url=u2"))))
	tab.waitForText("#original-result", "No match.")
}
