package rewrite

import (
	"bytes"
	"encoding/binary"
	"errors"
)

// As much of WebAssembly's binary format as Go's linker writes.

const header = "\x00asm\x01\x00\x00\x00"

const importSection, functionSection, exportSection, codeSection = 2, 3, 7, 10

// A reader gives zeros after its first error.
type reader struct {
	rest []byte
	err  error
}

func (r *reader) more() bool { return r.err == nil && len(r.rest) > 0 }

func (r *reader) take(n uint64) (taken []byte) {
	if n > uint64(len(r.rest)) {
		r.rest, r.err = nil, errors.New("the module is cut short")
		return []byte{0}
	}
	taken, r.rest = r.rest[:n], r.rest[n:]
	return taken
}

// number reads LEB128, and takes no notice of a sign.
func (r *reader) number() (n uint64) {
	for shift := 0; ; shift += 7 {
		b := r.take(1)[0]
		if n |= uint64(b&0x7f) << shift; b < 0x80 {
			return n
		}
	}
}

func appendSized(b, content []byte) []byte {
	return append(binary.AppendUvarint(b, uint64(len(content))), content...)
}

// A section is a list of items. In a custom one, count is the length of its name.
type section struct {
	id    byte
	count uint64
	items []byte
}

func (s *section) add(item []byte) { s.count, s.items = s.count+1, append(s.items, item...) }

// A module has the bodies of its code section taken out.
type module struct {
	sections []*section
	bodies   []body
}

type body struct {
	locals []byte
	code   []instruction
}

func readModule(data []byte) (*module, error) {
	rest, ok := bytes.CutPrefix(data, []byte(header))
	if !ok {
		return nil, errors.New("it is not a WebAssembly module")
	}
	r, m := reader{rest: rest}, new(module)
	for r.more() {
		id := r.take(1)[0]
		content := reader{rest: r.take(r.number())}
		m.sections = append(m.sections, &section{id, content.number(), bytes.Clone(content.rest)})
		for id == codeSection && content.more() {
			m.bodies = append(m.bodies, content.body())
		}
		r.err = errors.Join(r.err, content.err)
	}
	return m, r.err
}

func (r *reader) body() (b body) {
	whole := r.take(r.number())
	inner := reader{rest: whole}
	for kinds := inner.number(); kinds > 0 && inner.more(); kinds-- {
		inner.number()
		inner.take(1)
	}
	b.locals = whole[:len(whole)-len(inner.rest)]
	for inner.more() {
		b.code = append(b.code, inner.instruction())
	}
	r.err = errors.Join(r.err, inner.err)
	return b
}

// section returns an empty one if the module has none of that kind.
func (m *module) section(id byte) *section {
	for _, s := range m.sections {
		if s.id == id {
			return s
		}
	}
	return new(section)
}

func (m *module) bytes() []byte {
	code := m.section(codeSection)
	code.count, code.items = 0, nil
	for _, b := range m.bodies {
		whole := bytes.Clone(b.locals)
		for _, i := range b.code {
			whole = append(whole, i.raw...)
		}
		code.add(appendSized(nil, whole))
	}
	out := []byte(header)
	for _, s := range m.sections {
		out = appendSized(append(out, s.id), append(binary.AppendUvarint(nil, s.count), s.items...))
	}
	return out
}
