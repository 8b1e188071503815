package evidence

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/go-json-experiment/json/jsontext"

	"exhibit/bundle"
)

const (
	// MaxEntry bounds one line, or one object of a JSON file.
	MaxEntry = 16 << 20
	// MaxFields bounds the values of one entry.
	MaxFields = 1 << 16
	// Every value repeats its path, so without these two limits a small object could flatten to a huge one.
	maxPath  = 1 << 10
	maxDepth = 64
)

// ErrLong is the cause of losing an entry that passes MaxEntry.
var ErrLong = fmt.Errorf("it is longer than the limit of %d MiB", MaxEntry>>20)

var (
	errMalformed  = errors.New("it is cut short or is not well-formed JSON")
	errTooComplex = fmt.Errorf("it passes the limit of %d values, %d levels or %d bytes in a name", MaxFields, maxDepth, maxPath)
)

// Evidence is kept as it was found, so JSON that repeats a name or is not UTF-8 is still read.
var lenient = []jsontext.Options{jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true)}

// Flatten returns an object's values in their order, named by their paths with
// dots. The values of a list repeat its name. Numbers keep their digits, and nulls are left out.
func Flatten(object []byte) (fields []bundle.Field, err error) {
	fields, _, err = FlattenExcept(object)
	return fields, err
}

// A Child is an item of a list that was not flattened.
type Child struct {
	// List is the path of the list, as the caller spelled it.
	List string
	JSON []byte
}

// FlattenExcept is Flatten, but returns the items of the named lists whole. Their paths match in any case.
func FlattenExcept(object []byte, lists ...string) ([]bundle.Field, []Child, error) {
	f := flatteners.Get().(*flattener)
	defer f.release()
	f.Reset(bytes.NewBuffer(object), lenient...)
	f.lists = lists
	if f.PeekKind() != '{' {
		return nil, nil, errors.New("it is not a JSON object")
	}
	switch err := f.value(""); {
	case errors.Is(err, errTooComplex):
		return nil, nil, err
	case err != nil || len(bytes.TrimSpace(f.UnreadBuffer())) > 0:
		return nil, nil, errMalformed
	}
	return append([]bundle.Field(nil), f.fields...), f.children, nil
}

type flattener struct {
	jsontext.Decoder
	lists    []string
	fields   []bundle.Field
	children []Child
	recent   recent
	unquoted []byte
}

var flatteners = sync.Pool{New: func() any { return new(flattener) }}

func (f *flattener) release() {
	f.Reset(new(bytes.Buffer)) // the object may be part of a whole file
	clear(f.fields)
	f.fields, f.children = f.fields[:0], nil
	flatteners.Put(f)
}

func (f *flattener) value(path string) error {
	if len(path) > maxPath || f.StackDepth() > maxDepth || len(f.fields) >= MaxFields {
		return errTooComplex
	}
	kind := f.PeekKind()
	if kind == '{' || kind == '[' {
		return f.container(path, kind)
	}
	text, err := f.scalar()
	if err == nil && kind != 'n' {
		f.fields = append(f.fields, bundle.Field{Name: bundle.Text(path), Value: bundle.Text(text)})
	}
	return err
}

func (f *flattener) container(path string, kind jsontext.Kind) error {
	list := slices.IndexFunc(f.lists, func(list string) bool { return strings.EqualFold(list, path) })
	if list >= 0 && kind == '{' { // PowerShell writes a list of one as the item alone
		return f.child(list)
	}
	_, err := f.ReadToken()
	for err == nil && f.PeekKind() != '}' && f.PeekKind() != ']' {
		switch {
		case kind == '{':
			err = f.member(path)
		case list >= 0:
			err = f.child(list)
		default:
			err = f.value(path)
		}
	}
	if err == nil {
		_, err = f.ReadToken()
	}
	return err
}

func (f *flattener) member(path string) error {
	name, err := f.scalar()
	if err != nil {
		return err
	}
	if path != "" {
		name = path + "." + name
	}
	return f.value(name)
}

func (f *flattener) child(list int) error {
	item, err := f.ReadValue()
	f.children = append(f.children, Child{f.lists[list], bytes.Clone(item)})
	return err
}

func (f *flattener) scalar() (string, error) {
	raw, err := f.ReadValue()
	if err != nil || raw[0] != '"' {
		return f.recent.share(raw), err
	}
	text := raw[1 : len(raw)-1]
	if bytes.IndexByte(text, '\\') >= 0 {
		f.unquoted = appendUnquoted(f.unquoted[:0], raw)
		text = f.unquoted
	}
	return f.recent.share(text), nil
}

// appendUnquoted decodes a JSON string's escapes and keeps every other byte. The library alone would replace bytes that
// are not UTF-8.
func appendUnquoted(plain, literal []byte) []byte {
	if whole, err := jsontext.AppendUnquote(plain, literal); err == nil {
		return whole
	}
	var quoted []byte
	for text := literal[1 : len(literal)-1]; len(text) > 0; {
		ascii := slices.IndexFunc(text, func(c byte) bool { return c >= 0x80 })
		if ascii < 0 {
			ascii = len(text)
		}
		quoted = append(append(append(quoted[:0], '"'), text[:ascii]...), '"')
		plain, _ = jsontext.AppendUnquote(plain, quoted) // half a surrogate pair becomes U+FFFD
		for text = text[ascii:]; len(text) > 0 && text[0] >= 0x80; text = text[1:] {
			plain = append(plain, text[0])
		}
	}
	return plain
}
