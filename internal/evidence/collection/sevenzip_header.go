package collection

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math/bits"
	"slices"

	"exhibit/internal/evidence"
)

// The library allocates by the counts that a 7-Zip header states. So forty bytes can ask for hundreds of gigabytes,
// which ends a Go program with no panic to recover. This file walks the header (7zFormat.txt) before the library sees
// it, and checks every count, up to the last: the number of files.

const (
	idEnd, idHeader, idMainStreams, idFiles = 0, 1, 4, 5
	idPackInfo, idUnpackInfo, idSubStreams  = 6, 7, 8
	idSize, idCRC, idFolder, idUnpackSize   = 9, 10, 11, 12
	idStreamCounts, idEncodedHeader         = 13, 23

	sevenZipStart = 32
	largestHeader = 128 << 20
	mostCoders    = 8
)

// A block is one packed stream, which 7-Zip's specification calls a folder.
type block struct {
	coders []coder
	// sizes has the sizes of the coders' outputs.
	sizes []uint64
}

type coder struct {
	id         string
	properties []byte
}

// otherMethods need little memory: Delta, the filters for programs, Deflate, bzip2, Brotli and LZ4.
var otherMethods = []string{
	"\x03", "\x0a", "\x03\x03\x01\x03", "\x03\x03\x01\x1b", "\x03\x03\x02\x05", "\x03\x03\x05\x01", "\x03\x03\x08\x05",
	"\x04\x01\x08", "\x04\x02\x02", "\x04\xf7\x11\x02", "\x04\xf7\x11\x04",
}

// refusal says why a block will not be opened.
func (b *block) refusal() error {
	var memory uint64
	for i, c := range b.coders {
		switch {
		case c.id == methodAES:
			return errEncrypted
		case c.id == methodPPMd && len(c.properties) == 5:
			memory += uint64(binary.LittleEndian.Uint32(c.properties[1:]))
		case c.id == methodLZMA && len(c.properties) == 5:
			memory += dictionaryFor(uint64(binary.LittleEndian.Uint32(c.properties[1:])), b.sizes[i])
		case c.id == methodLZMA2 && len(c.properties) == 1:
			memory += dictionaryFor(lzma2Dictionary(c.properties[0]), b.sizes[i])
		case sevenZipMethods[c.id] == nil && !slices.Contains(otherMethods, c.id):
			return fmt.Errorf("it is packed by method %X, which is not opened; unpack the archive first", c.id)
		}
	}
	const sideStreams = 8 << 20 // the filter for programs has some, each with a small dictionary
	if memory > largestDictionary+sideStreams {
		return errDictionary
	}
	return nil
}

// vetSevenZip returns an error if the library must not be given the file, and otherwise the refusal of each block.
func (r *run) vetSevenZip(file *io.SectionReader) (refusals []error, _ error) {
	part := func(at, size uint64) io.Reader {
		whole := uint64(file.Size())
		return io.NewSectionReader(file, int64(sevenZipStart+min(at, whole)), int64(min(size, whole)))
	}
	var start [sevenZipStart]byte
	if n, _ := file.ReadAt(start[:], 0); n < len(start) {
		return nil, errSevenZipDirectory
	}
	// Folders have entries too, so there is room for twice the files.
	h := &headerWalk{most: 2 * uint64(r.mostFiles)}
	h.load(part(binary.LittleEndian.Uint64(start[12:]), binary.LittleEndian.Uint64(start[20:])))
	if h.accept(idEncodedHeader) {
		at, blocks := h.streams()
		if h.err != nil || len(blocks) != 1 {
			return nil, errSevenZipDirectory
		}
		b := blocks[0]
		if err := b.refusal(); err != nil {
			return nil, err
		}
		open := sevenZipMethods[b.coders[0].id]
		if len(b.coders) > 1 || open == nil || b.sizes[0] > largestHeader {
			return nil, errSevenZipDirectory
		}
		h.load(io.LimitReader(decompress(func() (io.Reader, error) {
			return open(b.coders[0].properties, b.sizes[0], part(at, uint64(file.Size())))
		}), int64(b.sizes[0])))
	}
	h.expect(idHeader)
	if h.accept(idMainStreams) {
		_, blocks := h.streams()
		for i := 0; i < len(blocks) && h.err == nil; i++ {
			refusals = append(refusals, blocks[i].refusal())
		}
	}
	if h.accept(idFiles) {
		h.count()
	} else {
		h.expect(idEnd)
	}
	if errors.Is(h.err, errCrowded) {
		return nil, r.errFiles()
	}
	return refusals, h.err
}

// A headerWalk gives only zeros after an error.
type headerWalk struct {
	rest []byte
	most uint64
	err  error
}

