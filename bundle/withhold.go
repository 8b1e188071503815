package bundle

import (
	"encoding/hex"
	"maps"
)

// What a withheld part leaves in parts.jsonl and in salts.txt.
const (
	placeholder = `{"withheld":true}`
	noSalt      = "-"
)

// Withhold returns a copy without the parts that hide picks. It needs no key,
// and the copy has the same fingerprint and seal. A value can stand in several
// parts: hiding a record does not hide the quotes from it, nor its original,
// nor its source's SHA-256, against which a guess at the whole file can be tried.
// Addenda are kept as they are.
func (b *Bundle) Withhold(hide func(number int, kind Kind) bool) ([]byte, error) {
	files := maps.Clone(b.members)
	lines, _ := splitLines(files[partsName], len(b.refs))
	var parts, salts []byte
	hidden := 0
	for i, ref := range b.refs {
		if _, withheld := ref.slot.state(); *withheld || hide(i+1, ref.kind) {
			parts, salts = append(parts, placeholder+"\n"...), append(salts, noSalt+"\n"...)
			delete(files, originals.name(i+1))
			hidden++
			continue
		}
		salt := b.salts(i + 1)
		parts, salts = append(append(parts, lines[i]...), '\n'), append(hex.AppendEncode(salts, salt[:]), '\n')
	}
	if hidden > 0 {
		// The seed gives every salt, and SHA256SUMS has digests with no salt.
		delete(files, seedName)
		delete(files, sumsName)
		files[partsName], files[saltsName] = parts, salts
	}
	return pack(files)
}
