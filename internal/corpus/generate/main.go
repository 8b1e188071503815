// Generate rewrites the conformance corpus. Run it from the module's root:
//
//	go run ./internal/corpus/generate
package main

import (
	"fmt"
	"os"

	"exhibit/internal/corpus"
)

func main() {
	if err := corpus.Write("testdata/corpus"); err != nil {
		fmt.Fprintf(os.Stderr, "generate: %v\nRun it from the module's root.\n", err)
		os.Exit(1)
	}
}
