package pipeline

import (
	"bytes"
	"fmt"
	"unicode/utf8"

	"exhibit/bundle"
	"exhibit/internal/textfile"
)

// ReadNotes reads the examiner's notes. Line ends are made alike, so that saving
// the file on another system adds no revision.
func ReadNotes(path string) (bundle.Text, error) {
	text, err := textfile.Read(path, bundle.MaxNotes)
	switch {
	case err != nil:
		return "", err
	case !utf8.Valid(text) || bytes.ContainsRune(text, 0):
		return "", fmt.Errorf("%s: the notes are not UTF-8 text; save them as UTF-8", path)
	case len(bytes.TrimSpace(text)) == 0:
		return "", fmt.Errorf("%s: the notes are empty", path)
	}
	text = bytes.ReplaceAll(bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n")), []byte("\r"), []byte("\n"))
	return bundle.Text(bytes.TrimRight(bytes.TrimLeft(text, "\n"), " \t\n")), nil
}
