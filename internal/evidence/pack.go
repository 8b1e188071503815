package evidence

import (
	"encoding/binary"
	"time"

	"exhibit/bundle"
)

// A Packer writes records compactly for a spool, and reads them back. It numbers the first few thousand names of kinds
// and fields in a table that Pack changes, so Pack must not run at the same time as any other call.
type Packer struct {
	numbers map[bundle.Text]int
	names   []bundle.Text
}

const mostNames = 1 << 12

// Pack appends a record, without its Source.
func (p *Packer) Pack(b []byte, r *bundle.Record) []byte {
	b = appendText(p.appendName(b, bundle.Text(r.Kind)), r.Position)
	b = binary.AppendUvarint(binary.AppendUvarint(b, uint64(r.Time.Unix())), uint64(r.Time.Nanosecond()))
	b = binary.AppendUvarint(b, uint64(len(r.Fields)))
	for _, f := range r.Fields {
		b = appendText(p.appendName(b, f.Name), f.Value)
	}
	return b
}

func appendText(b []byte, text bundle.Text) []byte {
	return append(binary.AppendUvarint(b, uint64(len(text))), text...)
}

// appendName writes a name's number from 1, or else 0 and the name.
func (p *Packer) appendName(b []byte, name bundle.Text) []byte {
	n, known := p.numbers[name]
	if !known && len(p.names) == mostNames {
		return appendText(append(b, 0), name)
	}
	if !known {
		if p.numbers == nil {
			p.numbers = map[bundle.Text]int{}
		}
		name = bundle.Text([]byte(name)) // it may be a part of a much longer text
		p.names, n = append(p.names, name), len(p.names)+1
		p.numbers[name] = n
	}
	return binary.AppendUvarint(b, uint64(n))
}

// Unpack takes the next record, which shares its text with from.
func (p *Packer) Unpack(from *Packed) bundle.Record {
	r := bundle.Record{Kind: string(p.name(from)), Position: bundle.Text(from.Text())}
	r.Time = time.Unix(int64(from.Number()), int64(from.Number())).UTC()
	r.Fields = make([]bundle.Field, from.Number())
	for i := range r.Fields {
		r.Fields[i] = bundle.Field{Name: p.name(from), Value: bundle.Text(from.Text())}
	}
	return r
}

func (p *Packer) name(from *Packed) bundle.Text {
	if n := from.Number(); n > 0 {
		return p.names[n-1]
	}
	return bundle.Text(from.Text())
}

// Packed is the unread rest of bytes that this process wrote. They are never malformed, so nothing checks them.
type Packed string

// Number consumes a number that binary.AppendUvarint wrote.
func (p *Packed) Number() (n uint64) {
	for i := 0; ; i++ {
		c := (*p)[i]
		if n |= uint64(c&0x7f) << (7 * i); c < 0x80 {
			*p = (*p)[i+1:]
			return n
		}
	}
}

// Text consumes a length, and that many bytes.
func (p *Packed) Text() Packed {
	size := p.Number()
	text := (*p)[:size]
	*p = (*p)[size:]
	return text
}
