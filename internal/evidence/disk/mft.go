package disk

import (
	"bufio"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"exhibit/internal/evidence"
)

type mftReader struct{}

// Selects is there because the content of small files stands in their entries.
func (mftReader) Selects() {}

func (mftReader) Format() string { return "NTFS $MFT" }

func (mftReader) Recognises(f *evidence.File) bool { return entrySize(f) != 0 }

// entrySize goes by the first few entries, since the very first may be damaged. It is 0 if they are not an $MFT's.
func entrySize(f *evidence.File) int {
	const allocatedAt = 28
	head := evidence.Head(f.Bytes(), 8<<10)
	for at := 0; at+allocatedAt+4 <= len(head); at += 1024 {
		size := int(binary.LittleEndian.Uint32(head[at+allocatedAt:]))
		if string(head[at:at+4]) == "FILE" && (size == 1024 || size == 4096) && at%size == 0 {
			return size
		}
	}
	return 0
}

func position(number int64) string { return fmt.Sprintf("entry %d", number) }

func eachEntry(ctx context.Context, f *evidence.File, out *evidence.Sink, use func(number int64, e *entry) error) error {
	in, raw := bufio.NewReaderSize(f.Bytes(), 64<<10), make([]byte, max(entrySize(f), 1024))
	for number := int64(0); ctx.Err() == nil; number++ {
		if _, err := io.ReadFull(in, raw); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return fmt.Errorf("it is cut short in entry %d", number)
		}
		e, err := parseEntry(raw)
		if err != nil || e != nil && e.damaged {
			out.Lose(position(number), errEntry)
		}
		if e != nil {
			if err := use(number, e); err != nil {
				return err
			}
		}
	}
	return ctx.Err()
}

// A volume holds what paths are made from. Files are not kept, since they are most of an $MFT.
type volume struct {
	directories map[int64]*entry
	extensions  map[int64][]*entry
}

func (mftReader) Read(ctx context.Context, f *evidence.File, out *evidence.Sink) error {
	v := volume{map[int64]*entry{}, map[int64][]*entry{}}
	// The second pass meets the same damage, and reports it.
	_ = eachEntry(ctx, f, new(evidence.Sink), func(number int64, e *entry) error {
		if e.base != (reference{}) {
			v.extensions[e.base.number] = append(v.extensions[e.base.number], e)
		} else if e.directory {
			v.directories[number] = e
		}
		return nil
	})
	for number, e := range v.directories {
		v.complete(number, e)
	}
	return eachEntry(ctx, f, out, func(number int64, e *entry) error {
		if v.complete(number, e); e.base != (reference{}) || len(e.names) == 0 {
			out.Skipped++
			return nil
		}
		for _, name := range e.names {
			r := v.record(number, e, name)
			setTime(&r, out)
			if err := out.Add(r); err != nil {
				return err
			}
		}
		return nil
	})
}

// is reports whether a reference means this use of the entry. Deleting a file adds one to its sequence number.
func (e *entry) is(r reference) bool {
	return e.sequence == r.sequence || !e.inUse && e.sequence == r.sequence+1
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
	if slices.ContainsFunc(e.names, func(n fileName) bool { return !n.short }) {
		e.names = slices.DeleteFunc(e.names, func(n fileName) bool { return n.short })
	}
}

const (
	rootEntry   = 5
	deepestPath = 256
	// orphans stands for a folder that is gone, as it does in The Sleuth Kit.
	orphans = "$OrphanFiles"
)

func (v *volume) path(name fileName) string {
	parts := []string{name.text}
	for parent := name.parent; parent.number != rootEntry; {
		folder := v.directories[parent.number]
		if folder == nil || !folder.is(parent) || len(folder.names) == 0 || len(parts) == deepestPath {
			parts = append(parts, orphans)
			break
		}
		parts, parent = append(parts, folder.names[0].text), folder.names[0].parent
	}
	slices.Reverse(parts)
	return `\` + strings.Join(parts, `\`)
}

func (v *volume) record(number int64, e *entry, name fileName) evidence.Record {
	r := evidence.NewRecord(Kind, position(number))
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
	e.times.put(&r, "")
	name.times.put(&r, "Name")
	return r
}
