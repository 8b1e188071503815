// Command build writes replay.html. The same commit gives the same bytes. Run it through "make replay-page".
package main

import (
	"flag"
	"log"
	"os"
	"path/filepath"

	"exhibit/wasm/replay/page"
)

func main() {
	out := flag.String("o", "dist", "write to this `folder`")
	flag.Parse()
	log.SetFlags(0)
	if err := run(*out); err != nil {
		log.Fatal(err)
	}
}

func run(out string) error {
	html, err := page.Build(".")
	if err != nil {
		return err
	}
	if err := os.MkdirAll(out, 0o755); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(out, page.Name), html, 0o644)
}
