package report

import (
	"bytes"
	"strings"
	"unicode"

	"exhibit/verifier"
)

// An Arrival is how a page's own text compares with what its bundle gives.
type Arrival int

// The arrivals.
const (
	AsWritten Arrival = iota
	Edited
	// Saved is a browser's copy of a page that had checked itself, whose text is no longer the written one.
	Saved
)

var arrivalWords = map[Arrival]answerLine{
	Edited: {tone: verifier.Fail, status: "No.", words: "This file’s text was changed after it was written. The sealed case in it was not, and that is what you see here."},
	Saved:  {tone: verifier.Unknown, status: "Only the sealed case is.", words: "A browser saved this file from the screen, so it is not the one that was signed."},
}

// unescape undoes all that a page escapes. Package html's own table of entities would cost the module 20 KB.
var unescape = strings.NewReplacer("&lt;", "<", "&gt;", ">", "&amp;", "&", "&quot;", `"`, "&#34;", `"`, "&#39;", "'")

// Said reports whether some text is what the view's page had before its check, white space aside.
func (v View) Said(text []byte) bool {
	if v.Bundle, v.Report = v.Shown(), nil; v.Bundle == nil {
		return true // there is nothing to hold it to, and the page says worse of itself
	}
	// Evidence is escaped, so each < starts a tag.
	var written strings.Builder
	for piece := range strings.SplitSeq(HTML(v.Body()), "<") {
		_, after, _ := strings.Cut(piece, ">")
		written.WriteString(after)
	}
	withoutSpace := func(r rune) rune {
		if unicode.IsSpace(r) {
			return -1
		}
		return r
	}
	return bytes.Equal(bytes.Map(withoutSpace, text), bytes.Map(withoutSpace, []byte(unescape.Replace(written.String()))))
}
