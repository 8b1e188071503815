package publish

import (
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/japanese"
	"golang.org/x/text/encoding/korean"
	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/traditionalchinese"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/unicode/norm"
)

// Evidence keeps its bytes, and does not say what character set they are in. Whoever reads
// a public copy can try them all, so a hidden value is looked for in each that Windows uses.

var codePages = []encoding.Encoding{
	charmap.Windows1252, charmap.Windows1250, charmap.Windows1251, charmap.Windows1253, charmap.Windows1254, charmap.Windows1255,
	charmap.Windows1256, charmap.Windows1257, charmap.Windows1258, charmap.Windows874, charmap.CodePage437, charmap.CodePage850,
	charmap.CodePage852, charmap.CodePage866, charmap.ISO8859_2, charmap.ISO8859_15, charmap.KOI8R, charmap.Macintosh,
	japanese.ShiftJIS, japanese.EUCJP, korean.EUCKR, simplifiedchinese.GBK, traditionalchinese.Big5,
}

var utf16s = []encoding.Encoding{unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM), unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)}

func isASCII(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return r >= utf8.RuneSelf })
}

// A decoder reads a text in each way that could spell some values.
type decoder struct{ charsets []encoding.Encoding }

// decoderFor returns a decoder with the character sets that can spell any of the values. An ASCII value needs none: all
// sets spell it alike, but for UTF-16's zeros, which folding drops.
func decoderFor(values []string) decoder {
	values = slices.DeleteFunc(slices.Clone(values), isASCII)
	return decoder{slices.DeleteFunc(slices.Concat(utf16s, codePages), func(e encoding.Encoding) bool {
		return !slices.ContainsFunc(values, func(value string) bool {
			_, err := e.NewEncoder().String(norm.NFC.String(value))
			return err == nil
		})
	})}
}

// decodings returns what some bytes say in other character sets than UTF-8.
func (d decoder) decodings(text string) (all []string) {
	for _, e := range d.charsets {
		starts := []string{text}
		if slices.Contains(utf16s, e) && text != "" {
			// It may start at an odd byte, and its last zero may be cut off.
			starts = []string{text + "\x00", text[1:] + "\x00"}
		} else if isASCII(text) {
			continue
		}
		for _, bytes := range starts {
			decoded, _ := e.NewDecoder().String(bytes) // a decoder replaces what it cannot read
			all = append(all, decoded)
		}
	}
	return all
}

// garblings returns, folded, the ways in which programs garble a value that is not ASCII: UTF-8 read as Windows-1252,
// and letters replaced by "?" or U+FFFD. The latter counts only if enough is left to recognise the value by.
func garblings(value string) (spellings []string) {
	if isASCII(value) {
		return nil
	}
	value = norm.NFC.String(value)
	for _, cased := range []string{value, strings.ToLower(value), strings.ToUpper(value)} {
		mistaken, _ := charmap.Windows1252.NewDecoder().String(cased)
		spellings = append(spellings, fold(mistaken))
	}
	for _, lost := range []rune{utf8.RuneError, '?'} {
		losses := 0
		spelling := strings.Map(func(r rune) rune {
			if r < utf8.RuneSelf {
				return r
			}
			losses++
			return lost
		}, value)
		if 3*losses < utf8.RuneCountInString(value) {
			spellings = append(spellings, fold(spelling))
		}
	}
	return spellings
}
