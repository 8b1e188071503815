package disk

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"sync"

	"exhibit/bundle"
	"exhibit/internal/evidence"
)

type mftReader struct{}

// Selects marks the reader as [evidence.Selective], because the content of small files is in their entries.
func (mftReader) Selects() {}

func (mftReader) Format() string { return "NTFS $MFT" }

func (mftReader) Recognises(f *evidence.File) bool { return entrySize(f) != 0 }

// entrySize returns the size of an $MFT's entries, or 0 for any other file. It tries the first few entries, since the
// very first may be damaged.
func entrySize(f *evidence.File) int {
	head := rawEntry(evidence.Head(f.Bytes(), 8<<10))
	for at := 0; at+allocatedAt+4 <= len(head); at += 1024 {
		size := int(head.number(at+allocatedAt, 4))
		if string(head[at:at+4]) == entryMagic && (size == 1024 || size == 4096) && at%size == 0 {
			return size
		}
	}
	return 0
}

func position(number int64) string { return "entry " + strconv.FormatInt(number, 10) }

// A volume is an $MFT, with the folders that its paths are made from. Files are not kept in memory, since they are most
// of it.
type volume struct {
	file       *evidence.File
	entrySize  int64
	folders    map[int64]*folder
	extensions map[int64][]*entry
}

// A folder is as much of a folder's entry as a path needs.
type folder struct {
	use
	name string
	// above is the folder that parent refers to, or nil if that is gone.
	parent reference
	above  *folder
}

// Read goes over the file twice, since a folder's entry may come after those of its files.
func (mftReader) Read(ctx context.Context, f *evidence.File, out *evidence.Sink) error {
	v := &volume{f, int64(max(entrySize(f), 1024)), map[int64]*folder{}, map[int64][]*entry{}}
	entries, cut := v.survey(ctx)
	for first := int64(0); first < entries && ctx.Err() == nil; first += blockSize / v.entrySize {
		if err := out.Stretch(func(out *evidence.Sink) error {
			return v.eachInBlock(first, entries, func(number int64, raw rawEntry) error { return v.add(number, raw, out) })
		}); err != nil {
			return err
		}
	}
	return cmp.Or(ctx.Err(), cut)
}

const blockSize = 256 << 10

var blocks = sync.Pool{New: func() any { return new([blockSize]byte) }}

// eachInBlock reads one block of entries, from first up to at most end, and visits each.
func (v *volume) eachInBlock(first, end int64, visit func(number int64, raw rawEntry) error) error {
	block := blocks.Get().(*[blockSize]byte)
	defer blocks.Put(block)
	wanted := block[:min(blockSize, (end-first)*v.entrySize)]
	size, cause := v.file.ReadAt(wanted, first*v.entrySize)
	number := first
	for rest := wanted[:size]; int64(len(rest)) >= v.entrySize; rest, number = rest[v.entrySize:], number+1 {
		if err := visit(number, rest[:v.entrySize]); err != nil {
			return err
		}
	}
	switch {
	case size == len(wanted):
		return nil
	case errors.Is(cause, io.EOF):
		return fmt.Errorf("it is cut short in entry %d", number)
	}
	return fmt.Errorf("at entry %d: %w", number, cause)
}

// survey finds the folders and extensions, and counts the entries up to any error.
// It leaves damage for the second pass to report.
func (v *volume) survey(ctx context.Context) (entries int64, err error) {
	// A folder with no long name waits in unsettled, since an extension may have one.
	unsettled := map[int64]*entry{}
	note := func(number int64, raw rawEntry) error {
		if entries++; !raw.mayShapePaths() {
			return nil
		}
		switch e, _ := raw.parse(); {
		case e == nil:
		case e.base != (reference{}):
			v.extensions[e.base.number] = append(v.extensions[e.base.number], e)
		case slices.ContainsFunc(e.names, fileName.isLong):
			e.dropShortNames()
			v.addFolder(number, e)
		default:
			unsettled[number] = e
		}
		return nil
	}
	for end := (v.file.Size() + v.entrySize - 1) / v.entrySize; entries < end && err == nil; {
		err = cmp.Or(ctx.Err(), v.eachInBlock(entries, end, note))
	}
	for number, e := range unsettled {
		v.complete(number, e)
		v.addFolder(number, e)
	}
	for _, f := range v.folders {
		f.above = v.folder(f.parent)
	}
	return entries, err
}

func (v *volume) addFolder(number int64, e *entry) {
	if len(e.names) > 0 {
		v.folders[number] = &folder{use: e.use, name: e.names[0].text, parent: e.names[0].parent}
	}
}

func (v *volume) folder(r reference) *folder {
	if f := v.folders[r.number]; f != nil && f.is(r) {
		return f
	}
	return nil
}

func (v *volume) add(number int64, raw rawEntry, out *evidence.Sink) error {
	e, err := raw.parse()
	if err != nil || e != nil && e.damaged {
		out.Lose(position(number), errEntry)
	}
	if e == nil {
		return nil
	}
	if v.complete(number, e); e.base != (reference{}) || len(e.names) == 0 {
		out.Skipped++
		return nil
	}
	for _, name := range e.names {
		r := v.record(number, e, name)
		setTime(&r, out.SetAnyTime)
		if err := out.Add(r); err != nil {
			return err
		}
	}
	return nil
}

// complete adds what the entry's extensions hold, and drops short names if it has a long one.
func (v *volume) complete(number int64, e *entry) {
	const mostStreams = 1 << 10
	for _, x := range v.extensions[number] {
		if e.is(x.base) && x.inUse == e.inUse {
			e.names, e.size = append(e.names, x.names...), max(e.size, x.size)
			e.streams = append(e.streams, x.streams[:min(len(x.streams), max(0, mostStreams-len(e.streams)))]...)
		}
	}
	e.dropShortNames()
}

const (
	rootEntry   = 5
	deepestPath = 256
	// orphans stands for a folder that is gone, as it does in The Sleuth Kit.
	orphans = "$OrphanFiles"
)

func (v *volume) path(name fileName) string {
	parts := append(make([]string, 0, 16), name.text)
	for parent, f := name.parent, v.folder(name.parent); parent.number != rootEntry; parent, f = f.parent, f.above {
		if f == nil || len(parts) == deepestPath {
			parts = append(parts, orphans)
			break
		}
		parts = append(parts, f.name)
	}
	parts = append(parts, "")
	slices.Reverse(parts)
	return strings.Join(parts, `\`)
}

func (v *volume) record(number int64, e *entry, name fileName) evidence.Record {
	r := evidence.NewRecord(Kind, position(number))
	r.Fields = make([]bundle.Field, 0, usualFields+len(e.streams))
	if number == rootEntry {
		r.Put("Path", `\`)
	} else {
		r.Put("Path", v.path(name))
	}
	r.Put("Name", name.text)
	r.Put("Deleted", strconv.FormatBool(!e.inUse))
	r.Put("Directory", strconv.FormatBool(e.directory))
	r.Put("Inode", strconv.FormatInt(number, 10))
	if e.damaged {
		r.Put("Damaged", "true")
	}
	if e.size >= 0 {
		r.Put("Size", strconv.FormatInt(e.size, 10))
	}
	for _, stream := range e.streams {
		r.Put("Stream", stream)
	}
	e.times.put(&r, timeNames)
	name.times.put(&r, nameTimeNames)
	return r
}
