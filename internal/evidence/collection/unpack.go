package collection

import (
	"context"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/klauspost/compress/gzip"

	"exhibit/internal/base/lazyregexp"
	"exhibit/internal/evidence"
)

var errPacked = errors.New(PackingReason)

// A packing wraps one file.
type packing struct {
	name string
	// magic matches the start of a file in hexadecimal.
	magic lazyregexp.Regexp
	// end, if set, is how the file must end. It is checked where the library would take a cut between blocks for the
	// end.
	end  string
	open func(io.Reader) (io.Reader, error)
}

var packings = []packing{
	{"gzip", lazyregexp.New(`^1f8b08`), "", func(r io.Reader) (io.Reader, error) { return gzip.NewReader(r) }},
	{"xz", lazyregexp.New(`^fd377a585a00`), "YZ", openXZ},
	{"Zstandard", lazyregexp.New(`^(28b52ffd|502a4d1804000000.{8}28b52ffd)`), "", openZstandard}, // pzstd puts a length first
	{"bzip2", lazyregexp.New(`^425a683[1-9](314159265359|177245385090)`), "", openBzip2},
}

func packingOf(head string) *packing {
	start := hex.EncodeToString([]byte(head[:min(len(head), 16)]))
	for i, p := range packings {
		if p.magic.MatchString(start) {
			return &packings[i]
		}
	}
	return nil
}

func isPacked(head string) bool { return packingOf(head) != nil || archiveOf(head) != nil }

func (r *run) errDeep() error {
	return fmt.Errorf("it is packed more than the limit of %d layers deep", r.deepestPacking)
}

func (r *run) unpack(ctx context.Context, p *packing, c *content) (*content, error) {
	var packed, unpacked int64
	in := decompress(func() (io.Reader, error) {
		return p.open(watch(ctx, c.start(c.size), func(n int64) error {
			packed += n
			return nil
		}))
	})
	inner, err := r.takeIn(ctx, watch(ctx, in, func(n int64) error {
		if unpacked += n; r.expands(packed, unpacked) {
			return expansionError{r.mostExpansion}
		}
		return nil
	}), false)
	if err != nil {
		return nil, err
	}
	if bomb, ok := errors.AsType[expansionError](inner.damage); ok {
		inner.close()
		return nil, bomb
	}
	const padding = 1 << 10
	tail := evidence.Head(io.NewSectionReader(c.bytes, max(0, c.bytes.Size()-padding), padding), padding)
	if inner.damage == nil && !strings.HasSuffix(strings.TrimRight(string(tail), "\x00"), p.end) {
		inner.damage = errPacked
	}
	return inner, nil
}

// decompress opens a decompressor on first use, and turns each of its failures, panics included, into errPacked or
// errDictionary.
func decompress(open func() (io.Reader, error)) io.Reader {
	var in io.Reader
	return readerFunc(func(p []byte) (n int, err error) {
		defer func() {
			switch crashed := recover() != nil; {
			case isDictionaryError(err):
				err = errDictionary
			case crashed || err != nil && (in == nil || err != io.EOF): // a wrapped one is of data that ends early
				err = errPacked
			}
		}()
		if in == nil {
			opened, err := open()
			if err != nil {
				return 0, err
			}
			in = opened
		}
		// Some decompressors return no bytes and no error for ever when their input ends early.
		const mostEmptyReads = 100
		for range mostEmptyReads {
			if n, err = in.Read(p); n > 0 || err != nil || len(p) == 0 {
				return n, err
			}
		}
		return 0, io.ErrNoProgress
	})
}
