package linux

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"exhibit/internal/evidence"
)

const webSource = "web/webserver"

// accessReader reads the Common and Combined Log Formats of Apache, nginx and many others.
type accessReader struct{}

func (accessReader) Format() string { return "web access log" }

func (accessReader) Recognises(f *evidence.File) bool {
	return atLeastHalf(evidence.FirstLines(f), func(line string) bool {
		_, isRequest := parseRequest(new(evidence.Sink), "", line)
		return isRequest
	})
}

var errNotRequest = errors.New("it is cut short, or is not a request in this log's format")

func (accessReader) Read(ctx context.Context, f *evidence.File, out *evidence.Sink) error {
	return evidence.EachLineInStretches(ctx, f, out, func(out *evidence.Sink, position, line string) error {
		if r, isRequest := parseRequest(out, position, line); isRequest {
			return add(out, r)
		}
		out.Lose(position, errNotRequest)
		return nil
	})
}

// endOfQuoted returns the index of the first quotation mark that no backslash escapes, or the text's length.
func endOfQuoted(text string) int {
	for i := 0; i < len(text); i++ {
		switch text[i] {
		case '\\':
			i++
		case '"':
			return i
		}
	}
	return len(text)
}

func cutQuoted(text string) (value, rest string) {
	if !strings.HasPrefix(text, `"`) {
		return "", text
	}
	end := 1 + endOfQuoted(text[1:])
	return text[1:end], trimBlanks(text[min(end+1, len(text)):])
}

func orNone(value string) string {
	if value == "-" {
		return ""
	}
	return value
}

// parseRequest reads `[site ]client ident user [time] "request" status bytes[ "referrer" "agent"]…`. Escapes stay as they were logged.
func parseRequest(out *evidence.Sink, position, line string) (r evidence.Record, isRequest bool) {
	// The client chooses the user name, but cannot forge this mark, since a quotation mark in the name is escaped.
	end := strings.Index(line, `] "`)
	start := strings.LastIndex(line[:max(end, 0)], " [")
	if start < 0 {
		return r, false
	}
	when, after, isDated := cutStamp(line[start+2 : end])
	request, rest := cutQuoted(line[end+2:])
	status, rest := nextWord(rest)
	size, rest := nextWord(rest)
	site, client, forwarded, ident, user := splitClient(line[:start])
	if !isDated || when.year == 0 || after != "" || len(status) != 3 || !isNumber(status) || size != "-" && !isNumber(size) || user == "" {
		return r, false
	}
	referrer, rest := cutQuoted(rest)
	agent, rest := cutQuoted(rest)
	r = newRecord(KindRequest, position, webSource, 14)
	r.Put("Time", when.text)
	client, proxies, _ := strings.Cut(client, ",")
	putSource(&r, client)
	r.Put("Proxies", trimBlanks(proxies))
	r.Put("ForwardedFor", orNone(forwarded))
	r.Put("User", orNone(user))
	r.Put("Ident", orNone(ident))
	r.Put("cs-host", site)
	if method, target, found := strings.Cut(request, " "); found && method != "" && strings.Trim(method, "ABCDEFGHIJKLMNOPQRSTUVWXYZ-_") == "" {
		version := ""
		if at := strings.LastIndex(target, " HTTP/"); at >= 0 {
			target, version = target[:at], target[at+1:]
		}
		stem, query, _ := strings.Cut(target, "?")
		r.Put("cs-method", method)
		r.Put("Url", target)
		r.Put("cs-uri-stem", stem)
		r.Put("cs-uri-query", query)
		r.Put("cs-version", version)
	} else {
		r.Put("Request", orNone(request))
	}
	r.Put("sc-status", status)
	r.Put("sc-bytes", orNone(size))
	r.Put("cs-referer", orNone(referrer))
	r.Put("cs-user-agent", orNone(agent))
	r.Put("Rest", rest)
	when.date(out, &r, yearOfLine{})
	return r, true
}

