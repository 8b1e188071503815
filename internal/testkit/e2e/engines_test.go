package e2e

import (
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"exhibit/bundle"
	"exhibit/cmd/exhibit/demo"
)

// What the tests in Firefox and WebKit share.

// waysToOpen returns a case's page on a host, an export, and that page on a disk; and the file of its bundle.
func waysToOpen(t *testing.T) (addresses []string, sealed string) {
	dir, cases := build(t, "", demo.Input())
	host := httptest.NewServer(http.FileServerFS(os.DirFS(dir)))
	t.Cleanup(host.Close)
	name := bundle.PagePath(cases[0].Case)
	return []string{host.URL + "/" + name, onDisk(exported(t)), onDisk(filepath.Join(dir, name))}, filepath.Join(dir, bundle.BundlePath(cases[0].Case))
}

func until(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(2 * time.Minute); !holds(); time.Sleep(50 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("never true: %s", what)
		}
	}
}

// draftsAQuote and sortsTheIndex are conditions to wait for in turn. Each engine must let their styles past the page's policy.
var draftsAQuote = []string{
	`!document.getElementById("draft-open").click()`,
	`getComputedStyle(document.getElementById("draft")).position == "fixed"`,
	`!document.querySelector("#records dd[data-field=Category] > .draft-button").click()`,
	`document.querySelector("#draft li")?.dataset.yaml.includes("Category")`,
	`!document.querySelector("#draft fieldset > .draft-remove").click()`,
}

var sortsTheIndex = []string{
	`!document.querySelector("#finder .of-name button").click()`,
	`location.hash == "#sort=name" && document.querySelector("#finder tbody span").textContent == "example/1" && getComputedStyle(document.querySelector(".queue")).tableLayout == "fixed"`,
}

func indexBeside(page string) string {
	return page[:strings.LastIndex(page, bundle.CasesDir)] + bundle.IndexPath
}
