package e2e

import (
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/text"

	"exhibit/internal/testkit/testenv"
)

// nodesOf returns the nodes of one type in some Markdown, in order.
func nodesOf[N ast.Node](source []byte) (nodes []N) {
	root := goldmark.New(goldmark.WithExtensions(extension.Table)).Parser().Parse(text.NewReader(source))
	_ = ast.Walk(root, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if n, ok := node.(N); ok && entering {
			nodes = append(nodes, n)
		}
		return ast.WalkContinue, nil
	})
	return nodes
}

func wordsOf(node ast.Node, source []byte) (words string) {
	if t, ok := node.(*ast.Text); ok {
		if words = string(t.Value(source)); t.SoftLineBreak() {
			words += " "
		}
	}
	for child := node.FirstChild(); child != nil; child = child.NextSibling() {
		words += wordsOf(child, source)
	}
	return words
}

var (
	notInAnAnchor = regexp.MustCompile(`[^\pL\pN _-]`)
	htmlLink      = regexp.MustCompile(`<(?:img|a) [^>]*?(?:src|href)="([^"]+)"`)
	pageInCode    = regexp.MustCompile(`\bdocs/[a-z/-]+\.md(?:#[a-z-]+)?`)
)

// anchorsOf names the headings as GitHub does.
func anchorsOf(source []byte) (anchors []string) {
	seen := map[string]int{}
	for _, heading := range nodesOf[*ast.Heading](source) {
		name := strings.ReplaceAll(notInAnAnchor.ReplaceAllString(strings.ToLower(wordsOf(heading, source)), ""), " ", "-")
		if seen[name]++; seen[name] > 1 {
			name = fmt.Sprint(name, "-", seen[name]-1)
		}
		anchors = append(anchors, name)
	}
	return anchors
}

// linksIn returns a file's links, and the folder that they start from.
func linksIn(name string, source []byte) (from string, links []string) {
	if path.Ext(name) != ".md" {
		return ".", pageInCode.FindAllString(string(source), -1)
	}
	for _, link := range nodesOf[*ast.Link](source) {
		links = append(links, string(link.Destination))
	}
	for _, image := range nodesOf[*ast.Image](source) {
		links = append(links, string(image.Destination))
	}
	for _, match := range htmlLink.FindAllSubmatch(source, -1) {
		links = append(links, string(match[1]))
	}
	return path.Dir(name), links
}

func leadsSomewhere(tree fs.FS, name, from, link string) bool {
	u, err := url.Parse(link)
	if err != nil || u.IsAbs() {
		return err == nil
	}
	if u.Path != "" {
		name = path.Join(from, u.Path)
	}
	if _, err := fs.Stat(tree, name); err != nil || u.Fragment == "" {
		return err == nil
	}
	target, _ := fs.ReadFile(tree, name)
	return slices.Contains(anchorsOf(target), u.Fragment)
}

// brokenLinks covers Markdown, and the pages that code and its comments name.
func brokenLinks(t *testing.T, tree fs.FS) (broken []string) {
	t.Helper()
	err := fs.WalkDir(tree, ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && (name == "node_modules" || name == ".git") {
			return fs.SkipDir
		}
		if err != nil || !slices.Contains([]string{".md", ".go", ".js", ".py", ".sh", ".sol", ".toml", ".txt", ".yml"}, path.Ext(name)) {
			return err
		}
		source, err := fs.ReadFile(tree, name)
		from, links := linksIn(name, source)
		for _, link := range links {
			if !leadsSomewhere(tree, name, from, link) {
				broken = append(broken, name+": "+link)
			}
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return broken
}

func TestEveryLinkInTheDocsLeadsSomewhere(t *testing.T) {
	t.Parallel()
	for _, link := range brokenLinks(t, os.DirFS(testenv.Root())) {
		t.Errorf("broken link in %s", link)
	}
}

func TestABrokenLinkIsFound(t *testing.T) {
	got := brokenLinks(t, fstest.MapFS{
		"a.md":     {Data: []byte("# It's `A`\n[1](#its-a) [2](sub/b.md#b-1) [3](https://example.com/x) [4](sub/b.md#c) ![5](no.png) <img src=\"none.png\">")},
		"sub/b.md": {Data: []byte("# B\n# B\n| x |\n|---|\n| [1](../a.md) [2](a.md) |")},
	})
	if want := []string{"a.md: sub/b.md#c", "a.md: no.png", "a.md: none.png", "sub/b.md: a.md"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
