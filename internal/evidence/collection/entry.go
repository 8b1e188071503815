package collection

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"
	"strings"
)

// readEntry reads one file, and returns a File for it and for each of its members. Depth counts the layers of packing
// around it.
func (r *run) readEntry(ctx context.Context, e entry, depth int) []*File {
	f := &File{Name: e.name, Size: e.size, litter: isLitter(e.name)}
	if f.litter {
		return []*File{f}
	} else if e.refusal != nil {
		return f.list(e.refusal)
	}
	found, err := e.load(ctx)
	if err != nil {
		return f.list(fmt.Errorf("it cannot be opened: %w", err))
	}
	defer found.close()
	f.Hashed, f.Size, f.SHA256 = true, found.size, found.digest
	f.litter = strings.HasPrefix(path.Base(e.name), "._") && strings.HasPrefix(found.head(), appleDouble)
	members := r.readContent(ctx, f, found, depth)
	if found.data != nil && r.mayInclude(f) {
		r.originals.offer(f, found.data, r.mostOriginals)
	}
	return append(members, f)
}

// readContent fills in f, and returns its members if it is an archive.
func (r *run) readContent(ctx context.Context, f *File, c *content, depth int) (members []*File) {
	head := c.head()
	var refusal error
	switch p := packingOf(head); {
	case isPacked(head) && depth == r.deepestPacking:
		refusal = r.errDeep()
	case archiveOf(head) != nil:
		return r.readArchive(ctx, f, archiveOf(head), c, depth)
	case p != nil:
		defer func() { f.Format = strings.TrimPrefix(f.Format+", "+p.name, ", ") }()
		var inner *content
		if inner, refusal = r.unpack(ctx, p, c); refusal == nil {
			defer inner.close()
			inner.damage = cmp.Or(c.damage, inner.damage)
			if !isTar(inner.head()) { // a tar and its packing are one layer
				depth++
			}
			return r.readContent(ctx, f, inner, depth)
		}
	default:
		if f.Format, refusal = otherFormat(head); refusal == nil {
			refusal = r.parse(ctx, f, c)
		}
	}
	if refusal != nil {
		f.list(cmp.Or(c.damage, refusal))
	}
	return nil
}

func (r *run) readArchive(ctx context.Context, f *File, a *archive, c *content, depth int) (members []*File) {
	f.Format = a.format
	entries, damage, refusal := a.members(r, ctx, c)
	f.settle(len(entries) > 0, texts(c.damage, damage, refusal)...)
	r.count(len(entries))
	for i := 0; i < len(entries) && ctx.Err() == nil; i++ {
		entries[i].name = f.Name + "/" + entries[i].name
		members = append(members, r.readEntry(ctx, entries[i], depth+1)...)
	}
	return members
}

// texts leaves out the errors that are nil.
func texts(errs ...error) (all []string) {
	for _, err := range errs {
		if err != nil {
			all = append(all, strings.Split(err.Error(), "\n")...)
		}
	}
	return slices.Compact(all)
}
