package cover

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"unicode"

	"golang.org/x/crypto/ssh"
	encoding "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Title is a sheet's first line.
const Title = "COVER SHEET FOR A SEALED CASE"

// The labels of the lines that are read. No other line of a sheet may start with one and have that form.
const (
	FileLabel        = "Its SHA-256"
	CaseLabel        = "Case"
	FingerprintLabel = "Fingerprint"
	SealerLabel      = "Sealed by"
	WriterLabel      = "Page signed by"
)

const (
	keyPrefix    = "SHA256:"
	digestLength = 64
	keyLength    = 43
)

// Parse reads a cover sheet, or one digest from it. It returns nil and no error
// for a text that looks like neither, and so may be a key.
func Parse(given []byte) (*Sheet, error) {
	text := decode(given)
	if strings.Contains(text, Title) {
		return parseSheet(text)
	}
	_, text = cutLabel(strings.Join(strings.Fields(text), " "))
	if !looksTyped(text) {
		return nil, nil
	}
	digest, err := parseDigest(text)
	if err != nil {
		return nil, fmt.Errorf("the fingerprint cannot be read: %w", err)
	}
	return &Sheet{Typed: digest}, nil
}

// IsSheet reports whether a file starts as a cover sheet does.
func IsSheet(file []byte) bool {
	return strings.HasPrefix(decode(file[:min(len(file), 4*len(Title))]), Title)
}

func decode(file []byte) string {
	text, _, _ := transform.Bytes(encoding.BOMOverride(transform.Nop), file) // what cannot be decoded matches nothing
	return string(text)
}

func cutLabel(line string) (label, value string) {
	for _, label := range []string{FileLabel, CaseLabel, FingerprintLabel, SealerLabel, WriterLabel} {
		if value, ok := strings.CutPrefix(line, label); ok {
			return label, strings.TrimLeft(value, ": ")
		}
	}
	return "", line
}

func isHex(r rune) bool { return unicode.Is(unicode.ASCII_Hex_Digit, r) }

// looksTyped lets a slip or two by, so that the error can name them. No key has so many hex digits.
func looksTyped(text string) bool {
	hex, others := 0, 0
	for _, r := range text {
		if isHex(r) {
			hex++
		} else if !strings.ContainsRune(separators, r) {
			others++
		}
	}
	return hex > 3*others && !strings.Contains(text, "ssh-") || strings.HasPrefix(strings.ToUpper(text), keyPrefix)
}

// separators are what people put between the groups of a digest that is read out to them.
const separators = " -:"

// parseDigest takes nothing short of a whole digest: a forger can match a few characters by trying.
func parseDigest(text string) (string, error) {
	prefix, length, isAllowed := "", digestLength, isHex
	if len(text) >= len(keyPrefix) && strings.EqualFold(text[:len(keyPrefix)], keyPrefix) {
		prefix, text, length = keyPrefix, text[len(keyPrefix):], keyLength
		isAllowed = func(r rune) bool {
			return r < unicode.MaxASCII && (unicode.IsLetter(r) || unicode.IsDigit(r)) || r == '+' || r == '/'
		}
	}
	var digits []rune
	for _, r := range text {
		switch {
		case isAllowed(r):
			digits = append(digits, r)
		case strings.ContainsRune(separators, r):
		case prefix == "":
			return "", fmt.Errorf("it has a %q, and only the digits 0 to 9 and the letters a to f belong in it", r)
		default:
			return "", fmt.Errorf("it has a %q, which does not belong in it", r)
		}
	}
	if len(digits) != length {
		return "", fmt.Errorf("it has %d characters, and needs just %d. Only a whole one is compared", len(digits), length)
	}
	if prefix == "" {
		return strings.ToLower(string(digits)), nil
	}
	return prefix + string(digits), nil
}

var caseLine = regexp.MustCompile(`^[0-9a-f]{32}, revision [0-9]{1,9}$`)

// parseSheet refuses one that says two things, since a reader may have looked at the other.
func parseSheet(text string) (*Sheet, error) {
	s := new(Sheet)
	fields := map[string]*string{FileLabel: &s.File, CaseLabel: &s.Case, FingerprintLabel: &s.Fingerprint, SealerLabel: &s.Sealer, WriterLabel: &s.Writer}
	var keys []string
	for line := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == '\n' || r == '\r' }) {
		// Mail indents, and quotes with a >.
		line = strings.TrimLeft(strings.Join(strings.Fields(line), " "), "> ")
		if key, _, options, _, err := ssh.ParseAuthorizedKey([]byte(line)); err == nil && len(options) == 0 {
			keys = append(keys, ssh.FingerprintSHA256(key))
		}
		var err error
		switch label, value := cutLabel(line); {
		case label == "":
		case *fields[label] != "":
			err = errors.New("there are two. Give one sheet at a time")
		case label != CaseLabel:
			*fields[label], err = parseDigest(value)
		case caseLine.MatchString(value):
			s.Case = value
		default:
			err = errors.New("it is not a case key and a revision")
		}
		if err != nil {
			label, _ := cutLabel(line)
			return nil, fmt.Errorf("the cover sheet’s line “%s” cannot be read: %w", label, err)
		}
	}
	if s.File == "" || s.Case == "" || s.Fingerprint == "" || s.Sealer == "" {
		return nil, errors.New("the cover sheet cannot be read: some of its lines are missing or run together. Give all of it, or type its fingerprint alone")
	}
	for _, key := range keys {
		if key != s.Sealer && key != s.Writer {
			return nil, errors.New("the cover sheet cannot be read: it has a key that its first lines do not name. Ask for it again")
		}
	}
	return s, nil
}
