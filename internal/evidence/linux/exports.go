package linux

import (
	"bytes"
	"context"
	"errors"
	"io"
	"slices"
	"strconv"
	"strings"
	"time"

	"exhibit/bundle"
	"exhibit/internal/evidence"
	"exhibit/internal/evidence/plain"
	"exhibit/internal/evidence/secret"
)

// An export is a system's log as JSON, with its times in UTC. The lists have the names that each part of an entry may
// have, the best first.
type export struct {
	format string
	// marks are the names that every entry has.
	marks                             []string
	time, host, program, pid, message []string
	// auditID names the field with an audit event's serial number, for messages that lack one.
	auditID string
	// spellsBytes is true if a value that is not text is a list of its bytes.
	spellsBytes bool
}

var (
	journal = &export{
		format: "systemd journal (JSON)", marks: []string{"__REALTIME_TIMESTAMP"},
		time: []string{"_SOURCE_REALTIME_TIMESTAMP", "__REALTIME_TIMESTAMP"}, host: []string{"_HOSTNAME"},
		program: []string{"SYSLOG_IDENTIFIER", "_COMM"}, pid: []string{"_PID", "SYSLOG_PID"}, message: []string{"MESSAGE"},
		auditID: "_AUDIT_ID", spellsBytes: true,
	}
	syslogTable = &export{
		format: "Azure Monitor's Syslog table (JSON)", marks: []string{"SyslogMessage", "TimeGenerated"},
		time: []string{"EventTime", "TimeGenerated"}, host: []string{"HostName", "Computer"},
		program: []string{"ProcessName"}, pid: []string{"ProcessID"}, message: []string{"SyslogMessage"},
	}
)

func (x *export) Format() string { return x.format }

func (x *export) Recognises(f *evidence.File) bool {
	return evidence.Peek(f, func(object []byte) bool {
		if !bytes.Contains(object, []byte(x.marks[0])) {
			return false
		}
		fields, _ := evidence.Flatten(object)
		return x.isEntry(fields)
	})
}

func (x *export) isEntry(fields []bundle.Field) bool {
	return !slices.ContainsFunc(x.marks, func(mark string) bool {
		return !slices.ContainsFunc(fields, func(f bundle.Field) bool { return string(f.Name) == mark })
	})
}

func (x *export) addGroup(out *evidence.Sink, lines []line) error {
	entries := make([]entry, 0, 1)
	for _, l := range lines {
		if e, err := x.parse(l); err != nil {
			out.Lose(l.position, err)
		} else {
			entries = append(entries, e)
		}
	}
	return addEntries(out, entries)
}

func (x *export) Read(ctx context.Context, f *evidence.File, out *evidence.Sink) error {
	g := grouper{out: out, use: x.addGroup}
	var keys secret.Blocks
	return g.finish(evidence.EachObject(ctx, f, out, func(position string, object []byte) error {
		l := line{position: position, text: string(object)}
		if keys.Watches(l.text) {
			if fields, err := evidence.Flatten(object); err == nil { // an error is met again when it is parsed
				maskKey(out, &keys, fields, x.message[0])
				l.cells = fields
			}
		}
		return g.add(x.key(l.text), l)
	}))
}

func (x *export) key(object string) string {
	if x.auditID != "" {
		if _, after, found := strings.Cut(object, x.auditID+`"`); found {
			return between(after, `"`, `"`)
		}
	}
	return auditKey(object)
}

