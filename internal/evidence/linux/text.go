package linux

import (
	"context"
	"errors"
	"slices"
	"strings"

	"exhibit/internal/base/lazyregexp"
	"exhibit/internal/evidence"
	"exhibit/internal/evidence/grade"
	"exhibit/internal/evidence/secret"
)

// textReader gives a record for each line of any log that no other reader knows.
type textReader struct{}

func (textReader) Format() string { return "text lines" }

func (textReader) Recognises(f *evidence.File) bool {
	head := string(evidence.Head(f.Text(), 4<<10))
	if !evidence.IsText(head) || evidence.WhyNotLines(f, f.Size()) != nil {
		return false
	}
	lines := evidence.FirstLines(f)
	return len(lines) > 0 && !slices.ContainsFunc(lines, hasGradeCell) && !grade.Marked(strings.NewReader(head))
}

// hasGradeCell reports whether a line has a cell with an analyst's grade. That shows a piece of an export's table which
// has lost its header, and with it all other signs.
func hasGradeCell(line string) bool {
	return slices.ContainsFunc(strings.FieldsFunc(line, func(c rune) bool { return strings.ContainsRune(`,;|"<>`+"\t", c) }), grade.IsGrade)
}

// holdsExport reports whether a message carries a piece of an incident export, as when one is forwarded by syslog.
func holdsExport(message string) bool {
	return (strings.Contains(message, "ncident") || strings.Contains(message, "finding_info") || strings.Contains(message, "graph.security")) &&
		grade.Marked(strings.NewReader(message))
}

var errAnswers = errors.New("it names a grade or shows signs of an incident export, so its lines may hold an analyst's answers")

func (textReader) Read(ctx context.Context, f *evidence.File, out *evidence.Sink) error {
	// Lines have no field names by which to find and remove the answers, so none of such a file is read.
	if grade.MarkedOrNamed(f.Text()) {
		return errAnswers
	}
	return textLog{cutStamp: cutLineStamp, use: func(out *evidence.Sink, lines []line) error {
		if strings.Contains(lines[0].text, "\x00") { // as in a script that carries a program
			out.Lose(lines[0].position, errors.New("it is not text"))
			return nil
		}
		return addLine(out, lines[0])
	}}.read(ctx, f, out)
}

// otherDate is a date with its year last, which the sink may or may not be able to read.
var otherDate = lazyregexp.New(`^\d\d?[-/.]\d\d?[-/.]\d{4},? \d\d?:\d\d:\d\d([.,]\d+)?`)

func cutLineStamp(line string) (stamp, string, bool) {
	line = strings.TrimPrefix(line, "[")
	s, rest, found := cutStamp(line)
	if digits := digitsAt(line); !found && 1 <= digits && digits <= 2 {
		if date := otherDate().FindString(line); date != "" {
			rest, _ = cutNames(line[len(date):])
			rest = new(stamp).cutZone(rest)
			return stamp{text: line[:len(line)-len(rest)]}, rest, true
		}
	}
	return s, rest, found
}

func addLine(out *evidence.Sink, l line) error {
	r := newRecord(KindLine, l.position, "text/line", 4)
	s, _, isDated := cutLineStamp(l.text)
	r.Put("Time", s.text)
	switch {
	case isDated:
		r.Put("Message", l.text)
		s.date(out, &r, l.years)
	case holdsExport(l.text):
		out.Remove("Message")
	case strings.Count(l.text, ":") >= 4 && len(l.text) < 1<<10 && passwordLine.MatchString(l.text):
		name, _, _ := strings.Cut(l.text, ":")
		r.Put("Message", name+":"+secret.Mask)
		out.Remove(secretsRemoved)
	default:
		r.Put("Message", l.text)
	}
	return add(out, r)
}
