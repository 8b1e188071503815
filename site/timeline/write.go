package timeline

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"io"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"golang.org/x/sync/errgroup"

	"exhibit/bundle"
	"exhibit/internal/base/display"
	"exhibit/internal/evidence/artefact"
)

// An event is a moment as it is written. None of its text has a control character, or a byte that is not UTF-8.
type event struct {
	at time.Time
	// meaning says what happened at that time.
	meaning, message, dataType string
	tags                       []string
	// record is 0 for one that the case does not keep.
	record         int
	file, position string
	findings       []int
	// fields have their values as they are shown, and their names as they are in the record.
	fields []bundle.Field
}

const (
	timeLayout     = "2006-01-02T15:04:05.000000-07:00"
	longestMessage = 2000
)

// fill makes e the event for a moment of a record, and reuses its memory.
func (t *Timeline) fill(e *event, m moment, r *bundle.Record, findings []*bundle.Finding) {
	number := int(max(m.at, 0))
	*e = event{
		at: time.Unix(m.seconds, int64(m.nanoseconds)).UTC(), meaning: cmp.Or(meanings[r.Kind], artefact.TimeMeans[artefact.SourceOf(r)], "Event Time"),
		dataType: "exhibit:" + display.Visible(r.Kind),
		record:   number, position: display.Visible(r.Position), file: display.Visible(t.c.Intake.Sources[r.Source-1].File.Value.Name),
		findings: t.findings[number], fields: e.fields[:0],
	}
	if m.meaning != ownTime {
		e.meaning = fileTimes[m.meaning][1]
	}
	for _, n := range e.findings {
		e.tags = append(e.tags, string(findings[n-1].Weight()))
		for _, technique := range findings[n-1].Techniques {
			e.tags = append(e.tags, display.Visible(technique))
		}
	}
	slices.Sort(e.tags)
	e.tags = slices.Compact(e.tags)
	message := make([]byte, 0, 2*longestMessage)
	for _, f := range r.Fields {
		value := display.Visible(f.Value)
		if e.fields = append(e.fields, bundle.Field{Name: f.Name, Value: bundle.Text(value)}); len(message) < longestMessage {
			message = append(append(message, firstRunes(display.Visible(f.Name), 80)...), ": "...)
			message = append(append(message, firstRunes(value, 500)...), "; "...)
		}
	}
	e.message = string(bytes.TrimSuffix(message, []byte("; ")))
}

func firstRunes(text string, n int) string {
	if len(text) > n {
		for at := range text {
			if n--; n < 0 {
				return text[:at]
			}
		}
	}
	return text
}

