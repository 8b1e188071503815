package evidence

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"io"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"

	"exhibit/bundle"
	"exhibit/internal/base/lazyregexp"
)

// EachObject calls use with each entry of JSON lines, of a JSON array, of envelopes such as {"value": […]}, or of
// objects that follow one another. A damaged entry is reported to out, and reading goes on at the next line that starts
// an entry. The object's bytes are valid only until use returns.
func EachObject(ctx context.Context, f *File, out *Sink, use func(position string, object []byte) error) error {
	return eachObject(ctx, f, out, out.Lose, use)
}

func eachObject(ctx context.Context, f *File, out *Sink, lose func(position string, cause error), use func(position string, object []byte) error) error {
	s := splitter{file: f, out: out, in: bufio.NewReaderSize(f.Text(), 64<<10), report: lose, line: 1, blank: true, entryIndent: -1}
	for ctx.Err() == nil {
		c, ok := s.next()
		switch {
		case !ok:
			if len(s.lists) > 0 && !s.lost {
				s.lose(s.here(), errMalformed)
			}
			s.pages.tell(out, s.entries)
			return s.err
		case c <= ' ' && c != 0 || c == ',' || c == 0x1a: // DOS ends a text with 0x1a
		case c == '{' || c == '[' && s.columns() != nil:
			if position, whole := s.entry(c); whole {
				if err := use(position, s.text); err != nil {
					return err
				}
			}
		case c == '[' && len(s.lists) == 0 && s.listFollows():
			s.lists, s.entryIndent = append(s.lists, list{}), -1
		case c == ']' && len(s.lists) > 0:
			s.closeList()
		default:
			s.skipDamage()
		}
	}
	return ctx.Err()
}

// EachFlat is EachObject with the entries flattened.
func EachFlat(ctx context.Context, f *File, out *Sink, use func(position string, fields []bundle.Field) error) error {
	flat := flattening(func(_ *Sink, position string, fields []bundle.Field) error { return use(position, fields) })
	return EachObject(ctx, f, out, func(position string, object []byte) error { return flat(out, position, object) })
}

func flattening(use func(out *Sink, position string, fields []bundle.Field) error) func(*Sink, string, []byte) error {
	return func(out *Sink, position string, object []byte) error {
		fields, err := Flatten(object)
		if err != nil {
			out.Lose(position, err)
			return nil
		}
		return use(out, position, fields)
	}
}

var jsonStart = lazyregexp.New(`\A\s*[\[{]|\n\{\s*"`)

// MayBeJSON reports whether the file starts like JSON. A title or a cut line may come before the first entry.
func MayBeJSON(f *File) bool { return jsonStart().Match(Head(f.Text(), 64<<10)) }

// FirstObject returns the fields of the file's first whole entry, or nil if it is not JSON.
func FirstObject(f *File) (fields []bundle.Field) {
	Peek(f, func(object []byte) bool {
		fields, _ = Flatten(object)
		return len(fields) > 0
	})
	return fields
}

// Peek reports whether match accepts one of the first few entries of a JSON file.
func Peek(f *File, match func(object []byte) bool) (found bool) {
	if !MayBeJSON(f) {
		return false
	}
	start, tries := &File{io.NewSectionReader(f, 0, min(f.Size(), 2*MaxEntry))}, 0
	_ = EachObject(context.Background(), start, new(Sink), func(_ string, object []byte) error {
		if found, tries = match(object), tries+1; found || tries == 8 {
			return io.EOF
		}
		return nil
	})
	return found
}

// A splitter finds where entries begin and end, which a JSON decoder cannot do past an error.
type splitter struct {
	file *File
	in   *bufio.Reader
	// out is told when an envelope says that more exists, and report is called for each loss.
	out    *Sink
	report func(position string, cause error)
	err    error
	// indent counts the spaces that start the line, and blank is true while it has nothing else.
	line, indent int
	blank        bool
	// leads is true if the last byte was the first of its line that is not a space.
	leads bool
	// lists are the open lists of entries.
	lists []list
	// entryIndent is the indentation of the line on which the last entry began, or -1. entries counts the entries so
	// far.
	entryIndent, entries int
	// lined is true if the last sound entry stood on one line. lost is true if the last entry was damaged.
	lined, lost bool
	text, open  []byte
	// inner is where the latest object within the outermost begins in text.
	inner   int
	verdict verdict
	pages   pages
}

// A verdict says whether the object that is being scanned is an entry or an envelope. Each object is judged only once.
type verdict int

const (
	undecided verdict = iota
	isEntry
	isEnvelope
)

// columns returns the column names of the table whose rows are being read, or nil.
func (s *splitter) columns() [][]byte {
	if len(s.lists) == 0 {
		return nil
	}
	return s.lists[len(s.lists)-1].columns
}

func (s *splitter) next() (byte, bool) {
	c, err := s.in.ReadByte()
	switch {
	case err != nil:
		if !errors.Is(err, io.EOF) {
			s.err = err
		}
		return 0, false
	case c == '\n':
		s.line, s.indent, s.blank = s.line+1, 0, true
	case s.blank && (c == ' ' || c == '\t'):
		s.indent++
	default:
		s.leads, s.blank = s.blank, false
	}
	return c, true
}

// unread puts back the brace that startsEntry accepted.
func (s *splitter) unread() { _, s.blank = s.in.UnreadByte(), true }

