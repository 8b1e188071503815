package plain

import (
	"cmp"
	"context"

	"exhibit/bundle"
	"exhibit/internal/evidence"
)

// EachRowInStretches is [EachRow] for rows that do not depend on each other, and so can be parsed on all cores. If see
// is set, it is shown each row in order. The callback use runs within a [evidence.Sink.Stretch], and must report only
// to the sink that is passed to it.
func EachRowInStretches(ctx context.Context, f *evidence.File, out *evidence.Sink, see func(row []bundle.Field), use func(out *evidence.Sink, position string, row []bundle.Field) error) error {
	type placed struct {
		position string
		row      []bundle.Field
	}
	rows := evidence.Gatherer[placed]{Out: out, Use: func(out *evidence.Sink, p placed) error { return use(out, p.position, p.row) }}
	err := EachRow(ctx, f, out, func(position string, row []bundle.Field) error {
		if see != nil {
			see(row)
		}
		size := 0
		for _, cell := range row {
			size += len(cell.Value) + 1
		}
		return rows.Add(placed{position, row}, size)
	})
	return cmp.Or(rows.Flush(), err)
}
