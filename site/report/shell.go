package report

import (
	"bytes"
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"strings"
	"sync"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"
)

//go:embed style.css
var style string

var styleIntegrity = sync.OnceValue(func() string { return Integrity([]byte(style)) })

// A Shell is the part of an HTML file that all files of one kind share: its
// style, its one script, and a policy that allows those and nothing else.
type Shell struct {
	script, policy string
	// style is a document's own, which comes after the one that all share.
	style string
	// Head is added to each document's head.
	Head g.Node
}

// NewShell takes the script to inline. It alone may load another.
func NewShell(script string) *Shell {
	return &Shell{script: script, policy: "default-src 'none'; base-uri 'none'; form-action 'none'; worker-src blob:; " +
		"style-src '" + styleIntegrity() + "'; " +
		"script-src '" + Integrity([]byte(script)) + "' 'strict-dynamic' 'wasm-unsafe-eval'"}
}

// Styled adds a style to the shell, and returns it.
func (s *Shell) Styled(more string) *Shell {
	s.style, s.policy = more, strings.Replace(s.policy, styleIntegrity(), Integrity([]byte(style+more)), 1)
	return s
}

// LocalHosts are those that a page may ask over plain HTTP.
var LocalHosts = []string{"127.0.0.1", "localhost"}

// Asking lets the page call the endpoints that a reader types, and returns the shell.
func (s *Shell) Asking() *Shell {
	s.policy += "; connect-src https: " + join(LocalHosts, " ", func(host string) string { return "http://" + host + ":*" })
	return s
}

// Integrity returns a digest as a Content-Security-Policy or an integrity attribute has it.
func Integrity(data []byte) string {
	sum := sha256.Sum256(data)
	return "sha256-" + base64.StdEncoding.EncodeToString(sum[:])
}

// Begin returns a document up to the end of its body's content, so that the
// caller can append data before [End]. The script's element gets attributes.
func (s *Shell) Begin(title string, body g.Node, attributes ...g.Node) []byte {
	return s.begin(title, g.Group{h.StyleEl(g.Raw(style + s.style)), h.Script(g.Group(attributes), g.Raw(s.script))}, body)
}

// BeginLarge is Begin for a document with the module in it, which [EndLarge] closes.
// A file of megabytes may be cut short on its way. So it starts with a warning that it
// is incomplete, which its style hides only if the last element is there.
func (s *Shell) BeginLarge(title string, body g.Node, attributes ...g.Node) []byte {
	return s.begin(title, nil, g.Group{
		h.Div(h.ID("cut"), h.Class("status incomplete"), h.Role("status"), h.P(g.Text("NOT CHECKED: this file is incomplete")),
			h.P(g.Text("Unless it is still loading, it was cut short. Do not rely on it. Ask for it again."))),
		h.StyleEl(h.ID("style"), g.Raw(style+s.style)), body, h.Script(h.ID("script"), g.Group(attributes), g.Raw(s.script)),
	})
}

// spare has the memory of pages that were used and let go. A site has thousands, and each would be fresh garbage.
var spare = sync.Pool{New: func() any { return new([]byte) }}

// Recycle takes back a page that nothing refers to any more, for the next to be written over it.
func Recycle(page []byte) { spare.Put(&page) }

func (s *Shell) begin(title string, head, body g.Node) []byte {
	b := bytes.NewBuffer((*spare.Get().(*[]byte))[:0])
	b.WriteString(PageStart)
	render(b, h.Head(
		h.Meta(h.Charset("utf-8")),
		h.Meta(g.Attr("http-equiv", "Content-Security-Policy"), h.Content(s.policy)),
		h.Meta(h.Name("viewport"), h.Content("width=device-width, initial-scale=1")),
		h.Meta(h.Name("referrer"), h.Content("no-referrer")),
		h.Meta(h.Name("robots"), h.Content("noindex")),
		h.TitleEl(g.Text(title)), s.Head, head,
	))
	b.WriteString("\n<body>\n")
	render(b, body)
	b.WriteByte('\n')
	return b.Bytes()
}

// PageStart is how every document begins.
const PageStart = "<!doctype html>\n" + `<html lang="en" data-result="` + string(NotChecked) + `">`

// End and EndLarge close a document.
const (
	End      = "\n</body></html>\n"
	EndLarge = `<span id="end"></span>` + End
)

// HTML returns a node as text.
func HTML(node g.Node) string {
	var b bytes.Buffer
	render(&b, node)
	return b.String()
}

func render(b *bytes.Buffer, node g.Node) {
	_ = node.Render(b) // writing to a bytes.Buffer cannot fail
}
