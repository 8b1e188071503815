package evtx

import (
	"strconv"
	"strings"
)

// A decoder unfolds the records of a chunk. Its memory serves one chunk after another,
// so that a record costs one allocation: the string that all its values are cut from.
type decoder struct {
	paths map[string]*Path

	// These are for the chunk. Templates are cut from slots, pieces and fixed.
	chunk     []byte
	chunkLeft int
	templates map[templateKey][]slot
	slots     []slot
	pieces    []piece
	fixed     []byte

	// These are for the record. Each value in out ends in text where the next begins.
	recordLeft int
	err        error
	values     []value
	out        []Value
	text       []byte
	written    int
}

// A templateKey has the parent too, since slots hold whole paths.
type templateKey struct {
	offset int
	parent string
}

// A value is a typed stretch of the chunk.
type value struct{ kind, start, end int }

func newDecoder() *decoder {
	return &decoder{paths: map[string]*Path{}, templates: map[templateKey][]slot{}}
}

func (d *decoder) start(chunk []byte) {
	if len(d.paths) == mostPaths {
		clear(d.paths)
	}
	clear(d.templates)
	d.chunk, d.chunkLeft = chunk, chunkAllowance
	d.slots, d.pieces, d.fixed = d.slots[:0], d.pieces[:0], d.fixed[:0]
}

const mostPaths, longestSharedPath = 1 << 13, 256

// path returns the Path that earlier chunks had for that text, if there was room to keep it.
func (d *decoder) path(text []byte) *Path {
	p := d.paths[string(text)]
	if p == nil {
		if p = (&Path{Text: string(text)}); len(d.paths) < mostPaths && len(text) <= longestSharedPath {
			d.paths[p.Text] = p
		}
	}
	return p
}

var root = new(Path)

// record decodes one record. It returns the record's position even with an error.
func (d *decoder) record(number uint64, start, end int) (position string, values []Value, err error) {
	allowance := min(recordAllowance, d.chunkLeft)
	d.recordLeft, d.err, d.values, d.out = allowance, nil, d.values[:0], d.out[:0]
	d.text = strconv.AppendUint(append(d.text[:0], "record "...), number, 10)
	at := len(d.text)
	d.written = at
	d.fragment(&cursor{d, start, end}, root, 0)
	if d.chunkLeft -= allowance - d.recordLeft; d.err != nil {
		return string(d.text[:at]), nil, d.err
	}
	text := string(d.text)
	position = text[:at]
	for i := range d.out {
		v := &d.out[i]
		v.Text, at = text[at:v.end], v.end
	}
	return position, d.out, nil
}

func (d *decoder) fragment(c *cursor, parent *Path, depth int) {
	if depth > maxDepth {
		d.fail(errTooLarge)
	}
	if c.peek() == tokenFragment {
		c.take(4)
	}
	var slots []slot
	var values []value
	switch c.peek() {
	case tokenTemplate:
		slots = d.template(c, parent)
		values = c.table()
	case tokenOpen:
		direct := compiler{cursor: *c}
		slots = direct.elements(parent, depth)
	case tokenEnd:
	default:
		d.fail(errMalformed)
	}
	if d.err == nil {
		d.spend(itemCost * len(slots))
	}
	for i := 0; i < len(slots) && d.err == nil; i++ {
		d.fill(&slots[i], values, depth)
	}
}

// template reads a reference to a template, whose first use is followed by its definition.
func (d *decoder) template(c *cursor, parent *Path) []slot {
	c.take(6)
	key := templateKey{c.u32(), parent.Text}
	definition := c
	if key.offset != c.at {
		definition = &cursor{d, key.offset, len(d.chunk)}
	}
	definition.take(20)
	size := len(definition.take(definition.u32()))
	if slots, ok := d.templates[key]; ok || d.err != nil {
		return slots
	}
	body := compiler{cursor: cursor{d, definition.at - size, definition.at}, inTemplate: true}
	if body.peek() == tokenFragment {
		body.take(4)
	}
	if body.peek() != tokenOpen {
		d.fail(errMalformed)
	}
	slots := body.elements(parent, 0)
	if d.err == nil {
		d.templates[key] = slots
	}
	return slots
}

// table reads the sizes and types of a template's values, which the values follow.
func (c *cursor) table() []value {
	table := c.take(4 * c.u32())
	if !c.spend(8 * len(table)) {
		return nil
	}
	all, at := c.values, c.at
	for ; len(table) >= 4; table = table[4:] {
		end := at + int(le.Uint16(table))
		all, at = append(all, value{int(table[2]), at, end}), end
	}
	own := all[len(c.values):]
	c.values = all
	c.take(at - c.at)
	return own
}

// fill adds a slot's text as a value. If the slot holds nothing but an array, it adds a value for each item.
func (d *decoder) fill(s *slot, values []value, depth int) {
	path := s.path
	if len(s.label) > 0 {
		path = d.labelled(s, values, depth)
	}
	if len(s.pieces) != 1 {
		if d.join(s.pieces, values, path, depth) {
			d.put(path, s.attribute)
		}
		return
	}
	switch p := &s.pieces[0]; {
	case p.value >= len(values):
		d.spend(len(p.text))
		d.text = append(d.text, p.text...)
		d.put(path, s.attribute)
	case values[p.value].kind == typeXML:
		d.nested(values[p.value], path, depth)
	case values[p.value].kind&flagArray == 0:
		d.text = appendValue(d.text, values[p.value].kind, d.bytes(values[p.value]))
		d.put(path, s.attribute)
	default:
		d.writeItems(values[p.value], func() { d.put(path, s.attribute) })
	}
}

func (d *decoder) nested(v value, path *Path, depth int) {
	d.fragment(&cursor{d, v.start, v.end}, path, depth+1)
}

func (d *decoder) bytes(v value) []byte {
	d.spend(2 * (v.end - v.start))
	return d.chunk[v.start:v.end]
}

// writeItems calls done after each item of an array, or after a value that is none.
func (d *decoder) writeItems(v value, done func()) {
	for item := range items(v.kind, d.bytes(v)) {
		d.text = appendValue(d.text, v.kind&^flagArray, item)
		done()
	}
}

// join writes pieces as one text, after adding the values of any XML among them. It returns false if there was only
// XML.
func (d *decoder) join(pieces []piece, values []value, path *Path, depth int) bool {
	hasText := len(pieces) == 0
	for _, p := range pieces {
		if d.spend(1+len(p.text)) && p.value < len(values) && values[p.value].kind == typeXML {
			d.nested(values[p.value], path, depth)
		} else {
			hasText = true
		}
	}
	for _, p := range pieces {
		switch {
		case d.err != nil:
			return false
		case p.value >= len(values):
			d.text = append(d.text, p.text...)
		case values[p.value].kind != typeXML:
			d.writeItems(values[p.value], func() {})
		}
	}
	return hasText
}

// labelled returns the path of a Data element that the record itself names.
func (d *decoder) labelled(s *slot, values []value, depth int) *Path {
	d.join(s.label, values, s.path, depth)
	label := d.text[d.written:]
	if d.text = d.text[:d.written]; len(label) == 0 {
		return s.path
	}
	return d.path(append([]byte(strings.TrimSuffix(s.path.Text, "Data")), label...))
}

// put makes a value of the text that was written since the last value.
func (d *decoder) put(path *Path, attribute bool) {
	if (len(d.text) > d.written || !attribute) && d.spend(itemCost+len(path.Text)) {
		d.written = len(d.text)
		d.out = append(d.out, Value{Path: path, end: d.written})
	}
}
