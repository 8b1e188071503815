package e2e

import (
	"bytes"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"
	"github.com/yuin/goldmark/ast"

	"exhibit/internal/testkit/testenv"
	replaypage "exhibit/wasm/replay/page"
)

var update = flag.Bool("update", false, "take the pictures of the clerk's guide and the README again")

// A user has a home folder of their own, and exhibit installed.
type user struct {
	t    *testing.T
	home string
}

func newUser(t *testing.T) user {
	t.Helper()
	testenv.Slow(t)
	u := user{t, t.TempDir()}
	build := exec.Command("go", "build", "-buildvcs=false", "-ldflags=-s -w", "-o", filepath.Join(u.home, "bin")+"/", "./cmd/exhibit")
	build.Dir = testenv.Root()
	if out, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	return u
}

// run starts a script in the repository's top folder, and returns all that it prints.
func (u user) run(script string) string {
	u.t.Helper()
	cmd := exec.Command(testenv.Program(u.t, "sh"), "-euc", script)
	cmd.Dir, cmd.Env = testenv.Root(), []string{"HOME=" + u.home, "PATH=" + filepath.Join(u.home, "bin") + ":" + os.Getenv("PATH")}
	out, err := cmd.CombinedOutput()
	if err != nil {
		u.t.Fatalf("%v\n%s", err, out)
	}
	return string(out)
}

var savedAs = regexp.MustCompile(`Save this as (\S+):`)

// follow runs a guide's sh blocks in one shell. Each line of a text block must be
// printed by the commands above it, and any other block is a file to save.
func (u user) follow(guide string) {
	u.t.Helper()
	const nextStep = "--- next step ---"
	source := []byte(testenv.Read(u.t, guide))
	var script strings.Builder
	shown := []string{""}
	for _, block := range nodesOf[*ast.FencedCodeBlock](source) {
		switch body := string(block.Lines().Value(source)); string(block.Language(source)) {
		case "sh":
			fmt.Fprintf(&script, "echo '%s'\n%s", nextStep, body)
			shown = append(shown, "")
		case "text":
			shown[len(shown)-1] += body
		default:
			name := savedAs.FindStringSubmatch(wordsOf(block.PreviousSibling(), source))
			if name == nil {
				u.t.Fatalf("the guide does not say where to save:\n%s", body)
			}
			fmt.Fprintf(&script, "cat >%s <<'END'\n%sEND\n", name[1], body)
		}
	}
	for step, printed := range strings.Split(u.run(script.String()), nextStep) {
		for line := range strings.Lines(shown[step]) {
			if !strings.Contains(printed, strings.TrimSpace(line)) {
				u.t.Errorf("step %d does not print %q:\n%s", step, line, printed)
			}
		}
	}
}

func TestTheGuidesCanBeFollowed(t *testing.T) {
	responder := newUser(t)
	responder.follow("docs/guides/responder.md")
	told := responder.run("exhibit show ~/practice/case.html")
	for _, want := range []string{"The intruder reached the file server", "1. [refuted", "That is the backup agent.", "remove_persistence, by the examiner"} {
		if !strings.Contains(told, want) {
			t.Errorf("the exported report does not say %q:\n%s", want, told)
		}
	}

	sent := filepath.Join(responder.home, "practice")
	t.Run("clerk", func(t *testing.T) { followTheClerksGuide(t, sent) })
	t.Run("README", func(t *testing.T) { crossExamineAsTheREADMEShows(t, filepath.Join(sent, "case.html")) })
}

