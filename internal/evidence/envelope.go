package evidence

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// An envelope is an object that only carries a list of entries, as an API's page does. Taken for
// an entry, it would make one record of thousands; and an entry that was taken for an envelope
// would lose its own fields. So an object is opened in two cases:
//
//   - it has nothing but lists with known names, and annotations;
//   - it is all that the file holds, and has one list. Either the rest is annotations, or the
//     list's name is known and nothing beside it shows that the object is an event itself.

// A role is what the name of an object's member says about its value. Case is ignored.
type role int

const (
	unknownRole role = iota
	entryList
	// eventList is a name for a list of entries that single events also use for a list of their own parts.
	eventList
	// wrapper may be a list of entries, or an object around one.
	wrapper
	ownToEvent
	// The roles from here on are annotations: what an envelope says about its list.
	remark
	nextPage
	totalCount
	cutShort
)

var roles = func() map[string]role {
	all := map[string]role{}
	for r, names := range map[role]string{
		entryList:  "value records items findings entries logevents results logs activities incidents tables rows",
		eventList:  "events",
		wrapper:    "hits data result body",
		ownToEvent: "id uuid time timestamp @timestamp ts date datetime",
		remark: `count kind etag name columns schema stats statistics responsemetadata searchedlogstreams nextforwardtoken nextbackwardtoken
			took _shards max_score _scroll_id pit_id preview init_offset post_process_count messages fields highlighted
			messagetype owner loggroup logstream subscriptionfilters`,
		nextPage: `@odata.nextlink odata.nextlink nextlink nexttoken next_token nextpagetoken next_page_token nextmarker nextpageuri
			continuationtoken $skiptoken skiptoken next nextcursor next_cursor`,
		totalCount: "@odata.count total totalcount total_count totalrecords",
		cutShort:   "has_more hasmore istruncated resulttruncated timed_out terminated_early error",
	} {
		for name := range strings.FieldsSeq(names) {
			all[name] = r
		}
	}
	return all
}()

func roleOf(name string) role {
	r := roles[strings.ToLower(name)]
	// OData's annotations have a namespace, as in "@microsoft.graph.tips".
	if _, term, _ := strings.Cut(name, "@"); r == unknownRole && strings.Contains(term, ".") || strings.HasPrefix(name, "odata.") && r != nextPage {
		return remark
	}
	return r
}

func (r role) isList() bool { return entryList <= r && r <= wrapper }

func (r role) isAnnotation() bool { return r >= remark }

// An outline sums up an object's members by their roles, as far as the object could be read.
type outline struct {
	// lists has the role of each list of objects, and others that of each other member that is no annotation and not null.
	lists, others []role
	annotations   []annotation
	// ended is true if the object's end was reached, and alone if nothing follows it.
	ended, alone bool
}

type annotation struct {
	name  string
	value jsontext.Value
}

func outlineOf(text io.Reader) (o outline) {
	d := jsontext.NewDecoder(text, lenient...)
	if o.ended = d.PeekKind() == '{' && o.addMembers(d) == nil; o.ended {
		_, err := d.ReadToken()
		o.alone = errors.Is(err, io.EOF)
	}
	return o
}

func (o *outline) addMembers(d *jsontext.Decoder) error {
	_, err := d.ReadToken()
	for err == nil && d.PeekKind() != '}' {
		var name jsontext.Token
		if name, err = d.ReadToken(); err == nil {
			err = o.addMember(d, name.String())
		}
	}
	if err == nil {
		_, err = d.ReadToken()
	}
	return err
}

func (o *outline) addMember(d *jsontext.Decoder, name string) error {
	switch r, kind := roleOf(name), d.PeekKind(); {
	case r.isAnnotation():
		value, err := d.ReadValue()
		o.annotations = append(o.annotations, annotation{name, value.Clone()})
		return err
	case r == wrapper && kind == '{' && d.StackDepth() == 1:
		return o.addMembers(d)
	case kind == '[':
		_, err := d.ReadToken()
		if first := d.PeekKind(); first == '{' || r.isList() && (first == ']' || first == '[' || first == 0) {
			o.lists = append(o.lists, r)
		} else {
			o.others = append(o.others, r)
		}
		for err == nil && d.PeekKind() != ']' {
			err = d.SkipValue()
		}
		if err == nil {
			_, err = d.ReadToken()
		}
		return err
	case kind != 'n' && kind != 0:
		o.others = append(o.others, r)
	}
	return d.SkipValue()
}

