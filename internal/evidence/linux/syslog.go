package linux

import (
	"context"
	"errors"
	"slices"
	"strings"

	"exhibit/bundle"
	"exhibit/internal/evidence"
	"exhibit/internal/evidence/network"
)

var errZeros = errors.New("zeros stand where text was, as after a crash or a wiping")

// An entry is one message of a system's log, in whatever form that came.
type entry struct {
	position string
	stamp    stamp
	years    yearOfLine

	host, program, pid, message string
	// auditID is an audit event's serial number, if the log has that apart from the message.
	auditID string
	// more has the form's other fields.
	more []bundle.Field
}

type syslogReader struct{}

func (syslogReader) Format() string { return "syslog" }

func (syslogReader) Recognises(f *evidence.File) bool {
	lines := slices.DeleteFunc(evidence.FirstLines(f), isJournalNote)
	isSystems := false
	return atLeastHalf(lines, func(line string) bool {
		e, found := parseSyslog(strings.TrimLeft(line, "\x00"))
		// Many programs' own logs start with a date and two words. At least one line must have one of these signs of a
		// system's log.
		isSystems = isSystems || found && (e.stamp.lacksYear() || line[0] == '<' || e.pid != "" || e.program == "kernel" ||
			e.program == "sysmon" || programs[programName(e.program)] != nil || strings.Contains(e.message, "audit("))
		return found && e.program != ""
	}) && isSystems
}

// isJournalNote reports whether a line is one that journalctl prints between entries, such as the mark of a boot.
func isJournalNote(line string) bool {
	return strings.HasPrefix(line, "-- ") && strings.HasSuffix(line, " --")
}

func (syslogReader) Read(ctx context.Context, f *evidence.File, out *evidence.Sink) error {
	return textLog{cutSyslogStamp, auditKey, func(out *evidence.Sink, lines []line) error {
		entries := make([]entry, 0, 1)
		for _, l := range lines {
			if e, found := parseSyslog(l.text); found {
				e.position, e.years = l.position, l.years
				entries = append(entries, e)
			} else if err := addLine(out, l); err != nil { // such as the rest of a message with a line break
				return err
			}
		}
		return addEntries(out, entries)
	}}.read(ctx, f, out)
}

// cutPriority takes the <PRI> that starts a message as it is sent, and reports whether RFC 5424's version follows.
func cutPriority(line string) (priority, rest string, is5424 bool) {
	if !strings.HasPrefix(line, "<") {
		return "", line, false
	}
	if priority, rest, _ = strings.Cut(line[1:], ">"); len(priority) > 3 || !isNumber(priority) {
		return "", line, false
	}
	rest, is5424 = strings.CutPrefix(rest, "1 ")
	return priority, rest, is5424
}

func cutSyslogStamp(line string) (stamp, string, bool) {
	_, line, _ = cutPriority(line)
	return cutStamp(line)
}

func parseSyslog(line string) (e entry, found bool) {
	priority, rest, is5424 := cutPriority(line)
	if e.stamp, rest, found = cutStamp(rest); !found && !is5424 {
		return e, false
	} else if !found {
		e.stamp.text, rest = cutNillable(rest)
	}
	if priority != "" {
		e.more = append(e.more, bundle.Field{Name: "Priority", Value: bundle.Text(priority)})
	}
	if is5424 {
		return e, e.cutHeader5424(rest)
	}
	return e, strings.HasPrefix(rest, " ") && e.cutHeader(rest)
}

// levels start the messages of programs' own logs, where syslog has a host.
var levels = setOf("trace debug info notice warn warning err error fatal crit critical alert emerg severe")

// cutHeader takes "host program[pid]: message", in which the host or the program may be missing.
func (e *entry) cutHeader(text string) bool {
	host, rest := nextWord(text)
	if e.cutTag(host, rest) {
		return e.pid != "" || e.stamp.lacksYear()
	}
	if host == "" || host == "-" || strings.ContainsAny(host, `[]()<>{}"=,|`) || len(host) <= 8 && levels[strings.ToLower(host)] {
		return false
	}
	e.host, e.message = host, rest
	tag, rest := nextWord(rest)
	if _, level, found := strings.Cut(tag, "."); found && levels[level] { // BusyBox writes facility.level
		e.more = append(e.more, bundle.Field{Name: "Priority", Value: bundle.Text(tag)})
		e.message = rest
		tag, rest = nextWord(rest)
	}
	e.cutTag(tag, rest)
	return true
}

