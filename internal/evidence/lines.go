package evidence

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"io"
	"strconv"
	"strings"
)

// Line is the position of a line, counted from 1.
func Line(n int) string { return "line " + strconv.Itoa(n) }

// EachLine calls use with each line that is not blank, without its line end. A line longer than MaxEntry is reported as
// lost.
func EachLine(ctx context.Context, f *File, out *Sink, use func(n int, line string) error) error {
	return eachLine(ctx, f, out.Lose, func(n int, line []byte) error { return use(n, string(line)) })
}

func eachLine(ctx context.Context, f *File, lose func(position string, cause error), use func(n int, line []byte) error) error {
	in := bufio.NewReaderSize(f.Text(), 64<<10)
	var text []byte
	for n := 1; ctx.Err() == nil; {
		part, err := in.ReadSlice('\n')
		if len(text) <= MaxEntry {
			text = append(text, part...)
		}
		if errors.Is(err, bufio.ErrBufferFull) {
			continue
		}
		if err != nil && !errors.Is(err, io.EOF) {
			return err
		}
		if len(text) > MaxEntry {
			lose(Line(n), ErrLong)
		} else if line := bytes.TrimRight(text, "\r\n\x1a"); len(bytes.TrimSpace(line)) > 0 {
			if err := use(n, line); err != nil {
				return err
			}
		}
		if err != nil {
			return nil
		}
		n, text = n+1, text[:0]
	}
	return ctx.Err()
}

// lineEnds turns carriage returns into line feeds, but only in a text whose first 64 KiB have no line feed. In any
// other text a carriage return stays a part of its line, so that one in a logged value cannot forge a line of the log.
type lineEnds struct {
	in               io.Reader
	decided, returns bool
}

func (l *lineEnds) Read(p []byte) (int, error) {
	n, err := l.in.Read(p)
	if !l.decided && bytes.IndexByte(bytes.TrimRight(p[:n], "\r\n"), '\n') < 0 && err == nil {
		start := bytes.NewBuffer(bytes.Clone(p[:n]))
		for err == nil && start.Len() < 64<<10 && bytes.IndexByte(bytes.TrimRight(start.Bytes(), "\r\n"), '\n') < 0 {
			_, err = io.CopyN(start, l.in, min(4<<10+int64(start.Len()), 64<<10-int64(start.Len())))
		}
		if err != nil && !errors.Is(err, io.EOF) {
			return 0, err
		}
		text := bytes.TrimRight(start.Bytes()[:min(start.Len(), 64<<10)], "\r\n")
		l.decided, l.returns = true, bytes.IndexByte(text, '\r') >= 0 && !bytes.ContainsAny(text, "\n\x00")
		l.in = io.MultiReader(start, l.in)
		return l.Read(p)
	}
	l.decided = true
	for i := 0; l.returns && i < n; i++ {
		if p[i] == '\r' {
			p[i] = '\n'
		}
	}
	return n, err
}

// FirstLines returns the lines at the start of a file that are not blank and hold no carriage return, 64 at most.
func FirstLines(f *File) (lines []string) {
	for line := range strings.Lines(string(Head(f.Text(), 64<<10))) {
		if line = strings.TrimRight(line, "\r\n\x1a"); strings.TrimSpace(line) != "" && !strings.Contains(line, "\r") && len(lines) < 64 {
			lines = append(lines, line)
		}
	}
	return lines
}
