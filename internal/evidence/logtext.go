package evidence

import (
	"errors"
	"strings"

	"exhibit/internal/base/lazyregexp"
	"exhibit/internal/evidence/coverage"
)

// WhyNotLines returns the reason why a text that no other reader took cannot be read line by line either, or nil. It
// looks only at the start of the file.
func WhyNotLines(f *File, size int64) error {
	start := string(Head(f.Text(), 64<<10))
	switch text := start[:min(len(start), 4<<10)]; {
	case brokenJSON.MatchString(text):
		return errors.New("it starts as JSON, but no entry in it is whole, well formed and within the limits")
	case size < 4<<10 && prose.MatchString(text) && !evidenceLike.MatchString(text):
		return errors.New(coverage.NoteReason)
	case IsText(text) && !isLog(start):
		return errNoLog
	}
	return nil
}

// NoLog is how the reason ends for a text that is not a log.
const NoLog = ", and it is not a log, since few of its first lines have a time"

var (
	errNoLog = errors.New("its format is not one that Exhibit reads" + NoLog)

	brokenJSON = lazyregexp.New(`^[\s\[]*\{\s*"`)
	prose      = lazyregexp.New(`^[\pL\pN\pP\s]*$`)
	// A number, a path, or a name with an ending.
	evidenceLike = lazyregexp.New(`\pN\pN|[/\\]|\.\pL`)

	// timeInLine finds what looks like a time, whether or not it can be read.
	timeInLine = lazyregexp.New(strings.Join([]string{
		`(^|[^\d:]|[^\da-fA-F:]:|\d{4}:)([01]?\d|2[0-3]):[0-5]\d:[0-6]\d($|[^\d:]|:\d{3}|:($|[^\da-fA-F]))`, // with seconds, but no piece of a MAC address
		`(\d[-/.]\d\d?[-/.]\d{2,4}|\d{4}[-/.]\d\d?[-/.]\d\d?|\d日|\b\d\d?/\d\d?|(?i:\b(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*)[-/., ]+\d{1,4}(,? \d{4})?)` +
			`([-T_@,;|\s]+| at )[0-2]?\d[:h][0-5]\d`, // after a date
		`\d{4}[-/.]\d\d[-/.]\d\d[-T_ ][0-2]\d[-._]?[0-5]\d|\d\d[-/.]\d\d[-/.]\d{4} [0-2]?\d\.[0-5]\d`, // with no colon
		`\b(19|20)\d\d[01]\d[0-3]\d[-T_ ]?[0-2]\d:?[0-5]\d(\d\d|\b)`,                                  // run together
		`^\W{0,2}1\d{9}(\d{3}){0,3}\b`,                                                                // a count since 1970
	}, "|"))
	commentLine = lazyregexp.New(`^\s*(#|;|//|/\*|\* |<!--)`)
	settingLine = lazyregexp.New(`^[-\s]*(export )?["'$]?[A-Za-z_][A-Za-z_.-]*["']?\s*[=:]`)
)

// IsText reports whether the start of a file is text, in any code page. Colour codes, form feeds and a stray control
// byte are allowed.
func IsText(head string) bool {
	controls := 0
	for _, c := range []byte(head) {
		if c < ' ' && !strings.ContainsRune("\t\n\r\f\b\x1a\x1b", rune(c)) {
			controls++
		}
	}
	return 200*controls <= len(head) && !strings.Contains(head[:min(len(head), 512)], "\x00") && !strings.HasPrefix(head, "%PDF-")
}

// isLog reports whether a fair share of the first lines have a time. Other text, such as a program's configuration, is
// not read, because it holds secrets in more forms than any pattern finds. Such text has a time here and there too. So
// a time in a comment does not count, and times in settings count only if there are many.
func isLog(start string) bool {
	const mostLines, longestLine = 256, 1 << 10
	var lines, entries, settings int
	startsWithEntry := false
	for line := range strings.Lines(start) {
		line = strings.TrimRight(line[:min(len(line), longestLine)], " \t\r\n\x1a")
		if line == "" || commentLine.MatchString(line) {
			continue
		}
		switch hasTime := timeInLine.MatchString(line); {
		case hasTime && !settingLine.MatchString(line):
			entries, startsWithEntry = entries+1, startsWithEntry || lines == 0
		case line[0] == ' ' || line[0] == '\t': // it goes on from the line before, as a stack trace does
			continue
		case hasTime:
			settings++
		}
		if lines++; lines == mostLines {
			break
		}
	}
	timed := entries + settings
	return (entries > 1 || startsWithEntry) && 10*entries >= lines || timed > 1 && 3*timed >= lines || timed == 1 && lines == 1
}
