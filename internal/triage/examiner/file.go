package examiner

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"reflect"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"exhibit/bundle"
)

// Parse reads work from YAML or JSON. It names every key that it does not know.
func Parse(text string) (*Work, error) {
	w := new(Work)
	if err := Decode(text, w); err != nil {
		return nil, err
	}
	w.Tidy()
	return w, nil
}

// Tidy mends what nobody means: space around prose, and the case of a label, a level or a technique.
func (w *Work) Tidy() {
	trim := func(texts ...*Text) {
		for _, t := range texts {
			*t = Text(strings.TrimSpace(string(*t)))
		}
	}
	trim(&w.Title, &w.Summary, &w.Reasons)
	w.Label = respell(w.Label, bundle.Labels)
	for i := range w.Findings {
		f := &w.Findings[i]
		trim(&f.Statement)
		f.Severity = respell(f.Severity, bundle.Levels)
		for j, id := range f.Techniques {
			f.Techniques[j] = strings.ToUpper(id)
		}
	}
	for _, list := range [][]Ruling{w.Refute, w.Uphold} {
		for i := range list {
			trim(&list[i].Reason)
		}
	}
}

func respell[T ~string](word T, all []T) T {
	bare := strings.NewReplacer(" ", "", "_", "", "-", "").Replace(string(word))
	if at := slices.IndexFunc(all, func(known T) bool { return strings.EqualFold(string(known), bare) }); at >= 0 {
		return all[at]
	}
	return word
}

// Decode reads YAML or JSON into a [Work], or into one item of its lists. An empty text leaves that as it is.
func Decode(text string, into any) error {
	if len(text) > LongestFile {
		return fmt.Errorf("it is larger than the limit of %d KiB", LongestFile>>10)
	}
	root, err := treeOf(text)
	if root == nil || err != nil {
		return err
	}
	var p Problems
	if p.checkShape(root, reflect.TypeOf(into).Elem(), "the work"); len(p) > 0 {
		return p
	}
	return root.Decode(into)
}

func treeOf(text string) (*yaml.Node, error) {
	// YAML is not quite a superset: it refuses JSON's surrogate pairs, and tabs in some places.
	if json.Valid([]byte(text)) {
		j := jsonReader{Decoder: json.NewDecoder(strings.NewReader(text)), text: text, line: 1}
		j.UseNumber()
		return j.node(), nil
	}
	var document, next yaml.Node
	d := yaml.NewDecoder(strings.NewReader(text))
	err := d.Decode(&document)
	if errors.Is(err, io.EOF) {
		return nil, nil
	}
	if err == nil {
		if err = d.Decode(&next); errors.Is(err, io.EOF) || err == nil && next.Content[0].Tag == "!!null" {
			return document.Content[0], nil
		} else if err == nil {
			return nil, fmt.Errorf("line %d: a second YAML document starts here; put all the work in one", next.Line)
		}
	}
	advice := ""
	if strings.Contains(err.Error(), "escape") || strings.Contains(err.Error(), "hexdecimal") {
		advice = `. Within double quotes, write each backslash twice; in YAML, 'single quotes' need none of that`
	}
	return nil, fmt.Errorf("it is neither YAML nor JSON: %s%s", strings.TrimPrefix(err.Error(), "yaml: "), advice)
}

// A jsonReader makes YAML's tree from valid JSON.
type jsonReader struct {
	*json.Decoder
	text string
	// line is that of the byte at offset.
	offset, line int
}

func (j *jsonReader) node() *yaml.Node {
	token, _ := j.Token()
	end := int(j.InputOffset())
	j.offset, j.line = end, j.line+strings.Count(j.text[j.offset:end], "\n")
	n := &yaml.Node{Kind: yaml.ScalarNode, Line: j.line}
	switch token := token.(type) {
	case json.Delim:
		if n.Kind = yaml.SequenceNode; token == '{' {
			n.Kind = yaml.MappingNode
		}
		for j.More() {
			n.Content = append(n.Content, j.node())
		}
		_, _ = j.Token()
	case string:
		n.Tag, n.Value = "!!str", token
	case nil:
		n.Value = "null"
	default:
		n.Value = fmt.Sprint(token)
	}
	return n
}

// checkShape speaks in the file's terms, where the library would name Go's types.
func (p *Problems) checkShape(n *yaml.Node, t reflect.Type, what string) {
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	line := fmt.Sprint("line ", n.Line)
	switch {
	case len(*p) >= 20:
	case n.Kind == yaml.AliasNode:
		p.Add(line, "%s is an alias; write it out", what)
	case n.ShortTag() == "!!null":
	case t.Kind() == reflect.Struct && n.Kind == yaml.MappingNode:
		p.checkKeys(n, keysOf(t), what)
	case t.Kind() == reflect.Struct:
		p.Add(line, "%s must be keys and their values", what)
	case t.Kind() == reflect.Slice && n.Kind == yaml.SequenceNode:
		for _, item := range n.Content {
			if item.ShortTag() == "!!null" {
				p.Add(fmt.Sprint("line ", item.Line), "an item of %s is empty", what)
			}
			p.checkShape(item, t.Elem(), "an item of "+what)
		}
	case t.Kind() == reflect.Slice:
		p.Add(line, "%s must be a list", what)
	case t.Kind() == reflect.Int && (n.ShortTag() != "!!int" || n.Decode(new(int)) != nil || len(n.Value) > 1 && n.Value[0] == '0'):
		p.Add(line, "%s must be a whole number, with no quotes and no leading zero", what)
	case n.Kind != yaml.ScalarNode:
		p.Add(line, "%s must be one value. If that starts with { or [, put it in 'single quotes'", what)
	}
}

func (p *Problems) checkKeys(n *yaml.Node, known map[string]reflect.Type, what string) {
	seen := map[string]bool{}
	for pair := range slices.Chunk(n.Content, 2) {
		key, line := pair[0].Value, fmt.Sprint("line ", pair[0].Line)
		switch t := known[key]; {
		case len(*p) >= 20:
		case t == nil:
			names := slices.DeleteFunc(slices.Sorted(maps.Keys(known)), func(name string) bool { return name == "carriedFrom" || name == "originals" })
			p.Add(line, "%.40q is not a key of %s, which takes %s", key, what, strings.Join(names, ", "))
		case seen[key]:
			p.Add(line, "%q is given twice", key)
		default:
			p.checkShape(pair[1], t, key)
		}
		seen[key] = true
	}
}

func keysOf(t reflect.Type) map[string]reflect.Type {
	keys := map[string]reflect.Type{}
	for _, f := range reflect.VisibleFields(t) {
		if name, _, _ := strings.Cut(f.Tag.Get("yaml"), ","); name != "" {
			keys[name] = f.Type
		}
	}
	return keys
}

// MarshalYAML always quotes, since YAML's other styles do not give back every text.
func (t Text) MarshalYAML() (any, error) {
	n := new(yaml.Node)
	n.SetString(string(t))
	n.Style = yaml.DoubleQuotedStyle
	return n, nil
}

// String returns YAML that [Parse] reads back.
func (w *Work) String() string {
	text, err := yaml.Marshal(w)
	if err != nil {
		panic("examiner: " + err.Error()) // work is plain texts, numbers and lists
	}
	return string(text)
}
