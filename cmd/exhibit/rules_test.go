package main

import (
	"archive/zip"
	"bytes"
	"net/http"
	"net/http/httptest"
	"os"
	"path"
	"strconv"

	"github.com/rogpeppe/go-internal/testscript"

	"exhibit/bundle"
)

// zip FOLDER FILE
func zipFolder(ts *testscript.TestScript, _ bool, args []string) {
	var data bytes.Buffer
	w := zip.NewWriter(&data)
	ts.Check(w.AddFS(os.DirFS(ts.MkAbs(args[0]))))
	ts.Check(w.Close())
	ts.Check(os.WriteFile(ts.MkAbs(args[1]), data.Bytes(), 0o600))
}

// digest NAME FILE sets a variable to the file's SHA-256.
func digestOf(ts *testscript.TestScript, _ bool, args []string) {
	ts.Setenv(args[0], bundle.Sum([]byte(ts.ReadFile(args[1]))).String())
}

// release serves the script's files on loopback, and sets $URL. Under /latest/ it redirects to them, as a
// release's page does. Under /cut/ it stops half way, and under /slow/ it never finishes.
func serveReleases(ts *testscript.TestScript, _ bool, _ []string) {
	folder := ts.MkAbs(".")
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		how, name := path.Split(r.URL.Path)
		data, err := os.ReadFile(path.Join(folder, name))
		switch {
		case how == "/latest/":
			http.Redirect(w, r, "/"+name, http.StatusFound)
		case err != nil:
			http.NotFound(w, r)
		case how == "/cut/":
			w.Header().Set("Content-Length", strconv.Itoa(len(data)))
			_, _ = w.Write(data[:len(data)/2])
		case how == "/slow/":
			<-r.Context().Done()
		default:
			_, _ = w.Write(data)
		}
	}))
	ts.Defer(server.Close)
	ts.Setenv("URL", server.URL)
}
