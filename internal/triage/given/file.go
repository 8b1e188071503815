// Package given works out which is which among the files that a reader gives for a replay:
// the case, its originals, and the rules, threat intelligence and history that it was judged by.
//
// It goes by content and by the sealed digests. A file is evidence unless it is shown to be something else, since a
// file that is wrongly set aside could be just what the sealer left out.
package given

import (
	"crypto/sha256"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"exhibit/bundle"
)

// A File is one that the reader gave, by itself or in a folder. This package ignores errors in reading a file, so the
// caller must watch Content for them.
type File struct {
	// Item is the same for all files of one folder, and differs between folders, which may have the same name.
	Item int
	// Path has slashes, and starts with the folder's name if there is one.
	Path    string
	Size    int64
	Content io.ReaderAt
	// Role is what the file was taken for, once that is known.
	Role Role

	head   *string
	digest *bundle.Digest
}

// A Role is what a file was taken for.
type Role string

// The roles.
const (
	TheCase   Role = "case"
	OtherCase Role = "other-case"
	// Companion is a file that Exhibit writes beside a case, such as a cover sheet or a site's index.
	Companion Role = "companion"
	Evidence  Role = "evidence"
	// Unneeded was read as evidence, and proved to be no original and to add nothing.
	Unneeded Role = "unneeded"

	Rules      Role = "rules"
	OtherRules Role = "other-rules"
	// AmongRules is what else a folder of rules holds, such as their licence or samples to test them with.
	AmongRules   Role = "among-rules"
	Intel        Role = "intel"
	OtherIntel   Role = "other-intel"
	History      Role = "history"
	OtherHistory Role = "other-history"
)

func (f *File) reader() *io.SectionReader { return io.NewSectionReader(f.Content, 0, f.Size) }

// Bytes returns the whole file.
func (f *File) Bytes() ([]byte, error) {
	data := make([]byte, f.Size)
	_, err := io.ReadFull(f.reader(), data)
	return data, err
}

// start returns the file's first bytes, which are enough to tell its kind.
func (f *File) start() string {
	if f.head == nil {
		head, _ := io.ReadAll(io.LimitReader(f.reader(), 256))
		f.head = new(string(head))
	}
	return *f.head
}

func (f *File) isZIP() bool { return strings.HasPrefix(f.start(), "PK\x03\x04") }

// sum returns the SHA-256 of as much as can be read.
func (f *File) sum() bundle.Digest {
	if f.digest == nil {
		sum := sha256.New()
		_, _ = io.Copy(sum, f.reader())
		f.digest = new(bundle.Digest(sum.Sum(nil)))
	}
	return *f.digest
}

// IsAmong reports whether the file is one of those that are sealed. It is read only if one has its size.
func (f *File) IsAmong(sealed []bundle.File) bool {
	return slices.ContainsFunc(sealed, func(s bundle.File) bool { return s.Size == f.Size && s.SHA256 == f.sum() })
}

func (f *File) isLoose() bool { return !strings.Contains(f.Path, "/") }

// A place is a file or a folder within an item.
type place struct {
	item int
	path string
}

func (p place) holds(f *File) bool {
	return f.Item == p.item && strings.HasPrefix(f.Path, p.path) && (len(f.Path) == len(p.path) || f.Path[len(p.path)] == '/')
}

// placesOf returns the folders that a file lies in, the outermost first, and then the file.
func placesOf(f *File) (all []place) {
	for i := range len(f.Path) {
		if f.Path[i] == '/' {
			all = append(all, place{f.Item, f.Path[:i]})
		}
	}
	return append(all, place{f.Item, f.Path})
}

func filter(files []*File, keep func(*File) bool) (kept []*File) {
	for _, f := range files {
		if keep(f) {
			kept = append(kept, f)
		}
	}
	return kept
}

// byItem keeps the order of the items, and of the files in each.
func byItem(files []*File) (items [][]*File) {
	return groupBy(files, func(f *File) int { return f.Item })
}

func groupBy[Key comparable](files []*File, keyOf func(*File) Key) (groups [][]*File) {
	at := map[Key]int{}
	for _, f := range files {
		key := keyOf(f)
		if _, isKnown := at[key]; !isKnown {
			at[key], groups = len(groups), append(groups, nil)
		}
		groups[at[key]] = append(groups[at[key]], f)
	}
	return groups
}

// MarkUnneeded gives the role [Unneeded] to the evidence at the paths that a replay found no use for. It leaves alone
// files that share a path, since it cannot tell which was meant.
func MarkUnneeded(files []*File, paths []string) {
	isNamed := map[string]bool{}
	for _, path := range paths {
		isNamed[filepath.ToSlash(path)] = true
	}
	for _, same := range groupBy(files, func(f *File) string { return f.Path }) {
		if f := same[0]; len(same) == 1 && f.Role == Evidence && isNamed[f.Path] {
			f.Role = Unneeded
		}
	}
}

// Groups puts together the files of one item that have one role.
func Groups(files []*File) [][]*File {
	type key struct {
		item int
		role Role
	}
	return groupBy(files, func(f *File) key { return key{f.Item, f.Role} })
}
