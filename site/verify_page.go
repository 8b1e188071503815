package site

import (
	"sync"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"exhibit/site/document"
	"exhibit/site/report"
	"exhibit/wasm"
)

// VerifyPage returns verify.html. It has the same bytes in every site of a
// release and needs no other file, so a reader can keep one and check its digest.
var VerifyPage = sync.OnceValue(func() []byte {
	file := func(id string) g.Node { return h.Input(h.Type("file"), h.ID(id)) }
	box := func(id, text string) g.Node {
		return h.P(h.Label(h.Input(h.Type("checkbox"), h.ID(id)), g.Text(" "+text)))
	}
	form := h.Div(h.ID("reader"),
		report.Masthead(h.Span(h.Strong(g.Text("Exhibit")), g.Text(" · verifier"))),
		h.H1(g.Text("Verify a case")),
		h.P(g.Text("The file is checked on this computer. Nothing is sent anywhere unless you ask, and no script in it is run. "+
			"Use a copy of this page that you have reason to trust: one that came with the case proves no more than the case does.")),
		h.NoScript(h.P(h.Class("banner"), g.Text("This page needs scripts. Without them, use “exhibit verify”."))),
		h.Form(h.ID("given"), h.AutoComplete("off"),
			h.P(h.Class("drop"), h.Label(h.Strong(g.Text("1. The case. ")), g.Text("Drop its bundle (.zip) or page (.html) here, or choose it."), file("file"))),
			h.P(h.Label(h.Strong(g.Text("2. The key that you trust. ")),
				g.Text("Get it from the sealer, by another way than the case came. Paste it, or an allowed_signers line."),
				h.Textarea(h.ID("trust"), h.Rows("2"), g.Attr("spellcheck", "false"), h.Placeholder("ssh-ed25519 AAAA…")))),
			h.P(h.Label(g.Text("Or choose its file."), file("trust-file"))),
			h.Details(h.Summary(g.Text("More options")),
				box("allow-withheld", "Accept a copy that withholds parts"),
				box("bundle-only", "Check only the bundle in a page, and not the page around it"),
				h.P(h.Label(g.Text("A policy that you accept in place of the released one"), file("policy"))),
				h.P(h.Label(g.Text("The certificate of a timestamp authority that you trust"), file("tsa-root"))),
			),
		),
	)
	body := h.Main(form, h.Div(h.ID("result")))
	page := document.NewShell(wasm.Reader()).Asking().BeginLarge("Verify a case · Exhibit", body,
		h.Data("boot", wasm.Scripts().Boot.String()), h.Data("self-check", wasm.Scripts().SelfCheck.String()))
	return append(page, report.EndLarge...)
})
