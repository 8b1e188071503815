package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"

	"exhibit/wasm/replay"
)

const hasResult = `document.documentElement.dataset.result`

// give chooses files, or drops them if a folder is among them.
func (b *tab) give(items ...string) {
	b.t.Helper()
	if slices.ContainsFunc(items, func(path string) bool { info, err := os.Stat(path); return err == nil && info.IsDir() }) {
		b.drop("#given", items...)
	} else {
		b.do(chromedp.SetUploadFiles(chromedp.CSS("input[type=file]"), items))
	}
}

func (b *tab) startAgain() { b.eval(`document.getElementById("clear").click()`) }

func (b *tab) wantReplayed(want replay.Result, words ...string) {
	b.t.Helper()
	until(b.t, "a result", func() bool { return b.state() != "undefined" })
	b.wantState(string(want), words...)
}

func testReplayInChromium(t *testing.T, path string, jobs []*replayJob, named map[string]*replayJob) {
	// Neither the zone nor the language is the sealer's.
	b := newTabFor(t, 20*time.Minute, chromedp.Flag("lang", "tr"))
	if _, err := chromedp.Call(b.ctx, emulation.SetTimezoneOverride, emulation.SetTimezoneOverrideParams{TimezoneID: "Pacific/Chatham"}); err != nil {
		t.Fatal(err)
	}
	// Any case that spools much then takes both ways.
	b.editWorker(`script.replace(/SLICES_HELD = \d+/, () => (window.isEdited = true, "SLICES_HELD = 2"))`)
	b.open(path)
	b.waitFor("window.isEdited")
	if b.count("input[type=file]") != "1" || b.state() != "undefined" {
		t.Errorf("it starts with %s inputs, and the result %s", b.count("input[type=file]"), b.state())
	}
	b.wantAccessible("at first")
	for _, j := range jobs {
		b.give(j.items...)
		b.wantReplayed(j.want)
		if got, want := b.eval(`document.getElementById("checked").textContent`), textOf(j.native.HTML); got != want {
			t.Errorf("%s:\nChromium: %s\nnative: %s", j.name, got, want)
		}
		if slices.Contains([]string{"rules and intelligence", "a finding left out", "two cases"}, j.name) {
			b.wantAccessible(j.name)
		}
		b.startAgain()
	}
	b.givesFilesInSeveralGoes(named["honest"].items, named["a finding left out"].items[0])
	b.choosesAFolder(named["honest"].items)
	b.stopsAndGoesOn(named["honest"].items)
	b.losesAFile(named["honest"].items)
	b.failsToRun(path, named["honest"].items)
}

func (b *tab) givesFilesInSeveralGoes(honest []string, lying string) {
	// Each change of the files is followed, in the same task, by a look at what is on show.
	b.eval(`(window.stale = 0, ["input", "click"].forEach(name => addEventListener(name, () => stale += Boolean(` + hasResult + ` || document.getElementById("result").innerText))))`)
	b.give(honest[0])
	b.wantReplayed(replay.Incomplete, "that this replay lacks")
	b.give(honest[1:]...)
	b.wantReplayed(replay.Reproduced, "Fingerprint")
	if paper := b.printed(); !strings.Contains(paper, "REPRODUCED") || !strings.Contains(paper, b.eval(`fingerprint.textContent`)) || strings.Contains(paper, "Remove") {
		b.t.Errorf("on paper:\n%s", paper)
	}
	b.give(honest...)
	b.wantReplayed(replay.Reproduced, "3 files given")
	b.give(write(b.t, filepath.Join(b.t.TempDir(), "other.zip"), read(b.t, lying)))
	b.wantReplayed(replay.Incomplete, "Which case?")
	b.click("#choice li:last-child button")
	b.wantReplayed(replay.Different, "A finding was left out")
	b.click(`[data-role=case] button`)
	b.wantReplayed(replay.Reproduced)
	b.click("#clear")
	if stale := b.eval("stale"); stale != "0" {
		b.t.Errorf("a result stayed on show after %s changes", stale)
	}
}

// choosesAFolder has a log in it that the case lacks, under a name that Chromium leaves out of a dropped folder.
func (b *tab) choosesAFolder(honest []string) {
	folder := b.t.TempDir()
	for _, path := range honest {
		write(b.t, filepath.Join(folder, filepath.Base(path)), read(b.t, path))
	}
	write(b.t, filepath.Join(folder, "events.lnk"), startedLine(`C:\a.exe`, "a"))
	// The button's input is lent to the document, where the debugger can find it.
	b.eval(`HTMLInputElement.prototype.click = function () { this.id = "picker"; document.body.append(this) }`)
	b.click("#folder")
	b.choose("picker", folder)
	b.wantReplayed(replay.Different, "A file was left out", "events.lnk")
	b.eval(`picker.remove()`)
	b.startAgain()
}

// editWorker has later pages run what an expression makes of their worker's script. It takes the place of any earlier edit.
func (b *tab) editWorker(expression string) {
	b.t.Helper()
	source := `window.RealBlob ??= Blob; Blob = class extends RealBlob { constructor([script], options) { super([` + expression + `], options) } }`
	if _, err := chromedp.Call(b.ctx, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{Source: source}); err != nil {
		b.t.Fatal(err)
	}
}

func (b *tab) stopsAndGoesOn(honest []string) {
	b.eval(`addEventListener("input", () => document.getElementById("working").hidden || document.getElementById("stop").click(), {once: true})`)
	b.give(honest...)
	b.wantReplayed(replay.Incomplete, "You stopped it")
	b.click("#again")
	b.wantReplayed(replay.Reproduced)
	b.startAgain()
}

func (b *tab) losesAFile(honest []string) {
	moved := write(b.t, filepath.Join(b.t.TempDir(), "moved.json"), startedLine(`C:\a.exe`, "a"))
	b.give(moved)
	b.wantReplayed(replay.Incomplete)
	if err := os.Remove(moved); err != nil {
		b.t.Fatal(err)
	}
	b.give(honest...)
	b.wantReplayed(replay.Incomplete, "could not read", "moved.json")
	b.startAgain()
}

// failsToRun has each worker start with something of the browser's taken away.
func (b *tab) failsToRun(path string, honest []string) {
	for lack, words := range map[string]string{
		`delete self.WebAssembly;`: "WebAssembly turned off",
		`throw new Error("no");`:   "would not run its worker",
		// The module breaks off at its first word to the worker, as it would for lack of memory.
		`self.TextDecoder = undefined;`: "it broke off",
	} {
		b.editWorker(fmt.Sprintf("%q + script", lack))
		b.open(path)
		b.give(honest...)
		b.wantReplayed(replay.Incomplete, words)
		b.takeTrouble()
	}
}

func testReplayInFirefox(t *testing.T, path string, jobs ...*replayJob) {
	f := newFirefox(t)
	for _, j := range jobs {
		f.call("browsingContext.navigate", map[string]any{"context": f.tab, "url": onDisk(path), "wait": "complete"})
		input := f.call("script.evaluate", map[string]any{"expression": `document.getElementById("file")`, "awaitPromise": false, "target": map[string]string{"context": f.tab}})
		f.call("input.setFiles", map[string]any{"context": f.tab, "element": map[string]string{"sharedId": input.Result.SharedID}, "files": j.items})
		f.waitFor(hasResult)
		f.waitFor(fmt.Sprintf(`%s == %q && document.getElementById("checked").textContent == %q`, hasResult, j.want, textOf(j.native.HTML)))
	}
}
