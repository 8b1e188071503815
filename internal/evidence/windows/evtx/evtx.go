// Package evtx reads the Windows XML Event Log format: a 4 KiB header, then
// 64 KiB chunks of records in binary XML. Each chunk stands alone and has a
// fixed allowance of work, so time and memory are linear in the file's size
// whatever its bytes are.
package evtx

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"slices"
	"strconv"
	"sync"
)

const (
	fileMagic   = "ElfFile\x00"
	chunkMagic  = "ElfChnk\x00"
	recordMagic = "**\x00\x00"

	fileHeader   = 4096
	chunkSize    = 65536
	chunkHeader  = 512
	recordHeader = 24
)

var (
	le       = binary.LittleEndian
	errBlank = errors.New("it is blank or overwritten")
)

// IsLog reports whether a file is an event log. One whose header was overwritten is recognised by its first chunk.
func IsLog(r io.ReaderAt) bool {
	has := func(magic string, at int64) bool {
		b := make([]byte, len(magic))
		n, _ := r.ReadAt(b, at)
		return string(b[:n]) == magic
	}
	return has(fileMagic, 0) || has(chunkMagic, fileHeader)
}

// A Path is a value's place in an event's XML. Events share their Paths, but never between goroutines.
type Path struct {
	// Text has the names of the elements and of any attribute, with dots. A Data element goes by its Name attribute.
	Text string
	// Note is for a visitor to keep what it has worked out from Text.
	Note any
}

// A Value is the text of an element or an attribute.
type Value struct {
	Path *Path
	Text string
	end  int
}

// A Visitor is told what a log holds.
type Visitor struct {
	// Event is given a record's values. The slice is reused afterwards.
	Event func(position string, values []Value) error
	// Damage is told of each stretch that is unreadable or fails its checksum.
	Damage func(position string, cause error)
}

// A Log is a file whose header has been read. It is safe for concurrent use.
type Log struct {
	file io.ReaderAt
	// chunks counts those that are there, and declared those that the header knows
	// of. A log copied from a running host has more than its header counts.
	chunks, declared int
	badHeader        bool
	// unsummed is true if the header says that the log has no checksums.
	unsummed bool
}

// Open reads a log's header.
func Open(file io.ReaderAt, size int64) (*Log, error) {
	header := make([]byte, fileHeader)
	if n, _ := file.ReadAt(header, 0); n < fileHeader {
		return nil, errors.New("it is cut short within its header")
	}
	l := &Log{file: file, chunks: int((size - fileHeader + chunkSize - 1) / chunkSize), declared: int(le.Uint16(header[42:]))}
	if nextID := le.Uint64(header[24:]); nextID == 1 && l.declared == 1 {
		l.declared = 0 // an empty log counts a chunk that it has yet to write
	}
	l.unsummed = string(header[:len(fileMagic)]) == fileMagic && hasNoSums(header)
	if !sumHolds(le.Uint32(header[124:]), crc32.ChecksumIEEE(header[:120]), l.unsummed) {
		l.badHeader, l.declared = true, 0
	}
	return l, nil
}

// hasNoSums reads the flags of a file's or a chunk's header.
func hasNoSums(header []byte) bool {
	const noChecksums = 4
	return le.Uint32(header[120:])&noChecksums != 0
}

// sumHolds reports whether a checksum is right. In a log that says it has no checksums, only a zero is excused: no
// checksum covers the flags, so one flipped bit would otherwise hide all other damage.
func sumHolds(written, computed uint32, unsummed bool) bool {
	return written == computed || unsummed && written == 0
}

// partChunks is how many chunks are read at once.
const partChunks = 4

var (
	partBuffers = sync.Pool{New: func() any { return new([partChunks * chunkSize]byte) }}
	decoders    = sync.Pool{New: func() any { return newDecoder() }}
)

// Parts returns how many parts the log has, which is at least one.
func (l *Log) Parts() int { return max(1, (l.chunks+partChunks-1)/partChunks) }

// ReadPart visits the records of a few chunks. Parts are counted from 0, in file
// order, and what one gives does not depend on whether any other was read.
func (l *Log) ReadPart(part int, v Visitor) error {
	if part == 0 && l.badHeader {
		v.Damage("file header", errors.New("it fails its checksum, so missing chunks cannot be counted"))
	}
	buffer := partBuffers.Get().(*[partChunks * chunkSize]byte)
	defer partBuffers.Put(buffer)
	n := part*partChunks + 1
	all, err := l.readFrom(n, buffer[:])
	if err != nil {
		return err
	}
	followsChunk := false
	for data := range slices.Chunk(all, chunkSize) {
		blank := isBlank(data)
		if blank && n <= l.declared {
			v.Damage(chunkPosition(n), errBlank)
		}
		if !blank && !followsChunk {
			err = l.reportGapBefore(n, v)
		}
		if !blank && err == nil {
			err = l.readChunk(data, chunkPosition(n), v)
		}
		if err != nil {
			return err
		}
		n, followsChunk = n+1, !blank
	}
	if part == l.Parts()-1 && l.chunks < l.declared {
		v.Damage(chunkPosition(l.chunks+1), fmt.Errorf("the file ends after %d of its %d chunks", l.chunks, l.declared))
	}
	return nil
}

