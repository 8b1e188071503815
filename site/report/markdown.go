package report

import (
	"io"
	"strings"
	"sync"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"exhibit/bundle"
	"exhibit/internal/base/display"
)

// markdown has no parser for raw HTML, so a tag in the notes is shown as text.
var markdown = sync.OnceValue(func() goldmark.Markdown {
	return goldmark.New(
		goldmark.WithParser(parser.NewParser(
			parser.WithBlockParsers(without(parser.DefaultBlockParsers(), parser.NewHTMLBlockParser())...),
			parser.WithInlineParsers(without(parser.DefaultInlineParsers(), parser.NewRawHTMLParser())...),
			parser.WithParagraphTransformers(parser.DefaultParagraphTransformers()...),
			parser.WithASTTransformers(util.Prioritized(sanitizer{}, 1000)),
		)),
		goldmark.WithExtensions(extension.NewTable(extension.WithTableCellAlignMethod(extension.TableCellAlignAttribute))),
	)
})

func without(parsers []util.PrioritizedValue, unwanted any) []util.PrioritizedValue {
	var kept []util.PrioritizedValue
	for _, p := range parsers {
		if p.Value != unwanted {
			kept = append(kept, p)
		}
	}
	return kept
}

// Markdown renders prose. It loads nothing, and links only to the web and to mail.
// What is too intricate to render safely is shown as it was written.
func Markdown(source bundle.Text) g.Node {
	plain := display.VisibleLines(strings.ReplaceAll(string(source), "\r\n", "\n"))
	html := boundedBuffer{room: 1024 + 8*len(plain)}
	if isIntricate(plain) || markdown().Convert([]byte(plain), &html) != nil {
		return h.Pre(evidence(plain))
	}
	// Once more, for the characters that were written as entities.
	return g.Raw(display.VisibleLines(string(html.text)))
}

// isIntricate is true of Markdown that could nest deeply enough to exhaust a
// browser's stack, or take the parser quadratic time.
func isIntricate(source string) bool {
	const mostIndent, mostMarks = 200, 2000
	marks := 0
	for line := range strings.Lines(source) {
		if strings.TrimSpace(line) == "" {
			marks = 0
		}
		marks += strings.Count(line, "[") + strings.Count(line, "*") + strings.Count(line, "_") + strings.Count(line, "`")
		if marks > mostMarks || len(line)-len(strings.TrimLeft(line, " \t>*+-.)0123456789")) > mostIndent {
			return true
		}
	}
	return false
}

// A boundedBuffer stops reference links from multiplying a short source.
type boundedBuffer struct {
	text []byte
	room int
}

func (b *boundedBuffer) Write(p []byte) (int, error) {
	if len(b.text)+len(p) > b.room {
		return 0, io.ErrShortWrite
	}
	b.text = append(b.text, p...)
	return len(p), nil
}

// A sanitizer turns images and unsafe links into text, and keeps the notes' headings
// below the page's own.
type sanitizer struct{}

func (sanitizer) Transform(document *ast.Document, reader text.Reader, _ parser.Context) {
	type found struct {
		node   ast.Node
		target []byte
	}
	var unsafe []found
	_ = ast.Walk(document, func(n ast.Node, entering bool) (ast.WalkStatus, error) {
		if !entering {
			return ast.WalkContinue, nil
		}
		switch n := n.(type) {
		case *ast.Heading:
			n.Level = min(n.Level+2, 6)
		case *ast.Image:
			unsafe = append(unsafe, found{n, n.Destination})
		case *ast.Link:
			if !isSafeLink(n.Destination) {
				unsafe = append(unsafe, found{n, n.Destination})
			}
		case *ast.AutoLink:
			if url := n.URL(reader.Source()); n.AutoLinkType == ast.AutoLinkURL && !isSafeLink(url) {
				unsafe = append(unsafe, found{n, url})
			}
		}
		return ast.WalkContinue, nil
	})
	for _, f := range unsafe {
		parent := f.node.Parent()
		for f.node.HasChildren() {
			parent.InsertBefore(parent, f.node, f.node.FirstChild())
		}
		parent.ReplaceChild(parent, f.node, ast.NewString([]byte(" ("+string(f.target)+")")))
	}
}

func isSafeLink(target []byte) bool {
	lower := strings.ToLower(string(target))
	return strings.HasPrefix(lower, "https://") || strings.HasPrefix(lower, "http://") || strings.HasPrefix(lower, "mailto:")
}
