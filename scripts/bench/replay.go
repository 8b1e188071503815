package main

import (
	"archive/zip"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/systeminfo"
	"github.com/chromedp/chromedp"

	"exhibit/wasm/replay/page"
)

// replay runs a real domain controller's case again in replay.html, from the archive that its logs come in.
func (b *bench) replay() error {
	host, lacksHost := realData("hosts/szechuan-dc")
	rules, lacksRules := realData("sigma/rules")
	_, lacksBrowser := findBrowser()
	if err := cmp.Or(lacksHost, lacksRules, lacksBrowser); err != nil {
		return err
	}
	html, err := page.Build(".")
	if err != nil {
		return err
	}
	path, packed := b.path(page.Name), b.path("rules.zip")
	if err := cmp.Or(os.WriteFile(path, html, 0o600), create(packed, func(w io.Writer) error {
		z := zip.NewWriter(w)
		return errors.Join(z.AddFS(os.DirFS(rules)), z.Close())
	})); err != nil {
		return err
	}
	printAmount("`replay.html`", megabytes(path), "MB", target{})
	if err := b.replayIn(path, "Chromium: `replay.html`, the Szechuan controller", host); err != nil {
		return err
	}
	return b.replayIn(path, "Chromium: the same, with SigmaHQ's rules", host, packed)
}

func (b *bench) replayIn(path, work, host string, rules ...string) error {
	var flags []string
	for _, packed := range rules {
		flags = append(flags, "--sigma", packed)
	}
	site := b.path("replayed")
	if _, err := b.sealing(host, site, flags...)(); err != nil {
		return err
	}
	cases, err := casesIn(site)
	if err != nil {
		return err
	}
	sealed := cases[0] + ".zip"
	files, _ := filepath.Glob(filepath.Join(host, "*")) // the pattern is well formed
	var stall time.Duration
	u, err := medians(b.repeat, func() (u usage, err error) {
		err = b.visit(path, `document.getElementById("end")`, func(t *tab, _ time.Duration) {
			before := t.usage()
			evaluate[float64](t, "bench.stall = 0")
			t.do(chromedp.SetUploadFiles(chromedp.ID("file"), append(append(files, sealed), rules...)))
			wall := t.milliseconds("bench.until(() => document.documentElement.dataset.result)")
			t.want(`document.documentElement.dataset.result == "reproduced"`)
			u, stall = t.usage(), max(stall, t.stall())
			u.wall, u.cpu = wall, u.cpu-before.cpu
		})
		return u, err
	}, b.process(b.exhibit, append([]string{"replay", sealed, host}, flags...)...))
	if err != nil {
		return err
	}
	seconds := target{must: 30}
	printLine(work, brief(u[0].wall), brief(u[0].cpu), "`exhibit replay`: "+brief(u[1].wall), fmt.Sprintf("%.2f×", float64(u[0].wall)/float64(u[1].wall)),
		seconds.in(" s"), seconds.judge(u[0].wall.Seconds()))
	printPeak(u[0], 1024)
	printTime("… its longest stall", stall)
	return nil
}

// usage returns the CPU time of all the browser's processes so far and, on Linux, the peak of the largest.
func (t *tab) usage() (u usage) {
	if t.err != nil {
		return u
	}
	var all systeminfo.GetProcessInfoResult
	all, t.err = chromedp.CallBrowser(t.ctx, systeminfo.GetProcessInfo, cdp.Empty{})
	for _, p := range all.ProcessInfo {
		status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", p.ID))
		_, line, _ := strings.Cut(string(status), "VmHWM:")
		var kibibytes int64
		_, _ = fmt.Sscan(line, &kibibytes) // elsewhere the peak stays unknown
		u.cpu, u.peak = u.cpu+time.Duration(p.CPUTime*float64(time.Second)), max(u.peak, kibibytes<<10)
	}
	return u
}
