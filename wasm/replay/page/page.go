// Package page puts replay.html together: its text, its scripts, and the module, which it compiles.
package page

import (
	"bytes"
	_ "embed"
	"encoding/base64"
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"exhibit/internal/base/release"
	"exhibit/site/document"
	"exhibit/site/report"
	"exhibit/wasm"
	"exhibit/wasm/toolchain"
)

// Name is the page's file name in a release.
const Name = "replay.html"

const main = "./wasm/replay/module"

var (
	//go:embed page.js
	pageScript string
	//go:embed worker.js
	workerScript string
	//go:embed page.css
	style string
)

// Compile returns the module, from the repository at root.
func Compile(root string) ([]byte, error) { return toolchain.Compile(root, main) }

// Build returns the page, from the repository at root.
func Build(root string) ([]byte, error) {
	module, err := Compile(root)
	if err != nil {
		return nil, err
	}
	return Around(root, module)
}

// Around returns the page for a module that is compiled already.
func Around(root string, module []byte) ([]byte, error) {
	licences, err := toolchain.Licences(toolchain.ForWASI(root), main)
	if err != nil {
		return nil, err
	}
	script := strings.Join([]string{`"use strict";`, `((WORKER) => {`, wasm.Status(), pageScript, `})(`, wasm.Literal(wasm.Runtime()+workerScript) + ");", ""}, "\n")
	// Within the script, a browser would hold several copies of the module for as long as the page is open.
	packed := h.Script(h.Type("application/gzip"), h.ID("module"), g.Raw(base64.StdEncoding.EncodeToString(toolchain.Pack(module))))
	html := document.NewShell(script).Styled(style).BeginLarge("Run a case again · Exhibit", g.Group{body(wasm.Notices() + "\n" + string(licences)), packed},
		h.Data("boot", wasm.Scripts().Boot.String()), h.Data("self-check", wasm.Scripts().SelfCheck.String()))
	// Unlike the others, this page has no result until it has one.
	html = bytes.Replace(html, []byte(` data-result="`+report.NotChecked+`"`), nil, 1)
	return append(html, report.EndLarge...), nil
}

func body(licences string) g.Node {
	paragraph := func(text string) g.Node { return h.P(g.Text(text)) }
	button := func(id, text string, more ...g.Node) g.Node {
		return h.Button(h.Type("button"), h.ID(id), g.Group(more), g.Text(text))
	}
	return h.Main(
		report.Masthead(h.Span(h.Strong(g.Text("Exhibit")), g.Text(" · replay "+release.Version))),
		h.H1(g.Text("Run a case again")),
		paragraph("This reads the original evidence afresh, runs the same rules on it, and compares every step with the sealed case. "+
			"It shows whether a record was invented or a finding left out. All of it happens on this computer: nothing is sent anywhere."),
		h.NoScript(h.P(h.Class("banner"), g.Text("This page needs scripts. Turn JavaScript on, or open it in another browser. On a command line, “exhibit replay” does the same."))),
		h.Div(h.ID("given"), h.Class("drop control"),
			h.H2(h.Label(h.For("file"), g.Text("The case, and the original files that it was made from"))),
			paragraph("Drop them here or choose them, all at once or a few at a time. The case’s name ends in .zip or .html. "+
				"If the sealer used rules, threat intelligence or a graded history of their own, add those too."),
			h.Div(h.Class("bar"), h.Input(h.Type("file"), h.ID("file"), h.Multiple()), button("folder", "Choose a folder"),
				h.Span(h.ID("count"), h.Class("quiet")), button("clear", "Start again", h.Hidden(""))),
		),
		h.Div(h.ID("working"), h.Class("status"), h.Hidden(""),
			h.P(g.Text("WORKING: there is no result yet")),
			h.P(h.ID("stage"), h.Role("status")), h.Progress(h.ID("progress"), h.Max("1000"), h.Value("0"), h.Aria("labelledby", "stage")),
			h.Div(h.Class("bar"), h.Span(h.ID("elapsed"), h.Class("quiet")), button("stop", "Stop")),
		),
		h.Div(h.ID("result")),
		h.Div(h.ID("about"), h.Class("control"),
			h.Details(h.Summary(g.Text("Can I trust this page? Not if it came with the case")),
				paragraph("Whoever could forge a case could forge a replay.html to go with it. Get your own from a release of Exhibit, or from somebody whom you trust, other than the sender. "+
					"The release’s SHA256SUMS has the digest that it must have. Each release has its own page, which runs that release’s cases."),
				paragraph("Get the originals from whoever collected them, if you can. A replay shows what follows from those files, and not that they are true or that there were no others.")),
			h.Details(h.Summary(g.Text("The work of others that this page contains")), h.Pre(h.TabIndex("0"), g.Text(licences))),
		),
	)
}
