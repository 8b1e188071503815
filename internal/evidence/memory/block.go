package memory

import (
	"errors"
	"strings"

	"exhibit/bundle"
	"exhibit/internal/base/lazyregexp"
	"exhibit/internal/evidence"
)

// A block is a row of text output, from either version of Volatility, which later lines may add to.
type block struct {
	out   *evidence.Sink
	table *table
	first int
	row   []bundle.Field
	// rest has the further lines of the row's command line, and last is the number of the last of them. Only the first
	// sure of them are certain. The others follow a blank line, and count only if another row comes after them.
	rest       []string
	last, sure int
}

var looksLikeRow = lazyregexp.New(`^[. *]*(0x[0-9a-f]+[ :\t]|[0-9]+\t|\| +(0x)?[0-9a-f]+ \|)`)

// outside counts a line that belongs to no table: as lost if it looks like a row, and otherwise as skipped.
func (b *block) outside(n int, line string) {
	if looksLikeRow.MatchString(line) {
		b.out.Lose(evidence.Line(n), errRow)
	} else {
		b.out.Skipped++
	}
}

func (b *block) start(n int, row []bundle.Field) error {
	b.sure = len(b.rest)
	err := b.flush()
	b.first, b.last, b.row = n, n, row
	return err
}

// command returns the row's command line, or nil.
func (b *block) command() *bundle.Field {
	for i, f := range b.row {
		if f.Name == "Args" || f.Name == "Cmd" || f.Name == "CommandLine" {
			return &b.row[i]
		}
	}
	return nil
}

// continues adds a line to the row's command line, and reports whether it could. Volatility prints a line break in a
// command line as it is.
func (b *block) continues(n int, line string) bool {
	const longest = 1 << 15 // no command line has more characters
	if b.command() == nil || n-b.first > longest || n <= b.last {
		return false
	}
	isSure := b.sure == len(b.rest) && n == b.last+1
	if b.rest, b.last = append(b.rest, strings.Repeat("\n", n-b.last)+line), n; isSure {
		b.sure++
	}
	return true
}

// extend adds a field to the row, for a value that is on a line of its own.
func (b *block) extend(name, value string) {
	if b.row != nil && len(b.row) < evidence.MaxFields {
		b.row = append(b.row, field(name, value))
	}
}

func (b *block) flush() error {
	if b.sure > 0 {
		b.command().Value += bundle.Text(strings.Join(b.rest[:b.sure], ""))
	}
	if b.sure < len(b.rest) {
		b.out.Lose(evidence.Line(b.last), errRow)
	}
	b.rest, b.sure = nil, 0
	row := b.row
	if b.row = nil; row == nil {
		return nil
	}
	if last := len(b.table.columns) - 1; len(row) == last && row[last-1].Name == "Cmd" && row[0].Name == "PID" {
		b.out.Lose(evidence.Line(b.first), errRow) // the rest of it never came
		return nil
	}
	return b.table.add(evidence.Line(b.first), row)
}

// finish ends the table, and starts a new one if the columns are a known plugin's.
func (b *block) finish(columns []string) error {
	err := errors.Join(b.flush(), b.table.close())
	b.table = newTable(columns, b.out)
	return err
}