func (s *splitter) startsEntry(c byte) bool { return c == '{' && s.leads && s.indent <= s.entryIndent }

func (s *splitter) here() string { return Line(s.line) }

func (s *splitter) lose(position string, cause error) {
	s.report(position, cause)
	s.lost = true
}

func (s *splitter) listFollows() bool {
	ahead, _ := s.in.Peek(256)
	ahead = bytes.TrimSpace(ahead)
	return len(ahead) == 0 || ahead[0] == '{' || ahead[0] == ']' || s.line == 1 && !s.restOfLineHasText()
}

func (s *splitter) restOfLineHasText() bool {
	ahead, _ := s.in.Peek(256)
	rest, _, _ := bytes.Cut(ahead, []byte("\n"))
	return len(bytes.TrimSpace(rest)) > 0
}

// skipDamage reports a loss, and moves on to the next entry. It never stops at a brace that is indented further than
// the entries are, since a nested object would then pass for an entry.
func (s *splitter) skipDamage() {
	if !s.lost || s.lined {
		s.lose(s.here(), errMalformed)
	}
	if s.entryIndent < 0 {
		s.entryIndent = s.indent
	}
	for c, ok := s.next(); ok; c, ok = s.next() {
		if s.startsEntry(c) {
			s.unread()
			return
		}
		if c == '\n' && s.lined && s.entryIndent == 0 && len(s.lists) == 0 {
			return // so that each bad line counts
		}
	}
}

// entry reads on from an opening brace, or the bracket of a row, and reports whether s.text is then a whole entry.
func (s *splitter) entry(c byte) (position string, whole bool) {
	first := s.line
	s.entryIndent, s.text, s.open = s.indent, append(s.text[:0], c), append(s.open[:0], c)
	s.verdict = undecided
	valid := c == '{' && s.takeLine()
	if !valid && s.scan() {
		return "", false
	}
	s.entries++
	position = Line(first)
	if oneLine := !bytes.Contains(bytes.TrimSpace(s.text), []byte("\n")); len(s.lists) > 0 || !oneLine {
		position = "entry " + strconv.Itoa(s.entries)
	}
	switch {
	case len(s.text) > MaxEntry:
		s.lose(position, ErrLong)
	case !valid && !jsontext.Value(s.text).IsValid(lenient...):
		s.lose(position, errMalformed)
	default:
		s.lined, s.lost = s.line == first, false
	}
	if c == '[' && !s.lost {
		if s.text, whole = appendRow(nil, s.columns(), s.text); !whole {
			s.lose(position, errors.New("the row does not have a cell for each column"))
		}
	}
	return position, !s.lost
}

// takeLine is the fast path, which spares most entries the scan. It takes the rest of the line if that is one
// well-formed entry.
func (s *splitter) takeLine() bool {
	if !s.leads || !s.lined {
		return false
	}
	ahead, _ := s.in.Peek(s.in.Buffered())
	rest, _, whole := bytes.Cut(ahead, []byte("\n"))
	if !whole {
		return false
	}
	rest = bytes.TrimRight(rest, ", \t\r")
	if s.text = append(s.text, rest...); mayBeEnvelope(s.text) || !jsontext.Value(s.text).IsValid(lenient...) {
		s.text = s.text[:1]
		return false
	}
	_, _ = s.in.Discard(len(rest)) // they are in the buffer
	return true
}

// scan reads to the entry's end or to the start of the next entry. If the object proves to be an envelope, scan stops
// inside its list and returns true.
func (s *splitter) scan() (entered bool) {
	var quoted, escaped, indented bool
	for last := byte('{'); len(s.open) > 0; {
		if quoted && !escaped {
			s.takePlain()
		}
		c, ok := s.next()
		if !ok {
			break
		}
		if !quoted && s.startsEntry(c) {
			// A brace here starts the next entry, unless the JSON has no indentation at all and this is an item of a
			// list.
			if inList := s.open[len(s.open)-1] == '[' && (last == '[' || last == ','); !inList || indented || s.lined {
				s.unread()
				break
			}
		}
		if len(s.text) <= MaxEntry {
			s.text = append(s.text, c)
		}
		switch {
		case c == '\n': // no string runs past its line
			quoted, escaped = false, false
		case quoted:
			quoted, escaped = escaped || c != '"', !escaped && c == '\\'
		case c > ' ':
			last, quoted, indented = c, c == '"', indented || s.indent > s.entryIndent
			if c == '[' && s.opensList() {
				return true
			}
			if c == '{' && len(s.open) == 1 {
				s.inner = len(s.text)
			}
			if (c == '{' || c == '[') && len(s.open) <= MaxEntry {
				s.open = append(s.open, c)
			} else if c == '}' || c == ']' {
				s.open = s.open[:len(s.open)-1]
			}
		}
	}
	return false
}

// takePlain copies a string's bytes in one step, up to the next quote, backslash or line feed.
func (s *splitter) takePlain() {
	ahead, _ := s.in.Peek(s.in.Buffered())
	n := 0
	for n < len(ahead) && ahead[n] != '"' && ahead[n] != '\\' && ahead[n] != '\n' {
		n++
	}
	if len(s.text) <= MaxEntry {
		s.text = append(s.text, ahead[:n]...)
	}
	_, _ = s.in.Discard(n) // they are in the buffer
}
