package collection

import (
	"context"
	"crypto/aes"
	"crypto/cipher"
	"crypto/rand"
	"crypto/sha256"
	"io"
	"slices"
	"sync"
	"sync/atomic"

	"exhibit/bundle"
)

// A large file is hashed first and parsed afterwards, in any order and perhaps more than once. The file could change in
// between, and a case would then name bytes that its records are not from. So the first reading also takes a GMAC tag
// of each block, and every later reading is checked against those tags. GMAC is several times as fast as SHA-256. Its
// key and tags never leave this process, so nobody can choose other bytes that give the same tag.

const blockSize = 32 << 10

type tag [16]byte

var gmac = sync.OnceValue(func() cipher.AEAD {
	key := make([]byte, 16)
	rand.Read(key)
	block, _ := aes.NewCipher(key) // neither fails with a key of this size
	aead, _ := cipher.NewGCM(block)
	return aead
})

var nonce [12]byte

func tagOf(block []byte) tag { return tag(gmac().Seal(nil, nonce[:], nil, block)) }

func appendTags(tags []tag, data []byte) []tag {
	for block := range slices.Chunk(data, blockSize) {
		tags = append(tags, tagOf(block))
	}
	return tags
}

// hash is a file's first reading, which returns its SHA-256 and its blocks' tags. One core reads and tags while another
// hashes.
func hash(ctx context.Context, in io.Reader, size int64) (_ bundle.Digest, tags []tag, err error) {
	// Besides those that wait, one piece is being read and one hashed.
	const waiting = 2
	room := make([][copySize]byte, waiting+2)
	pieces := make(chan []byte, waiting)
	go func() {
		defer close(pieces)
		for i := 0; size > 0; i, size = i+1, size-copySize {
			piece := room[i%len(room)][:min(size, copySize)]
			if _, err = io.ReadFull(in, piece); err == nil {
				err = ctx.Err() // ReadFull drops an error that comes with the last byte
			}
			if err != nil {
				return
			}
			tags = appendTags(tags, piece)
			pieces <- piece
		}
	}()
	sum := sha256.New()
	for piece := range pieces {
		sum.Write(piece)
	}
	return bundle.Digest(sum.Sum(nil)), tags, err
}

// A checked file gives only bytes that match their tags. It is safe for concurrent
// use, and is only read through a SectionReader of the file's size.
type checked struct {
	file   io.ReaderAt
	stored *storedFile
	// recent caches the blocks of which only a part was asked for.
	recent [32]struct {
		sync.Mutex
		block []byte
		at    int64
	}
	once sync.Once
	// seen has a bit for each block that has matched.
	seen []atomic.Uint64
}

func (c *checked) ReadAt(p []byte, at int64) (n int, err error) {
	for n < len(p) && err == nil {
		got := (len(p) - n) / blockSize * blockSize
		if at%blockSize == 0 && got > 0 {
			err = c.readBlocks(p[n:n+got], at)
		} else {
			got, err = c.readPart(p[n:], at)
		}
		n, at = n+got, at+int64(got)
	}
	if err != nil {
		return 0, c.stored.named(err)
	}
	return n, nil
}

func (c *checked) readPart(p []byte, at int64) (int, error) {
	start := at - at%blockSize
	slot := &c.recent[start/blockSize%int64(len(c.recent))]
	slot.Lock()
	defer slot.Unlock()
	if len(slot.block) == 0 || slot.at != start {
		size := int(min(blockSize, c.stored.info.Size()-start))
		slot.block, slot.at = slices.Grow(slot.block[:0], size)[:size], start
		if err := c.readBlocks(slot.block, start); err != nil {
			slot.block = nil
			return 0, err
		}
	}
	return copy(p, slot.block[at-start:]), nil
}

func (c *checked) readBlocks(p []byte, at int64) error {
	c.once.Do(func() { c.seen = make([]atomic.Uint64, len(c.stored.tags)/64+1) })
	if n, err := c.file.ReadAt(p, at); n < len(p) {
		return readError(err)
	}
	n := at / blockSize
	for block := range slices.Chunk(p, blockSize) {
		if tagOf(block) != c.stored.tags[n] {
			return errChanged
		}
		c.seen[n/64].Or(1 << (n % 64))
		n++
	}
	return nil
}

// isCovered reports whether every block has been read and has matched. No read may be under way.
func (c *checked) isCovered() bool {
	for n := range c.stored.tags {
		if c.seen == nil || c.seen[n/64].Load()&(1<<(n%64)) == 0 {
			return false
		}
	}
	return true
}
