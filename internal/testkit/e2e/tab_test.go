package e2e

import (
	"context"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"

	"exhibit/internal/testkit/testenv"
)

// A tab is a page in a real browser that can reach nothing but loopback.
type tab struct {
	t   *testing.T
	ctx context.Context

	mu sync.Mutex
	// trouble is what no page of ours may cause: a request to elsewhere, a
	// dialog, an exception, or anything that its own policy blocks.
	trouble []string
	// calls counts the requests to loopback.
	calls int
}

func newTab(t *testing.T, flags ...chromedp.ExecAllocatorOption) *tab {
	t.Helper()
	return newTabFor(t, 5*time.Minute, flags...)
}

func newTabFor(t *testing.T, deadline time.Duration, flags ...chromedp.ExecAllocatorOption) *tab {
	t.Helper()
	browser := testenv.Program(t, "chromium", "chromium-browser", "google-chrome")
	flags = append(flags, chromedp.ExecPath(browser), chromedp.WindowSize(1366, 768),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"), chromedp.Flag("no-sandbox", os.Geteuid() == 0))
	for _, flag := range []string{
		"headless", "disable-gpu", "disable-quic", "no-first-run", "disable-background-networking", "disable-component-update", "disable-sync",
	} {
		flags = append(flags, chromedp.Flag(flag, true))
	}
	// Even when headless, Chromium would spend a second on its address bar.
	flags = append(flags, chromedp.Flag("disable-features", "WebUIOmniboxPopup,WebUIOmniboxAimPopup"))
	// The deadline only ends a test that hangs.
	ctx, stop := context.WithTimeout(context.Background(), deadline)
	ctx, stopBrowser := chromedp.NewExecAllocator(ctx, flags...)
	ctx, stopTab := chromedp.NewContext(ctx)
	b := &tab{t: t, ctx: ctx}
	t.Cleanup(func() {
		stopTab()
		stopBrowser()
		stop()
		if trouble := b.takeTrouble(); trouble != "" {
			t.Errorf("in the browser: %s", trouble)
		}
	})
	if err := chromedp.Listen(ctx, b.notice); err != nil {
		t.Fatal(err)
	}
	return b
}

func (b *tab) notice(event any) {
	var trouble string
	switch e := event.(type) {
	case *network.EventRequestWillBeSent:
		if u, _ := url.Parse(e.Request.URL); u == nil || u.Scheme != "file" && u.Scheme != "blob" && u.Hostname() != "127.0.0.1" {
			trouble = "request to " + e.Request.URL
		} else if u.Scheme == "http" {
			b.mu.Lock()
			b.calls++
			b.mu.Unlock()
		}
	case *page.EventJavascriptDialogOpening:
		trouble = "dialog " + e.Message
	case *runtime.EventExceptionThrown:
		trouble = fmt.Sprintf("exception %+v", e.ExceptionDetails.Exception)
	case *log.EventEntryAdded:
		// An endpoint that misbehaves is logged too, and is not the page's doing.
		isEndpoint := e.Entry.Source == "network" && strings.HasSuffix(e.Entry.URL, "/")
		if e.Entry.Level == "error" && !strings.HasSuffix(e.Entry.URL, "favicon.ico") && !isEndpoint {
			trouble = e.Entry.Text
		}
	}
	if trouble != "" {
		b.mu.Lock()
		defer b.mu.Unlock()
		b.trouble = append(b.trouble, trouble)
	}
}

func (b *tab) takeTrouble() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	trouble := strings.Join(b.trouble, "; ")
	b.trouble = nil
	return trouble
}

func (b *tab) do(steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	if err := chromedp.Do(b.ctx, steps...); err != nil {
		b.t.Fatal(err)
	}
}

func (b *tab) open(path string) {
	b.t.Helper()
	b.do(chromedp.Navigate(onDisk(path)))
}

func onDisk(path string) string {
	return (&url.URL{Scheme: "file", Path: filepath.ToSlash(path)}).String()
}

// eval returns an expression's value as text.
func (b *tab) eval(expression string) string {
	b.t.Helper()
	text, err := chromedp.Run(b.ctx, chromedp.Evaluate[string]("String("+expression+")"))
	if err != nil {
		b.t.Fatal(err)
	}
	return text
}

