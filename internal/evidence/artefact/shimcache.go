package artefact

import (
	"errors"
	"fmt"
	"strings"

	"exhibit/internal/evidence"
	"exhibit/internal/evidence/plain"
)

// A shim is an entry of ShimCache. Its time is when the file was last modified, and not when it ran.
type shim struct{ path, modified, executed string }

func (s shim) add(position, controlSet, order string, out *evidence.Sink) error {
	r := newRecord(ShimCache, position)
	r.Put("Time", s.modified)
	r.Put("Path", strings.TrimPrefix(s.path, `\??\`))
	r.Put("Executed", s.executed)
	r.Put("ControlSet", controlSet)
	r.Put("Order", order)
	return addTimed(r, out)
}

var shimCacheTables = []table{{"Path ControlSet CacheEntryPosition LastModifiedTimeUTC", func(row plain.Row, out *evidence.Sink) error {
	s := shim{row.Get("Path"), row.Get("LastModifiedTimeUTC"), strings.TrimPrefix(row.Get("Executed"), "NA")}
	return s.add(row.Position, row.Get("ControlSet"), row.Get("CacheEntryPosition"), out)
}}}

// AddShimCache makes a record of each entry in the value AppCompatCache.
func AddShimCache(position, controlSet string, value []byte, out *evidence.Sink) error {
	shims, damage := parseShims(value)
	for i, s := range shims {
		if err := s.add(fmt.Sprintf("%s, entry %d", position, i), controlSet, decimal(int64(i)), out); err != nil {
			return err
		}
	}
	if damage != nil {
		out.Lose(fmt.Sprintf("%s, entry %d", position, len(shims)), damage)
	}
	return nil
}

var errShim = errors.New("ShimCache is damaged from there on")

// The first four bytes tell the layouts apart. In Windows 10 they are the header's size.
const (
	xpMagic, vistaMagic, sevenMagic = 0xdeadbeef, 0xbadc0ffe, 0xbadc0fee
	eightHeader                     = 128
)

func parseShims(data span) ([]shim, error) {
	switch first, tag := data.number(0, 4), string(data.part(eightHeader, 4)); {
	case len(data) == 0:
		return nil, nil
	case first == xpMagic:
		return xpShims(data)
	case first == vistaMagic:
		return listedShims(data, 8, false)
	case first == sevenMagic:
		return listedShims(data, 128, true)
	case (first == 48 || first == 52) && first <= int64(len(data)):
		return taggedShims(data[first:], tenShim)
	case tag == "00ts" || tag == "10ts" || len(data) == eightHeader:
		return taggedShims(data[eightHeader:], eightShim)
	}
	return nil, errors.New("ShimCache has a layout that is not known")
}

func yesOrNo(is bool) string {
	if is {
		return "Yes"
	}
	return "No"
}

// executedFlag is set by the process that starts programs, in Windows 7 and 8.
const executedFlag = 2

// xpShims passes over the slots that are not in use.
func xpShims(data span) (shims []shim, err error) {
	const header, pathSize, entrySize = 400, 528, 552
	for i := range data.number(4, 4) {
		entry := data.part(header+i*entrySize, entrySize)
		if entry == nil {
			return shims, errShim
		}
		if path := entry[:pathSize].text(); path != "" {
			shims = append(shims, shim{path: path, modified: entry.time(pathSize)})
		}
	}
	return shims, nil
}

// listedShims reads 2003 to 7, whose entries have one size and point to their paths.
func listedShims(data span, header int64, hasFlags bool) (shims []shim, err error) {
	pointer := int64(4)
	if data.number(header+4, 4) == 0 { // padding, where 32-bit Windows has the first path's offset
		pointer = 8
	}
	entrySize, room := 2*pointer+16, len(data)
	if hasFlags {
		entrySize += 2 * pointer
	}
	for i := range data.number(4, 4) {
		entry := data.part(header+i*entrySize, entrySize)
		path := data.part(entry.number(pointer, pointer), entry.number(0, 2))
		// Entries that shared one long path could make far more text than the value holds.
		if room -= len(path); entry == nil || path == nil || room < 0 {
			return shims, errShim
		}
		s := shim{path: path.text(), modified: entry.time(2 * pointer)}
		if hasFlags {
			s.executed = yesOrNo(entry.number(2*pointer+8, 4)&executedFlag != 0)
		}
		shims = append(shims, s)
	}
	return shims, nil
}

// taggedShims reads 8 and later, whose entries have a tag, a checksum, a size and a path. parse is given the rest.
func taggedShims(data span, parse func(rest span) (s shim, whole bool)) (shims []shim, err error) {
	const header = 12
	for len(data) > 0 && data.number(0, min(8, int64(len(data)))) != 0 {
		entry := data.part(header, data.number(8, 4))
		path := entry.part(2, entry.number(0, 2))
		if tag := string(data.part(0, 4)); path == nil || tag != "00ts" && tag != "10ts" {
			return shims, errShim
		}
		s, whole := parse(entry[2+len(path):])
		if !whole {
			return shims, errShim
		}
		s.path = path.text()
		shims, data = append(shims, s), data[header+len(entry):]
	}
	return shims, nil
}

func eightShim(rest span) (shim, bool) {
	fixed := rest.part(2+rest.number(0, 2), 16) // after a package's name
	return shim{modified: fixed.time(8), executed: yesOrNo(fixed.number(0, 4)&executedFlag != 0)}, fixed != nil
}

// tenShim parses an entry of Windows 10. Like AppCompatCacheParser, it takes data that ends in 1 as a sign that the
// program ran.
func tenShim(rest span) (shim, bool) {
	data := rest.part(12, rest.number(8, 4))
	return shim{modified: rest.time(0), executed: yesOrNo(data.number(int64(len(data))-4, 4) == 1)}, data != nil
}
