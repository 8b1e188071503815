package publish

import (
	"bytes"
	"compress/flate"
	"compress/gzip"
	"compress/zlib"
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"html"
	"io"
	"net/url"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"

	"exhibit/internal/base/display"
	"exhibit/internal/base/lazyregexp"
)

var (
	// Addresses are defanged, and Turkish has its own forms of i.
	spellings = strings.NewReplacer("[.]", ".", "[:]", ":", "[://]", ":/", "ı", "i", "i̇", "i")
	schemes   = strings.NewReplacer("hxxp:/", "http:/", "hxxps:/", "https:/")
	// Paths are written with either slash, which each layer of escaping doubles.
	slashes = lazyregexp.New(`[\\/]+`)
)

// fold gives one form to texts that a reader would take for the same.
func fold(text string) string {
	if !strings.ContainsFunc(text, func(r rune) bool { return r < ' ' || r > '~' || r == '+' || r == '[' || r == '/' || r == '\\' }) {
		return strings.ToLower(text)
	}
	if strings.ContainsFunc(text, func(r rune) bool { return r >= utf8.RuneSelf }) {
		text = norm.NFKC.String(cases.Fold().String(norm.NFKC.String(text)))
	}
	text = strings.Map(func(r rune) rune {
		switch {
		case unicode.IsSpace(r), r == '+': // as in a URL's query
			return ' '
		case display.IsHidden(r):
			return -1 // and so the zeros between the letters of UTF-16
		}
		return unicode.ToLower(r)
	}, text)
	text = spellings.Replace(text)
	if strings.Contains(text, `\`) || strings.Contains(text, "//") {
		text = slashes().ReplaceAllLiteralString(text, "/")
	}
	return schemes.Replace(text)
}

var (
	escaped   = lazyregexp.New(`(%[0-9A-Fa-f]{2})+`)
	codePoint = lazyregexp.New(`([\\%]u[0-9A-Fa-f]{4})+`)
	hexRun    = lazyregexp.New(`[0-9A-Fa-f]{8,}`)
	base64Run = lazyregexp.New(`[0-9A-Za-z+/_-]{8,}`)
	urlSafe   = strings.NewReplacer("-", "+", "_", "/")
)

// readings returns every way to read a text, each folded: as it is, and with escapes, hex, base64 and compression
// undone, up to that many layers deep. Findings quote encoded commands more than any other value.
func (d decoder) readings(text string, layers int) []string {
	forms := []string{fold(text)}
	for _, decoded := range d.decodings(text) {
		forms = append(forms, fold(decoded))
	}
	if layers == 0 {
		return forms
	}
	add := func(plain []byte) {
		forms = append(forms, d.readings(string(plain), layers-1)...)
		if unpacked := inflate(plain); len(unpacked) > 0 {
			forms = append(forms, d.readings(string(unpacked), layers-1)...)
		}
	}
	// The zeros of UTF-16 would break up a run.
	text = strings.ReplaceAll(text, "\x00", "")
	if plain := html.UnescapeString(codePoint().ReplaceAllStringFunc(text, unescapeCodePoint)); plain != text {
		add([]byte(plain))
	}
	if escaped.MatchString(text) {
		add([]byte(escaped().ReplaceAllStringFunc(text, func(code string) string {
			plain, _ := url.PathUnescape(code)
			return plain
		})))
	}
	// A run may begin with letters that are no part of the code, and may be cut short.
	for _, run := range hexRun().FindAllString(text, -1) {
		for skip := range 2 {
			plain, _ := hex.DecodeString(run[skip:])
			add(plain)
		}
	}
	for _, run := range base64Run().FindAllString(text, -1) {
		for skip := range 4 {
			plain, _ := base64.RawStdEncoding.DecodeString(urlSafe.Replace(run[skip:]))
			add(plain)
		}
	}
	return forms
}

var inflaters = sync.Pool{New: func() any { return flate.NewReader(nil) }}

// inflate returns what it can of gzip, zlib or bare deflate, in which scripts pack their next stage.
func inflate(data []byte) []byte {
	const shortest, mostTimes = 12, 200
	if len(data) < shortest {
		return nil
	}
	var unpacking io.Reader
	if gz, err := gzip.NewReader(bytes.NewReader(data)); err == nil {
		unpacking = gz
	} else if z, err := zlib.NewReader(bytes.NewReader(data)); err == nil {
		unpacking = z
	} else {
		bare := inflaters.Get().(interface {
			io.Reader
			flate.Resetter
		})
		defer inflaters.Put(bare)
		_ = bare.Reset(bytes.NewReader(data), nil)
		unpacking = bare
	}
	plain, _ := io.ReadAll(io.LimitReader(unpacking, mostTimes*int64(len(data))))
	return plain
}

// unescapeCodePoint takes a run of JSON's or JavaScript's escapes.
func unescapeCodePoint(run string) string {
	var plain string
	_ = json.Unmarshal([]byte(`"`+strings.ReplaceAll(run, "%", `\`)+`"`), &plain) // the pattern admits only what JSON does
	return plain
}
