package memory

import (
	"context"
	"strings"

	"exhibit/internal/base/lazyregexp"
	"exhibit/internal/evidence"
)

// colour is what a terminal's log, or grep, leaves in a text.
var colour = lazyregexp.New(`\x1b\[[0-9;]*[mK]`)

func withoutColour(line string) string {
	if !strings.Contains(line, "\x1b") {
		return line
	}
	return colour().ReplaceAllString(line, "")
}

func firstLines(f *evidence.File) []string {
	lines := evidence.FirstLines(f)
	for i := range lines {
		lines[i] = withoutColour(lines[i])
	}
	return lines
}

func eachLine(ctx context.Context, f *evidence.File, out *evidence.Sink, use func(n int, line string) error) error {
	isColoured := false
	return evidence.EachLine(ctx, f, out, func(n int, line string) error {
		plain := withoutColour(line)
		if len(plain) < len(line) && !isColoured { // so that the records are not taken to show all of the file
			isColoured = true
			out.Skipped++
		}
		if strings.TrimSpace(plain) == "" {
			return nil
		}
		return use(n, plain)
	})
}
