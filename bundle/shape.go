package bundle

import (
	"encoding"
	"reflect"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// A shape says how a Go type is laid out as canonical JSON.
type shape struct {
	form   form
	elem   *shape
	fields []shapeField // in the order of their keys
}

type form int

const (
	formBool form = iota
	formInt
	formString
	formText
	formHex
	formTime
	formRaw
	formPart
	formStep
	formPointer
	formList
	formStruct
)

type shapeField struct {
	*shape
	index int
	// key is the name in quotes, and a colon.
	key  string
	omit func(reflect.Value) bool
}

var shapes sync.Map

// shapeOf returns nil for a type that it declines.
func shapeOf(t reflect.Type) *shape {
	cached, ok := shapes.Load(t)
	if !ok {
		cached, _ = shapes.LoadOrStore(t, newShape(t, nil))
	}
	return cached.(*shape)
}

func newShape(t reflect.Type, within []reflect.Type) *shape {
	switch t {
	case reflect.TypeFor[int](), reflect.TypeFor[int64]():
		return &shape{form: formInt}
	case reflect.TypeFor[Text]():
		return &shape{form: formText}
	case reflect.TypeFor[Digest](), reflect.TypeFor[CaseKey]():
		return &shape{form: formHex}
	case reflect.TypeFor[time.Time]():
		return &shape{form: formTime}
	case reflect.TypeFor[jsontext.Value]():
		return &shape{form: formRaw}
	case reflect.TypeFor[step]():
		return &shape{form: formStep}
	}
	if isPart(t) {
		return &shape{form: formPart}
	}
	if slices.Contains(within, t) || hasOwnWay(t) {
		return nil
	}
	within, holder := append(within, t), formList
	switch t.Kind() {
	case reflect.Bool:
		return &shape{form: formBool}
	case reflect.String:
		return &shape{form: formString}
	case reflect.Pointer:
		holder = formPointer
		fallthrough
	case reflect.Slice, reflect.Array:
		if elem := newShape(t.Elem(), within); elem != nil {
			return &shape{form: holder, elem: elem}
		}
	case reflect.Struct:
		return structShape(t, within)
	}
	return nil
}

// isPart is false for a struct that only embeds one.
func isPart(t reflect.Type) bool {
	return strings.HasPrefix(t.Name(), "Part[") && t.PkgPath() == reflect.TypeFor[Text]().PkgPath()
}

type zeroer interface{ IsZero() bool }

func hasOwnWay(t reflect.Type) bool {
	switch reflect.Zero(reflect.PointerTo(t)).Interface().(type) {
	case json.Marshaler, json.MarshalerTo, encoding.TextMarshaler, encoding.TextAppender, zeroer,
		json.Unmarshaler, json.UnmarshalerFrom, encoding.TextUnmarshaler:
		return true
	}
	return false
}

func structShape(t reflect.Type, within []reflect.Type) *shape {
	s := &shape{form: formStruct}
	for i := range t.NumField() {
		f := t.Field(i)
		if !f.Anonymous && (f.Tag == `json:"-"` || f.Tag == "" && !f.IsExported()) {
			continue
		}
		name, omit := readTag(f)
		field := shapeField{newShape(f.Type, within), i, `"` + name + `":`, omit}
		// A closing quote sorts before any letter or digit, as the end of a name does.
		at, isRepeated := slices.BinarySearchFunc(s.fields, field.key, func(f shapeField, key string) int { return strings.Compare(f.key, key) })
		if field.shape == nil || !f.IsExported() || f.Anonymous || !isUsualName(name) || isRepeated {
			return nil
		}
		s.fields = slices.Insert(s.fields, at, field)
	}
	if s.fields == nil {
		return nil
	}
	return s
}

// readTag returns no name for an option that it declines. A time has its own idea of zero.
func readTag(f reflect.StructField) (name string, omit func(reflect.Value) bool) {
	name, option, hasOption := strings.Cut(f.Tag.Get("json"), ",")
	switch {
	case !hasOption:
		return name, nil
	case option == "omitzero" && !f.Type.Implements(reflect.TypeFor[zeroer]()):
		return name, reflect.Value.IsZero
	case option == "omitempty" && f.Type.Kind() == reflect.Slice && f.Type != reflect.TypeFor[jsontext.Value]():
		return name, func(v reflect.Value) bool { return v.Len() == 0 }
	}
	return "", nil
}

// isUsualName is true of an ASCII letter followed by letters and digits.
func isUsualName(name string) bool {
	for i, c := range []byte(name) {
		if isLetter := 'a' <= c|0x20 && c|0x20 <= 'z'; !isLetter && (i == 0 || c < '0' || c > '9') {
			return false
		}
	}
	return name != ""
}
