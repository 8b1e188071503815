// Package linux reads a Linux host's logs and the files that start its programs, web
// servers' access logs, and last of all any other log, by lines.
package linux

import (
	"net/netip"
	"strings"

	"exhibit/bundle"
	"exhibit/internal/base/letters"
	"exhibit/internal/evidence"
	"exhibit/internal/evidence/coverage"
	"exhibit/internal/evidence/secret"
)

// The kinds of record. Each starts with the field LogSource.
const (
	KindEvent   = coverage.LinuxEvent
	KindRequest = "web-request"
	KindLine    = "log-line"
)

// Readers are those of this package.
var Readers = evidence.Register(map[evidence.Priority]evidence.Reader{
	evidence.Binary + 10:   loginsReader{},
	evidence.Binary + 11:   secretsReader{},
	evidence.Reports + 50:  journal,
	evidence.Reports + 51:  syslogTable,
	evidence.Reports + 52:  auditReader{},
	evidence.Reports + 53:  syslogReader{},
	evidence.Reports + 54:  accessReader{},
	evidence.Reports + 55:  w3cReader{},
	evidence.Reports + 56:  keysReader{},
	evidence.Reports + 57:  unitReader{},
	evidence.Reports + 58:  cronReader{},
	evidence.Reports + 59:  historyReader{},
	evidence.Reports + 60:  syslogTableCSV{},
	evidence.Anything + 10: textReader{},
})

// newRecord starts a record, with capacity for room fields.
func newRecord(kind, position, source string, room int) evidence.Record {
	r := evidence.NewRecord(kind, position)
	r.Fields = make([]bundle.Field, 0, room)
	r.Put("LogSource", source)
	return r
}

// add masks the secrets in a record, and gives it to the sink. Every record leaves this package through add.
func add(out *evidence.Sink, r evidence.Record) error {
	for i, f := range r.Fields {
		if value, changed := secret.Without(string(f.Value)); changed {
			r.Fields[i].Value = bundle.Text(value)
			out.Remove(secretsRemoved)
		}
	}
	return out.Add(r)
}

// putSource adds where a connection came from, which programs give as an address or as a name.
func putSource(r *evidence.Record, from string) {
	if from == "" || from == "?" || from == "-" {
		return
	}
	if _, err := netip.ParseAddr(from); err != nil {
		r.Put("SourceHostname", from)
	} else if v4, mapped := strings.CutPrefix(from, "::ffff:"); mapped && strings.Contains(v4, ".") {
		r.Put("SourceIp", v4)
	} else {
		r.Put("SourceIp", from)
	}
}

// atLeastHalf reports whether is accepts at least half of the lines, and at least one.
func atLeastHalf(lines []string, is func(line string) bool) bool {
	n := 0
	for _, line := range lines {
		if is(line) {
			n++
		}
	}
	return n > 0 && 2*n >= len(lines)
}

// digitsAt counts the digits that start text.
func digitsAt(text string) (n int) {
	for n < len(text) && letters.IsDigit(text[n]) {
		n++
	}
	return n
}

func isNumber(text string) bool { return text != "" && digitsAt(text) == len(text) }

// between returns what follows the first open, up to the next end, or "".
func between(text, open, end string) string {
	_, rest, _ := strings.Cut(text, open)
	if inner, _, found := strings.Cut(rest, end); found {
		return inner
	}
	return ""
}

// nextWord cuts off the first word, and the blanks around it.
func nextWord(text string) (word, rest string) {
	text = trimBlanks(text)
	for i := range len(text) {
		if text[i] == ' ' || text[i] == '\t' {
			return text[:i], trimBlanks(text[i:])
		}
	}
	return text, ""
}

func trimBlanks(text string) string {
	for text != "" && (text[0] == ' ' || text[0] == '\t') {
		text = text[1:]
	}
	return text
}

func setOf(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}
