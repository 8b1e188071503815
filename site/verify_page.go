package site

import (
	"sync"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"exhibit/internal/base/release"
	"exhibit/site/document"
	"exhibit/site/report"
	"exhibit/wasm"
)

const readerStyle = `#given .pair{gap:0 1rem}#given .drop{margin:.5rem 0;padding:.6rem 1rem}#given h2{font-size:1.15rem;margin:0;padding:0;border:0}` +
	`#reader details{margin:.25rem 0}#result{margin-top:1rem}#result #status{margin-bottom:1.25rem}#next{margin:.4rem 0 .6rem}#next>div{margin-top:.3rem}#status:focus{outline:0}`

// VerifyPage returns verify.html. It has the same bytes in every site of a
// release and needs no other file, so a reader can keep one and check its digest.
var VerifyPage = sync.OnceValue(func() []byte {
	file := func(id, text string) g.Node { return h.P(h.Label(g.Text(text), h.Input(h.Type("file"), h.ID(id)))) }
	box := func(id, text string) g.Node {
		return h.P(h.Label(h.Input(h.Type("checkbox"), h.ID(id)), g.Text(" "+text)))
	}
	paragraph := func(text string) g.Node { return h.P(g.Text(text)) }
	form := h.Div(h.ID("reader"),
		report.Masthead(h.Span(h.Strong(g.Text("Exhibit")), g.Text(" · verifier "+release.Version))),
		h.H1(g.Text("Verify a case")),
		paragraph("This tells you whether a case is just as it was sealed, and by whom. The file is checked on this computer. Nothing is sent anywhere unless you ask, and no script in it is run."),
		h.NoScript(h.P(h.Class("banner"), g.Text("This page needs scripts. Turn JavaScript on, or open it in another browser. On a command line, “exhibit verify” makes the same checks."))),
		h.Form(h.ID("given"), h.AutoComplete("off"),
			h.Div(h.Class("pair"),
				h.Div(h.Class("drop"), h.H2(g.Text("1. The case")),
					file("file", "Drop the file that you were sent here, or choose it. Its name ends in .html or .zip.")),
				h.Div(h.Class("drop"), h.ID("vouching"), h.H2(g.Text("2. Its cover sheet")),
					file("trust-file", "Get it from the sender by another way than the case came. Drop it here, or choose it. Their key will do too."),
					h.P(h.Label(g.Text("Or type the sheet’s fingerprint, or paste the sheet or the key."),
						h.Textarea(h.ID("trust"), h.Rows("2"), g.Attr("spellcheck", "false"), g.Attr("autocapitalize", "off"), h.Placeholder("64 digits and letters; spaces do not matter"))))),
			),
			h.Details(h.Summary(g.Text("More options")),
				box("allow-withheld", "Accept a copy that withholds parts"),
				box("bundle-only", "Check only the bundle in a page, and not the page around it"),
				file("policy", "A policy that you accept in place of the released one"),
				file("tsa-root", "The certificate of a timestamp authority that you trust"),
			),
		),
		h.Details(h.Summary(g.Text("Can I trust this page? Not if it came with the case")),
			paragraph("Whoever could forge a case could forge the verify.html beside it. Get your own from somebody whom you trust, other than the sender, such as your own technical staff. Keep it: one copy serves for every case up to its release."),
			paragraph("They can take it from a release of Exhibit, where it stands beside the program, or have the program write it with “exhibit demo”. “exhibit version” prints the SHA-256 that it must have.")),
	)
	body := h.Main(form, h.Div(h.ID("result")))
	page := document.NewShell(wasm.Reader()).Styled(readerStyle).Asking().BeginLarge("Verify a case · Exhibit", body,
		h.Data("boot", wasm.Scripts().Boot.String()), h.Data("self-check", wasm.Scripts().SelfCheck.String()))
	return append(page, report.EndLarge...)
})