func chunkPosition(n int) string { return "chunk " + strconv.Itoa(n) }

// readFrom fills the buffer from the start of chunk n, as far as the file goes.
func (l *Log) readFrom(n int, buffer []byte) ([]byte, error) {
	size, err := l.file.ReadAt(buffer, fileHeader+int64(n-1)*chunkSize)
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		err = nil
	}
	return buffer[:size], err
}

func isBlank(data []byte) bool {
	return !bytes.HasPrefix(data, []byte(chunkMagic)) && nextRecord(data, 0) >= len(data)
}

// reportGapBefore reports the blank chunks just before chunk n that the header does not count. Space that is set aside
// at the end of a log holds whatever was on the disk. So such chunks are a gap only if a real chunk follows, and are
// reported when that one is read.
func (l *Log) reportGapBefore(n int, v Visitor) error {
	if n-1 <= l.declared {
		return nil
	}
	buffer := partBuffers.Get().(*[partChunks * chunkSize]byte)
	defer partBuffers.Put(buffer)
	start := n
	for ; start-1 > l.declared; start-- {
		data, err := l.readFrom(start-1, buffer[:chunkSize])
		if err != nil {
			return err
		}
		if !isBlank(data) {
			break
		}
	}
	for ; start < n; start++ {
		v.Damage(chunkPosition(start), errBlank)
	}
	return nil
}

// usedSize returns where a chunk's records end, if its header can be believed.
func (l *Log) usedSize(data []byte) (used int, ok bool) {
	if len(data) < chunkHeader || string(data[:len(chunkMagic)]) != chunkMagic {
		return len(data), false
	}
	sum := crc32.Update(crc32.ChecksumIEEE(data[:120]), crc32.IEEETable, data[128:chunkHeader])
	if free := le.Uint32(data[48:]); sumHolds(le.Uint32(data[124:]), sum, l.unsummed || hasNoSums(data)) && chunkHeader <= free && free <= chunkSize {
		return int(free), true
	}
	return len(data), false
}

func (l *Log) readChunk(data []byte, position string, v Visitor) error {
	used, believed := l.usedSize(data)
	switch {
	case !believed:
		v.Damage(position, errors.New("its header is damaged, so deleted records may be among those read"))
	case used > len(data):
		v.Damage(position, fmt.Errorf("it is cut short, and should end with record %d", le.Uint64(data[32:])))
		used = len(data)
	case !sumHolds(le.Uint32(data[52:]), crc32.ChecksumIEEE(data[chunkHeader:used]), l.unsummed || hasNoSums(data)):
		v.Damage(position, errors.New("its records fail their checksum, so values in them may be altered"))
	}
	d := decoders.Get().(*decoder)
	defer decoders.Put(d)
	d.start(data)
	var last uint64
	for at := chunkHeader; at < len(data); {
		size := recordSize(data[at:])
		// Past the end that the header gives, records are stale, unless their numbers continue the sequence.
		if at >= used && (size == 0 || le.Uint64(data[at+8:]) != last+1) {
			break
		}
		if size == 0 {
			next := nextRecord(data[:used], at)
			if len(bytes.TrimLeft(data[at:next], "\x00")) > 0 || next < used {
				v.Damage(fmt.Sprintf("%s, bytes %d to %d", position, at, next), errors.New("they hold no whole record"))
			}
			at = next
			continue
		}
		last = le.Uint64(data[at+8:])
		if record, values, err := d.record(last, at+recordHeader, at+size-4); err != nil {
			v.Damage(record, err)
		} else if err := v.Event(record, values); err != nil {
			return err
		}
		at += size
	}
	return nil
}

// recordSize returns 0 unless b starts with a record whose two sizes agree.
func recordSize(b []byte) int {
	if len(b) < recordHeader || string(b[:len(recordMagic)]) != recordMagic {
		return 0
	}
	size := le.Uint32(b[4:])
	if size < recordHeader+4 || size > uint32(len(b)) || le.Uint32(b[size-4:]) != size {
		return 0
	}
	return int(size)
}

func nextRecord(data []byte, at int) int {
	for at++; at < len(data); at++ {
		skip := bytes.IndexByte(data[at:], recordMagic[0])
		if skip < 0 {
			return len(data)
		}
		if at += skip; recordSize(data[at:]) > 0 {
			break
		}
	}
	return at
}
