package given

import (
	"archive/zip"
	"cmp"
	"errors"
	"io"
	"path"
	"slices"
	"strings"

	"exhibit/bundle"
	"exhibit/verifier"
	"exhibit/verifier/cover"
)

// bundleMembers are the names in a bundle's ZIP. All but manifest.json are rare in other ZIPs.
var bundleMembers = []string{"manifest.json", "manifest.sig", "ledger.jsonl", "commitments.txt", "parts.jsonl"}

// Cases returns the bundles and the pages that carry one, sound or not, and gives every one the role [OtherCase].
// Copies of one bundle count once. If a page is among them it stands for all, since its check includes theirs.
func Cases(files []*File) (cases []*File) {
	pages, carriedBy := map[bundle.Digest]bool{}, map[bundle.Digest]bool{}
	for _, f := range filter(files, (*File).isHTML) {
		if carried, carries := f.carried(); carries {
			if f.Role = OtherCase; !pages[f.sum()] {
				cases = append(cases, f)
			}
			pages[f.sum()], carriedBy[carried] = true, true
		}
	}
	bundles := filter(files, (*File).isBundle)
	for _, f := range bundles {
		if f.Role = OtherCase; len(bundles)+len(pages) == 1 {
			return bundles
		} else if !carriedBy[f.sum()] {
			cases, carriedBy[f.sum()] = append(cases, f), true
		}
	}
	slices.SortStableFunc(cases, func(a, b *File) int { return cmp.Compare(a.Item, b.Item) })
	return cases
}

// Peek returns the case in a file, for a reader to choose it by. It is nil unless the file is small and its bundle opens.
func (f *File) Peek() *bundle.Case {
	const largest = 512 << 10
	if f.Size > largest {
		return nil
	}
	data, _ := f.Bytes() // what cannot be read does not open
	if carried, err := bundle.BundleIn(data); err == nil {
		data = carried
	}
	b, err := bundle.Open(data)
	if err != nil {
		return nil
	}
	return b.Case
}

// isBundle reports whether a file is a bundle, even one that is cut short.
func (f *File) isBundle() bool {
	if !f.isZIP() {
		return false
	}
	names := f.members()
	if names == nil {
		start, _ := io.ReadAll(io.LimitReader(f.reader(), 64<<10))
		return slices.ContainsFunc(bundleMembers[1:], func(name string) bool { return strings.Contains(string(start), name) })
	}
	return len(slices.DeleteFunc(names, func(name string) bool { return !slices.Contains(bundleMembers, name) })) >= 2
}

// members returns the names of the files in a ZIP, or nil if it cannot be listed.
func (f *File) members() (names []string) {
	// NewReader gives an error along with the archive if a name is unsafe as a path. No name is used as a path here.
	if z, _ := zip.NewReader(f.Content, f.Size); z != nil {
		for _, member := range z.File {
			if !member.FileInfo().IsDir() {
				names = append(names, member.Name)
			}
		}
	}
	return names
}

func (f *File) isHTML() bool {
	start := strings.ToLower(strings.TrimLeft(f.start(), "\ufeff \t\r\n"))
	return strings.HasPrefix(start, "<") && (strings.Contains(start, "<!doctype html") || strings.Contains(start, "<html"))
}

// isOurPage reports whether a file is a page of Exhibit's, by marks near its start that survive a browser's saving it.
func (f *File) isOurPage() bool {
	if !f.isHTML() {
		return false
	}
	head, _ := io.ReadAll(io.LimitReader(f.reader(), 4<<10))
	return strings.Contains(string(head), "wasm-unsafe-eval") && strings.Contains(string(head), "Exhibit")
}

// carried returns the digest of the bundle in a page, which is zero if that is damaged.
func (f *File) carried() (_ bundle.Digest, carries bool) {
	if f.Size > bundle.MaxPageSize {
		return bundle.Digest{}, false
	}
	page, _ := f.Bytes() // what cannot be read carries none
	data, err := bundle.BundleIn(page)
	if err != nil {
		return bundle.Digest{}, !errors.Is(err, bundle.ErrNoBundle)
	}
	return bundle.Sum(data), true
}

// siteFiles are Exhibit's files in a site's top folder, and siteFolders are the folders there that hold only Exhibit's files.
var (
	siteFiles   = []string{bundle.LogPath, bundle.LockPath, ".gitattributes", ".nojekyll"}
	siteFolders = []string{bundle.CasesDir, bundle.AssetsDir}
)

// companions returns a test of whether a file is one that Exhibit writes beside a case.
func companions(files []*File) func(*File) bool {
	sites := map[place]bool{}
	for _, f := range files {
		if path.Base(f.Path) == bundle.LogPath && verifier.IsLog([]byte(f.start())) {
			sites[place{f.Item, path.Dir(f.Path)}] = true
		}
	}
	return func(f *File) bool {
		folder := path.Dir(f.Path)
		return sites[place{f.Item, folder}] && slices.Contains(siteFiles, path.Base(f.Path)) ||
			sites[place{f.Item, path.Dir(folder)}] && slices.Contains(siteFolders, path.Base(folder)) ||
			cover.IsSheet([]byte(f.start())) || f.isOurPage()
	}
}
