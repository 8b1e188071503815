package windows

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"strconv"
	"strings"

	"exhibit/bundle"
	"exhibit/internal/base/lazyregexp"
	"exhibit/internal/evidence"
)

// between is what tools write around events in XML: a declaration, a root element, a banner or a count.
const between = `(?:\s|<\?xml[^>]*>|<!--[^>]*-->|</?[A-Za-z]\w*( xmlns[^>]*)?>|Record \d+|evtxexport \d+|\x1a)*`

var (
	xmlStart  = lazyregexp.New(`\A` + between + `<Event[\s>][^<]*<System[\s>]`)
	xmlFiller = lazyregexp.New(`\A` + between + `\z`)

	errStrayText = errors.New("it is not an event")
)

// openXML is for events one after another, as wevtutil writes them, or under one root, as Event Viewer does.
func openXML(f *evidence.File) container {
	if !xmlStart().Match(evidence.Head(f.Text(), 4<<10)) {
		return nil
	}
	return func(ctx context.Context, f *evidence.File, out *evidence.Sink, use useRow) error {
		return eachRow(out, func(add func(string, []byte) error, lose func(string, error)) error {
			return findXML(ctx, f, add, lose)
		},
			func(entry []byte) ([]bundle.Field, error) {
				return fields{{Name: "Xml", Value: bundle.Text(entry)}}, nil
			}, use)
	}
}

func findXML(ctx context.Context, f *evidence.File, add func(string, []byte) error, lose func(string, error)) error {
	const end, longestStart = "</Event>", 4 << 10
	pieces := bufio.NewScanner(f.Text())
	pieces.Buffer(make([]byte, 256<<10), evidence.MaxEntry)
	// Each piece runs up to the next event's start, so that one which is cut short is lost alone.
	from := 1
	pieces.Split(func(data []byte, atEnd bool) (int, []byte, error) {
		if next := eventStart(data[min(len(data), from):]); next >= 0 {
			next, from = next+from, 1
			return next, data[:next], nil
		}
		if atEnd && len(data) > 0 {
			return len(data), data, nil
		}
		from = max(len(data)-longestStart, 1) // so that a long event is not searched again and again
		return 0, nil, nil
	})
	n, roots := 0, 0
	for pieces.Scan() && ctx.Err() == nil {
		rest := pieces.Bytes()
		if eventStart(rest) == 0 {
			n++
			size := len(rest)
			if at := bytes.LastIndex(rest, []byte(end)); at >= 0 {
				size = at + len(end)
			}
			if err := add("event "+strconv.Itoa(n), rest[:size]); err != nil {
				return err
			}
			rest = rest[size:]
		}
		if len(bytes.TrimSpace(rest)) > 0 && !xmlFiller().Match(rest) {
			lose("after event "+strconv.Itoa(n), errStrayText)
		}
		roots += bytes.Count(rest, []byte("<Events")) - bytes.Count(rest, []byte("</Events"))
	}
	switch {
	case errors.Is(pieces.Err(), bufio.ErrTooLong):
		lose("from event "+strconv.Itoa(n+1)+" on", evidence.ErrLong)
	case pieces.Err() != nil:
		return pieces.Err()
	case roots > 0:
		lose("after event "+strconv.Itoa(n), errXML)
	}
	return ctx.Err()
}

// eventStart finds an Event element whose first child is System. Some events have another Event among their data.
func eventStart(data []byte) int {
	for from := 0; ; {
		at := bytes.Index(data[from:], []byte("<Event"))
		if at < 0 {
			return -1
		}
		from += at + len("<Event")
		if from < len(data) && (data[from] == '>' || data[from] <= ' ') {
			if child := bytes.IndexByte(data[from:], '<'); child >= 0 && bytes.HasPrefix(data[from+child:], []byte("<System")) {
				return from - len("<Event")
			}
		}
	}
}

// textForms are the exports in which an event is a run of lines. A line that matches first starts an event only if the
// next starts with second, since a message could have such a line too.
var textForms = []struct {
	first  lazyregexp.Regexp
	second string
	decode func(entry string) fields
}{
	{lazyregexp.New(`^Event\[\d+\]:?\s*$`), "  Log Name: ", wevtutilText},
	{lazyregexp.New(`^\d\d/\d\d/\d{4} \d\d:\d\d:\d\d(\.\d+)? [AP]M\s*$`), "LogName=", func(entry string) fields { return fields{{Name: "_raw", Value: bundle.Text(entry)}} }},
}

// openText is for wevtutil's /f:text, and Splunk's export of raw classic events.
func openText(f *evidence.File) container {
	lines := evidence.FirstLines(f)
	for _, form := range textForms {
		if len(lines) < 2 || !strings.HasPrefix(lines[1], form.second) || !form.first.MatchString(lines[0]) {
			continue
		}
		return func(ctx context.Context, f *evidence.File, out *evidence.Sink, use useRow) error {
			return eachRow(out, func(add func(string, []byte) error, lose func(string, error)) error {
				return findRuns(ctx, f, out, func(first []byte, second string) bool {
					return strings.HasPrefix(second, form.second) && form.first().Match(first)
				}, add, lose)
			}, func(entry []byte) ([]bundle.Field, error) { return form.decode(string(entry)), nil }, use)
		}
	}
	return nil
}

func findRuns(ctx context.Context, f *evidence.File, out *evidence.Sink, starts func(first []byte, second string) bool, add func(string, []byte) error, lose func(string, error)) error {
	var run, held []byte
	first, heldAt, last := 0, 0, 0
	keep := func() {
		if len(run) <= evidence.MaxEntry && heldAt > 0 {
			if len(run) == 0 {
				first, last = heldAt, heldAt
			}
			run, last = append(append(run, strings.Repeat("\n", min(heldAt-last, evidence.MaxEntry))...), held...), heldAt
		}
	}
	flush := func() (err error) {
		if len(run) > evidence.MaxEntry {
			lose(evidence.Line(first), evidence.ErrLong)
		} else if len(run) > 0 {
			err = add(evidence.Line(first), run)
		}
		run = run[:0]
		return err
	}
	err := evidence.EachLine(ctx, f, out, func(n int, line string) (err error) {
		if starts(held, line) {
			err = flush()
		}
		keep()
		held, heldAt = append(held[:0], line...), n
		return err
	})
	if err != nil {
		return err
	}
	keep()
	return flush()
}

func wevtutilText(entry string) (row fields) {
	head, message, _ := strings.Cut(entry, "\n  Description:")
	for line := range strings.Lines(head) {
		if name, value, ok := strings.Cut(line, ": "); ok && strings.HasPrefix(name, " ") {
			row.add(bundle.Text(strings.TrimSpace(name)), bundle.Text(strings.Trim(value, " \n\x00")))
		}
	}
	row.add("Message", bundle.Text(strings.Trim(message, " \n\x00")))
	// The time is local, although later versions put a Z after it.
	row.put(viewerTime, bundle.Text(strings.TrimSuffix(string(row.take("Date")), "Z")))
	return row.without("N/A")
}
