package rewrite

import "slices"

// A function is Go's loop in pieces, with the code around it.
type function struct {
	before, after []instruction
	// table gives the basic block for each target. Its last entry stands for all higher ones too.
	table  []uint64
	blocks [][]statement
}

type kind int

const (
	plain kind = iota
	jump       // to a basic block
	exit       // a branch out of the loop
)

type statement struct {
	instruction
	kind kind
	// depth counts the basic block's own open blocks.
	depth uint64
	// target is a jump's, or else counts the blocks between the loop and an exit's end.
	target uint64
}

func (f *function) blockAt(target uint64) int {
	return int(f.table[min(target, uint64(len(f.table)-1))])
}

// start returns the lowest target in a basic block.
func (f *function) start(block int) uint64 {
	at, _ := slices.BinarySearch(f.table, uint64(block))
	return uint64(at)
}

// takeApart is false unless the code is just as [ShortenJumps] has it.
func takeApart(code []instruction) (*function, bool) {
	get := slices.IndexFunc(code, func(i instruction) bool { return i.is(opLocalGet, 0) })
	if get < 0 || get+2 >= len(code) || code[get+1].op != opBrTable || code[get+2].op != opEnd || readsTarget(code[get+1:]) {
		return nil, false
	}
	loop := get - 1
	for loop >= 0 && code[loop].is(opBlock, noResult) {
		loop--
	}
	// A loop around this one could come back to the table with no target set.
	if loop < 0 || !code[loop].is(opLoop, noResult) || slices.IndexFunc(code, func(i instruction) bool { return i.op == opLoop }) < loop {
		return nil, false
	}
	f, rest := &function{before: code[:loop], table: code[get+1].values}, code[get+3:]
	for left := get - loop - 1; left > 0; left-- {
		block, ok := readBlock(&rest, uint64(left-1))
		if f.blocks = append(f.blocks, block); !ok {
			return nil, false
		}
	}
	f.after = rest
	// The table must name every block, in order.
	return f, slices.IsSorted(f.table) && len(slices.Compact(slices.Clone(f.table))) == len(f.blocks) && f.blockAt(1<<32) == len(f.blocks)-1
}

// readsTarget is true if code may see what a jump left in local 0. An indirect call
// borrows the local, but only reads back what it has just put there.
func readsTarget(code []instruction) bool {
	for at, i := range code {
		if i.is(opLocalGet, 0) && (at < 2 || code[at-1].op != opI32Const || !code[at-2].is(opLocalSet, 0)) {
			return true
		}
	}
	return false
}

// readBlock takes a basic block and its end off the code. That many more come after it.
func readBlock(code *[]instruction, later uint64) (block []statement, ok bool) {
	var depth uint64
	for at, i := range *code {
		s := statement{instruction: i, depth: depth}
		outermost := slices.Max(append(i.labels(), 0))
		switch {
		case i.op == opEnd && depth == 0:
			*code = (*code)[at+1:]
			return block, true
		case i.op == opEnd:
			depth--
		case i.op == opBlock, i.op == opLoop, i.op == opIf:
			depth++
		case i.labels() == nil, outermost < depth:
		case i.op != opBrTable && outermost > depth+later:
			s.kind, s.target = exit, outermost-depth-later-1
		case i.op == opBr && outermost == depth+later && at >= 2 && (*code)[at-1].is(opLocalSet, 0) && (*code)[at-2].isCount():
			s.kind, s.target, block = jump, (*code)[at-2].values[0], block[:len(block)-2]
		default:
			return nil, false
		}
		block = append(block, s)
	}
	return nil, false
}