func (h *headerWalk) load(in io.Reader) {
	h.rest = evidence.Head(in, largestHeader+1)
	h.require(len(h.rest) <= largestHeader, errSevenZipDirectory)
}

func (h *headerWalk) require(holds bool, otherwise error) {
	if !holds && h.err == nil {
		h.rest, h.err = nil, otherwise
	}
}

func (h *headerWalk) bytes(n uint64) (taken []byte) {
	if h.require(n <= uint64(len(h.rest)), errSevenZipDirectory); h.err == nil {
		taken, h.rest = h.rest[:n], h.rest[n:]
	}
	return taken
}

func (h *headerWalk) byte() byte {
	if b := h.bytes(1); b != nil {
		return b[0]
	}
	return 0
}

func (h *headerWalk) accept(id byte) bool {
	return len(h.rest) > 0 && h.rest[0] == id && h.byte() == id
}

func (h *headerWalk) expect(id byte) { h.require(h.accept(id), errSevenZipDirectory) }

// number reads a number of variable length. Its first byte starts with a 1 bit for each byte that follows, and its
// remaining bits are the number's highest.
func (h *headerWalk) number() uint64 {
	first := h.byte()
	more := bits.LeadingZeros8(^first)
	value := uint64(first&(0xff>>more)) << (8 * more)
	for i, b := range h.bytes(uint64(more)) {
		value |= uint64(b) << (8 * i)
	}
	return value
}

func (h *headerWalk) upTo(most uint64, otherwise error) uint64 {
	n := h.number()
	if h.require(n <= most, otherwise); h.err != nil {
		return 0
	}
	return n
}

func (h *headerWalk) count() uint64 { return h.upTo(h.most, errCrowded) }

func (h *headerWalk) numbers(n uint64) (all []uint64) {
	for ; n > 0 && h.err == nil; n-- {
		all = append(all, h.number())
	}
	return all
}

// checksums skips the checksums of n streams, if there are any, and the end mark of that part of the header.
func (h *headerWalk) checksums(n uint64) {
	if h.accept(idCRC) {
		present := n
		if h.byte() == 0 {
			present = 0
			for i, b := range h.bytes((n + 7) / 8) {
				present += uint64(bits.OnesCount8(b >> (8 - min(8, n-8*uint64(i)))))
			}
		}
		h.bytes(4 * present)
	}
	h.expect(idEnd)
}

// streams returns where the packed data starts, and its blocks.
func (h *headerWalk) streams() (at uint64, blocks []block) {
	if h.accept(idPackInfo) {
		at = h.number()
		n := h.count()
		if h.accept(idSize) {
			h.numbers(n)
		}
		h.checksums(n)
	}
	if h.accept(idUnpackInfo) {
		h.expect(idFolder)
		n := h.count()
		h.expect(0) // they are here, and not in another stream
		for ; n > 0 && h.err == nil; n-- {
			blocks = append(blocks, h.block())
		}
		h.expect(idUnpackSize)
		for i := range blocks {
			blocks[i].sizes = h.numbers(uint64(len(blocks[i].coders)))
		}
		h.checksums(uint64(len(blocks)))
	}
	if h.accept(idSubStreams) {
		h.subStreams(len(blocks))
	}
	h.expect(idEnd)
	return at, blocks
}

func (h *headerWalk) block() (b block) {
	const hasCounts, hasProperties = 0x10, 0x20
	var inputs uint64
	coders := h.upTo(mostCoders, errSevenZipDirectory)
	for range coders {
		flags, in := h.byte(), uint64(1)
		c := coder{id: string(h.bytes(uint64(flags & 0xf)))}
		if flags&hasCounts != 0 {
			in = h.upTo(mostCoders, errSevenZipDirectory)
			h.require(in > 0 && h.number() == 1, errSevenZipDirectory) // every method has one output
		}
		if flags&hasProperties != 0 {
			c.properties = h.bytes(h.number())
		}
		b.coders, inputs = append(b.coders, c), inputs+in
	}
	if h.require(coders > 0, errSevenZipDirectory); h.err == nil {
		h.numbers(2 * (coders - 1))
		if packed := inputs - (coders - 1); packed > 1 {
			h.numbers(packed)
		}
	}
	return b
}

// subStreams passes over the counts, sizes and checksums of the files in each block.
func (h *headerWalk) subStreams(blocks int) {
	files, sizes := uint64(blocks), uint64(0)
	if h.accept(idStreamCounts) {
		files = 0
		for range blocks {
			n := h.count()
			files, sizes = files+n, sizes+max(n, 1)-1
		}
		h.require(files <= h.most, errCrowded)
	}
	if h.accept(idSize) {
		h.numbers(sizes)
	}
	h.checksums(files)
}
