// Command build compiles the module and writes wasm/verifier.wasm.gz. With
// -check it only says whether that file is what the source gives. Run it from
// the repository's top folder.
//
// The module is exactly what the compiler gives. docs/trusted-base.md has the
// same command for anyone to run, and a test holds the two to the same bytes.
package main

import (
	"bytes"
	"compress/gzip"
	"flag"
	"fmt"
	"io"
	"log"
	"os"

	"exhibit/wasm/toolchain"
)

const built = "wasm/verifier.wasm.gz"

var flags = []string{
	// Inlining makes the module larger, so it is left on only where each record passes through.
	"-gcflags=all=-l", "-gcflags=runtime=", "-gcflags=internal/...=", "-gcflags=sync/...=", "-gcflags=math/bits=",
	"-gcflags=bytes=", "-gcflags=strings=", "-gcflags=unicode/...=", "-gcflags=encoding/binary=", "-gcflags=encoding/base64=", "-gcflags=hash/...=",
	"-gcflags=crypto/sha256=", "-gcflags=crypto/internal/fips140=", "-gcflags=crypto/internal/fips140deps/...=",
	"-gcflags=crypto/internal/fips140/sha...=", "-gcflags=crypto/internal/fips140/hmac=", "-gcflags=crypto/internal/fips140/ed...=",
	"-gcflags=exhibit/bundle=", "-gcflags=github.com/go-json-experiment/...=", "-gcflags=github.com/klauspost/...=",
}

func main() {
	check := flag.Bool("check", false, "write nothing, and fail if the built module is out of date")
	flag.Parse()
	log.SetFlags(0)
	if err := run(*check); err != nil {
		log.Fatal(err)
	}
}

func run(check bool) error {
	module, err := toolchain.Compile(".", "./wasm/module", flags...)
	if err != nil {
		return err
	}
	// The unpacked bytes are what count, so an unchanged module is left alone.
	if committed, err := unpack(built); err == nil && bytes.Equal(committed, module) {
		return nil
	}
	if check {
		return fmt.Errorf("%s is not what its source gives; run make module", built)
	}
	return os.WriteFile(built, toolchain.Pack(module), 0o644)
}

func unpack(path string) ([]byte, error) {
	packed, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	z, err := gzip.NewReader(bytes.NewReader(packed))
	if err != nil {
		return nil, err
	}
	return io.ReadAll(z)
}
