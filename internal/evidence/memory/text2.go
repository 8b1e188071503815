package memory

import (
	"context"
	"errors"
	"slices"
	"strings"

	"exhibit/bundle"
	"exhibit/internal/base/lazyregexp"
	"exhibit/internal/evidence"
)

// text2Reader reads Volatility 2's tables of fixed width, and the plugins that have a layout of their own.
type text2Reader struct{}

func (text2Reader) Format() string { return "Volatility 2 output (text)" }

var (
	rule          = lazyregexp.New(`^-+( -+)+ *$`)
	dashes        = lazyregexp.New(`-+`)
	netscanHeader = lazyregexp.New(`^Offset\(.\) +Proto +Local Address +Foreign Address`)
	netscanRow    = lazyregexp.New(`^(0x\w+) +((?:TCP|UDP)v[46]) +(\S+) +(\S+)(?: +([A-Z][A-Z_0-9]+))?(?: +(-?[0-9]+|-+)(?: +(.*?))??)?(?: +([0-9]{4}-[0-9]{2}-.*?))? *$`)
	processLine   = lazyregexp.New(`^(.*) pid: +([0-9]+) *$`)
	regionLine    = lazyregexp.New(`^Process: (.*) Pid: ([0-9]+) Address: (0x\w+)`)
	vadLine       = lazyregexp.New(`^Vad Tag: (.*?) +Protection: (.*?) *$`)
	dumpLine      = lazyregexp.New(`^0x[0-9a-f]+  (([0-9a-f]{2} ){8}.*)`)
	serviceLine   = lazyregexp.New(`^(Offset|Order|Start|Process ID|Service (?:Name|Type|State)|Display Name|Binary Path|ServiceDll|ImagePath|FailureCommand): ?(.*?) *$`)
	treeLine      = lazyregexp.New(`^ +(audit|cmd|path): ?(.*?) *$`)
	// aside matches the lines that may follow a process's: its service pack, or a note that its memory was paged out.
	aside = lazyregexp.New(`^(\*{20,}|Service Pack|Unable to read PEB|Note: use ldrmodules)`)

	netscanColumns = []string{"Offset", "Proto", "LocalAddr", "ForeignAddr", "State", "PID", "Owner", "Created"}
	cmdlineColumns = []string{"Process", "PID", "CommandLine"}
	regionColumns  = []string{"Process", "PID", "Address", "VadTag", "Protection"}
	serviceColumns = []string{"Offset", "Order", "ServiceName"}
)

func (text2Reader) Recognises(f *evidence.File) bool {
	lines := firstLines(f)
	for i := 1; i < len(lines); i++ {
		above, line := lines[i-1], lines[i]
		if rule.MatchString(line) && findPlugin(cut(above, dashes().FindAllStringIndex(line, -1))) != nil ||
			netscanHeader.MatchString(above) || regionLine.MatchString(above) && vadLine.MatchString(line) ||
			processLine.MatchString(above) && strings.HasPrefix(line, "Command line :") ||
			strings.HasPrefix(above, "Offset: 0x") && strings.HasPrefix(line, "Order: ") {
			return true
		}
	}
	return false
}

// cut splits a line into cells by the spans of the dashes under the header. A value too wide for its column pushes the
// rest along.
func cut(line string, spans [][]int) []string {
	cells, shift := make([]string, len(spans)), 0
	for i, span := range spans {
		start, end := min(span[0]+shift, len(line)), min(span[1]+shift, len(line))
		for ; end < len(line) && (line[end] != ' ' || i == len(spans)-1); end++ {
			shift++
		}
		cells[i] = strings.TrimSpace(line[start:end])
	}
	return cells
}

func (text2Reader) Read(ctx context.Context, f *evidence.File, out *evidence.Sink) error {
	p := parser2{block: block{out: out}}
	err := eachLine(ctx, f, out, p.line)
	p.settle()
	return errors.Join(err, p.finish(nil))
}

type parser2 struct {
	block
	// spans are the columns of the current table, if it has a line of dashes under its header.
	spans [][]int
	// owner is the process that a table of modules belongs to.
	owner []bundle.Field
	// doubt is a line that is a header if a line of dashes follows it, and otherwise a stray line.
	doubt     string
	doubtLine int
}

