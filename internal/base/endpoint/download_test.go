package endpoint

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"
)

func TestDownloadKeepsToItsLimits(t *testing.T) {
	const limit = 1 << 20
	var plain *httptest.Server
	handler := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/file":
			_, _ = w.Write([]byte("content" + r.Referer()))
		case "/moved":
			http.Redirect(w, r, "/file", http.StatusFound)
		case "/loop":
			http.Redirect(w, r, "/loop", http.StatusFound)
		case "/down":
			http.Redirect(w, r, plain.URL+"/file", http.StatusFound)
		case "/announced":
			w.Header().Set("Content-Length", "2000000")
		case "/unannounced":
			_, _ = w.Write(make([]byte, limit+1))
		}
	})
	plain = httptest.NewServer(handler)
	defer plain.Close()
	encrypted := httptest.NewTLSServer(handler)
	defer encrypted.Close()
	Client.Transport = encrypted.Client().Transport
	defer func() { Client.Transport = nil }()
	for path, want := range map[string]string{
		"/moved?key=s3cret": "content",
		"/loop":             "it redirects more than 5 times",
		"/down":             "it redirects from https to an address that is not encrypted",
		"/announced":        "the file is larger than the limit of 1 MiB",
		"/unannounced":      "the file is larger than the limit of 1 MiB",
	} {
		e, err := Parse(encrypted.URL + path)
		if err != nil {
			t.Fatal(err)
		}
		data, err := e.Download(t.Context(), limit, time.Minute)
		got := string(data)
		if err != nil {
			got += strings.TrimPrefix(err.Error(), e.String()+": ")
		}
		if got != want {
			t.Errorf("%s: got %.100q", path, got)
		}
	}
}
