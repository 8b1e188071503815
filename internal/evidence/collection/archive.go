package collection

import (
	"context"
	"errors"
	"io"
	"math"
	"path"
	"slices"
	"strings"

	"exhibit/internal/base/lazyregexp"
	"exhibit/internal/evidence"
)

// An archive is a format that holds files by name.
type archive struct {
	format string
	// members lists the archive's files, or refuses them all. If damage is set, there may have been more files.
	members func(r *run, ctx context.Context, c *content) (entries []entry, damage, refusal error)
}

func archiveOf(head string) *archive {
	switch {
	case isTar(head): // first, since it starts with a name, which may look like anything
		return &archive{"tar archive", (*run).tarMembers}
	case isZIP(head):
		return &archive{"ZIP archive", (*run).zipMembers}
	case isSevenZip(head):
		return &archive{"7-Zip archive", (*run).sevenZipMembers}
	}
	return nil
}

var (
	errDirectory = errors.New("its directory is damaged or cut off, so members may be missing")
	errEncrypted = errors.New("it is encrypted; unpack the archive with its password first")
)

var archiveEnding = lazyregexp.New(`(?i)(.)\.(zip|7z|tar(\.(gz|xz|zstd?|bz2))?|t(gz|xz|zst|bz2?))$`)

// folderName is that of the folder from which an archive of that name would be made.
func folderName(name string) string { return archiveEnding().ReplaceAllString(name, "$1") }

// newMember returns the entry for a member. The name is never used as a path, but is made relative, since a case holds
// no absolute path.
func newMember(name string, size uint64) entry {
	return entry{name: path.Clean("/" + name)[1:], size: int64(min(size, math.MaxInt64/2))}
}

// admit checks an archive's members against the limits. No member is read past its stated size, so a bomb is known
// before it is opened.
func (r *run) admit(packed int64, entries []entry) error {
	if len(entries) > r.mostFiles {
		return r.errFiles()
	}
	var unpacked int64
	for _, e := range entries {
		if unpacked += e.size; r.expands(packed, unpacked) {
			return expansionError{r.mostExpansion}
		}
		if err := r.checkSize(unpacked); err != nil {
			return err
		}
	}
	return nil
}

// wrapsTar reports whether the packed content is a tar. The two together count as one archive.
func (p *packing) wrapsTar(c *content) bool {
	return isTar(string(evidence.Head(decompress(func() (io.Reader, error) { return p.open(c.start(c.size)) }), tarBlock)))
}

// readAsFolder reads an input that is an archive, as if its members were the files of a folder. p is the archive's
// packing, such as gzip, or nil.
func (r *run) readAsFolder(ctx context.Context, name string, c *content, p *packing) (_ *Collection, err error) {
	defer c.close()
	whole, inner, packedBy := &File{Name: name, Hashed: true, Size: c.size, SHA256: c.digest}, c, ""
	if p != nil {
		if inner, err = r.unpack(ctx, p, c); err != nil {
			return nil, err
		}
		defer inner.close()
		packedBy = ", " + p.name
	}
	a := archiveOf(inner.head())
	if a == nil {
		return nil, errPacked
	}
	entries, damage, err := a.members(r, ctx, inner)
	if err != nil {
		return nil, err
	}
	whole.Format = a.format + packedBy
	whole.settle(len(entries) > 0, texts(inner.damage, damage)...)
	name = folderName(name)
	withoutTop(entries, name)
	all, err := r.readAll(ctx, name, entries)
	if err == nil {
		all.Archive = whole
	}
	return all, err
}

// withoutTop removes the folder's name from the start of the entries' names, if they all lie in that folder.
func withoutTop(entries []entry, folder string) {
	isBeside := func(e entry) bool { // macOS's tar puts the folder's own attributes in "._folder"
		return !strings.HasPrefix(e.name, folder+"/") && !isLitter(e.name) && e.name != "._"+folder
	}
	if !slices.ContainsFunc(entries, isBeside) {
		for i := range entries {
			entries[i].name = strings.TrimPrefix(entries[i].name, folder+"/")
		}
	}
}
