package sigma

import (
	"cmp"
	"math"
	"math/bits"
	"slices"
	"unicode/utf8"
)

// A finder looks for many needles in one value, without looking at most of it. A gram
// is a few bytes in a row. If a needle is filed under its grams at six offsets in a
// row, then wherever it stands in a value, one of those starts at a multiple of six.
// So the finder hashes every sixth gram of the value, and compares only on a hit.
type finder struct {
	samplers []*sampler
	// shortest counts the characters of the shortest needle. Folding keeps that count, and not the count of bytes.
	shortest int
}

// A word is a needle's text and placement, with the needle's id in the index.
type word struct {
	text  string
	place placement
	id    int32
}

// A class says how a group of words is sampled.
type class struct {
	// place is anyEnd for words at a value's start, anyStart for words at its end, or anywhere.
	place placement
	// width is the length of a gram.
	width int
}

func (w *word) class() class {
	// Both tables give a gram's width by the word's length. A longer gram has fewer false hits, and a shorter one
	// allows a longer stride.
	floating, held := [...]int{0, 1, 2, 2, 3, 3, 3, 4, 4}, [...]int{0, 1, 2, 2, 4, 4, 4, 4, 8}
	switch length := min(len(w.text), 8); w.place {
	case anywhere:
		return class{anywhere, floating[length]}
	case anyEnd:
		return class{anyEnd, held[length]}
	default:
		return class{anyStart, held[length]}
	}
}

func newFinder(words []word) *finder {
	f, classes := &finder{shortest: math.MaxInt}, map[class][]word{}
	for _, w := range words {
		f.shortest, classes[w.class()] = min(f.shortest, utf8.RuneCountInString(w.text)), append(classes[w.class()], w)
	}
	for c, own := range classes {
		f.samplers = append(f.samplers, newSampler(c, own))
	}
	return f
}

// A sampler is a hash table from grams to the words of one class.
type sampler struct {
	class
	words  []word
	stride int
	// hash >> shift is the number of a gram's bit in filter. For most grams that bit is clear, and the search ends
	// there.
	shift  uint8
	filter []uint64
	// The entries for filter[i] start at starts[i].
	starts  []int32
	entries []entry
}

// An entry says that a word has a gram with that hash at that offset.
type entry struct {
	hash         uint32
	word, offset int32
}

const longestStride = 8

func newSampler(c class, words []word) *sampler {
	s := &sampler{class: c, words: words, stride: 1}
	if c.place == anywhere {
		shortest := slices.MinFunc(words, func(a, b word) int { return len(a.text) - len(b.text) })
		s.stride = min(len(shortest.text)-c.width+1, longestStride)
	}
	s.entries = make([]entry, 0, len(words)*s.stride)
	for i, first := range s.firstOffsets() {
		for offset := first; offset < first+s.stride; offset++ {
			s.entries = append(s.entries, entry{hashGram(words[i].text[offset:], c.width), int32(i), int32(offset)})
		}
	}
	slices.SortFunc(s.entries, func(a, b entry) int { return cmp.Compare(a.hash, b.hash) })
	size := bits.Len(uint(len(s.entries)))
	s.shift, s.filter, s.starts = uint8(32-6-size), make([]uint64, 1<<size), make([]int32, 1<<size+1)
	for _, e := range s.entries {
		bit := e.hash >> s.shift
		s.filter[bit/64] |= 1 << (bit % 64)
		s.starts[bit/64+1]++
	}
	for i := range s.filter {
		s.starts[i+1] += s.starts[i]
	}
	return s
}

// firstOffsets chooses the offset of each word's first gram. It prefers grams that few other words have, since those
// are rare in events too.
func (s *sampler) firstOffsets() []int {
	offsets, counts := make([]int, len(s.words)), map[uint32]int{}
	if s.place != anywhere {
		for i, w := range s.words {
			offsets[i] = s.heldAt(w.text)
		}
		return offsets
	}
	// A word that is very long has enough to choose from at its start.
	const mostGrams = 48
	grams := make([][]uint32, len(s.words))
	for i, w := range s.words {
		grams[i] = make([]uint32, min(len(w.text)-s.width+1, mostGrams))
		for at := range grams[i] {
			grams[i][at] = hashGram(w.text[at:], s.width)
			counts[grams[i][at]]++
		}
	}
	for i, own := range grams {
		sum, least := 0, math.MaxInt
		for at, gram := range own {
			sum += counts[gram]
			if first := at + 1 - s.stride; first >= 0 {
				if sum < least {
					least, offsets[i] = sum, first
				}
				sum -= counts[own[first]]
			}
		}
	}
	return offsets
}

