package evtx

import (
	"errors"

	"exhibit/internal/evidence/wintext"
)

var (
	errMalformed = errors.New("its binary XML is damaged")
	errTooLarge  = errors.New("it unfolds into more than any event can")
)

// Templates and substitutions can refer to each other, so a small chunk could unfold without end. All work is therefore
// charged to an allowance, at about the bytes that it produces.
const (
	recordAllowance = 1 << 20
	chunkAllowance  = 8 << 20
	itemCost        = 32
	maxDepth        = 32
)

// A cursor reads a stretch of the chunk. After a failure it reads zeros, which
// end every loop.
type cursor struct {
	*decoder
	at, end int
}

func (d *decoder) fail(err error) {
	if d.err == nil {
		d.err = err
	}
}

func (d *decoder) spend(cost int) bool {
	if d.recordLeft -= cost; d.recordLeft < 0 {
		d.fail(errTooLarge)
	}
	return d.err == nil
}

func (c *cursor) take(n int) []byte {
	if c.err != nil || n < 0 || c.at < 0 || n > c.end-c.at {
		c.fail(errMalformed)
		return nil
	}
	c.at += n
	return c.chunk[c.at-n : c.at]
}

func (c *cursor) u8() int {
	if b := c.take(1); b != nil {
		return int(b[0])
	}
	return 0
}

func (c *cursor) u16() int {
	if b := c.take(2); b != nil {
		return int(le.Uint16(b))
	}
	return 0
}

func (c *cursor) u32() int {
	if b := c.take(4); b != nil {
		return int(le.Uint32(b))
	}
	return 0
}

// peek returns the next token without its flag for "more follows".
func (c *cursor) peek() int {
	if c.err != nil || c.at >= c.end {
		return tokenEnd
	}
	return int(c.chunk[c.at] &^ flagMore)
}

// counted reads UTF-16 with its length before it. The result lasts as long as the chunk.
func (c *cursor) counted() []byte {
	b, start := c.take(2*c.u16()), len(c.fixed)
	c.spend(len(b))
	c.fixed = wintext.AppendUTF16(c.fixed, b)
	return c.fixed[start:]
}

// name reads a reference to a name, whose first use is followed by the name itself.
func (c *cursor) name() []byte {
	offset := c.u32()
	from := c
	if offset != c.at {
		from = &cursor{c.decoder, offset, len(c.chunk)}
	}
	from.take(6)
	name := from.counted()
	from.take(2)
	return name
}
