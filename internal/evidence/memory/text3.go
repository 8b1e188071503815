package memory

import (
	"context"
	"errors"
	"slices"
	"strings"

	"exhibit/internal/base/lazyregexp"
	"exhibit/internal/evidence"
)

// text3Reader reads Volatility 3's default output, which has tabs, and its "pretty" one, which has bars.
type text3Reader struct{}

func (text3Reader) Format() string { return "Volatility 3 output (text)" }

func (text3Reader) Recognises(f *evidence.File) bool {
	return slices.ContainsFunc(firstLines(f), func(line string) bool {
		columns, _ := header3(line)
		return columns != nil
	})
}

var headerStart = lazyregexp.New(`^[ |]*(PID|Offset\S*) *[\t|]`)

// header3 returns a known plugin's columns, and where their bars are if the output is "pretty".
func header3(line string) (columns []string, bars []int) {
	if !headerStart.MatchString(line) {
		return nil, nil
	}
	for at, r := range []rune(line) {
		if r == '|' {
			bars = append(bars, at)
		}
	}
	if columns = split3(strings.TrimRight(line, " \t"), bars, -1); findPlugin(columns) == nil {
		return nil, nil
	}
	return columns, bars
}

// split3 splits a row at its tabs or, in "pretty" output, where the header has its bars. A command line may hold a bar
// too.
func split3(line string, bars []int, n int) (cells []string) {
	if bars == nil {
		return strings.SplitN(strings.TrimLeft(line, "* "), "\t", n)
	}
	text := []rune(line)
	for i, at := range bars { // what is before the first only shows the depth
		if at >= len(text) || text[at] != '|' {
			return nil
		}
		end := len(text)
		if i+1 < len(bars) {
			end = min(end, bars[i+1])
		}
		cells = append(cells, strings.TrimSpace(string(text[at+1:end])))
	}
	return cells
}

var (
	// chatter is what Volatility prints around its tables.
	chatter = lazyregexp.New(`^\s*(Volatil(ity|e) .*Framework|Progress: |Formatting\.\.\.|(WARNING|INFO|ERROR|DEBUG) +volatility)`)
	// A row starts with a number, or with the stars that give its depth.
	rowStart = lazyregexp.New(`^(\*+ )?[0-9]+(\t|$)`)
	banner   = lazyregexp.New(`^Volatility 3 Framework`)
	hexdump  = lazyregexp.New(`^"?([0-9a-f]{2} ){8}`)
	disasm   = lazyregexp.New(`^"?0x[0-9a-f]+:\t`)
)

func (text3Reader) Read(ctx context.Context, f *evidence.File, out *evidence.Sink) error {
	p := parser3{block: block{out: out}}
	return errors.Join(eachLine(ctx, f, out, p.line), p.finish(nil))
}

type parser3 struct {
	block
	bars []int
}

func (p *parser3) line(n int, line string) error {
	if columns, bars := header3(line); columns != nil {
		p.bars = bars
		return p.finish(columns)
	}
	if banner.MatchString(line) || headerStart.MatchString(line) { // another plugin's output follows
		p.out.Skipped++
		return p.finish(nil)
	}
	if p.table == nil || chatter.MatchString(line) {
		p.outside(n, line)
		return nil
	}
	if p.bars == nil && p.goesOn(n, line) {
		return nil
	}
	cells := split3(line, p.bars, len(p.table.columns))
	malfind := p.table.kind == Region
	switch {
	case malfind && hexdump.MatchString(line):
		p.extend("Hexdump", strings.TrimSpace(line))
	case malfind && disasm.MatchString(line):
		p.extend("Disasm", line)
	case malfind && len(cells) == len(p.table.columns) && cells[0] == "": // "pretty" goes on within the columns
		p.extend("Hexdump", cells[len(cells)-2])
		p.extend("Disasm", cells[len(cells)-1])
	case p.bars != nil && len(cells) == len(p.table.columns) && cells[0] == "" && p.continues(n, strings.Join(cells, "")):
	// The last two cells of malfind's row start on the lines below.
	case len(cells) == len(p.table.columns) || malfind && len(cells) >= len(p.table.columns)-2 || p.bars == nil && p.endsInCommand(len(cells)):
		p.table.nested = p.table.nested || strings.HasPrefix(line, "**") || p.bars == nil && strings.HasPrefix(line, "* ")
		return p.start(n, zip(p.table.columns, cells))
	default:
		p.out.Lose(evidence.Line(n), errRow)
		return p.flush()
	}
	return nil
}

// endsInCommand reports whether a row of this many cells ends with pstree's command line, and so still lacks the path
// after it.
func (p *parser3) endsInCommand(cells int) bool {
	return cells == len(p.table.columns)-1 && p.table.columns[cells-1] == "Cmd"
}

// goesOn adds a line to a row that a line break in its command line has split, and reports whether it did.
func (p *parser3) goesOn(n int, line string) bool {
	switch {
	case p.row == nil || rowStart.MatchString(line):
		return false
	case !p.endsInCommand(len(p.row)):
		return p.table.name == "cmdline" && p.continues(n, line)
	}
	at := strings.LastIndexByte(line, '\t')
	if at < 0 {
		return p.continues(n, line)
	}
	if !p.continues(n, line[:at]) {
		return false
	}
	p.sure = len(p.rest)
	p.extend(p.table.columns[len(p.row)], line[at+1:])
	return true
}