func (o *outline) onlyCarries() bool {
	return len(o.lists) > 0 && len(o.others) == 0 && !slices.ContainsFunc(o.lists, func(r role) bool { return !r.isList() })
}

func (o *outline) carriesWholeFile() bool {
	return (o.alone || !o.ended) && len(o.lists) == 1 &&
		(len(o.others) == 0 || o.lists[0] == entryList && !slices.Contains(o.others, ownToEvent))
}

// columns returns the quoted names of a table's columns, as Log Analytics gives them before its rows.
func (o *outline) columns() (names [][]byte) {
	for _, a := range o.annotations {
		if strings.EqualFold(a.name, "columns") {
			fields, _ := Flatten(slices.Concat([]byte(`{"":`), a.value, []byte("}")))
			for _, f := range fields {
				if f.Name == "name" || f.Name == "ColumnName" {
					quoted, _ := jsontext.AppendQuote(nil, f.Value) // bytes that are not UTF-8 are replaced
					names = append(names, quoted)
				}
			}
		}
	}
	return names
}

// appendRow makes an object of a well-formed list of cells, and reports whether it has one for each column.
func appendRow(object []byte, columns [][]byte, row []byte) ([]byte, bool) {
	d := jsontext.NewDecoder(bytes.NewBuffer(row), lenient...)
	_, _ = d.ReadToken() // the bracket
	for i, name := range columns {
		cell, err := d.ReadValue()
		if err != nil {
			return object, false
		}
		object = append(append(append(append(object, "{,"[min(i, 1)]), name...), ':'), cell...)
	}
	return append(object, '}'), d.PeekKind() == ']'
}

// pages is what the envelopes in one file say about the whole answer, of which the file may hold only a part.
type pages struct {
	// continued is true if the last envelope links to a next page, and cut if any envelope says that its list is not
	// whole.
	continued, cut bool
	total          int
}

func (p *pages) note(annotations []annotation) {
	for _, a := range annotations {
		value := strings.Trim(string(a.value), `"`)
		isSet := !slices.Contains([]string{"", "null", "false", "0", "{}", "[]"}, value)
		switch roleOf(a.name) {
		case nextPage:
			p.continued = p.continued || isSet
		case cutShort:
			p.cut = p.cut || isSet
		case totalCount:
			if fields, err := Flatten(a.value); err == nil { // Elasticsearch's is an object
				value = First(fields, "value")
			}
			p.total, _ = strconv.Atoi(value) // one that is too large becomes the largest
		default:
		}
	}
}

func (p *pages) tell(out *Sink, entries int) {
	switch {
	case p.total > entries:
		out.NoteMore(fmt.Sprintf("it says that there are %d entries in all, and has %d", p.total, entries))
	case p.continued:
		out.NoteMore("it says that another page follows")
	case p.cut:
		out.NoteMore("it says that the answer was cut short")
	}
}

// A list is a JSON array of entries that the splitter has entered and not yet left.
type list struct {
	// head is the envelope's text up to the list, or nil if there is no envelope. open has the braces that are open
	// there.
	head, open []byte
	// indent is the indentation of the line on which the envelope began.
	indent  int
	columns [][]byte
}

const (
	// mostLists allows for a list of replies, each with tables, each with rows.
	mostLists = 3
	mostHead  = 64 << 10
	// To tell an envelope from an entry, lookAhead bytes are read past the start of its list. For a file's first
	// object, up to firstLookAhead bytes of the file are read.
	lookAhead, firstLookAhead = 32 << 10, 1 << 20
)

// mayBeEnvelope is a quick test on an object's first name. Except for a file's first object, opensList accepts no
// object that fails it.
func mayBeEnvelope(object []byte) bool {
	_, name, _ := bytes.Cut(object, []byte(`"`))
	name, _, _ = bytes.Cut(name, []byte(`"`))
	r := roleOf(string(name))
	return r.isList() || r.isAnnotation()
}

