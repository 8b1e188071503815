package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"exhibit/bundle"
	. "exhibit/internal/testkit/guidetest"
	"exhibit/internal/testkit/testenv"
)

// program builds the command, and returns a way to run it in a new folder, which is also its home.
func program(t *testing.T) (run func(args ...string), home string) {
	home = t.TempDir()
	do := func(dir string, env []string, args ...string) {
		t.Helper()
		cmd := exec.CommandContext(t.Context(), args[0], args[1:]...)
		cmd.Dir, cmd.Env = dir, env
		if out, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("%v: %v\n%s", args, err, out)
		}
	}
	path := filepath.Join(home, "exhibit")
	do(testenv.Root(), nil, "go", "build", "-buildvcs=false", "-ldflags=-s -w", "-o", path, "./cmd/exhibit")
	return func(args ...string) { do(home, []string{"HOME=" + home}, append([]string{path}, args...)...) }, home
}

func TestADraftFromThePageBecomesTheNextRevision(t *testing.T) {
	testenv.Slow(t)
	const (
		markup  = `</textarea><img src=x onerror=alert(1)>"}`
		command = "start " + markup + " a\u202egpj.exe\t-x\xff end"
		summary = "It was *ours*:\n# \"all\" of it \u0085\u2028😀"
	)
	exhibit, home := program(t)
	write(t, filepath.Join(home, "in.csv"), CSV(Row{"EntityType": "Process", "FileName": command, "FolderPath": command, "LastVerdict": "Malicious", "ThreatFamily": "N/A"}))
	exhibit("run", "in.csv", "-o", "site")
	pages, _ := filepath.Glob(filepath.Join(home, "site", bundle.CasesDir, "*.html"))
	tab := newTab(t)
	if _, err := chromedp.Call(tab.ctx, browser.SetDownloadBehavior, browser.SetDownloadBehaviorParams{Behavior: "allow", DownloadPath: home}); err != nil {
		t.Fatal(err)
	}
	tab.open(pages[0])
	tab.wantState("self-check")
	onPaper := tab.printed()

	press := func(selector string) { t.Helper(); tab.do(chromedp.SendKeys(chromedp.CSS(selector), kb.Enter)) }
	wantFocus := func(selector string) {
		t.Helper()
		tab.waitFor(fmt.Sprintf(`document.activeElement.matches(%q)`, selector))
	}
	fill := func(selector, text string) {
		t.Helper()
		tab.eval(fmt.Sprintf(`(e => (e.value = %q, e.dispatchEvent(new Event("input", {bubbles: true}))))(document.querySelector(%q))`, text, "#draft "+selector))
	}
	download := func(words string) { t.Helper(); press("#draft-download"); tab.waitForText("#draft-said", words) }
	quoteButton := func(field string) string {
		return fmt.Sprintf(`#records dd[data-field=%s] > button.draft-button`, field)
	}

	press("#draft-open")
	download("The draft is empty")
	press(quoteButton("FileName"))
	wantFocus("#draft [name=statement]")
	tab.do(chromedp.KeyEvent("It hides its name."), chromedp.KeyEvent(kb.Escape))
	wantFocus(quoteButton("FileName") + ".is-drafted")
	press(quoteButton("ThreatFamily"))
	tab.waitForText("#draft-said", "stands for no value")
	tab.eval(`(text => getSelection().setBaseAndExtent(text, text.data.indexOf("a‹"), text, text.data.indexOf("‹U+0009")))(document.querySelector("#records dd[data-field=FolderPath] code").firstChild)`)
	tab.click(quoteButton("FolderPath"))
	tab.waitFor(`document.querySelector("#draft li + li input")?.value == "a‹U+202E›gpj.exe"`)

	fill("li + li input", "gpj.ex")
	download("missing or wrong")
	fill("li + li input", "a‹U+202E›gpj.exe")
	press("#finding-1 > summary")
	press("#finding-1 > div > .draft-button")
	wantFocus("#draft [name=reason]")
	tab.do(chromedp.KeyEvent("That verdict was a test."))
	for selector, text := range map[string]string{"[name=title]": "no: {really}", "[name=summary]": summary, "[name=label]": "BenignPositive", "[name=techniques]": "t1036.002"} {
		fill(selector, text)
	}
	download("It is still a draft")

	if tab.state() != "self-check" || tab.count("img") != "0" || !slices.Equal(strings.Fields(tab.printed()), strings.Fields(onPaper)) {
		t.Errorf("the draft changed the page's state, its elements or its print:\n%s", tab.printed())
	}
	tab.wantAccessible("a draft")
	whole, mhtml := tab.saveAs(filepath.Join(home, "site", bundle.CasesDir, "x"))
	for _, saved := range []string{whole, mhtml} {
		other := newTab(t)
		if other.open(saved); saved == whole {
			other.wantState("self-check")
		}
		if text := other.text(); strings.Contains(text, "not sealed") || strings.Contains(text, "In your draft") {
			t.Errorf("%s shows the draft", saved)
		}
		other.takeTrouble() // a browser runs no script in MHTML, and says so
		_ = os.Remove(saved)
	}

	var work []string
	until(t, "the download", func() bool { work, _ = filepath.Glob(filepath.Join(home, "work-*-r1.yaml")); return len(work) == 1 })
	sealed := strings.TrimSuffix(pages[0], ".html") + ".zip"
	exhibit("examine", sealed, "--work", work[0], "--examiner", "Ada")
	exhibit("verify", "site")
	b, err := bundle.Open(read(t, sealed))
	if err != nil {
		t.Fatal(err)
	}
	c, findings := b.Case, b.Case.Findings()
	added := findings[len(findings)-1]
	got := fmt.Sprintf("%d %s %q %q %s %q %v", c.Revision, c.Triage.Label, c.Triage.Title.Text.Value, c.Triage.Summary.Text.Value, findings[0].Status, added.Statement.Value, added.Techniques)
	for _, q := range added.Quotes {
		got += fmt.Sprintf(" %q %v", q.Quote.Value.Value, q.Holds)
	}
	if want := fmt.Sprintf(`2 BenignPositive "no: {really}" %q refuted "It hides its name." [T1036.002] %q true "a\u202egpj.exe" true`, summary, command); got != want {
		t.Errorf("the revision has\n%s, want\n%s", got, want)
	}
	tab.open(filepath.Join(home, "site", bundle.IndexPath))
	tab.waitForText("#finder tbody", "With work by the examiner “Ada”")
}
