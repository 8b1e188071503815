package report

import (
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// deepestOutline bounds the indent, and how often JSON inside a string is opened in turn.
const deepestOutline = 24

// An outline is JSON set out for reading: a line for each value, with no quotation marks or escapes.
type outline struct {
	label string
	text  string
	inner []outline
}

// readable sets out whatever JSON a prompt or a reply is, or has on a line of its own.
func readable(text string) string {
	var b strings.Builder
	outlineOf("", text, 0).write(&b, "")
	return strings.TrimRight(b.String(), "\n")
}

func isJSON(text string) bool {
	text = strings.TrimSpace(text)
	return (strings.HasPrefix(text, "{") || strings.HasPrefix(text, "[")) && jsontext.Value(text).IsValid(jsontext.AllowDuplicateNames(true))
}

func outlineOf(label, text string, depth int) outline {
	o := outline{label: label}
	switch lines := strings.Split(text, "\n"); {
	case depth < deepestOutline && isJSON(text):
		return decodeOutline(label, jsontext.NewDecoder(strings.NewReader(text), jsontext.AllowDuplicateNames(true)), depth)
	case len(lines) > 1:
		for _, line := range lines {
			o.inner = append(o.inner, outlineOf("", line, depth+1))
		}
	default:
		o.text = text
	}
	return o
}

// decodeOutline takes JSON that is known to be valid.
func decodeOutline(label string, d *jsontext.Decoder, depth int) outline {
	kind := d.PeekKind()
	if kind == '"' {
		token, _ := d.ReadToken()
		return outlineOf(label, token.String(), depth+1)
	}
	if kind != '{' && kind != '[' || depth >= deepestOutline {
		raw, _ := d.ReadValue()
		return outline{label: label, text: string(raw)}
	}
	o := outline{label: label}
	for _, err := d.ReadToken(); err == nil && d.PeekKind() != '}' && d.PeekKind() != ']'; {
		inner := "-"
		if kind == '{' {
			var token jsontext.Token
			token, err = d.ReadToken()
			inner = token.String() + ":"
		}
		o.inner = append(o.inner, decodeOutline(inner, d, depth+1))
	}
	_, _ = d.ReadToken() // the closing bracket
	if len(o.inner) == 0 {
		o.text = "(none)"
	}
	// What a model is told comes before the form that its reply must have.
	if at := slices.IndexFunc(o.inner, func(inner outline) bool { return inner.label == "schema:" }); depth == 0 && at >= 0 {
		o.inner = slices.Concat(o.inner[:at], o.inner[at+1:], o.inner[at:at+1])
	}
	return o
}

func (o outline) write(b *strings.Builder, indent string) {
	if o.label != "" || o.inner == nil {
		b.WriteString(strings.TrimRight(indent+strings.TrimPrefix(o.label+" ", " ")+o.text, " ") + "\n")
	}
	if o.label != "" {
		indent += "  "
	}
	for _, inner := range o.inner {
		inner.write(b, indent)
	}
}
