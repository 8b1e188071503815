package linux

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"exhibit/bundle"
	"exhibit/internal/evidence"
)

type auditReader struct{}

func (auditReader) Format() string { return "auditd log" }

func (auditReader) Recognises(f *evidence.File) bool {
	return atLeastHalf(slices.DeleteFunc(evidence.FirstLines(f), isSearchNote), func(line string) bool {
		_, isAudit := parseAudit(&entry{message: strings.TrimLeft(line, "\x00")})
		return isAudit
	})
}

// isSearchNote is true of what ausearch puts before each event.
func isSearchNote(line string) bool { return line == "----" || strings.HasPrefix(line, "time->") }

var errNotAudit = errors.New("it is not a line of an audit log")

func (auditReader) Read(ctx context.Context, f *evidence.File, out *evidence.Sink) error {
	return textLog{cutAuditStamp, auditKey, func(out *evidence.Sink, lines []line) error {
		entries := make([]entry, 0, len(lines))
		for _, l := range lines {
			e := entry{position: l.position, years: l.years, message: l.text}
			if _, isAudit := parseAudit(&e); isAudit {
				entries = append(entries, e)
			} else if !isSearchNote(l.text) {
				out.Lose(l.position, errNotAudit)
			}
		}
		return addEntries(out, entries)
	}}.read(ctx, f, out)
}

// cutAuditStamp finds a count since 1970, or the date that ausearch -i makes of it.
func cutAuditStamp(line string) (stamp, string, bool) {
	key := auditKey(line)
	return stamp{text: key[:max(strings.LastIndexByte(key, ':'), 0)]}, "", key != ""
}

// auditKey returns a key that the lines of one event share. It only brings lines together: parseAudit decides what they
// are.
func auditKey(line string) string { return between(line, "audit(", ")") }

// An auditPart is one line of an event.
type auditPart struct {
	host, kind, time, serial, body string
	// isPlain is true if ausearch or auoms has decoded the values already.
	isPlain bool
}

// parseAudit reads "[node=NAME ]type=KIND [msg=]audit(TIME:SERIAL): …", or the journal's "KIND …".
func parseAudit(e *entry) (p auditPart, isAudit bool) {
	text := e.message
	if p.host = e.host; e.program == "kernel" && strings.HasPrefix(text, "[") { // the time since the boot
		_, text, _ = strings.Cut(text, "] ")
	}
	text = strings.TrimPrefix(text, "audit: ")
	if rest, found := strings.CutPrefix(text, "node="); found {
		p.host, text = nextWord(rest)
	}
	rest, found := strings.CutPrefix(text, "type=")
	if !found {
		if e.program != "audit" {
			return p, false
		}
		p.kind, p.body = nextWord(text)
		p.serial = e.auditID
		return p, p.kind != "" && p.kind == strings.ToUpper(p.kind) && (p.body == "" || strings.Contains(p.body, "="))
	}
	p.kind, rest = nextWord(rest)
	rest, found = strings.CutPrefix(strings.TrimPrefix(rest, "msg="), "audit(")
	id, body, isClosed := strings.Cut(rest, ")")
	colon := strings.LastIndexByte(id, ':')
	if !found || !isClosed || colon < 1 || !isNumber(id[colon+1:]) {
		return p, false
	}
	p.kind, p.time, p.serial, p.body = cmp.Or(auditKinds[p.kind], p.kind), id[:colon], id[colon+1:], strings.TrimLeft(body, " :")
	p.isPlain = strings.Contains(p.time, " ") || strings.HasPrefix(p.kind, "AUOMS_")
	return p, true
}

// An auditEvent is the lines that have one host, time and serial number.
type auditEvent struct {
	carrier entry
	parts   []auditPart
}

func (a *auditEvent) takes(p *auditPart) bool {
	first := &a.parts[0]
	return p.serial != "" && p.serial == first.serial && p.time == first.time && p.host == first.host
}

func (a *auditEvent) has(kind string) bool {
	return slices.ContainsFunc(a.parts, func(p auditPart) bool { return p.kind == kind })
}