func (b *tab) waitFor(condition string) {
	b.t.Helper()
	for deadline := time.Now().Add(time.Minute); b.eval("Boolean("+condition+")") != "true"; time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			b.t.Fatalf("never true: %s\n%.600s", condition, b.text())
		}
	}
}

func (b *tab) text() string { return b.eval("document.body.innerText") }

func (b *tab) state() string { return b.eval("document.documentElement.dataset.result") }

// wantState waits for a verdict, and holds the page to a state and some words.
func (b *tab) wantState(state string, words ...string) {
	b.t.Helper()
	b.waitFor(`document.documentElement.dataset.result != "not-checked"`)
	text := b.text()
	for _, word := range words {
		if !strings.Contains(text, word) {
			b.t.Errorf("the page does not say %q:\n%.1500s", word, text)
		}
	}
	if got := b.state(); got != state {
		b.t.Errorf("the page is %s, not %s:\n%.1500s", got, state, text)
	}
}

// waitForText waits until an element says some words.
func (b *tab) waitForText(selector, words string) {
	b.t.Helper()
	b.waitFor(fmt.Sprintf(`document.querySelector(%q)?.innerText.includes(%q)`, selector, words))
}

func (b *tab) count(selector string) string {
	return b.eval(fmt.Sprintf(`document.querySelectorAll(%q).length`, selector))
}

func (b *tab) click(selector string) {
	b.t.Helper()
	b.do(chromedp.Click(chromedp.CSS(selector)))
}

// fillIn gives a control a value, as typing would.
func (b *tab) fillIn(id, value string) {
	b.t.Helper()
	b.eval(fmt.Sprintf(`(e => (e.value = %q, e.dispatchEvent(new Event("input", {bubbles: true}))))(document.getElementById(%q))`, value, id))
}

// openEverything opens each fold, and waits for what the module puts into some.
func (b *tab) openEverything() {
	b.t.Helper()
	b.eval(`document.querySelectorAll("details:not([open]) > summary").forEach(s => s.click())`)
	b.waitFor(`!document.querySelector(".demand > div:empty")`)
}

func (b *tab) resize(width, height int64) {
	b.t.Helper()
	size := emulation.SetDeviceMetricsOverrideParams{Width: width, Height: height, DeviceScaleFactor: 1}
	if _, err := chromedp.Call(b.ctx, emulation.SetDeviceMetricsOverride, size); err != nil {
		b.t.Fatal(err)
	}
}

func (b *tab) choose(field, path string) {
	b.t.Helper()
	b.do(chromedp.SetUploadFiles(chromedp.ID(field), []string{path}))
}

// withoutScripts turns off the pages' own scripts, but not eval.
func (b *tab) withoutScripts() {
	b.t.Helper()
	if _, err := chromedp.Call(b.ctx, emulation.SetScriptExecutionDisabled, emulation.SetScriptExecutionDisabledParams{Value: true}); err != nil {
		b.t.Fatal(err)
	}
}

// drop drags files from the desktop onto the middle of an element.
func (b *tab) drop(selector string, paths ...string) {
	b.t.Helper()
	drag := input.DispatchDragEventParams{Data: &input.DragData{Items: []*input.DragDataItem{}, Files: paths, DragOperationsMask: 1}}
	b.eval(fmt.Sprintf(`document.querySelector(%q).scrollIntoView({block: "nearest"})`, selector))
	middle := b.eval(fmt.Sprintf(`(r => [r.x + r.width/2, r.y + r.height/2])(document.querySelector(%q).getBoundingClientRect())`, selector))
	_, _ = fmt.Sscanf(middle, "%g,%g", &drag.X, &drag.Y)
	for _, drag.Type = range []input.DispatchDragEventType{"dragEnter", "dragOver", "drop"} {
		if _, err := chromedp.Call(b.ctx, input.DispatchDragEvent, drag); err != nil {
			b.t.Fatal(err)
		}
	}
}

// ask fills in the form that asks a chain, presses its button, and returns the outcome.
func (b *tab) ask(contract, blockHash string, endpoints ...string) string {
	b.t.Helper()
	for id, value := range map[string]string{"endpoints": strings.Join(endpoints, "\n"), "contract": contract, "block-hash": blockHash} {
		b.fillIn(id, value)
	}
	b.eval(`(document.getElementById("when").dataset.outcome = "", document.getElementById("ask-button").click())`)
	b.waitFor(`!document.getElementById("ask-button").disabled`)
	return b.eval(`document.getElementById("when").dataset.outcome`)
}
