// Package disk reads lists of a volume's files: NTFS's $MFT, MFTECmd's table of it, and The Sleuth Kit's bodyfile.
package disk

import "exhibit/internal/evidence"

// Kind is the kind of every record here. A record is one name of one file.
const Kind = "file"

// Readers are those of this package.
var Readers = evidence.Register(map[evidence.Priority]evidence.Reader{
	evidence.Binary + 3:   mftReader{},
	evidence.Reports + 20: bodyfileReader{},
	evidence.Reports + 76: mftecmdReader{},
})

// usualFields is room enough for most records.
const usualFields = 14

// setTime gives a file the first of its times that can be read.
func setTime(r *evidence.Record, read func(r *evidence.Record, text string) bool) {
	for _, name := range []string{"Created", "Modified", "Changed", "Accessed", "NameCreated"} {
		if read(r, r.Value(name)) {
			return
		}
	}
}
