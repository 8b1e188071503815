package disk

import (
	"bytes"
	"encoding/binary"
	"errors"
	"slices"

	"exhibit/internal/evidence"
	"exhibit/internal/evidence/wintext"
)

// A reference names an entry, and which use of it is meant.
type reference struct {
	number   int64
	sequence uint16
}

// A use is the time for which one file has an entry. NTFS gives the entry to another file once the first is deleted.
type use struct {
	sequence uint16
	inUse    bool
}

// is reports whether a reference means this use of the entry. Deleting a file adds one to its sequence number.
func (u use) is(r reference) bool {
	return u.sequence == r.sequence || !u.inUse && u.sequence == r.sequence+1
}

// An entry is one record of the $MFT.
type entry struct {
	use
	directory bool
	// damaged is true if only the start of the entry could be read.
	damaged bool
	// base is set in an entry that holds further attributes of another.
	base    reference
	names   []fileName
	streams []string
	times   times
	// size is -1 if the entry has no data.
	size int64
}

type fileName struct {
	text   string
	parent reference
	times  times
	// short is true for an 8.3 name that only stands in for a long one.
	short bool
}

func (n fileName) isLong() bool { return !n.short }

// dropShortNames drops the 8.3 names, unless the entry has no other.
func (e *entry) dropShortNames() {
	if slices.ContainsFunc(e.names, fileName.isLong) {
		e.names = slices.DeleteFunc(e.names, func(n fileName) bool { return n.short })
	}
}

// times are in NTFS's order, which timeNames gives.
type times [4]uint64

var (
	timeNames     = [4]string{"Created", "Modified", "Changed", "Accessed"}
	nameTimeNames = [4]string{"NameCreated", "NameModified", "NameChanged", "NameAccessed"}
)

func (t times) put(r *evidence.Record, names [4]string) {
	for i, name := range names {
		r.Put(name, evidence.FileTime(t[i]))
	}
}

// A rawEntry is an entry's bytes. Offsets in them can be anything, so what lies past the end reads as zero.
type rawEntry []byte

func (b rawEntry) span(at, size int) []byte { return b[min(at, len(b)):min(at+size, len(b))] }

func (b rawEntry) number(at, size int) uint64 {
	var whole [8]byte
	if at+size <= len(b) {
		copy(whole[:], b[at:at+size])
	}
	return binary.LittleEndian.Uint64(whole[:])
}

func (b rawEntry) u8(at int) int  { return int(b.number(at, 1)) }
func (b rawEntry) u16(at int) int { return int(b.number(at, 2)) }

func (b rawEntry) reference(at int) reference {
	n := b.number(at, 8)
	return reference{int64(n & (1<<48 - 1)), uint16(n >> 48)}
}

func (b rawEntry) times(at int) (t times) {
	for i := range t {
		t[i] = b.number(at+8*i, 8)
	}
	return t
}

func (b rawEntry) text(at, characters int) string {
	return string(wintext.AppendUTF16(make([]byte, 0, 128), b.span(at, 2*characters)))
}

// The offsets in an entry's header, and its flags.
const (
	fixupsAt         = 4
	fixupCountAt     = 6
	sequenceAt       = 16
	firstAttributeAt = 20
	flagsAt          = 22
	allocatedAt      = 28
	baseAt           = 32

	flagInUse     = 1
	flagDirectory = 2
)

const (
	entryMagic = "FILE"
	sector     = 512
)

var errEntry = errors.New("the entry is damaged")

// mayShapePaths reports, from the header alone, whether the entry is a folder's or an extension of another entry.
func (b rawEntry) mayShapePaths() bool {
	return b.u16(flagsAt)&flagDirectory != 0 || b.number(baseAt, 8) != 0
}

// parse decodes the entry, and returns nil for one that was never used. It changes the bytes.
func (b rawEntry) parse() (*entry, error) {
	if !bytes.HasPrefix(b, []byte(entryMagic)) {
		if bytes.Count(b, []byte{0}) == len(b) {
			return nil, nil
		}
		return nil, errEntry
	}
	end, torn := len(b), !b.fixUp() && !b.isFixedUp()
	if torn { // its sectors are from different writes, but the first agrees with itself
		end = sector - 2
	}
	flags := b.u16(flagsAt)
	e := &entry{
		use: use{uint16(b.u16(sequenceAt)), flags&flagInUse != 0}, directory: flags&flagDirectory != 0,
		base: b.reference(baseAt), size: -1, damaged: torn,
	}
	const endMark, shortestAttribute = 0xffffffff, 24
	for at := b.u16(firstAttributeAt); b.number(at, 4) != endMark; {
		length := b.u16(at + 4) // real volumes have stale bytes in the upper half
		if length < shortestAttribute || at+length > end {
			e.damaged = true
			break
		}
		e.note(b[at:])
		at += length
	}
	return e, nil
}

// fixUp puts back the last two bytes of each sector, and reports whether it could. On a disk NTFS overwrites those with
// one number, which shows that the sectors were written together, and keeps the real bytes in the header.
func (b rawEntry) fixUp() bool {
	const smallestEntry = 256
	size, start, count := b.u16(allocatedAt), b.u16(fixupsAt), b.u16(fixupCountAt)
	if size < smallestEntry || size > len(b) || (count-1)*sector > size || count > 0 && start+2*count > len(b) {
		return false
	}
	for i := 1; i < count; i++ {
		if b.u16(i*sector-2) != b.u16(start) {
			return false
		}
	}
	saved := slices.Clone(b.span(start, 2*count))
	for i := 1; i < count; i++ {
		copy(b[i*sector-2:], saved[2*i:2*i+2])
	}
	return true
}

// isFixedUp reports whether the tool that copied the entry has already put those bytes back.
func (b rawEntry) isFixedUp() bool {
	for end, saved := sector, b.u16(fixupsAt)+2; end <= len(b); end, saved = end+sector, saved+2 {
		if !bytes.Equal(b[end-2:end], b.span(saved, 2)) {
			return false
		}
	}
	return true
}

// note adds the attribute that a starts with. Attribute lists are not followed, since they lead to parts of the disk
// that are not in the $MFT.
func (e *entry) note(a rawEntry) {
	const (
		standardInformation, name, data = 0x10, 0x30, 0x80
		// These are in every attribute's header.
		nonResidentAt, nameLengthAt, nameAt = 8, 9, 10
		// The first two are in the header of a resident attribute, which holds its content, and the others in that of a
		// non-resident one.
		contentSizeAt, contentAt   = 16, 20
		firstClusterAt, fullSizeAt = 16, 48
	)
	resident, content := a.u8(nonResidentAt) == 0, rawEntry(a.span(a.u16(contentAt), len(a)))
	switch kind := a.number(0, 4); {
	case kind == standardInformation && resident:
		e.times = content.times(0)
	case kind == name && resident:
		e.names = append(e.names, content.fileName())
	case kind != data || !resident && a.number(firstClusterAt, 8) != 0:
	case a.u8(nameLengthAt) > 0 && a.u16(nameAt)+2 <= len(a):
		e.streams = append(e.streams, a.text(a.u16(nameAt), a.u8(nameLengthAt)))
	case resident:
		e.size = int64(a.number(contentSizeAt, 4))
	default:
		e.size = int64(a.number(fullSizeAt, 8))
	}
}

func (b rawEntry) fileName() fileName {
	const timesAt, lengthAt, namespaceAt, textAt, dosNamespace = 8, 64, 65, 66, 2
	return fileName{b.text(textAt, b.u8(lengthAt)), b.reference(0), b.times(timesAt), b.u8(namespaceAt) == dosNamespace}
}
