package rewrite

import (
	"encoding/binary"
	"fmt"
	"slices"
)

// A function's parameter is the place to resume it at, which has sixteen bits. So Go never passes this.
const onlyCompile = 1 << 16

// About 5 ms of a browser's work.
const functionsInAnExport = 100

// AddCompileAhead adds the exports compileAhead0, compileAhead1 and so on, which
// call the given functions, by index, in such a way that each returns at once.
// A browser compiles a function at its first call, for all instances of the
// module. So an idle thread can spare a busy one the wait.
func AddCompileAhead(data []byte, functions []uint32) ([]byte, error) {
	m, err := readModule(data)
	if err != nil {
		return nil, err
	}
	imported := m.section(importSection).count // Go imports nothing but functions
	types := reader{rest: m.section(functionSection).items}
	var calls []instruction
	var goType uint64
	for n := range m.bodies {
		if typ := types.number(); m.bodies[n].isCalledAsGo() {
			goType = typ
		}
	}
	for _, index := range functions {
		if n := uint64(index) - imported; n < uint64(len(m.bodies)) && m.bodies[n].isCalledAsGo() {
			m.bodies[n].code = slices.Concat(returnAtOnce, m.bodies[n].code)
			calls = append(calls, newInstruction(opI32Const, onlyCompile), newInstruction(opCall, uint64(index)), newInstruction(opDrop))
		}
	}
	for n, some := range slices.Collect(slices.Chunk(calls, 3*functionsInAnExport)) {
		name := appendSized(nil, fmt.Appendf(nil, "compileAhead%d", n))
		m.section(exportSection).add(binary.AppendUvarint(append(name, 0), imported+uint64(len(m.bodies))))
		m.section(functionSection).add(binary.AppendUvarint(nil, goType))
		m.bodies = append(m.bodies, body{[]byte{0}, append(some, newInstruction(opI32Const, 0), newInstruction(opEnd))})
	}
	return m.bytes(), nil
}

// isCalledAsGo is false of the few that have other parameters. All the rest start by copying the stack pointer.
func (b body) isCalledAsGo() bool {
	return len(b.code) > 2 && b.code[0].is(opGlobalGet, 0) && b.code[1].is(opLocalSet, 1)
}

var returnAtOnce = []instruction{
	newInstruction(opLocalGet, 0), newInstruction(opI32Const, onlyCompile), newInstruction(opI32Eq),
	newInstruction(opIf, noResult), newInstruction(opI32Const, 0), newInstruction(opReturn), newInstruction(opEnd),
}
