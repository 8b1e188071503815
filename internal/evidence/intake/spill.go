package intake

import (
	"encoding/binary"
	"hash/crc32"

	"exhibit/bundle"
	"exhibit/internal/base/spool"
	"exhibit/internal/evidence"
)

// An incident's records all go to one bucket, and one bucket is loaded at a time.
const (
	buckets   = 512
	chunkSize = 32 << 10
)

// A spill holds exports' records, which may come in any order, until their incident is judged.
type spill struct {
	spool   *spool.Spool
	packer  evidence.Packer
	shares  int
	pending [buckets][]byte
	written [buckets][]spool.Extent
	// isLarge is true once a bucket has filled.
	isLarge bool
	scratch []byte
}

func bucketOf(id bundle.Text) int { return int(crc32.ChecksumIEEE([]byte(id)) % buckets) }

func (s *spill) add(own *share, r *bundle.Record) error {
	s.scratch = s.packer.Pack(s.scratch[:0], r)
	at := bucketOf(own.id)
	b := binary.AppendUvarint(binary.AppendUvarint(s.pending[at], uint64(own.number)), uint64(len(s.scratch)))
	if s.pending[at] = append(b, s.scratch...); len(s.pending[at]) < chunkSize {
		return nil
	}
	chunk, err := s.spool.Put(s.pending[at])
	s.pending[at], s.written[at], s.isLarge = s.pending[at][:0], append(s.written[at], chunk), true
	return err
}

// loaded has the packed records of each share, by the share's number.
type loaded map[int][]evidence.Packed

// load adds a bucket's records to into.
func (s *spill) load(bucket int, into loaded) (err error) {
	all := make([]byte, 0, len(s.written[bucket])*(chunkSize+1024)+len(s.pending[bucket]))
	for _, e := range s.written[bucket] {
		if all, err = s.spool.Append(all, e); err != nil {
			return err
		}
	}
	for rest := evidence.Packed(append(all, s.pending[bucket]...)); rest != ""; {
		number := int(rest.Number())
		into[number] = append(into[number], rest.Text())
	}
	return nil
}

// unpack appends a share's records to records.
func (s *spill) unpack(records []bundle.Record, from loaded, own *share) []bundle.Record {
	if records == nil {
		records = make([]bundle.Record, 0, own.load.records)
	}
	for _, packed := range from[own.number] {
		records = append(records, s.packer.Unpack(&packed))
	}
	return records
}

// loadShares loads the buckets that hold the shares' records, except those in done, and adds them to done.
func (s *spill) loadShares(shares []*share, into loaded, done map[int]bool) error {
	for _, own := range shares {
		if bucket := bucketOf(own.id); !done[bucket] {
			if err := s.load(bucket, into); err != nil {
				return err
			}
			done[bucket] = true
		}
	}
	return nil
}
