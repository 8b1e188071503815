package registry

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"math/bits"
	"slices"

	"exhibit/bundle"
	"exhibit/internal/evidence"
	"exhibit/internal/evidence/artefact"
)

// A logReader reads a hive's transaction log by itself. The log has the pages that changed, and seldom the keys above
// them, so a key's path is not known. Amcache's entries need no path, since their values show what they are. Those that
// lie wholly in the log become records, and the rest of the log is reported as lost.
type logReader struct{}

// Selects marks the reader as [evidence.Selective], because only Amcache's entries give records.
func (logReader) Selects() {}

func (logReader) Format() string { return "registry transaction log" }

// Recognises knows the file types of Windows XP to 8, of 2000, and of 8.1 and later.
func (logReader) Recognises(f *evidence.File) bool {
	return slices.Contains([]int{1, 2, 6}, fileType(f))
}

const sector = 512

// changes are the sectors of a hive that a log holds, by their offsets in the hive's file.
type changes map[int64][]byte

func (c changes) put(at int64, data []byte) {
	for ; len(data) >= sector; at, data = at+sector, data[sector:] {
		c[baseBlock+at] = data[:sector]
	}
}

// ReadAt stops at a sector that the log does not hold.
func (c changes) ReadAt(p []byte, at int64) (n int, err error) {
	for n < len(p) {
		data := c[at&^(sector-1)]
		if data == nil {
			return n, io.EOF
		}
		size := copy(p[n:], data[at%sector:])
		n, at = n+size, at+int64(size)
	}
	return n, nil
}

func (logReader) Read(ctx context.Context, f *evidence.File, out *evidence.Sink) error {
	data, err := readWhole(f, sector)
	if err != nil {
		return err
	}
	c, first, count := changes{}, le.Uint32(data[sequenceAt:]), uint32(1)
	if rest := data[sector:]; len(rest) >= 4 && string(rest[:4]) == "DIRT" {
		err = c.readBitmap(rest, int64(le.Uint32(data[binsSizeAt:])))
	} else {
		count, err = c.readEntries(rest, first)
	}
	if err != nil {
		out.Lose(fmt.Sprintf("change %d", first+count), err)
	}
	if len(c) == 0 {
		return nil
	}
	out.Lose(bundle.Count(int(count), "change")+fmt.Sprintf(" from number %d on", first),
		fmt.Errorf("not applied to the hive, which may be older or newer; of their %d KiB, only whole entries of Amcache are read", len(c)*sector>>10))
	return c.addAmcache(ctx, out)
}

var errLog = errors.New("the log is damaged or cut short there")

// readBitmap reads the old form: a bit for each sector of the hive, and then the sectors whose bits are set.
func (c changes) readBitmap(log []byte, hiveSize int64) error {
	end := 4 + hiveSize/sector/8
	next := (end + sector - 1) &^ (sector - 1)
	if next > int64(len(log)) {
		return errLog
	}
	for n := range (end - 4) * 8 {
		if log[4+n/8]>>(n%8)&1 == 0 {
			continue
		}
		if next+sector > int64(len(log)) {
			return errLog
		}
		c.put(n*sector, log[next:next+sector])
		next += sector
	}
	return nil
}

// readEntries reads the new form. An entry that is out of sequence is left from an earlier use of the file.
func (c changes) readEntries(log []byte, first uint32) (count uint32, err error) {
	const sizeAt, numberAt, pagesAt, bodyHashAt, headHashAt, header = 4, 12, 20, 24, 32, 40
	for ; len(log) >= header && string(log[:4]) == "HvLE" && le.Uint32(log[numberAt:]) == first+count; count++ {
		size, pages := int64(le.Uint32(log[sizeAt:])), int64(le.Uint32(log[pagesAt:]))
		if size > int64(len(log)) || header+8*pages > size ||
			marvin(log[:headHashAt]) != le.Uint64(log[headHashAt:]) || marvin(log[header:size]) != le.Uint64(log[bodyHashAt:]) {
			return count, errLog
		}
		data := log[header+8*pages : size]
		for page := range slices.Chunk(log[header:header+8*pages], 8) {
			length := int64(le.Uint32(page[4:]))
			if length > int64(len(data)) {
				return count, errLog
			}
			c.put(int64(le.Uint32(page)), data[:length])
			data = data[length:]
		}
		log = log[size:]
	}
	return count, nil
}

// marvin is Marvin32 with the registry's seed, for data of whole 32-bit words.
func marvin(data []byte) uint64 {
	low, high := uint32(0x7a4e55c5), uint32(0x82ef4d88)
	mix := func(word uint32) {
		low += word
		high ^= low
		low = bits.RotateLeft32(low, 20) + high
		high = bits.RotateLeft32(high, 9) ^ low
		low = bits.RotateLeft32(low, 27) + high
		high = bits.RotateLeft32(high, 19)
	}
	for ; len(data) >= 4; data = data[4:] {
		mix(le.Uint32(data))
	}
	mix(0x80)
	mix(0)
	return uint64(high)<<32 | uint64(low)
}

// addAmcache tries each cell that is in use and starts as a key does.
func (c changes) addAmcache(ctx context.Context, out *evidence.Sink) error {
	const cellAlignment = 8
	// Reads that fail are reported to a sink of their own. What the log lacks is in the hive, and so is no loss.
	var missing evidence.Sink
	h := newHive(c, len(c)*sector, &missing)
	for _, start := range slices.Sorted(maps.Keys(c)) {
		for at := 0; at < sector; at += cellAlignment {
			if cell := c[start][at:]; int32(le.Uint32(cell)) >= 0 || string(cell[4:6]) != "nk" {
				continue
			}
			before := missing.Lost
			k := h.keyAt(start + int64(at))
			if k.node == nil {
				continue
			}
			values := h.firstTexts(k)
			list := slices.IndexFunc(artefact.Inventories, func(in artefact.Inventory) bool { return in.Shows(values) })
			if list < 0 || missing.Lost > before {
				continue
			}
			if err := artefact.Inventories[list].Add(fmt.Sprintf("the hive's offset %d", k.node.Offset), k.name, k.written, values, out); err != nil {
				return err
			}
		}
		if h.steps < 0 {
			return errTangled
		}
	}
	return ctx.Err()
}