// splitClient splits what comes before a request's time. The user is "" if the text is not the start of a request's
// line. A proxy may write a list of clients in the client's place, or write the forwarded addresses before the client,
// or after it in brackets.
func splitClient(text string) (site, client, forwarded, ident, user string) {
	if _, _, isDated := cutSyslogStamp(text); isDated {
		return "", "", "", "", ""
	}
	if first, rest := nextWord(text); !strings.HasPrefix(first, `"`) && !strings.HasSuffix(first, ",") && startsWithClient(rest) {
		site, text = first, rest
	}
	forwarded, text = cutQuoted(text)
	client, rest := nextWord(text)
	for strings.HasSuffix(client, ",") && rest != "" {
		_, rest = nextWord(rest)
		client = strings.TrimRight(text[:len(text)-len(rest)], " \t")
	}
	if list, after, found := strings.Cut(rest, ") "); found && rest[0] == '(' && strings.Contains(after, " ") {
		forwarded, rest = list[1:], after
	} else if strings.Contains(client, ",") && startsWithClient(rest) {
		forwarded = client
		client, rest = nextWord(rest)
	}
	ident, user = nextWord(rest)
	return site, client, forwarded, ident, user
}

// startsWithClient reports whether text has an address or a host's name, and two more words after it.
func startsWithClient(text string) bool {
	word, _ := nextWord(text)
	return strings.ContainsAny(word, ".:") && word[0] != '(' && strings.Count(text, " ") >= 2
}

// w3cReader reads the W3C's extended format, as IIS writes it. Its times are in UTC.
type w3cReader struct{}

func (w3cReader) Format() string { return "web access log (W3C)" }

const w3cFields = "#Fields:"

func (w3cReader) Recognises(f *evidence.File) bool {
	lines := evidence.FirstLines(f)
	return len(lines) > 0 && lines[0][0] == '#' && slices.ContainsFunc(lines, func(line string) bool {
		return strings.HasPrefix(line, w3cFields) && strings.Contains(line, "cs-uri")
	})
}

var w3cNames = map[string]string{
	"cs-username": "User", "s-ip": "DestinationIp", "s-port": "DestinationPort", "s-computername": "Computer",
	"cs(user-agent)": "cs-user-agent", "cs(referer)": "cs-referer", "cs(cookie)": "cs-cookie", "cs(host)": "cs-host",
}

// A w3cLayout is what the directives above a line say. A server writes them again when it restarts.
type w3cLayout struct {
	names []string
	date  string
}

func (w3cReader) Read(ctx context.Context, f *evidence.File, out *evidence.Sink) error {
	var layout w3cLayout
	g := grouper{out: out}
	return g.finish(eachLine(ctx, f, out, func(n int, text string) error {
		if text[0] != '#' {
			if g.use == nil {
				g.use = layout.add
			}
			return g.add("", line{position: evidence.Line(n), text: text})
		}
		g.send(len(g.waiting))
		g.use = nil
		out.Skipped++
		if names, found := strings.CutPrefix(text, w3cFields); found {
			layout.names = strings.Fields(names)
			for i, name := range layout.names {
				layout.names[i] = cmp.Or(w3cNames[strings.ToLower(name)], name)
			}
		} else if date, found := strings.CutPrefix(text, "#Date:"); found {
			layout.date, _ = nextWord(date)
		}
		return g.err
	}))
}

func (w w3cLayout) add(out *evidence.Sink, lines []line) error {
	cells := strings.Fields(lines[0].text)
	if len(cells) != len(w.names) {
		out.Lose(lines[0].position, fmt.Errorf("it has %d values, and #Fields names %d", len(cells), len(w.names)))
		return nil
	}
	cell := func(name string) string {
		if at := slices.Index(w.names, name); at >= 0 {
			return orNone(cells[at])
		}
		return ""
	}
	r := newRecord(KindRequest, lines[0].position, webSource, len(cells)+2)
	when := strings.TrimSpace(cmp.Or(cell("date"), w.date) + " " + cell("time"))
	r.Put("Time", when)
	putSource(&r, cell("c-ip"))
	url := cmp.Or(cell("cs-uri-stem"), cell("cs-uri"))
	if query := cell("cs-uri-query"); query != "" {
		url += "?" + query
	}
	r.Put("Url", url)
	for i, name := range w.names {
		if name != "date" && name != "time" && name != "c-ip" {
			r.Put(name, orNone(cells[i]))
		}
	}
	s, _, _ := cutStamp(when + "Z")
	s.text = when
	s.date(out, &r, yearOfLine{})
	return add(out, r)
}
