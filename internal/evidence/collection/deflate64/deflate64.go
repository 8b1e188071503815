// Package deflate64 unpacks ZIP's method 9, which Windows uses for large files. It is Deflate
// (RFC 1951) with three changes: the window is 64 KiB, the distance codes 30 and 31
// reach the rest of it, and the length code 285 is 3 plus 16 further bits.
package deflate64

import (
	"errors"
	"io"
	"math/bits"
)

const (
	window       = 64 << 10
	longestCode  = 15
	endOfBlock   = 256
	literalCodes = 286
	// quickBits is how long a code may be to be found by one look in a table.
	quickBits = 10
)

var errCorrupt = errors.New("deflate64: the data is corrupt")

type reader struct {
	in io.ByteReader
	// held has count bits that were read and are not yet used, the next one lowest.
	held  uint64
	count uint
	err   error

	// out has the window. The bytes from index given on have not been returned to the caller yet.
	out   []byte
	given int

	inBlock, isLast     bool
	literals, distances code
}

// NewReader takes no byte past the end of the packed data, so that the caller can tell where that is.
func NewReader(in io.ByteReader) io.Reader { return &reader{in: in} }

func (r *reader) Read(p []byte) (int, error) {
	if r.given == len(r.out) && r.err == nil {
		r.out = r.out[:copy(r.out, r.out[max(0, len(r.out)-window):])]
		r.given = len(r.out)
		for r.err == nil && len(r.out) < 4*window {
			switch {
			case r.inBlock:
				r.takeSymbol()
			case r.isLast:
				r.err = io.EOF
			default:
				r.startBlock()
			}
		}
	}
	n := copy(p, r.out[r.given:])
	if r.given += n; r.given < len(r.out) {
		return n, nil
	}
	return n, r.err
}

func (r *reader) fail(err error) {
	if r.err == nil {
		r.err = err
	}
}

// more loads another byte. After an error it loads zeros, from which no output is given.
func (r *reader) more() {
	b, err := r.in.ReadByte()
	if errors.Is(err, io.EOF) {
		r.fail(io.ErrUnexpectedEOF)
	} else if err != nil {
		r.fail(err)
	}
	r.held, r.count = r.held|uint64(b)<<r.count, r.count+8
}

func (r *reader) take(n uint) int {
	for r.count < n {
		r.more()
	}
	value := int(r.held & (1<<n - 1))
	r.held, r.count = r.held>>n, r.count-n
	return value
}

func (r *reader) startBlock() {
	r.isLast = r.take(1) == 1
	switch r.take(2) {
	case 0:
		r.takeStored()
	case 1:
		r.useFixedCodes()
	case 2:
		r.takeCodes()
	default:
		r.fail(errCorrupt)
	}
}

func (r *reader) takeStored() {
	r.take(r.count % 8)
	size := r.take(16)
	if size != r.take(16)^0xffff {
		r.fail(errCorrupt)
	}
	for ; size > 0 && r.err == nil; size-- {
		if b := r.take(8); r.err == nil {
			r.out = append(r.out, byte(b))
		}
	}
}

var fixedLiterals, fixedDistances = fixedCodes()

func fixedCodes() (literals, distances code) {
	var lengths []uint8
	for _, run := range [][2]uint8{{144, 8}, {112, 9}, {24, 7}, {8, 8}, {32, 5}} {
		for range run[0] {
			lengths = append(lengths, run[1])
		}
	}
	literals.build(lengths[:288])
	distances.build(lengths[288:])
	return literals, distances
}

func (r *reader) useFixedCodes() {
	r.literals, r.distances, r.inBlock = fixedLiterals, fixedDistances, true
}

