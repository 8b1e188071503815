// Package registry reads, from Windows' hives, the values that start programs or weaken
// defences, and finds Amcache and ShimCache in them.
package registry

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"strings"

	"exhibit/internal/evidence"
)

// Kind is the kind of every record here. A record is one value of one key.
const Kind = "registry"

// Readers are those of hives and of their transaction logs.
var Readers = evidence.Register(map[evidence.Priority]evidence.Reader{
	evidence.Binary + 2:  hiveReader{},
	evidence.Binary + 21: logReader{},
})

// The whole hive is held in memory.
const largestHive = 512 << 20

// Offsets in the base block, which fills the first page.
const (
	baseBlock        = 4096
	sequenceAt       = 4
	secondSequenceAt = 8
	fileTypeAt       = 28
	rootAt           = 36
	binsSizeAt       = 40
)

type hiveReader struct{}

// Selects marks the reader as [evidence.Selective], because only the listed places give records.
func (hiveReader) Selects() {}

func (hiveReader) Format() string { return "registry hive" }

func (hiveReader) Recognises(f *evidence.File) bool { return fileType(f) == 0 }

var le = binary.LittleEndian

// fileType tells a hive from its transaction logs, which start the same. It is -1 for any other file.
func fileType(f *evidence.File) int {
	head := evidence.Head(f.Bytes(), fileTypeAt+4)
	if len(head) < fileTypeAt+4 || string(head[:4]) != "regf" {
		return -1
	}
	return int(le.Uint32(head[fileTypeAt:]))
}

func readWhole(f *evidence.File, least int64) ([]byte, error) {
	if f.Size() > largestHive || f.Size() < least {
		return nil, fmt.Errorf("it is cut short, or larger than the limit of %d MiB", largestHive>>20)
	}
	data := make([]byte, f.Size())
	_, err := f.ReadAt(data, 0)
	return data, err
}

func (hiveReader) Read(ctx context.Context, f *evidence.File, out *evidence.Sink) error {
	data, err := readWhole(f, baseBlock+1)
	if err != nil {
		return err
	}
	word := func(at int) int64 { return int64(le.Uint32(data[at:])) }
	if word(sequenceAt) != word(secondSequenceAt) {
		out.Lose("header", errors.New("the newest changes are in the hive's transaction logs, which are not applied"))
	}
	if baseBlock+word(binsSizeAt) > f.Size() {
		out.Lose(fmt.Sprintf("offset %d", f.Size()), errors.New("the hive is cut short"))
	}
	h := newHive(bytes.NewReader(data), len(data), out)
	root := h.keyAt(baseBlock + word(rootAt))
	// Every kind of hive that the root's keys fit is read, and not only the first. Any user can add a key such as
	// ControlSet001 to their own hive, and it must not hide the rest.
	isKnown := h.isAmcache(root)
	if isKnown {
		if err := h.addAmcache(ctx, root); err != nil {
			return err
		}
	}
	for _, l := range layouts {
		if !slices.ContainsFunc(h.subkeys(root), func(k *key) bool { return matches(l.sign, k.name) }) {
			continue
		}
		isKnown = true
		for _, p := range slices.Concat(l.places...) {
			if err := h.walk(ctx, root, l.mount, p.key, func(k *key, path string) error { return h.addValues(k, path, p) }); err != nil {
				return err
			}
		}
	}
	if !isKnown {
		return errors.New("it is damaged, or is not a SYSTEM, SOFTWARE, NTUSER, UsrClass or Amcache hive")
	}
	return h.addShimCache(ctx, root)
}

var errTangled = errors.New("its keys refer to one another more often than a hive of its size can")

// walk visits the keys that match the rest of a place's path. It goes no deeper than that path, so a cycle of keys
// cannot trap it.
func (h *hive) walk(ctx context.Context, k *key, path, rest string, visit func(k *key, path string) error) error {
	if h.steps--; h.steps < 0 {
		return errTangled
	}
	if rest == "" {
		return visit(k, path)
	}
	pattern, rest, _ := strings.Cut(rest, `\`)
	for _, child := range h.subkeys(k) {
		if h.steps--; matches(pattern, child.name) {
			if err := h.walk(ctx, child, path+`\`+child.name, rest, visit); err != nil {
				return err
			}
		}
	}
	return ctx.Err()
}

func (h *hive) addValues(k *key, path string, p place) error {
	for _, v := range h.values(k, p.wants) {
		r := evidence.NewRecord(Kind, fmt.Sprintf("offset %d", v.offset))
		r.Put("Category", p.category)
		r.Put("Key", path)
		if p.category == "service" {
			r.Put("ServiceName", strings.Split(path, `\`)[4])
		}
		r.Put("ValueName", v.name)
		r.Put("ValueType", v.kind)
		for _, data := range v.data {
			r.Put("ValueData", data)
		}
		r.Put("Time", k.written)
		h.out.SetTime(&r, k.written)
		if err := h.out.Add(r); err != nil {
			return err
		}
	}
	return nil
}
