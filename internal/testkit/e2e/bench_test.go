package e2e

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"exhibit/bundle"
	"exhibit/internal/testkit/corpus"
	"exhibit/internal/testkit/guidetest"
	"exhibit/verifier"
)

func BenchmarkRun(b *testing.B) {
	var file bytes.Buffer
	if err := guidetest.Generate(&file, 1000, 118_268, 1); err != nil {
		b.Fatal(err)
	}
	b.SetBytes(int64(file.Len()))
	for b.Loop() {
		build(b, "", guidetest.Input("synthetic.csv", file.Bytes()))
	}
}

// BenchmarkPackages times what other programs import, on a small case and a large one.
func BenchmarkPackages(b *testing.B) {
	o, _ := (&corpus.Vector{Trust: []byte(publicKey)}).Options()
	for _, rows := range []int{10, 10_000, 100_000} {
		var file bytes.Buffer
		if err := guidetest.Generate(&file, 1, rows, 1); err != nil {
			b.Fatal(err)
		}
		dir, outcomes := build(b, "", guidetest.Input("synthetic.csv", file.Bytes()))
		sealed, _ := os.ReadFile(filepath.Join(dir, bundle.BundlePath(outcomes[0].Case)))
		opened, err := bundle.Open(sealed)
		if err != nil {
			b.Fatal(err)
		}
		for _, call := range []struct {
			name     string
			succeeds func() bool
		}{
			{"bundle.Seal", func() bool { _, err := bundle.Seal(opened.Case, key); return err == nil }},
			{"bundle.Open", func() bool { _, err := bundle.Open(sealed); return err == nil }},
			{"verifier.Verify", func() bool { return verifier.Verify(sealed, o).Result == verifier.Pass }},
			{"verifier.VerifySite", func() bool {
				r, err := verifier.VerifySite(b.Context(), os.DirFS(dir), verifier.SiteOptions{Options: o})
				return err == nil && r.Result == verifier.Pass
			}},
		} {
			b.Run(fmt.Sprintf("%s/records=%d", call.name, rows), func(b *testing.B) {
				for b.Loop() {
					if !call.succeeds() {
						b.Fatal("it did not succeed")
					}
				}
			})
		}
	}
}