// takeCodes reads a block's own codes (RFC 1951, 3.2.7).
func (r *reader) takeCodes() {
	literals, distances, described := r.take(5)+257, r.take(5)+1, r.take(4)+4
	var own [19]uint8
	for _, symbol := range []int{16, 17, 18, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15}[:described] {
		own[symbol] = uint8(r.take(3))
	}
	var ofLengths code
	if !ofLengths.build(own[:]) || literals > literalCodes {
		r.fail(errCorrupt)
	}
	lengths := make([]uint8, 0, literals+distances)
	for len(lengths) < literals+distances && r.err == nil {
		length, times := uint8(0), 1
		switch symbol := r.decode(&ofLengths); {
		case symbol < 16:
			length = uint8(symbol)
		case symbol == 17:
			times = 3 + r.take(3)
		case symbol == 18:
			times = 11 + r.take(7)
		case len(lengths) > 0:
			length, times = lengths[len(lengths)-1], 3+r.take(2)
		default:
			r.fail(errCorrupt)
		}
		for range times {
			lengths = append(lengths, length)
		}
	}
	if len(lengths) != literals+distances || !r.literals.build(lengths[:literals]) || !r.distances.build(lengths[literals:]) {
		r.fail(errCorrupt)
	}
	r.inBlock = true
}

func (r *reader) takeSymbol() {
	switch symbol := r.decode(&r.literals); {
	case r.err != nil:
	case symbol < endOfBlock:
		r.out = append(r.out, byte(symbol))
	case symbol == endOfBlock:
		r.inBlock = false
	case symbol < literalCodes-1:
		r.repeat(3 + r.widen(symbol-endOfBlock-1, 2))
	case symbol == literalCodes-1:
		r.repeat(3 + r.take(16))
	default:
		r.fail(errCorrupt)
	}
}

// widen reads the further bits of a length or a distance. There is one more for each 1<<step codes.
func (r *reader) widen(symbol int, step uint) int {
	if symbol < 2<<step {
		return symbol
	}
	further := uint(symbol>>step - 1)
	return (1<<step|symbol&(1<<step-1))<<further + r.take(further)
}

func (r *reader) repeat(length int) {
	from := len(r.out) - 1 - r.widen(r.decode(&r.distances), 1)
	if from < 0 {
		r.fail(errCorrupt)
	}
	for length > 0 && r.err == nil { // it may overlap what it adds
		n := min(length, len(r.out)-from)
		r.out, length = append(r.out, r.out[from:from+n]...), length-n
	}
}

// A code is a canonical Huffman code.
type code struct {
	// quick has symbol<<4|length for each way that the next bits can start with a short code, and is 0 elsewhere.
	quick [1 << quickBits]uint16
	// counts says how many codes have each length, and symbols is in the order of the codes.
	counts  [longestCode + 1]uint16
	symbols [288]uint16
}

// build reports whether there is room for codes of those lengths.
func (c *code) build(lengths []uint8) bool {
	*c = code{}
	for _, length := range lengths {
		c.counts[length]++
	}
	var next, place [longestCode + 2]int
	for length := 1; length <= longestCode; length++ {
		end := next[length] + int(c.counts[length])
		if end > 1<<length {
			return false
		}
		next[length+1], place[length+1] = end<<1, place[length]+int(c.counts[length])
	}
	for symbol, length := range lengths {
		if length == 0 {
			continue
		}
		for at := bits.Reverse16(uint16(next[length])) >> (16 - length); length <= quickBits && at < 1<<quickBits; at += 1 << length {
			c.quick[at] = uint16(symbol)<<4 | uint16(length)
		}
		c.symbols[place[length]] = uint16(symbol)
		next[length]++
		place[length]++
	}
	return true
}

func (r *reader) decode(c *code) int {
	for {
		entry := c.quick[r.held&(1<<quickBits-1)]
		if length := uint(entry & 15); length > 0 && length <= r.count {
			r.held, r.count = r.held>>length, r.count-length
			return int(entry >> 4)
		}
		if r.count >= quickBits {
			break
		}
		r.more()
	}
	// past is how far the bits so far lie beyond the first code of their length.
	past, place := 0, 0
	for _, count := range c.counts[1:] {
		if past = past<<1 | r.take(1); past < int(count) {
			return int(c.symbols[place+past])
		}
		past, place = past-int(count), place+int(count)
	}
	r.fail(errCorrupt)
	return 0
}
