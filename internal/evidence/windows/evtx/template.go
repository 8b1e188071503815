package evtx

import (
	"math"
	"slices"
	"unicode/utf8"
)

const (
	tokenEnd = iota
	tokenOpen
	tokenCloseStart
	tokenCloseEmpty
	tokenClose
	tokenValue
	tokenAttribute
	tokenCDATA
	tokenCharacter
	tokenEntity
	tokenTarget
	tokenInstruction
	tokenTemplate
	tokenSubstitution
	tokenOptional
	tokenFragment

	flagMore = 0x40
)

var entities = map[string]string{"amp": "&", "lt": "<", "gt": ">", "quot": `"`, "apos": "'"}

// A slot is an attribute or an element's text, with the holes that a record fills.
type slot struct {
	path *Path
	// label is a Name attribute that has holes of its own, and so cannot be in path yet.
	label     []piece
	pieces    []piece
	attribute bool
}

// A piece is a part of a slot: the record's value with the piece's index, if there is one, and otherwise the piece's
// fixed text.
type piece struct {
	text  []byte
	value int
}

const fixed = math.MaxInt

// A compiler flattens elements into slots.
type compiler struct {
	cursor
	inTemplate bool
}

func (c *compiler) elements(parent *Path, depth int) []slot {
	start := len(c.slots)
	for c.peek() == tokenOpen {
		c.element(parent, depth)
	}
	return c.slots[start:]
}

func (c *compiler) element(parent *Path, depth int) {
	if depth > maxDepth {
		c.fail(errTooLarge)
	}
	hasAttributes := c.u8()&flagMore != 0
	// Outside templates the two-byte dependency may be left out, and then a size that fits comes first.
	if rest := c.chunk[c.at:c.end]; c.inTemplate || len(rest) < 4 || le.Uint32(rest) >= 0xffff {
		c.take(2)
	}
	c.take(4)
	name := c.name()
	own := slot{path: c.child(parent, name)}
	if hasAttributes {
		c.take(4)
	}
	named, before := false, len(c.slots)
	for hasAttributes && c.peek() == tokenAttribute {
		c.take(1)
		attribute, pieces := c.name(), c.run()
		switch {
		case string(name) != "Data" || string(attribute) != "Name":
			c.add(slot{path: c.child(own.path, attribute), pieces: pieces, attribute: true})
		case len(pieces) == 1 && pieces[0].value == fixed:
			own.path, named = c.child(parent, pieces[0].text), true
		default:
			own.label, named = pieces, true
		}
	}
	c.spend(itemCost + len(own.path.Text))
	switch c.u8() {
	case tokenCloseEmpty:
	case tokenCloseStart:
		own.pieces = c.content(own.path, depth)
	default:
		c.fail(errMalformed)
	}
	if named || len(own.pieces) > 0 || len(c.slots) == before {
		c.add(own)
	}
}

func (c *compiler) add(s slot) {
	if c.spend(itemCost + len(s.path.Text)) {
		c.slots = append(c.slots, s)
	}
}

// content reads up to an element's end, and returns its own text.
func (c *compiler) content(path *Path, depth int) []piece {
	pieces := c.run()
	for c.peek() == tokenOpen {
		c.element(path, depth+1)
		pieces = append(pieces, c.run()...)
	}
	if c.u8() != tokenClose {
		c.fail(errMalformed)
	}
	return pieces
}

// run reads the pieces that follow one another.
func (c *compiler) run() []piece {
	start := len(c.pieces)
	for c.spend(itemCost) {
		token, p := c.peek(), piece{value: fixed}
		switch token {
		case tokenValue:
			c.take(2)
			p.text = c.counted()
		case tokenCDATA, tokenInstruction:
			c.take(1)
			p.text = c.counted()
		case tokenCharacter:
			c.take(1)
			p.text = utf8.AppendRune(nil, rune(c.u16()))
		case tokenEntity, tokenTarget:
			c.take(1)
			name := c.name()
			if p.text = []byte(entities[string(name)]); len(p.text) == 0 {
				p.text = []byte("&" + string(name) + ";")
			}
		case tokenSubstitution, tokenOptional:
			c.take(1)
			p.value = c.u16()
			c.take(1)
		default:
			return slices.Clip(c.pieces[start:])
		}
		c.pieces = append(c.pieces, p)
	}
	return nil
}

func (c *compiler) child(parent *Path, name []byte) *Path {
	if parent.Text == "" {
		return c.path(name)
	}
	var room [longestSharedPath]byte
	return c.path(append(append(append(room[:0], parent.Text...), '.'), name...))
}
