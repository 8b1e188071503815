package linux

import (
	"cmp"
	"context"
	"strings"

	"exhibit/bundle"
	"exhibit/internal/evidence"
	"exhibit/internal/evidence/secret"
)

// A line is a line of text or an entry of JSON, not yet parsed, or else the cells of a row.
type line struct {
	position, text string
	years          yearOfLine
	cells          []bundle.Field
}

// A grouper brings together the lines that share a key, such as those of one audit event, even when other lines come
// between. It hands the groups over in stretches, in the order of their first lines.
type grouper struct {
	out *evidence.Sink
	use func(out *evidence.Sink, lines []line) error

	waiting []group
	// open has the index of each key's group, counted from the file's first group. sent counts the groups that were
	// handed over.
	open       map[string]int
	sent, size int
	err        error
}

type group struct {
	key   string
	lines []line
	size  int
}

const (
	stretchGroups, stretchBytes = 1024, 512 << 10
	// The latest openGroups groups wait for more lines, unless they pass openBytes.
	openGroups, openBytes = 128, 4 << 20
)

func (g *grouper) add(key string, l line) error {
	at, isOpen := g.open[key]
	if !isOpen {
		at, g.waiting = g.sent+len(g.waiting), append(g.waiting, group{key: key})
		if key != "" {
			if g.open == nil {
				g.open = map[string]int{}
			}
			g.open[key] = at
		}
	}
	own := &g.waiting[at-g.sent]
	own.lines, own.size, g.size = append(own.lines, l), own.size+len(l.text), g.size+len(l.text)
	switch ready := len(g.waiting) - openGroups; {
	case ready >= stretchGroups || ready >= openGroups && g.size > stretchBytes:
		g.send(ready)
	case g.size > openBytes:
		g.send((len(g.waiting) + 1) / 2)
	}
	return g.err
}

func (g *grouper) send(count int) {
	if count == 0 || g.err != nil {
		return
	}
	ready, use := g.waiting[:count], g.use
	g.waiting, g.sent = append(make([]group, 0, len(g.waiting)), g.waiting[count:]...), g.sent+count
	for _, gone := range ready {
		delete(g.open, gone.key)
		g.size -= gone.size
	}
	g.err = g.out.Stretch(func(out *evidence.Sink) error {
		for _, own := range ready {
			if err := use(out, own.lines); err != nil {
				return err
			}
		}
		return nil
	})
}

// finish hands over the last groups, even if the reading ended in an error.
func (g *grouper) finish(cause error) error {
	g.send(len(g.waiting))
	return cmp.Or(g.err, cause)
}

// A textLog says how the lines of a log are dated and grouped. Key may be nil.
type textLog struct {
	cutStamp func(line string) (stamp, string, bool)
	key      func(line string) string
	use      func(out *evidence.Sink, lines []line) error
}

func (t textLog) read(ctx context.Context, f *evidence.File, out *evidence.Sink) error {
	g := grouper{out: out, use: t.use}
	var years *calendar
	return g.finish(eachLine(ctx, f, out, func(n int, text string) (err error) {
		if years == nil {
			if s, _, _ := t.cutStamp(text); s.lacksYear() || s.mayLackOrder() {
				if years, err = readCalendar(ctx, f, out.Year, t.cutStamp); err != nil {
					return err
				}
			}
		}
		key := ""
		if t.key != nil {
			key = t.key(text)
		}
		return g.add(key, line{position: evidence.Line(n), text: text, years: years.at(n)})
	}))
}

// eachLine is [evidence.EachLine] without the bodies of private keys, and without
// the zeros that a crash, or a rotation under a writer, leaves between two lines.
func eachLine(ctx context.Context, f *evidence.File, out *evidence.Sink, use func(n int, line string) error) error {
	var keys secret.Blocks
	useUnlessKey := func(n int, line string) error {
		line, changed := keys.Without(line)
		if changed {
			out.Remove(secretsRemoved)
		}
		if line == "" {
			out.Skipped++
			return nil
		}
		return use(n, line)
	}
	return evidence.EachLine(ctx, f, out, func(n int, line string) error {
		if line[0] != 0 && !strings.Contains(line, "\x00\x00") {
			return useUnlessKey(n, line)
		}
		out.Lose(evidence.Line(n), errZeros)
		for _, piece := range []string{line[:strings.IndexByte(line, 0)], line[strings.LastIndexByte(line, 0)+1:]} {
			if strings.TrimSpace(piece) != "" {
				if err := useUnlessKey(n, piece); err != nil {
					return err
				}
			}
		}
		return nil
	})
}
