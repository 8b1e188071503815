package collection

import "fmt"

const (
	// MostWhole is how many records a host's case may have and still hold them all.
	MostWhole = 100_000
	// MostRecords bounds what one case is read from.
	MostRecords = 100_000_000
	// MostOriginals bounds the bytes of the files that one case includes.
	MostOriginals = 64 << 20
)

// limits are a value so that tests can reach them with small files.
type limits struct {
	// A collection that passes one of these is refused. mostBytes counts the files that a reader takes, unpacked.
	mostFiles              int
	mostRecords, mostBytes int64

	// A file that passes one of these is read no further.
	deepestFolder, deepestPacking int
	// Past freeToExpand, a file may unpack to mostExpansion times its size.
	freeToExpand, mostExpansion int64
	// A parser may read a file mostPasses times over, and freeToRead bytes more.
	mostPasses, freeToRead int64

	// held is how much of a file is kept in memory. Its format is told from that much.
	held int64
	// A collection that is larger than mostHeld keeps no records in memory.
	mostHeld                       int64
	largestOriginal, mostOriginals int64
}

var defaultLimits = limits{
	mostFiles: 100_000, mostRecords: MostRecords, mostBytes: 100e9,
	deepestFolder: 64, deepestPacking: 3, freeToExpand: 64 << 20, mostExpansion: 500,
	mostPasses: 64, freeToRead: 64 << 20,
	held: 32 << 20, mostHeld: 256 << 20, largestOriginal: 16 << 20, mostOriginals: MostOriginals,
}

func (l *limits) errSize() error {
	return fmt.Errorf("it holds more than the limit of %g GB of evidence; read it in parts", float64(l.mostBytes)/1e9)
}

func (l *limits) expands(packed, unpacked int64) bool {
	return unpacked > l.freeToExpand && unpacked/l.mostExpansion > packed
}

func (l *limits) errFiles() error {
	return fmt.Errorf("it holds more than the limit of %d files", l.mostFiles)
}

// An expansionError refuses what may be a bomb.
type expansionError struct{ times int64 }

func (e expansionError) Error() string {
	return fmt.Sprintf("it unpacks to more than the limit of %d times its size; unpack it first if that is right", e.times)
}
