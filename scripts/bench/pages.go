package main

import (
	"cmp"
	"encoding/base64"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/chromedp/chromedp"

	"exhibit/bundle"
	"exhibit/internal/base/display"
	"exhibit/internal/testkit/testenv"
	"exhibit/site/document"
	"exhibit/site/report"
	"exhibit/wasm"
)

var (
	hasVerdict = fmt.Sprintf(`(document.documentElement?.dataset.result ?? %[1]q) != %[1]q`, report.NotChecked)
	hasPassed  = fmt.Sprintf(`document.documentElement.dataset.result == %q`, report.SelfCheck)
)

// responsive is the longest stall, in milliseconds, of a page that counts as responsive.
var responsive = target{must: 200, aim: 100}

func printStall(d time.Duration) {
	printAmount("… the page's longest stall", float64(d.Milliseconds()), "ms", responsive)
}

// opening is the time from the navigation to a page's verdict.
func (b *bench) opening(path string) trial {
	return func() (u usage, err error) {
		err = b.visit(path, hasVerdict, func(t *tab, opened time.Duration) {
			t.want(hasPassed)
			u.wall = opened
		})
		return u, err
	}
}

func (b *bench) page() error {
	if _, err := findBrowser(); err != nil {
		return err
	}
	median, err := b.medianCase()
	if err != nil {
		return err
	}
	bare, err := b.barePage()
	if err != nil {
		return err
	}
	// One opening differs widely from the next.
	u, err := medians(21*b.repeat, b.opening(median+".html"), b.opening(bare))
	if err != nil {
		return err
	}
	printRatio("Chromium: the median case, opened to its verdict", u[0], "only starting the module", u[1], target{2.5, 1.5})
	return nil
}

// barePage starts the module with the pages' own worker code, and asks it nothing.
func (b *bench) barePage() (string, error) {
	var worker []byte
	for _, name := range []string{"runtime.js", "worker.js"} {
		script, err := os.ReadFile(filepath.Join(testenv.Root(), "wasm", "host", name))
		if err != nil {
			return "", err
		}
		worker = append(worker, script...)
	}
	const start = `self.onmessage = async ({ data }) => { try { await instantiate(await load(data)); postMessage(true); } catch { postMessage(false); } };`
	source, _ := json.Marshal(string(worker) + start) // a string always encodes
	script := fmt.Appendf(nil, `const worker = new Worker(URL.createObjectURL(new Blob([%s], { type: "text/javascript" })));
		worker.onmessage = ({ data }) => (document.documentElement.dataset.result = data ? %q : %q);
		worker.postMessage("%s");`, source, report.SelfCheck, report.Failed, base64.StdEncoding.EncodeToString([]byte(wasm.Module)))
	return b.path("bare.html"), errors.Join(
		os.WriteFile(b.path("bare.js"), script, 0o600),
		os.WriteFile(b.path("bare.html"), []byte(`<!doctype html><body><script src="bare.js"></script>`), 0o600))
}

func (b *bench) records() error {
	if _, err := findBrowser(); err != nil {
		return err
	}
	count := b.scaled(100_000)
	input, err := b.incidents("records", 1, count)
	if err != nil {
		return err
	}
	name, err := b.onlyCase(input, b.path("records"))
	if err != nil {
		return err
	}
	native, err := medians(b.repeat, b.process(b.exhibit, "verify", name+".html"))
	if err != nil {
		return err
	}
	var opened, first, next, stall time.Duration
	if err := b.visit(name+".html", hasVerdict, func(t *tab, took time.Duration) {
		t.want(hasPassed)
		opened, first, next = took, t.enter("search", "MailMessage", "records"), t.enter("search", "Malicious Impacted", "records")
		t.want(`document.getElementById("hits")`)
		stall = t.stall()
	}); err != nil {
		return err
	}
	printRatio("Chromium: "+display.Count(count, "record")+", opened to the verdict", usage{wall: opened}, "`verify` of that page", native[0], target{10, 5})
	printTime("… the first search", first)
	printTime("… another search", next)
	printStall(stall)
	return nil
}

func (b *bench) original() error {
	if _, err := findBrowser(); err != nil {
		return err
	}
	dir, image, err := b.withImage()
	if err != nil {
		return err
	}
	name, err := b.onlyCase(dir, b.path("original"))
	if err != nil {
		return err
	}
	reference, err := b.openSSL(image)()
	if err != nil {
		return err
	}
	var hashed, stall time.Duration
	if err := b.visit(name+".html", hasVerdict, func(t *tab, _ time.Duration) {
		const result = `document.getElementById("original-result").textContent`
		t.want(hasPassed)
		t.want(`(bench.stall = 0, bench.hashed = bench.until(() => /SHA-256|could not/.test(` + result + `)))`)
		t.do(chromedp.SetUploadFiles(chromedp.ID("original"), []string{image}))
		hashed, stall = t.milliseconds("bench.hashed"), t.stall()
		t.want(result + `.includes("It matches.")`)
	}); err != nil {
		return err
	}
	printRatio(fmt.Sprintf("Chromium: an original of %.0f MB, matched to its case", megabytes(image)), usage{wall: hashed}, "`openssl dgst -sha256`", reference, target{})
	printStall(stall)
	return nil
}

// largeIndex repeats the rows of a small site's index, since to seal that many cases takes minutes.
func (b *bench) largeIndex(count int) (string, error) {
	const sealed = 1000
	input, err := b.incidents("index", sealed, 5*sealed)
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(b.path("index"))
	_, err = b.sealing(input, b.path("index"))()
	index, unread := os.ReadFile(b.path("index", bundle.IndexPath))
	few := document.RowsIn(index)
	if err := cmp.Or(err, unread); err != nil || len(few) == 0 {
		return "", cmp.Or(err, errors.New("the index has no rows"))
	}
	rows := make([]*document.Row, count)
	for i := range rows {
		rows[i] = new(*few[i%len(few)])
		rows[i].Incident += bundle.Text(fmt.Sprint("-", i))
		binary.BigEndian.PutUint32(rows[i].Case[:], uint32(i))
	}
	return b.path("index.html"), os.WriteFile(b.path("index.html"), document.Index(rows, false), 0o600)
}

func (b *bench) index() error {
	if _, err := findBrowser(); err != nil {
		return err
	}
	count := 10 * b.scaled(baseIncidents)
	path, err := b.largeIndex(count)
	if err != nil {
		return err
	}
	var opened, first, next, filtered time.Duration
	if err := b.visit(path, `document.getElementById("count")?.textContent`, func(t *tab, took time.Duration) {
		t.want(fmt.Sprintf(`document.getElementById("count").textContent.includes("of %s match")`, display.Number(count)))
		opened, first, next = took, t.enter("search", "T1566", "count"), t.enter("search", "T1078 2024-06", "count")
		t.enter("search", "", "count")
		filtered = t.enter("label", string(bundle.TruePositive), "count")
	}); err != nil {
		return err
	}
	printTime(fmt.Sprintf("Chromium: an index of %s, %.0f MB, opened", display.Count(count, "case"), megabytes(path)), opened)
	printTime("… the first search", first)
	printTime("… another search", next)
	printTime("… a filter", filtered)
	return nil
}
