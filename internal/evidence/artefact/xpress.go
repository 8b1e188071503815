package artefact

import "errors"

// Windows 10 packs Prefetch with the LZ77+Huffman form of Xpress, which [MS-XCA] describes.
// Each 64 KiB of output has a table of 512 code lengths, and then codes in 16-bit words.
// A symbol below 256 is a byte, and any other has a match's length and the width of its distance.
const (
	xpressBlock   = 64 << 10
	xpressSymbols = 512
	longestCode   = 15
)

var errPacking = errors.New("its compressed data is damaged or cut short")

// A codeTable has, for any next 15 bits, the symbol that they start with and, in the low 4 bits, its length.
type codeTable [1 << longestCode]uint16

// fill reports whether the lengths make a code.
func (t *codeTable) fill(lengths span) bool {
	free := t[:]
	for length := 1; length <= longestCode; length++ {
		for symbol := range xpressSymbols {
			if int(lengths[symbol/2]>>(symbol%2*4)&15) != length {
				continue
			}
			share := 1 << (longestCode - length)
			if share > len(free) {
				return false
			}
			for i := range free[:share] {
				free[i] = uint16(symbol<<4 | length)
			}
			free = free[share:]
		}
	}
	clear(free)
	return true
}

// A bitStream reads codes. It always has a word or two loaded ahead, and the bytes of a long match's length come after
// those words.
type bitStream struct {
	in span
	at int64
	// bits has count valid bits at its top. The last missing of them lay past the end of the input.
	bits           uint32
	count, missing int
}

func (s *bitStream) bytes(size int64) int {
	s.at += size
	return int(s.in.number(s.at-size, size))
}

func (s *bitStream) load() {
	if s.at+2 > int64(len(s.in)) {
		s.missing += 16
	}
	s.bits |= uint32(s.bytes(2)) << (16 - s.count)
	s.count += 16
}

func (s *bitStream) take(n int) int {
	taken := s.bits >> (32 - n)
	if s.bits, s.count = s.bits<<n, s.count-n; s.count < 16 {
		s.load()
	}
	return int(taken)
}

// matchLength returns a negative number if the length is damaged.
func (s *bitStream) matchLength(length int) int {
	const shortest = 3
	if length < 15 {
		return length + shortest
	}
	if length += s.bytes(1); length == 15+255 {
		if length = s.bytes(2); length == 0 {
			length = s.bytes(4)
		}
	}
	if length < 15 || s.at > int64(len(s.in)) {
		return -1
	}
	return length + shortest
}

// unpack returns size bytes, or those that come before the damage.
func unpack(in span, size int) (out []byte, err error) {
	var codes codeTable
	for at := int64(0); len(out) < size; {
		if lengths := in.part(at, xpressSymbols/2); lengths == nil || !codes.fill(lengths) {
			return out, errPacking
		}
		s := bitStream{in: in, at: at + xpressSymbols/2}
		s.load()
		s.load()
		for end := min(len(out)+xpressBlock, size); len(out) < end; {
			code := int(codes[s.bits>>(32-longestCode)])
			if s.take(code & 15); code == 0 || s.count < s.missing {
				return out, errPacking
			}
			symbol := code >> 4
			if symbol < 256 {
				out = append(out, byte(symbol))
				continue
			}
			length, width := s.matchLength(symbol&15), symbol>>4&15
			from := len(out) - 1<<width - s.take(width)
			if from < 0 || length < 0 || length > size-len(out) || s.count < s.missing {
				return out, errPacking
			}
			// A match may run into its own output.
			for stop := len(out) + length; len(out) < stop; {
				out = append(out, out[from:min(len(out), from+stop-len(out))]...)
			}
		}
		at = s.at
	}
	return out, nil
}