// heldAt returns the offset of the only gram that matters for words that are anchored to an end of the value.
func (c class) heldAt(text string) int {
	if c.place == anyStart {
		return len(text) - c.width
	}
	return 0
}

// hashGram hashes the start of a text, alike in upper and lower case and with - or /.
func hashGram(text string, width int) uint32 {
	var gram uint64
	switch {
	case width == 8:
		gram = eightBytes(text)
	case len(text) >= 4:
		gram = fourBytes(text) & (1<<(8*width) - 1)
	default:
		for i := range width {
			gram |= uint64(text[i]) << (8 * i)
		}
	}
	return mix(gram)
}

func mix(gram uint64) uint32 {
	const foldedBits, golden = 0x2222_2222_2222_2222, 0x9e37_79b9_7f4a_7c15
	return uint32((gram | foldedBits) * golden >> 32)
}

// The compiler makes one load of each of these.
func fourBytes(s string) uint64 {
	_ = s[3]
	return uint64(uint32(s[0]) | uint32(s[1])<<8 | uint32(s[2])<<16 | uint32(s[3])<<24)
}

func eightBytes(s string) uint64 {
	_ = s[7]
	return uint64(s[0]) | uint64(s[1])<<8 | uint64(s[2])<<16 | uint64(s[3])<<24 | uint64(s[4])<<32 | uint64(s[5])<<40 | uint64(s[6])<<48 | uint64(s[7])<<56
}

func isASCII(text string) bool {
	var all uint64
	if len(text) < 8 {
		for i := range len(text) {
			all |= uint64(text[i])
		}
	} else {
		for all = eightBytes(text[len(text)-8:]); len(text) > 8; text = text[8:] {
			all |= eightBytes(text)
		}
	}
	return all&0x8080_8080_8080_8080 == 0
}

// fitsIn reports whether there is a finder, and the text is long enough for any of its words.
func (f *finder) fitsIn(text string) bool { return f != nil && len(text) >= f.shortest }

// find notes the words that are in a text, which is ASCII or else in the loosest form.
func (f *finder) find(text string, found *foundWords) {
	for _, s := range f.samplers {
		switch {
		case len(text) < s.width:
		case s.place == anywhere:
			s.scan(text, found)
		default:
			s.probe(text, s.heldAt(text), found)
		}
	}
}

func (s *sampler) scan(text string, found *foundWords) {
	at, stride, mask := 0, s.stride, uint64(1)<<(8*s.width)-1
	// This is probe with its first steps unrolled, since it is most of the cost of matching.
	for ; at+4 <= len(text); at += stride {
		if hash := mix(fourBytes(text[at:at+4]) & mask); s.mayHave(hash) {
			s.compare(hash, text, at, found)
		}
	}
	for ; at+s.width <= len(text); at += stride {
		s.probe(text, at, found)
	}
}

func (s *sampler) probe(text string, at int, found *foundWords) {
	if hash := hashGram(text[at:], s.width); s.mayHave(hash) {
		s.compare(hash, text, at, found)
	}
}

func (s *sampler) mayHave(hash uint32) bool {
	bit := hash >> (s.shift % 32)
	return s.filter[bit/64]&(1<<(bit%64)) != 0
}

func (s *sampler) compare(hash uint32, text string, at int, found *foundWords) {
	bucket := hash >> s.shift / 64
	for _, e := range s.entries[s.starts[bucket]:s.starts[bucket+1]] {
		if e.hash != hash {
			continue
		}
		if w := &s.words[e.word]; !found.seen[w.id] && w.standsAt(text, at-int(e.offset)) {
			found.seen[w.id], found.ids = true, append(found.ids, w.id)
		}
	}
}

// standsAt reports whether the word may be in text at start. It compares only the word's first bytes, so that no text
// can make a search slow. The rule's condition checks the rest.
func (w *word) standsAt(text string, start int) bool {
	const mostCompared = 64
	end := start + len(w.text)
	if start < 0 || end > len(text) || start > 0 && w.place&anyStart == 0 || end < len(text) && w.place&anyEnd == 0 {
		return false
	}
	for i := range min(len(w.text), mostCompared) {
		if loosestByte[text[start+i]] != w.text[i] {
			return false
		}
	}
	return true
}

// loosestByte folds ASCII, and leaves the bytes of other characters as they are.
var loosestByte = func() (table [256]byte) {
	for c := range table {
		if table[c] = byte(c); c < utf8.RuneSelf {
			table[c] = loosest.of(string(rune(c)))[0]
		}
	}
	return table
}()

// foundWords has the words that were found so far.
type foundWords struct {
	seen []bool
	ids  []int32
}
