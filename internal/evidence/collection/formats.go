package collection

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"exhibit/internal/evidence"
	"exhibit/internal/evidence/coverage"

	// These register their readers.
	_ "exhibit/internal/evidence/artefact"
	_ "exhibit/internal/evidence/cloud"
	_ "exhibit/internal/evidence/disk"
	_ "exhibit/internal/evidence/guide"
	_ "exhibit/internal/evidence/incident"
	_ "exhibit/internal/evidence/linux"
	_ "exhibit/internal/evidence/memory"
	_ "exhibit/internal/evidence/network"
	_ "exhibit/internal/evidence/plain"
	_ "exhibit/internal/evidence/registry"
	_ "exhibit/internal/evidence/windows"
)

// recognise returns the first reader that takes the content. Its Reader is nil if none does.
func (r *run) recognise(c *content) evidence.Ranked {
	for _, reader := range r.readers {
		if recognises(reader, c.start(r.held)) {
			return reader
		}
	}
	return evidence.Ranked{}
}

func recognises(reader evidence.Reader, f *evidence.File) bool {
	defer func() { _ = recover() }() // a reader that cannot bear the start of a file is not its reader
	return reader.Recognises(f)
}

var (
	errUnknown = errors.New("its format is not one that Exhibit reads")
	errMemory  = errors.New("run Volatility on it, and add the output")
)

// others are formats that are known just well enough to say why they are not read.
var others = []struct {
	magic, format string
	reason        error
}{
	{"Rar!\x1a\x07", "RAR archive", errors.New("unpack it first, since RAR is not opened")},
	{"PAGEDU", "Windows crash dump", errMemory},
	{"EMiL\x01\x00", "LiME memory image", errMemory},
	{"MZ\x90\x00", "Windows program", errors.New("programs are neither read nor run")},
	{"LPKSHHRH", "systemd journal", errors.New("run journalctl --file on it with -o json --all, and add the output")},
	{"%PDF-", "PDF", errUnknown},
}

func otherFormat(head string) (format string, reason error) {
	if head == "" {
		return "", errors.New(coverage.EmptyReason)
	}
	for _, o := range others {
		if strings.HasPrefix(head, o.magic) {
			return o.format, o.reason
		}
	}
	return "", nil
}

// whyUnknown says why no reader took a file, as exactly as its start allows.
func whyUnknown(c *content) error {
	return cmp.Or(evidence.WhyNotLines(c.start(c.size), c.size), errUnknown)
}

const appleDouble = "\x00\x05\x16\x07"

// isLitter reports whether an operating system left a file of that name behind.
func isLitter(name string) bool {
	parts := strings.Split(strings.ToLower(name), "/")
	return slices.Contains(parts, "__macosx") ||
		slices.Contains([]string{".ds_store", "thumbs.db", "ehthumbs.db", "desktop.ini"}, parts[len(parts)-1])
}
