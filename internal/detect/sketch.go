package detect

import (
	"math/bits"
	"slices"

	"exhibit/bundle"
	"exhibit/internal/detect/claim"
)

// A Sketch is a small summary of a match, for telling how alike two matches are. Its first half has a bit for each word
// in the quotes, and its second half for each word in the first quoted record.
type Sketch [2 * setSize]uint64

const setSize = 8

type wordSet []uint64

// SketchOf sums up a match.
func SketchOf(v *claim.View, quotes []claim.Quote) (s Sketch) {
	for _, q := range quotes {
		wordSet(s[:setSize]).add(q.Value, true)
	}
	if len(quotes) > 0 {
		for _, f := range v.Record(quotes[0].Record).Fields {
			wordSet(s[setSize:]).add(f.Value, slices.Contains(identifying, f.Name))
		}
	}
	return s
}

// In the identifying fields a number says who or where. In other fields it is mostly a time, an id or a counter, and is
// left out of a sketch.
var identifying = []bundle.Text{"Computer", "IpAddress", "SourceIp", "DestinationIp", "User", "SubjectUserName", "TargetUserName"}

// add sets a bit for each run of letters and digits in value. A run with a digit counts only if numbers is true.
func (w wordSet) add(value bundle.Text, numbers bool) {
	const offset, prime = 2166136261, 16777619 // of FNV-1a
	hash, hasDigit := uint32(offset), false
	for i := 0; i <= len(value); i++ {
		var c byte
		if i < len(value) {
			c = value[i]
		}
		if isDigit := '0' <= c && c <= '9'; isDigit || c >= 0x80 || 'a' <= c|0x20 && c|0x20 <= 'z' {
			hash, hasDigit = (hash^uint32(c|0x20))*prime, hasDigit || isDigit
			continue
		}
		if hash != offset && (numbers || !hasDigit) {
			w[hash>>29] |= 1 << (hash >> 23 & 63)
		}
		hash, hasDigit = offset, false
	}
}

// Distance is the share of words that only one of two sketches has, in thousandths, summed over the two halves.
func (s *Sketch) Distance(other *Sketch) (distance int) {
	for start := 0; start < len(s); start += setSize {
		apart, all := 0, 0
		for i := start; i < start+setSize; i++ {
			apart, all = apart+bits.OnesCount64(s[i]^other[i]), all+bits.OnesCount64(s[i]|other[i])
		}
		distance += 1000 * apart / max(all, 1)
	}
	return distance
}
