package plain

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"exhibit/internal/evidence"
)

// A Known is the header of a table whose columns a reader knows by name.
type Known struct {
	header
	// places has each column's index under its folded name, and caches it under each name that was asked for. It is -1
	// if there is no such column.
	places map[string]int
	// needed is the column that every row has a value in.
	needed string
}

// Find looks in a file's first lines for a header that has all the columns, whatever their order, case and spacing, and
// returns nil if there is none. A row with no value in the first of the columns, such as a spreadsheet's totals, will
// be reported as lost.
func Find(lines []string, columns ...string) *Known {
	const mostTitles, longestHeader = 8, 4 << 10
	first := evidence.Fold(columns[0])
	for titles, line := range lines[:min(len(lines), mostTitles+1)] {
		if len(line) > longestHeader || !strings.Contains(evidence.Fold(line), first) {
			continue
		}
		for _, comma := range ",;\t|" {
			names, _ := split(line, comma)
			k := &Known{header{comma, names, titles}, map[string]int{}, columns[0]}
			for i, name := range slices.Backward(names) {
				k.places[evidence.Fold(name)] = i
			}
			if !slices.ContainsFunc(columns, func(column string) bool { return k.place(column) < 0 }) {
				return k
			}
		}
	}
	return nil
}

func (k *Known) place(column string) int {
	at, known := k.places[column]
	if !known {
		if at, known = k.places[evidence.Fold(column)]; !known {
			at = -1
		}
		k.places[column] = at
	}
	return at
}

// A Row is a row of a known table.
type Row struct {
	Position string
	table    *Known
	cells    []string
}

// Get returns a cell without the space around it, or "" if the table has no such column.
func (r Row) Get(column string) string {
	if at := r.table.place(column); at >= 0 {
		return strings.Trim(r.cells[at], " ")
	}
	return ""
}

// EachRow calls use with each row, and accounts for every other line.
func (k *Known) EachRow(ctx context.Context, f *evidence.File, out *evidence.Sink, use func(Row) error) error {
	return k.eachRow(ctx, f, out, func(position string, cells []string) error {
		row := Row{position, k, cells}
		if value := row.Get(k.needed); value == "" || value == "-" {
			out.Lose(position, fmt.Errorf("the row has no %s", k.needed))
			return nil
		}
		return use(row)
	})
}

// Has reports whether the table has the column.
func (r Row) Has(column string) bool { return r.table.place(column) >= 0 }