// followTheClerksGuide takes each path of the guide, and wants to have met all that it has in bold.
func followTheClerksGuide(t *testing.T, sent string) {
	report, sheet := filepath.Join(sent, "case.html"), filepath.Join(sent, "case.cover.txt")
	guide := []byte(testenv.Read(t, "docs/guides/clerk.md"))
	var named []string
	for _, emphasis := range nodesOf[*ast.Emphasis](guide) {
		named = append(named, wordsOf(emphasis, guide))
	}
	replayer := builtReplayPage(t)
	tab := newNarrowTab(t)
	var seen string
	see := func(state, words string) {
		t.Helper()
		tab.waitForText("body", words)
		tab.wantState(state)
		seen += tab.text()
	}
	press := func(label string) {
		t.Helper()
		if !slices.Contains(named, label) {
			t.Errorf("the guide does not name the button %q", label)
		}
		button := fmt.Sprintf(`Array.from(document.querySelectorAll("button")).find(b => b.innerText == %q)`, label)
		tab.waitFor(button)
		seen += tab.text()
		tab.eval(button + ".click()")
	}

	tab.open(report)
	see("self-check", "self-check passed")

	tab.open(filepath.Join(sent, "site", "verify.html"))
	tab.choose("file", report)
	tab.choose("trust-file", sheet)
	see("incomplete", "say how it reached you")
	tab.picture("clerk-files", "#given .pair", "#given .pair")
	tab.picture("clerk-question", "#result .status", "#next")
	press("It came another way")
	see("confirmed", "You said that it reached you by another way")
	tab.picture("clerk-confirmed", "#result .status", "#result .status")

	edited := bytes.Replace(read(t, report), []byte("reached the file server"), []byte("left the file server"), 1)
	tab.choose("file", write(t, filepath.Join(t.TempDir(), "case.html"), edited))
	see("failed", "changed after signing")
	tab.picture("clerk-failed", "#result .status", "#result .status")

	// A copy without its evidence, whose sheet came on paper.
	user{t, filepath.Dir(sent)}.run(`cd ~/practice; exhibit publish site -o public; exhibit export public/cases/*.html -o public.html`)
	tab.choose("file", filepath.Join(sent, "public.html"))
	tab.fillIn("trust", regexp.MustCompile(`Fingerprint +(\w{64})`).FindStringSubmatch(string(read(t, sheet)))[1])
	press("It came another way")
	press("Check what this copy shows")
	see("confirmed", "as unchanged only")

	tab.open(replayer)
	original := filepath.Join(sent, "fs-01", "windows.jsonl")
	tab.give(report, original)
	see("reproduced", "REPRODUCED")
	tab.startAgain()
	otherLog := bytes.ReplaceAll(read(t, original), []byte("syshelper"), []byte("spooler"))
	tab.give(report, write(t, filepath.Join(t.TempDir(), "windows.jsonl"), otherLog))
	see("different", "DIFFERENT")

	for _, words := range named {
		if !strings.Contains(seen, words) {
			t.Errorf("the guide names %q, and no page showed that", words)
		}
	}
}

func builtReplayPage(t *testing.T) string {
	t.Helper()
	module, err := replaypage.Compile(testenv.Root())
	if err != nil {
		t.Fatal(err)
	}
	whole, err := replaypage.Around(testenv.Root(), module)
	if err != nil {
		t.Fatal(err)
	}
	return write(t, filepath.Join(t.TempDir(), replaypage.Name), whole)
}

func crossExamineAsTheREADMEShows(t *testing.T, report string) {
	tab := newNarrowTab(t)
	tab.open(report)
	tab.wantState("self-check")
	tab.click("#finding-5 > summary")
	tab.waitForText("#finding-5 mark", "syshelper")
	tab.picture("cross-examination", "#finding-5", "#finding-5")

	tab.fillIn("break-record", "7")
	tab.click("[data-break=record]")
	tab.waitForText("#broken", "These findings rest on the changed record")
	tab.picture("break-it", "#broken", "#broken")
}

// newNarrowTab keeps pictures small. A scroll bar would go while one is taken, and move the text.
func newNarrowTab(t *testing.T) *tab {
	tab := newTab(t, chromedp.Flag("hide-scrollbars", true))
	tab.resize(820, 900)
	return tab
}

// picture saves the page from one element down to another, with -update. Otherwise it only wants them to be there.
func (b *tab) picture(name, from, to string) {
	b.t.Helper()
	const margin, tallest = 8, 650
	clip := page.Viewport{Scale: 1}
	box := b.eval(fmt.Sprintf(`(([a, z]) => [a.x + scrollX, a.y + scrollY, a.width, z.bottom - a.y].map(Math.round))(
		[%q, %q].map(s => document.querySelector(s).getBoundingClientRect()))`, from, to))
	if _, err := fmt.Sscanf(box, "%g,%g,%g,%g", &clip.X, &clip.Y, &clip.Width, &clip.Height); err != nil || clip.Height <= 0 {
		b.t.Fatalf("%s has nothing to show: %s", name, box)
	}
	if !*update {
		return
	}
	clip.X, clip.Y, clip.Width, clip.Height = clip.X-margin, clip.Y-margin, clip.Width+2*margin, min(clip.Height+2*margin, tallest)
	shot, err := chromedp.Call(b.ctx, page.CaptureScreenshot, page.CaptureScreenshotParams{Clip: &clip, CaptureBeyondViewport: new(true)})
	if err != nil {
		b.t.Fatal(err)
	}
	write(b.t, filepath.Join(testenv.Root(), "docs", "images", name+".png"), shot.Data)
}