func (a *auditEvent) add(out *evidence.Sink) error {
	e, first := &a.carrier, &a.parts[0]
	room := 16 + len(e.more)
	for i := range a.parts {
		room += strings.Count(a.parts[i].body, "=") + 1
	}
	r := newRecord(KindEvent, e.position, "linux/auditd", min(room, evidence.MaxFields))
	r.Put("Time", cmp.Or(first.time, e.stamp.text))
	r.Put("Computer", first.host)
	r.Put("Serial", first.serial)
	var arguments argumentList
	runs := a.has("EXECVE")
	for i := range a.parts {
		p := &a.parts[i]
		r.Put("type", p.kind)
		p.eachPair(p.body, func(name, value string) {
			switch {
			case p.kind == "EXECVE" && isArgument(name):
				arguments.add(name, value)
			case p.kind == "SYSCALL" && runs && isArgument(name):
				// In a SYSCALL line, a0 and the rest are memory addresses. Rules mean the program's arguments by these
				// names.
				r.Put("syscall_"+name, value)
			case len(r.Fields) < evidence.MaxFields:
				r.Put(name, value)
			}
		})
	}
	if len(r.Fields) >= evidence.MaxFields {
		out.Lose(e.position, errors.New("its event has more values than the limit"))
	}
	putAuditCommon(&r, arguments.put(&r))
	if first.time == "" {
		e.putMore(&r)
		e.stamp.date(out, &r, e.years)
	} else {
		e.putCarrier(&r)
		(&stamp{text: first.time}).date(out, &r, e.years)
	}
	return add(out, r)
}

// An argumentList is a program's arguments. The kernel writes a long one in pieces, as a1[0] and a1[1].
type argumentList struct {
	names  []string
	pieces [][]string
}

func isArgument(name string) bool {
	name, _, _ = strings.Cut(name, "[")
	return strings.HasPrefix(name, "a") && isNumber(name[1:])
}

func (l *argumentList) add(name, value string) {
	name, _, isPiece := strings.Cut(name, "[")
	if last := len(l.names) - 1; isPiece && last >= 0 && l.names[last] == name {
		l.pieces[last] = append(l.pieces[last], value)
	} else {
		l.names, l.pieces = append(l.names, name), append(l.pieces, []string{value})
	}
}

// put adds the first arguments as fields, and returns the command line, which has all of them.
func (l *argumentList) put(r *evidence.Record) string {
	const mostNamed = 256
	all := make([]string, len(l.names))
	for i, name := range l.names {
		if all[i] = strings.Join(l.pieces[i], ""); i < mostNamed {
			r.Put(name, all[i])
		}
	}
	return strings.Join(all, " ")
}

var (
	auditActions = map[string]string{
		"USER_LOGIN": "logon", "USER_AUTH": "authenticate", "USER_START": "open-session", "USER_END": "close-session",
		"USER_CMD": "run", "EXECVE": "run", "AUOMS_EXECVE": "run", "ADD_USER": "add-user", "DEL_USER": "delete-user",
		"ADD_GROUP": "add-group", "DEL_GROUP": "delete-group", "USER_CHAUTHTOK": "change-password",
	}
	auditOutcomes = map[string]string{"yes": success, "success": success, "1": success, "no": failure, "failed": failure, "0": failure}
)

// putAuditCommon adds the fields that all logs share.
func putAuditCommon(r *evidence.Record, arguments string) {
	own := r.Fields
	first := func(names ...string) string { return evidence.First(own, names...) }
	if at := slices.IndexFunc(own, func(f bundle.Field) bool { return f.Name == "type" && auditActions[string(f.Value)] != "" }); at >= 0 {
		r.Put("Action", auditActions[string(own[at].Value)])
	}
	r.Put("Outcome", auditOutcomes[first("success", "res")])
	r.Put("User", first("UID", "user", "uid"))
	r.Put("TargetUserName", first("acct", "ID"))
	putSource(r, first("addr"))
	r.Put("ProcessId", first("pid"))
	r.Put("ParentProcessId", first("ppid"))
	r.Put("Image", first("exe"))
	r.Put("CommandLine", cmp.Or(arguments, first("cmdline", "cmd", "proctitle")))
	r.Put("CurrentDirectory", first("cwd"))
	r.Put("Path", pathOf(own))
	if first("SYSCALL") == "" {
		r.Put("SYSCALL", syscallName(first("arch"), first("syscall")))
	}
	putSocket(r, first("saddr"), r.Value("SYSCALL"))
}

// pathOf returns the first name that is the call's object, and not the folder that holds it.
func pathOf(fields []bundle.Field) (path string) {
	for _, f := range fields {
		switch {
		case f.Name == "name" && path == "" && f.Value != "(null)":
			path = string(f.Value)
		case f.Name != "nametype" && f.Name != "objtype":
		case f.Value == "PARENT":
			path = ""
		case path != "":
			return path
		}
	}
	return path
}
