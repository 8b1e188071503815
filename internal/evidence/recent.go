package evidence

import "hash/maphash"

// recent caches short strings by their hash, so that records can share them. A log repeats its names and most of its
// values, and many records are in memory at once.
type recent [4096]string

var recentSeed = maphash.MakeSeed()

// share returns text as a string, which earlier records may have too.
func (r *recent) share(text []byte) string {
	const longest = 256
	if len(text) > longest {
		return string(text)
	}
	kept := &r[maphash.Bytes(recentSeed, text)%uint64(len(r))]
	if *kept != string(text) {
		*kept = string(text)
	}
	return *kept
}