func (x *export) parse(l line) (_ entry, err error) {
	fields := l.cells
	if fields == nil {
		if fields, err = evidence.Flatten([]byte(l.text)); err != nil {
			return entry{}, err
		}
	}
	if !x.isEntry(fields) {
		return entry{}, errors.New("it lacks " + strings.Join(x.marks, " or ") + ", so it is not of this log")
	}
	if x.spellsBytes {
		fields = joinBytes(fields)
	}
	take := func(names []string) string {
		for _, name := range names {
			if at := slices.IndexFunc(fields, func(f bundle.Field) bool { return string(f.Name) == name && f.Value != "" }); at >= 0 {
				value := fields[at].Value
				fields[at].Value = "" // so that it is not put twice
				return string(value)
			}
		}
		return ""
	}
	e := entry{position: l.position, host: take(x.host), program: take(x.program), pid: take(x.pid), message: trimBlanks(take(x.message)), more: fields}
	if x.auditID != "" {
		e.auditID = evidence.First(fields, x.auditID)
	}
	e.stamp, e.years = stamp{text: take(x.time), zone: time.UTC}, l.years
	return e, nil
}

// syslogTableCSV reads Azure Monitor's Syslog table as the portal saves it, with dates in the order of the browser's
// language.
type syslogTableCSV struct{}

func (syslogTableCSV) Format() string { return "Azure Monitor's Syslog table (CSV)" }

const inUTC = " [UTC]"

func (syslogTableCSV) Recognises(f *evidence.File) bool {
	if !bytes.Contains(evidence.Head(f.Text(), 4<<10), []byte(syslogTable.marks[0])) {
		return false
	}
	names := plain.Columns(f)
	return !slices.ContainsFunc(syslogTable.marks, func(mark string) bool { return !slices.Contains(names, mark) && !slices.Contains(names, mark+inUTC) })
}

func (syslogTableCSV) Read(ctx context.Context, f *evidence.File, out *evidence.Sink) error {
	eachRow := func(out *evidence.Sink, use func(position string, cells []bundle.Field) error) error {
		return plain.EachRow(ctx, f, out, func(position string, cells []bundle.Field) error {
			cells = slices.Clone(cells)
			for i, cell := range cells {
				cells[i].Name = bundle.Text(strings.TrimSuffix(string(cell.Name), inUTC))
			}
			return use(position, cells)
		})
	}
	var orders evidence.DateOrders
	// Any error is met again in the second pass, below.
	_ = eachRow(new(evidence.Sink), func(_ string, cells []bundle.Field) error {
		s := stamp{text: evidence.First(cells, syslogTable.time...)}
		if orders.Note(s.text); !s.mayLackOrder() || orders.Order() != evidence.EitherOrder {
			return io.EOF
		}
		return nil
	})
	g := grouper{out: out, use: syslogTable.addGroup}
	var keys secret.Blocks
	return g.finish(eachRow(out, func(position string, cells []bundle.Field) error {
		maskKey(out, &keys, cells, syslogTable.message[0])
		message := evidence.First(cells, syslogTable.message...)
		return g.add(auditKey(message), line{position, message, yearOfLine{order: orders.Order()}, cells})
	}))
}

// joinBytes turns back into text the list of numbers that the journal writes for a value with a control character. A
// repeated field is a list too, but is very unlikely to be all small numbers that include a control character's.
func joinBytes(fields []bundle.Field) []bundle.Field {
	joined := fields[:0]
	for start, end := 0, 0; start < len(fields); start = end {
		for end++; end < len(fields) && fields[end].Name == fields[start].Name; {
			end++
		}
		if text, isBytes := bytesOf(fields[start:end]); isBytes {
			joined = append(joined, bundle.Field{Name: fields[start].Name, Value: bundle.Text(text)})
		} else {
			joined = append(joined, fields[start:end]...)
		}
	}
	return joined
}

func bytesOf(list []bundle.Field) (text []byte, isBytes bool) {
	if len(list) < 2 || len(list) < 4 && list[0].Name != "MESSAGE" {
		return nil, false
	}
	for _, f := range list {
		c, err := strconv.ParseUint(string(f.Value), 10, 8)
		if err != nil {
			return nil, false
		}
		text, isBytes = append(text, byte(c)), isBytes || c < ' ' || c > '~'
	}
	return text, isBytes
}
