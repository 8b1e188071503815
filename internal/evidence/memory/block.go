package memory

import (
	"errors"
	"strings"

	"exhibit/bundle"
	"exhibit/internal/base/lazyregexp"
	"exhibit/internal/evidence"
)

// A block is a row of either version's text output, which later lines may add to.
type block struct {
	out   *evidence.Sink
	table *table
	first int
	row   []bundle.Field
	// rest has the further lines of the row's command line, which end at the line last. Those from
	// sure on follow a blank one, and may be anything unless another row comes after them.
	rest       []string
	last, sure int
}

var looksLikeRow = lazyregexp.New(`^[. *]*(0x[0-9a-f]+[ :\t]|[0-9]+\t|\| +(0x)?[0-9a-f]+ \|)`)

// outside accounts for a line that belongs to no table.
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

// continues takes a line as more of the row's command line, if it can be. Volatility prints a line break in one as it is.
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

// extend repeats a field for each of its lines.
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

// finish ends the table, and starts one with the columns if they are a known plugin's.
func (b *block) finish(columns []string) error {
	err := errors.Join(b.flush(), b.table.close())
	b.table = newTable(columns, b.out)
	return err
}
