package publish

import (
	"archive/zip"
	"bytes"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"path"
	"strings"
	"sync"

	"golang.org/x/net/html"

	"exhibit/bundle"
	"exhibit/site/report"
	"exhibit/verifier/derive"
)

// Search looks for a hidden value in a file that is about to be public. It reads
// the very bytes, and shares nothing with the code that chose the parts. Its
// error gives the value's number and not the value, since it may go to a log.
func (h *Hidden) Search(name string, data []byte) error {
	if h == nil {
		return nil
	}
	var found int
	var err error
	switch path.Ext(name) {
	case ".zip":
		found, name, err = searchBundle(name, data, h.find, h.findWord)
	case ".txt":
		if note, _, _ := bundle.OpenErasure(data); note != nil {
			if found := h.find(string(note.Reason)); found > 0 {
				return fmt.Errorf("hidden value number %d would still be public, in the reason that %s gives for an erasure", found, name)
			}
		}
	case ".html", ".xml":
		if name != bundle.VerifierPath { // which is the same for everyone
			found = h.searchPage(data)
		}
	}
	if err == nil && found > 0 {
		err = fmt.Errorf("hidden value number %d would still be public, in %s. It is among the labels, ids and policy that no copy can withhold", found, name)
	}
	return err
}

// searchBundle searches every member of a bundle. It uses inPart on whatever comes from a part or from the user, and
// inLedger on the rest.
func searchBundle(name string, data []byte, inPart, inLedger func(string) int) (found int, where string, err error) {
	z, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return 0, name, err
	}
	for _, f := range z.File {
		find := inLedger
		switch {
		case f.Name == "parts.jsonl":
			find = inPart
		case f.Name == "policy.json":
			find = func(text string) int { return findInPolicy(text, inPart) }
		case f.Name == "commitments.txt", f.Name == "salts.txt", f.Name == "manifest.sig":
			continue // random digits
		case path.Ext(f.Name) != ".json" && path.Ext(f.Name) != ".jsonl":
			return 0, name, fmt.Errorf("%s would have the member %s, which no public copy may", name, f.Name)
		}
		member, err := f.Open()
		if err != nil {
			return 0, name, err
		}
		content, err := io.ReadAll(member)
		if err != nil {
			return 0, name, err
		}
		if note := storyIn(content); note != "" {
			content, find = []byte(note), inPart
		}
		if found, err = searchJSON(bytes.NewReader(content), find); found > 0 || err != nil {
			return found, f.Name + " of " + name, err
		}
	}
	return 0, name, nil
}

// storyIn returns the signed line of a member that is a story, and "" for any other.
func storyIn(member []byte) string {
	var a struct {
		Kind string
		Body struct{ Note string }
	}
	if json.Unmarshal(member, &a) != nil || a.Kind != bundle.StoryKind {
		return ""
	}
	line, _, _ := strings.Cut(a.Body.Note, "\n")
	return line
}

// findInPolicy looks only at what a policy of the user's own has added.
func findInPolicy(text string, find func(string) int) int {
	if bytes.Contains(derive.Released().Canonical(), []byte(`"`+text+`"`)) {
		return 0
	}
	return find(text)
}

// isRandomKey has the keys of salts and digests, in which any short value stands by chance.
var isRandomKey = setOf("salt digest fingerprint")

// searchJSON looks in every string that is a value, with its escapes undone.
func searchJSON(r io.Reader, find func(string) int) (int, error) {
	var search func(value any) int
	search = func(value any) (found int) {
		switch v := value.(type) {
		case string:
			return find(v)
		case []any:
			for _, item := range v {
				found = max(found, search(item))
			}
		case map[string]any:
			for key, item := range v {
				if encoded, isText := item.(string); key == "base64" && isText {
					raw, _ := base64.StdEncoding.DecodeString(encoded)
					item = string(raw)
				} else if isText && isRandomKey[key] && len(encoded) == 2*sha256.Size {
					continue
				}
				found = max(found, search(item))
			}
		}
		return found
	}
	for decoder := json.NewDecoder(r); ; {
		var value any
		if err := decoder.Decode(&value); errors.Is(err, io.EOF) {
			return 0, nil
		} else if err != nil {
			return 0, err
		}
		if found := search(value); found > 0 {
			return found, nil
		}
	}
}

// searchPage searches a page's text. It allows a word that the page would have even with every part withheld: the
// technique Valid Accounts does not give away an account named "accounts".
func (h *Hidden) searchPage(page []byte) int {
	text, rows := readMarkup(page)
	if found, _ := searchJSON(strings.NewReader(rows), h.findWord); found > 0 {
		return found
	}
	bare := sync.OnceValue(func() string { return bareText(page) })
	for i, value := range h.values {
		if !hasWord(text, value) {
			continue
		}
		if !hasWord(bare(), value) {
			return i + 1
		}
		h.ours.Store(i+1, true)
	}
	return 0
}

// bareText returns the text that a page would have with every part withheld, or "" for a page that carries no case.
func bareText(page []byte) string {
	data, _ := bundle.BundleIn(page)
	b, err := bundle.Open(data)
	if err != nil {
		return ""
	}
	data, _ = b.Withhold(func(int, bundle.Kind) bool { return true })
	if b, err = bundle.Open(data); err != nil {
		return ""
	}
	text, _ := readMarkup([]byte(report.HTML(report.View{Bundle: b, Self: true}.Body())))
	return text
}

// readMarkup returns what a reader would see, folded, and an index's rows. A page's bundle is searched as a file of its own.
func readMarkup(data []byte) (text, rows string) {
	var seen strings.Builder
	inside := ""
	for tokens := html.NewTokenizer(bytes.NewReader(data)); ; {
		switch tokens.Next() {
		case html.ErrorToken:
			return fold(seen.String()), rows
		case html.StartTagToken:
			if inside = string(tokens.Raw()); strings.HasPrefix(inside, "<noscript") {
				tokens.NextIsNotRawText()
			}
		case html.TextToken:
			if strings.Contains(inside, `type="application/json"`) {
				rows = string(tokens.Text())
			} else if !strings.HasPrefix(inside, "<script") && !strings.HasPrefix(inside, "<style") {
				seen.Write(tokens.Text())
				seen.WriteByte('\n')
			}
		default:
			inside = ""
		}
	}
}
