// Package wasm holds the built module, and puts it together with its JavaScript
// host. "make module" builds it again from wasm/module.
package wasm

import (
	"embed"
	"encoding/base64"
	"encoding/json"
	"io"
	"strconv"
	"strings"
	"sync"

	"exhibit/bundle"
	"exhibit/site/document"
)

// Module is the verifier as gzipped WebAssembly.
//
//go:embed verifier.wasm.gz
var Module string

//go:embed host/*.js host/*.css
var host embed.FS

//go:embed notices.txt
var notices string

func source(name string) string {
	text, err := host.ReadFile("host/" + name)
	if err != nil {
		panic(err) // the names are fixed, and the files embedded
	}
	return string(text)
}

// Literal returns text as a string of JavaScript that may stand in a script element.
func Literal(text string) string {
	quoted, _ := json.Marshal(text) // a string always encodes
	return string(quoted)
}

// Runtime returns the script with which a worker starts a module.
func Runtime() string { return source("runtime.js") }

// Status returns the script with which a page shows a verdict.
func Status() string { return source("status.js") }

// Notices returns the licences of Go and of all else that the module contains.
func Notices() string { return notices }

// Boot returns the script in a case's page. It loads [SelfCheck] from its
// element's data-src, and holds it to data-integrity where a browser can.
func Boot() string { return source("boot.js") }

// SelfCheck returns the script with which a case's page checks itself.
func SelfCheck() string {
	return assemble("self.js", "const DRAFT_STYLE = "+Literal(source("draft.css"))+";", source("draft.js"))
}

// Scripts returns the digests of those two.
var Scripts = sync.OnceValue(func() document.Scripts {
	return document.Scripts{Boot: bundle.Sum([]byte(Boot())), SelfCheck: bundle.Sum([]byte(SelfCheck()))}
})

// Reader returns the script of verify.html.
func Reader() string { return assemble("reader.js") }

const scriptEnd = "\");\n"

// assemble leaves the module for last, so that the code can be read in the file.
func assemble(main string, more ...string) string {
	code := strings.Join([]string{
		"/*", notices, "*/", `"use strict";`, `((IS_READER, WORKER, MODULE) => {`, source("client.js"), Status(), source("page.js"), source("chain.js"), source("examine.js"), source("places.js"), source(main), strings.Join(more, "\n"), `})(`,
		strconv.FormatBool(main == "reader.js") + ",", Literal(Runtime()+source("worker.js")) + ",", `"`,
	}, "\n")
	// The module takes megabytes, so it is encoded straight into its place, a piece at a time.
	var script strings.Builder
	script.Grow(len(code) + base64.StdEncoding.EncodedLen(len(Module)) + len(scriptEnd))
	script.WriteString(code)
	encoder := base64.NewEncoder(base64.StdEncoding, &script)
	_, _ = io.CopyN(encoder, strings.NewReader(Module), int64(len(Module))) // a Builder gives no error
	_ = encoder.Close()
	script.WriteString(scriptEnd)
	return script.String()
}
