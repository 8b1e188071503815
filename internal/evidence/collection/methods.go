package collection

import (
	"bufio"
	"bytes"
	"compress/bzip2"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"

	"github.com/klauspost/compress/zstd"
	"github.com/ulikunitz/xz"
	"github.com/ulikunitz/xz/lzma"

	"exhibit/internal/evidence/collection/deflate64"
)

// These are the methods of packing that the formats share. A few bytes of a header
// say how large a dictionary the library is to allocate, so each is held to a limit.

// largestDictionary is what 7-Zip's strongest setting uses.
const largestDictionary = 256 << 20

var errDictionary = fmt.Errorf("unpacking it takes a dictionary past the limit of %d MiB; unpack it first if that is right", largestDictionary>>20)

func isDictionaryError(err error) bool {
	_, isLZMA := errors.AsType[*lzma.ErrDictSize](err)
	return isLZMA || errors.Is(err, errDictionary) || errors.Is(err, zstd.ErrWindowSizeExceeded) || errors.Is(err, zstd.ErrDecoderSizeExceeded)
}

// A method unpacks a member of that size.
type method func(properties []byte, size uint64, in io.Reader) (io.Reader, error)

func needingNothing(open func(io.Reader) (io.Reader, error)) method {
	return func(_ []byte, _ uint64, in io.Reader) (io.Reader, error) { return open(in) }
}

func asItIs(_ []byte, _ uint64, in io.Reader) (io.Reader, error) { return in, nil }

func buffered(in io.Reader) *bufio.Reader { return bufio.NewReaderSize(in, 64<<10) }

func openDeflate64(in io.Reader) (io.Reader, error) { return deflate64.NewReader(buffered(in)), nil }

func openBzip2(in io.Reader) (io.Reader, error) { return bzip2.NewReader(buffered(in)), nil }

func openXZ(in io.Reader) (io.Reader, error) {
	return xz.ReaderConfig{DictCap: largestDictionary}.NewReader(buffered(in))
}

// openZstandard starts no goroutine, so that there is nothing to close.
func openZstandard(in io.Reader) (io.Reader, error) {
	return zstd.NewReader(buffered(in), zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(largestDictionary))
}

// dictionaryFor returns the size of dictionary to allocate, which need be no larger than the data, whatever the header
// asks for.
func dictionaryFor(asked, size uint64) uint64 { return max(min(asked, size), lzma.MinDictCap) }

func openLZMA(properties []byte, size uint64, in io.Reader) (io.Reader, error) {
	if len(properties) != 5 {
		return nil, errPacked
	}
	dictionary := dictionaryFor(uint64(binary.LittleEndian.Uint32(properties[1:])), size)
	header := binary.LittleEndian.AppendUint64(binary.LittleEndian.AppendUint32([]byte{properties[0]}, uint32(dictionary)), size)
	return lzma.ReaderConfig{DictCap: largestDictionary}.NewReader(buffered(io.MultiReader(bytes.NewReader(header), in)))
}

func lzma2Dictionary(property byte) uint64 {
	return uint64(2|property&1) << (min(property, 40)/2 + 11)
}

func openLZMA2(properties []byte, size uint64, in io.Reader) (io.Reader, error) {
	if len(properties) != 1 {
		return nil, errPacked
	}
	dictionary := dictionaryFor(lzma2Dictionary(properties[0]), size)
	if dictionary > largestDictionary {
		return nil, errDictionary
	}
	return lzma.Reader2Config{DictCap: int(dictionary)}.NewReader2(buffered(in))
}

// heldTo reads a member up to its stated size. It ends in an error if bytes are missing, or if isRight rejects their
// CRC-32.
func heldTo(in io.Reader, size int64, isRight func(sum uint32) bool) io.Reader {
	left, sum := &io.LimitedReader{R: in, N: size}, crc32.NewIEEE()
	return io.MultiReader(io.TeeReader(left, sum), readerFunc(func([]byte) (int, error) {
		if left.N > 0 || !isRight(sum.Sum32()) {
			return 0, errPacked
		}
		return 0, io.EOF
	}))
}
