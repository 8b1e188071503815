package collection

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"exhibit/bundle"
)

// mayInclude reports whether a case may include the file's bytes as an original. Whoever gets the case gets those
// bytes, though its pages show only the records.
func (r *run) mayInclude(f *File) bool {
	// Only the log itself can show a replay that it is empty.
	isEmptyLog := f.Host != nil && f.Status == bundle.WhollyRead
	return (f.Records > 0 && f.isFullyShown || r.Originals && (f.Records > 0 || isEmptyLog)) && f.Size <= r.largestOriginal && !mayHoldOthers(f)
}

// mayHoldOthers reports whether a file may hold other incidents than one case's. It errs towards yes, since what was
// not read may be another incident.
func mayHoldOthers(f *File) bool {
	return f.mayBeExport || f.incidents.several || f.IsExport() && f.Lost > 0 || f.Rows != nil && f.Rows.Titles > 0
}

// A keeper holds the smallest originals that fit in a case, and chooses the same ones in whatever order they come.
type keeper struct {
	sync.Mutex
	kept []*File
	size int64
	// dropped is the smallest file that did not fit.
	dropped *File
}

func bySize(a, b *File) int {
	return cmp.Or(cmp.Compare(a.Size, b.Size), strings.Compare(a.Name, b.Name), slices.Compare(a.SHA256[:], b.SHA256[:]))
}

func (k *keeper) offer(f *File, data []byte, room int64) {
	k.Lock()
	defer k.Unlock()
	if k.dropped != nil && bySize(f, k.dropped) >= 0 {
		return
	}
	at, _ := slices.BinarySearchFunc(k.kept, f, bySize)
	f.Original, k.kept, k.size = data, slices.Insert(k.kept, at, f), k.size+f.Size
	for k.size > room {
		last := len(k.kept) - 1
		k.dropped, k.kept = k.kept[last], k.kept[:last]
		k.dropped.Original, k.size = nil, k.size-k.dropped.Size
	}
}
