package evidence

import (
	"cmp"
	"context"

	"exhibit/bundle"
)

// EachLineInStretches is [EachLine] for a format whose lines do not depend on each other, and so can be parsed on all
// cores. The callback runs within a [Sink.Stretch], and must report only to the sink that is passed to it.
func EachLineInStretches(ctx context.Context, f *File, out *Sink, use func(out *Sink, position, line string) error) error {
	b := batcher{out: out, use: func(out *Sink, position string, line []byte) error { return use(out, position, string(line)) }}
	return b.finish(eachLine(ctx, f, b.lose, func(n int, line []byte) error { return b.add(Line(n), line) }))
}

// EachObjectInStretches is to [EachObject] what [EachLineInStretches] is to [EachLine].
func EachObjectInStretches(ctx context.Context, f *File, out *Sink, use func(out *Sink, position string, object []byte) error) error {
	b := batcher{out: out, use: use}
	return b.finish(eachObject(ctx, f, out, b.lose, b.add))
}

// EachFlatInStretches is [EachObjectInStretches] with the entries flattened.
func EachFlatInStretches(ctx context.Context, f *File, out *Sink, use func(out *Sink, position string, fields []bundle.Field) error) error {
	return EachObjectInStretches(ctx, f, out, flattening(use))
}

// A batcher groups the entries of a text into stretches. Finding where entries end takes one pass from the start, but
// the batches can then be parsed on all cores. Losses travel in the batches too, so that they are reported in the
// file's order.
type batcher struct {
	out *Sink
	use func(out *Sink, position string, entry []byte) error
	// err is the error of an earlier stretch. Once it is set, no further stretch is started.
	err error

	text  []byte
	items []batchItem
}

// A batchItem is either an entry, which ends at offset end in the batch's text, or a loss.
type batchItem struct {
	position string
	end      int
	lost     error
}

const batchBytes, batchItems = 256 << 10, 1024

func (b *batcher) add(position string, entry []byte) error {
	if len(b.text)+len(entry) > batchBytes {
		b.flush()
	}
	b.text = append(b.text, entry...)
	b.note(batchItem{position: position, end: len(b.text)})
	return b.err
}

func (b *batcher) lose(position string, cause error) {
	b.note(batchItem{position: position, lost: cause})
}

func (b *batcher) note(item batchItem) {
	if b.items = append(b.items, item); len(b.items) == batchItems {
		b.flush()
	}
}

func (b *batcher) flush() {
	text, items, use := b.text, b.items, b.use
	// The next batch is likely to be as large as this one.
	b.text, b.items = make([]byte, 0, min(cap(text), batchBytes)), make([]batchItem, 0, len(items))
	if len(items) == 0 || b.err != nil {
		return
	}
	b.err = b.out.Stretch(func(out *Sink) error {
		start := 0
		for _, item := range items {
			if item.lost != nil {
				out.Lose(item.position, item.lost)
				continue
			}
			if err := use(out, item.position, text[start:item.end]); err != nil {
				return err
			}
			start = item.end
		}
		return nil
	})
}

// finish hands over the last batch, even if the reading ended in an error.
func (b *batcher) finish(cause error) error {
	b.flush()
	return cmp.Or(b.err, cause)
}

// EachFoundInStretches is [EachLineInStretches] for a format with its own way of telling entries apart. The function
// find must report each entry and each loss in the file's order. It may reuse an entry's bytes once add returns.
func EachFoundInStretches(out *Sink, find func(add func(position string, entry []byte) error, lose func(position string, cause error)) error,
	use func(out *Sink, position string, entry []byte) error,
) error {
	b := batcher{out: out, use: use}
	return b.finish(find(b.add, b.lose))
}
