package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"

	"exhibit/bundle"
	"exhibit/internal/testkit/testenv"
)

func TestTheFirstScreenFits(t *testing.T) {
	tab, _, _ := openCase(t)
	tab.resize(1366, 768)
	if bottom := tab.eval(`document.getElementById("summary").getBoundingClientRect().bottom`); tab.eval(bottom+" <= 768") != "true" {
		t.Errorf("the first screen ends at %s", bottom)
	}
	for _, words := range []string{
		"TLP:AMBER", "True positive: ", "Built-in rules", "Reviewed by", "simulated", "Is it unchanged?", "Who sealed it?", "When was it sealed?",
		"Are the quotes found?", "How much was seen?", "None of this shows that the conclusion is right",
	} {
		tab.waitForText("#summary", words)
	}
	if dead := tab.eval(`Array.from(document.querySelectorAll("a[href^='#']:not([href^='#record-'])"), a => a.hash).filter(id => !document.querySelector(id))`); dead != "" {
		t.Errorf("links to nowhere: %s", dead)
	}
}

// wantAccessible runs axe-core in the light on a desk, and in the dark on a phone.
func (b *tab) wantAccessible(name string) {
	t := b.t
	t.Helper()
	axe, err := os.ReadFile(filepath.Join(testenv.Root(), "node_modules", "axe-core", "axe.min.js"))
	if err != nil {
		testenv.Missing(t, "axe-core, from npm ci")
	}
	b.eval("(() => {" + string(axe) + "\n})()")
	for scheme, width := range map[string]int64{"light": 1366, "dark": 360} {
		b.resize(width, 768)
		media := emulation.SetEmulatedMediaParams{Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}}}
		if _, err := chromedp.Call(b.ctx, emulation.SetEmulatedMedia, media); err != nil {
			t.Fatal(err)
		}
		b.eval(`(window.found = null, axe.run({preload: false}).then(r => window.found = r))`)
		b.waitFor(`window.found?.passes.length`)
		if found := b.eval(`found.violations.filter(v => v.impact != "minor").map(v => v.id + " at " + v.nodes[0].target)`); found != "" {
			t.Errorf("%s, %s: %s", name, scheme, found)
		}
		if b.eval(`document.documentElement.scrollWidth <= innerWidth`) != "true" {
			t.Errorf("%s is wider than %d pixels", name, width)
		}
	}
}

func TestPagesAreAccessibleAtAnyWidth(t *testing.T) {
	tab, dir, _ := openCase(t)
	tab.openEverything()
	tab.click("[data-break=record]")
	tab.click("#records [data-exclude]")
	tab.waitFor(`document.querySelector("#broken .altered") && document.querySelector("#what-if dl")`)
	tab.wantAccessible("a case")
	for _, name := range []string{bundle.IndexPath, bundle.VerifierPath} {
		tab.open(filepath.Join(dir, name))
		tab.wantAccessible(name)
	}
}

// printed returns the text of the page on paper, with a form feed after each sheet.
func (b *tab) printed() string {
	b.t.Helper()
	pdftotext := testenv.Program(b.t, "pdftotext")
	pdf, err := chromedp.Call(b.ctx, page.PrintToPDF, page.PrintToPDFParams{})
	if err != nil {
		b.t.Fatal(err)
	}
	text, err := exec.CommandContext(b.ctx, pdftotext, "-layout", write(b.t, filepath.Join(b.t.TempDir(), "case.pdf"), pdf.Data), "-").Output()
	if err != nil {
		b.t.Fatal(err)
	}
	return string(text)
}

func TestEveryPrintedPageNamesItsCase(t *testing.T) {
	tab, _, b := openCase(t)
	text := tab.printed()
	pages := strings.Split(strings.TrimSuffix(text, "\f"), "\f")
	for i, sheet := range pages {
		if !strings.Contains(sheet, "TLP:AMBER · Case "+b.Manifest.Case.String()) || !strings.Contains(sheet, "Page ") {
			t.Errorf("page %d:\n%s", i+1, sheet)
		}
	}
	for _, words := range []string{"Run on", "Run at", "The manifest matches its signature", "203.0.113.50", b.Fingerprint.String()} {
		if len(pages) < 3 || !strings.Contains(text, words) {
			t.Errorf("%d pages do not say %q", len(pages), words)
		}
	}
	if strings.Contains(text, "Exclude") || tab.count("details:not([open])") == "0" {
		t.Error("controls are printed, or the folds stay open afterwards")
	}
}

func TestPaperHasTheReportAsItWasChecked(t *testing.T) {
	tab, _, b := openCase(t)
	tab.click("#finding-2 > summary")
	tab.waitFor(`document.querySelector("#finding-2 [data-exclude]")`)
	before := tab.printed()
	tab.click("#finding-2 [data-exclude]")
	tab.waitFor(`document.querySelector("#finding-2.lost")`)
	tab.fillIn("search", string(b.Case.Findings()[1].Quotes[0].Quote.Value.Value))
	tab.waitForText("#hits", "Found in")
	if after := tab.printed(); !slices.Equal(strings.Fields(before), strings.Fields(after)) {
		t.Errorf("it was:\n%s\nand after Exclude and a search it is:\n%s", before, after)
	}
}
