package windows

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"exhibit/internal/base/lazyregexp"
	"exhibit/internal/evidence"
)

// answerStart has the first names in an answer of Splunk's REST API, and in Plaso's one object.
var answerStart = lazyregexp.New(`\A\s*\{\s*"(preview|init_offset|messages|fields|event_0)"`)

// openAnswer opens two JSON objects that [evidence.EachObject] cannot. Splunk's may be a preview of the next, and names
// its columns in its own way. Plaso's has a member for each entry.
func openAnswer(f *evidence.File) container {
	if !answerStart().Match(evidence.Head(f.Text(), 1<<10)) {
		return nil
	}
	return func(ctx context.Context, f *evidence.File, out *evidence.Sink, use useRow) error {
		return eachRow(out, func(add func(string, []byte) error, lose func(string, error)) error {
			a := answer{ctx: ctx, text: io.LimitedReader{R: f.Text()}, add: add, lose: lose, out: out}
			return a.read()
		}, evidence.Flatten, use)
	}
}

// An answer is the state of reading such an object. Its rows are objects, or lists of cells under columns that were
// named earlier.
type answer struct {
	*jsontext.Decoder
	ctx  context.Context
	text io.LimitedReader
	add  func(position string, object []byte) error
	lose func(position string, cause error)
	out  *evidence.Sink

	// columns are JSON strings.
	columns          []string
	entries          int
	preview, hasRows bool
}

var errNoRows = errors.New("it has no list of rows")

func (a *answer) read() error {
	a.Decoder = jsontext.NewDecoder(&a.text, jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	// A file may hold several pages.
	for a.text.N = evidence.MaxEntry; a.PeekKind() == '{'; {
		a.preview = false
		if err := a.object(); err != nil {
			return a.explain(err)
		}
		if !a.hasRows {
			return errNoRows
		}
	}
	if _, err := a.ReadToken(); !errors.Is(err, io.EOF) {
		return a.explain(&jsontext.SyntacticError{})
	}
	return nil
}

func (a *answer) explain(err error) error {
	if syntax := new(jsontext.SyntacticError); errors.As(err, &syntax) {
		return fmt.Errorf("after entry %d it is cut short, is not well-formed JSON, or has an entry past the limit of %d MiB", a.entries, evidence.MaxEntry>>20)
	}
	return err
}

// each calls item for each member of the object, or item of the list, that comes next.
func (a *answer) each(item func() error) error {
	_, err := a.ReadToken()
	for err == nil && a.PeekKind() != '}' && a.PeekKind() != ']' {
		if a.text.N, err = evidence.MaxEntry, a.ctx.Err(); err == nil {
			err = item()
		}
	}
	if err == nil {
		_, err = a.ReadToken()
	}
	return err
}

func (a *answer) object() error {
	return a.each(func() error {
		token, err := a.ReadToken()
		if err != nil {
			return err
		}
		return a.member(token.String())
	})
}

func (a *answer) member(name string) error {
	switch kind := a.PeekKind(); {
	case kind == '{' && strings.HasPrefix(name, "event_"):
		a.hasRows = true
		return a.row()
	case kind == '[' && name == "fields":
		a.columns = nil
		return a.each(a.column)
	case kind == '[' && (name == "rows" || name == "results"):
		a.hasRows = true
		return a.each(a.row)
	}
	value, err := a.ReadValue()
	if name == "preview" {
		a.preview = string(value) == "true"
	}
	return err
}

func (a *answer) column() error {
	value, err := a.ReadValue()
	if err != nil {
		return err
	}
	if described, err := evidence.Flatten(value); err == nil {
		value, _ = jsontext.AppendQuote(nil, evidence.First(described, "name"))
	}
	if len(a.columns) == evidence.MaxFields {
		return errNoRows
	}
	a.columns = append(a.columns, string(value))
	return nil
}

// row reads one row, and passes it to add. A list of cells becomes an object with the columns' names.
func (a *answer) row() (err error) {
	var object []byte
	cells := len(a.columns)
	if a.PeekKind() == '[' {
		object, cells = []byte{'{'}, 0
		err = a.each(func() error {
			cell, err := a.ReadValue()
			if cells++; cells <= len(a.columns) && len(object) <= evidence.MaxEntry {
				object = append(append(append(append(object, a.columns[cells-1]...), ':'), cell...), ',')
			}
			return err
		})
		object[len(object)-1] = '}'
	} else {
		object, err = a.ReadValue()
	}
	if err != nil {
		return err
	}
	if a.preview { // it comes again as a final row
		a.out.Skipped++
		return nil
	}
	a.entries++
	switch position := "entry " + strconv.Itoa(a.entries); {
	case len(object) > evidence.MaxEntry:
		a.lose(position, evidence.ErrLong)
	case cells != len(a.columns):
		a.lose(position, fmt.Errorf("it has %d values for %d columns", cells, len(a.columns)))
	default:
		return a.add(position, object)
	}
	return nil
}