func (e *entry) cutTag(tag, message string) bool {
	tag, hasColon := strings.CutSuffix(tag, ":")
	program, pid, hasPID := strings.Cut(tag, "[")
	pid, isClosed := strings.CutSuffix(pid, "]")
	if program == "" || hasPID && (!isClosed || !isNumber(pid)) || !hasColon && !hasPID {
		return false
	}
	e.program, e.pid, e.message = program, pid, message
	return true
}

// cutNillable takes a word of RFC 5424's header, where a dash stands for none.
func cutNillable(text string) (word, rest string) {
	if word, rest = nextWord(text); word == "-" {
		word = ""
	}
	return word, rest
}

func (e *entry) cutHeader5424(text string) bool {
	var id string
	for _, part := range []*string{&e.host, &e.program, &e.pid, &id} {
		*part, text = cutNillable(text)
	}
	end := 0
	for end < len(text) && text[end] == '[' {
		for quoted := false; end < len(text) && (quoted || text[end] != ']'); end++ {
			switch text[end] {
			case '\\':
				end++
			case '"':
				quoted = !quoted
			}
		}
		end = min(end+1, len(text))
	}
	e.more = append(e.more, bundle.Field{Name: "MessageId", Value: bundle.Text(id)}, bundle.Field{Name: "StructuredData", Value: bundle.Text(text[:end])})
	if end == 0 {
		if !strings.HasPrefix(text, "-") {
			return false
		}
		end = 1
	}
	e.message = strings.TrimPrefix(trimBlanks(text[end:]), "\ufeff")
	return true
}

// addEntries makes records of a group of entries. The lines of one host's audit event become one record.
func addEntries(out *evidence.Sink, entries []entry) error {
	var events []auditEvent
	for i := range entries {
		e := &entries[i]
		part, isAudit := parseAudit(e)
		if !isAudit {
			if err := e.add(out); err != nil {
				return err
			}
			continue
		}
		at := slices.IndexFunc(events, func(event auditEvent) bool { return event.takes(&part) })
		if at < 0 {
			at, events = len(events), append(events, auditEvent{carrier: *e})
		}
		events[at].parts = append(events[at].parts, part)
	}
	for i := range events {
		if err := events[i].add(out); err != nil {
			return err
		}
	}
	return nil
}

func (e *entry) add(out *evidence.Sink) error {
	if isSysmon(e.message) {
		return addSysmon(out, e)
	}
	if isSuricatas, err := network.AddForwarded(out, e.position, e.message, func() []bundle.Field {
		var carrier evidence.Record
		e.putCarrier(&carrier)
		return carrier.Fields
	}); isSuricatas {
		return err
	}
	if r, isRequest := parseRequest(out, e.position, e.message); isRequest {
		r.Put("Computer", e.host)
		e.putCarrier(&r)
		return add(out, r)
	}
	p, source := programs[programName(e.program)], "linux/syslog"
	if p != nil {
		source = p.source
	} else if strings.HasPrefix(e.message, "pam_") {
		source = "linux/auth"
	}
	r := newRecord(KindEvent, e.position, source, 14+len(e.more))
	r.Put("Time", e.stamp.text)
	r.Put("Computer", e.host)
	r.Put("Program", e.program)
	r.Put("ProcessId", e.pid)
	if !p.explain(&r, e.message) && holdsExport(e.message) {
		out.Remove("Message")
	} else {
		r.Put("Message", e.message)
	}
	e.putMore(&r)
	e.stamp.date(out, &r, e.years)
	return add(out, r)
}

func (e *entry) putMore(r *evidence.Record) {
	for _, f := range e.more {
		r.Put(string(f.Name), string(f.Value))
	}
}

// putCarrier adds the syslog header around a message that is itself a line of another log, with a time of its own.
func (e *entry) putCarrier(r *evidence.Record) {
	r.Put("SyslogTime", e.stamp.text)
	if e.host != r.Value("Computer") {
		r.Put("SyslogHost", e.host)
	}
	r.Put("Program", e.program)
	r.Put("SyslogProcessId", e.pid)
	e.putMore(r)
}
