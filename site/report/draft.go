package report

import (
	"encoding/base64"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"exhibit/bundle"
	"exhibit/internal/base/display"
	"exhibit/verifier/derive"
)

// A case's page helps an examiner to draft a file for "exhibit examine". The script
// keeps the draft. Only a quote needs the module, since a page does not show a value's bytes.

// canDraft is false for a copy that withholds parts, which cannot be revised.
func (v View) canDraft() bool {
	return v.Self && v.isLive() && v.Shown() != nil && len(v.Shown().Withheld) == 0
}

func (v View) draftButton() g.Node {
	if !v.canDraft() {
		return nil
	}
	m := &v.Shown().Manifest
	return h.Button(h.Type("button"), h.ID("draft-open"), h.Data("case", m.Case.String()), h.Data("revision", strconv.Itoa(m.Revision)), g.Text("Draft a correction"))
}

// A DraftQuote is a quote that holds.
type DraftQuote struct {
	// Shown has hidden characters spelt out, and YAML the record's own bytes, as an item of a finding's quotes.
	Shown string `json:"shown"`
	YAML  string `json:"yaml"`
}

// Quote finds what a reader has marked in record n. selection has three lines: how many fields of that
// name come before it, the field's name, and a piece of its value, or nothing for the whole. Both are as they are shown.
func (v View) Quote(n int, selection string) (*DraftQuote, error) {
	lines := strings.SplitN(selection, "\n", 3)
	if !v.canDraft() || len(lines) < 3 || v.Shown().Case.Record(n) == nil {
		return nil, errors.New("this copy has no such record to quote")
	}
	c := v.Shown().Case
	policy := policyOf(c)
	if policy == nil {
		return nil, errors.New("the case's policy cannot be read")
	}
	before, _ := strconv.Atoi(lines[0])
	for _, f := range c.Record(n).Value.Fields {
		if clip(f.Name) != lines[1] {
			continue
		}
		if before--; before >= 0 {
			continue
		}
		q, err := quoteIn(policy, f, lines[2])
		if err != nil {
			return nil, err
		}
		offset := ""
		if q.Offset != nil {
			offset = ", offset: " + strconv.Itoa(*q.Offset)
		}
		return &DraftQuote{clip(q.Value), fmt.Sprintf("{record: %d, field: %s, value: %s%s}", n, yamlText(q.Field), yamlText(q.Value), offset)}, nil
	}
	return nil, errors.New("the record has no such field")
}

// quoteIn cuts the quote from the field itself, so nothing that a reader typed can get into it.
func quoteIn(policy *derive.Policy, f bundle.Field, piece string) (bundle.Quote, error) {
	const mostTries = 1000
	alone, q := &bundle.Record{Fields: []bundle.Field{f}}, bundle.Quote{Field: f.Name, Value: f.Value}
	if piece == "" || piece == clip(f.Value) {
		if !policy.QuoteHolds(alone, q) {
			return q, errors.New("that stands for no value, and so shows nothing")
		}
		return q, nil
	}
	// source has, for each byte of the shown text that starts a character, where that is in the value.
	var shown []byte
	var source []int32
	for at := 0; at < len(f.Value); {
		_, size := utf8.DecodeRuneInString(string(f.Value[at:]))
		shown, source = append(shown, display.Visible(f.Value[at:at+size])...), append(source, int32(at))
		for at += size; len(source) < len(shown); {
			source = append(source, -1)
		}
	}
	source = append(source, int32(len(f.Value)))
	text, problem := string(shown), "the field does not have that text"
	for from, tries := 0, 0; tries < mostTries; from, tries = from+1, tries+1 {
		at := strings.Index(text[from:], piece)
		if at < 0 {
			break
		}
		from += at
		if start, end := int(source[from]), int(source[from+len(piece)]); start >= 0 && end >= 0 {
			if q.Value, q.Offset = f.Value[start:end], &start; policy.QuoteHolds(alone, q) {
				return q, nil
			}
		}
		problem = fmt.Sprintf("a piece needs %d letters or digits, and must not cut a word, a name or an address", policy.Quotes.ShortestExcerpt)
		if len(f.Value) < policy.Quotes.LongText {
			problem = "so short a value must be quoted whole"
		}
	}
	return q, errors.New(problem)
}

// yamlText gives back every byte. For UTF-8, each of Go's escapes is one of YAML's.
func yamlText(text bundle.Text) string {
	if utf8.ValidString(string(text)) {
		return strconv.QuoteToASCII(string(text))
	}
	return `!!binary "` + base64.StdEncoding.EncodeToString([]byte(text)) + `"`
}
