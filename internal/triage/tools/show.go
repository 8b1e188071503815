package tools

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"exhibit/bundle"
	"exhibit/internal/base/letters"
)

// Bounds on what is shown, in bytes of JSON.
const (
	longestShown = 320
	longestName  = 80
)

// A scale bounds a record and each of its values.
type scale struct{ record, value int }

// A record is shown small as a process in a tree, and large when it is asked for by itself.
var small, usual, large = scale{800, longestShown}, scale{1600, longestShown}, scale{pageRoom, 1000}

// Encode writes evidence as JSON. Angle brackets become escapes, so that a value can neither
// close a delimiter nor spell one of a model's control tokens. So do characters that a
// person would not see, and a model would. v must be made of plain strings, numbers, lists and structs.
func Encode(v any) json.RawMessage {
	data, err := json.Marshal(v)
	if err != nil {
		panic("tools: " + err.Error())
	}
	if !bytes.ContainsFunc(data, isHidden) {
		return data
	}
	var escaped []byte
	for _, r := range string(data) {
		if !isHidden(r) {
			escaped = utf8.AppendRune(escaped, r)
			continue
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			escaped = fmt.Appendf(escaped, `\u%04x`, unit)
		}
	}
	return escaped
}

func isHidden(r rune) bool {
	return r > '~' && unicode.In(r, unicode.Cc, unicode.Cf, unicode.Variation_Selector)
}

// An ellipsis marks where a value was cut.
const ellipsis = "…"

// Clip returns the start of s that takes at most size bytes as JSON, and marks a cut.
func Clip[T ~string](s T, size int) string {
	kept := fitting(string(s), size)
	if len(kept) < len(s) {
		return kept + ellipsis
	}
	return kept
}

func fitting(s string, size int) string {
	for i, r := range s {
		switch {
		case isHidden(r):
			size -= len(`\u0000`) * utf16.RuneLen(r)
		case r < ' ' || strings.ContainsRune("<>&\u2028\u2029", r) || r == utf8.RuneError:
			size -= len(`\u0000`)
		case r == '"' || r == '\\':
			size -= len(`\"`)
		default:
			size -= utf8.RuneLen(r)
		}
		if size < 0 {
			return s[:i]
		}
	}
	return s
}

// A Focus is text that must stay in view when a record is cut. An empty Field is any.
type Focus struct{ Field, Text bundle.Text }

// in returns where in the field the text is, or -1.
func (f Focus) in(field bundle.Field) int {
	if f.Field != "" && !Same(f.Field, field.Name) {
		return -1
	}
	return letters.Index(string(field.Value), string(f.Text))
}

// Show returns record n, which must exist, with long values and late fields cut.
func (b *Box) Show(n int, focus ...Focus) json.RawMessage {
	return Encode(usual.show(n, b.view.Record(n), focus))
}

// only returns a record with just some of its fields, or with all if none is named.
func only(r *bundle.Record, names []string) *bundle.Record {
	if len(names) == 0 {
		return r
	}
	part := &bundle.Record{Time: r.Time}
	for _, f := range r.Fields {
		// With no full date, these fields alone say when it was.
		if slices.ContainsFunc(names, func(name string) bool { return Same(f.Name, bundle.Text(name)) }) || r.Time.IsZero() && f.Name == "Time" {
			part.Fields = append(part.Fields, f)
		}
	}
	return part
}

type shownRecord struct {
	Record        int    `json:"record"`
	Time          string `json:"time,omitempty"`
	Fields        fields `json:"fields"`
	FieldsLeftOut int    `json:"fieldsLeftOut,omitempty"`
}

func (s scale) show(n int, r *bundle.Record, focus []Focus) shownRecord {
	shown := shownRecord{Record: n}
	if !r.Time.IsZero() && !slices.ContainsFunc(r.Fields, func(f bundle.Field) bool { return states(f.Value, r.Time) }) {
		shown.Time = r.Time.Format(time.RFC3339)
	}
	// starts maps a field in focus to where its window starts.
	starts, order := map[int]int{}, []int(nil)
	for _, f := range focus {
		i := slices.IndexFunc(r.Fields, func(field bundle.Field) bool { return f.in(field) >= 0 })
		if _, taken := starts[i]; i >= 0 && !taken {
			starts[i], order = f.in(r.Fields[i]), append(order, i)
		}
	}
	for i := range r.Fields {
		if _, taken := starts[i]; !taken {
			order = append(order, i)
		}
	}
	kept, room := map[int][2]string{}, s.record
	for _, i := range order {
		pair := [2]string{Clip(r.Fields[i].Name, longestName), window(string(r.Fields[i].Value), starts[i], s.value)}
		if room -= len(Encode(pair)); room < 0 {
			break
		}
		kept[i] = pair
	}
	for _, i := range slices.Sorted(slices.Values(order[:len(kept)])) {
		shown.Fields = append(shown.Fields, kept[i])
	}
	shown.FieldsLeftOut = len(r.Fields) - len(kept)
	return shown
}

func states(value bundle.Text, t time.Time) bool {
	stated, err := time.Parse(time.RFC3339, string(value[:min(len(value), 64)]))
	return err == nil && stated.UnixMicro() == t.UnixMicro()
}

// window shows a value from a little before the given byte.
func window(value string, at, size int) string {
	const lead = 40
	if at <= lead || len(fitting(value, size)) == len(value) {
		return Clip(value, size)
	}
	return ellipsis + Clip(value[runeStart(value, at-lead):], size)
}

func runeStart(s string, at int) int {
	for back := 0; back < utf8.UTFMax-1 && 0 < at && at < len(s) && !utf8.RuneStart(s[at]); back++ {
		at--
	}
	return at
}

// fields are an object in the record's order. A repeated name has a list of values.
type fields [][2]string

func (f fields) MarshalJSON() ([]byte, error) {
	var names []string
	values := map[string][]string{}
	for _, pair := range f {
		// Bytes that are not UTF-8 could make two names alike once they are encoded.
		name := string([]rune(pair[0]))
		if values[name] == nil {
			names = append(names, name)
		}
		values[name] = append(values[name], pair[1])
	}
	members := make([]string, len(names))
	for i, name := range names {
		var value any = values[name]
		if len(values[name]) == 1 {
			value = values[name][0]
		}
		members[i] = string(Encode(name)) + ":" + string(Encode(value))
	}
	return []byte("{" + strings.Join(members, ",") + "}"), nil
}
