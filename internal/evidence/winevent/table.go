package winevent

import (
	"context"
	"slices"

	"exhibit/bundle"
	"exhibit/internal/evidence"
	"exhibit/internal/evidence/plain"
)

// A tableReader reads events from a table whose columns have Windows' own names.
type tableReader struct{}

func (tableReader) Format() string { return "Windows events (CSV)" }

func (tableReader) Recognises(f *evidence.File) bool {
	columns := plain.Columns(f)
	return slices.Contains(columns, "EventID") && slices.Contains(columns, "Channel") && slices.Contains(columns, "TimeCreated")
}

func (tableReader) Read(ctx context.Context, f *evidence.File, out *evidence.Sink) error {
	return plain.EachRow(ctx, f, out, func(position string, row []bundle.Field) error {
		// The columns are those of every kind of event in the table, so an empty cell is no field.
		var e event
		e.addJSON(slices.DeleteFunc(row, func(cell bundle.Field) bool { return cell.Value == "" }))
		return e.emit(position, out)
	})
}