// write has all cores turn the events into text, a few thousand at a time. Each worker makes its own writer of events.
func (t *Timeline) write(w io.Writer, newWriter func(*bytes.Buffer) func(*event) error) error {
	const share = 512
	findings, texts := t.c.Findings(), make([]bytes.Buffer, 4*runtime.GOMAXPROCS(0))
	for turn := range slices.Chunk(t.moments, share*len(texts)) {
		var workers errgroup.Group
		for i, own := range slices.Collect(slices.Chunk(turn, share)) {
			workers.Go(func() error {
				e, writeEvent := new(event), newWriter(&texts[i])
				for _, m := range own {
					r, err := t.record(m)
					if err == nil {
						t.fill(e, m, r, findings)
						err = writeEvent(e)
					}
					if err != nil {
						return err
					}
				}
				return nil
			})
		}
		err := workers.Wait()
		for i := 0; i < len(texts) && err == nil; i++ {
			_, err = texts[i].WriteTo(w)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// WriteJSON writes an event on each line. The record's fields stay apart, so that the evidence cannot
// take the place of a column: in "fields" if Timesketch has room for their names, and otherwise in "more_fields".
func (t *Timeline) WriteJSON(w io.Writer) error {
	mapped, err := t.mappedNames()
	if err != nil {
		return err
	}
	key := t.c.Key.String()
	return t.write(w, func(out *bytes.Buffer) func(*event) error {
		return func(e *event) error {
			b := e.at.AppendFormat(append(out.AvailableBuffer(), `{"datetime":"`...), timeLayout)
			b = strconv.AppendInt(append(b, `","timestamp":`...), e.at.UnixMicro(), 10)
			b = appendText(append(b, `,"timestamp_desc":`...), e.meaning)
			b = appendText(append(b, `,"message":`...), e.message)
			b = appendText(append(b, `,"data_type":`...), e.dataType)
			b = appendList(append(b, `,"tag":`...), e.tags, appendText)
			b = appendText(append(b, `,"case":`...), key)
			b = appendNumber(append(b, `,"record":`...), e.record)
			b = appendText(append(b, `,"source_file":`...), e.file)
			b = appendText(append(b, `,"position":`...), e.position)
			b = appendList(append(b, `,"findings":`...), e.findings, appendNumber)
			slices.SortStableFunc(e.fields, func(a, b bundle.Field) int { return strings.Compare(string(a.Name), string(b.Name)) })
			b, left := appendFields(append(b, `,"fields":`...), e.fields, mapped)
			if len(left) > 0 {
				more, _ := appendFields(nil, left, nil)
				b = appendText(append(b, `,"more_fields":`...), string(more))
			}
			_, err := out.Write(append(b, "}\n"...))
			return err
		}
	})
}

// mappedNames puts first the names of the first event, and then those of the records that findings quote.
func (t *Timeline) mappedNames() (map[bundle.Text]bool, error) {
	var first []*bundle.Record
	for i, m := range t.moments {
		if i == 0 || m.at > 0 && t.findings[int(m.at)] != nil {
			r, err := t.record(m)
			if err != nil {
				return nil, err
			}
			first = append(first, r)
		}
	}
	return t.names.choose(first), nil
}

// appendFields writes an object of sorted fields, with the values of a repeated name joined. Unless wanted is nil, it returns those that are not in it.
func appendFields(b []byte, fields []bundle.Field, wanted map[bundle.Text]bool) (_ []byte, left []bundle.Field) {
	b = append(b, '{')
	for i, f := range fields {
		switch {
		case wanted != nil && !wanted[f.Name]:
			left = append(left, f)
		case i > 0 && fields[i-1].Name == f.Name:
			b = append(appendEscaped(append(b[:len(b)-len(`",`)], "; "...), string(f.Value)), `",`...)
		default:
			b = append(appendText(append(appendText(b, display.Visible(f.Name)), ':'), string(f.Value)), ',')
		}
	}
	return append(bytes.TrimSuffix(b, []byte(",")), '}'), left
}

func appendText(b []byte, text string) []byte {
	return append(appendEscaped(append(b, '"'), text), '"')
}

// appendEscaped escapes only quotation marks and backslashes. That is enough for text from [display.Visible], which has no control character.
func appendEscaped(b []byte, text string) []byte {
	done := 0
	for i := range len(text) {
		if c := text[i]; c == '"' || c == '\\' {
			b, done = append(append(b, text[done:i]...), '\\'), i
		}
	}
	return append(b, text[done:]...)
}

func appendNumber(b []byte, n int) []byte { return strconv.AppendInt(b, int64(n), 10) }

func appendList[T any](b []byte, items []T, appendItem func([]byte, T) []byte) []byte {
	b = append(b, '[')
	for _, item := range items {
		b = append(appendItem(b, item), ',')
	}
	return append(bytes.TrimSuffix(b, []byte(",")), ']')
}

// WriteCSV leaves out the fields, whose start is in the message. Two columns have brackets for Timesketch's sake:
// it would read an empty cell as the tag "nan", and would take bare numbers for a numeric column and then refuse a list.
func (t *Timeline) WriteCSV(w io.Writer) error {
	if _, err := io.WriteString(w, "datetime,timestamp,timestamp_desc,message,data_type,tag,case,record,source_file,position,findings\n"); err != nil {
		return err
	}
	key := t.c.Key.String()
	return t.write(w, func(out *bytes.Buffer) func(*event) error {
		rows := csv.NewWriter(out)
		return func(e *event) error {
			findings := ""
			if len(e.findings) > 0 {
				findings = string(appendList(nil, e.findings, appendNumber))
			}
			return rows.WriteAll([][]string{{
				e.at.Format(timeLayout), strconv.FormatInt(e.at.UnixMicro(), 10), e.meaning, inert(e.message), e.dataType,
				cmp.Or(strings.Join(e.tags, ","), "[]"), key, strconv.Itoa(e.record), inert(e.file), inert(e.position), findings,
			}})
		}
	})
}

// inert keeps a spreadsheet from running a cell as a formula. In many locales a semicolon starts a new cell, so what follows one is guarded too.
func inert(cell string) string {
	var b strings.Builder
	done := 0
	for at := 0; at < len(cell); {
		if first, _ := utf8.DecodeRuneInString(strings.TrimLeft(cell[at:], ` "`)); strings.ContainsRune("=+-@＝＋－＠", first) {
			b.WriteString(cell[done:at])
			b.WriteByte('\'')
			done = at
		}
		next := strings.IndexByte(cell[at:], ';')
		if next < 0 {
			break
		}
		at += next + 1
	}
	if b.Len() == 0 {
		return cell
	}
	return b.String() + cell[done:]
}
