package index

import (
	"cmp"
	"context"
	"slices"
	"sort"
	"time"

	"exhibit/bundle"
	"exhibit/internal/detect/behaviour"
)

// A Reader answers the questions of one call, and is not safe for concurrent use.
// After a failure it finds nothing more, so only [Reader.Err] says whether its answers count.
type Reader struct {
	*Index
	ctx context.Context
	err error

	// at is the block whose parts are in hand, where isRead says so.
	at     *block
	bytes  [parts][]byte
	isRead [parts]bool
	cells  []uint32
}

// Reader returns a reader that stops when ctx ends.
func (x *Index) Reader(ctx context.Context) *Reader { return &Reader{Index: x, ctx: ctx} }

// Err returns the first failure.
func (r *Reader) Err() error { return cmp.Or(r.err, r.ctx.Err()) }

// load makes some parts of a block ready.
func (r *Reader) load(b *block, wanted ...int) bool {
	if r.at != b {
		r.at, r.isRead = b, [parts]bool{}
	}
	for _, part := range wanted {
		if r.isRead[part] || r.Err() != nil {
			continue
		}
		r.bytes[part], r.err = r.spool.Append(r.bytes[part][:0], b.parts[part])
		if r.isRead[part] = true; part == cellsPart {
			r.widenCells()
		}
	}
	return r.Err() == nil
}

func (r *Reader) widenCells() {
	packed, count := r.bytes[cellsPart], len(r.bytes[cellsPart])/r.at.cellSize
	cells := slices.Grow(r.cells[:0], count)[:count]
	if r.cells = cells; r.at.cellSize == 4 {
		for i := range cells {
			cells[i] = order.Uint32(packed[4*i:])
		}
		return
	}
	for i := range cells {
		cells[i] = uint32(order.Uint16(packed[2*i:]))
	}
}

// row returns the hit and the terms of the block's i'th record.
func (r *Reader) row(i int) (Hit, []uint32) {
	rows, start := r.bytes[rowsPart], uint32(0)
	if i > 0 {
		start = order.Uint32(rows[i*rowSize-4:])
	}
	return Hit{r.at.first + i, int64(order.Uint64(rows[i*rowSize:]))}, r.cells[start:order.Uint32(rows[i*rowSize+8:])]
}

func (r *Reader) termCount() uint32 { return uint32(len(r.bytes[termsPart]) / termSize) }

func (r *Reader) fieldOf(term uint32) uint32 { return order.Uint32(r.bytes[termsPart][term*termSize:]) }

// end returns where a term ends in textPart or foldedPart.
func (r *Reader) end(part int, term uint32) uint32 {
	return order.Uint32(r.bytes[termsPart][int(term)*termSize+4*(part-termsPart):])
}

func (r *Reader) textIn(part int, term uint32) []byte {
	if term == 0 {
		return r.bytes[part][:r.end(part, 0)]
	}
	return r.bytes[part][r.end(part, term-1):r.end(part, term)]
}

// Record returns an indexed record. It lacks its position and source, and its time is only to the microsecond.
func (r *Reader) Record(number int) *bundle.Record {
	record := new(bundle.Record)
	after := sort.Search(len(r.blocks), func(i int) bool { return r.blocks[i].first > number })
	if after == 0 || !r.load(&r.blocks[after-1], rowsPart, cellsPart, termsPart, textPart) {
		return record
	}
	hit, terms := r.row(number - r.at.first)
	for _, term := range terms {
		if field := r.fieldOf(term); field == kindTerm {
			record.Kind = string(r.textIn(textPart, term))
		} else if field >= derivedTerms {
			record.Fields = append(record.Fields, bundle.Field{Name: bundle.Text(r.textIn(textPart, field)), Value: bundle.Text(r.textIn(textPart, term))})
		}
	}
	// In a log that names no year, the record's fields give the hit's time, and it has none of its own.
	if HitOf(number, record) != hit {
		record.Time = time.UnixMicro(hit.Time).UTC()
	}
	return record
}

func (r *Reader) eachTrace(b *block, part int, use func(*behaviour.Trace)) {
	if !r.load(b, part) {
		return
	}
	var t behaviour.Trace
	for traces := r.bytes[part]; len(traces) > 0; {
		traces = t.Take(traces, 0)
		use(&t)
	}
}

// Openings is a [behaviour.Scan] of the starts of processes and the logons.
func (r *Reader) Openings(use func(*behaviour.Trace)) {
	for i := range r.blocks {
		r.eachTrace(&r.blocks[i], openingsPart, use)
	}
}
