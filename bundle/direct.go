package bundle

import (
	"bytes"
	"encoding/hex"
	"reflect"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"
)

// The JSON library gives RFC 8785 by writing a value, reading it back and sorting
// it, and a browser must compile much of the library before it reads a byte. Nearly
// all of a case is of a few plain types, and those are written and read here in one
// pass. Any other type or value is declined, and left to the library, which alone
// refuses anything. Fuzz tests hold the two to the same bytes and values.

const deepestRaw = 16

// appendDirect appends a value's canonical JSON, or returns false.
func appendDirect(b []byte, v reflect.Value) ([]byte, bool) {
	if !v.IsValid() {
		return nil, false
	}
	if s := shapeOf(v.Type()); s != nil {
		return s.write(b, v)
	}
	return nil, false
}

// readDirect fills in the zero value that to points at, or leaves it zero and returns false.
func readDirect(b []byte, to reflect.Value) bool {
	if to.Kind() != reflect.Pointer || to.IsNil() || !to.Elem().IsZero() {
		return false
	}
	v := to.Elem()
	s := shapeOf(v.Type())
	if s == nil {
		return false
	}
	in := scanner{rest: string(b)}
	if s.read(&in, v); in.end() == nil {
		if again, ok := s.write(make([]byte, 0, len(b)), v); ok && bytes.Equal(again, b) {
			return true
		}
	}
	v.SetZero()
	return false
}

func (s *shape) write(b []byte, v reflect.Value) ([]byte, bool) {
	switch s.form {
	case formBool:
		return strconv.AppendBool(b, v.Bool()), true
	case formPart:
		v = v.Field(0)
		fallthrough
	case formInt:
		return strconv.AppendInt(b, v.Int(), 10), fitsDouble(v.Int())
	case formString, formText:
		return appendText(b, Text(v.String())), s.form == formText || utf8.ValidString(v.String())
	case formHex:
		return append(hex.AppendEncode(append(b, '"'), addressable(v).Bytes()), '"'), true
	case formTime:
		t, _ := reflect.TypeAssert[time.Time](v)
		return append(t.AppendFormat(append(b, '"'), time.RFC3339Nano), '"'), t.Location() == time.UTC && 0 <= t.Year() && t.Year() <= 9999
	case formRaw:
		in := scanner{rest: string(v.Bytes())}
		in.skip(deepestRaw)
		return append(b, v.Bytes()...), in.end() == nil
	case formStep:
		return appendDirect(b, v.Elem())
	case formPointer:
		if v.IsNil() {
			return nil, false
		}
		return s.elem.write(b, v.Elem())
	case formList:
		return s.writeList(b, v)
	}
	return s.writeStruct(b, v)
}

func addressable(v reflect.Value) reflect.Value {
	if v.CanAddr() {
		return v
	}
	same := reflect.New(v.Type()).Elem()
	same.Set(v)
	return same
}

func (s *shape) writeList(b []byte, v reflect.Value) (_ []byte, ok bool) {
	b = append(b, '[')
	for i := range v.Len() {
		if i > 0 {
			b = append(b, ',')
		}
		if b, ok = s.elem.write(b, v.Index(i)); !ok {
			return nil, false
		}
	}
	return append(b, ']'), true
}

func (s *shape) writeStruct(b []byte, v reflect.Value) (_ []byte, ok bool) {
	b = append(b, '{')
	start := len(b)
	for i := range s.fields {
		f := &s.fields[i]
		value := v.Field(f.index)
		if f.omit != nil && f.omit(value) {
			continue
		}
		if len(b) > start {
			b = append(b, ',')
		}
		if b, ok = f.write(append(b, f.key...), value); !ok {
			return nil, false
		}
	}
	return append(b, '}'), true
}

func (s *shape) read(in *scanner, v reflect.Value) {
	switch s.form {
	case formBool:
		v.SetBool(in.accept("true"))
		in.require(v.Bool() || in.accept("false"))
	case formInt:
		v.SetInt(in.integer())
	case formPart:
		v.Field(0).SetInt(in.integer())
	case formString:
		// A caller may keep one word of each of a million cases, and must not keep their lines with it.
		v.SetString(strings.Clone(in.quoted()))
	case formText:
		v.SetString(strings.Clone(string(in.text())))
	case formHex:
		in.require(decodeHex(v.Bytes(), []byte(in.quoted())) == nil)
	case formTime:
		v.Set(reflect.ValueOf(in.time()))
	case formRaw:
		start := in.rest
		in.skip(deepestRaw)
		v.SetBytes([]byte(start[:len(start)-len(in.rest)]))
	case formPointer:
		v.Set(reflect.New(v.Type().Elem()))
		s.elem.read(in, v.Elem())
	case formList:
		s.readList(in, v)
	case formStruct:
		s.readStruct(in, v)
	default:
		in.require(false)
	}
}

func (s *shape) readList(in *scanner, v reflect.Value) {
	in.expect("[")
	isSlice := v.Kind() == reflect.Slice
	for n := 0; in.another(n, "]"); n++ {
		if isSlice {
			v.Grow(1)
			v.SetLen(n + 1)
		}
		if in.require(n < v.Len()); !in.failed {
			s.elem.read(in, v.Index(n))
		}
	}
	if isSlice && v.IsNil() {
		v.Set(reflect.MakeSlice(v.Type(), 0, 0))
	}
}

func (s *shape) readStruct(in *scanner, v reflect.Value) {
	in.expect("{")
	for i := range s.fields {
		if f := &s.fields[i]; in.accept(f.key) {
			f.read(in, v.Field(f.index))
			in.accept(",") // writing it again shows where commas belong
		} else {
			// Stopping here keeps a list such as [{},{},…] from growing in memory.
			in.require(f.omit != nil)
		}
	}
	in.expect("}")
}