func (p *parser2) settle() {
	switch {
	case p.doubt == "":
	case p.table == nil:
		p.outside(p.doubtLine, p.doubt)
	case p.in("cmdline") && !looksLikeRow.MatchString(p.doubt) && p.continues(p.doubtLine, p.doubt):
	default:
		p.out.Lose(evidence.Line(p.doubtLine), errRow)
	}
	p.doubt = ""
}

func (p *parser2) in(name string) bool { return p.table != nil && p.table.name == name }

func (p *parser2) open(n int, columns []string, row []bundle.Field) error {
	p.spans = nil
	return errors.Join(p.finish(columns), p.start(n, row))
}

func (p *parser2) line(n int, line string) error {
	if rule.MatchString(line) {
		spans := dashes().FindAllStringIndex(line, -1)
		err := p.finish(cut(p.doubt, spans))
		p.spans, p.doubt = spans, ""
		return err
	}
	p.settle()
	if m := processLine().FindStringSubmatch(line); m != nil && !looksLikeRow.MatchString(line) && !strings.HasPrefix(line, "Command line :") {
		p.owner = zip(cmdlineColumns, m[1:])
		return p.open(n, cmdlineColumns, slices.Clone(p.owner))
	}
	if m := regionLine().FindStringSubmatch(line); m != nil {
		return p.open(n, regionColumns, zip(regionColumns, m[1:]))
	}
	if m := serviceLine().FindStringSubmatch(line); m != nil && m[1] == "Offset" {
		return p.open(n, serviceColumns, zip(serviceColumns, m[2:]))
	} else if m != nil && p.in("svcscan") {
		p.extend(m[1], m[2])
		return nil
	}
	switch {
	case netscanHeader.MatchString(line):
		return p.open(n, netscanColumns, nil)
	case p.in("cmdline") && strings.HasPrefix(line, "********************"): // the next process follows
		p.out.Skipped++
		return p.start(n, nil)
	case chatter.MatchString(line) || aside.MatchString(line):
		p.out.Skipped++
	case p.in("netscan") && netscanRow.MatchString(line):
		return p.start(n, zip(netscanColumns, netscanRow().FindStringSubmatch(line)[1:]))
	case p.in("cmdline") && strings.HasPrefix(line, "Command line :"):
		p.extend("CommandLine", strings.TrimPrefix(line[len("Command line :"):], " "))
		p.last = n
	case p.in("pstree") && treeLine.MatchString(line):
		m := treeLine().FindStringSubmatch(line)
		p.extend(strings.ToUpper(m[1][:1])+m[1][1:], m[2])
	case p.in("malfind") && p.regionDetail(line):
	case p.table != nil && p.spans != nil && looksLikeRow.MatchString(line):
		row := zip(p.table.columns, cut(line, p.spans))
		if endsEarly(row) {
			p.out.Lose(evidence.Line(n), errRow)
			return p.flush()
		}
		if p.in("dlllist") {
			row = slices.Concat(p.owner, row)
		}
		return p.start(n, row)
	default:
		p.doubt, p.doubtLine = line, n
	}
	return nil
}

// endsEarly reports whether a row was cut off before the last cell that is never blank.
func endsEarly(row []bundle.Field) bool {
	for _, f := range slices.Backward(row) {
		if f.Value != "" || !mayBeBlank.MatchString(string(f.Name)) {
			return f.Value == ""
		}
	}
	return false
}

var mayBeBlank = lazyregexp.New(`(?i)time|start|exit|path`)

func (p *parser2) regionDetail(line string) bool {
	if m := vadLine().FindStringSubmatch(line); m != nil {
		p.extend("VadTag", m[1])
		p.extend("Protection", m[2])
	} else if flags, found := strings.CutPrefix(line, "Flags: "); found {
		p.extend("Flags", flags)
	} else if m := dumpLine().FindStringSubmatch(line); m != nil {
		p.extend("Hexdump", m[1])
	} else if strings.HasPrefix(line, "0x") {
		p.extend("Disasm", line)
	} else {
		return false
	}
	return true
}
