package sigma

import (
	"encoding/base64"
	"encoding/binary"
	"errors"
	"slices"
	"strings"
	"unicode/utf16"
)

const (
	mostEncodings     = 3
	mostEncodedDashes = 3
)

var encoders = map[string]func(string) []string{
	"base64":       func(s string) []string { return []string{base64.StdEncoding.EncodeToString([]byte(s))} },
	"base64offset": base64Offsets,
	"utf16le":      wide(binary.LittleEndian, ""),
	"wide":         wide(binary.LittleEndian, ""),
	"utf16be":      wide(binary.BigEndian, ""),
	"utf16":        wide(binary.LittleEndian, "\xff\xfe"),
}

// encode returns each text that a value may be encoded as, in the form of a pattern with one run.
func (m *modifiers) encode(runs []string) (variants [][]string, err error) {
	if len(runs) > 1 {
		return nil, errors.New("a value with wildcards cannot be encoded")
	}
	texts := runs
	if m.form&anyDash != 0 {
		// Encoding hides the dashes, so each spelling has to be listed.
		parts := strings.Split(plainDash.Replace(runs[0]), "-")
		if len(parts)-1 > mostEncodedDashes {
			return nil, errTooLarge
		}
		texts = parts[:1]
		for _, part := range parts[1:] {
			texts = flatMap(texts, func(start string) []string {
				return flatMap(dashes, func(dash string) []string { return []string{start + dash + part} })
			})
		}
	}
	for _, name := range m.encodings {
		texts = flatMap(texts, encoders[name])
	}
	if slices.Contains(texts, "") {
		return nil, errors.New("a value is too short to be found once it is encoded")
	}
	return slices.Collect(slices.Chunk(texts, 1)), nil
}

func flatMap(texts []string, f func(string) []string) (all []string) {
	for _, text := range texts {
		all = append(all, f(text)...)
	}
	return all
}

// base64Offsets keeps, for each alignment, the characters whose six bits all come from s.
func base64Offsets(s string) (texts []string) {
	for shift := range 3 {
		encoded := base64.StdEncoding.EncodeToString(append(make([]byte, shift), s...))
		start, end := (8*shift+5)/6, 8*(shift+len(s))/6
		texts = append(texts, encoded[start:max(start, end)])
	}
	return texts
}

func wide(order binary.AppendByteOrder, mark string) func(string) []string {
	return func(s string) []string {
		b := []byte(mark)
		for _, unit := range utf16.Encode([]rune(s)) {
			b = order.AppendUint16(b, unit)
		}
		return []string{string(b)}
	}
}