// lastName returns the name of the member whose list starts at the end of head.
func lastName(head []byte) string {
	head = head[:max(0, bytes.LastIndexByte(head, '"'))]
	return string(head[bytes.LastIndexByte(head, '"')+1:])
}

// opensList is called at each bracket near the top of an object. If the bracket starts an envelope's list of entries,
// opensList enters the list and returns true.
func (s *splitter) opensList() bool {
	if len(s.open) > 2 || s.open[0] != '{' || s.open[len(s.open)-1] != '{' || len(s.lists) >= mostLists || len(s.text) > mostHead || s.verdict == isEntry {
		return false
	}
	r, isFirst := roleOf(lastName(s.text)), s.entries == 0 && len(s.lists) == 0
	if r.isAnnotation() || !r.isList() && !isFirst && s.verdict != isEnvelope {
		return false
	}
	ahead, _ := s.in.Peek(lookAhead)
	l := list{indent: s.entryIndent}
	switch next := bytes.TrimSpace(ahead); {
	case len(next) > 0 && (next[0] == '[' || next[0] == ']' && lastName(s.text) == "rows") && s.verdict != isEnvelope:
		// Volatility's tables give their columns as bare names. They stay whole, for Volatility's reader to open.
		head := outlineOf(bytes.NewReader(s.text))
		if l.columns = head.columns(); l.columns == nil {
			s.verdict = isEntry
			return false
		}
	case len(next) > 0 && next[0] != '{' && (next[0] != ']' || !r.isList()):
		return false
	}
	if len(s.open) == 2 && roleOf(lastName(s.text[:s.inner])) != wrapper {
		return false
	}
	isCarriedTable := l.columns != nil && len(s.lists) > 0 && s.lists[len(s.lists)-1].head != nil
	if s.verdict != isEnvelope && !isCarriedTable && !s.judge(ahead, isFirst) {
		s.verdict = isEntry
		return false
	}
	l.head, l.open = bytes.Clone(s.text[:len(s.text)-1]), bytes.Clone(s.open)
	s.enter(l)
	return true
}

func (s *splitter) judge(ahead []byte, isFirst bool) (opens bool) {
	if !isFirst && !mayBeEnvelope(s.text) {
		return false
	}
	o := outlineOf(io.MultiReader(bytes.NewReader(s.text), bytes.NewReader(ahead)))
	if o.onlyCarries() || !isFirst || slices.Contains(o.others, ownToEvent) {
		return o.onlyCarries()
	}
	o = outlineOf(io.LimitReader(s.file.Text(), firstLookAhead))
	return o.carriesWholeFile()
}

func (s *splitter) enter(l list) {
	// An envelope never holds another with the same list at the same indentation, so the earlier one was cut short.
	if last := len(s.lists) - 1; last >= 0 && s.lists[last].head != nil && l.indent <= s.lists[last].indent && lastName(l.head) == lastName(s.lists[last].head) {
		if s.lists = s.lists[:last]; !s.lost {
			s.lose(s.here(), errMalformed)
		}
	}
	if s.verdict != isEnvelope && !slices.ContainsFunc(s.lists, func(outer list) bool { return outer.head != nil }) {
		s.pages.continued = false
	}
	s.lists, s.entryIndent = append(s.lists, l), -1
}

var errBeside = errors.New("what stands beside its list looks like an entry's own fields, and was not read")

// closeList reads the rest of the list's envelope, if it has one, up to its end or its next list.
func (s *splitter) closeList() {
	l := s.lists[len(s.lists)-1]
	if s.lists = s.lists[:len(s.lists)-1]; l.head == nil {
		return
	}
	s.text, s.open = append(append(s.text[:0], l.head...), "null"...), append(s.open[:0], l.open...)
	if s.entryIndent, s.verdict, s.inner = l.indent, isEnvelope, 0; s.scan() {
		return
	}
	o := outlineOf(bytes.NewBuffer(s.text))
	switch s.pages.note(o.annotations); {
	case !o.ended:
		s.lose(s.here(), errMalformed)
	case len(o.lists) > 0 || slices.Contains(o.others, ownToEvent):
		s.lose(s.here(), errBeside)
	case len(o.others) > 0:
		s.out.Skipped++
	}
}
